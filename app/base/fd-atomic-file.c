/* g_file_replace() will not do: it writes a new file in place, and an old one too where it cannot make a
 * temporary file, so a failure leaves half of it. */

#include "base/fd-atomic-file.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>

#define BUFFER_SIZE ((gsize) 256 << 10)

static gboolean
check (int result, GError **error)
{
  if (result < 0)
    g_set_error_literal (error, G_IO_ERROR, (int) g_io_error_from_errno (errno), g_strerror (errno));
  return result >= 0;
}

/* Closes the descriptor. */
static gboolean
write_to_descriptor (int fd, FdWriteFunc write, gconstpointer data, GError **error)
{
  g_autoptr (GOutputStream) file = g_unix_output_stream_new (fd, TRUE);
  g_autoptr (GOutputStream) out = g_buffered_output_stream_new_sized (file, BUFFER_SIZE);

  return write (out, data, error) && g_output_stream_flush (out, NULL, error) &&
         check (fsync (fd) == 0 || errno == EINVAL ? 0 : -1, error) &&
         g_output_stream_close (out, NULL, error);
}

static gboolean
replace (const char *path, int mode, FdWriteFunc write, gconstpointer data, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *temporary = g_build_filename (folder, ".flamediff-XXXXXX", NULL);
  int fd = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, mode);

  if (!check (fd, error))
    return FALSE;
  if (write_to_descriptor (fd, write, data, error) && check (g_rename (temporary, path), error))
    return TRUE;

  g_unlink (temporary);
  return FALSE;
}

static gboolean
write_to_path (const char *path, FdWriteFunc write, gconstpointer data, GError **error)
{
  GStatBuf info;

  if (g_stat (path, &info) != 0)
    return replace (path, 0666, write, data, error);

  /* A link stays a link, and a pipe or a device is written to. */
  if (S_ISREG (info.st_mode)) {
    g_autofree char *target = realpath (path, NULL);

    return check (g_access (path, W_OK), error) &&
           replace (target ? target : path, (int) (info.st_mode & 0777), write, data, error);
  }

  int fd = g_open (path, O_WRONLY | O_CLOEXEC, 0);
  return check (fd, error) && write_to_descriptor (fd, write, data, error);
}

gboolean
fd_write_atomically (const char *path, FdWriteFunc write, gconstpointer data, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);
  gboolean succeeded = write_to_path (path, write, data, error);

  g_prefix_error (error, "%s: ", shown);
  return succeeded;
}
