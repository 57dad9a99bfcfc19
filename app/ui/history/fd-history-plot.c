/* A benchmark's chart. The pointer and the keys choose a change, a point or two points on it. */

#include "ui/history/fd-history-plot.h"

#include "base/fd-text.h"
#include "history/fd-history-chart.h"
#include "history/fd-history-report.h"
#include "ui/fd-theme.h"
#include "ui/history/fd-open-history.h"

/* In pixels: how near to a change's dot a click chooses it, and how far a click may slip. */
#define REACH 8
#define LONGEST_SUBJECT 100

struct _FdHistoryPlot {
  FdPanel parent_instance;

  GtkDrawingArea *area;
};

G_DEFINE_FINAL_TYPE (FdHistoryPlot, fd_history_plot, FD_TYPE_PANEL)

/* NULL until there is a history to draw. */
static const FdOpenHistory *
get_open (FdHistoryPlot *self)
{
  const FdOpenHistory *open = fd_open_history_get (fd_panel_get_session (self));

  return open && open->history ? open : NULL;
}

static FdHistoryChart
get_chart (FdHistoryPlot *self)
{
  return (FdHistoryChart){ .history = get_open (self)->history,
                           .width = gtk_widget_get_width (GTK_WIDGET (self->area)) };
}

double
fd_history_plot_get_x (FdHistoryPlot *self, guint point)
{
  FdHistoryChart chart = get_chart (self);

  return fd_history_chart_get_x (&chart, point);
}

static guint
find_point (FdHistoryPlot *self, double x)
{
  guint last = get_open (self)->history->points->len - 1;
  double left = fd_history_plot_get_x (self, 0);
  double span = fmax (fd_history_plot_get_x (self, last) - left, 1);

  return (guint) lround (last * CLAMP ((x - left) / span, 0, 1));
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer self)
{
  if (get_open (self) == NULL)
    return;

  const FdFrameStyle *style = fd_theme_get_style (area);
  PangoContext *context = gtk_widget_get_pango_context (self);
  g_autofree char *font = g_strdup_printf (
      "%s, %.0fpx", pango_font_description_get_family (pango_context_get_font_description (context)),
      style->font_size);
  FdLevelChange chosen = fd_open_history_get_chosen (get_open (self));

  fd_history_chart_paint (&(FdHistoryChart){ get_open (self)->history, style->palette, font, width, &chosen },
                          cr);
}

static void
choose (FdHistoryPlot *self, guint anchor, guint cursor)
{
  if (anchor != get_open (self)->anchor || cursor != get_open (self)->cursor)
    fd_open_history_choose (fd_panel_get_session (self), anchor, cursor);
}

/* The pointer */

/* A step is hit on its slope or its dot, and creep on its dot. */
static const FdHistoryChange *
find_change (FdHistoryPlot *self, double x)
{
  const FdHistory *history = get_open (self)->history;
  const FdHistoryChange *found = NULL;

  for (guint i = 0; i < history->changes->len; i++) {
    const FdHistoryChange *change = fd_history_get_change (history, i);
    double dot = fd_history_plot_get_x (self, change->at.first);
    double foot = fd_history_change_is_creep (change) ? dot : fd_history_plot_get_x (self, change->at.last);

    if (x >= fmin (foot + REACH, dot - REACH) && x <= dot + REACH)
      found = change;
  }
  return found;
}

/* A second click on a change reaches the point beneath it. */
static void
drag_begin_cb (FdHistoryPlot *self, double x, double y, GtkEventController *drag)
{
  const FdOpenHistory *open = get_open (self);
  const FdHistoryChange *change = open ? find_change (self, x) : NULL;

  gtk_widget_grab_focus (GTK_WIDGET (self->area));
  if (open == NULL)
    return;
  if (gtk_event_controller_get_current_event_state (drag) & (GDK_SHIFT_MASK | GDK_CONTROL_MASK))
    choose (self, open->anchor, find_point (self, x));
  else if (change && change != fd_open_history_get_change (open))
    choose (self, change->at.last, change->at.first);
  else
    choose (self, find_point (self, x), find_point (self, x));
}

static void
drag_update_cb (FdHistoryPlot *self, double offset, double unused, GtkGestureDrag *drag)
{
  double start = 0;

  gtk_gesture_drag_get_start_point (drag, &start, NULL);
  if (get_open (self) && fabs (offset) > REACH)
    choose (self, find_point (self, start), find_point (self, start + offset));
}

