/* Lists the sets of stacks that may have changed, and chooses which of several to blame. */

#include "verdict/fd-candidates.h"

#include "model/fd-function-traits.h"

#include <math.h>

/* Candidates within this part of the highest concentration hold the same change. */
#define NEAR_TIE 0.97

/* A caller stands in for nameless code if it has this part of that code's change and concentration. */
#define STAND_IN 0.8

/* A caller is not to blame if the changes within it explain so many times as much as it does. */
#define BETTER_IN_PARTS 1.25

/* To name a caller with this share of the run, as main has, says nothing. */
#define NEARLY_THE_RUN 0.95

/* How sure it must be that a caller's other stacks moved too, for the caller to take the blame. */
#define WIDENING_P 0.001

/* A candidate with more than this share of the run gets no larger allowance. */
#define LARGEST_CLAIM 0.2

/* Where runs show which candidates come in bursts, this part of the allowance is shared out evenly. */
#define EVEN_PART 0.5

/* A chain of callers repeats one test many times, so the selves get the larger part of the allowance. */
static const double parts_of_allowance[] = { [FD_SELF] = 0.65, [FD_TOTAL] = 0.35 };

static const FdFunction *
function_of (const FdCandidate *candidate, const FdCostTable *table)
{
  return &table->evidence->functions[candidate->function];
}

static gboolean
is_large (const FdChangeTest *test, const double *row, double least_share)
{
  double size = fmax (fd_change_test_mean (test, row, FD_BEFORE), fd_change_test_mean (test, row, FD_AFTER));

  return size > 0 && size >= least_share * test->run_size;
}

/* Where stacks are cut short, one placeholder seems to call functions that have nothing in common. */
static gboolean
total_says_more (const FdCostTable *table, FdId row)
{
  FdId function = table->functions[row];

  return !fd_function_is_nameless (&table->evidence->functions[function]) &&
         memcmp (fd_cost_table_row (table, row, FD_SELF), fd_cost_table_row (table, row, FD_TOTAL),
                 table->n_runs * sizeof (double)) != 0;
}

static double
claim_of (const FdCandidate *candidate, const FdChangeTest *test)
{
  const double *means = candidate->change.means;

  return fmin ((fabs (means[FD_BEFORE]) + fabs (means[FD_AFTER])) / 2 / test->run_size, LARGEST_CLAIM);
}

/* Larger functions matter more and come in bursts less, so they get more. */
static void
share_allowance (GArray *candidates, const FdChangeTest *test)
{
  double claims[FD_N_VALUE_KINDS] = { 0 };
  double even = fd_cost_table_lacks_runs (test->table) ? 0 : EVEN_PART;

  for (guint i = 0; i < candidates->len; i++)
    claims[g_array_index (candidates, FdCandidate, i).kind] +=
        claim_of (&g_array_index (candidates, FdCandidate, i), test);
  for (guint i = 0; i < candidates->len; i++) {
    FdCandidate *candidate = &g_array_index (candidates, FdCandidate, i);

    candidate->allowance = even / candidates->len + (1 - even) * claim_of (candidate, test) /
                                                        claims[candidate->kind] *
                                                        parts_of_allowance[candidate->kind];
  }
}

/* An ancestor holds the same change among more unchanged samples, and so does a utility that has other
 * callers; one caller of a slower utility holds only a part of it. Where no runs show how a large subtree
 * follows the machine's speed, its change counts for no more than its test allows. */
static double
measure_concentration (const FdCandidate *candidate, const FdCostTable *table)
{
  const FdMeasuredChange *change = &candidate->change;

  if (fd_cost_table_lacks_runs (table))
    return fabs (change->effect) / change->error;
  return fabs (fd_candidate_size (candidate)) /
         sqrt (fabs (change->means[FD_BEFORE]) + fabs (change->means[FD_AFTER]));
}

GArray *
fd_list_candidates (FdChangeTest *test, double least_share, const FdVerdict *verdict)
{
  const FdCostTable *table = test->table;
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (FdCandidate));
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  g_autoptr (GPtrArray) selves = g_ptr_array_new ();

  for (FdId row = 0; row < table->n_rows; row++) {
    for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++) {
      FdCandidate candidate = { table->functions[row], kind, .row = fd_cost_table_row (table, row, kind) };

      if (!is_large (test, candidate.row, least_share) ||
          (kind == FD_TOTAL &&
           (!fd_verdict_compares_total_of (verdict, candidate.function) || !total_says_more (table, row))))
        continue;
      g_array_append_val (candidates, candidate);
      g_ptr_array_add (rows, (gpointer) candidate.row);
      if (kind == FD_SELF)
        g_ptr_array_add (selves, (gpointer) candidate.row);
    }
  }

  fd_change_test_calibrate (test, rows, selves);
  for (guint i = 0; i < candidates->len; i++) {
    FdCandidate *candidate = &g_array_index (candidates, FdCandidate, i);

    candidate->change = fd_change_test_run (test, candidate->row);
    candidate->concentration = measure_concentration (candidate, table);
  }
  share_allowance (candidates, test);
  return candidates;
}

