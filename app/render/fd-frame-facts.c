/* What there is to say about one frame, for tooltips and screen readers. */

#include "render/fd-frame-facts.h"

#include "analysis/tree/fd-threads.h"
#include "base/fd-text.h"
#include "model/fd-function-traits.h"
#include "render/fd-captions.h"
#include "render/fd-frame-style.h"
#include "render/time/fd-time-marks.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 2000

static char *
format_difference (const FdAnalysis *analysis, FdValueKind kind, FdId node)
{
  double before = fd_analysis_raw (analysis, FD_BEFORE, kind, node);
  double change = fd_analysis_change (analysis, kind, node);
  g_autofree char *amount = fd_format_change (change, analysis->metrics[FD_BEFORE]->unit);
  g_autofree char *growth = before != 0 && change != 0 ? fd_format_growth (before, before + change) : NULL;

  return growth ? g_strdup_printf ("%s (%s)", amount, growth) : g_steal_pointer (&amount);
}

static void
fill_values (FdFrameFacts *self, const FdAnalysis *analysis, FdValueKind kind, FdId node)
{
  FdFactRow row = kind == FD_TOTAL ? FD_ROW_TOTAL : FD_ROW_SELF;
  char **cells = self->cells[row];

  for (FdSide side = 0; side < analysis->tree->n_sides; side++)
    cells[side] =
        fd_format_value (fd_analysis_raw (analysis, side, kind, node), analysis->metrics[side]->unit);
  if (!fd_analysis_is_comparison (analysis))
    return;

  if (self->column_titles[FD_COLUMN_SCALED])
    cells[FD_COLUMN_SCALED] = fd_format_value (fd_analysis_scaled (analysis, FD_AFTER, kind, node),
                                               analysis->metrics[FD_BEFORE]->unit);
  cells[FD_COLUMN_CHANGE] = format_difference (analysis, kind, node);
  self->changes[row] = fd_analysis_change (analysis, kind, node);
}

static void
fill_shares (FdFrameFacts *self, const FdAnalysis *analysis, FdId node)
{
  for (FdSide side = 0; side < analysis->tree->n_sides; side++) {
    double whole = fd_analysis_raw (analysis, side, FD_TOTAL, FD_ROOT);

    self->cells[FD_ROW_SHARE][side] =
        fd_format_share (whole != 0 ? fd_analysis_raw (analysis, side, FD_TOTAL, node) / whole : 0);
  }
}

static const char *
verdict_of (const FdAnalysis *analysis, FdId node)
{
  double change = fd_analysis_change (analysis, FD_TOTAL, node);

  if (change == 0)
    return _ ("unchanged");
  if (fd_analysis_is_only_on (analysis, FD_AFTER, node))
    return _ ("new");
  if (fd_analysis_is_only_on (analysis, FD_BEFORE, node))
    return _ ("removed");
  if (node == FD_ROOT && analysis->roles ? analysis->verdict->whole.answer == FD_CHANGED
                                         : fd_analysis_role (analysis, node) >= FD_ROLE_CALLER)
    return fd_name_direction (analysis, change > 0);
  if (analysis->is_time)
    return change > 0 ? _ ("slower, may be noise") : _ ("faster, may be noise");
  return change > 0 ? _ ("more, may be noise") : _ ("less, may be noise");
}

/* Bottom-up, the first frame's width is a function's own cost, and a caller's is the part that came through
 * it. */
static void
name_rows (FdFrameFacts *self, const FdTreeShape *shape, FdId node)
{
  if (shape->is_bottom_up && fd_tree_shape_is_frame (shape, node)) {
    self->row_titles[FD_ROW_TOTAL] =
        fd_tree_shape_is_frame (shape, shape->parent[node]) ? _ ("Through it") : _ ("Self");
    self->row_titles[FD_ROW_SHARE] = _ ("Self share");
  } else {
    self->row_titles[FD_ROW_TOTAL] = _ ("Total");
    self->row_titles[FD_ROW_SELF] = _ ("Self");
    self->row_titles[FD_ROW_SHARE] = _ ("Total share");
  }
}

