/* Unwinding, on stacks that are made by hand. */

#include "support/fd-test-perf.h"
#include "support/fd-test-run.h"

#include <elf.h>

/* clang-format off */

#define WITH_REGISTERS(sample_type, mask) PIPE_OF (ATTRIBUTE (1, 0, "u64:" #sample_type " u64:0 u64:0", 0, mask))
#define STACK(words) " u64{" words "} u64:-1"

/* AArch64. The registers are x29, x30, sp and pc. */

/* Any assembler can write these rules, since there are no instructions. Each function has 0x100 bytes. */
static const char arm_source[] =
    ".macro function name; .type \\name,@function; .size \\name,0x100; \\name:\n.endm\n"
    ".macro rules; .cfi_startproc simple; .cfi_return_column 30; .cfi_def_cfa 31,0\n.endm\n"
    ".macro end; .skip 0x100; .cfi_endproc\n.endm\n"
    "function start; rules; .cfi_undefined 30; end\n"
    "function outer; rules; .cfi_def_cfa 29,48; .cfi_offset 29,-48; .cfi_offset 30,-40; end\n"
    "function inner; rules; .cfi_def_cfa_offset 32; .cfi_offset 29,-32; .cfi_offset 30,-24; end\n"
    "function leaf; rules; end\n"
    "function main; rules; .cfi_def_cfa 29,48; .cfi_offset 29,-48; .cfi_offset 30,-40; end\n"
    "function other; rules; .cfi_undefined 30; end\n";

/* The functions lie from 0x11000 on, and compiled code at 0x50000. */
static void
check_arm (const char *head, const char *samples, const char *expected)
{
  g_autofree char *source = fd_test_write ("arm.s", arm_source, -1);
  g_autofree char *program = fd_test_scratch ("arm");
  g_autofree char *bytes = NULL;
  gsize length = 0;
  g_autoptr (FdRun) run = fd_run ("cc", "-shared", "-nostdlib", "-fuse-ld=bfd", "-Wl,-Ttext=0x1000", "arm.s", "-o", "arm");

  fd_assert_succeeded (run);
  g_assert_true (g_file_get_contents (program, &bytes, &length, NULL));
  bytes[offsetof (Elf64_Ehdr, e_machine)] = (char) EM_AARCH64;
  g_free (fd_test_write ("arm", bytes, (gssize) length));

  g_autofree char *recording = g_strdup_printf ("%s" MACHINE ("aarch64") MAP (0x10000, 0x2000, "%s") MAP (0x50000, 0x1000, "//anon") "%s", head, program, samples);
  fd_assert_perf_data_folds_to (recording, expected);
}

#define ARM(fp, link, pc, words) SAMPLE (pc, "u64:0 u64:2 u64:" #fp " u64:" #link " u64:0x7000 u64:" #pc STACK (words))
#define ARM_HEAD WITH_REGISTERS (0x3027, 0x1e0000000)

/* outer() has moved its stack pointer, and its return address is signed. */
#define INNER_AND_OUTER "u64:0x7030 u64:0x11110 zeros:32 u64:0 u64:0x2a000000011010"

static void
test_arm_rules (void)
{
  check_arm (ARM_HEAD, ARM (0x7000, 0x11210, 0x11304, INNER_AND_OUTER) ARM (0x7000, 0x9999, 0x11204, INNER_AND_OUTER),
             "start;outer;inner 10\nstart;outer;inner;leaf 10\n");
  check_arm (ARM_HEAD, ARM (0x7000, 0x11210, 0x11304, "u64:0x7030 u64:0x11110"), "[truncated];outer;inner;leaf 10\n");
}

/* The compiled code has its frame record at the bottom of a frame whose size nothing tells. */
static void
test_arm_through_compiled_code (void)
{
  check_arm (ARM_HEAD, ARM (0x7000, 0, 0x50004, "u64:0x7040 u64:0x11210 zeros:48 u64:0x7070 u64:0x11110 zeros:32 u64:0 u64:0x11010"),
             "start;outer;inner;[JIT] 10\n");
}

static void
test_arm_chain_gets_the_leafs_caller (void)
{
  check_arm (WITH_REGISTERS (0x1027, 0x40000000),
             SAMPLE (0x11304, "u64:3 u64:-512 u64:0x11304 u64:0x11110 u64:2 u64:0x11210")
             SAMPLE (0x11204, "u64:3 u64:-512 u64:0x11204 u64:0x11110 u64:2 u64:0x11220"),
             "outer;inner 10\nouter;inner;leaf 10\n");
}

/* Cut stacks. */

#define UNDER_MAIN(caller) ARM (0x7000, 0, 0x11204, "u64:0x7030 u64:0x11410 zeros:32 u64:0 u64:" #caller)
#define CUT_IN(caller) ARM (0x7000, 0, 0x11204, "u64:0x7030 u64:" #caller)

static void
test_cut_stack_is_joined_only_at_main (void)
{
  check_arm (ARM_HEAD, CUT_IN (0x11410) UNDER_MAIN (0x11010), "start;main;inner 20\n");
  check_arm (ARM_HEAD, CUT_IN (0x11410), "main;inner 10\n");
  check_arm (ARM_HEAD, UNDER_MAIN (0x11010) CUT_IN (0x11410) UNDER_MAIN (0x11510), "[truncated];main;inner 10\nother;main;inner 10\nstart;main;inner 10\n");
  check_arm (ARM_HEAD, ARM (0x7000, 0, 0x11204, INNER_AND_OUTER) CUT_IN (0x11110) ARM (0x7000, 0, 0x11204, INNER_AND_OUTER),
             "[truncated];outer;inner 10\nstart;outer;inner 20\n");
}

/* x86-64, in compiled code. The registers are bp, sp and ip. */

static void
check_x86 (const char *map, const char *samples, const char *expected)
{
  g_autofree char *path = fd_test_write ("perf-7.map", map, -1);
  g_autofree char *recording = g_strconcat (WITH_REGISTERS (0x3027, 0x1c0) MACHINE ("x86_64") MAP (0x1000, 0x1000, "//anon"), samples, NULL);

  fd_assert_perf_data_folds_to (recording, expected);
}

#define X86(fp, sp, pc, words) SAMPLE (pc, "u64:0 u64:2 u64:" #fp " u64:" #sp " u64:" #pc STACK (words))

static void
test_python_stubs (void)
{
  check_x86 ("1000 10 py::outer\n1010 10 py::inner\n",
             X86 (0x1234, 0x7000, 0x1015, "u64:0 u64:0x1005") X86 (0x7000, 0x7000, 0x1015, "u64:0 u64:0x1005"),
             "[truncated];py::outer;py::inner 20\n");
}

/* clang-format on */

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/unwinder/arm-rules", test_arm_rules);
  g_test_add_func ("/unwinder/arm-through-compiled-code", test_arm_through_compiled_code);
  g_test_add_func ("/unwinder/arm-chain-gets-the-leafs-caller", test_arm_chain_gets_the_leafs_caller);
  g_test_add_func ("/unwinder/python-stubs", test_python_stubs);
  g_test_add_func ("/unwinder/cut-stack-is-joined-only-at-main", test_cut_stack_is_joined_only_at_main);
  return g_test_run ();
}
