#pragma once

#include "formats/fd-load.h"
#include "formats/folders/fd-folder.h"
#include "formats/symbols/fd-symbol-file.h"

/* What all the files of one load share. Threads only read it. */
typedef struct {
  const FdLoadOptions *options;
  const FdSymbolFile *symbols; /* Or NULL. */
} FdLoader;

/* Each of these adds what it reads to `runs`, an array of FdProfile. */

gboolean fd_loader_add_input (const FdLoader *self, FdInput *input, guint depth, const char *origin,
                              GPtrArray *runs, GError **error);
gboolean fd_loader_add_folder (const FdLoader *self, FdFolder *folder, GPtrArray *runs, GError **error);
gboolean fd_loader_add_built (const FdLoader *self, FdBuilder *builder, GPtrArray *runs, GError **error);

static inline GPtrArray *
fd_runs_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) fd_profile_unref);
}
