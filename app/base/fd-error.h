#pragma once

#include <glib.h>

#define FD_ERROR (fd_error_quark ())

typedef enum {
  FD_ERROR_FORMAT,  /* The input is of no kind that we read. */
  FD_ERROR_DAMAGED, /* It is of a kind that we read, but broken or without anything usable. */
  FD_ERROR_LIMIT,   /* It is past one of the limits in fd-limits.h. */
  FD_ERROR_SEVERAL, /* A folder holds different traces, and the user must choose. */
  FD_ERROR_USAGE,   /* What was asked for makes no sense, or none for this trace. */
  FD_ERROR_FAILED,
} FdError;

GQuark fd_error_quark (void);

/* Sets `error` and returns FALSE, so that a failure is one statement. */
gboolean fd_fail (GError **error, FdError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
