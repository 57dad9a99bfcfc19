/* The window's ways of saving to the library and of changing what is in it. Each is done as a job. */

#include "ui/library/fd-library-changes.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "open/fd-open.h"
#include "store/fd-derived-trace.h"
#include "ui/fd-toast.h"
#include "ui/library/fd-entry-words.h"
#include "ui/library/fd-open-entry.h"
#include "ui/session/fd-analyzing.h"
#include "ui/session/fd-opening.h"
#include "ui/window/fd-trace-chooser.h"

#include <glib/gi18n.h>

#define SECONDS_TO_UNDO 10

typedef struct Change Change;
typedef gboolean (*Work) (Change *self, GError **error);
typedef void (*Done) (Change *self, FdPanel *panel);

/* Each change fills in what it has a use for. All is freed with it. */
struct Change {
  FdNaming naming; /* Its entry is what is to be changed, or what has been saved. */
  Work work;
  Done done; /* Or NULL. */
  GPtrArray *entries;
  GStrv paths;
  GPtrArray *choices; /* The traces of a folder that could not be saved as one. */
  FdDocument *document;
  FdProgress *progress; /* The job's. */
  char *outcome;        /* Shown when it has succeeded. */
  Change *inverse;      /* What undoes it, or NULL. */
  gint64 time;          /* Of an inverse: when it became possible. */
};

static Change *
change_new (Work work, Done done)
{
  return g_memdup2 (&(Change){ .work = work, .done = done }, sizeof (Change));
}

static void
change_free (gpointer data)
{
  Change *self = data;

  g_clear_pointer (&self->naming.entry, fd_library_entry_unref);
  g_free (self->naming.name);
  g_free (self->naming.notes);
  g_clear_pointer (&self->entries, g_ptr_array_unref);
  g_strfreev (self->paths);
  g_clear_pointer (&self->choices, g_ptr_array_unref);
  g_clear_pointer (&self->document, fd_document_free);
  g_free (self->outcome);
  g_clear_pointer (&self->inverse, change_free);
  g_free (self);
}

static GPtrArray *
inverses_of (gpointer panel)
{
  GObject *owner = G_OBJECT (fd_panel_find_outermost (panel));

  if (g_object_get_data (owner, "fd-inverses") == NULL)
    g_object_set_data_full (owner, "fd-inverses", g_ptr_array_new_with_free_func (change_free),
                            (GDestroyNotify) g_ptr_array_unref);
  return g_object_get_data (owner, "fd-inverses");
}

static void
make_change (FdJob *job)
{
  Change *self = job->data;

  self->progress = job->progress;
  self->work (self, &job->error);
}

