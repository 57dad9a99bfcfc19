/* The flame graph of a session: its drawing, scrolling, pointer and keys. */

#include "ui/graph/fd-canvas.h"

#include "render/fd-callouts.h"
#include "render/fd-captions.h"
#include "render/fd-motion.h"
#include "render/time/fd-chart-view.h"
#include "render/time/fd-time-marks.h"
#include "ui/fd-theme.h"
#include "ui/fd-toast.h"
#include "ui/graph/fd-facts-card.h"
#include "ui/graph/fd-steering.h"

#include <glib/gi18n.h>
#include <math.h>

/* In widths of a pane. */
#define KEY_PAN 0.2

/* Long enough to follow, and too short to wait for. */
#define ANIMATION_MS 220

struct _FdCanvas {
  FdPanel parent_instance;

  GtkWidget *area;
  GtkWidget *scrollbar;
  GtkAdjustment *scroll; /* Pixels from the top, as the bar shows it. */
  GtkWidget *menu;
  GtkWidget *card;

  FdLayout *layout;        /* NULL while nothing is open or there is no room. */
  gboolean root_at_bottom; /* As `scroll` was last set up. */
  FdGraph *drawn;          /* The graph as it was when that layout was made. */
  gboolean seeks_culprit;  /* New traces have yet to be scrolled to their first finding. */
  FdSteering steering;
  gboolean is_steered; /* The change at hand follows the pointer, and so is not animated. */

  AdwAnimation *animation;
  FdStill start;    /* Empty unless it runs. */
  double start_top; /* See unfolded_top(). */
  FdLayout *moving; /* What it last drew. */
};

G_DEFINE_FINAL_TYPE (FdCanvas, fd_canvas, FD_TYPE_PANEL)

static FdFrameStyle *
style_of (FdCanvas *self)
{
  return fd_theme_get_style (self->area);
}

static double
farthest_scroll (FdCanvas *self)
{
  return gtk_adjustment_get_upper (self->scroll) - gtk_adjustment_get_page_size (self->scroll);
}

/* Turns the bar's value into pixels from the root, and back. */
static double
flip (FdCanvas *self, double scroll)
{
  return self->root_at_bottom ? farthest_scroll (self) - scroll : scroll;
}

static double
scroll_from_root (FdCanvas *self)
{
  return flip (self, gtk_adjustment_get_value (self->scroll));
}

/* A chart's ruler stays at the top, and its rows scroll under it. */
static double
ruler_height (FdCanvas *self)
{
  return self->layout && self->layout->bands ? style_of (self)->row_height : 0;
}

/* Pixels from the root as if no callers were folded away, which is the same in any layout. */
static double
unfolded_top (FdCanvas *self)
{
  return scroll_from_root (self) +
         (self->layout ? self->layout->n_folded_rows * style_of (self)->row_height : 0);
}

static FdRows
rows_at (FdCanvas *self, double from_root)
{
  return fd_rows_new (style_of (self), fd_panel_get_graph (self), gtk_widget_get_height (self->area),
                      from_root - (self->root_at_bottom ? 0 : ruler_height (self)));
}

static FdRows
rows_of (FdCanvas *self)
{
  return rows_at (self, scroll_from_root (self));
}

static graphene_rect_t
area_of (FdCanvas *self, const FdBox *box)
{
  FdRows rows = rows_of (self);
  cairo_rectangle_t area = fd_box_rectangle (box, &rows);

  return GRAPHENE_RECT_INIT ((float) area.x, (float) area.y, (float) area.width, (float) area.height);
}

gboolean
fd_canvas_locate (FdCanvas *self, FdId node, graphene_rect_t *area)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  if (self->layout == NULL)
    return FALSE;

  const FdBox *box = graph->stay && graph->selection == node ? fd_layout_find_stay (self->layout, graph->stay)
                                                             : fd_layout_find (self->layout, node);
  if (box)
    *area = area_of (self, box);
  return box != NULL;
}

static const FdBox *
box_at (FdCanvas *self, double x, double y)
{
  if (self->layout == NULL || y < ruler_height (self))
    return NULL;

  FdRows rows = rows_of (self);
  double row = rows.direction * floor ((y - rows.root_y) / style_of (self)->row_height);
  return row >= 0 ? fd_layout_box_at (self->layout, x, (guint) row) : NULL;
}

