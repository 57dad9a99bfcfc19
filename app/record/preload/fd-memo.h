/* A hash table in which one thread remembers what it has worked out.
 *
 * A signal handler may add to it in the middle of a look-up, so a table that is outgrown stays in place
 * until its thread ends. */

#pragma once

#include "fd-arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const void *parent;
  uintptr_t code;
  uintptr_t caller;
} FdMemoKey;

typedef struct {
  FdMemoKey key;
  void *value; /* NULL in a free slot. */
} FdMemoSlot;

typedef struct {
  size_t mask; /* The number of slots, less one. */
  size_t size;
  unsigned generation; /* Of the loaded code that the addresses in it belong to. */
  _Alignas(sizeof (FdMemoSlot)) FdMemoSlot slots[];
} FdMemo;

static inline size_t
fd_memo_home (const FdMemo *self, FdMemoKey key)
{
  const uint64_t golden = UINT64_C (0x9e3779b97f4a7c15);
  uint64_t mixed = ((uintptr_t) key.parent + ((uint64_t) key.caller << 11) + key.code * 31) * golden;

  return (size_t) (mixed >> 32) & self->mask;
}

/* NULL if the key is not there. */
static inline void *
fd_memo_lookup (const FdMemo *self, FdMemoKey key)
{
  for (size_t i = fd_memo_home (self, key); self->slots[i].value; i = (i + 1) & self->mask) {
    const FdMemoKey *found = &self->slots[i].key;

    if (found->code == key.code && found->parent == key.parent && found->caller == key.caller)
      return self->slots[i].value;
  }
  return NULL;
}

/* NULL if there is no memory. */
FdMemo *fd_memo_new (FdArena *arena, unsigned generation);

/* The key is not there yet. May replace the table. False if there is no memory. */
bool fd_memo_insert (FdMemo **self, FdArena *arena, FdMemoKey key, void *value);
