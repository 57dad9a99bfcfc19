#pragma once

#include "base/fd-span.h"
#include "formats/symbols/fd-debug-info.h"
#include "model/fd-profile.h"

/* An ELF file, with its separate debug file if this computer has one. Only one thread may use it. */
typedef struct FdBinary FdBinary;

/* NULL unless `path` is a regular file in ELF. */
FdBinary *fd_binary_open (const char *path);

/* The very build that was mapped, or NULL. */
FdBinary *fd_binary_open_for_mapping (const FdMapping *mapping);

/* The code that the kernel puts into every process. With the id "", that of this computer. */
FdBinary *fd_binary_open_vdso (const char *build_id);
void fd_binary_free (FdBinary *self);

/* "" if it has none. */
const char *fd_binary_get_build_id (const FdBinary *self);
gboolean fd_binary_has_build_id (const FdBinary *self, const char *build_id);

/* Whether the program has a fixed place in memory, which begins at or below `address`. */
gboolean fd_binary_is_fixed_at (const FdBinary *self, guint64 address);

/* Adds the function at an address of a trace to `frames`, then those inlined there. `mapping` may be NULL. */
void fd_binary_describe (FdBinary *self, const FdMapping *mapping, guint64 address, GArray *frames);

/* Only the function's name, which is far quicker to find; or NULL. */
const char *fd_binary_find_symbol (FdBinary *self, const FdMapping *mapping, guint64 address);

/* How to find the caller of the code at an offset in the file, or NULL. Free it with free(). */
Dwarf_Frame *fd_binary_find_frame (FdBinary *self, guint64 offset);
gboolean fd_binary_is_in_plt (const FdBinary *self, guint64 offset);

/* "memcpy" for "memcpy@@GLIBC_2.14". "memcpy@plt" is another function, and stays as it is. */
FdSpan fd_symbol_without_version (const char *name);

/* Where perf keeps its copy of one of a build's files; NULL if that is no build id. */
char *fd_perf_cache_path (const char *build_id, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdBinary, fd_binary_free)
