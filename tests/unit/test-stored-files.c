/* The .flametrace and .flamediff formats. */

#include "base/fd-error.h"
#include "library/fd-library-entry.h"
#include "library/fd-library.h"
#include "open/fd-open.h"
#include "store/fd-column.h"
#include "store/fd-comparison-file.h"
#include "store/fd-original.h"
#include "store/fd-trace-file.h"
#include "support/fd-test.h"

#include <glib/gstdio.h>
#include <zstd.h>

#define PERF_SCRIPT                                                                                          \
  "app 7/8 1.000000: 1000 cpu-clock:\n"                                                                      \
  "\t1234 [unknown] (/gone/app)\n"                                                                           \
  "\t5678 main (/gone/app)\n\n"

static FdTrace *
load (const char *path)
{
  g_autoptr (GError) error = NULL;
  FdTrace *trace = fd_trace_open_path (path, &(FdOpenOptions){ 0 }, &error);

  g_assert_no_error (error);
  return trace;
}

static char *
save (const FdTrace *trace)
{
  g_autoptr (GError) error = NULL;
  char *path = fd_test_scratch ("saved.flametrace");

  fd_document_save (&(FdDocument){ .traces = { (FdTrace *) trace } }, path, &error);
  g_assert_no_error (error);
  return path;
}

static char *
save_text (const char *text)
{
  g_autofree char *source = fd_test_write ("source.txt", text, -1);
  g_autoptr (FdTrace) trace = load (source);

  return save (trace);
}

/* Rewrites one entry of a zip, with a right checksum, as someone else's tool might. */

typedef struct {
  FdArchiveWriter *writer;
  const char *entry;
  void (*edit) (GString *content, gconstpointer data);
  gconstpointer data;
} Rewrite;

static gboolean
rewrite_entry (const char *name, GBytes *content, gpointer data, GError **error)
{
  const Rewrite *job = data;
  GString *text = g_string_new_len (g_bytes_get_data (content, NULL), (gssize) g_bytes_get_size (content));

  if (g_str_equal (name, job->entry))
    job->edit (text, job->data);

  g_autoptr (GBytes) edited = g_string_free_to_bytes (text);
  if (!g_str_equal (name, "mimetype"))
    fd_archive_writer_add (job->writer, "", name, edited);
  return TRUE;
}

static void
rewrite (const char *from, const char *to, Rewrite job)
{
  g_autoptr (FdArchive) archive = fd_archive_open (from, NULL);
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  g_autoptr (FdArchiveWriter) writer = job.writer =
      fd_archive_writer_new (out, fd_archive_get_kind (archive));

  g_assert_true (fd_archive_foreach (archive, "", rewrite_entry, &job, NULL));
  g_assert_true (fd_archive_writer_finish (writer, NULL));
  g_assert_true (g_file_set_contents (
      to, g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (out)),
      (gssize) g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (out)), NULL));
}

static void
replace_text (GString *content, gconstpointer data)
{
  const char *const *texts = data;

  g_assert_cmpuint (g_string_replace (content, texts[0], texts[1], 0), >, 0);
}

static void
edit (const char *path, const char *entry, const char *old, const char *new)
{
  rewrite (path, path, (Rewrite){ NULL, entry, replace_text, (const char *[]){ old, new } });
}

static void
assert_refused (const char *path, const char *part)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (fd_document_open_path (path, &(FdOpenOptions){ 0 }, &error));
  fd_assert_contains (error->message, part);
}

static FdId
add_random_location (FdBuilder *builder, GRand *rand)
{
  const char *const names[] = { "main", "λ \"x\"", "a\nb", "" };
  FdFunctionInfo info = { fd_span (names[g_rand_int_range (rand, 0, 3)]),
                          fd_span (names[g_rand_int_range (rand, 0, 4)]),
                          fd_span (names[g_rand_int_range (rand, 0, 4)]),
                          fd_span (names[g_rand_int_range (rand, 0, 4)]),
                          (FdFunctionKind) g_rand_int_range (rand, 0, FD_FUNCTION_LABEL + 1) };
  FdId mapping = fd_builder_mapping (builder, fd_span ("/lib/x.so"), fd_span ("ab12"), g_rand_int (rand),
                                     G_MAXUINT64, 7);

  return fd_builder_location (builder, &(FdLocation){ G_MAXUINT64 - g_rand_int (rand),
                                                      fd_builder_function (builder, &info),
                                                      g_rand_boolean (rand) ? mapping : FD_NONE,
                                                      g_rand_int (rand), g_rand_boolean (rand) });
}

