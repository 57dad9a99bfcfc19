#pragma once

#include "formats/folders/fd-folder.h"

/* All the traces beneath a folder or in a zip, as FdFolderFile, for someone to choose from. Only the start
 * of each file is read. A folder with an index beneath it lists as one trace. Fails if there are none. */
GPtrArray *fd_folder_list_traces (const char *path, FdProgress *progress, GError **error);

/* The traces that opening the folder means: each index beneath it, or else the traces at its top, or else
 * those that Gradle fetched from a device, or else all that there are. The files are borrowed from the
 * folder. Fails if there are none. */
GPtrArray *fd_folder_find_traces (FdFolder *self, FdProgress *progress, GError **error);

/* Describes what a user named, which need not be a file. Only a regular one is probed. */
FdFolderFile *fd_folder_file_new_for_path (const char *path);

/* Whether a trace stands for its folder: see FdReader.index_name. */
static inline gboolean
fd_folder_file_is_index (const FdFolderFile *self)
{
  return self->reader && self->reader->index_name;
}
