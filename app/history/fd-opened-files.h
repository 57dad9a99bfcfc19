#pragma once

#include <glib.h>

/* The files beneath a folder that a program opens. Two builds that agree in all of them run alike. */
typedef struct FdOpenedFiles FdOpenedFiles;

FdOpenedFiles *fd_opened_files_watch (const char *folder);
void fd_opened_files_stop (FdOpenedFiles *self);
void fd_opened_files_free (FdOpenedFiles *self);

/* After the watch has stopped: whether each of the files is still as it was then. FALSE if some may have
 * been missed. */
gboolean fd_opened_files_are_unchanged (const FdOpenedFiles *self);

/* Likewise: whether it is sure that none was opened. */
gboolean fd_opened_files_are_none (const FdOpenedFiles *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdOpenedFiles, fd_opened_files_free)
