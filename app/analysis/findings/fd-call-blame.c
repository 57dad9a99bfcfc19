/* A call graph counts calls, so it can tell a slower function from one that is called more often.
 *
 * A function answers for the change in its own cost and for the calls that it adds or drops, at their usual
 * price. What its callers' added calls cost is theirs to answer for. So the blames add up to the change in
 * the total. */

#include "analysis/findings/fd-call-blame.h"

#include "analysis/findings/fd-culprit-search.h"
#include "analysis/findings/fd-reasons.h"
#include "analysis/functions/fd-call-edges.h"
#include "analysis/functions/fd-function-table.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  double values[FD_N_VALUE_KINDS][FD_N_SIDES]; /* Of the mean run, with After's scaled. */
  double blame;
  double blame_for_calls;
  const FdCallEdge *main_edge; /* The call that accounts for the most of that. */
  double main_edge_blame;
  gboolean is_drawn; /* FALSE if matching took it out of the stacks. */
} Account;

typedef struct {
  const FdAnalysis *analysis;
  double factor;
  Account *accounts;
} Blame;

gboolean
fd_can_blame_calls (const FdAnalysis *analysis)
{
  for (guint r = 0; r < analysis->tree->shape->runs->len; r++)
    if (analysis->tree->filters[r].metric->measure != FD_MEASURE_EXACT)
      return FALSE;
  return fd_has_exact_costs (analysis, FD_BEFORE) && fd_has_exact_costs (analysis, FD_AFTER);
}

static FdId
function_of (const FdTreeRun *run, const FdCost *cost)
{
  return run->functions[run->profile->locations[cost->location].function];
}

static gboolean
counts_towards (const FdCost *cost, FdValueKind kind)
{
  return kind == FD_SELF ? cost->callee == FD_NONE : !cost->nested;
}

static void
open_accounts (Blame *self)
{
  const FdTreeShape *shape = self->analysis->tree->shape;
  g_autoptr (FdFunctionTable) table = fd_function_table_new (self->analysis);

  for (guint i = 0; i < table->rows->len; i++) {
    const FdFunctionRow *row = fd_function_table_get (table, i);

    self->accounts[row->function] = (Account){
      .values[FD_TOTAL] = { row->total[FD_BEFORE], row->total[FD_AFTER] / self->factor },
      .values[FD_SELF] = { row->self[FD_BEFORE], row->self[FD_AFTER] / self->factor },
    };
  }
  for (FdId node = 1; node < shape->n_nodes; node++)
    self->accounts[shape->function[node]].is_drawn = TRUE;
}

static double
change_of (const Account *account, FdValueKind kind)
{
  return account->values[kind][FD_AFTER] - account->values[kind][FD_BEFORE];
}

static gboolean
is_one_sided (const Account *account)
{
  return account->is_drawn &&
         (account->values[FD_TOTAL][FD_BEFORE] == 0 || account->values[FD_TOTAL][FD_AFTER] == 0);
}

/* The lower of the two prices leaves any change in the price with the callee. */
static double
price_added_calls (const FdCallEdge *edge, double factor)
{
  const double *cost = edge->values.of[FD_TOTAL];
  const double *calls = edge->calls;

  if (calls[FD_BEFORE] == 0 || calls[FD_AFTER] == 0)
    return cost[FD_AFTER] / factor - cost[FD_BEFORE];
  return (calls[FD_AFTER] / factor - calls[FD_BEFORE]) *
         fmin (cost[FD_BEFORE] / calls[FD_BEFORE], cost[FD_AFTER] / calls[FD_AFTER]);
}

static void
pass_blame (Blame *self, const FdCallEdge *edge)
{
  Account *caller = &self->accounts[edge->caller];
  Account *callee = &self->accounts[edge->callee];
  double amount = price_added_calls (edge, self->factor);

  /* New and removed code is named itself, by its outermost function. */
  if (caller == callee || (is_one_sided (callee) && !is_one_sided (caller)))
    return;

  callee->blame -= amount;
  caller->blame += amount;
  caller->blame_for_calls += amount;
  if (fabs (amount) > fabs (caller->main_edge_blame)) {
    caller->main_edge = edge;
    caller->main_edge_blame = amount;
  }
}

