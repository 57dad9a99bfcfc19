/* Sums up the runs of a comparison as evidence, and has the verdict made. */

#include "analysis/fd-judging.h"

#include "analysis/fd-metric-choice.h"
#include "analysis/fd-pattern.h"
#include "analysis/tree/fd-sample-period.h"
#include "analysis/tree/fd-transforms.h"

#include <math.h>

static GArray *
list_exact_costs (const FdTreeRun *run, const FdMetric *metric)
{
  GArray *costs = g_array_sized_new (FALSE, FALSE, sizeof (FdExactCost), run->profile->n_costs);

  for (guint i = 0; i < run->profile->n_costs; i++) {
    const FdCost *cost = &run->profile->costs[i];
    FdExactCost exact = { run->functions[run->profile->locations[cost->location].function],
                          cost->callee != FD_NONE ? run->functions[cost->callee] : FD_NONE, metric->costs[i],
                          cost->calls, cost->nested };

    g_array_append_val (costs, exact);
  }
  return costs;
}

/* The profile's own weights serve where nothing changes them. Otherwise `copies` owns the result. */
static const double *
weigh_samples (const FdSampleFilter *filter, double factor, GPtrArray *copies)
{
  if (filter->threads == NULL && !filter->has_range && factor == 1)
    return filter->metric->weights;

  double *costs = g_new (double, filter->profile->samples.n);
  for (FdId i = 0; i < filter->profile->samples.n; i++)
    costs[i] = fd_sample_filter_weigh (filter, i) * factor;
  g_ptr_array_add (copies, costs);
  return costs;
}

/* A file with several events does not say whose samples were lost. */
static double
measure_loss (const FdProfile *profile, const FdMetric *metric)
{
  return metric->n_samples > 0 ? profile->n_lost_samples / fmax (metric->n_samples, profile->samples.n) : 0;
}

static FdRunSummary
sum_up_run (const FdCallTree *tree, guint index, GPtrArray *copies)
{
  const FdTreeRun *run = fd_tree_shape_get_run (tree->shape, index);
  const FdSampleFilter *filter = &tree->filters[index];
  double factor = tree->choices[index].factor;

  return (FdRunSummary){
    .side = run->side,
    .number = index + 1 - (run->side == FD_AFTER ? tree->n_runs[FD_BEFORE] : 0),
    .use = tree->choices[index].use,
    .total = tree->run_totals[index],
    .measure = filter->metric->measure,
    .period = fd_sample_period (run->profile, filter->metric) * factor,
    .lost = measure_loss (run->profile, filter->metric),
    .is_cut_short = run->profile->is_cut_short,
    .n_costs = run->profile->samples.n,
    .stacks = run->nodes,
    .costs = weigh_samples (filter, factor, copies),
    .exact_costs = tree->has_exact_costs[run->side] ? list_exact_costs (run, filter->metric) : NULL,
  };
}

static void
clear_run (gpointer run)
{
  g_clear_pointer (&((FdRunSummary *) run)->exact_costs, g_array_unref);
}

/* Matching can drop what marks a name as JIT code, so this goes by each profile's own functions. */
static guint8 *
find_jit_code (const FdTreeShape *shape)
{
  guint8 *is_jit_code = NULL;

  for (guint r = 0; r < shape->runs->len; r++) {
    const FdTreeRun *run = fd_tree_shape_get_run (shape, r);

    for (FdId i = 0; i < run->profile->n_functions; i++) {
      if (fd_function_is_jit_code (&run->profile->functions[i])) {
        is_jit_code = is_jit_code ? is_jit_code : g_new0 (guint8, fd_function_index_size (shape->index));
        is_jit_code[run->functions[i]] = TRUE;
      }
    }
  }
  return is_jit_code;
}

static gboolean
is_cpu_time (const FdMetric *metric)
{
  return strstr (metric->name, "cpu") || g_str_has_prefix (metric->name, "task-clock");
}

static FdMetricMatch
match_metrics (const FdMetric *before, const FdMetric *after)
{
  if ((before->unit == FD_UNIT_BYTES) != (after->unit == FD_UNIT_BYTES))
    return FD_METRICS_UNRELATED;
  if (!fd_metrics_are_comparable (before, after))
    return FD_METRICS_DIFFERENT;
  return g_str_equal (before->name, after->name) || (is_cpu_time (before) && is_cpu_time (after))
             ? FD_METRICS_SAME
             : FD_METRICS_SAME_UNIT;
}

static gboolean
chooses_a_part (const FdQuery *query)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (fd_side_query_has_range (&query->sides[side]) || query->sides[side].thread)
      return TRUE;
  for (guint i = 0; i < query->transforms->len; i++) {
    FdTransformKind kind = g_array_index (query->transforms, FdTransform, i).kind;

    if (kind == FD_TRANSFORM_FOCUS || kind == FD_TRANSFORM_DROP)
      return TRUE;
  }
  return FALSE;
}

/* Microbenchmark's figures show what a trace is, even where its name and content do not. */
static gboolean
has_fixed_time (const FdTreeShape *shape, FdTrace *const traces[FD_N_SIDES])
{
  if (fd_trace_times_iterations (traces[FD_BEFORE]) || fd_trace_times_iterations (traces[FD_AFTER]))
    return TRUE;
  for (guint r = 0; r < shape->runs->len; r++)
    if (fd_tree_shape_get_run (shape, r)->profile->is_fixed_time)
      return TRUE;
  return FALSE;
}

