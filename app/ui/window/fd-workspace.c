/* What the window shows while traces are open: the verdict, the graph, the lower pane and the inspector. */

#include "ui/window/fd-workspace.h"

#include "ui/findings/fd-verdict-line.h"
#include "ui/graph/fd-canvas.h"
#include "ui/graph/fd-graph-bar.h"
#include "ui/graph/fd-minimap.h"
#include "ui/graph/fd-search-bar.h"
#include "ui/graph/fd-selection-bar.h"
#include "ui/inspector/fd-inspector.h"
#include "ui/library/fd-origin-bar.h"
#include "ui/library/fd-sidebar.h"
#include "ui/timeline/fd-timeline.h"
#include "ui/window/fd-lower-pane.h"
#include "ui/window/fd-slot.h"
#include "ui/window/fd-split.h"

/* Of the graph's column, in pixels: below the first its panels take their narrow layout, and rather than
 * leave it less than the second, the inspector becomes a sheet in the lower pane. */
#define NARROW_WIDTH 840
#define LEAST_WIDTH 700

/* Below this, a window has no room for the timeline and the minimap as well as the lower pane. */
#define SHORT_HEIGHT 720

struct _FdWorkspace {
  FdPanel parent_instance;

  FdSplit *split;
  GtkWidget *column;
  GtkOrientable *heading;
  GtkWidget *timeline_holder;
  GtkWidget *search_bar;
  GtkWidget *minimap_holder;
  GtkWidget *canvas;
  GtkWidget *selection_bar;
  FdLowerPane *lower_pane;
  GtkWidget *inspector;
  guint idle;
};

G_DEFINE_FINAL_TYPE (FdWorkspace, fd_workspace, FD_TYPE_PANEL)

GtkWidget *
fd_workspace_get_search_bar (FdWorkspace *self)
{
  return self->search_bar;
}

void
fd_workspace_go_to (FdWorkspace *self, const char *page)
{
  if (g_str_equal (page, "changes") && gtk_widget_get_visible (self->inspector))
    gtk_widget_grab_focus (self->inspector);
  else
    fd_lower_pane_go_to (self->lower_pane, page);
}

void
fd_workspace_toggle_inspector (FdWorkspace *self)
{
  if (fd_split_is_crowded (self->split))
    gtk_widget_activate_action (GTK_WIDGET (self->lower_pane), "pane.tab", "s", "changes");
  else
    gtk_widget_set_visible (self->inspector, !gtk_widget_get_visible (self->inspector));
}

void
fd_workspace_show_frame_menu (FdWorkspace *self, double x, double y)
{
  graphene_point_t point = GRAPHENE_POINT_INIT ((float) x, (float) y);

  if (gtk_widget_compute_point (GTK_WIDGET (gtk_widget_get_root (self->canvas)), self->canvas, &point,
                                &point))
    fd_canvas_show_menu (FD_CANVAS (self->canvas), (double) point.x, (double) point.y);
}

static gboolean
is_short_of_height (FdWorkspace *self)
{
  return gtk_widget_get_height (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)))) < SHORT_HEIGHT &&
         fd_lower_pane_is_unfolded (self->lower_pane);
}

/* In a short window the timeline gives way, unless it has been used to choose what the others show. */
static gboolean
has_room_for_timeline (FdWorkspace *self)
{
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));

  for (FdSide side = 0; analysis && side < FD_N_SIDES; side++)
    if (fd_side_query_has_range (&analysis->query->sides[side]) || analysis->query->sides[side].thread)
      return TRUE;
  return !is_short_of_height (self);
}

/* What gives way to the lower pane must go before the next layout, or the pane gets less than it asks for. */
static void
share_height (FdWorkspace *self)
{
  gtk_widget_set_visible (self->timeline_holder, has_room_for_timeline (self));
  gtk_widget_set_visible (self->minimap_holder, !is_short_of_height (self));
  gtk_widget_set_visible (self->selection_bar, !gtk_widget_get_visible (self->inspector) &&
                                                   !fd_lower_pane_is_unfolded (self->lower_pane));
}

