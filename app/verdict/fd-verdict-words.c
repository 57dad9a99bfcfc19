/* The verdict in sentences: its headline, its figures, its advice and its remarks. */

#include "verdict/fd-verdict-words.h"

#include "base/fd-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define NAMES_IN_HEADLINE 2

/* From this ratio on, "2.1×" reads better than "110% more". */
#define LARGE_RATIO 1.5

/* A common factor further from 1 than this is worth explaining. */
#define NOTABLE_FACTOR 1.05

/* Running together would tell far more than a bound this wide does. */
#define LOOSE_BOUND 0.02

/* Findings cancel out if their sum is within this part of the sum of their sizes, and within the second of
 * the total, which few gates would mind. */
#define LARGEST_REMAINDER 0.2
#define LARGEST_NET 0.02

/* Of more runs than this, only the range is given. */
#define MOST_RUNS_LISTED 8

static const FdFinding *
get_finding (const GArray *findings, guint index)
{
  return &g_array_index (findings, FdFinding, index);
}

/* Rounded up, so that it stays a bound. */
static char *
format_bound (double share)
{
  return share < 0.00995 ? g_strdup_printf ("%.1f%%", ceil (1000 * share - 1e-9) / 10)
                         : g_strdup_printf ("%.0f%%", ceil (100 * share - 1e-9));
}

static const char *
wording_of (const FdVerdict *self, const FdFinding *finding)
{
  if (finding->is_one_sided)
    return finding->is_slower ? _ ("%s is new") : _ ("%s is gone");
  if (self->metrics != FD_METRICS_SAME)
    return finding->is_slower ? _ ("%s has a larger share") : _ ("%s has a smaller share");
  if (!self->is_time)
    return finding->is_slower ? _ ("%s costs more") : _ ("%s costs less");
  return finding->is_slower ? _ ("%s is slower") : _ ("%s is faster");
}

/* A function that takes over the work of its callees can be slower itself, and faster with them. */
static char *
name_subject (const FdVerdict *self, const FdFinding *finding)
{
  g_autofree char *name = fd_name_in_sentence (&self->code[finding->function]);

  if (finding->subtree_change * fd_finding_change (finding) >= 0)
    return g_steal_pointer (&name);
  /* Translators: A function without those that it calls, as in "%s is slower". */
  return g_strdup_printf (_ ("%s’s own code"), name);
}

static char *
describe_finding (const FdVerdict *self, const FdFinding *finding)
{
  g_autofree char *name = name_subject (self, finding);
  gboolean has_caller = finding->caller != FD_NONE && !fd_function_is_entry (&self->code[finding->caller]);
  g_autofree char *caller = has_caller ? fd_name_in_sentence (&self->code[finding->caller]) : NULL;
  /* Translators: A library's function and the user's function that calls it, as in "%s is slower". */
  g_autofree char *place = caller ? g_strdup_printf (_ ("%s, under %s,"), name, caller) : NULL;

  return g_strdup_printf (wording_of (self, finding), place ? place : name);
}

/* After "the run takes longer", a faster function would be no explanation. */
static guint
choose_lead (const FdVerdict *self)
{
  gboolean has_moved = self->whole.answer == FD_CHANGED;
  double growth = has_moved ? self->whole.growth : fd_verdict_net_findings (self);

  for (guint i = 0; (has_moved || self->findings->len > NAMES_IN_HEADLINE) && i < self->findings->len; i++)
    if (get_finding (self->findings, i)->is_slower == (growth > 0))
      return i;
  return 0;
}

static char *
list_findings (const FdVerdict *self)
{
  guint lead = choose_lead (self);
  guint n_more = self->findings->len - 1;
  g_autofree char *first = describe_finding (self, get_finding (self->findings, lead));
  g_autofree char *rest = NULL;

  if (self->findings->len == NAMES_IN_HEADLINE)
    rest = describe_finding (self, get_finding (self->findings, !lead));
  else if (n_more > 0)
    rest = g_strdup_printf (ngettext ("and %u more change", "and %u more changes", n_more), n_more);
  return g_strjoin (", ", first, rest, NULL);
}

