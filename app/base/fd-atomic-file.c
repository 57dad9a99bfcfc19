/* Writes files that appear whole or not at all. g_file_replace() will not do: it writes a new file in place,
 * and an old one too where it cannot make a temporary file, so a failure leaves half of it. */

#include "base/fd-atomic-file.h"

#include "base/fd-file-system.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>

#define BUFFER_SIZE ((gsize) 256 << 10)

/* NULL leaves errno set. */
static FdStagedFile *
stage (const char *folder, int mode)
{
  g_autofree char *path = g_build_filename (folder, FD_STAGED_PREFIX "XXXXXX", NULL);
  int fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, mode);

  if (fd < 0)
    return NULL;

  FdStagedFile *self = g_new (FdStagedFile, 1);
  *self = (FdStagedFile){ g_steal_pointer (&path), g_unix_output_stream_new (fd, TRUE) };
  return self;
}

FdStagedFile *
fd_staged_file_new (const char *folder, GError **error)
{
  FdStagedFile *self = stage (folder, 0600);

  if (self == NULL)
    fd_fail_with_errno (folder, error);
  return self;
}

FdStagedFile *
fd_staged_file_new_beside (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  return fd_staged_file_new (folder, error);
}

void
fd_staged_file_free (FdStagedFile *self)
{
  if (self->path)
    g_unlink (self->path);
  g_object_unref (self->stream);
  g_free (self->path);
  g_free (self);
}

gboolean
fd_staged_file_commit (FdStagedFile *self, const char *path, GError **error)
{
  if (fsync (g_unix_output_stream_get_fd (G_UNIX_OUTPUT_STREAM (self->stream))) != 0 && errno != EINVAL)
    return fd_fail_with_errno (path, error);
  if (!fd_move_durably (self->path, path, error))
    return FALSE;
  g_clear_pointer (&self->path, g_free);
  return TRUE;
}

gboolean
fd_link_or_copy (const char *from, const char *to, GError **error)
{
  g_autoptr (FdStagedFile) file = fd_staged_file_new_beside (to, error);
  g_autofree char *second = file ? g_strconcat (file->path, "-link", NULL) : NULL;

  if (file && link (from, second) == 0) {
    gboolean is_moved = fd_move_durably (second, to, error);

    g_unlink (second); /* Renaming does nothing if both are links to one file already. */
    return is_moved;
  }

  g_autoptr (GFile) original = g_file_new_for_path (from);
  g_autoptr (GFileInputStream) in = file ? g_file_read (original, NULL, error) : NULL;
  return in && g_output_stream_splice (file->stream, G_INPUT_STREAM (in), 0, NULL, error) >= 0 &&
         fd_staged_file_commit (file, to, error);
}

static gboolean
write_buffered (GOutputStream *file, const char *path, FdWriteFunc write, gconstpointer data, GError **error)
{
  g_autoptr (GOutputStream) out = g_buffered_output_stream_new_sized (file, BUFFER_SIZE);

  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (out), FALSE);
  if (write (out, data, error) && g_output_stream_flush (out, NULL, error))
    return TRUE;
  fd_prefix_error_with_path (error, path);
  return FALSE;
}

/* A link stays a link, and a pipe or a device is written to. */
gboolean
fd_write_atomically (const char *path, FdWriteFunc write, gconstpointer data, GError **error)
{
  GStatBuf info;
  gboolean exists = g_stat (path, &info) == 0;

  if (exists && !S_ISREG (info.st_mode)) {
    int fd = g_open (path, O_WRONLY | O_CLOEXEC, 0);
    g_autoptr (GOutputStream) device = fd >= 0 ? g_unix_output_stream_new (fd, TRUE) : NULL;

    return device ? write_buffered (device, path, write, data, error) : fd_fail_with_errno (path, error);
  }

  g_autofree char *target = realpath (path, NULL);
  g_autofree char *folder = g_path_get_dirname (target ? target : path);
  g_autoptr (FdStagedFile) file = !exists || g_access (path, W_OK) == 0
                                      ? stage (folder, exists ? (int) (info.st_mode & 0777) : 0666)
                                      : NULL;

  if (file == NULL)
    return fd_fail_with_errno (path, error);
  return write_buffered (file->stream, path, write, data, error) &&
         fd_staged_file_commit (file, target ? target : path, error);
}
