/* Real traces from beside the checkout. Without them, these tests are skipped. */

#include "support/fd-test-run.h"

#include <glib/gstdio.h>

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

static char *
read_values (const char *path)
{
  static const char *const keys[] = { "format", "metrics", "total", "threads", "functions" };
  g_autoptr (FdRun) run = fd_run_flamediff ("top", "--json", path);

  fd_assert_succeeded (run);
  g_autoptr (JsonObject) values = fd_run_parse_json (run);
  g_autoptr (JsonArray) kept = json_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    json_array_add_element (kept, json_object_dup_member (values, keys[i]));

  g_autoptr (JsonNode) node = json_node_init_array (json_node_alloc (), kept);
  return json_to_string (node, FALSE);
}

/* samply keeps names in a second file, which is renamed along with the trace. */
static void
copy_sidecar (const char *path)
{
  int stem = (int) (strlen (path) - (g_str_has_suffix (path, ".gz") ? strlen (".gz") : 0));
  g_autofree char *sidecar = g_strdup_printf ("%.*s.syms.json", stem, path);
  g_autofree char *copy = fd_test_scratch ("x.syms.json");
  g_autofree char *content = NULL;

  g_unlink (copy);
  if (g_file_get_contents (sidecar, &content, NULL, NULL))
    g_assert_true (g_file_set_contents (copy, content, -1, NULL));
}

static void
assert_same_in_disguise (const char *path)
{
  g_autofree char *plain = fd_test_scratch ("x");
  g_autofree char *gzipped = fd_test_scratch ("x.gz");
  g_autofree char *content = NULL;
  gsize length = 0;

  g_test_message ("%s", path);
  g_assert_true (g_file_get_contents (path, &content, &length, NULL));
  g_assert_true (g_file_set_contents (plain, content, (gssize) length, NULL));
  copy_sidecar (path);

  g_autoptr (FdRun) gzip = fd_run ("gzip", "-1", "--keep", "--force", plain);
  g_autofree char *original = read_values (path);
  g_autofree char *renamed = read_values (plain);
  g_autofree char *unpacked = read_values (gzipped);

  fd_assert_succeeded (gzip);
  g_assert_cmpstr (renamed, ==, original);
  g_assert_cmpstr (unpacked, ==, original);
}

static void
test_any_name_and_gzipped (void)
{
  g_autofree char *list = fd_test_shared ("corpus/cases.jsonl");
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *text = NULL;

  if (list == NULL)
    return;
  g_assert_true (g_file_get_contents (list, &text, NULL, NULL));

  g_autofree char *corpus = g_path_get_dirname (list);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
  for (GStrv line = lines; *line; line++) {
    g_autoptr (JsonNode) entry = json_from_string (*line, NULL);
    g_autofree char *path =
        g_build_filename (corpus, json_object_get_string_member (json_node_get_object (entry), "file"), NULL);

    if (g_file_test (path, G_FILE_TEST_IS_REGULAR) && g_hash_table_add (seen, g_strdup (path)))
      assert_same_in_disguise (path);
  }
  g_assert_cmpuint (g_hash_table_size (seen), >, 0);
}

static void
test_symbols (void)
{
  static const char *const cases[][3] = {
    { "ctf/shop-threads", "ctf/shop-threads.nm.txt", "hash_block" },
    { "ctf/shop-pie-statedump", "ctf/shop-pie-statedump.nm.txt", "hash_block" },
    { "simpleperf-data/obfuscated.data", "simpleperf-data/obfuscated.mapping.txt",
      "androidx.fragment.app.FragmentActivity.startActivityForResult" },
  };
  g_autofree char *corpus = fd_test_shared ("corpus");

  for (gsize i = 0; corpus && i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *trace = g_build_filename (corpus, cases[i][0], NULL);
    g_autofree char *symbols = g_build_filename (corpus, cases[i][1], NULL);
    g_autoptr (FdRun) run = fd_run_flamediff ("top", "--json", "-n", "1", trace, "--symbols", symbols);

    fd_assert_succeeded (run);
    fd_assert_contains (run->out, cases[i][2]);
  }
}

static void
test_zipped_ctf (void)
{
  g_autofree char *folder = fd_test_shared ("corpus/ctf/shop-threads");
  g_autofree char *zip = fd_test_scratch ("session.zip");

  if (folder == NULL)
    return;

  g_autoptr (FdRun) pack = fd_run ("python3", "-m", "zipfile", "--create", zip, folder);
  g_autofree char *original = read_values (folder);
  g_autofree char *zipped = read_values (zip);

  fd_assert_succeeded (pack);
  g_assert_cmpstr (zipped, ==, original);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/corpus/symbols", test_symbols);
  g_test_add_func ("/corpus/zipped-ctf", test_zipped_ctf);
  g_test_add_func ("/corpus/any-name-and-gzipped", test_any_name_and_gzipped);
  g_test_add_data_func ("/corpus/values", "tools/check-corpus", test_tool);
  g_test_add_data_func ("/corpus/stress", "tools/stress", test_tool);
  return g_test_run ();
}
