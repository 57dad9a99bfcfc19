#include "store/fd-trace-file.h"

#include "base/fd-atomic-file.h"
#include "formats/fd-reader.h"
#include "store/fd-original.h"
#include "store/fd-stored-profile.h"

#include <xxhash.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (XXH3_state_t, XXH3_freeState)

static void
add_figures (FdManifestWriter *manifest, const FdTrace *trace)
{
  fd_manifest_begin_array (manifest, "figures");
  for (guint i = 0; i < trace->results->len; i++) {
    const FdBenchmarkResult *figure = &g_array_index (trace->results, FdBenchmarkResult, i);

    fd_manifest_begin_object (manifest, NULL);
    fd_manifest_add_text (manifest, "metric", figure->metric);
    fd_manifest_add_number (manifest, "minimum", figure->minimum);
    fd_manifest_add_number (manifest, "median", figure->median);
    fd_manifest_add_number (manifest, "maximum", figure->maximum);
    fd_manifest_end_object (manifest);
  }
  fd_manifest_end_array (manifest);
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
  g_autoptr (FdManifestWriter) writer = fd_manifest_writer_new ();

  add_figures (writer, trace);
  if (g_strcmp0 (trace->provenance.recording, FD_UNKNOWN_RECORDING) != 0)
    fd_manifest_add_text (writer, "recording", trace->provenance.recording);

  g_autoptr (GBytes) figures = fd_manifest_writer_finish (writer);
  XXH3_128bits_reset (state);
  hash_entry ("figures", figures, state);
  for (guint i = 0; i < trace->runs->len; i++)
    fd_profile_encode (fd_trace_get_run (trace, i), hash_entry, state);

  XXH128_hash_t hash = XXH3_128bits_digest (state);
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64, hash.low64);
}

/* What a listing shows, so that it need not read the runs. */
static void
add_summary (FdManifestWriter *manifest, const FdTrace *trace)
{
  const FdProfile *first = fd_trace_get_run (trace, 0);
  const FdMetric *metric = &first->metrics[first->default_metric];
  double sum = 0;

  for (guint i = 0; i < trace->runs->len; i++) {
    const FdProfile *run = fd_trace_get_run (trace, i);
    FdId id = fd_profile_find_metric (run, metric->name);

    sum += id != FD_NONE ? run->metrics[id].total : 0;
  }
  fd_manifest_add_text (manifest, "format", first->format);
  fd_manifest_add_text (manifest, "metric", metric->name);
  fd_manifest_add_text (manifest, "unit", fd_unit_id (metric->unit));
  fd_manifest_add_number (manifest, "total", sum / trace->runs->len);
}

static void
add_runs (FdManifestWriter *manifest, const FdTrace *trace, GPtrArray *originals)
{
  fd_manifest_begin_array (manifest, "runs");
  for (guint i = 0; i < trace->runs->len; i++) {
    const FdReader *reader = fd_reader_for_id (fd_trace_get_run (trace, i)->format);
    const FdOriginal *original = fd_trace_get_original (trace, i);
    guint index = 0;

    fd_manifest_begin_object (manifest, NULL);
    fd_manifest_add_integer (manifest, "reader", reader ? reader->version : 0);
    if (original && g_ptr_array_find (originals, original->files, &index)) {
      fd_manifest_add_integer (manifest, "original", index);
      fd_manifest_add_text (manifest, "path", original->run_path);
    }
    fd_manifest_end_object (manifest);
  }
  fd_manifest_end_array (manifest);
}

static void
add_names (FdManifestWriter *manifest, const char *key, const GPtrArray *files)
{
  fd_manifest_begin_array (manifest, key);
  for (guint i = 0; files && i < files->len; i++)
    fd_manifest_add_text (manifest, NULL, ((FdOriginalFile *) g_ptr_array_index (files, i))->name);
  fd_manifest_end_array (manifest);
}

static void
add_originals (FdManifestWriter *manifest, const GPtrArray *originals)
{
  fd_manifest_begin_array (manifest, "originals");
  for (guint i = 0; i < originals->len; i++) {
    fd_manifest_begin_object (manifest, NULL);
    add_names (manifest, "files", g_ptr_array_index (originals, i));
    fd_manifest_end_object (manifest);
  }
  fd_manifest_end_array (manifest);
}

static void
add_provenance (FdManifestWriter *manifest, const FdProvenance *provenance)
{
  fd_manifest_add_date (manifest, "date", provenance->date > 0 ? provenance->date : g_get_real_time ());
  if (provenance->recorded > 0)
    fd_manifest_add_date (manifest, "recorded", provenance->recorded);
  fd_manifest_add_text (manifest, "notes", provenance->notes);
  fd_manifest_add_text (manifest, "commit", provenance->commit);
  if (provenance->has_changes)
    fd_manifest_add_flag (manifest, "uncommitted_changes", TRUE);
  fd_manifest_add_text (manifest, "unwinding", provenance->unwinding);
  fd_manifest_add_text (manifest, "recording", provenance->recording);
  fd_manifest_add_text (manifest, "origin", provenance->origin);
  fd_manifest_add_texts (manifest, "command", (const char *const *) provenance->command);
  fd_manifest_add_text (manifest, "folder", provenance->folder);
}

static FdManifestWriter *
describe (const FdTrace *trace, GPtrArray *originals)
{
  FdManifestWriter *manifest = fd_manifest_writer_new ();
  g_autofree char *hash = fd_trace_compute_hash (trace);

  fd_manifest_add_integer (manifest, "version", FD_STORED_VERSION);
  fd_manifest_add_text (manifest, "hash", hash);
  add_provenance (manifest, &trace->provenance);
  add_summary (manifest, trace);
  add_figures (manifest, trace);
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
  g_autoptr (FdManifestWriter) manifest = describe (trace, originals);

  fd_archive_writer_add_manifest (writer, folder, manifest);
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

static gboolean
write_file (GOutputStream *out, gconstpointer trace, GError **error)
{
  return fd_trace_file_write (trace, out, NULL, error);
}

gboolean
fd_trace_file_save (const FdTrace *trace, const char *path, GError **error)
{
  return fd_write_atomically (path, write_file, trace, error);
}
