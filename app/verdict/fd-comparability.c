/* Notices sides that are different programs, or whose stacks show the same work in different places. */

#include "verdict/fd-comparability.h"

#include "model/fd-function-traits.h"

#include <math.h>

/* Two builds of one program share at least this part of their own code's cost, or a caller that holds it. */
#define LEAST_IN_COMMON 0.1

/* With fewer functions of its own, a side may be the same program with its one algorithm replaced. */
#define FEWEST_STRANGERS 4

/* So much of the run has its callers on one side only. */
#define LARGEST_BROKEN_DIFFERENCE 0.05

/* A callee has moved if it lost this part of its cost under a caller, and beside it changed by the second, or
 * the reverse. A machine's speed does neither. */
#define MOVED_UNDER 0.75
#define MOVED_BESIDE 0.2

/* What moved spoils a caller's total if it is this part of the run, and the second of the caller's change. */
#define LEAST_MOVED 0.005
#define SPOILING_PART 0.5

/* Stacks with less of the run are not searched for moves, which spares most of a large tree. */
#define SMALLEST_MOVE 0.0005

/* Until anything is struck, the table's rows are whole. */
static double
cost_of (const FdCostTable *table, FdId row, FdValueKind kind, FdSide side)
{
  return fd_cost_table_mean (table, fd_cost_table_row (table, row, kind), side);
}

gboolean
fd_programs_differ (const FdCostTable *table)
{
  double own[FD_N_SIDES] = { 0 }, shared[FD_N_SIDES] = { 0 }, largest_shared[FD_N_SIDES] = { 0 };
  guint n_strangers[FD_N_SIDES] = { 0 };
  gboolean shares_any = FALSE;

  for (FdId row = 0; row < table->n_rows; row++) {
    const FdFunction *function = &table->evidence->functions[table->functions[row]];
    gboolean is_shared =
        cost_of (table, row, FD_TOTAL, FD_BEFORE) > 0 && cost_of (table, row, FD_TOTAL, FD_AFTER) > 0;

    shares_any |= is_shared;
    if (fd_function_is_system (function) || fd_function_is_entry (function) ||
        fd_function_is_nameless (function))
      continue;
    for (FdSide side = 0; side < FD_N_SIDES; side++) {
      own[side] += cost_of (table, row, FD_SELF, side);
      n_strangers[side] += !is_shared && cost_of (table, row, FD_TOTAL, side) > 0;
      if (is_shared) {
        shared[side] += cost_of (table, row, FD_SELF, side);
        largest_shared[side] = fmax (largest_shared[side], cost_of (table, row, FD_TOTAL, side));
      }
    }
  }
  for (FdSide side = 0; shares_any && side < FD_N_SIDES; side++)
    if (n_strangers[side] < FEWEST_STRANGERS || shared[side] >= LEAST_IN_COMMON * own[side] ||
        largest_shared[side] > own[side] / 2)
      return FALSE;
  return TRUE;
}

/* The stacks whose innermost function is the first that has a name. */
static GArray *
list_beginnings (const FdEvidence *evidence)
{
  GArray *beginnings = g_array_new (FALSE, FALSE, sizeof (FdId));

  for (FdId stack = 1; stack < evidence->stacks.n;) {
    gboolean has_name = !fd_function_is_nameless (&evidence->functions[evidence->stacks.function[stack]]);

    if (has_name)
      g_array_append_val (beginnings, stack);
    stack = has_name ? evidence->stacks.end[stack] : stack + 1;
  }
  return beginnings;
}

static guint8 *
find_functions_with_callers (const FdEvidence *evidence, const GArray *beginnings)
{
  const FdId *functions = evidence->stacks.function;
  guint8 *has_caller = g_new0 (guint8, evidence->n_functions);

  for (guint i = 0; i < beginnings->len; i++) {
    FdId first = g_array_index (beginnings, FdId, i);

    for (FdId stack = first + 1, end = evidence->stacks.end[first]; stack < end; stack++)
      if (functions[stack] != functions[first])
        has_caller[functions[stack]] = TRUE;
  }
  return has_caller;
}

/* For each row and side, its own cost in broken stacks: those that begin in a function that others show to
 * have a caller. A slice of a timeline may well stand alone in one place and within another elsewhere. */
static double *
weigh_broken_stacks (const FdCostTable *table)
{
  const FdEvidence *evidence = table->evidence;
  g_autoptr (GArray) beginnings = list_beginnings (evidence);
  g_autofree guint8 *has_caller = find_functions_with_callers (evidence, beginnings);
  double *broken = g_new0 (double, (gsize) (table->n_rows + 1) * FD_N_SIDES);

  for (guint i = 0; i < beginnings->len; i++) {
    FdId first = g_array_index (beginnings, FdId, i);
    FdId function = evidence->stacks.function[first];

    if (!has_caller[function] || evidence->functions[function].kind == FD_FUNCTION_LABEL)
      continue;
    for (FdId stack = first; stack < evidence->stacks.end[first]; stack++) {
      FdId row = table->row_of[evidence->stacks.function[stack]];

      for (FdSide side = 0; row != FD_NONE && side < FD_N_SIDES; side++)
        broken[row * FD_N_SIDES + side] += fd_cost_table_stack (table, stack, FD_SELF, side);
    }
  }
  return broken;
}

/* It goes function by function, so that a change in the cost of code that always lacks its callers is none in
 * how the stacks are broken. */
