#pragma once

#include "formats/input/fd-input.h"

/* Another program that reads a trace for us, and whose standard output we read in turn. */
typedef struct FdConverter FdConverter;

/* `trace` lends its progress and cancellation, and must outlive the result. */
FdConverter *fd_converter_start (FdInput *trace, const char *const *argv, GError **error);

/* Ends the program if it still runs. */
void fd_converter_free (FdConverter *self);

FdInput *fd_converter_get_output (FdConverter *self);

/* Call it at the end of the output. Waits for the program, and tells whether it exited with 0. */
gboolean fd_converter_finish (FdConverter *self);

/* The last few kilobytes of the finished program's standard error, as valid UTF-8. */
char *fd_converter_dup_messages (FdConverter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdConverter, fd_converter_free)
