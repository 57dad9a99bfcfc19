/* Turns yajl's callbacks into tokens that a reader pulls. */

#include "formats/json/fd-json.h"

#include "model/fd-error.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <yajl/yajl_parse.h>

/* Small enough for a block's tokens to stay in the processor's fastest cache. */
#define BLOCK_SIZE ((gsize) 4 << 10)

/* Room for the brackets and blank lines at the very end of a file. */
#define LONGEST_ENDING 64

struct FdJsonParser {
  FdInput *input;
  gboolean owns_input;
  yajl_handle yajl;
  gboolean has_stopped;
  GError *error;

  FdSpan block;
  GStringChunk *copies; /* Of the block's texts that are not in it as they stand. */
  FdJsonToken *tokens;
  gsize n_tokens, capacity;

  guint depth;
  FdSpan key;     /* Of the value that comes next. */
  char *held_key; /* The same, if it came in an earlier block. */
};

static const FdJsonToken nothing = { { "", 0 }, { "", 0 }, FD_JSON_NOTHING, 0 };

/* yajl decodes escapes, and joins what spans two blocks, in a buffer that it uses again. */
static inline FdSpan
keep (FdJsonParser *self, const void *text, gsize length)
{
  if (G_UNLIKELY ((guintptr) text - (guintptr) self->block.data >= self->block.length))
    text = g_string_chunk_insert_len (self->copies, text, (gssize) length);
  return (FdSpan){ text, length };
}

static inline int
add_token (FdJsonParser *self, FdJsonType type, FdSpan text)
{
  if (G_UNLIKELY (self->n_tokens == self->capacity)) {
    self->capacity = MAX (2 * self->capacity, BLOCK_SIZE);
    self->tokens = g_renew (FdJsonToken, self->tokens, self->capacity);
  }
  self->tokens[self->n_tokens++] = (FdJsonToken){ self->key, text, type, self->depth };
  self->key = FD_NO_SPAN;
  return TRUE;
}

static int
null_cb (void *self)
{
  return add_token (self, FD_JSON_NULL, FD_NO_SPAN);
}

static int
boolean_cb (void *self, int value)
{
  return add_token (self, value ? FD_JSON_TRUE : FD_JSON_FALSE, FD_NO_SPAN);
}

static int
number_cb (void *self, const char *text, size_t length)
{
  return add_token (self, FD_JSON_NUMBER, keep (self, text, length));
}

static int
string_cb (void *self, const unsigned char *text, size_t length)
{
  return add_token (self, FD_JSON_STRING, keep (self, text, length));
}

static int
key_cb (void *data, const unsigned char *text, size_t length)
{
  FdJsonParser *self = data;

  self->key = keep (self, text, length);
  return TRUE;
}

static int
open_container (FdJsonParser *self, FdJsonType type)
{
  add_token (self, type, FD_NO_SPAN);
  return ++self->depth <= FD_MAX_NESTING;
}

static int
object_cb (void *self)
{
  return open_container (self, FD_JSON_OBJECT);
}

static int
array_cb (void *self)
{
  return open_container (self, FD_JSON_ARRAY);
}

static int
end_cb (void *data)
{
  FdJsonParser *self = data;

  self->depth--;
  return add_token (self, FD_JSON_END, FD_NO_SPAN);
}

FdJson *
fd_json_new (FdInput *input)
{
  static const yajl_callbacks callbacks = {
    .yajl_null = null_cb,
    .yajl_boolean = boolean_cb,
    .yajl_number = number_cb,
    .yajl_string = string_cb,
    .yajl_start_map = object_cb,
    .yajl_map_key = key_cb,
    .yajl_end_map = end_cb,
    .yajl_start_array = array_cb,
    .yajl_end_array = end_cb,
  };
  FdJson *self = g_new0 (FdJson, 1);
  FdJsonParser *parser = self->parser = g_new0 (FdJsonParser, 1);

  parser->input = input;
  parser->key = FD_NO_SPAN;
  parser->copies = g_string_chunk_new (BLOCK_SIZE);
  parser->yajl = yajl_alloc (&callbacks, NULL, parser);
  yajl_config (parser->yajl, yajl_dont_validate_strings, TRUE); /* The builder does that. */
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

  if (parser->owns_input)
    fd_input_free (parser->input);
  yajl_free (parser->yajl);
  g_clear_error (&parser->error);
  g_string_chunk_free (parser->copies);
  g_free (parser->tokens);
  g_free (parser->held_key);
  g_free (parser);
  g_free (self);
}

