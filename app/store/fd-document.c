/* One trace or two, and how they are shown: what a saved file holds. */

#include "store/fd-document.h"

FdDocument *
fd_document_new (void)
{
  FdDocument *self = g_new0 (FdDocument, 1);

  self->query = fd_query_new ();
  self->view = fd_view_state_new ();
  return self;
}

FdDocument *
fd_document_new_for_trace (FdTrace *trace)
{
  FdDocument *document = trace ? fd_document_new () : NULL;

  if (document)
    document->traces[FD_BEFORE] = trace;
  return document;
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

  /* The columns are the sides now, so their names no longer choose a metric. */
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (g_strcmp0 (self->query->metric, fd_trace_get_run (pair, 0)->metrics[side].name) == 0)
      g_clear_pointer (&self->query->metric, g_free);
}
