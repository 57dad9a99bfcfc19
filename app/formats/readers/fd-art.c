/* ART's and Dalvik's method traces. A classic one is a summary and then records; a streaming one has names
 * among its records and the summary last; the newest are packets. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/input/fd-input.h"
#include "formats/input/fd-protobuf.h"
#include "model/fd-builder.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <math.h>

/* The low bits of a word that also holds a method or a time. An entry has none of them set. */
#define ACTION_BITS 2
#define ACTION_MASK G_GUINT64_CONSTANT (3)

/* For an exit that does not say which method it leaves. */
#define ANY_METHOD G_MAXUINT64

typedef struct {
  guint32 thread;
  gboolean is_entry;
  guint64 method;
  gint64 time;
  gint64 cpu_time; /* Only in a trace with two clocks. */
} Record;

/* How far up an exit looks for its method, so that stray exits on a very deep stack stay cheap. */
#define MAX_UNWIND 1024

typedef struct {
  gint64 time, cpu_time;
  FdId location; /* FD_NONE for an exit. */
} Edge;

typedef struct {
  guint32 id;
  char *name;
  GArray *edges;
  GArray *open;     /* The locations of the calls that were entered and not yet left. */
  GArray *revealed; /* The locations of those that were left and never entered, innermost first. */
} Thread;

typedef enum {
  IN_KEYS,
  IN_THREADS,
  IN_METHODS,
} Part;

/* Collects a method trace's records. They go to the builder only at the end, because an exit without an
 * entry reveals a frame that was there from the start, and because the clock may be named last. */
typedef struct {
  FdBuilder *builder;
  GArray *threads;
  FdIdMap threads_by_id;
  FdIdMap locations; /* By method. */
  Part part;         /* Of the summary. */
  guint64 pid;
  guint64 n_records, n_promised; /* The second is 0 if the summary does not say. */
  FdId cpu_metric;               /* Of the second clock, if there is one. */
  gboolean counts_cpu_time;      /* What a lone clock does. */
} Calls;

static void
thread_clear (gpointer data)
{
  Thread *thread = data;

  g_free (thread->name);
  g_array_unref (thread->edges);
  g_array_unref (thread->open);
  g_array_unref (thread->revealed);
}

static void
calls_clear (Calls *self)
{
  g_array_unref (self->threads);
  fd_id_map_clear (&self->threads_by_id);
  fd_id_map_clear (&self->locations);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Calls, calls_clear)

static Thread *
thread_of (Calls *self, guint32 id)
{
  FdId index = fd_id_map_lookup (&self->threads_by_id, id);

  if (index == FD_NONE) {
    Thread thread = { id, NULL, g_array_new (FALSE, FALSE, sizeof (Edge)),
                      g_array_new (FALSE, FALSE, sizeof (FdId)), g_array_new (FALSE, FALSE, sizeof (FdId)) };

    index = self->threads->len;
    g_array_append_val (self->threads, thread);
    fd_id_map_insert (&self->threads_by_id, id, index);
  }
  return &g_array_index (self->threads, Thread, index);
}

static FdId
location_of (Calls *self, guint64 method)
{
  FdId location = fd_id_map_lookup (&self->locations, method);

  if (location == FD_NONE) {
    location = fd_builder_reserve_location (self->builder);
    fd_id_map_insert (&self->locations, method, location);
  }
  return location;
}

/* How many of the open calls an exit ends; none if its method is not among them. */
static guint
count_ended (Calls *self, GArray *open, guint64 method)
{
  for (guint n = 1; n <= MIN (open->len, MAX_UNWIND); n++)
    if (method == ANY_METHOD || g_array_index (open, FdId, open->len - n) == location_of (self, method))
      return n;
  return 0;
}

