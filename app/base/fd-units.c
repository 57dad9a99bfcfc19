/* Writes times, sizes and counts for people, and reads times. */

#include "base/fd-units.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <math.h>

#define N_STEPS 5
#define MINUS "−"

/* Each step is a thousand times the one before. */
static const char *const steps[][N_STEPS] = {
  [FD_UNIT_NS] = { " ns", " µs", " ms", " s" },
  [FD_UNIT_BYTES] = { " B", " kB", " MB", " GB", " TB" },
  [FD_UNIT_COUNT] = { "", " k", " M", " G", " T" },
};

struct FdPlainNumbers {
  locale_t previous;
};

const char *
fd_unit_id (FdUnit unit)
{
  static const char *const ids[] = {
    [FD_UNIT_NS] = "ns", [FD_UNIT_BYTES] = "bytes", [FD_UNIT_COUNT] = "count"
  };

  return ids[unit];
}

static int
decimals_for_three_digits (double size)
{
  if (size >= 99.95)
    return 0;
  return size >= 9.995 ? 1 : 2;
}

char *
fd_format_value (double value, FdUnit unit)
{
  double size = fabs (value);
  gboolean is_small_count = unit == FD_UNIT_COUNT && size < 10000;
  guint step = 0;

  if (size == 0)
    return g_strdup ("0");

  for (; !is_small_count && size >= 999.5 && step + 1 < N_STEPS && steps[unit][step + 1]; step++)
    size /= 1000;

  /* A mean that is whole may miss that by rounding. */
  int decimals = step == 0 && fabs (size - round (size)) < 1e-9 * size ? 0 : decimals_for_three_digits (size);
  return g_strdup_printf ("%s%.*f%s", value < 0 ? MINUS : "", decimals, size, steps[unit][step]);
}

char *
fd_format_change (double change, FdUnit unit)
{
  g_autofree char *text = fd_format_value (change, unit);

  return g_strconcat (change > 0 ? "+" : "", text, NULL);
}

char *
fd_format_share (double fraction)
{
  double percent = 100 * fabs (fraction);

  return g_strdup_printf ("%s%.*f%%", fraction < 0 ? MINUS : "", percent > 0 && percent < 0.1 ? 2 : 1,
                          percent);
}

char *
fd_format_growth (double before, double after)
{
  double percent = 100 * (after - before) / fabs (before);

  if (percent == 0)
    return g_strdup ("0%");
  if (percent >= 900)
    return g_strdup_printf ("×%.0f", after / fabs (before));
  return g_strdup_printf ("%s%.*f%%", percent < 0 ? MINUS : "+", fabs (percent) < 9.95, fabs (percent));
}

gboolean
fd_parse_time (const char *text, gint64 *nanoseconds, GError **error)
{
  static const struct {
    const char *suffix;
    double nanoseconds;
  } units[] = { { "ns", 1 }, { "us", 1e3 }, { "µs", 1e3 }, { "ms", 1e6 }, { "s", 1e9 }, { "min", 60e9 } };
  char *suffix = NULL;
  double number = g_ascii_strtod (text, &suffix);
  gboolean has_number = suffix != text && number >= 0;

  suffix += strspn (suffix, " ");
  for (gsize i = 0; has_number && i < G_N_ELEMENTS (units); i++) {
    double value = number * units[i].nanoseconds;
    gboolean is_bare_zero = number == 0 && *suffix == '\0';

    if ((is_bare_zero || g_str_equal (suffix, units[i].suffix)) && value < 0x1p62) {
      *nanoseconds = llround (value);
      return TRUE;
    }
  }
  return fd_fail (error, FD_ERROR_USAGE, _ ("“%s” is not a time; write it with a unit, as in 1.5s or 200ms"),
                  text);
}

FdPlainNumbers *
fd_plain_numbers_begin (void)
{
  FdPlainNumbers *self = g_new (FdPlainNumbers, 1);

  self->previous = uselocale (newlocale (LC_NUMERIC_MASK, "C", duplocale (LC_GLOBAL_LOCALE)));
  return self;
}

void
fd_plain_numbers_end (FdPlainNumbers *self)
{
  freelocale (uselocale (self->previous));
  g_free (self);
}
