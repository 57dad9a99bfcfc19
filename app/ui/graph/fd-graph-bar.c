/* Above the graph: back and forward, the transforms, what is zoomed to, and the choosers. */

#include "ui/graph/fd-graph-bar.h"

#include "analysis/fd-metric-choice.h"
#include "base/fd-text.h"
#include "model/fd-short-name.h"
#include "render/fd-captions.h"
#include "render/fd-frame-style.h"
#include "ui/fd-settings.h"
#include "ui/fd-widgets.h"
#include "ui/transforms/fd-pattern-bar.h"
#include "ui/transforms/fd-transform-bar.h"

#include <glib/gi18n.h>
#include <math.h>

struct _FdGraphBar {
  FdPanel parent_instance;

  FdTransformBar *transforms;
  AdwBin *chip_row;
  GtkWidget *pattern_bar;
  GtkLabel *zoomed;
  GtkWidget *reset;
  GtkMenuButton *metric;
  GtkLabel *metric_label;
  GtkMenuButton *scale;
  GtkLabel *scale_label;
  GtkWidget *factor;
  GtkWidget *order;
  GtkLabel *order_label;
  GtkWidget *timeline;
  GtkMenuButton *display;
  GMenuModel *direction_section;
  GMenuModel *any_trace_section;
  GtkWidget *comparison_menu;
  GtkWidget *trace_menu;
};

G_DEFINE_FINAL_TYPE (FdGraphBar, fd_graph_bar, FD_TYPE_PANEL)

static GMenuModel *
create_metric_menu (const GPtrArray *metrics)
{
  GMenu *menu = g_menu_new ();

  for (guint i = 0; i < metrics->len; i++) {
    const char *name = ((const FdMetric *) g_ptr_array_index (metrics, i))->name;
    g_autofree char *printable = fd_text_printable (name);
    g_autoptr (GString) label = g_string_new (printable);

    /* A menu takes an underscore for a mnemonic. */
    g_string_replace (label, "_", "__", 0);

    g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);
    g_menu_item_set_action_and_target (item, "session.metric", "s", name);
    g_menu_append_item (menu, item);
  }
  return G_MENU_MODEL (menu);
}

/* NULL in the usual case, which needs no word. */
static char *
describe_scale (const FdAnalysis *analysis)
{
  if (analysis->query->scaling == FD_SCALE_NONE && !analysis->by_share)
    return g_strdup (_ ("Scale: none"));
  if (analysis->query->scaling == FD_SCALE_NUMBER)
    return g_strdup_printf (_ ("Scale: ÷%.3g"), analysis->scale);
  if (analysis->query->scaling == FD_SCALE_TOTAL || analysis->by_share)
    return g_strdup_printf (_ ("Scale: total ÷%.3g"), analysis->scale);
  if (round (100 * analysis->scale) == 100)
    return NULL;
  return g_strdup_printf (_ ("Scale: auto ÷%.2f"), analysis->scale);
}

/* With the timeline folded away, this is the one sign that only a part of the run is shown. */
static void
show_timeline_button (FdGraphBar *self)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  if (graph == NULL)
    return;

  const FdAnalysis *analysis = graph->analysis;
  gboolean is_folded = !gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->timeline));
  g_autoptr (GString) parts = g_string_new (NULL);
  for (FdSide side = 0; is_folded && side < analysis->tree->n_sides; side++) {
    g_autofree char *part = fd_describe_part (analysis, side, FALSE);

    if (part)
      g_string_append_printf (parts, parts->len > 0 ? "\n%s" : "%s", part);
  }

  g_autofree char *tooltip =
      g_utf8_make_valid (parts->len > 0 ? parts->str : _ ("Choose a time range or threads"), -1);
  gtk_button_set_label (GTK_BUTTON (self->timeline),
                        parts->len > 0 ? _ ("Timeline: a part") : _ ("Timeline"));
  gtk_widget_set_tooltip_text (self->timeline, tooltip);
  fd_widget_set_class (self->timeline, "accent", parts->len > 0);
  gtk_widget_set_visible (self->timeline, fd_call_tree_has_times (analysis->tree, FD_BEFORE) ||
                                              fd_call_tree_has_times (analysis->tree, FD_AFTER));
}

static void
fd_graph_bar_analysis_changed (FdPanel *panel)
{
  FdGraphBar *self = FD_GRAPH_BAR (panel);
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));

  if (analysis == NULL)
    return;

  g_autoptr (GPtrArray) metrics =
      fd_list_common_metrics (analysis->traces[FD_BEFORE], analysis->traces[FD_AFTER]);
  g_autoptr (GMenuModel) menu = metrics->len > 0 ? create_metric_menu (metrics) : NULL;
  g_autofree char *metric = fd_text_printable (analysis->metrics[FD_BEFORE]->name);
  g_autofree char *scale = describe_scale (analysis);
  GtkWidget *display_menu = fd_analysis_is_comparison (analysis) ? self->comparison_menu : self->trace_menu;

  if (display_menu != GTK_WIDGET (gtk_menu_button_get_popover (self->display)))
    gtk_menu_button_set_popover (self->display, display_menu);
  gtk_menu_button_set_menu_model (self->metric, menu);
  gtk_label_set_text (self->metric_label, metric);
  gtk_label_set_text (self->scale_label, scale ? scale : "");
  gtk_widget_set_visible (GTK_WIDGET (self->scale), scale && fd_analysis_is_comparison (analysis));
  show_timeline_button (self);
}

