/* Counts the bytes that were read, and carries the wish to cancel. */

#include "formats/fd-progress.h"

#include <stdatomic.h>

struct FdProgress {
  GCancellable *cancellable;
  atomic_size_t expected;
  atomic_size_t done;
};

FdProgress *
fd_progress_new (void)
{
  FdProgress *self = g_new0 (FdProgress, 1);

  self->cancellable = g_cancellable_new ();
  return self;
}

void
fd_progress_free (FdProgress *self)
{
  g_object_unref (self->cancellable);
  g_free (self);
}

void
fd_progress_expect (FdProgress *self, gsize bytes)
{
  if (self)
    self->expected += bytes;
}

void
fd_progress_advance (FdProgress *self, gsize bytes)
{
  if (self)
    self->done += bytes;
}

GCancellable *
fd_progress_get_cancellable (FdProgress *self)
{
  return self ? self->cancellable : NULL;
}

double
fd_progress_get_fraction (FdProgress *self)
{
  gsize done = self->done;
  gsize expected = self->expected;

  return expected > 0 && done <= expected ? (double) done / (double) expected : -1;
}
