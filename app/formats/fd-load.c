/* Reads the runs at a path: a file, or a folder or zip that holds the parts of one run or the runs of one
 * trace. */

#include "formats/fd-load.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "base/fd-parallel.h"
#include "base/fd-text.h"
#include "formats/folders/fd-benchmark-folder.h"
#include "formats/folders/fd-executions.h"
#include "formats/folders/fd-folder-search.h"
#include "formats/folders/fd-folder.h"
#include "formats/symbols/fd-symbol-file.h"
#include "formats/symbols/fd-symbols.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* What all the files of one load share. Threads only read it. Each function adds what it reads to `runs`. */
typedef struct {
  const FdLoadOptions *options;
  const FdSymbolFile *symbols; /* Or NULL. */
} Loader;

static GPtrArray *
new_runs (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) fd_profile_unref);
}

#define MAX_LISTED 30U

/* Takes `run`, which is NULL after an error. */
static gboolean
add_run (GPtrArray *runs, FdProfile *run)
{
  if (run)
    g_ptr_array_add (runs, run);
  return run != NULL;
}

static gboolean
add_built (const Loader *self, FdBuilder *builder, GPtrArray *runs, GError **error)
{
  FdProfile *profile = fd_builder_finish (builder, error);

  return profile && add_run (runs, fd_symbols_complete (profile, self->symbols, error));
}

static gboolean
blame (const FdFolderFile *file, GError **error)
{
  fd_prefix_error_with_path (error, file->name);
  return FALSE;
}

/* A zip may hold a zip, to the limit on wrappers. */
static gboolean add_input (const Loader *self, FdInput *input, guint depth, const char *origin,
                           GPtrArray *runs, GError **error);

/* Parts of one run */

static gboolean
read_part (FdInput *input, guint depth, FdBuilder *builder, GError **error)
{
  g_autoptr (FdContent) content = fd_content_recognize (input, depth, error);

  if (content && content->reader == NULL)
    return fd_fail (error, FD_ERROR_FAILED, _ ("the file changed while it was being read"));
  return content && fd_content_read (content, builder, error);
}

static gboolean
unpack_file (const FdFolder *folder, const FdFolderFile *file, const char *into, FdProgress *progress,
             GError **error)
{
  g_autoptr (FdInput) input = fd_zip_read (folder->zip, file->member, progress);
  g_autofree char *path = g_build_filename (into, fd_path_tail (file->name), NULL);

  return fd_input_copy_to (input, path, error);
}

typedef char TemporaryFolder;

static void
remove_temporary_folder (TemporaryFolder *path)
{
  g_autoptr (GDir) dir = g_dir_open (path, 0, NULL);

  for (const char *name; dir && (name = g_dir_read_name (dir));) {
    g_autofree char *file = g_build_filename (path, name, NULL);

    g_unlink (file);
  }
  g_rmdir (path);
  g_free (path);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TemporaryFolder, remove_temporary_folder)

/* A trace that is a folder needs real files: its index, and those beside it. */
static gboolean
read_zipped_folder (const FdFolder *folder, const FdFolderFile *index, FdProgress *progress,
                    FdBuilder *builder, GError **error)
{
  g_autoptr (TemporaryFolder) unpacked = g_dir_make_tmp ("flamediff-XXXXXX", error);

  if (unpacked == NULL)
    return FALSE;
  for (guint i = 0; i < folder->files->len; i++) {
    const FdFolderFile *file = g_ptr_array_index (folder->files, i);

    if (fd_folder_file_is_beside (file, index) && !unpack_file (folder, file, unpacked, progress, error))
      return FALSE;
  }

  g_autofree char *path = g_build_filename (unpacked, fd_path_tail (index->name), NULL);
  g_autoptr (FdInput) input = fd_input_open (path, progress, error);
  return input && read_part (input, folder->depth, builder, error);
}

static gboolean
add_part (const FdFolder *folder, const FdFolderFile *file, FdProgress *progress, FdBuilder *builder,
          GError **error)
{
  if (folder->zip && fd_folder_file_is_index (file))
    return read_zipped_folder (folder, file, progress, builder, error);

  g_autoptr (FdInput) input = fd_folder_read (folder, file, progress, error);
  return input && read_part (input, folder->depth, builder, error);
}

