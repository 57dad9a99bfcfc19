/* Reports what changed in a comparison to people, as plain text or as Markdown. */

#include "export/fd-report.h"

#include "analysis/functions/fd-function-table.h"
#include "analysis/matching/fd-matching.h"
#include "base/fd-text.h"
#include "export/fd-redactor.h"
#include "export/fd-text-table.h"
#include "model/fd-short-name.h"
#include "open/fd-microbenchmark.h"
#include "render/fd-captions.h"
#include "verdict/fd-verdict-words.h"

#include <glib/gi18n.h>
#include <math.h>

/* JSON has all matches and whole names. With its template arguments, one name can fill a screen. */
#define MOST_MATCHES 10
#define LONGEST_NAME 120

#define DIFFERENCES_HEADING N_ ("Largest differences in self cost, which may be noise")
#define MOST_DIFFERENCES 3U
#define LEAST_DIFFERENCE 0.02 /* Of Before's total. */

/* As in "499 ms cpu-clock, mean of 5 runs". */
static char *
format_total (const FdAnalysis *analysis, FdSide side)
{
  const FdMetric *metric = analysis->metrics[side];
  const FdVerdict *verdict = analysis->verdict;
  guint n_runs = verdict->n_used[side];
  g_autoptr (GArray) totals = fd_verdict_list_used_totals (verdict);
  g_autofree char *total = fd_format_value (verdict->totals[side], metric->unit);
  g_autofree char *runs = fd_verdict_format_runs (verdict, &g_array_index (totals, double, 0), side);

  if (n_runs == 1)
    return g_strdup_printf (_ ("%s %s, one run"), total, metric->name);
  return g_strdup_printf (ngettext ("%s %s, mean of %u run (%s)", "%s %s, mean of %u runs (%s)", n_runs),
                          total, metric->name, n_runs, runs);
}

static double
size_of_change (const FdFunctionRow *row)
{
  return fabs (row->self[FD_AFTER] - row->self[FD_BEFORE]);
}

static int
compare_changes (gconstpointer first, gconstpointer second)
{
  return (size_of_change (first) < size_of_change (second)) -
         (size_of_change (first) > size_of_change (second));
}

static gboolean
is_inconclusive (const FdAnalysis *analysis)
{
  const FdVerdict *verdict = analysis->verdict;

  return verdict->findings->len + verdict->suspects->len == 0 && !analysis->by_share &&
         (verdict->doubt == FD_DOUBT_TOO_FEW_SAMPLES || verdict->doubt == FD_DOUBT_TOO_FEW_RUNS);
}

static char *
describe_difference (const FdAnalysis *analysis, const FdFunctionRow *row)
{
  FdUnit unit = analysis->metrics[FD_BEFORE]->unit;
  g_autofree char *name =
      fd_fit_name (fd_function_index_get_name (analysis->tree->shape->index, row->function), LONGEST_NAME);
  g_autofree char *before = fd_format_value (row->self[FD_BEFORE], unit);
  g_autofree char *after = fd_format_value (row->self[FD_AFTER], unit);

  return g_strdup_printf ("%s: %s → %s", name, before, after);
}

/* Where too few samples or runs gave no finding: a line for each of the largest raw differences. */
static GPtrArray *
list_differences (const FdAnalysis *analysis)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  if (!is_inconclusive (analysis))
    return lines;

  g_autoptr (FdFunctionTable) table = fd_function_table_new (analysis);
  g_autoptr (GArray) rows = g_array_copy (table->rows);

  g_array_sort (rows, compare_changes);
  for (guint i = 0; i < MIN (rows->len, MOST_DIFFERENCES); i++) {
    const FdFunctionRow *row = &g_array_index (rows, FdFunctionRow, i);

    if (size_of_change (row) > LEAST_DIFFERENCE * analysis->verdict->totals[FD_BEFORE])
      g_ptr_array_add (lines, describe_difference (analysis, row));
  }
  return lines;
}

/* What was chosen, which a saved comparison brings along unasked; and then the benchmark's own results. */
static GStrv
list_circumstances (const FdAnalysis *analysis, const FdQuery *query)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  g_autofree char *shape = fd_describe_shape (query);
  g_auto (GStrv) results = fd_describe_results (analysis->traces[FD_BEFORE], analysis->traces[FD_AFTER]);

  if (shape)
    g_strv_builder_add (lines, shape);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_autofree char *part = fd_describe_part (analysis, side, FALSE);

    if (part)
      g_strv_builder_add (lines, part);
  }
  g_strv_builder_addv (lines, (const char **) results);
  return g_strv_builder_end (lines);
}

/* Plain text */

#define INDENT "  "

static void
add_sides (GString *out, const FdAnalysis *analysis)
{
  g_autoptr (FdTextTable) table = fd_text_table_new ("lll");
  g_auto (GStrv) circumstances = list_circumstances (analysis, analysis->query);

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    fd_text_table_add (table, side == FD_BEFORE ? _ ("Before") : _ ("After"));
    fd_text_table_add (table, analysis->names[side]);
    fd_text_table_take (table, format_total (analysis, side));
  }
  g_string_append_c (out, '\n');
  fd_text_table_append (table, out);
  for (GStrv line = circumstances; *line; line++)
    fd_text_add_line (out, "", *line);
}

