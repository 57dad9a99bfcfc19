/* Applies a query to one trace or two: the tree, the verdict, and the notes that go with them. */

#include "analysis/fd-analysis.h"

#include "analysis/fd-judging.h"
#include "analysis/fd-metric-choice.h"
#include "analysis/fd-side-names.h"
#include "base/fd-parallel.h"

#include <glib/gi18n.h>
#include <math.h>

/* Giving back the memory of a tree with so many nodes takes several frames' time. */
#define SLOW_TO_FREE 500000

typedef struct {
  FdAnalysis analysis;
  FdMetric per_iteration[FD_N_SIDES]; /* The metrics, where a benchmark's times are the totals. */
  FdAnalysis *plain;                  /* If the tree is bottom-up, grouped or an excerpt: one that is not. */
  FdAnalysis *judged;                 /* The analysis that owns the verdict, if that is another. */
} Private;

#define MOST_WARNINGS_ALIKE 2

#define PRIVATE(self) ((Private *) (self))

static void
add_note (FdAnalysis *self, char *note)
{
  if (g_ptr_array_find_with_equal_func (self->notes, note, g_str_equal, NULL))
    g_free (note);
  else
    g_ptr_array_add (self->notes, note);
}

static gboolean
is_said_of_every_run (const FdTrace *trace, const char *warning)
{
  for (guint i = 0; i < trace->runs->len; i++)
    if (!g_ptr_array_find_with_equal_func (fd_trace_get_run (trace, i)->warnings, warning, g_str_equal, NULL))
      return FALSE;
  return TRUE;
}

static gboolean
differ_only_in_numbers (const char *first, const char *second)
{
  const char *digits = "0123456789";

  for (; *first && *second; first++, second++) {
    first += strspn (first, digits);
    second += strspn (second, digits);
    if (*first != *second || *first == '\0')
      break;
  }
  return *first == *second;
}

/* Of the runs from `first` up to `end`. */
static guint
count_runs_warned_alike (const FdTrace *trace, guint first, guint end, const char *warning)
{
  guint count = 0;

  for (guint i = first; i < end; i++)
    count += g_ptr_array_find_with_equal_func (fd_trace_get_run (trace, i)->warnings, warning,
                                               (GEqualFunc) differ_only_in_numbers, NULL)
                 ? 1
                 : 0;
  return count;
}

/* Notes are exported, so they tell sides of one name apart without their folders. */
static const char *
name_in_note (const FdAnalysis *self, FdSide side)
{
  const FdTrace *other = self->traces[fd_other_side (side)];

  if (other == NULL || !g_str_equal (other->name, self->traces[side]->name))
    return self->traces[side]->name;
  return side == FD_BEFORE ? _ ("Before") : _ ("After");
}

/* Where many runs have much the same warning, the first stands for the rest. */
static void
note_warnings (FdAnalysis *self, FdSide side, guint index)
{
  const FdTrace *trace = self->traces[side];
  const FdProfile *run = fd_trace_get_run (trace, index);
  g_autofree char *file =
      *run->origin ? g_filename_display_basename (run->origin) : g_strdup (name_in_note (self, side));

  for (guint i = 0; i < run->warnings->len; i++) {
    const char *warning = g_ptr_array_index (run->warnings, i);
    const char *name = is_said_of_every_run (trace, warning) ? name_in_note (self, side) : file;
    const FdTrace *after = self->traces[FD_AFTER];
    gboolean is_general = is_said_of_every_run (self->traces[FD_BEFORE], warning) &&
                          (after == NULL || is_said_of_every_run (after, warning));
    guint n_alike = count_runs_warned_alike (trace, 0, trace->runs->len, warning);

    if (is_said_of_every_run (trace, warning) || n_alike <= MOST_WARNINGS_ALIKE)
      add_note (self, is_general ? g_strdup (warning) : g_strdup_printf ("%s: %s", name, warning));
    else if (count_runs_warned_alike (trace, 0, index, warning) == 0)
      add_note (self, g_strdup_printf (ngettext ("%s, run %u: %s Likewise in %u more run.",
                                                 "%s, run %u: %s Likewise in %u more runs.", n_alike - 1),
                                       name_in_note (self, side), index + 1, warning, n_alike - 1));
  }
  if (run->is_estimated)
    add_note (
        self,
        g_strdup (_ (
            "This tree is an estimate: the file has exact costs for functions and calls, but no stacks.")));
}

