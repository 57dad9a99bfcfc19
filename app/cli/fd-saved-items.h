#pragma once

#include "library/fd-library-entry.h"

/* Prints each FdLibraryEntry with its id. */
void fd_print_entries (const GPtrArray *entries, FdStoredKind kind);

/* As in "2026-01-15 10:05:00", in local time. */
char *fd_format_date (gint64 date);
