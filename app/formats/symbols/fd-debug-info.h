#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/* Its strings are borrowed from the file that it came from; `file` may be NULL. */
typedef struct {
  const char *name;
  const char *file;
  guint32 line;
} FdSourceFrame;

/* The DWARF of one ELF file, which must outlive it. Only one thread may use it. */
typedef struct FdDebugInfo FdDebugInfo;

/* NULL if the file has none. */
FdDebugInfo *fd_debug_info_new (Elf *elf);
void fd_debug_info_free (FdDebugInfo *self);

/* Adds the function at `address` to `frames`, then those inlined there, outermost first. */
void fd_debug_info_describe (FdDebugInfo *self, guint64 address, GArray *frames);

/* From .debug_frame, or NULL. Free it with free(). */
Dwarf_Frame *fd_debug_info_find_frame (FdDebugInfo *self, guint64 address);
