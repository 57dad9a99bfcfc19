/* A hash table from numbers to ids, with open addressing. */

#include "base/fd-id-map.h"

#include <string.h>

static void
grow (FdIdMap *self)
{
  FdIdMap grown = { .capacity = MAX (16, 2 * self->capacity), .size = self->size };

  grown.slots = g_new (FdIdMapSlot, grown.capacity);
  memset (grown.slots, 0xff, grown.capacity * sizeof (FdIdMapSlot));
  for (gsize i = 0; i < self->capacity; i++)
    if (self->slots[i].id != FD_NONE)
      *fd_id_map_probe (&grown, self->slots[i].key) = self->slots[i];

  g_free (self->slots);
  *self = grown;
}

void
fd_id_map_insert (FdIdMap *self, guint64 key, FdId id)
{
  if (3 * self->size >= 2 * self->capacity)
    grow (self);

  FdIdMapSlot *slot = fd_id_map_probe (self, key);
  self->size += slot->id == FD_NONE;
  *slot = (FdIdMapSlot){ key, id };
}

void
fd_id_map_clear (FdIdMap *self)
{
  g_free (self->slots);
  *self = (FdIdMap){ 0 };
}
