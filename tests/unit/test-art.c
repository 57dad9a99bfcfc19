#include "support/fd-test-binary.h"

/* The formatter would take a fixture's row of macros for nested calls. */
/* clang-format off */

#define LISTS \
  "*threads\n1\tmain\n2\tio\n*methods\n0\tA\ta\t()V\tA.java\n0x4\tp/B\tb\t(I)V\t\t7\n0x8\tC\tc\t()V\tC.kt\n"
#define SUMMARY(keys) "'*version\n3\n" keys LISTS "*end\n' "
#define HEADER(version, record_size) "'SLOW' u16:" #version " u16:32 u64:0 u16:" #record_size " zeros:14 "
#define WALL(keys) SUMMARY ("clock=wall\n" keys) HEADER (2, 0)

/* The word is a method's id, plus 1 for an exit or 2 for one by an exception. Times are microseconds. */
#define RECORD(thread, word, time) "u16:" #thread " u32:" #word " u32:" #time " "
#define DUAL_RECORD(thread, word, cpu_time, time) RECORD (thread, word, cpu_time) "u32:" #time " "
#define NESTED_CALLS RECORD (1, 0, 10) RECORD (1, 4, 11) RECORD (1, 6, 13) RECORD (1, 1, 17)

#define PACKET_HEADER(version, frequency) "'SLOW' u16:" #version " u64:0 u64:0 u64:" #frequency " zeros:2 "
#define PACKET_NAMES \
  "u8:0 u32:1 u16'main' u8:1 u64:0 u16'A\ta\t()V\tA.java\n' u8:1 u64:4 u16'p/B\tb\t(I)V\t\n' "
#define PACKET_SUMMARY "u8:3 u16'*version\n4\n*end\n' "

static const char *const nested = "A.a 5000\nA.a;p/B.b 2000\n";

static void
check (const char *source, const char *flags, const char *expected, const char *warning)
{
  g_autoptr (FdTrace) trace = fd_test_read_binary ("art", source);

  fd_assert_folds_to (trace, flags, expected);
  if (warning)
    fd_assert_warns (trace, warning);
  else
    fd_assert_only_warning (trace, NULL);
}

static void
test_classic (void)
{
  const char *source = WALL ("") RECORD (2, 8, 50) RECORD (2, 9, 51) NESTED_CALLS;
  g_autoptr (FdTrace) trace = fd_test_read_binary ("art", source);

  fd_assert_metrics (trace, "*wall calls");
  fd_assert_folds_to (trace, "--thread=main", nested);
  fd_assert_folds_to (trace, "--thread=io", "C.c 1000\n");
  fd_assert_folds_to (trace, "--metric=calls", "A.a 1\nA.a;p/B.b 1\nC.c 1\n");
  g_assert_cmpstr (fd_test_find_function (trace, "C.c")->file, ==, "C.kt");
}

static void
test_version_1 (void)
{
  check (SUMMARY ("clock=thread-cpu\n") "'SLOW' u16:1 u16:16 u64:0 u8:1 u32:8 u32:1 u8:1 u32:9 u32:4",
      "--metric=thread-cpu", "C.c 3000\n", NULL);
}

static void
test_two_clocks (void)
{
  const char *source = SUMMARY ("clock=dual\n") HEADER (3, 14) DUAL_RECORD (1, 0, 500, 10)
      DUAL_RECORD (1, 4, 501, 20) DUAL_RECORD (1, 5, 503, 20) DUAL_RECORD (1, 1, 503, 50);

  check (source, NULL, "A.a 1000\nA.a;p/B.b 2000\n", NULL);
  check (source, "--metric=wall", "A.a 40000\n", NULL);
}

static void
test_unbalanced_calls (void)
{
  const char *never_entered = WALL ("") RECORD (1, 8, 0) RECORD (1, 9, 1) RECORD (1, 5, 3) RECORD (1, 1, 7);
  const char *never_left = WALL ("") RECORD (1, 0, 0) RECORD (1, 4, 2) RECORD (2, 8, 90) RECORD (2, 9, 91);
  const char *mismatched = WALL ("") RECORD (1, 0, 0) RECORD (1, 4, 1) RECORD (1, 9, 2) RECORD (1, 1, 4);
  const char *nameless = WALL ("") RECORD (1, 0, 0) RECORD (1, 64, 1) RECORD (1, 65, 2) RECORD (1, 1, 9);

  check (never_entered, NULL, "A.a 4000\nA.a;p/B.b 2000\nA.a;p/B.b;C.c 1000\n", NULL);
  check (never_left, NULL, "A.a 2000\nC.c 1000\n", NULL);
  check (mismatched, NULL, "A.a 1000\nA.a;p/B.b 3000\n", NULL);
  check (nameless, NULL, "A.a 8000\nA.a;[unknown] 1000\n", NULL);
}

