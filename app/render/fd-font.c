/* Measures and draws short texts quickly. */

#include "render/fd-font.h"

#include <math.h>

#define ELLIPSIS 0x2026
#define MINUS 0x2212
#define N_ASCII 128
#define N_GLYPHS (N_ASCII + 2)
#define LONGEST_RUN 512
#define FEWEST_LETTERS 2

struct FdFont {
  PangoLayout *layout;
  cairo_scaled_font_t *face;
  double baseline;
  struct {
    unsigned long index; /* 0 where the face has none. */
    double advance;
  } glyphs[N_GLYPHS];
};

static guint
slot_of (gunichar c)
{
  if (c == ELLIPSIS || c == MINUS)
    return N_ASCII + (c == MINUS);
  return c < N_ASCII ? c : 0;
}

static void
load_glyph (FdFont *self, gunichar c)
{
  char text[8] = "";
  cairo_glyph_t glyph;
  cairo_glyph_t *glyphs = &glyph;
  int n_glyphs = 1;
  cairo_text_extents_t extents;

  if (cairo_scaled_font_text_to_glyphs (self->face, 0, 0, text, g_unichar_to_utf8 (c, text), &glyphs,
                                        &n_glyphs, NULL, NULL, NULL) != CAIRO_STATUS_SUCCESS)
    return;

  cairo_scaled_font_glyph_extents (self->face, &glyph, 1, &extents);
  self->glyphs[slot_of (c)].index = glyph.index;
  self->glyphs[slot_of (c)].advance = extents.x_advance;
}

FdFont *
fd_font_new (const char *family, double size, gboolean bold)
{
  FdFont *self = g_new0 (FdFont, 1);
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  g_autoptr (PangoFontDescription) description = pango_font_description_new ();

  pango_font_description_set_family (description, family);
  pango_font_description_set_absolute_size (description, size * PANGO_SCALE);
  pango_font_description_set_weight (description, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  self->layout = pango_layout_new (context);
  g_object_unref (context);
  self->baseline = round (0.35 * size);
  pango_layout_set_font_description (self->layout, description);
  pango_layout_set_single_paragraph_mode (self->layout, TRUE);

  /* A machine with no fonts at all has no face, and Pango then draws boxes. */
  g_autoptr (PangoFont) font = pango_context_load_font (context, description);
  if (font == NULL)
    return self;

  self->face = cairo_scaled_font_reference (pango_cairo_font_get_scaled_font (PANGO_CAIRO_FONT (font)));
  for (gunichar c = ' '; c <= '~'; c++)
    load_glyph (self, c);
  load_glyph (self, ELLIPSIS);
  load_glyph (self, MINUS);
  return self;
}

void
fd_font_free (FdFont *self)
{
  g_object_unref (self->layout);
  g_clear_pointer (&self->face, cairo_scaled_font_destroy);
  g_free (self);
}

static double
measure_character (FdFont *self, const char *c)
{
  guint slot = slot_of (g_utf8_get_char (c));
  int width = 0;

  if (self->glyphs[slot].index != 0)
    return self->glyphs[slot].advance;

  pango_layout_set_text (self->layout, c, (int) (g_utf8_next_char (c) - c));
  pango_layout_get_size (self->layout, &width, NULL);
  return pango_units_to_double (width);
}

double
fd_font_measure (FdFont *self, const char *text)
{
  double width = 0;

  for (; *text; text = g_utf8_next_char (text))
    width += measure_character (self, text);
  return width;
}

gboolean
fd_font_ellipsize (FdFont *self, GString *text, double width)
{
  double ellipsis = measure_character (self, "…");
  const char *cut = text->str;
  const char *c = text->str;

  for (; *c && (width -= measure_character (self, c)) >= 0; c = g_utf8_next_char (c))
    cut = width >= ellipsis ? g_utf8_next_char (c) : cut;
  if (*c == '\0')
    return TRUE;

  g_string_append (g_string_truncate (text, (gsize) (cut - text->str)), "…");
  return g_utf8_strlen (text->str, -1) > FEWEST_LETTERS;
}

double
fd_font_get_baseline (FdFont *self)
{
  return self->baseline;
}

static void
draw_with_pango (FdFont *self, cairo_t *cr, const char *text, double x, double y)
{
  pango_layout_set_text (self->layout, text, -1);
  cairo_move_to (cr, x, y);
  pango_cairo_show_layout_line (cr, pango_layout_get_line_readonly (self->layout, 0));
  cairo_new_path (cr);
}

void
fd_font_draw (FdFont *self, cairo_t *cr, const char *text, double x, double middle_y)
{
  cairo_glyph_t run[LONGEST_RUN];
  double y = round (middle_y) + self->baseline;
  double pen = x;
  int length = 0;

  for (const char *c = text; *c; c = g_utf8_next_char (c)) {
    guint slot = slot_of (g_utf8_get_char (c));

    if (self->glyphs[slot].index == 0 || length == LONGEST_RUN) {
      draw_with_pango (self, cr, text, x, y);
      return;
    }
    run[length++] = (cairo_glyph_t){ self->glyphs[slot].index, pen, y };
    pen += self->glyphs[slot].advance;
  }
  if (length > 0) {
    cairo_set_scaled_font (cr, self->face);
    cairo_show_glyphs (cr, run, length);
  }
}

void
fd_cairo_set_color (cairo_t *cr, FdColor color)
{
  cairo_set_source_rgb (cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                        (color & 0xff) / 255.0);
}
