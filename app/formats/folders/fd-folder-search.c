/* Tells a folder's traces from the notes, sidecars and results that lie among them. */

#include "formats/folders/fd-folder-search.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "base/fd-portal.h"
#include "formats/fd-unreadable.h"
#include "formats/folders/fd-benchmark-folder.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* A zip among a folder's files is far more often an APK or a JAR than a trace, so the look is short. */
#define MEMBERS_TO_PROBE 16U

typedef gboolean (*Filter) (const FdFolderFile *file);

static gboolean probe_file (FdFolder *folder, FdFolderFile *file, GError **error);

static gboolean
probe_zip (FdFolderFile *file, FdContent *content, GError **error)
{
  g_autoptr (FdFolder) inside = fd_folder_new_for_zip (content, NULL, error);
  g_autoptr (GError) last_error = NULL;

  if (inside == NULL)
    return FALSE;

  if (fd_zip_is_ours (inside->zip)) {
    file->format = "flametrace";
    file->format_name = _ ("Saved trace");
  }
  for (guint i = 0; i < MIN (inside->files->len, MEMBERS_TO_PROBE) && file->format == NULL; i++) {
    FdFolderFile *member = g_ptr_array_index (inside->files, i);

    g_clear_error (&last_error);
    if (probe_file (inside, member, &last_error) && !member->may_be_notes) {
      file->format = member->format;
      file->format_name = member->format_name;
    } else if (g_error_matches (last_error, FD_ERROR, FD_ERROR_LIMIT)) {
      g_propagate_error (error, g_steal_pointer (&last_error));
      return FALSE;
    }
  }
  return file->format != NULL || fd_fail (error, FD_ERROR_FORMAT, _ ("there is no trace in it"));
}

static gboolean
probe_file (FdFolder *folder, FdFolderFile *file, GError **error)
{
  g_autoptr (FdInput) input = fd_folder_read (folder, file, NULL, error);
  g_autoptr (FdContent) content = input ? fd_content_recognize (input, folder->depth, error) : NULL;

  if (content == NULL)
    return FALSE;
  if (content->reader == NULL)
    return probe_zip (file, content, error);

  const FdReader *reader = file->reader = content->reader;
  FdSpan head = fd_input_peek (content->plain, FD_PROBE_SIZE);

  file->format = reader->id;
  file->format_name = _ (reader->name);
  file->may_be_notes = reader->may_be_notes && reader->may_be_notes (head);
  if (reader->identify_part)
    file->part = reader->identify_part (head);
  return TRUE;
}

FdFolderFile *
fd_folder_file_new_for_path (const char *path)
{
  FdFolderFile *file = g_new0 (FdFolderFile, 1);
  char *shared_name = fd_portal_dup_shared_name (path);
  GStatBuf info;

  file->name = shared_name ? shared_name : g_canonicalize_filename (path, NULL);
  file->path = g_strdup (path);
  if (g_stat (path, &info) != 0)
    return file;

  file->modified = CLAMP (info.st_mtime, 0, G_MAXUINT32) * FD_NS_PER_S;
  if (S_ISREG (info.st_mode))
    probe_file (&(FdFolder){ 0 }, file, NULL);
  return file;
}

static const char *
extension_of (const FdFolderFile *file)
{
  const char *dot = strrchr (fd_path_tail (file->name), '.');

  return dot ? dot : "";
}

/* Where content cannot tell notes from a trace, the files around them decide. */
static void
drop_notes (GPtrArray *traces)
{
  g_autoptr (GHashTable) extensions = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < traces->len; i++)
    if (!((FdFolderFile *) traces->pdata[i])->may_be_notes)
      g_hash_table_add (extensions, (gpointer) extension_of (traces->pdata[i]));
  for (guint i = traces->len; i > 0 && g_hash_table_size (extensions) > 0; i--)
    if (!g_hash_table_contains (extensions, extension_of (traces->pdata[i - 1])))
      g_ptr_array_remove_index (traces, i - 1);
}

static gboolean
has_index_name (const FdFolderFile *file)
{
  return fd_reader_is_index_name (fd_path_tail (file->name));
}

static gboolean
is_at_top (const FdFolderFile *file)
{
  return strchr (file->name, '/') == NULL;
}

