/* One benchmark, saved trace or comparison in the sidebar, under a heading if it is the first of its kind. It
 * has the actions "row.*", and asks the list around it for "entries.open" and "entries.remove". */

#include "ui/library/fd-library-row.h"

#include "base/fd-text.h"
#include "history/fd-history-chart.h"
#include "ui/fd-dialogs.h"
#include "ui/fd-theme.h"
#include "ui/fd-widgets.h"
#include "ui/findings/fd-verdict-line.h"
#include "ui/history/fd-open-history.h"
#include "ui/library/fd-entry-words.h"
#include "ui/library/fd-library-changes.h"
#include "ui/session/fd-opening.h"

#include <glib/gi18n.h>

#define LONGEST_LINE 200

struct _FdLibraryRow {
  GtkBox parent_instance;

  GtkLabel *heading;
  GtkWidget *card;
  GtkLabel *answer;
  GtkLabel *title;
  GtkLabel *summary;
  GtkLabel *notes;
  GtkWidget *sparkline;
  GtkWidget *pin;
  GtkWidget *warning;
  GMenuModel *items;
  GtkWidget *menu; /* Made when it is first asked for. */

  FdLibraryItem *item;
};

G_DEFINE_FINAL_TYPE (FdLibraryRow, fd_library_row, GTK_TYPE_BOX)

static void
draw_sparkline (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer self)
{
  const FdLibraryItem *item = FD_LIBRARY_ROW (self)->item;

  if (item && item->points)
    fd_history_paint_sparkline (item->points, item->last_growth, fd_theme_get_style (area)->palette, cr,
                                width, height);
}

static void
show_item (FdLibraryRow *self)
{
  const char *const headings[] = { _ ("Benchmarks"), _ ("Comparisons"), _ ("Traces") };
  const FdLibraryEntry *entry = self->item->entry;
  const GPtrArray *points = self->item->points;
  g_autofree char *title =
      points ? fd_text_printable (entry->provenance.benchmark) : fd_entry_format_title (entry);
  g_autofree char *summary =
      points ? fd_points_format_summary (points, self->item->last_growth) : fd_entry_format_summary (entry);
  g_autofree char *details =
      points ? g_strjoin ("\n", title, summary, NULL) : fd_entry_format_details (entry);
  g_autofree char *notes = fd_text_abridge (entry->notes && !points ? entry->notes : "", LONGEST_LINE);
  g_autofree char *spoken =
      g_strjoin (", ", title, summary, self->item->is_baseline ? _ ("Baseline") : NULL, NULL);

  gtk_label_set_text (self->heading, headings[fd_library_section_of (entry)]);
  fd_label_show_outcome (self->answer, entry->counts.outcome);
  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->summary, summary);
  fd_label_show (self->notes, notes);
  gtk_widget_set_tooltip_text (self->card, details);
  gtk_widget_set_visible (GTK_WIDGET (self->heading), self->item->is_first);
  gtk_widget_set_visible (self->sparkline, points != NULL);
  gtk_widget_queue_draw (self->sparkline);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "row.rename", points == NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "row.edit-notes", points == NULL);
  gtk_widget_set_visible (self->pin, self->item->is_baseline);
  gtk_widget_set_visible (self->warning, entry->problem != NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_parent (GTK_WIDGET (self))),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, spoken, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  details, -1);
}

void
fd_library_row_set_item (FdLibraryRow *self, FdLibraryItem *item)
{
  if (self->item)
    g_signal_handlers_disconnect_by_data (self->item, self);
  g_set_object (&self->item, item);
  if (item) {
    g_signal_connect_swapped (item, "changed", G_CALLBACK (show_item), self);
    show_item (self);
  }
}

FdLibraryItem *
fd_library_row_get_item (FdLibraryRow *self)
{
  return self->item;
}

static gboolean
is_sound_trace (FdLibraryRow *self)
{
  return fd_library_section_of (self->item->entry) == FD_SECTION_TRACES && self->item->entry->problem == NULL;
}

/* The menu leaves out what is disabled. */
static void
enable_actions (FdLibraryRow *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  gtk_widget_action_set_enabled (
      widget, "row.use-as", is_sound_trace (self) && fd_panel_get_graph (fd_panel_find_outermost (self)));
  gtk_widget_action_set_enabled (widget, "row.pin", is_sound_trace (self) && !self->item->is_baseline);
  gtk_widget_action_set_enabled (widget, "row.unpin", self->item->is_baseline);
  gtk_widget_action_set_enabled (widget, "row.add-runs", is_sound_trace (self));
}

static void
take_focus (FdLibraryRow *self)
{
  gtk_widget_grab_focus (gtk_widget_get_parent (GTK_WIDGET (self)));
}

static void
menu_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  FdLibraryRow *self = FD_LIBRARY_ROW (widget);

  if (self->menu == NULL) {
    self->menu = gtk_popover_menu_new_from_model (self->items);
    gtk_widget_set_parent (self->menu, widget);
    /* The tooltip would cover the menu. */
    g_object_bind_property (self->menu, "visible", self->card, "has-tooltip", G_BINDING_INVERT_BOOLEAN);
  }
  take_focus (self);
  enable_actions (self);
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static void
open_in_tab_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  const FdLibraryItem *item = FD_LIBRARY_ROW (self)->item;

  gtk_widget_activate_action (self, "win.new-tab", NULL);
  if (item->points)
    fd_open_history (fd_panel_get_session (fd_panel_find_outermost (self)), item->entry->provenance.benchmark,
                     item->points);
  else
    fd_open_traces (fd_panel_get_session (fd_panel_find_outermost (self)), item->entry->path, NULL);
}

