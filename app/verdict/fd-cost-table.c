/* Adds up each run's costs by function, and strikes the stacks that a finding accounts for. */

#include "verdict/fd-cost-table.h"

#include "base/fd-zeroed.h"
#include "model/fd-function-traits.h"

#include <math.h>

/* With fewer runs on a side, their scatter says too little about the noise. */
#define ENOUGH_RUNS 3

/* About how long the kernel lets a program run before the next has its turn. */
#define TIME_SLICE (4.0 * FD_NS_PER_MS)

/* Most frames hold no more, and adding those one by one is quicker than keeping the running sums. */
#define FEW_COSTS 4

/* About as many as pass while one is fetched from memory. */
#define COSTS_AHEAD 16

/* One run's cost in one stack. */
struct FdStackCost {
  double cost;
  float variance; /* Over the side's period, which keeps it within a float's range. */
  guint run : 31;
  guint is_page_fault : 1;
};

/* Other programs' turns fall on functions by chance, as samples do. Each lasts a slice for every program in
 * line, and together they are the queued part of the run. */
static double
measure_stall (const FdRunSummary *run)
{
  const FdUsage *usage = run->usage;

  if (usage == NULL || run->measure != FD_MEASURE_TIMED)
    return 0;
  return TIME_SLICE * (1 + usage->queued / fmax (usage->cpu, 1)) * fmin (usage->queued / usage->elapsed, 1);
}

static GPtrArray *
list_used_runs (FdCostTable *self)
{
  const FdEvidence *evidence = self->evidence;
  GPtrArray *used = g_ptr_array_new ();
  double lost[FD_N_SIDES] = { 0 };

  self->measure = FD_MEASURE_EXACT;
  for (const FdRunSummary *run = evidence->runs; run < evidence->runs + evidence->n_runs; run++) {
    if (run->use == FD_RUN_USED) {
      g_ptr_array_add (used, (gpointer) run);
      self->n_runs_of[run->side]++;
      self->periods[run->side] += run->period;
      lost[run->side] += run->lost;
      self->stall = fmax (self->stall, measure_stall (run));
      self->measure = MIN (self->measure, run->measure);
    }
  }
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    self->periods[side] /= self->n_runs_of[side];
    lost[side] /= self->n_runs_of[side];
  }
  self->hidden_effect = log1p (lost[FD_AFTER]) - log1p (lost[FD_BEFORE]);
  self->n_runs = used->len;
  self->n_columns = self->n_runs + FD_N_SIDES + 1;
  return used;
}

static gboolean
are_whole_rounds (const FdCostTable *self, const FdRunSummary *const *runs)
{
  guint n_rounds = self->n_runs_of[FD_BEFORE];
  FdRecordedHow recorded = self->evidence->recorded;
  gboolean are_whole = (recorded == FD_RECORDED_IN_ROUNDS || recorded == FD_RECORDED_TOGETHER) &&
                       n_rounds >= ENOUGH_RUNS && n_rounds == self->n_runs_of[FD_AFTER];

  for (guint i = 0; are_whole && i < n_rounds; i++)
    are_whole = runs[i]->number == runs[n_rounds + i]->number;
  return are_whole;
}

/* Samples come in no order of their stacks, so each would wait for memory. */
G_ALWAYS_INLINE static inline void
prefetch_ahead (const FdCostTable *self, const guint32 *last_run, const FdRunSummary *run, guint index)
{
  FdId stack = run->stacks[MIN (index + COSTS_AHEAD, run->n_costs - 1)];

  if (stack != FD_NONE) {
    __builtin_prefetch (&last_run[stack]);
    __builtin_prefetch (&self->costs_before[stack + 1]);
  }
}

/* Leaves in `costs_before[S + 1]` the place where the costs of stack S begin. */
static guint
make_room (FdCostTable *self, const FdRunSummary *const *runs)
{
  guint n_stacks = self->evidence->stacks.n;
  g_autofree guint32 *last_run = fd_new_zeroed (guint32, n_stacks);
  guint32 *places = self->costs_before = fd_new_zeroed (guint32, (gsize) n_stacks + 2);

  for (guint r = 0; r < self->n_runs; r++) {
    for (guint i = 0; i < runs[r]->n_costs; i++) {
      FdId stack = runs[r]->stacks[i];

      prefetch_ahead (self, last_run, runs[r], i);
      if (stack != FD_NONE && runs[r]->costs[i] != 0 && last_run[stack] != r + 1) {
        last_run[stack] = r + 1;
        places[stack + 2]++;
      }
    }
  }
  for (FdId stack = 0; stack < n_stacks; stack++)
    places[stack + 2] += places[stack + 1];
  return places[n_stacks + 1];
}

