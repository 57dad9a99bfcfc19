/* Says in one phrase why a function was named. */

#include "verdict/fd-reasons.h"

#include <glib/gi18n.h>
#include <math.h>

/* A caller with this share of a change is as good as the only one. */
#define NEARLY_ALL 0.9

/* The user's function is named beside system code if this share of the change lies under it. */
#define MUCH 0.3

/* A callee's other stacks vouch for it if they are this large beside the change, and moved this little. */
#define SMALLEST_CONTROL 0.1
#define LARGEST_CONTROL_DRIFT 0.3

/* How a finding's change, counted in its own direction, falls on the functions around it. */
typedef struct {
  const FdFinding *finding;
  const FdCostTable *table;
  double factor;
  double *callers;
  double *own_callers; /* The nearest that are the user's own. */
  double *callees;
  double *callees_before; /* Their cost under it. */
} Neighbors;

static double
change_of (const Neighbors *self, FdId stack, FdValueKind kind)
{
  double change = fd_cost_table_stack (self->table, stack, kind, FD_AFTER) / self->factor -
                  fd_cost_table_stack (self->table, stack, kind, FD_BEFORE);

  return self->finding->is_slower ? change : -change;
}

/* For each stack, its innermost function that is the user's own; FD_NONE if it has none. */
static FdId *
find_own_functions (const FdEvidence *evidence)
{
  g_autofree guint8 *is_own = g_new (guint8, evidence->n_functions);
  FdId *own = g_new (FdId, evidence->stacks.n);

  for (FdId id = 0; id < evidence->n_functions; id++)
    is_own[id] = fd_evidence_is_own_code (evidence, id) != 0;
  own[FD_ROOT] = FD_NONE;
  for (FdId stack = 1; stack < evidence->stacks.n; stack++)
    own[stack] = is_own[evidence->stacks.function[stack]] ? evidence->stacks.function[stack]
                                                          : own[evidence->stacks.parent[stack]];
  return own;
}

static void
add_callees (Neighbors *self, FdId stack)
{
  const FdEvidence *evidence = self->table->evidence;

  for (FdId child = stack + 1; child < evidence->stacks.end[stack]; child = evidence->stacks.end[child]) {
    FdId callee = evidence->stacks.function[child];

    if (callee != self->finding->function) {
      self->callees[callee] += change_of (self, child, FD_TOTAL);
      self->callees_before[callee] += fd_cost_table_stack (self->table, child, FD_TOTAL, FD_BEFORE);
    }
  }
}

static void
find_neighbors (Neighbors *self)
{
  const FdEvidence *evidence = self->table->evidence;
  FdId function = self->finding->function;
  g_autofree FdId *own = fd_evidence_is_own_code (evidence, function) ? NULL : find_own_functions (evidence);
  FdId caller = FD_ROOT;

  for (FdId stack = 1, counted_until = 0; stack < evidence->stacks.n; stack++) {
    if (evidence->stacks.function[stack] != function)
      continue;

    gboolean is_outermost = stack >= counted_until;
    if (is_outermost) {
      caller = evidence->stacks.parent[stack];
      counted_until = evidence->stacks.end[stack];
    }
    if (caller != FD_ROOT)
      self->callers[evidence->stacks.function[caller]] += change_of (self, stack, FD_SELF);
    if (own && own[stack] != FD_NONE && (is_outermost || self->finding->kind == FD_SELF))
      self->own_callers[own[stack]] += change_of (self, stack, self->finding->kind);
    add_callees (self, stack);
  }
}

/* Returns the function with the largest value, and gives its share of those that are above 0. */
static FdId
find_largest (const Neighbors *self, const double *values, double *share, guint *count)
{
  FdId largest = 0;
  double sum = 0;

  *count = 0;
  for (FdId i = 0; i < self->table->evidence->n_functions; i++) {
    largest = values[i] > values[largest] ? i : largest;
    sum += fmax (values[i], 0);
    *count += values[i] > 0;
  }
  *share = sum > 0 ? values[largest] / sum : 0;
  return largest;
}

