#include "model/fd-trace.h"

static void
clear_figure (gpointer figure)
{
  g_free (((FdFigure *) figure)->metric);
}

FdTrace *
fd_trace_new (const char *name)
{
  FdTrace *self = g_atomic_rc_box_new0 (FdTrace);

  self->name = g_utf8_make_valid (name, -1);
  self->runs = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_profile_unref);
  self->figures = g_array_new (FALSE, FALSE, sizeof (FdFigure));
  g_array_set_clear_func (self->figures, clear_figure);
  return self;
}

FdTrace *
fd_trace_new_like (const FdTrace *other)
{
  FdTrace *self = fd_trace_new (other->name);

  for (guint i = 0; i < other->figures->len; i++)
    fd_trace_add_figure (self, &g_array_index (other->figures, FdFigure, i));
  self->notes = g_strdup (other->notes);
  self->origin = g_strdup (other->origin);
  self->commit = g_strdup (other->commit);
  self->date = other->date;
  self->command = g_strdupv (other->command);
  self->folder = g_strdup (other->folder);
  self->unwinding = g_strdup (other->unwinding);
  self->originals = other->originals ? g_ptr_array_ref (other->originals) : NULL;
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
  g_array_unref (self->figures);
  g_free (self->notes);
  g_free (self->origin);
  g_free (self->commit);
  g_strfreev (self->command);
  g_free (self->folder);
  g_free (self->unwinding);
  g_free (self->hash);
  g_free (self->saved_path);
  g_clear_pointer (&self->originals, g_ptr_array_unref);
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
fd_trace_add_figure (FdTrace *self, const FdFigure *figure)
{
  FdFigure copy = *figure;

  copy.metric = g_strdup (figure->metric);
  g_array_append_val (self->figures, copy);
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
