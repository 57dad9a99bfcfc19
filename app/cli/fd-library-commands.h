#pragma once

#include "library/fd-library-entry.h"

/* What the commands of the library share. */

/* Prints saved traces or comparisons, each FdLibraryEntry with its id. */
void fd_print_entries (const GPtrArray *entries, FdStoredKind kind);

/* As in "2026-01-15 10:05:00", in local time. */
char *fd_format_date (gint64 date);

/* Prints a line on standard output. Control characters in it cannot reach the terminal. */
void fd_say (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Prints the warnings of a trace's runs on standard error. */
void fd_print_warnings (const FdTrace *trace);

/* The kind of the saved thing of that name: a trace if there is one, unless a comparison is asked for. */
FdStoredKind fd_kind_of_name (const char *name, gboolean wants_comparison);