/* In a comparison, the verdict tells of them. */
static void
note_odd_runs (FdAnalysis *self)
{
  for (guint r = 0; self->traces[FD_AFTER] == NULL && r < self->tree->n_runs[FD_BEFORE]; r++) {
    if (self->tree->choices[r].use != FD_RUN_ODD)
      continue;

    g_autofree char *total = fd_format_value (self->tree->run_totals[r], self->metrics[FD_BEFORE]->unit);
    add_note (self,
              g_strdup_printf (_ ("Run %u (%s) is far from the others, and is left out."), r + 1, total));
  }
}

static void
write_notes (FdAnalysis *self)
{
  note_odd_runs (self);
  for (FdSide side = 0; side < FD_N_SIDES && self->traces[side]; side++)
    for (guint r = 0; r < self->traces[side]->runs->len; r++)
      note_warnings (self, side, r);
  if (self->by_share && g_str_equal (self->metrics[FD_BEFORE]->name, self->metrics[FD_AFTER]->name))
    add_note (self, g_strdup_printf (_ ("The sides give “%s” in different units, so shares are compared."),
                                     self->metrics[FD_BEFORE]->name));
  else if (self->by_share)
    add_note (
        self,
        g_strdup_printf (
            _ ("The sides have no metric in common, so shares of “%s” are compared with shares of “%s”."),
            self->metrics[FD_BEFORE]->name, self->metrics[FD_AFTER]->name));
}

static gboolean
find_largest_change (guint kind, gpointer data, GError **error)
{
  FdAnalysis *self = data;
  double largest = self->largest_change[kind];

  for (FdId node = 0; node < self->tree->shape->n_nodes; node++) {
    double size = fabs (fd_analysis_scaled (self, FD_AFTER, kind, node) -
                        fd_analysis_raw (self, FD_BEFORE, kind, node));

    largest = MAX (largest, size);
  }
  self->largest_change[kind] = largest > 1e-12 * fabs (self->tree->total[FD_BEFORE][FD_ROOT]) ? largest : 0;
  return TRUE;
}

static gboolean
is_plain (const FdAnalysis *self)
{
  return !self->tree->shape->is_bottom_up && !self->tree->shape->is_grouped;
}

/* Findings do not depend on how the tree is shown. Both trees give the traces' functions the same ids. */
static FdAnalysis *
new_plain (const FdAnalysis *self, const FdAnalysis *previous, GCancellable *cancellable, GError **error)
{
  g_autoptr (FdQuery) query = fd_query_copy (self->query);

  query->bottom_up = query->chart = FALSE;
  query->grouping = FD_GROUP_NONE;
  query->show = FD_SHOW_ALL;
  return fd_analysis_new (self->traces[FD_BEFORE], self->traces[FD_AFTER], query,
                          previous && PRIVATE (previous)->plain ? PRIVATE (previous)->plain : previous,
                          cancellable, error);
}

/* Hiding system code would spread a change in it over its callers, where it is lost. FALSE if none is hidden.
 */
static gboolean
unhide_system_code (FdQuery *query)
{
  guint n_transforms = query->transforms->len;

  for (guint i = n_transforms; i > 0; i--) {
    FdTransformKind kind = g_array_index (query->transforms, FdTransform, i - 1).kind;

    if (kind == FD_TRANSFORM_HIDE_SYSTEM)
      g_array_remove_index (query->transforms, i - 1);
  }
  return query->transforms->len < n_transforms;
}

static gboolean
has_same_totals (const FdAnalysis *self, const FdAnalysis *other)
{
  return memcmp (self->tree->run_totals, other->tree->run_totals,
                 self->tree->shape->runs->len * sizeof (double)) == 0;
}