static void
enter_runs (FdCostTable *self, const FdRunSummary *const *runs)
{
  guint n_costs = make_room (self, runs);
  g_autofree guint32 *last_run = fd_new_zeroed (guint32, self->evidence->stacks.n);

  self->costs = fd_new_zeroed (FdStackCost, (gsize) n_costs + 1);
  for (guint r = 0; r < self->n_runs; r++) {
    const FdRunSummary *run = runs[r];
    double period = self->periods[run->side];

    for (guint i = 0; i < run->n_costs; i++) {
      FdId stack = run->stacks[i];
      double cost = run->costs[i];

      prefetch_ahead (self, last_run, run, i);
      if (stack == FD_NONE || cost == 0)
        continue;
      self->costs_before[stack + 1] += last_run[stack] != r + 1;
      last_run[stack] = r + 1;

      FdStackCost *entry = &self->costs[self->costs_before[stack + 1] - 1];
      entry->run = r & G_MAXINT;
      entry->cost += cost;
      if (period > 0)
        entry->variance +=
            (float) fabs (cost / period * (run->measure == FD_MEASURE_SAMPLED ? cost : run->period));
    }
  }
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->sums[side] = fd_new_zeroed (double, (gsize) n_costs + 1);
}

static void
add_up_sides (FdCostTable *self)
{
  for (guint i = 0; i < self->costs_before[self->evidence->stacks.n]; i++)
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      self->sums[side][i + 1] =
          self->sums[side][i] +
          (fd_cost_table_side_of (self, self->costs[i].run) == side ? self->costs[i].cost : 0);
}

static void
choose_rows (FdCostTable *self, double least_share)
{
  const FdEvidence *evidence = self->evidence;
  g_autofree FdId *counted_until = g_new0 (FdId, evidence->n_functions);
  g_autofree double *totals = g_new0 (double, (gsize) evidence->n_functions *FD_N_SIDES);

  for (FdId stack = 1; stack < evidence->stacks.n; stack++) {
    FdId function = evidence->stacks.function[stack];

    if (stack < counted_until[function])
      continue;
    counted_until[function] = evidence->stacks.end[stack];
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      totals[(gsize) function * FD_N_SIDES + side] += fd_cost_table_stack (self, stack, FD_TOTAL, side);
  }

  self->functions = g_new (FdId, evidence->n_functions);
  self->row_of = g_new (FdId, evidence->n_functions);
  for (FdId function = 0; function < evidence->n_functions; function++) {
    gboolean is_large = FALSE;

    for (FdSide side = 0; side < FD_N_SIDES; side++)
      is_large |= totals[(gsize) function * FD_N_SIDES + side] >
                  least_share * fabs (fd_cost_table_stack (self, FD_ROOT, FD_TOTAL, side));
    self->row_of[function] = is_large ? self->n_rows : FD_NONE;
    if (is_large)
      self->functions[self->n_rows++] = function;
  }
}

static inline void
add_cost (const FdCostTable *self, double *row, const FdStackCost *entry)
{
  FdSide side = fd_cost_table_side_of (self, entry->run);

  row[entry->run] += entry->cost;
  row[self->n_runs + side] += (double) entry->variance * self->periods[side];
  row[self->n_columns - 1] += entry->is_page_fault ? entry->cost : 0;
}

static inline void
add_costs (const FdCostTable *self, double *row, guint first, guint end)
{
  for (guint i = first; i < end; i++)
    add_cost (self, row, &self->costs[i]);
}

/* A function's outermost frame that the walk is within, and the running sums from when it came to it. */
typedef struct {
  FdId row;
  FdId end;
  double sums[];
} OpenFrame;

static OpenFrame *
get_innermost (GArray *frames)
{
  return (OpenFrame *) (gpointer) (frames->data +
                                   (gsize) (frames->len - 1) * g_array_get_element_size (frames));
}

/* Returns the stack at which the next frame closes. */
static FdId
close_frames (FdCostTable *self, GArray *frames, FdId stack)
{
  for (; frames->len > 0 && get_innermost (frames)->end <= stack; frames->len--) {
    const OpenFrame *frame = get_innermost (frames);
    double *row = self->rows[FD_TOTAL] + (gsize) frame->row * self->n_columns;

    for (guint i = 0; i < self->n_columns; i++)
      row[i] += self->rest[i] - frame->sums[i];
  }
  return frames->len > 0 ? get_innermost (frames)->end : FD_NONE;
}

