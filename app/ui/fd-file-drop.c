/* Takes dropped files, however their source offers them. */

#include "ui/fd-file-drop.h"

#include "base/fd-portal.h"
#include "ui/fd-toast.h"

#include <glib/gi18n.h>

#define URI_LIST "text/uri-list"

typedef struct {
  gpointer receiver;
  FdDroppedFunc dropped;
  GdkDrop *drop;
  double x;
} Delivery;

/* We only read the files, and a source that is told of a move may delete them. Some Wayland compositors offer
 * nothing else, but there a drop that we say has failed is canceled. On X11, sources take it for done. */
static GdkDragAction
list_safe_actions (GdkDisplay *display)
{
  gboolean can_cancel = g_str_equal (G_OBJECT_TYPE_NAME (display), "GdkWaylandDisplay");

  return GDK_ACTION_COPY | GDK_ACTION_LINK | (can_cancel ? GDK_ACTION_MOVE : 0);
}

GdkDragAction
fd_drop_choose_action (GdkDrop *drop)
{
  GdkDragAction offered = gdk_drop_get_actions (drop) & list_safe_actions (gdk_drop_get_display (drop));

  if (offered & (GDK_ACTION_COPY | GDK_ACTION_LINK))
    return offered & GDK_ACTION_COPY ? GDK_ACTION_COPY : GDK_ACTION_LINK;
  return offered;
}

static void
add_path (GStrvBuilder *paths, GFile *file)
{
  g_autofree char *path = g_file_peek_path (file) ? fd_portal_find_real_path (g_file_peek_path (file)) : NULL;

  if (path)
    g_strv_builder_add (paths, path);
}

/* A move is said to have failed. */
static void
deliver (Delivery *self, GStrvBuilder *builder)
{
  g_auto (GStrv) paths = g_strv_builder_end (builder);

  gdk_drop_finish (self->drop,
                   paths[0] ? fd_drop_choose_action (self->drop) & (GDK_ACTION_COPY | GDK_ACTION_LINK) : 0);
  if (gtk_widget_get_root (self->receiver) && paths[0])
    self->dropped (self->receiver, (const char *const *) paths, self->x);
  else if (gtk_widget_get_root (self->receiver))
    fd_toast (self->receiver, _ ("What was dropped is not a file on this computer"));
  g_object_unref (self->receiver);
  g_object_unref (self->drop);
  g_free (self);
}

static void
uris_read_cb (GObject *stream, GAsyncResult *result, gpointer self)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM (stream);
  gssize length = g_output_stream_splice_finish (G_OUTPUT_STREAM (stream), result, NULL);
  g_autofree char *text =
      length > 0 ? g_strndup (g_memory_output_stream_get_data (memory), (gsize) length) : g_strdup ("");
  g_auto (GStrv) uris = g_uri_list_extract_uris (text);

  for (GStrv uri = uris; *uri; uri++) {
    g_autoptr (GFile) file =
        g_path_is_absolute (*uri) ? g_file_new_for_path (*uri) : g_file_new_for_uri (*uri);

    add_path (paths, file);
  }
  deliver (self, paths);
}

static void
uris_opened_cb (GObject *drop, GAsyncResult *result, gpointer self)
{
  g_autoptr (GInputStream) in = gdk_drop_read_finish (GDK_DROP (drop), result, NULL, NULL);
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();

  if (in == NULL)
    in = g_memory_input_stream_new ();
  g_output_stream_splice_async (memory, in, G_OUTPUT_STREAM_SPLICE_CLOSE_SOURCE, G_PRIORITY_DEFAULT, NULL,
                                uris_read_cb, self);
}

/* GTK asks the portal if the source offers that, which fails for folders and for files that it may not hand
 * on. A list of URIs may still do then. */
static void
files_read_cb (GObject *drop, GAsyncResult *result, gpointer self)
{
  const GValue *value = gdk_drop_read_value_finish (GDK_DROP (drop), result, NULL);
  const GSList *files = value ? g_value_get_boxed (value) : NULL;
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (const GSList *link = files; link; link = link->next)
    add_path (paths, link->data);
  if (files)
    deliver (self, paths);
  else
    gdk_drop_read_async (GDK_DROP (drop), (const char *[]){ URI_LIST, NULL }, G_PRIORITY_DEFAULT, NULL,
                         uris_opened_cb, self);
}

static gboolean
drop_cb (GtkDropTargetAsync *target, GdkDrop *drop, double x, double y, const Delivery *model)
{
  Delivery delivery = { g_object_ref (model->receiver), model->dropped, g_object_ref (drop), x };

  /* GTK 4.8 leaves the widget lit until the next drag. */
  gtk_widget_unset_state_flags (gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (target)),
                                GTK_STATE_FLAG_DROP_ACTIVE);
  gdk_drop_read_value_async (drop, GDK_TYPE_FILE_LIST, G_PRIORITY_DEFAULT, NULL, files_read_cb,
                             g_memdup2 (&delivery, sizeof delivery));
  return TRUE;
}

GtkDropTargetAsync *
fd_accept_files (GtkWidget *widget, gpointer receiver, FdDroppedFunc dropped)
{
  GtkDropTargetAsync *target =
      gtk_drop_target_async_new (gdk_content_formats_union_deserialize_mime_types (
                                     gdk_content_formats_new_for_gtype (GDK_TYPE_FILE_LIST)),
                                 list_safe_actions (gtk_widget_get_display (widget)));
  Delivery *model = g_memdup2 (&(Delivery){ .receiver = receiver, .dropped = dropped }, sizeof (Delivery));

  g_object_set_data_full (G_OBJECT (target), "fd-delivery", model, g_free);
  g_signal_connect (target, "drop", G_CALLBACK (drop_cb), model);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (target));
  return target;
}
