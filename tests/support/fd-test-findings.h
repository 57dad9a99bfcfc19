#pragma once

#include "support/fd-test.h"
#include "verdict/fd-gate.h"
#include "verdict/fd-verdict-words.h"

/* The second follows Student's distribution with four degrees of freedom. */
double fd_test_draw_normal (GRand *random);
double fd_test_draw_heavy_tailed (GRand *random);

/* Reads the text as one more run of the trace. */
void fd_test_add_run (FdTrace *trace, const char *text);

/* Compares two traces of one run each. */
FdAnalysis *fd_test_compare (const char *before, const char *after, const char *flags);

/* `expected` is as in "+parse -draw", largest first. */
void fd_assert_findings (const FdAnalysis *analysis, const char *expected);

void fd_assert_headline (const FdAnalysis *analysis, const char *expected);
void fd_assert_detail (const FdAnalysis *analysis, const char *expected);

/* `percent` is as for --fail-over. */
FdGateResult fd_test_gate (const FdAnalysis *analysis, double percent);

/* `expected` is as in "renamed a b, inlined c -", and leaves out mere spellings. */
void fd_assert_matches (const FdAnalysis *analysis, const char *expected);

static inline const FdFinding *
fd_test_finding (const FdAnalysis *analysis, guint index)
{
  g_assert_cmpuint (index, <, analysis->verdict->findings->len);
  return &g_array_index (analysis->verdict->findings, FdFinding, index);
}

/* Folded stacks that are the same on both sides, and enough of them to tell the scale by. */
#define FD_STEADY_STACKS "main;s1 1001\nmain;s2 900\nmain;s3 800\nmain;s4 700\nmain;s5 600\nmain;s6 500\n"
