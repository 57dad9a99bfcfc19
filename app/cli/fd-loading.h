#pragma once

#include "analysis/fd-analysis.h"
#include "cli/fd-command.h"

/* From what a command was given to what it works on. */

/* Loads the request, showing progress on a terminal. */
FdDocument *fd_invocation_open (FdInvocation *self, GError **error);

/* Analyzes the document, and prints the notes on standard error. */
FdAnalysis *fd_analyze_aloud (const FdDocument *document, GError **error);

/* A comparison must pass this before it is saved, or it could never be opened. */
gboolean fd_document_check_query (const FdDocument *document, GError **error);

/* The largest frame whose name matches. FD_NONE is a failure. */
FdId fd_find_largest_frame (FdAnalysis *analysis, const char *pattern, GError **error);
