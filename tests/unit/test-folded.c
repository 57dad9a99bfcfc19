#include "base/fd-error.h"
#include "support/fd-test-reader.h"

static void
check (const char *text, const char *flags, const char *expected)
{
  g_autoptr (FdTrace) trace = fd_test_read (text);

  fd_assert_folds_to (trace, flags, expected);
}

static void
test_adds_up (void)
{
  check ("m;b 1\nm;a 2.5\n\nm;b 20.\r\n# interval: 100\nm\t5000000000", NULL,
         "m 5000000000\nm;a 2.5\nm;b 21\n");
}

static void
test_keeps_odd_names (void)
{
  check ("a;;b 1\na; 2\nf(int, char) const;<T&> 3\n 4\n", NULL,
         "[no stack] 4\na; 2\na;;b 1\nf(int, char) const;<T&> 3\n");
}

static void
test_name_ends_in_number (void)
{
  check ("m;stage 2 40\nm;stage 10 15\nm;load 5\n", NULL, "m;load 5\nm;stage 10 15\nm;stage 2 40\n");
}

static void
test_title_ends_in_number (void)
{
  g_autoptr (FdTrace) doubtful = fd_test_read ("Profile of build 2026\nm;a 1\nm;b 2\n");
  g_autoptr (FdTrace) thread = fd_test_read ("Signal Dispatcher 5\nm;a 1\nm;b 2\n");

  check ("Profile of build 2026\r\n\r\nm;a 1\r\nm;b 2\r\n", NULL, "m;a 1\nm;b 2\n");
  check ("VM Thread 3\n\nm;a 1\n\nm;b 2\n", NULL, "VM Thread 3\nm;a 1\nm;b 2\n");
  check ("VM Thread 3\n\nVM Thread;a 1\nm;b 2\n", NULL, "VM Thread 3\nVM Thread;a 1\nm;b 2\n");
  fd_assert_only_warning (thread, NULL);
  fd_assert_only_warning (doubtful, "If it is a title");
}

static void
test_two_columns (void)
{
  g_autoptr (FdTrace) pair = fd_test_read ("m;worker 1 3 0\nm;b 1 2\n");
  g_autoptr (FdTrace) after = fd_trace_new_side (pair, FD_AFTER);

  g_assert_true (fd_trace_is_pair (pair));
  fd_assert_folds_to (pair, "--metric=before", "m;b 1\nm;worker 1 3\n");
  fd_assert_folds_to (pair, "--metric=after", "m;b 2\n");
  fd_assert_folds_to (after, NULL, "m;b 2\n");
}

static void
test_counts_skipped_lines (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("a 1\nno count\nb 2\nc 0x10\nd 3\n");
  GPtrArray *warnings = fd_trace_get_run (trace, 0)->warnings;

  fd_assert_folds_to (trace, NULL, "a 1\nb 2\nd 3\n");
  g_assert_cmpuint (warnings->len, ==, 1);
  g_assert_cmpstr (g_ptr_array_index (warnings, 0), ==,
                   "Skipped 2 lines that could not be read (the first is line 2).");
}

static void
test_infers_sample_count (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("a 3000\nb 2000\n");

  g_assert_cmpfloat (fd_trace_get_run (trace, 0)->metrics[0].n_samples, ==, 5);
}

/* The reader takes up a line where it parts from the one before, which may be in the middle of a name. */
static void
test_lines_that_start_alike (void)
{
  const char *const names[] = { "a", "ab", "a_name_that_is_rather_long", "a_name_that_is_rather_longer" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) together = g_string_new (NULL);
  g_autoptr (GString) apart = g_string_new (NULL);

  for (int line = 0; line < 500; line++) {
    gsize start = together->len;

    for (int depth = g_rand_int_range (random, 1, 6); depth > 0; depth--)
      g_string_append_printf (together, "%s%s", names[g_rand_int_range (random, 0, G_N_ELEMENTS (names))],
                              depth > 1 ? ";" : " 1\n");
    g_string_append_printf (apart, "%sz 0\n", together->str + start);
  }

  g_autoptr (FdTrace) trace = fd_test_read (together->str);
  g_autoptr (FdTrace) reference = fd_test_read (apart->str);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (reference, NULL, NULL);
  g_autofree char *expected = fd_test_fold (analysis, FD_BEFORE);
  fd_assert_folds_to (trace, NULL, expected);
}

static void
test_refuses_prose (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (fd_test_try_read ("Dear reader,\nthis is a letter\nof page 1\n", -1, &error));
  g_assert_error (error, FD_ERROR, FD_ERROR_FORMAT);
}

static void
test_knows_a_cut (void)
{
  g_autoptr (FdTrace) whole = fd_test_read ("a;b 1\na;c 2");
  g_autoptr (FdTrace) cut = fd_test_read ("a;b 1\na;c 2\na;");
  g_autoptr (FdTrace) pair = fd_test_read ("a;b 1 2\na;c 2 3\na;d 4");

  g_assert_false (fd_trace_get_run (whole, 0)->is_cut_short);
  g_assert_true (fd_trace_get_run (cut, 0)->is_cut_short);
  g_assert_true (fd_trace_get_run (pair, 0)->is_cut_short);
  g_assert_true (fd_trace_get_run (pair, 0)->is_pair);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/folded/adds-up", test_adds_up);
  g_test_add_func ("/folded/keeps-odd-names", test_keeps_odd_names);
  g_test_add_func ("/folded/name-ends-in-number", test_name_ends_in_number);
  g_test_add_func ("/folded/title-ends-in-number", test_title_ends_in_number);
  g_test_add_func ("/folded/two-columns", test_two_columns);
  g_test_add_func ("/folded/counts-skipped-lines", test_counts_skipped_lines);
  g_test_add_func ("/folded/infers-sample-count", test_infers_sample_count);
  g_test_add_func ("/folded/lines-that-start-alike", test_lines_that_start_alike);
  g_test_add_func ("/folded/refuses-prose", test_refuses_prose);
  g_test_add_func ("/folded/knows-a-cut", test_knows_a_cut);
  return g_test_run ();
}
