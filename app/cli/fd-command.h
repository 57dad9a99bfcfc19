#pragma once

#include "cli/fd-query-flags.h"
#include "open/fd-open.h"

typedef enum {
  FD_EXIT_DONE,
  FD_EXIT_OVER_BUDGET,
  FD_EXIT_ERROR,
  FD_EXIT_CANNOT_TELL,
} FdExitStatus;

/* What `--vs` becomes among the arguments, so that the option parser leaves it in its place. */
#define FD_VERSUS " --vs"

#define FD_TRACE_HELP                                                                                        \
  N_ ("A TRACE is a file, a folder of runs, the name of a saved trace, or - for standard input.")
#define FD_SIDES_HELP N_ ("SIDES is BEFORE AFTER, or BEFORE… --vs AFTER… for several runs a side.")

#define FD_BENCHMARK_FLAGS(benchmark, commit)                                                                \
  { "benchmark", 0,                                                                                          \
    0,           G_OPTION_ARG_STRING,                                                                        \
    benchmark,   N_ ("Make it a point in the history of this benchmark"),                                    \
    "NAME" },                                                                                                \
  {                                                                                                          \
    "commit", 0, 0, G_OPTION_ARG_FILENAME, commit, N_ ("The git commit that the program was built from"),    \
        "REV"                                                                                                \
  }

#define FD_MOST_FLAG_GROUPS 6

typedef struct FdCommand FdCommand;

/* One run of a command. */
typedef struct {
  const FdCommand *command;
  GStrv arguments;       /* Those that are not options. */
  guint n_leading;       /* How many of them stand before a "--". */
  FdRequest *request;    /* The query and view flags go here. */
  gboolean opens_window; /* Set this to have the request shown once the command is done. */
  FdExitStatus status;   /* For a command that succeeds. */

} FdInvocation;

/* To add one, write fd-command-NAME.c and give it a row in fd-cli.c. */
struct FdCommand {
  const char *name;
  const char *parameters;
  const char *summary; /* Marked with N_(). */
  gboolean (*run) (FdInvocation *invocation, GError **error);
  const char *example; /* Its arguments, or NULL. */
  const GOptionEntry
      *flags; /* Its own, or NULL. A process runs one command, so they fill in static variables. */
  const FdFlagGroup *shared_flags[FD_MOST_FLAG_GROUPS + 1];
};

/* Parses the arguments, of which the first is the command's name. Exits after --help. */
FdInvocation *fd_invocation_new (const FdCommand *command, const char *const *arguments, GError **error);
void fd_invocation_free (FdInvocation *self);

/* Makes the arguments the request's paths: as the runs of one TRACE; or as SIDES, where a lone argument
 * is allowed because it may hold both. */
gboolean fd_invocation_take_trace (FdInvocation *self, GError **error);
gboolean fd_invocation_take_sides (FdInvocation *self, GError **error);

/* Fails with a message that ends in the command's usage. */
gboolean fd_invocation_fail_usage (const FdInvocation *self, const char *problem, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdInvocation, fd_invocation_free)
