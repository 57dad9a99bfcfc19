/* The records of perf.data, made by hand. Their binaries do not exist, so a frame in "/a" is "[a]". */

#include "support/fd-test-perf.h"

/* clang-format off */

#define MAPS MAP (0x1000, 0x1000, "/a") MAP (0x2000, 0x1000, "/b")
#define USER "u64:-512 "

static void
check (const char *source, const char *flags, const char *expected)
{
  g_autoptr (FdTrace) trace = fd_test_read_binary ("perf-data", source);

  fd_assert_folds_to (trace, flags, expected);
}

/* A return address just past the end of a map is that of a call within it. */
static void
test_chains (void)
{
  check (PIPE MAPS SAMPLE (0x2000, "u64:3 " USER "u64:0x2000 u64:0x2000"), NULL, "[a];[b] 10\n");
  check (PIPE MAPS LEAF (0x1001) LEAF (0x9000), NULL, "[a] 10\n[unknown] 10\n");
  check (PIPE MAPS RECORD (9, 1, "u64:0x1001" IDS (7) "u64:0 u64:4 u64:-128 u64:0x1001 " USER "u64:0x2001"),
         NULL, "[b];[kernel.kallsyms] 10\n");
}

static void
test_chain_at_the_kernels_limit (void)
{
  g_autoptr (GString) source = g_string_new (PIPE MAPS "u32:9 u16:2 u16+8{u64:0x1001" IDS (7) "u64:0 u64:128 " USER);

  for (guint i = 0; i < 127; i++)
    g_string_append (source, "u64:0x1001 ");
  g_string_append (source, "}");

  g_autoptr (FdTrace) trace = fd_test_read_binary ("perf-data", source->str);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);
  fd_test_node (analysis, "[truncated];[a]");
  fd_assert_warns (trace, "1 of 1 stacks could not be followed");
}

#define STAMPED PIPE_OF (ATTRIBUTE (1, 0, "u64:0x27 u64:0 u64:0x40000", 0, 0))
#define MAP_AT(time, path) RECORD (1, 2, RANGE (0x1000, 0x1000, 0) " '" path "' u8:0" IDS (7) "u64:" #time)
#define END_OF_ROUND RECORD (68, 0, "")

static void
test_records_go_by_time (void)
{
  check (STAMPED SAMPLE_AT (7, 2, 0x1001, "u64:0") SAMPLE_AT (7, 4, 0x1001, "u64:0") END_OF_ROUND
         MAP_AT (3, "/b") MAP_AT (1, "/a") END_OF_ROUND, NULL, "[a] 10\n[b] 10\n");
}

/* Each round has the map for the samples of the round before. There are enough for several batches. */
static void
test_order_holds_across_batches (void)
{
  g_autoptr (GString) source = g_string_new (STAMPED);

  for (guint round = 1; round <= 200; round++) {
    g_string_append_printf (source, "u32:9 u16:2 u16+8{u64:0x1001" IDS (7) "u64:%u u64:0 zeros:40000} " END_OF_ROUND
                            "u32:1 u16:2 u16+8{" RANGE (0x1000, 0x1000, 0) " '/%c' u8:0" IDS (7) "u64:%u} ",
                            2 * round + 1, round % 4 == 0 ? 'a' : 'b', 2 * round);
  }
  check (source->str, NULL, "[a] 500\n[b] 1500\n");
}

#define NAME(pid, flags, name) RECORD (3, flags, IDS (pid) "'" name "' u8:0")
#define FORK(flags) RECORD (7, flags, "u32:9 u32:7 u32:9 u32:7")
#define CHILD SAMPLE_AT (9, 0, 0x1001, "u64:0")

static void
test_forks_and_execs (void)
{
  check (PIPE NAME (7, 0, "sh") MAPS FORK (0) MAP (0x1000, 0x1000, "/later") CHILD, "--thread=sh", "[a] 10\n");
  check (PIPE MAPS FORK (0) CHILD NAME (9, 0x2000, "ls") CHILD LEAF (0x2001), "--thread=ls", "[a] 10\n[unknown] 10\n");
  check (PIPE MAPS FORK (0) NAME (9, 0, "renamed") CHILD, "--thread=renamed", "[a] 10\n");
  check (PIPE MAPS FORK (0x2000) CHILD, NULL, "[unknown] 10\n");
  check (PIPE MAPS RECORD (1, 0x2002, RANGE (0x1000, 0x1000, 0) " '/data' u8:0") LEAF (0x1001), NULL, "[a] 10\n");
}

/* These have the event's id first. */
#define EVENT(type, config, rest, id) RECORD (64, 0, ATTRIBUTE (type, config, rest, 0, 0) "u64:" #id)
#define TWO_EVENTS(rest) "'PERFILE2' u64:16 " EVENT (1, 2, rest, 50) EVENT (0, 0, rest, 60) EVENT (1, 9, rest, 70)
#define OF_EVENT(id, address, rest) RECORD (9, 2, "u64:" #id " u64:" #address IDS (7) " " rest)

