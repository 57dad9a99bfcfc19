/* speedscope's JSON, which py-spy, rbspy, dotnet-trace and others write. */

#include "formats/fd-reader.h"
#include "formats/json/fd-json-probe.h"
#include "formats/json/fd-json.h"
#include "model/fd-function-traits.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  const char *name;
  const char *metric;
  FdUnit unit;
  double scale;
} Unit;

static const Unit units[] = {
  { "none", "weight", FD_UNIT_COUNT, 1 },      { "bytes", "bytes", FD_UNIT_BYTES, 1 },
  { "nanoseconds", "time", FD_UNIT_NS, 1 },    { "microseconds", "time", FD_UNIT_NS, 1e3 },
  { "milliseconds", "time", FD_UNIT_NS, 1e6 }, { "seconds", "time", FD_UNIT_NS, 1e9 },
};

typedef struct {
  double at;
  FdId location;
  gboolean opens;
} Event;

typedef struct {
  FdId location;
  FdId stack;
} OpenFrame;

/* One of the file's profiles. It is kept until its end, since its unit may come last. */
typedef struct {
  FdBuilder *builder;
  FdId thread, metric;
  const Unit *unit;
  double start, end;
  GArray *stacks, *weights, *events;
} Profile;

typedef struct {
  FdBuilder *builder;
  FdJson *json;
  FdIdMap *locations; /* By frame index. The frames may come after the profiles. */
  gsize n_frames;
  gint64 n_profiles;
  double n_timed_samples;
  GArray *n_open_by_location; /* All 0 between profiles. */
} Speedscope;

static FdId
location_of (Speedscope *self, gint64 frame)
{
  FdId location = fd_id_map_lookup (self->locations, (guint64) frame);

  if (location == FD_NONE) {
    location = fd_builder_reserve_location (self->builder);
    fd_id_map_insert (self->locations, (guint64) frame, location);
  }
  return location;
}

static void
read_frame (Speedscope *self)
{
  FdJson *json = self->json;
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) file = g_string_new (NULL);
  gint64 line = 0;

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "name"))
      fd_json_copy_text (json, name);
    else if (fd_json_key_is (json, "file"))
      fd_json_copy_text (json, file);
    else if (fd_json_key_is (json, "line"))
      line = fd_json_integer (json, 0);
  }

  FdFunctionInfo info = { .name = fd_span (name->str), .file = fd_span (file->str) };
  info.kind = fd_file_kind (info.file, FD_FUNCTION_NATIVE);
  fd_builder_name_location (self->builder, location_of (self, (gint64) self->n_frames++),
                            fd_builder_function (self->builder, &info),
                            (guint32) CLAMP (line, 0, G_MAXINT32));
}

static void
read_shared (Speedscope *self)
{
  for (FdJsonCursor member = fd_json_members (self->json); fd_json_next (&member);)
    if (fd_json_key_is (self->json, "frames"))
      for (FdJsonCursor frame = fd_json_elements (self->json); fd_json_next (&frame);)
        read_frame (self);
}

static void
read_stack (Speedscope *self, GArray *stacks)
{
  FdId stack = FD_ROOT;

  for (FdJsonCursor frame = fd_json_elements (self->json); fd_json_next (&frame);)
    stack = fd_builder_push (self->builder, stack, location_of (self, fd_json_integer (self->json, -1)));
  if (!fd_json_is_used_up (self->json))
    g_array_append_val (stacks, stack);
}

static void
read_weight (Speedscope *self, GArray *weights)
{
  double weight = fd_json_number (self->json, 0);

  g_array_append_val (weights, weight);
}

static void
read_event (Speedscope *self, GArray *events)
{
  FdJson *json = self->json;
  Event event = { .location = FD_NONE };

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "type"))
      event.opens = fd_span_is (fd_json_text (json), "O");
    else if (fd_json_key_is (json, "at"))
      event.at = fd_json_number (json, 0);
    else if (fd_json_key_is (json, "frame"))
      event.location = location_of (self, fd_json_integer (json, -1));
  }
  if (event.location != FD_NONE && !fd_json_is_used_up (json))
    g_array_append_val (events, event);
}

static void
read_list (Speedscope *self, void (*read_item) (Speedscope *, GArray *), GArray *items)
{
  for (FdJsonCursor element = fd_json_elements (self->json); fd_json_next (&element);)
    read_item (self, items);
}

static const Unit *
find_unit (FdSpan name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (fd_span_is (name, units[i].name))
      return &units[i];
  return &units[0];
}

static void
read_profile_member (Speedscope *self, Profile *profile)
{
  FdJson *json = self->json;

  if (fd_json_key_is (json, "name"))
    fd_builder_name_thread (self->builder, profile->thread, fd_json_text (json));
  else if (fd_json_key_is (json, "unit"))
    profile->unit = find_unit (fd_json_text (json));
  else if (fd_json_key_is (json, "startValue"))
    profile->start = fd_json_number (json, 0);
  else if (fd_json_key_is (json, "endValue"))
    profile->end = fd_json_number (json, 0);
  else if (fd_json_key_is (json, "samples"))
    read_list (self, read_stack, profile->stacks);
  else if (fd_json_key_is (json, "weights"))
    read_list (self, read_weight, profile->weights);
  else if (fd_json_key_is (json, "events"))
    read_list (self, read_event, profile->events);
}

static gint64
time_at (const Profile *profile, double value)
{
  return llround (CLAMP (value * profile->unit->scale, (double) -FD_LATEST_TIME, (double) FD_LATEST_TIME));
}