static gboolean
add_one_run (const Loader *self, const FdFolder *folder, const GPtrArray *parts, GPtrArray *runs,
             GError **error)
{
  const FdFolderFile *first = g_ptr_array_index (parts, 0);
  g_autoptr (FdBuilder) builder = fd_builder_new (first->format, folder->path);

  for (guint i = 0; i < parts->len; i++)
    if (!add_part (folder, parts->pdata[i], self->options->progress, builder, error))
      return blame (parts->pdata[i], error);
  return add_built (self, builder, runs, error);
}

static gboolean
are_parts_of_one_run (const FdFolder *folder, const GPtrArray *traces)
{
  for (guint i = 0; i < traces->len; i++) {
    const FdFolderFile *file = g_ptr_array_index (traces, i);

    if (!fd_folder_file_is_index (file) && !(folder->zip && file->reader && file->reader->joins_in_zip))
      return FALSE;
  }
  return TRUE;
}

/* Runs of one trace */

typedef struct {
  const Loader *loader;
  const FdFolder *folder;
  const GPtrArray *traces;
  GPtrArray *runs_by_file;
} Batch;

static gboolean
ask_to_choose (const GPtrArray *traces, const char *reason, GError **error)
{
  g_autoptr (GString) message = g_string_new (reason);

  for (guint i = 0; i < MIN (traces->len, MAX_LISTED); i++) {
    const FdFolderFile *file = g_ptr_array_index (traces, i);
    g_autofree char *name = fd_text_printable (file->path);

    g_string_append_printf (message, "\n  %s (%s)", name, file->format_name);
  }
  if (traces->len > MAX_LISTED) {
    guint rest = traces->len - MAX_LISTED;

    g_string_append (message, "\n  ");
    g_string_append_printf (message, ngettext ("and %u more", "and %u more", rest), rest);
  }
  return fd_fail (error, FD_ERROR_SEVERAL, "%s", message->str);
}

static gboolean
are_of_one_benchmark (const FdFolderFile *first, const FdFolderFile *second)
{
  g_autofree char *one = NULL;
  g_autofree char *other = NULL;

  return !fd_benchmark_parse_name (first->name, &one) || !fd_benchmark_parse_name (second->name, &other) ||
         g_str_equal (one, other);
}

/* Traces in different subfolders are as likely to be Before and After as runs of one thing. */
static gboolean
check_files_agree (const GPtrArray *traces, FdFilesAre files_are, GError **error)
{
  const FdFolderFile *first = g_ptr_array_index (traces, 0);
  gboolean are_beside = TRUE;

  for (guint i = 1; i < traces->len; i++) {
    const FdFolderFile *file = g_ptr_array_index (traces, i);

    if (files_are == FD_FILES_UNSAID && !are_of_one_benchmark (first, file))
      return ask_to_choose (traces, _ ("it holds several benchmarks; choose among:"), error);
    if (!g_str_equal (file->format, first->format))
      return ask_to_choose (traces, _ ("it holds traces of different formats; choose among:"), error);
    are_beside &= fd_folder_file_is_beside (file, first);
  }
  return files_are != FD_FILES_UNSAID ||
         (fd_check_one_family (traces, error) &&
          (are_beside ||
           ask_to_choose (traces, _ ("it holds traces in several folders; choose among:"), error)));
}

static gboolean
load_file (guint index, gpointer data, GError **error)
{
  const Batch *batch = data;
  const FdFolder *folder = batch->folder;
  const FdFolderFile *file = g_ptr_array_index (batch->traces, index);
  GPtrArray *runs = g_ptr_array_index (batch->runs_by_file, index);
  const char *origin = folder->zip && batch->traces->len == 1 ? folder->path : file->path;
  g_autoptr (FdInput) input = fd_folder_read (folder, file, batch->loader->options->progress, error);

  return (input && add_input (batch->loader, input, folder->depth, origin, runs, error)) ||
         blame (file, error);
}