static void
add_differences (GString *out, const FdAnalysis *analysis)
{
  g_autoptr (GPtrArray) lines = list_differences (analysis);

  if (lines->len > 0)
    g_string_append_printf (out, "\n%s:\n", _ (DIFFERENCES_HEADING));
  for (guint i = 0; i < lines->len; i++)
    fd_text_add_line (out, INDENT, (char *) g_ptr_array_index (lines, i));
}

static void
add_runs (GString *out, const FdAnalysis *analysis, const double *values)
{
  g_autofree char *before = fd_verdict_format_runs (analysis->verdict, values, FD_BEFORE);
  g_autofree char *after = fd_verdict_format_runs (analysis->verdict, values, FD_AFTER);
  g_autofree char *line = g_strdup_printf (_ ("Runs: %s → %s"), before, after);

  fd_text_add_line (out, INDENT, line);
}

static void
add_finding (GString *out, const FdAnalysis *analysis, const FdFinding *finding, const char *mark)
{
  FdUnit unit = analysis->metrics[FD_BEFORE]->unit;
  g_autofree char *name = fd_name_in_heading (&analysis->verdict->code[finding->function], LONGEST_NAME);
  g_autofree char *values = fd_finding_format_values (finding, unit);
  g_autofree char *growth = fd_finding_format_growth (finding);
  g_autofree char *share = fd_finding_format_share (finding);
  g_autofree char *evidence = fd_finding_format_evidence (finding, unit);
  g_autofree char *why = g_strconcat (finding->why, ".", NULL);
  g_autofree char *title = g_strdup_printf (_ ("%s: %s (%s), %s of the total"), name, values, growth, share);

  g_string_append_c (out, '\n');
  fd_text_add_line (out, mark, title);
  fd_text_add_line (out, INDENT, why);
  fd_text_add_line (out, INDENT, evidence);
  if (analysis->verdict->n_used[FD_BEFORE] + analysis->verdict->n_used[FD_AFTER] > FD_N_SIDES)
    add_runs (out, analysis, finding->scaled_runs);
}

static void
add_matches (GString *out, const GArray *matches)
{
  g_autoptr (FdTextTable) table = fd_text_table_new ("lll");
  g_autofree char *heading = fd_matches_dup_heading (matches, MOST_MATCHES);

  for (guint i = 0; i < MIN (matches->len, MOST_MATCHES); i++) {
    const FdMatch *match = &g_array_index (matches, FdMatch, i);

    fd_text_table_add (table, "");
    fd_text_table_add (table, fd_match_kind_title (match->kind));
    fd_text_table_take (table, fd_match_describe (match));
  }
  g_string_append_printf (out, "\n%s:\n", heading);
  fd_text_table_append (table, out);
}

char *
fd_report_text (const FdAnalysis *analysis, const char *gate)
{
  const FdVerdict *verdict = analysis->verdict;
  g_autofree char *headline = fd_verdict_dup_headline (verdict);
  g_autofree char *detail = fd_verdict_dup_detail (verdict);
  g_autoptr (GPtrArray) remarks = fd_verdict_list_remarks (verdict);
  const char *advice = fd_verdict_get_advice (verdict);
  GString *out = g_string_new (NULL);

  fd_text_add_line (out, "", headline);
  fd_text_add_line (out, "", detail);
  add_sides (out, analysis);
  add_differences (out, analysis);

  for (guint i = 0; i < verdict->findings->len; i++) {
    const FdFinding *finding = &g_array_index (verdict->findings, FdFinding, i);

    add_finding (out, analysis, finding, finding->is_slower ? "▲ " : "▼ ");
  }
  for (guint i = 0; i < verdict->suspects->len; i++)
    add_finding (out, analysis, &g_array_index (verdict->suspects, FdFinding, i), _ ("Unproven suspect "));

  g_string_append_c (out, '\n');
  for (guint i = 0; i < remarks->len; i++)
    fd_text_add_line (out, "", (char *) g_ptr_array_index (remarks, i));
  if (advice)
    fd_text_add_line (out, "", advice);
  if (analysis->tree->shape->matches->len > 0)
    add_matches (out, analysis->tree->shape->matches);
  if (gate)
    fd_text_add_line (out, "\n", gate);
  return g_string_free (out, FALSE);
}

/* Markdown */

void
fd_markdown_append_text (GString *out, const char *text)
{
  g_autoptr (FdRedactor) redactor = strpbrk (text, "/\\\"") ? fd_redactor_new () : NULL;
  g_autofree char *printable = fd_text_printable (fd_redact_text (redactor, text));

  for (const char *c = printable; *c; c++) {
    gboolean is_within_word = c > printable && g_ascii_isalnum (c[-1]) && g_ascii_isalnum (c[1]);

    if (*c == '<' || *c == '>' || *c == '&') {
      g_autofree char *entity = g_markup_escape_text (c, 1);

      g_string_append (out, entity);
      continue;
    }
    if (strchr ("\\`*[]|~$#@!", *c) || (*c == '_' && !is_within_word))
      g_string_append_c (out, '\\');
    g_string_append_c (out, *c);
  }
}