static FdId
add_sample (const Profile *profile, FdId stack, double at, double weight)
{
  gboolean is_time = profile->unit->unit == FD_UNIT_NS;
  FdId sample = fd_builder_add_sample (profile->builder, stack, profile->thread,
                                       is_time ? time_at (profile, at) : FD_NO_TIME);

  fd_builder_add_weight (profile->builder, sample, profile->metric, weight * profile->unit->scale);
  if (is_time)
    fd_builder_set_duration (profile->builder, sample,
                             time_at (profile, at + weight) - time_at (profile, at));
  return sample;
}

/* An empty stack is time in which the thread was idle. Returns how many samples were added. */
static guint
add_sampled (const Profile *profile)
{
  guint n = MIN (profile->stacks->len, profile->weights->len);
  guint n_added = 0;
  double at = profile->start;

  for (guint i = 0; i < n; i++) {
    FdId stack = g_array_index (profile->stacks, FdId, i);
    double weight = g_array_index (profile->weights, double, i);

    if (stack != FD_ROOT)
      n_added += add_sample (profile, stack, at, weight) != FD_NONE;
    at += weight;
  }
  fd_builder_lose_samples (profile->builder, MAX (profile->stacks->len, profile->weights->len) - n);
  return n_added;
}

static OpenFrame
innermost (const GArray *open)
{
  return open->len > 0 ? g_array_index (open, OpenFrame, open->len - 1) : (OpenFrame){ FD_NONE, FD_ROOT };
}

/* A close that names an outer frame closes all within it, and one that names no open frame is ignored. */
static void
apply_event (const Profile *profile, const Event *event, GArray *open, guint *n_open_by_location)
{
  if (event->opens) {
    OpenFrame frame = { event->location,
                        fd_builder_push (profile->builder, innermost (open).stack, event->location) };

    g_array_append_val (open, frame);
    n_open_by_location[frame.location]++;
    return;
  }
  for (FdId closed = FD_NONE; closed != event->location && n_open_by_location[event->location] > 0;) {
    closed = innermost (open).location;
    n_open_by_location[closed]--;
    g_array_set_size (open, open->len - 1);
  }
}

/* The builder's own enter and leave will not do, since these values need not be times. */
static void
add_evented (const Profile *profile, guint *n_open_by_location)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenFrame));
  const Event *events = &g_array_index (profile->events, Event, 0);
  FdId calls = fd_builder_calls_metric (profile->builder);
  double at = events[0].at;

  for (guint i = 0; i < profile->events->len; i++) {
    double next = MAX (at, i + 1 < profile->events->len ? events[i + 1].at : profile->end);

    apply_event (profile, &events[i], open, n_open_by_location);
    if (open->len > 0 && (next > at || events[i].opens))
      fd_builder_add_weight (profile->builder, add_sample (profile, innermost (open).stack, at, next - at),
                             calls, events[i].opens);
    at = next;
  }
  for (guint i = 0; i < open->len; i++)
    n_open_by_location[g_array_index (open, OpenFrame, i).location] = 0;
}

static void
add_profile (Speedscope *self, Profile *profile)
{
  gboolean is_time = profile->unit->unit == FD_UNIT_NS;
  gboolean is_evented = profile->events->len > 0;

  profile->metric = fd_builder_metric (self->builder, fd_span (profile->unit->metric), profile->unit->unit,
                                       is_time && is_evented ? FD_MEASURE_TIMED : FD_MEASURE_SUMMED);
  g_array_set_size (self->n_open_by_location, fd_builder_peek (self->builder)->n_locations);
  if (is_evented)
    add_evented (profile, &g_array_index (self->n_open_by_location, guint, 0));
  else if (is_time)
    fd_builder_set_sample_count (self->builder, profile->metric,
                                 self->n_timed_samples += add_sampled (profile));
  else
    add_sampled (profile);
}

static void
read_profile (Speedscope *self)
{
  g_autoptr (GArray) stacks = g_array_new (FALSE, FALSE, sizeof (FdId));
  g_autoptr (GArray) weights = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (Event));
  Profile profile = { .builder = self->builder,
                      .thread = fd_builder_thread (self->builder, 0, ++self->n_profiles),
                      .unit = &units[0],
                      .stacks = stacks,
                      .weights = weights,
                      .events = events };

  for (FdJsonCursor member = fd_json_members (self->json); fd_json_next (&member);)
    read_profile_member (self, &profile);

  /* In a file that was cut short, the frames that are open were not open until the end. */
  if (fd_json_is_used_up (self->json))
    profile.end = -HUGE_VAL;
  if (stacks->len > 0 || events->len > 0)
    add_profile (self, &profile);
}

static gboolean
read_speedscope (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (FdJson) json = fd_json_new (input);
  g_auto (FdIdMap) locations = { 0 };
  g_autoptr (GArray) n_open = g_array_new (FALSE, TRUE, sizeof (guint));
  Speedscope self = {
    .builder = builder, .json = json, .locations = &locations, .n_open_by_location = n_open
  };

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "shared"))
      read_shared (&self);
    else if (fd_json_key_is (json, "profiles"))
      for (FdJsonCursor profile = fd_json_elements (json); fd_json_next (&profile);)
        read_profile (&self);
  }
  if (locations.size > self.n_frames)
    fd_builder_warn (
        builder, _ ("Some frames are missing from the file’s table of frames, and are shown as [unknown]."));
  return fd_json_finish (json, 0, error);
}

static gboolean
probe_speedscope (FdSpan head)
{
  static const char *const clues[] = { ".shared.frames[]",        ".profiles[].events",
                                       ".profiles[].samples[][]", ".profiles[].weights",
                                       ".profiles[].startValue",  NULL };

  return fd_json_probe (head, clues);
}

const FdReader fd_speedscope_reader = {
  .id = "speedscope",
  .name = N_ ("speedscope profile"),
  .version = 2,
  .probe = probe_speedscope,
  .read = read_speedscope,
};