gboolean
fd_stacks_are_broken_differently (const FdCostTable *table)
{
  g_autofree double *broken = weigh_broken_stacks (table);
  double difference = 0;

  for (FdId row = 0; row < table->n_rows; row++) {
    double before = cost_of (table, row, FD_SELF, FD_BEFORE);
    double after = cost_of (table, row, FD_SELF, FD_AFTER);
    double share = fmin (before / fd_cost_table_mean (table, table->whole, FD_BEFORE),
                         after / fd_cost_table_mean (table, table->whole, FD_AFTER));

    if (share > 0)
      difference += share * (broken[row * FD_N_SIDES + FD_AFTER] / after -
                             broken[row * FD_N_SIDES + FD_BEFORE] / before);
  }
  return fabs (difference) > LARGEST_BROKEN_DIFFERENCE;
}

/* All calls of one function by another, or by another on one path. */
typedef struct {
  FdId from, callee;
  double costs[FD_N_SIDES];
} Link;

typedef struct {
  GArray *links;
  FdIdMap ids;
} Links;

static void
links_clear (Links *self)
{
  g_array_unref (self->links);
  fd_id_map_clear (&self->ids);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Links, links_clear)

static FdId
add_link (Links *self, FdId from, FdId callee, const double costs[FD_N_SIDES])
{
  FdId id = fd_id_map_lookup (&self->ids, fd_id_pair (from, callee));

  if (id == FD_NONE) {
    fd_id_map_insert (&self->ids, fd_id_pair (from, callee), id = self->links->len);
    g_array_append_vals (self->links, &(Link){ .from = from, .callee = callee }, 1);
  }
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_array_index (self->links, Link, id).costs[side] += costs[side];
  return id;
}

/* `calls` are from a function, and `paths` from one of those calls. */
static void
list_links (const FdCostTable *table, double least_cost, Links *calls, Links *paths)
{
  const FdEvidence *evidence = table->evidence;
  g_autofree FdId *call_of = g_new (FdId, evidence->stacks.n);

  for (FdId stack = 1, next; stack < evidence->stacks.n; stack = next) {
    FdId parent = evidence->stacks.parent[stack], function = evidence->stacks.function[stack];
    const double costs[] = { fd_cost_table_stack (table, stack, FD_TOTAL, FD_BEFORE),
                             fd_cost_table_stack (table, stack, FD_TOTAL, FD_AFTER) };

    next = evidence->stacks.end[stack];
    if (fmax (costs[FD_BEFORE], costs[FD_AFTER]) < least_cost)
      continue;
    next = stack + 1;
    call_of[stack] = add_link (calls, evidence->stacks.function[parent], function, costs);
    if (parent != FD_ROOT)
      add_link (paths, call_of[parent], function, costs);
  }
}

/* After's cost less Before's; 0 unless that is the given part of the larger. */
static double
large_change_of (const Link *link, double least_part)
{
  double change = link->costs[FD_AFTER] - link->costs[FD_BEFORE];

  return fabs (change) >= least_part * fmax (link->costs[FD_BEFORE], link->costs[FD_AFTER]) ? change : 0;
}

/* For each function, the cost that came to be under it from beside it; negative if it went the other way. */
static double *
weigh_moves (const FdCostTable *table, double run_size)
{
  g_auto (Links) calls = { .links = g_array_new (FALSE, FALSE, sizeof (Link)) };
  g_auto (Links) paths = { .links = g_array_new (FALSE, FALSE, sizeof (Link)) };
  double *moved = g_new0 (double, table->evidence->n_functions);

  list_links (table, SMALLEST_MOVE * run_size, &calls, &paths);
  for (guint i = 0; i < paths.links->len; i++) {
    const Link *path = &g_array_index (paths.links, Link, i);
    const Link *call = &g_array_index (calls.links, Link, path->from);
    FdId shortcut = fd_id_map_lookup (&calls.ids, fd_id_pair (call->from, path->callee));
    double under = large_change_of (path, MOVED_UNDER);
    double beside = shortcut != FD_NONE
                        ? large_change_of (&g_array_index (calls.links, Link, shortcut), MOVED_BESIDE)
                        : 0;

    if (under * beside < 0 && call->callee != call->from && call->callee != path->callee)
      moved[call->callee] += copysign (fmin (fabs (under), fabs (beside)), under);
  }
  return moved;
}

static int
most_moved_first (gconstpointer a, gconstpointer b)
{
  double order = fabs (((const FdBypassedCaller *) b)->moved) - fabs (((const FdBypassedCaller *) a)->moved);

  return (order > 0) - (order < 0);
}

void
fd_find_bypassed_callers (const FdCostTable *table, GArray *callers)
{
  double run_size = fd_cost_table_mean (table, table->whole, FD_BEFORE);
  g_autofree double *moved = weigh_moves (table, run_size);

  for (FdId row = 0; row < table->n_rows; row++) {
    FdId function = table->functions[row];
    double change = fd_cost_table_gap (table, fd_cost_table_row (table, row, FD_TOTAL));

    if (!fd_function_is_nameless (&table->evidence->functions[function]) &&
        fabs (moved[function]) >= fmax (LEAST_MOVED * run_size, SPOILING_PART * fabs (change)))
      g_array_append_vals (callers, &(FdBypassedCaller){ function, moved[function] }, 1);
  }
  g_array_sort (callers, most_moved_first);
}

double
fd_bound_bypassed_callers (const FdCostTable *table, const GArray *callers, double factor)
{
  double bound = 0;

  for (guint i = 0; i < callers->len; i++) {
    const FdBypassedCaller *caller = &g_array_index (callers, FdBypassedCaller, i);
    const double *row = fd_cost_table_full_row (table, caller->function, FD_TOTAL);
    double before = fd_cost_table_mean (table, row, FD_BEFORE) + fmin (caller->moved, 0);
    double after = fd_cost_table_mean (table, row, FD_AFTER) - fmax (caller->moved, 0);

    bound = fmax (bound, fabs (after / factor - before));
  }
  return bound / fd_cost_table_mean (table, table->whole, FD_BEFORE);
}
