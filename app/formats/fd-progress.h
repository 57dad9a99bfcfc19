#pragma once

#include <gio/gio.h>

/* Shared by the threads that load, which count bytes, and the one that shows it, which polls.
 * The functions that loaders call accept NULL. */
typedef struct FdProgress FdProgress;

FdProgress *fd_progress_new (void);
void fd_progress_free (FdProgress *self);

void fd_progress_expect (FdProgress *self, gsize bytes);
void fd_progress_advance (FdProgress *self, gsize bytes);
GCancellable *fd_progress_get_cancellable (FdProgress *self);

/* From 0 to 1, or negative when the end is not known, as for a pipe. */
double fd_progress_get_fraction (FdProgress *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdProgress, fd_progress_free)
