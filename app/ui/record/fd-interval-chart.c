/* Draws the interval of a recording's growth after each round. */

#include "ui/record/fd-interval-chart.h"

#include "base/fd-units.h"

#include <math.h>

/* In pixels. */
#define LABELS_WIDTH 52
#define MARGIN 9
#define WIDEST_STEP 28
#define WIDEST_BAR 8

/* Opacities of the text's color. */
#define AXIS 0.4
#define EARLIER 0.3

struct _FdIntervalChart {
  GtkWidget parent_instance;

  GArray *intervals;
};

G_DEFINE_FINAL_TYPE (FdIntervalChart, fd_interval_chart, GTK_TYPE_WIDGET)

void
fd_interval_chart_set (FdIntervalChart *self, const GArray *intervals)
{
  g_array_append_vals (g_array_set_size (self->intervals, 0), intervals->data, intervals->len);
  gtk_widget_set_visible (GTK_WIDGET (self), intervals->len > 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The axis always holds 0. */
static FdInterval
find_range (const GArray *intervals)
{
  FdInterval range = { 0, 0, (double) G_MINFLOAT };

  for (guint i = 0; i < intervals->len; i++) {
    range.low = fmin (range.low, g_array_index (intervals, FdInterval, i).low);
    range.high = fmax (range.high, g_array_index (intervals, FdInterval, i).high);
  }
  return range;
}

static double
y_of (GtkWidget *widget, FdInterval range, double growth)
{
  return round (MARGIN + (gtk_widget_get_height (widget) - 2 * MARGIN) * (range.high - growth) /
                             (range.high - range.low));
}

static void
fill (GtkSnapshot *snapshot, GdkRGBA color, double opacity, double x, double y, double width, double height)
{
  color.alpha *= (float) opacity;
  gtk_snapshot_append_color (snapshot, &color,
                             &GRAPHENE_RECT_INIT ((float) x, (float) y, (float) width, (float) height));
}

static void
draw_label (GtkWidget *widget, GtkSnapshot *snapshot, double growth, double y)
{
  g_autofree char *text = fd_format_growth (1, 1 + growth);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  int width = 0, height = 0;

  pango_layout_get_pixel_size (layout, &width, &height);
  gtk_snapshot_render_layout (snapshot, gtk_widget_get_style_context (widget), LABELS_WIDTH - MARGIN - width,
                              y - height / 2.0, layout);
}

static void
fd_interval_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  const GArray *intervals = FD_INTERVAL_CHART (widget)->intervals;
  FdInterval range = find_range (intervals);
  double width = gtk_widget_get_width (widget) - LABELS_WIDTH;
  double step = fmin (width / intervals->len, WIDEST_STEP);
  double bar = fmin (step * 2 / 3, WIDEST_BAR);
  double zero = y_of (widget, range, 0);
  const double ends[] = { range.low, range.high };
  GdkRGBA color;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  fill (snapshot, color, AXIS, LABELS_WIDTH, zero, width, 1);
  draw_label (widget, snapshot, 0, zero);
  for (gsize i = 0; i < G_N_ELEMENTS (ends); i++)
    if (fabs (y_of (widget, range, ends[i]) - zero) > 2 * MARGIN)
      draw_label (widget, snapshot, ends[i], y_of (widget, range, ends[i]));

  for (guint i = 0; i < intervals->len; i++) {
    const FdInterval *interval = &g_array_index (intervals, FdInterval, i);
    double x = LABELS_WIDTH + (i + 0.5) * step - bar / 2;
    double top = y_of (widget, range, interval->high);

    fill (snapshot, color, i + 1 < intervals->len ? EARLIER : 2 * EARLIER, x, top, bar,
          y_of (widget, range, interval->low) - top + 1);
    fill (snapshot, color, 1, x, y_of (widget, range, interval->growth) - 1, bar, 2);
  }
}

static void
fd_interval_chart_finalize (GObject *object)
{
  g_array_unref (FD_INTERVAL_CHART (object)->intervals);

  G_OBJECT_CLASS (fd_interval_chart_parent_class)->finalize (object);
}

/* The label beside it says the same. */
static void
fd_interval_chart_class_init (FdIntervalChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fd_interval_chart_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = fd_interval_chart_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
fd_interval_chart_init (FdIntervalChart *self)
{
  self->intervals = g_array_new (FALSE, FALSE, sizeof (FdInterval));
}
