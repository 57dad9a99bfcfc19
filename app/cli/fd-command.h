#pragma once

#include "library/fd-document.h"

typedef enum {
  FD_EXIT_DONE,
  FD_EXIT_OVER_BUDGET,
  FD_EXIT_ERROR,
} FdExitStatus;

/* What `--vs` becomes among a call's arguments, so that the option parser leaves it in its place. */
#define FD_VERSUS " --vs"

#define FD_TRACE_HELP                                                                                        \
  N_ ("A TRACE is a file, a folder of runs, the name of a saved trace, or - for standard input.")
#define FD_SIDES_HELP N_ ("SIDES is BEFORE AFTER, or BEFORE… --vs AFTER… for several runs a side.")

typedef struct FdCommand FdCommand;

/* One run of a command. */
typedef struct {
  const FdCommand *command;
  GStrv arguments;       /* After fd_call_parse(), those that are not options. */
  FdRequest *request;    /* The query and view flags go here. */
  gboolean opens_window; /* Set this to have the request shown once the command is done. */
  FdExitStatus status;   /* For a command that succeeds. */
  GArray *flag_list;     /* If set, fd_call_parse() only adds its GOptionEntry rows here, and fails. */
} FdCall;

/* To add one, write fd-command-NAME.c and give it a row in fd-cli.c. */
struct FdCommand {
  const char *name;
  const char *parameters;
  const char *summary; /* Marked with N_(). */
  gboolean (*run) (FdCall *call, GError **error);
};

typedef enum {
  FD_FLAGS_NONE = 0,
  FD_FLAGS_QUERY = 1 << 0,
  FD_FLAGS_VIEW = 1 << 1,
} FdFlagSets;

/* Parses the command's own options, which may be NULL, and the shared ones. Exits after --help. */
gboolean fd_call_parse (FdCall *self, const GOptionEntry *entries, FdFlagSets shared, GError **error);

/* Makes the arguments the request's sources: as the runs of one TRACE; or as SIDES, where a lone argument
 * is allowed because it may hold both. */
gboolean fd_call_take_trace (FdCall *self, GError **error);
gboolean fd_call_take_sides (FdCall *self, GError **error);

/* Loads the request, showing progress on a terminal. */
FdDocument *fd_call_open (FdCall *self, GError **error);

/* Where both sides' files have one name, as in old/perf.data and new/perf.data, names each by its path. */
void fd_call_tell_sides_apart (const FdCall *self, FdDocument *document);

/* Loads the request for a command that needs both sides. */
FdDocument *fd_call_open_comparison (FdCall *self, GError **error);

/* Analyses the document, and prints the notes on standard error. */
FdAnalysis *fd_call_analyse (const FdDocument *document, GError **error);

/* Fails with a message that ends in the command's usage. */
gboolean fd_call_fail_usage (const FdCall *self, const char *problem, GError **error);
