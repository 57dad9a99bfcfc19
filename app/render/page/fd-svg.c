/* A page as an SVG. */

#include "render/page/fd-page.h"

#include "base/fd-parallel.h"
#include "base/fd-text.h"
#include "model/fd-short-name.h"
#include "render/fd-frame-facts.h"
#include "render/fd-render-resources.h"
#include "render/time/fd-time-marks.h"

#include <glib/gi18n.h>

/* In bytes of SVG. Starting with that room saves growing each frame's text several times. */
#define USUAL_FRAME_LENGTH 500

static const char *const texture_ids[] = { [FD_TEXTURE_NEW] = "new", [FD_TEXTURE_REMOVED] = "removed" };

static void
append_escaped (GString *svg, const char *text)
{
  g_autofree char *escaped = g_markup_escape_text (text, -1);

  g_string_append (svg, escaped);
}

static void
append_attribute (GString *svg, const char *name, const char *value)
{
  g_autofree char *printable = fd_text_printable (value);

  g_string_append (g_string_append (g_string_append_c (svg, ' '), name), "=\"");
  append_escaped (svg, printable);
  g_string_append_c (svg, '"');
}

static void
append_text (GString *svg, const FdFrameStyle *style, const char *attributes, double x, double middle_y,
             const char *text)
{
  g_string_append_printf (svg, "<text%s x=\"%.0f\" y=\"%.0f\">", attributes, x,
                          middle_y + fd_font_get_baseline (style->font));
  append_escaped (svg, text);
  g_string_append (svg, "</text>");
}

static void
append_rectangle (GString *svg, cairo_rectangle_t area, const char *fill)
{
  g_string_append_printf (svg, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>",
                          (int) area.x, (int) area.y, (int) area.width, (int) area.height, fill);
}

static void
append_swatch (GString *svg, cairo_rectangle_t area, FdColor color, FdTexture texture)
{
  char fill[32];

  g_snprintf (fill, sizeof fill, "#%06x", color);
  append_rectangle (svg, area, fill);
  if (texture != FD_TEXTURE_NONE) {
    g_snprintf (fill, sizeof fill, "url(#%s)", texture_ids[texture]);
    append_rectangle (svg, area, fill);
  }
}

static void
append_head (GString *svg, const FdPage *page)
{
  const FdPalette *palette = page->style->palette;

  g_string_append_printf (
      svg,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%1$.0f\" height=\"%2$.0f\" viewBox=\"0 0 %1$.0f %2$.0f\""
      " font-family=\"sans-serif\" font-size=\"%3$.0f\" fill=\"#%4$06x\" style=\"max-width:100%%;height:auto;background:#%5$06x\">\n<title>",
      page->width, page->height, page->style->font_size, palette->text, palette->background);
  append_escaped (svg, page->title);
  g_string_append_printf (
      svg,
      "</title>\n<style>.frame,.button,.finding{cursor:pointer}.frame text{pointer-events:none}"
      ".frame:hover rect{stroke:#%1$06x}.tag,.culprit{font-weight:bold}.tag{text-anchor:end}.inverse{fill:#fff}"
      ".frame[color] text{stroke:currentColor;stroke-width:5px;stroke-linejoin:round;paint-order:stroke}.searching .frame[color] text{stroke:none}"
      ".button,.finding:hover{text-decoration:underline}.searching .frame text{fill:#%1$06x}"
      ".searching .frame:not(.match) rect{opacity:.45}"
      ".searching+#callouts{display:none}.match rect:first-of-type{fill:#%2$06x}</style>\n"
      "<defs><pattern id=\"new\" width=\"8\" height=\"8\" patternUnits=\"userSpaceOnUse\">"
      "<g fill=\"#%3$06x\" opacity=\"%4$g\"><circle cx=\"2\" cy=\"2\" r=\"1.3\"/><circle cx=\"6\" cy=\"6\" r=\"1.3\"/></g></pattern>"
      "<pattern id=\"removed\" width=\"8\" height=\"8\" patternUnits=\"userSpaceOnUse\">"
      "<path d=\"M-1 1l2-2M-1 9l10-10M7 9l2-2\" stroke=\"#%3$06x\" stroke-width=\"2\" opacity=\"%4$g\"/></pattern></defs>\n"
      "<rect width=\"100%%\" height=\"100%%\" fill=\"#%3$06x\"/>\n",
      palette->text, palette->match, palette->background, FD_TEXTURE_OPACITY);
}

