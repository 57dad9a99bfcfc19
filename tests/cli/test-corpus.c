/* Real traces from beside the checkout. Without them, these tests are skipped. */

#include "store/fd-process-memory.h"
#include "support/fd-test-library.h"
#include "support/fd-test-record.h"

#include <glib/gstdio.h>

/* `metric` is NULL for the default one. */
static JsonObject *
read_top (const char *path, const char *metric)
{
  g_autoptr (FdRun) run =
      fd_run_flamediff ("top", "--json", "-n", "1", path, metric ? "--metric" : NULL, metric);

  fd_assert_succeeded (run);
  return fd_run_parse_json (run);
}

/* All of the JSON after its first key, which is the format. */
static char *
read_values (const char *path, const char *metric)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("top", "--json", path, metric ? "--metric" : NULL, metric);

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "\"functions\"");
  g_assert_true (g_str_has_prefix (run->out, "{\n  \"format\""));
  return g_strdup (strchr (run->out, ','));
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

  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return;
  g_assert_true (g_file_get_contents (path, &content, &length, NULL));
  g_assert_true (g_file_set_contents (plain, content, (gssize) length, NULL));
  copy_sidecar (path);

  g_autoptr (FdRun) gzip = fd_run ("gzip", "-1", "--keep", "--force", plain);
  g_autofree char *original = read_values (path, NULL);
  g_autofree char *renamed = read_values (plain, NULL);
  g_autofree char *unpacked = read_values (gzipped, NULL);

  fd_assert_succeeded (gzip);
  g_assert_cmpstr (renamed, ==, original);
  g_assert_cmpstr (unpacked, ==, original);
}

static void
export_to (const char *path, const char *output)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("export", path, "-o", output);

  fd_assert_succeeded (run);
}

static void
assert_same_when_saved (const char *path)
{
  g_autoptr (JsonObject) top = read_top (path, NULL);
  JsonArray *metrics = json_object_get_array_member (top, "metrics");

  fd_must_run ("export", path, "--originals", "-o", "x.flametrace");
  for (guint i = 0; i < json_array_get_length (metrics); i++) {
    const char *name = json_object_get_string_member (json_array_get_object_element (metrics, i), "name");
    const char *metric = g_str_equal (name, json_object_get_string_member (top, "metric")) ? NULL : name;
    g_autofree char *original = read_values (path, metric);
    g_autofree char *saved = read_values ("x.flametrace", metric);

    g_assert_cmpstr (saved, ==, original);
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
assert_original_comes_back (const char *path)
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
    g_autofree char *original = read_values (path, NULL);
    g_autofree char *values = read_values (folder, NULL);

    g_assert_cmpstr (values, ==, original);
  } else {
    g_autoptr (FdRun) cmp = fd_run ("cmp", path, extracted);

    fd_assert_succeeded (cmp);
  }
}

static void
assert_same_total_in_go (const char *path)
{
  if (!fd_test_needs_program ("go"))
    return;

  g_autoptr (JsonObject) top = read_top (path, NULL);
  gboolean is_bytes = g_str_equal (json_object_get_string_member (top, "unit"), "bytes");

  export_to (path, "x.pb.gz");

  g_autoptr (FdRun) go = fd_run ("go", "tool", "pprof", "-top", "-nodecount=1", "-symbolize=none",
                                 is_bytes ? "-unit=B" : "-unit=ns", "x.pb.gz");
  fd_assert_contains (go->out, "% of ");
  g_assert_cmpfloat_with_epsilon (g_ascii_strtod (strstr (go->out, "% of ") + strlen ("% of "), NULL),
                                  json_object_get_double_member (top, "total"), 1);
}

typedef struct {
  void (*check) (const char *path);
} Check;

static void
test_every_trace (gconstpointer data)
{
  const Check *check = data;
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

    if (g_hash_table_add (seen, g_strdup (path))) {
      g_test_message ("%s", path);
      check->check (path);
    }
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

static const char *
hottest_function (JsonObject *top)
{
  return json_object_get_string_member (
      json_array_get_object_element (json_object_get_array_member (top, "functions"), 0), "name");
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
    g_autoptr (JsonObject) named = read_top ("x.folded", side == FD_BEFORE ? "before" : "after");
    g_autoptr (JsonObject) bare = read_top ("x.folded", side == FD_BEFORE ? "after" : "before");

    fd_assert_succeeded (diff);
    g_assert_cmpstr (hottest_function (named), ==, "hash_block");
    g_assert_true (g_str_has_prefix (hottest_function (bare), "0x"));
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
  g_autofree char *original = read_values (folder, NULL);
  g_autofree char *zipped = read_values (zip, NULL);

  fd_assert_succeeded (pack);
  g_assert_cmpstr (zipped, ==, original);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/corpus/symbols", test_symbols);
  g_test_add_func ("/corpus/symbols-for-one-side", test_symbols_for_one_side);
  g_test_add_func ("/corpus/zipped-ctf", test_zipped_ctf);
  g_test_add_data_func ("/corpus/any-name-and-gzipped", &(Check){ assert_same_in_disguise },
                        test_every_trace);
  g_test_add_data_func ("/corpus/saved", &(Check){ assert_same_when_saved }, test_every_trace);
  g_test_add_data_func ("/corpus/original-comes-back", &(Check){ assert_original_comes_back },
                        test_every_trace);
  g_test_add_data_func ("/corpus/go-reads-the-export", &(Check){ assert_same_total_in_go }, test_every_trace);
  return g_test_run ();
}