static char *
describe_whole (const FdVerdict *self)
{
  /* Translators: These begin sentences such as "%s takes 12% longer". The JDK samples only Java code. */
  const char *const subjects[] = { self->is_loose ? _ ("The Java code") : _ ("The run"),
                                   _ ("The chosen part"), _ ("An iteration"), _ ("The run") };
  /* Translators: As in "The run waits 9 ms longer, and its work takes 12% longer". */
  const char *subject = self->waiting.answer == FD_CHANGED ? _ ("its work") : subjects[self->subject];
  double ratio = 1 + self->whole.growth;
  double percent = fmin (100 * fabs (ratio - 1), ratio > 1 ? HUGE_VAL : 99.9); /* Something is always left. */
  int decimals = percent < 9.95 || percent >= 99.5;

  if (ratio >= LARGE_RATIO)
    return g_strdup_printf (self->is_time ? _ ("%s takes %.1f× as long") : _ ("%s costs %.1f× as much"),
                            subject, ratio);
  if (!self->is_time)
    return g_strdup_printf (ratio > 1 ? _ ("%s costs %.*f%% more") : _ ("%s costs %.*f%% less"), subject,
                            decimals, percent);
  return g_strdup_printf (ratio > 1 ? _ ("%s takes %.*f%% longer") : _ ("%s is %.*f%% shorter"), subject,
                          decimals, percent);
}

static gboolean
is_cut_short (const FdVerdict *self, FdSide side)
{
  for (guint r = 0; r < self->runs->len; r++) {
    const FdVerdictRun *run = &g_array_index (self->runs, FdVerdictRun, r);

    if (run->side == side && run->use == FD_RUN_USED && run->is_cut_short)
      return TRUE;
  }
  return FALSE;
}

static const char *
describe_cut (const FdVerdict *self)
{
  if (!is_cut_short (self, FD_BEFORE))
    return _ ("After is cut short");
  return is_cut_short (self, FD_AFTER) ? _ ("both sides are cut short") : _ ("Before is cut short");
}

static char *
describe_suspect (const FdVerdict *self)
{
  const FdFinding *suspect = get_finding (self->suspects, 0);
  g_autofree char *name = fd_name_in_sentence (&self->code[suspect->function]);

  return g_strdup_printf (_ ("%s may have changed"), name);
}

static char *
describe_benchmarks (const FdVerdict *self)
{
  g_autofree char *before = fd_text_printable (self->benchmarks[FD_BEFORE]);
  g_autofree char *after = fd_text_printable (self->benchmarks[FD_AFTER]);

  return g_strdup_printf (_ ("the sides are different benchmarks, %s and %s"), before, after);
}

char *
fd_verdict_describe_doubt (const FdVerdict *self)
{
  /* Translators: These clauses follow "Cannot tell:". */
  const char *const clauses[] = {
    [FD_DOUBT_NOISE] = _ ("the runs vary too much"),
    [FD_DOUBT_TOO_FEW_RUNS] = _ ("there are too few runs"),
    [FD_DOUBT_DRIFT] = _ ("the machine's speed may have drifted"),
    [FD_DOUBT_LOST_SAMPLES] = self->whole.with_lost > self->whole.growth ? _ ("After lost many samples")
                                                                         : _ ("Before lost many samples"),
    [FD_DOUBT_EVENTS_DIFFER] = _ ("the sides measure different things"),
    [FD_DOUBT_FIXED_TIME] = _ ("the benchmark's time per iteration is missing"),
    [FD_DOUBT_TOO_FEW_SAMPLES] = _ ("there are too few samples"),
    [FD_DOUBT_CUT_SHORT] = describe_cut (self),
    [FD_DOUBT_PROGRAMS_DIFFER] = _ ("the sides seem to be different programs"),
  };

  if (self->doubt == FD_DOUBT_BENCHMARKS_DIFFER)
    return describe_benchmarks (self);
  return self->doubt == FD_DOUBT_SUSPECT ? describe_suspect (self) : g_strdup (clauses[self->doubt]);
}

