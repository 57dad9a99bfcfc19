/* Small questions to the file system, and errors that name a file. */

#include "base/fd-file-system.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>

gint64
fd_file_date (const char *path)
{
  GStatBuf info;

  return g_stat (path, &info) == 0 ? info.st_mtim.tv_sec * G_USEC_PER_SEC + info.st_mtim.tv_nsec / 1000 : 0;
}

char *
fd_file_stamp (const char *path)
{
  GStatBuf info;

  if (g_stat (path, &info) != 0)
    return NULL;
  return g_strdup_printf ("%lu %ld %ld.%ld", (unsigned long) info.st_ino, (long) info.st_size,
                          (long) info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
}

gboolean
fd_is_same_file (const char *first, const char *second)
{
  GStatBuf a, b;

  return g_stat (first, &a) == 0 && g_stat (second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

const char *
fd_path_beneath (const char *folder, const char *path)
{
  const char *rest = g_str_has_prefix (path, folder) ? path + strlen (folder) : NULL;

  return rest && strchr ("/", *rest) ? rest : NULL;
}

char *
fd_find_file_of_path (const char *path)
{
  g_autofree char *start = g_strdup (path);

  for (char *slash; !g_file_test (start, G_FILE_TEST_EXISTS) && (slash = strrchr (start, '/'));)
    *slash = '\0';
  return g_file_test (start, g_str_equal (start, path) ? G_FILE_TEST_EXISTS : G_FILE_TEST_IS_REGULAR)
             ? g_steal_pointer (&start)
             : NULL;
}

/* Some file systems cannot do this for a folder, which is no reason to fail. */
static void
sync_folder_of (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  int fd = g_open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);

  if (fd >= 0) {
    fsync (fd);
    close (fd);
  }
}

gboolean
fd_move_durably (const char *from, const char *to, GError **error)
{
  if (g_rename (from, to) != 0)
    return fd_fail_with_errno (to, error);
  sync_folder_of (to);
  return TRUE;
}

#define FOLDERS_OPEN_AT_ONCE 16

static int
remove_one (const char *path, const struct stat *info, int type, struct FTW *position)
{
  return g_remove (path);
}

void
fd_remove_folder (const char *path)
{
  nftw (path, remove_one, FOLDERS_OPEN_AT_ONCE, FTW_DEPTH | FTW_PHYS);
}

gboolean
fd_fail_with_errno (const char *path, GError **error)
{
  int cause = errno;

  g_set_error_literal (error, G_IO_ERROR, (int) g_io_error_from_errno (cause), g_strerror (cause));
  if (path)
    fd_prefix_error_with_path (error, path);
  return FALSE;
}

void
fd_prefix_error_with_path (GError **error, const char *path)
{
  g_autofree char *shown = g_filename_display_name (path);

  g_prefix_error (error, "%s: ", shown);
}
