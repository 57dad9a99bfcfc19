/* Finds and describes the results that Android's Microbenchmark writes beside its traces. */

#include "open/fd-microbenchmark.h"

#include "base/fd-file-system.h"
#include "formats/folders/fd-benchmark-folder.h"
#include "formats/folders/fd-folder-search.h"
#include "model/fd-limits.h"
#include "stats/fd-statistics.h"
#include "store/fd-manifest.h"
#include "store/fd-original.h"

#include <glib/gi18n.h>
#include <math.h>

/* The list of benchmarks follows a short description of the device. JSON traces are passed over by this. */
#define HEAD_SIZE ((gsize) 8 << 10)
#define LARGEST_RESULT_FILE (64 * FD_MIB)
#define MOST_METRICS_SHOWN 8

static FdManifest *
read_results (FdInput *input)
{
  if (input == NULL || !fd_span_contains (fd_input_peek (input, HEAD_SIZE), "\"benchmarks\""))
    return NULL;

  FdSpan text = fd_input_peek (input, LARGEST_RESULT_FILE);
  g_autoptr (GBytes) bytes = g_bytes_new_static (text.data, text.length);
  return fd_manifest_parse (bytes, NULL);
}

static gboolean
names_file (FdManifest *benchmark, const char *name)
{
  FdManifest *outputs = fd_manifest_get (benchmark, "profilerOutputs");

  for (guint i = 0; i < fd_manifest_count (outputs); i++) {
    g_autofree char *output = fd_manifest_dup_text (fd_manifest_get_nth (outputs, i), "filename");

    if (output && g_str_equal (fd_path_tail (output), name))
      return TRUE;
  }
  return FALSE;
}

static void
add_results (FdTrace *self, FdManifest *metrics)
{
  for (guint i = 0; i < fd_manifest_count (metrics); i++) {
    FdManifest *values = fd_manifest_get_nth (metrics, i);
    g_autofree char *name = fd_manifest_dup_nth_key (metrics, i);
    double median = fd_manifest_get_number (values, "median", (double) NAN);

    if (!isnan (median))
      fd_trace_add_result (
          self, &(FdBenchmarkResult){ name, fd_manifest_get_number (values, "minimum", median), median,
                                      fd_manifest_get_number (values, "maximum", median) });
  }
}

/* Takes the results of those of `paths` that lie beside the file at `path`, which `input` reads. */
static void
search_file (FdTrace *self, const GPtrArray *paths, const char *path, FdInput *input)
{
  g_autoptr (FdManifest) results = read_results (input);
  FdManifest *benchmarks = fd_manifest_get (results, "benchmarks");
  g_autofree char *folder = g_path_get_dirname (path);

  for (guint run = 0; benchmarks && run < paths->len; run++) {
    g_autofree char *run_folder = g_path_get_dirname (paths->pdata[run]);

    for (guint i = 0; g_str_equal (run_folder, folder) && i < fd_manifest_count (benchmarks); i++)
      if (names_file (fd_manifest_get_nth (benchmarks, i), fd_path_tail (paths->pdata[run])))
        add_results (self, fd_manifest_get (fd_manifest_get_nth (benchmarks, i), "metrics"));
  }
}

static void
search_folder (FdTrace *self, const GPtrArray *paths, const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name; listing && (name = g_dir_read_name (listing));) {
    g_autofree char *path = g_build_filename (folder, name, NULL);
    gboolean is_json = g_str_has_suffix (name, ".json") && g_file_test (path, G_FILE_TEST_IS_REGULAR);
    g_autoptr (FdInput) input = is_json ? fd_input_open (path, NULL, NULL) : NULL;

    search_file (self, paths, path, input);
  }
}

static void
search_zip (FdTrace *self, const GPtrArray *paths, const char *path)
{
  g_autoptr (FdFolder) zip = fd_folder_open (path, NULL, NULL);

  for (guint i = 0; zip && i < zip->files->len; i++) {
    const FdFolderFile *file = g_ptr_array_index (zip->files, i);
    g_autoptr (FdInput) input =
        g_str_has_suffix (file->name, ".json") ? fd_folder_read (zip, file, NULL, NULL) : NULL;

    search_file (self, paths, file->path, input);
  }
}

/* The only trace in a zip has the whole zip for its origin. */
static char *
dup_path (const FdTrace *self, guint run)
{
  const char *origin = fd_trace_get_run (self, run)->origin;
  gboolean may_be_zip = self->runs->len == 1 && g_file_test (origin, G_FILE_TEST_IS_REGULAR);
  g_autoptr (FdFolder) zip = may_be_zip ? fd_folder_open (origin, NULL, NULL) : NULL;
  g_autoptr (GPtrArray) traces = zip ? fd_folder_find_traces (zip, NULL, NULL) : NULL;
  const FdFolderFile *member = traces ? g_ptr_array_index (traces, 0) : NULL;

  return g_strdup (member && fd_benchmark_parse_name (member->name, NULL) ? member->path : origin);
}

/* Microbenchmark always asks simpleperf for off-CPU time, and before Android 10 has ART take the samples. */
static gboolean
was_sampled_by_microbenchmark (const FdProfile *run)
{
  return fd_profile_find_metric_exactly (run, "off-cpu") != FD_NONE || g_str_equal (run->format, "art");
}

static void
mark_run (FdProfile *run, FdBenchmarkTrace kind, gboolean has_results)
{
  run->is_fixed_time |= kind == FD_BENCHMARK_SAMPLES && was_sampled_by_microbenchmark (run);
  if (kind == FD_BENCHMARK_METHODS)
    g_ptr_array_add (run->warnings, g_strdup_printf (_ ("A method trace makes short methods look slow. For a "
                                                        "sampled trace, run Gradle with %s"),
                                                     FD_GRADLE_FLAG));
  if (kind == FD_BENCHMARK_SAMPLES && run->is_fixed_time && !has_results)
    g_ptr_array_add (
        run->warnings,
        g_strdup (
            _ ("The total may be only how long Microbenchmark sampled. For the time per iteration, open the "
               "folder that has both the trace and the benchmarkData.json that names it.")));
}

