/* A call graph counts calls, so it can tell a slower function from one that is called more often.
 *
 * A function answers for the change in its own cost and for the calls that it adds or drops, at their usual
 * price. What its callers' added calls cost is theirs to answer for. So the blames add up to the change in
 * the total. Last, a function that only shows what a caller did hands its blame on to that caller. */

#include "verdict/fd-call-blame.h"

#include <glib/gi18n.h>
#include <math.h>

/* A caller holds a change if it holds this part of it. */
#define MOSTLY 0.75

/* Calls that some callers dropped and others added are the same calls, if this part of their number is. */
#define LEAST_REROUTED 0.5

/* Calls may go round in a circle, so a walk up the callers must have an end. */
#define MOST_CALLERS 64

/* All calls from one function to another, in each side's mean run. */
typedef struct {
  FdId caller, callee;
  double costs[FD_N_SIDES];
  double calls[FD_N_SIDES];
  double blame; /* The part of their change that the caller answers for. */
} Edge;

typedef struct {
  double values[FD_N_VALUE_KINDS][FD_N_SIDES]; /* Of the mean run, with After's scaled. */
  double blame;
  double passed;         /* The blame that its callers took for their calls to it. */
  double left;           /* The rest of the change in those calls, whichever way each went. */
  Edge one_sided;        /* The sum of those of them that only one side makes. */
  Edge *main_entry;      /* The one with the most left. */
  const Edge *main_call; /* The call by it that accounts for the most of its blame. */
  gboolean is_drawn;     /* FALSE if matching took it out of the stacks. */
} Account;

/* Blame on its way from a function to the caller of a call above it. */
typedef struct {
  FdId function;
  Edge *call;
  double blame;
} Handover;

