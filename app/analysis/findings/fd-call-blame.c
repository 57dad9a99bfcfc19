/* A call graph counts calls, so it can tell a slower function from one that is called more often.
 *
 * A function answers for the change in its own cost and for the calls that it adds or drops, at their usual
 * price. What its callers' added calls cost is theirs to answer for. So the blames add up to the change in
 * the total. */

#include "analysis/findings/fd-call-blame.h"

#include "analysis/findings/fd-culprit-search.h"
#include "analysis/findings/fd-reasons.h"

#include <glib/gi18n.h>
#include <math.h>

/* Costs are those of each side's mean run, with After's scaled. */
typedef struct {
  FdId caller, callee;
  double calls[FD_N_SIDES];
  double cost[FD_N_SIDES];
} Edge;

typedef struct {
  double values[FD_N_VALUE_KINDS][FD_N_SIDES];
  double blame;
  double blame_for_calls;
  const Edge *main_edge; /* The call that accounts for the most of that. */
  double main_edge_blame;
  gboolean is_drawn; /* FALSE if matching took it out of the stacks. */
} Account;

typedef struct {
  const FdAnalysis *analysis;
  double factor;
  Account *accounts;
  GArray *edges;
  FdIdMap edge_ids;
} Blame;

gboolean
fd_can_blame_calls (const FdAnalysis *analysis)
{
  const FdQuery *query = analysis->query;

  for (guint r = 0; r < analysis->tree->shape->runs->len; r++)
    if (analysis->tree->filters[r].profile->n_costs == 0 ||
        analysis->tree->filters[r].metric->measure != FD_MEASURE_EXACT)
      return FALSE;
  return query->transforms->len == 0 && !query->sides[FD_BEFORE].thread && !query->sides[FD_AFTER].thread;
}

static Edge *
get_edge (Blame *self, FdId caller, FdId callee)
{
  FdId id = fd_id_map_lookup (&self->edge_ids, fd_id_pair (caller, callee));

  if (id == FD_NONE) {
    id = self->edges->len;
    fd_id_map_insert (&self->edge_ids, fd_id_pair (caller, callee), id);
    g_array_append_vals (self->edges, &(Edge){ .caller = caller, .callee = callee }, 1);
  }
  return &g_array_index (self->edges, Edge, id);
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
enter_run (Blame *self, guint index)
{
  const FdCallTree *tree = self->analysis->tree;
  const FdTreeRun *run = fd_tree_shape_get_run (tree->shape, index);
  double share = 1 / (tree->n_runs[run->side] * (run->side == FD_AFTER ? self->factor : 1));

  for (guint i = 0; i < run->profile->n_costs; i++) {
    const FdCost *cost = &run->profile->costs[i];
    double value = tree->filters[index].metric->costs[i] * share;

    for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++)
      self->accounts[function_of (run, cost)].values[kind][run->side] +=
          counts_towards (cost, kind) ? value : 0;
    if (cost->callee != FD_NONE && run->functions[cost->callee] != function_of (run, cost)) {
      Edge *edge = get_edge (self, function_of (run, cost), run->functions[cost->callee]);

      edge->calls[run->side] += cost->calls * share;
      edge->cost[run->side] += value;
    }
  }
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
price_added_calls (const Edge *edge)
{
  if (edge->calls[FD_BEFORE] == 0 || edge->calls[FD_AFTER] == 0)
    return edge->cost[FD_AFTER] - edge->cost[FD_BEFORE];
  return (edge->calls[FD_AFTER] - edge->calls[FD_BEFORE]) *
         fmin (edge->cost[FD_BEFORE] / edge->calls[FD_BEFORE], edge->cost[FD_AFTER] / edge->calls[FD_AFTER]);
}

static void
pass_blame (Blame *self, const Edge *edge)
{
  Account *caller = &self->accounts[edge->caller];
  Account *callee = &self->accounts[edge->callee];
  double amount = price_added_calls (edge);

  /* New and removed code is named itself, by its outermost function. */
  if (is_one_sided (callee) && !is_one_sided (caller))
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

  const Edge *edge = account->main_edge;
  g_autofree char *name = fd_name_in_sentence (self->analysis->tree->shape, edge->callee);
  g_autofree char *before = fd_format_value (edge->calls[FD_BEFORE], FD_UNIT_COUNT);
  g_autofree char *after = fd_format_value (edge->calls[FD_AFTER] * self->factor, FD_UNIT_COUNT);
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
  const FdTreeShape *shape = analysis->tree->shape;
  guint n_functions = fd_function_index_size (shape->index);
  g_autofree Account *accounts = g_new0 (Account, n_functions);
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));
  Blame self = { analysis, verdict->factor, accounts, edges, { 0 } };

  for (FdId node = 1; node < shape->n_nodes; node++)
    accounts[shape->function[node]].is_drawn = TRUE;
  for (guint r = 0; r < shape->runs->len; r++)
    enter_run (&self, r);
  for (guint i = 0; i < edges->len; i++)
    pass_blame (&self, &g_array_index (edges, Edge, i));

  for (FdId function = 0; function < n_functions; function++) {
    accounts[function].blame += change_of (&accounts[function], FD_SELF);
    judge (&self, function, verdict);
  }
  fd_id_map_clear (&self.edge_ids);
}