static const FdBox *
hovered_box (FdCanvas *self)
{
  return self->steering.has_pointer ? box_at (self, self->steering.pointer.x, self->steering.pointer.y)
                                    : NULL;
}

static void
lay_out_rows (FdCanvas *self)
{
  const FdGraph *graph = fd_panel_get_graph (self);
  double page = gtk_widget_get_height (self->area);
  double row = style_of (self)->row_height;
  double from_root = MAX (scroll_from_root (self), 0);

  g_clear_pointer (&self->layout, fd_layout_free);
  g_clear_pointer (&self->drawn, fd_graph_free);
  self->drawn = graph ? fd_graph_copy (graph) : NULL;
  if (graph && page > 0)
    self->layout =
        fd_layout_new_for_rows (graph, gtk_widget_get_width (self->area), 1, (guint) (from_root / row),
                                (guint) ceil ((from_root + page) / row));
  gtk_widget_queue_draw (self->area);
}

static void
scrolled_cb (FdCanvas *self)
{
  if (self->layout && self->layout->bands)
    lay_out_rows (self);
  gtk_widget_queue_draw (self->area);
}

static void
lay_out (FdCanvas *self)
{
  const FdGraph *graph = fd_panel_get_graph (self);
  double page = gtk_widget_get_height (self->area);
  double row = style_of (self)->row_height;
  double from_root = scroll_from_root (self);

  lay_out_rows (self);

  double height = MAX (page, self->layout ? self->layout->n_rows * row + ruler_height (self) : 0);
  self->root_at_bottom = graph && graph->root_at_bottom;
  gtk_adjustment_configure (self->scroll, self->root_at_bottom ? height - page - from_root : from_root, 0,
                            height, row, 0.9 * page, page);
  if (scroll_from_root (self) != from_root)
    scrolled_cb (self);
  gtk_widget_set_opacity (self->scrollbar, farthest_scroll (self) > 0);
}

/* FD_NONE if the frame is not shown. In a chart, it may have no box until it is scrolled to. */
static guint
row_of (FdCanvas *self, FdId node)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  if (self->layout->bands == NULL)
    return fd_layout_find (self->layout, node) ? fd_layout_find (self->layout, node)->row : FD_NONE;

  const FdStay *stay = fd_chart_pick (graph, node, graph->stay);
  return stay ? fd_chart_find_band (self->layout->bands, stay)->title_row + 1 +
                    fd_chart_depth_of (graph->analysis->chart, node)
              : FD_NONE;
}

/* Leaves a few rows of callees in sight too. */
static void
scroll_to (FdCanvas *self, FdId node)
{
  const FdFrameStyle *style = style_of (self);
  double margin = MIN (3 * style->row_height, gtk_widget_get_height (self->area) / 4.0);
  guint row = self->layout ? row_of (self, node) : FD_NONE;

  if (row != FD_NONE) {
    FdRows rows = rows_of (self);
    double top = gtk_adjustment_get_value (self->scroll) + fd_rows_get_y (&rows, row);

    gtk_adjustment_clamp_page (self->scroll, top - margin - ruler_height (self),
                               top + style->row_height + margin);
  }
}

static void
seek_culprit (FdCanvas *self)
{
  if (!self->seeks_culprit || self->layout == NULL)
    return;

  const FdAnalysis *analysis = self->drawn->analysis;
  const GArray *findings = analysis->verdict ? analysis->verdict->findings : NULL;
  self->seeks_culprit = FALSE;
  if (findings && findings->len > 0 && self->drawn->selection == FD_NONE && analysis->chart == NULL)
    scroll_to (
        self, fd_locate_finding (analysis->tree, analysis->verdict, &g_array_index (findings, FdFinding, 0)));
}

static void
stop_moving (FdCanvas *self)
{
  fd_still_clear (&self->start);
  g_clear_pointer (&self->moving, fd_layout_free);
  gtk_widget_queue_draw (self->area);
}

static void
moved_cb (double progress, gpointer self)
{
  gtk_widget_queue_draw (FD_CANVAS (self)->area);
}

