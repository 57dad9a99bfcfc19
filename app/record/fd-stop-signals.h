#pragma once

#include <gio/gio.h>

/* While this lives, Ctrl+C and other requests to end the process only cancel a recording, so that it can
 * save its finished runs and leave nothing behind. They are noticed on the default main context. */
typedef struct FdStopSignals FdStopSignals;

FdStopSignals *fd_stop_signals_catch (GCancellable *cancellable);
gboolean fd_stop_signals_have_come (const FdStopSignals *self);
void fd_stop_signals_release (FdStopSignals *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdStopSignals, fd_stop_signals_release)
