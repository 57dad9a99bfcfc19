#include "library/fd-document.h"

#include "library/fd-derived-trace.h"
#include "library/fd-library.h"
#include "library/fd-source.h"
#include "model/fd-parallel.h"

#include <glib/gi18n.h>

typedef struct {
  const char *source;
  FdSide side;
  FdSourceOptions options;
  FdTrace *trace;
} Job;

FdDocument *
fd_document_new (void)
{
  FdDocument *self = g_new0 (FdDocument, 1);

  self->query = fd_query_new ();
  self->view = fd_view_state_new ();
  return self;
}

static void
clear_job (gpointer job)
{
  g_clear_pointer (&((Job *) job)->trace, fd_trace_unref);
}

static gboolean
run_job (guint index, gpointer jobs, GError **error)
{
  Job *job = &g_array_index ((GArray *) jobs, Job, index);

  job->trace = fd_source_load (job->source, &job->options, error);
  return job->trace != NULL;
}

static FdTrace *
join_side (const GArray *jobs, FdSide side)
{
  g_autoptr (GPtrArray) traces = g_ptr_array_new ();

  for (guint i = 0; i < jobs->len; i++)
    if (g_array_index (jobs, Job, i).side == side)
      g_ptr_array_add (traces, g_array_index (jobs, Job, i).trace);
  return traces->len > 0 ? fd_trace_join ((FdTrace **) traces->pdata, traces->len) : NULL;
}

static GArray *
list_jobs (const FdRequest *request, FdProgress *progress)
{
  GArray *jobs = g_array_new (FALSE, FALSE, sizeof (Job));

  g_array_set_clear_func (jobs, clear_job);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    for (guint i = 0; i < request->sources[side]->len; i++) {
      Job job = { .source = g_ptr_array_index (request->sources[side], i),
                  .side = side,
                  .options = { progress, request->query->sides[side].symbols, request->keeps_pipes } };

      g_array_append_val (jobs, job);
    }
  }
  return jobs;
}

static FdDocument *
open_sides (GArray *jobs, GError **error)
{
  if (!fd_parallel_for (jobs->len, run_job, jobs, error))
    return NULL;

  FdDocument *self = fd_document_new ();
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->traces[side] = join_side (jobs, side);
  return self;
}

/* Only a source that stands alone may be a comparison. */
static FdDocument *
open_alone (const Job *job, const FdQuery *query, GError **error)
{
  g_autoptr (FdDocument) self = fd_source_open (job->source, &job->options, error);

  if (self && self->traces[FD_AFTER] &&
      !fd_trace_take_symbols (&self->traces[FD_AFTER], query->sides[FD_AFTER].symbols, error))
    return NULL;
  return g_steal_pointer (&self);
}

FdDocument *
fd_document_open (const FdRequest *request, FdProgress *progress, GError **error)
{
  g_autoptr (GArray) jobs = list_jobs (request, progress);
  FdDocument *self = jobs->len == 1 && request->sources[FD_BEFORE]->len == 1
                         ? open_alone (&g_array_index (jobs, Job, 0), request->query, error)
                         : open_sides (jobs, error);

  if (self == NULL)
    return NULL;

  if (request->before && self->traces[FD_BEFORE] == NULL)
    self->traces[FD_BEFORE] = fd_trace_ref (request->before);
  fd_request_apply (request, self->query, self->view);
  return self;
}

void
fd_document_free (FdDocument *self)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_clear_pointer (&self->traces[side], fd_trace_unref);
  fd_query_free (self->query);
  fd_view_state_free (self->view);
  g_free (self->saved_path);
  g_free (self);
}

void
fd_document_split_pair (FdDocument *self)
{
  if (self->traces[FD_AFTER] || self->traces[FD_BEFORE] == NULL ||
      !fd_trace_is_pair (self->traces[FD_BEFORE]))
    return;

  g_autoptr (FdTrace) pair = self->traces[FD_BEFORE];
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->traces[side] = fd_trace_new_side (pair, side);
}

gboolean
fd_document_add_baseline (FdDocument *self, FdProgress *progress, GError **error)
{
  FdTrace *trace = self->traces[FD_BEFORE];
  g_autofree char *name = self->traces[FD_AFTER] ? NULL : fd_library_get_baseline ();
  g_autofree char *path = name ? fd_library_find (FD_STORED_TRACE, name) : NULL;

  if (path == NULL || g_strcmp0 (path, trace->saved_path) == 0)
    return TRUE;

  FdTrace *baseline = fd_source_load (path, &(FdSourceOptions){ .progress = progress }, error);
  if (baseline == NULL) {
    g_prefix_error_literal (error, _ ("cannot compare with the pinned baseline: "));
    return FALSE;
  }
  self->traces[FD_BEFORE] = baseline;
  self->traces[FD_AFTER] = trace;
  return TRUE;
}
