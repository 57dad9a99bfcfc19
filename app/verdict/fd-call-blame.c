/* A call graph counts calls, so it can tell a slower function from one that is called more often.
 *
 * A function answers for the change in its own cost and for the calls that it adds or drops, at their usual
 * price. What its callers' added calls cost is theirs to answer for. So the blames add up to the change in
 * the total. */

#include "verdict/fd-call-blame.h"

#include <glib/gi18n.h>
#include <math.h>

/* All calls from one function to another, in each side's mean run. */
typedef struct {
  FdId caller, callee;
  double costs[FD_N_SIDES];
  double calls[FD_N_SIDES];
} Edge;

typedef struct {
  double values[FD_N_VALUE_KINDS][FD_N_SIDES]; /* Of the mean run, with After's scaled. */
  double blame;
  double blame_for_calls;
  const Edge *main_edge; /* The call that accounts for the most of that. */
  double main_edge_blame;
  const Edge *main_entry; /* The call to it whose cost moved furthest. */
  gboolean is_drawn;      /* FALSE if matching took it out of the stacks. */
} Account;

typedef struct {
  const FdEvidence *evidence;
  FdVerdict *verdict;
  Account *accounts;
  GArray *edges;
  FdIdMap edge_ids;
} Blame;

gboolean
fd_can_blame_calls (const FdEvidence *evidence)
{
  for (guint r = 0; r < evidence->n_runs; r++)
    if (evidence->runs[r].measure != FD_MEASURE_EXACT || evidence->runs[r].exact_costs == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
counts_towards (const FdExactCost *cost, FdValueKind kind)
{
  return kind == FD_SELF ? cost->callee == FD_NONE : !cost->nested;
}

static Edge *
edge_between (Blame *self, FdId caller, FdId callee)
{
  FdId id = fd_id_map_lookup (&self->edge_ids, fd_id_pair (caller, callee));

  if (id == FD_NONE) {
    id = self->edges->len;
    fd_id_map_insert (&self->edge_ids, fd_id_pair (caller, callee), id);
    g_array_append_vals (self->edges, &(Edge){ .caller = caller, .callee = callee }, 1);
  }
  return &g_array_index (self->edges, Edge, id);
}

static void
enter_run (Blame *self, const FdRunSummary *run)
{
  double share = 1.0 / self->verdict->n_used[run->side] / (run->side == FD_AFTER ? self->verdict->factor : 1);

  for (guint i = 0; i < run->exact_costs->len; i++) {
    const FdExactCost *cost = &g_array_index (run->exact_costs, FdExactCost, i);

    for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++)
      self->accounts[cost->function].values[kind][run->side] +=
          counts_towards (cost, kind) ? cost->cost * share : 0;
    if (cost->callee != FD_NONE) {
      Edge *edge = edge_between (self, cost->function, cost->callee);

      edge->costs[run->side] += cost->cost * share;
      edge->calls[run->side] += cost->calls * share;
    }
  }
}

static double
change_of (const double values[FD_N_SIDES])
{
  return values[FD_AFTER] - values[FD_BEFORE];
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
    return change_of (edge->costs);
  return change_of (edge->calls) * fmin (edge->costs[FD_BEFORE] / edge->calls[FD_BEFORE],
                                         edge->costs[FD_AFTER] / edge->calls[FD_AFTER]);
}

static void
pass_blame (Blame *self, const Edge *edge)
{
  Account *caller = &self->accounts[edge->caller];
  Account *callee = &self->accounts[edge->callee];
  double amount = price_added_calls (edge);

  if (caller == callee)
    return;
  if (callee->main_entry == NULL ||
      fabs (change_of (edge->costs)) > fabs (change_of (callee->main_entry->costs)))
    callee->main_entry = edge;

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
  g_autofree char *name = fd_name_in_sentence (&self->evidence->functions[edge->callee]);
  g_autofree char *before = fd_format_value (edge->calls[FD_BEFORE], FD_UNIT_COUNT);
  g_autofree char *after = fd_format_value (edge->calls[FD_AFTER] * self->verdict->factor, FD_UNIT_COUNT);
  return g_strdup_printf (_ ("Its calls to %s went from %s to %s"), name, before, after);
}

/* The calls may go round in a circle, so there is an end to the steps. */
static FdId
find_own_caller (const Blame *self, FdId function)
{
  for (guint step = 0; step < self->edges->len + 1; step++) {
    if (fd_evidence_is_own_code (self->evidence, function))
      return step > 0 ? function : FD_NONE;
    if (self->accounts[function].main_entry == NULL)
      break;
    function = self->accounts[function].main_entry->caller;
  }
  return FD_NONE;
}

static void
add_runs (const Blame *self, FdFinding *finding)
{
  const FdEvidence *evidence = self->evidence;
  guint column = 0;

  finding->raw_runs = g_new0 (double, evidence->n_runs);
  finding->scaled_runs = g_new (double, evidence->n_runs);
  for (const FdRunSummary *run = evidence->runs; run < evidence->runs + evidence->n_runs; run++) {
    if (run->use != FD_RUN_USED)
      continue;
    for (guint i = 0; i < run->exact_costs->len; i++) {
      const FdExactCost *cost = &g_array_index (run->exact_costs, FdExactCost, i);

      if (cost->function == finding->function && counts_towards (cost, finding->kind))
        finding->raw_runs[column] += cost->cost;
    }
    finding->scaled_runs[column] =
        finding->raw_runs[column] / (run->side == FD_AFTER ? self->verdict->factor : 1);
    column++;
  }
}

static void
judge (const Blame *self, FdId function)
{
  FdVerdict *verdict = self->verdict;
  const Account *account = &self->accounts[function];
  double size = (verdict->totals[FD_BEFORE] + verdict->totals[FD_AFTER] / verdict->factor) / 2;
  FdValueKind kind = account->blame_for_calls / account->blame > 0.5 ? FD_TOTAL : FD_SELF;
  const double *values = account->values[kind];
  double change = change_of (values);
  double shown = change * account->blame > 0 ? fmin (fabs (change), fabs (account->blame)) : 0;

  /* The prices of calls within a cycle count some cost twice, so the function's own figures must agree. */
  if (shown < verdict->least_change * size ||
      fabs (change) < FD_SMALLEST_EXACT_EFFECT * fmin (values[FD_BEFORE], values[FD_AFTER])) {
    verdict->functions.bound = fmax (verdict->functions.bound, shown / size);
    return;
  }

  FdFinding finding = {
    .function = function,
    .name = self->evidence->functions[function].name,
    .kind = kind,
    .is_slower = change > 0,
    .is_one_sided = is_one_sided (account),
    .caller = find_own_caller (self, function),
    .values = { values[FD_BEFORE], values[FD_AFTER] },
    .accounted = account->blame,
    .subtree_change = change_of (account->values[FD_TOTAL]),
    .low = values[FD_AFTER] / values[FD_BEFORE],
    .high = values[FD_AFTER] / values[FD_BEFORE],
    .why = explain (self, account, kind),
  };
  add_runs (self, &finding);
  g_array_append_val (verdict->findings, finding);
}

void
fd_blame_calls (FdVerdict *verdict, const FdEvidence *evidence)
{
  g_autofree Account *accounts = g_new0 (Account, evidence->n_functions);
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));
  Blame self = { evidence, verdict, accounts, edges, { 0 } };

  for (guint r = 0; r < evidence->n_runs; r++)
    if (evidence->runs[r].use == FD_RUN_USED)
      enter_run (&self, &evidence->runs[r]);
  fd_id_map_clear (&self.edge_ids);
  for (FdId stack = 1; stack < evidence->stacks.n; stack++)
    accounts[evidence->stacks.function[stack]].is_drawn = TRUE;

  for (guint i = 0; i < edges->len; i++)
    pass_blame (&self, &g_array_index (edges, Edge, i));
  for (FdId function = 0; function < evidence->n_functions; function++) {
    accounts[function].blame += change_of (accounts[function].values[FD_SELF]);
    judge (&self, function);
  }
}
