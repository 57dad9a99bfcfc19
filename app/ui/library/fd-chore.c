#include "ui/library/fd-chore.h"

#include "ui/fd-errand.h"
#include "ui/fd-toast.h"

FdChore *
fd_chore_new (FdChoreWork work, FdChoreDone done)
{
  return g_memdup2 (&(FdChore){ .work = work, .done = done }, sizeof (FdChore));
}

void
fd_chore_free (FdChore *self)
{
  g_clear_pointer (&self->entry, fd_library_entry_unref);
  g_clear_pointer (&self->entries, g_ptr_array_unref);
  g_clear_pointer (&self->document, fd_document_free);
  g_strfreev (self->paths);
  g_free (self->name);
  g_free (self->notes);
  g_free (self->outcome);
  g_free (self);
}

static gboolean
work_cb (gpointer data, GError **error)
{
  FdChore *self = data;

  return self->work (self, error);
}

static void
done_cb (gpointer data, FdPanel *panel)
{
  FdChore *self = data;

  if (self->outcome)
    fd_toast (panel, "%s", self->outcome);
  if (self->done)
    self->done (self, panel);
}

void
fd_chore_start (FdChore *self, gpointer panel)
{
  fd_errand_start (panel,
                   (FdErrand){ self, (GDestroyNotify) fd_chore_free, work_cb, done_cb, self->waiting });
}

gboolean
fd_chore_find_entry (FdChore *self, FdStoredKind kind, const char *name, GError **error)
{
  g_autofree char *path = fd_library_find_or_fail (kind, name, error);

  g_clear_pointer (&self->entry, fd_library_entry_unref);
  self->entry = path ? fd_library_entry_read (kind, path) : NULL;
  return path != NULL;
}

FdDocument *
fd_document_new_for_session (FdSession *session)
{
  const FdAnalysis *analysis = fd_session_get_analysis (session);
  FdDocument *document = g_new0 (FdDocument, 1);

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    document->traces[side] = analysis->traces[side] ? fd_trace_ref (analysis->traces[side]) : NULL;
  document->query = fd_query_copy (analysis->query);
  document->view = fd_session_dup_view (session);
  return document;
}
