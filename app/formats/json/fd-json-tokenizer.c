/* Has yajl turn blocks of JSON into arrays of tokens. */

#include "formats/json/fd-json-tokenizer.h"

#include "model/fd-limits.h"

#define FIRST_CAPACITY 1024

/* As many containers as `objects` has bits. */
#define DEEPEST_MENDED 64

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
  if (G_LIKELY (self->depth < DEEPEST_MENDED))
    self->objects = self->objects << 1 | (type == FD_JSON_OBJECT);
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

  self->objects >>= --self->depth < DEEPEST_MENDED;
  return add_token (self, FD_JSON_END, FD_NO_SPAN);
}

static void
restart_yajl (FdJsonTokenizer *self)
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

  g_clear_pointer (&self->yajl, yajl_free);
  self->yajl = yajl_alloc (&callbacks, NULL, self);
  yajl_config (self->yajl, yajl_dont_validate_strings, TRUE); /* The builder does that. */
}

void
fd_json_tokenizer_start (FdJsonTokenizer *self, guint depth)
{
  if (self->copies == NULL)
    self->copies = g_string_chunk_new (FIRST_CAPACITY);
  restart_yajl (self);
  self->first_depth = self->depth = depth;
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

/* Returns where the text stops being JSON. The last byte goes alone, which tells a bracket from the same
 * character within a string. */
static const char *
parse_to_fault (FdJsonTokenizer *self, const char *start)
{
  const char *last = fd_span_end (self->block) - 1;

  self->has_closed = FALSE;
  if (!parse (self, start, (gsize) (last - start)))
    return start + MAX (yajl_get_bytes_consumed (self->yajl), 1) - 1;

  guint depth = self->depth;
  if (!parse (self, last, 1))
    return last;
  self->has_closed = self->depth < depth;
  return last + 1;
}

/* yajl cannot go on after a fault, so a new one is led to the start of the same container, or past a value.
 */
static void
resume (FdJsonTokenizer *self, gboolean is_after_value)
{
  guint n_open = self->depth - self->first_depth;
  guint64 objects = self->objects;
  gsize n_tokens = self->n_tokens;

  restart_yajl (self);
  self->depth = self->first_depth;
  while (n_open-- > 0) {
    const char *opening = (objects >> n_open & 1) == 0 ? "[" : n_open > 0 || is_after_value ? "{\"\":" : "{";

    parse (self, opening, strlen (opening));
  }
  if (is_after_value)
    parse (self, "null", strlen ("null"));
  self->n_tokens = n_tokens;
}

/* 0 unless the text begins with what printf, Python or JavaScript writes for a number that is none. */
static gsize
measure_non_number (FdSpan text)
{
  static const char *const words[] = { "nan(ind)", "nan", "infinity", "inf" };
  FdSpan rest = fd_span_skip (text, fd_span_has_prefix (text, "-") ? 1 : 0);

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (rest.length >= strlen (words[i]) && g_ascii_strncasecmp (rest.data, words[i], strlen (words[i])) == 0)
      return text.length - rest.length + strlen (words[i]);
  return 0;
}

/* Returns where to go on after the fault, or NULL if it is not one of those that are mended. */
static const char *
mend (FdJsonTokenizer *self, const char *fault)
{
  gboolean is_in_object = (self->objects & 1) != 0;
  gboolean has_key = self->key.length > 0;
  gsize length = measure_non_number (fd_span_between (fault, fd_span_end (self->block)));

  if (self->depth == self->first_depth || self->depth > DEEPEST_MENDED)
    return NULL;
  if (length > 0 && has_key == is_in_object) {
    add_token (self, FD_JSON_NULL, FD_NO_SPAN);
    resume (self, TRUE);
    return fault + length;
  }
  if (has_key || (*fault != ',' && *fault != (is_in_object ? '}' : ']')))
    return NULL;
  resume (self, FALSE);
  return fault + (*fault == ',');
}

gsize
fd_json_tokenizer_read (FdJsonTokenizer *self, FdSpan block)
{
  self->block = block;
  for (const char *start = block.data; start < fd_span_end (block);) {
    const char *fault = parse_to_fault (self, start);

    if (fault == fd_span_end (block) || (start = mend (self, fault)) == NULL)
      return (gsize) (fault - block.data);
  }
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