/* The selection stays in sight when the lower pane unfolds. */
static void
resized_cb (FdCanvas *self)
{
  const FdGraph *graph = fd_panel_get_graph (self);
  gboolean has_shrunk = gtk_widget_get_height (self->area) < gtk_adjustment_get_page_size (self->scroll);

  stop_moving (self);
  lay_out (self);
  seek_culprit (self);
  if (has_shrunk && graph && graph->selection != FD_NONE)
    scroll_to (self, graph->selection);
}

/* Leaves the ruler outside of the clip. */
static void
draw_chart_marks (FdCanvas *self, cairo_t *cr, const FdLayout *layout, const FdRows *rows, int width)
{
  g_autoptr (GArray) rulers = fd_marks_new ();
  g_autoptr (GArray) titles = fd_marks_new ();

  fd_chart_add_rulers (rulers, style_of (self), fd_panel_get_graph (self), layout, 0, 0);
  fd_chart_add_titles (titles, style_of (self), fd_panel_get_graph (self), layout, rows, 0);
  fd_paint_marks (cr, style_of (self), rulers);
  cairo_rectangle (cr, 0, ruler_height (self), width, rows->height);
  cairo_clip (cr);
  fd_paint_marks (cr, style_of (self), titles);
}

/* Lays the animation's next picture out, and returns its rows. */
static FdRows
move (FdCanvas *self, int width)
{
  double progress = adw_animation_get_value (self->animation);
  double top = self->start_top + (unfolded_top (self) - self->start_top) * progress;

  g_clear_pointer (&self->moving, fd_layout_free);
  self->moving = fd_motion_lay_out (self->start, (FdStill){ self->drawn, self->layout }, width, progress);
  return rows_at (self, top - self->moving->n_folded_rows * style_of (self)->row_height);
}

static void
draw_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  FdCanvas *self = data;
  FdFrameStyle *style = style_of (self);

  if (self->layout == NULL)
    return;

  FdRows rows = self->start.graph ? move (self, width) : rows_of (self);
  const FdLayout *layout = self->moving ? self->moving : self->layout;
  const char *emptiness = fd_describe_emptiness (self->drawn);
  if (layout->bands)
    draw_chart_marks (self, cr, layout, &rows, width);
  fd_paint_frames (cr, style, self->drawn, layout, &rows);

  g_autoptr (GArray) callouts = fd_marks_new ();
  fd_callouts_add (callouts, style, self->drawn, layout, &rows, G_MAXUINT, 0);
  fd_paint_marks (cr, style, callouts);
  if (emptiness) {
    fd_cairo_set_color (cr, style->palette->dim_text);
    fd_font_draw (style->bold, cr, emptiness, round ((width - fd_font_measure (style->bold, emptiness)) / 2),
                  height / 3.0);
  }
}

/* Side by side, a frame of a graph has a box in each pane. In a chart, only the one stay is meant. */
static void
outline (FdCanvas *self, GtkSnapshot *snapshot, FdId node, const FdStay *stay, float thickness, float opacity)
{
  FdColor text = style_of (self)->palette->text;
  GdkRGBA color = { (float) (text >> 16) / 255, (float) (text >> 8 & 0xff) / 255, (float) (text & 0xff) / 255,
                    opacity };
  const FdBox *box_of_stay = fd_layout_find_stay (self->layout, stay);

  for (guint i = 0; node != FD_NONE && i < self->layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (self->layout, i);
    GskRoundedRect border;

    if (box->stay ? box == box_of_stay : box->node == node) {
      graphene_rect_t area = area_of (self, box);

      gtk_snapshot_append_border (snapshot, gsk_rounded_rect_init_from_rect (&border, &area, 0),
                                  (float[]){ thickness, thickness, thickness, thickness },
                                  (GdkRGBA[]){ color, color, color, color });
    }
  }
}

/* The outlines lie over the drawing, so that moving the pointer does not paint the graph again. */
static void
fd_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FdCanvas *self = FD_CANVAS (widget);
  const FdBox *hovered = hovered_box (self);

  GTK_WIDGET_CLASS (fd_canvas_parent_class)->snapshot (widget, snapshot);
  if (self->layout && self->start.graph == NULL) {
    const FdGraph *graph = fd_panel_get_graph (self);

    gtk_snapshot_push_clip (snapshot, &GRAPHENE_RECT_INIT (0, (float) ruler_height (self),
                                                           (float) gtk_widget_get_width (widget),
                                                           (float) gtk_widget_get_height (widget)));
    if (hovered)
      outline (self, snapshot, hovered->node, hovered->stay, 1, 0.6F);
    outline (self, snapshot, graph->selection, graph->stay, 2, 1);
    gtk_snapshot_pop (snapshot);
  }
}

