#pragma once

#include "analysis/fd-pattern.h"
#include "analysis/fd-query.h"

/* "RenderThread (4102)": tells the threads of one run apart. */
char *fd_thread_label (const FdThread *thread);

/* The frame that a thread's stacks are grouped under. Across runs, ids differ and pools hand out work at
 * random, so there the label is the name with each number as "#". */
char *fd_thread_group_label (const FdThread *thread, FdGrouping by, gboolean across_runs);

/* The pattern may match the thread's name, its id or either of its labels. */
gboolean fd_thread_matches (const FdThread *thread, FdPattern *pattern);

typedef enum {
  FD_THREAD_ADD,
  FD_THREAD_REMOVE,
  FD_THREAD_ONLY,
} FdThreadChoice;

/* The pattern for the threads of `trace` that `pattern` chooses, after a change to one of them. `by_name`
 * changes all threads of that name, numbers aside, and so does any choice in a trace of several runs. Both
 * patterns are NULL for all threads, which is also what removing the last one gives. */
char *fd_threads_choose (const FdTrace *trace, const char *pattern, const FdThread *thread,
                         FdThreadChoice choice, gboolean by_name);
