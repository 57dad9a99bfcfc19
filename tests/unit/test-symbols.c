#include "support/fd-test-reader.h"
#include "support/fd-test-run.h"

#include "formats/symbols/fd-demangle.h"
#include "formats/symbols/fd-symbols.h"

#include <glib/gstdio.h>

#define BUILD_ID "0123456789abcdef"
#define LOAD_ADDRESS G_GUINT64_CONSTANT (0x7f0000000000)

/* It prints, as offsets from its own start, a return address within an inlined function, and main's address.
 */
static const char program_source[] =
    "#include <stdio.h>\n"
    "extern char __executable_start;\n"
    "int main (void);\n"
    "__attribute__ ((noinline)) void show (void) { printf (\"%tx %tx\", (char *) __builtin_return_address (0) "
    "- &__executable_start, (char *) main - &__executable_start); }\n"
    "static inline __attribute__ ((always_inline)) void helper (void) { show (); }\n"
    "int main (void) {\n"
    "  helper ();\n"
    "  return 0; }\n";

typedef struct {
  char *path;
  guint64 in_helper, in_main;
} Program;

static void
program_clear (Program *self)
{
  g_free (self->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Program, program_clear)

#define must_run(...)                                                                                        \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autoptr (FdRun) step = fd_run (__VA_ARGS__);                                                           \
    fd_assert_succeeded (step);                                                                              \
  }                                                                                                          \
  G_STMT_END

static Program
compile_with (const char *compiler, const char *text, const char *flag)
{
  g_autofree char *source = fd_test_write ("shop.c", text, -1);
  Program self = { .path = fd_test_scratch ("shop") };
  char *rest = NULL;

  must_run (compiler, "-g", "-O1", "-fPIE", flag, "-Wl,--build-id=0x" BUILD_ID, source, "-o", self.path);
  g_autoptr (FdRun) run = fd_run (self.path);
  self.in_helper = g_ascii_strtoull (run->out, &rest, 16);
  self.in_main = g_ascii_strtoull (rest, NULL, 16);
  return self;
}

static Program
compile (const char *flag)
{
  return compile_with ("cc", program_source, flag);
}

/* One sample, in a frame "leaf" that was called from `offset`, or at `offset` itself. */
static FdTrace *
trace_at (const char *path, const char *build_id, guint64 offset, gboolean has_leaf)
{
  g_autoptr (FdBuilder) builder = fd_builder_new ("pprof", NULL);
  FdId mapping = fd_builder_mapping (builder, fd_span (path), fd_span (build_id), LOAD_ADDRESS,
                                     LOAD_ADDRESS + 0x10000, 0);
  FdLocation location = { .address = LOAD_ADDRESS + offset, .function = FD_NONE, .mapping = mapping };
  FdId stack = fd_builder_push (builder, FD_ROOT, fd_builder_location (builder, &location));
  FdId metric = fd_builder_metric (builder, fd_span ("samples"), FD_UNIT_COUNT, FD_MEASURE_SAMPLED);
  FdTrace *trace = fd_trace_new ("test");

  if (has_leaf)
    stack = fd_builder_push (builder, stack,
                             fd_builder_frame (builder, &(FdFunctionInfo){ .name = fd_span ("leaf") }, 0));
  fd_builder_add_weight (builder, fd_builder_add_sample (builder, stack, FD_NONE, FD_NO_TIME), metric, 1);
  g_ptr_array_add (trace->runs, fd_symbols_complete (fd_builder_finish (builder, NULL), NULL, NULL));
  return trace;
}

static void
test_inlined_frames_and_lines (gconstpointer flag)
{
  g_auto (Program) program = compile (flag);
  g_autoptr (FdTrace) trace = trace_at (program.path, BUILD_ID "0000", program.in_helper, TRUE);
  const FdProfile *run = fd_trace_get_run (trace, 0);
  const FdLocation *outer = &run->locations[run->stacks.location[1]];
  const FdLocation *inner = &run->locations[run->stacks.location[2]];

  fd_assert_folds_to (trace, NULL, "main;helper;leaf 1\n");
  g_assert_cmpuint (outer->line, ==, 7);
  g_assert_cmpuint (inner->line, ==, 5);
  g_assert_true (inner->inlined);
  g_assert_cmpstr (fd_path_tail (run->functions[inner->function].file), ==, "shop.c");
}

