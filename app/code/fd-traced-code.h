/* Knows which version of the code a trace is of: its commit, and the text of its source files. All block. */

#pragma once

#include "model/fd-trace.h"

/* For a trace that has just got its first run. The commit is that of the code that ran, wherever it ran. */
void fd_trace_find_commit (FdTrace *self);

/* Notes the source files of the hottest functions that are still as they were traced, so that saving the
 * trace keeps them. */
void fd_trace_find_code_files (FdTrace *self);

typedef enum {
  FD_CODE_CURRENT,   /* The file is as it was traced, as far as anything shows. */
  FD_CODE_RECOVERED, /* It has changed, and the text is from the saved trace or from git. */
  FD_CODE_COPIED,    /* It is a later copy, of which nothing tells the version. */
  FD_CODE_CHANGED,   /* It has changed, and there is no text. */
} FdCodeState;

/* The lines of the file that the trace calls `name`, as they were traced. `path` is where that file is now,
 * or NULL. Without an error, NULL means that nothing has the text. */
GPtrArray *fd_trace_read_code (const FdTrace *self, const char *name, const char *path, FdCodeState *state,
                               GError **error);