static void
leave_block (FdJsonParser *self)
{
  if (self->key.length > 0 && self->key.data != self->held_key) {
    g_free (self->held_key);
    self->key.data = self->held_key = g_memdup2 (self->key.data, self->key.length);
  }
  g_string_chunk_clear (self->copies);
  fd_input_consume (self->input, self->block.length);
  self->block.length = 0;
  self->n_tokens = 0;
}

/* Writers that append to a file often leave a comma before its last brackets. */
static gboolean
is_only_ending (FdJsonParser *self, gsize position)
{
  FdSpan rest = fd_span_skip (self->block, position);

  for (gsize i = 0; i < rest.length; i++)
    if (rest.data[i] != ']' && rest.data[i] != '}' && !g_ascii_isspace (rest.data[i]))
      return FALSE;
  return self->key.length == 0 && self->depth > 0 && self->depth <= 2 && rest.length < LONGEST_ENDING &&
         self->block.length < BLOCK_SIZE;
}

static void
stop_at_fault (FdJsonParser *self)
{
  gsize position = MAX (yajl_get_bytes_consumed (self->yajl), 1) - 1;
  unsigned long byte = fd_input_get_offset (self->input) + position;
  unsigned char *cause = yajl_get_error (self->yajl, FALSE, NULL, 0);

  self->has_stopped = TRUE;
  if (self->depth > FD_MAX_NESTING)
    fd_fail (&self->error, FD_ERROR_LIMIT, _ ("byte %lu: the JSON is nested deeper than the limit of %u"),
             byte, FD_MAX_NESTING);
  else if (is_only_ending (self, position))
    self->depth = 0;
  else
    fd_fail (&self->error, FD_ERROR_DAMAGED, _ ("byte %lu: this is not valid JSON (%s)"), byte,
             g_strdelimit (g_strchomp ((char *) cause), "\n", ' '));
  yajl_free_error (self->yajl, cause);
}

static void
parse_block (FdJsonParser *self, gsize size)
{
  leave_block (self);
  if (size > FD_MAX_RECORD / 2) {
    self->has_stopped = TRUE;
    fd_fail (&self->error, FD_ERROR_LIMIT, _ ("byte %lu: a value is longer than the limit of %u MiB"),
             (unsigned long) fd_input_get_offset (self->input), (guint) (FD_MAX_RECORD / FD_MIB));
    return;
  }

  self->block = fd_input_peek (self->input, size);
  self->has_stopped = self->block.length == 0;
  if (!self->has_stopped &&
      yajl_parse (self->yajl, (const unsigned char *) self->block.data, self->block.length) != yajl_status_ok)
    stop_at_fault (self);
}

void
fd_json_read_block (FdJson *self)
{
  FdJsonParser *parser = self->parser;

  /* yajl scans a long string from its start with every block, so the blocks grow until it ends. */
  parser->n_tokens = 0;
  for (gsize size = BLOCK_SIZE; parser->n_tokens == 0 && !parser->has_stopped; size *= 2)
    parse_block (parser, size);

  self->at = parser->n_tokens > 0 ? parser->tokens : &nothing;
  self->last = parser->n_tokens > 0 ? &parser->tokens[parser->n_tokens - 1] : &nothing;
}

gboolean
fd_json_has_failed (FdJson *self)
{
  return self->parser->error != NULL;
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
  if (parser->depth > may_stay_open)
    fd_input_mark_cut_short (parser->input);
  return TRUE;
}
