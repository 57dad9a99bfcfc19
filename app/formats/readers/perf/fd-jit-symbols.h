#pragma once

#include <glib.h>

typedef struct FdJitSymbols FdJitSymbols;

/* Both give NULL if there is no such file. `has_same_clock` says whether the dump's times are those of the
 * samples. Without times, the last code that was put at an address names it. */
FdJitSymbols *fd_jit_symbols_read_map (const char *path);
FdJitSymbols *fd_jit_symbols_read_dump (const char *path, gboolean has_same_clock);
void fd_jit_symbols_free (FdJitSymbols *self);

/* The name of the code at an address, or NULL. Times must not fall from one question to the next. */
const char *fd_jit_symbols_find (FdJitSymbols *self, guint64 address, guint64 time);

/* Whether the code is the stubs through which Python calls its interpreter, one for each function. */
gboolean fd_jit_symbols_are_python (const FdJitSymbols *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdJitSymbols, fd_jit_symbols_free)
