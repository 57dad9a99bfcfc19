#include "support/fd-test-binary.h"
#include "support/fd-test-run.h"

/* The formatter would take a fixture's row of macros for nested calls. */
/* clang-format off */

#define PACKET_OF(sequence, fields) "1{10:" #sequence " " fields "} "
#define PACKET(fields) PACKET_OF (1, fields)
#define CLEARS "13:1 "
#define NEEDS_STATE "13:2 "

/* Stack 1 is main, 2 is main and work, and 3 is main and a nameless frame. */
#define NAMES "5{1:1 2'main'} 5{1:2 2'_Z4workv'} 17{1:1 2'lib'} 17{1:2 2'x.so'} 16{1:1 2{u16:0xcdab}} "
#define FRAMES "19{1:1 2:1 7:1 7:2} 6{1:1 2:1 3:1 4:0x10} 6{1:2 2:2 3:1 4:0x20} 6{1:3 3:1 4:0x30} "
#define STACKS "12{" NAMES FRAMES "7{1:1 2:1} 7{1:2 2{u8:1 u8:2}} 7{1:3 2:1 2:3}} "
#define TIMEBASE(fields) "59{12{1{" fields "}}} "
#define START PACKET (CLEARS STACKS)
#define SAMPLE(stack) PACKET (NEEDS_STATE "66{2:7 3:8 4:" #stack "}")

#define THREAD_TRACK(uuid, tid, name) PACKET ("60{1:" #uuid " 4{1:7 2:" #tid " 5'" name "'}}")
#define BEGIN(track, time, name) PACKET ("8:" #time " 11{9:1 11:" #track " 23'" name "'}")
#define END(track, time) PACKET ("8:" #time " 11{9:2 11:" #track "}")
#define MARK(tid, time, text) "2{1:" #time " 2:" #tid " 3{2'" text "'}} "

#define READ(source) fd_test_read_binary ("perfetto", source)

static void
check (const char *source, const char *flags, const char *expected)
{
  g_autoptr (FdTrace) trace = READ (source);

  fd_assert_folds_to (trace, flags, expected);
}

static void
test_perf_samples (void)
{
  g_autoptr (FdTrace) trace = READ (PACKET (CLEARS STACKS TIMEBASE ("2:100 4:1")) SAMPLE (2) SAMPLE (2)
      SAMPLE (1) PACKET ("66{2:7 3:8 6:99999 19{}}") PACKET ("2{1{1:7 3'app'} 2{1:8 2'worker' 3:7}}"));

  fd_assert_metrics (trace, "*cpu-clock samples");
  fd_assert_folds_to (trace, "--thread=worker", "main 10000000\nmain;work() 20000000\n");
  fd_assert_folds_to (trace, "--metric=samples", "main 1\nmain;work() 2\n");
  g_assert_cmpstr (fd_test_find_function (trace, "main")->library, ==, "/lib/x.so");
  fd_assert_only_warning (trace, NULL);
}

static void
test_timebases (void)
{
  g_autoptr (FdTrace) trace = READ (PACKET (CLEARS STACKS TIMEBASE ("2:100 4:10")) SAMPLE (1)
      PACKET (TIMEBASE ("1:5 3{1'kmem:alloc'}")) SAMPLE (2));

  fd_assert_metrics (trace, "*samples kmem:alloc samples:kmem:alloc");
  fd_assert_folds_to (trace, NULL, "main 1\n");
  fd_assert_folds_to (trace, "--metric=kmem:alloc", "main;work() 5\n");
}

#define OTHER_STACKS "12{5{1:1 2'other'} 6{1:1 2:1} 7{1:1 2:1}} "

static void
test_ids_belong_to_a_sequence (void)
{
  check (START PACKET_OF (2, CLEARS OTHER_STACKS "66{4:1}") SAMPLE (1), NULL, "main 1\nother 1\n");
  check (START SAMPLE (1) PACKET ("66{4:1} " OTHER_STACKS "41:1") SAMPLE (2), NULL, "main 1\nother 1\n");
}