static void
add_record (Calls *self, const Record *record)
{
  Thread *thread = thread_of (self, record->thread);
  Edge edge = { record->time, record->cpu_time, FD_NONE };
  guint n_edges = 1;

  self->n_records++;
  if (record->is_entry) {
    edge.location = location_of (self, record->method);
    g_array_append_val (thread->open, edge.location);
  } else if (thread->open->len == 0) {
    FdId location = location_of (self, record->method);

    g_array_append_val (thread->revealed, location);
  } else {
    n_edges = count_ended (self, thread->open, record->method);
    g_array_set_size (thread->open, thread->open->len - n_edges);
  }
  while (n_edges-- > 0)
    g_array_append_val (thread->edges, edge);
}

/* Whether there were fewer records than the summary promised. */
static gboolean
lacks_records (Calls *self)
{
  return self->n_records < self->n_promised;
}

/* Whether a record of this thread may come next: the summary has promised more, or the thread is known. */
static gboolean
expects_thread (Calls *self, guint32 thread)
{
  return self->n_promised == 0 || lacks_records (self) ||
         fd_id_map_lookup (&self->threads_by_id, thread) != FD_NONE;
}

static void
name_thread (Calls *self, guint32 thread, FdSpan name)
{
  Thread *known = thread_of (self, thread);

  g_free (known->name);
  known->name = fd_span_to_string (name);
}

/* `description` is the class, method, signature, source file and perhaps line, with tabs between them. */
static void
name_method (Calls *self, guint64 method, FdSpan description)
{
  g_autofree char *class = fd_span_to_string (fd_span_take_until (&description, '\t'));
  g_autofree char *member = fd_span_to_string (fd_span_take_until (&description, '\t'));
  g_autofree char *name = g_strconcat (class, ".", member, NULL);
  FdFunctionInfo info = { .name = fd_span (name), .kind = FD_FUNCTION_MANAGED };

  /* Overloads are one function, as they are in the sampling profilers' traces. */
  fd_span_take_until (&description, '\t');
  info.file = fd_span_trim (fd_span_take_until (&description, '\t'));
  fd_builder_name_location (self->builder, location_of (self, method),
                            fd_builder_function (self->builder, &info), 0);
}

/* A method's id in hexadecimal, a tab, and its description. */
static void
read_method_line (Calls *self, FdSpan line)
{
  FdSpan id = fd_span_take_until (&line, '\t');
  guint64 method = 0;

  if (fd_span_to_unsigned (fd_span_skip (id, fd_span_has_prefix (id, "0x") ? 2 : 0), 16, &method))
    name_method (self, method, line);
}

static void
read_key (Calls *self, FdSpan line)
{
  FdSpan value = line;
  FdSpan key = fd_span_take_until (&value, '=');

  if (fd_span_is (line, "clock=thread-cpu"))
    self->counts_cpu_time = TRUE;
  else if (fd_span_is (line, "data-file-overflow=true"))
    fd_builder_mark_cut_short (self->builder,
                               _ ("The trace buffer filled up, so the end of the run is missing."));
  else if (fd_span_is (key, "pid"))
    fd_span_to_unsigned (value, 10, &self->pid);
  else if (fd_span_is (key, "num-method-calls"))
    fd_span_to_unsigned (value, 10, &self->n_promised);
}

/* Whole lines of the text that runs from "*version" to "*end". */
static void
read_summary (Calls *self, FdSpan lines)
{
  while (lines.length > 0) {
    FdSpan line = fd_span_take_until (&lines, '\n');
    guint64 thread = 0;

    if (fd_span_has_prefix (line, "*"))
      self->part = fd_span_is (line, "*threads")   ? IN_THREADS
                   : fd_span_is (line, "*methods") ? IN_METHODS
                                                   : IN_KEYS;
    else if (self->part == IN_KEYS)
      read_key (self, line);
    else if (self->part == IN_METHODS)
      read_method_line (self, line);
    else if (fd_span_to_unsigned (fd_span_take_until (&line, '\t'), 10, &thread))
      name_thread (self, (guint32) thread, line);
  }
}

