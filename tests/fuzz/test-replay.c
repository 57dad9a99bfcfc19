/* Replays the inputs in failed/TARGET/, each of which once showed a fault. */

#include "fd-fuzz.h"

#include "support/fd-test.h"

static void
test_input (gconstpointer path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *content = NULL;
  gsize length = 0;

  g_assert_true (g_file_get_contents (path, &content, &length, NULL));
  for (gsize variant = 0; variant < FD_FUZZ_N_VARIANTS; variant++)
    fd_fuzz (fd_path_tail (folder), (FdSpan){ content, length }, variant);
}

static void
add_inputs (const char *target)
{
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "fuzz", "failed", target, NULL);
  g_autoptr (GDir) inputs = g_dir_open (folder, 0, NULL);

  for (const char *input; (input = g_dir_read_name (inputs));) {
    g_autofree char *name = g_strdup_printf ("/replay/%s/%s", target, input);

    g_test_add_data_func_full (name, g_build_filename (folder, input, NULL), test_input, g_free);
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);

  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "fuzz", "failed", NULL);
  g_autoptr (GDir) targets = g_dir_open (folder, 0, NULL);

  for (const char *target; (target = g_dir_read_name (targets));)
    add_inputs (target);
  return g_test_run ();
}
