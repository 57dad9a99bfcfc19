#include "analysis/findings/fd-ledger.h"

#include "analysis/tree/fd-sample-period.h"
#include "model/fd-function-traits.h"
#include "model/fd-parallel.h"
#include "model/fd-tally.h"

#include <math.h>
#include <string.h>

static double *
sums_before (const FdLedger *self, FdId node)
{
  return self->sums + (gsize) self->stacks_before[node] * self->n_columns;
}

static void
number_stacks (FdLedger *self)
{
  const FdTreeShape *shape = self->shape;

  self->stacks_before = g_new0 (guint32, (gsize) shape->n_nodes + 1);
  for (guint r = 0; r < self->n_runs; r++) {
    const FdTreeRun *run = fd_tree_shape_get_run (shape, r);

    for (FdId i = 0; i < run->profile->samples.n; i++)
      if (run->nodes[i] != FD_NONE)
        self->stacks_before[run->nodes[i] + 1] = 1;
  }
  for (FdId node = 1; node <= shape->n_nodes; node++)
    self->stacks_before[node] += self->stacks_before[node - 1];
  self->n_stacks = self->stacks_before[shape->n_nodes];
}

static void
enter_run (FdLedger *self, guint index, const FdSampleFilter *filter)
{
  const FdTreeRun *run = fd_tree_shape_get_run (self->shape, index);
  gboolean has_own_periods = filter->metric->measure == FD_MEASURE_SAMPLED;
  double period = fd_sample_period (run->profile, filter->metric);

  for (FdId i = 0; i < run->profile->samples.n; i++) {
    if (run->nodes[i] == FD_NONE)
      continue;

    double weight = fd_sample_filter_weigh (filter, i);
    double *row = sums_before (self, run->nodes[i] + 1);

    row[index] += weight;
    row[self->n_runs + run->side] += fabs (weight * (has_own_periods ? weight : period));
  }
  self->periods[run->side] += period / self->n_runs_of[run->side];
  self->measure = MIN (self->measure, filter->metric->measure);
}

static void
find_jit_code (FdLedger *self, const FdTreeRun *run)
{
  for (FdId i = 0; i < run->profile->n_functions; i++) {
    if (fd_function_is_jit_code (&run->profile->functions[i])) {
      self->is_jit_code = self->is_jit_code ? self->is_jit_code : g_new0 (guint8, self->n_functions);
      self->is_jit_code[run->functions[i]] = TRUE;
    }
  }
}

static void
accumulate (FdLedger *self)
{
  for (gsize i = self->n_columns; i < ((gsize) self->n_stacks + 1) * self->n_columns; i++)
    self->sums[i] += self->sums[i - self->n_columns];
}

static void
undo_accumulation (FdLedger *self)
{
  for (gsize i = ((gsize) self->n_stacks + 1) * self->n_columns - 1; i >= self->n_columns; i--)
    self->sums[i] -= self->sums[i - self->n_columns];
}

static inline void
add_difference (double *restrict row, const double *to, const double *from, gsize n_columns)
{
  for (gsize i = 0; i < n_columns; i++)
    row[i] += to[i] - from[i];
}

static gboolean
tally_kind (guint kind, gpointer data, GError **error)
{
  FdLedger *self = data;
  const FdTreeShape *shape = self->shape;
  g_autofree FdId *counted_until = g_new0 (FdId, self->n_functions);
  double *rows = g_new0 (double, (gsize) self->n_functions * self->n_columns);

  for (FdId node = 1; node < shape->n_nodes; node++) {
    FdId function = shape->function[node];
    FdId end = kind == FD_SELF ? node + 1 : shape->end[node];

    if (self->stacks_before[node] == self->stacks_before[end] || node < counted_until[function])
      continue;
    counted_until[function] = end;
    add_difference (rows + (gsize) function * self->n_columns, sums_before (self, end),
                    sums_before (self, node), self->n_columns);
  }
  g_free (self->rows[kind]);
  self->rows[kind] = rows;
  return TRUE;
}

static void
tally (FdLedger *self)
{
  fd_parallel_for (FD_N_VALUE_KINDS, tally_kind, self, NULL);
}

typedef void (*RowFunc) (const FdLedger *self, double *row);

static void
clear_row (const FdLedger *self, double *row)
{
  memset (row, 0, self->n_columns * sizeof (double));
}

static double
add_runs (const FdLedger *self, const double *row)
{
  double sum = 0;

  for (guint r = 0; r < self->n_runs; r++)
    sum += row[r];
  return sum;
}

static void
count_as_page_fault (const FdLedger *self, double *row)
{
  row[self->n_columns - 1] = add_runs (self, row);
}

/* Changes the row of each stack that ends in a marked function, or that holds one. */
static void
change_stacks (FdLedger *self, const guint8 *is_marked, FdValueKind kind, RowFunc func)
{
  if (memchr (is_marked, TRUE, self->n_functions) == NULL)
    return;

  undo_accumulation (self);
  for (FdId node = 1, next; node < self->shape->n_nodes; node = next) {
    next = node + 1;
    if (!is_marked[self->shape->function[node]])
      continue;
    if (kind == FD_TOTAL)
      next = self->shape->end[node];
    for (double *row = sums_before (self, node); row < sums_before (self, next); row += self->n_columns)
      func (self, row + self->n_columns);
  }
  accumulate (self);
}

