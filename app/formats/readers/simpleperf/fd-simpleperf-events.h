#pragma once

#include "model/fd-builder.h"

/* Weighs simpleperf's samples. Each event is a metric; but when the events are a clock and the scheduler's
 * switch, a switch sample weighs the time until its thread runs again, in the metrics "off-cpu" and
 * "CLOCK+off-cpu". */
typedef struct FdSimpleperfEvents FdSimpleperfEvents;

typedef struct {
  guint32 event; /* An index into the events' names. */
  FdId stack;
  FdId thread;
  gint64 time;
  guint64 count;
} FdSimpleperfSample;

/* `names` holds at least one, spelled as simpleperf does. Unless `times_waits`, switches are only counted. */
FdSimpleperfEvents *fd_simpleperf_events_new (FdBuilder *builder, GPtrArray *names, gboolean times_waits);
void fd_simpleperf_events_free (FdSimpleperfEvents *self);

/* Call these two in file order. A sample of an event that is not there counts as lost. */
void fd_simpleperf_events_add_sample (FdSimpleperfEvents *self, const FdSimpleperfSample *sample);
void fd_simpleperf_events_resume_thread (FdSimpleperfEvents *self, FdId thread, gint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSimpleperfEvents, fd_simpleperf_events_free)
