/* Chrome's trace event JSON, which compilers, build tools and many profilers write too. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/json/fd-json-probe.h"
#include "formats/readers/common/fd-slices.h"
#include "formats/readers/trace-event/fd-embedded-profiles.h"
#include "formats/readers/trace-event/fd-event.h"
#include "formats/readers/trace-event/fd-stack-samples.h"
#include "model/fd-function-traits.h"

#include <glib/gi18n.h>

/* An asynchronous slice that has begun. */
typedef struct {
  gint64 start;
  FdId thread, location;
  FdId outer; /* The one with the same name and id that was open before it, or NO_BEGINNING. */
} Beginning;

/* The first row of `beginnings` is never used, since an FdIdMap cannot hold FD_NONE. */
#define NO_BEGINNING 0

typedef struct {
  FdBuilder *builder;
  FdSlices *slices;
  GArray *pieces;
  FdStackSamples *stack_samples;
  FdIdMap *labels;    /* Locations, by the hash of a name. */
  FdIdMap *summaries; /* The threads that have a slice like clang's totals. */
  GArray *beginnings;
  FdIdMap *open_beginnings; /* The innermost, by the hash of a name, a process and an id. */
  FdId thread;              /* Of the previous event. */
  gint64 pid, tid;
  guint64 n_events, n_timeless, n_lone_ends;
} Trace;

static FdSpan
span_of (const GString *text)
{
  return (FdSpan){ text->str, text->len };
}

static FdId
thread_of (Trace *self, const FdEvent *event)
{
  if (self->thread != FD_NONE && event->pid == self->pid && event->tid == self->tid)
    return self->thread;

  FdId n_known = fd_builder_peek (self->builder)->n_threads;

  self->pid = event->pid;
  self->tid = event->tid;
  self->thread = fd_builder_thread (self->builder, event->pid, event->tid);
  if (self->thread == n_known && event->tid_text->len > 0)
    fd_builder_name_thread (self->builder, self->thread, span_of (event->tid_text));
  if (self->thread == n_known && event->pid_text->len > 0)
    fd_builder_name_process (self->builder, event->pid, span_of (event->pid_text));
  return self->thread;
}

/* py-spy's slices are functions, with a file and a line. */
static FdId
location_of (Trace *self, const FdEvent *event)
{
  FdSpan name = span_of (event->name);

  if (event->file->len > 0 && event->line > 0) {
    FdSpan file = span_of (event->file);
    FdFunctionInfo info = { .name = name, .file = file, .kind = fd_file_kind (file, FD_FUNCTION_NATIVE) };

    return fd_builder_frame (self->builder, &info, (guint32) MIN (event->line, G_MAXINT32));
  }

  guint64 hash = fd_span_hash (name, 0);
  FdId location = fd_id_map_lookup (self->labels, hash);
  if (location == FD_NONE) {
    location =
        fd_builder_frame (self->builder, &(FdFunctionInfo){ .name = name, .kind = FD_FUNCTION_LABEL }, 0);
    fd_id_map_insert (self->labels, hash, location);
  }
  return location;
}

static void
add_whole_slice (Trace *self, const FdEvent *event)
{
  gint64 duration = event->duration != FD_NO_TIME ? event->duration : event->thread_duration;
  FdId thread = thread_of (self, event);

  if (event->time == 0 && fd_span_has_prefix (span_of (event->name), "Total "))
    fd_id_map_insert (self->summaries, thread, thread);
  if (duration == FD_NO_TIME)
    fd_slices_add_unfinished (self->slices, thread, event->time, location_of (self, event));
  else
    fd_slices_add (self->slices, thread, event->time, duration, location_of (self, event));
}

