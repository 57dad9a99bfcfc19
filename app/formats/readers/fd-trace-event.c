/* Chrome's trace event JSON, which compilers, build tools and many profilers write too. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/json/fd-json-probe.h"
#include "formats/json/fd-json.h"
#include "formats/readers/common/fd-slices.h"
#include "formats/readers/v8/fd-ticks.h"
#include "formats/readers/v8/fd-v8-profile.h"
#include "model/fd-function-traits.h"

#include <glib/gi18n.h>

/* The V8 profiles within a trace, which come in pieces and out of order. */

typedef struct {
  gint64 time;
  gint64 pid, tid;
  gint64 id;
  gboolean opens; /* It begins a profile of its thread, rather than continuing the one with its pid and id. */
  FdV8Profile *profile;
} Piece;

static void
clear_piece (gpointer piece)
{
  fd_v8_profile_free (((Piece *) piece)->profile);
}

static int
compare_pieces (gconstpointer a, gconstpointer b)
{
  const Piece *first = a;
  const Piece *second = b;

  if (first->time == second->time)
    return second->opens - first->opens;
  return first->time < second->time ? -1 : 1;
}

static void
join_pieces (GArray *pieces, FdBuilder *builder)
{
  g_auto (FdIdMap) openers = { 0 };

  g_array_sort (pieces, compare_pieces);
  for (guint i = 0; i < pieces->len; i++) {
    const Piece *piece = &g_array_index (pieces, Piece, i);
    guint64 key =
        fd_span_hash ((FdSpan){ (const char *) &piece->id, sizeof piece->id }, (guint64) piece->pid);
    FdId opener = fd_id_map_lookup (&openers, key);

    if (piece->opens)
      fd_id_map_insert (&openers, key, i);
    else if (opener != FD_NONE)
      fd_v8_profile_append (g_array_index (pieces, Piece, opener).profile, piece->profile);
    else
      fd_builder_warn (
          builder,
          _ ("Some JavaScript samples were left out because the start of their profile is missing."));
  }
}

static int
compare_threads_and_starts (gconstpointer a, gconstpointer b)
{
  const Piece *first = a;
  const Piece *second = b;
  gint64 first_start = fd_v8_profile_get_start (first->profile);
  gint64 second_start = fd_v8_profile_get_start (second->profile);

  if (first->pid != second->pid)
    return first->pid < second->pid ? -1 : 1;
  if (first->tid != second->tid)
    return first->tid < second->tid ? -1 : 1;
  return (first_start > second_start) - (first_start < second_start);
}

/* Two profilers can watch one thread at once. The one that started later counts only once the other stops. */
static void
add_embedded_profiles (GArray *pieces, FdBuilder *builder)
{
  FdId last_thread = FD_NONE;
  gint64 covered = G_MININT64;

  join_pieces (pieces, builder);
  g_array_sort (pieces, compare_threads_and_starts);
  for (guint i = 0; i < pieces->len; i++) {
    const Piece *piece = &g_array_index (pieces, Piece, i);

    if (piece->opens) {
      FdId thread = fd_builder_thread (builder, piece->pid, piece->tid);

      covered =
          fd_v8_profile_add_samples (piece->profile, thread, thread == last_thread ? covered : G_MININT64);
      last_thread = thread;
    }
  }
}

/* What we use of one trace event. It is filled again for each, so that none costs an allocation. */
typedef struct {
  FdBuilder *builder;

  char phase;
  GString *name;
  gint64 time, duration, thread_duration; /* Nanoseconds, or FD_NO_TIME. */
  gint64 pid, tid, id;
  GString *pid_text, *tid_text; /* Empty where the id is a number. */

  /* From its arguments. */
  GString *given_name;
  GString *file;
  gint64 line;
  FdV8Profile *profile; /* Or NULL. It may be stolen. */
} Event;

static Event *
event_new (FdBuilder *builder)
{
  Event *self = g_new0 (Event, 1);

  self->builder = builder;
  self->name = g_string_new (NULL);
  self->pid_text = g_string_new (NULL);
  self->tid_text = g_string_new (NULL);
  self->given_name = g_string_new (NULL);
  self->file = g_string_new (NULL);
  return self;
}

