/* The source lines of perf.data. A script stands in for perf, so that the frames are known exactly. */

#include "support/fd-test-run.h"

#include <glib/gstdio.h>

#define BUILD_ID "0123456789abcdef"

/* It prints the file offset that show() returns to. The call is on line 4, within line 6, and the next
 * instruction on line 7. */
static const char program_source[] =
    "#include <stdio.h>\n"
    "extern char __executable_start;\n"
    "void show (void) { printf (\"%tx\", (char *) __builtin_return_address (0) - &__executable_start); }\n"
    "static inline __attribute__ ((always_inline)) void helper (void) { show (); }\n"
    "int main (void) {\n"
    "  helper ();\n"
    "  return 0; }\n";

static void
run_shell (const char *script)
{
  g_autoptr (FdRun) run = fd_run ("sh", "-ec", script);

  fd_assert_succeeded (run);
}

static void
compile (const char *flags)
{
  g_autofree char *source = fd_test_write ("shop.c", program_source, -1);
  g_autofree char *script = g_strconcat (
      "cc -g -O1 -fno-inline -Wl,--build-id=0x" BUILD_ID " shop.c -o shop ", flags, "; ./shop >offset", NULL);

  run_shell (script);
}

/* Makes "perf.data" one sample. In `frames`, $at is the program's offset and $raw its address in memory. */
static void
pretend_to_record (const char *frames)
{
  static const char pipe_header[16] = "PERFILE2\x10";
  g_autofree char *data = fd_test_write ("perf.data", pipe_header, sizeof pipe_header);
  g_autofree char *text = g_strconcat ("#!/bin/sh\n"
                                       "at=$(cat offset); raw=$(printf %x $((0x555500000000 + 0x$at)))\n"
                                       "[ $1 = script ] || exec echo \"" BUILD_ID "    $PWD/shop\"\n"
                                       "echo \"shop 1/1 1.0: 5 cycles:\n",
                                       frames, "\"\n", NULL);
  g_autofree char *perf = fd_test_write ("bin/perf", text, -1);

  g_assert_no_errno (g_chmod (perf, 0700));
}

#define run_with_stand_in(...)                                                                               \
  fd_run ("sh", "-c", "PATH=$PWD/bin:$PATH exec \"$0\" \"$@\"", fd_test_program (), __VA_ARGS__)

/* `row` is the line, its self and its total; with NULL, the function has no lines. */
static void
assert_line (const char *trace, const char *function, const char *row)
{
  g_autoptr (FdRun) run = run_with_stand_in ("top", trace, "--csv", "--lines", function);
  g_autofree char *expected = g_strconcat ("shop.c\",", row, ",", NULL);

  if (row)
    fd_assert_contains (run->out, expected);
  else
    fd_assert_refused (run, "no lines");
}

#define IN_MAIN "\t$at main+0x9 ($PWD/shop)\n"
#define IN_PUTS "\t77980 puts+0x1 (/lib/libc.so.6)\n"
#define IN_HELPER "\t$at helper+0x9 (inlined)\n"

static void
test_caller_is_at_its_call (gconstpointer flags)
{
  compile (flags);
  pretend_to_record (IN_PUTS IN_MAIN);
  assert_line ("perf.data", "main", "6,0,5");

  g_autoptr (FdRun) run = run_with_stand_in ("top", "perf.data");
  g_assert_null (strstr (run->out, "helper"));
}

static void
test_innermost_is_at_its_offset (void)
{
  compile ("");
  pretend_to_record (IN_MAIN);
  assert_line ("perf.data", "main", "7,5,5");
  pretend_to_record ("\tffffffff81000000 asm_exc_page_fault+0x1 ([kernel.kallsyms])\n" IN_MAIN);
  assert_line ("perf.data", "main", "7,0,5");
}

static void
test_inlined_frames (void)
{
  compile ("");
  pretend_to_record (IN_PUTS IN_HELPER IN_MAIN);
  assert_line ("perf.data", "main", "6,0,5");
  assert_line ("perf.data", "helper", "4,0,5");
}

