#pragma once

#include "support/fd-test.h"

#include <json-glib/json-glib.h>

/* A program that has finished. It ran in the test's scratch folder, with the test's private home, no
 * display and no terminal. */
typedef struct {
  int status; /* 128 plus the signal, if one ended it. */
  char *out;
  char *err;
} FdRun;

/* The program that is being tested. */
const char *fd_test_program (void);

/* For a test that starts a program in a way of its own. */
GSubprocessLauncher *fd_test_launcher (GSubprocessFlags flags);

/* `input` may be NULL. */
FdRun *fd_run_argv (const char *input, const char *const *argv);
void fd_run_free (FdRun *self);

#define fd_run(...) fd_run_argv (NULL, (const char *const[]){ __VA_ARGS__, NULL })
#define fd_run_flamediff(...) fd_run (fd_test_program (), __VA_ARGS__)

void fd_assert_succeeded (const FdRun *self);

/* Exit status 2, with `part` in the message. */
void fd_assert_refused (const FdRun *self, const char *part);

/* Standard output, which must be a JSON object. */
JsonObject *fd_run_parse_json (const FdRun *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdRun, fd_run_free)