/* Samples hold no call counts, so under a single caller "slower" and "called more" look the same. */
static char *
explain_own_code (const Neighbors *self)
{
  double share = 0;
  guint n_callers = 0;
  const FdFunction *caller =
      &self->table->evidence->functions[find_largest (self, self->callers, &share, &n_callers)];
  g_autofree char *name = fd_name_in_sentence (caller);

  if (n_callers == 0 || fd_function_is_nameless (caller))
    return g_strdup (_ ("Its own code, or the number of calls"));
  if (share >= NEARLY_ALL)
    return g_strdup_printf (self->finding->is_slower ? _ ("Its own code, or more calls by %s")
                                                     : _ ("Its own code, or fewer calls by %s"),
                            name);
  return g_strdup_printf (
      ngettext ("Its own code, under %u caller", "Its own code, under %u callers", n_callers), n_callers);
}

static gboolean
is_unchanged_elsewhere (const Neighbors *self, FdId callee)
{
  const FdCostTable *table = self->table;

  if (table->row_of[callee] == FD_NONE)
    return FALSE;

  const double *row = fd_cost_table_row (table, table->row_of[callee], FD_TOTAL);
  double change = self->callees[callee] * (self->finding->is_slower ? 1 : -1);
  double here = self->callees_before[callee];
  double before = fd_cost_table_mean (table, row, FD_BEFORE) - here;
  double after = fd_cost_table_mean (table, row, FD_AFTER) / self->factor - here - change;

  return before >= SMALLEST_CONTROL * fabs (change) &&
         fabs (log (after / before) / log1p (change / here)) <= LARGEST_CONTROL_DRIFT;
}

static char *
explain_subtree (const Neighbors *self)
{
  double share = 0;
  guint n_callees = 0;
  FdId callee = find_largest (self, self->callees, &share, &n_callees);
  g_autofree char *name = fd_name_in_sentence (&self->table->evidence->functions[callee]);

  if (n_callees == 0)
    return g_strdup (_ ("Everything under it"));
  if (is_unchanged_elsewhere (self, callee))
    return g_strdup_printf (_ ("Everything under it, while %s is unchanged under other callers"), name);
  return g_strdup_printf (_ ("Everything under it, most of all %s"), name);
}

static char *
explain (const Neighbors *self)
{
  if (self->finding->is_one_sided)
    return g_strdup (self->finding->is_slower ? _ ("Only After has it") : _ ("Only Before has it"));
  return self->finding->kind == FD_SELF ? explain_own_code (self) : explain_subtree (self);
}

static void
name_own_caller (const Neighbors *self, FdFinding *finding)
{
  double share = 0;
  guint n_callers = 0;
  FdId caller = find_largest (self, self->own_callers, &share, &n_callers);
  const FdFunction *function = &self->table->evidence->functions[caller];

  finding->caller = n_callers > 0 ? caller : FD_NONE;
  if (n_callers == 0)
    return;

  g_autofree char *name = fd_name_in_sentence (function);
  g_autofree char *why = g_steal_pointer (&finding->why);
  if (strstr (why, name))
    finding->why = g_steal_pointer (&why);
  else
    finding->why =
        g_strdup_printf (share >= MUCH ? _ ("%s; your code reaches it from %s")
                                       : _ ("%s; your code reaches it from many places, most of all %s"),
                         why, name);
}

static gboolean
is_one_sided (const FdFinding *finding, const FdCostTable *table)
{
  const double *row = fd_cost_table_full_row (table, finding->function, FD_TOTAL);
  FdSide has = finding->is_slower ? FD_AFTER : FD_BEFORE;
  FdSide lacks = finding->is_slower ? FD_BEFORE : FD_AFTER;
  double share = fd_cost_table_mean (table, row, has) / fd_cost_table_mean (table, table->whole, has);

  return fd_cost_table_mean (table, row, lacks) == 0 &&
         fd_absence_is_evidence (share, fd_cost_table_count (table, table->whole, lacks));
}

void
fd_explain_finding (FdFinding *finding, const FdChangeTest *test)
{
  const FdCostTable *table = test->table;
  gsize n = table->evidence->n_functions;
  g_autofree double *values = g_new0 (double, 4 * n);
  Neighbors self = { finding,       table,      exp (fd_cost_table_log_ratio (table, test->scales->divisors)),
                     values,        values + n, values + 2 * n,
                     values + 3 * n };

  find_neighbors (&self);
  finding->is_one_sided = is_one_sided (finding, table);
  finding->why = explain (&self);
  name_own_caller (&self, finding);
}
