/* Says when a recording has rounds enough. Stopping at the first verdict that says "changed" would give noise
 * a new chance with every round. So a change ends a recording only once it passes a stricter test, whose
 * chance of a false alarm is small over all rounds together. The verdict itself is then read once, at the
 * end. */

#include "verdict/fd-certainty.h"

#include <math.h>

/* Without a limit, a recording that finds nothing goes on until a change of this share of the run is ruled
 * out. */
#define FINEST_CHANGE 0.01

/* Sides that were recorded apart cannot be told more finely than their drift, however many runs there are. */
#define FINEST_CHANGE_APART 0.25

static gboolean
excludes_zero (FdLastingBounds bounds)
{
  return bounds.low > 0 || bounds.high < 0;
}

/* The sure findings' part of the total. */
static double
add_up_certain_findings (const FdVerdict *self)
{
  double sum = 0;

  for (guint i = 0; i < self->findings->len; i++) {
    const FdFinding *finding = &g_array_index (self->findings, FdFinding, i);

    sum += finding->is_certain ? fabs (finding->share) : 0;
  }
  return sum;
}

/* That the whole moved is not enough while one function may yet prove to be the cause. */
static gboolean
has_surely_changed (const FdVerdict *self)
{
  gboolean is_spread = self->functions.bound < fabs (self->whole.growth) / 2 && self->findings->len == 0;

  return add_up_certain_findings (self) > 0 ||
         (self->waiting.answer == FD_CHANGED && excludes_zero (self->waiting.lasting)) ||
         (self->whole.answer == FD_CHANGED && excludes_zero (self->whole.lasting) && is_spread);
}

static gboolean
has_surely_stayed (const FdVerdict *self)
{
  double whole = fmax (self->whole.high, -self->whole.low);
  double waiting = fmax (self->waiting.high, -self->waiting.low);

  if (!self->is_paired)
    return self->doubt == FD_DOUBT_DRIFT || (self->answer == FD_UNCHANGED && whole < FINEST_CHANGE_APART);
  return self->answer == FD_UNCHANGED && fmax (whole, waiting) < FINEST_CHANGE &&
         self->functions.bound < FINEST_CHANGE;
}

static gboolean
is_surely_within (const FdVerdict *self, double limit)
{
  return self->whole.lasting.high <= limit && self->waiting.lasting.high <= limit &&
         fd_verdict_net_findings (self) <= limit && (self->answer != FD_CHANGED || has_surely_changed (self));
}

static gboolean
is_surely_over (const FdVerdict *self, double limit)
{
  gboolean findings_are_over =
      fd_verdict_net_findings (self) > 2 * limit && add_up_certain_findings (self) > 2 * limit;

  return has_surely_changed (self) &&
         (self->whole.lasting.low > limit || self->waiting.lasting.low > limit || findings_are_over);
}

gboolean
fd_verdict_is_certain (const FdVerdict *self, double limit)
{
  /* More rounds mend no obstacle but a want of samples. */
  if (self->is_exact || (self->doubt >= FD_DOUBT_EVENTS_DIFFER && self->doubt != FD_DOUBT_TOO_FEW_SAMPLES))
    return TRUE;
  if (self->is_provisional || (self->doubt == FD_DOUBT_TOO_FEW_SAMPLES && self->waiting.answer != FD_CHANGED))
    return FALSE;
  if (limit == FD_NO_LIMIT || !self->is_paired)
    return has_surely_changed (self) || has_surely_stayed (self);
  return is_surely_within (self, limit) || is_surely_over (self, limit);
}
