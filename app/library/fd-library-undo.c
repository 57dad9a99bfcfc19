/* Keeps what was removed or replaced so that it can be restored, and later frees its space. */

#include "library/fd-library-private.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "library/fd-library-entry.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define SECONDS_A_DAY (G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)

static char *
name_removed_folder (guint number)
{
  return number == 0 ? g_strdup (FD_REMOVED_FOLDER) : g_strdup_printf (FD_REMOVED_FOLDER "/%u", number);
}

/* Relative to the library, latest first. */
static GStrv
list_removed_folders (void)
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
  g_auto (GStrv) folders = list_removed_folders ();

  *next = g_strv_length (folders);
  for (GStrv folder = folders; *folder; folder++, (*next)--) {
    g_autofree char *path = fd_library_path (*folder, kind, name);

    if (fd_library_check_name (name, NULL) && g_file_test (path, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&path);
  }
  return NULL;
}

/* The path that the next removed version of a name is to have. */
static char *
make_room_for_removed (FdStoredKind kind, const char *name, GError **error)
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

char *
fd_library_claim_name (FdStoredKind kind, const char *name, FdSaveFlags flags, GError **error)
{
  g_autofree char *taken = fd_library_find (kind, name);

  if (taken && (flags & FD_SAVE_NUMBER))
    return fd_library_number_name (kind, name);
  if (taken && (flags & FD_SAVE_REPLACE)) {
    g_autofree char *removed = make_room_for_removed (kind, name, error);

    return removed && fd_link_or_copy (taken, removed, error) ? g_strdup (name) : NULL;
  }
  return fd_library_check_free (kind, name, error) ? g_strdup (name) : NULL;
}

gboolean
fd_library_remove (FdStoredKind kind, const char *name, GError **error)
{
  g_autoptr (FdLibraryLock) lock = fd_library_lock (error);
  g_autofree char *path = lock ? fd_library_find_or_fail (kind, name, error) : NULL;
  g_autofree char *removed = path ? make_room_for_removed (kind, name, error) : NULL;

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

/* Moving or linking a file sets the time of its last status change. */
static void
delete_old_files (const char *folder, const char *prefix, int days)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name; listing && (name = g_dir_read_name (listing));) {
    g_autofree char *path = g_str_has_prefix (name, prefix) ? g_build_filename (folder, name, NULL) : NULL;
    GStatBuf info;

    if (path && g_lstat (path, &info) == 0 && time (NULL) - info.st_ctime > days * SECONDS_A_DAY)
      g_unlink (path);
  }
}

/* Only the last of the numbered folders may go, since they are found by counting. */
static void
delete_expired (const char *library, GStrv removed)
{
  for (gboolean is_last = TRUE; *removed; removed++) {
    g_autofree char *folder = g_build_filename (library, *removed, NULL);

    delete_old_files (folder, "", FD_DAYS_TO_UNDO);
    is_last = is_last && removed[1] && g_rmdir (folder) == 0;
  }
}

/* FALSE if a comparison cannot be read, since that one may refer to anything. */
static gboolean
collect_references (const char *folder, GHashTable *hashes)
{
  g_autoptr (GPtrArray) comparisons = fd_library_list_folder (folder, FD_STORED_COMPARISON, NULL);

  for (guint i = 0; comparisons && i < comparisons->len; i++) {
    const FdLibraryEntry *entry = g_ptr_array_index (comparisons, i);

    if (entry->problem)
      return FALSE;
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      g_hash_table_add (hashes, g_strdup (entry->sides[side].hash));
  }
  return comparisons != NULL;
}

static void
delete_unreferenced (const char *library, GStrv removed)
{
  g_autofree char *kept = g_build_filename (library, FD_KEPT_FOLDER, NULL);
  g_autofree char *comparisons = fd_library_get_kind_folder (FD_STORED_COMPARISON);
  g_autoptr (GHashTable) hashes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GDir) listing = g_dir_open (kept, 0, NULL);

  if (!listing || !collect_references (comparisons, hashes))
    return;
  for (; *removed; removed++) {
    g_autofree char *folder = g_build_filename (library, *removed, NULL);

    if (!collect_references (folder, hashes))
      return;
  }

  for (const char *name; (name = g_dir_read_name (listing));) {
    g_autofree char *path = g_build_filename (kept, name, NULL);
    g_autofree char *hash = fd_library_name_of_path (path);

    if (!g_hash_table_contains (hashes, hash))
      g_unlink (path);
  }
}

void
fd_library_tidy (void)
{
  g_autofree char *library = fd_library_get_folder ();
  g_auto (GStrv) removed = list_removed_folders ();

  for (FdStoredKind kind = 0; kind < FD_N_STORED_KINDS; kind++) {
    g_autofree char *folder = fd_library_get_kind_folder (kind);

    delete_old_files (folder, FD_STAGED_PREFIX, 1);
  }
  delete_expired (library, removed);
  delete_unreferenced (library, removed);
}
