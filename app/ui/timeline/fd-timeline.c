/* Activity over time, for choosing ranges and threads. */

#include "ui/timeline/fd-timeline.h"

#include "analysis/time/fd-activity.h"
#include "analysis/tree/fd-threads.h"
#include "render/fd-painter.h"
#include "render/time/fd-time-marks.h"
#include "ui/fd-settings.h"
#include "ui/fd-theme.h"
#include "ui/fd-toast.h"
#include "ui/timeline/fd-timeline-side.h"

#include <glib/gi18n.h>

struct _FdTimeline {
  FdPanel parent_instance;

  FdTimelineSide *before;
  FdTimelineSide *after;
  GtkDrawingArea *ruler;

  gboolean links_sides; /* A range, or the threads of a name, are chosen on both sides. */
};

enum {
  PROP_LINKS_SIDES = 1,
};

G_DEFINE_FINAL_TYPE (FdTimeline, fd_timeline, FD_TYPE_PANEL)

static void
draw_ruler_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer self)
{
  const FdGraph *graph = fd_panel_get_graph (self);
  FdFrameStyle *style = fd_theme_get_style (area);
  g_autoptr (GArray) marks = fd_marks_new ();

  if (graph)
    fd_ruler_add (marks, style, 0, (double) fd_activity_measure_axis (graph->analysis), 0,
                  (height - style->row_height) / 2, width);
  fd_paint_marks (cr, style, marks);
}

static void
fd_timeline_analysis_changed (FdPanel *panel)
{
  const FdGraph *graph = fd_panel_get_graph (panel);
  const FdCallTree *tree = graph ? graph->analysis->tree : NULL;

  gtk_widget_set_visible (GTK_WIDGET (panel), tree &&
                                                  g_settings_get_boolean (fd_settings (), "show-timeline") &&
                                                  (fd_call_tree_has_times (tree, FD_BEFORE) ||
                                                   fd_call_tree_has_times (tree, FD_AFTER)));
  gtk_widget_action_set_enabled (GTK_WIDGET (panel), "timeline.link-sides", tree && tree->n_sides > 1);
  gtk_widget_queue_draw (GTK_WIDGET (FD_TIMELINE (panel)->ruler));
}

/* The sides of a trace that is compared with itself are there to differ. */
static void
opened_cb (FdPanel *self)
{
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));
  const FdSideQuery *sides = analysis->query->sides;
  const FdTrace *after = analysis->traces[FD_AFTER];
  const FdProfile *first = fd_trace_get_run (analysis->traces[FD_BEFORE], 0);
  const FdProfile *second = after ? fd_trace_get_run (after, 0) : first;
  gboolean is_same = first->start_time == second->start_time && first->end_time == second->end_time &&
                     first->samples.n == second->samples.n && g_str_equal (first->origin, second->origin);

  g_object_set (self, "links-sides",
                !is_same && g_strcmp0 (sides[FD_BEFORE].thread, sides[FD_AFTER].thread) == 0, NULL);
}

/* A part of one side would look faster than all of the other, so sides that are linked both get the range.
 * Shift does the opposite of the setting. */
static void
choose_range_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  FdSession *session = fd_panel_get_session (widget);
  const FdCallTree *tree = fd_session_get_analysis (session)->tree;
  g_autoptr (FdQuery) query = fd_query_copy (fd_session_get_query (session));
  guint chosen_side = 0, change = 0;
  gint64 from = 0, to = 0;
  gboolean is_shifted = FALSE;

  g_variant_get (parameter, "(uxxbu)", &chosen_side, &from, &to, &is_shifted, &change);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    if (side == chosen_side ||
        (FD_TIMELINE (widget)->links_sides != is_shifted && fd_call_tree_has_times (tree, side))) {
      query->sides[side].from = from;
      query->sides[side].to = to;
    }
  }
  fd_session_set_query (session, query, (FdChange) change);
}

/* Ids change from run to run, so only a single run that stands alone can go by them. */
static void
explain_shared_name (GtkWidget *self, const FdTrace *trace)
{
  fd_toast (self, "%s",
            trace->runs->len == 1 ? _ ("To pick among threads of one name, turn off Choose on Both Sides")
                                  : _ ("Threads of one name cannot be told apart across runs"));
}

static void
choose_thread_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  FdSession *session = fd_panel_get_session (widget);
  const FdAnalysis *analysis = fd_session_get_analysis (session);
  g_autoptr (FdQuery) query = fd_query_copy (fd_session_get_query (session));
  gboolean is_linked = FD_TIMELINE (widget)->links_sides && fd_analysis_is_comparison (analysis);
  g_autoptr (GError) error = NULL;
  guint chosen_side = 0;
  FdId thread = 0;
  gboolean is_only = FALSE;

  g_variant_get (parameter, "(uub)", &chosen_side, &thread, &is_only);
  const FdSampleFilter *filter = &analysis->tree->filters[analysis->tree->chosen_runs[chosen_side]];
  if (thread >= filter->profile->n_threads)
    return;

  FdThreadChoice toggle = fd_sample_filter_has_thread (filter, thread) ? FD_THREAD_REMOVE : FD_THREAD_ADD;
  for (FdSide side = 0; side < analysis->tree->n_sides && error == NULL; side++) {
    if (side == chosen_side || is_linked) {
      g_autofree char *pattern =
          fd_threads_choose (analysis->traces[side], query->sides[side].thread,
                             &filter->profile->threads[thread], is_only ? FD_THREAD_ONLY : toggle, is_linked);

      fd_query_set (query, side == FD_BEFORE ? "before-thread" : "after-thread", pattern, &error);
    }
  }
  if (error)
    fd_session_set_error (session, error);
  else if (query->sides[chosen_side].thread == NULL && filter->threads == NULL &&
           filter->profile->n_threads > 1)
    explain_shared_name (widget, analysis->traces[chosen_side]);
  else
    fd_session_set_query (session, query, FD_CHANGE_STEP);
}

static void
fd_timeline_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, FD_TIMELINE (object)->links_sides);
}

static void
fd_timeline_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  FD_TIMELINE (object)->links_sides = g_value_get_boolean (value);
}

static void
fd_timeline_class_init (FdTimelineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = fd_timeline_get_property;
  object_class->set_property = fd_timeline_set_property;
  FD_PANEL_CLASS (klass)->opened = opened_cb;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_timeline_analysis_changed;
  g_object_class_install_property (
      object_class, PROP_LINKS_SIDES,
      g_param_spec_boolean ("links-sides", NULL, NULL, FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  g_type_ensure (FD_TYPE_TIMELINE_SIDE);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("timeline/fd-timeline.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTimeline, before);
  gtk_widget_class_bind_template_child (widget_class, FdTimeline, after);
  gtk_widget_class_bind_template_child (widget_class, FdTimeline, ruler);

  gtk_widget_class_install_action (widget_class, "timeline.choose-range", "(uxxbu)", choose_range_cb);
  gtk_widget_class_install_action (widget_class, "timeline.choose-thread", "(uub)", choose_thread_cb);
  gtk_widget_class_install_property_action (widget_class, "timeline.link-sides", "links-sides");
}

static void
fd_timeline_init (FdTimeline *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (fd_settings (), "changed::show-timeline",
                           G_CALLBACK (fd_timeline_analysis_changed), self, G_CONNECT_SWAPPED);
  fd_timeline_side_set_side (self->before, FD_BEFORE);
  fd_timeline_side_set_side (self->after, FD_AFTER);
  gtk_drawing_area_set_draw_func (self->ruler, draw_ruler_cb, self, NULL);
}
