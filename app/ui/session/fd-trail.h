#pragma once

#include "analysis/fd-view-state.h"

typedef enum {
  FD_BACK,
  FD_FORWARD,
} FdDirection;

/* How a change goes into the trail. The steps of one drag or one turn of the wheel are undone as one. */
typedef enum {
  FD_CHANGE_STEP,
  FD_CHANGE_GESTURE,
} FdChange;

/* Somewhere that the user has been. */
typedef struct {
  FdQuery *query;
  FdViewState *view;
} FdPlace;

FdPlace *fd_place_new (const FdQuery *query, const FdViewState *view);
void fd_place_free (FdPlace *self);

typedef struct FdTrail FdTrail;

FdTrail *fd_trail_new (void);
void fd_trail_free (FdTrail *self);
void fd_trail_clear (FdTrail *self);

/* Whether this change only carries on the gesture before it, so that the place it leaves is not worth
 * keeping. Ask once for each change. */
gboolean fd_trail_continues (FdTrail *self, FdChange change);

/* Both take the place that is being left. The second returns where to go, which there must be. */
void fd_trail_leave (FdTrail *self, FdPlace *here);
FdPlace *fd_trail_go (FdTrail *self, FdDirection direction, FdPlace *here);
gboolean fd_trail_can_go (FdTrail *self, FdDirection direction);

/* After a change that was refused: forgets the place that was left last, if that is still `here`. */
void fd_trail_stay (FdTrail *self, const FdPlace *here);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPlace, fd_place_free)
