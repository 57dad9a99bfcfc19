/* Finds the traces that count among the files that Android's Microbenchmark writes. */

#include "formats/folders/fd-benchmark-folder.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>

FdBenchmarkTrace
fd_benchmark_parse_name (const char *path, char **benchmark)
{
  const char *name = fd_path_tail (path);
  const char *sampled = g_strrstr (name, "-stackSampling");
  const char *mode = sampled ? sampled : g_strrstr (name, "-methodTracing");
  gboolean is_trace = mode && strstr (mode, ".trace");

  if (benchmark)
    *benchmark = is_trace ? g_strndup (name, (gsize) (mode - name)) : NULL;
  if (!is_trace)
    return FD_BENCHMARK_NONE;
  return sampled ? FD_BENCHMARK_SAMPLES : FD_BENCHMARK_METHODS;
}

gboolean
fd_benchmark_is_gradle_output (const FdFolderFile *file)
{
  return strstr (file->name, "_android_test_additional_output/") != NULL;
}

/* The second is what bench-flame-diff makes of a trace. */
static gboolean
is_sideline (const FdFolderFile *file)
{
  return g_str_has_suffix (file->name, ".perfetto-trace") ||
         g_str_equal (fd_path_tail (file->name), "stackcollapse.folded");
}

/* Its subfolder and its benchmark, if it has one. */
static char *
dup_key (const FdFolderFile *file)
{
  g_autofree char *folder = g_path_get_dirname (file->name);
  g_autofree char *benchmark = NULL;

  fd_benchmark_parse_name (file->name, &benchmark);
  return g_build_filename (folder, benchmark, NULL);
}

void
fd_benchmark_drop_companions (GPtrArray *traces)
{
  g_autoptr (GHashTable) outdone = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_kept = 0;

  for (guint i = 0; i < traces->len; i++) {
    const FdFolderFile *file = g_ptr_array_index (traces, i);
    FdBenchmarkTrace kind = fd_benchmark_parse_name (file->name, NULL);

    if (kind != FD_BENCHMARK_NONE)
      g_hash_table_add (outdone, g_path_get_dirname (file->name));
    if (kind == FD_BENCHMARK_SAMPLES)
      g_hash_table_add (outdone, dup_key (file));
  }
  for (guint i = 0; i < traces->len; i++) {
    FdFolderFile *file = g_ptr_array_index (traces, i);
    gboolean may_go =
        is_sideline (file) || fd_benchmark_parse_name (file->name, NULL) == FD_BENCHMARK_METHODS;
    g_autofree char *key = may_go ? dup_key (file) : NULL;

    if (key == NULL || !g_hash_table_contains (outdone, key))
      traces->pdata[n_kept++] = file;
  }
  g_ptr_array_remove_range (traces, n_kept, traces->len - n_kept);
}

/* Macrobenchmark's results have the same name and other metrics. Its Perfetto traces are the real thing. */
static gboolean
is_result_file (const FdFolder *folder, const FdFolderFile *file)
{
  g_autoptr (FdInput) input =
      g_str_has_suffix (file->name, "benchmarkData.json") ? fd_folder_read (folder, file, NULL, NULL) : NULL;

  return input && fd_span_contains (fd_input_peek (input, FD_PROBE_SIZE), "\"timeNs\"");
}

gboolean
fd_benchmark_check_traced (const FdFolder *folder, const GPtrArray *traces, GError **error)
{
  for (guint i = 0; i < traces->len; i++) {
    const FdFolderFile *file = g_ptr_array_index (traces, i);

    if (!is_sideline (file) && (!file->may_be_notes || fd_benchmark_parse_name (file->name, NULL)))
      return TRUE;
  }
  for (guint i = 0; i < folder->files->len; i++)
    if (is_result_file (folder, folder->files->pdata[i]))
      return fd_fail (
          error, FD_ERROR_FORMAT,
          _ ("it has Microbenchmark’s timings, but no trace of your code; run Gradle again with %s"),
          FD_GRADLE_FLAG);
  return TRUE;
}
