#pragma once

#include "base/fd-span.h"

/* All that a checkout was built from and that its build might not notice a change in. What a build has left
 * is used again only while this stays the same. A plain value. */
typedef struct {
  guint64 hash;
  gboolean trusts_build; /* The build's tool knows which sources and headers each product came from. */
} FdBuildStamp;

/* Whether a file's name is that of source code or a header. */
gboolean fd_is_code_name (const char *name);

/* `build` is the shell command, which will run in our environment. */
FdBuildStamp fd_build_stamp_begin (const char *build);

/* Files may come in any order. `version` is a file's content, or anything else that changes with it. */
void fd_build_stamp_add (FdBuildStamp *self, const char *name, FdSpan version, gboolean is_tracked);

/* Whether the last build in the tree had this stamp, and succeeded. Either way, the tree then has none. */
gboolean fd_build_stamp_take (const FdBuildStamp *self, const char *tree);

/* After a build that succeeded. */
void fd_build_stamp_put (const FdBuildStamp *self, const char *tree);
