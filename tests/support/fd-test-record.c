#include "support/fd-test-record.h"

static char *
build_path (GTestFileType type, const char *name)
{
  g_autofree char *path = g_test_build_filename (type, "record", name, NULL);

  return g_canonicalize_filename (path, NULL);
}

char *
fd_test_recorded_program (const char *name)
{
  return build_path (G_TEST_BUILT, name);
}

char *
fd_test_recorded_source (const char *name)
{
  return build_path (G_TEST_DIST, name);
}

char *
fd_test_recorder (void)
{
  g_autofree char *folder = g_path_get_dirname (fd_test_program ());

  return g_build_filename (folder, "record", "libflamediff-calls.so", NULL);
}

gboolean
fd_test_needs_program (const char *name)
{
  g_autofree char *path = g_find_program_in_path (name);

  if (path == NULL)
    g_test_skip_printf ("%s is not installed", name);
  return path != NULL;
}

gboolean
fd_test_needs_perf (void)
{
  if (!fd_test_needs_program ("perf"))
    return FALSE;

  g_autoptr (FdRun) trial =
      fd_run ("perf", "record", "-N", "-B", "--no-bpf-event", "-e", "cpu-clock:u", "-o", "trial", "true");
  if (trial->status == 0)
    return TRUE;

  /* Any other failure is a fault to be seen. */
  if (!g_regex_match_simple ("perf_event_paranoid|not permitted|not implemented", trial->err, 0, 0))
    g_error ("perf failed: %s", trial->err);
  g_test_skip ("The kernel forbids perf");
  return FALSE;
}
