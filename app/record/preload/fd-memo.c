/* One thread's hash table of what it has worked out. */

#include "fd-memo.h"

#define FIRST_CAPACITY 64

static FdMemo *
allocate (FdArena *arena, size_t capacity, unsigned generation)
{
  FdMemo *self = fd_arena_allocate (arena, sizeof *self + capacity * sizeof *self->slots);

  if (self) {
    self->mask = capacity - 1;
    self->generation = generation;
  }
  return self;
}

FdMemo *
fd_memo_new (FdArena *arena, unsigned generation)
{
  return allocate (arena, FIRST_CAPACITY, generation);
}

static void
place (FdMemo *self, FdMemoSlot slot)
{
  size_t i = fd_memo_home (self, slot.key);

  while (self->slots[i].value)
    i = (i + 1) & self->mask;
  self->slots[i] = slot;
  self->size++;
}

static FdMemo *
copy_larger (const FdMemo *self, FdArena *arena)
{
  FdMemo *larger = allocate (arena, 2 * (self->mask + 1), self->generation);

  for (size_t i = 0; larger && i <= self->mask; i++)
    if (self->slots[i].value)
      place (larger, self->slots[i]);
  return larger;
}

bool
fd_memo_insert (FdMemo **self, FdArena *arena, FdMemoKey key, void *value)
{
  FdMemo *memo = (*self)->size < (*self)->mask / 3 ? *self : copy_larger (*self, arena);

  if (memo == NULL)
    return false;

  place (memo, (FdMemoSlot){ key, value });
  *self = memo;
  return true;
}
