/* Weighs simpleperf's samples, and the time that threads spent waiting. */

#include "formats/readers/simpleperf/fd-simpleperf-events.h"

#include "formats/readers/common/fd-perf-event.h"
#include "model/fd-metric-name.h"

/* A thread that has left the processor. */
typedef struct {
  gboolean is_waiting;
  FdId stack;
  gint64 since;
} Wait;

struct FdSimpleperfEvents {
  FdBuilder *builder;
  guint n_events;
  FdId *metrics; /* By event. */
  FdId off_cpu;  /* This and the next three are FD_NONE where the events do not call for them. */
  FdId on_cpu;
  FdId on_and_off_cpu;
  FdId switch_event;
  GArray *waits; /* Wait, by thread. */
};

static FdId
add_metric (FdSimpleperfEvents *self, FdSpan spelling)
{
  FdId metric =
      fd_builder_metric (self->builder, spelling, fd_perf_event_unit (spelling), FD_MEASURE_SAMPLED);

  if (self->on_cpu == FD_NONE && fd_perf_event_is_cpu_time (spelling)) {
    self->on_cpu = metric;
    fd_builder_set_default_metric (self->builder, metric);
  }
  return metric;
}

static void
add_off_cpu_metrics (FdSimpleperfEvents *self)
{
  self->off_cpu = fd_builder_metric (self->builder, fd_span ("off-cpu"), FD_UNIT_NS, FD_MEASURE_TIMED);
  if (self->on_cpu == FD_NONE)
    return;

  const FdMetric *clock = &fd_builder_peek (self->builder)->metrics[self->on_cpu];
  FdSpan event = fd_metric_name_parse (fd_span (clock->name)).event;
  g_autofree char *name = g_strdup_printf ("%.*s+off-cpu", (int) event.length, event.data);
  if (clock->unit == FD_UNIT_NS)
    self->on_and_off_cpu = fd_builder_metric (self->builder, fd_span (name), FD_UNIT_NS, FD_MEASURE_SAMPLED);
}

FdSimpleperfEvents *
fd_simpleperf_events_new (FdBuilder *builder, GPtrArray *names, gboolean times_waits)
{
  FdSimpleperfEvents *self = g_new0 (FdSimpleperfEvents, 1);

  self->builder = builder;
  self->n_events = names->len;
  self->metrics = g_new0 (FdId, names->len);
  self->off_cpu = self->on_cpu = self->on_and_off_cpu = self->switch_event = FD_NONE;
  self->waits = g_array_new (FALSE, TRUE, sizeof (Wait));

  for (guint i = 0; i < names->len; i++) {
    const char *name = g_ptr_array_index (names, i);

    if (times_waits && self->switch_event == FD_NONE && strstr (name, "sched_switch"))
      self->switch_event = i;
    else
      self->metrics[i] = add_metric (self, fd_span (name));
  }
  if (self->switch_event != FD_NONE)
    add_off_cpu_metrics (self);
  return self;
}

void
fd_simpleperf_events_free (FdSimpleperfEvents *self)
{
  g_array_unref (self->waits);
  g_free (self->metrics);
  g_free (self);
}

static Wait *
wait_of (FdSimpleperfEvents *self, FdId thread)
{
  if (thread >= self->waits->len)
    g_array_set_size (self->waits, thread + 1);
  return &g_array_index (self->waits, Wait, thread);
}

static void
weigh (FdSimpleperfEvents *self, FdId sample, FdId metric, guint64 weight)
{
  fd_builder_add_weight (self->builder, sample, metric, (double) weight);
  if (self->on_and_off_cpu != FD_NONE && (metric == self->on_cpu || metric == self->off_cpu))
    fd_builder_add_weight (self->builder, sample, self->on_and_off_cpu, (double) weight);
}

void
fd_simpleperf_events_resume_thread (FdSimpleperfEvents *self, FdId thread, gint64 time)
{
  Wait *wait = wait_of (self, thread);

  if (!wait->is_waiting)
    return;

  /* Records are not quite in time order, and a wait that seems to end before it began still happened. */
  guint64 duration = time > wait->since ? (guint64) time - (guint64) wait->since : 1;
  FdId sample = fd_builder_add_sample (self->builder, wait->stack, thread, wait->since);

  fd_builder_set_duration (self->builder, sample, (gint64) duration);
  weigh (self, sample, self->off_cpu, duration);
  wait->is_waiting = FALSE;
}

void
fd_simpleperf_events_add_sample (FdSimpleperfEvents *self, const FdSimpleperfSample *sample)
{
  if (sample->event >= self->n_events) {
    fd_builder_lose_samples (self->builder, 1);
    return;
  }

  fd_simpleperf_events_resume_thread (self, sample->thread, sample->time);
  if (sample->event == self->switch_event)
    *wait_of (self, sample->thread) = (Wait){ TRUE, sample->stack, sample->time };
  else
    weigh (self, fd_builder_add_sample (self->builder, sample->stack, sample->thread, sample->time),
           self->metrics[sample->event], sample->count);
}
