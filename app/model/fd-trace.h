#pragma once

#include "model/fd-profile.h"
#include "model/fd-provenance.h"

typedef enum {
  FD_BEFORE,
  FD_AFTER,
  FD_N_SIDES,
} FdSide;

/* What Android's Microbenchmark measured, with no profiler running, for one iteration of the traced code. */
typedef struct {
  char *metric; /* As in "timeNs" or "allocationCount". */
  double minimum, median, maximum;
} FdBenchmarkResult;

#define FD_ITERATION_TIME "timeNs"

/* What the system counted for one run, with all of its threads and processes. Times are nanoseconds. */
typedef struct {
  double elapsed;
  double cpu;
  double queued; /* How long it was ready to run while other programs had the processor. */
  gboolean
      is_queue_whole; /* Only its first thread's queuing is known, and that thread did nearly all the work. */
  double peak;        /* The resident bytes of its largest process. */
} FdUsage;

/* One or more runs of the same thing. Whoever makes it fills it in; after that it is immutable. */
typedef struct {
  char *name;
  GPtrArray *runs; /* FdProfile */
  GArray *results; /* FdBenchmarkResult: those of every run that has some. */
  GArray *usage;   /* FdUsage: one for each run, or none at all. */

  FdProvenance provenance;

  char *hash;            /* Of the saved trace that has just these runs, or NULL. */
  char *saved_path;      /* The file of that saved trace, or NULL. */
  GPtrArray *originals;  /* For each run, the FdOriginal that it was read from, or NULL. */
  GPtrArray *code_files; /* FdOriginalFile: the source of its hottest functions; or NULL. */
  GPtrArray *inputs;     /* The paths that this process read it from, which no export may replace. */
} FdTrace;

FdTrace *fd_trace_new (const char *name);

/* Has no runs yet, and otherwise says what `other` says, except that it has not been saved. */
FdTrace *fd_trace_new_like (const FdTrace *other);
FdTrace *fd_trace_ref (FdTrace *self);
void fd_trace_unref (FdTrace *self);

void fd_trace_add_run (FdTrace *self, FdProfile *run);
void fd_trace_add_result (FdTrace *self, const FdBenchmarkResult *result);
void fd_trace_add_inputs (FdTrace *self, const FdTrace *other);

static inline FdProfile *
fd_trace_get_run (const FdTrace *self, guint index)
{
  return g_ptr_array_index (self->runs, index);
}

/* Fails if a user has asked for a run that is not there. */
gboolean fd_trace_check_run (const FdTrace *self, guint index, GError **error);

/* NULL unless `record` made all of its runs. */
static inline const FdUsage *
fd_trace_get_usage (const FdTrace *self, guint run)
{
  return self->usage->len == self->runs->len ? &g_array_index (self->usage, FdUsage, run) : NULL;
}

/* Whether each run holds both sides of a comparison, as a two-column folded file does. */
gboolean fd_trace_is_pair (const FdTrace *self);
FdTrace *fd_trace_new_side (const FdTrace *pair, FdSide side);

/* TRUE only where it is known that the two did not take turns: one at least was made by `record`, and the
 * other was not made along with it. */
gboolean fd_traces_were_recorded_apart (const FdTrace *a, const FdTrace *b);

/* Whether run N of one belongs with run N of the other. */
gboolean fd_traces_were_recorded_in_rounds (const FdTrace *a, const FdTrace *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdTrace, fd_trace_unref)