static FdAnalysis *
new_unhidden (const FdAnalysis *self, const FdAnalysis *previous, GCancellable *cancellable)
{
  g_autoptr (FdQuery) query = fd_query_copy (self->query);
  g_autoptr (FdAnalysis) unhidden = NULL;

  query->chart = FALSE;
  if (unhide_system_code (query))
    unhidden = fd_analysis_new (
        self->traces[FD_BEFORE], self->traces[FD_AFTER], query,
        previous && PRIVATE (previous)->judged ? PRIVATE (previous)->judged : previous, cancellable, NULL);

  /* They differ only if a later transform chooses stacks by the code that was hidden. */
  return unhidden && has_same_totals (self, unhidden) ? g_steal_pointer (&unhidden) : NULL;
}

/* Whether the query shows the frame with all that it calls (FD_TOTAL), or its own cost (FD_SELF). What grew
 * or shrank is what the picture gives a color. */
static gboolean
is_shown (const FdAnalysis *self, FdValueKind kind, FdId node)
{
  FdShow show = self->query->show;
  FdRole role = fd_analysis_role (self, node);

  if (show >= FD_SHOW_NEW)
    return kind == FD_TOTAL &&
           fd_analysis_is_only_on (self, show == FD_SHOW_NEW ? FD_AFTER : FD_BEFORE, node);
  if (kind == FD_TOTAL ? role != FD_ROLE_CULPRIT : role == FD_ROLE_NOISE || role == FD_ROLE_CALLER)
    return FALSE;
  return fd_analysis_change (self, kind, node) * (show == FD_SHOW_GROWN ? 1 : -1) > 0;
}

static void
measure_shown (FdAnalysis *self)
{
  const FdTreeShape *shape = self->tree->shape;
  FdId shown_until = 0;
  double *widths[FD_N_SIDES];

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->widths[side] = widths[side] = g_new0 (double, shape->n_nodes);
  for (FdId node = 1; node < shape->n_nodes; node++) {
    if (node >= shown_until && is_shown (self, FD_TOTAL, node))
      shown_until = shape->end[node];
    for (FdSide side = 0; side < FD_N_SIDES && (node < shown_until || is_shown (self, FD_SELF, node)); side++)
      widths[side][node] = fd_analysis_scaled (self, side, FD_SELF, node);
  }
  for (FdId node = shape->n_nodes - 1; node > FD_ROOT; node--)
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      widths[side][shape->parent[node]] += widths[side][node];
}

typedef struct {
  double weight;
  FdId node;
} Sibling;

static int
heaviest_first (const void *a, const void *b)
{
  const Sibling *first = a;
  const Sibling *second = b;

  if (first->weight != second->weight)
    return first->weight > second->weight ? -1 : 1;
  return first->node < second->node ? -1 : 1;
}

/* Writes only where a node has siblings, so that the pages of long chains are never touched. */
static void
order_siblings (FdAnalysis *self)
{
  const FdTreeShape *shape = self->tree->shape;
  g_autofree Sibling *family = g_new (Sibling, shape->n_nodes);
  FdId *by_weight = g_new0 (FdId, shape->n_nodes);

  g_free ((gpointer) self->by_weight);
  self->by_weight = by_weight;
  for (FdId node = 0; node + 1 < shape->n_nodes; node++) {
    guint n = 0;

    if (shape->end[node + 1] >= shape->end[node])
      continue;
    for (FdId child = node + 1; child < shape->end[node]; child = shape->end[child]) {
      family[n] = (Sibling){ fd_analysis_width (self, FD_BEFORE, child), child };
      family[n++].weight += fd_analysis_is_comparison (self) ? fd_analysis_width (self, FD_AFTER, child) : 0;
    }
    qsort (family, n, sizeof *family, heaviest_first);
    for (FdId slot = node + 1, i = 0; i < n; slot = shape->end[slot])
      by_weight[slot] = family[i++].node;
  }
}

/* The order seldom depends on the verdict, so it is found meanwhile, and again if it does. */
static gboolean
judge_or_order (guint index, gpointer data, GError **error)
{
  FdAnalysis *self = data;

  if (index > 0)
    order_siblings (self);
  else if (PRIVATE (self)->judged)
    self->verdict = PRIVATE (self)->judged->verdict;
  else
    self->verdict = fd_judge (self->tree, self->traces, self->query);
  return TRUE;
}

