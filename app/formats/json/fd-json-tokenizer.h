#pragma once

#include "formats/json/fd-json.h"

#include <yajl/yajl_parse.h>

/* Turns JSON into tokens, one block of text after another. It starts as all zeroes, and must not move. */
typedef struct {
  yajl_handle yajl;
  FdSpan block;
  GStringChunk *copies; /* Of the block's texts that are not in it as they stand. */
  FdJsonToken *tokens;
  gsize n_tokens, capacity;

  guint first_depth, depth;
  guint64 objects;     /* A bit for each open container that is an object; the innermost has the lowest. */
  FdSpan key;          /* Of the value that comes next. */
  char *held_key;      /* The same, if it came in an earlier block. */
  gboolean has_closed; /* The block's last byte ended an object or an array. */
} FdJsonTokenizer;

/* Starts a document, whose outermost value has that depth. */
void fd_json_tokenizer_start (FdJsonTokenizer *self, guint depth);
void fd_json_tokenizer_clear (FdJsonTokenizer *self);

/* `block` is not empty, and must last until it is left. Returns how many of its bytes are JSON.
 * What tracers write by mistake counts too: a comma too many, and "nan" or "inf", which become null. */
gsize fd_json_tokenizer_read (FdJsonTokenizer *self, FdSpan block);

/* Forgets the block and its tokens. */
void fd_json_tokenizer_leave_block (FdJsonTokenizer *self);

/* Why the text stopped being JSON, in yajl's words. */
char *fd_json_tokenizer_dup_fault (FdJsonTokenizer *self);