static GArray *
list_run_files (const Batch *batch, GError **error)
{
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (FdRunFile));

  for (guint i = 0; i < batch->traces->len; i++) {
    const GPtrArray *runs = g_ptr_array_index (batch->runs_by_file, i);

    for (guint j = 0; j < runs->len; j++) {
      g_array_append_vals (files, &(FdRunFile){ runs->pdata[j], batch->traces->pdata[i] }, 1);
      if (!fd_profiles_have_same_metrics (g_array_index (files, FdRunFile, 0).profile, runs->pdata[j])) {
        ask_to_choose (batch->traces, _ ("it holds traces with different metrics; choose among:"), error);
        return NULL;
      }
    }
  }
  return g_steal_pointer (&files);
}

static gboolean
add_several_runs (const Loader *self, const FdFolder *folder, const GPtrArray *traces, GPtrArray *runs,
                  GError **error)
{
  g_autoptr (GPtrArray) runs_by_file = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  Batch batch = { self, folder, traces, runs_by_file };

  for (guint i = 0; i < traces->len; i++)
    g_ptr_array_add (runs_by_file, new_runs ());
  if (!check_files_agree (traces, self->options->files_are, error) ||
      !fd_parallel_for (traces->len, load_file, &batch, error))
    return FALSE;

  g_autoptr (GArray) files = list_run_files (&batch, error);
  GPtrArray *executions = files ? fd_sum_executions (files, self->options->files_are, error) : NULL;
  if (executions == NULL)
    return FALSE;

  /* A sum is new, so it can still be told that the folder gives it alone. */
  FdProfile *first = g_ptr_array_index (executions, 0);
  if (folder->path && first->parts && g_strv_length (first->parts) == folder->files->len)
    first->origin = g_string_chunk_insert (first->strings, folder->path);
  g_ptr_array_extend_and_steal (runs, executions);
  return TRUE;
}

static gboolean
add_folder (const Loader *self, FdFolder *folder, GPtrArray *runs, GError **error)
{
  g_autoptr (GPtrArray) traces = fd_folder_find_traces (folder, self->options->progress, error);

  if (traces == NULL)
    return FALSE;
  if (!(are_parts_of_one_run (folder, traces) ? add_one_run : add_several_runs) (self, folder, traces, runs,
                                                                                 error))
    return FALSE;

  /* No one else has seen the run yet, so it can still take a warning. */
  if (folder->zip && fd_zip_is_cut_short (folder->zip)) {
    ((FdProfile *) runs->pdata[0])->is_cut_short |= are_parts_of_one_run (folder, traces);
    g_ptr_array_add (((FdProfile *) runs->pdata[0])->warnings,
                     g_strdup (_ ("The zip was cut short, so some of its files may be missing.")));
  }
  return TRUE;
}

/* Files */

static gboolean
add_saved (const Loader *self, FdContent *content, GPtrArray *runs, GError **error)
{
  if (self->options->load_saved == NULL)
    return fd_fail (error, FD_ERROR_FORMAT, _ ("a file that Flamediff saved cannot be opened here"));

  const char *path = fd_input_get_seekable_path (content->plain, error);
  g_autoptr (FdTrace) saved = path ? self->options->load_saved (path, self->options->progress, error) : NULL;

  for (guint i = 0; saved && i < saved->runs->len; i++) {
    FdProfile *run = fd_trace_get_run (saved, i);

    if (!add_run (runs, self->symbols ? fd_symbols_complete_copy (run, self->symbols, error)
                                      : fd_profile_ref (run)))
      return FALSE;
  }
  return saved != NULL;
}

static gboolean
add_zip (const Loader *self, FdContent *content, const char *origin, GPtrArray *runs, GError **error)
{
  g_autoptr (FdFolder) folder = fd_folder_new_for_zip (content, origin, error);

  if (folder == NULL)
    return FALSE;
  return fd_zip_is_ours (folder->zip) ? add_saved (self, content, runs, error)
                                      : add_folder (self, folder, runs, error);
}

