/* Toasts, which tell of passing events. */

#include "ui/fd-toast.h"

#include "base/fd-text.h"

#define USUAL_SECONDS 5
#define LONGEST_TEXT 100
/* The overlay's data. */
#define SHOWN_TOAST "fd-shown-toast"

static gpointer
overlay_of (gpointer widget)
{
  return adw_application_window_get_content (ADW_APPLICATION_WINDOW (gtk_widget_get_root (widget)));
}

static void
dismissed_cb (GObject *overlay, AdwToast *toast)
{
  g_object_replace_data (overlay, SHOWN_TOAST, toast, NULL, NULL, NULL);
}

void
fd_toast_withdraw (gpointer widget, AdwToast *toast)
{
  if (toast && toast == g_object_get_data (overlay_of (widget), SHOWN_TOAST))
    adw_toast_dismiss (toast);
}

AdwToast *
fd_toast_for (gpointer widget, guint seconds, const char *text)
{
  gpointer overlay = overlay_of (widget);
  g_autofree char *abridged = fd_text_abridge (text, LONGEST_TEXT);
  g_autofree char *markup = g_markup_escape_text (abridged, -1);
  AdwToast *toast = adw_toast_new (markup);

  fd_toast_withdraw (widget, g_object_get_data (overlay, SHOWN_TOAST));
  g_object_set_data (overlay, SHOWN_TOAST, toast);
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (dismissed_cb), overlay, G_CONNECT_SWAPPED);
  adw_toast_set_timeout (toast, seconds);
  adw_toast_overlay_add_toast (overlay, toast);
  return toast;
}

void
fd_toast (gpointer widget, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  fd_toast_for (widget, USUAL_SECONDS, text);
}
