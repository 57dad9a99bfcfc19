/* Steps through a JSON document block by block, and reads its values as texts, numbers and times. */

#include "formats/json/fd-json.h"

#include "base/fd-error.h"
#include "formats/json/fd-json-tokenizer.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <math.h>

/* Small enough for a block's tokens to stay in the processor's cache. */
#define BLOCK_SIZE ((gsize) 16 << 10)

/* How far past its size a block may reach, so as not to end within a word such as "nan". */
#define LONGEST_WORD 16

struct FdJsonParser {
  FdInput *input;
  gboolean owns_input;
  FdJsonTokenizer tokenizer;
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
  fd_json_tokenizer_init (&parser->tokenizer);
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

  fd_json_tokenizer_clear (&parser->tokenizer);
  if (parser->owns_input)
    fd_input_free (parser->input);
  g_clear_error (&parser->error);
  g_free (parser);
  g_free (self);
}

static void
stop_at_fault (FdJsonParser *self, unsigned long byte)
{
  g_autofree char *cause = fd_json_tokenizer_dup_fault (&self->tokenizer);

  self->has_stopped = TRUE;
  if (self->tokenizer.depth > FD_MAX_NESTING)
    fd_fail (&self->error, FD_ERROR_LIMIT, _ ("byte %lu: the JSON is nested deeper than the limit of %u"),
             byte, FD_MAX_NESTING);
  else
    fd_fail (&self->error, FD_ERROR_DAMAGED, _ ("byte %lu: this is not valid JSON (%s)"), byte, cause);
}

/* FALSE if the text has ended. */
static gboolean
tokenize_block (FdJsonParser *self, gsize size)
{
  fd_json_tokenizer_leave_block (&self->tokenizer);

  FdSpan block = fd_input_peek (self->input, size + LONGEST_WORD);
  while (size < block.length && (g_ascii_isalpha (block.data[size]) || strchr ("()", block.data[size])))
    size++;
  block.length = MIN (block.length, size);

  gsize n_valid = fd_json_tokenizer_read (&self->tokenizer, block);
  if (n_valid < block.length)
    stop_at_fault (self, fd_input_get_offset (self->input) + n_valid);
  fd_input_consume (self->input, block.length);
  return block.length > 0;
}

/* yajl scans a long string from its start with every block, so the blocks grow until it ends. */
static gboolean
find_tokens (FdJsonParser *self)
{
  guint64 start = fd_input_get_offset (self->input);

  for (gsize size = BLOCK_SIZE; !self->has_stopped;
       size = MAX (size, fd_input_get_offset (self->input) - start)) {
    if (!tokenize_block (self, MIN (size, FD_MAX_RECORD / 2)) || self->tokenizer.n_tokens > 0)
      return self->tokenizer.n_tokens > 0;
    if (fd_input_get_offset (self->input) - start >= FD_MAX_RECORD) {
      self->has_stopped = TRUE;
      fd_fail (&self->error, FD_ERROR_LIMIT, _ ("byte %lu: a value is longer than the limit of %u MiB"),
               (unsigned long) start, (guint) (FD_MAX_RECORD / FD_MIB));
    }
  }
  return FALSE;
}

void
fd_json_read_block (FdJson *self)
{
  const FdJsonTokenizer *tokenizer = find_tokens (self->parser) ? &self->parser->tokenizer : NULL;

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

/* No number of this many digits overflows. */
#define SAFE_DIGITS 18

void
fd_json_copy_text (const FdJson *self, GString *copy)
{
  g_string_set_size (copy, self->at->text.length);
  memcpy (copy->str, self->at->text.data, copy->len);
}

/* Takes the digits at the start of `text`. This is the hot path of every reader. */
static inline gint64
take_digits (FdSpan *text)
{
  gint64 number = 0;
  gsize i = 0;

  for (; i < MIN (text->length, SAFE_DIGITS) && (guint) (text->data[i] - '0') < 10; i++)
    number = number * 10 + (text->data[i] - '0');
  *text = (FdSpan){ text->data + i, text->length - i };
  return number;
}

static inline gboolean
to_natural (FdSpan text, gint64 *number)
{
  FdSpan rest = text;

  *number = take_digits (&rest);
  return text.length > 0 && rest.length == 0;
}

double
fd_json_number (const FdJson *self, double otherwise)
{
  double number = 0;

  return fd_span_to_double (self->at->text, &number) ? number : otherwise;
}

gint64
fd_json_integer (const FdJson *self, gint64 otherwise)
{
  gint64 natural = 0;

  if (to_natural (self->at->text, &natural))
    return natural;

  double number = fd_json_number (self, HUGE_VAL);
  return fabs (number) < 0x1p63 ? (gint64) number : otherwise;
}

gint64
fd_json_time (const FdJson *self, gint64 unit)
{
  FdSpan rest = self->at->text;
  gint64 time = take_digits (&rest);
  double fraction = 0;

  if (rest.length < self->at->text.length && !__builtin_mul_overflow (time, unit, &time) &&
      time < FD_LATEST_TIME - unit) {
    if (rest.length == 0)
      return time;
    if (rest.data[0] == '.' && !memchr (rest.data, 'e', rest.length) &&
        !memchr (rest.data, 'E', rest.length) && fd_span_to_double (rest, &fraction))
      return time + llround (fraction * (double) unit);
  }

  double rough = fd_json_number (self, HUGE_VAL) * (double) unit;
  return fabs (rough) < (double) FD_LATEST_TIME ? llround (rough) : FD_NO_TIME;
}

gint64
fd_json_id (FdSpan text)
{
  gint64 natural = 0;

  if (to_natural (text, &natural) || text.length == 0)
    return natural;
  return -1 - (gint64) (fd_span_hash (text, 0) >> 2);
}
