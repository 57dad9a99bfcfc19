/* The row that chooses what a recording is compared with. */

#include "ui/record/fd-compare-row.h"

#include "base/fd-text.h"
#include "ui/fd-job.h"

#include <glib/gi18n.h>

enum {
  CHOICE_NOTHING,
  CHOICE_COMMAND,
  CHOICE_COMMIT,
  FIRST_TRACE,
};

struct _FdCompareRow {
  AdwComboRow parent_instance;

  GPtrArray *traces; /* FdLibraryEntry, for the choices from FIRST_TRACE on. */
  gboolean is_refilling;
};

G_DEFINE_FINAL_TYPE (FdCompareRow, fd_compare_row, ADW_TYPE_COMBO_ROW)

static guint changed_signal;

static guint
get_choice (FdCompareRow *self)
{
  return adw_combo_row_get_selected (ADW_COMBO_ROW (self));
}

gboolean
fd_compare_row_wants_command (FdCompareRow *self)
{
  return get_choice (self) == CHOICE_COMMAND;
}

gboolean
fd_compare_row_wants_commit (FdCompareRow *self)
{
  return get_choice (self) == CHOICE_COMMIT;
}

const FdLibraryEntry *
fd_compare_row_get_baseline (FdCompareRow *self)
{
  guint index = get_choice (self) - FIRST_TRACE;

  return index < self->traces->len ? g_ptr_array_index (self->traces, index) : NULL;
}

/* Takes `traces`. The choice stays, unless it is a trace that is gone. */
static void
refill (FdCompareRow *self, GPtrArray *traces)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (
      (const char *[]){ _ ("Nothing"), _ ("A Second Command"), _ ("A Git Commit"), NULL });
  const FdLibraryEntry *baseline = fd_compare_row_get_baseline (self);
  guint choice = get_choice (self) < FIRST_TRACE ? get_choice (self) : CHOICE_NOTHING;

  for (guint i = 0; i < traces->len; i++) {
    const FdLibraryEntry *trace = g_ptr_array_index (traces, i);

    gtk_string_list_take (names, fd_text_printable (trace->name));
    if (baseline && g_str_equal (baseline->path, trace->path))
      choice = FIRST_TRACE + i;
  }
  g_ptr_array_unref (self->traces);
  self->traces = traces;

  self->is_refilling = TRUE;
  adw_combo_row_set_model (ADW_COMBO_ROW (self), G_LIST_MODEL (names));
  adw_combo_row_set_selected (ADW_COMBO_ROW (self), choice);
  self->is_refilling = FALSE;
}

static GPtrArray *
new_trace_list (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) fd_library_entry_unref);
}

gboolean
fd_compare_row_offer (FdCompareRow *self, const char *path)
{
  if (get_choice (self) != CHOICE_NOTHING)
    return FALSE;

  /* The other traces come back when the row is next shown. */
  GPtrArray *traces = new_trace_list ();
  g_ptr_array_add (traces, fd_library_entry_read (FD_STORED_TRACE, path));
  refill (self, traces);
  adw_combo_row_set_selected (ADW_COMBO_ROW (self), FIRST_TRACE);
  return TRUE;
}

static void
list_traces (FdJob *job)
{
  GPtrArray *traces = fd_library_list (FD_STORED_TRACE, NULL);

  job->result = traces ? traces : new_trace_list ();
}

static void
listed_cb (gpointer self, FdJob *job)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    refill (FD_COMPARE_ROW (self), g_steal_pointer (&job->result));
}

static void
selected_cb (FdCompareRow *self)
{
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self), fd_compare_row_wants_commit (self)
                                                          ? _ ("Builds it and a copy of your working tree")
                                                          : "");
  if (!self->is_refilling)
    g_signal_emit (self, changed_signal, 0);
}

static void
fd_compare_row_map (GtkWidget *widget)
{
  static const FdJobKind listing = { .work = list_traces,
                                     .done = listed_cb,
                                     .free_result = (GDestroyNotify) g_ptr_array_unref };

  GTK_WIDGET_CLASS (fd_compare_row_parent_class)->map (widget);
  fd_job_start (NULL, widget, &listing, NULL);
}

static void
fd_compare_row_finalize (GObject *object)
{
  g_ptr_array_unref (FD_COMPARE_ROW (object)->traces);

  G_OBJECT_CLASS (fd_compare_row_parent_class)->finalize (object);
}

static void
fd_compare_row_class_init (FdCompareRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fd_compare_row_finalize;
  GTK_WIDGET_CLASS (klass)->map = fd_compare_row_map;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
fd_compare_row_init (FdCompareRow *self)
{
  self->traces = new_trace_list ();
  refill (self, new_trace_list ());
  g_signal_connect (self, "notify::selected", G_CALLBACK (selected_cb), NULL);
}
