/* Which of the library's entries a session has open. How a saved comparison is being looked at is written
 * back to its file, so that it reopens as it was left. */

#include "ui/library/fd-open-entry.h"

#include "ui/fd-job.h"

#define QUIET_MS 1000

typedef struct {
  FdLibraryEntry *entry;
  FdDocument *document;
  FdFindingCounts counts; /* Unknown while only a part is looked at. */
} State;

typedef struct {
  FdLibraryEntry *awaited; /* The comparison that is being opened. */
  State *open;             /* Or NULL. */
  guint timeout;           /* Runs while that is unwritten. */
} Keeper;

static Keeper *
keeper_of (FdSession *session)
{
  return g_object_get_data (G_OBJECT (session), "fd-open-entry");
}

static State *
state_new (FdSession *session, FdLibraryEntry *entry)
{
  const FdVerdict *verdict = fd_session_get_analysis (session)->verdict;
  State state = { fd_library_entry_ref (entry), fd_session_dup_document (session),
                  verdict->subject == FD_COSTS_OF_PART ? (FdFindingCounts){ 0 }
                                                       : fd_count_findings (verdict) };

  return g_atomic_rc_box_dup (sizeof state, &state);
}

static void
state_clear (gpointer data)
{
  State *state = data;

  fd_library_entry_unref (state->entry);
  fd_document_free (state->document);
}

static void
state_unref (gpointer state)
{
  g_atomic_rc_box_release_full (state, state_clear);
}

/* Where the sides have different ranges or threads, those are what is compared. */
static FdFindingCounts
judge_whole (const FdDocument *document)
{
  g_autoptr (FdQuery) query = fd_query_copy (document->query);
  FdSideQuery *before = &query->sides[FD_BEFORE];
  FdSideQuery *after = &query->sides[FD_AFTER];

  g_array_set_size (query->transforms, 0);
  if (before->from == after->from && before->to == after->to &&
      g_strcmp0 (before->thread, after->thread) == 0) {
    before->from = after->from = 0;
    before->to = after->to = FD_TO_THE_END;
    g_clear_pointer (&before->thread, g_free);
    g_clear_pointer (&after->thread, g_free);
  }

  g_autoptr (FdAnalysis) analysis =
      fd_analysis_new (document->traces[FD_BEFORE], document->traces[FD_AFTER], query, NULL, NULL, NULL);
  return analysis ? fd_count_findings (analysis->verdict) : (FdFindingCounts){ 0 };
}

/* The library's row stands for the whole comparison, whatever part of it is being looked at. */
static FdFindingCounts
count_for_row (const State *state, const char *name)
{
  g_autofree char *path = fd_library_find (FD_STORED_COMPARISON, name);

  if (path == NULL || state->counts.outcome != FD_OUTCOME_UNKNOWN)
    return state->counts;

  g_autoptr (FdLibraryEntry) saved = fd_library_entry_read (FD_STORED_COMPARISON, path);
  return saved->counts.outcome != FD_OUTCOME_UNKNOWN ? saved->counts : judge_whole (state->document);
}

/* Nobody asked for this, so a library that is read-only or has lost the comparison is no error. */
static void
write_state (FdJob *job)
{
  const State *state = job->data;
  g_autofree char *name = fd_library_entry_find_name (state->entry);

  if (name == NULL)
    return;

  FdFindingCounts counts = count_for_row (state, name);
  fd_library_update_comparison (name, state->document->query, state->document->view, &counts, NULL);
}

static void
flush (gpointer data)
{
  static const FdJobKind writing = { .work = write_state, .free_data = state_unref, .writes = TRUE };
  Keeper *self = data;

  if (self->timeout)
    fd_job_start (NULL, NULL, &writing, g_atomic_rc_box_acquire (self->open));
  g_clear_handle_id (&self->timeout, g_source_remove);
}

static gboolean
is_open (FdSession *session, const FdDocument *document)
{
  return fd_session_get_analysis (session) &&
         fd_sides_have_same_runs (document->traces, fd_session_get_analysis (session)->traces);
}

static void
note_state (Keeper *self, FdSession *session, FdLibraryEntry *entry)
{
  State *state = state_new (session, entry);

  g_clear_pointer (&self->open, state_unref);
  g_clear_handle_id (&self->timeout, g_source_remove);
  self->open = state;
  self->timeout = g_timeout_add_once (QUIET_MS, flush, self);
}

/* The state is noted at every change, because it is gone by the time that other traces are announced. */
static void
changed_cb (Keeper *self, FdSession *session)
{
  if (self->open && is_open (session, self->open->document)) {
    note_state (self, session, self->open->entry);
  } else {
    flush (self);
    g_clear_pointer (&self->open, state_unref);
  }
}

void
fd_open_entry_adopt (FdSession *session, const FdDocument *document, FdLibraryEntry *entry)
{
  if (!is_open (session, document))
    return;

  note_state (keeper_of (session), session, entry);
  if (entry->counts.outcome == FD_OUTCOME_UNKNOWN)
    flush (keeper_of (session));
}

static void
opening_cb (Keeper *self, const FdRequest *request)
{
  const GPtrArray *sources = request->paths[FD_BEFORE];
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
opened_cb (Keeper *self, FdSession *session)
{
  g_autoptr (FdLibraryEntry) entry = g_steal_pointer (&self->awaited);
  g_autoptr (FdDocument) document = entry ? fd_session_dup_document (session) : NULL;

  if (entry && is_side_of (entry, FD_BEFORE, document->traces[FD_BEFORE]) &&
      is_side_of (entry, FD_AFTER, document->traces[FD_AFTER]))
    fd_open_entry_adopt (session, document, entry);
}

static void
keeper_free (gpointer data)
{
  Keeper *self = data;

  flush (self);
  g_clear_pointer (&self->awaited, fd_library_entry_unref);
  g_clear_pointer (&self->open, state_unref);
  g_free (self);
}

void
fd_open_entry_follow (FdSession *session)
{
  Keeper *self = g_new0 (Keeper, 1);

  g_object_set_data_full (G_OBJECT (session), "fd-open-entry", self, keeper_free);
  g_signal_connect_swapped (session, "opening", G_CALLBACK (opening_cb), self);
  g_signal_connect_swapped (session, "opened", G_CALLBACK (opened_cb), self);
  g_signal_connect_swapped (session, "view-changed", G_CALLBACK (changed_cb), self);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (changed_cb), self);
}

FdLibraryEntry *
fd_open_entry_get_comparison (FdSession *session)
{
  return keeper_of (session)->open ? keeper_of (session)->open->entry : NULL;
}

gboolean
fd_open_entry_is_side (FdSession *session, const FdLibraryEntry *entry, FdSide side)
{
  const FdTrace *trace = fd_session_get_trace (session, side);

  return trace && g_strcmp0 (trace->saved_path, entry->path) == 0 &&
         g_strcmp0 (trace->hash, entry->hash) == 0;
}

gboolean
fd_open_entry_is_all (FdSession *session, const FdLibraryEntry *entry)
{
  const FdLibraryEntry *comparison = fd_open_entry_get_comparison (session);

  if (fd_session_get_progress (session))
    return FALSE;
  if (fd_session_get_trace (session, FD_AFTER))
    return comparison && fd_library_entry_is_same (entry, comparison);
  return fd_open_entry_is_side (session, entry, FD_BEFORE);
}
