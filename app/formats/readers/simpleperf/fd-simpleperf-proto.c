/* What `simpleperf report-sample --protobuf` writes: stacks that are already unwound and named.
 *
 * Files and threads come after all samples, so samples are kept by their ids until the end. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/input/fd-protobuf.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/simpleperf/fd-simpleperf-events.h"

#include <glib/gi18n.h>

#define MAGIC "SIMPLEPERF"
#define RESUMES G_MAXUINT32 /* In place of a sample's event: the thread got the processor back. */

/* clang-format off */
enum { RECORD_SAMPLE = 1, RECORD_LOST, RECORD_FILE, RECORD_THREAD, RECORD_META, RECORD_SWITCH };
enum { SAMPLE_TIME = 1, SAMPLE_TID, SAMPLE_FRAME, SAMPLE_COUNT, SAMPLE_EVENT };
enum { FRAME_ADDRESS = 1, FRAME_FILE, FRAME_SYMBOL };
enum { LOST_COUNT = 2 };
enum { FILE_ID = 1, FILE_PATH, FILE_NAME, FILE_MANGLED };
enum { THREAD_TID = 1, THREAD_PID, THREAD_NAME };
enum { META_EVENT = 1 };
enum { SWITCH_IS_ARRIVAL = 1, SWITCH_TIME, SWITCH_TID };
/* clang-format on */

typedef struct {
  guint64 address;
  guint32 file, symbol;
} Frame;

typedef struct {
  FdBuilder *builder;
  GPtrArray *event_names;
  GArray *frames;         /* Frame */
  FdIdMap frames_by_hash; /* Of a frame's bytes. */
  GArray *chain;          /* The frames of the sample at hand, innermost first. */
  FdTrie stacks;          /* Of indices into `frames`. */
  GArray *samples;        /* FdSimpleperfSample, whose stack is in `stacks` and whose thread is a tid. */
  FdIdMap threads;        /* By tid. */
  FdIdMap mappings;       /* By file id. */
  FdIdMap functions;      /* By file id and symbol id. */
} Proto;

static void
proto_clear (Proto *self)
{
  g_ptr_array_unref (self->event_names);
  g_array_unref (self->frames);
  g_array_unref (self->chain);
  g_array_unref (self->samples);
  fd_trie_clear (&self->stacks);
  fd_id_map_clear (&self->frames_by_hash);
  fd_id_map_clear (&self->threads);
  fd_id_map_clear (&self->mappings);
  fd_id_map_clear (&self->functions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Proto, proto_clear)

static FdId
frame_of (Proto *self, FdSpan message)
{
  guint64 hash = fd_span_hash (message, 0);
  FdId id = fd_id_map_lookup (&self->frames_by_hash, hash);

  if (id == FD_NONE) {
    Frame frame = { fd_protobuf_find (message, FRAME_ADDRESS).value,
                    (guint32) fd_protobuf_find (message, FRAME_FILE).value,
                    (guint32) fd_protobuf_find (message, FRAME_SYMBOL).value };

    id = self->frames->len;
    g_array_append_val (self->frames, frame);
    fd_id_map_insert (&self->frames_by_hash, hash, id);
  }
  return id;
}

static gboolean
read_sample (Proto *self, FdSpan message)
{
  FdSimpleperfSample sample = { .stack = FD_ROOT };
  FdProtobuf field = fd_protobuf (message);
  guint depth = 0;

  while (fd_protobuf_next (&field)) {
    if (field.number == SAMPLE_FRAME) {
      if (depth == self->chain->len)
        g_array_set_size (self->chain, depth + 1);
      g_array_index (self->chain, FdId, depth++) = frame_of (self, field.bytes);
    } else if (field.number == SAMPLE_TIME) {
      sample.time = (gint64) field.value;
    } else if (field.number == SAMPLE_TID) {
      sample.thread = (guint32) field.value;
    } else if (field.number == SAMPLE_COUNT) {
      sample.count = field.value;
    } else if (field.number == SAMPLE_EVENT) {
      sample.event = (guint32) MIN (field.value, RESUMES - 1);
    }
  }
  if (field.is_damaged)
    return FALSE;

  while (depth > 0)
    sample.stack = fd_trie_child (&self->stacks, sample.stack, g_array_index (self->chain, FdId, --depth));
  g_array_append_val (self->samples, sample);
  return TRUE;
}

static void
read_switch (Proto *self, FdSpan message)
{
  FdSimpleperfSample arrival = { .event = RESUMES,
                                 .thread = (guint32) fd_protobuf_find (message, SWITCH_TID).value,
                                 .time = (gint64) fd_protobuf_find (message, SWITCH_TIME).value };

  if (fd_protobuf_find (message, SWITCH_IS_ARRIVAL).value)
    g_array_append_val (self->samples, arrival);
}

static void
read_file (Proto *self, FdSpan message)
{
  guint32 id = (guint32) fd_protobuf_find (message, FILE_ID).value;
  FdSpan path = fd_protobuf_find (message, FILE_PATH).bytes;
  FdProtobuf name = fd_protobuf (message);
  FdProtobuf mangled = fd_protobuf (message);

  fd_id_map_insert (&self->mappings, id, fd_builder_mapping (self->builder, path, FD_NO_SPAN, 0, 0, 0));
  for (guint32 symbol = 0; fd_protobuf_next_numbered (&name, FILE_NAME); symbol++) {
    FdSpan linked = fd_protobuf_next_numbered (&mangled, FILE_MANGLED) ? mangled.bytes : FD_NO_SPAN;
    FdFunctionInfo info = fd_perf_android_function (name.bytes, linked, path);

    fd_id_map_insert (&self->functions, fd_id_pair (id, symbol), fd_builder_function (self->builder, &info));
  }
}

static void
read_thread (Proto *self, FdSpan message)
{
  guint32 tid = (guint32) fd_protobuf_find (message, THREAD_TID).value;
  guint32 pid = (guint32) fd_protobuf_find (message, THREAD_PID).value;
  FdSpan name = fd_protobuf_find (message, THREAD_NAME).bytes;

  fd_id_map_insert (&self->threads, tid, fd_builder_named_thread (self->builder, pid, tid, name));
}

static void
read_meta (Proto *self, FdSpan message)
{
  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next_numbered (&field, META_EVENT);)
    g_ptr_array_add (self->event_names, fd_span_to_string (field.bytes));
}