static void
add_asynchronous_edge (Trace *self, const FdEvent *event)
{
  const gint64 ids[] = { event->pid, event->id };
  guint64 key =
      fd_span_hash (span_of (event->name), fd_span_hash ((FdSpan){ (const char *) ids, sizeof ids }, 0));
  FdId open = fd_id_map_lookup (self->open_beginnings, key);

  open = open == FD_NONE ? NO_BEGINNING : open;
  if (event->phase == 'b' || event->phase == 'S') {
    Beginning beginning = { event->time, thread_of (self, event), location_of (self, event), open };

    fd_id_map_insert (self->open_beginnings, key, self->beginnings->len);
    g_array_append_val (self->beginnings, beginning);
  } else if (open == NO_BEGINNING) {
    self->n_lone_ends++;
  } else {
    Beginning beginning = g_array_index (self->beginnings, Beginning, open);

    fd_id_map_insert (self->open_beginnings, key, beginning.outer);
    if (beginning.thread == thread_of (self, event) && beginning.start <= event->time)
      fd_slices_add_guest (self->slices, beginning.thread, beginning.start, event->time, beginning.location);
  }
}

static void
add_slice_event (Trace *self, const FdEvent *event)
{
  if (event->time == FD_NO_TIME)
    self->n_timeless++;
  else if (event->phase == 'B')
    fd_slices_begin (self->slices, thread_of (self, event), event->time, location_of (self, event));
  else if (event->phase == 'E')
    fd_slices_end (self->slices, thread_of (self, event), event->time);
  else if (event->phase == 'X')
    add_whole_slice (self, event);
  else
    add_asynchronous_edge (self, event);
}

static void
add_metadata (Trace *self, const FdEvent *event)
{
  FdId thread = thread_of (self, event);

  if (fd_span_is (span_of (event->name), "thread_name"))
    fd_builder_name_thread (self->builder, thread, span_of (event->given_name));
  else if (fd_span_is (span_of (event->name), "process_name"))
    fd_builder_name_process (self->builder, event->pid, span_of (event->given_name));
}

static void
add_piece (Trace *self, FdEvent *event)
{
  FdSpan name = span_of (event->name);
  gboolean opens = fd_span_is (name, "Profile") || fd_span_is (name, "CpuProfile");

  if (opens || fd_span_is (name, "ProfileChunk")) {
    FdProfilePiece piece = { event->time, event->pid, event->tid,
                             event->id,   opens,      g_steal_pointer (&event->profile) };

    piece.profile = piece.profile ? piece.profile : fd_v8_profile_new (self->builder);
    g_array_append_val (self->pieces, piece);
  }
}

static void
read_events (Trace *self, FdJson *json)
{
  g_autoptr (FdEvent) event = fd_event_new (self->builder);

  for (FdJsonCursor element = fd_json_elements (json);
       fd_json_next (&element) && fd_event_read (event, json);) {
    self->n_events += event->phase != '\0';
    if (event->phase != '\0' && strchr ("XBEbeSF", event->phase))
      add_slice_event (self, event);
    else if (event->phase == 'M')
      add_metadata (self, event);
    else if (event->phase == 'P' || event->profile)
      add_piece (self, event);
  }
}

static void
read_members (Trace *self, FdJson *json)
{
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "traceEvents"))
      read_events (self, json);
    else if (fd_json_key_is (json, "stackFrames"))
      fd_stack_samples_read_frames (self->stack_samples, json);
    else if (fd_json_key_is (json, "samples"))
      fd_stack_samples_read_samples (self->stack_samples, json);
  }
}

/* clang repeats the time of each phase as a lone slice on a thread of its own. "busy" leaves those out. */
static void
add_busy_metric (FdBuilder *builder, FdId duration, const FdIdMap *summary_samples)
{
  const FdProfile *profile = fd_builder_peek (builder);
  FdId busy = fd_builder_metric (builder, fd_span ("busy"), FD_UNIT_NS, FD_MEASURE_TIMED);

  for (FdId sample = 0; sample < profile->samples.n; sample++)
    if (fd_id_map_lookup (summary_samples, sample) == FD_NONE)
      fd_builder_add_weight (builder, sample, busy, profile->metrics[duration].weights[sample]);
  fd_builder_set_default_metric (builder, busy);
}

