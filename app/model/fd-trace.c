#include "model/fd-trace.h"

FdTrace *
fd_trace_new (const char *name)
{
  FdTrace *self = g_atomic_rc_box_new0 (FdTrace);

  self->name = g_utf8_make_valid (name, -1);
  self->runs = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_profile_unref);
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
  g_autofree char *name =
      g_strdup_printf ("%s (%s)", pair->name, fd_trace_get_run (pair, 0)->metrics[side].name);
  FdTrace *self = fd_trace_new (name);

  for (guint i = 0; i < pair->runs->len; i++)
    g_ptr_array_add (self->runs, fd_profile_new_column (fd_trace_get_run (pair, i), side));
  return self;
}
