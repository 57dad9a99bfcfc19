#pragma once

#include "formats/fd-input.h"
#include "model/fd-trace.h"

typedef struct {
  FdProgress *progress; /* May be NULL. */
  const char *symbols;  /* A file with names for the trace's addresses, or NULL. */
} FdLoadOptions;

/* Reads one run of any format, however it is wrapped. `origin` is the path that the profile remembers, or
 * NULL. The error does not name the file. */
FdProfile *fd_load_profile (FdInput *input, const char *origin, const FdLoadOptions *options, GError **error);

/* Reads the runs at a path, or from standard input if it is "-". The error names the file. */
FdTrace *fd_load_trace (const char *path, const FdLoadOptions *options, GError **error);
