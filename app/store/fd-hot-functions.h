#pragma once

#include "model/fd-trace.h"
#include "store/fd-archive.h"

/* A function with less than this share of the run is left out. */
#define FD_LEAST_HOT_SHARE 0.004

/* Values of the mean run, in the trace's default metric. */
typedef struct {
  char *name;
  double self, total;
} FdHotFunction;

/* `folder` is "" or ends in a slash. */
void fd_hot_functions_write (const FdTrace *trace, FdArchiveWriter *writer, const char *folder);

/* The FdHotFunctions of a saved trace; none if it has no such list. `n_samples` is how many are behind
 * its values; it is infinite for exact counts, and 0 if that is not known. */
GArray *fd_hot_functions_read (const char *path, double *n_samples);
