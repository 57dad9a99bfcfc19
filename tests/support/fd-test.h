#pragma once

#include "analysis/functions/fd-function-table.h"
#include "model/fd-builder.h"

/* Lets GLib start a program with posix_spawn(). Under the sanitizers, fork() takes longer than most programs.
 */
#define FD_TEST_WITHOUT_FORK G_SUBPROCESS_FLAGS_INHERIT_FDS

/* Starts GLib's framework with a private home, so that no test sees the user's library or settings. */
void fd_test_init (int *argc, char ***argv);

/* A file under tests/fixtures. */
char *fd_test_fixture (const char *name);

/* A file in the folder `shared` beside the checkout, which holds larger real traces and checking tools.
 * If it is not there, marks the test as skipped and returns NULL. */
char *fd_test_shared (const char *name);

/* A path in a folder that is removed after the test; the second also writes the file. A `length` of -1
 * means up to the NUL. */
char *fd_test_scratch (const char *name);
char *fd_test_write (const char *name, const void *content, gssize length);

/* The content of a file in that folder, which must exist. */
char *fd_test_read_scratch (const char *name);

/* Reads bytes of any format as a trace of one run. */
FdTrace *fd_test_try_read (const void *content, gssize length, GError **error);

/* These must succeed. `flags` is query flags as on a command line, as in "--hide=a --bottom-up", or NULL. */
FdTrace *fd_test_read (const char *text);
FdTrace *fd_test_load (const char *path);
FdTrace *fd_test_finish (FdBuilder *builder);
FdQuery *fd_test_query (const char *flags);
FdAnalysis *fd_test_analyse (FdTrace *before, FdTrace *after, const char *flags);

/* One side's tree as folded text, in the tree's order: "a;b 2\na;c 1\n". */
char *fd_test_fold (const FdAnalysis *analysis, FdSide side);
void fd_assert_folds_to (FdTrace *trace, const char *flags, const char *expected);

/* The node at a path such as "a;b", and a function's row. Both must exist. */
FdId fd_test_node (const FdAnalysis *analysis, const char *path);
FdFunctionRow fd_test_row (const FdAnalysis *analysis, const char *function);

#define fd_assert_contains(text, part)                                                                       \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    if (strstr ((text), (part)) == NULL)                                                                     \
      g_assert_cmpstr ((text), ==, (part));                                                                  \
  }                                                                                                          \
  G_STMT_END
