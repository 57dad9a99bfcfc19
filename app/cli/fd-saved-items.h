#pragma once

#include "library/fd-library-entry.h"

/* How commands list saved traces and comparisons, and tell which of the two a name means. */

/* Prints each FdLibraryEntry with its id. */
void fd_print_entries (const GPtrArray *entries, FdStoredKind kind);

/* As in "2026-01-15 10:05:00", in local time. */
char *fd_format_date (gint64 date);

#define FD_COMPARISON_FLAG(variable)                                                                         \
  {                                                                                                          \
    "comparison", 0, 0, G_OPTION_ARG_NONE, variable,                                                         \
        N_ ("Mean the comparison, where a trace has the same name"), NULL                                    \
  }

/* A trace if there is one of that name, unless FD_COMPARISON_FLAG was given. */
FdStoredKind fd_kind_of_name (const char *name, gboolean wants_comparison);
