#pragma once

#include "base/fd-span.h"

/* The bytes that a kind of file begins with, as a row of a table. Unlike a C string, they may hold NULs. */
#define FD_MAGIC(bytes)                                                                                      \
  {                                                                                                          \
    (bytes), sizeof (bytes) - 1                                                                              \
  }

static inline gboolean
fd_magic_matches (FdSpan magic, FdSpan head)
{
  return head.length >= magic.length && memcmp (head.data, magic.data, magic.length) == 0;
}
