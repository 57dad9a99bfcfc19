/* The files of our own call recorder. Locations come out in the order of their first calls. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/readers/fd-calls-format.h"

#include <glib/gi18n.h>
#include <math.h>

/* What a record has become. */
typedef struct {
  FdCallsKind kind;
  FdId id; /* A stack or a mapping. */
  FdId thread;
  FdId sample;
} Known;

typedef struct {
  FdInput *input;
  FdBuilder *builder;
  FdCallsHeader header;
  FdId time_metric;
  GArray *known;   /* Known, by record number. */
  GArray *threads; /* FdCallsThread */
  GArray *exits;   /* The tick at which each process ended. */
  FdIdMap exit_of_process;
} Calls;

static void
calls_clear (Calls *self)
{
  g_array_unref (self->known);
  g_array_unref (self->threads);
  g_array_unref (self->exits);
  fd_id_map_clear (&self->exit_of_process);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Calls, calls_clear)

static gboolean
take_record (FdInput *input, FdCallsRecord *record)
{
  FdSpan bytes;

  if (!fd_input_take (input, sizeof *record, &bytes))
    return FALSE;
  memcpy (record, bytes.data, sizeof *record);
  return TRUE;
}

/* NULL unless an earlier record has that number and kind. */
static const Known *
look_up (const Calls *self, guint32 number, FdCallsKind kind)
{
  const Known *known = number < self->known->len ? &g_array_index (self->known, Known, number) : NULL;

  return known && known->kind == kind ? known : NULL;
}

static void
remember (Calls *self, Known known)
{
  g_array_append_val (self->known, known);
}

static void
add_ticks (Calls *self, FdId sample, guint64 ticks)
{
  fd_builder_add_weight (self->builder, sample, self->time_metric,
                         round ((double) ticks * self->header.ns_per_tick));
}

static void
add_thread (Calls *self, const FdCallsThread *record)
{
  FdId thread = fd_builder_thread (self->builder, record->pid, record->tid);

  fd_builder_name_thread (self->builder, thread,
                          (FdSpan){ record->name, strnlen (record->name, sizeof record->name) });
  fd_builder_name_process (self->builder, record->pid,
                           (FdSpan){ record->process, strnlen (record->process, sizeof record->process) });
  g_array_append_vals (self->threads, record, 1);
  remember (self, (Known){ .kind = FD_CALLS_THREAD, .id = FD_ROOT, .thread = thread });
}

static void
add_mapping (Calls *self, const FdCallsMapping *record)
{
  guint32 n_records = fd_calls_mapping_text_records (record);
  FdSpan text;

  if (!fd_input_take (self->input, (guint64) n_records * FD_CALLS_RECORD_SIZE, &text))
    return;

  g_autofree char *build_id = fd_bytes_to_hex ((FdSpan){ text.data, record->build_id_length });
  FdSpan path = { text.data + record->build_id_length, record->path_length };
  FdId mapping = fd_builder_mapping (self->builder, path, fd_span (build_id), record->start, record->end,
                                     record->offset);

  remember (self, (Known){ .kind = FD_CALLS_MAPPING, .id = mapping });
  g_array_set_size (self->known, self->known->len + n_records);
}

static gboolean
add_path (Calls *self, const FdCallsPath *record)
{
  const Known *mapping = look_up (self, record->mapping, FD_CALLS_MAPPING);
  const Known *parent = look_up (self, record->parent, FD_CALLS_PATH);

  if (parent == NULL)
    parent = look_up (self, record->parent, FD_CALLS_THREAD);
  if (parent == NULL || (mapping == NULL && record->mapping != 0))
    return FALSE;

  FdLocation location = { record->address, .function = FD_NONE, .mapping = mapping ? mapping->id : FD_NONE };
  FdId stack = fd_builder_push (self->builder, parent->id, fd_builder_location (self->builder, &location));
  FdId sample = fd_builder_add_sample (self->builder, stack, parent->thread, FD_NO_TIME);

  add_ticks (self, sample, record->ticks);
  fd_builder_add_weight (self->builder, sample, fd_builder_calls_metric (self->builder),
                         (double) record->calls);
  remember (self, (Known){ FD_CALLS_PATH, stack, parent->thread, sample });
  return TRUE;
}

