#include "support/fd-test-findings.h"

#include "analysis/matching/fd-matching.h"

#include <math.h>

#define TAIL_DEGREES 4

double
fd_test_draw_normal (GRand *random)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return radius * cos (2 * G_PI * g_rand_double (random));
}

double
fd_test_draw_heavy_tailed (GRand *random)
{
  double squares = 0;

  for (guint i = 0; i < TAIL_DEGREES; i++)
    squares += pow (fd_test_draw_normal (random), 2);
  return fd_test_draw_normal (random) / sqrt (squares / TAIL_DEGREES);
}

void
fd_test_add_run (FdTrace *trace, const char *text)
{
  g_autoptr (FdTrace) run = fd_test_read (text);

  fd_trace_add_run (trace, fd_trace_get_run (run, 0));
}

FdAnalysis *
fd_test_compare (const char *before, const char *after, const char *flags)
{
  g_autoptr (FdTrace) first = fd_test_read (before);
  g_autoptr (FdTrace) second = fd_test_read (after);

  return fd_test_analyse (first, second, flags);
}

void
fd_assert_findings (const FdAnalysis *analysis, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < analysis->verdict->findings->len; i++) {
    const FdFinding *finding = fd_test_finding (analysis, i);

    g_string_append_printf (text, "%s%c%s", i > 0 ? " " : "", finding->is_slower ? '+' : '-', finding->name);
  }
  g_assert_cmpstr (text->str, ==, expected);
}

void
fd_assert_headline (const FdAnalysis *analysis, const char *expected)
{
  g_autofree char *headline = fd_verdict_dup_headline (analysis->verdict);

  g_assert_cmpstr (headline, ==, expected);
}

void
fd_assert_detail (const FdAnalysis *analysis, const char *expected)
{
  g_autofree char *detail = fd_verdict_dup_detail (analysis->verdict);

  g_assert_cmpstr (detail, ==, expected);
}

FdGateResult
fd_test_gate (const FdAnalysis *analysis, double percent)
{
  g_autofree char *reason = NULL;

  return fd_gate_check (analysis->verdict, percent / 100, &reason);
}

void
fd_assert_matches (const FdAnalysis *analysis, const char *expected)
{
  const GArray *matches = analysis->tree->shape->matches;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < matches->len; i++) {
    const FdMatch *match = &g_array_index (matches, FdMatch, i);

    if (match->kind == FD_MATCH_SPELLING)
      continue;
    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", fd_match_kind_id (match->kind));
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      g_string_append_printf (text, " %s", match->names[side] ? match->names[side] : "-");
  }
  g_assert_cmpstr (text->str, ==, expected);
}
