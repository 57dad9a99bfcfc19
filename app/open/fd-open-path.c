/* Opens one thing that someone named: a file, a folder, a pipe, or a name in the library. */

#include "open/fd-open-path.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "formats/fd-content.h"
#include "formats/fd-load.h"
#include "formats/folders/fd-folder-search.h"
#include "library/fd-library-entry.h"
#include "model/fd-stack-check.h"
#include "open/fd-microbenchmark.h"
#include "open/fd-originals.h"
#include "store/fd-derived-trace.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Kernels and runtimes leave some stacks cut short in any recording. */
#define MOST_STACKS 0.5

/* A shell's <(command) is such a path too. */
gboolean
fd_path_is_pipe (const char *given)
{
  GStatBuf info;

  return g_str_equal (given, "-") || g_str_equal (given, "/dev/stdin") ||
         g_str_has_prefix (given, "/dev/fd/") || g_str_has_prefix (given, "/proc/self/") ||
         (g_stat (given, &info) == 0 && S_ISFIFO (info.st_mode));
}

static gboolean
holds_a_trace (const char *path)
{
  if (g_file_test (path, G_FILE_TEST_IS_DIR)) {
    g_autoptr (GPtrArray) traces = fd_folder_list_traces (path, NULL, NULL);

    return traces != NULL;
  }

  g_autoptr (FdInput) input = fd_input_open (path, NULL, NULL);
  g_autoptr (FdContent) content = input ? fd_content_recognize (input, 0, NULL) : NULL;
  return content != NULL;
}

gboolean
fd_name_is_of_a_file (const char *name)
{
  g_autofree char *saved = fd_library_find (FD_STORED_TRACE, name);
  g_autoptr (FdLibraryEntry) entry = saved ? fd_library_entry_read (FD_STORED_TRACE, saved) : NULL;

  return entry && entry->provenance.origin && g_str_equal (fd_path_tail (entry->provenance.origin), name);
}

/* Otherwise a recording that failed would silently be replaced by the last one that was saved. */
static gboolean
file_is_meant (const char *given)
{
  return fd_path_is_pipe (given) || holds_a_trace (given) ||
         (g_file_test (given, G_FILE_TEST_EXISTS) && fd_name_is_of_a_file (given));
}

char *
fd_path_resolve (const char *given)
{
  for (FdStoredKind kind = 0; kind < FD_N_STORED_KINDS; kind++) {
    g_autofree char *saved = fd_library_find (kind, given);

    if (saved && !file_is_meant (given))
      return g_steal_pointer (&saved);
  }
  return g_strdup (given);
}

static FdTrace *
take_only_trace (FdDocument *document, GError **error)
{
  if (document->traces[FD_AFTER] == NULL)
    return g_steal_pointer (&document->traces[FD_BEFORE]);
  fd_fail (error, FD_ERROR_USAGE, _ ("this is a comparison, where a trace is needed"));
  return NULL;
}

static FdTrace *
load_nested (const char *path, FdProgress *progress, GError **error)
{
  g_autoptr (FdArchive) archive = fd_archive_open (path, error);
  g_autoptr (FdDocument) document = archive ? fd_library_read (archive, path, progress, error) : NULL;

  return document ? take_only_trace (document, error) : NULL;
}

/* Plain `perf record -g` gives such stacks for most optimized programs, and perf does not say so. */
static void
warn_of_missing_callers (FdProfile *run)
{
  if (g_str_equal (run->format, "perf-data") && fd_share_of_cut_stacks (run) > MOST_STACKS)
    g_ptr_array_add (
        run->warnings,
        g_strdup (_ (
            "Most stacks lack their callers. Record with “perf record --call-graph dwarf”, or with “flamediff record”.")));
}

static FdTrace *
load_foreign (const char *path, const FdOpenOptions *options, GError **error)
{
  FdLoadOptions load = { .progress = options->progress,
                         .symbols = options->symbols,
                         .files_are = options->files_are,
                         .load_saved = load_nested };
  FdTrace *trace = fd_load_trace (path, &load, error);

  for (guint i = 0; trace && i < trace->runs->len; i++)
    warn_of_missing_callers (fd_trace_get_run (trace, i));
  if (trace == NULL || fd_path_is_pipe (path))
    return trace;

  trace->provenance.origin = g_canonicalize_filename (path, NULL);
  trace->provenance.date = trace->provenance.recorded = fd_file_date (path);
  fd_trace_find_originals (trace);
  fd_trace_find_results (trace);
  return trace;
}

static FdDocument *
open_path (const char *path, const FdOpenOptions *options, GError **error)
{
  g_autoptr (GError) cause = NULL;
  gboolean may_be_ours = !fd_path_is_pipe (path) && g_file_test (path, G_FILE_TEST_IS_REGULAR);
  g_autoptr (FdArchive) archive = may_be_ours ? fd_archive_open (path, &cause) : NULL;

  if (!may_be_ours || g_error_matches (cause, FD_ERROR, FD_ERROR_FORMAT))
    return fd_document_new_for_trace (load_foreign (path, options, error));

  g_autoptr (FdDocument) document =
      archive ? fd_library_read (archive, path, options->progress, &cause) : NULL;
  if (document == NULL) {
    g_propagate_error (error, g_steal_pointer (&cause));
    fd_prefix_error_with_path (error, path);
    return NULL;
  }
  return fd_trace_take_symbols (&document->traces[FD_BEFORE], options->symbols, error)
             ? g_steal_pointer (&document)
             : NULL;
}

