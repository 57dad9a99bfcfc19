#include "base/fd-text.h"
#include "cli/report/fd-report-private.h"
#include "model/fd-short-name.h"
#include "open/fd-microbenchmark.h"

#include <glib/gi18n.h>

/* Text that stays text, in a table cell too. */
static void
append_text (GString *out, const char *text)
{
  g_autofree char *printable = fd_text_printable (text);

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
  append_text (g_string_append (out, opening), text);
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
append_finding (GString *out, const FdFinding *finding, FdUnit unit)
{
  g_autofree char *function = fd_fit_name (finding->name, FD_REPORT_LONGEST_NAME);
  g_autofree char *name = g_strconcat (finding->is_slower ? "▲ " : "▼ ", function, NULL);
  g_autofree char *values = fd_finding_format_values (finding, unit);
  g_autofree char *growth = fd_finding_format_growth (finding);
  g_autofree char *interval = fd_finding_format_interval (finding);
  g_autofree char *share = fd_finding_format_share (finding);

  append_row (out, (const char *const[]){ name, values, growth, interval, share, finding->why, NULL });
}

static void
append_findings (GString *out, const char *heading, const GArray *findings, FdUnit unit)
{
  if (findings->len == 0)
    return;

  /* xgettext:no-c-format */
  const char *interval = _ ("95% interval");
  append_row (out, (const char *const[]){ heading, _ ("Before → After"), _ ("Change"), interval,
                                          _ ("Of the total"), _ ("Why"), NULL });
  g_string_append (out, "|:--|--:|--:|--:|--:|:--|\n");
  for (guint i = 0; i < findings->len; i++)
    append_finding (out, &g_array_index (findings, FdFinding, i), unit);
  g_string_append_c (out, '\n');
}

static void
append_sides (GString *out, const FdAnalysis *analysis)
{
  g_auto (GStrv) figures = fd_describe_figures (analysis->traces[FD_BEFORE], analysis->traces[FD_AFTER]);

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_autofree char *total = fd_report_format_total (analysis, side);

    append_between (out, "- **", side == FD_BEFORE ? _ ("Before") : _ ("After"), "** ");
    append_between (out, "", analysis->names[side], ": ");
    append_between (out, "", total, "\n");
  }
  for (GStrv line = figures; *line; line++)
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
  g_autoptr (GPtrArray) lines = fd_report_list_differences (analysis);

  if (lines->len > 0)
    append_between (out, "\n#### ", _ (FD_DIFFERENCES_HEADING), "\n\n");
  append_sentences (out, lines);
}

static void
append_matches (GString *out, const GArray *matches)
{
  g_autofree char *heading = fd_matches_dup_heading (matches, FD_REPORT_MOST_MATCHES);

  append_between (out, "\n#### ", heading, "\n\n");
  for (guint i = 0; i < MIN (matches->len, FD_REPORT_MOST_MATCHES); i++) {
    const FdMatch *match = &g_array_index (matches, FdMatch, i);
    g_autofree char *description = fd_match_describe (match);

    append_between (out, "- ", fd_match_kind_title (match->kind), ": ");
    append_between (out, "", description, "\n");
  }
}

void
fd_report_print_markdown (const FdAnalysis *analysis, const FdGateOutcome *gate)
{
  const FdVerdict *verdict = analysis->verdict;
  g_autofree char *headline = fd_verdict_dup_headline (verdict);
  g_autofree char *detail = fd_verdict_dup_detail (verdict);
  g_autoptr (GPtrArray) remarks = fd_verdict_list_remarks (verdict);
  const char *advice = fd_verdict_get_advice (verdict);
  FdUnit unit = analysis->metrics[FD_BEFORE]->unit;
  g_autoptr (GString) out = g_string_new (NULL);

  append_between (out, "### ", headline, "\n\n");
  append_between (out, "", detail, "\n\n");
  if (gate->reason)
    append_between (out, "**", gate->reason, "**\n\n");
  append_findings (out, _ ("Function"), verdict->findings, unit);
  append_findings (out, _ ("Unproven suspect"), verdict->suspects, unit);
  if (advice)
    append_between (out, "> ", advice, "\n\n");

  append_sides (out, analysis);
  append_sentences (out, remarks);
  append_sentences (out, analysis->notes);
  append_differences (out, analysis);
  if (analysis->tree->shape->matches->len > 0)
    append_matches (out, analysis->tree->shape->matches);
  g_print ("%s", out->str);
}
