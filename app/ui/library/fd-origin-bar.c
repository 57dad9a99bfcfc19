/* What there is to say about the open traces' files: benchmark figures, and newer versions. */

#include "ui/library/fd-origin-bar.h"

#include "base/fd-file-system.h"
#include "base/fd-text.h"
#include "open/fd-microbenchmark.h"
#include "open/fd-newer-version.h"
#include "open/fd-open.h"
#include "store/fd-derived-trace.h"
#include "store/fd-original.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

/* A file that is still being written is not offered. */
#define QUIET_MS 1000

struct _FdOriginBar {
  FdPanel parent_instance;

  GtkLabel *figures;
  GtkWidget *offer;
  GtkLabel *news;
  GtkWidget *replace;

  FdTrace *traces[FD_N_SIDES]; /* Those that are watched. */
  gint64 since;
  GPtrArray *monitors;
  guint timeout;

  FdSide side; /* Of the trace that has */
  GStrv newer; /* this newer version, */
  char *stamp; /* which is not offered twice. */
};

G_DEFINE_FINAL_TYPE (FdOriginBar, fd_origin_bar, FD_TYPE_PANEL)

static void
offer (FdOriginBar *self, FdSide side, GStrv newer)
{
  g_autofree char *stamp = fd_file_stamp (newer[0]);
  g_autofree char *name = fd_text_printable (self->traces[side]->name);
  g_autofree char *news = g_strdup_printf (_ ("New version of “%s”"), name);

  g_strfreev (self->newer);
  self->newer = newer;
  self->side = side;
  if (g_strcmp0 (stamp, self->stamp) == 0)
    return;

  g_free (self->stamp);
  self->stamp = g_steal_pointer (&stamp);
  gtk_label_set_text (self->news, news);
  gtk_widget_set_visible (self->replace, side == FD_AFTER);
  gtk_widget_set_visible (self->offer, TRUE);
}

static void
look_for_newer (gpointer data)
{
  FdOriginBar *self = data;
  FdSide side = FD_BEFORE;
  GStrv newer = fd_find_newer_version (self->traces, self->since, &side);

  self->timeout = 0;
  if (newer)
    offer (self, side, newer);
  else
    gtk_widget_set_visible (self->offer, FALSE);
}

static void
look_soon (FdOriginBar *self)
{
  g_clear_handle_id (&self->timeout, g_source_remove);
  self->timeout = g_timeout_add_once (QUIET_MS, look_for_newer, self);
}

/* A log that is written all the time in the same folder must not put the offer off for ever. */
static void
file_changed_cb (FdOriginBar *self, GFile *file)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (self->traces[side] && fd_may_be_version_of (self->traces[side], g_file_peek_path (file)))
      look_soon (self);
}

static void
watch (FdOriginBar *self, const FdTrace *trace)
{
  g_auto (GStrv) folders = fd_list_origin_folders (trace);

  for (GStrv path = folders; *path; path++) {
    g_autoptr (GFile) folder = g_file_new_for_path (*path);
    GFileMonitor *monitor = g_file_monitor_directory (folder, G_FILE_MONITOR_NONE, NULL, NULL);

    if (monitor) {
      g_signal_connect_object (monitor, "changed", G_CALLBACK (file_changed_cb), self, G_CONNECT_SWAPPED);
      g_ptr_array_add (self->monitors, monitor);
    }
  }
}

static void
stop_watching (FdOriginBar *self)
{
  g_clear_handle_id (&self->timeout, g_source_remove);
  g_clear_pointer (&self->monitors, g_ptr_array_unref);
  g_clear_pointer (&self->newer, g_strfreev);
  g_clear_pointer (&self->stamp, g_free);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_clear_pointer (&self->traces[side], fd_trace_unref);
}

static void
show_figures (FdOriginBar *self)
{
  g_auto (GStrv) lines = fd_describe_results (self->traces[FD_BEFORE], self->traces[FD_AFTER]);
  g_autoptr (GString) text = g_string_new (NULL);

  for (GStrv line = lines; *line; line++) {
    g_autofree char *printable = fd_text_printable (*line);

    g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", printable);
  }
  fd_label_show (self->figures, text->str);
}

static void
fd_origin_bar_analysis_changed (FdPanel *panel)
{
  FdOriginBar *self = FD_ORIGIN_BAR (panel);
  FdSession *session = fd_panel_get_session (self);

  if (self->traces[FD_BEFORE] == fd_session_get_trace (session, FD_BEFORE) &&
      self->traces[FD_AFTER] == fd_session_get_trace (session, FD_AFTER))
    return;

  stop_watching (self);
  gtk_widget_set_visible (self->offer, FALSE);
  self->since = g_get_real_time ();
  self->monitors = g_ptr_array_new_with_free_func (g_object_unref);
  for (FdSide side = 0; side < FD_N_SIDES && fd_session_get_trace (session, side); side++) {
    self->traces[side] = fd_trace_ref (fd_session_get_trace (session, side));
    watch (self, self->traces[side]);
  }
  show_figures (self);
  look_soon (self);
}

/* The query and the view stay, since the user is likely to be watching one function. */
static void
compare_newer_with (FdOriginBar *self, FdSide side)
{
  g_autoptr (FdRequest) request = fd_request_new ();
  FdTrace *trace = self->traces[side];
  /* Translators: the name of a file, for what it held before it was rewritten. */
  g_autofree char *earlier = g_strdup_printf (_ ("%s (earlier)"), trace->name);

  request->before = g_str_equal (trace->name, fd_path_tail (self->newer[0]))
                        ? fd_trace_new_renamed (trace, earlier)
                        : fd_trace_ref (trace);
  for (GStrv path = self->newer; *path; path++)
    fd_request_add_path (request, FD_AFTER, *path);
  fd_session_open_next (fd_panel_get_session (self), request);
}

static void
compare_cb (FdOriginBar *self)
{
  compare_newer_with (self, self->side);
}

static void
replace_cb (FdOriginBar *self)
{
  compare_newer_with (self, FD_BEFORE);
}

static void
dismiss_cb (FdOriginBar *self)
{
  gtk_widget_set_visible (self->offer, FALSE);
}

static void
fd_origin_bar_dispose (GObject *object)
{
  stop_watching (FD_ORIGIN_BAR (object));

  G_OBJECT_CLASS (fd_origin_bar_parent_class)->dispose (object);
}

static void
fd_origin_bar_class_init (FdOriginBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_origin_bar_dispose;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_origin_bar_analysis_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("library/fd-origin-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdOriginBar, figures);
  gtk_widget_class_bind_template_child (widget_class, FdOriginBar, offer);
  gtk_widget_class_bind_template_child (widget_class, FdOriginBar, news);
  gtk_widget_class_bind_template_child (widget_class, FdOriginBar, replace);
  gtk_widget_class_bind_template_callback (widget_class, compare_cb);
  gtk_widget_class_bind_template_callback (widget_class, replace_cb);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_cb);
}

static void
fd_origin_bar_init (FdOriginBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