static void
changed_cb (gpointer panel, FdJob *job)
{
  Change *self = job->data;

  if (g_error_matches (job->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    fd_toast (panel, _ ("Saving was canceled"));
  else if (job->error)
    fd_session_set_error (fd_panel_get_session (panel), job->error);
  else if (self->outcome)
    fd_toast (panel, "%s", self->outcome);
  if (job->error == NULL && self->done)
    self->done (self, panel);
  if (job->error == NULL && self->inverse && self->time == 0) {
    self->inverse->time = g_get_monotonic_time ();
    g_ptr_array_add (inverses_of (panel), g_steal_pointer (&self->inverse));
  }
}

static const FdJobKind changing = {
  make_change, changed_cb, change_free, .writes = TRUE, .title = N_ ("Saving…"), .can_cancel = TRUE
};

/* Takes the change that `naming` is the start of. */
static void
start (gpointer panel, FdNaming *naming)
{
  fd_job_start (NULL, panel, &changing, naming);
}

gboolean
fd_undo_library_change (gpointer panel, gint64 since)
{
  GPtrArray *inverses = inverses_of (panel);

  if (inverses->len == 0 || ((Change *) inverses->pdata[inverses->len - 1])->time < since)
    return FALSE;
  start (panel, g_ptr_array_steal_index (inverses, inverses->len - 1));
  return TRUE;
}

/* Reads what has that name now. */
static gboolean
find_entry (Change *change, FdStoredKind kind, const char *name, GError **error)
{
  g_autofree char *path = fd_library_find_or_fail (kind, name, error);

  g_clear_pointer (&change->naming.entry, fd_library_entry_unref);
  change->naming.entry = path ? fd_library_entry_read (kind, path) : NULL;
  return path != NULL;
}

/* Tells what was saved, by the name that the sidebar has for it. */
static gboolean
note_saved (Change *change, FdStoredKind kind, const char *name, GError **error)
{
  if (name == NULL || !find_entry (change, kind, name, error))
    return FALSE;

  g_autofree char *title = fd_entry_format_title (change->naming.entry);
  g_free (change->outcome);
  change->outcome = g_strdup_printf (_ ("Saved “%s” to the library"), title);
  return TRUE;
}

/* The change's paths are the runs of one trace, which becomes its document. */
static gboolean
load_runs (Change *change, GError **error)
{
  g_autoptr (FdRequest) request = fd_request_new ();

  for (GStrv path = change->paths; *path; path++)
    fd_request_add_path (request, FD_AFTER, *path);
  change->document = fd_document_open (request, change->progress, error);
  return change->document != NULL;
}

static gboolean
add_runs (Change *change, FdTrace *trace, GError **error)
{
  guint n_runs = trace->runs->len;

  change->outcome = g_strdup_printf (ngettext ("Added %u run to “%s”", "Added %u runs to “%s”", n_runs),
                                     n_runs, change->naming.name);
  return fd_library_add_runs (change->naming.name, trace, change->progress, error) &&
         find_entry (change, FD_STORED_TRACE, change->naming.name, error);
}

/* Whichever side it is on screen, the trace to save is the document's After. */
static gboolean
save_trace (Change *change, GError **error)
{
  if (change->paths && !load_runs (change, error))
    return FALSE;
  if (change->naming.adds_runs)
    return add_runs (change, change->document->traces[FD_AFTER], error);

  g_autoptr (FdTrace) described =
      fd_trace_new_described (change->document->traces[FD_AFTER], change->naming.name,
                              *change->naming.notes ? change->naming.notes : NULL);
  g_autofree char *name =
      fd_library_save_trace (described, change->naming.name, change->naming.flags, change->progress, error);
  return note_saved (change, FD_STORED_TRACE, name, error);
}

/* Shows that an open trace is now this saved one. */
static void
show_as_saved (FdSession *session, FdSide side, const FdLibraryEntry *entry)
{
  FdTrace *traces[] = { fd_session_get_trace (session, FD_BEFORE), fd_session_get_trace (session, FD_AFTER) };
  g_autoptr (FdTrace) saved = fd_trace_new_saved_as (traces[side], entry);

  traces[side] = saved;
  if (!fd_session_is_busy (session))
    fd_session_set_traces (session, traces[FD_BEFORE], traces[FD_AFTER], fd_session_get_query (session));
}

static void
side_saved_cb (Change *change, FdPanel *panel)
{
  FdSession *session = fd_panel_get_session (panel);

  for (FdSide side = 0; side < FD_N_SIDES && !change->naming.adds_runs; side++)
    if (fd_session_get_trace (session, side) == change->document->traces[FD_AFTER])
      show_as_saved (session, side, change->naming.entry);
}

void
fd_save_side (gpointer panel, FdSide side)
{
  FdTrace *trace = fd_session_get_trace (fd_panel_get_session (panel), side);
  Change *change = change_new (save_trace, side_saved_cb);

  change->document = fd_document_new ();
  change->document->traces[FD_AFTER] = fd_trace_ref (trace);
  change->naming.name = fd_library_suggest_name (FD_STORED_TRACE, trace->name);
  change->naming.notes = g_strdup (trace->provenance.notes);
  fd_name_dialog_present (panel, FD_ASK_TO_SAVE, &change->naming, start, change_free);
}

static void
open_saved_cb (Change *change, FdPanel *panel)
{
  fd_open_next_traces (fd_panel_get_session (panel), change->naming.entry->path, NULL);
}

void
fd_save_and_open (gpointer panel, const char *path)
{
  Change *change = change_new (save_trace, open_saved_cb);

  change->paths = g_strdupv ((char *[]){ (char *) path, NULL });
  change->naming.name = fd_library_suggest_name (FD_STORED_TRACE, fd_path_tail (path));
  fd_name_dialog_present (panel, FD_ASK_TO_SAVE, &change->naming, start, change_free);
}

/* What is on screen follows, if it is the trace that has grown. */
static void
runs_added_cb (Change *change, FdPanel *panel)
{
  FdSession *session = fd_panel_get_session (panel);
  const char *const sources[] = { change->naming.entry->path, NULL };

  for (FdSide side = 0; side < FD_N_SIDES && !fd_session_is_busy (session); side++) {
    const FdTrace *trace = fd_session_get_trace (session, side);

    if (trace && g_strcmp0 (trace->saved_path, sources[0]) == 0)
      fd_replace_side (session, side, sources);
  }
}

void
fd_add_runs_to_entry (gpointer panel, FdLibraryEntry *entry, const char *const *paths)
{
  Change *change = change_new (save_trace, runs_added_cb);

  change->naming.name = g_strdup (entry->name);
  change->paths = g_strdupv ((GStrv) paths);
  change->naming.adds_runs = TRUE;
  start (panel, &change->naming);
}

static gboolean
save_document (Change *change, const FdDocument *document, const char *text, GError **error)
{
  gboolean is_trace = document->traces[FD_AFTER] == NULL;
  g_autofree char *wanted = fd_library_make_name (text);
  g_autofree char *name =
      is_trace ? fd_library_save_trace (document->traces[FD_BEFORE], wanted, FD_SAVE_NUMBER, change->progress,
                                        error)
               : fd_library_save_comparison (document, wanted, FD_SAVE_NUMBER, change->progress, error);
  return note_saved (change, is_trace ? FD_STORED_TRACE : FD_STORED_COMPARISON, name, error);
}

/* "base-*.perf" is saved as "base". */
static gboolean
save_family (Change *change, const FdFamily *family, GError **error)
{
  g_autoptr (FdRequest) request = fd_request_new ();
  gsize length = strcspn (family->label, "*");

  while (length > 0 && strchr ("-_./ ", family->label[length - 1]))
    length--;
  for (guint i = 0; i < family->paths->len; i++)
    fd_request_add_path (request, FD_BEFORE, family->paths->pdata[i]);

  g_autofree char *name = g_strndup (family->label, length);
  g_autoptr (FdDocument) document = fd_document_open (request, change->progress, error);
  return document && save_document (change, document, name, error);
}

static gboolean
save_families (Change *change, const GPtrArray *families, GError **error)
{
  for (guint i = 0; i < families->len; i++)
    if (!save_family (change, families->pdata[i], error))
      return FALSE;

  g_free (change->outcome);
  change->outcome = g_strdup_printf (
      ngettext ("Saved %u trace to the library", "Saved %u traces to the library", families->len),
      families->len);
  return TRUE;
}

static gboolean
save_file (Change *change, GError **error)
{
  g_autoptr (FdRequest) request = fd_request_new ();
  g_autoptr (GError) cause = NULL;
  g_autofree char *stem = fd_library_name_of_path (change->paths[0]);

  fd_request_add_path (request, FD_BEFORE, change->paths[0]);

  g_autoptr (FdDocument) document = fd_document_open (request, change->progress, &cause);
  if (document)
    return save_document (change, document, stem, error);
  if (g_error_matches (cause, FD_FILES_ERROR, FD_FILES_ERROR_SIDES))
    return save_families (change, fd_files_error_get_families (cause), error);
  if (g_error_matches (cause, FD_ERROR, FD_ERROR_SEVERAL))
    change->choices = fd_list_choices (request, change->progress);
  if (change->choices == NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  return change->choices != NULL;
}

static void
offer_choices_cb (Change *change, FdPanel *panel)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (panel)));

  if (change->choices)
    g_signal_connect_object (fd_trace_chooser_present (window, FD_TRACES_TO_SAVE, change->choices), "chosen",
                             G_CALLBACK (fd_save_files), panel, G_CONNECT_SWAPPED);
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
    Change *change = change_new (save_file, offer_choices_cb);

    change->paths = g_strdupv ((char *[]){ sorted->pdata[i], NULL });
    start (panel, &change->naming);
  }
}

