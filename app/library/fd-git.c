#include "library/fd-git.h"

#include "model/fd-span.h"

static char *
find_folder (const FdTrace *trace)
{
  if (trace->provenance.folder)
    return g_strdup (trace->provenance.folder);
  if (trace->provenance.origin == NULL)
    return g_get_current_dir ();
  return g_file_test (trace->provenance.origin, G_FILE_TEST_IS_DIR)
             ? g_strdup (trace->provenance.origin)
             : g_path_get_dirname (trace->provenance.origin);
}

char *
fd_git_find_commit (const FdTrace *trace)
{
  const char *argv[] = { "git", "rev-list", "--max-count=1", "--timestamp", "HEAD", "--", NULL };
  g_autofree char *folder = find_folder (trace);
  g_autofree char *output = NULL;
  guint64 committed = 0;

  g_spawn_sync (folder, (char **) argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                &output, NULL, NULL, NULL);

  FdSpan rest = fd_span (output);
  if (!fd_span_to_unsigned (fd_span_take_word (&rest), 10, &committed) ||
      (trace->provenance.date > 0 && committed > (guint64) trace->provenance.date / G_USEC_PER_SEC))
    return NULL;
  return fd_span_to_string (fd_span_take_word (&rest));
}
