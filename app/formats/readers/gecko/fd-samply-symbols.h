#pragma once

#include "formats/readers/gecko/fd-gecko-process.h"

/* The function names that samply saves in a file beside its profile. */
typedef struct FdSamplySymbols FdSamplySymbols;

/* Looks beside the builder's origin. Without such a file, no address has a name. */
FdSamplySymbols *fd_samply_symbols_load (FdBuilder *builder);
void fd_samply_symbols_free (FdSamplySymbols *self);

/* Empty if it is not known. The address counts from the start of the library. */
FdSpan fd_samply_symbols_find (const FdSamplySymbols *self, const FdGeckoLib *lib, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSamplySymbols, fd_samply_symbols_free)