static void
test_losses_are_told (void)
{
  g_autoptr (FdTrace) trace = READ (SAMPLE (1) START SAMPLE (1) PACKET ("66{4:2 16:3}") SAMPLE (9)
      PACKET ("66{17:4}") PACKET ("66{18:2}") PACKET ("66{18:4}") PACKET ("42:1") SAMPLE (1));

  fd_assert_folds_to (trace, NULL, "main 1\nmain;work() 1\n");
  fd_assert_warns (trace, "Skipped 2 packets that depend");
  fd_assert_warns (trace, "6 samples were lost");
  fd_assert_warns (trace, "1 stack could not be unwound");
}

#define MODULE(build_id) \
  PACKET_OF (0, "61{1'/lib/x.so' 2{u16:" #build_id "} " \
                "3{1:0x30 2{1'inner' 2'x.c' 3:4} 2{1'outer'}} 3{1:0x10 2{1'better'}}}")

static void
test_module_symbols (void)
{
  check (START SAMPLE (3) MODULE (0xcdab), NULL, "better;outer;inner 1\n");
  check (START SAMPLE (3) MODULE (0x1111), NULL, "main;[x.so] 1\n");
}

static void
test_obfuscated_names (void)
{
  check (PACKET (CLEARS "12{5{1:1 2'a.a'} 5{1:2 2'a.b'} 6{1:1 2:1} 6{1:2 2:2} 7{1:1 2:1 2:2}}") SAMPLE (1)
      PACKET ("64{3{1'a' 2'p.Real' 4{1'a' 2'run'} 4{1'b' 2'q.Other.call'}}}"),
      NULL, "p.Real.run;q.Other.call 1\n");
}

static void
test_streaming_profile (void)
{
  const char *source = START PACKET ("44{1:7 2:8 5'ui' 6:1000}") PACKET ("54{1:1 1:2 1:2 2:0 2:500 2:500}");

  check (source, "--thread=ui", "main 1\nmain;work() 2\n");
  check (source, "--from=700us", "main;work() 1\n");
}

static void
test_stack_samples (void)
{
  check (START PACKET ("135{1{2:7 3:8} 5{1{1'a'} 1{1'b'}} 9{2'cost' 3:1} 11:30}")
      PACKET ("12{48{1:1 2:7 3:9} 50{1:1 2'cost' 3:1}} 135{2:1 6:2 10:1 11:4}"),
      "--metric=cost", "a;b 30\nmain;work() 4\n");
}

#define DUMP(fields) PACKET ("37{5{1:7 " fields "}}")

static void
test_latest_heap_dump_counts (void)
{
  g_autoptr (FdTrace) trace = READ (START DUMP ("11'libc.malloc' 2{1:1 2:10 5:1} 2{1:2 2:8 3:8 5:1}")
      DUMP ("11'libc.malloc' 2{1:1 2:30 3:5 5:3}") DUMP ("11'com.android.art' 2{1:1 8:64 9:2}"));

  fd_assert_metrics (
      trace, "*allocated unreleased allocations peak:com.android.art peak-allocations:com.android.art");
  fd_assert_folds_to (trace, NULL, "main 30\nmain;work() 8\n");
  fd_assert_folds_to (trace, "--metric=unreleased", "main 25\n");
  fd_assert_folds_to (trace, "--metric=peak:com.android.art", "main 64\n");
  fd_assert_only_warning (trace, NULL);
}

static void
test_heap_dump_in_pieces (void)
{
  g_autoptr (FdTrace) trace = READ (PACKET (CLEARS "37{5{1:7 7:1 2{1:2 2:8}} 6:1}") PACKET (STACKS "37{}"));

  fd_assert_folds_to (trace, NULL, "main;work() 8\n");
  fd_assert_only_warning (trace, "stopped early");
}

