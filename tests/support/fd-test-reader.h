#pragma once

#include "support/fd-test.h"

/* The bytes must be read, and as `format`. */
FdTrace *fd_test_read_bytes (const char *format, GBytes *bytes);
void fd_assert_bytes_refused (GBytes *bytes, const char *part);

/* Every beginning of the bytes is either refused or known to be cut short. */
void fd_assert_cuts_are_noticed (GBytes *bytes);

/* One of the trace's warnings has `part` in it. */
void fd_assert_warns (const FdTrace *trace, const char *part);

/* The trace's only warning has `part` in it; with NULL, there is none. */
void fd_assert_only_warning (const FdTrace *trace, const char *part);

/* The metrics' names, in order and with spaces between them. The default one has a star before it. */
void fd_assert_metrics (const FdTrace *trace, const char *expected);

/* The first location of the function of that name, which must exist. */
const FdLocation *fd_test_find_location (const FdTrace *trace, const char *function);
const FdFunction *fd_test_find_function (const FdTrace *trace, const char *function);
