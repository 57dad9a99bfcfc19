/* What is loaded at an address. Nothing here takes a lock, so signal handlers and forked children are safe.
 */

#pragma once

#include "formats/readers/fd-calls-format.h"

/* Where the function around an address begins, by the binary's unwinding table. Without one, the address
 * itself. */
uintptr_t fd_code_function_start (uintptr_t address);

/* A number that is the same for all addresses of one segment of a binary, or 0 outside any. */
uintptr_t fd_code_segment_id (uintptr_t address);

/* Adds the segment around the address to the store. NULL if there is none, or no room. */
FdCallsRecord *fd_code_store_mapping (uintptr_t address);
