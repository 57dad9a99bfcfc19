#pragma once

#include "analysis/fd-analysis.h"

/* Gives each function of a single trace's tree a place, from 0, such that the ends of the hottest call edges
 * lie close together and the hottest cluster comes first. An edge weighs its number of calls if the trace
 * counts them, and otherwise its cost. Functions that are not listed are looked through. */
guint *fd_rank_by_call_clusters (const FdAnalysis *analysis, const guint8 *is_listed);