#define ANDROID_10_DUMP(name, bytes) \
  PACKET ("37{1{1:1 2'" name "'} 1{1:2 2'x.so'} 2{1:1 2:1 3:1} 3{1:1 2:1} 4{1:1 7:2} 5{1:7 2{1:1 2:" \
  #bytes "}}}")

static void
test_heap_tables_of_android_10 (void)
{
  check (ANDROID_10_DUMP ("a", 1) ANDROID_10_DUMP ("b", 2) ANDROID_10_DUMP ("a", 4), NULL, "a 4\nb 2\n");
}

static void
test_track_events (void)
{
  g_autoptr (FdTrace) trace = READ (END (1, 5) BEGIN (1, 20, "b") END (1, 23) BEGIN (1, 10, "a")
      PACKET ("8:90 11{9:3 11:1 23'instant'}") BEGIN (1, 30, "open") BEGIN (2, 0, "load") END (2, 50)
      PACKET ("60{1:2 2'net' 5:1}") THREAD_TRACK (1, 8, "ui"));

  fd_assert_metrics (trace, "*wall calls async");
  fd_assert_folds_to (trace, "--thread=ui", "a 17\na;b 3\n");
  fd_assert_folds_to (trace, "--metric=async --thread=net", "load 50\n");
}

static void
test_default_track_and_interned_names (void)
{
  check (PACKET (CLEARS "59{11{11:1}} 12{2{1:4 2'a'}}") THREAD_TRACK (1, 8, "ui") THREAD_TRACK (2, 9, "io")
      PACKET ("8:1 11{9:1 10:4}") PACKET ("8:4 11{9:2}"), "--thread=ui", "a 3\n");
}

/* The phases are 66 for B, 69 for E and 88 for X. */
static void
test_legacy_events (void)
{
  check (PACKET (CLEARS "12{2{1:1 2'a'} 2{1:2 2'b'}} 44{1:7 2:8 6:100}") PACKET ("11{1:1 6{1:1 2:66}}")
      PACKET ("11{1:2 6{1:2 2:88 3:4}}") PACKET ("11{16:111 6{2:69}}"), NULL, "a 6000\na;b 4000\n");
}

/* Clock 64 counts steps of microseconds from 50, which was 1,000,000 ns of boot time. */
static void
test_incremental_clock (void)
{
  check (PACKET (CLEARS "59{58:64} 6{1{1:6 2:1000000} 1{1:64 2:50 3:1 4:1000}}") THREAD_TRACK (1, 8, "ui")
      BEGIN (1, 1, "a") PACKET ("8:2 11{9:3 11:1}") PACKET ("8:1004500 58:6 11{9:1 11:1 23'b'}") END (1, 2)
      END (1, 3), NULL, "a 6500\na;b 500\n");
}

static void
test_atrace (void)
{
  g_autoptr (FdTrace) trace =
      READ (PACKET ("1{1:0 " MARK (8, 1, "E") MARK (8, 20, "B|7|x|y\n") MARK (8, 21, "C|7|n|1")
      MARK (8, 40, "E|7|a") "}")
      PACKET ("1{1:1 " MARK (8, 10, "B|7|a") MARK (8, 25, "E|7\n") MARK (7, 12, "B|7|m") MARK (7, 13, "E")
      "3:1}") PACKET ("2{1{1:7 3'app'} 2{1:8 2'render' 3:7}}"));

  fd_assert_folds_to (trace, "--thread=render", "a 25\na;x|y 5\n");
  fd_assert_folds_to (trace, "--thread=app", "m 1\n");
  fd_assert_only_warning (trace, "buffer overflowed");
}

static void
test_samples_are_the_default (void)
{
  check (THREAD_TRACK (1, 8, "ui") BEGIN (1, 1, "a") END (1, 2) START SAMPLE (1), NULL, "main 1\n");
}

#define ZLIB(packets) "1{50{zlib{" packets "}}} "
#define ZSTD(packets) "1{133{zstd{" packets "}}} "

static void
test_compressed_packets (void)
{
  g_autoptr (FdTrace) damaged = READ (START SAMPLE (1) "1{50'junk'} " SAMPLE (1));

  check (ZLIB (START SAMPLE (1)) SAMPLE (1) ZSTD (SAMPLE (2)), NULL, "main 2\nmain;work() 1\n");
  fd_assert_folds_to (damaged, NULL, "main 2\n");
  fd_assert_only_warning (damaged, "1 damaged packet");
  fd_assert_binary_refused (ZLIB (ZLIB (ZLIB (ZLIB (ZLIB (START))))), "limit of 4");
}

static void
write_member (const char *name, const char *source)
{
  g_autoptr (GBytes) bytes = fd_test_assemble (source);

  g_free (fd_test_write (name, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes)));
}