static void
adapt (gpointer data)
{
  FdWorkspace *self = data;
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (data));

  self->idle = 0;
  if (window == NULL)
    return;

  /* A column that cannot shrink any further is wider than the window. */
  gboolean is_narrow =
      MIN (gtk_widget_get_width (self->column), gtk_widget_get_width (window)) < NARROW_WIDTH;
  g_object_set (self, "narrow", is_narrow, NULL);
  gtk_orientable_set_orientation (self->heading,
                                  is_narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
  share_height (self);
  fd_lower_pane_offer_inspector (self->lower_pane, !gtk_widget_get_visible (self->inspector));
}

/* Widgets cannot come and go in the middle of a layout. */
static void
adapt_soon (FdWorkspace *self)
{
  if (self->idle == 0)
    self->idle = g_idle_add_once (adapt, self);
}

static void
fd_workspace_analysis_changed (FdPanel *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), fd_panel_get_graph (self) != NULL);
}

/* Someone who is going through the library with the arrow keys keeps their place. So does someone on a
 * benchmark's page, which hides this. */
static void
fd_workspace_opened (FdPanel *self)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  if (gtk_widget_get_child_visible (GTK_WIDGET (self)) &&
      (focus == NULL || gtk_widget_get_ancestor (focus, FD_TYPE_SIDEBAR) == NULL))
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static gboolean
fd_workspace_grab_focus (GtkWidget *self)
{
  return gtk_widget_grab_focus (FD_WORKSPACE (self)->canvas);
}

/* Whatever changes a size has this drawn again. */
static void
fd_workspace_snapshot (GtkWidget *self, GtkSnapshot *snapshot)
{
  GTK_WIDGET_CLASS (fd_workspace_parent_class)->snapshot (self, snapshot);

  adapt_soon (FD_WORKSPACE (self));
}

static void
fd_workspace_dispose (GObject *object)
{
  G_OBJECT_CLASS (fd_workspace_parent_class)->dispose (object);

  g_clear_handle_id (&FD_WORKSPACE (object)->idle, g_source_remove);
}

static void
fd_workspace_class_init (FdWorkspaceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  const GType parts[] = {
    FD_TYPE_CANVAS,     FD_TYPE_GRAPH_BAR,  FD_TYPE_INSPECTOR,     FD_TYPE_LOWER_PANE,
    FD_TYPE_ORIGIN_BAR, FD_TYPE_SEARCH_BAR, FD_TYPE_SELECTION_BAR, FD_TYPE_SLOT,
    FD_TYPE_SPLIT,      FD_TYPE_TIMELINE,   FD_TYPE_MINIMAP,       FD_TYPE_VERDICT_LINE,
  };

  G_OBJECT_CLASS (klass)->dispose = fd_workspace_dispose;
  widget_class->grab_focus = fd_workspace_grab_focus;
  widget_class->snapshot = fd_workspace_snapshot;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_workspace_analysis_changed;
  FD_PANEL_CLASS (klass)->opened = fd_workspace_opened;
  FD_PANEL_CLASS (klass)->decides_narrow = TRUE;

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    g_type_ensure (parts[i]);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-workspace.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdWorkspace, split);
  gtk_widget_class_bind_template_child (widget_class, FdWorkspace, column);
  gtk_widget_class_bind_template_child (widget_class, FdWorkspace, heading);
  gtk_widget_class_bind_template_child (widget_class, FdWorkspace, timeline_holder);
  gtk_widget_class_bind_template_child (widget_class, FdWorkspace, search_bar);
  gtk_widget_class_bind_template_child (widget_class, FdWorkspace, minimap_holder);
  gtk_widget_class_bind_template_child (widget_class, FdWorkspace, canvas);
  gtk_widget_class_bind_template_child (widget_class, FdWorkspace, selection_bar);
  gtk_widget_class_bind_template_child (widget_class, FdWorkspace, lower_pane);
  gtk_widget_class_bind_template_child (widget_class, FdWorkspace, inspector);
  gtk_widget_class_bind_template_callback (widget_class, adapt_soon);
  gtk_widget_class_bind_template_callback (widget_class, share_height);
}

static void
fd_workspace_init (FdWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fd_split_set_wanted_width (self->split, LEAST_WIDTH);
}
