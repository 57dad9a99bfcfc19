#include "formats/json/fd-json-tokenizer.h"

#include "model/fd-limits.h"

#define FIRST_CAPACITY 1024

/* yajl decodes escapes, and joins what spans two blocks, in a buffer that it uses again. */
static inline FdSpan
keep (FdJsonTokenizer *self, const void *text, gsize length)
{
  if (G_UNLIKELY ((guintptr) text - (guintptr) self->block.data >= self->block.length))
    text = g_string_chunk_insert_len (self->copies, text, (gssize) length);
  return (FdSpan){ text, length };
}

static inline int
add_token (FdJsonTokenizer *self, FdJsonType type, FdSpan text)
{
  if (G_UNLIKELY (self->n_tokens == self->capacity)) {
    self->capacity = MAX (2 * self->capacity, FIRST_CAPACITY);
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
  FdJsonTokenizer *self = data;

  self->key = keep (self, text, length);
  return TRUE;
}

static int
open_container (FdJsonTokenizer *self, FdJsonType type)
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
  FdJsonTokenizer *self = data;

  self->depth--;
  return add_token (self, FD_JSON_END, FD_NO_SPAN);
}

void
fd_json_tokenizer_start (FdJsonTokenizer *self, guint depth)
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

  if (self->copies == NULL)
    self->copies = g_string_chunk_new (FIRST_CAPACITY);
  g_clear_pointer (&self->yajl, yajl_free);
  self->yajl = yajl_alloc (&callbacks, NULL, self);
  yajl_config (self->yajl, yajl_dont_validate_strings, TRUE); /* The builder does that. */
  self->depth = depth;
  self->key = FD_NO_SPAN;
  fd_json_tokenizer_leave_block (self);
}

void
fd_json_tokenizer_clear (FdJsonTokenizer *self)
{
  g_clear_pointer (&self->yajl, yajl_free);
  g_clear_pointer (&self->copies, g_string_chunk_free);
  g_free (self->tokens);
  g_free (self->held_key);
}

static gboolean
parse (FdJsonTokenizer *self, const char *text, gsize length)
{
  return yajl_parse (self->yajl, (const unsigned char *) text, length) == yajl_status_ok;
}

/* The last byte goes alone, which tells a bracket from the same character within a string. */
gsize
fd_json_tokenizer_read (FdJsonTokenizer *self, FdSpan block)
{
  gsize last = block.length - 1;

  self->block = block;
  self->has_closed = FALSE;
  if (!parse (self, block.data, last))
    return MAX (yajl_get_bytes_consumed (self->yajl), 1) - 1;

  guint depth = self->depth;
  if (!parse (self, block.data + last, 1))
    return last;
  self->has_closed = self->depth < depth;
  return block.length;
}

void
fd_json_tokenizer_leave_block (FdJsonTokenizer *self)
{
  if (self->key.length > 0 && self->key.data != self->held_key) {
    g_free (self->held_key);
    self->key.data = self->held_key = g_memdup2 (self->key.data, self->key.length);
  }
  g_string_chunk_clear (self->copies);
  self->block = FD_NO_SPAN;
  self->n_tokens = 0;
}

char *
fd_json_tokenizer_dup_fault (FdJsonTokenizer *self)
{
  unsigned char *words = yajl_get_error (self->yajl, FALSE, NULL, 0);
  char *fault = g_strdelimit (g_strchomp (g_strdup ((char *) words)), "\n", ' ');

  yajl_free_error (self->yajl, words);
  return fault;
}