/* For each function, the mean depth of its outermost frames in the stacks that are left. */
static double *
find_depths (const FdCostTable *table)
{
  const FdEvidence *evidence = table->evidence;
  g_autofree FdId *counted_until = g_new0 (FdId, evidence->n_functions);
  g_autofree guint32 *depth = g_new0 (guint32, evidence->stacks.n);
  g_autofree double *weights = g_new0 (double, evidence->n_functions);
  double *means = g_new0 (double, evidence->n_functions);

  for (FdId stack = 1; stack < evidence->stacks.n; stack++) {
    FdId function = evidence->stacks.function[stack];

    depth[stack] = depth[evidence->stacks.parent[stack]] + 1;
    if (stack < counted_until[function])
      continue;

    double weight = fd_cost_table_stack (table, stack, FD_TOTAL, FD_BEFORE) +
                    fd_cost_table_stack (table, stack, FD_TOTAL, FD_AFTER);
    counted_until[function] = evidence->stacks.end[stack];
    weights[function] += weight;
    means[function] += depth[stack] * weight;
  }
  for (FdId function = 0; function < evidence->n_functions; function++)
    means[function] /= fmax (weights[function], G_MINDOUBLE);
  return means;
}

static int
compare_depths (gconstpointer a, gconstpointer b, gpointer data)
{
  const FdCandidate *first = *(const FdCandidate *const *) a;
  const FdCandidate *second = *(const FdCandidate *const *) b;
  const double *depths = data;
  double order = first->kind == FD_SELF ? second->concentration - first->concentration
                                        : depths[second->function] - depths[first->function];

  if (first->kind != second->kind)
    return first->kind == FD_SELF ? -1 : 1;
  return (order > 0) - (order < 0);
}

static GPtrArray *
find_near_ties (const GPtrArray *choices)
{
  GPtrArray *ties = g_ptr_array_new ();
  double highest = 0;

  for (guint i = 0; i < choices->len; i++)
    highest = fmax (highest, ((FdCandidate *) g_ptr_array_index (choices, i))->concentration);
  for (guint i = 0; i < choices->len; i++)
    if (((FdCandidate *) g_ptr_array_index (choices, i))->concentration >= NEAR_TIE * highest)
      g_ptr_array_add (ties, g_ptr_array_index (choices, i));
  return ties;
}

/* Whether what `outer` holds beyond `inner` moved the same way, as it does when `outer` calls more often. */
static gboolean
adds_to_change (const FdCandidate *outer, const FdCandidate *inner, const FdChangeTest *test)
{
  g_autofree double *rest = fd_cost_table_subtract (test->table, outer->row, inner->row);
  FdMeasuredChange change = fd_change_test_run (test, rest);

  return change.p < WIDENING_P && change.effect / inner->change.effect > 0.5;
}

/* New and removed code is named by its outermost function. */
static gboolean
is_one_sided (const FdCandidate *candidate)
{
  return candidate->change.means[FD_BEFORE] == 0 || candidate->change.means[FD_AFTER] == 0;
}

static gboolean
is_own_code (const FdCandidate *candidate, const FdCostTable *table)
{
  return fd_evidence_is_own_code (table->evidence, candidate->function);
}

/* Runtimes and system libraries seldom change, so their caller is the likelier culprit if it fits as well. */
static guint
find_deepest_own_code (const GPtrArray *ties, const FdCostTable *table)
{
  for (guint i = 0; i < ties->len; i++)
    if (is_own_code (g_ptr_array_index (ties, i), table))
      return i;
  return 0;
}

static const FdCandidate *
choose_most_concentrated (const GPtrArray *choices, const FdChangeTest *test)
{
  g_autoptr (GPtrArray) ties = find_near_ties (choices);
  g_autofree double *depths = ties->len > 1 ? find_depths (test->table) : NULL;

  g_ptr_array_sort_with_data (ties, compare_depths, depths);

  guint first = find_deepest_own_code (ties, test->table);
  const FdCandidate *culprit = g_ptr_array_index (ties, first);
  for (guint i = first + 1; i < ties->len; i++) {
    const FdCandidate *outer = g_ptr_array_index (ties, i);

    if (outer->kind == FD_TOTAL && (is_one_sided (outer) || adds_to_change (outer, culprit, test)))
      culprit = outer;
  }
  return culprit;
}

/* The square of a stack's concentration, less what sampling alone gives it; 0 if the stack did not move as
 * its function did. Those of separate stacks add up. */