/* The builder makes no sample where the wall clock stood still, but the CPU clock may have moved. */
static void
add_cpu_time (Calls *self, FdId thread, FdId sample, FdId stack, const Edge *from, const Edge *to)
{
  if (stack == FD_ROOT || to->cpu_time <= from->cpu_time)
    return;
  if (sample == FD_NONE)
    sample = fd_builder_add_sample (self->builder, stack, thread, to->time);
  fd_builder_add_weight (self->builder, sample, self->cpu_metric,
                         (double) ((guint64) to->cpu_time - (guint64) from->cpu_time));
}

static void
replay (Calls *self, const Thread *thread)
{
  FdBuilder *builder = self->builder;
  FdId id = fd_builder_thread (builder, (gint64) self->pid, thread->id);
  const Edge *edges = &g_array_index (thread->edges, Edge, 0);
  g_autofree FdId *stacks = g_new0 (FdId, thread->edges->len + 1); /* By depth. */
  guint depth = 0;

  fd_builder_name_thread (builder, id, fd_span (thread->name));
  for (guint i = 0; i < thread->edges->len; i++) {
    FdId location = edges[i].location;
    FdId sample = location != FD_NONE ? fd_builder_enter (builder, id, edges[i].time, location)
                                      : fd_builder_leave (builder, id, edges[i].time);

    if (i > 0)
      add_cpu_time (self, id, sample, stacks[depth], &edges[i - 1], &edges[i]);
    depth = location != FD_NONE ? depth + 1 : depth - 1;
    if (location != FD_NONE)
      stacks[depth] = fd_builder_push (builder, stacks[depth - 1], location);
  }
}

static void
enter_revealed_frames (Thread *thread)
{
  guint n = thread->revealed->len;
  g_autofree Edge *entries = g_new (Edge, n);

  for (guint i = 0; i < n; i++) {
    entries[i] = g_array_index (thread->edges, Edge, 0);
    entries[i].location = g_array_index (thread->revealed, FdId, n - 1 - i);
  }
  g_array_prepend_vals (thread->edges, entries, n);
}

static FdId
add_clock (FdBuilder *builder, gboolean counts_cpu_time)
{
  return fd_builder_metric (builder, fd_span (counts_cpu_time ? "thread-cpu" : "wall"), FD_UNIT_NS,
                            FD_MEASURE_TIMED);
}

static void
finish_calls (Calls *self, gboolean has_two_clocks)
{
  if (has_two_clocks)
    self->cpu_metric = add_clock (self->builder, TRUE);
  fd_builder_time_calls (self->builder, add_clock (self->builder, !has_two_clocks && self->counts_cpu_time));

  for (guint i = 0; i < self->threads->len; i++) {
    Thread *thread = &g_array_index (self->threads, Thread, i);

    enter_revealed_frames (thread);
    if (thread->edges->len > 0)
      replay (self, thread);
  }
}

/* Two layouts of records share the same version numbers. Android 16 begins a record with its method; later
 * runtimes begin with the ticks of a counter, and name no method at an exit. */

/* clang-format off */
enum { START_TICKS_AT = 14, FREQUENCY_AT = 22 };
enum { PACKET_THREAD, PACKET_METHOD, PACKET_RECORDS, PACKET_SUMMARY };
/* clang-format on */

/* A packet of records. They are kept until the end, because one packet alone may fit both layouts. */
typedef struct {
  guint64 offset;
  guint32 thread;
  guint64 n_records;
  FdSpan records;
} Block;

typedef struct {
  Calls *calls;
  GArray *blocks;
  GStringChunk *records;
  gboolean has_two_clocks, ticks_come_first, has_summary;
  guint64 start_ticks, frequency;
} Packets;

/* Each number is a step from the last of its kind in the packet. */
typedef struct {
  guint64 word, time, cpu_time, method;
} Sums;