static void
change_stacks_under (FdLedger *self, gboolean (*is_wanted) (const FdFunction *), RowFunc func)
{
  g_autofree guint8 *is_marked = g_new0 (guint8, self->n_functions);

  for (FdId id = 0; id < self->n_functions; id++)
    is_marked[id] = is_wanted (fd_function_index_get (self->shape->index, id)) != 0;
  change_stacks (self, is_marked, FD_TOTAL, func);
}

static void
strike_interrupts (FdLedger *self)
{
  g_autofree double *all = g_memdup2 (fd_ledger_rest (self), self->n_columns * sizeof (double));

  change_stacks_under (self, fd_function_is_interrupt, clear_row);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->interrupts[side] =
        fd_ledger_mean (self, all, side) - fd_ledger_mean (self, fd_ledger_rest (self), side);
}

FdLedger *
fd_ledger_new (const FdCallTree *tree)
{
  FdLedger *self = g_new0 (FdLedger, 1);

  self->shape = tree->shape;
  self->n_functions = fd_function_index_size (tree->shape->index);
  self->n_runs = tree->shape->runs->len;
  memcpy (self->n_runs_of, tree->n_runs, sizeof tree->n_runs);
  self->n_columns = self->n_runs + FD_N_SIDES + 1;
  self->measure = FD_MEASURE_EXACT;

  number_stacks (self);
  self->sums = fd_new_tally (double, ((gsize) self->n_stacks + 1) * self->n_columns);
  for (guint r = 0; r < self->n_runs; r++) {
    enter_run (self, r, &tree->filters[r]);
    find_jit_code (self, fd_tree_shape_get_run (tree->shape, r));
  }
  accumulate (self);
  change_stacks_under (self, fd_function_is_page_fault, count_as_page_fault);
  strike_interrupts (self);
  self->whole = g_memdup2 (fd_ledger_rest (self), self->n_columns * sizeof (double));
  tally (self);
  return self;
}

void
fd_ledger_free (FdLedger *self)
{
  g_free (self->is_jit_code);
  g_free (self->whole);
  g_free (self->rows[FD_TOTAL]);
  g_free (self->rows[FD_SELF]);
  g_free (self->stacks_before);
  g_free (self->sums);
  g_free (self);
}

void
fd_ledger_strike (FdLedger *self, FdId function, FdValueKind kind)
{
  g_autofree guint8 *is_marked = g_new0 (guint8, self->n_functions);

  is_marked[function] = TRUE;
  change_stacks (self, is_marked, kind, clear_row);
  tally (self);
}

double *
fd_ledger_find_depths (const FdLedger *self)
{
  const FdTreeShape *shape = self->shape;
  g_autofree FdId *counted_until = g_new0 (FdId, self->n_functions);
  g_autofree guint32 *depth = g_new0 (guint32, shape->n_nodes);
  double *means = g_new0 (double, self->n_functions);

  for (FdId node = 1; node < shape->n_nodes; node++) {
    FdId function = shape->function[node];

    depth[node] = depth[shape->parent[node]] + 1;
    if (node >= counted_until[function]) {
      counted_until[function] = shape->end[node];
      means[function] += depth[node] * (add_runs (self, sums_before (self, shape->end[node])) -
                                        add_runs (self, sums_before (self, node)));
    }
  }
  for (FdId function = 0; function < self->n_functions; function++)
    means[function] /= fmax (add_runs (self, fd_ledger_row (self, function, FD_TOTAL)), G_MINDOUBLE);
  return means;
}

double
fd_ledger_mean (const FdLedger *self, const double *values, FdSide side)
{
  const double *first = side == FD_BEFORE ? values : values + self->n_runs_of[FD_BEFORE];
  double sum = 0;

  for (guint i = 0; i < self->n_runs_of[side]; i++)
    sum += first[i];
  return sum / self->n_runs_of[side];
}

double
fd_ledger_gap (const FdLedger *self, const double *values)
{
  return fd_ledger_mean (self, values, FD_AFTER) - fd_ledger_mean (self, values, FD_BEFORE);
}

double
fd_ledger_period (const FdLedger *self, const double *row, FdSide side)
{
  double sum = fd_ledger_mean (self, row, side) * self->n_runs_of[side];
  double variance = row[self->n_runs + side];

  return sum > self->periods[side] / 2 && variance > 0 ? variance / sum : self->periods[side];
}

double
fd_ledger_count (const FdLedger *self, const double *row, FdSide side)
{
  double period = fd_ledger_period (self, row, side);

  return period > 0 ? fd_ledger_mean (self, row, side) * self->n_runs_of[side] / period : 0;
}

double
fd_ledger_page_fault_share (const FdLedger *self, const double *row)
{
  return row[self->n_columns - 1] > 0 ? fmin (row[self->n_columns - 1] / add_runs (self, row), 1) : 0;
}

double *
fd_ledger_subtract (const FdLedger *self, const double *row, const double *part)
{
  double *difference = g_new (double, self->n_columns);

  for (guint i = 0; i < self->n_columns; i++)
    difference[i] = row[i] - part[i];
  return difference;
}
