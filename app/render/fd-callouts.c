/* Puts a culprit's name beside its frame, where the frame is too narrow to hold it. */

#include "render/fd-callouts.h"

#include "model/fd-short-name.h"

#include <math.h>

/* More would hide the graph. */
#define MOST_CALLOUTS 5
#define LONGEST_NAME 28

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

/* The width of the frames that a callout would hide. It may not hide another, or a culprit that has one. */
static double
measure_hidden (const FdLayout *layout, const GArray *kept_clear, const FdBox *callout)
{
  double pane_left = fd_layout_pane_left (layout, callout->pane);
  double hidden = 0;

  if ((double) callout->left < pane_left || (double) callout->right > pane_left + layout->pane_width)
    return HUGE_VAL;
  for (guint i = 0; i < kept_clear->len; i++)
    if (overlap (callout, &g_array_index (kept_clear, FdBox, i)) > 0)
      return HUGE_VAL;
  for (guint i = 0; i < layout->boxes->len; i++)
    hidden += overlap (callout, fd_layout_get_box (layout, i));
  return hidden;
}

static void
add_chip (GArray *marks, FdFrameStyle *style, cairo_rectangle_t area, FdColor color, const char *text)
{
  const FdPalette *palette = style->palette;

  fd_marks_add_swatch (marks,
                       (FdMark){ FD_MARK_SWATCH, area.x, area.y, area.width, area.height, .color = color });
  fd_marks_add_swatch (marks, (FdMark){ FD_MARK_SWATCH, area.x + 1, area.y + 1, area.width - 2,
                                        area.height - 2, .color = palette->background });
  fd_marks_add_text (marks, style,
                     (FdMark){ FD_MARK_BOLD_TEXT, area.x + FD_LABEL_PADDING, area.y, .color = palette->text },
                     text, area.width);
}

void
fd_callouts_add (GArray *marks, FdFrameStyle *style, const FdGraph *graph, const FdLayout *layout,
                 const FdRows *rows, double left)
{
  if (!fd_graph_shows_change (graph) || layout->bands || graph->search)
    return;

  g_autoptr (GArray) kept_clear = list_culprits (graph, layout);
  for (guint i = 0, n = MIN (kept_clear->len, MOST_CALLOUTS); i < n; i++) {
    FdBox box = g_array_index (kept_clear, FdBox, i);

    if (is_legible (style, graph, &box))
      continue;

    g_autofree char *name = fd_fit_name (fd_frame_name (graph, box.pane, box.node), LONGEST_NAME);
    g_autofree char *from_before = g_strconcat (name, " →", NULL);
    g_autofree char *from_after = g_strconcat ("← ", name, NULL);
    float width = (float) ceil (fd_font_measure (style->bold, from_before)) + 2 * FD_LABEL_PADDING + 1;
    FdBox before = { box.left - width, box.left, box.node, box.row, .pane = box.pane };
    FdBox after = { box.right, box.right + width, box.node, box.row, .pane = box.pane };

    /* In a tie it goes before, where it hides the end of a frame and not its name. */
    double hidden[] = { measure_hidden (layout, kept_clear, &before),
                        measure_hidden (layout, kept_clear, &after) };
    const FdBox *callout = hidden[0] <= hidden[1] ? &before : &after;
    if (isinf (fmin (hidden[0], hidden[1])))
      continue;

    cairo_rectangle_t area = fd_box_rectangle (callout, rows);
    area.x += left;
    add_chip (marks, style, area, fd_frame_style_color (style, graph, box.node),
              callout == &before ? from_before : from_after);
    g_array_append_vals (kept_clear, callout, 1);
  }
}
