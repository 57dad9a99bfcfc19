/* A benchmark's page: its chart, and below that the graph of what is chosen there. It has the actions
 * "history.*". */

#include "ui/history/fd-history-page.h"

#include "base/fd-text.h"
#include "history/fd-history-report.h"
#include "ui/fd-widgets.h"
#include "ui/graph/fd-canvas.h"
#include "ui/history/fd-history-export.h"
#include "ui/history/fd-history-plot.h"
#include "ui/history/fd-open-history.h"
#include "ui/library/fd-entry-words.h"
#include "ui/library/fd-library-changes.h"
#include "ui/record/fd-record-dialog.h"
#include "verdict/fd-verdict-words.h"

#include <glib/gi18n.h>

struct _FdHistoryPage {
  FdPanel parent_instance;

  GtkLabel *headline;
  FdHistoryPlot *plot;
  GtkLabel *title;
  GtkLabel *detail;
  GtkWidget *bisect_button;
  GtkWidget *remove_button;
  GtkButton *open_button;
  AdwBin *graph; /* It has a canvas only while the page is visible. */

  FdRecordDialog *dialog; /* For Bisect; made when it is first asked for. */
};

G_DEFINE_FINAL_TYPE (FdHistoryPage, fd_history_page, FD_TYPE_PANEL)

static const FdOpenHistory *
get_open (gpointer self)
{
  return fd_open_history_get (fd_panel_get_session (self));
}

static const FdLibraryEntry *
get_chosen_point (const FdOpenHistory *open, FdSide side)
{
  FdLevelChange chosen = fd_open_history_get_chosen (open);

  return fd_history_get_point (open->history, side == FD_BEFORE ? chosen.last : chosen.first);
}

/* Creep came in small parts, so no one commit could be named. */
static gboolean
can_bisect (const FdOpenHistory *open)
{
  const FdHistoryChange *change = fd_open_history_get_change (open);
  const char *old = get_chosen_point (open, FD_BEFORE)->provenance.commit;
  const char *new = get_chosen_point (open, FD_AFTER)->provenance.commit;

  return old && new && !g_str_equal (old, new) && !(change && fd_history_change_is_creep (change)) &&
         fd_history_count_commits (open->history,
                                   &(FdHistoryChange){ fd_open_history_get_chosen (open), NULL }) != 1;
}

static char *
describe_choice (const FdOpenHistory *open)
{
  FdLevelChange chosen = fd_open_history_get_chosen (open);
  const FdLibraryEntry *point = get_chosen_point (open, FD_AFTER);
  g_autofree char *old = fd_history_label_point (open->history, chosen.last);
  g_autofree char *new = fd_history_label_point (open->history, chosen.first);
  g_autofree char *name =
      fd_text_printable (point->provenance.subject ? point->provenance.subject : point->name);

  if (fd_open_history_get_change (open))
    return fd_history_describe_place (open->history, fd_open_history_get_change (open));
  return chosen.last == chosen.first ? g_strjoin (" ", new, name, NULL) : g_strjoin (" → ", old, new, NULL);
}

static char *
describe_result (FdSession *session)
{
  const FdOpenHistory *open = fd_open_history_get (session);

  if (open->anchor == open->cursor)
    return fd_entry_format_summary (get_chosen_point (open, FD_AFTER));
  return fd_open_history_is_shown (session)
             ? fd_verdict_dup_headline (fd_session_get_analysis (session)->verdict)
             : g_strdup ("");
}

/* A screen reader speaks the new name of what has the focus. */
static void
show_words (FdHistoryPage *self, const FdOpenHistory *open)
{
  g_autofree char *headline =
      open->history ? fd_history_dup_headline (open->history) : g_strdup (_ ("Reading…"));
  g_autofree char *title = open->history ? describe_choice (open) : g_strdup ("");
  g_autofree char *detail = open->history ? describe_result (fd_panel_get_session (self)) : g_strdup ("");
  g_autofree char *spoken = g_strjoin (". ", title, detail, headline, NULL);

  gtk_label_set_text (self->headline, headline);
  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->detail, detail);
  gtk_button_set_label (self->open_button,
                        open->anchor == open->cursor ? _ ("Open _Trace") : _ ("Open _Comparison"));
  gtk_accessible_update_property (GTK_ACCESSIBLE (adw_bin_get_child (ADW_BIN (self->plot))),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, spoken, -1);
}

