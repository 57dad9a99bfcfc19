#include "analysis/findings/fd-candidates.h"

#include "analysis/findings/fd-culprit-search.h"
#include "model/fd-function-traits.h"

#include <math.h>

/* Candidates within this part of the highest concentration hold the same change. */
#define NEAR_TIE 0.97

/* Named functions stand in for nameless code if they hold this part of its change. A caller must have this
 * part of its concentration too. */
#define STAND_IN 0.8

/* To name a caller with this share of the run, as main has, says nothing. */
#define NEARLY_THE_RUN 0.95

/* How sure it must be that a caller's other stacks moved too, for the caller to take the blame. */
#define WIDENING_P 0.001

/* A candidate with more than this share of the run gets no larger allowance. */
#define LARGEST_CLAIM 0.1

/* Where runs show which candidates come in bursts, this part of the allowance is shared out evenly. */
#define EVEN_PART 0.5

static gboolean
is_large (const FdChangeTest *test, const double *row)
{
  double size = fmax (fd_change_test_mean (test, row, FD_BEFORE), fd_change_test_mean (test, row, FD_AFTER));

  return size > 0 && size >= FD_SMALLEST_SHARE * test->run_size;
}

static gboolean
is_leaf (const FdLedger *ledger, FdId function)
{
  return memcmp (fd_ledger_row (ledger, function, FD_SELF), fd_ledger_row (ledger, function, FD_TOTAL),
                 ledger->n_runs * sizeof (double)) == 0;
}

static double
claim_of (const FdCandidate *candidate, const FdChangeTest *test)
{
  const double *means = candidate->change.means;

  return fmin ((fabs (means[FD_BEFORE]) + fabs (means[FD_AFTER])) / 2 / test->run_size, LARGEST_CLAIM);
}

/* Larger functions matter more and come in bursts less, so they get more. A chain of callers repeats one
 * test many times, so the totals together get no more than the selves. */
static void
share_allowance (GArray *candidates, const FdChangeTest *test)
{
  double claims[FD_N_VALUE_KINDS] = { 0 };
  double even = fd_lacks_runs (test->ledger) ? 0 : EVEN_PART;

  for (guint i = 0; i < candidates->len; i++)
    claims[g_array_index (candidates, FdCandidate, i).kind] +=
        claim_of (&g_array_index (candidates, FdCandidate, i), test);
  for (guint i = 0; i < candidates->len; i++) {
    FdCandidate *candidate = &g_array_index (candidates, FdCandidate, i);

    candidate->allowance = even / candidates->len + (1 - even) * claim_of (candidate, test) /
                                                        claims[candidate->kind] / FD_N_VALUE_KINDS;
  }
}

GArray *
fd_list_candidates (FdChangeTest *test)
{
  const FdLedger *ledger = test->ledger;
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (FdCandidate));
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  g_autoptr (GPtrArray) selves = g_ptr_array_new ();

  for (FdId function = 0; function < ledger->n_functions; function++) {
    for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++) {
      FdCandidate candidate = { .function = function,
                                .kind = kind,
                                .row = fd_ledger_row (ledger, function, kind) };

      if (!is_large (test, candidate.row) || (kind == FD_TOTAL && is_leaf (ledger, function)))
        continue;
      g_array_append_val (candidates, candidate);
      g_ptr_array_add (rows, (gpointer) candidate.row);
      if (kind == FD_SELF)
        g_ptr_array_add (selves, (gpointer) candidate.row);
    }
  }

  fd_change_test_calibrate (test, rows, selves);
  for (guint i = 0; i < candidates->len; i++)
    g_array_index (candidates, FdCandidate, i).change =
        fd_change_test_run (test, g_ptr_array_index (rows, i));
  share_allowance (candidates, test);
  return candidates;
}

gboolean
fd_change_matters (const FdMeasuredChange *change, const FdChangeTest *test)
{
  double size = change->means[FD_AFTER] - change->means[FD_BEFORE];
  double least = test->ledger->measure == FD_MEASURE_EXACT ? FD_SMALLEST_EXACT_EFFECT : FD_SMALLEST_EFFECT;

  return fabs (size) >= FD_SMALLEST_SHARE * test->run_size && fabs (change->effect) >= log1p (least) &&
         size * change->effect > 0;
}

/* An ancestor holds the same change among more unchanged samples, and so does a utility that has other
 * callers; one caller of a slower utility holds only a part of it. So this is highest for the culprit. */
static double
concentration (const FdCandidate *candidate)
{
  const double *means = candidate->change.means;

  return fabs (fd_candidate_size (candidate)) / sqrt (fabs (means[FD_BEFORE]) + fabs (means[FD_AFTER]));
}

