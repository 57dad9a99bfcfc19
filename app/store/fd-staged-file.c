#include "store/fd-staged-file.h"

#include "base/fd-file-system.h"

#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>

FdStagedFile *
fd_staged_file_new (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, FD_STAGED_PREFIX "XXXXXX", NULL);
  int fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);

  if (fd < 0) {
    fd_fail_with_errno (folder, error);
    return NULL;
  }

  FdStagedFile *self = g_new (FdStagedFile, 1);
  *self = (FdStagedFile){ g_steal_pointer (&path), g_unix_output_stream_new (fd, TRUE) };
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
fd_staged_file_fill (FdStagedFile *self, FdInput *input, GError **error)
{
  for (FdSpan block; (block = fd_input_peek_block (input)).length > 0; fd_input_consume (input, block.length))
    if (!g_output_stream_write_all (self->stream, block.data, block.length, NULL, NULL, error))
      return FALSE;
  return fd_input_check (input, error);
}

gboolean
fd_staged_file_commit (FdStagedFile *self, const char *path, GError **error)
{
  if (fsync (g_unix_output_stream_get_fd (G_UNIX_OUTPUT_STREAM (self->stream))) != 0)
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

  g_autoptr (FdInput) input = file ? fd_input_open (from, NULL, error) : NULL;
  return input && fd_staged_file_fill (file, input, error) && fd_staged_file_commit (file, to, error);
}