static char *
describe_zoom (const FdGraph *graph)
{
  FdZoom zoom = fd_graph_get_pane_zoom (graph);
  const FdChart *chart = graph->analysis->chart;
  g_autoptr (GString) name = g_string_new (NULL);

  if (zoom.frame == FD_ROOT && zoom.span >= 1)
    return g_strdup ("");
  if (chart) {
    g_autofree char *shown = fd_format_value (zoom.span * (double) chart->length, FD_UNIT_NS);
    g_autofree char *whole = fd_format_value ((double) chart->length, FD_UNIT_NS);

    /* Translators: how much of a flame chart is in sight, as in "12 ms of 1.5 s". */
    return g_strdup_printf (_ ("%s of %s"), shown, whole);
  }
  if (zoom.left != 0 || zoom.span != 1) {
    g_autofree char *share =
        fd_format_share (zoom.span * fd_graph_extent (graph, zoom.frame) / fd_graph_extent (graph, FD_ROOT));

    /* Translators: how much of the graph is in sight, as in "12.5% of the graph". */
    return g_strdup_printf (_ ("%s of the graph"), share);
  }
  fd_short_name (fd_frame_name (graph, 0, zoom.frame), FD_NAME_MEMBER, name);
  return fd_text_printable (name->str);
}

static void
fd_graph_bar_view_changed (FdPanel *panel)
{
  FdGraphBar *self = FD_GRAPH_BAR (panel);
  const FdGraph *graph = fd_panel_get_graph (self);

  if (graph == NULL)
    return;

  g_autofree char *zoomed = describe_zoom (graph);
  gtk_label_set_text (self->zoomed, zoomed);
  gtk_widget_set_visible (self->reset, *zoomed != '\0');
  gtk_widget_set_visible (self->order, graph->analysis->chart == NULL);
  gtk_label_set_text (self->order_label, graph->by_name ? _ ("By name") : _ ("Heaviest first"));
}

static void
factor_activate_cb (FdGraphBar *self, GtkEditable *entry)
{
  g_autofree char *factor = fd_entry_dup_number (entry);

  gtk_menu_button_popdown (self->display);
  fd_session_set_flag (fd_panel_get_session (self), "scale", factor);
}

static void
fd_graph_bar_dispose (GObject *object)
{
  g_clear_object (&FD_GRAPH_BAR (object)->comparison_menu);
  g_clear_object (&FD_GRAPH_BAR (object)->trace_menu);

  G_OBJECT_CLASS (fd_graph_bar_parent_class)->dispose (object);
}

static void
fd_graph_bar_class_init (FdGraphBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_graph_bar_dispose;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_graph_bar_analysis_changed;
  FD_PANEL_CLASS (klass)->view_changed = fd_graph_bar_view_changed;

  g_type_ensure (FD_TYPE_PATTERN_BAR);
  g_type_ensure (FD_TYPE_TRANSFORM_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("graph/fd-graph-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, zoomed);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, reset);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, metric);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, metric_label);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, scale);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, scale_label);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, factor);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, order);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, order_label);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, timeline);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, display);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, direction_section);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, any_trace_section);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, transforms);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, pattern_bar);
  gtk_widget_class_bind_template_child (widget_class, FdGraphBar, chip_row);
  gtk_widget_class_bind_template_callback (widget_class, factor_activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_timeline_button);
}

/* A submenu that came and went would lose the entry for the factor, so a single trace has a menu of its own.
 */
static void
create_display_menus (FdGraphBar *self)
{
  g_autoptr (GMenu) model = g_menu_new ();

  g_menu_append_section (model, NULL, self->direction_section);
  g_menu_append_section (model, NULL, self->any_trace_section);
  self->trace_menu = g_object_ref_sink (gtk_popover_menu_new_from_model (G_MENU_MODEL (model)));
  self->comparison_menu = g_object_ref (GTK_WIDGET (gtk_menu_button_get_popover (self->display)));
  gtk_popover_menu_add_child (GTK_POPOVER_MENU (self->comparison_menu), self->factor, "factor");
}

static void
fd_graph_bar_init (FdGraphBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fd_transform_bar_set_rows (self->transforms, self->chip_row, self->pattern_bar);
  g_settings_bind (fd_settings (), "show-timeline", self->timeline, "active", G_SETTINGS_BIND_DEFAULT);
  create_display_menus (self);
}