/* Uses every field of a profile. */
static FdTrace *
make_random_trace (guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (FdBuilder) builder = fd_builder_new ("folded", NULL);
  FdId stacks[20] = { FD_ROOT };

  fd_builder_metric (builder, fd_span ("memory"), FD_UNIT_BYTES, FD_MEASURE_SUMMED);
  fd_builder_metric (builder, fd_span ("calls"), FD_UNIT_COUNT, FD_MEASURE_EXACT);
  fd_builder_set_default_metric (builder, 1);
  fd_builder_set_sample_count (builder, 0, 0.1);
  for (gint32 i = 1; i < (gint32) G_N_ELEMENTS (stacks); i++) {
    FdId location = add_random_location (builder, rand);
    FdId thread = fd_builder_thread (builder, -(i % 2), i % 3);

    stacks[i] = fd_builder_push (builder, stacks[g_rand_int_range (rand, 0, i)], location);

    FdId sample =
        fd_builder_add_sample (builder, stacks[i], thread, seed & 1 ? (gint64) i << 54 : FD_NO_TIME);
    fd_builder_name_thread (builder, thread, fd_span ("worker"));
    fd_builder_add_weight (builder, sample, 0, g_rand_double_range (rand, -1, 9));
    fd_builder_add_weight (builder, sample, 1, i);
    if ((seed & 3) == 3)
      fd_builder_set_duration (builder, sample, i);
    if (seed & 4)
      fd_builder_add_cost (builder, &(FdCost){ location, i % 2 ? 0 : FD_NONE, i, i % 3 == 0 },
                           (double[]){ 0.5, i });
  }
  fd_builder_name_process (builder, -1, fd_span ("server"));
  fd_builder_warn (builder, "Odd \x1f text.");
  if (seed & 4)
    fd_builder_mark_estimated (builder);
  if (seed & 8)
    fd_builder_mark_pair (builder);
  else
    fd_builder_calls_metric (builder);

  g_autoptr (FdProfile) profile = fd_builder_finish (builder, NULL);
  FdTrace *trace = fd_trace_new ("random");
  fd_trace_add_run (trace, profile);
  return trace;
}

#define SAME(field) g_assert_true (a->field == b->field)
#define SAME_TEXT(field) g_assert_cmpstr (a->field, ==, b->field)
#define SAME_ARRAY(field, n)                                                                                 \
  g_assert_true (a->n == b->n && are_same (a->field, b->field, a->n * sizeof *a->field))

static gboolean
are_same (const void *a, const void *b, gsize size)
{
  return size == 0 || (a && b ? memcmp (a, b, size) == 0 : a == b);
}

static void
assert_same_code (const FdProfile *a, const FdProfile *b)
{
  SAME (n_functions);
  for (FdId i = 0; i < a->n_functions; i++) {
    SAME_TEXT (functions[i].name);
    SAME_TEXT (functions[i].mangled);
    SAME_TEXT (functions[i].library);
    SAME_TEXT (functions[i].file);
    SAME (functions[i].kind);
  }
  SAME (n_mappings);
  for (FdId i = 0; i < a->n_mappings; i++) {
    SAME_TEXT (mappings[i].path);
    SAME_TEXT (mappings[i].build_id);
    SAME (mappings[i].start);
    SAME (mappings[i].end);
    SAME (mappings[i].offset);
  }
  SAME_ARRAY (locations, n_locations);
}

