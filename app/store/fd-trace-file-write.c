/* Writes the .flametrace format. */

#include "store/fd-trace-file.h"

#include "analysis/fd-metric-choice.h"
#include "analysis/tree/fd-run-choice.h"
#include "formats/fd-reader.h"
#include "store/fd-hot-functions.h"
#include "store/fd-original.h"
#include "store/fd-stored-profile.h"

#include <xxhash.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (XXH3_state_t, XXH3_freeState)

static void
add_results (JsonBuilder *manifest, const FdTrace *trace)
{
  fd_json_begin_array (manifest, "figures");
  for (guint i = 0; i < trace->results->len; i++) {
    const FdBenchmarkResult *result = &g_array_index (trace->results, FdBenchmarkResult, i);

    fd_json_begin_object (manifest, NULL);
    fd_json_add_known_text (manifest, "metric", result->metric);
    fd_json_add_number (manifest, "minimum", result->minimum);
    fd_json_add_number (manifest, "median", result->median);
    fd_json_add_number (manifest, "maximum", result->maximum);
    json_builder_end_object (manifest);
  }
  json_builder_end_array (manifest);
}

static void
add_usage (JsonBuilder *manifest, const FdTrace *trace)
{
  if (fd_trace_get_usage (trace, 0) == NULL)
    return;

  fd_json_begin_array (manifest, "usage");
  for (guint i = 0; i < trace->runs->len; i++) {
    const FdUsage *usage = fd_trace_get_usage (trace, i);

    fd_json_begin_object (manifest, NULL);
    fd_json_add_number (manifest, "elapsed", usage->elapsed);
    fd_json_add_number (manifest, "cpu", usage->cpu);
    fd_json_add_number (manifest, "queued", usage->queued);
    fd_json_add_flag (manifest, "whole_queue", usage->is_queue_whole);
    fd_json_add_number (manifest, "peak", usage->peak);
    json_builder_end_object (manifest);
  }
  json_builder_end_array (manifest);
}

static void
hash_entry (const char *name, GBytes *content, gpointer state)
{
  XXH3_128bits_update (state, name, strlen (name) + 1);
  XXH3_128bits_update (state, g_bytes_get_data (content, NULL), g_bytes_get_size (content));
}

char *
fd_trace_compute_hash (const FdTrace *trace)
{
  g_autoptr (XXH3_state_t) state = XXH3_createState ();
  g_autoptr (JsonBuilder) writer = fd_json_writer_new ();

  add_results (writer, trace);
  add_usage (writer, trace);
  if (g_strcmp0 (trace->provenance.recording, FD_UNKNOWN_RECORDING) != 0)
    fd_json_add_known_text (writer, "recording", trace->provenance.recording);

  g_autoptr (GBytes) results = fd_manifest_finish (writer);
  XXH3_128bits_reset (state);
  hash_entry ("figures", results, state);
  for (guint i = 0; i < trace->runs->len; i++)
    fd_profile_encode (fd_trace_get_run (trace, i), hash_entry, state);

  XXH128_hash_t hash = XXH3_128bits_digest (state);
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64, hash.low64);
}

/* What a listing shows, so that it need not read the runs. It is what the trace shows when it is opened. */
static void
add_summary (JsonBuilder *manifest, const FdTrace *trace)
{
  FdTrace *const traces[FD_N_SIDES] = { (FdTrace *) trace };
  const FdProfile *first = fd_trace_get_run (trace, 0);
  const FdMetric *metrics[FD_N_SIDES];
  g_autoptr (FdQuery) query = fd_query_new ();
  g_autofree FdRunChoice *choices = g_new0 (FdRunChoice, trace->runs->len);
  gboolean has_metric = fd_choose_metrics (traces, NULL, metrics, NULL);
  const FdMetric *metric = has_metric ? metrics[FD_BEFORE] : &first->metrics[first->default_metric];
  guint n_used = has_metric ? fd_choose_runs (traces, FD_BEFORE, metric->name, query->sides, choices) : 0;
  double sum = 0;

  for (guint i = 0; i < trace->runs->len && has_metric; i++) {
    const FdProfile *run = fd_trace_get_run (trace, i);

    sum += choices[i].use == FD_RUN_USED ? run->metrics[fd_profile_find_metric (run, metric->name)].total : 0;
  }
  fd_json_add_known_text (manifest, "format", first->format);
  fd_json_add_known_text (manifest, "metric", metric->name);
  fd_json_add_known_text (manifest, "unit", fd_unit_id (metric->unit));
  fd_json_add_number (manifest, "total", sum / MAX (n_used, 1));
  if (has_metric && n_used < trace->runs->len)
    fd_json_add_integer (manifest, "odd_runs", trace->runs->len - n_used);
}

static void
add_runs (JsonBuilder *manifest, const FdTrace *trace, GPtrArray *originals)
{
  fd_json_begin_array (manifest, "runs");
  for (guint i = 0; i < trace->runs->len; i++) {
    const FdReader *reader = fd_reader_for_id (fd_trace_get_run (trace, i)->format);
    const FdOriginal *original = fd_trace_get_original (trace, i);
    guint index = 0;

    fd_json_begin_object (manifest, NULL);
    fd_json_add_integer (manifest, "reader", reader ? reader->version : 0);
    if (original && g_ptr_array_find (originals, original->files, &index)) {
      fd_json_add_integer (manifest, "original", index);
      fd_json_add_known_text (manifest, "path", original->run_path);
    }
    json_builder_end_object (manifest);
  }
  json_builder_end_array (manifest);
}

