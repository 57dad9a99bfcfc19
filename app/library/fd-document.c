#include "library/fd-document.h"

#include "formats/fd-load.h"
#include "model/fd-parallel.h"

typedef struct {
  const char *source;
  FdSide side;
  FdLoadOptions options;
  FdTrace *trace;
} Job;

static void
clear_job (gpointer job)
{
  g_clear_pointer (&((Job *) job)->trace, fd_trace_unref);
}

static gboolean
run_job (guint index, gpointer jobs, GError **error)
{
  Job *job = &g_array_index ((GArray *) jobs, Job, index);

  job->trace = fd_load_trace (job->source, &job->options, error);
  return job->trace != NULL;
}

/* A side with several sources is named after the first. */
static FdTrace *
join_runs (const GArray *jobs, FdSide side)
{
  FdTrace *joined = NULL;

  for (guint i = 0; i < jobs->len; i++) {
    const Job *job = &g_array_index (jobs, Job, i);

    if (job->side == side && joined == NULL)
      joined = fd_trace_new (job->trace->name);
    for (guint run = 0; job->side == side && run < job->trace->runs->len; run++)
      fd_trace_add_run (joined, fd_trace_get_run (job->trace, run));
  }
  return joined;
}

FdDocument *
fd_document_open (const FdRequest *request, FdProgress *progress, GError **error)
{
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (Job));

  g_array_set_clear_func (jobs, clear_job);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    for (guint i = 0; i < request->sources[side]->len; i++) {
      Job job = { g_ptr_array_index (request->sources[side], i),
                  side,
                  { progress, request->query->sides[side].symbols },
                  NULL };

      g_array_append_val (jobs, job);
    }
  }
  if (!fd_parallel_for (jobs->len, run_job, jobs, error))
    return NULL;

  FdDocument *self = g_new0 (FdDocument, 1);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->traces[side] = join_runs (jobs, side);
  self->query = fd_query_copy (request->query);
  self->view = fd_view_state_copy (request->view);
  return self;
}

void
fd_document_free (FdDocument *self)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_clear_pointer (&self->traces[side], fd_trace_unref);
  fd_query_free (self->query);
  fd_view_state_free (self->view);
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