static void
event_free (Event *self)
{
  g_string_free (self->name, TRUE);
  g_string_free (self->pid_text, TRUE);
  g_string_free (self->tid_text, TRUE);
  g_string_free (self->given_name, TRUE);
  g_string_free (self->file, TRUE);
  g_clear_pointer (&self->profile, fd_v8_profile_free);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Event, event_free)

static void
reset (Event *self)
{
  self->phase = '\0';
  self->time = self->duration = self->thread_duration = FD_NO_TIME;
  self->pid = self->tid = self->id = self->line = 0;
  self->name->len = self->pid_text->len = self->tid_text->len = self->given_name->len = self->file->len = 0;
  g_clear_pointer (&self->profile, fd_v8_profile_free);
}

/* The arguments may come before the event's name, so they are read on the chance that they are needed. */
static void
read_data (Event *self, FdJson *json)
{
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (!fd_json_key_is (json, "cpuProfile") && !fd_json_key_is (json, "timeDeltas") &&
        !fd_json_key_is (json, "startTime"))
      continue;
    if (self->profile == NULL)
      self->profile = fd_v8_profile_new (self->builder);
    fd_v8_profile_read_member (self->profile, json);
  }
}

static void
read_arguments (Event *self, FdJson *json)
{
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "name"))
      fd_json_copy_text (json, self->given_name);
    else if (fd_json_key_is (json, "filename"))
      fd_json_copy_text (json, self->file);
    else if (fd_json_key_is (json, "line"))
      self->line = fd_json_integer (json, 0);
    else if (fd_json_key_is (json, "data"))
      read_data (self, json);
  }
}

static gint64
read_owner (const FdJson *json, GString *text)
{
  gint64 id = fd_json_id (fd_json_text (json));

  if (id < 0)
    fd_json_copy_text (json, text);
  return id;
}

static void
read_event_member (Event *self, FdJson *json)
{
  if (fd_json_key_is (json, "name"))
    fd_json_copy_text (json, self->name);
  else if (fd_json_key_is (json, "ph") && fd_json_text (json).length == 1)
    self->phase = fd_json_text (json).data[0];
  else if (fd_json_key_is (json, "ts"))
    self->time = fd_json_time (json, FD_NS_PER_US);
  else if (fd_json_key_is (json, "pid"))
    self->pid = read_owner (json, self->pid_text);
  else if (fd_json_key_is (json, "tid"))
    self->tid = read_owner (json, self->tid_text);
  else if (fd_json_key_is (json, "dur"))
    self->duration = fd_json_time (json, FD_NS_PER_US);
  else if (fd_json_key_is (json, "tdur"))
    self->thread_duration = fd_json_time (json, FD_NS_PER_US);
  else if (fd_json_key_is (json, "id"))
    self->id = fd_json_id (fd_json_text (json));
  else if (fd_json_key_is (json, "id2"))
    for (FdJsonCursor scope = fd_json_members (json); fd_json_next (&scope);)
      self->id = fd_json_id (fd_json_text (json));
  else if (fd_json_key_is (json, "args"))
    read_arguments (self, json);
}

/* Reads the object at hand. Returns FALSE if it was cut short. */
static gboolean
read_event (Event *self, FdJson *json)
{
  reset (self);
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);)
    read_event_member (self, json);
  return !fd_json_is_used_up (json);
}

/* The members "stackFrames" and "samples" of a trace, which Hermes writes. */
typedef struct {
  FdBuilder *builder;
  FdFrameTree *tree;
  GPtrArray *ticks; /* An array of FdTick for each of the builder's threads. */
} StackSamples;

static void
read_frame (StackSamples *self, FdJson *json, GString *name)
{
  gint64 id = fd_json_id (json->at->key);
  FdFunctionInfo info = { .kind = FD_FUNCTION_NATIVE };

  g_string_truncate (name, 0);
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "name"))
      fd_json_copy_text (json, name);
    else if (fd_json_key_is (json, "parent") && fd_json_text (json).length > 0)
      fd_frame_tree_link (self->tree, id, fd_json_id (fd_json_text (json)));
    else if (fd_json_key_is (json, "category") && fd_span_is (fd_json_text (json), "JavaScript"))
      info.kind = FD_FUNCTION_SCRIPT;
  }
  info.name = fd_span (name->str);
  fd_frame_tree_add (self->tree, id, fd_builder_frame (self->builder, &info, 0));
}

static void
read_stack_frames (StackSamples *self, FdJson *json)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (FdJsonCursor frame = fd_json_members (json); fd_json_next (&frame);)
    read_frame (self, json, name);
}

