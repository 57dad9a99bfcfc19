/* Renames and annotates what is in the library, and pins the baseline. */

#include "library/fd-library-private.h"

#include "base/fd-file-system.h"

static char *
get_baseline_path (void)
{
  g_autofree char *library = fd_library_get_folder ();

  return g_build_filename (library, "baseline", NULL);
}

char *
fd_library_get_baseline (void)
{
  g_autofree char *path = get_baseline_path ();
  g_autofree char *name = NULL;
  g_autofree char *trace =
      g_file_get_contents (path, &name, NULL, NULL) ? fd_library_find (FD_STORED_TRACE, name) : NULL;

  return trace ? g_steal_pointer (&name) : NULL;
}

gboolean
fd_library_set_baseline (const char *name, GError **error)
{
  g_autofree char *path = get_baseline_path ();

  return fd_library_prepare (error) &&
         g_file_set_contents_full (path, name ? name : "", -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

gboolean
fd_library_rename (FdStoredKind kind, const char *name, const char *new_name, GError **error)
{
  g_autoptr (FdLibraryLock) lock = fd_library_lock (error);
  g_autofree char *path = lock ? fd_library_find_or_fail (kind, name, error) : NULL;
  g_autofree char *baseline = kind == FD_STORED_TRACE ? fd_library_get_baseline () : NULL;

  if (path == NULL || g_str_equal (name, new_name))
    return path != NULL;
  if (!fd_library_check_free (kind, new_name, error))
    return FALSE;

  g_autofree char *new_path = fd_library_path (NULL, kind, new_name);
  return fd_move_durably (path, new_path, error) &&
         (g_strcmp0 (baseline, name) != 0 || fd_library_set_baseline (new_name, error));
}

gboolean
fd_library_set_notes (FdStoredKind kind, const char *name, const char *notes, GError **error)
{
  g_autoptr (FdLibraryLock) lock = fd_library_lock (error);
  g_autofree char *path = lock ? fd_library_find_or_fail (kind, name, error) : NULL;
  g_autoptr (JsonBuilder) changes = fd_json_writer_new ();

  fd_json_add_known_text (changes, "notes", *notes ? notes : NULL);
  return path && fd_archive_amend (path, changes, (const char *const[]){ "notes", NULL }, error);
}

gboolean
fd_library_update_comparison (const char *name, const FdQuery *query, const FdViewState *view,
                              const FdFindingCounts *counts, GError **error)
{
  g_autoptr (FdLibraryLock) lock = fd_library_lock (error);
  g_autofree char *path = lock ? fd_library_find_or_fail (FD_STORED_COMPARISON, name, error) : NULL;

  return path && fd_comparison_file_update (path, query, view, counts, error);
}
