#pragma once

#include "model/fd-profile.h"

typedef enum {
  FD_BEFORE,
  FD_AFTER,
  FD_N_SIDES,
} FdSide;

/* One or more runs of the same thing. Whoever makes it fills it in; after that it is immutable. */
typedef struct {
  char *name;
  GPtrArray *runs; /* FdProfile */
} FdTrace;

FdTrace *fd_trace_new (const char *name);
FdTrace *fd_trace_ref (FdTrace *self);
void fd_trace_unref (FdTrace *self);

void fd_trace_add_run (FdTrace *self, FdProfile *run);

static inline FdProfile *
fd_trace_get_run (const FdTrace *self, guint index)
{
  return g_ptr_array_index (self->runs, index);
}

/* Whether each run holds both sides of a comparison, as a two-column folded file does. */
gboolean fd_trace_is_pair (const FdTrace *self);
FdTrace *fd_trace_new_side (const FdTrace *pair, FdSide side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdTrace, fd_trace_unref)