/* Both frames at the return address that the program prints must have its file. */
static void
assert_files_are_known (const char *compiler, const char *text)
{
  g_autofree char *found = g_find_program_in_path (compiler);

  if (found == NULL) {
    g_test_skip_printf ("%s is not installed", compiler);
    return;
  }

  g_auto (Program) program = compile_with (compiler, text, "-pie");
  g_autoptr (FdTrace) trace = trace_at (program.path, BUILD_ID, program.in_helper, TRUE);
  const FdProfile *run = fd_trace_get_run (trace, 0);

  for (FdId stack = 1; stack <= 2; stack++)
    g_assert_cmpstr (fd_path_tail (run->functions[fd_profile_function_of_stack (run, stack)].file), ==,
                     "shop.c");
}

static void
test_files_from_clang (void)
{
  assert_files_are_known ("clang", program_source);
}

static void
test_files_of_lambdas (void)
{
  assert_files_are_known (
      "g++",
      "#include <stdio.h>\n"
      "extern char __executable_start;\n"
      "__attribute__ ((noinline)) void show () { printf (\"%tx\", (char *) __builtin_return_address (0) - &__executable_start); }\n"
      "int main () { [] () __attribute__ ((noinline)) { [] { show (); } (); } (); }\n");
}

static void
test_line_of_another_file (void)
{
  g_auto (Program) program = compile_with (
      "cc",
      "#include <stdio.h>\n"
      "extern char __executable_start;\n"
      "__attribute__ ((noinline)) void show (void) { printf (\"%tx\", (char *) __builtin_return_address (0) - &__executable_start); }\n"
      "int main (void) {\n"
      "#line 900 \"other.h\"\n"
      "show (); return 0; }\n",
      "-pie");
  g_autoptr (FdTrace) trace = trace_at (program.path, BUILD_ID, program.in_helper, TRUE);
  const FdProfile *run = fd_trace_get_run (trace, 0);
  const FdLocation *caller = &run->locations[run->stacks.location[1]];

  g_assert_cmpstr (run->functions[caller->function].name, ==, "main");
  g_assert_cmpuint (caller->line, ==, 0);
}

static void
test_debug_file (void)
{
  g_auto (Program) program = compile ("-pie");

  must_run ("objcopy", "--only-keep-debug", "shop", "shop.debug");
  must_run ("objcopy", "--strip-all", "--add-gnu-debuglink=shop.debug", "shop");

  g_autoptr (FdTrace) linked = trace_at (program.path, BUILD_ID, program.in_helper, TRUE);
  fd_assert_folds_to (linked, NULL, "main;helper;leaf 1\n");

  g_autofree char *debug_file = fd_test_scratch ("shop.debug");
  g_autoptr (FdTrace) bare = trace_at ("/gone/renamed", BUILD_ID, program.in_helper, TRUE);
  g_autoptr (FdTrace) given = fd_trace_apply_symbols (bare, debug_file, NULL);
  fd_assert_folds_to (given, NULL, "main;helper;leaf 1\n");
}

static void
test_other_build (void)
{
  g_auto (Program) program = compile ("-pie");
  g_autoptr (FdTrace) trace = trace_at (program.path, "fedcba9876543210", program.in_main, FALSE);
  g_autoptr (FdTrace) given = fd_trace_apply_symbols (trace, program.path, NULL);

  fd_assert_warns (trace, "no function names");
  fd_assert_warns (given, "names nothing");
}

static void
test_right_file_for_named_frames (gconstpointer text)
{
  g_auto (Program) program = compile ("-pie");
  g_autoptr (FdTrace) trace = fd_test_read (text);
  g_autoptr (FdTrace) given = fd_trace_apply_symbols (trace, program.path, NULL);

  fd_assert_only_warning (given, "has names already");
}

