#include "analysis/findings/fd-verdict-words.h"

#include "analysis/findings/fd-culprit-search.h"
#include "analysis/findings/fd-reasons.h"

#include <glib/gi18n.h>
#include <math.h>

#define NAMES_IN_HEADLINE 2
#define LARGE_SUSPECT_SHARE 0.1

/* From this ratio on, "2.1×" reads better than "110% more". */
#define LARGE_RATIO 1.5

/* As a relative change. A resolution past this says only that nothing could be seen. */
#define COARSEST_RESOLUTION 10

static char *
describe_finding (const FdFinding *finding, const FdAnalysis *analysis)
{
  g_autofree char *name = fd_name_in_sentence (analysis->tree->shape, finding->function);

  if (finding->values[FD_BEFORE] == 0 && !finding->is_on_both_sides)
    return g_strdup_printf (_ ("%s is new"), name);
  if (finding->values[FD_AFTER] == 0 && !finding->is_on_both_sides)
    return g_strdup_printf (_ ("%s is gone"), name);
  if (!analysis->is_time)
    return g_strdup_printf (finding->is_slower ? _ ("%s costs more") : _ ("%s costs less"), name);
  return g_strdup_printf (finding->is_slower ? _ ("%s is slower") : _ ("%s is faster"), name);
}

static char *
list_findings (const FdVerdict *self, const FdAnalysis *analysis)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  guint n_named = self->findings->len > NAMES_IN_HEADLINE ? 1 : self->findings->len;
  guint n_more = self->findings->len - n_named;

  for (guint i = 0; i < n_named; i++)
    g_ptr_array_add (parts, describe_finding (&g_array_index (self->findings, FdFinding, i), analysis));
  if (n_more > 0)
    g_ptr_array_add (
        parts, g_strdup_printf (ngettext ("and %u more change", "and %u more changes", n_more), n_more));
  return g_strjoinv (", ", (GStrv) parts->pdata);
}

static char *
describe_total (const FdVerdict *self, const FdAnalysis *analysis)
{
  double ratio = self->totals[FD_AFTER] / self->totals[FD_BEFORE];
  double percent = fmin (100 * fabs (ratio - 1), 99.9); /* Something is always left. */
  int decimals = percent < 9.95 || percent >= 99.5;

  if (!analysis->is_time && ratio >= LARGE_RATIO)
    return g_strdup_printf (_ ("The run costs %.1f× as much"), ratio);
  if (!analysis->is_time)
    return g_strdup_printf (ratio > 1 ? _ ("The run costs %.*f%% more") : _ ("The run costs %.*f%% less"),
                            decimals, percent);
  if (ratio >= LARGE_RATIO)
    return g_strdup_printf (_ ("The run takes %.1f× as long"), ratio);
  return g_strdup_printf (ratio > 1 ? _ ("The run takes %.*f%% longer") : _ ("The run is %.*f%% shorter"),
                          decimals, percent);
}

/* NULL unless there is a suspect too large to pass over in silence. */
static char *
describe_large_suspect (const FdVerdict *self, const FdAnalysis *analysis)
{
  const FdFinding *suspect = self->suspects->len > 0 ? &g_array_index (self->suspects, FdFinding, 0) : NULL;

  if (suspect == NULL || fabs (suspect->share) < LARGE_SUSPECT_SHARE)
    return NULL;

  g_autofree char *name = fd_name_in_sentence (analysis->tree->shape, suspect->function);
  return g_strdup_printf (_ ("No proven change, but look at %s"), name);
}

static char *
write_headline (const FdVerdict *self, const FdAnalysis *analysis)
{
  if (self->judgement == FD_NO_COMMON_FUNCTION)
    return g_strdup (_ ("The sides have no function in common"));
  if (self->judgement == FD_TOO_FEW_SAMPLES)
    return g_strdup (_ ("There are too few samples to judge"));

  gboolean leads_with_total =
      self->total_moved && fabs (self->totals[FD_AFTER] / self->totals[FD_BEFORE] - 1) >= FD_SMALLEST_SHARE;
  g_autofree char *total = leads_with_total ? describe_total (self, analysis) : NULL;
  g_autofree char *findings = self->findings->len > 0 ? list_findings (self, analysis) : NULL;
  g_autofree char *suspect = describe_large_suspect (self, analysis);

  if (total)
    return g_strdup_printf ("%s: %s", total, findings ? findings : _ ("no one function stands out"));
  if (findings || suspect)
    return g_strdup (findings ? findings : suspect);
  return g_strdup (analysis->by_share ? _ ("No change in shares found") : _ ("No change found"));
}

static char *
describe_total_growth (const FdVerdict *self, const FdAnalysis *analysis)
{
  if (analysis->by_share)
    return g_strdup (_ ("No metric in common, so shares are compared"));
  if (self->totals[FD_BEFORE] == 0)
    return g_strdup (_ ("Before is empty"));

  g_autofree char *growth = fd_format_growth (self->totals[FD_BEFORE], self->totals[FD_AFTER]);
  gboolean is_noise =
      self->judgement == FD_JUDGED && !self->total_moved && self->totals[FD_BEFORE] != self->totals[FD_AFTER];
  return g_strdup_printf (is_noise ? _ ("Total %s, within noise") : _ ("Total %s"), growth);
}

