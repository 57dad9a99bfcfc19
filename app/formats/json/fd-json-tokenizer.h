#pragma once

#include "formats/json/fd-json-patterns.h"

#include <yajl/yajl_parse.h>

/* Turns JSON into tokens, one block of text after another. It must not move. */
typedef struct {
  yajl_handle yajl;
  FdJsonPatterns *patterns;
  FdSpan block;
  GStringChunk *copies; /* Of the block's texts that are not in it as they stand. */
  FdJsonToken *tokens;
  gsize n_tokens, capacity;

  guint depth;
  guint64 objects;  /* A bit for each open container that is an object; the innermost has the lowest. */
  FdSpan key;       /* Of the value that comes next. */
  char *held_key;   /* The same, if it came in an earlier block. */
  gsize last_close; /* How much of the text that yajl was last given leads up to its last bracket. */
  gboolean is_between_elements; /* The text so far ends with a whole element of an array. */
} FdJsonTokenizer;

void fd_json_tokenizer_init (FdJsonTokenizer *self);
void fd_json_tokenizer_clear (FdJsonTokenizer *self);

/* `block` must last until it is left. Returns how many of its bytes are JSON.
 * What tracers write by mistake counts too: a comma too many, and "nan" or "inf", which become null. */
gsize fd_json_tokenizer_read (FdJsonTokenizer *self, FdSpan block);

/* Forgets the block and its tokens. */
void fd_json_tokenizer_leave_block (FdJsonTokenizer *self);

/* Why the text stopped being JSON, in yajl's words. */
char *fd_json_tokenizer_dup_fault (FdJsonTokenizer *self);