static gboolean
note_present (Change *change, const char *name, GError **error)
{
  if (!find_entry (change, FD_STORED_COMPARISON, name, error))
    return FALSE;

  g_autofree char *title = fd_entry_format_title (change->naming.entry);
  change->outcome = g_strdup_printf (_ ("“%s” is already in the library"), title);
  return TRUE;
}

/* The library itself is asked whether it has the comparison, since the sidebar's list lags behind it. */
static gboolean
save_comparison (Change *change, GError **error)
{
  g_autofree char *name = change->naming.entry ? fd_library_entry_find_name (change->naming.entry) : NULL;

  if (name)
    return note_present (change, name, error);

  name = fd_library_save_comparison (change->document, NULL, FD_SAVE_NUMBER, change->progress, error);
  return note_saved (change, FD_STORED_COMPARISON, name, error);
}

static void
comparison_saved_cb (Change *change, FdPanel *panel)
{
  fd_open_entry_adopt (fd_panel_get_session (panel), change->document, change->naming.entry);
}

void
fd_save_comparison (gpointer panel, FdJob **slot)
{
  FdLibraryEntry *saved = fd_open_entry_get_comparison (fd_panel_get_session (panel));
  Change *change = change_new (save_comparison, comparison_saved_cb);

  change->naming.entry = saved ? fd_library_entry_ref (saved) : NULL;
  change->document = fd_session_dup_document (fd_panel_get_session (panel));
  fd_job_start (slot, panel, &changing, change);
}

