#include "analysis/findings/fd-reasons.h"

#include "model/fd-function-traits.h"
#include "model/fd-short-name.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONGEST_NAME 48

/* A caller with this share of a change is as good as the only one. */
#define NEARLY_ALL 0.9

/* A callee's other stacks vouch for it if they are this large beside the change, and moved this little. */
#define SMALLEST_CONTROL 0.1
#define LARGEST_CONTROL_DRIFT 0.3

/* How a finding's change, counted in its own direction, falls on each function next to it. */
typedef struct {
  double *callers;
  double *callees;
  double total[FD_N_SIDES];
} Neighbors;

static char *
describe_nameless (const char *label)
{
  g_autofree char *place = fd_fit_name (label, LONGEST_NAME);

  g_strstrip (g_strdelimit (place, "[]", ' '));
  /* Translators: This and the next two stand where a function's name would, as in "%s is slower". */
  if (g_str_has_prefix (place, "0x"))
    return g_strdup_printf (_ ("code with no name at %s"), place);
  if (*label == '[' && *place != '\0' && !g_str_has_prefix (place, "unknown"))
    return g_strdup_printf (_ ("code with no name in %s"), place);
  return g_strdup (_ ("code with no name"));
}

char *
fd_name_in_sentence (const FdTreeShape *shape, FdId function)
{
  const FdFunction *code = fd_function_index_get (shape->index, function);

  return fd_function_is_nameless (code) ? describe_nameless (code->name)
                                        : fd_fit_name (code->name, LONGEST_NAME);
}

static double
change_of (double *const values[FD_N_SIDES], FdId node, double factor)
{
  return values[FD_AFTER][node] / factor - values[FD_BEFORE][node];
}

static void
find_neighbors (Neighbors *self, const FdFinding *finding, const FdCallTree *tree, double factor)
{
  const FdTreeShape *shape = tree->shape;
  double sign = finding->is_slower ? 1 : -1;
  FdId outermost = FD_ROOT;

  for (FdId node = 1, counted_until = 0; node < shape->n_nodes; node++) {
    if (shape->function[node] != finding->function)
      continue;
    if (node >= counted_until) {
      outermost = node;
      counted_until = shape->end[node];
      self->total[FD_BEFORE] += tree->total[FD_BEFORE][node];
      self->total[FD_AFTER] += tree->total[FD_AFTER][node];
    }
    if (shape->parent[outermost] != FD_ROOT)
      self->callers[shape->function[shape->parent[outermost]]] += sign * change_of (tree->self, node, factor);
    for (FdId child = node + 1; child < shape->end[node]; child = shape->end[child])
      if (shape->function[child] != finding->function)
        self->callees[shape->function[child]] += sign * change_of (tree->total, child, factor);
  }
}

static FdId
find_largest (const double *values, guint n)
{
  FdId largest = 0;

  for (FdId i = 1; i < n; i++)
    if (values[i] > values[largest])
      largest = i;
  return largest;
}

/* Samples hold no call counts, so under a single caller "slower" and "called more" look the same. */
static char *
explain_own_code (const FdFinding *finding, const double *callers, const FdLedger *ledger)
{
  FdId main_caller = find_largest (callers, ledger->n_functions);
  g_autofree char *name = fd_name_in_sentence (ledger->shape, main_caller);
  guint n_callers = 0;
  double sum = 0;

  for (FdId i = 0; i < ledger->n_functions; i++) {
    n_callers += callers[i] > 0;
    sum += fmax (callers[i], 0);
  }
  if (n_callers == 0)
    return g_strdup (_ ("Its own code"));
  if (callers[main_caller] >= NEARLY_ALL * sum)
    return g_strdup_printf (finding->is_slower ? _ ("Its own code, or more calls by %s")
                                               : _ ("Its own code, or fewer calls by %s"),
                            name);
  return g_strdup_printf (
      ngettext ("Its own code, under %u caller", "Its own code, under %u callers", n_callers), n_callers);
}

static char *
explain_subtree (const FdFinding *finding, const double *callees, const FdLedger *ledger, double factor)
{
  FdId callee = find_largest (callees, ledger->n_functions);
  g_autofree char *name = fd_name_in_sentence (ledger->shape, callee);
  const double *elsewhere = fd_ledger_row (ledger, callee, FD_TOTAL);
  double before = fd_ledger_mean (ledger, elsewhere, FD_BEFORE);
  double drift = log (fd_ledger_mean (ledger, elsewhere, FD_AFTER) / factor / before) /
                 log (finding->values[FD_AFTER] / finding->values[FD_BEFORE]);

  if (callees[callee] <= 0)
    return g_strdup (_ ("Everything under it"));
  if (before >= SMALLEST_CONTROL * callees[callee] && fabs (drift) <= LARGEST_CONTROL_DRIFT)
    return g_strdup_printf (_ ("Everything under it, while %s is unchanged under other callers"), name);
  return g_strdup_printf (_ ("Everything under it, most of all %s"), name);
}

/* Their stacks were struck, and are no part of this finding. */
static void
leave_out_findings (double *callees, const GArray *findings)
{
  for (guint i = 0; i < findings->len; i++)
    callees[g_array_index (findings, FdFinding, i).function] = 0;
}

void
fd_explain_finding (FdFinding *finding, const GArray *findings, const FdCallTree *tree,
                    const FdLedger *ledger, double factor)
{
  g_autofree double *callers = g_new0 (double, ledger->n_functions);
  g_autofree double *callees = g_new0 (double, ledger->n_functions);
  Neighbors neighbors = { callers, callees, { 0 } };

  find_neighbors (&neighbors, finding, tree, factor);
  leave_out_findings (callees, findings);
  finding->subtree_change = neighbors.total[FD_AFTER] / factor - neighbors.total[FD_BEFORE];
  finding->is_on_both_sides = neighbors.total[FD_BEFORE] != 0 && neighbors.total[FD_AFTER] != 0;

  if (neighbors.total[FD_BEFORE] == 0)
    finding->why = g_strdup (_ ("Only After has it"));
  else if (neighbors.total[FD_AFTER] == 0)
    finding->why = g_strdup (_ ("Only Before has it"));
  else if (finding->kind == FD_SELF)
    finding->why = explain_own_code (finding, callers, ledger);
  else
    finding->why = explain_subtree (finding, callees, ledger, factor);
}
