#pragma once

#include "analysis/fd-analysis.h"
#include "analysis/fd-pattern.h"

/* The frames whose name matches a pattern. It is immutable. */
typedef struct {
  FdAnalysis *analysis;
  char *pattern;
  guint8 *functions;        /* Whether each function matches. */
  guint n_frames;           /* Those with any value. */
  double share[FD_N_SIDES]; /* Of each side's total, counting each stack once. */
  GError *error;            /* Why nothing matches, if the pattern could not be applied. */
} FdSearch;

/* Whether each function matches. The text is taken as it stands if that finds something, and otherwise as a
 * regular expression. Case matters only if it has a capital letter. It looks at names; at libraries after
 * "lib:" and at files after "file:", and at both of those if no name matches. */
guint8 *fd_search_functions (const FdFunctionIndex *index, const char *text, GError **error);

/* Quickly refuses a text that is neither a regular expression nor part of a name. `analysis` may be NULL. */
gboolean fd_search_check (const FdAnalysis *analysis, const char *text, GError **error);

FdSearch *fd_search_new (FdAnalysis *analysis, const char *pattern, GError **error);

/* The same, but a failure is kept in the result. */
FdSearch *fd_search_attempt (FdAnalysis *analysis, const char *pattern);
FdSearch *fd_search_ref (FdSearch *self);
void fd_search_unref (FdSearch *self);

static inline gboolean
fd_search_matches (const FdSearch *self, FdId node)
{
  return node != FD_ROOT && self->functions[self->analysis->tree->shape->function[node]];
}

/* Matches are visited from the largest to the smallest, and round again. `node` may be FD_NONE or any
 * other frame, to begin at an end. FD_NONE if there is no match. */
FdId fd_search_step (const FdSearch *self, FdId node, gboolean backwards);

/* From 1; 0 if the node is not a match. */
guint fd_search_position (const FdSearch *self, FdId node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSearch, fd_search_unref)
