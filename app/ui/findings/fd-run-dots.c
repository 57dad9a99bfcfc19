/* One dot for each run along a line: rings for Before, and discs for After, which the style classes
 * "slower" and "faster" color. */

#include "ui/findings/fd-run-dots.h"

#include "ui/fd-theme.h"
#include "verdict/fd-verdict-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define RADIUS 4.0
#define HEIGHT 20
#define RING_WIDTH 1.5
#define LINE_OPACITY 0.3
#define DISC_OPACITY 0.75

/* The line spans at least this part of the largest value, so that runs that agree look close. */
#define LEAST_SPAN 0.3

struct _FdRunDots {
  GtkWidget parent_instance;

  double *places; /* From 0 to 1 along the line. */
  guint n_runs;
  guint n_before;
};

G_DEFINE_FINAL_TYPE (FdRunDots, fd_run_dots, GTK_TYPE_WIDGET)

static void
place_runs (FdRunDots *self, const double *values)
{
  double low = values[0];
  double high = values[0];

  for (guint r = 1; r < self->n_runs; r++) {
    low = fmin (low, values[r]);
    high = fmax (high, values[r]);
  }

  double span = fmax (high - low, LEAST_SPAN * fabs (high));
  self->places = g_renew (double, self->places, self->n_runs);
  for (guint r = 0; r < self->n_runs; r++)
    self->places[r] = 0.5 + (span > 0 ? (values[r] - (low + high) / 2) / span : 0);
}

void
fd_run_dots_set_values (FdRunDots *self, const FdVerdict *verdict, const double *values)
{
  g_autofree char *before = fd_verdict_format_runs (verdict, values, FD_BEFORE);
  g_autofree char *after = fd_verdict_format_runs (verdict, values, FD_AFTER);
  g_autofree char *text = g_strdup_printf (_ ("○ Before: %s\n● After: %s"), before, after);

  self->n_runs = verdict->n_used[FD_BEFORE] + verdict->n_used[FD_AFTER];
  self->n_before = verdict->n_used[FD_BEFORE];
  place_runs (self, values);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), text);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
use_color (cairo_t *cr, FdColor color, double opacity)
{
  cairo_set_source_rgba (cr, (color >> 16) / 255.0, (color >> 8 & 0xff) / 255.0, (color & 0xff) / 255.0,
                         opacity);
}

static FdColor
color_of_after (GtkWidget *widget, const FdPalette *palette)
{
  if (gtk_widget_has_css_class (widget, "slower"))
    return palette->slower_text;
  return gtk_widget_has_css_class (widget, "faster") ? palette->faster_text : palette->text;
}

static void
fd_run_dots_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FdRunDots *self = FD_RUN_DOTS (widget);
  const FdPalette *palette = fd_theme_get_style (widget)->palette;
  graphene_rect_t area = GRAPHENE_RECT_INIT (0, 0, (float) gtk_widget_get_width (widget),
                                             (float) gtk_widget_get_height (widget));
  double margin = RADIUS + RING_WIDTH;
  double length = gtk_widget_get_width (widget) - 2 * margin;
  double y = floor (gtk_widget_get_height (widget) / 2.0) + 0.5;

  if (self->n_runs == 0)
    return;

  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &area);
  use_color (cr, palette->dim_text, LINE_OPACITY);
  cairo_rectangle (cr, margin, y - 0.5, length, 1);
  cairo_fill (cr);

  cairo_set_line_width (cr, RING_WIDTH);
  for (guint r = 0; r < self->n_runs; r++) {
    gboolean is_before = r < self->n_before;

    cairo_arc (cr, margin + length * self->places[r], y, RADIUS, 0, 2 * G_PI);
    use_color (cr, is_before ? palette->dim_text : color_of_after (widget, palette), DISC_OPACITY);
    (is_before ? cairo_stroke : cairo_fill) (cr);
  }
  cairo_destroy (cr);
}

static void
fd_run_dots_finalize (GObject *object)
{
  g_free (FD_RUN_DOTS (object)->places);

  G_OBJECT_CLASS (fd_run_dots_parent_class)->finalize (object);
}

static void
fd_run_dots_class_init (FdRunDotsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fd_run_dots_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = fd_run_dots_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fd_run_dots_init (FdRunDots *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, HEIGHT);
}
