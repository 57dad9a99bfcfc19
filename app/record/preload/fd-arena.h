#pragma once

#include <stddef.h>

typedef struct FdArenaBlock FdArenaBlock;

/* One thread's memory. It comes straight from the kernel, because malloc may be instrumented, or be what a
 * signal has just interrupted. All zeroes is an empty arena. */
typedef struct {
  FdArenaBlock *newest;
} FdArena;

/* Zeroed memory that lasts until the arena is cleared, or NULL if there is none. */
void *fd_arena_allocate (FdArena *self, size_t size);
void fd_arena_clear (FdArena *self);