static void
add_names (JsonBuilder *manifest, const char *key, const GPtrArray *files)
{
  fd_json_begin_array (manifest, key);
  for (guint i = 0; files && i < files->len; i++)
    fd_json_add_known_text (manifest, NULL, ((FdOriginalFile *) g_ptr_array_index (files, i))->name);
  json_builder_end_array (manifest);
}

static void
add_originals (JsonBuilder *manifest, const GPtrArray *originals)
{
  fd_json_begin_array (manifest, "originals");
  for (guint i = 0; i < originals->len; i++) {
    fd_json_begin_object (manifest, NULL);
    add_names (manifest, "files", g_ptr_array_index (originals, i));
    json_builder_end_object (manifest);
  }
  json_builder_end_array (manifest);
}

static void
add_provenance (JsonBuilder *manifest, const FdProvenance *provenance)
{
  fd_json_add_date (manifest, "date", provenance->date > 0 ? provenance->date : g_get_real_time ());
  if (provenance->recorded > 0)
    fd_json_add_date (manifest, "recorded", provenance->recorded);
  fd_json_add_known_text (manifest, "notes", provenance->notes);
  fd_json_add_known_text (manifest, "commit", provenance->commit);
  if (provenance->has_changes)
    fd_json_add_flag (manifest, "uncommitted_changes", TRUE);
  fd_json_add_known_text (manifest, "subject", provenance->subject);
  if (provenance->commit_date > 0)
    fd_json_add_date (manifest, "commit_date", provenance->commit_date);
  if (provenance->commit_depth > 0)
    fd_json_add_integer (manifest, "commit_depth", provenance->commit_depth);
  fd_json_add_known_text (manifest, "benchmark", provenance->benchmark);
  fd_json_add_known_text (manifest, "test", provenance->test);
  fd_json_add_known_text (manifest, "profiler", provenance->profiler);
  fd_json_add_known_text (manifest, "unwinding", provenance->unwinding);
  if (provenance->rate > 0)
    fd_json_add_integer (manifest, "rate", provenance->rate);
  fd_json_add_known_text (manifest, "recording", provenance->recording);
  if (provenance->together)
    fd_json_add_flag (manifest, "together", TRUE);
  fd_json_add_known_text (manifest, "origin", provenance->origin);
  if (provenance->command)
    fd_json_add_texts (manifest, "command", (const char *const *) provenance->command,
                       g_strv_length (provenance->command));
  fd_json_add_known_text (manifest, "folder", provenance->folder);
}

static JsonBuilder *
describe (const FdTrace *trace, GPtrArray *originals)
{
  JsonBuilder *manifest = fd_json_writer_new ();
  g_autofree char *hash = fd_trace_compute_hash (trace);

  fd_json_add_integer (manifest, "version", FD_STORED_VERSION);
  fd_json_add_known_text (manifest, "hash", hash);
  add_provenance (manifest, &trace->provenance);
  add_summary (manifest, trace);
  add_results (manifest, trace);
  add_usage (manifest, trace);
  add_runs (manifest, trace, originals);
  add_originals (manifest, originals);
  add_names (manifest, "source_files", trace->code_files);
  return manifest;
}

static gboolean
write_packed (const FdOriginalFile *file, const char *name, FdArchiveWriter *writer, const char *folder,
              FdProgress *progress, GError **error)
{
  g_autoptr (GBytes) packed = fd_original_file_pack (file, progress, error);

  if (packed)
    fd_archive_writer_add (writer, folder, name, packed);
  return packed != NULL;
}

static gboolean
write_original (const GPtrArray *files, guint index, FdArchiveWriter *writer, const char *folder,
                FdProgress *progress, GError **error)
{
  for (guint i = 0; i < files->len; i++) {
    g_autofree char *name = g_strdup_printf (FD_ORIGINAL_ENTRY, index, i);

    if (!write_packed (g_ptr_array_index (files, i), name, writer, folder, progress, error))
      return FALSE;
  }
  return TRUE;
}

/* A file that is edited at this very moment is left out, which is no reason to lose the runs. */
static void
write_code_files (const GPtrArray *files, FdArchiveWriter *writer, const char *folder)
{
  for (guint i = 0; files && i < files->len; i++) {
    g_autofree char *name = g_strdup_printf (FD_CODE_ENTRY, i);

    write_packed (g_ptr_array_index (files, i), name, writer, folder, NULL, NULL);
  }
}

gboolean
fd_trace_write (const FdTrace *trace, FdArchiveWriter *writer, const char *folder, FdProgress *progress,
                GError **error)
{
  g_autoptr (GPtrArray) originals = fd_trace_list_originals_to_keep (trace);
  g_autoptr (JsonBuilder) manifest = describe (trace, originals);

  fd_archive_writer_add_manifest (writer, folder, manifest);
  if (trace->provenance.benchmark)
    fd_hot_functions_write (trace, writer, folder);
  for (guint i = 0; i < trace->runs->len; i++) {
    g_autofree char *run_folder = g_strdup_printf ("%s" FD_RUNS_FOLDER "%u/", folder, i);

    fd_profile_write (fd_trace_get_run (trace, i), writer, run_folder);
  }
  write_code_files (trace->code_files, writer, folder);
  for (guint i = 0; i < originals->len; i++)
    if (!write_original (g_ptr_array_index (originals, i), i, writer, folder, progress, error))
      return FALSE;
  return TRUE;
}

gboolean
fd_trace_file_write (const FdTrace *trace, GOutputStream *out, FdProgress *progress, GError **error)
{
  g_autoptr (FdArchiveWriter) writer = fd_archive_writer_new (out, FD_STORED_TRACE);

  return fd_trace_write (trace, writer, "", progress, error) && fd_archive_writer_finish (writer, error);
}
