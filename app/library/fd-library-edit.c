/* Renaming, annotating, removing and restoring what is in the library. */

#include "library/fd-library-private.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"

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

static char *
name_removed_folder (guint number)
{
  return number == 0 ? g_strdup (FD_REMOVED_FOLDER) : g_strdup_printf (FD_REMOVED_FOLDER "/%u", number);
}

GStrv
fd_library_list_removed_folders (void)
{
  g_autofree char *library = fd_library_get_folder ();
  GPtrArray *folders = g_ptr_array_new ();

  for (guint number = 0;; number++) {
    g_autofree char *folder = name_removed_folder (number);
    g_autofree char *path = g_build_filename (library, folder, NULL);

    if (!g_file_test (path, G_FILE_TEST_IS_DIR))
      break;
    g_ptr_array_insert (folders, 0, g_steal_pointer (&folder));
  }
  g_ptr_array_add (folders, NULL);
  return (GStrv) g_ptr_array_free (folders, FALSE);
}

/* The path of the latest version, or NULL. `next` gets the number of the folder for the one after it. */
static char *
find_removed (FdStoredKind kind, const char *name, guint *next)
{
  g_auto (GStrv) folders = fd_library_list_removed_folders ();

  *next = g_strv_length (folders);
  for (GStrv folder = folders; *folder; folder++, (*next)--) {
    g_autofree char *path = fd_library_path (*folder, kind, name);

    if (fd_library_check_name (name, NULL) && g_file_test (path, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&path);
  }
  return NULL;
}

char *
fd_library_make_room_for_removed (FdStoredKind kind, const char *name, GError **error)
{
  guint next = 0;

  g_free (find_removed (kind, name, &next));

  g_autofree char *subfolder = name_removed_folder (next);
  g_autofree char *path = fd_library_path (subfolder, kind, name);
  g_autofree char *folder = g_path_get_dirname (path);
  return g_mkdir_with_parents (folder, 0700) == 0 || fd_fail_with_errno (folder, error)
             ? g_steal_pointer (&path)
             : NULL;
}

gboolean
fd_library_remove (FdStoredKind kind, const char *name, GError **error)
{
  g_autoptr (FdLibraryLock) lock = fd_library_lock (error);
  g_autofree char *path = lock ? fd_library_find_or_fail (kind, name, error) : NULL;
  g_autofree char *removed = path ? fd_library_make_room_for_removed (kind, name, error) : NULL;

  if (removed == NULL || !fd_move_durably (path, removed, error))
    return FALSE;
  fd_library_tidy ();
  return TRUE;
}

gboolean
fd_library_can_restore (FdStoredKind kind, const char *name)
{
  g_autofree char *removed = find_removed (kind, name, &(guint){ 0 });

  return removed != NULL;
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

  g_autofree char *removed = find_removed (kind, name, &(guint){ 0 });
  g_autofree char *given = fd_library_claim_name (kind, name, FD_SAVE_NUMBER, error);
  g_autofree char *path = given ? fd_library_path (NULL, kind, given) : NULL;

  return path && fd_move_durably (removed, path, error) ? g_steal_pointer (&given) : NULL;
}