/* Waiting counts only in pairs, since otherwise most of its interval is what is assumed of the machine. */
static double
bound_everything (const FdVerdict *self)
{
  double waiting = self->is_paired ? fmax (self->waiting.high, -self->waiting.low) : 0;

  return fmax (fmax (self->functions.bound, waiting), fmax (self->whole.high, -self->whole.low));
}

const char *
fd_verdict_get_advice (const FdVerdict *self)
{
  const char *few_runs = _ ("So few runs cannot show their own noise. Record five a side, taking turns.");
  const char *together = _ (
      "The program uses one core, so running both sides together (--together) would show far smaller changes. The two must then share no file or port.");
  const char *longer = self->is_together
                           ? _ ("Record more rounds, with a larger budget.")
                           : _ ("Record more runs, taking turns, on a machine that is otherwise idle.");
  const char *more_runs = self->could_run_together ? together : longer;
  gboolean is_loose =
      self->could_run_together && self->answer == FD_UNCHANGED && bound_everything (self) > LOOSE_BOUND;
  const char *const advice[] = {
    [FD_DOUBT_NONE] = self->is_provisional ? few_runs
                      : is_loose           ? together
                                           : NULL,
    [FD_DOUBT_NOISE] = more_runs,
    [FD_DOUBT_TOO_FEW_RUNS] = few_runs,
    [FD_DOUBT_DRIFT] = _ (
        "The sides were recorded at different times, and a machine's speed can change that much. Record both in turns."),
    [FD_DOUBT_LOST_SAMPLES] = _ (
        "The profiler could not keep up. Record again at a lower rate or with a larger buffer, as with “perf record -m 16M”."),
    [FD_DOUBT_SUSPECT] = self->is_provisional ? few_runs : more_runs,
    [FD_DOUBT_EVENTS_DIFFER] =
        _ ("Record both sides with the same profiler and event, or choose a metric that both have."),
    [FD_DOUBT_FIXED_TIME] = _ (
        "Microbenchmark samples for a fixed time, however fast the code is. For each side, open the folder that has both the trace and its benchmarkData.json."),
    [FD_DOUBT_TOO_FEW_SAMPLES] =
        _ ("Record for longer or at a higher rate, or choose more of the recording."),
    [FD_DOUBT_CUT_SHORT] = _ ("Part of a recording is missing. Record it again, or leave that run out."),
    [FD_DOUBT_PROGRAMS_DIFFER] =
        _ ("Check that both are recordings of the same program, and that both have symbols."),
    [FD_DOUBT_BENCHMARKS_DIFFER] =
        _ ("Open the same benchmark on both sides. If it was only renamed, say so with --rename OLD=NEW."),
  };

  return advice[self->doubt];
}

static char *
describe_no_change (const FdVerdict *self)
{
  double bound = bound_everything (self);
  g_autofree char *text = format_bound (bound);

  if (self->subject == FD_COSTS_OF_PART)
    return bound == 0 ? g_strdup (_ ("The chosen part is the same on both sides"))
                      : g_strdup_printf (_ ("Nothing in the chosen part changed by more than %s"), text);
  return bound == 0 ? g_strdup (_ ("The sides are the same"))
                    : g_strdup_printf (_ ("Nothing changed by more than %s"), text);
}

static char *
describe_work (const FdVerdict *self)
{
  g_autofree char *findings = self->findings->len > 0 ? list_findings (self) : NULL;
  g_autofree char *doubt = fd_verdict_describe_doubt (self);

  if (self->whole.answer == FD_CHANGED) {
    g_autofree char *whole = describe_whole (self);
    const char *where = self->doubt == FD_DOUBT_SUSPECT ? doubt : _ ("no one function stands out");

    return g_strdup_printf ("%s: %s", whole, findings ? findings : where);
  }
  if (findings)
    return g_steal_pointer (&findings);
  if (self->answer == FD_UNCHANGED)
    return describe_no_change (self);
  return g_strdup_printf (self->functions.answer == FD_UNCHANGED && self->doubt != FD_DOUBT_EVENTS_DIFFER
                              ? _ ("Cannot tell: no function stands out, but %s")
                              : _ ("Cannot tell: %s"),
                          doubt);
}

