#pragma once

#include "formats/fd-progress.h"
#include "library/files/fd-archive.h"
#include "model/fd-trace.h"

/* One file of an original: still where it was read, or else packed in a saved trace. */
typedef struct {
  char *name; /* A relative path that cannot lead out of a folder. */

  char *path;
  char *stamp;           /* Differs once the file at `path` has been rewritten. */
  gboolean is_temporary; /* It is a copy of what came through a pipe, and ours to delete. */

  FdArchive *archive;
  char *entry;
} FdOriginalFile;

/* What a run was read from. The runs of one zip share their `files`. */
typedef struct {
  GPtrArray *files; /* FdOriginalFile: one file, or all that are in one folder. */
  char *run_path;   /* Gives the run, from the folder that the files are unpacked into. */
} FdOriginal;

/* For FdTrace.originals and FdOriginal.files. */
GPtrArray *fd_originals_new (void);
GPtrArray *fd_original_files_new (void);

FdOriginal *fd_original_new (GPtrArray *files, const char *run_path);

/* NULL if it is not known. */
const FdOriginal *fd_trace_get_original (const FdTrace *self, guint run);

/* Notes the files that the runs of a freshly loaded trace came from, so that saving it keeps them. They
 * are read only then. */
void fd_trace_find_originals (FdTrace *self);

/* For a trace that was read from `copy`: calls that file `name`, and deletes it when it is no longer needed.
 */
void fd_trace_adopt_original (FdTrace *self, FdStagedFile *copy, const char *name);

/* FALSE once the file where it was read has been rewritten or removed. */
gboolean fd_original_file_is_current (const FdOriginalFile *self);

/* Each distinct FdOriginal.files that can still be had. */
GPtrArray *fd_trace_list_originals (const FdTrace *self);

/* The file as one zstd frame. */
GBytes *fd_original_file_pack (const FdOriginalFile *self, FdProgress *progress, GError **error);

/* Writes the files into `folder`, and returns the path of the file, or of their own folder. Nothing is
 * overwritten: a name that is taken gets a number. */
char *fd_original_unpack (const GPtrArray *files, const char *folder, FdProgress *progress, GError **error);

/* The same for all of a trace's originals. Fails if it has none. */
GStrv fd_trace_unpack_originals (const FdTrace *self, const char *folder, FdProgress *progress,
                                 GError **error);
