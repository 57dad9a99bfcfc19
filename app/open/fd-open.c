/* Loads all that a request names at once, and joins the files of each side into a trace. */

#include "open/fd-open.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "base/fd-parallel.h"
#include "formats/folders/fd-executions.h"
#include "formats/folders/fd-folder-search.h"
#include "library/fd-library.h"
#include "open/fd-microbenchmark.h"
#include "open/fd-originals.h"
#include "store/fd-derived-trace.h"

#include <glib/gi18n.h>

typedef struct {
  const char *given;
  FdOpenOptions options;
  FdFolderFile *file; /* NULL if it is its side's only path. */
  FdTrace *trace;
  GError *doubt; /* Why a folder gave no trace, if that is for want of a choice. */
} Job;

static void
clear_job (gpointer job)
{
  g_clear_pointer (&((Job *) job)->trace, fd_trace_unref);
  g_clear_pointer (&((Job *) job)->file, fd_folder_file_free);
  g_clear_error (&((Job *) job)->doubt);
}

static gboolean
run_job (guint index, gpointer jobs, GError **error)
{
  Job *job = &g_array_index ((GArray *) jobs, Job, index);

  job->trace = fd_trace_open_path (job->given, &job->options, &job->doubt);
  if (job->trace || g_error_matches (job->doubt, FD_ERROR, FD_ERROR_SEVERAL))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&job->doubt));
  return FALSE;
}

/* Of several benchmarks in a folder, the one that is meant is that of the trace that did open. */
static gboolean
settle_doubts (GArray *jobs, GError **error)
{
  const FdTrace *known = NULL;

  for (guint i = 0; i < jobs->len && known == NULL; i++)
    known = g_array_index (jobs, Job, i).trace;
  for (guint i = 0; i < jobs->len; i++) {
    Job *job = &g_array_index (jobs, Job, i);
    g_autofree char *path =
        job->doubt && known ? fd_find_same_benchmark (job->given, known, job->options.progress) : NULL;

    if (path)
      job->trace = fd_trace_open_path (path, &job->options, error);
    else if (job->doubt)
      g_propagate_error (error, g_steal_pointer (&job->doubt));
    if (job->trace == NULL)
      return FALSE;
  }
  return TRUE;
}

/* A folder or a saved trace has whole runs already. */
static gboolean
may_be_a_part (const Job *job)
{
  return job->file && job->trace->runs->len == 1 && job->trace->saved_path == NULL &&
         fd_trace_get_run (job->trace, 0)->parts == NULL && !g_file_test (job->given, G_FILE_TEST_IS_DIR);
}

static FdTrace *
join (const GPtrArray *traces)
{
  return fd_trace_join ((FdTrace **) traces->pdata, traces->len);
}

/* The same trace with other runs. */
static FdTrace *
replace_runs (const GPtrArray *traces, const GPtrArray *runs)
{
  g_autoptr (FdTrace) joined = join (traces);
  FdTrace *trace = fd_trace_new_like (joined);

  for (guint i = 0; i < runs->len; i++)
    fd_trace_add_run (trace, g_ptr_array_index (runs, i));
  fd_trace_find_originals (trace);
  return trace;
}

/* As when two patterns overlap. A copy would pass for a run without noise. */
static gboolean
was_given_before (const Job *job, const Job *first)
{
  for (const Job *earlier = first; earlier < job; earlier++)
    if (g_str_equal (earlier->given, job->given) || fd_is_same_file (earlier->given, job->given))
      return TRUE;
  return FALSE;
}

static FdTrace *
join_side (const Job *jobs, guint n_jobs, GError **error)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  g_autoptr (GPtrArray) loose = g_ptr_array_new ();
  g_autoptr (GPtrArray) whole = g_ptr_array_new ();
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (FdRunFile));

  for (const Job *job = jobs; job < jobs + n_jobs; job++) {
    gboolean is_loose = may_be_a_part (job);

    if (was_given_before (job, jobs))
      continue;
    g_ptr_array_add (all, job->trace);
    g_ptr_array_add (is_loose ? loose : whole, job->trace);
    if (is_loose)
      g_array_append_vals (files, &(FdRunFile){ fd_trace_get_run (job->trace, 0), job->file }, 1);
  }

  g_autoptr (GPtrArray) runs = fd_sum_executions (files, jobs->options.files_are, error);
  if (runs == NULL || runs->len == files->len)
    return runs ? join (all) : NULL;

  g_autoptr (FdTrace) summed = replace_runs (loose, runs);
  g_ptr_array_add (whole, summed);
  return join (whole);
}

