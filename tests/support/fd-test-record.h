#pragma once

#include "support/fd-test-run.h"

/* A program that was built from tests/record, and a source file there. */
char *fd_test_recorded_program (const char *name);
char *fd_test_recorded_source (const char *name);

/* The call recorder's library, in the build tree. */
char *fd_test_recorder (void);

/* Whether the program is installed. If not, marks the test as skipped. */
gboolean fd_test_needs_program (const char *name);

/* The same for perf, which the kernel must also allow to record. */
gboolean fd_test_needs_perf (void);
