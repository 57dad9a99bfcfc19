#pragma once

#include "formats/json/fd-json-tokenizer.h"

/* Cuts an input into blocks. Within a long array of objects, it has other threads tokenize the coming
 * blocks, on the guess that each is some whole elements of that array. */
typedef struct FdJsonBlocks FdJsonBlocks;

typedef struct {
  FdSpan text; /* Empty after the end. */
  guint64 offset;
  const FdJsonTokenizer *tokenized; /* NULL unless the guess was right. */
} FdJsonBlock;

FdJsonBlocks *fd_json_blocks_new (FdInput *input);
void fd_json_blocks_free (FdJsonBlocks *self);

/* The block lasts until the next call. It has about `size` bytes, unless it was cut ahead of time. `depth`
 * is that of the object or array that ended with the previous block's last byte, or 0 if none did. */
FdJsonBlock fd_json_blocks_next (FdJsonBlocks *self, gsize size, guint depth);
