#pragma once

#include "store/fd-document.h"

typedef enum {
  FD_BACK,
  FD_FORWARD,
} FdDirection;

/* How a change goes into the trail. */
typedef enum {
  FD_CHANGE_STEP,
  FD_CHANGE_GESTURE, /* The steps of one drag or one turn of the wheel are undone as one. */
  FD_CHANGE_LOOKS,   /* Undo stops at it, and Back passes over it. */
  FD_CHANGE_TYPING,  /* The same, and one with the typing before it. */
} FdChange;

/* Each place in it is an FdDocument: traces, with a query and a view. */
typedef struct FdTrail FdTrail;

FdTrail *fd_trail_new (void);
void fd_trail_free (FdTrail *self);
void fd_trail_clear (FdTrail *self);

/* Whether this change only carries on the one before it, so that the place it leaves is not worth keeping.
 * Ask once for each change. */
gboolean fd_trail_continues (FdTrail *self, FdChange change);

/* Both take the place that is being left. The second returns where to go, which there must be. */
void fd_trail_leave (FdTrail *self, FdDocument *here, FdChange change);
FdDocument *fd_trail_go (FdTrail *self, FdDirection direction, gboolean minds_looks, FdDocument *here);

/* The monotonic time at which the place that lies that way was left; 0 if there is none. */
gint64 fd_trail_peek (FdTrail *self, FdDirection direction, gboolean minds_looks);

/* After a change that was refused: forgets the place that was left last, if that is still `here`. */
void fd_trail_stay (FdTrail *self, const FdDocument *here);

/* A trace that is renamed or saved becomes another FdTrace with the same runs. Any trace may be NULL. */
gboolean fd_sides_have_same_runs (FdTrace *const first[FD_N_SIDES], FdTrace *const second[FD_N_SIDES]);
