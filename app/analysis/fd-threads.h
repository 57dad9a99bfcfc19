#pragma once

#include "analysis/fd-query.h"

/* "RenderThread (4102)": tells the threads of one run apart. */
char *fd_thread_label (const FdThread *thread);

/* The frame that a thread's stacks are grouped under. Across runs, ids differ and pools hand out work at
 * random, so there the label is the name with each number as "#". */
char *fd_thread_group_label (const FdThread *thread, FdGrouping by, gboolean across_runs);

/* The pattern may match the thread's name, its id or either of its labels. */
gboolean fd_thread_matches (const FdThread *thread, const GRegex *regex);
