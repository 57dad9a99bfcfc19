#pragma once

#include "formats/input/fd-input.h"

/* What `nm` prints, with or without -C, -S or -n; the kernel's symbol lists look the same. */

gboolean fd_nm_listing_probe (FdSpan head);

/* A range table of names, which are kept in `strings`. */
GArray *fd_nm_listing_read (FdInput *input, GStringChunk *strings);

/* The name at an address of a trace, or NULL. `mapping` may be NULL. */
const char *fd_nm_listing_find (const GArray *listing, const FdMapping *mapping, guint64 address);
