/* Sets a graph on a page with its heading, legend and notes. */

#include "render/page/fd-page.h"

#include "base/fd-text.h"
#include "render/fd-callouts.h"
#include "render/fd-captions.h"
#include "render/fd-legend.h"
#include "render/time/fd-time-marks.h"
#include "verdict/fd-verdict-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define FONT_FAMILY "sans-serif"
#define FONT_SIZE 12
#define GAP 8
#define LANE_HEIGHT 24
#define CONTROLS_HEIGHT 28

/* At 2x, more would pass the 32,767 pixels that cairo allows an image. */
#define MOST_ROWS 700U
#define MOST_NOTES 8U
#define MOST_ROWS_OF_TEXT 6U

/* More would push the graph off the first screen. */
#define MOST_FINDINGS 5U
#define MOST_REASONS 2U

/* A browser slows down with more frames than this. */
#define MOST_INTERACTIVE_BOXES 12000
#define COARSEST_WIDTH 32

/* Ends a text that is too wide with a NUL, between its parts or else its words, and returns the rest. NULL if
 * it fits or has no space. */
static char *
break_line (FdFont *font, char *text, double room)
{
  static const char *const gaps[] = { " · ", " " };
  g_autoptr (GString) start = g_string_new (text);

  fd_font_ellipsize (font, start, room);
  for (gsize i = 0; i < G_N_ELEMENTS (gaps) && !g_str_equal (start->str, text); i++) {
    char *gap = g_strrstr_len (text, (gssize) (start->len - strlen ("…")), gaps[i]);

    if (gap) {
      *gap = '\0';
      return gap + strlen (gaps[i]);
    }
  }
  return NULL;
}

/* Of the marks since the last block, which reach from `y` to the end of the page so far. */
static FdBlock *
end_block (FdPage *self, double y, const char *text)
{
  guint first =
      self->blocks->len > 0 ? g_array_index (self->blocks, FdBlock, self->blocks->len - 1).end_mark : 0;
  FdBlock block = { first, self->marks->len, y, self->height - y, g_strdup (text), FD_NONE };

  g_array_append_val (self->blocks, block);
  return &g_array_index (self->blocks, FdBlock, self->blocks->len - 1);
}

static void
clear_block (gpointer block)
{
  g_free (((FdBlock *) block)->text);
}

static FdBlock *
add_line (FdPage *self, FdMarkKind kind, FdColor color, const char *text)
{
  FdFont *font = kind == FD_MARK_TEXT ? self->style->font : self->style->bold;
  double scale = kind == FD_MARK_HEADLINE ? FD_HEADLINE_SCALE : 1;
  double room = self->width - 2 * FD_PAGE_MARGIN;
  double top = self->height;
  g_autofree char *printable = fd_text_printable (text);
  g_autofree char *lines = g_strdup (printable);
  char *rest = lines;

  for (guint row = 1; rest; row++) {
    FdMark mark = { .kind = kind, .x = FD_PAGE_MARGIN, .y = self->height, .color = color };
    const char *line = rest;

    rest = row < MOST_ROWS_OF_TEXT ? break_line (font, rest, room / scale) : NULL;
    fd_marks_add_text (self->marks, self->style, mark, line, room);
    self->height += round (scale * self->style->row_height);
  }
  return end_block (self, top, printable);
}

static void
add_finding (FdPage *self, const FdFinding *finding, gboolean has_reason)
{
  const FdAnalysis *analysis = self->graph->analysis;
  const FdPalette *palette = self->style->palette;
  g_autofree char *name = fd_name_in_sentence (&analysis->verdict->code[finding->function]);
  g_autofree char *values = fd_finding_format_values (finding, analysis->metrics[FD_BEFORE]->unit);
  g_autofree char *cost = g_strdup_printf (finding->kind == FD_SELF ? _ ("self %s") : _ ("total %s"), values);
  g_autofree char *growth = fd_finding_format_growth (finding);
  g_autofree char *line =
      g_strdup_printf ("%s %s: %s · %s", finding->is_slower ? "▲" : "▼", name, growth, cost);

  add_line (self, FD_MARK_BOLD_TEXT, finding->is_slower ? palette->slower_text : palette->faster_text, line)
      ->frame = fd_locate_finding (analysis->tree, analysis->verdict, finding);
  if (has_reason && finding->why)
    add_line (self, FD_MARK_TEXT, palette->dim_text, finding->why);
}

