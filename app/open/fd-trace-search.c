/* Searches a build folder for traces, newest first. */

#include "open/fd-trace-search.h"

#include "analysis/fd-pattern.h"
#include "base/fd-file-system.h"
#include "model/fd-profile.h"

#include <dirent.h>
#include <glib/gstdio.h>

/* Files that were copied together differ by less than this, in whatever order the copy took them. */
#define SAME_MOMENT (10 * G_TIME_SPAN_MILLISECOND)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DIR, closedir)

static void
clear_file (gpointer file)
{
  g_free (((FdFoundFile *) file)->path);
}

/* Microbenchmark's names end in the time, which settles a tie. */
static int
newest_first (gconstpointer a, gconstpointer b)
{
  const FdFoundFile *first = a;
  const FdFoundFile *second = b;

  if (first->date / SAME_MOMENT != second->date / SAME_MOMENT)
    return first->date > second->date ? -1 : 1;

  int order = strcmp (fd_path_tail (second->path), fd_path_tail (first->path));
  return order != 0 ? order : strcmp (second->path, first->path);
}

/* A build folder has a great many files, so the type that comes with the name is used where there is one. */
static gboolean
is_folder (const struct dirent *entry, const char *path)
{
  GStatBuf info;

  if (entry->d_type != DT_UNKNOWN)
    return entry->d_type == DT_DIR;
  return g_lstat (path, &info) == 0 && S_ISDIR (info.st_mode);
}

static gboolean
search_one (const char *folder, const GRegex *regex, GArray *found, GPtrArray *waiting)
{
  g_autoptr (DIR) listing = opendir (folder);

  for (const struct dirent *entry; listing && (entry = readdir (listing));) {
    g_autofree char *path = g_build_filename (folder, entry->d_name, NULL);
    g_autofree char *name = g_utf8_make_valid (entry->d_name, -1);

    if (g_str_equal (name, ".") || g_str_equal (name, ".."))
      continue;
    if (is_folder (entry, path)) {
      g_ptr_array_add (waiting, g_steal_pointer (&path));
    } else if (g_regex_match (regex, name, 0, NULL) && g_file_test (path, G_FILE_TEST_IS_REGULAR)) {
      FdFoundFile file = { g_strdup (path), fd_file_date (path) };

      g_array_append_val (found, file);
    }
  }
  return listing != NULL;
}

GArray *
fd_search_folder (const char *folder, const char *pattern, GCancellable *cancellable, GError **error)
{
  g_autofree char *whole = g_strdup_printf ("\\A(?:%s)\\z", pattern);
  g_autoptr (GRegex) regex = fd_pattern_check_syntax (pattern, error) ? fd_regex_new (whole, 0, error) : NULL;
  g_autoptr (GPtrArray) waiting = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (FdFoundFile));

  g_array_set_clear_func (found, clear_file);
  if (regex == NULL || !(search_one (folder, regex, found, waiting) || fd_fail_with_errno (folder, error)))
    return NULL;

  while (waiting->len > 0) {
    g_autofree char *subfolder = g_ptr_array_steal_index (waiting, waiting->len - 1);

    if (g_cancellable_set_error_if_cancelled (cancellable, error))
      return NULL;
    search_one (subfolder, regex, found, waiting);
  }
  g_array_sort (found, newest_first);
  return g_steal_pointer (&found);
}