static void
assert_same_samples (const FdProfile *a, const FdProfile *b)
{
  SAME_ARRAY (stacks.parent, stacks.n);
  SAME_ARRAY (stacks.location, stacks.n);
  SAME_ARRAY (samples.stack, samples.n);
  SAME_ARRAY (samples.thread, samples.n);
  SAME_ARRAY (samples.time, samples.n);
  SAME_ARRAY (samples.duration, samples.n);
  SAME (n_costs);
  for (FdId i = 0; i < a->n_costs; i++) {
    SAME (costs[i].location);
    SAME (costs[i].callee);
    SAME (costs[i].calls);
    SAME (costs[i].nested);
  }
}

static void
assert_same_description (const FdProfile *a, const FdProfile *b)
{
  SAME (n_metrics);
  for (FdId i = 0; i < a->n_metrics; i++) {
    SAME_TEXT (metrics[i].name);
    SAME (metrics[i].unit);
    SAME (metrics[i].measure);
    SAME (metrics[i].total);
    SAME (metrics[i].n_samples);
    SAME_ARRAY (metrics[i].weights, samples.n);
    SAME_ARRAY (metrics[i].costs, n_costs);
  }
  SAME (n_threads);
  for (FdId i = 0; i < a->n_threads; i++) {
    SAME (threads[i].pid);
    SAME (threads[i].tid);
    SAME_TEXT (threads[i].name);
    SAME_TEXT (threads[i].process);
  }
  SAME_TEXT (format);
  SAME_TEXT (warnings->pdata[0]);
  SAME (start_time);
  SAME (end_time);
  SAME (default_metric);
  SAME (calls_metric);
  SAME (is_estimated);
  SAME (is_pair);
  SAME (column);
}

static void
test_round_trip (void)
{
  for (guint32 seed = 0; seed < 16; seed++) {
    g_autoptr (FdTrace) whole = make_random_trace (seed);
    g_autoptr (FdTrace) trace = seed == 9 ? fd_trace_new_side (whole, FD_BEFORE) : fd_trace_ref (whole);
    g_autofree char *path = save (trace);
    g_autoptr (FdTrace) again = load (path);
    g_autofree char *hash = fd_trace_compute_hash (again);

    assert_same_code (fd_trace_get_run (trace, 0), fd_trace_get_run (again, 0));
    assert_same_samples (fd_trace_get_run (trace, 0), fd_trace_get_run (again, 0));
    assert_same_description (fd_trace_get_run (trace, 0), fd_trace_get_run (again, 0));
    g_assert_cmpstr (hash, ==, again->hash);
  }
}

static void
test_description (void)
{
  g_autoptr (FdTrace) a = fd_test_read ("a 1\n");

  a->provenance.notes = g_strdup ("Two\nlines \"…\"");
  a->provenance.origin = g_strdup ("/somewhere/x");
  a->provenance.commit = g_strdup ("abc");
  a->provenance.folder = g_strdup ("/somewhere");
  a->provenance.command = g_strsplit ("./run,,a b", ",", -1);
  a->provenance.date = 1700000000123457;
  fd_trace_add_result (a, &(FdBenchmarkResult){ (char *) "timeNs", 0.1, 2, 3e10 });

  g_autofree char *path = save (a);
  g_autoptr (FdTrace) b = load (path);
  SAME_TEXT (provenance.notes);
  SAME_TEXT (provenance.origin);
  SAME_TEXT (provenance.commit);
  SAME_TEXT (provenance.folder);
  SAME (provenance.date);
  g_assert_cmpstrv (a->provenance.command, b->provenance.command);
  g_assert_cmpfloat (g_array_index (b->results, FdBenchmarkResult, 0).minimum, ==, 0.1);
  g_assert_cmpfloat (g_array_index (b->results, FdBenchmarkResult, 0).maximum, ==, 3e10);
}

static void
test_newer_version (void)
{
  g_autofree char *path = save_text ("a 1\n");

  edit (path, "manifest.json", "\"version\" : 1", "\"version\" : 2");
  assert_refused (path, "saved.flametrace: it was saved by a newer Flamediff, in format version 2");
}

static void
test_optional_columns (void)
{
  g_autofree char *path = save_text ("a;b 1\n");

  edit (path, "runs/0/profile.json", "\"functions.file\"", "\"functions.from-the-future\"");
  edit (path, "manifest.json", "\"version\" : 1", "\"version\" : 1, \"future\": [{}]");

  g_autoptr (FdTrace) trace = load (path);
  fd_assert_folds_to (trace, NULL, "a;b 1\n");
  g_assert_cmpstr (fd_trace_get_run (trace, 0)->functions[0].file, ==, "");
}

