/* Chooses the metric that each side is shown in. */

#include "analysis/fd-metric-choice.h"

#include "analysis/fd-side-names.h"
#include "base/fd-error.h"
#include "model/fd-metric-name.h"

#include <glib/gi18n.h>

/* The trace's metric of that name, if all of its runs have it in one unit. */
static const FdMetric *
find_metric (const FdTrace *trace, const char *name)
{
  const FdMetric *first = NULL;

  for (guint i = 0; i < trace->runs->len; i++) {
    const FdProfile *run = fd_trace_get_run (trace, i);
    FdId id = fd_profile_find_metric (run, name);

    if (id == FD_NONE || (first && first->unit != run->metrics[id].unit))
      return NULL;
    first = first ? first : &run->metrics[id];
  }
  return first;
}

static const FdMetric *
find_like (const FdTrace *trace, const FdMetric *metric)
{
  const FdMetric *found = find_metric (trace, metric->name);

  return found && found->unit == metric->unit && fd_metric_names_agree (found->name, metric->name) ? found
                                                                                                   : NULL;
}

GPtrArray *
fd_list_common_metrics (const FdTrace *before, const FdTrace *after)
{
  const FdProfile *first = fd_trace_get_run (before, 0);
  GPtrArray *metrics = g_ptr_array_new ();

  for (FdMetric *metric = first->metrics; metric < first->metrics + first->n_metrics; metric++)
    if (find_like (before, metric) && (after == NULL || find_like (after, metric)))
      g_ptr_array_add (metrics, metric);
  return metrics;
}

GPtrArray *
fd_trace_list_metrics (const FdTrace *trace)
{
  return fd_list_common_metrics (trace, NULL);
}

static const FdMetric *
choose_metric (FdTrace *const traces[FD_N_SIDES], FdSide side, const char *wanted, GError **error)
{
  const FdTrace *trace = traces[side];
  g_autofree char *name = fd_dup_side_name (traces, side);
  const FdProfile *first = fd_trace_get_run (trace, 0);
  const FdMetric *metric = find_metric (trace, wanted ? wanted : first->metrics[first->default_metric].name);
  g_autoptr (GPtrArray) offered = fd_trace_list_metrics (trace);
  g_autoptr (GString) names = g_string_new (NULL);

  if (metric)
    return metric;
  if (offered->len == 0) {
    fd_fail (error, FD_ERROR_USAGE, _ ("%s: its runs have no metric in common"), name);
    return NULL;
  }
  if (wanted == NULL)
    return g_ptr_array_index (offered, 0);

  for (guint i = 0; i < offered->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            ((FdMetric *) g_ptr_array_index (offered, i))->name);
  fd_fail (error, FD_ERROR_USAGE, _ ("%s: there is no metric “%s”; it has %s"), name, wanted, names->str);
  return NULL;
}

gboolean
fd_choose_metrics (FdTrace *const traces[FD_N_SIDES], const char *wanted, const FdMetric *chosen[FD_N_SIDES],
                   GError **error)
{
  chosen[FD_BEFORE] = chosen[FD_AFTER] = choose_metric (traces, FD_BEFORE, wanted, error);
  if (chosen[FD_BEFORE] == NULL || traces[FD_AFTER] == NULL)
    return chosen[FD_BEFORE] != NULL;

  chosen[FD_AFTER] = find_like (traces[FD_AFTER], chosen[FD_BEFORE]);
  if (chosen[FD_AFTER] == NULL)
    chosen[FD_AFTER] = choose_metric (traces, FD_AFTER, wanted, error);
  return chosen[FD_AFTER] != NULL;
}

gboolean
fd_metrics_are_comparable (const FdMetric *first, const FdMetric *second)
{
  return first->unit == second->unit &&
         (first->unit != FD_UNIT_COUNT || fd_metric_names_agree (first->name, second->name));
}

gboolean
fd_metric_stands_for_time (const FdMetric *metric)
{
  /* What readers call a metric that the file does not name. */
  static const char *const unnamed[] = { "samples", "weight", "before", "after", NULL };

  if (metric->unit != FD_UNIT_COUNT)
    return metric->unit == FD_UNIT_NS;
  return g_strv_contains (unnamed, metric->name) || strstr (metric->name, "cycles") ||
         strstr (metric->name, "clock");
}

gboolean
fd_metric_is_loose (const FdMetric *metric, const FdTrace *trace)
{
  return g_str_equal (metric->name, "samples") && g_str_equal (fd_trace_get_run (trace, 0)->format, "jfr");
}
