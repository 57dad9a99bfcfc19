/* The table of profilers. */

#include "record/fd-profiler.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>

/* So many runs show their own noise, even when an odd one is left out. */
#define LEAST_NOISY_RUNS 5

extern const FdProfiler fd_perf_profiler, fd_callgrind_profiler, fd_calls_profiler, fd_node_profiler,
    fd_java_profiler, fd_python_profiler, fd_cprofile_profiler, fd_go_profiler;

const FdProfiler *const fd_profilers[] = {
  &fd_perf_profiler,     &fd_callgrind_profiler, &fd_calls_profiler,
  &fd_node_profiler,     &fd_java_profiler,      &fd_python_profiler,
  &fd_cprofile_profiler, &fd_go_profiler,        NULL,
};

static const char *const unwinding_ids[] = {
  [FD_UNWIND_AUTO] = "auto", [FD_UNWIND_FRAME_POINTERS] = "fp", [FD_UNWIND_DWARF] = "dwarf"
};

const char *
fd_unwinding_id (FdUnwinding unwinding)
{
  return unwinding_ids[unwinding];
}

gboolean
fd_unwinding_parse (const char *id, FdUnwinding *unwinding)
{
  for (FdUnwinding known = 0; known < G_N_ELEMENTS (unwinding_ids); known++) {
    if (g_strcmp0 (id, unwinding_ids[known]) == 0) {
      *unwinding = known;
      return TRUE;
    }
  }
  return FALSE;
}

const FdProfiler *
fd_profiler_for_id (const char *id)
{
  const FdProfiler *const *profiler = fd_profilers;

  while (*profiler && !g_str_equal ((*profiler)->id, id))
    profiler++;
  return *profiler;
}

/* Many programs write the formats that the profilers of languages do. */
const FdProfiler *
fd_profiler_for_trace (const FdProvenance *provenance, const char *format)
{
  const FdProfiler *const *profiler = fd_profilers;

  if (provenance->profiler)
    return fd_profiler_for_id (provenance->profiler);
  while (*profiler && ((*profiler)->suits || g_strcmp0 ((*profiler)->format, format) != 0))
    profiler++;
  return *profiler;
}

static gboolean
suits (const FdProfiler *self, GStrv command)
{
  return self->suits && (command == NULL || self->suits ((const char *const *) command));
}

const FdProfiler *
fd_profiler_for_commands (GStrv const commands[FD_N_SIDES], const char *format)
{
  for (const FdProfiler *const *profiler = fd_profilers; *profiler && commands[FD_BEFORE]; profiler++)
    if (suits (*profiler, commands[FD_BEFORE]) && suits (*profiler, commands[FD_AFTER]) &&
        (format == NULL || g_str_equal (format, (*profiler)->format)))
      return *profiler;
  return fd_profilers[0];
}

gboolean
fd_profiler_check_comparable (const FdProfiler *self, const FdProvenance *provenance, const char *format,
                              GError **error)
{
  const FdProfiler *other = fd_profiler_for_trace (provenance, format);

  return other == NULL || other == self ||
         fd_fail (error, FD_ERROR_USAGE,
                  _ ("the trace to compare with was recorded by %s, and %s measures something else"),
                  _ (other->name), _ (self->name));
}

gboolean
fd_profiler_check_installed (const FdProfiler *self, GError **error)
{
  g_autofree char *path = self->program ? g_find_program_in_path (self->program) : NULL;

  return path || self->program == NULL ||
         fd_fail (error, FD_ERROR_FAILED, _ ("%s is not installed; install the package %s"), self->program,
                  _ (self->packages));
}

guint
fd_profiler_count_least_runs (const FdProfiler *self)
{
  return self->measure == FD_PROFILES_COUNTS ? 1 : LEAST_NOISY_RUNS;
}

char *
fd_list_profiler_ids (void)
{
  GString *ids = g_string_new (NULL);

  for (const FdProfiler *const *profiler = fd_profilers; *profiler; profiler++)
    g_string_append_printf (ids, "%s%s", ids->len > 0 ? ", " : "", (*profiler)->id);
  return g_string_free (ids, FALSE);
}

void
fd_launch_set_variable (FdLaunch *self, const char *name, const char *value)
{
  g_autofree char *variable = g_strjoin ("=", name, value, NULL);

  g_strv_builder_add (self->variables, variable);
}
