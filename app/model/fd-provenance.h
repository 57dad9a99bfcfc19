/* Where a trace came from, as opposed to what was measured. */

#pragma once

#include <glib.h>

/* The `recording` of a trace that was recorded before recordings had ids. */
#define FD_UNKNOWN_RECORDING "unknown"

/* A plain value that owns its texts. Whatever is not known is NULL or 0. */
typedef struct {
  char *notes;
  gint64 date;          /* When it was saved, or else recorded, in microseconds since 1970. */
  gint64 recorded;      /* When its first run was made. */
  char *commit;         /* The git commit that the program was built from. */
  gboolean has_changes; /* The working tree differed from that commit. */
  char *subject;        /* The first line of that commit's message. */
  gint64 commit_date;
  gint64 commit_depth; /* How many commits lead up to it, itself included. It grows along every line of
                          history. */
  char *benchmark;     /* The history that the trace is a point of. */
  char *test;          /* The Microbenchmark test that was traced. */
  char *profiler;      /* What recorded it, as for `record --with`. */
  char *unwinding;     /* How perf found its callers, as for `record --unwind`. */
  guint rate;          /* Its samples a second, which slow the program a little. */
  char *recording;     /* A random id, shared by the sides that `record` made in turns. */
  gboolean together;   /* In each round, those sides ran at once on one processor. */

  /* These tell of the user's machine, so a file that is made for sending leaves them out. */
  char *origin;  /* The file or folder that it was first read from. */
  GStrv command; /* What was recorded. From a saved trace it is untrusted: never run it unasked. */
  char *folder;  /* Where the command ran. */
} FdProvenance;

FdProvenance fd_provenance_copy (const FdProvenance *self);
void fd_provenance_clear (FdProvenance *self);
void fd_provenance_forget_commit (FdProvenance *self);
void fd_provenance_forget_machine (FdProvenance *self);

char *fd_provenance_new_recording (void);

/* Makes `self` true of a trace that has gained the runs that `more` describes. */
void fd_provenance_join (FdProvenance *self, const FdProvenance *more);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdProvenance, fd_provenance_clear)
