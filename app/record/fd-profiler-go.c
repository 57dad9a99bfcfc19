/* Samples Go's tests and benchmarks with their own profiler, which hooks/go-test.sh turns on. */

#include "record/fd-runtime.h"

#include <glib/gi18n.h>
#include <math.h>

/* As in "BenchmarkSort-8   5000   231.5 ns/op". */
#define RESULT "\\s(\\d+)\\s+([0-9.]+) ns/op"

/* The testing package's own limit. */
#define MOST_ITERATIONS 1e9

/* To give enough samples, a run may be made so many times as long as it was. */
#define MOST_STRETCH 4

static gboolean
is_go_test (const char *const *command)
{
  return fd_command_runs (command, "go") && g_strcmp0 (fd_command_skip_env (command)[1], "test") == 0;
}

static gboolean
is_test_binary (const char *const *command)
{
  while (*command && !g_str_has_prefix (*command, "-test."))
    command++;
  return *command != NULL;
}

/* Before a test binary, another program such as taskset cannot take our flags. */
static gboolean
runs_go_test (const char *const *command)
{
  return is_go_test (command) ? !g_strv_contains (command, "-c")
                              : fd_command_runs (command, ".*\\.test") && is_test_binary (command);
}

/* Unlike -cpuprofile, -exec allows several packages and leaves no binary in the user's folder. */
static gboolean
prepare_go (FdLaunch *launch, GError **error)
{
  g_autofree char *count = g_strdup_printf ("%u", launch->settings->n_iterations);
  g_autofree char *hook =
      fd_launch_begin_runtime (launch, error) ? fd_launch_add_hook (launch, "go-test.sh", error) : NULL;

  if (hook == NULL)
    return FALSE;

  g_autofree char *flag = g_strdup_printf ("-exec=/bin/sh '%s'", hook);
  fd_launch_set_variable (launch, "FLAMEDIFF_ITERATIONS", count);
  if (is_go_test (launch->command)) {
    g_strv_builder_add_many (launch->words, launch->command[0], "test", flag, NULL);
    launch->command += 2;
  } else {
    g_strv_builder_add_many (launch->words, "/bin/sh", hook, NULL);
  }
  return TRUE;
}

/* The number at which the benchmarks, all run equally often, take as long as they did; or 0 if the user has
 * chosen one. */
static double
count_iterations (const FdProfile *run, double *busy_share)
{
  g_autofree char *path = g_canonicalize_filename ("../results.txt", run->parts ? *run->parts : run->origin);
  g_autoptr (GRegex) result = g_regex_new (RESULT, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *text = NULL;
  double all = 0, once = 0;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return 0;
  for (g_regex_match (result, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_auto (GStrv) fields = g_match_info_fetch_all (match);

    all += g_ascii_strtod (fields[1], NULL) * g_ascii_strtod (fields[2], NULL);
    once += g_ascii_strtod (fields[2], NULL);
  }
  *busy_share = fmin (run->metrics[run->default_metric].total / all, 1);
  return once > 0 ? all / once : 0;
}

/* Go counts by the clock on the wall, so a busy machine gets few samples, and so would the faster side. */
static const char *
fix_iterations (FdProfilerSettings *settings, FdProfile *const *runs, guint n_runs)
{
  double wanted = 0, allowed = MOST_ITERATIONS;

  for (guint i = 0; i < n_runs && settings->n_iterations == 0; i++) {
    double busy_share = 1, count = count_iterations (runs[i], &busy_share);

    if (count > 0) {
      wanted = fmax (wanted, count / busy_share);
      allowed = fmin (allowed, MOST_STRETCH * count);
    }
  }
  if (wanted == 0)
    return NULL;
  settings->n_iterations = (guint) ceil (fmin (wanted, allowed));
  return _ ("From now on every benchmark runs equally often, and the costs are those of one iteration.");
}

/* The number that we chose differs from day to day. The files do not hold it, so they are not kept. */
static FdProfile *
load_go (const char *folder, const FdProfilerSettings *settings, GError **error)
{
  g_autofree char *mark = g_build_filename (folder, "counted.txt", NULL);
  FdProfile *run = fd_load_runtime_profiles (folder, settings, error);

  if (run == NULL || !g_file_test (mark, G_FILE_TEST_EXISTS))
    return run;

  FdMetric *cpu = &run->metrics[run->default_metric];
  for (guint i = 0; i < run->samples.n; i++)
    cpu->weights[i] /= settings->n_iterations;
  fd_metric_add_up (cpu, run);
  cpu->name = "cpu/op";
  run->origin = "";
  g_clear_pointer (&run->parts, g_strfreev);
  return run;
}

const FdProfiler fd_go_profiler = {
  .id = "go",
  .format = "pprof",
  .name = N_ ("Go’s Profiler"),
  .summary = N_ ("Samples the benchmarks or tests of go test"),
  .needs_no_build = TRUE,
  .suits = runs_go_test,
  .prepare = prepare_go,
  .load = load_go,
  .tune = fix_iterations,
};