static void
test_times_wrap (void)
{
  check (WALL ("") RECORD (1, 0, 0xfffffffe) RECORD (1, 1, 3), NULL, "A.a 5000\n", NULL);
}

static void
test_missing_records (void)
{
  check (WALL ("data-file-overflow=true\n") NESTED_CALLS, NULL, nested, "buffer filled up");
  check (WALL ("num-method-calls=5\n") NESTED_CALLS, NULL, nested, "cut short");
  fd_assert_binary_cuts_are_noticed (WALL ("num-method-calls=4\n") NESTED_CALLS);
}

static void
test_trailing_bytes (void)
{
  check (WALL ("num-method-calls=4\n") NESTED_CALLS "'twenty bytes of junk'", NULL, nested, "was left out");
  check (WALL ("num-method-calls=4\n") NESTED_CALLS "zeros:100",
      "--metric=calls", "A.a 1\nA.a;p/B.b 1\n", "was left out");
  check (WALL ("num-method-calls=2\n") NESTED_CALLS, NULL, nested, NULL);
}

#define STREAM \
  HEADER (0xf2, 0) "u16:0 u8:1 u16'0\tA\ta\t()V\tA.java\n' " NESTED_CALLS \
  "u16:0 u8:1 u16'0x4\tp/B\tb\t(I)V\t\n' u16:0 u8:2 u16:1 u16'main' "
#define STREAM_SUMMARY "u16:0 u8:3 u32'*version\n2\nclock=thread-cpu\n*threads\n*methods\n*end\n' "

static void
test_streaming (void)
{
  check (STREAM STREAM_SUMMARY, "--metric=thread-cpu --thread=main", nested, NULL);
  check (STREAM, "--metric=wall", nested, "cut short");
  check (STREAM STREAM_SUMMARY "'junk'", NULL, nested, "was left out");
  fd_assert_binary_refused (STREAM "u16:0 u8:9", "is damaged");
  fd_assert_binary_cuts_are_noticed (STREAM STREAM_SUMMARY);
}

#define METHODS_FIRST \
  "u8:2 u32:1 u24:4 u32{signed:0 varint:10 signed:4 varint:1000 signed:1 varint:2000 signed:-4 varint:4000} "

static void
test_packets_with_methods_first (void)
{
  check (PACKET_HEADER (4, 0) METHODS_FIRST PACKET_NAMES PACKET_SUMMARY, "--thread=main", nested, NULL);
  fd_assert_binary_cuts_are_noticed (PACKET_HEADER (4, 0) PACKET_NAMES METHODS_FIRST PACKET_SUMMARY);
  fd_assert_binary_refused (PACKET_HEADER (4, 0) "u8:2 u32:1 u24:9 u32{u8:1}", "byte 32 is damaged");
}

/* At ticks 10, 11, 13 and 17, shifted left by two, and in two packets that each start from 0. The first
 * alone would fit the other layout too. */
#define TICKS_FIRST \
  "u8:2 u32:1 u24:2 u32{signed:40 varint:100 signed:0 signed:4 varint:1 signed:4} " \
  "u8:2 u32:1 u24:2 u32{signed:53 varint:103 signed:16 varint:2} "

static void
test_packets_with_ticks_first (void)
{
  const char *source = PACKET_HEADER (0xf5, 1000000) PACKET_NAMES TICKS_FIRST PACKET_SUMMARY;

  check (source, "--metric=wall", nested, NULL);
  check (source, NULL, "A.a 3\nA.a;p/B.b 2\n", NULL);
  check (PACKET_HEADER (5, 0) PACKET_NAMES TICKS_FIRST PACKET_SUMMARY,
      "--metric=wall", "A.a 5\nA.a;p/B.b 2\n", NULL);
}

static void
test_bad_headers (void)
{
  fd_assert_binary_refused (SUMMARY (""), "header of the records");
  fd_assert_binary_refused (HEADER (6, 0), "version 6");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/art/classic", test_classic);
  g_test_add_func ("/art/version-1", test_version_1);
  g_test_add_func ("/art/two-clocks", test_two_clocks);
  g_test_add_func ("/art/unbalanced-calls", test_unbalanced_calls);
  g_test_add_func ("/art/times-wrap", test_times_wrap);
  g_test_add_func ("/art/missing-records", test_missing_records);
  g_test_add_func ("/art/trailing-bytes", test_trailing_bytes);
  g_test_add_func ("/art/streaming", test_streaming);
  g_test_add_func ("/art/packets-with-methods-first", test_packets_with_methods_first);
  g_test_add_func ("/art/packets-with-ticks-first", test_packets_with_ticks_first);
  g_test_add_func ("/art/bad-headers", test_bad_headers);
  return g_test_run ();
}