static gboolean
query_tooltip_cb (FdCanvas *self, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  gboolean is_in_the_way = self->steering.is_dragging || gtk_widget_get_visible (self->menu);
  const FdBox *box = is_in_the_way ? NULL : box_at (self, x, y);

  if (box == NULL)
    return FALSE;

  g_autoptr (FdFrameFacts) facts = fd_frame_facts_new (fd_panel_get_graph (self), box->node);
  graphene_rect_t area = area_of (self, box);

  fd_frame_facts_add_stay (facts, fd_panel_get_graph (self), box->stay, box->n_stays);
  fd_facts_card_show (FD_FACTS_CARD (self->card), facts,
                      fd_analysis_role (fd_panel_get_graph (self)->analysis, box->node) <= FD_ROLE_UNPROVEN);
  gtk_tooltip_set_custom (tooltip, self->card);
  /* GTK centers a tooltip on this area, so the whole of a wide frame would put it far from the pointer. */
  graphene_rect_intersection (
      &area, &GRAPHENE_RECT_INIT ((float) x - 60, area.origin.y, 120, area.size.height), &area);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ (int) area.origin.x, (int) area.origin.y,
                                                      (int) area.size.width, (int) area.size.height });
  return TRUE;
}

static void
magnify (gpointer data, double factor, FdPoint pivot)
{
  FdCanvas *self = data;

  self->is_steered = TRUE;
  if (self->layout)
    fd_session_zoom (
        fd_panel_get_session (self),
        fd_graph_magnify (fd_panel_get_graph (self), factor, fd_layout_fraction_at (self->layout, pivot.x)),
        FD_CHANGE_GESTURE);
  self->is_steered = FALSE;
}

static void
pan (gpointer data, double dx, double dy)
{
  FdCanvas *self = data;

  if (self->layout && dx != 0)
    fd_session_zoom (fd_panel_get_session (self),
                     fd_graph_pan (fd_panel_get_graph (self), dx / self->layout->pane_width),
                     FD_CHANGE_GESTURE);
  gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_value (self->scroll) + dy);
}

static void
hover (gpointer self)
{
  gtk_widget_queue_draw (self);
}

void
fd_canvas_show_menu (FdCanvas *self, double x, double y)
{
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static gboolean
select_at (FdCanvas *self, double x, double y)
{
  const FdBox *box = box_at (self, x, y);

  self->steering.has_pointer = TRUE;
  self->steering.pointer = (FdPoint){ x, y };
  if (box && box->stay)
    fd_session_select_stay (fd_panel_get_session (self), box->stay);
  else if (self->layout)
    fd_session_select (fd_panel_get_session (self), box ? box->node : FD_NONE);
  return box != NULL;
}

static void
pressed_cb (FdCanvas *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);
  const guint back_button = 8;

  gtk_widget_grab_focus (self->area);
  if (button == GDK_BUTTON_SECONDARY && select_at (self, x, y))
    fd_canvas_show_menu (self, x, y);
  else if (button == back_button || button == back_button + 1)
    gtk_widget_activate_action (GTK_WIDGET (self), button == back_button ? "session.back" : "session.forward",
                                NULL);
}

/* On release, so that a drag leaves the selection alone. */
static void
released_cb (FdCanvas *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  if (gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_PRIMARY || self->steering.is_dragging)
    return;
  if (select_at (self, x, y) && n_presses == 2)
    fd_session_zoom (fd_panel_get_session (self), FD_ZOOM_TO (fd_panel_get_graph (self)->selection),
                     FD_CHANGE_STEP);
}

