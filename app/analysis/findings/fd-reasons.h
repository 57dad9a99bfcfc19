#pragma once

#include "analysis/findings/fd-finding.h"
#include "analysis/findings/fd-ledger.h"

/* Says why this frame is blamed and no other, and how its subtree changed. `factor` divides After. */
void fd_explain_finding (FdFinding *finding, const GArray *findings, const FdCallTree *tree,
                         const FdLedger *ledger, double factor);

/* A function's name, short enough to stand in a sentence; or words that say that it has none. */
char *fd_name_in_sentence (const FdTreeShape *shape, FdId function);
