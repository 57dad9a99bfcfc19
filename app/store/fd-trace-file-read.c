/* Reads the .flametrace format. */

#include "store/fd-trace-file.h"

#include "formats/fd-reader.h"
#include "model/fd-limits.h"
#include "store/fd-reread.h"
#include "store/fd-stored-profile.h"

#include <math.h>

#define HASH_LENGTH 32

char *
fd_manifest_dup_hash (FdManifest *manifest)
{
  g_autofree char *hash = fd_manifest_dup_text (manifest, "hash");

  return hash && strlen (hash) == HASH_LENGTH && strspn (hash, "0123456789abcdef") == HASH_LENGTH
             ? g_steal_pointer (&hash)
             : NULL;
}

static void
read_results (FdTrace *trace, FdManifest *results)
{
  for (guint i = 0; i < fd_manifest_count (results); i++) {
    FdManifest *result = fd_manifest_get_nth (results, i);
    g_autofree char *metric = fd_manifest_dup_text (result, "metric");

    if (metric)
      fd_trace_add_result (trace, &(FdBenchmarkResult){ metric, fd_manifest_get_number (result, "minimum", 0),
                                                        fd_manifest_get_number (result, "median", 0),
                                                        fd_manifest_get_number (result, "maximum", 0) });
  }
}

static double
get_amount (FdManifest *usage, const char *key)
{
  return fmin (fmax (fd_manifest_get_number (usage, key, 0), 1), FD_LARGEST_TOTAL);
}

static void
read_usage (FdTrace *trace, FdManifest *runs)
{
  for (guint i = 0; i < fd_manifest_count (runs); i++) {
    FdManifest *run = fd_manifest_get_nth (runs, i);
    FdUsage usage = { get_amount (run, "elapsed"), get_amount (run, "cpu"), get_amount (run, "queued"),
                      fd_manifest_get_flag (run, "whole_queue"), get_amount (run, "peak") };

    g_array_append_val (trace->usage, usage);
  }
}

FdProvenance
fd_manifest_get_provenance (FdManifest *manifest)
{
  FdProvenance provenance = {
    .notes = fd_manifest_dup_text (manifest, "notes"),
    .date = fd_manifest_get_date (manifest, "date"),
    .recorded = fd_manifest_get_date (manifest, "recorded"),
    .commit = fd_manifest_dup_text (manifest, "commit"),
    .has_changes = fd_manifest_get_flag (manifest, "uncommitted_changes"),
    .subject = fd_manifest_dup_text (manifest, "subject"),
    .commit_date = fd_manifest_get_date (manifest, "commit_date"),
    .commit_depth = fd_manifest_get_integer (manifest, "commit_depth", 0),
    .benchmark = fd_manifest_dup_text (manifest, "benchmark"),
    .test = fd_manifest_dup_text (manifest, "test"),
    .profiler = fd_manifest_dup_text (manifest, "profiler"),
    .unwinding = fd_manifest_dup_text (manifest, "unwinding"),
    .recording = fd_manifest_dup_text (manifest, "recording"),
    .rate = (guint) fd_manifest_get_integer (manifest, "rate", 0),
    .together = fd_manifest_get_flag (manifest, "together"),
    .origin = fd_manifest_dup_text (manifest, "origin"),
    .command = fd_manifest_dup_texts (manifest, "command"),
    .folder = fd_manifest_dup_text (manifest, "folder"),
  };

  if (provenance.recorded == 0)
    provenance.recorded = provenance.date;
  if (provenance.command && provenance.recording == NULL)
    provenance.recording = g_strdup (FD_UNKNOWN_RECORDING);
  return provenance;
}

static FdTrace *
read_description (FdManifest *manifest, const char *name)
{
  FdTrace *trace = fd_trace_new (name);

  trace->hash = fd_manifest_dup_hash (manifest);
  trace->provenance = fd_manifest_get_provenance (manifest);
  read_usage (trace, fd_manifest_get (manifest, "usage"));
  read_results (trace, fd_manifest_get (manifest, "figures"));
  return trace;
}

/* Takes `entry`. */
static void
add_packed_file (GPtrArray *files, const char *name, FdArchive *archive, char *entry)
{
  FdOriginalFile file = { .name = g_strdup (name), .archive = fd_archive_ref (archive), .entry = entry };

  g_ptr_array_add (files, g_memdup2 (&file, sizeof file));
}

