/* The checking tools from beside the checkout. Without them, these tests are skipped. */

#include "support/fd-test-run.h"

static void
test_tool (gconstpointer name)
{
  g_autofree char *tool = fd_test_shared (name);
  const char *flag = NULL;

  if (tool == NULL)
    return;
#ifdef __SANITIZE_ADDRESS__
  flag = g_str_has_suffix (name, "stress") ? "--no-memory-cap" : NULL;
#endif

  g_autoptr (FdRun) run = fd_run (tool, fd_test_program (), flag);
  g_test_message ("%s", run->out);
  fd_assert_succeeded (run);
}

static void
test_other_corpus (gconstpointer name)
{
  g_autofree char *tool = fd_test_shared ("tools/check-corpus");
  g_autofree char *corpus = tool ? fd_test_shared (name) : NULL;
  g_autoptr (FdRun) run = corpus ? fd_run (tool, fd_test_program (), "--corpus", corpus) : NULL;

  if (run) {
    g_test_message ("%s", run->out);
    fd_assert_succeeded (run);
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_data_func ("/corpus/values", "tools/check-corpus", test_tool);
  g_test_add_data_func ("/corpus/stress", "tools/stress", test_tool);
  g_test_add_data_func ("/corpus/reported", "reported", test_other_corpus);
  g_test_add_data_func ("/corpus/more-formats", "more-formats", test_other_corpus);
  g_test_add_data_func ("/corpus/safety", "tools/check-safety", test_tool);
  g_test_add_data_func ("/corpus/history", "tools/check-history", test_tool);
  return g_test_run ();
}