/* As Jetpack Benchmark writes it. Each member has ids of its own. */
/* The two are its members, in that order. */
static FdTrace *
read_zip (const char *first, const char *second)
{
  g_autofree char *path = fd_test_scratch ("x.perfetto-trace");

  write_member ("1.pb", first);
  write_member ("2.pb", second);

  g_autoptr (FdRun) pack = fd_run ("python3", "-m", "zipfile", "--create", path, "1.pb", "2.pb");
  fd_assert_succeeded (pack);
  return fd_test_load (path);
}

static void
test_zip_is_one_run (void)
{
  g_autoptr (FdTrace) trace = read_zip (
      PACKET ("60{1:1 2'ui (Method Trace)' 4{1:7 2:8}}") BEGIN (1, 15, "C.m")
      PACKET ("8:17 11{9:1 10:1 11:1}") END (1, 18) END (1, 20),
      PACKET (CLEARS "12{2{1:1 2'stale'}} 1{" MARK (8, 10, "B|7|frame") MARK (8, 30, "E") "}"));

  g_assert_cmpuint (trace->runs->len, ==, 1);
  fd_assert_folds_to (trace, NULL, "C.m 4\nC.m;[unknown] 1\nframe 20\n");
}

static void
test_members_with_the_same_symbols (void)
{
  g_autoptr (FdTrace) trace = read_zip (START SAMPLE (3) MODULE (0xcdab), START SAMPLE (3) MODULE (0xcdab));

  fd_assert_folds_to (trace, NULL, "better;outer;inner 2\n");
}

#define EIGHT_PACKETS START SAMPLE (1) "1{} 1{} 1{} 1{} 1{} 1{} "

static void
test_damage (void)
{
  static const char *const cases[][2] = {
    { START SAMPLE (1) "u8:0x0a u8:9 10:1", "cut short" }, { START SAMPLE (1) "u8:0x0a", "cut short" },
    { EIGHT_PACKETS "'junk at the end'", "was left out" }, { EIGHT_PACKETS "zeros:64", "was left out" },
    { EIGHT_PACKETS "1{u8:0x80}", "1 damaged packet" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (FdTrace) trace = READ (cases[i][0]);

    fd_assert_folds_to (trace, NULL, "main 1\n");
    fd_assert_only_warning (trace, cases[i][1]);
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/perfetto/perf-samples", test_perf_samples);
  g_test_add_func ("/perfetto/timebases", test_timebases);
  g_test_add_func ("/perfetto/ids-belong-to-a-sequence", test_ids_belong_to_a_sequence);
  g_test_add_func ("/perfetto/losses-are-told", test_losses_are_told);
  g_test_add_func ("/perfetto/module-symbols", test_module_symbols);
  g_test_add_func ("/perfetto/obfuscated-names", test_obfuscated_names);
  g_test_add_func ("/perfetto/streaming-profile", test_streaming_profile);
  g_test_add_func ("/perfetto/stack-samples", test_stack_samples);
  g_test_add_func ("/perfetto/latest-heap-dump-counts", test_latest_heap_dump_counts);
  g_test_add_func ("/perfetto/heap-dump-in-pieces", test_heap_dump_in_pieces);
  g_test_add_func ("/perfetto/heap-tables-of-android-10", test_heap_tables_of_android_10);
  g_test_add_func ("/perfetto/track-events", test_track_events);
  g_test_add_func ("/perfetto/default-track-and-interned-names", test_default_track_and_interned_names);
  g_test_add_func ("/perfetto/legacy-events", test_legacy_events);
  g_test_add_func ("/perfetto/incremental-clock", test_incremental_clock);
  g_test_add_func ("/perfetto/atrace", test_atrace);
  g_test_add_func ("/perfetto/samples-are-the-default", test_samples_are_the_default);
  g_test_add_func ("/perfetto/compressed-packets", test_compressed_packets);
  g_test_add_func ("/perfetto/zip-is-one-run", test_zip_is_one_run);
  g_test_add_func ("/perfetto/members-with-the-same-symbols", test_members_with_the_same_symbols);
  g_test_add_func ("/perfetto/damage", test_damage);
  return g_test_run ();
}
