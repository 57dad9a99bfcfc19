/* What to record and where to keep it, checked before anything runs. */

#include "record/fd-record-plan.h"

#include "base/fd-error.h"
#include "record/fd-runtime.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

FdRecordPlan *
fd_record_plan_new (void)
{
  FdRecordPlan *self = g_new (FdRecordPlan, 1);

  *self = (FdRecordPlan){
    .folders = { g_get_current_dir () },
    .profiler = fd_profilers[0],
    .query = fd_query_new (),
    .limit = FD_NO_LIMIT,
  };
  return self;
}

FdRecordPlan *
fd_record_plan_copy (const FdRecordPlan *self)
{
  FdRecordPlan *copy = g_memdup2 (self, sizeof *self);

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    copy->commands[side] = g_strdupv (self->commands[side]);
    copy->folders[side] = g_strdup (self->folders[side]);
  }
  copy->baseline = self->baseline ? fd_trace_ref (self->baseline) : NULL;
  copy->query = fd_query_copy (self->query);
  copy->name = g_strdup (self->name);
  copy->file = g_strdup (self->file);
  return copy;
}

void
fd_record_plan_free (FdRecordPlan *self)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_strfreev (self->commands[side]);
    g_free (self->folders[side]);
  }
  g_clear_pointer (&self->baseline, fd_trace_unref);
  fd_query_free (self->query);
  g_free (self->name);
  g_free (self->file);
  g_free (self);
}

gboolean
fd_record_check_possible (GError **error)
{
  return g_strcmp0 (g_getenv ("FLATPAK_ID"), FD_APP_ID) != 0 ||
         fd_fail (
             error, FD_ERROR_FAILED,
             _ ("inside Flatpak, the programs of the host are out of reach; record with a Flamediff that "
                "is installed on the host, which shares this library, or open a file that a profiler wrote"));
}

static gboolean
check_folder (const char *folder, int access_mode, GError **error)
{
  g_autofree char *shown = g_filename_display_name (folder);
  g_autofree char *inside = g_strconcat (folder, "/.", NULL);

  return access (inside, access_mode) == 0 ||
         fd_fail (error, FD_ERROR_USAGE, "%s: %s", shown, g_strerror (errno));
}

/* Under a profiler, a program that is missing would look like one that has failed. */
static gboolean
check_program (const char *program, const char *folder, GError **error)
{
  gboolean is_path = strchr (program, '/') != NULL;
  g_autofree char *path =
      *program == '/' || !is_path ? g_strdup (program) : g_build_filename (folder, program, NULL);
  g_autofree char *found = g_find_program_in_path (path);
  g_autofree char *shown = g_filename_display_name (program);

  if (found)
    return TRUE;
  if (g_regex_match_simple ("^\\w+=", program, G_REGEX_RAW, 0))
    return fd_fail (error, FD_ERROR_USAGE, _ ("“%s” is not a program; to set a variable, put env before it"),
                    shown);
  if (is_path && g_file_test (path, G_FILE_TEST_EXISTS))
    return fd_fail (error, FD_ERROR_USAGE, _ ("“%s” is not an executable file"), shown);
  return fd_fail (
      error, FD_ERROR_USAGE,
      is_path ? _ ("there is no program “%s”")
              : _ ("there is no program “%s” in PATH; for one in this folder, put ./ before its name"),
      shown);
}

static gboolean
check_file (const char *file, FdStoredKind kind, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (file);
  g_autofree char *shown = g_filename_display_name (file);
  const char *suffix = fd_stored_kind_suffix (kind);

  if (!g_str_has_suffix (file, suffix))
    return fd_fail (error, FD_ERROR_USAGE, _ ("%s: the name must end in %s"), shown, suffix);
  return check_folder (folder, W_OK, error);
}

static gboolean
check_destination (const FdRecordPlan *self, GError **error)
{
  FdStoredKind kind = self->commands[FD_AFTER] ? FD_STORED_COMPARISON : FD_STORED_TRACE;

  if (self->file)
    return check_file (self->file, kind, error);
  if (self->name && !(self->if_taken != FD_SAVE_REFUSE ? fd_library_check_name (self->name, error)
                                                       : fd_library_check_free (kind, self->name, error)))
    return FALSE;
  return fd_library_prepare (error);
}

static gboolean
check_together (const FdRecordPlan *self, GError **error)
{
  if (self->together && self->commands[FD_AFTER] == NULL)
    return fd_fail (error, FD_ERROR_USAGE, _ ("it takes two programs to run together"));
  return !self->together || self->profiler->measure == FD_PROFILES_CPU_TIME ||
         fd_fail (error, FD_ERROR_USAGE,
                  _ ("only a profiler that measures CPU time gains from running together, and %s does not"),
                  _ (self->profiler->name));
}

const char *
fd_record_plan_get_folder (const FdRecordPlan *self, FdSide side)
{
  return self->folders[side] ? self->folders[side] : self->folders[FD_BEFORE];
}

gboolean
fd_record_plan_check_unbuilt (const FdRecordPlan *self, GError **error)
{
  return fd_record_check_possible (error) && check_together (self, error) &&
         check_destination (self, error) && fd_profiler_check_installed (self->profiler, error);
}

gboolean
fd_record_plan_check (const FdRecordPlan *self, GError **error)
{
  if (!fd_record_check_possible (error))
    return FALSE;

  for (FdSide side = 0; side < fd_record_plan_count_sides (self); side++) {
    const char *folder = fd_record_plan_get_folder (self, side);

    if (!check_folder (folder, X_OK, error) || !check_program (self->commands[side][0], folder, error))
      return FALSE;
  }
  return fd_record_plan_check_unbuilt (self, error);
}

char *
fd_record_plan_name_side (const FdRecordPlan *self, FdSide side)
{
  g_autofree char *program = fd_command_dup_name ((const char *const *) self->commands[side]);
  g_autofree char *other =
      self->commands[!side] ? fd_command_dup_name ((const char *const *) self->commands[!side]) : NULL;
  const char *name = self->name ? self->name : program;
  gboolean is_shared = other && (self->name || g_str_equal (program, other));
  g_autofree char *text = is_shared ? g_strjoin ("-", name, fd_side_id (side), NULL) : g_strdup (name);

  return fd_library_check_name (text, NULL) ? g_steal_pointer (&text) : fd_library_make_name (text);
}
