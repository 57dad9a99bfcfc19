#pragma once

#include <glib.h>
#include <string.h>

/* Borrowed bytes, with no terminator. */
typedef struct {
  const char *data;
  gsize length;
} FdSpan;

#define FD_NO_SPAN ((FdSpan){ "", 0 })

/* `text` may be NULL, which gives an empty span. */
static inline FdSpan
fd_span (const char *text)
{
  return text ? (FdSpan){ text, strlen (text) } : FD_NO_SPAN;
}

static inline FdSpan
fd_span_between (const char *start, const char *end)
{
  return (FdSpan){ start, (gsize) (end - start) };
}

static inline const char *
fd_span_end (FdSpan span)
{
  return span.data + span.length;
}

static inline FdSpan
fd_span_skip (FdSpan span, gsize count)
{
  return fd_span_between (span.data + MIN (count, span.length), fd_span_end (span));
}

static inline gboolean
fd_span_has_prefix (FdSpan span, const char *prefix)
{
  return span.length >= strlen (prefix) && memcmp (span.data, prefix, strlen (prefix)) == 0;
}

static inline gboolean
fd_span_has_suffix (FdSpan span, const char *suffix)
{
  gsize length = strlen (suffix);

  return span.length >= length && memcmp (fd_span_end (span) - length, suffix, length) == 0;
}

static inline gboolean
fd_span_is (FdSpan span, const char *text)
{
  return span.length == strlen (text) && fd_span_has_prefix (span, text);
}

static inline gboolean
fd_span_equal (FdSpan a, FdSpan b)
{
  return a.length == b.length && memcmp (a.data, b.data, a.length) == 0;
}

static inline gboolean
fd_span_contains (FdSpan span, const char *text)
{
  return memmem (span.data, span.length, text, strlen (text)) != NULL;
}

static inline FdSpan
fd_span_trim_end (FdSpan span)
{
  while (span.length > 0 && g_ascii_isspace (span.data[span.length - 1]))
    span.length--;
  return span;
}

static inline FdSpan
fd_span_trim (FdSpan span)
{
  while (span.length > 0 && g_ascii_isspace (span.data[0]))
    span = fd_span_skip (span, 1);
  return fd_span_trim_end (span);
}

/* How many bytes the two have in common at their start. */
gsize fd_span_count_shared (FdSpan a, FdSpan b);

/* Each of these takes a piece off `rest` and returns it. Words are separated by white space. */
FdSpan fd_span_take_until (FdSpan *rest, char separator);
FdSpan fd_span_take_word (FdSpan *rest);
FdSpan fd_span_take_last_word (FdSpan *rest);

/* The whole span must be the number, in any locale. `base` is 10 or 16, with no 0x. */
gboolean fd_span_to_unsigned (FdSpan span, guint base, guint64 *value);
gboolean fd_span_to_double (FdSpan span, double *value);

/* Stands for the bytes as a key: among a million texts, two share a hash once in 37 million files. */
guint64 fd_span_hash (FdSpan span, guint64 seed);

/* A valid UTF-8 copy. */
char *fd_span_to_string (FdSpan span);
