#include "analysis/findings/fd-emphasis.h"

#include "analysis/findings/fd-verdict.h"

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

guint8 *
fd_find_emphasized_nodes (const FdAnalysis *analysis)
{
  const FdTreeShape *shape = analysis->tree->shape;
  const GArray *findings = analysis->verdict->findings;
  g_autofree guint8 *found = g_new0 (guint8, fd_function_index_size (shape->index));
  g_autofree guint8 *above = g_new0 (guint8, shape->n_nodes); /* The directions of the findings there. */
  g_autofree guint8 *below = g_new0 (guint8, shape->n_nodes);
  guint8 *is_emphasized = g_new0 (guint8, shape->n_nodes);

  if (findings->len == 0)
    return is_emphasized;

  for (guint i = 0; i < findings->len; i++) {
    const FdFinding *finding = &g_array_index (findings, FdFinding, i);

    found[finding->function] = finding->is_slower ? SLOWER : FASTER;
  }
  for (FdId node = 1; node < shape->n_nodes; node++)
    above[node] = above[shape->parent[node]] | found[shape->function[node]];
  for (FdId node = shape->n_nodes - 1; node > FD_ROOT; node--)
    below[shape->parent[node]] |= below[node] | found[shape->function[node]];

  for (FdId node = 0; node < shape->n_nodes; node++) {
    guint8 related = above[node] | below[node];

    is_emphasized[node] =
        found[shape->function[node]] ||
        (related && (related & direction_of (fd_analysis_change (analysis, FD_TOTAL, node))));
  }
  return is_emphasized;
}
