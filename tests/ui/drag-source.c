/* Stands in for a file manager: a window from which its arguments can be dragged, once. $DRAG_OFFER may be
 * "move", "portal" or "broken-portal". It fails if it is told to delete the files. */

#include <gtk/gtk.h>

static void
drag_end_cb (gboolean *is_done, GdkDrag *drag, gboolean should_delete)
{
  g_assert_false (should_delete);
  *is_done = TRUE;
}

static GdkContentProvider *
create_uri_list (char **paths)
{
  GString *uris = g_string_new (NULL);

  for (; *paths; paths++) {
    g_autoptr (GFile) file = g_file_new_for_commandline_arg (*paths);
    g_autofree char *uri = g_file_get_uri (file);

    g_string_append_printf (uris, "%s\r\n", uri);
  }

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (uris);
  return gdk_content_provider_new_for_bytes ("text/uri-list", bytes);
}

/* The key that a portal would give is the first path, which the tests' portal hands back. */
static GdkContentProvider *
create_content (const char *offer, char **paths)
{
  if (offer == NULL || !g_str_has_suffix (offer, "portal"))
    return create_uri_list (paths);

  g_autoptr (GBytes) key = g_bytes_new (paths[0], strlen (paths[0]) + 1);
  GdkContentProvider *portal =
      gdk_content_provider_new_for_bytes ("application/vnd.portal.filetransfer", key);
  return g_str_equal (offer, "portal") ? portal
                                       : gdk_content_provider_new_union (
                                             (GdkContentProvider *[]){ portal, create_uri_list (paths) }, 2);
}

int
main (int argc, char **argv)
{
  const char *offer = g_getenv ("DRAG_OFFER");
  gboolean is_done = FALSE;

  gtk_init ();

  g_autoptr (GdkContentProvider) content = create_content (offer, argv + 1);
  GtkWidget *window = g_object_new (GTK_TYPE_WINDOW, "title", "DragSource", "default-width", 200,
                                    "default-height", 200, NULL);
  GtkEventController *source = g_object_new (
      GTK_TYPE_DRAG_SOURCE, "content", content, "actions",
      g_strcmp0 (offer, "move") == 0 ? GDK_ACTION_MOVE : GDK_ACTION_COPY | GDK_ACTION_MOVE, NULL);

  g_signal_connect_swapped (source, "drag-end", G_CALLBACK (drag_end_cb), &is_done);
  gtk_widget_add_controller (window, source);
  gtk_window_present (GTK_WINDOW (window));
  while (!is_done)
    g_main_context_iteration (NULL, TRUE);
  return 0;
}