static void
add_verdict (FdPage *self, const FdVerdict *verdict)
{
  const FdPalette *palette = self->style->palette;
  const GArray *findings = verdict->findings;
  guint n_more = MAX (findings->len, MOST_FINDINGS) - MOST_FINDINGS;
  g_autofree char *headline = fd_verdict_dup_headline (verdict);
  g_autofree char *bounds = fd_verdict_dup_detail (verdict);
  g_autofree char *more = g_strdup_printf (
      ngettext ("%u smaller change is not listed.", "%u smaller changes are not listed.", n_more), n_more);

  add_line (self, FD_MARK_HEADLINE, palette->text, headline);
  if (bounds)
    add_line (self, FD_MARK_TEXT, palette->text, bounds);
  if (fd_verdict_get_advice (verdict))
    add_line (self, FD_MARK_TEXT, palette->dim_text, fd_verdict_get_advice (verdict));
  self->height += findings->len > 0 ? GAP : 0;
  for (guint i = 0; i < findings->len - n_more; i++)
    add_finding (self, &g_array_index (findings, FdFinding, i), i < MOST_REASONS);
  if (n_more > 0)
    add_line (self, FD_MARK_TEXT, palette->dim_text, more);
  self->height += GAP;
}

static void
add_heading (FdPage *self, const FdDiagram *diagram)
{
  const FdAnalysis *analysis = self->graph->analysis;
  g_autofree char *totals =
      fd_describe_totals (self->graph, diagram == NULL || diagram->subject.kind != FD_SUBJECT_CALL_GRAPH);
  g_autoptr (FdQuery) query = fd_query_copy (analysis->query);

  /* Neither one trace nor a diagram is drawn in part. */
  if (analysis->widths[FD_BEFORE] == NULL || diagram)
    query->show = FD_SHOW_ALL;

  g_autofree char *shape = fd_describe_shape (query);
  g_autofree char *caption = g_strjoin (" · ", totals, shape, NULL);
  if (analysis->verdict)
    add_verdict (self, analysis->verdict);
  add_line (self, analysis->verdict ? FD_MARK_BOLD_TEXT : FD_MARK_HEADLINE, self->style->palette->text,
            self->title);
  add_line (self, FD_MARK_TEXT, self->style->palette->dim_text, caption);
  if (diagram == NULL && fd_describe_emptiness (self->graph))
    add_line (self, FD_MARK_TEXT, self->style->palette->text, fd_describe_emptiness (self->graph));
}

static void
add_timeline (FdPage *self)
{
  FdAnalysis *analysis = self->graph->analysis;
  cairo_rectangle_t lane = { FD_PAGE_MARGIN, 0, self->width - 2 * FD_PAGE_MARGIN, LANE_HEIGHT };

  for (FdSide side = 0; side < analysis->tree->n_sides; side++) {
    g_autofree char *part = fd_describe_part (analysis, side, TRUE);

    if (part)
      add_line (self, FD_MARK_TEXT, self->style->palette->dim_text, part);
    if (part && fd_call_tree_has_times (analysis->tree, side)) {
      g_autoptr (FdActivity) activity = fd_activity_new (analysis, side, FD_NONE);

      lane.y = self->height;
      fd_activity_add_marks (self->marks, self->style->palette, activity, 0, &analysis->query->sides[side],
                             lane);
      self->height += LANE_HEIGHT;
      end_block (self, lane.y, NULL);
    }
  }
  if (lane.y > 0) {
    fd_ruler_add (self->marks, self->style, 0, (double) fd_activity_measure_axis (analysis), lane.x,
                  self->height, lane.width);
    self->height += self->style->row_height + GAP;
    end_block (self, self->height - self->style->row_height - GAP, NULL);
  }
}

static FdLayout *
lay_out_to (const FdPage *self, double least_width)
{
  return fd_layout_new_for_rows (self->graph, self->width - 2 * FD_PAGE_MARGIN, least_width, 0, MOST_ROWS);
}

/* A picture that can be zoomed has as much detail as a browser bears. For a busy chart, that is less than a
 * pixel's. */
static FdLayout *
lay_out (const FdPage *self, gboolean is_interactive)
{
  FdLayout *layout = lay_out_to (self, 1);

  for (int parts = 4; is_interactive && parts <= 16 && !layout->is_complete &&
                      layout->boxes->len < MOST_INTERACTIVE_BOXES / 3;
       parts *= 4) {
    fd_layout_free (layout);
    layout = lay_out_to (self, 1.0 / parts);
  }
  for (int width = 2; is_interactive && layout->bands && width <= COARSEST_WIDTH &&
                      layout->boxes->len > 2 * MOST_INTERACTIVE_BOXES;
       width *= 2) {
    fd_layout_free (layout);
    layout = lay_out_to (self, width);
  }
  return layout;
}

/* Frames that only a zoom reveals get no room, or one thin tower would leave most of the picture blank. */
static guint
count_rows_in_sight (const FdPage *self)
{
  guint n_rows = self->layout->bands ? self->layout->n_rows : 0;

  for (guint i = 0; i < self->layout->boxes->len; i++)
    if (fd_page_shows_box (fd_layout_get_box (self->layout, i)))
      n_rows = MAX (n_rows, fd_layout_get_box (self->layout, i)->row + 1);
  return n_rows;
}

