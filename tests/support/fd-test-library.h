#pragma once

#include "support/fd-test-run.h"

/* Runs Flamediff, which must succeed. */
#define fd_must_run(...)                                                                                     \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autoptr (FdRun) run_ = fd_run_flamediff (__VA_ARGS__);                                                 \
    fd_assert_succeeded (run_);                                                                              \
  }                                                                                                          \
  G_STMT_END

/* Runs Flamediff, which must exit with 2 and have `part` in its message. */
#define fd_must_refuse(part, ...)                                                                            \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autoptr (FdRun) run_ = fd_run_flamediff (__VA_ARGS__);                                                 \
    fd_assert_refused (run_, part);                                                                          \
  }                                                                                                          \
  G_STMT_END

/* Writes a file in the scratch folder, last modified at that many seconds since 1970 unless that is 0. */
void fd_test_put (const char *name, const char *content, gint64 modified);
void fd_assert_file_holds (const char *name, const char *content);

/* Saves folded stacks in the test's library. */
void fd_test_save (const char *name, const char *folded);

/* `names` is those that `list` gives under the key "traces" or "comparisons", joined by "|". */
void fd_assert_listed (const char *key, const char *names);

/* What exporting a trace or comparison as folded stacks gives. */
void fd_assert_shows (const char *source, const char *folded);
