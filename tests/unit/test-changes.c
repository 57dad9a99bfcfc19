/* Real recordings whose change is known: our own, and the shared ones where they are there. */

#include "support/fd-test-findings.h"

#define N_RUNS 5

typedef struct {
  const char *before, *after; /* Folders under fixtures/changes. */
  const char *findings, *matches;
} Scenario;

static const Scenario scenarios[] = {
  { "base", "again", "", "" },
  { "base", "removed", "-validate_encoding", "" },
  { "base", "renamed", "", "renamed update_index store_in_index, renamed hash_field digest_field" },
  { "base", "inlined", "", "inlined parse_timestamp -" },
  { "base", "more-calls", "+check_alerts", "" },
  { "base", "wrapped-slower", "+checksum", "wrapper-added - with_retries" },
  { "cycles-base", "cycles-again", "", "" },
  { "cycles-base", "cycles-slower", "+checksum", "" },
};

/* Each with what was planted in it. */
static const char *const shared_pairs[][2] = {
  { "api-flat-total", "+hmac_rounds" }, /* The faster crc32_update is only a suspect. */
  { "api-shared-utility", "+json_escape" },
  { "api-twice-as-long", "" },
  { "api-wrapper-small-doubled", "+rate_limit" },
  { "ledger-big-regression", "+iban_checksum" },
  { "ledger-more-calls", "+check_overdrafts" },
  { "render-recursion-renamed", "+rt::Bvh::closest" },
  { "render-renamed-only", "" },
  { "site-leaf-slower", "+contentHash site.js" },
};

static FdTrace *
load_own (const char *name)
{
  g_autofree char *folder = fd_test_fixture ("changes");
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return fd_test_load (path);
}

static FdTrace *
load_shared (const char *pairs, const char *name, const char *side)
{
  FdTrace *trace = fd_trace_new (side);

  for (guint r = 1; r <= N_RUNS; r++) {
    g_autofree char *path = g_strdup_printf ("%s/%s/%s-%u.folded.gz", pairs, name, side, r);
    g_autoptr (FdTrace) run = fd_test_load (path);

    fd_trace_add_run (trace, fd_trace_get_run (run, 0));
  }
  return trace;
}

static FdTrace *
take_runs (const FdTrace *trace, guint first, guint count)
{
  FdTrace *part = fd_trace_new_like (trace);

  for (guint r = first; r < first + count; r++)
    fd_trace_add_run (part, fd_trace_get_run (trace, r));
  return part;
}

static void
assert_mirrored (FdTrace *one, FdTrace *other)
{
  g_autoptr (FdAnalysis) forth = fd_test_analyse (one, other, NULL);
  g_autoptr (FdAnalysis) back = fd_test_analyse (other, one, NULL);
  g_autoptr (FdAnalysis) same = fd_test_analyse (other, other, NULL);

  g_assert_cmpfloat_with_epsilon (forth->scale * back->scale, 1, 1e-6);
  g_assert_cmpuint (forth->verdict->findings->len, ==, back->verdict->findings->len);
  for (guint i = 0; i < forth->verdict->findings->len; i++) {
    const FdFinding *finding = fd_test_finding (forth, i);
    const FdFinding *mirror = fd_test_finding (back, i);

    /* Unlike its name, its samples tell a renamed function from either side. */
    g_assert_cmpfloat (finding->samples[FD_BEFORE], ==, mirror->samples[FD_AFTER]);
    g_assert_cmpfloat (finding->samples[FD_AFTER], ==, mirror->samples[FD_BEFORE]);
    g_assert_cmpint (finding->is_slower, !=, mirror->is_slower);
  }
  fd_assert_headline (same, "The sides are the same");
  g_assert_cmpuint (same->verdict->suspects->len, ==, 0);
}

static void
assert_mirrored_for_any_runs (FdTrace *before, FdTrace *after)
{
  for (guint r = 0; r < N_RUNS; r++) {
    g_autoptr (FdTrace) first = take_runs (before, r, 1);
    g_autoptr (FdTrace) second = take_runs (after, r, 1);
    g_autoptr (FdTrace) several = take_runs (after, 0, r + 1);

    assert_mirrored (first, second);
    assert_mirrored (before, several);
  }
}

static void
assert_only_findings_stand_out (const FdAnalysis *analysis)
{
  const FdTreeShape *shape = analysis->tree->shape;
  const GArray *findings = analysis->verdict->findings;

  for (FdId node = 0; analysis->verdict->answer == FD_UNCHANGED && node < shape->n_nodes; node++)
    g_assert_cmpint (fd_analysis_role (analysis, node), ==, FD_ROLE_NOISE);
  for (guint i = 0; i < findings->len; i++) {
    FdId node = fd_locate_finding (analysis->tree, analysis->verdict, fd_test_finding (analysis, i));

    g_assert_cmpint (fd_analysis_role (analysis, node), ==, FD_ROLE_CULPRIT);
  }
}

