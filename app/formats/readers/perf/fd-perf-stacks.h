#pragma once

#include "formats/readers/perf/fd-unwinder.h"

typedef enum {
  FD_STACK_WHOLE,
  FD_STACK_CUT,      /* Its outer frames are missing. */
  FD_STACK_JOINABLE, /* The same, but its frames tell which calls they are. */
} FdStackEnd;

typedef struct {
  const FdFrame *frames; /* Innermost first. */
  guint n_frames, n_in_kernel;
  FdStackEnd end;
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
