#include "render/detail/fd-callers-scene.h"

/* Each way, so that a picture stays within the size that cairo allows. */
#define MOST_ROWS 300U

/* Between the function and its callers or callees, in pixels. */
#define GAP 4

/* Rows count from the excerpt's root, which is not drawn. */
#define CENTER_ROW 1U

static FdBand
lay_out (const FdGraph *graph, double width, guint first_row, guint last_row)
{
  FdLayout *layout = fd_layout_new (graph, width, 1);

  fd_layout_crop (layout, first_row, last_row + 1);
  return (FdBand){ .graph = graph, .layout = layout };
}

/* Below what is there. */
static void
add_band (FdScene *scene, const FdFrameStyle *style, FdBand band, double direction)
{
  double top = scene->height + (scene->height > 0 && band.layout->n_rows > 0 ? GAP : 0);

  scene->height = top + band.layout->n_rows * style->row_height;
  band.rows = (FdRows){ .root_y = direction > 0 ? top : scene->height - style->row_height,
                        .direction = direction,
                        .height = scene->height };
  g_array_append_val (scene->bands, band);
  for (guint i = 0; i < band.layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (band.layout, i);
    FdSpot spot = { band.graph, box->node, NULL, fd_box_rectangle (box, &band.rows, style) };

    g_array_append_val (scene->spots, spot);
  }
}

static void
add_line (FdScene *scene, const FdFrameStyle *style, double y)
{
  FdMark line = { .kind = FD_MARK_SWATCH, .y = y, .width = scene->width - 1, .height = 1 };

  line.color = style->palette->text;
  fd_marks_add_swatch (scene->marks, line);
}

FdScene *
fd_callers_scene_new (const FdGraph *callers, const FdGraph *callees, const FdFrameStyle *style, double width)
{
  FdScene *scene = fd_scene_new ();

  scene->width = width;
  add_band (scene, style, lay_out (callers, width, CENTER_ROW + 1, CENTER_ROW + MOST_ROWS), -1);
  scene->focus = scene->spots->len;
  add_band (scene, style, lay_out (callees, width, CENTER_ROW, CENTER_ROW), 1);
  add_line (scene, style, scene->height - style->row_height - 1);
  add_line (scene, style, scene->height - 1);
  add_band (scene, style, lay_out (callees, width, CENTER_ROW + 1, CENTER_ROW + MOST_ROWS), 1);
  return scene;
}
