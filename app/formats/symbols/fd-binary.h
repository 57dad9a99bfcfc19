#pragma once

#include "formats/symbols/fd-debug-info.h"
#include "model/fd-profile.h"

/* An ELF file, with its separate debug file if this computer has one. Only one thread may use it. */
typedef struct FdBinary FdBinary;

/* NULL unless `path` is a regular file in ELF. */
FdBinary *fd_binary_open (const char *path);

/* The very build that was mapped, or NULL. */
FdBinary *fd_binary_open_for_mapping (const FdMapping *mapping);
void fd_binary_free (FdBinary *self);

/* "" if it has none. */
const char *fd_binary_get_build_id (const FdBinary *self);
gboolean fd_binary_has_build_id (const FdBinary *self, const char *build_id);

/* Whether the program has a fixed place in memory, which begins at or below `address`. */
gboolean fd_binary_is_fixed_at (const FdBinary *self, guint64 address);

/* Adds the function at an address of a trace to `frames`, then those inlined there. `mapping` may be NULL. */
void fd_binary_describe (FdBinary *self, const FdMapping *mapping, guint64 address, GArray *frames);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdBinary, fd_binary_free)
