/* Draws a benchmark's history, for the window and as a picture. */

#include "history/fd-history-chart.h"

#include "base/fd-atomic-file.h"
#include "base/fd-error.h"
#include "history/fd-history-report.h"
#include "render/fd-font.h"
#include "render/fd-picture.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 16.0
#define WIDEST_LABEL 170.0
#define GROWTH_WIDTH 64.0
#define LINE_HEIGHT 20.0
#define TOTAL_HEIGHT 150.0
#define LANE_HEIGHT 36.0
#define MOST_LANES 6
#define MOST_CAPTION_ROWS 2
#define WIDEST_CAPTION 340.0
#define LEAST_ROOM_FOR_DOTS 6

/* A lane spans at least this part of its highest value, so that noise is not blown up to look like a change.
 */
#define LEAST_RANGE 0.2

#define PICTURE_WIDTH 1200
#define TITLE_HEIGHT 44

typedef struct {
  const FdHistoryChart *chart;
  cairo_t *cr;
  PangoLayout *layout;
} Pen;

/* A series and where it is drawn. */
typedef struct {
  const double *values;
  double top, height;
  double low, high;
} Lane;

/* `align` is 0 for a text that begins at `x`, and 1 for one that ends there. Returns its width. */
static double
draw_text (const Pen *pen, const char *text, FdColor color, double x, double middle, double room,
           double align)
{
  int width = 0;
  int height = 0;

  pango_layout_set_width (pen->layout, (int) (fmax (room, 1) * PANGO_SCALE));
  pango_layout_set_text (pen->layout, text, -1);
  pango_layout_get_pixel_size (pen->layout, &width, &height);
  fd_cairo_set_color (pen->cr, color);
  cairo_move_to (pen->cr, round (x - align * width), round (middle - height / 2.0));
  pango_cairo_show_layout (pen->cr, pen->layout);
  cairo_new_path (pen->cr);
  return width;
}

static double
get_left (const FdHistoryChart *self)
{
  return MARGIN + fmin (WIDEST_LABEL, self->width / 4);
}

static double
get_right (const FdHistoryChart *self)
{
  return self->width - MARGIN - GROWTH_WIDTH;
}

double
fd_history_chart_get_x (const FdHistoryChart *self, guint point)
{
  guint n = self->history->points->len;

  return get_left (self) + (get_right (self) - get_left (self)) * (n > 1 ? point / (n - 1.0) : 0.5);
}

static gboolean
is_same_function (gconstpointer a, gconstpointer b)
{
  return g_str_equal (((const FdFinding *) a)->name, ((const FdFinding *) b)->name);
}

/* The largest finding of each change comes first, then the second largest, and so on. */
static GPtrArray *
list_functions (const FdHistory *history)
{
  GPtrArray *findings = g_ptr_array_new ();

  for (guint rank = 0; rank < MOST_LANES; rank++) {
    for (guint i = 0; i < history->changes->len && findings->len < MOST_LANES; i++) {
      GArray *found = fd_history_get_change (history, i)->analysis->verdict->findings;
      FdFinding *finding = rank < found->len ? &g_array_index (found, FdFinding, rank) : NULL;

      if (finding && fd_history_get_costs (history, finding->name, finding->kind) &&
          !g_ptr_array_find_with_equal_func (findings, finding, is_same_function, NULL))
        g_ptr_array_add (findings, finding);
    }
  }
  return findings;
}

static double
get_top (const FdHistoryChart *self)
{
  return LINE_HEIGHT * (MIN (self->history->changes->len, MOST_CAPTION_ROWS) + 0.75);
}

double
fd_history_chart_get_height (const FdHistoryChart *self)
{
  g_autoptr (GPtrArray) functions = list_functions (self->history);

  return get_top (self) + TOTAL_HEIGHT + LANE_HEIGHT * functions->len + 2 * LINE_HEIGHT;
}

static Lane
make_lane (guint n_points, const double *values, double top, double height)
{
  Lane lane = { values, top, height, HUGE_VAL, 0 };

  for (guint p = 0; p < n_points; p++) {
    lane.low = fmin (lane.low, values[p]);
    lane.high = fmax (lane.high, values[p]);
  }

  double slack = fmax (LEAST_RANGE * lane.high - (lane.high - lane.low), 0) / 2;
  lane.low -= slack;
  lane.high += slack;
  return lane;
}

static double
get_y (const Lane *lane, double value)
{
  return lane->top + lane->height * (lane->high - value) / fmax (lane->high - lane->low, (double) G_MINFLOAT);
}

static void
draw_dot (const Pen *pen, const Lane *lane, guint point, double radius)
{
  cairo_arc (pen->cr, fd_history_chart_get_x (pen->chart, point), get_y (lane, lane->values[point]), radius,
             0, 2 * G_PI);
  cairo_fill (pen->cr);
}