/* One walk over the stacks, in which `rest` is the running sum. */
static void
tally (FdCostTable *self)
{
  const FdEvidence *evidence = self->evidence;
  const guint32 *before = self->costs_before;
  gsize row_size = self->n_columns * sizeof (double);
  g_autoptr (GArray) frames =
      g_array_sized_new (FALSE, FALSE, (guint) (sizeof (OpenFrame) + row_size), self->n_rows + 1);
  g_autofree FdId *counted_until = g_new0 (FdId, self->n_rows + 1);
  FdId next_close = FD_NONE;

  memset (self->rest, 0, row_size);
  for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++)
    memset (self->rows[kind], 0, self->n_rows * row_size);

  for (FdId stack = 1; stack < evidence->stacks.n; stack++) {
    FdId row = self->row_of[evidence->stacks.function[stack]];
    FdId end = evidence->stacks.end[stack];

    if (stack >= next_close)
      next_close = close_frames (self, frames, stack);
    if (row != FD_NONE && stack >= counted_until[row]) {
      counted_until[row] = end;
      if (before[end] - before[stack] <= FEW_COSTS) {
        add_costs (self, self->rows[FD_TOTAL] + (gsize) row * self->n_columns, before[stack], before[end]);
      } else {
        frames->len++;
        *get_innermost (frames) = (OpenFrame){ row, next_close = end };
        memcpy (get_innermost (frames)->sums, self->rest, row_size);
      }
    }
    add_costs (self, self->rest, before[stack], before[stack + 1]);
    if (row != FD_NONE)
      add_costs (self, self->rows[FD_SELF] + (gsize) row * self->n_columns, before[stack], before[stack + 1]);
  }
  close_frames (self, frames, evidence->stacks.n);
}

static void
clear_cost (FdStackCost *entry)
{
  entry->cost = 0;
  entry->variance = 0;
}

static void
count_as_page_fault (FdStackCost *entry)
{
  entry->is_page_fault = TRUE;
}

/* Changes the costs of each stack that ends in a marked function, or that holds one. FALSE if none is. */
static gboolean
change_stacks (FdCostTable *self, const guint8 *is_marked, FdValueKind kind, void (*change) (FdStackCost *))
{
  const FdEvidence *evidence = self->evidence;

  if (memchr (is_marked, TRUE, evidence->n_functions) == NULL)
    return FALSE;

  for (FdId stack = 1, next; stack < evidence->stacks.n; stack = next) {
    gboolean is_wanted = is_marked[evidence->stacks.function[stack]];

    next = is_wanted && kind == FD_TOTAL ? evidence->stacks.end[stack] : stack + 1;
    for (guint i = self->costs_before[stack]; is_wanted && i < self->costs_before[next]; i++)
      change (&self->costs[i]);
  }
  return TRUE;
}

static guint8 *
mark_functions (const FdEvidence *evidence, gboolean (*is_wanted) (const FdFunction *))
{
  guint8 *is_marked = g_new0 (guint8, evidence->n_functions);

  for (FdId id = 0; id < evidence->n_functions; id++)
    is_marked[id] = is_wanted (&evidence->functions[id]) != 0;
  return is_marked;
}

void
fd_cost_table_strike_marked (FdCostTable *self, const guint8 *is_marked, FdValueKind kind)
{
  if (change_stacks (self, is_marked, kind, clear_cost)) {
    add_up_sides (self);
    tally (self);
  }
}

static void
fill_rows (FdCostTable *self)
{
  gsize n_values = (gsize) (self->n_rows + 1) * self->n_columns;

  self->rest = g_new (double, self->n_columns);
  for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++)
    self->rows[kind] = g_new0 (double, n_values);
  tally (self);
  self->whole = g_memdup2 (self->rest, self->n_columns * sizeof (double));
  for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++)
    self->full_rows[kind] = g_memdup2 (self->rows[kind], n_values * sizeof (double));
}

FdCostTable *
fd_cost_table_new (const FdEvidence *evidence, double least_share)
{
  FdCostTable *self = g_memdup2 (&(FdCostTable){ .evidence = evidence }, sizeof (FdCostTable));
  g_autoptr (GPtrArray) runs = list_used_runs (self);
  g_autofree guint8 *page_faults = mark_functions (evidence, fd_function_is_page_fault);
  g_autofree guint8 *interrupts = mark_functions (evidence, fd_function_is_interrupt);

  self->is_paired = are_whole_rounds (self, (const FdRunSummary *const *) runs->pdata);
  self->is_together = self->is_paired && evidence->recorded == FD_RECORDED_TOGETHER;
  enter_runs (self, (const FdRunSummary *const *) runs->pdata);
  add_up_sides (self);
  choose_rows (self, least_share);
  change_stacks (self, page_faults, FD_TOTAL, count_as_page_fault);
  fill_rows (self);

  fd_cost_table_strike_marked (self, interrupts, FD_TOTAL);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->interrupts[side] =
        fd_cost_table_mean (self, self->whole, side) - fd_cost_table_mean (self, self->rest, side);
  return self;
}

