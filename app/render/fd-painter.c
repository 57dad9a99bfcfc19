/* Paints frames, and the marks around them, with cairo. */

#include "render/fd-painter.h"

#include "base/fd-text.h"

#include <math.h>

#define OPAQUE 0xff000000U

/* Narrower frames are too small for a gap, or for a texture. */
#define LEAST_GAPPED_SIZE 3
#define LEAST_TEXTURED_WIDTH 6

#define BOXES_AHEAD 16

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
fd_marks_add_text (GArray *marks, const FdFrameStyle *style, FdMark mark, const char *text, double room)
{
  FdFont *font = mark.kind == FD_MARK_TEXT ? style->font : style->bold;
  double scale = mark.kind == FD_MARK_HEADLINE ? FD_HEADLINE_SCALE : 1;
  g_autofree char *printable = fd_text_printable (text);
  GString *fitted = g_string_new (printable);

  if (!fd_font_ellipsize (font, fitted, room / scale))
    g_string_truncate (fitted, 0);
  mark.width = scale * fd_font_measure (font, fitted->str);
  mark.height = round (scale * style->row_height);
  mark.text = g_string_free (fitted, FALSE);
  g_array_append_val (marks, mark);
  return mark.x + mark.width;
}

typedef struct {
  cairo_surface_t *image; /* NULL while the row is empty. */
  guint32 *pixels;
  int left, right; /* Of what is in it. */
  double y, height;
} Strip;

/* Cairo takes far longer over a rectangle than over its pixels, so each row of frames is gathered into an
 * image one pixel high, and stretched. A PDF gets true rectangles. */
typedef struct {
  cairo_t *cr;
  int width;
  GArray *rows; /* Strip */
} Strips;

static void
fill (cairo_t *cr, cairo_rectangle_t area)
{
  cairo_rectangle (cr, area.x, area.y, area.width, area.height);
  cairo_fill (cr);
}

static Strip *
get_strip (Strips *self, guint row, const cairo_rectangle_t *area)
{
  if (row >= self->rows->len)
    g_array_set_size (self->rows, row + 1);

  Strip *strip = &g_array_index (self->rows, Strip, row);
  if (strip->image == NULL) {
    cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, self->width, 1);

    *strip = (Strip){ image,       (void *) cairo_image_surface_get_data (image), self->width, 0, area->y,
                      area->height };
  }
  return strip;
}

static void
add_to_strip (Strips *self, guint row, const cairo_rectangle_t *area, FdColor color)
{
  if (cairo_surface_get_type (cairo_get_target (self->cr)) == CAIRO_SURFACE_TYPE_PDF) {
    fd_cairo_set_color (self->cr, color);
    fill (self->cr, *area);
    return;
  }

  Strip *strip = get_strip (self, row, area);
  int left = MAX ((int) area->x, 0);
  int right = MIN ((int) (area->x + area->width), self->width);

  if (strip->pixels == NULL)
    return;
  for (int x = left; x < right; x++)
    strip->pixels[x] = OPAQUE | color;
  strip->left = MIN (strip->left, left);
  strip->right = MAX (strip->right, right);
}

