#pragma once

#include "analysis/findings/fd-verdict.h"

/* Writes the headline, detail, advice and remarks of a verdict whose figures are complete. */
void fd_verdict_put_into_words (FdVerdict *self, const FdAnalysis *analysis);

/* A comparison's headline and detail on one line, written anew with numbers as this thread formats them. */
char *fd_summarize_verdict (const FdAnalysis *analysis);
