/* What the builder's three files share. */

#pragma once

#include "model/fd-builder.h"

/* Where a thread's enter and leave events have got to. */
typedef struct {
  FdId stack;
  gboolean call_begins; /* The innermost call began at `since`. */
  gint64 since;
} FdOpenCalls;

typedef struct {
  FdId location; /* The inlined frame itself. */
  FdId next;     /* The next one inwards, or FD_NONE. */
  FdId last;     /* In the outermost of a chain: the innermost. */
} FdInlinedFrame;

struct FdBuilder {
  FdProfile *profile; /* Its arrays grow in place; only its stacks are elsewhere until the end. */
  GError *error;

  FdTrie stacks;
  guint32 *depths; /* Of each stack. */
  guint sample_capacity;

  FdIdMap functions, mappings, locations, threads, strings_by_hash, process_names;
  GPtrArray *strings;

  GArray *inlined;       /* FdInlinedFrame */
  FdIdMap first_inlined; /* From a location to an index into `inlined`. */

  GArray *open_calls; /* FdOpenCalls, by thread. */
  FdId time_metric;

  guint64 n_skipped_lines, first_skipped_line, n_lost_samples;
};

void fd_builder_close_calls (FdBuilder *self);
void fd_builder_complete_code (FdBuilder *self);