static void
append_marks (GString *svg, const FdPage *page, const GArray *marks, guint first, guint end)
{
  for (guint i = first; i < end; i++) {
    const FdMark *mark = fd_marks_get (marks, i);
    double scale = mark->kind == FD_MARK_HEADLINE ? FD_HEADLINE_SCALE : 1;
    g_autofree char *attributes =
        g_strdup_printf (" fill=\"#%06x\" font-size=\"%.0f\"%s", mark->color, scale * page->style->font_size,
                         mark->kind != FD_MARK_TEXT ? " font-weight=\"bold\"" : "");

    if (mark->kind == FD_MARK_SWATCH)
      append_swatch (svg, (cairo_rectangle_t){ mark->x, mark->y, mark->width, mark->height }, mark->color,
                     mark->texture);
    else
      append_text (svg, page->style, attributes, mark->x,
                   mark->y + mark->height / 2 + (scale - 1) * fd_font_get_baseline (page->style->font),
                   mark->text);
    g_string_append_c (svg, '\n');
  }
}

static void
append_blocks (GString *svg, const FdPage *page, const char *id, guint first, guint end)
{
  g_string_append_printf (svg, "<g id=\"%s\">\n", id);
  for (guint i = first; i < end; i++) {
    const FdBlock *block = &g_array_index (page->blocks, FdBlock, i);

    g_string_append_printf (svg, "<g data-y=\"%.0f\" data-height=\"%.0f\"", block->y, block->height);
    if (block->text)
      append_attribute (svg, "data-text", block->text);
    if (block->frame != FD_NONE)
      g_string_append_printf (svg, " data-frame=\"%u\"", block->frame);
    g_string_append_c (svg, '>');
    append_marks (svg, page, page->marks, block->first_mark, block->end_mark);
    g_string_append (svg, "</g>\n");
  }
  g_string_append (svg, "</g>\n");
}

/* With what the script needs in order to draw them anew after a zoom. */
static void
append_rulers (GString *svg, const FdPage *page)
{
  const FdLayout *layout = page->layout;

  g_string_append_printf (
      svg, "<g id=\"rulers\" data-y=\"%.0f\" data-color=\"#%06x\" data-duration=\"%.17g\" data-times=\"",
      page->rulers_y, page->style->palette->dim_text, layout->duration);
  for (guint pane = 0; pane < layout->n_panes; pane++)
    g_string_append_printf (svg, pane > 0 ? " %.17g" : "%.17g",
                            fd_chart_pane_time (page->graph, layout, pane));
  g_string_append (svg, "\">\n");
  append_marks (svg, page, page->rulers, 0, page->rulers->len);
  g_string_append (svg, "</g>\n<g id=\"titles\">\n");
  append_marks (svg, page, page->titles, 0, page->titles->len);
  g_string_append (svg, "</g>\n");
}

/* Whether the frames are the stacks of the whole run, which readers/fd-flamegraph-svg.c can then recover. */
static gboolean
can_be_read_back (const FdGraph *graph)
{
  const FdAnalysis *analysis = graph->analysis;
  gboolean hides_a_side =
      fd_analysis_is_comparison (analysis) && (graph->view == FD_VIEW_BEFORE || graph->view == FD_VIEW_AFTER);

  return graph->zoom.frame == FD_ROOT && graph->zoom.span >= 1 && analysis->chart == NULL &&
         !analysis->tree->shape->is_bottom_up && !analysis->by_share && analysis->widths[FD_BEFORE] == NULL &&
         !hides_a_side;
}