/* And frees them. */
static void
paint_strips (Strips *self)
{
  for (guint row = 0; row < self->rows->len; row++) {
    const Strip *strip = &g_array_index (self->rows, Strip, row);
    g_autoptr (cairo_surface_t) image = strip->image;

    if (strip->right <= strip->left)
      continue;

    cairo_surface_mark_dirty (image);
    cairo_set_source_surface (self->cr, image, 0, strip->y);
    cairo_pattern_set_extend (cairo_get_source (self->cr), CAIRO_EXTEND_REPEAT);
    cairo_pattern_set_filter (cairo_get_source (self->cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle (self->cr, strip->left, strip->y, strip->right - strip->left, strip->height);
    cairo_fill (self->cr);
  }
  g_array_unref (self->rows);
}

FdRows
fd_rows_new (const FdFrameStyle *style, const FdGraph *graph, double height, double scroll)
{
  if (graph->root_at_bottom)
    return (FdRows){ round (height - style->row_height + scroll), -1, height, style->row_height };
  return (FdRows){ round (-scroll), 1, height, style->row_height };
}

cairo_rectangle_t
fd_box_rectangle (const FdBox *box, const FdRows *rows)
{
  int left = fd_round_edge (box->left);
  int width = MAX (fd_round_edge (box->right) - left, 1);

  return (cairo_rectangle_t){ left, fd_rows_get_y (rows, box->row),
                              width - (width >= LEAST_GAPPED_SIZE && box->n_stays <= 1),
                              rows->row_height - (rows->row_height >= LEAST_GAPPED_SIZE) };
}

cairo_rectangle_t
fd_box_bar_rectangle (const FdBox *box, const FdRows *rows)
{
  cairo_rectangle_t frame = fd_box_rectangle (box, rows);
  double width = fmin (ceil ((double) (box->bar_right - box->bar_left)), frame.width);

  return (cairo_rectangle_t){ fmin (fd_round_edge (box->bar_left), frame.x + frame.width - width),
                              frame.y + frame.height - FD_BAR_HEIGHT, width, FD_BAR_HEIGHT };
}

/* Dots for what is new, and stripes for what was removed. */
static void
set_texture (cairo_t *cr, const FdPalette *palette, FdTexture texture)
{
  const double size = FD_TEXTURE_SIZE;
  g_autoptr (cairo_surface_t) tile = cairo_surface_create_similar (
      cairo_get_target (cr), CAIRO_CONTENT_COLOR_ALPHA, FD_TEXTURE_SIZE, FD_TEXTURE_SIZE);
  g_autoptr (cairo_t) pen = cairo_create (tile);

  for (int i = 0; i < 2; i++) {
    double shift = i * size;

    cairo_new_sub_path (pen);
    if (texture == FD_TEXTURE_NEW) {
      cairo_arc (pen, size / 4 + shift / 2, size / 4 + shift / 2, 1.3, 0, 2 * G_PI);
    } else {
      cairo_move_to (pen, shift - 1, 0);
      cairo_rel_line_to (pen, 3, 0);
      cairo_rel_line_to (pen, -2 * size, 2 * size);
      cairo_rel_line_to (pen, -3, 0);
    }
  }
  if (texture == FD_TEXTURE_REMOVED)
    cairo_rectangle (pen, size - 1, size - 1, 1, 1);
  cairo_clip (pen);
  fd_cairo_set_color (pen, palette->background);
  cairo_paint_with_alpha (pen, FD_TEXTURE_OPACITY);

  cairo_set_source_surface (cr, tile, 0, 0);
  cairo_pattern_set_extend (cairo_get_source (cr), CAIRO_EXTEND_REPEAT);
}

typedef struct {
  const FdBox *box;
  cairo_rectangle_t area;
  FdColor color;
} Shown;

typedef struct {
  const FdFrameStyle *style;
  const FdGraph *graph;
  FdColor *by_function; /* 0 where not yet known. NULL where each frame is colored by its own change. */
} Colors;

static FdColor
color_of (const Colors *self, FdId node)
{
  if (self->by_function == NULL)
    return fd_frame_style_shown_color (self->style, self->graph, node);

  FdColor *color = &self->by_function[self->graph->analysis->tree->shape->function[node]];
  if (*color == 0)
    *color = fd_frame_style_shown_color (self->style, self->graph, node);
  return *color;
}

/* A chart's frames lie all over the tree, so each would wait for memory if it were not asked for early. */
G_ALWAYS_INLINE static inline void
prefetch_values (const FdAnalysis *analysis, FdValueKind kind, FdId node)
{
  for (FdSide side = 0; side < analysis->tree->n_sides; side++)
    __builtin_prefetch (&(kind == FD_SELF ? analysis->tree->self : analysis->tree->total)[side][node]);
  if (analysis->roles)
    __builtin_prefetch (&analysis->roles[node]);
}

/* Returns the frames that are wide enough for more than a color. */
static GArray *
paint_colors (cairo_t *cr, FdFrameStyle *style, const FdGraph *graph, const FdLayout *layout,
              const FdRows *rows)
{
  guint n_functions = fd_function_index_size (graph->analysis->tree->shape->index);
  g_autofree FdColor *by_function = fd_graph_shows_change (graph) ? NULL : g_new0 (FdColor, n_functions);
  Strips strips = { cr, (int) (fd_layout_pane_left (layout, layout->n_panes - 1) + layout->pane_width),
                    g_array_new (FALSE, TRUE, sizeof (Strip)) };
  Colors colors = { style, graph, by_function };
  GArray *wide = g_array_new (FALSE, FALSE, sizeof (Shown));

  for (guint i = 0; i < layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (layout, i);
    Shown shown = { box, fd_box_rectangle (box, rows), 0 };

    if (by_function == NULL && i + BOXES_AHEAD < layout->boxes->len)
      prefetch_values (graph->analysis, graph->color_by, box[BOXES_AHEAD].node);
    if (shown.area.y >= rows->height || shown.area.y + shown.area.height <= 0)
      continue;

    shown.color = color_of (&colors, box->node);
    add_to_strip (&strips, box->row, &shown.area, shown.color);
    if (shown.area.width >= LEAST_TEXTURED_WIDTH && rows->row_height >= style->row_height)
      g_array_append_val (wide, shown);
  }
  paint_strips (&strips);
  return wide;
}

static void
paint_texture (cairo_t *cr, const FdFrameStyle *style, const FdGraph *graph, const GArray *wide,
               FdTexture texture)
{
  set_texture (cr, style->palette, texture);
  for (guint i = 0; i < wide->len; i++) {
    const Shown *shown = &g_array_index (wide, Shown, i);

    if (fd_frame_texture (graph, shown->box->node) == texture)
      fill (cr, shown->area);
  }
}

static void
paint_bars (cairo_t *cr, const FdFrameStyle *style, const FdGraph *graph, const GArray *wide,
            const FdRows *rows)
{
  for (guint i = 0; i < wide->len; i++) {
    const Shown *shown = &g_array_index (wide, Shown, i);

    if (shown->box->bar_right > shown->box->bar_left) {
      fd_cairo_set_color (cr, fd_frame_style_bar_color (style, graph, shown->box->node));
      fill (cr, fd_box_bar_rectangle (shown->box, rows));
    }
  }
}

static void
fill_behind (cairo_t *cr, cairo_rectangle_t frame, double x, double width)
{
  const double rim = 2;

  if (width > 0)
    fill (cr, (cairo_rectangle_t){ x - rim, frame.y + rim, ceil (width) + 2 * rim, frame.height - 2 * rim });
}

static void
paint_label (cairo_t *cr, FdFrameStyle *style, const FdGraph *graph, const Shown *shown)
{
  cairo_rectangle_t area = shown->area;
  double middle = area.y + area.height / 2;

  if (!fd_frame_style_label (style, graph, shown->box, area.width))
    return;

  double tag_x =
      round (area.x + area.width - FD_LABEL_PADDING - fd_font_measure (style->bold, style->tag->str));

  /* Text is hard to read on a texture. */
  if (fd_frame_texture (graph, shown->box->node) != FD_TEXTURE_NONE) {
    fd_cairo_set_color (cr, shown->color);
    fill_behind (cr, area, area.x + FD_LABEL_PADDING, fd_font_measure (style->name_font, style->name->str));
    fill_behind (cr, area, tag_x, fd_font_measure (style->bold, style->tag->str));
  }
  fd_cairo_set_color (cr, fd_palette_ink (style->palette, shown->color));
  fd_font_draw (style->name_font, cr, style->name->str, area.x + FD_LABEL_PADDING, middle);
  fd_font_draw (style->bold, cr, style->tag->str, tag_x, middle);
}

void
fd_paint_frames (cairo_t *cr, FdFrameStyle *style, const FdGraph *graph, const FdLayout *layout,
                 const FdRows *rows)
{
  g_autoptr (GArray) wide = paint_colors (cr, style, graph, layout, rows);

  paint_texture (cr, style, graph, wide, FD_TEXTURE_NEW);
  paint_texture (cr, style, graph, wide, FD_TEXTURE_REMOVED);
  paint_bars (cr, style, graph, wide, rows);
  for (guint i = 0; i < wide->len; i++)
    paint_label (cr, style, graph, &g_array_index (wide, Shown, i));
}

static void
paint_text (cairo_t *cr, FdFrameStyle *style, const FdMark *mark)
{
  double scale = mark->kind == FD_MARK_HEADLINE ? FD_HEADLINE_SCALE : 1;

  cairo_save (cr);
  cairo_scale (cr, scale, scale);
  fd_font_draw (mark->kind == FD_MARK_TEXT ? style->font : style->bold, cr, mark->text, mark->x / scale,
                (mark->y + mark->height / 2) / scale);
  cairo_restore (cr);
}

void
fd_paint_marks (cairo_t *cr, FdFrameStyle *style, const GArray *marks)
{
  for (guint i = 0; i < marks->len; i++) {
    const FdMark *mark = fd_marks_get (marks, i);
    cairo_rectangle_t area = { mark->x, mark->y, mark->width, mark->height };

    fd_cairo_set_color (cr, mark->color);
    if (mark->kind == FD_MARK_SWATCH)
      fill (cr, area);
    else
      paint_text (cr, style, mark);

    if (mark->texture != FD_TEXTURE_NONE) {
      set_texture (cr, style->palette, mark->texture);
      fill (cr, area);
    }
  }
}