FdFrameFacts *
fd_frame_facts_new (const FdGraph *graph, FdId node)
{
  const FdAnalysis *analysis = graph->analysis;
  const FdFunction *function = fd_tree_shape_function (analysis->tree->shape, node);
  const char *library = fd_path_tail (fd_function_get_owner (function)); /* Exports show it too. */
  FdFrameFacts *self = g_new0 (FdFrameFacts, 1);

  self->name =
      fd_text_abridge (node == FD_ROOT ? _ ("All stacks") : fd_frame_name (graph, 0, node), LONGEST_NAME);
  self->library = *library ? fd_text_abridge (library, LONGEST_NAME) : NULL;
  name_rows (self, analysis->tree->shape, node);
  if (fd_analysis_is_comparison (analysis)) {
    self->verdict = verdict_of (analysis, node);
    self->column_titles[FD_COLUMN_BEFORE] = _ ("Before");
    self->column_titles[FD_COLUMN_AFTER] = _ ("After");
    self->column_titles[FD_COLUMN_SCALED] = analysis->scale != 1 && node != FD_ROOT ? _ ("Scaled") : NULL;
    self->column_titles[FD_COLUMN_CHANGE] = _ ("Change");
  }
  fill_values (self, analysis, FD_TOTAL, node);
  if (self->row_titles[FD_ROW_SELF])
    fill_values (self, analysis, FD_SELF, node);
  fill_shares (self, analysis, node);
  return self;
}

void
fd_frame_facts_add_stay (FdFrameFacts *self, const FdGraph *graph, const FdStay *stay, guint n_stays)
{
  if (stay == NULL)
    return;

  double nanoseconds = (double) (stay->end - stay->start);
  g_autofree char *length = fd_format_value (nanoseconds, FD_UNIT_NS);
  g_autofree char *start = fd_format_moment ((double) stay->start, (double) stay->end, nanoseconds / 10);
  g_autofree char *thread =
      fd_thread_label (&graph->analysis->chart->sides[stay->side]->profile->threads[stay->thread]);
  g_autoptr (GString) text = g_string_new (NULL);

  /* Translators: a length of time, when it began and a thread, as in "12 ms from 1.5 s in main". */
  g_string_printf (text, _ ("%s from %s in %s"), length, start, thread);
  if (n_stays > 1)
    g_string_append_printf (g_string_append (text, " · "),
                            ngettext ("%u more short frame here", "%u more short frames here", n_stays - 1),
                            n_stays - 1);
  self->when = fd_text_abridge (text->str, LONGEST_NAME);
}

void
fd_frame_facts_free (FdFrameFacts *self)
{
  for (FdFactRow row = 0; row < FD_N_ROWS; row++)
    for (FdFactColumn column = 0; column < FD_N_COLUMNS; column++)
      g_free (self->cells[row][column]);
  g_free (self->name);
  g_free (self->library);
  g_free (self->when);
  g_free (self);
}

char *
fd_frame_facts_dup_row (const FdFrameFacts *self, FdFactRow row)
{
  char *const *cells = self->cells[row];

  if (self->row_titles[row] == NULL)
    return NULL;

  GString *text = g_string_new (self->row_titles[row]);
  g_string_append_printf (text, " %s", cells[FD_COLUMN_BEFORE]);
  if (cells[FD_COLUMN_AFTER])
    g_string_append_printf (text, " → %s", cells[FD_COLUMN_AFTER]);
  if (cells[FD_COLUMN_SCALED] && g_strcmp0 (cells[FD_COLUMN_SCALED], cells[FD_COLUMN_AFTER]) != 0)
    g_string_append_printf (g_string_append_c (text, ' '), _ ("(scaled %s)"), cells[FD_COLUMN_SCALED]);
  if (cells[FD_COLUMN_CHANGE] && self->changes[row] != 0)
    g_string_append_printf (text, ", %s", cells[FD_COLUMN_CHANGE]);
  return g_string_free (text, FALSE);
}

char *
fd_frame_facts_to_text (const FdFrameFacts *self)
{
  GString *text = g_string_new (self->name);

  if (self->verdict)
    g_string_append_printf (text, " (%s)", self->verdict);
  if (self->library)
    g_string_append_printf (text, "\n%s", self->library);
  if (self->when)
    g_string_append_printf (text, "\n%s", self->when);
  for (FdFactRow row = 0; row < FD_N_ROWS; row++) {
    g_autofree char *line = fd_frame_facts_dup_row (self, row);

    if (line)
      g_string_append_printf (text, "\n%s", line);
  }
  return g_string_free (text, FALSE);
}
