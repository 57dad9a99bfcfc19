#pragma once

#include "analysis/findings/fd-finding.h"

typedef enum {
  FD_JUDGED,
  FD_TOO_FEW_SAMPLES,
  FD_NO_COMMON_FUNCTION,
} FdJudgement;

/* What changed between the sides of a comparison. It is immutable, and part of its FdAnalysis. */
struct FdVerdict {
  FdJudgement judgement;
  GArray *findings;        /* FdFinding, largest first. */
  GArray *suspects;        /* FdFinding: at most one likely change, which is unproven. */
  gboolean is_provisional; /* There are too few runs to see their noise. */

  double factor;                 /* What After is divided by. */
  gboolean is_estimated;         /* The factor is that by which the unchanged functions moved. */
  double totals[FD_N_SIDES];     /* Raw, of the mean run. */
  gboolean total_moved;          /* Beyond its noise. */
  double interrupts[FD_N_SIDES]; /* The part of each total that was set aside. */
  double resolution; /* The smallest relative change that would show in FD_RESOLUTION_SHARE of the run. */

  /* NULL, or the verdict that blamed code with no name and led to this one. The functions that take that
   * code's place may each hold only a part of its change, so a budget checks both. */
  FdVerdict *first;

  /* For people, as plain text on one line each. */
  char *headline;     /* hmac_rounds is slower, crc32_update is faster */
  char *detail;       /* Total −0.3%, within noise · everything else ×1.00 */
  char *advice;       /* Sentences on how to get a firmer verdict, or NULL. */
  GPtrArray *remarks; /* Sentences on what the findings leave over, and what was set aside. */
};

#define FD_RESOLUTION_SHARE 0.1

/* The analysis's tree is top-down and not grouped. Its scale is not used, since it follows from this. */
FdVerdict *fd_verdict_new (const FdAnalysis *analysis);
void fd_verdict_free (FdVerdict *self);

/* Why the comparison fails a budget of this share of Before's total, as a sentence; NULL if it passes. */
char *fd_verdict_check_budget (const FdAnalysis *analysis, double share);
