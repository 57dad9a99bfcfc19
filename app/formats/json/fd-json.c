#include "formats/json/fd-json.h"

#include "base/fd-error.h"
#include "formats/json/fd-json-blocks.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

/* Small enough for a block's tokens to stay in the processor's fastest cache. */
#define BLOCK_SIZE ((gsize) 4 << 10)

struct FdJsonParser {
  FdInput *input;
  gboolean owns_input;
  FdJsonBlocks *blocks;
  FdJsonTokenizer tokenizer; /* It never sees the blocks that other threads have tokenized. */
  gboolean has_stopped;
  GError *error;
};

static const FdJsonToken nothing = { { "", 0 }, { "", 0 }, FD_JSON_NOTHING, 0 };

FdJson *
fd_json_new (FdInput *input)
{
  FdJson *self = g_new0 (FdJson, 1);
  FdJsonParser *parser = self->parser = g_new0 (FdJsonParser, 1);

  parser->input = input;
  parser->blocks = fd_json_blocks_new (input);
  fd_json_tokenizer_start (&parser->tokenizer, 0);
  fd_json_read_block (self);
  return self;
}

FdJson *
fd_json_new_for_text (FdSpan text)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text.data, text.length);
  FdJson *self = fd_json_new (fd_input_new_for_bytes (bytes));

  self->parser->owns_input = TRUE;
  return self;
}

void
fd_json_free (FdJson *self)
{
  FdJsonParser *parser = self->parser;

  fd_json_blocks_free (parser->blocks);
  fd_json_tokenizer_clear (&parser->tokenizer);
  if (parser->owns_input)
    fd_input_free (parser->input);
  g_clear_error (&parser->error);
  g_free (parser);
  g_free (self);
}

static void
stop_at_fault (FdJsonParser *self, const FdJsonBlock *block, gsize position)
{
  unsigned long byte = block->offset + position;
  g_autofree char *cause = fd_json_tokenizer_dup_fault (&self->tokenizer);

  self->has_stopped = TRUE;
  if (self->tokenizer.depth > FD_MAX_NESTING)
    fd_fail (&self->error, FD_ERROR_LIMIT, _ ("byte %lu: the JSON is nested deeper than the limit of %u"),
             byte, FD_MAX_NESTING);
  else
    fd_fail (&self->error, FD_ERROR_DAMAGED, _ ("byte %lu: this is not valid JSON (%s)"), byte, cause);
}

/* Returns what holds the block's tokens, or NULL if the text has ended. */
static const FdJsonTokenizer *
tokenize_block (FdJsonParser *self, gsize size)
{
  FdJsonTokenizer *own = &self->tokenizer;

  fd_json_tokenizer_leave_block (own);

  FdJsonBlock block = fd_json_blocks_next (self->blocks, size, own->has_closed ? own->depth : 0);
  if (block.tokenized || block.text.length == 0)
    return block.tokenized;

  gsize n_valid = fd_json_tokenizer_read (own, block.text);
  if (n_valid < block.text.length)
    stop_at_fault (self, &block, n_valid);
  return own;
}

/* yajl scans a long string from its start with every block, so the blocks grow until it ends. */
static const FdJsonTokenizer *
find_tokens (FdJsonParser *self)
{
  guint64 start = fd_input_get_offset (self->input);

  for (gsize size = BLOCK_SIZE; !self->has_stopped;
       size = MAX (size, fd_input_get_offset (self->input) - start)) {
    const FdJsonTokenizer *tokenizer = tokenize_block (self, MIN (size, FD_MAX_RECORD / 2));

    if (tokenizer == NULL || tokenizer->n_tokens > 0)
      return tokenizer;
    if (fd_input_get_offset (self->input) - start >= FD_MAX_RECORD) {
      self->has_stopped = TRUE;
      fd_fail (&self->error, FD_ERROR_LIMIT, _ ("byte %lu: a value is longer than the limit of %u MiB"),
               (unsigned long) start, (guint) (FD_MAX_RECORD / FD_MIB));
    }
  }
  return NULL;
}

void
fd_json_read_block (FdJson *self)
{
  const FdJsonTokenizer *tokenizer = find_tokens (self->parser);

  self->at = tokenizer ? tokenizer->tokens : &nothing;
  self->last = tokenizer ? &tokenizer->tokens[tokenizer->n_tokens - 1] : &nothing;
}

gboolean
fd_json_finish (FdJson *self, guint may_stay_open, GError **error)
{
  FdJsonParser *parser = self->parser;

  while (!fd_json_is_used_up (self))
    fd_json_read_block (self);
  if (parser->error) {
    g_propagate_error (error, g_error_copy (parser->error));
    return FALSE;
  }
  if (parser->tokenizer.depth > may_stay_open)
    fd_input_mark_cut_short (parser->input);
  return TRUE;
}
