/* What a session has done on another thread: reading traces, and analyzing them. */

#include "ui/session/fd-analyzing.h"

#include "base/fd-error.h"
#include "formats/folders/fd-benchmark-folder.h"
#include "formats/folders/fd-folder-search.h"
#include "open/fd-microbenchmark.h"
#include "open/fd-open.h"
#include "store/fd-derived-trace.h"

#include <glib/gi18n.h>

FdAnalyzing *
fd_analyzing_new (FdTrace *before, FdTrace *after)
{
  FdAnalyzing *self = g_new0 (FdAnalyzing, 1);

  self->traces[FD_BEFORE] = before ? fd_trace_ref (before) : NULL;
  self->traces[FD_AFTER] = after ? fd_trace_ref (after) : NULL;
  return self;
}

void
fd_analyzing_free (gpointer data)
{
  FdAnalyzing *self = data;

  g_clear_pointer (&self->request, fd_request_free);
  g_clear_pointer (&self->traces[FD_BEFORE], fd_trace_unref);
  g_clear_pointer (&self->traces[FD_AFTER], fd_trace_unref);
  g_clear_pointer (&self->query, fd_query_free);
  g_clear_pointer (&self->view, fd_view_state_free);
  g_free (self->pattern);
  g_clear_pointer (&self->search, fd_search_unref);
  g_clear_pointer (&self->previous, fd_analysis_unref);
  g_clear_pointer (&self->choices, g_ptr_array_unref);
  g_clear_error (&self->unsaved);
  g_free (self);
}

FdTrace *
fd_trace_new_saved_as (const FdTrace *trace, const FdLibraryEntry *entry)
{
  FdTrace *saved = fd_trace_new_renamed (trace, entry->name);

  saved->hash = g_strdup (entry->hash);
  saved->saved_path = g_strdup (entry->path);
  return saved;
}

static gboolean
has_pipe (const GPtrArray *paths)
{
  for (guint i = 0; i < paths->len; i++)
    if (fd_path_is_pipe (paths->pdata[i]))
      return TRUE;
  return FALSE;
}

static gboolean
save_piped (FdTrace **trace, FdProgress *progress, GError **error)
{
  /* Translators: the name in the library of a trace that came through a pipe. */
  g_autofree char *name = fd_library_save_trace (*trace, _ ("piped"), FD_SAVE_NUMBER, progress, error);
  g_autofree char *path = name ? fd_library_find_or_fail (FD_STORED_TRACE, name, error) : NULL;

  if (path == NULL) {
    g_prefix_error_literal (error, _ ("Export this trace, or it is lost when you close it: "));
    return FALSE;
  }

  g_autoptr (FdLibraryEntry) entry = fd_library_entry_read (FD_STORED_TRACE, path);
  g_autoptr (FdTrace) piped = *trace;
  *trace = fd_trace_new_saved_as (piped, entry);
  return TRUE;
}

/* A pipe cannot be read again. Saving comes first, so that no way of leaving the trace can lose it. */
static void
save_pipes (FdAnalyzing *self, FdDocument *document, FdProgress *progress)
{
  for (FdSide side = 0; side < FD_N_SIDES && self->unsaved == NULL; side++)
    if (has_pipe (self->request->paths[side]))
      self->has_saved = save_piped (&document->traces[side], progress, &self->unsaved);
}

/* Brings in what the request has for one side: new runs, or names for the old ones. */
static gboolean
update_side (FdAnalyzing *self, FdSide side, FdTrace *loaded, GError **error)
{
  if (loaded == NULL)
    return self->traces[side] == NULL ||
           fd_trace_take_symbols (&self->traces[side], self->request->query->sides[side].symbols, error);

  g_autoptr (FdTrace) old = self->traces[side];
  self->traces[side] =
      self->adds_runs ? fd_trace_join ((FdTrace *[]){ old, loaded }, fd_trace_repeats (loaded, old) ? 1 : 2)
                      : fd_trace_ref (loaded);
  return fd_trace_check_runs (self->traces[side], error);
}

/* NULL if the request replaces all that is open. */
static const FdTrace *
get_kept_trace (const FdAnalyzing *self)
{
  return self->traces[FD_BEFORE] ? self->traces[FD_BEFORE] : self->traces[FD_AFTER];
}

/* Of several benchmarks in a folder, the one that is meant is that of the trace that stays open. */
static FdDocument *
open_request (FdAnalyzing *self, FdProgress *progress, GError **error)
{
  FdDocument *document = fd_document_open (self->request, progress, error);

  if (get_kept_trace (self) == NULL || !g_error_matches (*error, FD_ERROR, FD_ERROR_SEVERAL))
    return document;

  GPtrArray *paths = self->request->paths[self->request->paths[FD_BEFORE]->len > 0 ? FD_BEFORE : FD_AFTER];
  char *same =
      paths->len == 1 ? fd_find_same_benchmark (paths->pdata[0], get_kept_trace (self), progress) : NULL;
  if (same == NULL)
    return NULL;

  g_free (paths->pdata[0]);
  paths->pdata[0] = same;
  g_clear_error (error);
  return fd_document_open (self->request, progress, error);
}