static gboolean
is_anywhere (const FdFolderFile *file)
{
  return TRUE;
}

static GPtrArray *
search (FdFolder *self, Filter filter, FdProgress *progress)
{
  GPtrArray *traces = g_ptr_array_new ();
  GCancellable *cancellable = fd_progress_get_cancellable (progress);

  for (guint i = 0; i < self->files->len && !g_cancellable_is_cancelled (cancellable); i++) {
    FdFolderFile *file = g_ptr_array_index (self->files, i);

    if (filter (file) && probe_file (self, file, NULL) &&
        fd_folder_file_is_index (file) == (filter == has_index_name))
      g_ptr_array_add (traces, file);
  }
  drop_notes (traces);
  fd_benchmark_drop_companions (traces);
  return traces;
}

/* The file that was most likely meant: an index, or else the largest. */
static FdFolderFile *
likeliest_file (const FdFolder *self)
{
  FdFolderFile *likeliest = NULL;

  for (guint i = 0; i < self->files->len; i++) {
    FdFolderFile *file = g_ptr_array_index (self->files, i);

    if (has_index_name (file))
      return file;
    if (likeliest == NULL || file->size > likeliest->size)
      likeliest = file;
  }
  return likeliest;
}

static void
explain_no_traces (FdFolder *self, GError **error)
{
  FdFolderFile *file = likeliest_file (self);
  g_autofree char *shown = file ? g_filename_display_name (file->name) : NULL;

  if (file && !probe_file (self, file, error))
    g_prefix_error (error, _ ("there is no trace in it; %s: "), shown);
  else
    fd_fail (error, FD_ERROR_FORMAT, _ ("there is no trace in it"));
}

static GPtrArray *
search_in_turn (FdFolder *self, const Filter *filters, FdProgress *progress, GError **error)
{
  for (guint i = 0; i < self->files->len; i++) {
    const char *name = ((FdFolderFile *) self->files->pdata[i])->name;

    if (!fd_unreadable_check_member (self->zip ? fd_path_tail (name) : name, error))
      return NULL;
  }
  for (; *filters; filters++) {
    g_autoptr (GPtrArray) traces = search (self, *filters, progress);

    if (g_cancellable_set_error_if_cancelled (fd_progress_get_cancellable (progress), error))
      return NULL;
    if ((traces->len > 0 || filters[1] == NULL) && !fd_benchmark_check_traced (self, traces, error))
      return NULL;
    if (traces->len > 0)
      return g_steal_pointer (&traces);
  }
  explain_no_traces (self, error);
  return NULL;
}

GPtrArray *
fd_folder_find_traces (FdFolder *self, FdProgress *progress, GError **error)
{
  static const Filter filters[] = { has_index_name, is_at_top, fd_benchmark_is_gradle_output, is_anywhere,
                                    NULL };

  return search_in_turn (self, filters, progress, error);
}

static FdFolderFile *
describe_whole_folder (const FdFolder *self, const FdFolderFile *index)
{
  FdFolderFile whole = *index;

  whole.name = (char *) fd_path_tail (self->path);
  whole.path = self->path;
  whole.size = 0;
  for (guint i = 0; i < self->files->len; i++)
    whole.size += ((FdFolderFile *) self->files->pdata[i])->size;
  return fd_folder_file_copy (&whole);
}

GPtrArray *
fd_folder_list_traces (const char *path, FdProgress *progress, GError **error)
{
  static const Filter filters[] = { has_index_name, is_anywhere, NULL };
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autoptr (FdFolder) self = fd_folder_open (absolute, progress, error);
  g_autoptr (GPtrArray) found = self ? search_in_turn (self, filters, progress, error) : NULL;

  if (found == NULL) {
    fd_prefix_error_with_path (error, path);
    return NULL;
  }

  GPtrArray *traces = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_folder_file_free);
  if (fd_folder_file_is_index (found->pdata[0]))
    g_ptr_array_add (traces, describe_whole_folder (self, found->pdata[0]));
  else
    g_ptr_array_extend (traces, found, (GCopyFunc) (GCallback) fd_folder_file_copy, NULL);
  return traces;
}
