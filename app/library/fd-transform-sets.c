/* Sets of transforms that the user has named, in a key file that the window and the commands share. */

#include "library/fd-transform-sets.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>

static char *
dup_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "flamediff", "transforms.ini", NULL);
}

/* Each set is a group, with a line such as "1=hide ^malloc$" for each transform. */
static GKeyFile *
read_sets (GError **error)
{
  g_autofree char *path = dup_path ();
  g_autoptr (GKeyFile) sets = g_key_file_new ();
  g_autoptr (GError) cause = NULL;

  if (g_key_file_load_from_file (sets, path, G_KEY_FILE_KEEP_COMMENTS, &cause) ||
      g_error_matches (cause, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    return g_steal_pointer (&sets);
  fd_fail (error, FD_ERROR_FAILED, "%s: %s", path, cause->message);
  return NULL;
}

static int
compare_names (const void *first, const void *second)
{
  return g_utf8_collate (*(char *const *) first, *(char *const *) second);
}

GStrv
fd_transform_sets_list (void)
{
  g_autoptr (GKeyFile) sets = read_sets (NULL);
  gsize n_names = 0;
  GStrv names = sets ? g_key_file_get_groups (sets, &n_names) : g_new0 (char *, 1);

  qsort (names, n_names, sizeof *names, compare_names);
  return names;
}

static gboolean
add_line (GStrvBuilder *set, const char *line, GError **error)
{
  g_autoptr (FdQuery) trial = fd_query_new ();
  g_autofree char *flag = g_strndup (line, strcspn (line, " "));
  const char *value = line + strlen (flag) + (line[strlen (flag)] == ' ');

  g_strv_builder_add_many (set, flag, value, NULL);
  if (!fd_flag_is_transform (flag))
    return fd_fail (error, FD_ERROR_USAGE, _ ("“%s” is not a transform"), flag);
  return fd_query_set (trial, flag, value, error);
}

GStrv
fd_transform_set_load (const char *name, GError **error)
{
  g_autoptr (GKeyFile) sets = read_sets (error);
  g_auto (GStrv) keys = sets ? g_key_file_get_keys (sets, name, NULL, NULL) : NULL;
  g_autoptr (GStrvBuilder) set = g_strv_builder_new ();

  if (sets && keys == NULL)
    fd_fail (error, FD_ERROR_USAGE, _ ("there is no set of transforms named “%s”"), name);
  for (GStrv key = keys; key && *key; key++) {
    g_autofree char *line = g_key_file_get_string (sets, name, *key, error);

    if (line == NULL || !add_line (set, line, error)) {
      g_prefix_error (error, "%s: ", name);
      return NULL;
    }
  }
  return keys ? g_strv_builder_end (set) : NULL;
}

static void
add_transform (const char *flag, const char *value, gpointer set)
{
  if (fd_flag_is_transform (flag))
    g_strv_builder_add_many (set, flag, value ? value : "", NULL);
}

GStrv
fd_transform_set_from_query (const FdQuery *query)
{
  g_autoptr (GStrvBuilder) set = g_strv_builder_new ();

  fd_query_foreach (query, add_transform, set);
  return g_strv_builder_end (set);
}

static gboolean
is_group_name (const char *name)
{
  for (const char *c = name; *c; c++)
    if (*c == '[' || *c == ']' || g_ascii_iscntrl (*c))
      return FALSE;
  return *name && g_utf8_validate (name, -1, NULL);
}

gboolean
fd_transform_set_save (const char *name, const char *const *set, GError **error)
{
  if (!is_group_name (name))
    return fd_fail (error, FD_ERROR_USAGE, _ ("a set needs a name without square brackets"));

  g_autoptr (GKeyFile) sets = read_sets (error);
  g_autofree char *path = dup_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  if (sets == NULL)
    return FALSE;

  g_key_file_remove_group (sets, name, NULL);
  for (guint i = 0; set && set[i]; i += 2) {
    g_autofree char *key = g_strdup_printf ("%u", i / 2 + 1);
    g_autofree char *line = g_strjoin (" ", set[i], *set[i + 1] ? set[i + 1] : NULL, NULL);

    g_key_file_set_string (sets, name, key, line);
  }
  g_mkdir_with_parents (folder, 0700);
  return g_key_file_save_to_file (sets, path, error);
}
