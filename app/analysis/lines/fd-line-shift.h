#pragma once

#include "analysis/lines/fd-line-costs.h"

/* An edit above a function gives all its lines other numbers. If Before's lines fit After's clearly better
 * a little further up or down, this moves them there. Returns how far down, or 0. */
gint64 fd_line_up_sides (GArray *lines);

/* For each of Before's lines, the index of the line that it became, or of what took its place. NULL if the
 * texts differ over many thousands of lines. */
guint *fd_map_lines (const GPtrArray *before, const GPtrArray *after);

/* As fd_line_up_sides(), where both sides' texts are known: moves each of Before's lines to the line that it
 * became, or to what took its place. FALSE if the texts are the same, or differ over many thousands of lines.
 */
gboolean fd_follow_edits (GArray *lines, const GPtrArray *before, const GPtrArray *after);
