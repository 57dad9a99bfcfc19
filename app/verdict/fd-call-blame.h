/* Finds the functions that changed, from a call graph with exact costs. */

#pragma once

#include "verdict/fd-verdict.h"

gboolean fd_can_blame_calls (const FdEvidence *evidence);

/* Fills in the verdict's findings, under its factor. */
void fd_blame_calls (FdVerdict *verdict, const FdEvidence *evidence);
