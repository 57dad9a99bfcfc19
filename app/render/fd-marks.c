#include "render/fd-marks.h"

#include "base/fd-text.h"

static void
clear_mark (gpointer mark)
{
  g_free (((FdMark *) mark)->text);
}

GArray *
fd_marks_new (void)
{
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (FdMark));

  g_array_set_clear_func (marks, clear_mark);
  return marks;
}

double
fd_marks_add_swatch (GArray *marks, FdMark swatch)
{
  g_array_append_val (marks, swatch);
  return swatch.x + swatch.width;
}

double
fd_marks_add_text (GArray *marks, const FdFrameStyle *style, FdMark place, const char *text, double room)
{
  FdFont *font = place.kind == FD_MARK_BOLD_TEXT ? style->bold : style->font;
  g_autofree char *printable = fd_text_printable (text);
  GString *fitted = g_string_new (printable);

  if (!fd_font_ellipsize (font, fitted, room))
    g_string_truncate (fitted, 0);
  place.width = fd_font_measure (font, fitted->str);
  place.height = style->row_height;
  place.text = g_string_free (fitted, FALSE);
  g_array_append_val (marks, place);
  return place.x + place.width;
}
