#pragma once

#include "ui/session/fd-session.h"

/* Somewhere that the user has been. */
typedef struct {
  FdQuery *query;
  FdViewState *view;
} FdPlace;

FdPlace *fd_place_new (const FdQuery *query, const FdViewState *view);
void fd_place_free (FdPlace *self);

typedef struct FdHistory FdHistory;

FdHistory *fd_history_new (void);
void fd_history_free (FdHistory *self);
void fd_history_clear (FdHistory *self);

/* Whether this change only carries on the gesture before it, so that the place it leaves is not worth
 * keeping. Ask once for each change. */
gboolean fd_history_continues (FdHistory *self, FdChange change);

/* Both take the place that is being left. The second returns where to go, which there must be. */
void fd_history_leave (FdHistory *self, FdPlace *here);
FdPlace *fd_history_go (FdHistory *self, FdDirection direction, FdPlace *here);
gboolean fd_history_can_go (FdHistory *self, FdDirection direction);

/* After a change that was refused: forgets the place that was left last, if that is still `here`. */
void fd_history_stay (FdHistory *self, const FdPlace *here);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPlace, fd_place_free)
