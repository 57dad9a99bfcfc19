#include "ui/library/fd-saving.h"

#include "base/fd-file-system.h"
#include "open/fd-source.h"
#include "store/fd-derived-trace.h"
#include "ui/library/fd-entry-words.h"
#include "ui/library/fd-name-dialog.h"
#include "ui/session/fd-opening.h"

#include <glib/gi18n.h>

static FdChore *
saving_new (FdChoreWork work, FdChoreDone done)
{
  FdChore *chore = fd_chore_new (work, done);

  chore->waiting = _ ("Saving…");
  return chore;
}

/* Tells what was saved, by the name that the sidebar has for it. */
static gboolean
note_saved (FdChore *chore, FdStoredKind kind, const char *name, GError **error)
{
  if (name == NULL || !fd_chore_find_entry (chore, kind, name, error))
    return FALSE;

  g_autofree char *title = fd_entry_format_title (chore->entry);
  g_free (chore->outcome);
  chore->outcome = g_strdup_printf (_ ("Saved “%s” to the library"), title);
  return TRUE;
}

/* The chore's paths are the runs of one trace, which becomes its document. */
static gboolean
load_runs (FdChore *chore, GError **error)
{
  g_autoptr (FdRequest) request = fd_request_new ();

  for (GStrv path = chore->paths; *path; path++)
    fd_request_add_source (request, FD_AFTER, *path);
  chore->document = fd_document_open (request, NULL, error);
  return chore->document != NULL;
}

static gboolean
add_runs (FdChore *chore, FdTrace *trace, GError **error)
{
  guint n_runs = trace->runs->len;

  chore->outcome = g_strdup_printf (ngettext ("Added %u run to “%s”", "Added %u runs to “%s”", n_runs),
                                    n_runs, chore->name);
  return fd_library_add_runs (chore->name, trace, NULL, error) &&
         fd_chore_find_entry (chore, FD_STORED_TRACE, chore->name, error);
}

/* Whichever side it is on screen, the trace to save is the document's After. */
static gboolean
save_trace (FdChore *chore, GError **error)
{
  if (chore->paths && !load_runs (chore, error))
    return FALSE;
  if (chore->adds_runs)
    return add_runs (chore, chore->document->traces[FD_AFTER], error);

  g_autoptr (FdTrace) described = fd_trace_new_described (chore->document->traces[FD_AFTER], chore->name,
                                                          *chore->notes ? chore->notes : NULL);
  g_autofree char *name = fd_library_save_trace (described, chore->name, chore->flags, NULL, error);
  return note_saved (chore, FD_STORED_TRACE, name, error);
}

void
fd_show_as_saved (FdSession *session, FdSide side, const FdLibraryEntry *entry)
{
  FdTrace *traces[] = { fd_session_get_trace (session, FD_BEFORE), fd_session_get_trace (session, FD_AFTER) };
  g_autoptr (FdTrace) saved = fd_trace_new_renamed (traces[side], entry->name);

  saved->hash = g_strdup (entry->hash);
  saved->saved_path = g_strdup (entry->path);
  traces[side] = saved;
  if (!fd_session_is_busy (session))
    fd_session_set_traces (session, traces[FD_BEFORE], traces[FD_AFTER], fd_session_get_query (session));
}

static void
side_saved_cb (FdChore *chore, FdPanel *panel)
{
  FdSession *session = fd_panel_get_session (panel);

  for (FdSide side = 0; side < FD_N_SIDES && !chore->adds_runs; side++)
    if (fd_session_get_trace (session, side) == chore->document->traces[FD_AFTER])
      fd_show_as_saved (session, side, chore->entry);
}

void
fd_save_side (gpointer panel, FdSide side)
{
  FdTrace *trace = fd_session_get_trace (fd_panel_get_session (panel), side);
  FdChore *chore = saving_new (save_trace, side_saved_cb);

  chore->document = fd_document_new ();
  chore->document->traces[FD_AFTER] = fd_trace_ref (trace);
  chore->name = fd_library_suggest_name (FD_STORED_TRACE, trace->name);
  chore->notes = g_strdup (trace->provenance.notes);
  fd_name_dialog_present (panel, FD_ASK_TO_SAVE, chore);
}

static void
open_saved_cb (FdChore *chore, FdPanel *panel)
{
  fd_open_traces (fd_panel_get_session (panel), chore->entry->path, NULL);
}

