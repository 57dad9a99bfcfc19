#pragma once

#include "history/fd-history.h"
#include "ui/fd-job.h"
#include "ui/session/fd-session.h"

/* The benchmark that a session has open. The session's traces are those of the chosen points, and it emits
 * "status-changed" whenever any of this changes. Other traces, or a transform, end it. */
typedef struct {
  char *name;
  GPtrArray *listed;  /* The FdLibraryEntries that the library was last seen to have of it. */
  FdHistory *history; /* NULL until it has been read. */
  guint anchor;       /* The chosen points. They are the same if one is chosen alone, */
  guint cursor;       /* and this is the one that keys move. */

  FdTrace *traces[FD_N_SIDES];
  FdJob *reading, *loading;
} FdOpenHistory;

/* NULL if none is open. */
const FdOpenHistory *fd_open_history_get (FdSession *session);

/* `points` is as from fd_history_list_points(). The first replaces what is open, and takes NULL if the
 * library has not been listed. The second reads the history again if they have changed, and closes it for
 * NULL. */
void fd_open_history (FdSession *session, const char *name, GPtrArray *points);
void fd_open_history_update (FdSession *session, GPtrArray *points);

/* The chosen points stay open as plain traces. */
void fd_open_history_leave (FdSession *session);

void fd_open_history_choose (FdSession *session, guint anchor, guint cursor);

static inline FdLevelChange
fd_open_history_get_chosen (const FdOpenHistory *self)
{
  return (FdLevelChange){ MIN (self->anchor, self->cursor), MAX (self->anchor, self->cursor) };
}

/* The change that lies between just the chosen points, or NULL. */
const FdHistoryChange *fd_open_history_get_change (const FdOpenHistory *self);

/* Whether the session's graph has caught up with the choice. */
gboolean fd_open_history_is_shown (FdSession *session);
