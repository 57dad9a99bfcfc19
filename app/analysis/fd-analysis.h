#pragma once

#include "analysis/fd-emphasis.h"
#include "analysis/time/fd-chart.h"

#include <gio/gio.h>
#include <math.h>

/* What a query makes of one trace or two: all that the views, reports and exports draw on.
 * It is a plain value that is never changed: only the functions below make one, and its parts are constant.
 * So a worker makes it and any thread reads it. */
typedef struct {
  FdTrace *traces[FD_N_SIDES]; /* After's is NULL for a single trace. */
  char *names[FD_N_SIDES];     /* For people; see fd_dup_side_name(). */
  const FdQuery *query;
  const FdMetric *metrics[FD_N_SIDES]; /* Of each side's first run, with the unit that the tree has. */
  gboolean is_time; /* Both stand for time, so people say "slower" rather than "costs more". */
  const FdCallTree *tree;
  const double *widths[FD_N_SIDES]; /* Of the stacks that the query shows; NULL if those are all. */
  const FdId *by_weight;            /* See fd_analysis_child_at(). */
  const FdChart *chart;             /* NULL unless the query asks for time order. */

  double scale;      /* What After's values are divided by. */
  gboolean by_share; /* The sides measure different things, so `scale` makes their totals equal. */
  double largest_change[FD_N_VALUE_KINDS]; /* The size of the largest scaled change of any frame. */
  GPtrArray *notes; /* Sentences that every view should show: the files' warnings, and our own. */

  /* The rest is NULL for a single trace. */
  const FdVerdict *verdict;
  const guint8 *roles; /* An FdRole for each node; NULL if all are plain. */
} FdAnalysis;

/* `after` may be NULL. So may `previous`, whose shape is used again if it fits. */
FdAnalysis *fd_analysis_new (FdTrace *before, FdTrace *after, const FdQuery *query,
                             const FdAnalysis *previous, GCancellable *cancellable, GError **error);

/* Another tree under the verdict and scale of `whole`. Takes `tree`, and `roles` if `whole` has any. */
FdAnalysis *fd_analysis_new_excerpt (FdAnalysis *whole, FdCallTree *tree, guint8 *roles);
FdAnalysis *fd_analysis_ref (FdAnalysis *self);
void fd_analysis_unref (FdAnalysis *self);

/* The analysis with callers above callees and no groups, whichever way it is shown. Function ids are kept. */
FdAnalysis *fd_analysis_ref_top_down (FdAnalysis *self, GError **error);

static inline gboolean
fd_analysis_is_comparison (const FdAnalysis *self)
{
  return self->tree->n_sides == 2;
}

static inline double
fd_analysis_raw (const FdAnalysis *self, FdSide side, FdValueKind kind, FdId node)
{
  return (kind == FD_SELF ? self->tree->self : self->tree->total)[side][node];
}

static inline double
fd_analysis_scaled (const FdAnalysis *self, FdSide side, FdValueKind kind, FdId node)
{
  return fd_analysis_raw (self, side, kind, node) / (side == FD_AFTER ? self->scale : 1);
}

/* How much room a side gives the frame in a graph: its scaled total, less what the query does not show. */
static inline double
fd_analysis_width (const FdAnalysis *self, FdSide side, FdId node)
{
  return self->widths[side] ? self->widths[side][node] : fd_analysis_scaled (self, side, FD_TOTAL, node);
}

/* Scaled After less Before. What is only rounding comes out as 0. The root has the change of the raw total,
 * as the headline does, unless the user chose a scale. */
static inline double
fd_analysis_change (const FdAnalysis *self, FdValueKind kind, FdId node)
{
  double before = fd_analysis_scaled (self, FD_BEFORE, kind, node);
  gboolean is_raw = node == FD_ROOT && self->query->scaling == FD_SCALE_AUTO && !self->by_share;
  double change = (is_raw ? fd_analysis_raw : fd_analysis_scaled) (self, FD_AFTER, kind, node) - before;

  return fabs (change) > 1e-12 * fabs (before) ? change : 0;
}

/* Heaviest first, by the sum of both sides: the child that comes where `slot` does in the order of names. */
static inline FdId
fd_analysis_child_at (const FdAnalysis *self, FdId slot)
{
  return self->by_weight[slot] != 0 ? self->by_weight[slot] : slot;
}

static inline FdRole
fd_analysis_role (const FdAnalysis *self, FdId node)
{
  return self->roles ? self->roles[node] : FD_ROLE_PLAIN;
}

/* Whether only this side has the frame, and the other has enough samples for that to mean something. */
gboolean fd_analysis_is_only_on (const FdAnalysis *self, FdSide side, FdId node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdAnalysis, fd_analysis_unref)
