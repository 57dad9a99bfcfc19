#include "render/time/fd-ruler.h"

#include <glib/gi18n.h>
#include <math.h>

/* Between ticks, in sizes of the font. */
#define LEAST_SPACING 8
#define LABEL_INDENT 4

char *
fd_format_moment (double time, double latest, double precision)
{
  static const char *const units[] = { "ns", "µs", "ms", "s" };
  guint unit = 0;

  while (unit + 1 < G_N_ELEMENTS (units) && latest >= pow (1000, unit + 1))
    unit++;

  int decimals = 3 * (int) unit - (int) floor (log10 (MAX (precision, 1)) + 1e-9);
  return time == 0 ? g_strdup ("0")
                   : g_strdup_printf ("%.*f %s", MAX (decimals, 0), time / pow (1000, unit), units[unit]);
}

char *
fd_format_range (const FdSideQuery *query)
{
  gint64 latest = query->to != FD_TO_THE_END ? query->to : query->from;
  gint64 precision = 1;

  if (!fd_side_query_has_range (query))
    return NULL;
  while (precision <= latest / 10 && query->from % (10 * precision) == 0 && latest % (10 * precision) == 0)
    precision *= 10;

  g_autofree char *from = fd_format_moment ((double) query->from, (double) latest, (double) precision);
  g_autofree char *to = fd_format_moment ((double) latest, (double) latest, (double) precision);
  /* Translators: a time range that lasts to the end, as in "from 1.5 s". */
  return query->to != FD_TO_THE_END ? g_strdup_printf ("%s – %s", from, to)
                                    : g_strdup_printf (_ ("from %s"), from);
}

/* 1, 2 or 5 times a power of ten. */
static double
round_step_up (double least)
{
  double power = pow (10, floor (log10 (least)));

  if (least <= 2 * power)
    return least <= power ? power : 2 * power;
  return least <= 5 * power ? 5 * power : 10 * power;
}

void
fd_ruler_add (GArray *marks, const FdFrameStyle *style, double from, double span, double x, double y,
              double width)
{
  const FdPalette *palette = style->palette;
  double step = round_step_up (MAX (1, span * LEAST_SPACING * style->font_size / MAX (width, 1)));
  double first = ceil (from / step) * step;
  FdMark tick = { .kind = FD_MARK_SWATCH,
                  .y = y + 4,
                  .width = 1,
                  .height = style->row_height - 8,
                  .color = fd_color_mix (palette->background, palette->dim_text, 0.5) };

  for (guint i = 0; i < width && first + i * step < from + span; i++) {
    double time = first + i * step;
    g_autofree char *text = fd_format_moment (time, from + span, step);

    tick.x = x + floor ((time - from) / span * width);
    fd_marks_add_swatch (marks, tick);

    FdMark place = { .kind = FD_MARK_TEXT, .x = tick.x + LABEL_INDENT, .y = y, .color = palette->dim_text };
    if (place.x + fd_font_measure (style->font, text) <= x + width)
      fd_marks_add_text (marks, style, place, text, HUGE_VAL);
  }
}
