/* The selected frame's figures, what can be done with it, and what was edited. Until a frame is selected, it
 * tells of the verdict's first finding, or else of the whole graph. */

#include "ui/inspector/fd-frame-details.h"

#include "analysis/lines/fd-line-costs.h"
#include "model/fd-short-name.h"
#include "render/fd-frame-facts.h"
#include "ui/fd-widgets.h"
#include "ui/inspector/fd-edits-view.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 90
#define LONGEST_CALLER 30

static const FdFactColumn columns[] = { FD_COLUMN_BEFORE, FD_COLUMN_AFTER, FD_COLUMN_CHANGE };

struct _FdFrameDetails {
  FdPanel parent_instance;

  GtkLabel *title;
  GtkWidget *name;
  GtkWidget *place;
  GtkLabel *when;
  GtkGrid *table; /* The titles are in row 0 and column 0. */
  GtkWidget *hint;
  GtkWidget *buttons;
  GtkWidget *source;
  FdEditsView *edits;

  FdId lead; /* The frame of the first finding, or the root. */
};

G_DEFINE_FINAL_TYPE (FdFrameDetails, fd_frame_details, FD_TYPE_PANEL)

static FdId
shown_node (FdFrameDetails *self)
{
  FdId selection = fd_panel_get_graph (self)->selection;

  return selection != FD_NONE ? selection : self->lead;
}

/* There is room only for the growth, so the whole change is in the tooltip. A small part of a real
 * change may be noise, and gets no color. */
static void
show_change (GtkWidget *cell, const FdAnalysis *analysis, FdId node, const FdFrameFacts *facts, FdFactRow row)
{
  const char *whole = facts->cells[row][FD_COLUMN_CHANGE];
  FdValueKind kind = row == FD_ROW_SELF ? FD_SELF : FD_TOTAL;
  double before = fd_analysis_raw (analysis, FD_BEFORE, kind, node);
  double change = whole && row != FD_ROW_SHARE ? fd_analysis_change (analysis, kind, node) : 0;
  g_autofree char *growth = before > 0 && change != 0 ? fd_format_growth (before, before + change) : NULL;
  g_autofree char *amount =
      change != 0 ? fd_format_change (change, analysis->metrics[FD_BEFORE]->unit) : NULL;
  gboolean is_most = 2 * fabs (change) >= fabs (whole ? fd_analysis_change (analysis, FD_TOTAL, node) : 0);

  fd_label_show (cell, growth ? growth : amount);
  gtk_widget_set_tooltip_text (cell, whole);
  fd_widget_show_change (cell, is_most && fd_analysis_role (analysis, node) > FD_ROLE_UNPROVEN ? change : 0);
}

static void
hide_row (FdFrameDetails *self, int row)
{
  for (int column = 0; column <= (int) G_N_ELEMENTS (columns); column++)
    fd_label_show (gtk_grid_get_child_at (self->table, column, row + 1), NULL);
}

/* Of the whole graph, only the total tells anything. */
static void
show_table (FdFrameDetails *self, const FdAnalysis *analysis, FdId node, const FdFrameFacts *facts)
{
  for (int i = 0; i < (int) G_N_ELEMENTS (columns); i++)
    fd_label_show (gtk_grid_get_child_at (self->table, i + 1, 0), facts->column_titles[columns[i]]);
  for (int row = 0; row < FD_N_ROWS; row++) {
    fd_label_show (gtk_grid_get_child_at (self->table, 0, row + 1), facts->row_titles[row]);
    fd_label_show (gtk_grid_get_child_at (self->table, 1, row + 1), facts->cells[row][FD_COLUMN_BEFORE]);
    fd_label_show (gtk_grid_get_child_at (self->table, 2, row + 1), facts->cells[row][FD_COLUMN_AFTER]);
    show_change (gtk_grid_get_child_at (self->table, 3, row + 1), analysis, node, facts, (FdFactRow) row);
    if (node == FD_ROOT && row != FD_ROW_TOTAL)
      hide_row (self, row);
  }
}

/* "libz.so · under deflate" */
static char *
describe_place (const FdTreeShape *shape, FdId node, const FdFrameFacts *facts)
{
  gboolean has_caller =
      node != FD_ROOT && !shape->is_bottom_up && fd_tree_shape_is_frame (shape, shape->parent[node]);
  g_autofree char *name =
      has_caller ? fd_fit_name (fd_tree_shape_function (shape, shape->parent[node])->name, LONGEST_CALLER)
                 : NULL;
  g_autofree char *caller = name ? g_strdup_printf (_ ("called by %s"), name) : NULL;

  return facts->library ? g_strjoin (" · ", facts->library, caller, NULL) : g_steal_pointer (&caller);
}

static char *
describe_circumstances (const FdAnalysis *analysis, FdId node, const FdFrameFacts *facts)
{
  if (facts->when || node == FD_ROOT || facts->column_titles[FD_COLUMN_SCALED] == NULL)
    return g_strdup (facts->when);
  return g_strdup_printf (_ ("Change is After ÷ %.4g, less Before"), analysis->scale);
}

