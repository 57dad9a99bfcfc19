/* Turns one run into the entries of a saved trace, and back. */

#include "store/fd-stored-profile.h"

#include "base/fd-parallel.h"
#include "model/fd-limits.h"
#include "model/fd-metrics.h"
#include "store/fd-column.h"
#include "store/fd-profile-check.h"

#include <glib/gi18n.h>

#define HEADER_ENTRY "profile.json"
#define COLUMN_SUFFIX ".zst"

static const char *const units[] = {
  [FD_UNIT_NS] = "ns", [FD_UNIT_BYTES] = "bytes", [FD_UNIT_COUNT] = "count", NULL
};
static const char *const measures[] = {
  [FD_MEASURE_SAMPLED] = "sampled",
  [FD_MEASURE_SUMMED] = "summed",
  [FD_MEASURE_TIMED] = "timed",
  [FD_MEASURE_EXACT] = "exact",
  NULL,
};

static const struct {
  const char *name;
  glong count;
  guint limit;
} tables[] = {
  { "functions", G_STRUCT_OFFSET (FdProfile, n_functions), FD_MAX_STACKS },
  { "mappings", G_STRUCT_OFFSET (FdProfile, n_mappings), FD_MAX_STACKS },
  { "locations", G_STRUCT_OFFSET (FdProfile, n_locations), FD_MAX_STACKS },
  { "threads", G_STRUCT_OFFSET (FdProfile, n_threads), FD_MAX_STACKS },
  { "stacks", G_STRUCT_OFFSET (FdProfile, stacks.n), FD_MAX_STACKS + 1 },
  { "samples", G_STRUCT_OFFSET (FdProfile, samples.n), FD_MAX_SAMPLES },
  { "costs", G_STRUCT_OFFSET (FdProfile, n_costs), FD_MAX_SAMPLES },
};

/* Writing */

static void
add_id (JsonBuilder *header, const char *key, FdId id)
{
  if (id != FD_NONE)
    fd_json_add_integer (header, key, id);
}

static void
add_metrics (JsonBuilder *header, const FdProfile *self)
{
  fd_json_begin_array (header, "metrics");
  for (const FdMetric *metric = self->metrics; metric < self->metrics + self->n_metrics; metric++) {
    fd_json_begin_object (header, NULL);
    fd_json_add_known_text (header, "name", metric->name);
    fd_json_add_known_text (header, "unit", units[metric->unit]);
    fd_json_add_known_text (header, "measure", measures[metric->measure]);
    fd_json_add_number (header, "samples", metric->n_samples);
    json_builder_end_object (header);
  }
  json_builder_end_array (header);
  add_id (header, "default_metric", self->default_metric);
  add_id (header, "calls_metric", self->calls_metric);
}

static void
add_layout (JsonBuilder *header, const FdProfile *self, const GArray *columns)
{
  fd_json_begin_object (header, "rows");
  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    fd_json_add_integer (header, tables[i].name, G_STRUCT_MEMBER (guint, self, tables[i].count));
  json_builder_end_object (header);

  fd_json_begin_array (header, "columns");
  for (guint i = 0; i < columns->len; i++)
    if (*g_array_index (columns, FdColumn, i).table)
      fd_json_add_known_text (header, NULL, g_array_index (columns, FdColumn, i).name);
  json_builder_end_array (header);
}

static GBytes *
encode_header (const FdProfile *self, const GArray *columns)
{
  g_autoptr (JsonBuilder) header = fd_json_writer_new ();

  fd_json_add_known_text (header, "format", self->format);
  add_metrics (header, self);
  fd_json_add_integer (header, "start", self->start_time);
  fd_json_add_integer (header, "end", self->end_time);
  fd_json_add_flag (header, "estimated", self->is_estimated);
  fd_json_add_flag (header, "pair", self->is_pair);
  if (self->is_fixed_time)
    fd_json_add_flag (header, "fixed_time", TRUE);
  if (self->is_cut_short)
    fd_json_add_flag (header, "cut_short", TRUE);
  if (self->n_lost_samples > 0)
    fd_json_add_number (header, "lost_samples", self->n_lost_samples);
  add_id (header, "side_of_pair", self->column);
  fd_json_add_texts (header, "warnings", (const char *const *) self->warnings->pdata, self->warnings->len);
  add_layout (header, self, columns);
  return fd_manifest_finish (header);
}

