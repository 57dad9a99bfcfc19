#include "support/fd-test-binary.h"

/* The formatter would take a fixture's row of macros for nested calls. */
/* clang-format off */

#define HEADER_SIZE 104
#define N_FEATURES 4

/* Its samples have an address, ids of the process and thread, a time, an event's id, a period and a chain. */
#define EVENT(type, config) "u32:" #type " u32:0 u64:" #config " u64:0 u64:0x167 zeros:48 "
#define CPU_CLOCK EVENT (1, 0)
#define SCHED_SWITCH EVENT (2, 77)

#define RECORD(type, flags, body) "u32:" #type " u16:" #flags " u16+8{" body "} "
#define NAME(pid, tid, name) RECORD (3, 0, "u32:" #pid " u32:" #tid " '" name "' u8:0")
#define RANGE(start, length, offset) "u32:7 u32:7 u64:" #start " u64:" #length " u64:" #offset
#define MAP(start, length, offset, path) RECORD (1, 2, RANGE (start, length, offset) " '" path "' u8:0")
#define JIT_MAP(start, length, path) \
  RECORD (10, 2, RANGE (start, length, 0) " zeros:24 u32:0x4000 u32:0 '" path "' u8:0")
#define SAMPLE_OF(ids, flags, time, event_id, address, chain) \
  RECORD (9, flags, "u64:" #address " " ids " u64:" #time " u64:" #event_id " u64:10 " chain)
#define MAIN_THREAD "u32:7 u32:7"
#define SAMPLE(address, chain) SAMPLE_OF (MAIN_THREAD, 2, 0, 0, address, chain)
#define LEAF(address) SAMPLE (address, "u64:0")

/* Mapped as in APP, main is at 0x1000 and work at 0x1100. */
#define SYMBOL(address, name) "4{1:" #address " 2:0x100 3'" name "'} "
#define APP_FILE \
  "u32{1'/libapp.so' 2:2 3:0x400 6{1:0x200} " SYMBOL (0x600, "_Z4workv") SYMBOL (0x500, "main") "} "
#define APP NAME (7, 7, "app") MAP (0x1000, 0x1000, 0x300, "/libapp.so")

typedef struct {
  const char *events, *records;
  const char *command, *old_files, *meta, *files; /* The features, in the order of their bits. */
} Recording;

static gsize
size_of (const char *source)
{
  g_autoptr (GBytes) bytes = fd_test_assemble (source);

  return g_bytes_get_size (bytes);
}

static void
append_place (GString *source, gsize *offset, const char *part)
{
  g_string_append_printf (source, "u64:%" G_GSIZE_FORMAT " u64:%" G_GSIZE_FORMAT " ", *offset,
                          size_of (part));
  *offset += size_of (part);
}

static char *
describe (Recording parts)
{
  const char *events = parts.events ? parts.events : CPU_CLOCK;
  const char *features[N_FEATURES] = { parts.command ? parts.command : "",
                                       parts.old_files ? parts.old_files : "", parts.meta ? parts.meta : "",
                                       parts.files ? parts.files : APP_FILE };
  GString *source = g_string_new ("'PERFILE2' u64:104 u64:80 ");
  gsize offset = HEADER_SIZE;

  append_place (source, &offset, events);
  append_place (source, &offset, parts.records);
  g_string_append_printf (source, "zeros:16 u64:0x800 u64:0 u64:0x13 u64:0 %s %s ", events, parts.records);
  offset += 2 * sizeof (guint64) * N_FEATURES;
  for (gsize i = 0; i < N_FEATURES; i++)
    append_place (source, &offset, features[i]);
  for (gsize i = 0; i < N_FEATURES; i++)
    g_string_append_printf (source, "%s ", features[i]);
  return g_string_free (source, FALSE);
}

static FdTrace *
read_recording (Recording parts)
{
  g_autofree char *source = describe (parts);

  return fd_test_read_binary ("simpleperf-data", source);
}

static void
check (Recording parts, const char *flags, const char *expected)
{
  g_autoptr (FdTrace) trace = read_recording (parts);

  fd_assert_folds_to (trace, flags, expected);
}

static void
test_stacks (void)
{
  const char *repeats_leaf = APP SAMPLE (0x1101, "u64:3 u64:-512 u64:0x1101 u64:0x1001");
  const char *unnamed = APP SAMPLE (0x1200, "u64:2 u64:0x9000 u64:0x1001");

  check ((Recording){ .records = repeats_leaf }, "--metric=cpu-clock --thread=app", "main;work() 10\n");
  check ((Recording){ .records = unnamed }, NULL, "main;[unknown];[libapp.so] 10\n");
}

static void
test_old_table_of_files (void)
{
  const char *with_base =
      "u32{'/libapp.so' u8:0 u32:2 u64:0x400 u32:1 u64:0x500 u32:8 '__dl__Z4linkv' u8:0 u64:0x200}";
  const char *without = "u32{'/libapp.so' u8:0 u32:2 u64:0x400 u32:1 u64:0x400 u32:8 'start' u8:0}";

  check ((Recording){ .records = APP LEAF (0x1001),
      .old_files = with_base, .files = "" }, NULL, "[linker]link() 10\n");
  check ((Recording){ .records = APP LEAF (0x1001), .old_files = without, .files = "" }, NULL, "start 10\n");
}

static void
test_fork_inherits (void)
{
  const char *records = APP RECORD (7, 0, "u32:9 u32:7 u32:9 u32:7") MAP (0x1000, 0x1000, 0, "/other")
      SAMPLE_OF ("u32:9 u32:9", 2, 0, 0, 0x1001, "u64:0");

  check ((Recording){ .records = records }, "--thread=app", "main 10\n");
}

static void
test_kernel (void)
{
  const char *records = APP RECORD (1, 1, RANGE (0x8000, 0x1000, 0) " '[kernel.kallsyms]_text' u8:0")
      RECORD (32769, 0, "u32'8000 T read\n8080 d table\n8100 t copy\t[fs]\n8200 T end\n'")
      SAMPLE_OF (MAIN_THREAD, 1, 0, 0, 0x8101, "u64:4 u64:-128 u64:0x8090 u64:-512 u64:0x1001");
  g_autoptr (FdTrace) trace = read_recording ((Recording){ .records = records });

  fd_assert_folds_to (trace, NULL, "main;read;copy 10\n");
  g_assert_cmpint (fd_test_find_function (trace, "copy")->kind, ==, FD_FUNCTION_KERNEL);
}

#define JAVA_FILES \
  "u32{1'/libart.so' 2:2 6{} " SYMBOL (0, "Interpret") SYMBOL (0x100, "art_jni_trampoline") \
  SYMBOL (0x200, "Object_wait") "} " "u32{1'/base.vdex' 2:3 " SYMBOL (0x100, "p.C.run") "} " \
  "u32{1'/perf.data_jit_app_cache:0-9' 2:2 " SYMBOL (0x4000, "void p.C.run(int, long)") "} "
#define JAVA_MAPS \
  MAP (0x2000, 0x1000, 0, "/libart.so") MAP (0x3000, 0x1000, 0x100, "/base.vdex") \
  JIT_MAP (0x4000, 0x100, "/perf.data_jit_app_cache:0-9")

static void
test_java_frames (void)
{
  static const char *const cases[][2] = {
    { JAVA_MAPS SAMPLE (0x2001, "u64:2 u64:0x3001 u64:0x2002"), "p.C.run 10\n" },
    { JAVA_MAPS SAMPLE (0x2201, "u64:2 u64:0x2101 u64:0x3001"), "p.C.run;Object_wait 10\n" },
    { JAVA_MAPS SAMPLE (0x2201, "u64:1 u64:0x2001"), "Interpret;Object_wait 10\n" },
    { JAVA_MAPS SAMPLE (0x4001, "u64:2 u64:0x2001 u64:0x3001"), "p.C.run 10\n" },
    { JAVA_MAPS SAMPLE (0x4001, "u64:1 u64:0x4002"), "p.C.run;p.C.run 10\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    check ((Recording){ .records = cases[i][0], .files = JAVA_FILES }, NULL, cases[i][1]);
}

#define EVENT_NAMES "'event_type_info' u8:0 'cpu-clock,1,0\nsched:sched_switch,2,77' u8:0 "

static void
test_off_cpu (void)
{
  const char *records = APP RECORD (32774, 0, "u64:1 u64:1 u64:55")
      SAMPLE_OF (MAIN_THREAD, 2, 100, 55, 0x1101, "u64:0") RECORD (14, 0x2000, MAIN_THREAD " u64:101")
      RECORD (14, 0, MAIN_THREAD " u64:130") SAMPLE_OF (MAIN_THREAD, 2, 200, 0, 0x1001, "u64:0");
  Recording timed = { CPU_CLOCK SCHED_SWITCH, records,
                      .meta = EVENT_NAMES "'trace_offcpu' u8:0 'true' u8:0" };
  Recording counted = { CPU_CLOCK SCHED_SWITCH, records, .meta = EVENT_NAMES };

  check (timed, NULL, "main 10\n");
  check (timed, "--metric=cpu-clock+off-cpu", "main 10\nwork() 30\n");
  check (counted, "--metric=sched:sched_switch", "work() 10\n");
}

/* One sample, in two halves. */
#define FIRST_HALF "u32:9 u16:2 u16:56 u64:0x1001 " MAIN_THREAD
#define SECOND_HALF "u64:0 u64:0 u64:10 u64:0"

static void
test_records_in_pieces (void)
{
  const char *compressed = RECORD (81, 0, "zstd{" APP FIRST_HALF "}") RECORD (81, 0, "zstd{" SECOND_HALF "}");
  const char *split = APP RECORD (32772, 0, FIRST_HALF) RECORD (32772, 0, SECOND_HALF) RECORD (32773, 0, "");
  const char *after_aux_data = APP RECORD (71, 0, "u64:5") "zeros:5 " LEAF (0x1001);

  check ((Recording){ .records = compressed }, NULL, "main 10\n");
  check ((Recording){ .records = split }, NULL, "main 10\n");
  check ((Recording){ .records = after_aux_data }, NULL, "main 10\n");
}

static void
test_gaps_are_told (void)
{
  g_autoptr (FdTrace) lossy = read_recording ((Recording){ .records = APP LEAF (0x1001)
      RECORD (2, 0, "u64:0 u64:3") });
  g_autoptr (FdTrace) raw = read_recording ((Recording){ .records = APP LEAF (0x1001),
      .command = "u32:1 u32'--no-unwind'" });
  g_autofree char *whole = describe ((Recording){ .records = APP LEAF (0x1001) });
  g_autofree char *damaged = describe ((Recording){ .records = APP "u32:9 u16:2 u16:0" });

  fd_assert_only_warning (lossy, "3 samples were lost");
  fd_assert_only_warning (raw, "were not unwound");
  fd_assert_binary_refused (damaged, "is damaged");
  fd_assert_binary_cuts_are_noticed (whole);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/simpleperf-data/stacks", test_stacks);
  g_test_add_func ("/simpleperf-data/old-table-of-files", test_old_table_of_files);
  g_test_add_func ("/simpleperf-data/fork-inherits", test_fork_inherits);
  g_test_add_func ("/simpleperf-data/kernel", test_kernel);
  g_test_add_func ("/simpleperf-data/java-frames", test_java_frames);
  g_test_add_func ("/simpleperf-data/off-cpu", test_off_cpu);
  g_test_add_func ("/simpleperf-data/records-in-pieces", test_records_in_pieces);
  g_test_add_func ("/simpleperf-data/gaps-are-told", test_gaps_are_told);
  return g_test_run ();
}
