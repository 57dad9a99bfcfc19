#pragma once

#include "base/fd-trie.h"
#include "base/fd-units.h"

#define FD_NO_TIME G_MININT64

/* In the structs below, a string that the file does not give is "", never NULL. All are valid UTF-8. */

typedef enum {
  FD_FUNCTION_NATIVE,
  FD_FUNCTION_KERNEL,
  FD_FUNCTION_MANAGED, /* Java and the like, interpreted or compiled at run time. */
  FD_FUNCTION_SCRIPT,  /* JavaScript, Python and the like, whose names are unique only within a file. */
  FD_FUNCTION_UNNAMED, /* Code without a symbol, whose name is an address or a library. */
  FD_FUNCTION_LABEL,   /* Not code: a slice's title, a thread, "(idle)". */
} FdFunctionKind;

typedef struct {
  const char *name;
  const char *mangled;
  const char *library;
  const char *file;
  FdFunctionKind kind;
} FdFunction;

/* A binary as it lay in memory. An address in it is at `address - start + offset` in the file; all three
 * are 0 where the trace's addresses count from the start of the image. */
typedef struct {
  const char *path;
  const char *build_id; /* Lower-case hexadecimal. */
  guint64 start;
  guint64 end;
  guint64 offset;
} FdMapping;

typedef struct {
  guint64 address;
  FdId function;
  FdId mapping; /* Or FD_NONE. */
  guint32 line; /* From 1, or 0. */
  gboolean inlined;
} FdLocation;

typedef struct {
  gint64 pid;
  gint64 tid;
  const char *name;
  const char *process;
} FdThread;

/* How a metric's weights came about, which decides how noisy they are. */
typedef enum {
  FD_MEASURE_SAMPLED, /* Each row with a weight is one sample. */
  FD_MEASURE_SUMMED,  /* Sampled, but a row may be the sum of many samples. */
  FD_MEASURE_TIMED,
  FD_MEASURE_EXACT,
} FdMeasure;

typedef struct {
  const char *name;
  FdUnit unit;
  FdMeasure measure;
  double total;
  double n_samples; /* How many samples are behind the total; 0 if that is unknown or there are none. */
  double *weights;  /* One for each of the profile's samples. */
  double *costs;    /* One for each of the profile's costs. */
} FdMetric;

/* An exact cost from a file that has a call graph and no stacks. A function's self value is the sum of
 * its rows with no callee, and its inclusive value the sum of its rows that are not nested. */
typedef struct {
  FdId location;
  FdId callee; /* A function, or FD_NONE for the location's own cost. */
  double calls;
  gboolean nested; /* Another row of the same function holds this cost too, as in recursion. */
} FdCost;

/* One run. It is immutable once built, so threads share it. */
typedef struct FdProfile FdProfile;

struct FdProfile {
  const char *format;
  const char *origin; /* The path that it was read from. */
  GStrv parts;        /* For the sum of several files, their origins; else NULL. */

  guint n_functions, n_mappings, n_locations, n_threads, n_metrics, n_costs;
  FdFunction *functions;
  FdMapping *mappings;
  FdLocation *locations;
  FdThread *threads;
  FdMetric *metrics;
  FdCost *costs;

  /* A prefix tree in which parents come first. FD_ROOT is the empty stack. */
  struct {
    guint n;
    FdId *parent;
    FdId *location;
  } stacks;

  /* In no particular order. Times are nanoseconds, and a sample lasts from its time onwards. */
  struct {
    guint n;
    FdId *stack;
    FdId *thread;
    gint64 *time;     /* NULL if the file has no times. */
    gint64 *duration; /* NULL if all samples are instants. */
  } samples;

  gint64 start_time, end_time; /* Every sample lies within [start, end). */
  FdId default_metric;
  FdId calls_metric;      /* Counts the calls of a sample's innermost frame that begin there; or FD_NONE. */
  gboolean is_estimated;  /* The stacks were worked out from `costs`, and may show paths that never ran. */
  gboolean is_pair;       /* Its two metrics are the Before and After of a comparison. */
  gboolean is_cut_short;  /* The end of the run is missing, so its totals are too low. A warning says why. */
  gboolean is_fixed_time; /* It repeats its work until a time is up, so its totals say nothing of speed. */
  double n_lost_samples;  /* They were taken, but are in no total. */
  GPtrArray *warnings;

  GStringChunk *strings;
  FdProfile *whole; /* For one column of a pair: the pair, which owns all but `metrics`. */
  FdId column;
};

/* Has no rows yet. Readers use FdBuilder instead. Arrays that are put into it are freed with g_free. */
FdProfile *fd_profile_new (void);

/* One side of a pair as a profile of its own. */
FdProfile *fd_profile_new_column (FdProfile *pair, FdId column);

FdProfile *fd_profile_ref (FdProfile *self);
void fd_profile_unref (FdProfile *self);

/* For whoever makes a profile. Sets the metric's total, and returns the sum of its values' sizes, which is
 * not 0 even where they cancel out. */
double fd_metric_add_up (FdMetric *self, const FdProfile *profile);

/* FD_NONE if there is none of that name. The first takes any of perf's spellings of an event. */
FdId fd_profile_find_metric (const FdProfile *self, const char *name);
FdId fd_profile_find_metric_exactly (const FdProfile *self, const char *name);

/* Apart from those that a run may lack by chance. */
gboolean fd_profiles_have_same_metrics (const FdProfile *first, const FdProfile *second);

static inline FdId
fd_profile_function_of_stack (const FdProfile *self, FdId stack)
{
  return self->locations[self->stacks.location[stack]].function;
}

/* The warning that tells of lost samples. */
char *fd_describe_lost_samples (guint64 count);

/* The part of a path after its last slash, borrowed from it. */
const char *fd_path_tail (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdProfile, fd_profile_unref)
