/* What the profilers of languages share: a hook that is set through the environment, so that it reaches child
 * processes too, and a folder in which each process leaves its profile. */

#include "record/fd-runtime.h"

#include "base/fd-error.h"
#include "formats/fd-load.h"
#include "model/fd-builder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define HOOKS "/org/flamediff/Flamediff/hooks/"

const char *const *
fd_command_skip_env (const char *const *command)
{
  const char *const *word = command + 1;

  if (!g_str_equal (fd_path_tail (*command), "env"))
    return command;
  while (*word && **word != '-' && strchr (*word, '='))
    word++;
  return *word && **word != '-' ? word : command;
}

gboolean
fd_command_runs (const char *const *command, const char *pattern)
{
  g_autofree char *whole = g_strdup_printf ("^(?:%s)$", pattern);

  return g_regex_match_simple (whole, fd_path_tail (*fd_command_skip_env (command)), G_REGEX_RAW, 0);
}

/* Other flags may have a value too, so only what looks like a script or a class is taken. */
char *
fd_command_dup_name (const char *const *command)
{
  static const char *const flags_with_paths[] = {
    "-cp", "-classpath", "--class-path", "-r", "--require", NULL
  };
  const char *const *program = fd_command_skip_env (command);
  g_autoptr (GRegex) script =
      g_regex_new ("^(?!-)(?|(?:.*/)?([^/]+)\\.(?:py|[cm]?[jt]s|jar|java)|(?:\\w+\\.)*([A-Z]\\w*))$",
                   G_REGEX_RAW, 0, NULL);

  for (const char *const *word = program + 1; *word && fd_command_runs (command, "python[.0-9]*|node|java");
       word++) {
    if (g_str_equal (word[-1], "-m"))
      return g_strdup (*word);
    if (!g_strv_contains (flags_with_paths, word[-1]) && g_regex_match (script, *word, 0, NULL))
      return g_regex_replace (script, *word, -1, 0, "\\1", 0, NULL);
  }
  return g_strdup (fd_path_tail (*program));
}

static gboolean
make_folder (const char *path, GError **error)
{
  return g_mkdir_with_parents (path, S_IRWXU) == 0 ||
         fd_fail (error, FD_ERROR_FAILED, "%s: %s", path, g_strerror (errno));
}

gboolean
fd_launch_begin_runtime (FdLaunch *self, GError **error)
{
  for (const char *const *program = fd_command_skip_env (self->command); self->command < program;)
    g_strv_builder_add (self->words, *self->command++);
  fd_launch_set_variable (self, "FLAMEDIFF_PROFILES", self->file);
  return make_folder (self->file, error);
}

/* All runs share it. */
char *
fd_launch_add_hook (FdLaunch *self, const char *name, GError **error)
{
  g_autofree char *resource = g_strconcat (HOOKS, name, NULL);
  g_autoptr (GBytes) text = g_resources_lookup_data (resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_autofree char *folder = g_canonicalize_filename ("../hooks", self->file);
  g_autofree char *path = g_build_filename (folder, name, NULL);
  gboolean is_there =
      g_file_test (path, G_FILE_TEST_EXISTS) ||
      (make_folder (folder, error) &&
       g_file_set_contents (path, g_bytes_get_data (text, NULL), (gssize) g_bytes_get_size (text), error));

  return is_there ? g_steal_pointer (&path) : NULL;
}

/* What `env` sets would replace a variable of ours, so there ours is set after it. */
void
fd_launch_extend_variable (FdLaunch *self, const char *name, const char *value, const char *separator)
{
  g_auto (GStrv) env = g_strv_builder_end (self->words);
  g_autofree char *prefix = g_strconcat (name, "=", NULL);
  const char *old = g_getenv (name);

  for (GStrv word = env; *word; word++)
    old = g_str_has_prefix (*word, prefix) ? *word + strlen (prefix) : old;

  g_autofree char *variable = g_strconcat (prefix, value, old && *old ? separator : NULL, old, NULL);
  g_strv_builder_addv (self->words, (const char **) env);
  g_strv_builder_add (*env ? self->words : self->variables, variable);
}

/* A process that was short, or was killed, leaves a file without samples. */
static gboolean
add_part (GPtrArray *parts, const char *path, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (FdInput) input = fd_input_open (path, NULL, &cause);
  FdProfile *part = input ? fd_load_profile (input, path, &(FdLoadOptions){ 0 }, &cause) : NULL;

  if (part)
    g_ptr_array_add (parts, part);
  else if (!g_error_matches (cause, FD_ERROR, FD_ERROR_DAMAGED) &&
           !g_error_matches (cause, FD_ERROR, FD_ERROR_FORMAT))
    return fd_fail (error, FD_ERROR_FAILED, "%s", cause->message);
  return TRUE;
}

static FdProfile *
sum_parts (const GPtrArray *parts, GError **error)
{
  g_autoptr (FdBuilder) builder = fd_builder_new (((FdProfile *) parts->pdata[0])->format, NULL);
  g_autoptr (GStrvBuilder) origins = g_strv_builder_new ();

  for (guint i = 0; i < parts->len; i++) {
    const FdProfile *part = g_ptr_array_index (parts, i);

    fd_builder_add_profile (builder, part, &(FdThread){ i + 1, i + 1, "", "" });
    g_strv_builder_add (origins, part->origin);
  }

  FdProfile *sum = fd_builder_finish (builder, error);
  if (sum)
    sum->parts = g_strv_builder_end (origins);
  return sum;
}

FdProfile *
fd_load_runtime_profiles (const char *folder, const FdProfilerSettings *settings, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_profile_unref);
  g_autoptr (GDir) names = g_dir_open (folder, 0, NULL);

  for (const char *name; names && (name = g_dir_read_name (names));) {
    g_autofree char *path = g_build_filename (folder, name, NULL);

    if (g_str_has_suffix (name, strrchr (folder, '.')) && !add_part (parts, path, error))
      return NULL;
  }
  if (parts->len > 0)
    return parts->len == 1 ? g_ptr_array_steal_index (parts, 0) : sum_parts (parts, error);
  fd_fail (error, FD_ERROR_FAILED,
           _ ("the program left no samples; give it more work, or record it with perf (--with perf)"));
  return NULL;
}
