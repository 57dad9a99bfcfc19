/* How a verdict bears on the frames of a tree: which it blames, and which only moved with those. */

#include "analysis/fd-emphasis.h"

enum {
  SLOWER = 1 << 0,
  FASTER = 1 << 1,
};

static guint8
direction_of (double change)
{
  if (change == 0)
    return 0;
  return change > 0 ? SLOWER : FASTER;
}

static double
change_of (double *const values[FD_N_SIDES], FdId node, double factor)
{
  return values[FD_AFTER][node] / factor - values[FD_BEFORE][node];
}

/* Where system code is hidden, the user's function that calls it has its cost. */
static FdId
find_shown_function (const FdTreeShape *shape, const FdFinding *finding)
{
  for (FdId node = 1; finding->caller != FD_NONE && node < shape->n_nodes; node++)
    if (shape->function[node] == finding->function)
      return finding->function;
  return finding->caller != FD_NONE ? finding->caller : finding->function;
}

static guint8 *
assign_background (const FdCallTree *tree, const FdVerdict *verdict)
{
  guint8 *roles = g_new (guint8, tree->shape->n_nodes);
  gboolean is_unexplained =
      verdict->whole.answer == FD_CHANGED && fd_verdict_net_findings (verdict) / verdict->whole.growth < 0.5;
  gboolean is_unproven =
      verdict->functions.answer == FD_CANNOT_TELL && verdict->doubt != FD_DOUBT_LOST_SAMPLES;

  memset (roles, is_unproven && !is_unexplained ? FD_ROLE_UNPROVEN : FD_ROLE_NOISE, tree->shape->n_nodes);
  if (verdict->scaling != FD_SCALE_AUTO && verdict->scaling != FD_SCALE_NONE)
    return roles;

  for (FdId node = 0; is_unexplained && node < tree->shape->n_nodes; node++)
    if (change_of (tree->total, node, 1) * verdict->whole.growth > 0)
      roles[node] = FD_ROLE_WITH_WHOLE;
  return roles;
}

guint8 *
fd_assign_roles (const FdCallTree *tree, const FdVerdict *verdict)
{
  const FdTreeShape *shape = tree->shape;
  guint8 *roles = assign_background (tree, verdict);

  if (verdict->findings->len == 0)
    return roles;

  /* Each holds directions: of a function's finding, of those that take in its callees, and around a node. */
  g_autofree guint8 *found = g_new0 (guint8, fd_function_index_size (shape->index));
  g_autofree guint8 *passed_down = g_new0 (guint8, fd_function_index_size (shape->index));
  g_autofree guint8 *above = g_new0 (guint8, shape->n_nodes);
  g_autofree guint8 *below = g_new0 (guint8, shape->n_nodes);

  for (guint i = 0; i < verdict->findings->len; i++) {
    const FdFinding *finding = &g_array_index (verdict->findings, FdFinding, i);
    FdId function = find_shown_function (shape, finding);

    found[function] |= finding->is_slower ? SLOWER : FASTER;
    passed_down[function] |= finding->kind == FD_TOTAL || shape->is_bottom_up ? found[function] : 0;
  }
  for (FdId node = 1; node < shape->n_nodes; node++)
    above[node] = above[shape->parent[node]] | passed_down[shape->function[node]];
  for (FdId node = shape->n_nodes - 1; node > FD_ROOT; node--)
    below[shape->parent[node]] |= below[node] | found[shape->function[node]];

  for (FdId node = 0; node < shape->n_nodes; node++) {
    guint8 named = found[shape->function[node]];
    guint8 moved =
        named | above[node] | below[node] ? direction_of (change_of (tree->total, node, verdict->factor)) : 0;

    if (named & moved)
      roles[node] = FD_ROLE_CULPRIT;
    else if (above[node] & moved)
      roles[node] = FD_ROLE_CALLEE;
    else if (below[node] & moved && fd_verdict_compares_total_of (verdict, shape->function[node]))
      roles[node] = FD_ROLE_CALLER;
  }
  return roles;
}

FdId
fd_locate_finding (const FdCallTree *tree, const FdVerdict *verdict, const FdFinding *finding)
{
  const FdTreeShape *shape = tree->shape;
  FdId function = find_shown_function (shape, finding);
  double *const *values = shape->is_bottom_up || finding->kind == FD_TOTAL ? tree->total : tree->self;
  double largest = -G_MAXDOUBLE;
  FdId best = FD_NONE;

  for (FdId node = 1; node < shape->n_nodes; node++) {
    if (shape->function[node] != function)
      continue;

    double change = change_of (values, node, verdict->factor) * (finding->is_slower ? 1 : -1);
    if (change > largest) {
      largest = change;
      best = node;
    }
  }
  return best;
}
