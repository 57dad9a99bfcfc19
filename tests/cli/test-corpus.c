/* Real traces from beside the checkout. Without them, these tests are skipped. */

#include "cli/fd-cli.h"
#include "store/fd-process-memory.h"
#include "support/fd-test-library.h"
#include "support/fd-test-record.h"

#include <glib/gstdio.h>

static char *printed_json;

/* GLib's log of the test comes here too. */
static void
print_cb (const char *text)
{
  if (g_str_has_prefix (text, "{\n  \"format\""))
    printed_json = g_strdup (text);
}

/* Within this process, since a thousand starts would take longer than the reading. `path` may be relative to
 * the scratch folder, and `metric` is NULL for the default one. */
static char *
run_top (const char *path, const char *metric)
{
  g_autofree char *whole = g_path_is_absolute (path) ? g_strdup (path) : fd_test_scratch (path);
  const char *argv[] = { "flamediff", "top", "--json", whole, metric ? "--metric" : NULL, metric, NULL };
  GPrintFunc usual = g_set_print_handler (print_cb);

  g_assert_cmpint (fd_cli_run ((char **) argv, NULL), ==, 0);
  g_set_print_handler (usual);
  g_assert_nonnull (printed_json);
  fd_assert_contains (printed_json, "\"functions\"");
  return g_steal_pointer (&printed_json);
}

static JsonObject *
parse_top (const char *top)
{
  g_autoptr (JsonNode) node = json_from_string (top, NULL);

  return json_node_dup_object (node);
}

/* Compares all of the JSON after its first key, which is the format. */
static void
assert_top_is (const char *path, const char *metric, const char *expected)
{
  g_autofree char *top = run_top (path, metric);

  g_assert_cmpstr (strchr (top, ','), ==, strchr (expected, ','));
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
assert_same_in_disguise (const char *path, const char *original)
{
  g_autofree char *plain = fd_test_scratch ("x");
  g_autofree char *gzipped = fd_test_scratch ("x.gz");
  g_autofree char *content = NULL;
  gsize length = 0;

  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return;
  g_assert_true (g_file_get_contents (path, &content, &length, NULL));
  g_assert_true (g_file_set_contents (plain, content, (gssize) length, NULL));
  copy_sidecar (path);

  g_autoptr (FdRun) gzip = fd_run ("gzip", "-1", "--keep", "--force", plain);
  fd_assert_succeeded (gzip);
  assert_top_is (plain, NULL, original);
  assert_top_is (gzipped, NULL, original);
}

static void
assert_same_when_saved (const char *path, const char *original)
{
  g_autoptr (JsonObject) top = parse_top (original);
  JsonArray *metrics = json_object_get_array_member (top, "metrics");

  fd_must_run ("export", path, "--originals", "-o", "x.flametrace");
  for (guint i = 0; i < json_array_get_length (metrics); i++) {
    const char *name = json_object_get_string_member (json_array_get_object_element (metrics, i), "name");
    const char *metric = g_str_equal (name, json_object_get_string_member (top, "metric")) ? NULL : name;
    g_autofree char *other = metric ? run_top (path, metric) : NULL;

    assert_top_is ("x.flametrace", metric, other ? other : original);
  }
}

static gboolean
holds_process_memory (const char *path)
{
  g_autoptr (FdInput) input =
      g_file_test (path, G_FILE_TEST_IS_DIR) ? NULL : fd_input_open (path, NULL, NULL);

  return input && fd_may_hold_process_memory (input);
}

/* Of a folder, only the files that were read are kept. */
static void
assert_original_comes_back (const char *path, const char *original)
{
  g_autofree char *folder = g_uuid_string_random ();
  g_autofree char *extracted = g_build_filename (folder, fd_path_tail (path), NULL);

  fd_must_run ("save", "--src-file", path, "--dst", "x", "--force");

  g_autoptr (FdRun) extract = fd_run_flamediff ("extract", "x", folder);
  if (holds_process_memory (path)) {
    fd_assert_refused (extract, "saved without its original files");
    return;
  }

  fd_assert_succeeded (extract);
  if (g_file_test (path, G_FILE_TEST_IS_DIR)) {
    assert_top_is (folder, NULL, original);
  } else {
    g_autoptr (FdRun) cmp = fd_run ("cmp", path, extracted);

    fd_assert_succeeded (cmp);
  }
}

static void
assert_same_total_in_go (const char *path, const char *original)
{
  if (!fd_test_needs_program ("go"))
    return;

  g_autoptr (JsonObject) top = parse_top (original);
  gboolean is_bytes = g_str_equal (json_object_get_string_member (top, "unit"), "bytes");

  fd_must_run ("export", path, "-o", "x.pb.gz");

  g_autoptr (FdRun) go = fd_run ("go", "tool", "pprof", "-top", "-nodecount=1", "-symbolize=none",
                                 is_bytes ? "-unit=B" : "-unit=ns", "x.pb.gz");
  fd_assert_contains (go->out, "% of ");
  g_assert_cmpfloat_with_epsilon (g_ascii_strtod (strstr (go->out, "% of ") + strlen ("% of "), NULL),
                                  json_object_get_double_member (top, "total"), 1);
}

static void
check_trace (const char *path)
{
  g_autofree char *original = run_top (path, NULL);

  g_test_message ("%s", path);
  assert_same_in_disguise (path, original);
  assert_same_when_saved (path, original);
  assert_original_comes_back (path, original);
  assert_same_total_in_go (path, original);
}

static void
test_every_trace (void)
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

    if (g_hash_table_add (seen, g_strdup (path)))
      check_trace (path);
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

static char *
dup_hottest_function (const char *path, const char *metric)
{
  g_autofree char *text = run_top (path, metric);
  g_autoptr (JsonObject) top = parse_top (text);

  return g_strdup (json_object_get_string_member (
      json_array_get_object_element (json_object_get_array_member (top, "functions"), 0), "name"));
}

static void
test_symbols_for_one_side (void)
{
  g_autofree char *trace = fd_test_shared ("corpus/ctf/shop-threads");

  if (trace == NULL)
    return;

  g_autofree char *symbols = g_strconcat (trace, ".nm.txt", NULL);
  for (FdSide side = FD_BEFORE; side <= FD_AFTER; side++) {
    g_autoptr (FdRun) diff =
        fd_run_flamediff ("diff", trace, trace, "--exact-names", "-o", "x.folded",
                          side == FD_BEFORE ? "--before-symbols" : "--after-symbols", symbols);
    g_autofree char *named = dup_hottest_function ("x.folded", side == FD_BEFORE ? "before" : "after");
    g_autofree char *bare = dup_hottest_function ("x.folded", side == FD_BEFORE ? "after" : "before");

    fd_assert_succeeded (diff);
    g_assert_cmpstr (named, ==, "hash_block");
    g_assert_true (g_str_has_prefix (bare, "0x"));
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
  g_autofree char *original = run_top (folder, NULL);

  fd_assert_succeeded (pack);
  assert_top_is (zip, NULL, original);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/corpus/symbols", test_symbols);
  g_test_add_func ("/corpus/symbols-for-one-side", test_symbols_for_one_side);
  g_test_add_func ("/corpus/zipped-ctf", test_zipped_ctf);
  g_test_add_func ("/corpus/every-trace", test_every_trace);
  return g_test_run ();
}
