/* Sample types, and samples with their labels. */

#include "formats/readers/pprof/fd-pprof-private.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  const char *name;
  FdUnit unit;
  double scale;
} Unit;

typedef struct {
  FdId metric;
  Unit unit;
  double size; /* The sum of its values, without their signs. */
} Column;

typedef struct {
  FdPprof *pprof;
  FdPprofCode *code;
  GArray *columns;
  GArray *locations, *values; /* guint64; those of the sample at hand. */
} Samples;

typedef struct {
  gint64 pid, tid;
  FdSpan name, process;
} Thread;

static Unit
unit_of (FdPprof *pprof, FdSpan type)
{
  static const Unit units[] = {
    { "nanosecond", FD_UNIT_NS, 1 },    { "ns", FD_UNIT_NS, 1 },
    { "microsecond", FD_UNIT_NS, 1e3 }, { "us", FD_UNIT_NS, 1e3 },
    { "millisecond", FD_UNIT_NS, 1e6 }, { "ms", FD_UNIT_NS, 1e6 },
    { "second", FD_UNIT_NS, 1e9 },      { "s", FD_UNIT_NS, 1e9 },
    { "byte", FD_UNIT_BYTES, 1 },       { "kilobyte", FD_UNIT_BYTES, 0x1p10 },
    { "kb", FD_UNIT_BYTES, 0x1p10 },    { "megabyte", FD_UNIT_BYTES, 0x1p20 },
    { "mb", FD_UNIT_BYTES, 0x1p20 },
  };
  FdSpan spelled = fd_pprof_text (pprof, type, FD_PPROF_TYPE_UNIT);
  g_autofree char *name = g_ascii_strdown (spelled.data, (gssize) spelled.length);

  if (strlen (name) > strlen ("ns") && g_str_has_suffix (name, "s"))
    name[strlen (name) - 1] = '\0';
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (name, units[i].name))
      return units[i];
  return (Unit){ "count", FD_UNIT_COUNT, 1 };
}

/* Columns of one name, as in "cpu" in samples and in seconds, must not be added up. */
static char *
unique_name (FdBuilder *builder, FdSpan wanted, guint position)
{
  g_autofree char *name = fd_span_to_string (wanted.length > 0 ? wanted : fd_span ("value"));

  if (fd_profile_find_metric_exactly (fd_builder_peek (builder), name) == FD_NONE)
    return g_steal_pointer (&name);
  return g_strdup_printf ("%s-%u", name, position + 1);
}

static void
add_metrics (Samples *self)
{
  FdPprof *pprof = self->pprof;
  FdSpan chosen = fd_pprof_string (pprof, pprof->message, pprof->singles[FD_PPROF_DEFAULT_SAMPLE_TYPE].value);
  gboolean has_chosen = FALSE;

  for (guint i = 0; i < pprof->lists[FD_PPROF_SAMPLE_TYPE]->len; i++) {
    FdSpan type = fd_pprof_item (pprof, FD_PPROF_SAMPLE_TYPE, i);
    g_autofree char *name = unique_name (pprof->builder, fd_pprof_text (pprof, type, FD_PPROF_TYPE_NAME), i);
    Column column = { .unit = unit_of (pprof, type) };

    column.metric = fd_builder_metric (pprof->builder, fd_span (name), column.unit.unit, FD_MEASURE_SUMMED);
    g_array_append_val (self->columns, column);
    if (!has_chosen)
      fd_builder_set_default_metric (pprof->builder, column.metric);
    has_chosen |= fd_span_is (chosen, name);
  }
}

/* Columns come in pairs, a count and an amount, and the period is in the unit of one of them. */
static void
count_samples (Samples *self)
{
  FdPprof *pprof = self->pprof;
  FdSpan type = pprof->singles[FD_PPROF_PERIOD_TYPE].bytes;
  double period = (double) (gint64) pprof->singles[FD_PPROF_PERIOD].value;

  if (type.length == 0 || period <= 0)
    return;

  Unit unit = unit_of (pprof, type);
  for (guint i = 0; i < self->columns->len; i++) {
    const Column *column = &g_array_index (self->columns, Column, i);
    const Column *partner = &g_array_index (self->columns, Column, MIN (i ^ 1, self->columns->len - 1));
    const Column *measured = column->unit.unit == unit.unit ? column : partner;

    if (measured->unit.unit == unit.unit && measured->size > 0)
      fd_builder_set_sample_count (pprof->builder, column->metric,
                                   MAX (measured->size / (period * unit.scale), 1));
  }
}