/* Most totals are whole, and printf takes several times as long for a double. */
static void
append_totals (GString *svg, const FdCallTree *tree, FdId node)
{
  for (FdSide side = 0; side < tree->n_sides; side++) {
    double total = tree->total[side][node];

    g_string_append (svg, side == FD_BEFORE ? " data-totals=\"" : " ");
    if (total == floor (total) && fabs (total) < 1e15)
      g_string_append_printf (svg, "%" G_GINT64_FORMAT, (gint64) total);
    else
      g_string_append_printf (svg, "%.15g", total);
  }
  g_string_append_c (svg, '"');
}

static void
append_unless (GString *svg, const char *name, const char *value, const char *plain)
{
  if (value && !g_str_equal (value, plain))
    append_attribute (svg, name, value);
}

/* What the script needs in order to place, label and find the frame. See fd-svg-viewer.js. */
static void
append_frame_data (GString *svg, const FdPage *page, const FdBox *box)
{
  const FdGraph *graph = page->graph;
  const FdCallTree *tree = graph->analysis->tree;
  const char *name = fd_frame_name (graph, box->pane, box->node);
  const FdFunction *function = fd_tree_shape_function (tree->shape, box->node);
  g_autofree char *label = fd_frame_dup_label (box, name);
  g_autofree char *tag = fd_frame_dup_tag (graph, box);
  g_autofree char *short_tag = fd_frame_dup_short_tag (graph, box);
  g_autoptr (GString) short_name = g_string_new (NULL);

  g_string_append_printf (svg, " data-box=\"%u %u %u %u %.7g %.7g", box->node, tree->shape->end[box->node],
                          box->pane, box->row, (double) box->left, (double) box->right);
  for (FdSide side = 0; side < tree->n_sides; side++)
    g_string_append_printf (
        svg, " %.4g",
        tree->total[side][FD_ROOT] != 0 ? tree->total[side][box->node] / tree->total[side][FD_ROOT] : 0);
  g_string_append_c (svg, '"');
  if (can_be_read_back (graph))
    append_totals (svg, tree, box->node);

  append_attribute (svg, "data-name", name);
  fd_short_name (name, FD_NAME_OWN, short_name);
  append_unless (svg, "data-short", short_name->str, name);
  append_unless (svg, "data-label", label, name);
  append_unless (svg, "data-tag", tag, "");
  append_unless (svg, "data-short-tag", short_tag, tag);
  append_unless (svg, "data-library", fd_path_tail (fd_function_get_owner (function)), "");
  append_unless (svg, "data-file", fd_path_tail (function->file), "");
}

static void
append_label (GString *svg, const FdPage *page, const FdBox *box, cairo_rectangle_t area)
{
  /* The reader's sans-serif may be wider than ours. */
  const double leeway = 0.96;
  FdFrameStyle *style = page->style;
  double middle = area.y + style->row_height / 2;

  if (!fd_frame_style_label (style, page->graph, box, leeway * area.width))
    return;
  append_text (svg, style, "", area.x + FD_LABEL_PADDING, middle, style->name->str);
  if (style->tag->len > 0)
    append_text (svg, style, " class=\"tag\"", area.x + area.width - FD_LABEL_PADDING, middle,
                 style->tag->str);
}

static void
append_bar (GString *svg, const FdPage *page, const FdBox *box)
{
  cairo_rectangle_t area = fd_box_bar_rectangle (box, &page->rows);

  if (box->bar_right > box->bar_left)
    g_string_append_printf (
        svg,
        "<rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" fill=\"#%06x\" data-bar=\"%.7g %.7g\"/>",
        area.x, area.y, area.width, area.height,
        fd_frame_style_bar_color (page->style, page->graph, box->node), (double) box->bar_left,
        (double) box->bar_right);
}

