/* Gives an element of an array the tokens of an earlier one that differed only in its values. */

#include "formats/json/fd-json-patterns.h"

/* These bound the memory, and the time that text with no pattern can waste. */
#define MOST_STEPS 4096
#define MOST_ALTERNATIVES 24
#define LONGEST_TEXT 4096

/* Eight bytes of text, with the first as the lowest. Testing them at once spares a branch for each. */
typedef guint64 Word;

#define EACH_BYTE(value) (G_GUINT64_CONSTANT (0x0101010101010101) * (value))

/* The text up to the next string's or number's content, or else to the end of the element. Steps form a
 * prefix tree. */
typedef struct Step Step;

struct Step {
  FdSpan text;
  Word head, head_mask; /* The start of the text, which is mostly all of it. */
  Step *next, *alternative;
  gsize n_tokens;
  FdJsonToken tokens[]; /* With depths from the element's. The last one stands for the value or the end. */
};

struct FdJsonPatterns {
  Step *first;
  GPtrArray *steps;
  GStringChunk *texts;
};

FdJsonPatterns *
fd_json_patterns_new (void)
{
  FdJsonPatterns patterns = { NULL, g_ptr_array_new_with_free_func (g_free),
                              g_string_chunk_new (LONGEST_TEXT) };

  return g_memdup2 (&patterns, sizeof patterns);
}

void
fd_json_patterns_free (FdJsonPatterns *self)
{
  g_ptr_array_unref (self->steps);
  g_string_chunk_free (self->texts);
  g_free (self);
}

/* Learning */

static gboolean
is_value (const FdJsonToken *token)
{
  return token->type == FD_JSON_STRING || token->type == FD_JSON_NUMBER;
}

/* A string with an escape is a decoded copy, whose place in the text is not known. */
static gboolean
is_one_plain_object (FdSpan text, const FdJsonToken *tokens, gsize n_tokens)
{
  for (gsize i = 1; i + 1 < n_tokens; i++)
    if (tokens[i].depth <= tokens->depth ||
        (is_value (&tokens[i]) && (guintptr) tokens[i].text.data - (guintptr) text.data >= text.length))
      return FALSE;
  return n_tokens >= 2 && tokens->type == FD_JSON_OBJECT && tokens[n_tokens - 1].depth == tokens->depth;
}

static FdSpan
keep (FdJsonPatterns *self, FdSpan text)
{
  return (FdSpan){ g_string_chunk_insert_len (self->texts, text.data, (gssize) text.length), text.length };
}

/* Finds or adds the step among `*list` and its alternatives. NULL if there is no room for it. */
static Step *
learn_step (FdJsonPatterns *self, Step **list, FdSpan text, const FdJsonToken *tokens, gsize n_tokens,
            guint depth)
{
  guint n_alternatives = 0;

  for (; *list; list = &(*list)->alternative, n_alternatives++)
    if (fd_span_equal ((*list)->text, text))
      return *list;
  if (n_alternatives == MOST_ALTERNATIVES || self->steps->len == MOST_STEPS)
    return NULL;

  Step *step = *list = g_malloc (sizeof *step + n_tokens * sizeof *tokens);
  *step = (Step){ keep (self, text), .n_tokens = n_tokens };
  for (gsize i = 0; i < MIN (text.length, sizeof (Word)); i++) {
    step->head |= (Word) (guchar) text.data[i] << 8 * i;
    step->head_mask |= (Word) G_MAXUINT8 << 8 * i;
  }
  for (gsize i = 0; i < n_tokens; i++)
    step->tokens[i] =
        (FdJsonToken){ keep (self, tokens[i].key), FD_NO_SPAN, tokens[i].type, tokens[i].depth - depth };
  g_ptr_array_add (self->steps, step);
  return step;
}

