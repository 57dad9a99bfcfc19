#include "analysis/findings/fd-anchor.h"

#include "analysis/findings/fd-candidates.h"

#include <math.h>

/* An anchor holds at least this share of the shorter side. */
#define SMALLEST_ANCHOR 0.04

/* It moved by at most this part of what the rest did. */
#define LARGEST_DRIFT 0.4

/* A part that did not move at all is no accident of a noisy machine, even beside a modest factor. */
#define STILLNESS 0.1
#define SMALLEST_GAP 0.15

#define ALARM_RATE 0.05

typedef struct {
  const FdChangeTest *test;
  gboolean sides_differ;
  double p_limit;
  double best_size;
  double best_gap;
} Choice;

static void
consider (Choice *choice, const double *row)
{
  const FdLedger *ledger = choice->test->ledger;
  double common_gap = choice->test->scales->gap;
  FdSide shorter = common_gap > 0 ? FD_BEFORE : FD_AFTER;
  double share = fd_ledger_mean (ledger, row, shorter) / fd_ledger_mean (ledger, ledger->whole, shorter);
  double gap = log (fd_ledger_mean (ledger, row, FD_AFTER) / fd_ledger_mean (ledger, row, FD_BEFORE));
  double drift = fabs (gap / common_gap);

  if (!(share >= SMALLEST_ANCHOR && drift <= (choice->sides_differ ? LARGEST_DRIFT : STILLNESS)))
    return;

  /* As with culprits, the best is the one in which the contrast is most concentrated. */
  double size = fabs (common_gap - gap) * sqrt (share);
  if (size > choice->best_size && fd_change_test_run (choice->test, row).p <= choice->p_limit) {
    choice->best_size = size;
    choice->best_gap = gap;
  }
}

void
fd_anchor_scales (FdRunScales *scales, const FdLedger *ledger)
{
  g_auto (FdChangeTest) test = { 0 };

  if (fabs (scales->gap) < SMALLEST_GAP)
    return;

  /* How a part follows the machine's speed is beside the point: it must only differ from the rest. */
  FdRunScales plain = *scales;
  plain.is_estimated = FALSE;
  fd_change_test_init (&test, ledger, &plain);

  g_autoptr (GArray) candidates = fd_list_candidates (&test);
  Choice choice = { &test, fd_moved_beyond_run_noise (ledger, fd_ledger_rest (ledger)),
                    ALARM_RATE / MAX (candidates->len, 1), 0, 0 };

  for (guint i = 0; i < candidates->len; i++) {
    const double *row = g_array_index (candidates, FdCandidate, i).row;
    g_autofree double *outside = fd_ledger_subtract (ledger, fd_ledger_rest (ledger), row);

    consider (&choice, row);
    consider (&choice, outside);
  }
  if (choice.best_size > 0) {
    scales->bulk_effect = scales->gap - choice.best_gap;
    fd_run_scales_set_gap (scales, ledger, choice.best_gap);
  }
}