static FdRecordedHow
find_how_recorded (FdTrace *const traces[FD_N_SIDES])
{
  if (fd_traces_were_recorded_apart (traces[FD_BEFORE], traces[FD_AFTER]))
    return FD_RECORDED_APART;
  if (!fd_traces_were_recorded_in_rounds (traces[FD_BEFORE], traces[FD_AFTER]))
    return FD_RECORDED_SOMEHOW;
  return traces[FD_BEFORE]->provenance.together ? FD_RECORDED_TOGETHER : FD_RECORDED_IN_ROUNDS;
}

static char *
dup_renamed (const char *name, const FdQuery *query)
{
  g_autofree char *renamed = g_strdup (name);

  for (guint i = 0; i < query->renames->len; i++) {
    g_autoptr (FdPattern) pattern = fd_pattern_new_replacing (g_ptr_array_index (query->renames, i), NULL);
    char *replaced = fd_pattern_replace (pattern, renamed);

    if (replaced) {
      g_free (renamed);
      renamed = replaced;
    }
  }
  return g_steal_pointer (&renamed);
}

/* Two tests often run the same code on other data, so their stacks cannot show that one was only renamed.
 * The user can, by a rename or by saving both in one history. */
static gboolean
are_different_benchmarks (const FdProvenance *before, const FdProvenance *after, const FdQuery *query)
{
  if (before->test == NULL || after->test == NULL ||
      (before->benchmark && g_strcmp0 (before->benchmark, after->benchmark) == 0))
    return FALSE;

  g_autofree char *first = dup_renamed (before->test, query);
  g_autofree char *second = dup_renamed (after->test, query);
  return !g_str_equal (first, second);
}

static void
describe_recordings (FdEvidence *self, const FdCallTree *tree, FdTrace *const traces[FD_N_SIDES],
                     const FdQuery *query)
{
  const FdMetric *before = tree->filters[0].metric;
  const FdMetric *after = tree->filters[tree->n_runs[FD_BEFORE]].metric;
  gboolean is_per_iteration =
      fd_counts_per_iteration (traces, before) && fd_counts_per_iteration (traces, after);

  self->units[FD_BEFORE] = fd_counts_per_iteration (traces, before) ? FD_UNIT_NS : before->unit;
  self->units[FD_AFTER] = fd_counts_per_iteration (traces, after) ? FD_UNIT_NS : after->unit;
  self->is_time = fd_metric_stands_for_time (before) && fd_metric_stands_for_time (after);
  self->is_loose = fd_metric_is_loose (before, traces[FD_BEFORE]);
  self->metrics = is_per_iteration ? FD_METRICS_SAME : match_metrics (before, after);
  self->run_noise = is_per_iteration ? fd_measure_iteration_noise (traces) : 0;
  if (!is_per_iteration && self->is_time && has_fixed_time (tree->shape, traces))
    self->subject = FD_COSTS_OF_FIXED_TIME;
  else if (chooses_a_part (query))
    self->subject = FD_COSTS_OF_PART;
  else if (is_per_iteration)
    self->subject = FD_COSTS_OF_ITERATION;
  self->recorded = find_how_recorded (traces);
  if (are_different_benchmarks (&traces[FD_BEFORE]->provenance, &traces[FD_AFTER]->provenance, query))
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      self->benchmarks[side] = traces[side]->provenance.test;
}

/* The evidence, and what it borrows beside the tree. */
typedef struct {
  FdEvidence evidence;
  GPtrArray *copies;
  GArray *runs;
  guint8 *is_jit_code;
} Dossier;

static void
dossier_clear (Dossier *self)
{
  g_ptr_array_unref (self->copies);
  g_array_unref (self->runs);
  g_free (self->is_jit_code);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Dossier, dossier_clear)

static Dossier
gather (const FdCallTree *tree, FdTrace *const traces[FD_N_SIDES], const FdQuery *query)
{
  const FdTreeShape *shape = tree->shape;
  Dossier self = { .copies = g_ptr_array_new_with_free_func (g_free),
                   .runs = g_array_new (FALSE, FALSE, sizeof (FdRunSummary)),
                   .is_jit_code = find_jit_code (shape) };

  g_array_set_clear_func (self.runs, clear_run);
  for (guint r = 0; r < shape->runs->len; r++) {
    FdRunSummary run = sum_up_run (tree, r, self.copies);

    run.usage = fd_trace_get_usage (traces[run.side], run.number - 1);
    g_array_append_val (self.runs, run);
  }

  self.evidence = (FdEvidence){
    .n_functions = fd_function_index_size (shape->index),
    .functions = fd_function_index_get (shape->index, 0),
    .is_jit_code = self.is_jit_code,
    .stacks = { shape->n_nodes, shape->function, shape->parent, shape->end },
    .n_runs = self.runs->len,
    .runs = &g_array_index (self.runs, FdRunSummary, 0),
    .scaling = query->scaling,
    .factor = query->factor,
    .least_change = query->least_change,
  };
  describe_recordings (&self.evidence, tree, traces, query);
  return self;
}

FdVerdict *
fd_judge (const FdCallTree *tree, FdTrace *const traces[FD_N_SIDES], const FdQuery *query)
{
  g_auto (Dossier) dossier = gather (tree, traces, query);

  return fd_verdict_new (&dossier.evidence);
}

FdMovement
fd_judge_movement (const FdCallTree *tree, FdTrace *const traces[FD_N_SIDES], const FdQuery *query,
                   const char *pattern, FdValueKind kind)
{
  g_auto (Dossier) dossier = gather (tree, traces, query);
  FdTransform focus = { .kind = FD_TRANSFORM_FOCUS, .pattern = (char *) pattern };
  g_autofree guint8 *is_marked =
      pattern ? fd_transform_find_matches (tree->shape->index, &focus, NULL) : NULL;

  return pattern && is_marked == NULL ? (FdMovement){ 0, HUGE_VAL }
                                      : fd_verdict_measure (&dossier.evidence, is_marked, kind);
}