void
fd_cost_table_free (FdCostTable *self)
{
  for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++) {
    g_free (self->rows[kind]);
    g_free (self->full_rows[kind]);
  }
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_free (self->sums[side]);
  g_free (self->functions);
  g_free (self->row_of);
  g_free (self->whole);
  g_free (self->rest);
  g_free (self->costs);
  g_free (self->costs_before);
  g_free (self);
}

void
fd_cost_table_strike (FdCostTable *self, FdId function, FdValueKind kind)
{
  g_autofree guint8 *is_marked = g_new0 (guint8, self->evidence->n_functions);

  is_marked[function] = TRUE;
  fd_cost_table_strike_marked (self, is_marked, kind);
}

double
fd_cost_table_mean (const FdCostTable *self, const double *values, FdSide side)
{
  const double *first = side == FD_BEFORE ? values : values + self->n_runs_of[FD_BEFORE];
  double sum = 0;

  for (guint i = 0; i < self->n_runs_of[side]; i++)
    sum += first[i];
  return sum / self->n_runs_of[side];
}

double
fd_cost_table_gap (const FdCostTable *self, const double *values)
{
  return fd_cost_table_mean (self, values, FD_AFTER) - fd_cost_table_mean (self, values, FD_BEFORE);
}

double
fd_cost_table_log_ratio (const FdCostTable *self, const double *values)
{
  return log (fd_cost_table_mean (self, values, FD_AFTER)) -
         log (fd_cost_table_mean (self, values, FD_BEFORE));
}

double
fd_cost_table_gap_variance (const FdCostTable *self)
{
  return 1.0 / self->n_runs_of[FD_BEFORE] + 1.0 / self->n_runs_of[FD_AFTER];
}

double
fd_cost_table_covary (const FdCostTable *self, const double *first, const double *second)
{
  double first_means[] = { fd_cost_table_mean (self, first, FD_BEFORE),
                           fd_cost_table_mean (self, first, FD_AFTER) };
  double second_means[] = { fd_cost_table_mean (self, second, FD_BEFORE),
                            fd_cost_table_mean (self, second, FD_AFTER) };
  double sum = 0;

  for (guint r = 0; r < self->n_runs; r++) {
    FdSide side = fd_cost_table_side_of (self, r);
    guint partner = (r + self->n_runs / 2) % self->n_runs;
    double partners = self->is_paired ? second[partner] - second_means[!side] : 0;

    sum += (first[r] - first_means[side]) * (second[r] - second_means[side] - partners);
  }
  return self->is_paired ? sum / 2 : sum;
}

guint
fd_cost_table_degrees (const FdCostTable *self)
{
  return self->is_paired ? self->n_runs / 2 - 1 : self->n_runs - 2;
}

gboolean
fd_cost_table_lacks_runs (const FdCostTable *self)
{
  return self->measure != FD_MEASURE_EXACT &&
         MIN (self->n_runs_of[FD_BEFORE], self->n_runs_of[FD_AFTER]) < ENOUGH_RUNS;
}

gboolean
fd_cost_table_may_drift (const FdCostTable *self)
{
  return self->evidence->recorded == FD_RECORDED_APART && self->evidence->is_time &&
         self->measure != FD_MEASURE_EXACT;
}

double
fd_cost_table_period (const FdCostTable *self, const double *row, FdSide side)
{
  double sum = fd_cost_table_mean (self, row, side) * self->n_runs_of[side];
  double variance = row[self->n_runs + side];

  return sum > self->periods[side] / 2 && variance > 0 ? variance / sum : self->periods[side];
}

double
fd_cost_table_count (const FdCostTable *self, const double *row, FdSide side)
{
  double period = fd_cost_table_period (self, row, side);

  return period > 0 ? fd_cost_table_mean (self, row, side) * self->n_runs_of[side] / period : 0;
}

double
fd_cost_table_page_fault_share (const FdCostTable *self, const double *row)
{
  double sum = 0;

  for (guint r = 0; r < self->n_runs; r++)
    sum += row[r];
  return row[self->n_columns - 1] > 0 ? fmin (row[self->n_columns - 1] / sum, 1) : 0;
}

double *
fd_cost_table_subtract (const FdCostTable *self, const double *row, const double *part)
{
  double *difference = g_new (double, self->n_columns);

  for (guint i = 0; i < self->n_columns; i++)
    difference[i] = row[i] - part[i];
  return difference;
}
