/* The desktop's font and colors, for the widgets that draw with cairo. */

#include "ui/fd-theme.h"

#include <math.h>

/* Of the desktop's font. */
#define LABEL_SIZE 0.88
#define POINTS_PER_PIXEL 0.75

typedef struct {
  FdFrameStyle *style;
  PangoFontDescription *font;
} Theme;

static void
theme_free (gpointer data)
{
  Theme *theme = data;

  g_clear_pointer (&theme->style, fd_frame_style_free);
  g_clear_pointer (&theme->font, pango_font_description_free);
  g_free (theme);
}

static Theme *
theme_of (GtkWidget *widget)
{
  Theme *theme = g_object_get_data (G_OBJECT (widget), "fd-theme");

  if (theme == NULL) {
    theme = g_new0 (Theme, 1);
    g_object_set_data_full (G_OBJECT (widget), "fd-theme", theme, theme_free);
    g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (gtk_widget_queue_draw),
                             widget, G_CONNECT_SWAPPED);
  }
  return theme;
}

const FdPalette *
fd_theme_get_palette (void)
{
  AdwStyleManager *manager = adw_style_manager_get_default ();

  return fd_palette_get (adw_style_manager_get_dark (manager), adw_style_manager_get_high_contrast (manager));
}

FdFrameStyle *
fd_theme_get_style (gpointer widget)
{
  const PangoFontDescription *font =
      pango_context_get_font_description (gtk_widget_get_pango_context (widget));
  const FdPalette *palette = fd_theme_get_palette ();
  Theme *theme = theme_of (widget);

  if (theme->font == NULL || !pango_font_description_equal (theme->font, font)) {
    double size = pango_units_to_double (pango_font_description_get_size (font));

    size /= pango_font_description_get_size_is_absolute (font) ? 1 : POINTS_PER_PIXEL;
    g_clear_pointer (&theme->style, fd_frame_style_free);
    g_clear_pointer (&theme->font, pango_font_description_free);
    theme->font = pango_font_description_copy (font);
    theme->style =
        fd_frame_style_new (palette, pango_font_description_get_family (font), round (LABEL_SIZE * size));
  }
  theme->style->palette = palette;
  return theme->style;
}