/* The saved run differs from its original in a weight, as if its reader had been at fault. */
static char *
save_misread_and_named (void)
{
  g_autofree char *source = fd_test_write ("source.txt", PERF_SCRIPT, -1);
  g_autoptr (FdTrace) trace = load (source);
  g_autoptr (FdBuilder) builder = fd_builder_new_from_profile (fd_trace_get_run (trace, 0));
  const FdProfile *run = fd_trace_get_run (trace, 0);
  FdId unnamed = run->stacks.location[run->samples.stack[0]];

  fd_builder_name_location (builder, unnamed,
                            fd_builder_function (builder, &(FdFunctionInfo){ .name = fd_span ("work") }), 3);
  fd_builder_add_inlined (builder, unnamed,
                          fd_builder_function (builder, &(FdFunctionInfo){ .name = fd_span ("inner") }), 4);
  fd_builder_add_weight (builder, 0, 0, 1);
  g_ptr_array_set_size (trace->runs, 0);
  g_ptr_array_add (trace->runs, fd_builder_finish (builder, NULL));
  return save (trace);
}

static void
test_newer_reader (void)
{
  g_autofree char *path = save_misread_and_named ();
  g_autoptr (FdTrace) as_saved = load (path);

  edit (path, "manifest.json", "\"reader\" : ", "\"reader\" : -");

  g_autoptr (FdTrace) read_again = load (path);
  fd_assert_folds_to (as_saved, NULL, "main;work;inner 1001\n");
  fd_assert_folds_to (read_again, NULL, "main;work;inner 1000\n");
  g_assert_cmpuint (fd_trace_get_run (read_again, 0)->warnings->len, ==, 0);
}

static void
test_rewritten_source (void)
{
  g_autofree char *source = fd_test_write ("source.txt", "old 1\n", -1);
  g_autoptr (FdTrace) trace = load (source);
  g_autofree char *rewritten = fd_test_write ("source.txt", "newer 2\n", -1);
  g_autofree char *path = save (trace);
  g_autoptr (FdTrace) again = load (path);

  fd_assert_folds_to (again, NULL, "old 1\n");
  g_assert_null (fd_trace_get_original (again, 0));
}

static void
test_original_names (void)
{
  const char *const names[] = { "\"../source.txt\"", "\"/tmp/source.txt\"", "\"a/../../b\"", "\"\"",
                                "\".\"" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *path = save_text ("a 1\n");

    edit (path, "manifest.json", "\"source.txt\"", names[i]);
    assert_refused (path, "“originals” is missing or not valid");
  }
}

static void
test_false_header (void)
{
  const char *const lies[][3] = {
    { "\"samples\" : 2", "\"samples\" : 499999999", "damaged" },
    { "\"samples\" : 2", "\"samples\" : -5", "damaged" },
    { "\"threads\" : 1", "\"threads\" : 0", "“samples”" },
    { "\"default_metric\" : 0", "\"default_metric\" : 1", "“metrics”" },
    { "\"pair\" : false", "\"pair\" : true", "“metrics”" },
    { "\"count\"", "\"furlongs\"", "profile.json" },
    { "\"warnings\"",
      "\"deep\": [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]], \"warnings\"",
      "profile.json" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lies); i++) {
    g_autofree char *path = save_text ("a 1\nb 2\n");

    edit (path, "runs/0/profile.json", lies[i][0], lies[i][1]);
    assert_refused (path, lies[i][2]);
  }
}

static void
damage_column (GString *content, gconstpointer rand)
{
  char plain[4096];
  gsize size = ZSTD_decompress (plain, sizeof plain, content->str, content->len);

  g_assert_false (ZSTD_isError (size));
  plain[g_rand_int_range ((GRand *) rand, 0, (gint32) size)] = (char) g_rand_int ((GRand *) rand);

  g_autoptr (GBytes) bytes = g_bytes_new (plain, size);
  g_autoptr (GBytes) packed = fd_column_compress (bytes);
  g_string_append_len (g_string_truncate (content, 0), g_bytes_get_data (packed, NULL),
                       (gssize) g_bytes_get_size (packed));
}

