#include "base/fd-error.h"
#include "base/fd-units.h"
#include "support/fd-test.h"

static void
assert_says (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_values (void)
{
  assert_says (fd_format_value (0, FD_UNIT_NS), "0");
  assert_says (fd_format_value (12, FD_UNIT_NS), "12 ns");
  assert_says (fd_format_value (48.74e6, FD_UNIT_NS), "48.7 ms");
  assert_says (fd_format_value (7200e9, FD_UNIT_NS), "7200 s");
  assert_says (fd_format_value (1536, FD_UNIT_BYTES), "1.54 kB");
  assert_says (fd_format_value (9999, FD_UNIT_COUNT), "9999");
  assert_says (fd_format_value (2.5, FD_UNIT_COUNT), "2.50");
  assert_says (fd_format_value (84 + 1e-13, FD_UNIT_COUNT), "84");
  assert_says (fd_format_value (212.4e6, FD_UNIT_COUNT), "212 M");
}

static void
test_rounding_up_keeps_three_digits (void)
{
  assert_says (fd_format_value (9.996e6, FD_UNIT_NS), "10.0 ms");
  assert_says (fd_format_value (99.96e6, FD_UNIT_NS), "100 ms");
  assert_says (fd_format_value (999.6e6, FD_UNIT_NS), "1.00 s");
}

static void
test_changes (void)
{
  assert_says (fd_format_change (19.5e6, FD_UNIT_NS), "+19.5 ms");
  assert_says (fd_format_change (-2048, FD_UNIT_BYTES), "−2.05 kB");
  assert_says (fd_format_share (0.058), "5.8%");
  assert_says (fd_format_share (0.0004), "0.04%");
  assert_says (fd_format_growth (300, 501), "+67%");
  assert_says (fd_format_growth (200, 197), "−1.5%");
  assert_says (fd_format_growth (10, 120), "×12");
  assert_says (fd_format_growth (10, 10), "0%");
}

static void
test_reads_times (void)
{
  const struct {
    const char *text;
    gint64 nanoseconds;
  } times[] = {
    { "1.5s", 1500000000 }, { "200 ms", 200000000 }, { "3µs", 3000 }, { "2min", 120000000000 }, { "0", 0 }
  };

  for (gsize i = 0; i < G_N_ELEMENTS (times); i++) {
    gint64 time = -1;

    g_assert_true (fd_parse_time (times[i].text, &time, NULL));
    g_assert_cmpint (time, ==, times[i].nanoseconds);
  }
}

static void
test_refuses_other_times (void)
{
  const char *const texts[] = { "", "5", "s", "-1s", "1,5s", "nans", "1e30s", "2 days" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (GError) error = NULL;
    gint64 time = 0;

    g_assert_false (fd_parse_time (texts[i], &time, &error));
    g_assert_error (error, FD_ERROR, FD_ERROR_USAGE);
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/units/values", test_values);
  g_test_add_func ("/units/rounding-up-keeps-three-digits", test_rounding_up_keeps_three_digits);
  g_test_add_func ("/units/changes", test_changes);
  g_test_add_func ("/units/reads-times", test_reads_times);
  g_test_add_func ("/units/refuses-other-times", test_refuses_other_times);
  return g_test_run ();
}