/* A click with Ctrl or Shift only adds to the selection. */
static void
released_cb (FdLibraryRow *self, int n_presses, double x, double y, GtkEventController *click)
{
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (click));

  if (button == GDK_BUTTON_MIDDLE) {
    open_in_tab_cb (GTK_WIDGET (self), NULL, NULL);
  } else if (button == GDK_BUTTON_SECONDARY) {
    gtk_gesture_set_state (GTK_GESTURE (click), GTK_EVENT_SEQUENCE_CLAIMED);
    menu_cb (GTK_WIDGET (self), NULL, NULL);
  } else if (n_presses == 1 &&
             !(gtk_event_controller_get_current_event_state (click) & (GDK_CONTROL_MASK | GDK_SHIFT_MASK))) {
    take_focus (self);
    gtk_widget_activate_action (GTK_WIDGET (self), "entries.open", NULL);
  }
}

static GdkContentProvider *
prepare_drag_cb (FdLibraryRow *self, double x, double y, GtkDragSource *source)
{
  g_autoptr (GFile) file = g_file_new_for_path (self->item->entry->path);
  g_autoptr (GSList) files = g_slist_append (NULL, file);

  return self->item->points ? NULL : gdk_content_provider_new_typed (GDK_TYPE_FILE_LIST, files);
}

static void
drag_begin_cb (FdLibraryRow *self, GdkDrag *drag)
{
  GtkWidget *label = gtk_label_new (gtk_label_get_text (self->title));

  gtk_widget_add_css_class (label, "dragged-entry");
  gtk_drag_icon_set_child (GTK_DRAG_ICON (gtk_drag_icon_get_for_drag (drag)), label);
}

static void
use_as_cb (GtkWidget *self, const char *action, GVariant *side)
{
  fd_session_open_side (fd_panel_get_session (fd_panel_find_outermost (self)),
                        (FdSide) g_variant_get_int32 (side),
                        (const char *const[]){ FD_LIBRARY_ROW (self)->item->entry->path, NULL });
}

static void
pin_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  FdLibraryRow *self = FD_LIBRARY_ROW (widget);

  if (is_sound_trace (self) || self->item->is_baseline)
    fd_pin_entry (fd_panel_find_outermost (self), self->item->is_baseline ? NULL : self->item->entry);
}

static void
edit_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_edit_entry (fd_panel_find_outermost (self), FD_LIBRARY_ROW (self)->item->entry,
                 g_str_equal (action, "row.rename") ? FD_ASK_FOR_NAME : FD_ASK_FOR_NOTES);
}

/* The row may stand for another trace by the time that the files have been chosen. */
static void
runs_chosen_cb (GtkWidget *panel, const char *const *paths)
{
  fd_add_runs_to_entry (panel, g_object_get_data (G_OBJECT (panel), "growing-entry"), paths);
}

static void
add_runs_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  g_object_set_data_full (G_OBJECT (fd_panel_find_outermost (self)), "growing-entry",
                          fd_library_entry_ref (FD_LIBRARY_ROW (self)->item->entry),
                          (GDestroyNotify) fd_library_entry_unref);
  fd_choose (fd_panel_find_outermost (self), FD_CHOOSE_FILES, _ ("Add Runs"), NULL, runs_chosen_cb);
}

static void
show_in_files_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_show_in_files (self, FD_LIBRARY_ROW (self)->item->entry->path);
}

static void
fd_library_row_dispose (GObject *object)
{
  FdLibraryRow *self = FD_LIBRARY_ROW (object);

  fd_library_row_set_item (self, NULL);
  g_clear_pointer (&self->menu, gtk_widget_unparent);

  G_OBJECT_CLASS (fd_library_row_parent_class)->dispose (object);
}

static void
fd_library_row_class_init (FdLibraryRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_library_row_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("library/fd-library-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdLibraryRow, heading);
  gtk_widget_class_bind_template_child (widget_class, FdLibraryRow, card);
  gtk_widget_class_bind_template_child (widget_class, FdLibraryRow, answer);
  gtk_widget_class_bind_template_child (widget_class, FdLibraryRow, title);
  gtk_widget_class_bind_template_child (widget_class, FdLibraryRow, summary);
  gtk_widget_class_bind_template_child (widget_class, FdLibraryRow, notes);
  gtk_widget_class_bind_template_child (widget_class, FdLibraryRow, sparkline);
  gtk_widget_class_bind_template_child (widget_class, FdLibraryRow, pin);
  gtk_widget_class_bind_template_child (widget_class, FdLibraryRow, warning);
  gtk_widget_class_bind_template_child (widget_class, FdLibraryRow, items);
  gtk_widget_class_bind_template_callback (widget_class, released_cb);
  gtk_widget_class_bind_template_callback (widget_class, prepare_drag_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_begin_cb);

  gtk_widget_class_install_action (widget_class, "row.menu", NULL, menu_cb);
  gtk_widget_class_install_action (widget_class, "row.open-in-tab", NULL, open_in_tab_cb);
  gtk_widget_class_install_action (widget_class, "row.use-as", "i", use_as_cb);
  gtk_widget_class_install_action (widget_class, "row.pin", NULL, pin_cb);
  gtk_widget_class_install_action (widget_class, "row.unpin", NULL, pin_cb);
  gtk_widget_class_install_action (widget_class, "row.toggle-pin", NULL, pin_cb);
  gtk_widget_class_install_action (widget_class, "row.rename", NULL, edit_cb);
  gtk_widget_class_install_action (widget_class, "row.edit-notes", NULL, edit_cb);
  gtk_widget_class_install_action (widget_class, "row.add-runs", NULL, add_runs_cb);
  gtk_widget_class_install_action (widget_class, "row.show-in-files", NULL, show_in_files_cb);
}

static void
fd_library_row_init (FdLibraryRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->sparkline), draw_sparkline, self, NULL);
}
