#include "formats/fd-load-private.h"

#include "base/fd-error.h"
#include "formats/symbols/fd-symbols.h"

#include <glib/gi18n.h>

/* Takes `run`, which is NULL after an error. */
static gboolean
add_run (GPtrArray *runs, FdProfile *run)
{
  if (run)
    g_ptr_array_add (runs, run);
  return run != NULL;
}

gboolean
fd_loader_add_built (const FdLoader *self, FdBuilder *builder, GPtrArray *runs, GError **error)
{
  FdProfile *profile = fd_builder_finish (builder, error);

  return profile && add_run (runs, fd_symbols_complete (profile, self->symbols, error));
}

static gboolean
add_saved (const FdLoader *self, FdContent *content, GPtrArray *runs, GError **error)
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
add_zip (const FdLoader *self, FdContent *content, const char *origin, GPtrArray *runs, GError **error)
{
  g_autoptr (FdFolder) folder = fd_folder_new_for_zip (content, origin, error);

  if (folder == NULL)
    return FALSE;
  return fd_zip_is_ours (folder->zip) ? add_saved (self, content, runs, error)
                                      : fd_loader_add_folder (self, folder, runs, error);
}

gboolean
fd_loader_add_input (const FdLoader *self, FdInput *input, guint depth, const char *origin, GPtrArray *runs,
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

  return fd_content_read (content, builder, error) && fd_loader_add_built (self, builder, runs, error);
}

/* The file that a path such as "runs.zip/first.folded" leads through, or NULL. */
static char *
find_file_on_the_way (const char *path)
{
  g_autofree char *start = g_strdup (path);

  for (char *slash; !g_file_test (start, G_FILE_TEST_EXISTS) && (slash = strrchr (start, '/'));)
    *slash = '\0';
  return !g_str_equal (start, path) && g_file_test (start, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&start)
                                                                                   : NULL;
}

static gboolean
add_member (const FdLoader *self, const char *zip, const char *path, GPtrArray *runs, GError **error)
{
  g_autoptr (FdFolder) folder = fd_folder_open (zip, self->options->progress, error);

  for (guint i = 0; folder && i < folder->files->len; i++) {
    const FdFolderFile *file = g_ptr_array_index (folder->files, i);
    g_autofree char *canonical = g_canonicalize_filename (file->path, NULL);

    if (g_str_equal (canonical, path)) {
      g_autoptr (FdInput) input = fd_zip_read (folder->zip, file->member, self->options->progress);

      return fd_loader_add_input (self, input, folder->depth, path, runs, error);
    }
  }
  return folder && fd_fail (error, FD_ERROR_FAILED, _ ("there is no such file in the zip"));
}

static gboolean
add_path (const FdLoader *self, const char *path, const char *origin, GPtrArray *runs, GError **error)
{
  g_autofree char *zip = origin ? find_file_on_the_way (origin) : NULL;

  if (zip)
    return add_member (self, zip, origin, runs, error);
  if (origin && g_file_test (path, G_FILE_TEST_IS_DIR)) {
    g_autoptr (FdFolder) folder = fd_folder_open (origin, self->options->progress, error);

    return folder && fd_loader_add_folder (self, folder, runs, error);
  }

  g_autoptr (FdInput) input = fd_input_open (path, self->options->progress, error);
  return input && fd_loader_add_input (self, input, 0, origin, runs, error);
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
  g_autoptr (GPtrArray) runs = fd_runs_new ();

  if (!open_symbols (options, &symbols, error) ||
      !fd_loader_add_input (&(FdLoader){ options, symbols }, input, 0, origin, runs, error))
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
  g_autoptr (GPtrArray) runs = fd_runs_new ();

  if (!open_symbols (options, &symbols, error))
    return NULL;
  if (!add_path (&(FdLoader){ options, symbols }, path, origin, runs, error)) {
    g_autofree char *shown = is_stdin ? g_strdup (_ ("standard input")) : g_filename_display_name (path);

    g_prefix_error (error, "%s: ", shown);
    return NULL;
  }

  g_autofree char *name = is_stdin ? g_strdup (_ ("standard input")) : g_filename_display_basename (origin);
  FdTrace *trace = fd_trace_new (name);

  g_ptr_array_extend_and_steal (trace->runs, g_steal_pointer (&runs));
  return trace;
}