static void
edited_cb (Change *change, FdPanel *panel)
{
  FdSession *session = fd_panel_get_session (panel);

  for (FdSide side = 0; side < FD_N_SIDES && !g_str_equal (change->paths[0], change->naming.entry->path);
       side++) {
    const FdTrace *trace = fd_session_get_trace (session, side);

    if (trace && g_strcmp0 (trace->saved_path, change->paths[0]) == 0)
      show_as_saved (session, side, change->naming.entry);
  }
}

static gboolean
edit (Change *change, GError **error)
{
  FdNaming *naming = &change->naming;
  g_autoptr (FdLibraryEntry) old = fd_library_entry_ref (naming->entry);
  const char *old_notes = old->notes ? old->notes : "";

  if (!(g_str_equal (naming->notes, old_notes) ||
        fd_library_set_notes (old->kind, old->name, naming->notes, error)) ||
      !fd_library_rename (old->kind, old->name, naming->name, error) ||
      !find_entry (change, old->kind, naming->name, error))
    return FALSE;

  change->paths = g_strdupv ((char *[]){ old->path, NULL });
  change->inverse = change_new (edit, edited_cb);
  change->inverse->naming =
      (FdNaming){ .entry = fd_library_entry_ref (naming->entry), g_strdup (old->name), g_strdup (old_notes) };
  return TRUE;
}

void
fd_edit_entry (gpointer panel, FdLibraryEntry *entry, FdNameQuestion question)
{
  Change *change = change_new (edit, edited_cb);

  change->naming.entry = fd_library_entry_ref (entry);
  change->naming.name = g_strdup (entry->name);
  change->naming.notes = g_strdup (entry->notes);
  fd_name_dialog_present (panel, question, &change->naming, start, change_free);
}

static gboolean
pin (Change *change, GError **error)
{
  const char *name = change->naming.name;

  change->outcome = name ? g_strdup_printf (_ ("Traces that you open are now compared with “%s”"), name)
                         : g_strdup (_ ("Traces now open on their own"));
  change->inverse = change_new (pin, NULL);
  change->inverse->naming.name = fd_library_get_baseline ();
  return fd_library_set_baseline (name, error);
}

void
fd_pin_entry (gpointer panel, const FdLibraryEntry *entry)
{
  Change *change = change_new (pin, NULL);

  change->naming.name = entry ? g_strdup (entry->name) : NULL;
  start (panel, &change->naming);
}

static gboolean
restore_all (Change *change, GError **error)
{
  guint count = change->entries->len;
  g_autofree char *name = NULL;

  for (guint i = 0; i < count; i++) {
    const FdLibraryEntry *entry = g_ptr_array_index (change->entries, i);

    g_free (name);
    if ((name = fd_library_restore (entry->kind, entry->name, error)) == NULL)
      return FALSE;
  }
  change->outcome = count == 1
                        ? g_strdup_printf (_ ("Restored “%s”"), name)
                        : g_strdup_printf (ngettext ("Restored %u item", "Restored %u items", count), count);
  return TRUE;
}

static gboolean
remove_all (Change *change, GError **error)
{
  for (guint i = 0; i < change->entries->len; i++) {
    const FdLibraryEntry *entry = g_ptr_array_index (change->entries, i);

    if (!fd_library_remove (entry->kind, entry->name, error))
      return FALSE;
  }
  return TRUE;
}

static void
removed_cb (Change *change, FdPanel *panel)
{
  guint count = change->entries->len;
  g_autofree char *title = fd_entry_format_title (g_ptr_array_index (change->entries, 0));
  g_autofree char *text =
      count == 1 ? g_strdup_printf (_ ("Removed “%s”"), title)
                 : g_strdup_printf (ngettext ("Removed %u item", "Removed %u items", count), count);

  g_object_set (fd_toast_for (panel, SECONDS_TO_UNDO, text), "button-label", _ ("_Undo"), "action-name",
                "library.undo-change", NULL);
}

void
fd_remove_entries (gpointer panel, GPtrArray *entries)
{
  Change *change = change_new (remove_all, removed_cb);

  change->entries = g_ptr_array_ref (entries);
  change->inverse = change_new (restore_all, NULL);
  change->inverse->entries = g_ptr_array_ref (entries);
  start (panel, &change->naming);
}