static void
append_tooltip (GString *svg, const FdGraph *graph, const FdBox *box)
{
  g_autoptr (FdFrameFacts) facts = fd_frame_facts_new (graph, box->node);

  fd_frame_facts_add_stay (facts, graph, box->stay, box->n_stays);

  g_autofree char *text = fd_frame_facts_to_text (facts);
  g_string_append (svg, "<title>");
  append_escaped (svg, text);
  g_string_append (svg, "</title>");
}

/* All but its label. */
static void
open_frame (GString *svg, const FdPage *page, const FdBox *box)
{
  const FdGraph *graph = page->graph;
  cairo_rectangle_t area = fd_box_rectangle (box, &page->rows);
  FdColor color = fd_frame_style_color (page->style, graph, box->node);
  const FdPalette *palette = page->style->palette;

  g_string_append_printf (svg, "<g class=\"frame%s%s%s%s\"%s", box->n_stays > 1 ? " crowd" : "",
                          fd_graph_shows_change (graph) &&
                                  fd_analysis_role (graph->analysis, box->node) == FD_ROLE_CULPRIT
                              ? " culprit"
                              : "",
                          fd_palette_ink (palette, color) != palette->text &&
                                  fd_palette_ink (palette, palette->unchanged) == palette->text
                              ? " inverse"
                              : "",
                          graph->search && fd_search_matches (graph->search, box->node) ? " match" : "",
                          fd_page_shows_box (box) ? "" : " display=\"none\"");
  if (fd_frame_texture (graph, box->node) != FD_TEXTURE_NONE)
    g_string_append_printf (svg, " color=\"#%06x\"", color);
  append_frame_data (svg, page, box);
  g_string_append_c (svg, '>');
  append_tooltip (svg, graph, box);
  append_swatch (svg, area, color, fd_frame_texture (graph, box->node));
  append_bar (svg, page, box);
}

typedef struct {
  const FdPage *page;
  GStrv texts;
} Openings;

static gboolean
write_opening (guint index, gpointer data, GError **error)
{
  const Openings *openings = data;
  GString *text = g_string_sized_new (USUAL_FRAME_LENGTH);

  open_frame (text, openings->page, fd_layout_get_box (openings->page->layout, index));
  openings->texts[index] = g_string_free (text, FALSE);
  return TRUE;
}

/* Only the labels need the font, which belongs to one thread. All processors share the rest. */
static void
append_boxes (GString *svg, const FdPage *page)
{
  guint n_boxes = page->layout->boxes->len;
  g_auto (GStrv) openings = g_new0 (char *, n_boxes + 1);

  fd_parallel_for (n_boxes, write_opening, &(Openings){ page, openings }, NULL);
  for (guint i = 0; i < n_boxes; i++) {
    const FdBox *box = fd_layout_get_box (page->layout, i);

    g_string_append (svg, openings[i]);
    append_label (svg, page, box, fd_box_rectangle (box, &page->rows));
    g_string_append (svg, "</g>\n");
  }
}

static void
append_frames (GString *svg, const FdPage *page)
{
  const FdLayout *layout = page->layout;

  g_string_append_printf (
      svg,
      "<g id=\"frames\" class=\"%s\" transform=\"translate(%d)\" data-pane-width=\"%.0f\" data-pane-step=\"%.0f\""
      " data-panes=\"%u\" data-root-y=\"%.0f\" data-row-step=\"%.0f\"",
      page->graph->search ? "searching" : "", FD_PAGE_MARGIN, layout->pane_width,
      fd_layout_pane_left (layout, 1), layout->n_panes, page->rows.root_y,
      page->rows.direction * page->rows.row_height);
  append_attribute (svg, "data-metric", page->graph->analysis->metrics[FD_BEFORE]->name);
  append_attribute (svg, "data-unit", fd_unit_id (page->graph->analysis->metrics[FD_BEFORE]->unit));
  g_string_append (svg, ">\n");
  append_boxes (svg, page);
  g_string_append (svg, "</g>\n");
}

