/* What the commands ask on a terminal. */

#include "support/fd-test-library.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define END_OF_INPUT "\4"

/* Types `answers` into a new terminal, and returns all that appeared on it. */
static char *
converse (const char *answers, const char *const *argv)
{
  g_autoptr (GSubprocessLauncher) launcher = fd_test_launcher (G_SUBPROCESS_FLAGS_STDERR_MERGE);
  int terminal = posix_openpt (O_RDWR | O_NOCTTY | O_CLOEXEC);
  GString *screen = g_string_new (NULL);
  char block[256];

  g_assert_no_errno (unlockpt (terminal));
  g_subprocess_launcher_take_stdin_fd (launcher, open (ptsname (terminal), O_RDWR | O_NOCTTY | O_CLOEXEC));
  g_subprocess_launcher_take_stdout_fd (launcher, open (ptsname (terminal), O_RDWR | O_NOCTTY | O_CLOEXEC));

  g_autoptr (GSubprocess) process = g_subprocess_launcher_spawnv (launcher, argv, NULL);
  g_subprocess_launcher_close (launcher);
  g_assert_cmpint (write (terminal, answers, strlen (answers)), ==, (gssize) strlen (answers));
  for (gssize count; (count = read (terminal, block, sizeof block)) > 0;)
    g_string_append_len (screen, block, count);
  g_subprocess_wait (process, NULL, NULL);
  close (terminal);
  return g_string_free (screen, FALSE);
}

#define assert_conversation(answers, part, ...)                                                              \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autofree char *screen =                                                                                \
        converse (answers END_OF_INPUT, (const char *const[]){ fd_test_program (), __VA_ARGS__, NULL });     \
    fd_assert_contains (screen, part);                                                                       \
  }                                                                                                          \
  G_STMT_END

static void
test_save (void)
{
  fd_test_put ("out/a-stackSampling.trace", "old 1\n", 1000);
  fd_test_put ("out/b-stackSampling.trace", "new 1\n", 2000);
  assert_conversation ("out\n9\n2\n../bad\nbase\n", "Give a number from 1 to 2", "save");
  fd_assert_shows ("base", "old 1\n");
  assert_conversation ("\n\n\n", "as “b-stackSampling.trace”", "save");
}

static void
test_overwrite (void)
{
  fd_test_save ("base", "old 1\n");
  fd_test_put ("file", "new 1\n", 0);
  assert_conversation ("\nother\n", "Overwrite it? [y/N]", "save", "file", "--dst", "base");
  assert_conversation ("", "canceled", "save", "file", "--dst", "base");
  fd_assert_shows ("base", "old 1\n");
  fd_assert_shows ("other", "new 1\n");
  assert_conversation ("y\n", "Saved", "save", "file", "--dst", "base");
  fd_assert_shows ("base", "new 1\n");
}

static void
test_diff_and_open (void)
{
  assert_conversation ("", "no saved traces", "diff");
  assert_conversation ("", "no saved comparisons", "open");
  fd_test_save ("a", "f 1\n");
  fd_test_save ("b", "f 2\n");
  assert_conversation ("\n\n", "“diff_a_b”", "diff");
  assert_conversation ("1\n", "“diff_b_a”", "diff", "--after-id", "2");
  assert_conversation ("2\n", "Id of the After trace", "diff", "b", "-o", "d.folded");
  fd_assert_file_holds ("d.folded", "f 2 1\n");
  assert_conversation ("2\n", "Opening “diff_a_b”", "open");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/prompts/save", test_save);
  g_test_add_func ("/prompts/overwrite", test_overwrite);
  g_test_add_func ("/prompts/diff-and-open", test_diff_and_open);
  return g_test_run ();
}
