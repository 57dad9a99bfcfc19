#pragma once

#include <glib.h>

/* Where the kernel lay while it was recorded. It moves at every boot, and one of its symbols tells how far.
 */
typedef struct {
  guint64 start, end;
  char landmark[32];
  guint64 landmark_address;
} FdKernel;

typedef struct FdKernelSymbols FdKernelSymbols;

/* Begins to read the symbols on another thread. `build_id` may be "". */
FdKernelSymbols *fd_kernel_symbols_start (const FdKernel *kernel, const char *build_id);
void fd_kernel_symbols_free (FdKernelSymbols *self);

/* Waits for them. NULL if the address has no name, or if this computer lacks that very kernel's. */
const char *fd_kernel_symbols_find (FdKernelSymbols *self, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdKernelSymbols, fd_kernel_symbols_free)
