#pragma once

#include "support/fd-test-reader.h"

/* Binary fixtures are written as text. Spaces separate the items, and a number may be negative or
 * hexadecimal:
 *
 *   3:7                        protobuf field 3, holding the varint 7
 *   3'text'  3{ITEMS}          protobuf field 3, holding those bytes
 *   u8:7 … u64:7               a little-endian number of that many bits
 *   u16'text'  u16+8{ITEMS}    those bytes after their count, or their count plus 8
 *   'text'  zeros:4            just those bytes
 *   varint:7  signed:-7        LEB128 numbers
 *   zlib{ITEMS}  zstd{ITEMS}   those bytes, compressed
 */
GBytes *fd_test_assemble (const char *source);

/* It must be read, and as `format`. */
FdTrace *fd_test_read_binary (const char *format, const char *source);
void fd_assert_binary_refused (const char *source, const char *part);
void fd_assert_binary_cuts_are_noticed (const char *source);
