#pragma once

#include "formats/readers/perf/fd-perf-code.h"

typedef struct {
  const guint64 *frames; /* Innermost first, each within the instruction that ran or called. */
  guint n_frames, n_in_kernel;
  gboolean is_cut; /* Its outer frames are missing. */
  FdId thread;
  guint64 time;
  FdAddressSpace *maps;
  guint64 maps_version; /* While it stays the same, so does the meaning of an address. */
} FdPerfStack;

typedef struct FdPerfStacks FdPerfStacks;

FdPerfStacks *fd_perf_stacks_new (FdBuilder *builder, FdPerfCode *code);
void fd_perf_stacks_free (FdPerfStacks *self);

/* Call it in time order. Returns an index into the result of fd_perf_stacks_finish(). */
FdId fd_perf_stacks_add (FdPerfStacks *self, const FdPerfStack *stack);
guint fd_perf_stacks_get_n_nodes (const FdPerfStacks *self);

/* Names the frames, and returns the builder's stack for each that was added. It lasts as long as `self`. */
const FdId *fd_perf_stacks_finish (FdPerfStacks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPerfStacks, fd_perf_stacks_free)