static void
test_scenario (gconstpointer data)
{
  const Scenario *scenario = data;
  g_autoptr (FdTrace) before = load_own (scenario->before);
  g_autoptr (FdTrace) after = load_own (scenario->after);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);

  fd_assert_findings (analysis, scenario->findings);
  fd_assert_matches (analysis, scenario->matches);
  assert_only_findings_stand_out (analysis);
  assert_mirrored_for_any_runs (before, after);
}

static void
test_shared_pairs (void)
{
  g_autofree char *pairs = fd_test_shared ("pairs");

  for (gsize i = 0; pairs && i < G_N_ELEMENTS (shared_pairs); i++) {
    g_autoptr (FdTrace) base = load_shared (pairs, shared_pairs[i][0], "base");
    g_autoptr (FdTrace) again = load_shared (pairs, shared_pairs[i][0], "again");
    g_autoptr (FdTrace) current = load_shared (pairs, shared_pairs[i][0], "current");
    g_autoptr (FdAnalysis) unchanged = fd_test_analyse (base, again, NULL);
    g_autoptr (FdAnalysis) changed = fd_test_analyse (base, current, NULL);

    g_test_message ("%s", shared_pairs[i][0]);
    fd_assert_findings (unchanged, "");
    fd_assert_findings (changed, shared_pairs[i][1]);
    assert_only_findings_stand_out (unchanged);
    assert_only_findings_stand_out (changed);
    assert_mirrored_for_any_runs (base, current);
  }
}

static FdTrace *
double_stacks_under (const FdTrace *trace, const char *frame)
{
  FdTrace *doubled = fd_trace_new_like (trace);

  for (guint r = 0; r < trace->runs->len; r++) {
    g_autoptr (FdTrace) run = take_runs (trace, r, 1);
    g_autoptr (FdAnalysis) analysis = fd_test_analyse (run, NULL, NULL);
    g_autofree char *folded = fd_test_fold (analysis, FD_BEFORE);
    g_auto (GStrv) lines = g_strsplit (folded, "\n", -1);
    g_autoptr (GString) text = g_string_new (folded);

    for (GStrv line = lines; *line; line++)
      if (strstr (*line, frame))
        g_string_append_printf (text, "%s\n", *line);
    fd_test_add_run (doubled, text->str);
  }
  return doubled;
}

static void
assert_step_is_blamed (FdTrace *before, const FdTrace *unchanged)
{
  g_autoptr (FdTrace) after = double_stacks_under (unchanged, ";sqlite3_step");
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);
  g_autofree char *headline = fd_verdict_dup_headline (analysis->verdict);

  fd_assert_contains (headline, "× as long: sqlite3");
  g_assert_true (fd_test_finding (analysis, 0)->is_slower);
  g_assert_cmpfloat (fd_test_finding (analysis, 0)->share, >, 0.6);
  g_assert_cmpfloat_with_epsilon (analysis->scale, 1, 0.2);
}

/* 87% of these runs are under sqlite3_step, so doubling it looks much like a run that is twice as long. */
static void
test_most_of_a_ledger_run (void)
{
  g_autofree char *pairs = fd_test_shared ("pairs");

  if (pairs == NULL)
    return;

  g_autoptr (FdTrace) base = load_shared (pairs, "ledger-more-calls", "base");
  g_autoptr (FdTrace) again = load_shared (pairs, "ledger-more-calls", "again");
  g_autoptr (FdTrace) one = take_runs (base, 0, 1);

  assert_step_is_blamed (base, base);
  assert_step_is_blamed (base, again);
  assert_step_is_blamed (one, one);
}

/* It has few functions, and most of them changed. */
static void
test_microbenchmark (void)
{
  g_autofree char *first = fd_test_shared (
      "corpus/microbenchmark/before/ListBenchmark_sortAndLayout-stackSampling-2026-01-15-10-00-00.trace");
  g_autofree char *second = fd_test_shared (
      "corpus/microbenchmark/after/ListBenchmark_sortAndLayout-stackSampling-2026-01-15-10-05-00.trace");

  if (first == NULL || second == NULL)
    return;

  g_autoptr (FdTrace) before = fd_test_load (first);
  g_autoptr (FdTrace) after = fd_test_load (second);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);

  fd_assert_findings (analysis, "-insertion_sort +glyph_width +merge_sort");
  g_assert_cmpstr (fd_test_finding (analysis, 1)->why, ==, "Its own code, or more calls by measure_text");
  g_assert_cmpfloat_with_epsilon (analysis->scale, 1, 0.05);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (scenarios); i++) {
    g_autofree char *path = g_strconcat ("/changes/", scenarios[i].after, NULL);

    g_test_add_data_func (path, &scenarios[i], test_scenario);
  }
  g_test_add_func ("/changes/shared-pairs", test_shared_pairs);
  g_test_add_func ("/changes/most-of-a-ledger-run", test_most_of_a_ledger_run);
  g_test_add_func ("/changes/microbenchmark", test_microbenchmark);
  return g_test_run ();
}
