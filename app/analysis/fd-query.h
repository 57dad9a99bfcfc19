#pragma once

#include "verdict/fd-evidence.h"

#define FD_TO_THE_END G_MAXINT64

typedef enum {
  FD_GROUP_NONE,
  FD_GROUP_THREAD,
  FD_GROUP_PROCESS,
} FdGrouping;

typedef enum {
  FD_TRANSFORM_FOCUS,
  FD_TRANSFORM_HIDE,
  FD_TRANSFORM_HIDE_LIBRARY,
  FD_TRANSFORM_DROP,
  FD_TRANSFORM_COLLAPSE_RECURSION,
  FD_TRANSFORM_HIDE_SYSTEM,
  FD_TRANSFORM_BY_LIBRARY,
  FD_TRANSFORM_BY_FILE,
} FdTransformKind;

/* Which stacks of a comparison get room in the graph. No value changes by it. */
typedef enum {
  FD_SHOW_ALL,
  FD_SHOW_GROWN,
  FD_SHOW_SHRUNK,
  FD_SHOW_NEW,
  FD_SHOW_GONE,
} FdShow;

typedef struct {
  FdTransformKind kind;
  char *pattern; /* A valid regular expression, or NULL for the kinds that take none. */
} FdTransform;

typedef struct {
  gint64 from, to; /* Nanoseconds from a run's first sample. */
  char *thread;    /* A valid regular expression, or NULL for all threads. */
  char *symbols;   /* A file with names for addresses, or NULL. It is applied when the side is loaded. */
  guint run;       /* The one that the timeline and the chart show, from 0. Values are of the mean run. */
  GArray *skipped_runs; /* guint, from 0 and in rising order; or NULL. A side may have no such run. */
} FdSideQuery;

/* What to make of the traces. Command flags, window controls and saved comparisons all set this value. */
typedef struct {
  char *metric; /* NULL for the default. */
  FdSideQuery sides[FD_N_SIDES];
  FdGrouping grouping;
  GArray *transforms; /* FdTransform, in the order in which they apply. */
  FdScaling scaling;
  double factor;        /* What After is divided by, for FD_SCALE_NUMBER. */
  double least_change;  /* The least change of a function worth naming, as a share of the run; or 0. */
  GPtrArray *renames;   /* Valid texts of the form REGEX=TEXT, in the order in which they apply. */
  GPtrArray *unmatched; /* The names of functions that matching leaves alone. */
  FdShow show;
  gboolean bottom_up;
  gboolean chart;
  gboolean exact_names;
  gboolean no_fade;
  gboolean whole_stacks; /* Towers of "[unknown]" are not folded, as is right for a file of stacks. */
} FdQuery;

FdQuery *fd_query_new (void);
FdQuery *fd_query_copy (const FdQuery *self);
void fd_query_free (FdQuery *self);

/* Sets what the command flag of that name sets, as in ("before-from", "1.5s") or ("bottom-up", NULL).
 * A switch is cleared by the value "off", and a transform is appended. On failure nothing changes.
 * "skip-run", "rename" and "unmatch" add to a list, which an empty value clears; so does "off" for runs.
 * A chart can neither be bottom-up nor show only some stacks, so whichever is set last clears the other. */
gboolean fd_query_set (FdQuery *self, const char *flag, const char *value, GError **error);

/* Calls `func` with the flags that would turn a new query into this one. */
typedef void (*FdSettingFunc) (const char *flag, const char *value, gpointer data);
void fd_query_foreach (const FdQuery *self, FdSettingFunc func, gpointer data);

gboolean fd_flag_is_transform (const char *flag);

gboolean fd_query_equal (const FdQuery *self, const FdQuery *other);

/* Whether both give trees with the same nodes, whatever their values. */
gboolean fd_query_same_shape (const FdQuery *self, const FdQuery *other);
void fd_query_swap_sides (FdQuery *self);

/* `run` counts from 0. */
gboolean fd_side_query_skips_run (const FdSideQuery *self, guint run);

static inline gboolean
fd_side_query_has_range (const FdSideQuery *self)
{
  return self->from > 0 || self->to != FD_TO_THE_END;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdQuery, fd_query_free)
