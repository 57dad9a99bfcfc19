#pragma once

#include "formats/readers/perf/fd-perf-code.h"

/* As many as the largest record has room for. */
#define FD_MOST_FRAMES 8192U

/* Any number of threads may use one at once. */
typedef struct FdUnwinder FdUnwinder;

/* `machine` is what `uname -m` prints. NULL if that is neither x86-64 nor AArch64. */
FdUnwinder *fd_unwinder_new (FdSpan machine);
void fd_unwinder_free (FdUnwinder *self);

/* Writes the frames of a sample's user stack, as FdPerfStack has them, and returns how many. `recorded` is
 * the event's user_registers. */
guint fd_unwinder_unwind (FdUnwinder *self, const FdPerfSample *sample, guint64 recorded,
                          FdAddressSpace *maps, guint64 frames[FD_MOST_FRAMES], gboolean *is_whole);

/* On AArch64, a chain of frame pointers skips the caller of a function that has no frame. For a sample at
 * `address` in such a function, gives an address in that caller; otherwise 0. */
guint64 fd_unwinder_find_skipped_caller (FdUnwinder *self, const FdPerfSample *sample, guint64 recorded,
                                         FdAddressSpace *maps, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdUnwinder, fd_unwinder_free)
