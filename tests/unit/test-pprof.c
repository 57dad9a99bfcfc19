#include "formats/writers/fd-pprof-writer.h"
#include "support/fd-test-binary.h"
#include "support/fd-test-record.h"

/* Strings count from 0, so "main" is 5 and "thread" is 10. */
#define STRINGS "6'' 6'n' 6'count' 6'wall' 6'ms' 6'main' 6'outer' 6'inner' 6'/lib/x' 6'out.*' 6'thread' "
#define TYPES "1{1:1 2:2} 1{1:3 2:4} "

/* Function 30 has only a system name. */
#define FUNCTIONS "5{1:10 2:5} 5{1:20 2:6} 5{1:30 3:7} "

/* From 0x40 to 0x70, at offset 0x10 of its file. */
#define MAPPING "3{1:9 2:0x40 3:0x70 4:0x10 5:8} "

/* 3 is main, 5 is inner inlined into outer, and 7 is only an address. */
#define LOCATIONS "4{1:3 4{1:10}} 4{1:5 4{1:30} 4{1:20}} 4{1:7 2:9 3:0x42} "

/* Packed; unpacked and on the thread "main"; and without locations. */
#define SAMPLES "2{1{u8:5 u8:3} 2{u8:1 u8:2}} 2{1:7 1:3 2:3 2:4 3{1:10 2:5}} 2{2:5 2:0} "
#define PROFILE TYPES SAMPLES MAPPING LOCATIONS FUNCTIONS STRINGS

#define READ(source) fd_test_read_binary ("pprof", source)

static const char *const counts = "[no stack] 5\nmain;0x12 3\nmain;outer;inner 1\n";

static GBytes *
write_pprof (const FdTrace *trace)
{
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();

  g_assert_true (fd_pprof_write (fd_trace_get_run (trace, 0), out, NULL));
  g_assert_false (g_output_stream_is_closed (out));
  g_output_stream_close (out, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (out));
}

static FdTrace *
write_and_read (const FdTrace *trace)
{
  g_autoptr (GBytes) bytes = write_pprof (trace);

  return fd_test_read_bytes ("pprof", bytes);
}

static void
check_profile (FdTrace *trace)
{
  fd_assert_folds_to (trace, NULL, "main;0x12 4000000\nmain;outer;inner 2000000\n");
  fd_assert_folds_to (trace, "--metric=n", counts);
  fd_assert_folds_to (trace, "--metric=n --thread=main", "main;0x12 3\n");
}

static void
test_fields_in_any_order (void)
{
  g_autoptr (FdTrace) trace = READ (PROFILE);
  g_autoptr (FdTrace) backwards = READ (STRINGS FUNCTIONS "31:1 " LOCATIONS MAPPING SAMPLES TYPES);

  check_profile (trace);
  check_profile (backwards);
  g_assert_true (fd_test_find_location (trace, "inner")->inlined);
  g_assert_false (fd_test_find_location (trace, "outer")->inlined);
}

static void
test_default_sample_type (void)
{
  g_autoptr (FdTrace) trace = READ (PROFILE "14:1");

  fd_assert_folds_to (trace, NULL, counts);
}

static void
test_long_inline_chain (void)
{
#define SIX(text) text text text text text text
#define LONG_CHAIN "4{1:9 " SIX ("4{1:30} 4{1:30} 4{1:30} ") "4{1:10}} "
#define FOLDED "main" SIX (";inner;inner;inner")
  g_autoptr (FdTrace) trace =
      READ (TYPES LOCATIONS LONG_CHAIN FUNCTIONS STRINGS "2{1:9 2:0 2:1} 2{1:9 1:3 2:0 2:2} 2{1:9 2:0 2:4}");

  fd_assert_folds_to (trace, NULL, FOLDED " 5000000\nmain;" FOLDED " 2000000\n");
}

static void
test_dropped_frames (void)
{
  g_autoptr (FdTrace) dropped = READ (PROFILE "7:9");
  g_autoptr (FdTrace) kept = READ (PROFILE "7:9 8:6");

  fd_assert_folds_to (dropped, NULL, "main 2000000\nmain;0x12 4000000\n");
  check_profile (kept);
}

static void
test_period_gives_the_sample_count (void)
{
  g_autoptr (FdTrace) trace = READ (PROFILE "11{1:3 2:4} 12:1");

  g_assert_cmpfloat (fd_trace_get_run (trace, 0)->metrics[1].n_samples, ==, 6);
}

static void
test_damage (void)
{
  g_autoptr (FdTrace) cut = READ (PROFILE "u8:0x12 u8:8 1:3");

  fd_assert_binary_refused (TYPES "2{1:4 2:1 2:1}" STRINGS, "byte 14: a sample’s location");
  fd_assert_binary_refused (PROFILE "2{2:1}", "one value for each");
  fd_assert_binary_refused (TYPES SAMPLES, "before its table of strings");
  check_profile (cut);
  fd_assert_warns (cut, "cut short");
}

static void
test_round_trip (void)
{
  g_autoptr (FdTrace) trace = READ (PROFILE);
  g_autoptr (FdTrace) again = write_and_read (trace);

  check_profile (again);
}

static void
test_rounding_keeps_the_total (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("a 0.4\nb 0.4\nc 0.4\nd 0.4\ne 0.4\n");
  g_autoptr (FdTrace) again = write_and_read (trace);

  g_assert_cmpfloat (fd_trace_get_run (again, 0)->metrics[0].total, ==, 2);
}

static void
test_go_reads_what_we_write (void)
{
  if (!fd_test_needs_program ("go"))
    return;

  g_autoptr (FdTrace) trace = READ (PROFILE);
  g_autoptr (GBytes) bytes = write_pprof (trace);
  g_autofree char *path =
      fd_test_write ("x.pb.gz", g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
  g_autoptr (FdRun) times = fd_run ("go", "tool", "pprof", "-top", path);
  g_autoptr (FdRun) numbers = fd_run ("go", "tool", "pprof", "-top", "-sample_index=n", path);

  fd_assert_contains (times->out, "of 6ms total");
  g_assert_true (g_regex_match_simple ("\n +2ms .* inner\n", times->out, 0, 0));
  fd_assert_contains (numbers->out, "of 9 total");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/pprof/fields-in-any-order", test_fields_in_any_order);
  g_test_add_func ("/pprof/default-sample-type", test_default_sample_type);
  g_test_add_func ("/pprof/long-inline-chain", test_long_inline_chain);
  g_test_add_func ("/pprof/dropped-frames", test_dropped_frames);
  g_test_add_func ("/pprof/period-gives-the-sample-count", test_period_gives_the_sample_count);
  g_test_add_func ("/pprof/damage", test_damage);
  g_test_add_func ("/pprof/round-trip", test_round_trip);
  g_test_add_func ("/pprof/rounding-keeps-the-total", test_rounding_keeps_the_total);
  g_test_add_func ("/pprof/go-reads-what-we-write", test_go_reads_what_we_write);
  return g_test_run ();
}