static gboolean
query_tooltip_cb (FdHistoryPlot *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  if (get_open (self) == NULL || by_keyboard)
    return FALSE;

  const FdLibraryEntry *point = fd_history_get_point (get_open (self)->history, find_point (self, x));
  g_autofree char *label = fd_history_label_point_with_day (get_open (self)->history, find_point (self, x));
  g_autofree char *total = fd_format_value (point->total, point->unit);
  g_autofree char *subject =
      fd_text_abridge (point->provenance.subject ? point->provenance.subject : point->name, LONGEST_SUBJECT);
  g_autofree char *text = g_strdup_printf ("%s · %s\n%s", label, total, subject);

  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

/* The keys */

static const FdHistoryChange *
find_neighbor (FdHistoryPlot *self, FdDirection direction)
{
  const FdOpenHistory *open = get_open (self);
  const FdHistoryChange *chosen = open ? fd_open_history_get_change (open) : NULL;
  guint n = open ? open->history->changes->len : 0;

  for (guint i = 0; i < n; i++) {
    const FdHistoryChange *change =
        fd_history_get_change (open->history, direction == FD_FORWARD ? i : n - 1 - i);
    guint here = fd_open_history_get_chosen (open).first;

    if (chosen ? (direction == FD_FORWARD ? change > chosen : change < chosen)
               : (direction == FD_FORWARD) == (change->at.first > here))
      return change;
  }
  return NULL;
}

gboolean
fd_history_plot_can_go (FdHistoryPlot *self, FdDirection direction)
{
  return find_neighbor (self, direction) != NULL;
}

void
fd_history_plot_go (FdHistoryPlot *self, FdDirection direction)
{
  const FdHistoryChange *change = find_neighbor (self, direction);

  if (change)
    choose (self, change->at.last, change->at.first);
}

static gboolean
key_pressed_cb (FdHistoryPlot *self, guint key, guint code, GdkModifierType modifiers)
{
  const FdOpenHistory *open = get_open (self);

  if (open == NULL || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    return FALSE;

  guint last = open->history->points->len - 1;
  guint to = 0;
  switch (key) {
  case GDK_KEY_Left:
    to = MAX (open->cursor, 1) - 1;
    break;
  case GDK_KEY_Right:
    to = MIN (open->cursor + 1, last);
    break;
  case GDK_KEY_Home:
    break;
  case GDK_KEY_End:
    to = last;
    break;
  case GDK_KEY_Page_Up:
  case GDK_KEY_Page_Down:
    fd_history_plot_go (self, key == GDK_KEY_Page_Down ? FD_FORWARD : FD_BACK);
    return TRUE;
  case GDK_KEY_Return:
  case GDK_KEY_Delete:
    return gtk_widget_activate_action (GTK_WIDGET (self),
                                       key == GDK_KEY_Return ? "history.open" : "history.remove", NULL);
  default:
    return FALSE;
  }
  choose (self, modifiers & GDK_SHIFT_MASK ? open->anchor : to, to);
  return TRUE;
}

static void
fd_history_plot_status_changed (FdPanel *panel)
{
  FdHistoryPlot *self = FD_HISTORY_PLOT (panel);

  if (get_open (self)) {
    FdHistoryChart chart = get_chart (self);

    gtk_drawing_area_set_content_height (self->area, (int) ceil (fd_history_chart_get_height (&chart)));
  }
  gtk_widget_queue_draw (GTK_WIDGET (self->area));
}

static gboolean
fd_history_plot_grab_focus (GtkWidget *self)
{
  return gtk_widget_grab_focus (GTK_WIDGET (FD_HISTORY_PLOT (self)->area));
}

static void
fd_history_plot_class_init (FdHistoryPlotClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = fd_history_plot_grab_focus;
  FD_PANEL_CLASS (klass)->status_changed = fd_history_plot_status_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("history/fd-history-plot.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdHistoryPlot, area);
  gtk_widget_class_bind_template_callback (widget_class, drag_begin_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_update_cb);
  gtk_widget_class_bind_template_callback (widget_class, query_tooltip_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
}

static void
fd_history_plot_init (FdHistoryPlot *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->area, draw, self, NULL);
}
