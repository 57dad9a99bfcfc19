/* The button that tells a side's time range, with the choices that are not made by pointing. */

#include "ui/timeline/fd-timeline-menu.h"

#include "analysis/time/fd-activity.h"
#include "render/time/fd-time-marks.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

struct _FdTimelineMenu {
  FdPanel parent_instance;

  GtkMenuButton *button;
  GtkLabel *label;
  GtkWidget *form;
  GtkEditable *from;
  GtkEditable *to;
  GtkEditable *threads;
  GtkWidget *run_label;
  GtkSpinButton *run;

  FdSide side;
};

G_DEFINE_FINAL_TYPE (FdTimelineMenu, fd_timeline_menu, FD_TYPE_PANEL)

void
fd_timeline_menu_set_side (FdTimelineMenu *self, FdSide side)
{
  self->side = side;
}

static FdQuery *
dup_query (gpointer self)
{
  return fd_query_copy (fd_session_get_query (fd_panel_get_session (self)));
}

static void
fd_timeline_menu_analysis_changed (FdPanel *panel)
{
  FdTimelineMenu *self = FD_TIMELINE_MENU (panel);
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));

  if (analysis == NULL)
    return;

  const FdSideQuery *query = &analysis->query->sides[self->side];
  g_autofree char *range = fd_format_range (query);
  gtk_label_set_text (self->label, range ? range : _ ("Whole run"));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "range.clear", range != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "range.all-threads", query->thread != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "range.share",
                                 fd_call_tree_has_times (analysis->tree, !self->side));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "range.compare", !fd_analysis_is_comparison (analysis));
}

static void
show_time (GtkEditable *entry, gint64 time)
{
  gint64 precision = 1;

  while (time > 0 && time % (10 * precision) == 0)
    precision *= 10;

  g_autofree char *text = fd_format_moment ((double) time, (double) time, (double) precision);
  gtk_editable_set_text (entry, time > 0 && time != FD_TO_THE_END ? text : "");
}

static void
fill_form_cb (FdTimelineMenu *self)
{
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));
  const FdSideQuery *query = &fd_session_get_query (fd_panel_get_session (self))->sides[self->side];
  g_autofree char *threads = g_utf8_make_valid (query->thread ? query->thread : "", -1);
  guint n_runs = analysis->tree->n_runs[self->side];

  show_time (self->from, query->from);
  show_time (self->to, query->to);
  gtk_editable_set_text (self->threads, threads);
  gtk_adjustment_configure (gtk_spin_button_get_adjustment (self->run), query->run + 1, 1, n_runs, 1, 1, 0);
  gtk_widget_set_visible (self->run_label, n_runs > 1);
}

/* An empty entry leaves `time` as it is. */
static gboolean
read_time (GtkEditable *entry, gint64 *time, GError **error)
{
  g_autofree char *text = fd_entry_dup_number (entry);

  return *text == '\0' || fd_parse_time (text, time, error);
}

static void
apply_form_cb (FdTimelineMenu *self)
{
  g_autoptr (FdQuery) query = dup_query (self);
  FdSideQuery *side = &query->sides[self->side];
  g_autoptr (GError) error = NULL;

  gtk_menu_button_popdown (self->button);
  side->from = 0;
  side->to = FD_TO_THE_END;
  if (read_time (self->from, &side->from, &error) && read_time (self->to, &side->to, &error) &&
      fd_query_set (query, self->side == FD_BEFORE ? "before-thread" : "after-thread",
                    gtk_editable_get_text (self->threads), &error))
    fd_session_set_query (fd_panel_get_session (self), query, FD_CHANGE_STEP);
  else
    fd_session_set_error (fd_panel_get_session (self), error);
}

static void
run_changed_cb (FdTimelineMenu *self)
{
  g_autoptr (FdQuery) query = dup_query (self);

  query->sides[self->side].run = (guint) gtk_spin_button_get_value_as_int (self->run) - 1;
  fd_session_set_query (fd_panel_get_session (self), query, FD_CHANGE_GESTURE);
}

static void
change_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  g_autoptr (FdQuery) query = dup_query (widget);
  FdSideQuery *side = &query->sides[FD_TIMELINE_MENU (widget)->side];
  FdSideQuery *other = &query->sides[!FD_TIMELINE_MENU (widget)->side];

  if (g_str_equal (action, "range.share")) {
    other->from = side->from;
    other->to = side->to;
  } else if (g_str_equal (action, "range.clear")) {
    side->from = 0;
    side->to = FD_TO_THE_END;
  } else {
    g_clear_pointer (&side->thread, g_free);
  }
  fd_session_set_query (fd_panel_get_session (widget), query, FD_CHANGE_STEP);
}

/* Before keeps what is chosen, and After begins as the whole run. */
static void
compare_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  FdSession *session = fd_panel_get_session (widget);
  FdTrace *trace = fd_session_get_trace (session, FD_BEFORE);
  g_autoptr (FdQuery) query = dup_query (widget);
  FdSideQuery *after = &query->sides[FD_AFTER];

  after->from = 0;
  after->to = FD_TO_THE_END;
  after->run = query->sides[FD_BEFORE].run;
  g_clear_pointer (&after->thread, g_free);
  fd_session_set_traces (session, trace, trace, query);
}

static void
fd_timeline_menu_class_init (FdTimelineMenuClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  FD_PANEL_CLASS (klass)->analysis_changed = fd_timeline_menu_analysis_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("timeline/fd-timeline-menu.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTimelineMenu, button);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineMenu, label);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineMenu, form);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineMenu, from);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineMenu, to);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineMenu, threads);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineMenu, run_label);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineMenu, run);
  gtk_widget_class_bind_template_callback (widget_class, apply_form_cb);
  gtk_widget_class_bind_template_callback (widget_class, run_changed_cb);

  gtk_widget_class_install_action (widget_class, "range.clear", NULL, change_cb);
  gtk_widget_class_install_action (widget_class, "range.share", NULL, change_cb);
  gtk_widget_class_install_action (widget_class, "range.all-threads", NULL, change_cb);
  gtk_widget_class_install_action (widget_class, "range.compare", NULL, compare_cb);
}

static void
fd_timeline_menu_init (FdTimelineMenu *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  GtkPopover *popover = gtk_menu_button_get_popover (self->button);
  gtk_popover_menu_add_child (GTK_POPOVER_MENU (popover), self->form, "form");
  g_signal_connect_swapped (popover, "show", G_CALLBACK (fill_form_cb), self);
}