static void
test_named_pipe_is_left_alone (void)
{
  g_autofree char *path = fd_test_scratch ("pipe");

  g_assert_no_errno (mkfifo (path, 0600));
  g_autoptr (FdTrace) trace = trace_at (path, BUILD_ID, 0x1000, FALSE);
  fd_assert_folds_to (trace, NULL, "0x1000 1\n");
}

static void
test_nm_listing (void)
{
  g_autofree char *listing = fd_test_write (
      "names", "         U puts\r\n00001200 D data\r\n00001100 T __alias\r\n00001100 T _Z4workv\r\n", -1);
  g_autoptr (FdTrace) program = trace_at ("/gone/shop", "", 0x11ff, FALSE);
  g_autoptr (FdTrace) library = trace_at ("/gone/libc.so.6", "", 0x11ff, FALSE);
  g_autoptr (FdTrace) text = fd_test_read ("0x1100;0x1200 2\n");
  g_autoptr (FdTrace) named_program = fd_trace_apply_symbols (program, listing, NULL);
  g_autoptr (FdTrace) named_library = fd_trace_apply_symbols (library, listing, NULL);
  g_autoptr (FdTrace) named_text = fd_trace_apply_symbols (text, listing, NULL);

  fd_assert_folds_to (named_program, NULL, "work() 1\n");
  fd_assert_only_warning (named_program, NULL);
  fd_assert_warns (text, "no function names");
  fd_assert_warns (named_library, "names nothing");
  fd_assert_folds_to (named_text, NULL, "work();0x1200 2\n");
}

/* The program and a library both have a function at 0x1100. */
static void
test_call_graph (void)
{
  g_autoptr (FdTrace) bare = fd_test_read ("events: Ir\nob=/bin/shop\nfn=0x1100\n1 5\n"
                                           "cob=/lib/libz.so\ncfn=0x1100\ncalls=3 1\n1 7\n"
                                           "ob=/lib/libz.so\nfn=0x1100\n1 7\n");
  g_autofree char *of_program = fd_test_write ("names", "00001100 T work\n", -1);
  g_autofree char *of_library = fd_test_write ("libz.nm", "00001100 T inflate\n", -1);
  g_autoptr (FdTrace) half_named = fd_trace_apply_symbols (bare, of_program, NULL);
  g_autoptr (FdTrace) named = fd_trace_apply_symbols (half_named, of_library, NULL);
  const FdProfile *profile = fd_trace_get_run (named, 0);

  fd_assert_folds_to (half_named, NULL, "work 5\nwork;0x1100 7\n");
  fd_assert_folds_to (named, NULL, "work 5\nwork;inflate 7\n");
  g_assert_cmpstr (profile->functions[profile->costs[1].callee].name, ==, "inflate");
  g_assert_cmpstr (profile->functions[profile->costs[1].callee].library, ==, "/lib/libz.so");
}

static void
test_r8_mapping (void)
{
  g_autofree char *mapping = fd_test_write ("mapping",
                                            "# compiler: R8\n"
                                            "shop.Cart -> a.b:\n"
                                            "    int size -> d\n"
                                            "    1:2:void shop.Item.price():7:8 -> c\n"
                                            "    1:2:void add(int):30 -> c\n"
                                            "    3:3:void bridge() -> c\n"
                                            "      # {\"id\":\"com.android.tools.r8.synthesized\"}\n"
                                            "    void shop.Tax.of() -> e\n",
                                            -1);
  g_autoptr (FdTrace) trace = fd_test_read ("a.b.c;a.b.d;void a.b.e(int);x.y 1\n");
  g_autoptr (FdTrace) named = fd_trace_apply_symbols (trace, mapping, NULL);

  fd_assert_folds_to (named, NULL, "shop.Cart.add;shop.Cart.d;void shop.Tax.of(int);x.y 1\n");
}