static gboolean
add_step (FdSpan *rest, gboolean is_signed, guint64 *sum)
{
  gsize length = rest->length;
  guint64 step = 0;

  if (!fd_protobuf_take_varint (rest, &step))
    return FALSE;

  gsize n_bits = 7 * (length - rest->length);
  if (is_signed && n_bits < 64 && step >> (n_bits - 1))
    step |= G_MAXUINT64 << n_bits;
  *sum += step;
  return TRUE;
}

static gint64
time_of_word (const Packets *self, guint64 word)
{
  gint64 ticks = (gint64) (word - (self->start_ticks << ACTION_BITS)) >> ACTION_BITS;

  return self->frequency > 0 ? llround ((double) ticks * FD_NS_PER_S / (double) self->frequency) : ticks;
}

static gboolean
take_record (const Packets *self, FdSpan *rest, Sums *sums, Record *record)
{
  if (!add_step (rest, TRUE, &sums->word) ||
      (!self->ticks_come_first && !add_step (rest, FALSE, &sums->time)) ||
      (self->has_two_clocks && !add_step (rest, FALSE, &sums->cpu_time)))
    return FALSE;

  record->is_entry = (sums->word & ACTION_MASK) == 0;
  record->cpu_time = (gint64) sums->cpu_time;
  if (!self->ticks_come_first) {
    record->time = (gint64) sums->time;
    record->method = sums->word & ~ACTION_MASK;
    return TRUE;
  }
  if (record->is_entry && !add_step (rest, TRUE, &sums->method))
    return FALSE;
  record->time = time_of_word (self, sums->word);
  record->method = record->is_entry ? sums->method : ANY_METHOD;
  return TRUE;
}

static gboolean
fits_layout (const Packets *self, Block block)
{
  Record record;

  for (Sums sums = { 0 }; block.n_records > 0 && take_record (self, &block.records, &sums, &record);)
    block.n_records--;
  return block.n_records == 0 && block.records.length == 0;
}

/* The offset of the first block that does not fit the layout, or 0. */
static guint64
find_misfit (const Packets *self)
{
  for (guint i = 0; i < self->blocks->len; i++)
    if (!fits_layout (self, g_array_index (self->blocks, Block, i)))
      return g_array_index (self->blocks, Block, i).offset;
  return 0;
}

static gboolean
fail_at (guint64 offset, GError **error)
{
  return fd_fail (error, FD_ERROR_DAMAGED, _ ("the record at byte %lu is damaged"), (unsigned long) offset);
}

static gboolean
add_records (Packets *self, GError **error)
{
  self->ticks_come_first = self->frequency > 0 || find_misfit (self) != 0;

  guint64 misfit = find_misfit (self);
  if (misfit != 0)
    return fail_at (misfit, error);

  for (guint i = 0; i < self->blocks->len; i++) {
    Block block = g_array_index (self->blocks, Block, i);
    Record record = { .thread = block.thread };

    for (Sums sums = { 0 }; take_record (self, &block.records, &sums, &record);)
      add_record (self->calls, &record);
  }
  return TRUE;
}

static void
keep_block (Packets *self, FdInput *input, guint64 offset)
{
  Block block = { .offset = offset, .thread = (guint32) fd_bytes_read_number (input, 4) };

  block.n_records = fd_bytes_read_number (input, 3);
  block.records = fd_bytes_read_sized (input, 4);
  block.records.data =
      g_string_chunk_insert_len (self->records, block.records.data, (gssize) block.records.length);
  if (block.records.length > 0)
    g_array_append_val (self->blocks, block);
}

static gboolean
read_packet (Packets *self, FdInput *input, GError **error)
{
  guint64 offset = fd_input_get_offset (input);
  guint64 kind = fd_bytes_read_number (input, 1);

  if (kind == PACKET_THREAD) {
    guint32 thread = (guint32) fd_bytes_read_number (input, 4);

    name_thread (self->calls, thread, fd_bytes_read_sized (input, 2));
  } else if (kind == PACKET_METHOD) {
    guint64 method = fd_bytes_read_number (input, 8);

    name_method (self->calls, method, fd_bytes_read_sized (input, 2));
  } else if (kind == PACKET_SUMMARY) {
    read_summary (self->calls, fd_bytes_read_sized (input, 2));
    self->has_summary = TRUE;
  } else if (kind == PACKET_RECORDS) {
    keep_block (self, input, offset);
  } else {
    return fail_at (offset, error);
  }
  return TRUE;
}

