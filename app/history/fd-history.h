#pragma once

#include "analysis/fd-analysis.h"
#include "library/fd-library-entry.h"
#include "stats/fd-steps.h"

/* A change that the verdict bears out. */
typedef struct {
  FdLevelChange at;
  FdAnalysis *analysis; /* Of the points before it against those after it. */
} FdHistoryChange;

/* One benchmark over commits or dates. It is immutable, so threads share it. */
typedef struct {
  char *name;
  GPtrArray *points; /* FdLibraryEntry, oldest first; at least one, and all of one metric. */
  guint n_left_out;  /* Points of another metric. */
  GArray *changes;   /* FdHistoryChange, in order. */
  GHashTable *costs; /* See fd_history_get_costs(). */
} FdHistory;

static inline gboolean
fd_history_is_point (const FdLibraryEntry *entry)
{
  return entry->problem == NULL && entry->provenance.benchmark && entry->total > 0;
}

/* The points of a benchmark among the FdLibraryEntries of traces, oldest first. */
GPtrArray *fd_history_list_points (const GPtrArray *entries, const char *name);
gboolean fd_history_points_are_same (const GPtrArray *first, const GPtrArray *second);

/* The growth of the latest change among such points: 0 if there is none, and NAN if that cannot be told.
 * Blocks. */
double fd_history_find_last_growth (GPtrArray *points, GCancellable *cancellable);

/* Both block. Only the traces beside a change are read. The first takes at least one point. */
FdHistory *fd_history_new (GPtrArray *points, GCancellable *cancellable, GError **error);
FdHistory *fd_history_open (const char *name, GCancellable *cancellable, GError **error);
FdHistory *fd_history_ref (FdHistory *self);
void fd_history_unref (FdHistory *self);

static inline const FdLibraryEntry *
fd_history_get_point (const FdHistory *self, guint index)
{
  return g_ptr_array_index (self->points, index);
}

static inline const FdHistoryChange *
fd_history_get_change (const FdHistory *self, guint index)
{
  return &g_array_index (self->changes, FdHistoryChange, index);
}

/* A function's cost at each point, which is 0 where it was not among the hottest; NULL if it never was. */
const double *fd_history_get_costs (const FdHistory *self, const char *function, FdValueKind kind);

static inline gboolean
fd_history_change_is_creep (const FdHistoryChange *self)
{
  return self->at.first > self->at.last + 1;
}

/* Of the total where that surely moved, and else by the findings. */
static inline double
fd_history_change_get_growth (const FdHistoryChange *self)
{
  const FdVerdict *verdict = self->analysis->verdict;

  return verdict->whole.answer == FD_CHANGED ? verdict->whole.growth : fd_verdict_net_findings (verdict);
}

/* Whether everything moved alike, which may also be more work or another machine. */
static inline gboolean
fd_history_change_is_shift (const FdHistoryChange *self)
{
  return self->analysis->verdict->findings->len == 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdHistory, fd_history_unref)