/* As when code only moved. Shares always cancel, so the totals must be comparable. */
static gboolean
findings_cancel_out (const FdVerdict *self)
{
  double sizes = 0;

  for (guint i = 0; i < self->findings->len; i++)
    sizes += fabs (get_finding (self->findings, i)->accounted) / self->totals[FD_BEFORE];
  return self->whole.answer != FD_CHANGED && self->doubt < FD_DOUBT_EVENTS_DIFFER &&
         self->scaling != FD_SCALE_TOTAL &&
         fabs (fd_verdict_net_findings (self)) < fmin (LARGEST_REMAINDER * sizes, LARGEST_NET);
}

static char *
describe_balance (const FdVerdict *self)
{
  g_autofree char *findings = list_findings (self);

  return g_strdup_printf (_ ("The changes roughly cancel out: %s"), findings);
}

char *
fd_verdict_dup_headline (const FdVerdict *self)
{
  if (self->waiting.answer != FD_CHANGED)
    return findings_cancel_out (self) ? describe_balance (self) : describe_work (self);

  gboolean works_otherwise = self->whole.answer == FD_CHANGED || self->findings->len > 0;
  g_autofree char *time = fd_format_value (fabs (self->waiting.change), FD_UNIT_NS);
  g_autofree char *growth = fd_format_growth (1, 1 + self->waiting.growth);
  g_autofree char *waiting = g_strdup_printf (self->waiting.change > 0 ? _ ("The run waits %s longer (%s)")
                                                                       : _ ("The run waits %s less (%s)"),
                                              time, growth);
  g_autofree char *work = works_otherwise ? describe_work (self) : NULL;

  return work ? g_strdup_printf (_ ("%s, and %s"), waiting, work) : g_steal_pointer (&waiting);
}

static char *
describe_total (const FdVerdict *self)
{
  if (self->metrics >= FD_METRICS_DIFFERENT)
    return g_strdup (_ ("No metric in common, so shares are compared"));
  if (self->totals[FD_BEFORE] == 0)
    return g_strdup (_ ("Before is empty"));
  if (self->doubt == FD_DOUBT_FIXED_TIME)
    return g_strdup (_ ("Total not known"));

  g_autofree char *growth = fd_format_growth (self->totals[FD_BEFORE], self->totals[FD_AFTER]);
  if (self->doubt == FD_DOUBT_DRIFT)
    return g_strdup_printf (_ ("Total %s, perhaps by drift"), growth);

  if (self->doubt >= FD_DOUBT_EVENTS_DIFFER || self->doubt == FD_DOUBT_LOST_SAMPLES ||
      self->whole.answer == FD_CHANGED || self->is_exact)
    return g_strdup_printf (_ ("Total %s"), growth);
  return g_strdup_printf (self->whole.low * self->whole.high > 0 ? _ ("Total %s, unproven")
                                                                 : _ ("Total %s, within noise"),
                          growth);
}

char *
fd_verdict_dup_detail (const FdVerdict *self)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autofree char *bound = format_bound (self->functions.bound);
  g_autofree char *with_lost = fd_format_growth (1, 1 + self->whole.with_lost);
  gboolean has_findings = self->findings->len > 0;
  guint n_odd = 0;

  for (guint r = 0; r < self->runs->len; r++)
    n_odd += g_array_index (self->runs, FdVerdictRun, r).use == FD_RUN_ODD;
  g_ptr_array_add (parts, describe_total (self));
  if (self->doubt < FD_DOUBT_EVENTS_DIFFER &&
      fabs (self->whole.with_lost - self->whole.growth) >= FD_LEAST_CHANGE)
    g_ptr_array_add (parts, g_strdup_printf (_ ("%s with the lost samples"), with_lost));
  if (self->factor != 1 && self->is_estimated)
    g_ptr_array_add (
        parts,
        g_strdup_printf (has_findings ? _ ("everything else ×%.2f") : _ ("everything ×%.2f"), self->factor));
  else if (self->factor != 1 && self->metrics < FD_METRICS_DIFFERENT)
    g_ptr_array_add (parts, g_strdup_printf (_ ("After divided by %.2f"), self->factor));
  if (self->functions.answer != FD_CANNOT_TELL && self->functions.bound > 0 && self->functions.bound < 1 &&
      self->findings->len < FD_MOST_FINDINGS)
    g_ptr_array_add (parts,
                     g_strdup_printf (has_findings ? _ ("no other function stands out by %s of the total")
                                                   : _ ("no function stands out by %s of the total"),
                                      bound));
  if (n_odd > 0)
    g_ptr_array_add (
        parts, g_strdup_printf (ngettext ("%u odd run left out", "%u odd runs left out", n_odd), n_odd));
  if (self->is_provisional && self->answer == FD_CHANGED)
    g_ptr_array_add (parts, g_strdup (_ ("provisional")));
  return g_strjoinv (" · ", (GStrv) parts->pdata);
}