static void
step (FdCanvas *self, FdStep where)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  self->steering.has_pointer = FALSE;
  if (graph->analysis->chart) {
    fd_session_select_stay (fd_panel_get_session (self), fd_chart_step (graph, graph->stay, where));
    fd_session_reveal (fd_panel_get_session (self), graph->selection);
  } else {
    fd_session_reveal (fd_panel_get_session (self), graph->selection == FD_NONE
                                                        ? fd_graph_get_visible_zoom (graph).frame
                                                        : fd_graph_step (graph, graph->selection, where));
  }
}

static gboolean
show_menu_of_selection (FdCanvas *self)
{
  graphene_rect_t area;
  gboolean is_shown = fd_canvas_locate (self, fd_panel_get_graph (self)->selection, &area);

  if (is_shown)
    fd_canvas_show_menu (self, (double) (area.origin.x + area.size.width / 2),
                         (double) (area.origin.y + area.size.height));
  return is_shown;
}

/* First out of the zoom, then out of the selection. */
static gboolean
escape (FdCanvas *self)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  if (graph->zoom.frame != FD_ROOT || graph->zoom.span < 1)
    fd_session_zoom (fd_panel_get_session (self), FD_ZOOM_TO (FD_ROOT), FD_CHANGE_STEP);
  else if (graph->selection != FD_NONE)
    fd_session_select (fd_panel_get_session (self), FD_NONE);
  else
    return FALSE;
  return TRUE;
}

static gboolean
press_plain_key (FdCanvas *self, guint key)
{
  const FdGraph *graph = fd_panel_get_graph (self);

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    step (self, key == GDK_KEY_Left ? FD_STEP_LEFT : FD_STEP_RIGHT);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    step (self, (key == GDK_KEY_Up) == graph->root_at_bottom ? FD_STEP_CALLEE : FD_STEP_CALLER);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    pan (self, 0, (key == GDK_KEY_Page_Up ? -1 : 1) * gtk_adjustment_get_page_increment (self->scroll));
  else if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && graph->selection != FD_NONE)
    fd_session_zoom (fd_panel_get_session (self), FD_ZOOM_TO (graph->selection), FD_CHANGE_STEP);
  else
    return (key == GDK_KEY_Escape && escape (self)) || (key == GDK_KEY_Menu && show_menu_of_selection (self));
  return TRUE;
}

static gboolean
key_pressed_cb (FdCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  modifiers &= gtk_accelerator_get_default_mod_mask ();
  if (self->layout == NULL || (modifiers != 0 && modifiers != GDK_SHIFT_MASK))
    return FALSE;
  if (modifiers == 0)
    return press_plain_key (self, key);
  if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return key == GDK_KEY_F10 && show_menu_of_selection (self);

  pan (self, (key == GDK_KEY_Left ? -KEY_PAN : KEY_PAN) * self->layout->pane_width, 0);
  return TRUE;
}

static void
copy_name_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  const FdGraph *graph = fd_panel_get_graph (widget);

  if (graph && graph->selection != FD_NONE) {
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), fd_frame_name (graph, 0, graph->selection));
    fd_toast (widget, _ ("Name copied"));
  }
}

/* Rows stay where they are as callers fold and unfold, but a frame that is zoomed to goes to the top. */
static void
follow_view (FdCanvas *self, const FdGraph *old, double old_top)
{
  const FdGraph *graph = fd_panel_get_graph (self); /* Scrolling may replace the copy that is drawn. */
  gboolean fills_width = graph->zoom.left == 0 && graph->zoom.span == 1;
  gboolean has_zoomed_in =
      fills_width && graph->zoom.frame != FD_ROOT && (old == NULL || old->zoom.frame != graph->zoom.frame);

  if (self->layout && self->layout->bands == NULL)
    gtk_adjustment_set_value (
        self->scroll,
        flip (self, has_zoomed_in ? 0 : old_top - self->layout->n_folded_rows * style_of (self)->row_height));
  if (fills_width && (graph->selection != FD_NONE || old == NULL || old->zoom.frame != graph->zoom.frame))
    scroll_to (self, graph->selection != FD_NONE ? graph->selection : graph->zoom.frame);
  self->seeks_culprit |= old == NULL || memcmp (old->analysis->traces, graph->analysis->traces,
                                                sizeof old->analysis->traces) != 0;
  seek_culprit (self);
}

