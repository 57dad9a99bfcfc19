#pragma once

#include "open/fd-open.h"

typedef enum {
  FD_EXIT_DONE,
  FD_EXIT_OVER_BUDGET,
  FD_EXIT_ERROR,
  FD_EXIT_CANNOT_TELL,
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

  GOptionContext *context;
  GOptionGroup *own_group;   /* The context's first. */
  GArray *flags;             /* The GOptionEntry rows of all its groups. */
  gboolean only_lists_flags; /* Makes fd_call_parse() fail once `flags` is complete. */
} FdCall;

/* To add one, write fd-command-NAME.c and give it a row in fd-cli.c. */
struct FdCommand {
  const char *name;
  const char *parameters;
  const char *summary; /* Marked with N_(). */
  gboolean (*run) (FdCall *call, GError **error);
  const char *example; /* Its arguments, or NULL. */
};

/* Each has the flags of those before it. */
typedef enum {
  FD_FLAGS_NONE,
  FD_FLAGS_INPUT,
  FD_FLAGS_QUERY,
  FD_FLAGS_COMPARISON,
  FD_FLAGS_VIEW,
} FdSharedFlags;

/* The first of the arguments is the command's name. */
FdCall *fd_call_new (const FdCommand *command, const char *const *arguments);
void fd_call_free (FdCall *self);

/* Adds flags that several commands have, under a title that is marked with N_(). Their callbacks get the
 * request. */
void fd_call_add_flags (FdCall *self, const char *title, const GOptionEntry *entries);

/* Parses the command's own options, which may be NULL, and the shared ones. Exits after --help. */
gboolean fd_call_parse (FdCall *self, const GOptionEntry *entries, FdSharedFlags shared, GError **error);

/* Makes the arguments the request's sources: as the runs of one TRACE; or as SIDES, where a lone argument
 * is allowed because it may hold both. */
gboolean fd_call_take_trace (FdCall *self, GError **error);
gboolean fd_call_take_sides (FdCall *self, GError **error);

/* Fails with a message that ends in the command's usage. */
gboolean fd_call_fail_usage (const FdCall *self, const char *problem, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdCall, fd_call_free)
