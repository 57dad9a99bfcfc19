#pragma once

#include <glib.h>

/* An index into one of the flat arrays of a profile or a tree. */
typedef guint32 FdId;

#define FD_NONE G_MAXUINT32

/* Packed, since the time of a large map goes to waiting for memory. */
typedef struct __attribute__ ((packed, aligned (4))) {
  guint64 key;
  FdId id;
} FdIdMapSlot;

/* A map from 64-bit keys to ids, for the loops in which GHashTable's callbacks would cost too much.
 * All zeroes is an empty map. */
typedef struct {
  FdIdMapSlot *slots;
  gsize capacity; /* A power of two. */
  gsize size;
} FdIdMap;

/* Where the search for a key begins. */
static inline gsize
fd_id_map_home (const FdIdMap *self, guint64 key)
{
  guint64 mixed = (key ^ (key >> 32)) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return (mixed >> 32) & (self->capacity - 1);
}

/* The slot that holds `key`, or the free one where it belongs. */
static inline FdIdMapSlot *
fd_id_map_probe (const FdIdMap *self, guint64 key)
{
  gsize index = fd_id_map_home (self, key);

  while (self->slots[index].id != FD_NONE && self->slots[index].key != key)
    index = (index + 1) & (self->capacity - 1);
  return &self->slots[index];
}

/* FD_NONE if the key is not there. */
static inline FdId
fd_id_map_lookup (const FdIdMap *self, guint64 key)
{
  return self->size > 0 ? fd_id_map_probe (self, key)->id : FD_NONE;
}

/* Asks early for the memory that a lookup will read. GCC drops the call unless it is inlined. */
G_ALWAYS_INLINE static inline void
fd_id_map_prefetch (const FdIdMap *self, guint64 key)
{
  if (self->size > 0)
    __builtin_prefetch (&self->slots[fd_id_map_home (self, key)]);
}

static inline guint64
fd_id_pair (FdId first, FdId second)
{
  return (guint64) first << 32 | second;
}

/* Replaces what the key had. `id` is not FD_NONE. */
void fd_id_map_insert (FdIdMap *self, guint64 key, FdId id);
void fd_id_map_clear (FdIdMap *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdIdMap, fd_id_map_clear)