static gboolean
is_same_picture (const FdGraph *first, const FdGraph *second)
{
  return fd_graph_looks_same (first, second) && first->zoom.frame == second->zoom.frame &&
         first->zoom.left == second->zoom.left && first->zoom.span == second->zoom.span;
}

static void
fd_canvas_view_changed (FdPanel *panel)
{
  FdCanvas *self = FD_CANVAS (panel);
  double old_top = unfolded_top (self);
  FdStill old = { g_steal_pointer (&self->drawn), g_steal_pointer (&self->layout) };

  lay_out (self);
  if (self->drawn)
    follow_view (self, old.graph, old_top);
  if (old.layout && self->layout && !self->is_steered && fd_motion_is_needed (old.graph, self->drawn)) {
    /* One that is under way goes on from where it has got to. */
    fd_still_clear (&self->start);
    self->start = (FdStill){ g_steal_pointer (&old.graph),
                             self->moving ? g_steal_pointer (&self->moving) : g_steal_pointer (&old.layout) };
    self->start_top = old_top;
    adw_animation_play (self->animation);
  } else if (self->layout == NULL || !is_same_picture (old.graph, self->drawn)) {
    stop_moving (self);
  }
  fd_still_clear (&old);
}

static void
fd_canvas_selection_changed (FdPanel *panel)
{
  FdCanvas *self = FD_CANVAS (panel);
  const FdGraph *graph = fd_panel_get_graph (self);
  g_autoptr (FdFrameFacts) facts =
      graph && graph->selection != FD_NONE ? fd_frame_facts_new (graph, graph->selection) : NULL;

  if (facts)
    fd_frame_facts_add_stay (facts, graph, graph->stay, 1);

  g_autofree char *description = facts ? fd_frame_facts_to_text (facts) : g_strdup ("");
  const FdBox *hovered = hovered_box (self);

  /* A frame that was just clicked must stay under the pointer for the second click. */
  if (facts && (hovered == NULL || hovered->node != graph->selection))
    scroll_to (self, graph->selection);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
fd_canvas_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (FD_CANVAS (widget)->area);
}

static void
fd_canvas_dispose (GObject *object)
{
  FdCanvas *self = FD_CANVAS (object);

  g_clear_pointer (&self->layout, fd_layout_free);
  g_clear_pointer (&self->drawn, fd_graph_free);
  g_clear_object (&self->animation);
  fd_still_clear (&self->start);
  g_clear_pointer (&self->moving, fd_layout_free);
  g_clear_object (&self->card);

  G_OBJECT_CLASS (fd_canvas_parent_class)->dispose (object);
}

static void
fd_canvas_class_init (FdCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  FdPanelClass *panel_class = FD_PANEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_canvas_dispose;
  widget_class->snapshot = fd_canvas_snapshot;
  widget_class->grab_focus = fd_canvas_grab_focus;
  panel_class->view_changed = fd_canvas_view_changed;
  panel_class->selection_changed = fd_canvas_selection_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("graph/fd-canvas.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdCanvas, area);
  gtk_widget_class_bind_template_child (widget_class, FdCanvas, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, FdCanvas, scroll);
  gtk_widget_class_bind_template_child (widget_class, FdCanvas, menu);
  gtk_widget_class_bind_template_callback (widget_class, resized_cb);
  gtk_widget_class_bind_template_callback (widget_class, query_tooltip_cb);
  gtk_widget_class_bind_template_callback (widget_class, scrolled_cb);
  gtk_widget_class_bind_template_callback (widget_class, pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, released_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_install_action (widget_class, "frame.copy-name", NULL, copy_name_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "frame.copy-name", NULL);
}

static void
fd_canvas_init (FdCanvas *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->steering = (FdSteering){ .owner = self, .pan = pan, .magnify = magnify, .hover = hover };
  fd_steering_attach (&self->steering, self->area);
  self->animation = adw_timed_animation_new (GTK_WIDGET (self), 0, 1, ANIMATION_MS,
                                             adw_callback_animation_target_new (moved_cb, self, NULL));
  g_signal_connect_object (self->animation, "done", G_CALLBACK (stop_moving), self, G_CONNECT_SWAPPED);
  self->card = g_object_ref_sink (g_object_new (FD_TYPE_FACTS_CARD, NULL));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->area), draw_cb, self, NULL);
}