static void
fd_frame_details_selection_changed (FdPanel *panel)
{
  FdFrameDetails *self = FD_FRAME_DETAILS (panel);
  const FdGraph *graph = fd_panel_get_graph (self);

  if (graph == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self))) {
    fd_edits_view_show (self->edits, NULL, FD_NONE);
    return;
  }

  const FdTreeShape *shape = graph->analysis->tree->shape;
  FdId node = shown_node (self);
  g_autoptr (FdFrameFacts) facts = fd_frame_facts_new (graph, node);
  fd_frame_facts_add_stay (facts, graph, graph->stay, 1);

  g_autofree char *name = fd_fit_name (facts->name, LONGEST_NAME);
  g_autofree char *place = describe_place (shape, node, facts);
  g_autofree char *when = describe_circumstances (graph->analysis, node, facts);
  const char *unselected = node != FD_ROOT ? _ ("Largest Change") : _ ("Whole Graph");

  gtk_label_set_text (self->title, graph->selection != FD_NONE ? _ ("Selected Frame") : unselected);
  fd_label_show (self->name, name);
  gtk_widget_set_tooltip_text (self->name, facts->name);
  fd_label_show (self->place, place);
  fd_label_show (self->when, when);
  show_table (self, graph->analysis, node, facts);
  gtk_widget_set_visible (self->hint, !fd_tree_shape_is_frame (shape, node));
  gtk_widget_set_visible (self->buttons, fd_tree_shape_is_frame (shape, node));
  fd_edits_view_show (self->edits, graph->analysis, fd_tree_shape_is_frame (shape, node) ? node : FD_NONE);
}

static void
fd_frame_details_analysis_changed (FdPanel *panel)
{
  FdFrameDetails *self = FD_FRAME_DETAILS (panel);
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));

  if (analysis == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  const FdVerdict *verdict = analysis->verdict;
  FdId lead =
      verdict && verdict->findings->len > 0
          ? fd_locate_finding (analysis->tree, verdict, &g_array_index (verdict->findings, FdFinding, 0))
          : FD_NONE;
  self->lead = lead != FD_NONE ? lead : FD_ROOT;
  gtk_widget_set_visible (self->source, fd_analysis_has_lines (analysis));
}

static void
act_cb (GtkWidget *self, const char *action, GVariant *parameter)
{
  const char *deed = g_variant_get_string (parameter, NULL);

  fd_session_select (fd_panel_get_session (self), shown_node (FD_FRAME_DETAILS (self)));
  if (g_str_equal (deed, "zoom"))
    gtk_widget_activate_action (self, "session.zoom-to-selection", NULL);
  else
    gtk_widget_activate_action (self, g_str_equal (deed, "hide") ? "transform.selection" : "session.pane",
                                "s", deed);
}

static void
fd_frame_details_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_frame_details_parent_class)->map (widget);

  fd_frame_details_analysis_changed (FD_PANEL (widget));
  fd_frame_details_selection_changed (FD_PANEL (widget));
}

static void
fd_frame_details_class_init (FdFrameDetailsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = fd_frame_details_map;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_frame_details_analysis_changed;
  FD_PANEL_CLASS (klass)->selection_changed = fd_frame_details_selection_changed;

  g_type_ensure (FD_TYPE_EDITS_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("inspector/fd-frame-details.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdFrameDetails, title);
  gtk_widget_class_bind_template_child (widget_class, FdFrameDetails, name);
  gtk_widget_class_bind_template_child (widget_class, FdFrameDetails, place);
  gtk_widget_class_bind_template_child (widget_class, FdFrameDetails, when);
  gtk_widget_class_bind_template_child (widget_class, FdFrameDetails, table);
  gtk_widget_class_bind_template_child (widget_class, FdFrameDetails, hint);
  gtk_widget_class_bind_template_child (widget_class, FdFrameDetails, buttons);
  gtk_widget_class_bind_template_child (widget_class, FdFrameDetails, source);
  gtk_widget_class_bind_template_child (widget_class, FdFrameDetails, edits);
  gtk_widget_class_install_action (widget_class, "details.act", "s", act_cb);
}

static void
fd_frame_details_init (FdFrameDetails *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fd_widget_fit_scrolled_text (self);
  for (int row = 0; row <= FD_N_ROWS; row++) {
    for (int column = row == 0; column <= (int) G_N_ELEMENTS (columns); column++) {
      GtkWidget *cell = fd_label_new (NULL, row == 0 || column == 0 ? "dim-label" : "numeric");

      g_object_set (cell, "xalign", column == 0 ? 0.0 : 1.0, "hexpand", column > 0, "ellipsize",
                    row == 0 || column == 0 ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, NULL);
      gtk_grid_attach (self->table, cell, column, row, 1, 1);
    }
  }
}