void
fd_save_and_open (gpointer panel, const char *path)
{
  FdChore *chore = saving_new (save_trace, open_saved_cb);

  chore->paths = g_strdupv ((char *[]){ (char *) path, NULL });
  chore->name = fd_library_suggest_name (FD_STORED_TRACE, fd_path_tail (path));
  fd_name_dialog_present (panel, FD_ASK_TO_SAVE, chore);
}

/* What is on screen follows, if it is the trace that has grown. */
static void
runs_added_cb (FdChore *chore, FdPanel *panel)
{
  FdSession *session = fd_panel_get_session (panel);
  const char *const sources[] = { chore->entry->path, NULL };

  for (FdSide side = 0; side < FD_N_SIDES && !fd_session_is_busy (session); side++) {
    const FdTrace *trace = fd_session_get_trace (session, side);

    if (trace == NULL || g_strcmp0 (trace->saved_path, sources[0]) != 0)
      continue;
    if (fd_session_get_trace (session, FD_AFTER))
      fd_session_open_side (session, side, sources);
    else
      fd_open_runs (session, sources);
  }
}

void
fd_add_runs_to_entry (gpointer panel, FdLibraryEntry *entry, const char *const *paths)
{
  FdChore *chore = saving_new (save_trace, runs_added_cb);

  chore->name = g_strdup (entry->name);
  chore->paths = g_strdupv ((GStrv) paths);
  chore->adds_runs = TRUE;
  fd_chore_start (chore, panel);
}

static gboolean
save_file (FdChore *chore, GError **error)
{
  g_autoptr (FdDocument) document = fd_source_open (chore->paths[0], &(FdSourceOptions){ 0 }, error);
  g_autofree char *stem = fd_library_name_of_path (chore->paths[0]);
  g_autofree char *wanted = fd_library_make_name (stem);

  if (document == NULL)
    return FALSE;

  gboolean is_trace = document->traces[FD_AFTER] == NULL;
  g_autofree char *name =
      is_trace ? fd_library_save_trace (document->traces[FD_BEFORE], wanted, FD_SAVE_NUMBER, NULL, error)
               : fd_library_save_comparison (document, wanted, FD_SAVE_NUMBER, NULL, error);
  return note_saved (chore, is_trace ? FD_STORED_TRACE : FD_STORED_COMPARISON, name, error);
}

static int
oldest_first (gconstpointer a, gconstpointer b)
{
  gint64 first = fd_file_date (*(const char *const *) a);
  gint64 second = fd_file_date (*(const char *const *) b);

  return (first > second) - (first < second);
}

/* They are saved oldest first, so that the library has them in the order in which they were made. */
void
fd_save_files (gpointer panel, const char *const *paths)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();

  for (; *paths; paths++)
    g_ptr_array_add (sorted, (gpointer) *paths);
  g_ptr_array_sort (sorted, oldest_first);
  for (guint i = 0; i < sorted->len; i++) {
    FdChore *chore = saving_new (save_file, NULL);

    chore->paths = g_strdupv ((char *[]){ sorted->pdata[i], NULL });
    fd_chore_start (chore, panel);
  }
}

static gboolean
note_present (FdChore *chore, const char *name, GError **error)
{
  if (!fd_chore_find_entry (chore, FD_STORED_COMPARISON, name, error))
    return FALSE;

  g_autofree char *title = fd_entry_format_title (chore->entry);
  chore->outcome = g_strdup_printf (_ ("“%s” is already in the library"), title);
  return TRUE;
}

/* The library itself is asked whether it has the comparison, since the sidebar's list lags behind it. */
static gboolean
save_comparison (FdChore *chore, GError **error)
{
  g_autofree char *name = chore->entry ? fd_library_entry_find_name (chore->entry) : NULL;

  if (name)
    return note_present (chore, name, error);

  name = fd_library_save_comparison (chore->document, NULL, FD_SAVE_NUMBER, NULL, error);
  return note_saved (chore, FD_STORED_COMPARISON, name, error);
}

void
fd_save_comparison (gpointer panel, FdLibraryEntry *saved, FdChoreDone done)
{
  FdChore *chore = saving_new (save_comparison, done);

  chore->entry = saved ? fd_library_entry_ref (saved) : NULL;
  chore->document = fd_document_new_for_session (fd_panel_get_session (panel));
  fd_chore_start (chore, panel);
}