void
fd_json_patterns_learn (FdJsonPatterns *self, FdSpan text, const FdJsonToken *tokens, gsize n_tokens)
{
  Step **list = &self->first;
  const char *start = text.data;

  if (n_tokens > FD_JSON_LONGEST_PATTERN || text.length > LONGEST_TEXT ||
      !is_one_plain_object (text, tokens, n_tokens))
    return;

  for (gsize first = 0, last = 0; list && last < n_tokens; last++) {
    if (!is_value (&tokens[last]) && last + 1 < n_tokens)
      continue;

    FdSpan value = is_value (&tokens[last]) ? tokens[last].text : fd_span_skip (text, text.length);
    Step *step = learn_step (self, list, fd_span_between (start, value.data), tokens + first,
                             last + 1 - first, tokens->depth);

    list = step ? &step->next : NULL;
    start = fd_span_end (value);
    first = last + 1;
  }
}

/* Matching. A value that is not plain stops short, so that the next step fails and the parser gets it. So
 * does one in the last few bytes of the text. */

static inline Word
load (const char *at)
{
  Word word = 0;

  memcpy (&word, at, sizeof word);
  return GUINT64_FROM_LE (word);
}

/* These three set the high bit of each such byte, and may be wrong after the first one. */

static inline Word
mark_below (Word word, guchar limit)
{
  return (word - EACH_BYTE (limit)) & ~word & EACH_BYTE (0x80);
}

static inline Word
mark_non_digits (Word word)
{
  return (((word ^ EACH_BYTE ('0')) + EACH_BYTE (0x80 - 10)) | word) & EACH_BYTE (0x80);
}

static inline Word
mark_string_ends (Word word)
{
  return mark_below (word ^ EACH_BYTE ('"'), 1) | mark_below (word ^ EACH_BYTE ('\\'), 1) |
         mark_below (word, ' ');
}

/* The first byte that is marked, or NULL. */
G_ALWAYS_INLINE static inline const char *
find (Word (*mark) (Word), const char *at, const char *end)
{
  for (; end - at >= (gssize) sizeof (Word); at += sizeof (Word)) {
    Word marks = mark (load (at));

    if (marks != 0)
      return at + __builtin_ctzll (marks) / 8;
  }
  return NULL;
}

/* NULL if there is no number. */
static inline const char *
skip_number (const char *at, const char *end)
{
  const char *digits = at + (*at == '-');

  at = find (mark_non_digits, digits, end);
  if (at == NULL || at == digits || (*digits == '0' && at > digits + 1))
    return NULL;
  return *at == '.' && end - at > 1 && g_ascii_isdigit (at[1]) ? find (mark_non_digits, at + 1, end) : at;
}

/* NULL if the string has an escape, or does not end. */
static inline const char *
skip_string (const char *at, const char *end)
{
  at = find (mark_string_ends, at, end);
  return at && *at == '"' ? at : NULL;
}

/* Where the step's value ends, or NULL if the text does not go on like that. */
static inline const char *
match_step (const Step *step, FdSpan text)
{
  FdJsonType type = step->tokens[step->n_tokens - 1].type;
  gsize length = step->text.length;

  if (text.length < length + sizeof (Word) || (load (text.data) & step->head_mask) != step->head)
    return NULL;
  for (gsize end = length; end > sizeof (Word); end -= sizeof (Word))
    if (load (text.data + end - sizeof (Word)) != load (step->text.data + end - sizeof (Word)))
      return NULL;

  const char *value = text.data + length;
  if (type == FD_JSON_END)
    return value;
  return type == FD_JSON_STRING ? skip_string (value, fd_span_end (text))
                                : skip_number (value, fd_span_end (text));
}

gsize
fd_json_patterns_take (const FdJsonPatterns *self, FdSpan *text, guint depth, FdJsonToken *tokens)
{
  FdSpan rest = *text;
  gsize n_tokens = 0;

  for (const Step *step = self->first; step;) {
    const char *end = match_step (step, rest);

    if (end == NULL) {
      step = step->alternative;
      continue;
    }
    for (gsize i = 0; i < step->n_tokens; i++) {
      tokens[n_tokens] = step->tokens[i];
      tokens[n_tokens++].depth = step->tokens[i].depth + depth;
    }
    tokens[n_tokens - 1].text = fd_span_between (rest.data + step->text.length, end);
    rest = fd_span_between (end, fd_span_end (rest));
    if (step->tokens[step->n_tokens - 1].type == FD_JSON_END) {
      *text = rest;
      return n_tokens;
    }
    step = step->next;
  }
  return 0;
}
