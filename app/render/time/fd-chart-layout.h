#pragma once

#include "render/fd-layout.h"

/* Fills in a new layout with the stays of the rows from `first_row` up to `end_row`. Those that are narrower
 * than `grain` pixels share a box with the others in that stretch, so that none vanishes and their number
 * costs nothing. */
void fd_chart_lay_out (FdLayout *layout, const FdGraph *graph, double grain, guint first_row, guint end_row);
