#pragma once

#include "store/fd-comparison-file.h"

/* The user's saved traces and comparisons: plain files in $FLAMEDIFF_LIBRARY or $XDG_DATA_HOME/flamediff.
 * Every function blocks, and any number of threads and processes may call them at once. */

char *fd_library_get_folder (void);
char *fd_library_get_kind_folder (FdStoredKind kind);

/* Makes the folders, and fails if nothing could be saved there. */
gboolean fd_library_prepare (GError **error);

/* Names. One that cannot be kept exactly is refused. Like a branch's, a name may have slashes in it. */

gboolean fd_library_check_name (const char *name, GError **error);

/* The name that is closest to any text, and is fit for a file too. */
char *fd_library_make_name (const char *text);

/* The same, with a number if it is taken. */
char *fd_library_suggest_name (FdStoredKind kind, const char *text);

/* The usual name of a comparison of traces with those names: "diff_BEFORE_AFTER". */
char *fd_library_name_comparison (const char *before, const char *after);

/* A saved file's name without its folder and suffix. */
char *fd_library_name_of_path (const char *path);

/* The file with that name, or NULL if there is none. */
char *fd_library_find (FdStoredKind kind, const char *name);
char *fd_library_find_or_fail (FdStoredKind kind, const char *name, GError **error);

/* Whether `path` is where the library keeps something of that kind under a name. */
gboolean fd_library_holds (FdStoredKind kind, const char *path);

/* Saving. `progress` may be NULL. */

typedef enum {
  FD_SAVE_REFUSE = 0,         /* A name that is taken fails with G_IO_ERROR_EXISTS, */
  FD_SAVE_REPLACE = 1 << 0,   /* or what has it is removed, */
  FD_SAVE_NUMBER = 1 << 1,    /* or "_001" and so on is added to it. */
  FD_SAVE_KEEP_DATE = 1 << 2, /* The trace keeps its own date, rather than today's. */
} FdSaveFlags;

/* Fails as saving under that name would, so that a caller can find out before doing any work. */
gboolean fd_library_check_free (FdStoredKind kind, const char *name, GError **error);

/* Returns the name that it was given. See fd_trace_file_write() on which originals are kept. */
char *fd_library_save_trace (const FdTrace *trace, const char *name, FdSaveFlags flags, FdProgress *progress,
                             GError **error);

/* Saves any side that the library lacks, too. A NULL `name` means the usual one. */
char *fd_library_save_comparison (const FdDocument *document, const char *name, FdSaveFlags flags,
                                  FdProgress *progress, GError **error);

/* Whichever of the two the document calls for; a trace's usual name is its own. Sets `path`, unless that is
 * NULL. */
char *fd_library_save (const FdDocument *document, const char *name, FdSaveFlags flags, char **path,
                       GError **error);

/* Adds the runs of `more` to a saved trace, which must share a metric with them. */
gboolean fd_library_add_runs (const char *name, FdTrace *more, FdProgress *progress, GError **error);

/* Reads a saved file, wherever it lies. A comparison without traces of its own finds them in the library. */
FdDocument *fd_library_read (FdArchive *archive, const char *path, FdProgress *progress, GError **error);

/* Changes. None of them alters what a saved comparison shows. */

gboolean fd_library_rename (FdStoredKind kind, const char *name, const char *new_name, GError **error);
gboolean fd_library_set_notes (FdStoredKind kind, const char *name, const char *notes, GError **error);
gboolean fd_library_update_comparison (const char *name, const FdQuery *query, const FdViewState *view,
                                       const FdFindingCounts *counts, GError **error);

/* Every version that was removed or replaced can be restored for FD_DAYS_TO_UNDO days, the latest first.
 * Restoring returns the name, which is numbered if it has been taken since. */
#define FD_DAYS_TO_UNDO 7
gboolean fd_library_remove (FdStoredKind kind, const char *name, GError **error);
gboolean fd_library_can_restore (FdStoredKind kind, const char *name);
char *fd_library_restore (FdStoredKind kind, const char *name, GError **error);

/* The name of the saved trace that newly opened ones are compared with, or NULL. */
char *fd_library_get_baseline (void);
gboolean fd_library_set_baseline (const char *name, GError **error);