static void
read_label (FdPprof *pprof, FdSpan label, Thread *thread)
{
  FdSpan key = fd_pprof_text (pprof, label, FD_PPROF_LABEL_KEY);
  FdSpan text = fd_pprof_text (pprof, label, FD_PPROF_LABEL_TEXT);
  guint64 number = fd_protobuf_find (label, FD_PPROF_LABEL_NUMBER).value;

  fd_span_to_unsigned (text, 10, &number);
  if (fd_span_is (key, "thread") || fd_span_is (key, "thread_name") || fd_span_is (key, "thread name"))
    thread->name = text;
  else if (fd_span_is (key, "tid") || fd_span_is (key, "thread_id") || fd_span_is (key, "thread id"))
    thread->tid = (gint64) number;
  else if (fd_span_is (key, "pid"))
    thread->pid = (gint64) number;
  else if (fd_span_is (key, "process"))
    thread->process = text;
}

static FdId
add_thread (FdBuilder *builder, Thread thread)
{
  if (thread.tid == 0 && thread.name.length > 0)
    thread.tid = (gint64) (fd_span_hash (thread.name, 0) & G_MAXINT32);

  FdId id = fd_builder_thread (builder, thread.pid, thread.tid);

  if (thread.name.length > 0)
    fd_builder_name_thread (builder, id, thread.name);
  if (thread.process.length > 0)
    fd_builder_name_process (builder, thread.pid, thread.process);
  return id;
}

/* Makes room first, for a number in every byte. Returns FALSE if the list is malformed. */
static gboolean
append_numbers (GArray *numbers, FdProtobuf field)
{
  guint n = numbers->len;

  g_array_set_size (numbers, n + (guint) field.bytes.length + 1);
  while (fd_protobuf_next_element (&field, &g_array_index (numbers, guint64, n)) && ++n < numbers->len)
    continue;
  g_array_set_size (numbers, n);
  return field.bytes.length == 0;
}

static void
add_sample (Samples *self, FdSpan part, Thread thread)
{
  FdBuilder *builder = self->pprof->builder;
  FdId stack = fd_pprof_code_stack (self->code, part, (const guint64 *) (gpointer) self->locations->data,
                                    self->locations->len);
  FdId sample = fd_builder_add_sample (builder, stack, add_thread (builder, thread), FD_NO_TIME);

  for (guint i = 0; i < self->columns->len; i++) {
    Column *column = &g_array_index (self->columns, Column, i);
    double weight = (double) g_array_index (self->values, gint64, i) * column->unit.scale;

    fd_builder_add_weight (builder, sample, column->metric, weight);
    column->size += fabs (weight);
  }
}

static void
read_sample (Samples *self, FdSpan part)
{
  Thread thread = { .name = FD_NO_SPAN, .process = FD_NO_SPAN };
  gboolean is_whole = TRUE;

  g_array_set_size (self->locations, 0);
  g_array_set_size (self->values, 0);
  for (FdProtobuf field = fd_protobuf (part); fd_protobuf_next (&field);) {
    if (field.number == FD_PPROF_SAMPLE_LOCATIONS)
      is_whole &= append_numbers (self->locations, field);
    else if (field.number == FD_PPROF_SAMPLE_VALUES)
      is_whole &= append_numbers (self->values, field);
    else if (field.number == FD_PPROF_SAMPLE_LABEL && field.bytes.length > 0)
      read_label (self->pprof, field.bytes, &thread);
  }

  if (!is_whole)
    fd_pprof_fail (self->pprof, part, _ ("a record is malformed"));
  else if (self->values->len != self->columns->len)
    fd_pprof_fail (self->pprof, part, _ ("a sample does not have one value for each sample type"));
  else
    add_sample (self, part, thread);
}

void
fd_pprof_read_samples (FdPprof *pprof)
{
  g_autoptr (FdPprofCode) code = fd_pprof_code_new (pprof);
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (Column));
  g_autoptr (GArray) locations = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (guint64));
  Samples self = { pprof, code, columns, locations, values };

  add_metrics (&self);
  for (guint i = 0; i < pprof->lists[FD_PPROF_SAMPLE]->len && pprof->error == NULL; i++)
    read_sample (&self, fd_pprof_item (pprof, FD_PPROF_SAMPLE, i));
  count_samples (&self);
}
