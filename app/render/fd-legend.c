/* The row that explains a graph's colors. */

#include "render/fd-legend.h"

#include "render/fd-captions.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_SHADES 41
#define SHADE_WIDTH 2
#define SWATCH_WIDTH 14
#define SMALL_GAP 6
#define LARGE_GAP 16

typedef struct {
  GArray *marks;
  const FdFrameStyle *style;
  double x, y;
  double right;
} Row;

static void
add_word (Row *row, const char *word, double gap_after)
{
  FdMark mark = { .kind = FD_MARK_TEXT, .x = row->x, .y = row->y, .color = row->style->palette->dim_text };

  row->x = ceil (fd_marks_add_text (row->marks, row->style, mark, word, HUGE_VAL)) + gap_after;
}

static void
add_swatch (Row *row, double width, FdColor color, FdTexture texture)
{
  double height = round (row->style->font_size);
  FdMark swatch = { FD_MARK_SWATCH, row->x, row->y + round ((row->style->row_height - height) / 2),
                    width,          height, color,
                    texture,        NULL };

  row->x = fd_marks_add_swatch (row->marks, swatch);
}

/* FALSE if there is no room for it. */
static gboolean
add_key (Row *row, FdColor color, FdTexture texture, const char *word)
{
  if (row->x + SWATCH_WIDTH + SMALL_GAP + fd_font_measure (row->style->font, word) > row->right)
    return FALSE;

  add_swatch (row, SWATCH_WIDTH, color, texture);
  row->x += SMALL_GAP;
  add_word (row, word, LARGE_GAP);
  return TRUE;
}

static void
add_scale (Row *row, const FdAnalysis *analysis)
{
  add_word (row, fd_name_direction (analysis, FALSE), SMALL_GAP);
  for (int i = 0; i < N_SHADES; i++)
    add_swatch (row, SHADE_WIDTH, fd_palette_change (row->style->palette, 2.0 * i / (N_SHADES - 1) - 1),
                FD_TEXTURE_NONE);
  row->x += SMALL_GAP;
  add_word (row, fd_name_direction (analysis, TRUE), LARGE_GAP);
}

static void
add_roles (Row *row, const FdAnalysis *analysis)
{
  const FdPalette *palette = row->style->palette;

  add_key (row, palette->slower, FD_TEXTURE_NONE, fd_name_direction (analysis, TRUE));
  add_key (row, palette->faster, FD_TEXTURE_NONE, fd_name_direction (analysis, FALSE));
  add_key (row, palette->unchanged, FD_TEXTURE_NONE, _ ("within noise"));
  if (analysis->verdict->findings->len == 0 ||
      !add_key (row, palette->unchanged, FD_TEXTURE_NONE, _ ("through a callee")))
    return;

  FdMark bar = *fd_marks_get (row->marks, row->marks->len - 2);
  bar.y += bar.height - FD_BAR_HEIGHT;
  bar.height = FD_BAR_HEIGHT;
  bar.width /= 2;
  bar.color =
      g_array_index (analysis->verdict->findings, FdFinding, 0).is_slower ? palette->slower : palette->faster;
  fd_marks_add_swatch (row->marks, bar);
}

static void
add_changes (Row *row, const FdGraph *graph)
{
  const FdPalette *palette = row->style->palette;
  const char *kind = graph->color_by == FD_SELF ? _ ("changes in self") : _ ("changes in total");

  if (graph->analysis->roles)
    add_roles (row, graph->analysis);
  else
    add_scale (row, graph->analysis);
  if (graph->view != FD_VIEW_DIFF_BEFORE)
    add_key (row, palette->slower_soft, FD_TEXTURE_NEW, _ ("new"));
  if (graph->view != FD_VIEW_DIFF_AFTER)
    add_key (row, palette->faster_soft, FD_TEXTURE_REMOVED, _ ("removed"));
  if (row->x + fd_font_measure (row->style->font, kind) <= row->right)
    add_word (row, kind, LARGE_GAP);
}

double
fd_legend_add (GArray *marks, const FdFrameStyle *style, const FdGraph *graph, double x, double y,
               double room)
{
  Row row = { marks, style, x, y, x + room };

  if (fd_graph_shows_change (graph)) {
    add_changes (&row, graph);
  } else {
    add_key (&row, fd_palette_code (style->palette, FD_CODE_OWN), FD_TEXTURE_NONE, _ ("own code"));
    add_key (&row, fd_palette_code (style->palette, FD_CODE_LIBRARY), FD_TEXTURE_NONE,
             _ ("libraries and runtime"));
    add_key (&row, fd_palette_code (style->palette, FD_CODE_KERNEL), FD_TEXTURE_NONE, _ ("kernel"));
  }
  return MAX (row.x - LARGE_GAP - x, 0);
}
