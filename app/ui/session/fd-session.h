#pragma once

#include "open/fd-open.h"
#include "render/fd-graph.h"
#include "ui/session/fd-trail.h"

/* Widgets change a session and follow its signals:
 *
 *   analysis-changed   There is a new analysis, and node ids may have changed. The next two follow.
 *   view-changed       The view, zoom, colors, search or lower pane changed.
 *   selection-changed
 *   searched           A search has ended, and the graph has its matches.
 *   status-changed     Work began or ended, or the error changed.
 *   opening (FdRequest *)   A request is about to be loaded, and handlers may still add to it.
 *   choice-needed (GPtrArray *)   It named a folder of different traces, which are these FdFolderFiles.
 *   asked (GError *)   Loading could not tell what the files are; see fd_session_answer().
 *   pipe-saved         What came through a pipe has been put in the library.
 *   opened             New traces are on screen.
 *
 * Loading, analysis and searches run on other threads. Until they succeed, what was open stays as it is. */
#define FD_TYPE_SESSION (fd_session_get_type ())
G_DECLARE_FINAL_TYPE (FdSession, fd_session, FD, SESSION, GObject)

FdSession *fd_session_new (void);

/* Opening */

/* Replaces what is open. */
void fd_session_open (FdSession *self, const FdRequest *request);

/* The same for the next traces of one piece of work: the query, view, zoom and search stay. */
void fd_session_open_next (FdSession *self, const FdRequest *request);

/* The same with just the request's query and view, as far as they fit: see fd_request_new_for_session(). */
void fd_session_reopen (FdSession *self, const FdRequest *request);

/* These go on with the load that last asked, unless other traces were opened since. The second replaces what
 * is open. */
void fd_session_answer (FdSession *self, FdFilesAre files_are);
void fd_session_answer_with_sides (FdSession *self, const FdFamily *before, const FdFamily *after);

/* Compares what is open with these runs, as that side. The set-up stays here too. */
void fd_session_open_side (FdSession *self, FdSide side, const char *const *sources);

void fd_session_add_runs (FdSession *self, FdSide side, const char *const *sources);
void fd_session_load_symbols (FdSession *self, FdSide side, const char *path);

/* Shows traces that are loaded already, keeping the view. `after` and `query` may be NULL. */
void fd_session_set_traces (FdSession *self, FdTrace *before, FdTrace *after, const FdQuery *query);

/* Shows a recording that is still under way, keeping the set-up. Undo passes over all of its rounds. */
void fd_session_preview (FdSession *self, FdTrace *before, FdTrace *after);
void fd_session_swap (FdSession *self);
void fd_session_close (FdSession *self);
void fd_session_cancel (FdSession *self);

/* The latest that was asked for, which the analysis may not have caught up with. */
const FdQuery *fd_session_get_query (FdSession *self);

void fd_session_set_query (FdSession *self, const FdQuery *query, FdChange change);

/* One flag, as for fd_query_set(). A bad value becomes the session's error. */
void fd_session_set_flag (FdSession *self, const char *flag, const char *value);

gboolean fd_session_is_busy (FdSession *self);

/* NULL unless files are being read. */
FdProgress *fd_session_get_progress (FdSession *self);

/* What went wrong last, until it is dismissed by setting NULL or something else succeeds. */
const GError *fd_session_get_error (FdSession *self);
void fd_session_set_error (FdSession *self, const GError *error);

/* Looking */

/* All three return NULL while nothing is open. They last until the session next changes. */
const FdGraph *fd_session_get_graph (FdSession *self);
FdAnalysis *fd_session_get_analysis (FdSession *self);
FdTrace *fd_session_get_trace (FdSession *self, FdSide side);

/* Its zoom and selection may lag behind the graph's; those of the copy do not. */
const FdViewState *fd_session_get_view (FdSession *self);
FdViewState *fd_session_dup_view (FdSession *self);

/* The open traces, with the query and the view that are on screen. */
FdDocument *fd_session_dup_document (FdSession *self);

/* One setting, as for fd_view_state_set(). */
gboolean fd_session_set_view (FdSession *self, const char *setting, const char *value, GError **error);

void fd_session_zoom (FdSession *self, FdZoom zoom, FdChange change);

/* `node` may be FD_NONE. The second also zooms, if that is needed to see the frame. */
void fd_session_select (FdSession *self, FdId node);
void fd_session_reveal (FdSession *self, FdId node);

/* In a chart, selects this stay of its frame. `stay` may be NULL. */
void fd_session_select_stay (FdSession *self, const FdStay *stay);

/* Both go to the function's widest frame. */
void fd_session_select_function (FdSession *self, FdId function);
void fd_session_reveal_function (FdSession *self, FdId function);

/* Going back changes where one is, and not how things look. */
gboolean fd_session_can_go (FdSession *self, FdDirection direction);
void fd_session_go (FdSession *self, FdDirection direction);

/* Undoing, or with FD_FORWARD redoing, does both. The first gives the monotonic time of the change, or 0. */
gint64 fd_session_peek_undo (FdSession *self, FdDirection direction);
void fd_session_undo (FdSession *self, FdDirection direction);

/* Searching. The pattern is the view's setting "search". */

gboolean fd_session_is_searching (FdSession *self);

/* Reveals the next or the previous match, as soon as the search has ended. */
void fd_session_go_to_match (FdSession *self, FdDirection direction);

/* The actions that buttons, menus and keys share, for the prefix "session": fd-session-actions.c */
GSimpleActionGroup *fd_session_create_actions (FdSession *self);
