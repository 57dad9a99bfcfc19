#pragma once

#include "analysis/fd-analysis.h"

typedef enum {
  FD_VIEW_DIFF,
  FD_VIEW_DIFF_BEFORE,
  FD_VIEW_DIFF_AFTER,
  FD_VIEW_BEFORE,
  FD_VIEW_AFTER,
  FD_VIEW_SIDE_BY_SIDE,
  FD_N_VIEWS,
} FdView;

const char *fd_view_id (FdView view);

static inline gboolean
fd_view_is_differential (FdView view)
{
  return view <= FD_VIEW_DIFF_AFTER;
}

/* How an analysis is looked at. Unlike the query, it changes no value. Frames are given by their paths of
 * names, so that it can be saved, and applied to another tree. */
typedef struct {
  FdView view;
  FdValueKind color_by;
  gboolean root_at_bottom;
  gboolean by_name; /* Siblings are in the order of their names, and not heaviest first. */
  char *search;     /* As for fd_search_functions(), or NULL. */
  char *pane;       /* The page of the lower pane, or NULL if that is folded away. */
  GStrv zoom;       /* The frame that is zoomed to; NULL for the root. */
  GStrv selection;  /* Or NULL. */
  double left;      /* The part of the zoomed frame that is in sight, in widths of that frame. */
  double span;
} FdViewState;

FdViewState *fd_view_state_new (void);
FdViewState *fd_view_state_copy (const FdViewState *self);
void fd_view_state_free (FdViewState *self);

/* Moves the zoom and the selection over from `other`. */
void fd_view_state_take_position (FdViewState *self, FdViewState *other);

/* As fd_query_set() and fd_query_foreach(). The settings are view, color-by, root, order, search, pane, left
 * and span; and zoom-frame and selected-frame, each of which adds a name to its path. */
gboolean fd_view_state_set (FdViewState *self, const char *setting, const char *value, GError **error);
void fd_view_state_foreach (const FdViewState *self, FdSettingFunc func, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdViewState, fd_view_state_free)
