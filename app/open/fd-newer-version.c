/* Notices that a benchmark has run again, and written a newer version of an open trace. */

#include "open/fd-newer-version.h"

#include "base/fd-file-system.h"
#include "store/fd-original.h"

#include <glib/gstdio.h>

#define MOST_FOLDERS 32
#define TIMED_NAME "^(.+-)\\d{4}(-\\d\\d){5}(\\.[\\w-]+)$"

/* The distinct FdOriginalFiles that lie where they were read, borrowed. */
static GPtrArray *
list_files (const FdTrace *trace)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  GPtrArray *files = g_ptr_array_new ();

  for (guint run = 0; run < trace->runs->len; run++) {
    const FdOriginal *original = fd_trace_get_original (trace, run);

    if (original == NULL || !g_hash_table_add (seen, original->files))
      continue;
    for (guint i = 0; i < original->files->len; i++) {
      FdOriginalFile *file = g_ptr_array_index (original->files, i);

      if (file->path && !file->is_temporary)
        g_ptr_array_add (files, file);
    }
  }
  return files;
}

GStrv
fd_list_origin_folders (const FdTrace *trace)
{
  g_autoptr (GPtrArray) files = list_files (trace);
  GPtrArray *folders = g_ptr_array_new ();

  for (guint i = 0; i < files->len && folders->len < MOST_FOLDERS; i++) {
    g_autofree char *folder = g_path_get_dirname (((FdOriginalFile *) files->pdata[i])->path);

    if (!g_ptr_array_find_with_equal_func (folders, folder, g_str_equal, NULL))
      g_ptr_array_add (folders, g_steal_pointer (&folder));
  }
  g_ptr_array_add (folders, NULL);
  return (GStrv) g_ptr_array_free (folders, FALSE);
}

/* The file's name, less the time that it may end in. */
static char *
strip_time (const char *path)
{
  g_autoptr (GRegex) regex = g_regex_new (TIMED_NAME, G_REGEX_RAW, 0, NULL);

  return g_regex_replace (regex, fd_path_tail (path), -1, 0, "\\1\\3", 0, NULL);
}

gboolean
fd_may_be_version_of (const FdTrace *trace, const char *path)
{
  g_autoptr (GPtrArray) files = list_files (trace);
  g_autofree char *stem = strip_time (path);
  g_autofree char *own_stem = files->len > 0 ? strip_time (((FdOriginalFile *) files->pdata[0])->path) : NULL;

  return files->len > 1 || g_strcmp0 (stem, own_stem) == 0 ||
         (files->len == 1 && g_file_test (path, G_FILE_TEST_IS_DIR));
}

static gboolean
has_content (const char *path)
{
  GStatBuf info;

  return g_stat (path, &info) == 0 && info.st_size > 0;
}

static gboolean
holds_current (const GPtrArray *files, const char *path)
{
  for (guint i = 0; files && i < files->len; i++)
    if (g_str_equal (((FdOriginalFile *) files->pdata[i])->path, path))
      return fd_original_file_is_current (files->pdata[i]);
  return FALSE;
}

/* A newer version that is on screen as the other side is no news. */
static void
add_rewritten (GPtrArray *paths, const GPtrArray *files, const GPtrArray *others)
{
  for (guint i = 0; i < files->len; i++) {
    const FdOriginalFile *file = g_ptr_array_index (files, i);

    if (!fd_original_file_is_current (file) && has_content (file->path) &&
        !holds_current (others, file->path))
      g_ptr_array_add (paths, g_strdup (file->path));
  }
}

static char *
find_successor (const char *path, gint64 since)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *stem = strip_time (path);
  g_autoptr (GDir) listing = g_str_equal (stem, fd_path_tail (path)) ? NULL : g_dir_open (folder, 0, NULL);
  char *newest = NULL;

  for (const char *name; listing && (name = g_dir_read_name (listing));) {
    g_autofree char *other = g_build_filename (folder, name, NULL);
    g_autofree char *other_stem = fd_file_date (other) > since ? strip_time (name) : NULL;

    if (g_strcmp0 (other_stem, stem) == 0 && has_content (other) &&
        strcmp (other, newest ? newest : path) > 0) {
      g_free (newest);
      newest = g_steal_pointer (&other);
    }
  }
  return newest;
}

static GStrv
find_newer (const FdTrace *trace, const FdTrace *other, gint64 since)
{
  g_autoptr (GPtrArray) files = list_files (trace);
  g_autoptr (GPtrArray) others = other ? list_files (other) : NULL;
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  add_rewritten (paths, files, others);
  if (paths->len > 0 && trace->provenance.origin &&
      g_file_test (trace->provenance.origin, G_FILE_TEST_IS_DIR))
    return g_strdupv ((char *[]){ trace->provenance.origin, NULL });
  if (paths->len > 0 || files->len != 1)
    return paths->len > 0 ? g_strdupv ((GStrv) paths->pdata) : NULL;

  g_autofree char *successor = find_successor (((FdOriginalFile *) files->pdata[0])->path, since);
  return successor ? g_strdupv ((char *[]){ successor, NULL }) : NULL;
}

GStrv
fd_find_newer_version (FdTrace *const traces[FD_N_SIDES], gint64 since, FdSide *side)
{
  GStrv newer = traces[FD_AFTER] ? find_newer (traces[FD_AFTER], traces[FD_BEFORE], since) : NULL;

  *side = newer ? FD_AFTER : FD_BEFORE;
  return newer || traces[FD_BEFORE] == NULL ? newer : find_newer (traces[FD_BEFORE], traces[FD_AFTER], since);
}
