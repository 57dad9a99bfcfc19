#pragma once

#include "formats/symbols/fd-symbol-file.h"

/* The address that a text format gives in place of a name, as in "0x4011b6"; otherwise 0. */
guint64 fd_address_in_name (const char *name);

typedef enum {
  FD_SYMBOLS_UNFIT,
  FD_SYMBOLS_NEEDLESS, /* It named nothing, because the code that it is for has names. */
  FD_SYMBOLS_USED,
} FdSymbolsUse;

/* Names bare addresses, from `file`, which may be NULL, and from the binaries that the profile names.
 * Returns a copy of the profile with those names, or NULL if none were found. */
FdBuilder *fd_addresses_name (const FdProfile *profile, const FdSymbolFile *file, FdSymbolsUse *use);
