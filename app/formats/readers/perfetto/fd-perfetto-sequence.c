#include "formats/readers/perfetto/fd-perfetto-sequence.h"

#include "formats/input/fd-protobuf.h"
#include "formats/readers/perfetto/fd-perfetto-clocks.h"

#define TABLE_BITS 6
#define CHUNK_SIZE 1024

/* clang-format off */
enum { ENTRY_ID = 1, ENTRY_TEXT };
enum { DEFAULT_TRACK_EVENT = 11, DEFAULT_PERF_SAMPLE = 12, DEFAULT_CLOCK = 58, DEFAULT_STACK_SAMPLE = 100 };
enum { TRACK_EVENT_TRACK = 11 };
enum { PERF_SAMPLE_TIMEBASE = 1 };
enum { STACK_SAMPLE_COUNTER = 2 };
/* clang-format on */

FdPerfettoSequence *
fd_perfetto_sequence_new (guint32 id)
{
  FdPerfettoSequence *self = g_new0 (FdPerfettoSequence, 1);

  self->id = id;
  self->thread = FD_NONE;
  fd_perfetto_sequence_clear (self);
  return self;
}

void
fd_perfetto_sequence_free (FdPerfettoSequence *self)
{
  fd_perfetto_sequence_clear (self);
  g_clear_pointer (&self->heap_samples, g_array_unref);
  g_free (self);
}

void
fd_perfetto_sequence_clear (FdPerfettoSequence *self)
{
  g_clear_pointer (&self->messages, g_string_chunk_free);
  g_clear_pointer (&self->entries, g_array_unref);
  fd_id_map_clear (&self->entries_by_id);
  fd_perfetto_sequence_set_defaults (self, FD_NO_SPAN);
}

/* A copy that lasts until the sequence is cleared. */
static FdSpan
keep (FdPerfettoSequence *self, FdSpan message)
{
  if (message.length == 0)
    return FD_NO_SPAN;
  if (self->messages == NULL)
    self->messages = g_string_chunk_new (CHUNK_SIZE);
  return (FdSpan){ g_string_chunk_insert_len (self->messages, message.data, (gssize) message.length),
                   message.length };
}

static FdProtobuf
find_default (FdSpan defaults, guint32 payload, guint32 field)
{
  return fd_protobuf_find (fd_protobuf_find (defaults, payload).bytes, field);
}

void
fd_perfetto_sequence_set_defaults (FdPerfettoSequence *self, FdSpan defaults)
{
  guint32 clock = (guint32) fd_protobuf_find (defaults, DEFAULT_CLOCK).value;

  self->clock = clock != 0 ? clock : FD_PERFETTO_BOOT_TIME;
  self->track = find_default (defaults, DEFAULT_TRACK_EVENT, TRACK_EVENT_TRACK).value;
  self->timebase = keep (self, find_default (defaults, DEFAULT_PERF_SAMPLE, PERF_SAMPLE_TIMEBASE).bytes);
  self->counter = keep (self, find_default (defaults, DEFAULT_STACK_SAMPLE, STACK_SAMPLE_COUNTER).bytes);
  self->count_metric = self->period_metric = FD_NONE;
}

/* Most ids are small, but some writers use hashes, so none of an id's bits is dropped. */
static guint64
key_of (FdPerfettoTable table, guint64 id)
{
  return (id << TABLE_BITS | id >> (64 - TABLE_BITS)) ^ table;
}

void
fd_perfetto_sequence_intern (FdPerfettoSequence *self, FdPerfettoTable table, FdSpan message)
{
  FdPerfettoEntry entry = { .message = keep (self, message), .resolved = FD_NONE };

  if (self->entries == NULL)
    self->entries = g_array_new (FALSE, FALSE, sizeof entry);
  fd_id_map_insert (&self->entries_by_id, key_of (table, fd_protobuf_find (message, ENTRY_ID).value),
                    self->entries->len);
  g_array_append_val (self->entries, entry);
}

void
fd_perfetto_sequence_intern_all (FdPerfettoSequence *self, FdSpan interned_data)
{
  for (FdProtobuf field = fd_protobuf (interned_data); fd_protobuf_next (&field);) {
    switch (field.number) {
    case FD_PERFETTO_EVENT_NAMES:
    case FD_PERFETTO_FUNCTION_NAMES:
    case FD_PERFETTO_FRAMES:
    case FD_PERFETTO_STACKS:
    case FD_PERFETTO_BUILD_IDS:
    case FD_PERFETTO_PATH_PIECES:
    case FD_PERFETTO_MAPPINGS:
    case FD_PERFETTO_TASKS:
    case FD_PERFETTO_COUNTERS:
      fd_perfetto_sequence_intern (self, field.number, field.bytes);
      break;
    default:
      break;
    }
  }
}

FdPerfettoEntry *
fd_perfetto_sequence_find (FdPerfettoSequence *self, FdPerfettoTable table, guint64 id)
{
  FdId index = fd_id_map_lookup (&self->entries_by_id, key_of (table, id));

  return index != FD_NONE ? &g_array_index (self->entries, FdPerfettoEntry, index) : NULL;
}

FdSpan
fd_perfetto_sequence_message (FdPerfettoSequence *self, FdPerfettoTable table, guint64 id)
{
  const FdPerfettoEntry *entry = fd_perfetto_sequence_find (self, table, id);

  return entry ? entry->message : FD_NO_SPAN;
}

FdSpan
fd_perfetto_sequence_text (FdPerfettoSequence *self, FdPerfettoTable table, guint64 id)
{
  return fd_protobuf_find (fd_perfetto_sequence_message (self, table, id), ENTRY_TEXT).bytes;
}