static void
test_several_events (void)
{
  const char *source = TWO_EVENTS ("u64:0x10103 u64:0 u64:0") MAPS OF_EVENT (50, 0x1001, "u64:3")
      OF_EVENT (60, 0x2001, "u64:4") OF_EVENT (99, 0x2001, "u64:5")
      RECORD (80, 0, "u64:12 u32:1 u32:2 u16:0 u32:1 u32'faults:u' u64:50");
  g_autoptr (FdTrace) trace = fd_test_read_binary ("perf-data", source);

  fd_assert_metrics (trace, "faults *cpu-cycles");
  fd_assert_folds_to (trace, NULL, "[b] 4\n");
  fd_assert_folds_to (trace, "--metric=faults", "[a] 3\n");
  fd_assert_warns (trace, "1 sample was lost");
}

static void
test_group_is_read_with_its_leader (void)
{
  const char *source = TWO_EVENTS ("u64:0x10013 u64:0xd u64:0") MAPS
      OF_EVENT (50, 0x1001, "u64:2 u64:999 u64:5 u64:50 u64:100 u64:60")
      OF_EVENT (50, 0x2001, "u64:2 u64:999 u64:7 u64:50 u64:130 u64:60");

  check (source, "--metric=page-faults", "[a] 5\n[b] 2\n");
  check (source, "--metric=cycles", "[a] 100\n[b] 30\n");
}

static void
test_calls_that_the_processor_recorded (void)
{
  check (PIPE_OF (ATTRIBUTE (1, 0, "u64:0x827 u64:0 u64:0", 0x20800, 0)) MAPS
         SAMPLE (0x2001, "u64:3 " USER "u64:0x2001 u64:0x9999 u64:2 u64:0 u64:0x1001 u64:0x2000 u64:0 "
                 "u64:0x2002 u64:0x1000 u64:0"), NULL, "[b];[a];[b] 10\n");
}

/* One sample, in two halves. */
#define FIRST_HALF "u32:9 u16:2 u16:40 u64:0x1001" IDS (7)
#define SECOND_HALF "u64:0 u64:0"

static void
test_compressed_records (void)
{
  check (PIPE RECORD (81, 0, "zstd{" MAPS FIRST_HALF "}") END_OF_ROUND RECORD (81, 0, "zstd{" SECOND_HALF "}"), NULL, "[a] 10\n");
  check (PIPE RECORD (83, 0, "u64{zstd{" MAPS FIRST_HALF "}} zeros:3") RECORD (83, 0, "u64{zstd{" SECOND_HALF "}} zeros:5"), NULL, "[a] 10\n");
  check (PIPE RECORD (66, 0, "u32:5") "zeros:5 " MAPS LEAF (0x1001), NULL, "[a] 10\n");
}

#define ANONYMOUS MAP (0x1000, 0x1000, "//anon")

static void
test_perf_map (void)
{
  g_autofree char *map = fd_test_write ("perf-7.map", "1000 10 old\n0x1010 0x10 La;::f->Lb;::g\nnot a line\n1000 8 JS:*new app.js:1\n", -1);

  fd_assert_perf_data_folds_to (PIPE ANONYMOUS LEAF (0x1001) LEAF (0x1009) LEAF (0x1011) LEAF (0x1800),
                                "JS:*new app.js:1 10\nLa;::f;Lb;::g 10\n[JIT] 10\nold 10\n");
}

#define LOAD(time, address, index, name) "u32:0 u32+8{u64:" #time " zeros:16 u64:" #address " u64:16 u64:" #index " '" name "' u8:0} "

static void
test_jit_dump (void)
{
  g_autoptr (GBytes) dump = fd_test_assemble ("'DTiJ' u32:1 u32:40 zeros:28 " LOAD (1, 0x1000, 1, "first") LOAD (5, 0x1000, 2, "second")
      "u32:1 u32+8{u64:7 zeros:24 u64:0x1100 u64:16 u64:1}");
  g_autofree char *path = fd_test_write ("jit-7.dump", g_bytes_get_data (dump, NULL), (gssize) g_bytes_get_size (dump));

#define RECORDS ANONYMOUS MAP (0x8000, 0x1000, "/gone/jit-7.dump") SAMPLE_AT (7, 2, 0x1001, "u64:0") \
  SAMPLE_AT (7, 6, 0x1001, "u64:0") SAMPLE_AT (7, 8, 0x1101, "u64:0")
  fd_assert_perf_data_folds_to (PIPE_OF (ATTRIBUTE (1, 0, "u64:0x27 u64:0 u64:0x2000000", 0, 0)) RECORDS, "first 20\nsecond 10\n");
  fd_assert_perf_data_folds_to (PIPE RECORDS, "first 10\nsecond 20\n");
}