static gboolean
compare_sides (FdAnalysis *self, const FdAnalysis *previous, GCancellable *cancellable, GError **error)
{
  if (!is_plain (self) && (PRIVATE (self)->plain = new_plain (self, previous, cancellable, error)) == NULL)
    return FALSE;

  PRIVATE (self)->judged = PRIVATE (self)->plain ? fd_analysis_ref (PRIVATE (self)->plain)
                                                 : new_unhidden (self, previous, cancellable);
  fd_parallel_for (2, judge_or_order, self, NULL);
  self->by_share = self->verdict->metrics >= FD_METRICS_DIFFERENT;
  self->scale = self->verdict->factor;
  fd_parallel_for (FD_N_VALUE_KINDS, find_largest_change, self, NULL);

  /* A cut file would be all blue. Otherwise, what cannot be judged is shown as it is. */
  if (!self->query->no_fade &&
      (fd_verdict_is_judged (self->verdict) || self->verdict->doubt == FD_DOUBT_CUT_SHORT))
    self->roles = fd_assign_roles (self->tree, self->verdict);
  if (self->query->show != FD_SHOW_ALL)
    measure_shown (self);
  if (self->query->show != FD_SHOW_ALL || self->scale != 1)
    order_siblings (self);
  return TRUE;
}

static void
count_per_iteration (FdAnalysis *self)
{
  for (FdSide side = 0; side < self->tree->n_sides; side++) {
    if (fd_counts_per_iteration (self->traces, self->metrics[side])) {
      PRIVATE (self)->per_iteration[side] =
          (FdMetric){ .name = self->metrics[side]->name, .unit = FD_UNIT_NS };
      self->metrics[side] = &PRIVATE (self)->per_iteration[side];
    }
  }
}

static FdTreeShape *
make_shape (const FdAnalysis *self, const FdAnalysis *previous, GError **error)
{
  if (previous && previous->traces[FD_BEFORE] == self->traces[FD_BEFORE] &&
      previous->traces[FD_AFTER] == self->traces[FD_AFTER] &&
      fd_query_same_shape (previous->query, self->query))
    return fd_tree_shape_ref (previous->tree->shape);
  return fd_tree_shape_new (self->traces[FD_BEFORE], self->traces[FD_AFTER], self->query, error);
}

static FdAnalysis *
new_empty (FdTrace *before, FdTrace *after, const FdQuery *query)
{
  FdAnalysis *self = &g_atomic_rc_box_new0 (Private)->analysis;

  self->traces[FD_BEFORE] = fd_trace_ref (before);
  self->traces[FD_AFTER] = after ? fd_trace_ref (after) : NULL;
  self->names[FD_BEFORE] = fd_dup_side_name (self->traces, FD_BEFORE);
  self->names[FD_AFTER] = after ? fd_dup_side_name (self->traces, FD_AFTER) : NULL;
  self->query = fd_query_copy (query);
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->scale = 1;
  return self;
}

FdAnalysis *
fd_analysis_new_excerpt (FdAnalysis *whole, FdCallTree *tree, guint8 *roles)
{
  FdAnalysis *self = new_empty (whole->traces[FD_BEFORE], whole->traces[FD_AFTER], whole->query);

  PRIVATE (self)->plain = fd_analysis_ref (whole);
  PRIVATE (self)->judged = fd_analysis_ref (whole);
  memcpy (self->metrics, whole->metrics, sizeof self->metrics);
  self->is_time = whole->is_time;
  self->tree = tree;
  self->scale = whole->scale;
  self->by_share = whole->by_share;
  self->verdict = whole->verdict;
  self->roles = roles;
  order_siblings (self);

  /* No less than the whole's, so that a small change does not look large for want of others. */
  memcpy (self->largest_change, whole->largest_change, sizeof self->largest_change);
  for (guint kind = 0; self->verdict && kind < FD_N_VALUE_KINDS; kind++)
    find_largest_change (kind, self, NULL);
  return self;
}

