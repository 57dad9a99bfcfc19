/* Several runs of one thing, with what else is known of them. */

#include "model/fd-trace.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>

/* Sides that took turns are dated one run apart, plus the time that reading or saving it took. */
#define LONGEST_PAUSE_BETWEEN_TURNS (10 * G_TIME_SPAN_MINUTE)

static void
clear_result (gpointer result)
{
  g_free (((FdBenchmarkResult *) result)->metric);
}

FdTrace *
fd_trace_new (const char *name)
{
  FdTrace *self = g_atomic_rc_box_new0 (FdTrace);

  self->name = g_utf8_make_valid (name, -1);
  self->runs = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_profile_unref);
  self->results = g_array_new (FALSE, FALSE, sizeof (FdBenchmarkResult));
  self->usage = g_array_new (FALSE, FALSE, sizeof (FdUsage));
  self->inputs = g_ptr_array_new_with_free_func (g_free);
  g_array_set_clear_func (self->results, clear_result);
  return self;
}

FdTrace *
fd_trace_new_like (const FdTrace *other)
{
  FdTrace *self = fd_trace_new (other->name);

  for (guint i = 0; i < other->results->len; i++)
    fd_trace_add_result (self, &g_array_index (other->results, FdBenchmarkResult, i));
  g_array_append_vals (self->usage, other->usage->data, other->usage->len);
  self->provenance = fd_provenance_copy (&other->provenance);
  self->originals = other->originals ? g_ptr_array_ref (other->originals) : NULL;
  self->code_files = other->code_files ? g_ptr_array_ref (other->code_files) : NULL;
  fd_trace_add_inputs (self, other);
  return self;
}

FdTrace *
fd_trace_ref (FdTrace *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdTrace *self = data;

  g_free (self->name);
  g_ptr_array_unref (self->runs);
  g_array_unref (self->results);
  g_array_unref (self->usage);
  fd_provenance_clear (&self->provenance);
  g_free (self->hash);
  g_free (self->saved_path);
  g_clear_pointer (&self->originals, g_ptr_array_unref);
  g_clear_pointer (&self->code_files, g_ptr_array_unref);
  g_ptr_array_unref (self->inputs);
}

void
fd_trace_unref (FdTrace *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
fd_trace_add_run (FdTrace *self, FdProfile *run)
{
  g_ptr_array_add (self->runs, fd_profile_ref (run));
}

void
fd_trace_add_result (FdTrace *self, const FdBenchmarkResult *result)
{
  FdBenchmarkResult copy = *result;

  copy.metric = g_strdup (result->metric);
  g_array_append_val (self->results, copy);
}

void
fd_trace_add_inputs (FdTrace *self, const FdTrace *other)
{
  for (guint i = 0; i < other->inputs->len; i++)
    g_ptr_array_add (self->inputs, g_strdup (g_ptr_array_index (other->inputs, i)));
}

gboolean
fd_trace_check_run (const FdTrace *self, guint index, GError **error)
{
  return index < self->runs->len || fd_fail (error, FD_ERROR_USAGE, _ ("there is no run %u; the last is %u"),
                                             index + 1, self->runs->len);
}

gboolean
fd_trace_is_pair (const FdTrace *self)
{
  for (guint i = 0; i < self->runs->len; i++)
    if (!fd_trace_get_run (self, i)->is_pair)
      return FALSE;
  return TRUE;
}

FdTrace *
fd_trace_new_side (const FdTrace *pair, FdSide side)
{
  FdTrace *self = fd_trace_new_like (pair);

  g_free (self->name);
  self->name = g_strdup_printf ("%s (%s)", pair->name, fd_trace_get_run (pair, 0)->metrics[side].name);
  for (guint i = 0; i < pair->runs->len; i++)
    g_ptr_array_add (self->runs, fd_profile_new_column (fd_trace_get_run (pair, i), side));
  return self;
}

static gboolean
ends_before (const FdTrace *first, const FdTrace *second)
{
  const FdProfile *last = fd_trace_get_run (first, first->runs->len - 1);

  return first->runs->len > 1 && last->end_time > last->start_time &&
         last->end_time < fd_trace_get_run (second, 0)->start_time;
}

static double
measure_first_run (const FdTrace *self)
{
  const FdProfile *run = fd_trace_get_run (self, 0);

  return ((double) run->end_time - (double) run->start_time) / 1000;
}

/* For recordings without ids. Their samples' clock tells whether their runs are interleaved. */
static gboolean
cannot_have_taken_turns (const FdTrace *a, const FdTrace *b)
{
  double microseconds_apart = ABS ((double) a->provenance.recorded - (double) b->provenance.recorded);

  return a->runs->len > b->runs->len + 1 || b->runs->len > a->runs->len + 1 ||
         g_strcmp0 (a->provenance.unwinding, b->provenance.unwinding) != 0 || ends_before (a, b) ||
         ends_before (b, a) ||
         microseconds_apart >
             LONGEST_PAUSE_BETWEEN_TURNS + MAX (measure_first_run (a), measure_first_run (b));
}

gboolean
fd_traces_were_recorded_apart (const FdTrace *a, const FdTrace *b)
{
  return g_strcmp0 (a->provenance.recording, b->provenance.recording) != 0 ||
         (g_strcmp0 (a->provenance.recording, FD_UNKNOWN_RECORDING) == 0 && cannot_have_taken_turns (a, b));
}

gboolean
fd_traces_were_recorded_in_rounds (const FdTrace *a, const FdTrace *b)
{
  return a->provenance.recording && !fd_traces_were_recorded_apart (a, b);
}
