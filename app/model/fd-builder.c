/* The builder's life, its threads and metrics, and its warnings. */

#include "model/fd-builder-private.h"

#include "base/fd-error.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

#define MAX_WARNINGS 50

FdBuilder *
fd_builder_new (const char *format, const char *origin)
{
  FdBuilder *self = g_new0 (FdBuilder, 1);

  self->profile = fd_profile_new ();
  self->profile->format = g_string_chunk_insert (self->profile->strings, format);
  self->profile->origin = g_string_chunk_insert (self->profile->strings, origin ? origin : "");
  self->strings = g_ptr_array_new ();
  self->inlined = g_array_new (FALSE, FALSE, sizeof (FdInlinedFrame));
  self->open_calls = g_array_new (FALSE, TRUE, sizeof (FdOpenCalls));
  self->depths = g_new0 (guint32, 1);
  self->time_metric = FD_NONE;
  fd_trie_init (&self->stacks);
  return self;
}

void
fd_builder_free (FdBuilder *self)
{
  FdIdMap *maps[] = { &self->functions,       &self->mappings,      &self->locations,    &self->threads,
                      &self->strings_by_hash, &self->process_names, &self->first_inlined };

  for (gsize i = 0; i < G_N_ELEMENTS (maps); i++)
    fd_id_map_clear (maps[i]);
  g_clear_pointer (&self->profile, fd_profile_unref);
  g_clear_error (&self->error);
  fd_trie_clear (&self->stacks);
  g_free (self->depths);
  g_ptr_array_unref (self->strings);
  g_array_unref (self->inlined);
  g_array_unref (self->open_calls);
  g_free (self);
}

const FdProfile *
fd_builder_peek (FdBuilder *self)
{
  return self->profile;
}

gboolean
fd_builder_has_failed (FdBuilder *self)
{
  return self->error != NULL;
}

void
fd_builder_exceed (FdBuilder *self, const char *what, guint limit)
{
  if (self->error == NULL)
    fd_fail (&self->error, FD_ERROR_LIMIT, _ ("%s is past the limit of %u"), what, limit);
}

static FdId
intern_id (FdBuilder *self, FdSpan text)
{
  guint64 hash = fd_span_hash (text, 0);
  FdId id = fd_id_map_lookup (&self->strings_by_hash, hash);

  if (id == FD_NONE) {
    g_autofree char *valid = fd_span_to_string (text);

    id = self->strings->len;
    g_ptr_array_add (self->strings, g_string_chunk_insert (self->profile->strings, valid));
    fd_id_map_insert (&self->strings_by_hash, hash, id);
  }
  return id;
}

const char *
fd_builder_intern (FdBuilder *self, FdSpan text)
{
  FdId id = intern_id (self, text);

  return g_ptr_array_index (self->strings, id);
}

FdId
fd_builder_thread (FdBuilder *self, gint64 pid, gint64 tid)
{
  FdProfile *profile = self->profile;
  guint64 key = fd_span_hash ((FdSpan){ (const char *) &tid, sizeof tid }, (guint64) pid);
  FdId id = fd_id_map_lookup (&self->threads, key);

  if (id == FD_NONE) {
    FD_GROW (profile->threads, profile->n_threads);
    id = profile->n_threads++;
    profile->threads[id] = (FdThread){ .pid = pid, .tid = tid, .name = "", .process = "" };
    fd_id_map_insert (&self->threads, key, id);
  }
  return id;
}

void
fd_builder_name_thread (FdBuilder *self, FdId thread, FdSpan name)
{
  self->profile->threads[thread].name = fd_builder_intern (self, name);
}

void
fd_builder_name_process (FdBuilder *self, gint64 pid, FdSpan name)
{
  fd_id_map_insert (&self->process_names, (guint64) pid, intern_id (self, name));
}

FdId
fd_builder_named_thread (FdBuilder *self, gint64 pid, gint64 tid, FdSpan name)
{
  FdId thread = fd_builder_thread (self, pid, tid);

  fd_builder_name_thread (self, thread, name);
  if (pid == tid)
    fd_builder_name_process (self, pid, name);
  return thread;
}

FdId
fd_builder_metric (FdBuilder *self, FdSpan name, FdUnit unit, FdMeasure measure)
{
  FdProfile *profile = self->profile;
  const char *interned = fd_builder_intern (self, name);
  FdId id = fd_profile_find_metric_exactly (profile, interned);

  if (id != FD_NONE)
    return id;
  if (profile->n_metrics == FD_MAX_METRICS) {
    fd_builder_exceed (self, _ ("the number of metrics"), FD_MAX_METRICS);
    return 0;
  }

  FD_GROW (profile->metrics, profile->n_metrics);
  profile->metrics[profile->n_metrics] = (FdMetric){
    .name = interned,
    .unit = unit,
    .measure = measure,
    .weights = g_new0 (double, self->sample_capacity),
    .costs = g_new0 (double, 2 * (gsize) profile->n_costs),
  };
  return profile->n_metrics++;
}

void
fd_builder_set_default_metric (FdBuilder *self, FdId metric)
{
  self->profile->default_metric = metric;
}

void
fd_builder_set_sample_count (FdBuilder *self, FdId metric, double n_samples)
{
  self->profile->metrics[metric].n_samples = n_samples;
}

FdId
fd_builder_calls_metric (FdBuilder *self)
{
  if (self->profile->calls_metric == FD_NONE)
    self->profile->calls_metric =
        fd_builder_metric (self, fd_span ("calls"), FD_UNIT_COUNT, FD_MEASURE_EXACT);
  return self->profile->calls_metric;
}

void
fd_builder_mark_estimated (FdBuilder *self)
{
  self->profile->is_estimated = TRUE;
}

void
fd_builder_mark_pair (FdBuilder *self)
{
  self->profile->is_pair = TRUE;
}

void
fd_builder_warn (FdBuilder *self, const char *format, ...)
{
  GPtrArray *warnings = self->profile->warnings;
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *valid = g_utf8_make_valid (text, -1);
  if (warnings->len < MAX_WARNINGS && !g_ptr_array_find_with_equal_func (warnings, valid, g_str_equal, NULL))
    g_ptr_array_add (warnings, g_steal_pointer (&valid));
}

void
fd_builder_mark_cut_short (FdBuilder *self, const char *warning)
{
  self->profile->is_cut_short = TRUE;
  fd_builder_warn (self, "%s", warning);
}

void
fd_builder_skip_line (FdBuilder *self, guint64 line_number)
{
  if (self->n_skipped_lines++ == 0)
    self->first_skipped_line = line_number;
}

void
fd_builder_lose_samples (FdBuilder *self, guint64 count)
{
  self->n_lost_samples += count;
}
