#pragma once

#include "model/fd-builder.h"

/* Finds the source lines of the frames that perf has named, in the debug information of the recorded builds.
 * perf's own "srcline" field asks another process, takes many times as long, and leaves out the folder. */
typedef struct FdPerfSources FdPerfSources;

/* Where a frame is. perf gives an inlined frame only the address. */
typedef struct {
  guint64 address; /* As it was printed. */
  guint64 offset;  /* In its file. */
} FdPerfPlace;

FdPerfSources *fd_perf_sources_new (FdBuilder *builder);
void fd_perf_sources_free (FdPerfSources *self);

void fd_perf_sources_add_build (FdPerfSources *self, FdSpan path, FdSpan build_id);

/* Replaces each location of a call chain, innermost first, by the same with its line, if that can be found.
 */
void fd_perf_sources_add_lines (FdPerfSources *self, FdId *locations, const FdPerfPlace *places, guint n);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPerfSources, fd_perf_sources_free)