static void
add_slices (Trace *self)
{
  const FdProfile *profile = fd_builder_peek (self->builder);
  g_auto (FdIdMap) summary_samples = { 0 };
  FdId duration = FD_NONE;

  for (FdId thread = 0; thread < profile->n_threads; thread++) {
    FdId first = profile->samples.n;

    if (fd_slices_is_empty (self->slices, thread))
      continue;
    duration = fd_builder_metric (self->builder, fd_span ("duration"), FD_UNIT_NS, FD_MEASURE_TIMED);
    fd_builder_time_calls (self->builder, duration);
    fd_slices_replay (self->slices, thread, self->builder, thread);
    if (profile->samples.n == first + 1 && fd_id_map_lookup (self->summaries, thread) != FD_NONE)
      fd_id_map_insert (&summary_samples, first, first);
  }
  if (summary_samples.size > 0 && self->pieces->len == 0)
    add_busy_metric (self->builder, duration, &summary_samples);
}

static void
warn_of_losses (Trace *self)
{
  FdSlicesOutcome outcome = fd_slices_get_outcome (self->slices);
  unsigned long n_timeless = self->n_timeless;
  unsigned long n_asynchronous = self->beginnings->len - 1 - outcome.n_guests_kept;
  unsigned long n_shortened = outcome.n_shortened;
  unsigned long n_lone_ends = self->n_lone_ends + outcome.n_lone_ends;

  if (n_timeless > 0)
    fd_builder_warn (self->builder,
                     ngettext ("Skipped %lu event that has no usable time.",
                               "Skipped %lu events that have no usable time.", n_timeless),
                     n_timeless);
  if (n_asynchronous > 0)
    fd_builder_warn (
        self->builder,
        ngettext ("Left out %lu asynchronous slice that is not within a slice of its thread.",
                  "Left out %lu asynchronous slices that are not within a slice of their thread.",
                  n_asynchronous),
        n_asynchronous);
  if (n_shortened > 0)
    fd_builder_warn (self->builder,
                     ngettext ("Shortened %lu slice that overlaps another without nesting.",
                               "Shortened %lu slices that overlap others without nesting.", n_shortened),
                     n_shortened);
  if (n_lone_ends > 0)
    fd_builder_warn (self->builder,
                     ngettext ("Left out %lu slice whose beginning is missing.",
                               "Left out %lu slices whose beginnings are missing.", n_lone_ends),
                     n_lone_ends);
}

static gboolean
add_everything (Trace *self, GError **error)
{
  add_slices (self);
  fd_embedded_profiles_add_samples (self->pieces, self->builder);
  fd_stack_samples_add (self->stack_samples);
  warn_of_losses (self);

  if (fd_builder_peek (self->builder)->samples.n > 0)
    return TRUE;
  if (self->n_events == 0)
    return fd_fail (error, FD_ERROR_FORMAT, _ ("this is JSON, but there are no trace events in it"));
  return fd_fail (
      error, FD_ERROR_DAMAGED,
      _ ("there are no slices or samples among its events; asynchronous events, instants and counters are not read"));
}

static gboolean
read_trace_event (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (FdJson) json = fd_json_new (input);
  g_autoptr (FdSlices) slices = fd_slices_new ();
  g_autoptr (GArray) pieces = fd_embedded_profiles_new ();
  g_autoptr (FdStackSamples) stack_samples = fd_stack_samples_new (builder);
  g_auto (FdIdMap) labels = { 0 };
  g_auto (FdIdMap) summaries = { 0 };
  g_autoptr (GArray) beginnings = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Beginning)), 1);
  g_auto (FdIdMap) open = { 0 };
  Trace self = { builder,    slices,     pieces, stack_samples,    &labels,
                 &summaries, beginnings, &open,  .thread = FD_NONE };

  /* The format allows a bare array never to be closed, so that its writer can just append. */
  gboolean is_bare = json->at->type == FD_JSON_ARRAY;

  if (is_bare)
    read_events (&self, json);
  else
    read_members (&self, json);
  return fd_json_finish (json, is_bare ? 1 : 0, error) && add_everything (&self, error);
}

static gboolean
probe_trace_event (FdSpan head)
{
  static const char *const clues[] = { ".traceEvents", ".stackFrames", ".samples[].sf", "[].ph", NULL };

  /* Of the JSON formats, only this one may come after any amount of anything else. */
  return fd_json_probe (head, clues) || fd_json_probe_goes_on (head);
}

const FdReader fd_trace_event_reader = {
  .id = "trace-event",
  .name = N_ ("Trace event JSON"),
  .version = 2,
  .probe = probe_trace_event,
  .read = read_trace_event,
};