static gboolean
load (FdAnalyzing *self, FdProgress *progress, GError **error)
{
  g_autoptr (FdDocument) document = open_request (self, progress, error);
  gboolean replaces_all = get_kept_trace (self) == NULL;

  if (document == NULL)
    return FALSE;

  save_pipes (self, document, progress);
  if (replaces_all && document->query->metric == NULL)
    fd_document_split_pair (document);
  if (replaces_all && !fd_document_add_baseline (document, progress, error))
    return FALSE;
  if (replaces_all && !self->keeps_setup)
    self->view = fd_view_state_copy (document->view);
  if (self->query == NULL)
    self->query = fd_query_copy (document->query);
  return update_side (self, FD_BEFORE, document->traces[FD_BEFORE], error) &&
         update_side (self, FD_AFTER, document->traces[FD_AFTER], error);
}

/* With one on each side, a trace is known by its folder too. A subfolder that holds them all tells nothing.
 */
static void
add_choices (GPtrArray *choices, GPtrArray *traces, const char *folder, gboolean is_only_folder)
{
  g_autofree char *prefix = g_path_get_basename (folder);
  gboolean are_beside = TRUE;

  for (guint i = 0; i < traces->len; i++)
    are_beside &= fd_folder_file_is_beside (traces->pdata[i], traces->pdata[0]);
  for (guint i = 0; i < traces->len; i++) {
    FdFolderFile *file = g_ptr_array_index (traces, i);
    g_autofree char *name = file->name;

    file->name =
        g_build_filename (is_only_folder ? "" : prefix, are_beside ? fd_path_tail (name) : name, NULL);
  }
  g_ptr_array_extend_and_steal (choices, traces);
}

static int
compare_benchmarks (gconstpointer a, gconstpointer b)
{
  g_autofree char *first = NULL;
  g_autofree char *second = NULL;

  fd_benchmark_parse_name ((*(FdFolderFile *const *) a)->name, &first);
  fd_benchmark_parse_name ((*(FdFolderFile *const *) b)->name, &second);
  return g_strcmp0 (first, second);
}

GPtrArray *
fd_list_choices (const FdRequest *request, FdProgress *progress)
{
  GPtrArray *const *sources = request->paths;
  g_autoptr (GPtrArray) choices = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_folder_file_free);

  if (request->before || fd_request_reads_stdin (request))
    return NULL;
  for (FdSide side = 0; side < FD_N_SIDES && sources[side]->len > 0; side++) {
    const char *folder = g_ptr_array_index (sources[side], 0);
    GPtrArray *traces = sources[side]->len == 1 ? fd_folder_list_traces (folder, progress, NULL) : NULL;

    if (traces == NULL)
      return NULL;
    add_choices (choices, traces, folder, sources[FD_AFTER]->len == 0);
  }
  g_ptr_array_sort (choices, compare_benchmarks);
  return g_steal_pointer (&choices);
}

static void
copy_transform (const char *flag, const char *value, gpointer query)
{
  if (g_strv_contains ((const char *const[]){ "focus", "hide", "hide-library", "drop", "collapse-recursion",
                                              "hide-system", "bottom-up", "rename", NULL },
                       flag))
    fd_query_set (query, flag, value, NULL);
}

/* New traces may lack the metric, the times or the threads, and then even the function in focus. */
static FdAnalysis *
analyze (FdAnalyzing *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (FdQuery) transforms = fd_query_new ();
  g_autoptr (FdQuery) plain = fd_query_new ();
  const FdQuery *const queries[] = { self->query, transforms, plain };
  FdAnalysis *analysis = NULL;

  fd_query_foreach (self->query, copy_transform, transforms);
  for (gsize i = 0; analysis == NULL && i < (self->keeps_setup ? G_N_ELEMENTS (queries) : 1); i++) {
    g_clear_error (error);
    analysis = fd_analysis_new (self->traces[FD_BEFORE], self->traces[FD_AFTER], queries[i], self->previous,
                                cancellable, error);
  }
  return analysis;
}

void
fd_analyzing_work (FdJob *job)
{
  FdAnalyzing *self = job->data;

  if (self->request == NULL || load (self, job->progress, &job->error))
    job->result = analyze (self, fd_progress_get_cancellable (job->progress), &job->error);

  const char *pattern = self->view ? self->view->search : self->pattern;
  if (job->result && pattern)
    self->search = fd_search_attempt (job->result, pattern);

  /* Only folders that replace all that is open can be chosen from. Otherwise the error lists the traces. */
  if (self->request && get_kept_trace (self) == NULL &&
      g_error_matches (job->error, FD_ERROR, FD_ERROR_SEVERAL))
    self->choices = fd_list_choices (self->request, job->progress);
}
