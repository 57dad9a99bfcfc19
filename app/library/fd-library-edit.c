/* Renaming, annotating, removing and restoring what is in the library. */

#include "library/fd-library-private.h"

#include "library/files/fd-file-system.h"
#include "model/fd-error.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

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

  return fd_library_prepare (error) && g_file_set_contents (path, name ? name : "", -1, error);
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
  g_autoptr (FdManifestWriter) changes = fd_manifest_writer_new ();

  fd_manifest_add_text (changes, "notes", *notes ? notes : NULL);
  return path && fd_archive_amend (path, changes, (const char *const[]){ "notes", NULL }, error);
}

gboolean
fd_library_update_comparison (const char *name, const FdQuery *query, const FdViewState *view,
                              const FdTally *tally, GError **error)
{
  g_autoptr (FdLibraryLock) lock = fd_library_lock (error);
  g_autofree char *path = lock ? fd_library_find_or_fail (FD_STORED_COMPARISON, name, error) : NULL;

  return path && fd_comparison_file_update (path, query, view, tally, error);
}

gboolean
fd_library_remove (FdStoredKind kind, const char *name, GError **error)
{
  g_autoptr (FdLibraryLock) lock = fd_library_lock (error);
  g_autofree char *path = lock ? fd_library_find_or_fail (kind, name, error) : NULL;
  g_autofree char *removed = fd_library_path (FD_REMOVED_FOLDER, kind, name);

  if (path == NULL)
    return FALSE;

  g_unlink (removed); /* Renaming would do nothing if this were a link to the same file. */
  if (!fd_move_durably (path, removed, error))
    return FALSE;
  fd_library_tidy ();
  return TRUE;
}

gboolean
fd_library_can_restore (FdStoredKind kind, const char *name)
{
  g_autofree char *removed = fd_library_path (FD_REMOVED_FOLDER, kind, name);

  return fd_library_check_name (name, NULL) && g_file_test (removed, G_FILE_TEST_EXISTS);
}

char *
fd_library_restore (FdStoredKind kind, const char *name, GError **error)
{
  g_autoptr (FdLibraryLock) lock = fd_library_lock (error);

  if (lock == NULL)
    return NULL;
  if (!fd_library_can_restore (kind, name)) {
    fd_fail (error, FD_ERROR_USAGE, _ ("nothing named “%s” was removed lately"), name);
    return NULL;
  }

  g_autofree char *removed = fd_library_path (FD_REMOVED_FOLDER, kind, name);
  g_autofree char *given = fd_library_claim_name (kind, name, FD_SAVE_NUMBER, error);
  g_autofree char *path = given ? fd_library_path (NULL, kind, given) : NULL;

  return path && fd_move_durably (removed, path, error) ? g_steal_pointer (&given) : NULL;
}