static void
add_exit (Calls *self, const FdCallsExit *record)
{
  fd_id_map_insert (&self->exit_of_process, (guint32) record->pid, self->exits->len);
  g_array_append_val (self->exits, record->tick);
  remember (self, (Known){ .kind = FD_CALLS_EXIT });
}

static gboolean
add_record (Calls *self, const FdCallsRecord *record)
{
  switch (record->kind) {
  case FD_CALLS_UNUSED:
    remember (self, (Known){ .kind = FD_CALLS_UNUSED });
    return TRUE;
  case FD_CALLS_THREAD:
    add_thread (self, &record->thread);
    return TRUE;
  case FD_CALLS_MAPPING:
    add_mapping (self, &record->mapping);
    return TRUE;
  case FD_CALLS_PATH:
    return add_path (self, &record->path);
  case FD_CALLS_EXIT:
    add_exit (self, &record->exit);
    return TRUE;
  default:
    return FALSE;
  }
}

/* A thread that was inside a function when its process ended was there until the end. */
static void
finish_open_calls (Calls *self)
{
  for (guint i = 0; i < self->threads->len; i++) {
    const FdCallsThread *thread = &g_array_index (self->threads, FdCallsThread, i);
    const Known *running = look_up (self, thread->current, FD_CALLS_PATH);
    FdId exit = fd_id_map_lookup (&self->exit_of_process, (guint32) thread->pid);
    guint64 end = exit != FD_NONE ? g_array_index (self->exits, guint64, exit) : 0;

    if (running && end > thread->since)
      add_ticks (self, running->sample, end - thread->since);
  }
}

static gboolean
read_header (Calls *self, GError **error)
{
  FdCallsRecord record;

  if (!take_record (self->input, &record))
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the file was cut short in its header"));

  self->header = record.header;
  if (self->header.version != FD_CALLS_VERSION)
    return fd_fail (error, FD_ERROR_FORMAT, _ ("this recording has format version %u; Flamediff reads %u"),
                    self->header.version, FD_CALLS_VERSION);
  if (!isnormal (self->header.ns_per_tick) || self->header.ns_per_tick < 0)
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the header gives no valid clock rate"));
  if (self->header.is_incomplete)
    fd_builder_mark_cut_short (
        self->builder, _ ("The recorder ran out of memory or disk space, so later calls are missing."));
  remember (self, (Known){ .kind = FD_CALLS_UNUSED });
  return TRUE;
}

static gboolean
read_calls (FdInput *input, FdBuilder *builder, GError **error)
{
  g_auto (Calls) self = {
    .input = input,
    .builder = builder,
    .time_metric = fd_builder_metric (builder, fd_span ("duration"), FD_UNIT_NS, FD_MEASURE_TIMED),
    .known = g_array_new (FALSE, TRUE, sizeof (Known)),
    .threads = g_array_new (FALSE, FALSE, sizeof (FdCallsThread)),
    .exits = g_array_new (FALSE, FALSE, sizeof (guint64)),
  };
  FdCallsRecord record;

  if (!read_header (&self, error))
    return FALSE;

  while (self.known->len <= self.header.n_records && take_record (input, &record))
    if (!add_record (&self, &record))
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("record %u is damaged"), self.known->len);

  if (self.threads->len == 0 && !fd_input_is_cut_short (input))
    return fd_fail (error, FD_ERROR_DAMAGED,
                    _ ("no calls were recorded; build the program with -finstrument-functions"));
  finish_open_calls (&self);
  return TRUE;
}

static gboolean
probe_calls (FdSpan head)
{
  return fd_span_has_prefix (head, FD_CALLS_MAGIC);
}

const FdReader fd_calls_reader = {
  .id = "calls",
  .name = N_ ("Flamediff call recording"),
  .version = 1,
  .probe = probe_calls,
  .read = read_calls,
  .has_entry_addresses = TRUE,
};