static void
read_code_files (FdTrace *trace, FdManifest *manifest, FdArchive *archive, const char *folder)
{
  g_auto (GStrv) names = fd_manifest_dup_texts (manifest, "source_files");

  trace->code_files = fd_original_files_new ();
  for (guint i = 0; names && names[i]; i++)
    add_packed_file (trace->code_files, names[i], archive, g_strdup_printf ("%s" FD_CODE_ENTRY, folder, i));
}

static GPtrArray *
read_original_files (FdManifest *original, guint index, FdArchive *archive, const char *folder)
{
  g_auto (GStrv) names = fd_manifest_dup_texts (original, "files");
  g_autoptr (GPtrArray) files = fd_original_files_new ();

  for (guint i = 0; names && names[i]; i++) {
    add_packed_file (files, names[i], archive, g_strdup_printf ("%s" FD_ORIGINAL_ENTRY, folder, index, i));
    if (!fd_path_stays_in_folder (names[i]))
      return NULL;
  }
  return files->len > 0 ? g_steal_pointer (&files) : NULL;
}

static gboolean
read_originals (FdTrace *trace, FdManifest *manifest, FdArchive *archive, const char *folder, GError **error)
{
  FdManifest *runs = fd_manifest_get (manifest, "runs");
  FdManifest *listed = fd_manifest_get (manifest, "originals");
  g_autoptr (GPtrArray) originals = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < fd_manifest_count (listed); i++) {
    GPtrArray *files = read_original_files (fd_manifest_get_nth (listed, i), i, archive, folder);

    if (files == NULL)
      return fd_fail_damaged ("originals", error);
    g_ptr_array_add (originals, files);
  }

  trace->originals = fd_originals_new ();
  for (guint i = 0; i < fd_manifest_count (runs); i++) {
    guint64 index = (guint64) fd_manifest_get_integer (fd_manifest_get_nth (runs, i), "original", -1);
    g_autofree char *path = fd_manifest_dup_text (fd_manifest_get_nth (runs, i), "path");
    gboolean is_known = index < originals->len && fd_path_stays_in_folder (path);

    g_ptr_array_add (trace->originals, is_known ? fd_original_new (originals->pdata[index], path) : NULL);
  }
  return TRUE;
}

static gboolean
keep_entry (const char *name, GBytes *content, gpointer entries, GError **error)
{
  g_hash_table_insert (entries, g_strdup (name), g_bytes_ref (content));
  return TRUE;
}

static gboolean
read_run (FdTrace *trace, FdManifest *run, GHashTable *entries, FdProgress *progress, GError **error)
{
  g_autofree char *folder = g_strdup_printf ("%u/", trace->runs->len);
  g_autoptr (FdProfile) saved = fd_profile_decode (entries, folder, error);

  if (saved == NULL)
    return FALSE;

  const FdReader *reader = fd_reader_for_id (saved->format);
  const FdOriginal *original = fd_trace_get_original (trace, trace->runs->len);
  gboolean is_outdated = reader && original && reader->version > fd_manifest_get_integer (run, "reader", 0);
  g_autoptr (FdProfile) fresh = is_outdated ? fd_reread_run (saved, original, progress) : NULL;

  fd_trace_add_run (trace, fresh ? fresh : saved);
  return !g_cancellable_set_error_if_cancelled (fd_progress_get_cancellable (progress), error);
}

static gboolean
read_runs (FdTrace *trace, FdManifest *runs, FdArchive *archive, const char *folder, FdProgress *progress,
           GError **error)
{
  g_autofree char *prefix = g_strconcat (folder, FD_RUNS_FOLDER, NULL);
  g_autoptr (GHashTable) entries =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);

  if (!fd_archive_foreach (archive, prefix, keep_entry, entries, error))
    return FALSE;
  for (guint i = 0; i < fd_manifest_count (runs); i++)
    if (!read_run (trace, fd_manifest_get_nth (runs, i), entries, progress, error))
      return FALSE;
  return trace->runs->len > 0 || fd_fail_damaged ("runs", error);
}

FdTrace *
fd_trace_read (FdArchive *archive, const char *folder, const char *name, FdProgress *progress, GError **error)
{
  g_autoptr (FdManifest) manifest = fd_archive_read_manifest (archive, folder, error);
  g_autoptr (FdTrace) trace = manifest ? read_description (manifest, name) : NULL;

  if (trace)
    read_code_files (trace, manifest, archive, folder);
  if (trace && read_originals (trace, manifest, archive, folder, error) &&
      read_runs (trace, fd_manifest_get (manifest, "runs"), archive, folder, progress, error))
    return g_steal_pointer (&trace);
  return NULL;
}
