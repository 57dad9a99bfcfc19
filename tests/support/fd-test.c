#include "support/fd-test.h"

#include "formats/fd-load.h"
#include "formats/readers/ctf/fd-ctf-decoder.h"

#include <locale.h>

void
fd_test_init (int *argc, char ***argv)
{
  fd_ctf_decoder_run_if_asked (*argc, *argv);
  g_unsetenv ("FLAMEDIFF_LIBRARY");
  g_unsetenv ("PERF_BUILDID_DIR");
  g_test_init (argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  (void) setlocale (LC_ALL, "C.UTF-8");
}

char *
fd_test_fixture (const char *name)
{
  return g_test_build_filename (G_TEST_DIST, "fixtures", name, NULL);
}

char *
fd_test_shared (const char *name)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "..", "..", "shared", name, NULL);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_canonicalize_filename (path, NULL);
  g_test_skip ("The shared corpus is not beside the checkout");
  return NULL;
}

char *
fd_test_scratch (const char *name)
{
  char *path = g_build_filename (g_get_user_cache_dir (), "scratch", name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  return path;
}

char *
fd_test_write (const char *name, const void *content, gssize length)
{
  g_autoptr (GError) error = NULL;
  char *path = fd_test_scratch (name);

  /* In this quick mode, GLib 2.74 would leave the tail of a longer file in place. */
  unlink (path);
  g_file_set_contents_full (path, content, length, G_FILE_SET_CONTENTS_NONE, 0600, &error);
  g_assert_no_error (error);
  return path;
}

char *
fd_test_read_scratch (const char *name)
{
  g_autofree char *path = fd_test_scratch (name);
  char *content = NULL;

  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  return content;
}

/* The fuzzer starts from what the tests read. */
static void
keep_as_seed (GBytes *input)
{
  const char *folder = g_getenv ("FLAMEDIFF_FUZZ_SEEDS");

  if (folder == NULL)
    return;

  g_autofree char *path = g_strdup_printf ("%s/%08x", folder, g_bytes_hash (input));
  g_assert_true (g_file_set_contents_full (path, g_bytes_get_data (input, NULL),
                                           (gssize) g_bytes_get_size (input), G_FILE_SET_CONTENTS_NONE, 0600,
                                           NULL));
}

FdTrace *
fd_test_finish (FdBuilder *builder)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FdProfile) profile = fd_builder_finish (builder, &error);
  FdTrace *trace = fd_trace_new ("test");

  g_assert_no_error (error);
  fd_trace_add_run (trace, profile);
  return trace;
}

FdTrace *
fd_test_try_read (const void *content, gssize length, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (content, length < 0 ? strlen (content) : (gsize) length);
  g_autoptr (FdInput) input = fd_input_new_for_bytes (bytes);
  g_autoptr (FdProfile) profile = fd_load_profile (input, NULL, &(FdLoadOptions){ 0 }, error);
  FdTrace *trace = profile ? fd_trace_new ("test") : NULL;

  keep_as_seed (bytes);
  if (trace)
    fd_trace_add_run (trace, profile);
  return trace;
}

FdTrace *
fd_test_read (const char *text)
{
  g_autoptr (GError) error = NULL;
  FdTrace *trace = fd_test_try_read (text, -1, &error);

  g_assert_no_error (error);
  return trace;
}

FdTrace *
fd_test_load (const char *path)
{
  g_autoptr (GError) error = NULL;
  FdTrace *trace = fd_load_trace (path, &(FdLoadOptions){ 0 }, &error);

  g_assert_no_error (error);
  return trace;
}

FdQuery *
fd_test_query (const char *flags)
{
  g_auto (GStrv) words = g_strsplit (flags ? flags : "", " ", -1);
  FdQuery *query = fd_query_new ();

  for (GStrv word = words; *word; word++) {
    g_auto (GStrv) parts = g_strsplit (*word + strlen ("--"), "=", 2);
    g_autoptr (GError) error = NULL;

    fd_query_set (query, parts[0], parts[1], &error);
    g_assert_no_error (error);
  }
  return query;
}

FdAnalysis *
fd_test_analyse (FdTrace *before, FdTrace *after, const char *flags)
{
  g_autoptr (FdQuery) query = fd_test_query (flags);
  g_autoptr (GError) error = NULL;
  FdAnalysis *analysis = fd_analysis_new (before, after, query, NULL, NULL, &error);

  g_assert_no_error (error);
  return analysis;
}

char *
fd_test_fold (const FdAnalysis *analysis, FdSide side)
{
  GString *text = g_string_new (NULL);

  for (FdId node = 0; node < analysis->tree->shape->n_nodes; node++) {
    double value = fd_analysis_raw (analysis, side, FD_SELF, node);
    g_auto (GStrv) path = fd_tree_shape_dup_path (analysis->tree->shape, node);
    g_autofree char *stack = g_strjoinv (";", path);

    if (value != 0)
      g_string_append_printf (text, "%s %.15g\n", stack, value);
  }
  return g_string_free (text, FALSE);
}

void
fd_assert_folds_to (FdTrace *trace, const char *flags, const char *expected)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, flags);
  g_autofree char *folded = fd_test_fold (analysis, FD_BEFORE);

  g_assert_cmpstr (folded, ==, expected);
}

FdId
fd_test_node (const FdAnalysis *analysis, const char *path)
{
  g_auto (GStrv) names = g_strsplit (path, ";", -1);
  FdId node = fd_tree_shape_follow_path (analysis->tree->shape, (const char *const *) names);

  g_assert_cmpuint (fd_tree_shape_depth (analysis->tree->shape, node), ==, g_strv_length (names));
  return node;
}

FdFunctionRow
fd_test_row (const FdAnalysis *analysis, const char *function)
{
  g_autoptr (FdFunctionTable) table = fd_function_table_new (analysis);

  for (guint i = 0; i < table->rows->len; i++) {
    const FdFunctionRow *row = fd_function_table_get (table, i);

    if (g_str_equal (fd_function_index_get (analysis->tree->shape->index, row->function)->name, function))
      return *row;
  }
  g_error ("There is no function “%s”", function);
}
