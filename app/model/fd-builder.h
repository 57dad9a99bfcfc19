#pragma once

#include "base/fd-span.h"
#include "model/fd-profile.h"

/* Turns what a reader finds into a profile.
 *
 * No call fails. Past a limit the builder keeps returning usable ids, and fd_builder_finish() reports the
 * limit, so readers need no checks in their loops. Ids that a reader passes in must be the builder's own. */
typedef struct FdBuilder FdBuilder;

typedef struct {
  FdSpan name, mangled, library, file; /* Those that are left out are empty. */
  FdFunctionKind kind;
} FdFunctionInfo;

static inline FdFunctionInfo
fd_function_info (const FdFunction *function)
{
  return (FdFunctionInfo){ fd_span (function->name), fd_span (function->mangled), fd_span (function->library),
                           fd_span (function->file), function->kind };
}

FdBuilder *fd_builder_new (const char *format, const char *origin);

/* Starts with a copy of `profile`, in order to name more of its locations. */
FdBuilder *fd_builder_new_from_profile (const FdProfile *profile);

/* Adds all of `profile`, as one more part of the run. `thread` stands in for one that has no ids; it may be
 * NULL. */
void fd_builder_add_profile (FdBuilder *self, const FdProfile *profile, const FdThread *thread);
void fd_builder_free (FdBuilder *self);

/* What was added so far. Its arrays move at the next addition, and its totals are not yet there. */
const FdProfile *fd_builder_peek (FdBuilder *self);
gboolean fd_builder_has_failed (FdBuilder *self);

/* Fails past a limit, or if nothing has any weight. The builder can only be freed afterwards. */
FdProfile *fd_builder_finish (FdBuilder *self, GError **error);

/* Code. Equal descriptions give the same id. */

FdId fd_builder_function (FdBuilder *self, const FdFunctionInfo *info);
FdId fd_builder_mapping (FdBuilder *self, FdSpan path, FdSpan build_id, guint64 start, guint64 end,
                         guint64 offset);

/* The function may be FD_NONE. If it still is at the end, the location is named after its address. */
FdId fd_builder_location (FdBuilder *self, const FdLocation *location);

/* The location that is just this function and, unless it is 0, this line. */
FdId fd_builder_frame (FdBuilder *self, const FdFunctionInfo *info, guint32 line);

/* A new location with no name and no address, for files whose names come after their samples. */
FdId fd_builder_reserve_location (FdBuilder *self);
void fd_builder_name_location (FdBuilder *self, FdId location, FdId function, guint32 line);

/* Puts an inlined frame below `location` in every stack. Further ones go below that, so add the outermost
 * first. */
void fd_builder_add_inlined (FdBuilder *self, FdId location, FdId function, guint32 line);
gboolean fd_builder_has_inlined (FdBuilder *self, FdId location);

/* Threads and metrics. The same ids, or the same name, give the same one. */

FdId fd_builder_thread (FdBuilder *self, gint64 pid, gint64 tid);
void fd_builder_name_thread (FdBuilder *self, FdId thread, FdSpan name);
void fd_builder_name_process (FdBuilder *self, gint64 pid, FdSpan name);

/* A thread with a name. If it is the main thread, the process gets that name too. */
FdId fd_builder_named_thread (FdBuilder *self, gint64 pid, gint64 tid, FdSpan name);

/* The first metric is the default, unless another is chosen. Name a perf event as the file spells it:
 * fd_profile_settle_metrics() does the rest. */
FdId fd_builder_metric (FdBuilder *self, FdSpan name, FdUnit unit, FdMeasure measure);
void fd_builder_set_default_metric (FdBuilder *self, FdId metric);

/* For an FD_MEASURE_SUMMED metric. Without it, the weights' greatest common divisor counts as one sample. */
void fd_builder_set_sample_count (FdBuilder *self, FdId metric, double n_samples);

/* The metric "calls": see FdProfile.calls_metric. */
FdId fd_builder_calls_metric (FdBuilder *self);

/* Whole stacks. */

/* The stack that is `stack` with one more frame at its inner end. Start from FD_ROOT. */
FdId fd_builder_push (FdBuilder *self, FdId stack, FdId location);
FdId fd_builder_stack_from_leaf (FdBuilder *self, const FdId *innermost_first, guint n_locations);

#define FD_STACKS_AT_ONCE 16

typedef struct {
  const FdId *innermost_first;
  guint n_left; /* The locations that are yet to be pushed on `stack`. */
  FdId stack;
} FdPendingStack;

/* Pushes all that is left of up to FD_STACKS_AT_ONCE stacks, more quickly than one by one. */
void fd_builder_push_pending (FdBuilder *self, FdPendingStack *stacks, guint count);

/* For a reader that kept its stacks until it could name their frames: `locations` has one for each key.
 * Returns a new array with the stack of each node. */
FdId *fd_builder_push_trie (FdBuilder *self, const FdTrie *trie, const FdId *locations);

/* `thread` may be FD_NONE and `time` FD_NO_TIME. Returns the sample, which weighs nothing yet. */
FdId fd_builder_add_sample (FdBuilder *self, FdId stack, FdId thread, gint64 time);

/* These two ignore the sample FD_NONE. */
void fd_builder_add_weight (FdBuilder *self, FdId sample, FdId metric, double weight);
void fd_builder_set_duration (FdBuilder *self, FdId sample, gint64 duration);

/* Enter and leave events, in time order within each thread.
 *
 * The time since the thread's previous event becomes a sample of the metric chosen here. Each function
 * returns that sample, for a reader with a second clock, or FD_NONE if there was nothing to record. Calls
 * that are open at the end stop at their thread's last event. */

void fd_builder_time_calls (FdBuilder *self, FdId metric);
FdId fd_builder_enter (FdBuilder *self, FdId thread, gint64 time, FdId location);

/* Leaves the innermost open call, if there is one. */
FdId fd_builder_leave (FdBuilder *self, FdId thread, gint64 time);

/* Leaves the innermost open call of `location` and all within it, if there is one. */
FdId fd_builder_unwind (FdBuilder *self, FdId thread, gint64 time, FdId location);

/* Call graphs without stacks. `values` has one entry for each metric so far. */

void fd_builder_add_cost (FdBuilder *self, const FdCost *cost, const double *values);
void fd_builder_mark_estimated (FdBuilder *self);

/* What else there is to say about the file. */

void fd_builder_mark_pair (FdBuilder *self);

/* A whole sentence. One that was given before is ignored. */
void fd_builder_warn (FdBuilder *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The end of the run is missing, and `warning` says why. Where the file itself ends early, a reader calls
 * fd_input_mark_cut_short() instead, and the loader calls this. */
void fd_builder_mark_cut_short (FdBuilder *self, const char *warning);

/* These are counted, and each kind ends in one warning. */
void fd_builder_skip_line (FdBuilder *self, guint64 line_number);
void fd_builder_lose_samples (FdBuilder *self, guint64 count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdBuilder, fd_builder_free)
