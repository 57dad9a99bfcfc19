#pragma once

#include "model/fd-builder.h"

/* Collects slices of time in any order, and hands them to a builder as nested calls.
 *
 * A track is one stack of slices, such as a thread's. The caller numbers its tracks from 0 up, and may use
 * the builder's thread ids for that. Times are nanoseconds. */
typedef struct FdSlices FdSlices;

FdSlices *fd_slices_new (void);
void fd_slices_free (FdSlices *self);

/* Among begins and ends of the same time, the one that is added first came first. An end closes the
 * innermost slice that was begun, if any is open. What never ends runs to the last time on its track. */
void fd_slices_begin (FdSlices *self, FdId track, gint64 time, FdId location);
void fd_slices_end (FdSlices *self, FdId track, gint64 time);

/* A whole slice. Two that overlap are made to nest or to follow each other, whichever costs less time. */
void fd_slices_add (FdSlices *self, FdId track, gint64 time, gint64 duration, FdId location);

/* A slice that was still running when the recording stopped. No end closes it. */
void fd_slices_add_unfinished (FdSlices *self, FdId track, gint64 time, FdId location);

/* An asynchronous slice. It counts only if it lies within one of the others, and it is trimmed to nest among
 * them, so it changes neither their lengths nor the track's total. */
void fd_slices_add_guest (FdSlices *self, FdId track, gint64 start, gint64 end, FdId location);

gboolean fd_slices_is_empty (FdSlices *self, FdId track);

/* Enters and leaves the slices of track `id` on `thread`, and forgets them. Call fd_builder_time_calls()
 * first. No call stays open, so several tracks may go to one thread. */
void fd_slices_replay (FdSlices *self, FdId id, FdBuilder *builder, FdId thread);

/* Of the tracks that were replayed. */
typedef struct {
  guint64 n_guests_kept;
  guint64 n_shortened; /* By more than rounding explains. */
  guint64 n_lone_ends;
} FdSlicesOutcome;

FdSlicesOutcome fd_slices_get_outcome (const FdSlices *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSlices, fd_slices_free)