static gboolean
read_record (Proto *self, FdSpan record)
{
  FdProtobuf field = fd_protobuf (record);

  if (!fd_protobuf_next (&field))
    return FALSE;

  if (field.number == RECORD_SAMPLE)
    return read_sample (self, field.bytes);
  if (field.number == RECORD_SWITCH)
    read_switch (self, field.bytes);
  else if (field.number == RECORD_FILE)
    read_file (self, field.bytes);
  else if (field.number == RECORD_THREAD)
    read_thread (self, field.bytes);
  else if (field.number == RECORD_META)
    read_meta (self, field.bytes);
  else if (field.number == RECORD_LOST)
    fd_builder_lose_samples (self->builder, fd_protobuf_find (field.bytes, LOST_COUNT).value);
  return fd_protobuf_is_whole (field.bytes);
}

static FdId
location_of (Proto *self, const Frame *frame)
{
  FdLocation location = {
    .function = fd_id_map_lookup (&self->functions, fd_id_pair (frame->file, frame->symbol)),
    .mapping = FD_NONE,
  };

  if (location.function == FD_NONE) {
    location.address = frame->address;
    location.mapping = fd_id_map_lookup (&self->mappings, frame->file);
  }
  if (location.mapping != FD_NONE) {
    const char *path = fd_builder_peek (self->builder)->mappings[location.mapping].path;

    location.function = fd_perf_unnamed_function (self->builder, fd_span (path));
  }
  return fd_builder_location (self->builder, &location);
}

/* The builder's stack for each of ours. */
static FdId *
resolve_stacks (Proto *self)
{
  g_autofree FdId *locations = g_new (FdId, self->frames->len);

  for (guint i = 0; i < self->frames->len; i++)
    locations[i] = location_of (self, &g_array_index (self->frames, Frame, i));
  return fd_builder_push_trie (self->builder, &self->stacks, locations);
}

static void
add_samples (Proto *self)
{
  if (self->event_names->len == 0)
    g_ptr_array_add (self->event_names, g_strdup ("events"));

  /* Old writers have no flag for off-CPU time. Recorded alone, switches do not say when a thread came back.
   */
  g_autoptr (FdSimpleperfEvents) events =
      fd_simpleperf_events_new (self->builder, self->event_names, self->event_names->len > 1);
  g_autofree FdId *stacks = resolve_stacks (self);

  for (guint i = 0; i < self->samples->len; i++) {
    FdSimpleperfSample sample = g_array_index (self->samples, FdSimpleperfSample, i);
    FdId thread = fd_id_map_lookup (&self->threads, sample.thread);

    sample.thread = thread != FD_NONE ? thread : fd_builder_thread (self->builder, 0, sample.thread);
    sample.stack = stacks[sample.stack];
    if (sample.event == RESUMES)
      fd_simpleperf_events_resume_thread (events, sample.thread, sample.time);
    else
      fd_simpleperf_events_add_sample (events, &sample);
  }
}

static gboolean
read_records (Proto *self, FdInput *input, GError **error)
{
  FdSpan record;

  for (guint64 size;
       (size = fd_bytes_read_number (input, sizeof (guint32))) > 0 && fd_input_take (input, size, &record);)
    if (!read_record (self, record))
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("the record at byte %lu is damaged"),
                      (unsigned long) (fd_input_get_offset (input) - size));

  if (fd_input_is_cut_short (input) && self->threads.size == 0)
    fd_builder_warn (self->builder,
                     _ ("Names come last in this format, so some or all of them are missing."));
  return TRUE;
}

static gboolean
read_simpleperf_proto (FdInput *input, FdBuilder *builder, GError **error)
{
  g_auto (Proto) self = {
    .builder = builder,
    .event_names = g_ptr_array_new_with_free_func (g_free),
    .frames = g_array_new (FALSE, FALSE, sizeof (Frame)),
    .chain = g_array_new (FALSE, FALSE, sizeof (FdId)),
    .samples = g_array_new (FALSE, FALSE, sizeof (FdSimpleperfSample)),
  };

  fd_trie_init (&self.stacks);
  fd_input_consume (input, fd_input_peek (input, strlen (MAGIC)).length);

  guint version = (guint) fd_bytes_read_number (input, sizeof (guint16));
  if (version > 1)
    return fd_fail (error, FD_ERROR_FORMAT, _ ("version %u of this format is not supported"), version);
  if (!read_records (&self, input, error))
    return FALSE;
  add_samples (&self);
  fd_reader_warn_of_rest (input, builder, TRUE);
  return TRUE;
}

/* A folded stack may begin with the same word, but never has the version's zero byte. */
static gboolean
probe_simpleperf_proto (FdSpan head)
{
  return fd_span_has_prefix (head, MAGIC) && head.length > sizeof MAGIC && head.data[sizeof MAGIC] == '\0';
}

const FdReader fd_simpleperf_proto_reader = {
  .id = "simpleperf-proto",
  .name = N_ ("Simpleperf samples"),
  .version = 2,
  .probe = probe_simpleperf_proto,
  .read = read_simpleperf_proto,
};
