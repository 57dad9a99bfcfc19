/* Notices sides that are different programs, or whose stacks are broken differently. */

#include "verdict/fd-comparability.h"

#include "model/fd-function-traits.h"

#include <math.h>

/* Two builds of one program share at least this part of their own code's cost, or a caller that holds it. */
#define LEAST_IN_COMMON 0.1

/* With fewer functions of its own, a side may be the same program with its one algorithm replaced. */
#define FEWEST_STRANGERS 4

/* So much of the run has its callers on one side only. */
#define LARGEST_BROKEN_DIFFERENCE 0.05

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