static double
explain_stack (const FdChangeTest *test, FdId stack, const FdCandidate *candidate, const double *divisors)
{
  const FdCostTable *table = test->table;
  double costs[FD_N_SIDES];
  double noise = 0;

  if (candidate == NULL)
    return 0;
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    costs[side] = fd_cost_table_stack (table, stack, candidate->kind, side) / divisors[side];
    noise += costs[side] * table->periods[side] / divisors[side] / table->n_runs_of[side];
  }

  double change = costs[FD_AFTER] - costs[FD_BEFORE];
  return change * fd_candidate_size (candidate) > 0
             ? fmax (0, fd_square (change) - noise) / (costs[FD_BEFORE] + costs[FD_AFTER])
             : 0;
}

/* For each function, how much more the choices within it explain than BETTER_IN_PARTS times its own total. A
 * caller that calls more often moves all that is under it alike, and then its parts explain no more. */
static double *
weigh_parts (const GPtrArray *choices, const FdChangeTest *test)
{
  const FdEvidence *evidence = test->table->evidence;
  const double divisors[] = { fd_cost_table_mean (test->table, test->scales->divisors, FD_BEFORE),
                              fd_cost_table_mean (test->table, test->scales->divisors, FD_AFTER) };
  g_autofree const FdCandidate **chosen =
      g_new0 (const FdCandidate *, (gsize) evidence->n_functions *FD_N_VALUE_KINDS);
  g_autofree double *within = g_new0 (double, evidence->stacks.n);
  g_autofree FdId *counted_until = g_new0 (FdId, evidence->n_functions);
  double *leads = g_new0 (double, evidence->n_functions);

  for (guint i = 0; i < choices->len; i++) {
    const FdCandidate *choice = g_ptr_array_index (choices, i);

    chosen[(gsize) choice->function * FD_N_VALUE_KINDS + choice->kind] = choice;
  }
  for (FdId stack = evidence->stacks.n - 1; stack > FD_ROOT; stack--) {
    const FdCandidate **kinds = &chosen[(gsize) evidence->stacks.function[stack] * FD_N_VALUE_KINDS];

    within[stack] += explain_stack (test, stack, kinds[FD_SELF], divisors);
    within[evidence->stacks.parent[stack]] +=
        fmax (within[stack], explain_stack (test, stack, kinds[FD_TOTAL], divisors));
  }
  for (FdId stack = 1; stack < evidence->stacks.n; stack++) {
    FdId function = evidence->stacks.function[stack];
    const FdCandidate *total = chosen[(gsize) function * FD_N_VALUE_KINDS + FD_TOTAL];

    if (total && stack >= counted_until[function]) {
      counted_until[function] = evidence->stacks.end[stack];
      leads[function] += within[stack] - BETTER_IN_PARTS * explain_stack (test, stack, total, divisors);
    }
  }
  return leads;
}

static gboolean
is_nearly_the_run (const FdCandidate *candidate, const FdCostTable *table)
{
  const double *row = fd_cost_table_full_row (table, candidate->function, FD_TOTAL);

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (fd_cost_table_mean (table, row, side) <
        NEARLY_THE_RUN * fd_cost_table_mean (table, table->whole, side))
      return FALSE;
  return TRUE;
}

/* Leaves out the callers that changed only because several things under them did. */
static GPtrArray *
keep_explanations (const GPtrArray *choices, const FdChangeTest *test)
{
  g_autofree double *leads = weigh_parts (choices, test);
  GPtrArray *kept = g_ptr_array_new ();

  for (guint i = 0; i < choices->len; i++) {
    FdCandidate *choice = g_ptr_array_index (choices, i);

    if (choice->kind == FD_SELF || (leads[choice->function] <= 0 && !is_nearly_the_run (choice, test->table)))
      g_ptr_array_add (kept, choice);
  }
  return kept;
}

static const FdCandidate *
find_stand_in (const FdCandidate *nameless, const GPtrArray *choices, const FdChangeTest *test)
{
  g_autoptr (GPtrArray) callers = g_ptr_array_new ();

  for (guint i = 0; i < choices->len; i++) {
    FdCandidate *caller = g_ptr_array_index (choices, i);

    if (caller->kind == FD_TOTAL && is_own_code (caller, test->table) &&
        fd_candidate_size (caller) / fd_candidate_size (nameless) >= STAND_IN &&
        caller->concentration >= STAND_IN * nameless->concentration)
      g_ptr_array_add (callers, caller);
  }
  return callers->len > 0 ? choose_most_concentrated (callers, test) : nameless;
}

const FdCandidate *
fd_choose_culprit (const GPtrArray *choices, const FdChangeTest *test)
{
  g_autoptr (GPtrArray) kept = choices->len > 0 ? keep_explanations (choices, test) : NULL;

  if (kept == NULL || kept->len == 0)
    return NULL;

  const FdCandidate *culprit = choose_most_concentrated (kept, test);
  return fd_function_is_nameless (function_of (culprit, test->table)) ? find_stand_in (culprit, kept, test)
                                                                      : culprit;
}
