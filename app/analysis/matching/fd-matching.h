#pragma once

#include "analysis/fd-query.h"
#include "analysis/tree/fd-function-index.h"
#include "analysis/tree/fd-tree-draft.h"
#include "model/fd-trace.h"

typedef enum {
  FD_MATCH_SPELLING, /* The names differ only in what a compiler or a runtime adds. */
  FD_MATCH_RENAMED,
  FD_MATCH_MOVED,
  FD_MATCH_INLINED,
  FD_MATCH_OUTLINED,
  FD_MATCH_WRAPPER_ADDED,
  FD_MATCH_WRAPPER_REMOVED,
} FdMatchKind;

/* Something that was done to make the sides' stacks line up. Its strings last as long as the shape. */
typedef struct {
  FdMatchKind kind;
  FdId function;
  const char *names[FD_N_SIDES]; /* As each side spells it; NULL on a side that lacks the frame. */
  const char *caller;            /* For a frame that was taken out, its main caller; else NULL. */
} FdMatch;

/* What to give the query's "unmatch" to undo it. */
static inline const char *
fd_match_get_name (const FdMatch *self)
{
  return self->names[FD_BEFORE] ? self->names[FD_BEFORE] : self->names[FD_AFTER];
}

/* As JSON has it, such as "wrapper-added". */
const char *fd_match_kind_id (FdMatchKind kind);

/* For people: a word or two, and the names as plain text on one line. */
const char *fd_match_kind_title (FdMatchKind kind);
char *fd_match_describe (const FdMatch *self);

/* For a list of FdMatches that shows no more than `most`. */
char *fd_matches_dup_heading (const GArray *matches, guint most);

/* A draft in which the same code has the same frames in every run, with a list of what that took.
 * `after` may be NULL; then only names are matched. For exact names, only the query's renames apply. */
FdTreeDraft *fd_tree_draft_new_matched (const FdTrace *before, const FdTrace *after, const FdQuery *query,
                                        GError **error);
