/* Profiles Python through hooks/sitecustomize.py. Sampling is the default: cProfile makes a program that is
 * rich in calls three times as slow, and over ten times if it is to count CPU time. */

#include "record/fd-child.h"
#include "record/fd-runtime.h"

#include <glib/gi18n.h>

/* With -E, -I or -S, Python would not load the hook. */
static gboolean
runs_python (const char *const *command)
{
  for (const char *const *flag = fd_command_skip_env (command) + 1; *flag && **flag == '-'; flag++)
    if (g_regex_match_simple ("^-[bBdiOPqsuvx]*[EIS]", *flag, G_REGEX_RAW, 0))
      return FALSE;
  return fd_command_runs (command, "python(3[.0-9]*)?|pytest");
}

static gboolean
prepare_module (FdLaunch *launch, const char *module, GError **error)
{
  g_autofree char *file = g_strconcat (module, ".py", NULL);
  g_autofree char *hook =
      fd_launch_begin_runtime (launch, error) ? fd_launch_add_hook (launch, file, error) : NULL;
  g_autofree char *starter = hook ? fd_launch_add_hook (launch, "sitecustomize.py", error) : NULL;

  if (starter == NULL)
    return FALSE;

  g_autofree char *folder = g_path_get_dirname (starter);
  fd_launch_set_variable (launch, "FLAMEDIFF_HOOK", module);
  fd_launch_extend_variable (launch, "PYTHONPATH", folder, ":");
  return TRUE;
}

static gboolean
prepare_sampler (FdLaunch *launch, GError **error)
{
  g_autofree char *library = fd_find_helper ("libflamediff-ticks.so", error);
  g_autofree char *reader = library ? fd_launch_add_hook (launch, "flamediff_ticks.py", error) : NULL;

  if (reader == NULL)
    return FALSE;
  fd_launch_set_variable (launch, "FLAMEDIFF_TICKS", library);
  return prepare_module (launch, "flamediff_sampler", error);
}

static gboolean
prepare_cprofile (FdLaunch *launch, GError **error)
{
  return prepare_module (launch, "flamediff_calls", error);
}

const FdProfiler fd_python_profiler = {
  .id = "python",
  .format = "pprof",
  .name = N_ ("Python Sampler"),
  .summary = N_ ("Samples Python code at nearly full speed"),
  .needs_no_build = TRUE,
  .suits = runs_python,
  .prepare = prepare_sampler,
  .load = fd_load_runtime_profiles,
};

const FdProfiler fd_cprofile_profiler = {
  .id = "cprofile",
  .format = "pstats",
  .name = N_ ("Python cProfile"),
  .summary = N_ ("Times every Python call, but runs several times slower"),
  .measure = FD_PROFILES_ELAPSED_TIME,
  .needs_no_build = TRUE,
  .suits = runs_python,
  .prepare = prepare_cprofile,
  .load = fd_load_runtime_profiles,
};