static char *
explain (const Blame *self, const Account *account, FdValueKind kind)
{
  if (is_one_sided (account))
    return g_strdup (account->blame > 0 ? _ ("Only After has it") : _ ("Only Before has it"));
  if (kind == FD_SELF || account->main_edge == NULL)
    return g_strdup (_ ("Its own code, in each call"));

  const FdCallEdge *edge = account->main_edge;
  g_autofree char *name = fd_name_in_sentence (self->analysis->tree->shape, edge->callee);
  g_autofree char *before = fd_format_value (edge->calls[FD_BEFORE], FD_UNIT_COUNT);
  g_autofree char *after = fd_format_value (edge->calls[FD_AFTER], FD_UNIT_COUNT);
  return g_strdup_printf (_ ("Its calls to %s went from %s to %s"), name, before, after);
}

static void
add_runs (const Blame *self, FdFinding *finding)
{
  const FdCallTree *tree = self->analysis->tree;

  finding->raw_runs = g_new0 (double, tree->shape->runs->len);
  finding->scaled_runs = g_new (double, tree->shape->runs->len);
  for (guint r = 0; r < tree->shape->runs->len; r++) {
    const FdTreeRun *run = fd_tree_shape_get_run (tree->shape, r);

    for (guint i = 0; i < run->profile->n_costs; i++)
      if (function_of (run, &run->profile->costs[i]) == finding->function &&
          counts_towards (&run->profile->costs[i], finding->kind))
        finding->raw_runs[r] += tree->filters[r].metric->costs[i];
    finding->scaled_runs[r] = finding->raw_runs[r] / (run->side == FD_AFTER ? self->factor : 1);
  }
}

static void
judge (const Blame *self, FdId function, FdVerdict *verdict)
{
  const Account *account = &self->accounts[function];
  double least =
      FD_SMALLEST_SHARE * (verdict->totals[FD_BEFORE] + verdict->totals[FD_AFTER] / self->factor) / 2;
  FdValueKind kind = account->blame_for_calls / account->blame > 0.5 ? FD_TOTAL : FD_SELF;
  const double *values = account->values[kind];
  double change = change_of (account, kind);

  /* The prices of calls within a cycle count some cost twice, so the function's own figures must agree. */
  if (fabs (account->blame) < least || fabs (change) < least || change * account->blame <= 0 ||
      fabs (change) < FD_SMALLEST_EXACT_EFFECT * fmin (values[FD_BEFORE], values[FD_AFTER]))
    return;

  FdFinding finding = {
    .function = function,
    .name = fd_function_index_get_name (self->analysis->tree->shape->index, function),
    .kind = kind,
    .is_slower = change > 0,
    .is_on_both_sides = !is_one_sided (account),
    .values = { values[FD_BEFORE], values[FD_AFTER] },
    .accounted = account->blame,
    .subtree_change = change_of (account, FD_TOTAL),
    .low = values[FD_AFTER] / values[FD_BEFORE],
    .high = values[FD_AFTER] / values[FD_BEFORE],
    .why = explain (self, account, kind),
  };
  add_runs (self, &finding);
  g_array_append_val (verdict->findings, finding);
}

void
fd_blame_calls (FdVerdict *verdict, const FdAnalysis *analysis)
{
  guint n_functions = fd_function_index_size (analysis->tree->shape->index);
  g_autofree Account *accounts = g_new0 (Account, n_functions);
  g_autoptr (GArray) edges = fd_list_call_edges (analysis);
  Blame self = { analysis, verdict->factor, accounts };

  open_accounts (&self);
  for (guint i = 0; i < edges->len; i++)
    pass_blame (&self, fd_call_edges_get (edges, i));

  for (FdId function = 0; function < n_functions; function++) {
    accounts[function].blame += change_of (&accounts[function], FD_SELF);
    judge (&self, function, verdict);
  }
}
