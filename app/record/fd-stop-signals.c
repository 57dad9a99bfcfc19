/* Turns Ctrl+C and its kin into the canceling of a recording. */

#include "record/fd-stop-signals.h"

#include <glib-unix.h>

static const int signal_numbers[] = { SIGINT, SIGTERM, SIGHUP };

struct FdStopSignals {
  GCancellable *cancellable;
  guint handlers[G_N_ELEMENTS (signal_numbers)];
  gboolean have_come;
};

static gboolean
stop_cb (gpointer data)
{
  FdStopSignals *self = data;

  self->have_come = TRUE;
  g_cancellable_cancel (self->cancellable);
  return G_SOURCE_CONTINUE;
}

FdStopSignals *
fd_stop_signals_catch (GCancellable *cancellable)
{
  FdStopSignals *self = g_new0 (FdStopSignals, 1);

  self->cancellable = g_object_ref (cancellable);
  for (gsize i = 0; i < G_N_ELEMENTS (signal_numbers); i++)
    self->handlers[i] = g_unix_signal_add (signal_numbers[i], stop_cb, self);
  return self;
}

gboolean
fd_stop_signals_have_come (const FdStopSignals *self)
{
  return self->have_come;
}

void
fd_stop_signals_release (FdStopSignals *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (signal_numbers); i++)
    g_source_remove (self->handlers[i]);
  g_object_unref (self->cancellable);
  g_free (self);
}
