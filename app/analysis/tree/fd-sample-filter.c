/* Weighs the samples of a run within a time range and a choice of threads. */

#include "analysis/tree/fd-sample-filter.h"

#include "analysis/tree/fd-threads.h"
#include "base/fd-error.h"

#include <glib/gi18n.h>

static gboolean
choose_threads (FdSampleFilter *self, const char *text, GError **error)
{
  g_autoptr (FdPattern) pattern = fd_pattern_new (text, 0, NULL);

  self->threads = g_new0 (guint8, self->profile->n_threads);
  for (FdId i = 0; i < self->profile->n_threads; i++)
    self->threads[i] = fd_thread_matches (&self->profile->threads[i], pattern) != 0;
  return fd_pattern_check (pattern, error);
}

gboolean
fd_sample_filter_init (FdSampleFilter *self, const FdProfile *profile, FdId metric, const FdSideQuery *query,
                       GError **error)
{
  gint64 length = profile->end_time - profile->start_time;

  *self = (FdSampleFilter){
    .profile = profile,
    .metric = &profile->metrics[metric],
    .has_range = fd_side_query_has_range (query),
    .from = profile->start_time + MIN (query->from, length),
    .to = profile->start_time + MIN (query->to, length),
  };
  if (self->has_range && profile->samples.time == NULL)
    return fd_fail (error, FD_ERROR_USAGE, _ ("it has no times, so a time range cannot be chosen"));
  return query->thread == NULL || choose_threads (self, query->thread, error);
}

void
fd_sample_filter_clear (FdSampleFilter *self)
{
  g_clear_pointer (&self->threads, g_free);
}

guint
fd_sample_filter_count_threads (const FdSampleFilter *self)
{
  g_autofree guint8 *seen = g_new0 (guint8, self->profile->n_threads);
  guint count = 0;

  for (FdId i = 0; i < self->profile->samples.n; i++) {
    FdId thread = self->profile->samples.thread[i];

    if (!seen[thread] && fd_sample_filter_weigh (self, i) != 0) {
      seen[thread] = TRUE;
      count++;
    }
  }
  return count;
}