static int
compare_depths (gconstpointer a, gconstpointer b, gpointer data)
{
  const FdCandidate *first = *(const FdCandidate *const *) a;
  const FdCandidate *second = *(const FdCandidate *const *) b;
  const double *depths = data;
  double order = first->kind == FD_SELF ? concentration (second) - concentration (first)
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
    highest = fmax (highest, concentration (g_ptr_array_index (choices, i)));
  for (guint i = 0; i < choices->len; i++)
    if (concentration (g_ptr_array_index (choices, i)) >= NEAR_TIE * highest)
      g_ptr_array_add (ties, g_ptr_array_index (choices, i));
  return ties;
}

/* Whether what `outer` holds beyond `inner` moved the same way, as it does when `outer` calls more often. */
static gboolean
adds_to_change (const FdCandidate *outer, const FdCandidate *inner, const FdChangeTest *test)
{
  g_autofree double *rest = fd_ledger_subtract (test->ledger, outer->row, inner->row);
  FdMeasuredChange change = fd_change_test_run (test, rest);

  return change.p < WIDENING_P && change.effect / inner->change.effect > 0.5;
}

/* New and removed code is named by its outermost function. */
static gboolean
is_one_sided (const FdCandidate *candidate)
{
  return candidate->change.means[FD_BEFORE] == 0 || candidate->change.means[FD_AFTER] == 0;
}

static const FdFunction *
function_of (const FdCandidate *candidate, const FdLedger *ledger)
{
  return fd_function_index_get (ledger->shape->index, candidate->function);
}

static gboolean
is_own_code (const FdCandidate *candidate, const FdLedger *ledger)
{
  return !fd_function_is_system (function_of (candidate, ledger)) &&
         (ledger->is_jit_code == NULL || ledger->is_jit_code[candidate->function]);
}

/* Runtimes and system libraries seldom change, so their caller is the likelier culprit if it fits as well. */
static guint
find_deepest_own_code (const GPtrArray *ties, const FdLedger *ledger)
{
  for (guint i = 0; i < ties->len; i++)
    if (is_own_code (g_ptr_array_index (ties, i), ledger))
      return i;
  return 0;
}

const FdCandidate *
fd_choose_culprit (const GPtrArray *choices, const FdChangeTest *test)
{
  g_autoptr (GPtrArray) ties = find_near_ties (choices);
  g_autofree double *depths = ties->len > 1 ? fd_ledger_find_depths (test->ledger) : NULL;

  g_ptr_array_sort_with_data (ties, compare_depths, depths);

  guint first = find_deepest_own_code (ties, test->ledger);
  const FdCandidate *culprit = g_ptr_array_index (ties, first);
  for (guint i = first + 1; i < ties->len; i++) {
    const FdCandidate *outer = g_ptr_array_index (ties, i);

    if (outer->kind == FD_TOTAL && (is_one_sided (outer) || adds_to_change (outer, culprit, test)))
      culprit = outer;
  }
  return culprit;
}

static double
part_of_change (const FdCandidate *candidate, const FdCandidate *whole)
{
  return fd_candidate_size (candidate) / fd_candidate_size (whole);
}

/* Where stacks are cut short, one placeholder seems to call functions that have nothing in common. */
static gboolean
is_explained_by_callees (const FdCandidate *nameless, const GPtrArray *named)
{
  double part = 0;

  for (guint i = 0; i < named->len; i++) {
    const FdCandidate *callee = g_ptr_array_index (named, i);

    part += callee->kind == FD_SELF ? part_of_change (callee, nameless) : 0;
  }
  return nameless->kind == FD_TOTAL && part >= STAND_IN;
}

static gboolean
is_close_caller (const FdCandidate *caller, const FdCandidate *nameless, const FdChangeTest *test)
{
  const double *means = caller->change.means;

  return caller->kind == FD_TOTAL && is_own_code (caller, test->ledger) &&
         (means[FD_BEFORE] + means[FD_AFTER]) / 2 < NEARLY_THE_RUN * test->run_size &&
         part_of_change (caller, nameless) >= STAND_IN &&
         concentration (caller) >= STAND_IN * concentration (nameless);
}

const FdCandidate *
fd_choose_named_culprit (const GPtrArray *choices, const FdChangeTest *test)
{
  const FdCandidate *culprit = fd_choose_culprit (choices, test);

  if (!fd_function_is_nameless (function_of (culprit, test->ledger)))
    return culprit;

  g_autoptr (GPtrArray) named = g_ptr_array_new ();
  g_autoptr (GPtrArray) callers = g_ptr_array_new ();
  for (guint i = 0; i < choices->len; i++) {
    FdCandidate *choice = g_ptr_array_index (choices, i);

    if (part_of_change (choice, culprit) <= 0 || fd_function_is_nameless (function_of (choice, test->ledger)))
      continue;
    g_ptr_array_add (named, choice);
    if (is_close_caller (choice, culprit, test))
      g_ptr_array_add (callers, choice);
  }
  if (is_explained_by_callees (culprit, named))
    return fd_choose_culprit (named, test);
  return callers->len > 0 ? fd_choose_culprit (callers, test) : culprit;
}
