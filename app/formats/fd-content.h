#pragma once

#include "formats/fd-reader.h"

/* An input with its wrappers undone, and what it turned out to be. */
typedef struct {
  FdInput *plain;
  const FdReader *reader; /* NULL for a zip. */
  guint depth;            /* The number of wrappers around `plain`; for a zip, around its members. */
  GPtrArray *layers;
} FdContent;

/* `input` is within `depth` wrappers already, and must outlive the result. The first leaves `reader` unset;
 * the second fails unless the input is a trace or a zip. */
FdContent *fd_content_unwrap (FdInput *input, guint depth, GError **error);
FdContent *fd_content_recognize (FdInput *input, guint depth, GError **error);
void fd_content_free (FdContent *self);

/* Runs the reader. A builder may take several contents, which then make one run. */
gboolean fd_content_read (FdContent *self, FdBuilder *builder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdContent, fd_content_free)
