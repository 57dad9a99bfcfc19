/* Finds the source line that py-spy, Austin, rbspy and their kin write into the name of a frame. */

#pragma once

#include "base/fd-span.h"

typedef struct {
  FdSpan file;     /* Empty if the name has none. */
  FdSpan spelling; /* The number with the colon or word before it. The rest is the function's name. */
  guint32 number;
} FdFrameLine;

/* Only a line that was running counts, and not one that says where the function begins. The spans point
 * into `name`. */
gboolean fd_frame_line_find (FdSpan name, FdFrameLine *line);
