/* One side's row of the timeline, which unfolds into its threads. It is hidden unless the side has times. */

#include "ui/timeline/fd-timeline-side.h"

#include "ui/fd-job.h"
#include "ui/timeline/fd-timeline-lane.h"
#include "ui/timeline/fd-timeline-menu.h"
#include "ui/timeline/fd-timeline-thread.h"

#include <glib/gi18n.h>

/* Pixels that the threads of all sides may take before they scroll. */
#define THREADS_HEIGHT 184

struct _FdTimelineSide {
  FdPanel parent_instance;

  GtkToggleButton *unfold;
  GtkLabel *title;
  GtkLabel *subtitle;
  FdTimelineLane *lane;
  FdTimelineMenu *menu;
  GtkScrolledWindow *scroller;
  GtkWidget *threads;

  FdSide side;
  FdActivity *activity;
  FdJob *job;
};

typedef struct {
  FdAnalysis *analysis;
  FdSide side;
  FdId selection;
} Request;

G_DEFINE_FINAL_TYPE (FdTimelineSide, fd_timeline_side, FD_TYPE_PANEL)

void
fd_timeline_side_set_side (FdTimelineSide *self, FdSide side)
{
  self->side = side;
  fd_timeline_menu_set_side (self->menu, side);
}

/* Rows are made only while they are unfolded, and are used again. */
static void
show_threads (FdTimelineSide *self)
{
  guint n_lanes = self->activity && gtk_toggle_button_get_active (self->unfold) ? self->activity->n_lanes : 0;
  GtkWidget *row = gtk_widget_get_first_child (self->threads);

  for (guint lane = 1; lane < n_lanes; lane++, row = gtk_widget_get_next_sibling (row)) {
    if (row == NULL) {
      row = g_object_new (FD_TYPE_TIMELINE_THREAD, NULL);
      gtk_box_append (GTK_BOX (self->threads), row);
    }
    fd_timeline_thread_show (FD_TIMELINE_THREAD (row), self->activity, lane);
  }
  while (row) {
    GtkWidget *surplus = row;

    row = gtk_widget_get_next_sibling (row);
    gtk_box_remove (GTK_BOX (self->threads), surplus);
  }
}

static char *
describe (const FdActivity *activity)
{
  guint n_runs = activity->analysis->tree->n_runs[activity->side];
  guint n = activity->n_threads;

  if (activity->n_chosen < n)
    return g_strdup_printf (ngettext ("%u of %u thread", "%u of %u threads", n), activity->n_chosen, n);
  if (n_runs > 1)
    return g_strdup_printf (_ ("run %u of %u"), activity->analysis->query->sides[activity->side].run + 1,
                            n_runs);
  return g_strdup_printf (ngettext ("%u thread", "%u threads", n), n);
}

/* Takes `activity`, which may be NULL. */
static void
show (FdTimelineSide *self, FdActivity *activity)
{
  g_autofree char *subtitle = activity ? describe (activity) : g_strdup ("");

  g_clear_pointer (&self->activity, fd_activity_unref);
  self->activity = activity;
  gtk_label_set_text (self->subtitle, subtitle);
  fd_timeline_lane_show (self->lane, activity, 0);
  show_threads (self);
}

static void
request_free (gpointer request)
{
  fd_analysis_unref (((Request *) request)->analysis);
  g_free (request);
}

static void
measure_activity (FdJob *job)
{
  const Request *request = job->data;

  job->result = fd_activity_new (request->analysis, request->side, request->selection);
}

static void update (FdPanel *panel);

static void
work_done_cb (gpointer self, FdJob *job)
{
  show (self, g_steal_pointer (&job->result));
  update (self);
}

static void
start_work (FdTimelineSide *self, const FdGraph *graph, FdId selection)
{
  static const FdJobKind kind = { .work = measure_activity,
                                  .done = work_done_cb,
                                  .free_data = request_free,
                                  .free_result = (GDestroyNotify) fd_activity_unref };
  Request request = { fd_analysis_ref (graph->analysis), self->side, selection };

  fd_job_start (&self->job, self, &kind, g_memdup2 (&request, sizeof request));
}

static void
update (FdPanel *panel)
{
  FdTimelineSide *self = FD_TIMELINE_SIDE (panel);
  const FdGraph *graph = fd_panel_get_graph (self);
  const FdCallTree *tree = graph ? graph->analysis->tree : NULL;
  gboolean has_times = tree && fd_call_tree_has_times (tree, self->side);

  gtk_widget_set_visible (GTK_WIDGET (self), has_times);
  if (self->activity &&
      (!has_times || self->activity->analysis->traces[self->side] != graph->analysis->traces[self->side]))
    show (self, NULL);
  if (!has_times)
    return;

  FdId selection = graph->selection != FD_ROOT ? graph->selection : FD_NONE;
  gtk_label_set_text (self->title, self->side == FD_BEFORE ? _ ("Before") : _ ("After"));
  gtk_widget_set_visible (GTK_WIDGET (self->title), tree->n_sides > 1);
  gtk_scrolled_window_set_max_content_height (self->scroller, THREADS_HEIGHT / (int) tree->n_sides);
  if (self->job == NULL &&
      !(self->activity && fd_activity_is_current (self->activity, graph->analysis, selection)))
    start_work (self, graph, selection);
}

static char *
arrow_name_cb (FdTimelineSide *self, gboolean is_unfolded)
{
  return g_strdup (is_unfolded ? "pan-down-symbolic" : "pan-end-symbolic");
}

/* Passes a row's request on to the timeline, which knows whether the other side follows. */
static void
choose_thread_cb (GtkWidget *widget, const char *action, GVariant *thread)
{
  gtk_widget_activate_action (widget, "timeline.choose-thread", "(uub)", FD_TIMELINE_SIDE (widget)->side,
                              g_variant_get_uint32 (thread), g_str_equal (action, "timeline.only-thread"));
}

static void
fd_timeline_side_finalize (GObject *object)
{
  g_clear_pointer (&FD_TIMELINE_SIDE (object)->activity, fd_activity_unref);

  G_OBJECT_CLASS (fd_timeline_side_parent_class)->finalize (object);
}

static void
fd_timeline_side_class_init (FdTimelineSideClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_timeline_side_finalize;
  FD_PANEL_CLASS (klass)->selection_changed = update;

  g_type_ensure (FD_TYPE_TIMELINE_LANE);
  g_type_ensure (FD_TYPE_TIMELINE_MENU);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("timeline/fd-timeline-side.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTimelineSide, unfold);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineSide, title);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineSide, subtitle);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineSide, lane);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineSide, menu);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineSide, scroller);
  gtk_widget_class_bind_template_child (widget_class, FdTimelineSide, threads);
  gtk_widget_class_bind_template_callback (widget_class, show_threads);
  gtk_widget_class_bind_template_callback (widget_class, arrow_name_cb);

  gtk_widget_class_install_action (widget_class, "timeline.toggle-thread", "u", choose_thread_cb);
  gtk_widget_class_install_action (widget_class, "timeline.only-thread", "u", choose_thread_cb);
}

static void
fd_timeline_side_init (FdTimelineSide *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
