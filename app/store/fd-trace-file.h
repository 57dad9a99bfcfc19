/* The .flametrace format; see docs/file-formats.md. `progress` may be NULL throughout. */

#pragma once

#include "formats/fd-progress.h"
#include "model/fd-trace.h"
#include "store/fd-archive.h"

#define FD_RUNS_FOLDER "runs/"
#define FD_ORIGINAL_ENTRY "originals/%u/%u.zst"
#define FD_CODE_ENTRY "source/%u.zst"

/* Originals are kept for a trace that was opened, or that fd_trace_find_originals() has seen. */
gboolean fd_trace_file_write (const FdTrace *trace, GOutputStream *out, FdProgress *progress, GError **error);

/* A trace's entries within a zip. `folder` is "" or ends in a slash. */
gboolean fd_trace_write (const FdTrace *trace, FdArchiveWriter *writer, const char *folder,
                         FdProgress *progress, GError **error);
FdTrace *fd_trace_read (FdArchive *archive, const char *folder, const char *name, FdProgress *progress,
                        GError **error);

/* Stands for all that a comparison shows of the trace: its runs, results and recording, but not its name or
 * notes. */
char *fd_trace_compute_hash (const FdTrace *trace);

/* A manifest's member "hash" if it has the form of one, which makes it safe as a file name; or NULL. */
char *fd_manifest_dup_hash (FdManifest *manifest);

FdProvenance fd_manifest_get_provenance (FdManifest *manifest);
