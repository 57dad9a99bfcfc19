#pragma once

#include "formats/folders/fd-folder.h"
#include "model/fd-trace.h"
#include "store/fd-archive.h"

/* One file of an original, or a source file: still where it was read, or else packed in a saved trace. */
typedef struct {
  char *name; /* For an original, a relative path that cannot lead out of a folder. */

  char *path;
  char *member;          /* Its name in the zip at `path`, or NULL. */
  char *stamp;           /* Differs once the file at `path` has been rewritten. */
  gboolean is_temporary; /* It is a copy of what came through a pipe, and ours to delete. */

  FdArchive *archive;
  char *entry;
} FdOriginalFile;

/* What a run was read from. The runs of one zip share their `files`. */
typedef struct {
  GPtrArray *files; /* FdOriginalFile: one file, or those that were read in one folder or zip. */
  char *run_path;   /* Gives the run, from the folder that the files are unpacked into. */
} FdOriginal;

/* For FdTrace.originals and FdOriginal.files. */
GPtrArray *fd_originals_new (void);
GPtrArray *fd_original_files_new (void);

/* `member` may be NULL. */
FdOriginalFile *fd_original_file_new (const char *name, const char *path, const char *member);
FdOriginal *fd_original_new (GPtrArray *files, const char *run_path);

/* NULL if it is not known. */
const FdOriginal *fd_trace_get_original (const FdTrace *self, guint run);

/* Whether a relative path is fit to be an original's name. */
gboolean fd_path_stays_in_folder (const char *path);

/* FALSE once the file where it was read has been rewritten or removed. */
gboolean fd_original_file_is_current (const FdOriginalFile *self);

/* Each distinct FdOriginal.files that can still be had. */
GPtrArray *fd_trace_list_originals (const FdTrace *self);

/* Those of them that may be saved: none that holds a process's memory or environment. */
GPtrArray *fd_trace_list_originals_to_keep (const FdTrace *self);

/* Gives `func` the file's bytes, wherever they are. */
typedef gboolean (*FdOriginalFunc) (FdInput *input, gpointer data, GError **error);
gboolean fd_original_file_read (const FdOriginalFile *self, FdProgress *progress, FdOriginalFunc func,
                                gpointer data, GError **error);

/* The file as one zstd frame. */
GBytes *fd_original_file_pack (const FdOriginalFile *self, FdProgress *progress, GError **error);

/* Writes the files into `folder`, and returns the path of the file, or of their own folder. Nothing is
 * overwritten: a name that is taken gets a number. */
char *fd_original_unpack (const GPtrArray *files, const char *folder, FdProgress *progress, GError **error);

/* The same for all of a trace's originals. Fails if it has none. */
GStrv fd_trace_unpack_originals (const FdTrace *self, const char *folder, FdProgress *progress,
                                 GError **error);
