#pragma once

#include "formats/symbols/fd-symbol-file.h"
#include "model/fd-trace.h"

/* Gives a run the best names that can be had: for its addresses, from `file`, which may be NULL, and from
 * the binaries on this computer; then demangled. Warns if many are still missing.
 *
 * Takes `profile`, which no one else may have seen yet, and returns it or its successor. */
FdProfile *fd_symbols_complete (FdProfile *profile, const FdSymbolFile *file, GError **error);

/* The same for a copy of a run that others may be using. */
FdProfile *fd_symbols_complete_copy (const FdProfile *profile, const FdSymbolFile *file, GError **error);

/* A copy of `trace` with the names from an ELF file, an nm listing or a ProGuard or R8 mapping. It blocks.
 * A file that names nothing gives a warning in the result, and not an error. */
FdTrace *fd_trace_apply_symbols (const FdTrace *trace, const char *path, GError **error);
