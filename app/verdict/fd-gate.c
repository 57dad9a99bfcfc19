/* Growth is measured twice: as the raw total, and as the slower findings less the faster ones. The second
 * sees through a noisy or drifting machine, and the first sees what is spread too thinly for a finding. */

#include "verdict/fd-gate.h"

#include "verdict/fd-verdict-words.h"

#include <glib/gi18n.h>
#include <math.h>

static FdGateResult
say (FdGateResult result, char **reason, const char *format, double growth, double budget)
{
  *reason = g_strdup_printf (format, 100 * growth, 100 * budget);
  return result;
}

static FdGateResult
cannot_tell (const FdVerdict *verdict, char **reason)
{
  g_autofree char *doubt = fd_verdict_describe_doubt (verdict);

  *reason = g_strdup_printf (_ ("The limit cannot be checked: %s."), doubt);
  return verdict->metrics == FD_METRICS_UNRELATED ? FD_GATE_INCOMPARABLE : FD_GATE_CANNOT_TELL;
}

FdGateResult
fd_gate_check (const FdVerdict *verdict, double budget, char **reason)
{
  /* With a scale of their own, the user says that the runs differ in length on purpose. */
  gboolean totals_count = verdict->scaling != FD_SCALE_TOTAL && verdict->scaling != FD_SCALE_NUMBER;
  gboolean totals_are_sure = totals_count && !verdict->whole.may_be_drift;
  gboolean has_moved = totals_are_sure && verdict->whole.answer == FD_CHANGED;
  double growth = verdict->whole.growth;
  double on_clock = verdict->waiting.growth +
                    verdict->waiting.busy_share * (has_moved ? growth : fmin (verdict->whole.high, 0));
  gboolean waits_too_long = verdict->waiting.growth > 0 && on_clock > budget;

  if (waits_too_long && verdict->waiting.answer == FD_CHANGED)
    return say (FD_GATE_OVER_BUDGET, reason,
                _ ("With its waiting, the run takes %.1f%% longer, which is over the limit of %g%%."),
                on_clock, budget);
  if (verdict->doubt >= FD_DOUBT_EVENTS_DIFFER)
    return cannot_tell (verdict, reason);
  if (has_moved && fmin (growth, verdict->whole.with_lost) > budget)
    return say (FD_GATE_OVER_BUDGET, reason, _ ("The total grew by %.1f%%, which is over the limit of %g%%."),
                growth, budget);

  double net = fd_verdict_net_findings (verdict);
  gboolean is_surely_within = totals_are_sure && verdict->whole.high <= budget;
  gboolean settles_it = is_surely_within && (verdict->is_exact || (has_moved && growth < 0));
  if (net > budget && !is_surely_within)
    return say (FD_GATE_OVER_BUDGET, reason,
                _ ("The findings add %.1f%% to the total, which is over the limit of %g%%."), net, budget);
  if (net > budget && !settles_it)
    return say (
        FD_GATE_CANNOT_TELL, reason,
        _ ("The findings add %.1f%%, which is over the limit of %g%%, yet the total stayed within it. Record both sides again, taking turns."),
        net, budget);
  if (totals_count && (growth > budget) != (verdict->whole.with_lost > budget))
    return say (
        FD_GATE_CANNOT_TELL, reason,
        _ ("The limit cannot be checked: with the lost samples, the total would change by %+.1f%%, on the other side of the limit of %g%%."),
        verdict->whole.with_lost, budget);
  if (totals_count && growth > budget)
    return say (
        FD_GATE_CANNOT_TELL, reason,
        verdict->whole.may_be_drift
            ? _ ("The total grew by %.1f%%, which is over the limit of %g%%, but the machine's speed may have drifted. Record both sides in turns.")
            : _ ("The total grew by %.1f%%, which is over the limit of %g%% but within noise. Record more runs."),
        growth, budget);
  if (waits_too_long && verdict->waiting.answer == FD_CANNOT_TELL)
    return say (
        FD_GATE_CANNOT_TELL, reason,
        _ ("With its waiting, the run takes %.1f%% longer, which is over the limit of %g%% but within noise. Record more runs."),
        on_clock, budget);

  growth = totals_count ? growth : net;
  return say (FD_GATE_PASSED, reason,
              growth < 0 ? _ ("The cost fell by %.1f%%, so it is within the limit of %g%%.")
                         : _ ("The growth of %.1f%% is within the limit of %g%%."),
              fabs (growth), budget);
}
