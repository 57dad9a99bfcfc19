/* Lists and reads the files of a folder, or of a zip that stands for one. */

#include "formats/folders/fd-folder.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

FdFolderFile *
fd_folder_file_copy (const FdFolderFile *self)
{
  FdFolderFile *copy = g_memdup2 (self, sizeof *self);

  copy->name = g_strdup (self->name);
  copy->path = g_strdup (self->path);
  copy->member = NULL;
  return copy;
}

void
fd_folder_file_free (FdFolderFile *self)
{
  g_free (self->name);
  g_free (self->path);
  g_free (self);
}

gboolean
fd_folder_file_is_beside (const FdFolderFile *self, const FdFolderFile *other)
{
  gsize length = (gsize) (fd_path_tail (self->name) - self->name);

  return strncmp (self->name, other->name, length) == 0 && fd_path_tail (other->name) == other->name + length;
}

static FdFolder *
folder_new (const char *path)
{
  FdFolder *self = g_new0 (FdFolder, 1);

  self->path = g_strdup (path);
  self->files = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_folder_file_free);
  return self;
}

void
fd_folder_free (FdFolder *self)
{
  g_ptr_array_unref (self->files);
  g_clear_pointer (&self->zip, fd_zip_free);
  g_clear_pointer (&self->content, fd_content_free);
  g_clear_pointer (&self->input, fd_input_free);
  g_free (self->path);
  g_free (self);
}

static FdFolderFile *
add_file (FdFolder *self, const char *name, guint64 size, struct timespec modified)
{
  FdFolderFile *file = g_new0 (FdFolderFile, 1);

  file->name = g_strdup (name);
  file->path = self->path ? g_build_filename (self->path, name, NULL) : NULL;
  file->size = size;
  file->modified = CLAMP (modified.tv_sec, 0, G_MAXUINT32) * FD_NS_PER_S + modified.tv_nsec;
  g_ptr_array_add (self->files, file);
  return file;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strverscmp ((*(FdFolderFile *const *) a)->name, (*(FdFolderFile *const *) b)->name);
}

/* Links to folders are not followed, since they can form a circle. */
static gboolean
list_subfolder (FdFolder *self, const char *subfolder, GPtrArray *subfolders, GError **error)
{
  g_autofree char *folder = g_build_filename (self->path, subfolder, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);

  for (const char *tail; dir && (tail = g_dir_read_name (dir));) {
    g_autofree char *name = g_build_filename (subfolder, tail, NULL);
    g_autofree char *path = g_build_filename (folder, tail, NULL);
    GStatBuf info;

    if (tail[0] == '.' || g_stat (path, &info) != 0)
      continue;
    if (S_ISREG (info.st_mode) && info.st_size > 0)
      add_file (self, name, (guint64) info.st_size, info.st_mtim);
    else if (S_ISDIR (info.st_mode) && !g_file_test (path, G_FILE_TEST_IS_SYMLINK))
      g_ptr_array_add (subfolders, g_steal_pointer (&name));
  }
  return dir != NULL;
}

static FdFolder *
open_directory (const char *path, FdProgress *progress, GError **error)
{
  g_autoptr (FdFolder) self = folder_new (path);
  g_autoptr (GPtrArray) subfolders = g_ptr_array_new_with_free_func (g_free);

  if (!list_subfolder (self, "", subfolders, error))
    return NULL;
  for (guint i = 0; i < subfolders->len; i++) {
    if (g_cancellable_set_error_if_cancelled (fd_progress_get_cancellable (progress), error))
      return NULL;
    list_subfolder (self, g_ptr_array_index (subfolders, i), subfolders, NULL);
  }
  g_ptr_array_sort (self->files, compare_names);
  return g_steal_pointer (&self);
}

/* This also leaves out the "._NAME" files that macOS adds to a zip. */
static gboolean
is_worth_listing (const FdZipMember *member)
{
  return fd_path_tail (member->name)[0] != '.' && (member->size > 0 || !member->has_size);
}

FdFolder *
fd_folder_new_for_zip (FdContent *content, const char *path, GError **error)
{
  g_autoptr (FdFolder) self = folder_new (path);
  const char *seekable = fd_input_get_seekable_path (content->plain, error);

  self->depth = content->depth;
  self->zip = seekable ? fd_zip_open (seekable, error) : NULL;
  if (self->zip == NULL)
    return NULL;

  for (guint i = 0; i < fd_zip_get_n_members (self->zip); i++) {
    const FdZipMember *member = fd_zip_get_member (self->zip, i);

    if (is_worth_listing (member))
      add_file (self, member->name, member->size, (struct timespec){ member->modified, 0 })->member = member;
  }
  g_ptr_array_sort (self->files, compare_names);
  return g_steal_pointer (&self);
}

static FdFolder *
open_zip (const char *path, FdProgress *progress, GError **error)
{
  g_autoptr (FdInput) input = fd_input_open (path, progress, error);
  g_autoptr (FdContent) content = input ? fd_content_recognize (input, 0, error) : NULL;

  if (content && content->reader)
    fd_fail (error, FD_ERROR_USAGE, _ ("this is neither a folder nor a zip"));

  FdFolder *self = content && !content->reader ? fd_folder_new_for_zip (content, path, error) : NULL;
  if (self) {
    self->input = g_steal_pointer (&input);
    self->content = g_steal_pointer (&content);
  }
  return self;
}

FdFolder *
fd_folder_open (const char *path, FdProgress *progress, GError **error)
{
  return (g_file_test (path, G_FILE_TEST_IS_DIR) ? open_directory : open_zip) (path, progress, error);
}

FdInput *
fd_folder_read (const FdFolder *self, const FdFolderFile *file, FdProgress *progress, GError **error)
{
  return self->zip ? fd_zip_read (self->zip, file->member, progress)
                   : fd_input_open (file->path, progress, error);
}
