/* The names and lines that perf.data gets from a real binary. The samples are made by hand. */

#include "support/fd-test-perf.h"
#include "support/fd-test-run.h"

#define BUILD_ID "-Wl,--build-id=0x0123456789abcdef"

/* It prints the address that show() returns to, as if the file lay in memory from 0. The call is on line 4,
 * within line 6, and the next instruction on line 7. */
static const char program_source[] =
    "#include <stdio.h>\n"
    "extern char __executable_start;\n"
    "void show (void) { printf (\"%td\", (char *) __builtin_return_address (0) - &__executable_start); }\n"
    "static inline __attribute__ ((always_inline)) void helper (void) { show (); }\n"
    "int main (void) {\n"
    "  helper ();\n"
    "  return 0; }\n";

static char *
run_shell (const char *script)
{
  g_autoptr (FdRun) run = fd_run ("sh", "-ec", script);

  fd_assert_succeeded (run);
  return g_steal_pointer (&run->out);
}

static guint64
find_offset (const char *script)
{
  g_autofree char *offset = run_shell (script);

  return g_ascii_strtoull (offset, NULL, 0);
}

static guint64
compile (const char *flags)
{
  g_autofree char *source = fd_test_write ("shop.c", program_source, -1);
  g_autofree char *script =
      g_strconcat ("cc -g -O1 -fno-inline " BUILD_ID " shop.c -o shop ", flags, "; ./shop", NULL);

  return find_offset (script);
}

typedef enum {
  AS_CALLER,
  AS_LEAF,
  WITHOUT_ID,
} Sampled;

/* One sample at that offset of the program, in the file "perf.data". */
static FdTrace *
record (guint64 offset, Sampled how)
{
  g_autofree char *path = fd_test_scratch ("shop");
  /* clang-format off */
  g_autofree char *source = g_strdup_printf (
      PIPE RECORD (67, 0x8002, "u32:-1 u64:0xefcdab8967452301 zeros:12 u32:8 '%s' u8:0") MAP (0x10000, 0x100000, "%s")
      SAMPLE (0, "%s u64:%" G_GUINT64_FORMAT),
      how == WITHOUT_ID ? "/other" : path, path, how == AS_LEAF ? "u64:1" : "u64:2 u64:0x9", 0x10000 + offset);
  /* clang-format on */

  return fd_test_load_perf_data (source);
}

/* With the line 0, the function has none. */
static void
assert_line (guint64 offset, Sampled how, const char *function, guint line)
{
  g_autoptr (FdTrace) trace = record (offset, how);

  g_assert_cmpuint (fd_test_find_location (trace, function)->line, ==, line);
  g_assert_cmpstr (fd_path_tail (fd_test_find_function (trace, function)->file), ==,
                   line > 0 ? "shop.c" : "");
}

static void
test_caller_is_at_its_call (gconstpointer flags)
{
  guint64 offset = compile (flags);
  g_autoptr (FdTrace) trace = record (offset, AS_CALLER);

  fd_assert_folds_to (trace, NULL, "main;helper;[unknown] 10\n");
  assert_line (offset, AS_CALLER, "main", 6);
  assert_line (offset, AS_CALLER, "helper", 4);
  assert_line (offset, AS_LEAF, "main", 7);
}

static void
test_only_the_recorded_build (void)
{
  guint64 offset = compile ("");

  g_free (run_shell ("mv shop recorded"));
  compile ("-Wl,--build-id=0xfedcba9876543210");

  g_autoptr (FdTrace) rebuilt = record (offset, AS_LEAF);
  fd_assert_folds_to (rebuilt, NULL, "[shop] 10\n");
  fd_assert_warns (rebuilt, "(“shop”) is not on this computer, or has changed");

  g_free (run_shell ("cache=~/.debug/.build-id/01/23456789abcdef; mkdir -p $cache; mv recorded $cache/elf"));
  assert_line (offset, AS_CALLER, "main", 6);
}

static void
test_without_build_id_only_an_older_file (void)
{
  guint64 offset = compile ("");

  assert_line (offset, WITHOUT_ID, "main", 6);
  g_free (run_shell ("touch -d tomorrow shop"));

  g_autoptr (FdTrace) rebuilt = record (offset, WITHOUT_ID);
  fd_assert_folds_to (rebuilt, NULL, "[shop];[unknown] 10\n");
}

static void
test_separate_debug_file (void)
{
  guint64 offset = compile ("");

  g_free (run_shell (
      "objcopy --only-keep-debug shop shop.debug; objcopy -S --add-gnu-debuglink=shop.debug shop"));
  assert_line (offset, AS_CALLER, "helper", 4);
}

static void
test_system_headers_get_no_lines (void)
{
  assert_line (compile ("-fdebug-prefix-map=\"$PWD\"=/usr/include"), AS_CALLER, "main", 0);
}

static void
test_stubs_have_names (gconstpointer flags)
{
  compile (flags);

  g_autoptr (FdTrace) trace = record (
      find_offset ("objdump -dF shop | sed -n 's/^[0-9a-f]* <printf@plt> (File Offset: \\(.*\\)):/\\1/p'"),
      AS_LEAF);
  fd_assert_folds_to (trace, NULL, "printf@plt 10\n");
}

static void
test_symbols_where_offsets_are_not_addresses (void)
{
  guint64 address = compile ("-fPIE -pie -Wl,--section-start=.text=0x50000");
  guint64 text =
      find_offset ("mv shop whole; strip -o shop whole;"
                   "readelf -SW shop | sed -n 's/.* \\.text *PROGBITS *[0-9a-f]* \\([0-9a-f]*\\).*/0x\\1/p'");
  g_autoptr (FdTrace) bare = record (address - 0x50000 + text, AS_CALLER);
  g_autoptr (FdRun) run = fd_run_flamediff ("top", "perf.data", "--symbols", "whole");

  fd_assert_folds_to (bare, NULL, "[shop];[unknown] 10\n");
  fd_assert_contains (run->out, "helper");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_data_func ("/perf-code/caller/pie", "-fPIE -pie", test_caller_is_at_its_call);
  g_test_add_data_func ("/perf-code/caller/fixed", "-no-pie", test_caller_is_at_its_call);
  g_test_add_data_func ("/perf-code/stubs/plain", "", test_stubs_have_names);
  g_test_add_data_func ("/perf-code/stubs/guarded", "-fcf-protection -Wl,-z,ibtplt,-z,now",
                        test_stubs_have_names);
  g_test_add_data_func ("/perf-code/stubs/lld", "-fuse-ld=lld", test_stubs_have_names);
  g_test_add_func ("/perf-code/only-the-recorded-build", test_only_the_recorded_build);
  g_test_add_func ("/perf-code/without-build-id-only-an-older-file",
                   test_without_build_id_only_an_older_file);
  g_test_add_func ("/perf-code/separate-debug-file", test_separate_debug_file);
  g_test_add_func ("/perf-code/system-headers-get-no-lines", test_system_headers_get_no_lines);
  g_test_add_func ("/perf-code/symbols-where-offsets-are-not-addresses",
                   test_symbols_where_offsets_are_not_addresses);
  return g_test_run ();
}
