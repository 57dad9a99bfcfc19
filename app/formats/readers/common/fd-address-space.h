/* What a process has mapped into its memory, as a recording goes on. */

#pragma once

#include <glib.h>

typedef struct {
  guint64 start, end, offset;
  gpointer file;   /* What the reader knows of it. */
  gboolean is_jit; /* Its symbols have addresses in memory. */
} FdMap;

typedef struct FdAddressSpace FdAddressSpace;

FdAddressSpace *fd_address_space_new (void);

/* A copy, which shares its memory with the parent. */
FdAddressSpace *fd_address_space_fork (FdAddressSpace *parent);
void fd_address_space_free (FdAddressSpace *self);

/* The new map cuts away what it overlaps. */
void fd_address_space_add (FdAddressSpace *self, const FdMap *map);

/* NULL if no map holds the address. The result lasts until the next change. */
const FdMap *fd_address_space_find (FdAddressSpace *self, guint64 address);

/* A table of address spaces by process id. One that is asked for and not yet there is added, empty. */
GHashTable *fd_address_spaces_new (void);
FdAddressSpace *fd_address_space_of (GHashTable *spaces, guint32 pid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdAddressSpace, fd_address_space_free)
