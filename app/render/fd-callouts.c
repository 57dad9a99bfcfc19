/* Puts a culprit's name near its frame, where the frame is too narrow to hold it. */

#include "render/fd-callouts.h"

#include "model/fd-short-name.h"

#include <math.h>

/* More would hide the graph. */
#define MOST_CALLOUTS 5
#define LONGEST_NAME 28

/* In rows, and the pixels of other frames that a callout may hide to be one row nearer. */
#define LONGEST_LINE 6
#define COST_OF_A_ROW 4

/* In font sizes. A frame this wide shows enough of any name. */
#define LEGIBLE_WIDTH 7

static double
width_of (const FdBox *box)
{
  return (double) (box->right - box->left);
}

static gboolean
is_culprit (const FdGraph *graph, const FdBox *box)
{
  return fd_analysis_role (graph->analysis, box->node) == FD_ROLE_CULPRIT && width_of (box) >= 1;
}

static int
widest_first (gconstpointer a, gconstpointer b)
{
  return (width_of (a) < width_of (b)) - (width_of (a) > width_of (b));
}

/* The widest box of each function that the verdict names. */
static GArray *
list_culprits (const FdGraph *graph, const FdLayout *layout)
{
  const FdId *functions = graph->analysis->tree->shape->function;
  GArray *widest = g_array_new (FALSE, FALSE, sizeof (FdBox));

  for (guint i = 0; i < layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (layout, i);
    guint known = 0;

    if (!is_culprit (graph, box))
      continue;
    while (known < widest->len &&
           functions[g_array_index (widest, FdBox, known).node] != functions[box->node])
      known++;
    if (known == widest->len)
      g_array_append_vals (widest, box, 1);
    else if (width_of (box) > width_of (&g_array_index (widest, FdBox, known)))
      g_array_index (widest, FdBox, known) = *box;
  }
  g_array_sort (widest, widest_first);
  return widest;
}

static gboolean
is_legible (FdFrameStyle *style, const FdGraph *graph, const FdBox *box)
{
  return width_of (box) >= LEGIBLE_WIDTH * style->font_size ||
         (fd_frame_style_label (style, graph, box, width_of (box)) &&
          !g_str_has_suffix (style->name->str, "…"));
}

static double
overlap (const FdBox *first, const FdBox *second)
{
  return first->row == second->row
             ? fmax (0, MIN (fd_round_edge (first->right), fd_round_edge (second->right)) -
                            MAX (fd_round_edge (first->left), fd_round_edge (second->left)))
             : 0;
}

typedef struct {
  const FdLayout *layout;
  guint n_rows;
  GArray *kept_clear; /* FdBox: the culprits, and the callouts so far with their lines. */
} Placer;

static gboolean
is_free (const Placer *self, FdBox place)
{
  double pane_left = fd_layout_pane_left (self->layout, place.pane);

  for (guint i = 0; i < self->kept_clear->len; i++)
    if (overlap (&place, &g_array_index (self->kept_clear, FdBox, i)) > 0)
      return FALSE;
  return (double) place.left >= pane_left && (double) place.right <= pane_left + self->layout->pane_width &&
         place.row < self->n_rows;
}

static double
measure_hidden (const FdLayout *layout, const FdBox *place)
{
  double hidden = 0;

  for (guint i = 0; i < layout->boxes->len; i++)
    hidden += overlap (place, fd_layout_get_box (layout, i));
  return hidden;
}

/* Where the line from a frame to its callout crosses a row. */
static FdBox
place_line (const FdBox *frame, guint row)
{
  float left = floorf ((frame->left + frame->right - 1) / 2);

  return (FdBox){ left, left + 1, frame->node, row & G_MAXINT32, .pane = frame->pane };
}

/* Beside the frame, or at the end of a line some rows further from the root: wherever it hides least. In the
 * very next row it would pass for a callee. FALSE if there is no room. */
static gboolean
place_callout (const Placer *self, const FdBox *frame, float width, FdBox *best)
{
  double pane_right = fd_layout_pane_left (self->layout, frame->pane) + self->layout->pane_width;
  double least = HUGE_VAL;

  for (guint step = 0; step <= LONGEST_LINE && least > step * COST_OF_A_ROW; step++) {
    FdBox line = place_line (frame, frame->row + step);
    float hanging = (double) (line.left + width) <= pane_right ? line.left : line.right + 1 - width;
    float lefts[] = { step > 0 ? hanging : frame->left - width, frame->right };

    if (step > 0 && !is_free (self, line))
      break;
    for (guint i = 0; step != 1 && i < (step > 0 ? 1 : G_N_ELEMENTS (lefts)); i++) {
      FdBox place = { lefts[i], lefts[i] + width, frame->node, line.row, .pane = frame->pane };
      double cost =
          is_free (self, place) ? measure_hidden (self->layout, &place) + step * COST_OF_A_ROW : HUGE_VAL;

      if (cost < least) {
        least = cost;
        *best = place;
      }
    }
  }
  return isfinite (least);
}

/* Callouts hang to the right of their lines, so in this order none is in the way of the next one's line. */
static int
rightmost_first (const void *a, const void *b)
{
  return (((const FdBox *) a)->left < ((const FdBox *) b)->left) -
         (((const FdBox *) a)->left > ((const FdBox *) b)->left);
}

static void
add_swatch (GArray *marks, cairo_rectangle_t area, double inset, FdColor color)
{
  fd_marks_add_swatch (marks, (FdMark){ FD_MARK_SWATCH, area.x + inset, area.y + inset,
                                        area.width - 2 * inset, area.height - 2 * inset, .color = color });
}

void
fd_callouts_add (GArray *marks, FdFrameStyle *style, const FdGraph *graph, const FdLayout *layout,
                 const FdRows *rows, guint n_rows, double left)
{
  if (!fd_graph_shows_change (graph) || layout->bands || graph->search)
    return;

  g_autoptr (GArray) culprits = list_culprits (graph, layout);
  Placer placer = { layout, n_rows, culprits };
  guint n = MIN (culprits->len, MOST_CALLOUTS);

  if (n > 1)
    qsort (culprits->data, n, sizeof (FdBox), rightmost_first);
  for (guint i = 0; i < n; i++) {
    FdBox frame = g_array_index (culprits, FdBox, i), place = frame;
    FdColor color = fd_frame_style_color (style, graph, frame.node);
    g_autofree char *name = fd_fit_name (fd_frame_name (graph, frame.pane, frame.node), LONGEST_NAME);
    float width = (float) ceil (fd_font_measure (style->bold, name)) + 2 * FD_LABEL_PADDING + 1;

    if (is_legible (style, graph, &frame) || !place_callout (&placer, &frame, width, &place))
      continue;

    for (guint row = frame.row + 1U; row < place.row; row++) {
      FdBox line = place_line (&frame, row);

      g_array_append_val (culprits, line);
    }
    g_array_append_val (culprits, place);

    cairo_rectangle_t area = fd_box_rectangle (&place, rows);
    double from = fd_rows_get_y (rows, frame.row);
    double line_x = left + (double) place_line (&frame, 0).left;

    area.x += left;
    add_swatch (marks,
                (cairo_rectangle_t){ line_x, fmin (from, area.y) + area.height, 1,
                                     fmax (fabs (area.y - from) - area.height, 0) },
                0, color);
    add_swatch (marks, area, 0, color);
    add_swatch (marks, area, 1, style->palette->background);
    fd_marks_add_text (
        marks, style,
        (FdMark){ FD_MARK_BOLD_TEXT, area.x + FD_LABEL_PADDING, area.y, .color = style->palette->text }, name,
        area.width);
  }
}