static void
test_unknown_file (void)
{
  g_autofree char *notes = fd_test_write ("notes", "hello\n", -1);
  g_autofree char *trace = fd_test_write ("trace", "a 1\n", -1);
  g_autoptr (FdRun) run = fd_run_flamediff ("top", trace, "--symbols", notes);

  fd_assert_refused (run, "notes: this is not an ELF file");
}

static void
test_demangling (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (
      "i;_Zebra;_ZNK3geo4Mesh4areaEi;_Znwm@plt;_RNvCs1234_3foo3bar;_ZN4core3fmt5write17h0123456789abcdefE 1\n");

  fd_assert_folds_to (
      trace, NULL,
      "i;_Zebra;geo::Mesh::area(int) const;operator new(unsigned long)@plt;foo::bar;core::fmt::write 1\n");
  g_assert_cmpstr (fd_trace_get_run (trace, 0)->functions[2].mangled, ==, "_ZNK3geo4Mesh4areaEi");
}

/* Each parameter is a pair of the one before it. */
static void
test_name_that_doubles (void)
{
  g_autoptr (GString) name = g_string_new ("_Z1f1PIiiE");

  for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++)
    g_string_append_printf (name, "S_IS%c_S%c_E", *digit, *digit);
  g_assert_null (fd_demangle (name->str));
}

static void
test_r8_name_of_several_methods (void)
{
  g_autofree char *mapping = fd_test_write ("mapping",
                                            "shop.Cart -> a.b:\n"
                                            "    1:2:void add(int):30 -> c\n"
                                            "    3:4:void add(int):33 -> c\n"
                                            "    5:6:void shop.Item.price():7:8 -> c\n"
                                            "    5:6:void remove(long):40 -> c\n"
                                            "    1:1:void sum():50 -> d\n"
                                            "    1:1:void bridge() -> d\n"
                                            "      # {\"id\":\"com.android.tools.r8.synthesized\"}\n",
                                            -1);
  g_autoptr (FdTrace) trace = fd_test_read ("a.b.c;a.b.d 1\n");
  g_autoptr (FdTrace) named = fd_trace_apply_symbols (trace, mapping, NULL);

  fd_assert_folds_to (named, NULL, "shop.Cart.add|remove;shop.Cart.sum 1\n");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_data_func ("/symbols/inlined-frames/pie", "-pie", test_inlined_frames_and_lines);
  g_test_add_data_func ("/symbols/inlined-frames/fixed", "-no-pie", test_inlined_frames_and_lines);
  g_test_add_func ("/symbols/files-from-clang", test_files_from_clang);
  g_test_add_func ("/symbols/files-of-lambdas", test_files_of_lambdas);
  g_test_add_func ("/symbols/line-of-another-file", test_line_of_another_file);
  g_test_add_func ("/symbols/debug-file", test_debug_file);
  g_test_add_func ("/symbols/other-build", test_other_build);
  g_test_add_data_func ("/symbols/right-file/all-named", "main;helper 1\n", test_right_file_for_named_frames);
  g_test_add_data_func ("/symbols/right-file/stub-and-library-unnamed",
                        "shop 1 1.0: 1 cycles:\n"
                        "\t1150 main+0x10 (/bin/shop)\n"
                        "\t10 [unknown] (/bin/shop)\n"
                        "\t2724a [unknown] (/lib/libc.so.6)\n\n",
                        test_right_file_for_named_frames);
  g_test_add_func ("/symbols/named-pipe-is-left-alone", test_named_pipe_is_left_alone);
  g_test_add_func ("/symbols/nm-listing", test_nm_listing);
  g_test_add_func ("/symbols/call-graph", test_call_graph);
  g_test_add_func ("/symbols/r8-mapping", test_r8_mapping);
  g_test_add_func ("/symbols/unknown-file", test_unknown_file);
  g_test_add_func ("/symbols/demangling", test_demangling);
  g_test_add_func ("/symbols/name-that-doubles", test_name_that_doubles);
  g_test_add_func ("/symbols/r8-name-of-several-methods", test_r8_name_of_several_methods);
  return g_test_run ();
}