static void
add_frames (FdPage *self, gboolean is_interactive)
{
  self->layout = lay_out (self, is_interactive);
  self->n_rows_left_out = MAX (self->layout->n_rows, MOST_ROWS) - MOST_ROWS;
  fd_layout_crop (self->layout, 0, MOST_ROWS);
  if (is_interactive) {
    self->controls_y = self->height + GAP / 2.0;
    self->height += CONTROLS_HEIGHT;
  }
  if (self->layout->bands) {
    self->rulers_y = self->height + GAP;
    fd_chart_add_rulers (self->rulers, self->style, self->graph, self->layout, FD_PAGE_MARGIN,
                         self->rulers_y);
    self->height += self->style->row_height;
  }
  self->rows =
      fd_rows_new (self->style, self->graph, count_rows_in_sight (self) * self->style->row_height, 0);
  self->rows.root_y += self->height + GAP;
  self->height += self->rows.height + 2 * GAP;
  self->rows.height = self->height;
  fd_callouts_add (self->callouts, self->style, self->graph, self->layout, &self->rows,
                   count_rows_in_sight (self), FD_PAGE_MARGIN);
  if (self->layout->bands)
    fd_chart_add_titles (self->titles, self->style, self->graph, self->layout, &self->rows, FD_PAGE_MARGIN);
}

static void
add_diagram (FdPage *self, const FdDiagram *diagram)
{
  add_line (self, FD_MARK_TEXT, self->style->palette->dim_text, diagram->caption);
  self->scene_origin = (FdPoint){ floor ((self->width - self->scene->width) / 2), self->height + GAP };
  self->height += self->scene->height + 2 * GAP;
}

static void
add_footing (FdPage *self, gboolean is_interactive)
{
  const GPtrArray *notes = self->graph->analysis->notes;
  FdColor color = self->style->palette->dim_text;
  guint n_left_out = self->n_rows_left_out;
  g_autofree char *cut = g_strdup_printf (
      ngettext ("%u deeper row is not shown.", "%u deeper rows are not shown.", n_left_out), n_left_out);

  self->first_footing_block = self->blocks->len;
  fd_legend_add (self->marks, self->style, self->graph, FD_PAGE_MARGIN, self->height,
                 self->width - 2 * FD_PAGE_MARGIN);
  self->height += self->style->row_height;
  end_block (self, self->height - self->style->row_height, NULL);
  if (self->graph->search && !is_interactive) {
    g_autofree char *key = g_strdup_printf (_ ("Yellow frames match “%s”."), self->graph->search->pattern);

    add_line (self, FD_MARK_TEXT, color, key);
  }
  if (n_left_out > 0)
    add_line (self, FD_MARK_TEXT, color, cut);
  for (guint i = 0; i < MIN (notes->len, MOST_NOTES); i++)
    add_line (self, FD_MARK_TEXT, color, g_ptr_array_index (notes, i));
}

FdFrameStyle *
fd_page_style_new (const FdPageOptions *options)
{
  return fd_frame_style_new (fd_palette_get (options->dark, FALSE), FONT_FAMILY, FONT_SIZE);
}

FdPage *
fd_page_new (const FdGraph *graph, const FdPageOptions *options, gboolean is_interactive)
{
  FdPage *self = g_new0 (FdPage, 1);

  self->graph = graph;
  self->style = fd_page_style_new (options);
  self->marks = fd_marks_new ();
  self->blocks = g_array_new (FALSE, FALSE, sizeof (FdBlock));
  g_array_set_clear_func (self->blocks, clear_block);
  self->titles = fd_marks_new ();
  self->rulers = fd_marks_new ();
  self->callouts = fd_marks_new ();
  self->title =
      options->title ? fd_text_printable (options->title) : fd_analysis_dup_title (graph->analysis, FALSE);
  self->width = options->width;
  self->height = FD_PAGE_MARGIN - 4;

  /* A call graph can widen the page, and with it the room for the heading. */
  if (options->diagram) {
    self->scene =
        fd_diagram_to_scene (options->diagram, self->style, self->width - 2 * FD_PAGE_MARGIN, HUGE_VAL);
    self->width = MAX (self->width, self->scene->width + 2 * FD_PAGE_MARGIN);
  }
  add_heading (self, options->diagram);
  add_timeline (self);
  if (options->diagram)
    add_diagram (self, options->diagram);
  else
    add_frames (self, is_interactive);
  add_footing (self, is_interactive);
  self->height += FD_PAGE_MARGIN - 4;
  return self;
}

void
fd_page_free (FdPage *self)
{
  fd_frame_style_free (self->style);
  g_clear_pointer (&self->layout, fd_layout_free);
  g_clear_pointer (&self->scene, fd_scene_free);
  g_array_unref (self->marks);
  g_array_unref (self->blocks);
  g_array_unref (self->titles);
  g_array_unref (self->rulers);
  g_array_unref (self->callouts);
  g_free (self->title);
  g_free (self);
}