typedef struct {
  const FdEvidence *evidence;
  FdVerdict *verdict;
  Account *accounts;
  double size; /* Of both sides' mean run. */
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
    if (cost->callee != FD_NONE && cost->callee != cost->function) {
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
lacks_a_side (const double values[FD_N_SIDES])
{
  return values[FD_BEFORE] == 0 || values[FD_AFTER] == 0;
}

static gboolean
is_one_sided (const Account *account)
{
  return account->is_drawn && lacks_a_side (account->values[FD_TOTAL]);
}

static void
open_accounts (Blame *self)
{
  for (FdId stack = 1; stack < self->evidence->stacks.n; stack++)
    self->accounts[self->evidence->stacks.function[stack]].is_drawn = TRUE;
  for (FdId function = 0; function < self->evidence->n_functions; function++)
    self->accounts[function].blame = change_of (self->accounts[function].values[FD_SELF]);
  for (guint i = 0; i < self->edges->len; i++) {
    const Edge *edge = &g_array_index (self->edges, Edge, i);

    for (FdSide side = 0; side < FD_N_SIDES && lacks_a_side (edge->calls); side++) {
      self->accounts[edge->callee].one_sided.costs[side] += edge->costs[side];
      self->accounts[edge->callee].one_sided.calls[side] += edge->calls[side];
    }
  }
}

/* The lower of the two prices leaves any change in the price with the callee. Calls that only come by another
 * way, as through a new wrapper, have a price on both sides too. */
static double
price_added_calls (const Edge *edge, const Account *callee)
{
  const Edge *like = lacks_a_side (edge->calls) ? &callee->one_sided : edge;
  const double *calls = like->calls;

  if (like != edge &&
      fmin (calls[FD_BEFORE], calls[FD_AFTER]) <= LEAST_REROUTED * fmax (calls[FD_BEFORE], calls[FD_AFTER]))
    return change_of (edge->costs);
  return change_of (edge->calls) *
         fmin (like->costs[FD_BEFORE] / calls[FD_BEFORE], like->costs[FD_AFTER] / calls[FD_AFTER]);
}

/* A callee that one side lacks has no usual price, so its callers share what it answers for. */
static double
share_blame (const Edge *edge, const Account *callee)
{
  double all = change_of (callee->one_sided.costs);

  return all != 0 ? (callee->blame + callee->passed) * change_of (edge->costs) / all : 0;
}

static double
left_in (const Edge *edge)
{
  return fabs (change_of (edge->costs) - edge->blame);
}

static void
pass_blame (Blame *self, Edge *edge)
{
  Account *caller = &self->accounts[edge->caller];
  Account *callee = &self->accounts[edge->callee];

  /* New and removed code is named itself, by its outermost function. */
  if (!lacks_a_side (callee->values[FD_TOTAL]))
    edge->blame = price_added_calls (edge, callee);
  else if (!is_one_sided (callee) || is_one_sided (caller))
    edge->blame = share_blame (edge, callee);

  caller->blame += edge->blame;
  callee->blame -= edge->blame;
  callee->passed += edge->blame;
  callee->left += left_in (edge);
  if (callee->main_entry == NULL || left_in (edge) > left_in (callee->main_entry))
    callee->main_entry = edge;
}

/* Blame can be shared only once it is all there, and a function costs more than those that it calls. */
static double
turn_of (const Edge *edge, const Account *accounts)
{
  const double *total = accounts[edge->callee].values[FD_TOTAL];

  return lacks_a_side (total) ? total[FD_BEFORE] + total[FD_AFTER] : 0;
}

static int
compare_turns (gconstpointer a, gconstpointer b, gpointer accounts)
{
  double order = turn_of (a, accounts) - turn_of (b, accounts);

  return (order > 0) - (order < 0);
}

static FdValueKind
kind_of (const Account *account)
{
  double for_calls = account->blame + account->passed - change_of (account->values[FD_SELF]);

  return fabs (for_calls) > fabs (account->blame) / 2 ? FD_TOTAL : FD_SELF;
}

/* The prices of calls within a cycle count some cost twice, so the function's own figures must agree. */
static double
shown_share (const Blame *self, const Account *account)
{
  double change = change_of (account->values[kind_of (account)]);

  return change * account->blame > 0 ? fmin (fabs (change), fabs (account->blame)) / self->size : 0;
}

static gboolean
stands_out (const Blame *self, const Account *account)
{
  const double *values = account->values[kind_of (account)];

  return shown_share (self, account) >= self->verdict->least_change &&
         fabs (change_of (values)) >= FD_SMALLEST_EXACT_EFFECT * fmin (values[FD_BEFORE], values[FD_AFTER]);
}

/* The system's code does what it is asked to, and it takes a change in a caller for code to come or go. */
static gboolean
follows_callers (const Blame *self, FdId function)
{
  return !fd_evidence_is_own_code (self->evidence, function) ||
         lacks_a_side (self->accounts[function].values[FD_TOTAL]);
}

static gboolean
leads_callees (const Blame *self, FdId function)
{
  const Account *account = &self->accounts[function];

  return stands_out (self, account) &&
         (kind_of (account) == FD_TOTAL || fd_evidence_is_own_code (self->evidence, function));
}

/* Added calls that do other work than the old ones shift the prices under them, yet were paid for in full. */
static gboolean
is_paid_for (const Account *account, double blame)
{
  return fabs (account->passed) >= fabs (blame) && account->left < fabs (blame) / 2;
}

/* The outermost call whose caller holds the function's change as well; NULL if there is none. */
static Edge *
find_call_to_blame (const Blame *self, FdId function)
{
  double blame = self->accounts[function].blame;
  gboolean follows = TRUE;
  Edge *found = NULL;

  for (guint step = 0; blame != 0 && step < MOST_CALLERS; step++) {
    Edge *entry = self->accounts[function].main_entry;

    if (entry == NULL || left_in (entry) <= MOSTLY * self->accounts[function].left)
      break;
    follows = follows && follows_callers (self, function);
    function = entry->caller;
    if ((follows && leads_callees (self, function)) || is_paid_for (&self->accounts[function], blame))
      found = entry;
  }
  return found;
}

/* Another change under a caller can mask what it would answer for, which would then be named nowhere. */
static gboolean
could_show (const Blame *self, FdId caller, double blame)
{
  return fabs (blame) < self->verdict->least_change * self->size ||
         change_of (self->accounts[caller].values[FD_TOTAL]) / blame >= MOSTLY;
}

/* All is decided before any blame moves, so that the order of the functions does not matter. */
static void
hand_on_blame (Blame *self)
{
  g_autoptr (GArray) handovers = g_array_new (FALSE, FALSE, sizeof (Handover));
  g_autofree double *outcomes = g_new0 (double, self->evidence->n_functions);

  for (FdId function = 0; function < self->evidence->n_functions; function++) {
    Handover handover = { function, find_call_to_blame (self, function), self->accounts[function].blame };

    outcomes[function] += handover.blame;
    if (handover.call) {
      outcomes[handover.call->caller] += handover.blame;
      g_array_append_val (handovers, handover);
    }
  }
  for (guint i = 0; i < handovers->len; i++) {
    const Handover *handover = &g_array_index (handovers, Handover, i);
    FdId caller = handover->call->caller;

    if (could_show (self, caller, outcomes[caller])) {
      self->accounts[handover->function].blame -= handover->blame;
      self->accounts[caller].blame += handover->blame;
      handover->call->blame += handover->blame;
    }
  }
}

static void
find_main_calls (Blame *self)
{
  for (guint i = 0; i < self->edges->len; i++) {
    const Edge *edge = &g_array_index (self->edges, Edge, i);
    Account *caller = &self->accounts[edge->caller];

    if ((edge->blame - (caller->main_call ? caller->main_call->blame : 0)) * caller->blame > 0)
      caller->main_call = edge;
  }
}

static char *
explain (const Blame *self, const Account *account, FdValueKind kind)
{
  const Edge *edge = account->main_call;

  if (is_one_sided (account))
    return g_strdup (account->blame > 0 ? _ ("Only After has it") : _ ("Only Before has it"));
  if (kind == FD_SELF || edge == NULL)
    return g_strdup (_ ("Its own code, in each call"));

  g_autofree char *name = fd_name_in_sentence (&self->evidence->functions[edge->callee]);
  g_autofree char *before = fd_format_value (edge->calls[FD_BEFORE], FD_UNIT_COUNT);
  g_autofree char *after = fd_format_value (edge->calls[FD_AFTER] * self->verdict->factor, FD_UNIT_COUNT);
  if (change_of (edge->calls) * edge->blame <= 0 || g_str_equal (before, after))
    return g_strdup_printf (_ ("Everything under it, most of all %s"), name);
  return g_strdup_printf (_ ("Its calls to %s went from %s to %s"), name, before, after);
}

static FdId
find_own_caller (const Blame *self, FdId function)
{
  for (guint step = 0; step < MOST_CALLERS; step++) {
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
  FdValueKind kind = kind_of (account);
  const double *values = account->values[kind];

  if (!stands_out (self, account)) {
    verdict->functions.bound = fmax (verdict->functions.bound, shown_share (self, account));
    return;
  }

  FdFinding finding = {
    .function = function,
    .name = self->evidence->functions[function].name,
    .kind = kind,
    .is_slower = account->blame > 0,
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
  double size = (verdict->totals[FD_BEFORE] + verdict->totals[FD_AFTER] / verdict->factor) / 2;
  Blame self = { evidence, verdict, accounts, size, edges, { 0 } };

  for (guint r = 0; r < evidence->n_runs; r++)
    if (evidence->runs[r].use == FD_RUN_USED)
      enter_run (&self, &evidence->runs[r]);
  fd_id_map_clear (&self.edge_ids);
  open_accounts (&self);

  g_array_sort_with_data (edges, compare_turns, accounts);
  for (guint i = 0; i < edges->len; i++)
    pass_blame (&self, &g_array_index (edges, Edge, i));
  hand_on_blame (&self);
  find_main_calls (&self);
  for (FdId function = 0; function < evidence->n_functions; function++)
    judge (&self, function);
}
