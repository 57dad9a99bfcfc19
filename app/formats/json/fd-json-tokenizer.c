/* Turns blocks of JSON into arrays of tokens, with yajl or from the patterns of what it has parsed. */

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

/* Where the next tokens go. */
static inline FdJsonToken *
make_room (FdJsonTokenizer *self, gsize n_tokens)
{
  if (G_UNLIKELY (self->n_tokens + n_tokens > self->capacity)) {
    self->capacity = MAX (2 * self->capacity, FIRST_CAPACITY);
    self->tokens = g_renew (FdJsonToken, self->tokens, self->capacity);
  }
  return self->tokens + self->n_tokens;
}

static inline int
add_token (FdJsonTokenizer *self, FdJsonType type, FdSpan text)
{
  *make_room (self, 1) = (FdJsonToken){ self->key, text, type, self->depth };
  self->n_tokens++;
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

  self->last_close = yajl_get_bytes_consumed (self->yajl);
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
fd_json_tokenizer_init (FdJsonTokenizer *self)
{
  *self = (FdJsonTokenizer){ .patterns = fd_json_patterns_new (),
                             .copies = g_string_chunk_new (FIRST_CAPACITY),
                             .key = FD_NO_SPAN };
  restart_yajl (self);
}

void
fd_json_tokenizer_clear (FdJsonTokenizer *self)
{
  yajl_free (self->yajl);
  fd_json_patterns_free (self->patterns);
  g_string_chunk_free (self->copies);
  g_free (self->tokens);
  g_free (self->held_key);
}

static gboolean
parse (FdJsonTokenizer *self, const char *text, gsize length)
{
  return yajl_parse (self->yajl, (const unsigned char *) text, length) == yajl_status_ok;
}

/* yajl cannot go on after a fault, so a new one is led to the start of the same container, or past a value.
 */
static void
resume (FdJsonTokenizer *self, gboolean is_after_value)
{
  guint n_open = self->depth;
  guint64 objects = self->objects;
  gsize n_tokens = self->n_tokens;

  restart_yajl (self);
  self->depth = 0;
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

  if (self->depth == 0 || self->depth > DEEPEST_MENDED)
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

/* Returns where the text stops being JSON, or NULL if it does not. `has_closed` tells whether its last byte
 * ended an object or an array, rather than being part of a string. */
static const char *
parse_and_mend (FdJsonTokenizer *self, FdSpan text, gboolean *has_closed)
{
  for (;;) {
    self->last_close = G_MAXSIZE;
    if (parse (self, text.data, text.length))
      break;

    const char *fault = text.data + MAX (yajl_get_bytes_consumed (self->yajl), 1) - 1;
    const char *start = mend (self, fault);
    if (start == NULL)
      return fault;
    text = fd_span_between (start, fd_span_end (text));
  }
  *has_closed = self->last_close == text.length;
  return NULL;
}

static void
take_known_elements (FdJsonTokenizer *self, FdSpan *text)
{
  for (gsize n_taken = 1; n_taken > 0; self->n_tokens += n_taken)
    n_taken =
        fd_json_patterns_take (self->patterns, text, self->depth, make_room (self, FD_JSON_LONGEST_PATTERN));
}

/* yajl gets the text up to each brace, after which a known element may follow. It reads a string anew with
 * every piece of it, so after a brace within a string it gets all the rest. */
gsize
fd_json_tokenizer_read (FdJsonTokenizer *self, FdSpan block)
{
  const char *element = NULL;
  gsize first_token = 0;
  gboolean has_closed = TRUE;

  self->block = block;
  for (FdSpan rest = block; rest.length > 0;) {
    if (self->is_between_elements) {
      take_known_elements (self, &rest);
      element = rest.data;
      first_token = self->n_tokens;
    }
    if (rest.length == 0)
      break;

    const char *brace = has_closed ? memchr (rest.data, '}', rest.length) : NULL;
    const char *end = brace ? brace + 1 : fd_span_end (rest);
    const char *fault = parse_and_mend (self, fd_span_between (rest.data, end), &has_closed);
    if (fault)
      return (gsize) (fault - block.data);

    self->is_between_elements =
        has_closed && self->depth > 0 && self->depth <= DEEPEST_MENDED && (self->objects & 1) == 0;
    if (self->is_between_elements && element)
      fd_json_patterns_learn (self->patterns, fd_span_between (element, end), self->tokens + first_token,
                              self->n_tokens - first_token);
    rest = fd_span_between (end, fd_span_end (rest));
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
