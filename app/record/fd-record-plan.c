/* What to record and where to keep it, checked before anything runs. */

#include "record/fd-record-plan.h"

#include "base/fd-error.h"
#include "base/fd-text.h"
#include "record/fd-command-line.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define LONGEST_COMMAND 60

FdRecordPlan *
fd_record_plan_new (void)
{
  FdRecordPlan *self = g_new (FdRecordPlan, 1);

  *self = (FdRecordPlan){
    .folder = g_get_current_dir (),
    .profiler = fd_profilers[0],
    .n_runs = fd_profilers[0]->default_runs,
  };
  return self;
}

void
fd_record_plan_free (FdRecordPlan *self)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_strfreev (self->commands[side]);
  g_free (self->folder);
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
                "is installed on the host, which shares this library, or open a file from perf or Valgrind"));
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

gboolean
fd_record_plan_check (const FdRecordPlan *self, GError **error)
{
  if (!fd_record_check_possible (error) || !check_folder (self->folder, X_OK, error))
    return FALSE;

  for (FdSide side = 0; side < fd_record_plan_count_sides (self); side++)
    if (!check_program (self->commands[side][0], self->folder, error))
      return FALSE;
  return check_destination (self, error);
}

char *
fd_record_plan_name_side (const FdRecordPlan *self, FdSide side)
{
  const char *program = fd_path_tail (self->commands[side][0]);
  const char *name = self->name ? self->name : program;
  gboolean is_shared = self->commands[FD_AFTER] &&
                       (self->name || g_str_equal (program, fd_path_tail (self->commands[!side][0])));
  g_autofree char *text = is_shared ? g_strjoin ("-", name, fd_side_id (side), NULL) : g_strdup (name);

  return fd_library_check_name (text, NULL) ? g_steal_pointer (&text) : fd_library_make_name (text);
}

char *
fd_record_plan_describe_run (const FdRecordPlan *self, FdSide side, guint run)
{
  g_autofree char *command = fd_command_line_join ((const char *const *) self->commands[side]);
  g_autofree char *shown = fd_text_abridge (command, LONGEST_COMMAND);

  return g_strdup_printf (_ ("Run %u of %u: %s"), run + 1, self->n_runs, shown);
}