static void
draw_line (const Pen *pen, const Lane *lane, FdColor color)
{
  fd_cairo_set_color (pen->cr, color);
  for (guint p = 0; p < pen->chart->history->points->len; p++)
    cairo_line_to (pen->cr, fd_history_chart_get_x (pen->chart, p), get_y (lane, lane->values[p]));
  cairo_stroke (pen->cr);
}

static FdColor
color_of (const FdPalette *palette, gboolean is_slower)
{
  return is_slower ? palette->slower_text : palette->faster_text;
}

/* Captions take turns in their rows, and each ends above its change or else begins there. */
static void
draw_changes (const Pen *pen, const Lane *lane)
{
  const FdHistory *history = pen->chart->history;
  double taken[MOST_CAPTION_ROWS] = { MARGIN, MARGIN };

  for (guint i = 0; i < history->changes->len; i++) {
    const FdHistoryChange *change = fd_history_get_change (history, i);
    guint row = i % MOST_CAPTION_ROWS;
    double x = fd_history_chart_get_x (pen->chart, change->at.first);
    double next = i + MOST_CAPTION_ROWS < history->changes->len
                      ? fd_history_chart_get_x (
                            pen->chart, fd_history_get_change (history, i + MOST_CAPTION_ROWS)->at.first)
                      : pen->chart->width - MARGIN;
    gboolean is_slower = fd_history_change_get_growth (change) > 0;
    g_autofree char *growth = fd_format_growth (1, 1 + fd_history_change_get_growth (change));
    g_autofree char *place = fd_history_describe_place (history, change);
    g_autofree char *caption = g_strdup_printf ("%s %s  %s", is_slower ? "▲" : "▼", growth, place);
    gboolean ends_here = x - taken[row] > next - x;
    double room = fmin (ends_here ? x - taken[row] : next - x - MARGIN, WIDEST_CAPTION);
    FdColor color = color_of (pen->chart->palette, is_slower);

    if (room >= GROWTH_WIDTH)
      taken[row] =
          x + MARGIN +
          draw_text (pen, caption, color, x, LINE_HEIGHT * (row + 0.5), room, ends_here) * !ends_here;
    fd_cairo_set_color (pen->cr, color);
    draw_dot (pen, lane, change->at.first, 5);
  }
}

static void
draw_total (const Pen *pen)
{
  const FdHistoryChart *chart = pen->chart;
  guint n = chart->history->points->len;
  g_autofree double *totals = g_new (double, n);

  for (guint p = 0; p < n; p++)
    totals[p] = fd_history_get_point (chart->history, p)->total;

  Lane lane = make_lane (n, totals, get_top (chart), TOTAL_HEIGHT - LINE_HEIGHT);
  for (guint i = 0; i < 3; i++) {
    double value = lane.low + (lane.high - lane.low) * i / 2;
    g_autofree char *text = fd_format_value (value, fd_history_get_point (chart->history, 0)->unit);

    draw_text (pen, text, chart->palette->dim_text, get_left (chart) - MARGIN / 2, get_y (&lane, value),
               GROWTH_WIDTH, 1);
    fd_cairo_set_color (pen->cr, chart->palette->unchanged);
    cairo_rectangle (pen->cr, get_left (chart), round (get_y (&lane, value)),
                     get_right (chart) - get_left (chart), 1);
    cairo_fill (pen->cr);
  }
  draw_text (pen, _ ("Whole run"), chart->palette->text, MARGIN, lane.top + lane.height / 4,
             get_left (chart) - 2 * MARGIN, 0);
  draw_line (pen, &lane, chart->palette->dim_text);
  for (guint p = 0; n * LEAST_ROOM_FOR_DOTS < get_right (chart) - get_left (chart) && p < n; p++)
    draw_dot (pen, &lane, p, 2.5);
  draw_changes (pen, &lane);
}

static double
draw_functions (const Pen *pen, double top)
{
  const FdHistoryChart *chart = pen->chart;
  g_autoptr (GPtrArray) functions = list_functions (chart->history);

  for (guint i = 0; i < functions->len; i++, top += LANE_HEIGHT) {
    const FdFinding *finding = functions->pdata[i];
    Lane lane = make_lane (chart->history->points->len,
                           fd_history_get_costs (chart->history, finding->name, finding->kind),
                           top + LANE_HEIGHT / 6, LANE_HEIGHT * 2 / 3);
    g_autofree char *name =
        fd_name_in_sentence (&(FdFunction){ finding->name, "", "", "", FD_FUNCTION_NATIVE });
    g_autofree char *growth = fd_finding_format_growth (finding);
    FdColor color = color_of (pen->chart->palette, finding->is_slower);

    draw_text (pen, name, chart->palette->text, MARGIN, top + LANE_HEIGHT / 2,
               get_left (chart) - 1.5 * MARGIN, 0);
    draw_text (pen, growth, color, chart->width - MARGIN, top + LANE_HEIGHT / 2, GROWTH_WIDTH, 1);
    draw_line (pen, &lane, color);
  }
  return top;
}

