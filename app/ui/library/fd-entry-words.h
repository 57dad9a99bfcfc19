#pragma once

#include "library/fd-library-entry.h"

/* What the window says about a saved trace or comparison, as plain text that is safe to show. */

char *fd_entry_format_title (const FdLibraryEntry *entry);   /* main → stronger-auth */
char *fd_entry_format_summary (const FdLibraryEntry *entry); /* 5 runs · 499 ms · Dec 21 */
char *fd_entry_format_details (const FdLibraryEntry *entry); /* Several lines. */

/* Of a benchmark, with its latest total: 48 recordings · 604 ms */
char *fd_points_format_summary (const GPtrArray *points, double last_growth);

/* Whether each word of `filter` is in the text, in any case. */
gboolean fd_text_has_words (const char *text, const char *filter);

/* Whether each word of `filter` is in its name, notes, format, commit, benchmark or the names of its sides.
 */
gboolean fd_entry_matches (const FdLibraryEntry *entry, const char *filter);

/* Microseconds since 1970, with as much as it takes: the time today, the day this year, else the date. */
char *fd_format_recent_date (gint64 date);
