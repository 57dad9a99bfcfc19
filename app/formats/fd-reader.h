#pragma once

#include "formats/input/fd-input.h"

/* How much of its input a probe sees, unless the input is shorter. */
#define FD_PROBE_SIZE ((gsize) 128 << 10)

/* One trace format. To add one, write readers/fd-NAME.c and give it a row in fd-reader.c. */
typedef struct {
  const char *id;
  const char *name; /* For people; marked with N_(). */

  /* Goes up whenever the reader gives other results, so that saved traces are read again. */
  guint version;

  gboolean (*probe) (FdSpan head);

  /* An error gives the place and the cause, in lower case; the loader puts the file's name before it. */
  gboolean (*read) (FdInput *input, FdBuilder *builder, GError **error);
} FdReader;

/* Both return NULL if there is no such reader. */
const FdReader *fd_reader_for_content (FdSpan head);
const FdReader *fd_reader_for_id (const char *id);

/* For a reader that has stopped: warns if the input goes on. */
void fd_reader_warn_of_rest (FdInput *input, FdBuilder *builder);
