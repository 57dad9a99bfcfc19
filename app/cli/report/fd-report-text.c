#include "cli/fd-table.h"
#include "cli/fd-terminal.h"
#include "cli/report/fd-report-private.h"
#include "model/fd-short-name.h"
#include "open/fd-microbenchmark.h"

#include <glib/gi18n.h>

#define INDENT "  "

static void
print_sides (const FdAnalysis *analysis)
{
  g_autoptr (FdTable) table = fd_table_new ("lll");
  g_auto (GStrv) figures = fd_describe_figures (analysis->traces[FD_BEFORE], analysis->traces[FD_AFTER]);

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    fd_table_add (table, side == FD_BEFORE ? _ ("Before") : _ ("After"));
    fd_table_add (table, analysis->names[side]);
    fd_table_take (table, fd_report_format_total (analysis, side));
  }
  g_print ("\n");
  fd_table_print (table);
  for (GStrv line = figures; *line; line++)
    fd_terminal_say ("%s", *line);
}

static void
print_differences (const FdAnalysis *analysis)
{
  g_autoptr (GPtrArray) lines = fd_report_list_differences (analysis);

  if (lines->len > 0)
    g_print ("\n%s:\n", _ (FD_DIFFERENCES_HEADING));
  for (guint i = 0; i < lines->len; i++)
    fd_terminal_say (INDENT "%s", (char *) g_ptr_array_index (lines, i));
}

static void
print_runs (const FdAnalysis *analysis, const double *values)
{
  g_autofree char *before = fd_verdict_format_runs (analysis->verdict, values, FD_BEFORE);
  g_autofree char *after = fd_verdict_format_runs (analysis->verdict, values, FD_AFTER);
  g_autofree char *line = g_strdup_printf (_ ("Runs: %s → %s"), before, after);

  fd_terminal_say (INDENT "%s", line);
}

static void
print_finding (const FdAnalysis *analysis, const FdFinding *finding, const char *mark)
{
  FdUnit unit = analysis->metrics[FD_BEFORE]->unit;
  g_autofree char *name = fd_fit_name (finding->name, FD_REPORT_LONGEST_NAME);
  g_autofree char *values = fd_finding_format_values (finding, unit);
  g_autofree char *growth = fd_finding_format_growth (finding);
  g_autofree char *share = fd_finding_format_share (finding);
  g_autofree char *evidence = fd_finding_format_evidence (finding, unit);
  g_autofree char *title = g_strdup_printf (_ ("%s: %s (%s), %s of the total"), name, values, growth, share);

  g_print ("\n");
  fd_terminal_say ("%s%s", mark, title);
  fd_terminal_say (INDENT "%s.", finding->why);
  fd_terminal_say (INDENT "%s", evidence);
  if (analysis->verdict->n_used[FD_BEFORE] + analysis->verdict->n_used[FD_AFTER] > FD_N_SIDES)
    print_runs (analysis, finding->scaled_runs);
}

static void
print_matches (const GArray *matches)
{
  g_autoptr (FdTable) table = fd_table_new ("lll");
  g_autofree char *heading = fd_matches_dup_heading (matches, FD_REPORT_MOST_MATCHES);

  for (guint i = 0; i < MIN (matches->len, FD_REPORT_MOST_MATCHES); i++) {
    const FdMatch *match = &g_array_index (matches, FdMatch, i);

    fd_table_add (table, "");
    fd_table_add (table, fd_match_kind_title (match->kind));
    fd_table_take (table, fd_match_describe (match));
  }
  g_print ("\n%s:\n", heading);
  fd_table_print (table);
}

void
fd_report_print_text (const FdAnalysis *analysis, const FdGateOutcome *gate)
{
  const FdVerdict *verdict = analysis->verdict;
  g_autofree char *headline = fd_verdict_dup_headline (verdict);
  g_autofree char *detail = fd_verdict_dup_detail (verdict);
  g_autoptr (GPtrArray) remarks = fd_verdict_list_remarks (verdict);
  const char *advice = fd_verdict_get_advice (verdict);

  fd_terminal_say ("%s", headline);
  fd_terminal_say ("%s", detail);
  print_sides (analysis);
  print_differences (analysis);

  for (guint i = 0; i < verdict->findings->len; i++) {
    const FdFinding *finding = &g_array_index (verdict->findings, FdFinding, i);

    print_finding (analysis, finding, finding->is_slower ? "▲ " : "▼ ");
  }
  for (guint i = 0; i < verdict->suspects->len; i++)
    print_finding (analysis, &g_array_index (verdict->suspects, FdFinding, i), _ ("Unproven suspect "));

  g_print ("\n");
  for (guint i = 0; i < remarks->len; i++)
    fd_terminal_say ("%s", (char *) g_ptr_array_index (remarks, i));
  if (advice)
    fd_terminal_say ("%s", advice);
  if (analysis->tree->shape->matches->len > 0)
    print_matches (analysis->tree->shape->matches);
  if (gate->reason) {
    g_print ("\n");
    fd_terminal_say ("%s", gate->reason);
  }
}