/* It is a still picture. Each of its bands is written as a page of its own would be. */
static void
append_scene (GString *svg, const FdPage *page)
{
  const FdScene *scene = page->scene;
  FdPage part = *page;

  g_string_append_printf (svg, "<g class=\"%s\" transform=\"translate(%.0f %.0f)\">\n",
                          page->graph->search ? "searching" : "", page->scene_origin.x, page->scene_origin.y);
  for (guint i = 0; i < scene->bands->len; i++) {
    const FdBand *band = &g_array_index (scene->bands, FdBand, i);

    part.graph = band->graph;
    part.rows = band->rows;
    part.layout = band->layout;
    append_boxes (svg, &part);
  }
  for (guint i = 0; i < scene->arrows->len; i++)
    fd_arrow_append_svg (&g_array_index (scene->arrows, FdArrow, i), svg);
  append_marks (svg, page, scene->marks, 0, scene->marks->len);
  g_string_append (svg, "</g>\n</svg>\n");
}

/* Empty until the script fills it in, so that a still picture shows no controls that do nothing. */
static void
append_controls (GString *svg, const FdPage *page)
{
  g_autoptr (GBytes) script = g_resource_lookup_data (fd_render_get_resource (),
                                                      "/org/flamediff/Flamediff/fd-svg-viewer.js", 0, NULL);
  gboolean is_comparison = fd_analysis_is_comparison (page->graph->analysis);

  g_string_append_printf (svg, "<g id=\"controls\" data-y=\"%.0f\" data-partial=\"%s\"", page->controls_y,
                          page->layout->is_complete ? "" : "≥ ");
  append_attribute (svg, "data-search", page->graph->search ? page->graph->search->pattern : "");
  append_attribute (svg, "data-placeholder", _ ("Search"));
  append_attribute (svg, "data-reset", _ ("Reset Zoom"));
  append_attribute (svg, "data-hint", _ ("Click a frame to zoom to it."));
  append_attribute (svg, "data-invalid", _ ("Not a regular expression"));
  /* Translators: keep {0} and {1}, which become a number above 1 and a name. */
  append_attribute (svg, "data-folded", _ ("{0} more callers › {1}"));
  /* Translators: keep {0} and {1}, which become percentages. */
  append_attribute (svg, "data-matched",
                    is_comparison ? _ ("Matches {0} of Before and {1} of After") : _ ("Matches {0}"));
  g_string_append_printf (svg, "/>\n<script><![CDATA[\n%s]]></script>\n</svg>\n",
                          (const char *) g_bytes_get_data (script, NULL));
}

gboolean
fd_page_write_svg (const FdGraph *graph, const FdPageOptions *options, GOutputStream *out, GError **error)
{
  g_autoptr (FdPage) page = fd_page_new (graph, options, options->diagram == NULL);
  g_autoptr (GString) svg = g_string_new (NULL);

  append_head (svg, page);
  append_blocks (svg, page, "heading", 0, page->first_footing_block);
  append_blocks (svg, page, "footing", page->first_footing_block, page->blocks->len);
  if (page->scene) {
    append_scene (svg, page);
  } else {
    g_string_append (svg, "<g id=\"body\">\n");
    if (page->layout->bands)
      append_rulers (svg, page);
    append_frames (svg, page);
    g_string_append (svg, "<g id=\"callouts\" pointer-events=\"none\">\n");
    append_marks (svg, page, page->callouts, 0, page->callouts->len);
    g_string_append (svg, "</g>\n</g>\n");
    append_controls (svg, page);
  }
  return g_output_stream_write_all (out, svg->str, svg->len, NULL, NULL, error);
}