static void
read_sample (StackSamples *self, FdJson *json)
{
  FdTick tick = { FD_NO_TIME, 0 };
  gint64 pid = 0;
  gint64 tid = 0;

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "ts"))
      tick.time = fd_json_time (json, FD_NS_PER_US);
    else if (fd_json_key_is (json, "sf"))
      tick.node = fd_json_id (fd_json_text (json));
    else if (fd_json_key_is (json, "pid"))
      pid = fd_json_id (fd_json_text (json));
    else if (fd_json_key_is (json, "tid"))
      tid = fd_json_id (fd_json_text (json));
  }
  if (tick.time == FD_NO_TIME || fd_json_is_used_up (json))
    return;

  FdId thread = fd_builder_thread (self->builder, pid, tid);
  while (self->ticks->len <= thread)
    g_ptr_array_add (self->ticks, g_array_new (FALSE, FALSE, sizeof (FdTick)));
  g_array_append_val (g_ptr_array_index (self->ticks, thread), tick);
}

static void
read_stack_samples (StackSamples *self, FdJson *json)
{
  for (FdJsonCursor sample = fd_json_elements (json); fd_json_next (&sample);)
    read_sample (self, json);
}

static void
add_stack_samples (StackSamples *self)
{
  for (FdId thread = 0; thread < self->ticks->len; thread++)
    fd_ticks_add (g_ptr_array_index (self->ticks, thread), G_MININT64, self->tree, self->builder, thread);
}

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
  StackSamples stack_samples;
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
thread_of (Trace *self, const Event *event)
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
location_of (Trace *self, const Event *event)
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
add_whole_slice (Trace *self, const Event *event)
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
add_asynchronous_edge (Trace *self, const Event *event)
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
add_slice_event (Trace *self, const Event *event)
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
add_metadata (Trace *self, const Event *event)
{
  FdId thread = thread_of (self, event);

  if (fd_span_is (span_of (event->name), "thread_name"))
    fd_builder_name_thread (self->builder, thread, span_of (event->given_name));
  else if (fd_span_is (span_of (event->name), "process_name"))
    fd_builder_name_process (self->builder, event->pid, span_of (event->given_name));
}

static void
add_piece (Trace *self, Event *event)
{
  FdSpan name = span_of (event->name);
  gboolean opens = fd_span_is (name, "Profile") || fd_span_is (name, "CpuProfile");

  if (opens || fd_span_is (name, "ProfileChunk")) {
    Piece piece = {
      event->time, event->pid, event->tid, event->id, opens, g_steal_pointer (&event->profile)
    };

    piece.profile = piece.profile ? piece.profile : fd_v8_profile_new (self->builder);
    g_array_append_val (self->pieces, piece);
  }
}

static gboolean
is_slice_phase (char phase)
{
  return phase == 'X' || phase == 'B' || phase == 'E' || phase == 'b' || phase == 'e' || phase == 'S' ||
         phase == 'F';
}

static void
read_events (Trace *self, FdJson *json)
{
  g_autoptr (Event) event = event_new (self->builder);

  for (FdJsonCursor element = fd_json_elements (json); fd_json_next (&element) && read_event (event, json);) {
    self->n_events += event->phase != '\0';
    if (is_slice_phase (event->phase))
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
      read_stack_frames (&self->stack_samples, json);
    else if (fd_json_key_is (json, "samples"))
      read_stack_samples (&self->stack_samples, json);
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
  add_embedded_profiles (self->pieces, self->builder);
  add_stack_samples (&self->stack_samples);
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
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  g_autoptr (FdFrameTree) tree = fd_frame_tree_new (builder);
  g_autoptr (GPtrArray) ticks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_auto (FdIdMap) labels = { 0 };
  g_auto (FdIdMap) summaries = { 0 };
  g_autoptr (GArray) beginnings = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Beginning)), 1);
  g_auto (FdIdMap) open = { 0 };
  Trace self = { builder,    slices,     pieces, { builder, tree, ticks }, &labels,
                 &summaries, beginnings, &open,  .thread = FD_NONE };

  /* The format allows a bare array never to be closed, so that its writer can just append. */
  gboolean is_bare = json->at->type == FD_JSON_ARRAY;

  g_array_set_clear_func (pieces, clear_piece);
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