static void
test_clone_is_sought_in_its_caller (void)
{
  compile ("");
  pretend_to_record (IN_PUTS IN_HELPER "\t$at main+0x9 (inlined)\n\t10 _start+0x1 ($PWD/shop)\n");
  assert_line ("perf.data", "helper", "4,0,5");
  pretend_to_record (IN_PUTS "\t$at stranger+0x9 (inlined)\n\t10 _start+0x1 ($PWD/shop)\n");
  assert_line ("perf.data", "stranger", NULL);
}

static void
test_only_the_recorded_build (void)
{
  compile ("");
  pretend_to_record (IN_PUTS IN_MAIN);
  run_shell ("mv shop recorded");
  compile ("-Wl,--build-id=0xfedcba9876543210");
  assert_line ("perf.data", "main", NULL);

  run_shell ("cache=~/.debug/$PWD/shop/" BUILD_ID "; mkdir -p \"$cache\"; mv recorded \"$cache/elf\"");
  assert_line ("perf.data", "main", "6,0,5");
}

static void
test_system_headers_get_none (void)
{
  compile ("-fdebug-prefix-map=\"$PWD\"=/usr/include");
  pretend_to_record (IN_PUTS IN_MAIN);
  assert_line ("perf.data", "main", NULL);
}

static void
test_lines_are_saved (void)
{
  compile ("");
  pretend_to_record (IN_PUTS IN_MAIN);

  g_autoptr (FdRun) run = run_with_stand_in ("save", "perf.data", "--dst", "kept");
  fd_assert_succeeded (run);
  run_shell ("rm shop perf.data");
  assert_line ("kept", "main", "6,0,5");
}

static void
test_addresses_in_memory (void)
{
  compile ("");
  pretend_to_record (IN_PUTS "\t$raw helper+0x9 (inlined)\n\t$raw main+0x9 ($PWD/shop+0x$at)\n");
  assert_line ("perf.data", "main", "6,0,5");
  assert_line ("perf.data", "helper", "4,0,5");
}

static void
test_symbols_where_offsets_are_not_addresses (void)
{
  compile ("-fPIE -pie -Wl,--section-start=.text=0x50000");
  run_shell ("text=$(readelf -SW shop | sed -n 's/.* \\.text *PROGBITS *[0-9a-f]* \\([0-9a-f]*\\).*/\\1/p');"
             "printf %x $((0x$(cat offset) - 0x50000 + 0x$text)) >offset");

  const char *const frames[] = { "\t$at [unknown] ($PWD/shop)\n", "\t$raw [unknown] ($PWD/shop+0x$at)\n" };
  for (gsize i = 0; i < G_N_ELEMENTS (frames); i++) {
    pretend_to_record (frames[i]);

    g_autoptr (FdRun) run = run_with_stand_in ("top", "perf.data", "--symbols", "shop");
    fd_assert_contains (run->out, "main");
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_data_func ("/perf-lines/caller/pie", "-fPIE -pie", test_caller_is_at_its_call);
  g_test_add_data_func ("/perf-lines/caller/fixed", "-no-pie", test_caller_is_at_its_call);
  g_test_add_func ("/perf-lines/innermost", test_innermost_is_at_its_offset);
  g_test_add_func ("/perf-lines/inlined-frames", test_inlined_frames);
  g_test_add_func ("/perf-lines/clone", test_clone_is_sought_in_its_caller);
  g_test_add_func ("/perf-lines/only-the-recorded-build", test_only_the_recorded_build);
  g_test_add_func ("/perf-lines/system-headers", test_system_headers_get_none);
  g_test_add_func ("/perf-lines/saved", test_lines_are_saved);
  g_test_add_func ("/perf-lines/addresses-in-memory", test_addresses_in_memory);
  g_test_add_func ("/perf-lines/symbols-where-offsets-are-not-addresses",
                   test_symbols_where_offsets_are_not_addresses);
  return g_test_run ();
}
