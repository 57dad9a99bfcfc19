/* Finds the files that a trace was read from, and no others, so that saving it can keep them. */

#include "open/fd-originals.h"

#include "base/fd-file-system.h"
#include "formats/folders/fd-folder-search.h"

#define PARTS_FOLDER "execution"

/* The files beside an index are its streams. */
GPtrArray *
fd_folder_list_files_to_read (FdFolder *folder)
{
  g_autoptr (GPtrArray) traces = fd_folder_find_traces (folder, NULL, NULL);

  if (traces && !fd_folder_file_is_index (traces->pdata[0]))
    return g_steal_pointer (&traces);

  GPtrArray *files = g_ptr_array_new ();
  for (guint i = 0; traces && i < folder->files->len; i++)
    if (g_ptr_array_find_with_equal_func (traces, folder->files->pdata[i],
                                          (GEqualFunc) fd_folder_file_is_beside, NULL))
      g_ptr_array_add (files, folder->files->pdata[i]);
  return files;
}

/* What the runs were read from in a folder or a zip. A run's origin is the whole, or one of its members. */
static GPtrArray *
list_read (FdFolder *folder, GHashTable *origins)
{
  if (g_hash_table_contains (origins, folder->path))
    return fd_folder_list_files_to_read (folder);

  GPtrArray *files = g_ptr_array_new ();
  for (guint i = 0; i < folder->files->len; i++) {
    FdFolderFile *file = g_ptr_array_index (folder->files, i);
    g_autofree char *canonical = g_canonicalize_filename (file->path, NULL);

    if (g_hash_table_contains (origins, file->path) || g_hash_table_contains (origins, canonical))
      g_ptr_array_add (files, file);
  }
  return files;
}

/* Nothing tells what was read of a zip within a zip. */
static gboolean
holds_a_zip (const FdFolder *folder, const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++) {
    g_autoptr (FdInput) input = fd_folder_read (folder, files->pdata[i], NULL, NULL);
    g_autoptr (FdContent) content = input ? fd_content_unwrap (input, folder->depth, NULL) : NULL;

    if (content == NULL || fd_zip_probe (fd_input_peek (content->plain, FD_PROBE_SIZE)))
      return TRUE;
  }
  return FALSE;
}

static void
add_member (GPtrArray *files, const FdFolder *folder, const FdFolderFile *file)
{
  g_autofree char *plain = g_canonicalize_filename (file->name, "/");
  g_autofree char *name = g_build_filename (fd_path_tail (folder->path), plain, NULL);

  g_ptr_array_add (files, folder->zip ? fd_original_file_new (name, folder->path, file->name)
                                      : fd_original_file_new (name, file->path, NULL));
}

/* A zip stays a zip if all of it was read, and otherwise becomes a folder of what was. */
static GPtrArray *
list_files (const char *path, GHashTable *origins)
{
  g_autoptr (FdFolder) folder = fd_folder_open (path, NULL, NULL);
  g_autoptr (GPtrArray) read = folder ? list_read (folder, origins) : NULL;
  GPtrArray *files = fd_original_files_new ();

  if (folder && holds_a_zip (folder, read))
    return files;

  gboolean is_whole = folder ? folder->zip && read->len == fd_zip_get_n_members (folder->zip)
                             : g_file_test (path, G_FILE_TEST_IS_REGULAR);
  if (is_whole)
    g_ptr_array_add (files, fd_original_file_new (fd_path_tail (path), path, NULL));
  for (guint i = 0; folder && !is_whole && i < read->len; i++)
    add_member (files, folder, read->pdata[i]);
  return files;
}

/* A run's origin is a file, a folder, or "ZIP/MEMBER". */
static FdOriginal *
find_original (const char *origin, GHashTable *origins, GHashTable *files_by_path)
{
  g_autofree char *path = fd_find_file_of_path (origin);

  if (path == NULL)
    return NULL;
  if (!g_hash_table_contains (files_by_path, path))
    g_hash_table_insert (files_by_path, g_strdup (path), list_files (path, origins));

  GPtrArray *files = g_hash_table_lookup (files_by_path, path);
  return files->len > 0 ? fd_original_new (files, origin + (fd_path_tail (path) - path)) : NULL;
}

/* The files that were added up as one run become a folder. */
static FdOriginal *
gather_parts (const FdProfile *run)
{
  g_autoptr (GPtrArray) files = fd_original_files_new ();

  for (GStrv part = run->parts; *part; part++) {
    g_autofree char *path = fd_find_file_of_path (*part);
    g_autofree char *name = g_build_filename (PARTS_FOLDER, fd_path_tail (*part), NULL);

    if (path == NULL)
      return NULL;
    g_ptr_array_add (files, fd_original_file_new (
                                name, path, g_str_equal (path, *part) ? NULL : *part + strlen (path) + 1));
  }
  return fd_original_new (files, PARTS_FOLDER);
}

void
fd_trace_find_originals (FdTrace *self)
{
  g_autoptr (GHashTable) origins = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) files_by_path =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);

  g_clear_pointer (&self->originals, g_ptr_array_unref);
  self->originals = fd_originals_new ();
  for (guint i = 0; i < self->runs->len; i++)
    g_hash_table_add (origins, (gpointer) fd_trace_get_run (self, i)->origin);
  for (guint i = 0; i < self->runs->len; i++) {
    const FdProfile *run = fd_trace_get_run (self, i);

    g_ptr_array_add (self->originals, run->parts && *run->origin == '\0'
                                          ? gather_parts (run)
                                          : find_original (run->origin, origins, files_by_path));
  }
}

static void
rename_top (char **path, const char *name)
{
  g_autofree char *old = *path;

  *path = g_strconcat (name, strchr (old, '/'), NULL);
}

void
fd_trace_adopt_original (FdTrace *self, FdStagedFile *copy, const char *name)
{
  g_autoptr (GPtrArray) distinct = fd_trace_list_originals (self);
  GPtrArray *files = distinct->len > 0 ? distinct->pdata[0] : NULL;

  if (files == NULL)
    return;

  g_clear_pointer (&copy->path, g_free);
  ((FdOriginalFile *) files->pdata[0])->is_temporary = TRUE;
  for (guint i = 0; i < files->len; i++)
    rename_top (&((FdOriginalFile *) files->pdata[i])->name, name);
  for (guint i = 0; i < self->originals->len; i++)
    if (self->originals->pdata[i])
      rename_top (&((FdOriginal *) self->originals->pdata[i])->run_path, name);
}
