#include "library/files/fd-original.h"

#include "formats/folders/fd-folder.h"
#include "library/files/fd-file-system.h"

#include <glib/gstdio.h>

static void
free_file (gpointer data)
{
  FdOriginalFile *self = data;

  if (self->is_temporary)
    g_unlink (self->path);
  g_clear_pointer (&self->archive, fd_archive_unref);
  g_free (self->name);
  g_free (self->path);
  g_free (self->stamp);
  g_free (self->entry);
  g_free (self);
}

static void
free_original (gpointer data)
{
  FdOriginal *self = data;

  if (self) {
    g_ptr_array_unref (self->files);
    g_free (self->run_path);
    g_free (self);
  }
}

GPtrArray *
fd_originals_new (void)
{
  return g_ptr_array_new_with_free_func (free_original);
}

GPtrArray *
fd_original_files_new (void)
{
  return g_ptr_array_new_with_free_func (free_file);
}

FdOriginal *
fd_original_new (GPtrArray *files, const char *run_path)
{
  FdOriginal *self = g_new (FdOriginal, 1);

  *self = (FdOriginal){ g_ptr_array_ref (files), g_strdup (run_path) };
  return self;
}

const FdOriginal *
fd_trace_get_original (const FdTrace *self, guint run)
{
  return self->originals && run < self->originals->len ? g_ptr_array_index (self->originals, run) : NULL;
}

static void
add_file (GPtrArray *files, const char *path, const char *folder_name, const char *name)
{
  FdOriginalFile *file = g_new0 (FdOriginalFile, 1);

  file->name = g_build_filename (folder_name, name, NULL);
  file->path = g_strdup (path);
  file->stamp = fd_file_stamp (path);
  g_ptr_array_add (files, file);
}

static GPtrArray *
list_files (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (FdFolder) folder =
      g_file_test (path, G_FILE_TEST_IS_DIR) ? fd_folder_open (path, NULL, NULL) : NULL;
  GPtrArray *files = fd_original_files_new ();

  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    add_file (files, path, "", name);
  for (guint i = 0; folder && i < folder->files->len; i++) {
    const FdFolderFile *file = g_ptr_array_index (folder->files, i);

    add_file (files, file->path, name, file->name);
  }
  return files;
}

/* A run's origin is a file, a folder, or "ZIP/MEMBER". */
static FdOriginal *
find_original (const char *origin, GHashTable *files_by_path)
{
  g_autofree char *path = g_strdup (origin);

  for (char *slash; !g_file_test (path, G_FILE_TEST_EXISTS) && (slash = strrchr (path, '/'));)
    *slash = '\0';
  if (!g_str_equal (path, origin) && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return NULL;
  if (!g_hash_table_contains (files_by_path, path))
    g_hash_table_insert (files_by_path, g_strdup (path), list_files (path));

  GPtrArray *files = g_hash_table_lookup (files_by_path, path);
  return files->len > 0 ? fd_original_new (files, origin + (fd_path_tail (path) - path)) : NULL;
}

void
fd_trace_find_originals (FdTrace *self)
{
  g_autoptr (GHashTable) files_by_path =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);

  g_clear_pointer (&self->originals, g_ptr_array_unref);
  self->originals = fd_originals_new ();
  for (guint i = 0; i < self->runs->len; i++)
    g_ptr_array_add (self->originals, find_original (fd_trace_get_run (self, i)->origin, files_by_path));
}

void
fd_trace_adopt_original (FdTrace *self, FdStagedFile *copy, const char *name)
{
  g_autoptr (GPtrArray) files = fd_original_files_new ();
  g_autofree char *path = g_steal_pointer (&copy->path);

  add_file (files, path, "", name);
  ((FdOriginalFile *) g_ptr_array_index (files, 0))->is_temporary = TRUE;
  for (guint i = 0; i < self->originals->len; i++) {
    FdOriginal *found = g_ptr_array_index (self->originals, i);
    g_autofree char *run_path = g_strconcat (name, found ? strchr (found->run_path, '/') : NULL, NULL);

    self->originals->pdata[i] = fd_original_new (files, run_path);
    free_original (found);
  }
}

gboolean
fd_original_file_is_current (const FdOriginalFile *self)
{
  g_autofree char *stamp = self->path ? fd_file_stamp (self->path) : NULL;

  return self->path == NULL || (stamp && g_strcmp0 (stamp, self->stamp) == 0);
}

static gboolean
are_unchanged (const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    if (!fd_original_file_is_current (g_ptr_array_index (files, i)))
      return FALSE;
  return TRUE;
}

GPtrArray *
fd_trace_list_originals (const FdTrace *self)
{
  GPtrArray *distinct = g_ptr_array_new ();

  for (guint i = 0; i < self->runs->len; i++) {
    const FdOriginal *original = fd_trace_get_original (self, i);

    if (original && !g_ptr_array_find (distinct, original->files, NULL) && are_unchanged (original->files))
      g_ptr_array_add (distinct, original->files);
  }
  return distinct;
}
