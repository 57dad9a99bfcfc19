/* Cuts, compares and parses borrowed bytes. */

#include "base/fd-span.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

gsize
fd_span_count_shared (FdSpan a, FdSpan b)
{
  const gsize step = 16;
  gsize length = MIN (a.length, b.length);
  gsize count = 0;

  while (count + step <= length && memcmp (a.data + count, b.data + count, step) == 0)
    count += step;
  while (count < length && a.data[count] == b.data[count])
    count++;
  return count;
}

FdSpan
fd_span_take_until (FdSpan *rest, char separator)
{
  const char *found = memchr (rest->data, separator, rest->length);
  FdSpan piece = found ? fd_span_between (rest->data, found) : *rest;

  *rest = fd_span_skip (*rest, piece.length + 1);
  return piece;
}

FdSpan
fd_span_take_word (FdSpan *rest)
{
  const char *end = fd_span_end (*rest);
  const char *start = rest->data;

  while (start < end && g_ascii_isspace (*start))
    start++;

  const char *stop = start;
  while (stop < end && !g_ascii_isspace (*stop))
    stop++;

  *rest = fd_span_between (stop, end);
  return fd_span_between (start, stop);
}

FdSpan
fd_span_take_last_word (FdSpan *rest)
{
  const char *stop = fd_span_end (fd_span_trim_end (*rest));
  const char *start = stop;

  while (start > rest->data && !g_ascii_isspace (start[-1]))
    start--;

  *rest = fd_span_trim_end (fd_span_between (rest->data, start));
  return fd_span_between (start, stop);
}

gboolean
fd_span_to_unsigned (FdSpan span, guint base, guint64 *value)
{
  guint64 number = 0;

  for (gsize i = 0; i < span.length; i++) {
    char c = span.data[i];
    guint letter = (guint) ((c | ('a' - 'A')) - 'a');
    guint digit = g_ascii_isdigit (c) ? (guint) (c - '0') : MIN (letter, base) + 10;

    if (digit >= base || !g_uint64_checked_mul (&number, number, base) ||
        !g_uint64_checked_add (&number, number, digit))
      return FALSE;
  }
  *value = number;
  return span.length > 0;
}

gboolean
fd_span_to_double (FdSpan span, double *value)
{
  char text[64] = "";
  char *end = NULL;
  guint64 whole = 0;

  if (fd_span_to_unsigned (span, 10, &whole)) {
    *value = (double) whole;
    return TRUE;
  }
  if (span.length == 0 || span.length >= sizeof text)
    return FALSE;

  /* strtod alone would take names such as "0x1f" and "nan" for numbers. */
  memcpy (text, span.data, span.length);
  if (strspn (text, "0123456789.eE+-") < span.length)
    return FALSE;

  *value = g_ascii_strtod (text, &end);
  return *end == '\0' && isfinite (*value);
}

guint64
fd_span_hash (FdSpan span, guint64 seed)
{
  return XXH3_64bits_withSeed (span.data, span.length, seed);
}

char *
fd_span_to_string (FdSpan span)
{
  return span.length > 0 ? g_utf8_make_valid (span.data, (gssize) span.length) : g_strdup ("");
}