/* The listing is from another boot, in which the kernel lay 0x1000 higher. */
static void
test_kernel_from_the_cache (void)
{
  g_autofree char *listing = fd_test_write ("cache/.build-id/ab/cdef/kallsyms",
      "00009000 T startup\n00009000 T _text\n00009100 T read\n00009200 t copy\n0000a100 t of_module\t[fs]\n0000a200 t end\t[fs]\n", -1);
  g_autofree char *cache = fd_test_scratch ("cache");

  g_setenv ("PERF_BUILDID_DIR", cache, TRUE);
  fd_assert_perf_data_folds_to (PIPE RECORD (67, 0x8001, "u32:-1 u32:0xefcdab zeros:16 u32:3 '[kernel.kallsyms]' u8:0")
      RECORD (1, 1, RANGE (0x8000, 0x1000, 0x8000) " '[kernel.kallsyms]_text' u8:0")
      RECORD (9, 1, "u64:0" IDS (7) "u64:0 u64:4 u64:-128 u64:0x9101 u64:0x8200 u64:0x8101"), "read;copy;[kernel.kallsyms] 10\n");
  g_unsetenv ("PERF_BUILDID_DIR");
}

static void
test_gaps_are_told (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_binary ("perf-data", PIPE MAPS LEAF (0x1001) LEAF (0x2001)
      RECORD (2, 0, "u64:0 u64:3") RECORD (13, 0, "u64:3") SAMPLE (0x1001, "u64:9 u64:0x1001") "u32:9 u16:2 u16:40");

  fd_assert_folds_to (trace, NULL, "[a] 10\n[b] 10\n");
  fd_assert_warns (trace, "4 samples were lost");
  fd_assert_warns (trace, "2 recorded binaries (“a” is one)");
  g_assert_true (fd_trace_get_run (trace, 0)->is_cut_short);
  fd_assert_binary_refused (PIPE "u32:9 u16:2 u16:0", "is damaged");
}

/* The header, one event, 83 bytes of records and one feature. */
#define FILE_OF(data_size) \
  "'PERFILE2' u64:104 u64:112 u64:104 u64:112 u64:216 u64:" #data_size " zeros:16 u64:0x40 zeros:24 " CLOCK "zeros:16 " \
  MAP (0x1000, 0x1000, "/a") LEAF (0x1001)

static void
test_cut_file (void)
{
  g_autoptr (FdTrace) whole = fd_test_read_binary ("perf-data", FILE_OF (83) "u64:315 u64:10 u32'x86_64'");
  g_autoptr (FdTrace) killed = fd_test_read_binary ("perf-data", FILE_OF (0));

  g_assert_false (fd_trace_get_run (whole, 0)->is_cut_short);
  fd_assert_binary_cuts_are_noticed (FILE_OF (83) "u64:315 u64:10 u32'x86_64'");
  fd_assert_folds_to (killed, NULL, "[a] 10\n");
  g_assert_true (fd_trace_get_run (killed, 0)->is_cut_short);
}

#define DWARF(machine) \
  PIPE_OF (ATTRIBUTE (1, 0, "u64:0x3027 u64:0 u64:0", 0, 0x1c0)) MACHINE (machine) MAP (0x1000, 0x2000, "[vdso]") \
  SAMPLE (0x1801, "u64:0 u64:2 u64:0x7000 u64:0x7000 u64:0x1801 u64{u64:0 u64:0x1901} u64:16")

static void
test_only_perf_can_read_some (void)
{
  const char *const sources[] = {
    "'2ELIFREP' zeros:96",
    "'PERFILE2' u64:104 zeros:56 u64:0x1000000 zeros:24",
    PIPE RECORD (70, 0, "u64:1") LEAF (0x1001),
    PIPE_OF (ATTRIBUTE (1, 0, "u64:0x27 u64:0 u64:0x4000000000", 0, 0)) LEAF (0x1001),
    DWARF ("riscv64"),
  };
  g_autoptr (FdTrace) known = fd_test_read_binary ("perf-data", DWARF ("x86_64"));

  g_assert_cmpuint (fd_trace_get_run (known, 0)->samples.n, ==, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    fd_assert_binary_refused (sources[i], "perf script -i FILE");
}

/* clang-format on */

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/perf-data/chains", test_chains);
  g_test_add_func ("/perf-data/chain-at-the-kernels-limit", test_chain_at_the_kernels_limit);
  g_test_add_func ("/perf-data/records-go-by-time", test_records_go_by_time);
  g_test_add_func ("/perf-data/order-holds-across-batches", test_order_holds_across_batches);
  g_test_add_func ("/perf-data/forks-and-execs", test_forks_and_execs);
  g_test_add_func ("/perf-data/several-events", test_several_events);
  g_test_add_func ("/perf-data/group-is-read-with-its-leader", test_group_is_read_with_its_leader);
  g_test_add_func ("/perf-data/calls-that-the-processor-recorded", test_calls_that_the_processor_recorded);
  g_test_add_func ("/perf-data/compressed-records", test_compressed_records);
  g_test_add_func ("/perf-data/perf-map", test_perf_map);
  g_test_add_func ("/perf-data/jit-dump", test_jit_dump);
  g_test_add_func ("/perf-data/kernel-from-the-cache", test_kernel_from_the_cache);
  g_test_add_func ("/perf-data/gaps-are-told", test_gaps_are_told);
  g_test_add_func ("/perf-data/cut-file", test_cut_file);
  g_test_add_func ("/perf-data/only-perf-can-read-some", test_only_perf_can_read_some);
  return g_test_run ();
}
