/* One thread's row of the timeline. Its controls activate "timeline.toggle-thread" and "timeline.only-thread"
 * with the thread's id. */

#include "ui/timeline/fd-timeline-thread.h"

#include "analysis/tree/fd-threads.h"
#include "base/fd-text.h"
#include "ui/timeline/fd-timeline-lane.h"

#define LONGEST_NAME 200

struct _FdTimelineThread {
  GtkBox parent_instance;

  GtkCheckButton *check;
  GtkLabel *name;
  FdTimelineLane *lane;
  GtkLabel *total;
  GtkActionable *only;

  FdId thread;
  gboolean is_chosen;
};

G_DEFINE_FINAL_TYPE (FdTimelineThread, fd_timeline_thread, GTK_TYPE_BOX)

void
fd_timeline_thread_show (FdTimelineThread *self, FdActivity *activity, guint lane)
{
  const FdSampleFilter *filter = activity->filter;
  const FdThread *thread = &filter->profile->threads[activity->lanes[lane].thread];
  g_autofree char *label = fd_thread_label (thread);
  g_autofree char *process = fd_thread_group_label (thread, FD_GROUP_PROCESS, FALSE);
  g_autofree char *name = fd_text_abridge (label, LONGEST_NAME);
  g_autofree char *place = fd_text_abridge (process, LONGEST_NAME);
  g_autofree char *tooltip = g_strjoin ("\n", name, thread->pid != 0 ? place : NULL, NULL);
  g_autofree char *total = fd_format_value (activity->lanes[lane].total, filter->metric->unit);

  self->thread = activity->lanes[lane].thread;
  self->is_chosen = fd_sample_filter_has_thread (filter, self->thread);
  gtk_check_button_set_active (self->check, self->is_chosen);
  gtk_label_set_text (self->name, name);
  gtk_label_set_text (self->total, total);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->check), tooltip);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->check), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_actionable_set_action_target (self->only, "u", self->thread);
  fd_timeline_lane_show (self->lane, activity, lane);
}

/* The box shows what is, and so changes only once the session has. */
static void
toggled_cb (FdTimelineThread *self)
{
  if (gtk_check_button_get_active (self->check) != self->is_chosen) {
    gtk_check_button_set_active (self->check, self->is_chosen);
    gtk_widget_activate_action (GTK_WIDGET (self), "timeline.toggle-thread", "u", self->thread);
  }
}

static void
fd_timeline_thread_class_init (FdTimelineThreadClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (FD_TYPE_TIMELINE_LANE);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("timeline/fd-timeline-thread.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTimelineThread, check);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineThread, name);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineThread, lane);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineThread, total);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineThread, only);
  gtk_widget_class_bind_template_callback (widget_class, toggled_cb);
}

static void
fd_timeline_thread_init (FdTimelineThread *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
