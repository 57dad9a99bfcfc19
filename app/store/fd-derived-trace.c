/* Makes traces from others: joined, renamed, given names, or cut down to one run. */

#include "store/fd-derived-trace.h"

#include "analysis/fd-metric-choice.h"
#include "base/fd-error.h"
#include "formats/symbols/fd-symbols.h"
#include "store/fd-original.h"

#include <glib/gi18n.h>

gboolean
fd_trace_take_symbols (FdTrace **trace, const char *symbols, GError **error)
{
  if (symbols == NULL)
    return TRUE;

  FdTrace *named = fd_trace_apply_symbols (*trace, symbols, error);
  if (named == NULL)
    return FALSE;

  g_ptr_array_add (named->inputs, g_canonicalize_filename (symbols, NULL));
  fd_trace_unref (*trace);
  *trace = named;
  return TRUE;
}

static void
append_run (FdTrace *self, const FdTrace *more, guint run)
{
  const FdOriginal *original = fd_trace_get_original (more, run);

  if (fd_trace_get_usage (more, run))
    g_array_append_vals (self->usage, fd_trace_get_usage (more, run), 1);
  fd_trace_add_run (self, fd_trace_get_run (more, run));
  g_ptr_array_add (self->originals, original ? fd_original_new (original->files, original->run_path) : NULL);
}

/* Described as `other` is, but without its results or originals. */
static FdTrace *
new_empty (const FdTrace *other)
{
  FdTrace *self = fd_trace_new_like (other);

  g_array_set_size (self->results, 0);
  g_array_set_size (self->usage, 0);
  g_clear_pointer (&self->originals, g_ptr_array_unref);
  self->originals = fd_originals_new ();
  return self;
}

static void
append_runs (FdTrace *self, const FdTrace *more)
{
  for (guint i = 0; i < more->runs->len; i++)
    append_run (self, more, i);
  for (guint i = 0; i < more->results->len; i++)
    fd_trace_add_result (self, &g_array_index (more->results, FdBenchmarkResult, i));
}

FdTrace *
fd_trace_join (FdTrace *const *traces, guint n_traces)
{
  if (n_traces == 1)
    return fd_trace_ref (traces[0]);

  FdTrace *self = new_empty (traces[0]);
  for (guint i = 0; i < n_traces; i++)
    append_runs (self, traces[i]);
  for (guint i = 1; i < n_traces; i++) {
    fd_provenance_join (&self->provenance, &traces[i]->provenance);
    fd_trace_add_inputs (self, traces[i]);
  }
  return self;
}

/* Two runs can agree in every weight only if they count exactly, or are tiny. */
static gboolean
is_copy_of (gconstpointer a, gconstpointer b)
{
  const FdProfile *first = a, *second = b;
  const guint fewest_telling_rows = 20;
  guint n = first->samples.n;
  gboolean cannot_recur = (first->samples.time && first->start_time > 0) ||
                          (n >= fewest_telling_rows && first->metrics[0].measure != FD_MEASURE_EXACT);

  return cannot_recur && first->start_time == second->start_time && first->end_time == second->end_time &&
         n == second->samples.n && n > 0 &&
         memcmp (first->metrics[0].weights, second->metrics[0].weights, n * sizeof (double)) == 0;
}

gboolean
fd_trace_repeats (const FdTrace *self, const FdTrace *earlier)
{
  for (guint i = 0; i < self->runs->len; i++)
    if (!g_ptr_array_find_with_equal_func (earlier->runs, fd_trace_get_run (self, i), is_copy_of, NULL))
      return FALSE;
  return TRUE;
}

gboolean
fd_trace_take_run (FdTrace **trace, guint run, GError **error)
{
  if (!fd_trace_check_run (*trace, run, error))
    return FALSE;
  if ((*trace)->runs->len == 1)
    return TRUE;

  g_autoptr (FdTrace) whole = *trace;
  *trace = new_empty (whole);
  (*trace)->saved_path = g_strdup (whole->saved_path);
  append_run (*trace, whole, run);
  return TRUE;
}

FdTrace *
fd_trace_new_renamed (const FdTrace *other, const char *name)
{
  FdTrace *self = fd_trace_new_like (other);

  g_free (self->name);
  self->name = g_strdup (name);
  for (guint i = 0; i < other->runs->len; i++)
    fd_trace_add_run (self, fd_trace_get_run (other, i));
  return self;
}

FdTrace *
fd_trace_new_described (const FdTrace *other, const char *name, const char *notes)
{
  FdTrace *self = fd_trace_new_renamed (other, name);

  g_free (self->provenance.notes);
  self->provenance.notes = g_strdup (notes);
  return self;
}

gboolean
fd_trace_check_runs (const FdTrace *self, GError **error)
{
  g_autoptr (GPtrArray) metrics = fd_trace_list_metrics (self);

  return metrics->len > 0 ||
         fd_fail (error, FD_ERROR_USAGE, _ ("these cannot be runs of “%s”: they have no metric in common"),
                  self->name);
}