void
fd_profile_encode (FdProfile *self, FdPlainEntryFunc func, gpointer data)
{
  g_autofree FdId *distances = g_memdup2 (self->stacks.parent, self->stacks.n * sizeof (FdId));
  FdProfile stored = *self;
  g_autoptr (GArray) columns = fd_profile_list_columns (&stored);
  g_autoptr (GBytes) header = encode_header (&stored, columns);

  fd_flip_parents (distances, self->stacks.n);
  stored.stacks.parent = distances;
  func (HEADER_ENTRY, header, data);
  for (guint i = 0; i < columns->len; i++) {
    const FdColumn *column = &g_array_index (columns, FdColumn, i);
    g_autoptr (GBytes) content = *column->table ? fd_column_encode (column) : NULL;
    g_autofree char *name = g_strconcat (column->name, COLUMN_SUFFIX, NULL);

    if (content)
      func (name, content, data);
  }
}

typedef struct {
  FdArchiveWriter *writer;
  const char *folder;
} Destination;

static void
write_entry (const char *name, GBytes *content, gpointer data)
{
  const Destination *to = data;
  g_autoptr (GBytes) stored =
      g_str_has_suffix (name, COLUMN_SUFFIX) ? fd_column_compress (content) : g_bytes_ref (content);

  fd_archive_writer_add (to->writer, to->folder, name, stored);
}

void
fd_profile_write (FdProfile *self, FdArchiveWriter *writer, const char *folder)
{
  fd_profile_encode (self, write_entry, &(Destination){ writer, folder });
}

/* Reading */

static const char *
intern_text (FdProfile *self, FdManifest *object, const char *key)
{
  g_autofree char *text = fd_manifest_dup_text (object, key);

  return g_string_chunk_insert (self->strings, text ? text : "");
}

static FdId
get_id (FdManifest *header, const char *key)
{
  return (FdId) MIN ((guint64) fd_manifest_get_integer (header, key, FD_NONE), FD_NONE);
}

static gboolean
decode_metrics (FdProfile *self, FdManifest *metrics)
{
  if (fd_manifest_count (metrics) > FD_MAX_METRICS)
    return FALSE;

  self->n_metrics = fd_manifest_count (metrics);
  self->metrics = g_new0 (FdMetric, self->n_metrics);
  for (FdId i = 0; i < self->n_metrics; i++) {
    FdManifest *metric = fd_manifest_get_nth (metrics, i);
    int unit = fd_manifest_get_word (metric, "unit", units);
    int measure = fd_manifest_get_word (metric, "measure", measures);

    if (unit < 0 || measure < 0)
      return FALSE;
    self->metrics[i] = (FdMetric){ .name = intern_text (self, metric, "name"),
                                   .unit = (FdUnit) unit,
                                   .measure = (FdMeasure) measure,
                                   .n_samples = fd_manifest_get_number (metric, "samples", 0) };
  }
  return TRUE;
}

/* The first release kept only the warning, in the language of whoever saved the trace. */
static gboolean
tells_of_cut (const char *warning)
{
  static const char *const warnings[] = {
    N_ ("The file was cut short; this is the part that could be read."),
    N_ ("The recorder ran out of memory or disk space, so later calls are missing."),
    N_ ("The trace buffer filled up, so the end of the run is missing."),
    N_ ("perf stopped early; this is the part that could be read."),
    N_ ("heapprofd stopped early, so later allocations are missing."),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (warnings); i++)
    if (g_str_equal (warning, warnings[i]) || g_str_equal (warning, _ (warnings[i])))
      return TRUE;
  return FALSE;
}

/* So too for lost samples. The count comes first in every language. */
static double
count_told_as_lost (const char *warning)
{
  guint64 count = g_ascii_strtoull (warning, NULL, 10);
  g_autofree char *ours = fd_describe_lost_samples (count);

  return g_str_equal (warning, ours) || g_str_has_suffix (warning, " samples were lost.") ? (double) count
                                                                                          : 0;
}

