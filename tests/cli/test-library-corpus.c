/* Every real trace gives the same values once it is saved, and gives back its original. */

#include "support/fd-test-library.h"

/* The name in a warning is the file's or the saved trace's, so warnings are only counted. */
static char *
values_of (const FdRun *run)
{
  g_autoptr (JsonObject) top = fd_run_parse_json (run);
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), top);

  json_object_set_int_member (top, "warnings",
                              json_array_get_length (json_object_get_array_member (top, "warnings")));
  return json_to_string (root, FALSE);
}

static void
assert_same_values (const FdRun *expected, const char *trace, const char *metric, const char *file)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("top", "--json", trace, metric ? "--metric" : NULL, metric);

  fd_assert_succeeded (run);

  g_autofree char *wanted = values_of (expected);
  g_autofree char *found = values_of (run);
  if (!g_str_equal (wanted, found))
    g_test_fail_printf ("%s differs as %s", file, trace);
}

static void
assert_same_files (const char *path, const char *folder)
{
  g_autofree char *extracted = g_build_filename (folder, fd_path_tail (path), NULL);
  g_autoptr (FdRun) run = fd_run ("cmp", path, extracted);

  fd_assert_succeeded (run);
}

static gboolean
check_case (const char *corpus, JsonObject *description, GHashTable *names)
{
  const char *file = json_object_get_string_member (description, "file");
  const char *metric = json_object_get_string_member_with_default (description, "metric", NULL);
  g_autofree char *path = g_build_filename (corpus, file, NULL);
  g_autofree char *name = g_strdelimit (g_strdup (file), "/", '_');
  g_autoptr (FdRun) expected = fd_run_flamediff ("top", "--json", path, metric ? "--metric" : NULL, metric);

  if (expected->status != 0)
    return FALSE;

  if (g_hash_table_add (names, g_strdup (name))) {
    g_autofree char *folder = g_strconcat ("originals/", name, NULL);

    fd_must_run ("save", "--src-file", path, "--dst", name);
    fd_must_run ("extract", name, folder);
    if (g_file_test (path, G_FILE_TEST_IS_DIR))
      assert_same_values (expected, folder, metric, file);
    else
      assert_same_files (path, folder);
  }
  assert_same_values (expected, name, metric, file);
  return TRUE;
}

static void
test_corpus (void)
{
  g_autofree char *cases = fd_test_shared ("corpus/cases.jsonl");
  g_autofree char *text = NULL;

  if (cases == NULL)
    return;

  g_assert_true (g_file_get_contents (cases, &text, NULL, NULL));

  g_autofree char *corpus = g_path_get_dirname (cases);
  g_auto (GStrv) lines = g_strsplit (g_strstrip (text), "\n", -1);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_checked = 0;

  for (GStrv line = lines; *line; line++) {
    g_autoptr (JsonNode) description = json_from_string (*line, NULL);

    n_checked += check_case (corpus, json_node_get_object (description), names) ? 1 : 0;
  }
  g_test_message ("%u of %u cases can be read, and were compared", n_checked, g_strv_length (lines));
  g_assert_cmpuint (n_checked, >, g_strv_length (lines) / 2);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/library/corpus", test_corpus);
  return g_test_run ();
}
