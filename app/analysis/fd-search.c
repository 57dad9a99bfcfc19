#include "analysis/fd-search.h"

#include <math.h>

static double
size_of (const FdSearch *self, FdId node)
{
  double size = 0;

  for (FdSide side = 0; side < self->analysis->tree->n_sides; side++)
    size += fabs (fd_analysis_scaled (self->analysis, side, FD_TOTAL, node));
  return size;
}

static gboolean
is_stop (const FdSearch *self, FdId node)
{
  return node != FD_NONE && fd_search_matches (self, node) && size_of (self, node) > 0;
}

static gboolean
has_capital (const char *pattern)
{
  for (const char *c = pattern; *c; c++)
    if (g_ascii_isupper (*c) && (c == pattern || c[-1] != '\\'))
      return TRUE;
  return FALSE;
}

static void
measure (FdSearch *self)
{
  const FdCallTree *tree = self->analysis->tree;
  FdId counted_until = 0;

  for (FdId node = 1; node < tree->shape->n_nodes; node++) {
    if (!is_stop (self, node))
      continue;

    self->n_frames++;
    if (node < counted_until)
      continue;
    counted_until = tree->shape->end[node];
    for (FdSide side = 0; side < tree->n_sides; side++)
      if (tree->total[side][FD_ROOT] != 0)
        self->share[side] += tree->total[side][node] / tree->total[side][FD_ROOT];
  }
}

GRegex *
fd_search_compile (const char *pattern, GError **error)
{
  return fd_regex_new (pattern, has_capital (pattern) ? 0 : G_REGEX_CASELESS, error);
}

FdSearch *
fd_search_new (FdAnalysis *analysis, const char *pattern, GError **error)
{
  const FdFunctionIndex *index = analysis->tree->shape->index;
  g_autoptr (GRegex) regex = fd_search_compile (pattern, error);

  if (regex == NULL)
    return NULL;

  FdSearch *self = g_atomic_rc_box_new0 (FdSearch);
  self->analysis = fd_analysis_ref (analysis);
  self->pattern = g_strdup (pattern);
  self->functions = g_new0 (guint8, fd_function_index_size (index));
  for (FdId id = 0; id < fd_function_index_size (index); id++)
    self->functions[id] = g_regex_match (regex, fd_function_index_get (index, id)->name, 0, NULL) != 0;
  measure (self);
  return self;
}

FdSearch *
fd_search_ref (FdSearch *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdSearch *self = data;

  fd_analysis_unref (self->analysis);
  g_free (self->pattern);
  g_free (self->functions);
}

void
fd_search_unref (FdSearch *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static gboolean
comes_before (const FdSearch *self, FdId a, FdId b, gboolean backwards)
{
  double lead = size_of (self, a) - size_of (self, b);

  return a != b && (lead != 0 ? lead > 0 : a < b) != backwards;
}

/* One pass over the nodes is quicker than sorting the matches, of which there can be a million. */
FdId
fd_search_step (const FdSearch *self, FdId node, gboolean backwards)
{
  gboolean has_start = is_stop (self, node);
  FdId first = FD_NONE;
  FdId next = FD_NONE;

  for (FdId other = 1; other < self->analysis->tree->shape->n_nodes; other++) {
    if (!is_stop (self, other))
      continue;
    if (first == FD_NONE || comes_before (self, other, first, backwards))
      first = other;
    if (has_start && comes_before (self, node, other, backwards) &&
        (next == FD_NONE || comes_before (self, other, next, backwards)))
      next = other;
  }
  return next != FD_NONE ? next : first;
}

guint
fd_search_position (const FdSearch *self, FdId node)
{
  guint position = 1;

  if (!is_stop (self, node))
    return 0;
  for (FdId other = 1; other < self->analysis->tree->shape->n_nodes; other++)
    position += is_stop (self, other) && comes_before (self, other, node, FALSE);
  return position;
}
