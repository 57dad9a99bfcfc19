/* Finds the frames that match a search, and steps through them. */

#include "analysis/fd-search.h"

#include "model/fd-function-traits.h"

#include <math.h>

enum {
  IN_NAME = 1 << 0,
  IN_LIBRARY = 1 << 1,
  IN_FILE = 1 << 2,
};

static inline double
size_of (const FdSearch *self, FdId node)
{
  double size = 0;

  for (FdSide side = 0; side < self->analysis->tree->n_sides; side++)
    size += fabs (fd_analysis_width (self->analysis, side, node));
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

/* Folders are left out, or "lib" and the name of the project would match everything. */
static gboolean
mark_matches (const FdFunctionIndex *index, FdPattern *pattern, guint fields, guint8 *matches)
{
  gboolean has_any = FALSE;

  for (FdId id = 0; pattern && id < fd_function_index_size (index); id++) {
    const FdFunction *function = fd_function_index_get (index, id);
    const char *library = fields & IN_LIBRARY ? fd_path_tail (fd_function_get_owner (function)) : "";
    const char *file = fields & IN_FILE ? fd_path_tail (function->file) : "";

    matches[id] = (fields & IN_NAME && fd_pattern_matches (pattern, function->name)) ||
                  (*library && fd_pattern_matches (pattern, library)) ||
                  (*file && fd_pattern_matches (pattern, file));
    has_any |= matches[id];
  }
  return has_any;
}

/* Names such as operator[] and f(int) are full of what a regular expression takes for its own signs. */
static gboolean
mark_either_way (const FdFunctionIndex *index, FdPattern *literal, FdPattern *regex, guint fields,
                 guint8 *matches)
{
  return mark_matches (index, literal, fields, matches) || mark_matches (index, regex, fields, matches);
}

static guint
take_prefix (const char **text)
{
  const char *colon = strchr (*text, ':');

  if (!(g_str_has_prefix (*text, "lib:") || g_str_has_prefix (*text, "file:")) || colon[1] == ':')
    return IN_NAME;

  guint field = **text == 'l' ? IN_LIBRARY : IN_FILE;
  *text = colon + 1;
  return field;
}

gboolean
fd_search_check (const FdAnalysis *analysis, const char *text, GError **error)
{
  take_prefix (&text);
  if (fd_pattern_check_syntax (text, NULL))
    return TRUE;
  for (FdId id = 0; analysis && id < fd_function_index_size (analysis->tree->shape->index); id++) {
    const FdFunction *function = fd_function_index_get (analysis->tree->shape->index, id);

    if (strcasestr (function->name, text) || strcasestr (function->library, text) ||
        strcasestr (function->file, text))
      return TRUE;
  }
  return fd_pattern_check_syntax (text, error);
}

guint8 *
fd_search_functions (const FdFunctionIndex *index, const char *text, GError **error)
{
  guint field = take_prefix (&text);
  GRegexCompileFlags flags = has_capital (text) ? 0 : G_REGEX_CASELESS;
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *escaped = g_regex_escape_string (valid, -1);
  g_autoptr (GError) bad_syntax = NULL;
  g_autoptr (FdPattern) regex = fd_pattern_new (valid, flags, &bad_syntax);
  g_autoptr (FdPattern) literal =
      regex == NULL || strpbrk (valid, "([+*$") ? fd_pattern_new (escaped, flags, NULL) : NULL;
  g_autofree guint8 *matches = g_new0 (guint8, fd_function_index_size (index));

  if (!mark_either_way (index, literal, regex, field, matches) &&
      !(field == IN_NAME && mark_either_way (index, literal, regex, IN_LIBRARY | IN_FILE, matches)) &&
      bad_syntax) {
    g_propagate_error (error, g_steal_pointer (&bad_syntax));
    return NULL;
  }
  return regex == NULL || fd_pattern_check (regex, error) ? g_steal_pointer (&matches) : NULL;
}

FdSearch *
fd_search_attempt (FdAnalysis *analysis, const char *pattern)
{
  const FdFunctionIndex *index = analysis->tree->shape->index;
  FdSearch *self = g_atomic_rc_box_new0 (FdSearch);

  self->analysis = fd_analysis_ref (analysis);
  self->pattern = g_strdup (pattern);
  self->functions = fd_search_functions (index, pattern, &self->error);
  if (self->functions)
    measure (self);
  else
    self->functions = g_new0 (guint8, fd_function_index_size (index));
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