/* Versions 4 and 5. `header` has been taken from the input, and is used before anything more is. */
static gboolean
read_packets (FdInput *input, FdSpan header, gboolean has_two_clocks, Calls *calls, GError **error)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  g_autoptr (GStringChunk) records = g_string_chunk_new (FD_MIB);
  Packets self = { calls,
                   blocks,
                   records,
                   has_two_clocks,
                   .start_ticks = fd_bytes_number (header, START_TICKS_AT, 8),
                   .frequency = fd_bytes_number (header, FREQUENCY_AT, 8) };

  while (fd_input_peek (input, 1).length > 0)
    if (!read_packet (&self, input, error))
      return FALSE;
  if (!self.has_summary)
    fd_input_mark_cut_short (input);
  return add_records (&self, error);
}

#define MAGIC "SLOW"
#define STREAMING 0xf0U

/* clang-format off */
enum { VERSION_AT = 4, HEADER_SIZE_AT = 6, RECORD_SIZE_AT = 16, SMALLEST_HEADER = 16, USUAL_HEADER = 32 };
enum { VERSION_1_RECORD = 9, ONE_CLOCK_RECORD = 10, TWO_CLOCK_RECORD = 14 };
enum { FIRST_PACKET_VERSION = 4, TWO_CLOCK_PACKET_VERSION };
enum { NOTE_METHOD = 1, NOTE_THREAD, NOTE_SUMMARY };
/* clang-format on */

typedef struct {
  Calls *calls;
  gsize record_size;
  gboolean is_streaming;
  guint64 *last_times; /* Two for each thread id, in microseconds. */
} Records;

/* Times have 32 bits, which last for 71 minutes. */
static gint64
take_time (FdSpan *rest, guint64 *last)
{
  guint64 time = (*last & ~(guint64) G_MAXUINT32) | fd_bytes_take_number (rest, 4);

  *last = time + G_MAXINT32 < *last ? time + G_MAXUINT32 + 1 : time;
  return (gint64) (*last * FD_NS_PER_US);
}

static guint32
take_thread (const Records *self, FdSpan *rest)
{
  return (guint32) fd_bytes_take_number (rest, self->record_size == VERSION_1_RECORD ? 1 : 2);
}

static void
read_record (Records *self, FdSpan rest)
{
  Record record = { .thread = take_thread (self, &rest) };
  guint64 word = fd_bytes_take_number (&rest, 4);
  guint64 *last_times = &self->last_times[2 * (gsize) record.thread];

  record.is_entry = (word & ACTION_MASK) == 0;
  record.method = word & ~ACTION_MASK;
  if (self->record_size >= TWO_CLOCK_RECORD)
    record.cpu_time = take_time (&rest, &last_times[1]);
  record.time = take_time (&rest, &last_times[0]);
  add_record (self->calls, &record);
}

/* What a streaming trace has in place of a record of thread 0. Returns its kind. */
static guint64
read_note (Records *self, FdInput *input)
{
  fd_bytes_read_number (input, 2);

  guint64 kind = fd_bytes_read_number (input, 1);
  if (kind == NOTE_METHOD) {
    read_method_line (self->calls, fd_bytes_read_sized (input, 2));
  } else if (kind == NOTE_THREAD) {
    guint32 thread = (guint32) fd_bytes_read_number (input, 2);

    name_thread (self->calls, thread, fd_bytes_read_sized (input, 2));
  } else if (kind == NOTE_SUMMARY) {
    read_summary (self->calls, fd_bytes_read_sized (input, 4));
  }
  return kind;
}

