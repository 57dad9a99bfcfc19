#pragma once

#include "render/fd-graph.h"

/* The totals and the part are not yet printable. */

/* "before → after", or the one trace's name. Folders tell two files of one name apart, but are not for
 * sending. */
char *fd_analysis_dup_title (const FdAnalysis *analysis, gboolean with_folders);

/* "slower" or "faster"; "more" or "less" where the metric is no time. */
const char *fd_name_direction (const FdAnalysis *analysis, gboolean is_more);

/* "5 runs", or "4 of 5 runs". */
char *fd_format_run_count (guint n_used, guint n_runs);

/* The metric, its totals and the view. A call graph has no widths to explain. */
char *fd_describe_totals (const FdGraph *graph, gboolean has_widths);

/* Which time and threads of a side are chosen, and `with_run` which run a chart shows; NULL for all. */
char *fd_describe_part (const FdAnalysis *analysis, FdSide side, gboolean with_run);

/* Why the graph has no frames, if the query shows only some and there are none; or NULL. */
const char *fd_describe_emptiness (const FdGraph *graph);

/* One of fd_query_foreach()'s settings, as in "Hide malloc"; NULL unless it reshapes the graph. */
char *fd_describe_setting (const char *flag, const char *value);

/* All of those on one line; NULL if there are none. */
char *fd_describe_shape (const FdQuery *query);