static gboolean
list_column (const char *name, GBytes *content, gpointer names, GError **error)
{
  if (g_str_has_suffix (name, ".zst"))
    g_ptr_array_add (names, g_strdup (name));
  return TRUE;
}

/* Whatever is accepted must be safe to analyze. */
static void
test_damaged_columns (void)
{
  g_autoptr (FdTrace) trace = make_random_trace (7);
  g_autofree char *path = save (trace);
  g_autofree char *damaged = fd_test_scratch ("damaged.flametrace");
  g_autoptr (FdArchive) archive = fd_archive_open (path, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  guint n_refused = 0;

  fd_archive_foreach (archive, "", list_column, names, NULL);
  for (guint i = 0; i < 10 * names->len; i++) {
    rewrite (path, damaged, (Rewrite){ NULL, names->pdata[i % names->len], damage_column, rand });

    g_autoptr (GError) error = NULL;
    g_autoptr (FdTrace) read = fd_trace_open_path (damaged, &(FdOpenOptions){ 0 }, &error);
    g_autoptr (FdAnalysis) analysis = read ? fd_test_analyse (read, NULL, NULL) : NULL;
    g_autoptr (FdFunctionTable) table = read ? fd_function_table_new (analysis) : NULL;

    g_assert_true (table || g_error_matches (error, FD_ERROR, FD_ERROR_DAMAGED));
    n_refused += read == NULL;
  }
  g_assert_cmpuint (n_refused, >, names->len);
}

/* A flipped or lost byte gives an error or the right values, never wrong ones. */
static void
test_damaged_bytes (void)
{
  g_autofree char *path = save_text ("a;b 3\nc 4\n");
  g_autofree char *bytes = NULL;
  gsize size = 0;

  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  for (gsize at = 128; at < size; at += 13) {
    g_autofree char *cut = fd_test_write ("cut", bytes, (gssize) at);

    bytes[at] ^= 0x11;

    g_autofree char *flipped = fd_test_write ("flipped", bytes, (gssize) size);
    g_autoptr (FdTrace) trace = fd_trace_open_path (flipped, &(FdOpenOptions){ 0 }, NULL);

    if (trace)
      fd_assert_folds_to (trace, NULL, "a;b 3\nc 4\n");
    assert_refused (cut, "cut short");
    bytes[at] ^= 0x11;
  }
}

static void
test_comparison_tells_namesakes_apart (void)
{
  g_autoptr (FdDocument) document = fd_document_new ();

  document->traces[FD_BEFORE] = fd_test_read ("a 1\n");
  document->traces[FD_AFTER] = fd_test_read ("a 2\n");
  document->traces[FD_BEFORE]->provenance.origin = g_strdup ("/nowhere/old/test");
  document->traces[FD_AFTER]->provenance.origin = g_strdup ("/nowhere/new/test");

  g_autofree char *name = fd_library_save_comparison (document, NULL, FD_SAVE_REFUSE, NULL, NULL);
  g_assert_cmpstr (name, ==, "diff_old_test_new_test");

  g_autoptr (FdDocument) again = fd_document_open_path (name, &(FdOpenOptions){ 0 }, NULL);
  g_assert_cmpstr (again->traces[FD_BEFORE]->name, ==, "old/test");
  g_assert_cmpstr (again->traces[FD_AFTER]->name, ==, "new/test");
}

static void
test_asked_default_wins_over_saved (void)
{
  g_autoptr (FdRequest) given = fd_request_new ();
  g_autoptr (FdQuery) query = fd_test_query ("--scale=2 --group=thread --hide=a");
  g_autoptr (FdQuery) expected = fd_test_query ("--group=thread --hide=a --drop=b");
  g_autoptr (FdViewState) view = fd_view_state_new ();

  view->view = FD_VIEW_BEFORE;
  view->root_at_bottom = TRUE;
  g_assert_true (fd_request_set_query (given, "scale", "auto", NULL));
  g_assert_true (fd_request_set_query (given, "drop", "b", NULL));
  g_assert_true (fd_request_set_view (given, "view", "diff", NULL));

  g_autoptr (GVariant) sent = g_variant_ref_sink (fd_request_to_variant (given));
  g_autoptr (FdRequest) request = fd_request_new_from_variant (sent);
  fd_request_apply (request, query, view);
  g_assert_true (fd_query_equal (query, expected));
  g_assert_cmpint (view->view, ==, FD_VIEW_DIFF);
  g_assert_true (view->root_at_bottom);
}

static void
test_comparison_names_no_file (void)
{
  g_autoptr (FdDocument) document = fd_document_new ();
  g_autofree char *path = fd_test_scratch ("both.flamediff");

  document->traces[FD_BEFORE] = fd_test_read ("a 1\n");
  document->traces[FD_AFTER] = fd_test_read ("a 2\n");
  fd_query_set (document->query, "hide", "x", NULL);
  fd_query_set (document->query, "bottom-up", NULL, NULL);
  g_assert_true (fd_document_save (document, path, NULL));
  edit (path, "manifest.json", "\"hide\"", "\"before-symbols\"");

  g_autoptr (FdDocument) again = fd_document_open_path (path, &(FdOpenOptions){ 0 }, NULL);
  g_assert_null (again->query->sides[FD_BEFORE].symbols);
  g_assert_true (again->query->bottom_up);
}

/* These two files were written by version 1, and must open for ever. */
static void
test_version_1_trace (void)
{
  g_autofree char *path = fd_test_fixture ("version-1.flametrace");
  g_autofree char *folder = fd_test_scratch ("originals");
  g_autoptr (FdTrace) trace = load (path);
  g_auto (GStrv) originals = fd_trace_unpack_originals (trace, folder, NULL, NULL);
  g_autoptr (FdTrace) first = load (originals[0]);

  fd_assert_folds_to (trace, NULL, "main;parse 3000\nmain;render 1000\n");
  fd_assert_folds_to (trace, "--thread=worker", "main;render 1000\n");
  fd_assert_folds_to (trace, "--to=1ms", "main;parse 3000\n");
  fd_assert_folds_to (first, NULL, "main;parse 2000\nmain;render 1000\n");
  g_assert_cmpuint (g_strv_length (originals), ==, 2);
  g_assert_cmpstr (trace->provenance.notes, ==, "Two runs");
}

static void
test_version_1_comparison (void)
{
  g_autofree char *path = fd_test_fixture ("version-1.flamediff");
  g_autoptr (FdRequest) request = fd_request_new ();
  g_autoptr (FdQuery) expected = fd_test_query ("--scale=total --hide=render --bottom-up");

  fd_request_add_path (request, FD_BEFORE, path);
  fd_query_set (request->query, "scale", "total", NULL);
  fd_query_set (request->query, "bottom-up", NULL, NULL);

  g_autoptr (FdDocument) document = fd_document_open (request, NULL, NULL);
  fd_assert_folds_to (document->traces[FD_BEFORE], NULL, "main;parse 2000\nmain;render 1000\n");
  fd_assert_folds_to (document->traces[FD_AFTER], NULL, "main;parse 4000\nmain;render 1000\n");
  g_assert_true (fd_query_equal (document->query, expected));
  g_assert_cmpint (document->view->view, ==, FD_VIEW_SIDE_BY_SIDE);
  g_assert_cmpstr (document->view->search, ==, "parse");
}

static void
test_tally_knows_its_metric (void)
{
  g_autoptr (FdDocument) document = fd_document_new ();
  g_autofree char *path = fd_test_scratch ("both.flamediff");

  document->traces[FD_BEFORE] = fd_test_read ("a 1\n");
  document->traces[FD_AFTER] = fd_test_read ("a 2\n");
  g_assert_true (fd_document_save (document, path, NULL));
  for (gboolean is_cost = TRUE; is_cost >= FALSE; is_cost--) {
    g_assert_true (
        fd_comparison_file_update (path, document->query, document->view,
                                   &(FdFindingCounts){ .slower = 2, .faster = 1, .is_cost = is_cost }, NULL));

    g_autoptr (FdLibraryEntry) entry = fd_library_entry_read (FD_STORED_COMPARISON, path);
    g_assert_cmpuint (entry->counts.slower, ==, 2);
    g_assert_cmpint (entry->counts.is_cost, ==, is_cost);
  }
}

static void
test_keeps_a_cut (void)
{
  g_autofree char *path = save_text ("a;b 1\na;c 2\na;");
  g_autoptr (FdTrace) saved = load (path);
  g_autoptr (FdBuilder) builder = fd_builder_new_from_profile (fd_trace_get_run (saved, 0));
  g_autoptr (FdTrace) copy = fd_test_finish (builder);

  g_assert_true (fd_trace_get_run (copy, 0)->is_cut_short);

  /* As the first release saved it. */
  edit (path, "runs/0/profile.json", "cut_short", "unknown");
  g_autoptr (FdTrace) old = load (path);
  g_assert_true (fd_trace_get_run (old, 0)->is_cut_short);
}

static void
test_keeps_lost_samples (void)
{
  g_autofree char *path =
      save_text ("a 1 1.2: 1 cycles:\n\t10 f (/a)\n\na 1 1.3: PERF_RECORD_LOST lost 12\n");
  g_autoptr (FdTrace) saved = load (path);
  g_autoptr (FdBuilder) builder = fd_builder_new_from_profile (fd_trace_get_run (saved, 0));
  g_autoptr (FdTrace) copy = fd_test_finish (builder);

  g_assert_cmpfloat (fd_trace_get_run (copy, 0)->n_lost_samples, ==, 12);

  /* As the first release saved it. */
  edit (path, "runs/0/profile.json", "lost_samples", "unknown");
  g_autoptr (FdTrace) old = load (path);
  g_assert_cmpfloat (fd_trace_get_run (old, 0)->n_lost_samples, ==, 12);
}

static void
test_joins_kinds_of_core (void)
{
  g_autofree char *path = save_text ("a 1 1.0: 1 one:\n\t10 f (/a)\n\na 1 1.1: 20 two:\n\t10 f (/a)\n\n");

  /* As the first release named them. */
  edit (path, "runs/0/profile.json", "\"one\"", "\"cpu_atom/cycles:Pu\"");
  edit (path, "runs/0/profile.json", "\"two\"", "\"cpu_core/cycles:Pu\"");

  g_autoptr (FdTrace) trace = load (path);
  fd_assert_folds_to (trace, NULL, "f 21\n");
  fd_assert_folds_to (trace, "--metric=cpu_core/cycles:Pu", "f 20\n");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/stored/round-trip", test_round_trip);
  g_test_add_func ("/stored/description", test_description);
  g_test_add_func ("/stored/newer-version", test_newer_version);
  g_test_add_func ("/stored/optional-columns", test_optional_columns);
  g_test_add_func ("/stored/newer-reader", test_newer_reader);
  g_test_add_func ("/stored/rewritten-source", test_rewritten_source);
  g_test_add_func ("/stored/original-names", test_original_names);
  g_test_add_func ("/stored/false-header", test_false_header);
  g_test_add_func ("/stored/damaged-columns", test_damaged_columns);
  g_test_add_func ("/stored/damaged-bytes", test_damaged_bytes);
  g_test_add_func ("/stored/comparison-names-no-file", test_comparison_names_no_file);
  g_test_add_func ("/stored/asked-default-wins-over-saved", test_asked_default_wins_over_saved);
  g_test_add_func ("/stored/comparison-tells-namesakes-apart", test_comparison_tells_namesakes_apart);
  g_test_add_func ("/stored/version-1/trace", test_version_1_trace);
  g_test_add_func ("/stored/version-1/comparison", test_version_1_comparison);
  g_test_add_func ("/stored/tally-knows-its-metric", test_tally_knows_its_metric);
  g_test_add_func ("/stored/keeps-a-cut", test_keeps_a_cut);
  g_test_add_func ("/stored/keeps-lost-samples", test_keeps_lost_samples);
  g_test_add_func ("/stored/joins-kinds-of-core", test_joins_kinds_of_core);
  return g_test_run ();
}
