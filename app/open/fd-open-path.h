#pragma once

#include "formats/fd-progress.h"
#include "formats/folders/fd-files-question.h"
#include "store/fd-document.h"

/* Throughout, `given` is what someone gives as a TRACE: a file, a folder, "-", or the name of something
 * saved. */

typedef struct {
  FdProgress *progress; /* May be NULL. */
  const char *symbols;  /* A file with names for the trace's addresses, or NULL. */
  gboolean keeps_pipes; /* See FdRequest. */
  FdFilesAre files_are;
} FdOpenOptions;

/* A trace in the current folder wins over a saved one of that name, and so does whatever has replaced the
 * file that it was saved from. The program `main`, or any other file that is no trace, does not. */
char *fd_path_resolve (const char *given);

/* Whether a trace is saved under the name of the file or folder that it was read from. */
gboolean fd_name_is_of_a_file (const char *name);

/* Whether only this process can read it, and only once. */
gboolean fd_path_is_pipe (const char *given);

/* A comparison gives both sides, with its query and view; anything else gives Before. The error names the
 * file. */
FdDocument *fd_document_open_path (const char *given, const FdOpenOptions *options, GError **error);

/* The same where a comparison will not do. */
FdTrace *fd_trace_open_path (const char *given, const FdOpenOptions *options, GError **error);

/* Fails if writing to `output` would replace a file that the traces were read from, by whatever path. */
gboolean fd_check_not_input (FdTrace *const traces[FD_N_SIDES], const char *output, GError **error);