void
fd_trace_find_results (FdTrace *self)
{
  g_autoptr (GHashTable) searched = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->runs->len; i++)
    g_ptr_array_add (paths, dup_path (self, i));
  if (self->provenance.test == NULL)
    fd_benchmark_parse_name (paths->pdata[0], &self->provenance.test);
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *folder = g_path_get_dirname (paths->pdata[i]);
    g_autofree char *place = *(char *) paths->pdata[i] ? fd_find_file_of_path (folder) : NULL;

    if (place && g_hash_table_add (searched, g_strdup (place)))
      (g_file_test (place, G_FILE_TEST_IS_DIR) ? search_folder : search_zip) (self, paths, place);
  }
  for (guint i = 0; i < paths->len; i++)
    mark_run (fd_trace_get_run (self, i), fd_benchmark_parse_name (paths->pdata[i], NULL),
              self->results->len > 0);
}

char *
fd_find_same_benchmark (const char *folder, const FdTrace *other, FdProgress *progress)
{
  const FdOriginal *original = fd_trace_get_original (other, 0);
  g_autofree char *path = other->saved_path && original ? g_strdup (original->run_path) : dup_path (other, 0);
  g_autofree char *wanted = NULL;
  FdBenchmarkTrace kind = fd_benchmark_parse_name (path, &wanted);
  g_autoptr (GPtrArray) traces = kind ? fd_folder_list_traces (folder, progress, NULL) : NULL;
  const char *found = NULL;

  for (guint i = 0; traces && i < traces->len; i++) {
    const FdFolderFile *file = g_ptr_array_index (traces, i);
    g_autofree char *benchmark = NULL;

    if (!fd_benchmark_parse_name (file->name, &benchmark) || !g_str_equal (benchmark, wanted))
      continue;
    if (found)
      return NULL;
    found = file->path;
  }
  return g_strdup (found);
}

/* One metric over all runs: the least minimum, the median of medians and the greatest maximum. FALSE if
 * the trace lacks it. */
static gboolean
sum_up (const FdTrace *self, const char *metric, FdBenchmarkResult *result)
{
  g_autoptr (GArray) medians = g_array_new (FALSE, FALSE, sizeof (FdWeighted));

  *result = (FdBenchmarkResult){ (char *) metric, HUGE_VAL, 0, -HUGE_VAL };
  for (guint i = 0; i < self->results->len; i++) {
    const FdBenchmarkResult *of_run = &g_array_index (self->results, FdBenchmarkResult, i);

    if (g_str_equal (of_run->metric, metric)) {
      result->minimum = MIN (result->minimum, of_run->minimum);
      result->maximum = MAX (result->maximum, of_run->maximum);
      g_array_append_vals (medians, &(FdWeighted){ of_run->median, 1 }, 1);
    }
  }
  if (medians->len == 0)
    return FALSE;

  result->median = fd_weighted_median (medians);
  return TRUE;
}

static char *
describe_side (const FdTrace *trace, const char *metric, double *median)
{
  FdUnit unit = g_str_has_suffix (metric, "Ns") ? FD_UNIT_NS : FD_UNIT_COUNT;
  FdBenchmarkResult result;

  if (!sum_up (trace, metric, &result))
    return g_strdup (_ ("not measured"));

  g_autofree char *least = fd_format_value (result.minimum, unit);
  g_autofree char *middle = fd_format_value (*median = result.median, unit);
  g_autofree char *most = fd_format_value (result.maximum, unit);

  /* Translators: a median, then the minimum and the maximum. */
  return g_str_equal (least, most) ? g_strdup (middle)
                                   : g_strdup_printf (_ ("%s (%s to %s)"), middle, least, most);
}

static const char *
label_of (const char *metric)
{
  if (g_str_equal (metric, FD_ITERATION_TIME))
    return _ ("Time per iteration");
  return g_str_equal (metric, "allocationCount") ? _ ("Allocations per iteration") : metric;
}

static char *
describe_metric (const FdTrace *before, const FdTrace *after, const char *metric)
{
  double medians[FD_N_SIDES] = { (double) NAN, (double) NAN };
  g_autofree char *first = describe_side (before, metric, &medians[FD_BEFORE]);
  g_autofree char *second = after ? describe_side (after, metric, &medians[FD_AFTER]) : NULL;
  g_autofree char *growth = medians[FD_BEFORE] > 0 && !isnan (medians[FD_AFTER])
                                ? fd_format_growth (medians[FD_BEFORE], medians[FD_AFTER])
                                : NULL;

  return g_strconcat (label_of (metric), ": ", first, second ? " → " : NULL, second, growth ? ", " : NULL,
                      growth, NULL);
}

GStrv
fd_describe_results (const FdTrace *before, const FdTrace *after)
{
  const FdTrace *traces[] = { before, after };
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GStrv lines = g_new0 (char *, MOST_METRICS_SHOWN + 1);
  guint n_lines = 0;

  for (FdSide side = 0; side < FD_N_SIDES && traces[side]; side++) {
    for (guint i = 0; i < traces[side]->results->len && n_lines < MOST_METRICS_SHOWN; i++) {
      char *metric = g_array_index (traces[side]->results, FdBenchmarkResult, i).metric;

      if (g_hash_table_add (seen, metric))
        lines[n_lines++] = describe_metric (before, after, metric);
    }
  }
  return lines;
}