static char *
account_for_difference (const FdVerdict *self)
{
  FdUnit unit = self->units[FD_BEFORE];
  double difference = self->totals[FD_AFTER] - self->totals[FD_BEFORE];
  double by_factor = self->totals[FD_AFTER] - self->totals[FD_AFTER] / self->factor;
  double by_findings = fd_verdict_net_findings (self) * self->totals[FD_BEFORE];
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

static void
remark_on_runs (const FdVerdict *self, GPtrArray *remarks)
{
  const char *const wordings[][FD_N_SIDES] = {
    [FD_RUN_ODD] = { _ ("Run %u of Before (%s) is far from the others, and is left out."),
                     _ ("Run %u of After (%s) is far from the others, and is left out.") },
    [FD_RUN_SKIPPED] = { _ ("Run %u of Before (%s) is left out, as you asked."),
                         _ ("Run %u of After (%s) is left out, as you asked.") },
  };

  for (guint r = 0; r < self->runs->len; r++) {
    const FdVerdictRun *run = &g_array_index (self->runs, FdVerdictRun, r);
    g_autofree char *total = fd_format_value (run->total, self->units[run->side]);

    if (run->use == FD_RUN_ODD && self->is_paired && run->side == FD_BEFORE)
      g_ptr_array_add (
          remarks, g_strdup_printf (_ ("Round %u is far from the others, and is left out."), run->number));
    else if (run->use == FD_RUN_SKIPPED || (run->use == FD_RUN_ODD && !self->is_paired))
      g_ptr_array_add (remarks, g_strdup_printf (wordings[run->use][run->side], run->number, total));
  }
}

static void
remark_on_whole (const FdVerdict *self, GPtrArray *remarks)
{
  g_autofree char *low = fd_format_growth (1, 1 + self->whole.low);
  g_autofree char *high = fd_format_growth (1, 1 + self->whole.high);

  if (!self->is_exact && self->doubt < FD_DOUBT_EVENTS_DIFFER)
    g_ptr_array_add (
        remarks,
        g_strdup_printf (self->is_paired
                             ? _ ("Compared round by round, the total has a 95%% interval of %s to %s.")
                             : _ ("The total has a 95%% interval of %s to %s."),
                         low, high));
  if (self->findings->len > 0 && self->metrics < FD_METRICS_DIFFERENT)
    g_ptr_array_add (remarks, account_for_difference (self));
  if (self->whole.answer == FD_CHANGED && self->is_estimated &&
      fabs (log (self->factor)) > log (NOTABLE_FACTOR))
    g_ptr_array_add (
        remarks, g_strdup_printf (_ ("The common factor of ×%.2f may be a run of another length, a machine "
                                     "of another speed, or a change in everything."),
                                  self->factor));
}

static char *
format_sides (double before, double after, FdUnit unit)
{
  g_autofree char *first = fd_format_value (before, unit);
  g_autofree char *second = fd_format_value (after, unit);

  return g_strdup_printf ("%s → %s", first, second);
}

/* Sides that share a processor each take about as long as both, so their elapsed times say nothing. */
static void
remark_on_usage (const FdVerdict *self, GPtrArray *remarks)
{
  const FdUsage *before = &self->usage[FD_BEFORE], *after = &self->usage[FD_AFTER];
  g_autofree char *elapsed = format_sides (before->elapsed, after->elapsed, FD_UNIT_NS);
  g_autofree char *cpu = format_sides (before->cpu, after->cpu, FD_UNIT_NS);
  g_autofree char *peak = format_sides (before->peak, after->peak, FD_UNIT_BYTES);
  g_autofree char *low = fd_format_growth (1, 1 + self->waiting.low);
  g_autofree char *high = fd_format_growth (1, 1 + self->waiting.high);

  g_ptr_array_add (
      remarks,
      self->is_together
          ? g_strdup_printf (_ ("The sides ran together on one core. CPU time: %s. Peak memory: %s."), cpu,
                             peak)
          : g_strdup_printf (_ ("Elapsed time: %s. CPU time: %s. Peak memory: %s."), elapsed, cpu, peak));
  if (self->waiting.answer != FD_UNCHANGED)
    g_ptr_array_add (
        remarks,
        g_strdup_printf (
            _ ("Waiting, as in a sleep or for a lock, a disk or a network, changed the run by %s to %s. The graph shows only time on the processor."),
            low, high));
}

static char *
describe_bypassed (const FdVerdict *self)
{
  guint n_more = self->bypassed->len - 1;
  g_autofree char *name =
      fd_name_in_sentence (&self->code[g_array_index (self->bypassed, FdBypassedCaller, 0).function]);
  g_autofree char *first = g_strdup_printf (
      _ ("The total of %s is not compared: one side shows its callees beside it, as after moved code, a tail call or a missing frame pointer."),
      name);
  g_autofree char *rest = g_strdup_printf (
      ngettext ("Likewise for %u more function.", "Likewise for %u more functions.", n_more), n_more);

  return g_strjoin (" ", first, n_more > 0 ? rest : NULL, NULL);
}

GPtrArray *
fd_verdict_list_remarks (const FdVerdict *self)
{
  GPtrArray *remarks = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *before = fd_format_value (self->interrupts[FD_BEFORE], self->units[FD_BEFORE]);
  g_autofree char *after = fd_format_value (self->interrupts[FD_AFTER], self->units[FD_AFTER]);

  remark_on_runs (self, remarks);
  if (self->has_usage)
    remark_on_usage (self, remarks);
  if (self->subject == FD_COSTS_OF_ITERATION)
    g_ptr_array_add (
        remarks,
        g_strdup (_ ("The benchmark ran for a fixed time, so all costs are those of one iteration.")));
  if (!fd_verdict_is_judged (self))
    return remarks;

  if (self->own_costs_only)
    g_ptr_array_add (
        remarks,
        g_strdup (_ (
            "The stacks are broken differently on the two sides, so only each function's own cost is compared.")));
  if (self->bypassed->len > 0)
    g_ptr_array_add (remarks, describe_bypassed (self));
  if (self->findings->len >= FD_MOST_FINDINGS)
    g_ptr_array_add (remarks, g_strdup (_ ("There may be more changes than these.")));
  remark_on_whole (self, remarks);
  if (self->interrupts[FD_BEFORE] + self->interrupts[FD_AFTER] > 0)
    g_ptr_array_add (remarks,
                     g_strdup_printf (_ ("Interrupts were set aside: %s before, %s after."), before, after));
  return remarks;
}

char *
fd_verdict_format_runs (const FdVerdict *self, const double *values, FdSide side)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  const double *own = values + (side == FD_AFTER ? self->n_used[FD_BEFORE] : 0);
  guint least = 0, most = 0;

  for (guint r = 0; r < self->n_used[side]; r++) {
    g_ptr_array_add (texts, fd_format_value (own[r], self->units[side]));
    least = own[r] < own[least] ? r : least;
    most = own[r] > own[most] ? r : most;
  }
  if (texts->len > MOST_RUNS_LISTED)
    return g_strdup_printf (_ ("%s to %s"), (char *) texts->pdata[least], (char *) texts->pdata[most]);
  return g_strjoinv (", ", (GStrv) texts->pdata);
}