FdAnalysis *
fd_analysis_new (FdTrace *before, FdTrace *after, const FdQuery *query, const FdAnalysis *previous,
                 GCancellable *cancellable, GError **error)
{
  g_autoptr (FdAnalysis) self = new_empty (before, after, query);

  if (!fd_choose_metrics (self->traces, query->metric, self->metrics, error))
    return NULL;
  self->is_time = fd_metric_stands_for_time (self->metrics[FD_BEFORE]) &&
                  fd_metric_stands_for_time (self->metrics[FD_AFTER]) &&
                  !fd_metric_is_loose (self->metrics[FD_BEFORE], before);

  g_autoptr (FdTreeShape) shape = make_shape (self, previous, error);
  if (shape == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  const char *const metrics[] = { self->metrics[FD_BEFORE]->name, self->metrics[FD_AFTER]->name };
  self->tree = fd_call_tree_new (shape, self->traces, metrics, query, error);
  if (self->tree == NULL)
    return NULL;

  count_per_iteration (self);
  if (query->chart && !shape->is_bottom_up) {
    self->chart = fd_chart_new (self->tree, self->traces, query, previous ? previous->chart : NULL, error);
    if (self->chart == NULL)
      return NULL;
  }
  if (after && !compare_sides (self, previous, cancellable, error))
    return NULL;
  if (after == NULL)
    order_siblings (self);
  write_notes (self);
  return g_steal_pointer (&self);
}

FdAnalysis *
fd_analysis_ref (FdAnalysis *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdAnalysis *self = data;

  if (self->verdict && PRIVATE (self)->judged == NULL)
    fd_verdict_free ((FdVerdict *) self->verdict);
  g_clear_pointer (&PRIVATE (self)->judged, fd_analysis_unref);
  g_clear_pointer (&PRIVATE (self)->plain, fd_analysis_unref);
  g_free ((gpointer) self->roles);
  g_free ((gpointer) self->by_weight);
  if (self->chart)
    fd_chart_free ((FdChart *) self->chart);
  if (self->tree)
    fd_call_tree_free ((FdCallTree *) self->tree);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_clear_pointer (&self->traces[side], fd_trace_unref);
    g_free (self->names[side]);
    g_free ((gpointer) self->widths[side]);
  }
  fd_query_free ((FdQuery *) self->query);
  g_ptr_array_unref (self->notes);
}

static gpointer
free_copy (gpointer copy)
{
  clear (copy);
  g_free (copy);
  return NULL;
}

/* Any widget may hold the last reference, so the main loop is spared here and not by each of them. */
static void
clear_soon (gpointer data)
{
  const FdCallTree *tree = ((FdAnalysis *) data)->tree;

  if (tree && tree->shape->n_nodes >= SLOW_TO_FREE && g_main_context_is_owner (g_main_context_default ()))
    g_thread_unref (g_thread_new ("free", free_copy, g_memdup2 (data, sizeof (Private))));
  else
    clear (data);
}

void
fd_analysis_unref (FdAnalysis *self)
{
  g_atomic_rc_box_release_full (self, clear_soon);
}

FdAnalysis *
fd_analysis_ref_top_down (FdAnalysis *self, GError **error)
{
  if (PRIVATE (self)->plain)
    return fd_analysis_ref (PRIVATE (self)->plain);
  return is_plain (self) ? fd_analysis_ref (self) : new_plain (self, NULL, NULL, error);
}

gboolean
fd_analysis_is_only_on (const FdAnalysis *self, FdSide side, FdId node)
{
  const FdVerdict *verdict = self->verdict;
  FdSide other = side == FD_BEFORE ? FD_AFTER : FD_BEFORE;

  if (verdict == NULL || fd_analysis_raw (self, other, FD_TOTAL, node) != 0)
    return FALSE;
  if (self->query->no_fade)
    return TRUE;
  if (verdict->doubt == FD_DOUBT_CUT_SHORT ||
      (verdict->own_costs_only && fd_analysis_role (self, node) != FD_ROLE_CULPRIT))
    return FALSE;
  return fd_absence_is_evidence (fd_analysis_raw (self, side, FD_TOTAL, node) / verdict->totals[side],
                                 verdict->samples[other]);
}
