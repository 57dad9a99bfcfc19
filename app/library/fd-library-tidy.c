/* Frees the space of what nobody can ask for any more. */

#include "library/fd-library-private.h"

#include "library/fd-library-entry.h"

#include <glib/gstdio.h>

#define SECONDS_A_DAY (G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)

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
  g_auto (GStrv) removed = fd_library_list_removed_folders ();

  for (FdStoredKind kind = 0; kind < FD_N_STORED_KINDS; kind++) {
    g_autofree char *folder = fd_library_get_kind_folder (kind);

    delete_old_files (folder, FD_STAGED_PREFIX, 1);
  }
  delete_expired (library, removed);
  delete_unreferenced (library, removed);
}
