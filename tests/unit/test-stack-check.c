#include "model/fd-stack-check.h"
#include "support/fd-test.h"

#define LIBC " (/lib/libc.so.6)"
#define APP " (/bin/app)"

/* Frames are as perf script prints them, from the innermost outwards. */
static gboolean
look_cut_short (guint n_samples, const char *const *frames)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < n_samples; i++) {
    g_string_append_printf (text, "app 7 %u.0: 1 cpu-clock:\n", i);
    for (guint depth = 0; frames[depth]; depth++)
      g_string_append_printf (text, "\t%u0 %s\n", depth + 1, frames[depth]);
    g_string_append_c (text, '\n');
  }

  g_autoptr (FdTrace) trace = fd_test_read (text->str);
  return fd_share_of_cut_stacks (fd_trace_get_run (trace, 0)) > 0.25;
}

#define look_cut_short(n_samples, ...) look_cut_short (n_samples, (const char *const[]){ __VA_ARGS__, NULL })

static void
test_whole (void)
{
  g_assert_false (look_cut_short (50, "work" APP, "main" APP));
  g_assert_false (look_cut_short (50, "work" APP, "[unknown]" LIBC));
  g_assert_false (look_cut_short (50, "do_lookup_x (/lib/ld-linux-x86-64.so.2)"));
}

static void
test_stripped_program (void)
{
  g_assert_false (
      look_cut_short (50, "[unknown]" APP, "[unknown]" LIBC, "__libc_start_main" LIBC, "[unknown]" APP));
}

static void
test_cut (void)
{
  g_assert_true (look_cut_short (50, "work" APP));
  g_assert_true (look_cut_short (50, "malloc" LIBC));
  g_assert_true (look_cut_short (50, "compare" APP, "qsort" LIBC, "sort" APP));
  g_assert_false (look_cut_short (5, "work" APP));
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/stack-check/whole", test_whole);
  g_test_add_func ("/stack-check/stripped-program", test_stripped_program);
  g_test_add_func ("/stack-check/cut", test_cut);
  return g_test_run ();
}
