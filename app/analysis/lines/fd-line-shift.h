#pragma once

#include "analysis/lines/fd-line-costs.h"

/* An edit above a function gives all its lines other numbers. If Before's lines fit After's clearly better
 * a little further up or down, this moves them there. Returns how far down, or 0. */
gint64 fd_line_up_sides (GArray *lines);