static char *
describe_factor (const FdVerdict *self)
{
  if (self->is_estimated)
    return g_strdup_printf (self->findings->len > 0 ? _ ("everything else ×%.2f") : _ ("everything ×%.2f"),
                            self->factor);
  return self->factor == 1 ? g_strdup (_ ("not scaled"))
                           : g_strdup_printf (_ ("After divided by %.2f"), self->factor);
}

static char *
write_detail (const FdVerdict *self, const FdAnalysis *analysis)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (0, g_free, TRUE);

  g_ptr_array_add (parts, describe_total_growth (self, analysis));
  if (!analysis->by_share)
    g_ptr_array_add (parts, describe_factor (self));
  if (self->is_provisional && self->judgement == FD_JUDGED)
    g_ptr_array_add (parts, g_strdup (_ ("provisional")));
  return g_strjoinv (" · ", (GStrv) parts->pdata);
}

static const char *
choose_advice (const FdVerdict *self)
{
  if (self->judgement == FD_NO_COMMON_FUNCTION)
    return _ ("Check that both are recordings of the same program, and that both have symbols.");
  if (self->judgement == FD_TOO_FEW_SAMPLES)
    return _ ("Record for longer or at a higher rate, or choose more of the recording.");
  if (self->is_provisional)
    return _ (
        "This is provisional: so few runs cannot show their own noise. Record five a side, taking turns.");
  return NULL;
}

static char *
account_for_difference (const FdVerdict *self, FdUnit unit)
{
  double difference = self->totals[FD_AFTER] - self->totals[FD_BEFORE];
  double by_factor = self->totals[FD_AFTER] - self->totals[FD_AFTER] / self->factor;
  double by_findings = 0;

  for (guint i = 0; i < self->findings->len; i++)
    by_findings += g_array_index (self->findings, FdFinding, i).accounted;

  g_autofree char *whole = fd_format_change (difference, unit);
  g_autofree char *findings = fd_format_change (by_findings, unit);
  g_autofree char *factor = fd_format_change (by_factor, unit);
  g_autofree char *rest = fd_format_change (round (difference - by_factor - by_findings), unit);

  if (self->factor == 1)
    return g_strdup_printf (_ ("Of the difference of %s, the findings explain %s, which leaves %s."), whole,
                            findings, rest);
  return g_strdup_printf (
      _ ("Of the difference of %s, the findings explain %s and the common factor %s, which leaves %s."),
      whole, findings, factor, rest);
}

static char *
describe_resolution (const FdVerdict *self)
{
  if (self->resolution < FD_SMALLEST_EXACT_EFFECT)
    return g_strdup_printf (_ ("The counts are exact; changes below %.1f%% of the run are not listed."),
                            100 * FD_SMALLEST_SHARE);
  if (self->resolution > COARSEST_RESOLUTION)
    return g_strdup_printf (
        _ ("The runs are too short or too noisy to show a change in a function with %.0f%% of the run."),
        100 * FD_RESOLUTION_SHARE);
  return g_strdup_printf (
      _ ("A function with %.0f%% of the run would have shown from a change of about %.0f%%."),
      100 * FD_RESOLUTION_SHARE, 100 * fmax (self->resolution, FD_SMALLEST_EFFECT));
}

static void
write_remarks (FdVerdict *self, const FdAnalysis *analysis)
{
  FdUnit unit = analysis->metrics[FD_BEFORE]->unit;
  g_autofree char *before = fd_format_value (self->interrupts[FD_BEFORE], unit);
  g_autofree char *after = fd_format_value (self->interrupts[FD_AFTER], analysis->metrics[FD_AFTER]->unit);

  if (self->findings->len >= FD_MOST_FINDINGS)
    g_ptr_array_add (self->remarks, g_strdup (_ ("There may be more changes than these.")));
  else if (self->findings->len > 0 && self->suspects->len == 0)
    g_ptr_array_add (self->remarks, g_strdup (_ ("Nothing else moved by more than its noise.")));
  if (self->findings->len > 0 && !analysis->by_share)
    g_ptr_array_add (self->remarks, account_for_difference (self, unit));
  if (self->total_moved && self->is_estimated && fabs (log (self->factor)) > FD_SMALLEST_EFFECT)
    g_ptr_array_add (
        self->remarks,
        g_strdup_printf (_ ("The common factor of ×%.2f may be a run of another length, a machine "
                            "of another speed, or a change in everything."),
                         self->factor));
  g_ptr_array_add (self->remarks, describe_resolution (self));
  if (self->interrupts[FD_BEFORE] + self->interrupts[FD_AFTER] > 0)
    g_ptr_array_add (self->remarks,
                     g_strdup_printf (_ ("Interrupts were set aside: %s before, %s after."), before, after));
}

void
fd_verdict_put_into_words (FdVerdict *self, const FdAnalysis *analysis)
{
  self->headline = write_headline (self, analysis);
  self->detail = write_detail (self, analysis);
  self->advice = g_strdup (choose_advice (self));
  self->remarks = g_ptr_array_new_with_free_func (g_free);
  if (self->judgement == FD_JUDGED)
    write_remarks (self, analysis);
}

char *
fd_summarize_verdict (const FdAnalysis *analysis)
{
  g_autofree char *headline = write_headline (analysis->verdict, analysis);
  g_autofree char *detail = write_detail (analysis->verdict, analysis);

  return g_strjoin (" · ", headline, detail, NULL);
}
