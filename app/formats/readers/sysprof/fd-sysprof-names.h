#pragma once

#include "formats/input/fd-input.h"

/* All that a capture says about its addresses. Much of it comes after the samples. */
typedef struct FdSysprofNames FdSysprofNames;

FdSysprofNames *fd_sysprof_names_new (FdInput *capture, gboolean is_big_endian);
void fd_sysprof_names_free (FdSysprofNames *self);

void fd_sysprof_names_add_map (FdSysprofNames *self, guint32 pid, const FdMapping *mapping);
void fd_sysprof_names_add_fork (FdSysprofNames *self, guint32 parent, guint32 child);
void fd_sysprof_names_add_token (FdSysprofNames *self, guint64 token, FdSpan name);

/* A piece of an embedded file. Files that hold no symbols are ignored. */
void fd_sysprof_names_add_chunk (FdSysprofNames *self, FdSpan path, FdSpan data, gboolean is_last);

/* Call it once, after the last addition and before the first look-up. */
void fd_sysprof_names_complete (FdSysprofNames *self);
FdId fd_sysprof_names_locate (FdSysprofNames *self, FdBuilder *builder, guint32 pid, guint64 address,
                              gboolean is_kernel);

/* A number of `size` bytes, or 0 if it is not all within `bytes`. */
static inline guint64
fd_sysprof_number (FdSpan bytes, gsize offset, gsize size, gboolean is_big_endian)
{
  guint64 number = 0;

  if (offset + size > bytes.length)
    return 0;
  memcpy (&number, bytes.data + offset, size);
  return is_big_endian ? GUINT64_FROM_BE (number) >> (8 * (sizeof number - size)) : GUINT64_FROM_LE (number);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSysprofNames, fd_sysprof_names_free)