static gboolean
add_input (const Loader *self, FdInput *input, guint depth, const char *origin, GPtrArray *runs,
           GError **error)
{
  g_autoptr (FdContent) content = fd_content_recognize (input, depth, error);

  if (content == NULL)
    return FALSE;
  if (content->reader == NULL)
    return add_zip (self, content, origin, runs, error);

  gboolean names_folder = origin && content->reader->index_name;
  g_autofree char *whole = names_folder ? g_path_get_dirname (origin) : g_strdup (origin);
  g_autoptr (FdBuilder) builder = fd_builder_new (content->reader->id, whole);

  return fd_content_read (content, builder, error) && add_built (self, builder, runs, error);
}

static gboolean
add_member (const Loader *self, const char *zip, const char *path, GPtrArray *runs, GError **error)
{
  g_autoptr (FdFolder) folder = fd_folder_open (zip, self->options->progress, error);

  for (guint i = 0; folder && i < folder->files->len; i++) {
    const FdFolderFile *file = g_ptr_array_index (folder->files, i);
    g_autofree char *canonical = g_canonicalize_filename (file->path, NULL);

    if (g_str_equal (canonical, path)) {
      g_autoptr (FdInput) input = fd_zip_read (folder->zip, file->member, self->options->progress);

      return add_input (self, input, folder->depth, path, runs, error);
    }
  }
  return folder && fd_fail (error, FD_ERROR_FAILED, _ ("there is no such file in the zip"));
}

static gboolean
add_path (const Loader *self, const char *path, const char *origin, GPtrArray *runs, GError **error)
{
  g_autofree char *file = origin ? fd_find_file_of_path (origin) : NULL;

  if (file && !g_str_equal (file, origin))
    return add_member (self, file, origin, runs, error);
  if (origin && g_file_test (path, G_FILE_TEST_IS_DIR)) {
    g_autoptr (FdFolder) folder = fd_folder_open (origin, self->options->progress, error);

    return folder && add_folder (self, folder, runs, error);
  }

  g_autoptr (FdInput) input = fd_input_open (path, self->options->progress, error);
  return input && add_input (self, input, 0, origin, runs, error);
}

static gboolean
open_symbols (const FdLoadOptions *options, FdSymbolFile **symbols, GError **error)
{
  *symbols = options->symbols ? fd_symbol_file_open (options->symbols, options->progress, error) : NULL;
  return *symbols != NULL || options->symbols == NULL;
}

FdProfile *
fd_load_profile (FdInput *input, const char *origin, const FdLoadOptions *options, GError **error)
{
  g_autoptr (FdSymbolFile) symbols = NULL;
  g_autoptr (GPtrArray) runs = new_runs ();

  if (!open_symbols (options, &symbols, error) ||
      !add_input (&(Loader){ options, symbols }, input, 0, origin, runs, error))
    return NULL;
  if (runs->len == 1)
    return g_ptr_array_steal_index (runs, 0);
  fd_fail (error, FD_ERROR_SEVERAL, _ ("it holds several runs where one was expected"));
  return NULL;
}

FdTrace *
fd_load_trace (const char *path, const FdLoadOptions *options, GError **error)
{
  g_autoptr (FdSymbolFile) symbols = NULL;
  gboolean is_stdin = g_str_equal (path, "-");
  g_autofree char *origin = is_stdin ? NULL : g_canonicalize_filename (path, NULL);
  g_autoptr (GPtrArray) runs = new_runs ();

  if (!open_symbols (options, &symbols, error))
    return NULL;
  if (!add_path (&(Loader){ options, symbols }, path, origin, runs, error)) {
    g_autofree char *shown = is_stdin ? g_strdup (_ ("standard input")) : g_filename_display_name (path);

    g_prefix_error (error, "%s: ", shown);
    return NULL;
  }

  g_autofree char *name = is_stdin ? g_strdup (_ ("standard input")) : g_filename_display_basename (origin);
  FdTrace *trace = fd_trace_new (name);

  g_ptr_array_extend_and_steal (trace->runs, g_steal_pointer (&runs));
  return trace;
}