static void
enable_actions (FdHistoryPage *self, const FdOpenHistory *open)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean is_point = open->history && open->anchor == open->cursor;

  gtk_widget_action_set_enabled (widget, "history.previous", fd_history_plot_can_go (self->plot, FD_BACK));
  gtk_widget_action_set_enabled (widget, "history.next", fd_history_plot_can_go (self->plot, FD_FORWARD));
  gtk_widget_action_set_enabled (widget, "history.export", open->history != NULL);
  gtk_widget_action_set_enabled (widget, "history.open",
                                 fd_open_history_is_shown (fd_panel_get_session (self)));
  gtk_widget_action_set_enabled (widget, "history.remove", is_point);
  gtk_widget_set_visible (self->remove_button, is_point);
  gtk_widget_set_visible (self->bisect_button, open->history && can_bisect (open));
}

/* It follows the analysis too, so that the workspace of a tab that comes back never takes the focus. */
static void
update (FdPanel *panel)
{
  FdHistoryPage *self = FD_HISTORY_PAGE (panel);
  const FdOpenHistory *open = get_open (self);

  gtk_widget_set_visible (GTK_WIDGET (self), open != NULL);
  if (open == NULL) {
    adw_bin_set_child (self->graph, NULL);
    return;
  }
  if (adw_bin_get_child (self->graph) == NULL)
    adw_bin_set_child (self->graph, g_object_new (FD_TYPE_CANVAS, NULL));
  fd_widget_set_class (self->graph, "behind", !fd_open_history_is_shown (fd_panel_get_session (self)));
  show_words (self, open);
  enable_actions (self, open);
}

static void
go_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  gtk_widget_grab_focus (self);
  fd_history_plot_go (FD_HISTORY_PAGE (self)->plot,
                      g_str_equal (action, "history.next") ? FD_FORWARD : FD_BACK);
}

static void
open_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_open_history_leave (fd_panel_get_session (self));
  gtk_widget_activate_action (self, "win.focus-graph", NULL);
}

static void
remove_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  g_autoptr (GPtrArray) entries = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_library_entry_unref);

  g_ptr_array_add (entries,
                   fd_library_entry_ref (get_open (self)->history->points->pdata[get_open (self)->cursor]));
  fd_remove_entries (fd_panel_find_outermost (self), entries);
}

static void
export_cb (GtkWidget *self, const char *action, GVariant *extension)
{
  fd_history_export (self, get_open (self)->history, g_variant_get_string (extension, NULL));
}

static void
bisect_cb (FdHistoryPage *self)
{
  const FdOpenHistory *open = get_open (self);

  if (self->dialog == NULL)
    g_set_weak_pointer (&self->dialog,
                        fd_record_dialog_new (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)))));
  fd_record_dialog_present_bisect (self->dialog, fd_panel_get_session (self),
                                   fd_history_get_point (open->history, open->history->points->len - 1),
                                   get_chosen_point (open, FD_BEFORE)->provenance.commit,
                                   get_chosen_point (open, FD_AFTER)->provenance.commit);
}

static gboolean
fd_history_page_grab_focus (GtkWidget *self)
{
  return gtk_widget_grab_focus (GTK_WIDGET (FD_HISTORY_PAGE (self)->plot));
}

static void
fd_history_page_dispose (GObject *object)
{
  GtkWindow *dialog = GTK_WINDOW (FD_HISTORY_PAGE (object)->dialog);

  g_clear_weak_pointer (&FD_HISTORY_PAGE (object)->dialog);
  g_clear_pointer (&dialog, gtk_window_destroy);

  G_OBJECT_CLASS (fd_history_page_parent_class)->dispose (object);
}

static void
fd_history_page_class_init (FdHistoryPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_history_page_dispose;
  widget_class->grab_focus = fd_history_page_grab_focus;
  FD_PANEL_CLASS (klass)->analysis_changed = update;
  FD_PANEL_CLASS (klass)->status_changed = update;

  g_type_ensure (FD_TYPE_HISTORY_PLOT);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("history/fd-history-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdHistoryPage, headline);
  gtk_widget_class_bind_template_child (widget_class, FdHistoryPage, plot);
  gtk_widget_class_bind_template_child (widget_class, FdHistoryPage, title);
  gtk_widget_class_bind_template_child (widget_class, FdHistoryPage, detail);
  gtk_widget_class_bind_template_child (widget_class, FdHistoryPage, bisect_button);
  gtk_widget_class_bind_template_child (widget_class, FdHistoryPage, remove_button);
  gtk_widget_class_bind_template_child (widget_class, FdHistoryPage, open_button);
  gtk_widget_class_bind_template_child (widget_class, FdHistoryPage, graph);
  gtk_widget_class_bind_template_callback (widget_class, bisect_cb);
  gtk_widget_class_install_action (widget_class, "history.previous", NULL, go_cb);
  gtk_widget_class_install_action (widget_class, "history.next", NULL, go_cb);
  gtk_widget_class_install_action (widget_class, "history.open", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "history.remove", NULL, remove_cb);
  gtk_widget_class_install_action (widget_class, "history.export", "s", export_cb);
}

static void
fd_history_page_init (FdHistoryPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