static void
append_between (GString *out, const char *opening, const char *text, const char *closing)
{
  fd_markdown_append_text (g_string_append (out, opening), text);
  g_string_append (out, closing);
}

static void
append_row (GString *out, const char *const *cells)
{
  for (; *cells; cells++)
    append_between (out, "| ", *cells, " ");
  g_string_append (out, "|\n");
}

static void
append_finding (GString *out, const FdVerdict *verdict, const FdFinding *finding, FdUnit unit)
{
  g_autofree char *function = fd_name_in_heading (&verdict->code[finding->function], LONGEST_NAME);
  g_autofree char *name = g_strconcat (finding->is_slower ? "▲ " : "▼ ", function, NULL);
  g_autofree char *values = fd_finding_format_values (finding, unit);
  g_autofree char *growth = fd_finding_format_growth (finding);
  g_autofree char *interval = fd_finding_format_interval (finding);
  g_autofree char *share = fd_finding_format_share (finding);

  append_row (out, (const char *const[]){ name, values, growth, interval, share, finding->why, NULL });
}

static void
append_findings (GString *out, const FdVerdict *verdict, const char *heading, const GArray *findings,
                 FdUnit unit)
{
  if (findings->len == 0)
    return;

  /* xgettext:no-c-format */
  const char *interval = _ ("95% interval");
  append_row (out, (const char *const[]){ heading, _ ("Before → After"), _ ("Change"), interval,
                                          _ ("Of the total"), _ ("Why"), NULL });
  g_string_append (out, "|:--|--:|--:|--:|--:|:--|\n");
  for (guint i = 0; i < findings->len; i++)
    append_finding (out, verdict, &g_array_index (findings, FdFinding, i), unit);
  g_string_append_c (out, '\n');
}

static void
append_sides (GString *out, const FdAnalysis *analysis)
{
  g_autoptr (FdRedactor) redactor = fd_redactor_new ();
  g_autoptr (FdQuery) query = fd_redact_query (redactor, analysis->query, analysis->tree->shape->index);
  g_auto (GStrv) circumstances = list_circumstances (analysis, query);

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_autofree char *total = format_total (analysis, side);

    append_between (out, "- **", side == FD_BEFORE ? _ ("Before") : _ ("After"), "** ");
    append_between (out, "", analysis->traces[side]->name, ": ");
    append_between (out, "", total, "\n");
  }
  for (GStrv line = circumstances; *line; line++)
    append_between (out, "- ", *line, "\n");
}

static void
append_sentences (GString *out, const GPtrArray *sentences)
{
  for (guint i = 0; i < sentences->len; i++)
    append_between (out, "- ", g_ptr_array_index (sentences, i), "\n");
}

static void
append_differences (GString *out, const FdAnalysis *analysis)
{
  g_autoptr (GPtrArray) lines = list_differences (analysis);

  if (lines->len > 0)
    append_between (out, "\n#### ", _ (DIFFERENCES_HEADING), "\n\n");
  append_sentences (out, lines);
}

static void
append_matches (GString *out, const GArray *matches)
{
  g_autofree char *heading = fd_matches_dup_heading (matches, MOST_MATCHES);

  append_between (out, "\n#### ", heading, "\n\n");
  for (guint i = 0; i < MIN (matches->len, MOST_MATCHES); i++) {
    const FdMatch *match = &g_array_index (matches, FdMatch, i);
    g_autofree char *description = fd_match_describe (match);

    append_between (out, "- ", fd_match_kind_title (match->kind), ": ");
    append_between (out, "", description, "\n");
  }
}

char *
fd_report_markdown (const FdAnalysis *analysis, const char *gate)
{
  const FdVerdict *verdict = analysis->verdict;
  g_autofree char *headline = fd_verdict_dup_headline (verdict);
  g_autofree char *detail = fd_verdict_dup_detail (verdict);
  g_autoptr (GPtrArray) remarks = fd_verdict_list_remarks (verdict);
  const char *advice = fd_verdict_get_advice (verdict);
  FdUnit unit = analysis->metrics[FD_BEFORE]->unit;
  GString *out = g_string_new (NULL);

  append_between (out, "### ", headline, "\n\n");
  append_between (out, "", detail, "\n\n");
  if (gate)
    append_between (out, "**", gate, "**\n\n");
  append_findings (out, verdict, _ ("Function"), verdict->findings, unit);
  append_findings (out, verdict, _ ("Unproven suspect"), verdict->suspects, unit);
  if (advice)
    append_between (out, "> ", advice, "\n\n");

  append_sides (out, analysis);
  append_sentences (out, remarks);
  append_sentences (out, analysis->notes);
  append_differences (out, analysis);
  if (analysis->tree->shape->matches->len > 0)
    append_matches (out, analysis->tree->shape->matches);
  return g_string_free (out, FALSE);
}
