/* heapprofd's dumps. Their values are running totals, so only the latest of each stack counts. */

#include "formats/readers/perfetto/fd-perfetto-private.h"

#include <glib/gi18n.h>

/* clang-format off */
enum { PROFILE_STRING = 1, PROFILE_FRAME, PROFILE_STACK, PROFILE_MAPPING, PROFILE_DUMP, PROFILE_IS_CONTINUED };
enum { DUMP_PID = 1, DUMP_SAMPLE, DUMP_OVERRAN = 7, DUMP_WAS_CORRUPTED, DUMP_HIT_GUARDRAIL = 10, DUMP_HEAP };
enum { SAMPLE_STACK = 1, SAMPLE_ALLOCATED, SAMPLE_FREED, SAMPLE_ALLOCATIONS = 5, SAMPLE_PEAK = 8, SAMPLE_PEAK_COUNT };
/* clang-format on */

typedef enum {
  ALLOCATED,
  UNRELEASED,
  ALLOCATIONS,
  PEAK,
  PEAK_ALLOCATIONS,
  N_VALUES,
} Value;

static const struct {
  const char *name;
  FdUnit unit;
} metrics[N_VALUES] = {
  [ALLOCATED] = { "allocated", FD_UNIT_BYTES },
  [UNRELEASED] = { "unreleased", FD_UNIT_BYTES },
  [ALLOCATIONS] = { "allocations", FD_UNIT_COUNT },
  [PEAK] = { "peak", FD_UNIT_BYTES },
  [PEAK_ALLOCATIONS] = { "peak-allocations", FD_UNIT_COUNT },
};

typedef struct {
  guint64 stack;    /* The sequence's id until the dump is whole, and then the builder's. */
  const char *heap; /* Interned, so equal names are equal pointers. */
  guint32 pid;
  guint32 dump;
  double values[N_VALUES];
} Sample;

struct FdPerfettoHeaps {
  GStringChunk *names;
  GArray *latest; /* Sample */
  FdIdMap latest_by_key;
  guint32 n_dumps;
};

FdPerfettoHeaps *
fd_perfetto_heaps_new (void)
{
  FdPerfettoHeaps *heaps = g_new0 (FdPerfettoHeaps, 1);

  heaps->names = g_string_chunk_new (64);
  heaps->latest = g_array_new (FALSE, FALSE, sizeof (Sample));
  return heaps;
}

void
fd_perfetto_heaps_free (FdPerfettoHeaps *heaps)
{
  g_string_chunk_free (heaps->names);
  g_array_unref (heaps->latest);
  fd_id_map_clear (&heaps->latest_by_key);
  g_free (heaps);
}

/* Empty for the heap of malloc, however this version of Android calls it. */
static const char *
heap_of_dump (FdPerfettoHeaps *heaps, FdSpan dump)
{
  g_autofree char *name = fd_span_to_string (fd_protobuf_find (dump, DUMP_HEAP).bytes);
  gboolean is_malloc = g_str_equal (name, "libc.malloc") || g_str_equal (name, "malloc");

  return g_string_chunk_insert_const (heaps->names, is_malloc ? "" : name);
}

static gboolean
stopped_early (FdSpan dump)
{
  return fd_protobuf_find (dump, DUMP_OVERRAN).value || fd_protobuf_find (dump, DUMP_WAS_CORRUPTED).value ||
         fd_protobuf_find (dump, DUMP_HIT_GUARDRAIL).value;
}

static void
read_dump (FdPerfetto *self, FdSpan dump)
{
  Sample sample = { .heap = heap_of_dump (self->heaps, dump),
                    .pid = (guint32) fd_protobuf_find (dump, DUMP_PID).value };

  if (stopped_early (dump))
    fd_builder_mark_cut_short (self->builder,
                               _ ("heapprofd stopped early, so later allocations are missing."));
  if (self->sequence->heap_samples == NULL)
    self->sequence->heap_samples = g_array_new (FALSE, FALSE, sizeof (Sample));

  for (FdProtobuf field = fd_protobuf (dump); fd_protobuf_next_numbered (&field, DUMP_SAMPLE);) {
    guint64 numbers[SAMPLE_PEAK_COUNT + 1];

    fd_protobuf_unpack (field.bytes, numbers, G_N_ELEMENTS (numbers));
    sample.stack = numbers[SAMPLE_STACK];
    sample.values[ALLOCATED] = (double) numbers[SAMPLE_ALLOCATED];
    sample.values[UNRELEASED] = MAX (0, sample.values[ALLOCATED] - (double) numbers[SAMPLE_FREED]);
    sample.values[ALLOCATIONS] = (double) numbers[SAMPLE_ALLOCATIONS];
    sample.values[PEAK] = (double) numbers[SAMPLE_PEAK];
    sample.values[PEAK_ALLOCATIONS] = (double) numbers[SAMPLE_PEAK_COUNT];
    g_array_append_val (self->sequence->heap_samples, sample);
  }
}