/* Makes a trace that was read from a temporary copy the owner of that copy, and forget where it was. */
static void
adopt_copy (FdTrace *trace, FdStagedFile *copy, const char *name)
{
  g_clear_pointer (&trace->provenance.origin, g_free);
  g_clear_pointer (&trace->saved_path, g_free);
  g_free (trace->name);
  trace->name = g_strdup (name);
  if (trace->hash == NULL)
    fd_trace_adopt_original (trace, copy, "stdin");
}

static void
rename_in_error (GError **error, const char *path, const char *name)
{
  if (error && *error) {
    GString *message = g_string_new ((*error)->message);

    g_string_replace (message, path, name, 0);
    g_free ((*error)->message);
    (*error)->message = g_string_free (message, FALSE);
  }
}

static FdDocument *
open_copy_of_pipe (const char *pipe, const FdOpenOptions *options, GError **error)
{
  g_autofree char *name =
      g_str_equal (pipe, "-") ? g_strdup (_ ("standard input")) : g_filename_display_name (pipe);
  g_autoptr (FdInput) input = fd_input_open (pipe, options->progress, error);
  g_autoptr (FdStagedFile) copy = input ? fd_staged_file_new (g_get_tmp_dir (), error) : NULL;

  if (copy == NULL || !fd_input_copy_to (input, copy->path, error)) {
    g_prefix_error (error, "%s: ", name);
    return NULL;
  }

  FdDocument *document = open_path (copy->path, options, error);
  if (document == NULL)
    rename_in_error (error, copy->path, name);
  else if (document->saved_path)
    g_clear_pointer (&document->saved_path, g_free);
  else
    adopt_copy (document->traces[FD_BEFORE], copy, fd_path_tail (name));
  return document;
}

static FdDocument *
note_inputs (FdDocument *document, const char *path, const char *symbols)
{
  for (FdSide side = 0; document && side < FD_N_SIDES && document->traces[side]; side++) {
    GPtrArray *inputs = document->traces[side]->inputs;

    g_ptr_array_add (inputs, g_canonicalize_filename (g_str_equal (path, "-") ? "/dev/stdin" : path, NULL));
    if (symbols)
      g_ptr_array_add (inputs, g_canonicalize_filename (symbols, NULL));
  }
  return document;
}

FdDocument *
fd_document_open_path (const char *given, const FdOpenOptions *options, GError **error)
{
  g_autofree char *path = fd_path_resolve (given);
  g_autofree char *file = fd_find_file_of_path (path);
  gboolean is_pipe = fd_path_is_pipe (path);

  if (!is_pipe && fd_library_check_name (path, NULL) && file == NULL) {
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("%s: %s, and nothing is saved under that name"),
                 path, g_strerror (ENOENT));
    return NULL;
  }
  return note_inputs (
      (is_pipe && options->keeps_pipes ? open_copy_of_pipe : open_path) (path, options, error), path,
      options->symbols);
}

FdTrace *
fd_trace_open_path (const char *given, const FdOpenOptions *options, GError **error)
{
  g_autoptr (FdDocument) document = fd_document_open_path (given, options, error);
  FdTrace *trace = document ? take_only_trace (document, error) : NULL;

  if (document && trace == NULL)
    fd_prefix_error_with_path (error, given);
  return trace;
}

static gboolean
was_read_from (const char *input, const char *file)
{
  g_autofree char *path = fd_find_file_of_path (input);
  g_autoptr (FdFolder) folder =
      path && g_file_test (path, G_FILE_TEST_IS_DIR) ? fd_folder_open (path, NULL, NULL) : NULL;
  g_autoptr (GPtrArray) files = folder ? fd_folder_list_files_to_read (folder) : NULL;

  for (guint i = 0; files && i < files->len; i++)
    if (fd_is_same_file (((FdFolderFile *) files->pdata[i])->path, file))
      return TRUE;
  return path && fd_is_same_file (path, file);
}

gboolean
fd_check_not_input (FdTrace *const traces[FD_N_SIDES], const char *output, GError **error)
{
  g_autofree char *shown = g_filename_display_name (output);

  for (FdSide side = 0; side < FD_N_SIDES && g_file_test (output, G_FILE_TEST_IS_REGULAR); side++)
    for (guint i = 0; traces[side] && i < traces[side]->inputs->len; i++)
      if (was_read_from (g_ptr_array_index (traces[side]->inputs, i), output))
        return fd_fail (error, FD_ERROR_USAGE, _ ("%s: “%s” was read from this file; choose another name"),
                        shown, traces[side]->name);
  return TRUE;
}
