#include "record/fd-profiler.h"

#include "model/fd-error.h"

#include <glib/gi18n.h>

const FdProfiler *const fd_profilers[] = { &fd_perf_profiler, &fd_callgrind_profiler, &fd_calls_profiler,
                                           NULL };

const FdProfiler *
fd_profiler_for_id (const char *id)
{
  const FdProfiler *const *profiler = fd_profilers;

  while (*profiler && !g_str_equal ((*profiler)->id, id))
    profiler++;
  return *profiler;
}

const FdProfiler *
fd_profiler_for_format (const char *format)
{
  for (const FdProfiler *const *profiler = fd_profilers; *profiler; profiler++)
    if (g_strcmp0 ((*profiler)->format, format) == 0)
      return *profiler;
  return fd_profilers[0];
}

gboolean
fd_profiler_require (const char *program, const char *packages, GError **error)
{
  g_autofree char *path = g_find_program_in_path (program);

  return path || fd_fail (error, FD_ERROR_FAILED, _ ("%s is not installed; install the package %s"), program,
                          packages);
}
