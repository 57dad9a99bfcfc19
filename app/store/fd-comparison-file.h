#pragma once

#include "formats/fd-progress.h"
#include "store/fd-archive.h"
#include "store/fd-document.h"
#include "verdict/fd-verdict.h"

/* The .flamediff format; see docs/file-formats.md. `progress` may be NULL throughout. */

/* The key of a side in the manifest: "before" or "after". */
const char *fd_side_id (FdSide side);

/* Writes a comparison that refers to traces in the library by their hashes. */
gboolean fd_comparison_file_write_linked (const FdDocument *document, char *const hashes[FD_N_SIDES],
                                          GOutputStream *out, GError **error);

/* Writes a .flametrace, or for two traces a .flamediff that holds both and so opens anywhere. All that the
 * traces hold goes in; see fd-redactor.h for a file that is sent. */
gboolean fd_document_write (const FdDocument *document, GOutputStream *out, GError **error);

/* The same, atomically. The error names the file. */
gboolean fd_document_save (const FdDocument *document, const char *path, GError **error);

/* A verdict's answer, with the way that a change went. */
typedef enum {
  FD_OUTCOME_UNKNOWN,
  FD_OUTCOME_SLOWER,
  FD_OUTCOME_FASTER,
  FD_OUTCOME_MIXED, /* Functions went both ways, and the whole did not surely go either. */
  FD_OUTCOME_UNCHANGED,
  FD_OUTCOME_UNCERTAIN,
} FdOutcome;

/* As the file spells them, with NULL after the last. */
extern const char *const fd_outcome_ids[];

/* How many functions a comparison found to have changed. */
typedef struct {
  guint slower;
  guint faster;
  gboolean is_cost; /* The metric is no time, so people say "costs more" and "costs less". */
  FdOutcome outcome;
  double growth; /* Of the total, if that surely changed; or else 0. */
} FdFindingCounts;

FdFindingCounts fd_count_findings (const FdVerdict *verdict);

/* Replaces the query, the view and the counts, which may be NULL, in the file at `path`. */
gboolean fd_comparison_file_update (const char *path, const FdQuery *query, const FdViewState *view,
                                    const FdFindingCounts *counts, GError **error);

/* Loads the saved trace with that hash, for a comparison that does not hold it. */
typedef FdTrace *(*FdTraceFinder) (const char *hash, const char *name, FdProgress *progress, GError **error);

FdDocument *fd_comparison_read (FdArchive *archive, FdTraceFinder find, FdProgress *progress, GError **error);
