/* Reads the value at hand as a text, a number or a time. */

#include "formats/json/fd-json.h"
#include "model/fd-limits.h"

#include <math.h>

/* No number of this many digits overflows. */
#define SAFE_DIGITS 18

void
fd_json_copy_text (const FdJson *self, GString *copy)
{
  g_string_overwrite_len (copy, 0, self->at->text.data, (gssize) self->at->text.length);
  g_string_truncate (copy, self->at->text.length);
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
