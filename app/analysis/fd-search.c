/* Finds the frames that match a search, and steps through them. */

#include "analysis/fd-search.h"

#include <math.h>

static inline double
size_of (const FdSearch *self, FdId node)
{
  double size = 0;

  for (FdSide side = 0; side < self->analysis->tree->n_sides; side++)
    size += fabs (fd_analysis_scaled (self->analysis, side, FD_TOTAL, node));
  return size;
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
    if (!fd_search_matches (self, node) || size_of (self, node) == 0)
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

FdPattern *
fd_search_compile (const char *pattern, GError **error)
{
  return fd_pattern_new (pattern, has_capital (pattern) ? 0 : G_REGEX_CASELESS, error);
}

static gboolean
match_functions (FdSearch *self, GError **error)
{
  const FdFunctionIndex *index = self->analysis->tree->shape->index;
  g_autoptr (FdPattern) pattern = fd_search_compile (self->pattern, error);

  for (FdId id = 0; pattern && id < fd_function_index_size (index); id++)
    self->functions[id] = fd_pattern_matches (pattern, fd_function_index_get_name (index, id)) != 0;
  return pattern && fd_pattern_check (pattern, error);
}

FdSearch *
fd_search_attempt (FdAnalysis *analysis, const char *pattern)
{
  guint n_functions = fd_function_index_size (analysis->tree->shape->index);
  FdSearch *self = g_atomic_rc_box_new0 (FdSearch);

  self->analysis = fd_analysis_ref (analysis);
  self->pattern = g_strdup (pattern);
  self->functions = g_new0 (guint8, n_functions);
  if (match_functions (self, &self->error))
    measure (self);
  else
    memset (self->functions, FALSE, n_functions);
  return self;
}

FdSearch *
fd_search_new (FdAnalysis *analysis, const char *pattern, GError **error)
{
  g_autoptr (FdSearch) self = fd_search_attempt (analysis, pattern);

  if (self->error == NULL)
    return g_steal_pointer (&self);
  g_propagate_error (error, g_steal_pointer (&self->error));
  return NULL;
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
  g_clear_error (&self->error);
}

void
fd_search_unref (FdSearch *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

/* A frame's rank among the matches. Its size is 0 unless it is one. */
typedef struct {
  FdId node;
  double size;
} Rank;

static inline Rank
rank_of (const FdSearch *self, FdId node)
{
  return (Rank){ node, node != FD_NONE && fd_search_matches (self, node) ? size_of (self, node) : 0 };
}

static inline gboolean
comes_before (Rank a, Rank b, gboolean backwards)
{
  return a.node != b.node && (a.size != b.size ? a.size > b.size : a.node < b.node) != backwards;
}

/* One pass over the nodes is quicker than sorting the matches, of which there can be a million. */
FdId
fd_search_step (const FdSearch *self, FdId node, gboolean backwards)
{
  Rank start = rank_of (self, node);
  Rank first = { FD_NONE, 0 };
  Rank next = first;

  for (FdId id = 1; id < self->analysis->tree->shape->n_nodes; id++) {
    Rank other = rank_of (self, id);

    if (other.size == 0)
      continue;
    if (first.node == FD_NONE || comes_before (other, first, backwards))
      first = other;
    if (start.size > 0 && comes_before (start, other, backwards) &&
        (next.node == FD_NONE || comes_before (other, next, backwards)))
      next = other;
  }
  return next.node != FD_NONE ? next.node : first.node;
}

guint
fd_search_position (const FdSearch *self, FdId node)
{
  Rank rank = rank_of (self, node);
  guint position = 1;

  if (rank.size == 0)
    return 0;
  for (FdId other = 1; other < self->analysis->tree->shape->n_nodes; other++)
    position += comes_before (rank_of (self, other), rank, FALSE) ? 1 : 0;
  return position;
}