/* Whoever names both sides has said what each is. */
static gboolean
check_one_side (const FdRequest *request, const GArray *jobs, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  if (request->files_are != FD_FILES_UNSAID || request->before ||
      (request->paths[FD_BEFORE]->len > 0 && request->paths[FD_AFTER]->len > 0))
    return TRUE;
  for (guint i = 0; i < jobs->len; i++)
    g_ptr_array_add (files, g_array_index (jobs, Job, i).file);
  return fd_check_one_family (files, error);
}

static GArray *
list_jobs (const FdRequest *request, FdProgress *progress)
{
  GArray *jobs = g_array_new (FALSE, FALSE, sizeof (Job));

  g_array_set_clear_func (jobs, clear_job);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    for (guint i = 0; i < request->paths[side]->len; i++) {
      Job job = { .given = g_ptr_array_index (request->paths[side], i),
                  .options = { progress, request->query->sides[side].symbols, request->keeps_pipes,
                               request->files_are } };

      if (request->paths[side]->len > 1)
        job.file = fd_folder_file_new_for_path (job.given);
      g_array_append_val (jobs, job);
    }
  }
  return jobs;
}

static FdDocument *
open_sides (const FdRequest *request, GArray *jobs, GError **error)
{
  g_autoptr (FdDocument) self = fd_document_new ();

  if (!check_one_side (request, jobs, error) || !fd_parallel_for (jobs->len, run_job, jobs, error) ||
      !settle_doubts (jobs, error))
    return NULL;

  for (guint side = 0, first = 0; side < FD_N_SIDES; first += request->paths[side++]->len) {
    guint n_jobs = request->paths[side]->len;

    if (n_jobs > 0 && !(self->traces[side] = join_side (&g_array_index (jobs, Job, first), n_jobs, error)))
      return NULL;
  }
  return g_steal_pointer (&self);
}

/* Only a path that stands alone may be a comparison. */
static FdDocument *
open_alone (const Job *job, const FdQuery *query, GError **error)
{
  g_autoptr (FdDocument) self = fd_document_open_path (job->given, &job->options, error);

  if (self && self->traces[FD_AFTER] &&
      !fd_trace_take_symbols (&self->traces[FD_AFTER], query->sides[FD_AFTER].symbols, error))
    return NULL;
  return g_steal_pointer (&self);
}

FdDocument *
fd_document_open (const FdRequest *request, FdProgress *progress, GError **error)
{
  g_autoptr (GArray) jobs = list_jobs (request, progress);
  FdDocument *self = jobs->len == 1 && request->paths[FD_BEFORE]->len == 1
                         ? open_alone (&g_array_index (jobs, Job, 0), request->query, error)
                         : open_sides (request, jobs, error);

  if (self == NULL)
    return NULL;

  if (request->before && self->traces[FD_BEFORE] == NULL)
    self->traces[FD_BEFORE] = fd_trace_ref (request->before);
  fd_request_apply (request, self->query, self->view);
  return self;
}

gboolean
fd_document_add_baseline (FdDocument *self, FdProgress *progress, GError **error)
{
  FdTrace *trace = self->traces[FD_BEFORE];
  g_autofree char *name = self->traces[FD_AFTER] ? NULL : fd_library_get_baseline ();
  g_autofree char *path = name ? fd_library_find (FD_STORED_TRACE, name) : NULL;

  if (path == NULL || g_strcmp0 (path, trace->saved_path) == 0)
    return TRUE;

  FdTrace *baseline = fd_trace_open_path (path, &(FdOpenOptions){ .progress = progress }, error);
  if (baseline == NULL) {
    g_prefix_error_literal (error, _ ("cannot compare with the pinned baseline: "));
    return FALSE;
  }
  self->traces[FD_BEFORE] = baseline;
  self->traces[FD_AFTER] = trace;
  return TRUE;
}