static void
draw_ends (const Pen *pen, double middle)
{
  const FdHistoryChart *chart = pen->chart;
  g_autofree char *first = fd_history_label_point_with_day (chart->history, 0);
  g_autofree char *last = fd_history_label_point_with_day (chart->history, chart->history->points->len - 1);

  draw_text (pen, first, chart->palette->dim_text, get_left (chart), middle, WIDEST_LABEL, 0);
  draw_text (pen, last, chart->palette->dim_text, get_right (chart), middle, WIDEST_LABEL, 1);
}

static Pen
pen_new (const FdHistoryChart *chart, cairo_t *cr, const char *font)
{
  g_autoptr (PangoFontDescription) description = pango_font_description_from_string (font);
  Pen pen = { chart, cr, pango_cairo_create_layout (cr) };

  pango_layout_set_font_description (pen.layout, description);
  pango_layout_set_ellipsize (pen.layout, PANGO_ELLIPSIZE_END);
  return pen;
}

void
fd_history_chart_paint (const FdHistoryChart *self, cairo_t *cr)
{
  Pen pen = pen_new (self, cr, self->font);

  if (self->chosen) {
    double left = fd_history_chart_get_x (self, self->chosen->last);

    fd_cairo_set_color (cr, fd_color_mix (self->palette->background, self->palette->text, 0.08));
    cairo_rectangle (cr, left - 4, get_top (self) - 8,
                     fd_history_chart_get_x (self, self->chosen->first) - left + 8,
                     fd_history_chart_get_height (self) - get_top (self) - 1.5 * LINE_HEIGHT);
    cairo_fill (cr);
  }
  cairo_set_line_width (cr, 1.5);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  draw_total (&pen);
  draw_ends (&pen, draw_functions (&pen, get_top (self) + TOTAL_HEIGHT) + LINE_HEIGHT / 2);
  g_object_unref (pen.layout);
}

void
fd_history_paint_sparkline (const GPtrArray *points, double growth, const FdPalette *palette, cairo_t *cr,
                            double width, double height)
{
  const FdLibraryEntry *newest = points->pdata[points->len - 1];
  g_autofree double *totals = g_new (double, points->len);
  guint n = 0;

  for (guint p = 0; p < points->len; p++)
    if (g_str_equal (((FdLibraryEntry *) points->pdata[p])->metric, newest->metric))
      totals[n++] = ((FdLibraryEntry *) points->pdata[p])->total;

  Lane lane = make_lane (n, totals, 1, height - 2);
  for (guint p = 0; n > 1 && p < n; p++)
    cairo_line_to (cr, width * p / (n - 1), get_y (&lane, totals[p]));
  fd_cairo_set_color (cr, fabs (growth) > 0 ? color_of (palette, growth > 0) : palette->dim_text);
  cairo_set_line_width (cr, 1.5);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke (cr);
}

/* Pictures */

static void
paint_page (cairo_t *cr, gconstpointer data)
{
  const FdHistoryChart *chart = data;
  Pen pen = pen_new (chart, cr, "sans-serif bold 18px");
  g_autofree char *headline = fd_history_dup_headline (chart->history);

  fd_cairo_set_color (cr, chart->palette->background);
  cairo_paint (cr);
  draw_text (&pen, headline, chart->palette->text, MARGIN, TITLE_HEIGHT / 2.0, chart->width - 2 * MARGIN, 0);
  cairo_translate (cr, 0, TITLE_HEIGHT);
  fd_history_chart_paint (chart, cr);
  g_object_unref (pen.layout);
}

gboolean
fd_history_write_picture (const FdHistory *history, const char *path, GError **error)
{
  FdHistoryChart chart = { history, fd_palette_get (FALSE, FALSE), "sans-serif 13px", PICTURE_WIDTH, NULL };
  g_autofree char *name = g_ascii_strdown (path, -1);
  g_autofree char *title = fd_history_dup_headline (history);
  FdPicture picture = {
    paint_page, &chart, title, PICTURE_WIDTH, TITLE_HEIGHT + ceil (fd_history_chart_get_height (&chart)), 1
  };
  FdWriteFunc write = g_str_has_suffix (name, ".png")   ? fd_picture_write_png
                      : g_str_has_suffix (name, ".svg") ? fd_picture_write_svg
                      : g_str_has_suffix (name, ".pdf") ? fd_picture_write_pdf
                                                        : NULL;

  return write ? fd_write_atomically (path, write, &picture, error)
               : fd_fail (error, FD_ERROR_USAGE, _ ("a history is written as .svg, .png or .pdf"));
}
