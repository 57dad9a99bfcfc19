#include "ui/library/fd-comparison-keeper.h"

#include "verdict/fd-verdict.h"

#define QUIET_MS 1000

struct _FdComparisonKeeper {
  FdPanel parent_instance;

  FdLibraryEntry *awaited;     /* What is being opened. */
  FdLibraryEntry *entry;       /* What is open, */
  FdTrace *traces[FD_N_SIDES]; /* and its traces. */
  FdChore *unwritten;
  guint timeout;
};

G_DEFINE_FINAL_TYPE (FdComparisonKeeper, fd_comparison_keeper, FD_TYPE_PANEL)

FdLibraryEntry *
fd_comparison_keeper_get_entry (FdComparisonKeeper *self)
{
  return self->entry;
}

/* Nobody asked for this, so a library that is read-only or has lost the comparison is no error. */
static gboolean
write_state (FdChore *chore, GError **error)
{
  g_autofree char *name = fd_library_entry_find_name (chore->entry);

  if (name)
    fd_library_update_comparison (name, chore->document->query, chore->document->view, &chore->tally, NULL);
  return TRUE;
}

static void
flush (gpointer data)
{
  FdComparisonKeeper *self = data;

  g_clear_handle_id (&self->timeout, g_source_remove);
  if (self->unwritten)
    fd_chore_start (g_steal_pointer (&self->unwritten), self);
}

static void
let_go (FdComparisonKeeper *self)
{
  flush (self);
  g_clear_pointer (&self->entry, fd_library_entry_unref);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_clear_pointer (&self->traces[side], fd_trace_unref);
}

/* A trace that is renamed or saved becomes another FdTrace with the same runs. */
static gboolean
has_same_runs (const FdTrace *first, const FdTrace *second)
{
  return first && second && first->runs->len == second->runs->len &&
         memcmp (first->runs->pdata, second->runs->pdata, first->runs->len * sizeof (gpointer)) == 0;
}

static gboolean
are_open (FdComparisonKeeper *self, FdTrace *const *traces)
{
  FdSession *session = fd_panel_get_session (self);

  return has_same_runs (traces[FD_BEFORE], fd_session_get_trace (session, FD_BEFORE)) &&
         has_same_runs (traces[FD_AFTER], fd_session_get_trace (session, FD_AFTER));
}

static FdTally
count_findings (const FdAnalysis *analysis)
{
  const FdVerdict *verdict = analysis->verdict;
  FdTally tally = { .is_cost = !analysis->is_time };

  for (guint i = 0; i < verdict->findings->len; i++)
    *(g_array_index (verdict->findings, FdFinding, i).is_slower ? &tally.slower : &tally.faster) += 1;
  return tally;
}

/* The state is noted at every change, because it is gone by the time that other traces are announced. */
static void
note_state (FdPanel *panel)
{
  FdComparisonKeeper *self = FD_COMPARISON_KEEPER (panel);
  FdSession *session = fd_panel_get_session (self);

  if (self->entry == NULL || !are_open (self, self->traces)) {
    let_go (self);
    return;
  }
  g_clear_pointer (&self->unwritten, fd_chore_free);
  self->unwritten = fd_chore_new (write_state, NULL);
  self->unwritten->entry = fd_library_entry_ref (self->entry);
  self->unwritten->document = fd_document_new_for_session (session);
  self->unwritten->tally = count_findings (fd_session_get_analysis (session));
  g_clear_handle_id (&self->timeout, g_source_remove);
  self->timeout = g_timeout_add_once (QUIET_MS, flush, self);
}

void
fd_comparison_keeper_adopt (FdComparisonKeeper *self, const FdDocument *document, FdLibraryEntry *entry)
{
  if (!are_open (self, document->traces))
    return;

  let_go (self);
  self->entry = fd_library_entry_ref (entry);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->traces[side] = fd_trace_ref (document->traces[side]);
  note_state (FD_PANEL (self));
  if (!entry->has_tally)
    flush (self);
}

static void
opening_cb (FdComparisonKeeper *self, const FdRequest *request)
{
  const GPtrArray *sources = request->sources[FD_BEFORE];
  const char *path = sources->len == 1 ? g_ptr_array_index (sources, 0) : NULL;

  flush (self);
  g_clear_pointer (&self->awaited, fd_library_entry_unref);
  if (fd_library_holds (FD_STORED_COMPARISON, path))
    self->awaited = fd_library_entry_read (FD_STORED_COMPARISON, path);
}

static gboolean
is_side_of (const FdLibraryEntry *entry, FdSide side, const FdTrace *trace)
{
  return trace && trace->hash && g_strcmp0 (trace->hash, entry->sides[side].hash) == 0;
}

static void
opened_cb (FdComparisonKeeper *self, FdSession *session)
{
  g_autoptr (FdLibraryEntry) entry = g_steal_pointer (&self->awaited);
  g_autoptr (FdDocument) document = entry ? fd_document_new_for_session (session) : NULL;

  if (entry && is_side_of (entry, FD_BEFORE, document->traces[FD_BEFORE]) &&
      is_side_of (entry, FD_AFTER, document->traces[FD_AFTER]))
    fd_comparison_keeper_adopt (self, document, entry);
}

static gboolean
close_request_cb (FdComparisonKeeper *self)
{
  flush (self);
  return GDK_EVENT_PROPAGATE;
}

static void
fd_comparison_keeper_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_comparison_keeper_parent_class)->root (widget);

  FdSession *session = fd_panel_get_session (widget);
  g_signal_connect_object (session, "opening", G_CALLBACK (opening_cb), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "opened", G_CALLBACK (opened_cb), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_widget_get_root (widget), "close-request", G_CALLBACK (close_request_cb),
                           widget, G_CONNECT_SWAPPED);
}

static void
fd_comparison_keeper_dispose (GObject *object)
{
  FdComparisonKeeper *self = FD_COMPARISON_KEEPER (object);

  g_clear_pointer (&self->awaited, fd_library_entry_unref);
  g_clear_pointer (&self->unwritten, fd_chore_free);
  let_go (self);

  G_OBJECT_CLASS (fd_comparison_keeper_parent_class)->dispose (object);
}

static void
fd_comparison_keeper_class_init (FdComparisonKeeperClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fd_comparison_keeper_dispose;
  GTK_WIDGET_CLASS (klass)->root = fd_comparison_keeper_root;
  FD_PANEL_CLASS (klass)->view_changed = note_state;
  FD_PANEL_CLASS (klass)->selection_changed = note_state;
}

static void
fd_comparison_keeper_init (FdComparisonKeeper *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
