#pragma once

#include "store/fd-original.h"

/* Notes the files that the runs of a freshly loaded trace came from, so that saving it keeps them. They
 * are read only then. */
void fd_trace_find_originals (FdTrace *self);

/* For a trace that was read from `copy`: calls that file `name`, and deletes it when it is no longer needed.
 */
void fd_trace_adopt_original (FdTrace *self, FdStagedFile *copy, const char *name);

/* The FdFolderFiles that opening the folder reads, borrowed from it. */
GPtrArray *fd_folder_list_files_to_read (FdFolder *folder);