static gboolean
decode_header (FdProfile *self, FdManifest *header)
{
  g_auto (GStrv) warnings = fd_manifest_dup_texts (header, "warnings");

  self->format = intern_text (self, header, "format");
  self->default_metric = get_id (header, "default_metric");
  self->calls_metric = get_id (header, "calls_metric");
  self->column = get_id (header, "side_of_pair");
  self->start_time = fd_manifest_get_integer (header, "start", 0);
  self->end_time = fd_manifest_get_integer (header, "end", 0);
  self->is_estimated = fd_manifest_get_flag (header, "estimated");
  self->is_pair = fd_manifest_get_flag (header, "pair");
  self->is_fixed_time = fd_manifest_get_flag (header, "fixed_time");
  self->is_cut_short = fd_manifest_get_flag (header, "cut_short");
  for (GStrv warning = warnings; warning && *warning; warning++) {
    g_ptr_array_add (self->warnings, g_strdup (*warning));
    self->is_cut_short |= tells_of_cut (*warning);
    self->n_lost_samples += count_told_as_lost (*warning);
  }
  self->n_lost_samples = MAX (fd_manifest_get_number (header, "lost_samples", self->n_lost_samples), 0);

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++) {
    FdId count = get_id (fd_manifest_get (header, "rows"), tables[i].name);

    if (count > tables[i].limit)
      return FALSE;
    G_STRUCT_MEMBER (guint, self, tables[i].count) = count;
  }
  return decode_metrics (self, fd_manifest_get (header, "metrics"));
}

typedef struct {
  GHashTable *entries;
  const char *folder;
  const char *const *present; /* The names of the columns that the header promises. */
  const GArray *columns;
  char **plain; /* For each column. */
} Unpacking;

static gboolean
unpack_column (guint index, gpointer data, GError **error)
{
  const Unpacking *job = data;
  const FdColumn *column = &g_array_index (job->columns, FdColumn, index);
  g_autofree char *name = g_strconcat (job->folder, column->name, COLUMN_SUFFIX, NULL);
  GBytes *packed = g_hash_table_lookup (job->entries, name);

  if (!column->is_required && !g_strv_contains (job->present, column->name))
    return TRUE;
  job->plain[index] = packed ? fd_column_decompress (column, packed) : NULL;
  return job->plain[index] || fd_fail_damaged (name, error);
}

/* No table is made until every column has proved to hold its rows. */
static gboolean
decode_columns (FdProfile *self, Unpacking *job, GError **error)
{
  g_autoptr (GArray) columns = fd_profile_list_columns (self);
  g_autofree char **plain = g_new0 (char *, columns->len);

  job->columns = columns;
  job->plain = plain;

  gboolean is_whole = fd_parallel_for (columns->len, unpack_column, job, error);
  for (guint i = 0; i < columns->len; i++) {
    if (is_whole)
      fd_column_fill (&g_array_index (columns, FdColumn, i), plain[i], self->strings);
    else
      g_free (plain[i]);
  }
  if (is_whole)
    fd_flip_parents (self->stacks.parent, self->stacks.n);
  return is_whole;
}

FdProfile *
fd_profile_decode (GHashTable *entries, const char *folder, GError **error)
{
  g_autofree char *name = g_strconcat (folder, HEADER_ENTRY, NULL);
  GBytes *text = g_hash_table_lookup (entries, name);
  g_autoptr (FdManifest) header = text ? fd_manifest_parse (text, NULL) : NULL;
  g_auto (GStrv) present = fd_manifest_dup_texts (header, "columns");
  g_autoptr (FdProfile) self = fd_profile_new ();
  Unpacking job = { .entries = entries, .folder = folder, .present = (const char *const *) present };

  if (present == NULL || !decode_header (self, header)) {
    fd_fail_damaged (name, error);
    return NULL;
  }
  if (!decode_columns (self, &job, error))
    return NULL;

  const char *fault = fd_profile_check (self);
  if (fault) {
    fd_fail_damaged (fault, error);
    return NULL;
  }

  /* The first release saved metrics as the file had them. */
  fd_profile_settle_metrics (self);
  return g_steal_pointer (&self);
}
