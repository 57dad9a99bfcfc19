#pragma once

#include "formats/folders/fd-files-question.h"
#include "formats/input/fd-input.h"
#include "model/fd-trace.h"

typedef struct FdLoadOptions FdLoadOptions;

struct FdLoadOptions {
  FdProgress *progress; /* May be NULL. */
  const char *symbols;  /* A file with names for the trace's addresses, or NULL. */
  FdFilesAre files_are;

  /* Reads a zip that Flamediff wrote, met in a pipe, a wrapper or a folder; may be NULL. The file may be
   * gone afterwards. The loader applies `symbols`, and puts the file's name before an error. */
  FdTrace *(*load_saved) (const char *zip_path, FdProgress *progress, GError **error);
};

/* Reads one run of any format, however it is wrapped. `origin` is the path that the profile remembers, or
 * NULL. The error does not name the file. */
FdProfile *fd_load_profile (FdInput *input, const char *origin, const FdLoadOptions *options, GError **error);

/* Reads the runs in a file, a folder or a zip, at "ZIP/MEMBER", or on standard input if the path is "-".
 * Each run's origin is such a path, and gives that run alone; a sum of files may have only `parts`. The error
 * names the file; after FD_ERROR_SEVERAL, fd_folder_list_traces() gives the choices. */
FdTrace *fd_load_trace (const char *path, const FdLoadOptions *options, GError **error);
