/* Turns enter and leave events into samples with durations. */

#include "model/fd-builder-private.h"

/* How far up fd_builder_unwind() looks, so that stray exits on a very deep stack stay cheap. */
#define MAX_UNWIND 4096

void
fd_builder_time_calls (FdBuilder *self, FdId metric)
{
  self->time_metric = metric;
  fd_builder_calls_metric (self);
}

static FdOpenCalls *
open_calls_of (FdBuilder *self, FdId thread)
{
  if (thread >= self->open_calls->len)
    g_array_set_size (self->open_calls, thread + 1);
  return &g_array_index (self->open_calls, FdOpenCalls, thread);
}

/* Ends the sample that began at the thread's previous event. A call of no length is still a call. */
static FdId
advance (FdBuilder *self, FdId thread, FdOpenCalls *open, gint64 time)
{
  FdId sample = FD_NONE;
  gint64 duration = 0;

  if (open->stack != FD_ROOT) {
    time = MAX (time, open->since);
    duration = (gint64) MIN ((guint64) time - (guint64) open->since, G_MAXINT64);
  }
  if (duration > 0 || open->call_begins) {
    sample = fd_builder_add_sample (self, open->stack, thread, open->since);
    fd_builder_set_duration (self, sample, duration);
    fd_builder_add_weight (self, sample, self->time_metric, (double) duration);
    fd_builder_add_weight (self, sample, self->profile->calls_metric, open->call_begins);
  }
  open->since = time;
  open->call_begins = FALSE;
  return sample;
}

FdId
fd_builder_enter (FdBuilder *self, FdId thread, gint64 time, FdId location)
{
  FdOpenCalls *open = open_calls_of (self, thread);
  FdId sample = advance (self, thread, open, time);

  open->stack = fd_builder_push (self, open->stack, location);
  open->call_begins = TRUE;
  return sample;
}

FdId
fd_builder_leave (FdBuilder *self, FdId thread, gint64 time)
{
  FdOpenCalls *open = open_calls_of (self, thread);
  FdId sample = advance (self, thread, open, time);

  if (open->stack != FD_ROOT)
    open->stack = self->stacks.parent[open->stack];
  return sample;
}

FdId
fd_builder_unwind (FdBuilder *self, FdId thread, gint64 time, FdId location)
{
  FdOpenCalls *open = open_calls_of (self, thread);
  FdId sample = advance (self, thread, open, time);
  FdId stack = open->stack;

  for (guint i = 0; i < MAX_UNWIND && stack != FD_ROOT; i++, stack = self->stacks.parent[stack]) {
    if (self->stacks.key[stack] == location) {
      open->stack = self->stacks.parent[stack];
      break;
    }
  }
  return sample;
}

void
fd_builder_close_calls (FdBuilder *self)
{
  for (FdId thread = 0; thread < self->open_calls->len; thread++) {
    FdOpenCalls *open = open_calls_of (self, thread);

    advance (self, thread, open, open->since);
  }
}