/* Two of one dump's stacks may be one stack to us, and those add up. */
static void
keep_latest (FdPerfettoHeaps *heaps, Sample sample)
{
  guint64 key = fd_span_hash (fd_span (sample.heap), fd_id_pair (sample.pid, (FdId) sample.stack));
  FdId index = fd_id_map_lookup (&heaps->latest_by_key, key);

  if (index == FD_NONE) {
    fd_id_map_insert (&heaps->latest_by_key, key, heaps->latest->len);
    g_array_append_val (heaps->latest, sample);
    return;
  }

  Sample *known = &g_array_index (heaps->latest, Sample, index);
  for (Value value = 0; known->dump == sample.dump && value < N_VALUES; value++)
    sample.values[value] += known->values[value];
  *known = sample;
}

/* A stack may be defined in a later piece of the dump than the sample that uses it. */
static void
end_dump (FdPerfetto *self)
{
  g_autoptr (GArray) samples = g_steal_pointer (&self->sequence->heap_samples);

  for (guint i = 0; samples && i < samples->len; i++) {
    Sample sample = g_array_index (samples, Sample, i);

    sample.stack = fd_perfetto_stack (self, sample.stack);
    sample.dump = self->heaps->n_dumps;
    if (sample.stack != FD_NONE)
      keep_latest (self->heaps, sample);
    else
      fd_builder_lose_samples (self->builder, 1);
  }
  self->heaps->n_dumps++;

  if (self->sequence->has_heap_tables)
    fd_perfetto_sequence_clear (self->sequence);
  self->sequence->has_heap_tables = FALSE;
}

/* Android 10 sends tables with each dump, and has one table for all texts. */
static void
read_table_entry (FdPerfettoSequence *sequence, const FdProtobuf *field)
{
  static const FdPerfettoTable tables[] = { [PROFILE_STRING] = FD_PERFETTO_FUNCTION_NAMES,
                                            [PROFILE_FRAME] = FD_PERFETTO_FRAMES,
                                            [PROFILE_STACK] = FD_PERFETTO_STACKS,
                                            [PROFILE_MAPPING] = FD_PERFETTO_MAPPINGS };

  sequence->has_heap_tables = TRUE;
  fd_perfetto_sequence_intern (sequence, tables[field->number], field->bytes);
  if (field->number == PROFILE_STRING) {
    fd_perfetto_sequence_intern (sequence, FD_PERFETTO_PATH_PIECES, field->bytes);
    fd_perfetto_sequence_intern (sequence, FD_PERFETTO_BUILD_IDS, field->bytes);
  }
}

void
fd_perfetto_read_heap_profile (FdPerfetto *self, FdSpan message)
{
  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    if (field.number == PROFILE_DUMP)
      read_dump (self, field.bytes);
    else if (field.number <= PROFILE_MAPPING)
      read_table_entry (self->sequence, &field);
  }
  if (!fd_protobuf_find (message, PROFILE_IS_CONTINUED).value)
    end_dump (self);
}

static FdId
metric_of (FdBuilder *builder, Value value, const char *heap)
{
  g_autofree char *name = g_strconcat (metrics[value].name, *heap ? ":" : "", heap, NULL);

  return fd_builder_metric (builder, fd_span (name), metrics[value].unit, FD_MEASURE_SUMMED);
}

/* A dump has either the totals or the values at the peak, and only those become metrics. */
static void
add_sample (FdBuilder *builder, const Sample *sample)
{
  FdId process = fd_builder_thread (builder, sample->pid, sample->pid);
  FdId added = fd_builder_add_sample (builder, (FdId) sample->stack, process, FD_NO_TIME);

  for (Value value = 0; value < N_VALUES; value++)
    if (sample->values[value < PEAK ? ALLOCATED : PEAK] > 0)
      fd_builder_add_weight (builder, added, metric_of (builder, value, sample->heap), sample->values[value]);
}

void
fd_perfetto_finish_heaps (FdPerfetto *self)
{
  for (guint i = 0; i < self->sequences->len; i++) {
    self->sequence = g_ptr_array_index (self->sequences, i);
    end_dump (self);
  }
  for (guint i = 0; i < self->heaps->latest->len; i++)
    add_sample (self->builder, &g_array_index (self->heaps->latest, Sample, i));
}
