/* Runs are repetitions, so the files that the threads and processes of one execution wrote are summed. */

#pragma once

#include "formats/folders/fd-files-question.h"
#include "formats/folders/fd-folder.h"

/* What one file gave. */
typedef struct {
  FdProfile *profile;
  const FdFolderFile *file;
} FdRunFile;

/* From FdRunFiles to an FdProfile for each execution, in the order of their first files. One that is a sum
 * has `parts` and no origin. Fails with FD_FILES_ERROR_PARTS where the files could be either. */
GPtrArray *fd_sum_executions (const GArray *files, FdFilesAre files_are, GError **error);

/* Whether the names alone show that one process wrote both files. */
gboolean fd_paths_name_one_process (const char *first, const char *second);