static gboolean
read_records (Records *self, FdInput *input, GError **error)
{
  for (FdSpan next; (next = fd_input_peek (input, 3)).length > 0;) {
    guint64 offset = fd_input_get_offset (input);

    if (self->is_streaming && next.length == 3 && fd_bytes_number (next, 0, 2) == 0) {
      guint64 kind = read_note (self, input);

      if (kind == NOTE_SUMMARY)
        return TRUE;
      if (kind != NOTE_METHOD && kind != NOTE_THREAD)
        return fail_at (offset, error);
    } else if (!expects_thread (self->calls, take_thread (self, &next))) {
      return TRUE;
    } else if (fd_input_take (input, self->record_size, &next)) {
      read_record (self, next);
    }
  }
  if (self->is_streaming || lacks_records (self->calls))
    fd_input_mark_cut_short (input);
  return TRUE;
}

static gsize
record_size_of (FdSpan header, guint version)
{
  if (version < 3)
    return version == 1 ? VERSION_1_RECORD : ONE_CLOCK_RECORD;
  return fd_bytes_number (header, RECORD_SIZE_AT, 2) == ONE_CLOCK_RECORD
             ? ONE_CLOCK_RECORD
             : MAX (TWO_CLOCK_RECORD, fd_bytes_number (header, RECORD_SIZE_AT, 2));
}

static gboolean
read_binary_part (FdInput *input, Calls *calls, gboolean *has_two_clocks, GError **error)
{
  FdSpan header = fd_input_peek (input, USUAL_HEADER);
  guint flagged_version = (guint) fd_bytes_number (header, VERSION_AT, 2);
  guint version = flagged_version & ~STREAMING;
  guint64 header_size =
      version < FIRST_PACKET_VERSION ? fd_bytes_number (header, HEADER_SIZE_AT, 2) : USUAL_HEADER;

  if (!fd_span_has_prefix (header, MAGIC) || header_size < SMALLEST_HEADER ||
      !fd_input_take (input, header_size, &header))
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the header of the records is missing or damaged"));
  if (version == 0 || version > TWO_CLOCK_PACKET_VERSION)
    return fd_fail (error, FD_ERROR_FORMAT, _ ("version %u of this format is not supported"), version);

  *has_two_clocks = version == TWO_CLOCK_PACKET_VERSION;
  if (version >= FIRST_PACKET_VERSION)
    return read_packets (input, header, *has_two_clocks, calls, error);

  g_autofree guint64 *last_times = g_new0 (guint64, 2 * ((gsize) G_MAXUINT16 + 1));
  Records records = { calls, record_size_of (header, version), flagged_version != version, last_times };

  *has_two_clocks = records.record_size >= TWO_CLOCK_RECORD;
  return read_records (&records, input, error);
}

static gboolean
read_art (FdInput *input, FdBuilder *builder, GError **error)
{
  g_auto (Calls) calls = { builder, .threads = g_array_new (FALSE, FALSE, sizeof (Thread)) };
  gboolean has_two_clocks = FALSE;

  g_array_set_clear_func (calls.threads, thread_clear);
  if (fd_span_is (fd_input_peek (input, 1), "*"))
    for (FdSpan line; fd_input_next_line (input, &line) && !fd_span_is (line, "*end");)
      read_summary (&calls, line);

  if (!read_binary_part (input, &calls, &has_two_clocks, error))
    return FALSE;
  finish_calls (&calls, has_two_clocks);
  fd_reader_warn_of_rest (input, builder, TRUE);
  return TRUE;
}

/* Text may begin with "SLOW" too, but never has the version's zero byte. */
static gboolean
probe_art (FdSpan head)
{
  return fd_span_has_prefix (head, "*version\n") ||
         (fd_span_has_prefix (head, MAGIC) && head.length > HEADER_SIZE_AT &&
          head.data[VERSION_AT + 1] == '\0');
}

const FdReader fd_art_reader = {
  .id = "art",
  .name = N_ ("Android method trace"),
  .version = 1,
  .probe = probe_art,
  .read = read_art,
};
