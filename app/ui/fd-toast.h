#pragma once

#include <adwaita.h>

/* Tells of a passing event in the widget's window, in place of the last one, so that news is never stale.
 * The text is not markup. */
void fd_toast (gpointer widget, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The same with another lifetime; with 0 `seconds` it stays. The toast is borrowed. */
AdwToast *fd_toast_for (gpointer widget, guint seconds, const char *text);

/* Does nothing if the toast has gone already. */
void fd_toast_withdraw (gpointer widget, AdwToast *toast);
