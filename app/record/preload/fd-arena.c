/* Gives out memory without malloc, which the recorded program may be in the middle of. */

#include "fd-arena.h"

#include <stdalign.h>
#include <sys/mman.h>

#define SMALLEST_BLOCK ((size_t) 64 << 10)
#define CACHE_LINE 64

struct FdArenaBlock {
  FdArenaBlock *older;
  size_t size; /* Of `data`. */
  size_t used;
  alignas (CACHE_LINE) char data[];
};

static FdArenaBlock *
add_block (FdArena *self, size_t size)
{
  FdArenaBlock *block =
      mmap (NULL, sizeof *block + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (block == MAP_FAILED)
    return NULL;

  block->older = self->newest;
  block->size = size;
  return self->newest = block;
}

void *
fd_arena_allocate (FdArena *self, size_t size)
{
  FdArenaBlock *block = self->newest;

  size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
  if (block == NULL || block->used + size > block->size)
    block = add_block (self, size > SMALLEST_BLOCK ? size : SMALLEST_BLOCK);
  if (block == NULL)
    return NULL;

  block->used += size;
  return block->data + block->used - size;
}

void
fd_arena_clear (FdArena *self)
{
  while (self->newest) {
    FdArenaBlock *block = self->newest;

    self->newest = block->older;
    munmap (block, sizeof *block + block->size);
  }
}
