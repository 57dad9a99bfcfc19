/* What bpftrace, BCC and DTrace print. */

#include "support/fd-test-reader.h"

#define BPFTRACE                                                                                             \
  "Attaching 2 probes...\n^C\n\n@[, , idle]: 1\n@start[7]: 99\n"                                             \
  "@[\n    vfs_write+81\n, \n    write+20\n    main+46\n, pool, io]: 12\n"                                   \
  "@[, \n    Money::operator+(Money const&)+12\n    main+9\n, shop]: 5\n"                                    \
  "@sizes[\n    main+1\n]: \n[1, 2)  3 |@@@|\n"

static FdTrace *
read_counts (const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return fd_test_read_bytes ("stack-counts", bytes);
}

static void
test_bpftrace (void)
{
  g_autoptr (FdTrace) trace = read_counts (BPFTRACE);

  fd_assert_metrics (trace, "*samples");
  fd_assert_folds_to (trace, NULL,
                      "[no stack] 1\nmain;Money::operator+(Money const&) 5\nmain;write;vfs_write 12\n");
  fd_assert_folds_to (trace, "--thread=pool", "main;write;vfs_write 12\n");
  fd_assert_only_warning (trace, NULL);
}

static void
test_frames (void)
{
  g_autoptr (FdTrace) trace = read_counts ("@bytes[\n\t55d0c0a01234 fill(Rect const&, int)+81 (/srv/paint)\n"
                                           "[inlined] scan+0@/src/a.c:12\n0x7f3a9c0412d0\n]: 5368709120\n");

  fd_assert_folds_to (trace, "--metric=bytes", "0x7f3a9c0412d0;scan;fill(Rect const&, int) 5368709120\n");
  g_assert_cmpstr (fd_test_find_function (trace, "fill(Rect const&, int)")->library, ==, "/srv/paint");
  g_assert_cmpstr (fd_test_find_function (trace, "scan")->file, ==, "/src/a.c");
  g_assert_cmpuint (fd_test_find_location (trace, "scan")->line, ==, 12);
}

static void
test_bcc (void)
{
  g_autoptr (FdTrace) profile = read_counts (
      "Tracing off-CPU time (us) of all threads\r\n\r\n    b'schedule'\r\n    --\r\n    read\r\n"
      "    -                pool (2) (4211)\r\n        12\r\n\r\n    -     shop (7)\r\n        3\r\n");
  g_autoptr (FdTrace) counts = read_counts ("  malloc\n  main\n    shop [7]\n    4\n");

  fd_assert_metrics (profile, "*off-cpu");
  fd_assert_folds_to (profile, NULL, "[no stack] 3000\nread;schedule 12000\n");
  fd_assert_folds_to (counts, "--thread=shop", "main;malloc 4\n");
}

static void
test_dtrace (void)
{
  g_autoptr (FdTrace) trace = read_counts (
      "CPU     ID    FUNCTION:NAME\n  0  64091   :tick-60s\n\n  shop\n        genunix`write+0x2e\n\n"
      "        libc.so.1`__write+0xa\n        shop`main+0x46\n         12\n");

  fd_assert_folds_to (trace, "--thread=shop", "main;__write;write 12\n");
  g_assert_cmpstr (fd_test_find_function (trace, "__write")->library, ==, "libc.so.1");
}

static void
test_last_record_is_cut (void)
{
  g_autoptr (FdTrace) bpftrace = read_counts ("@[\n  main+1\n]: 2\n@[\n  work+1\n");
  g_autoptr (FdTrace) dtrace = read_counts ("  main\n  2\n\n  work\n");

  fd_assert_folds_to (bpftrace, NULL, "main 2\n");
  fd_assert_folds_to (dtrace, NULL, "main 2\n");
  g_assert_true (fd_trace_get_run (bpftrace, 0)->is_cut_short && fd_trace_get_run (dtrace, 0)->is_cut_short);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/stack-counts/bpftrace", test_bpftrace);
  g_test_add_func ("/stack-counts/frames", test_frames);
  g_test_add_func ("/stack-counts/bcc", test_bcc);
  g_test_add_func ("/stack-counts/dtrace", test_dtrace);
  g_test_add_func ("/stack-counts/last-record-is-cut", test_last_record_is_cut);
  return g_test_run ();
}
