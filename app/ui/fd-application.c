/* The process that has the windows, and how a command hands it a request. */

#include "ui/fd-application.h"

#include "library/fd-library.h"
#include "ui/window/fd-window.h"

#include <glib/gi18n.h>

static FdWindow *
find_window (GtkApplication *application)
{
  for (GList *link = gtk_application_get_windows (application); link; link = link->next)
    if (FD_IS_WINDOW (link->data))
      return link->data;
  return NULL;
}

/* What a user has open is never replaced from outside. A first start with no files brings the last tabs back.
 */
static void
show_cb (GSimpleAction *action, GVariant *variant, gpointer application)
{
  g_autoptr (FdRequest) request = fd_request_new_from_variant (variant);
  FdWindow *existing = find_window (application);
  FdWindow *window = existing ? existing : fd_window_new (application);

  fd_tabs_find_empty (fd_window_get_tabs (window));
  if (request->paths[FD_BEFORE]->len > 0)
    fd_session_open (fd_window_get_session (window), request);
  else if (existing == NULL)
    fd_tabs_restore (fd_window_get_tabs (window));
  gtk_window_present (GTK_WINDOW (window));
}

static void
new_window_cb (GSimpleAction *action, GVariant *unused, gpointer application)
{
  gtk_window_present (GTK_WINDOW (fd_window_new (application)));
}

static void
quit_cb (GSimpleAction *action, GVariant *unused, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (GList *link = windows; link; link = link->next)
    gtk_window_close (link->data);
}

/* GTK shows a button's tooltip over its open menu if the pointer stays where it clicked. */
static gboolean
mapping_changed_cb (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GtkWidget *widget = g_value_get_object (&values[0]);
  GtkWidget *button = GTK_IS_POPOVER (widget) ? gtk_widget_get_parent (widget) : NULL;

  if (GTK_IS_MENU_BUTTON (button))
    gtk_widget_set_has_tooltip (button,
                                !gtk_widget_get_mapped (widget) && gtk_widget_get_tooltip_text (button));
  return TRUE;
}

/* A screen reader would otherwise call it an image. */
static gboolean
name_icon_button_cb (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  gpointer widget = g_value_get_object (&values[0]);
  gboolean has_icon = GTK_IS_MENU_BUTTON (widget)
                          ? gtk_menu_button_get_icon_name (widget) != NULL
                          : GTK_IS_BUTTON (widget) && gtk_button_get_icon_name (widget);

  if (has_icon && gtk_widget_get_tooltip_text (widget))
    gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL,
                                    gtk_widget_get_tooltip_text (widget), -1);
  return TRUE;
}

static void
mend_all_buttons (void)
{
  g_autoptr (GTypeClass) widget_class = g_type_class_ref (GTK_TYPE_WIDGET);

  g_signal_add_emission_hook (g_signal_lookup ("map", GTK_TYPE_WIDGET), 0, name_icon_button_cb, NULL, NULL);
  g_signal_add_emission_hook (g_signal_lookup ("map", GTK_TYPE_WIDGET), 0, mapping_changed_cb, NULL, NULL);
  g_signal_add_emission_hook (g_signal_lookup ("unmap", GTK_TYPE_WIDGET), 0, mapping_changed_cb, NULL, NULL);
}

static void
startup_cb (GApplication *application)
{
  static const GActionEntry entries[] = {
    { .name = "show", .activate = show_cb, .parameter_type = FD_REQUEST_VARIANT_TYPE },
    { .name = "new-window", .activate = new_window_cb },
    { .name = "quit", .activate = quit_cb },
  };
  g_autofree char *folder = fd_library_get_folder ();
  g_autoptr (GSimpleAction) library =
      g_simple_action_new_stateful ("library", NULL, g_variant_new_bytestring (folder));

  g_action_map_add_action_entries (G_ACTION_MAP (application), entries, G_N_ELEMENTS (entries), application);
  g_action_map_add_action (G_ACTION_MAP (application), G_ACTION (library));
  gtk_window_set_default_icon_name (FD_APP_ID);
  mend_all_buttons ();
}

static void
activate_cb (GtkApplication *application)
{
  if (gtk_application_get_windows (application) == NULL)
    new_window_cb (NULL, NULL, application);
}

GApplication *
fd_application_new (GApplicationFlags flags)
{
  GApplication *application = G_APPLICATION (adw_application_new (FD_APP_ID, flags));

  g_signal_connect_after (application, "startup", G_CALLBACK (startup_cb), NULL);
  g_signal_connect (application, "activate", G_CALLBACK (activate_cb), NULL);
  return application;
}

static GApplication *
register_new (GApplicationFlags flags, GError **error)
{
  g_autoptr (GApplication) application = fd_application_new (flags);

  return g_application_register (application, NULL, error) ? g_steal_pointer (&application) : NULL;
}

static gboolean
has_our_library (GApplication *application)
{
  g_autoptr (GVariant) theirs = g_action_group_get_action_state (G_ACTION_GROUP (application), "library");
  g_autofree char *ours = fd_library_get_folder ();

  return theirs && g_str_equal (g_variant_get_bytestring (theirs), ours);
}

/* A process that is running already will not do if it has another library, or has to read our pipes. */
static GApplication *
find_instance (const FdRequest *request, GError **error)
{
  if (!fd_request_reads_stdin (request)) {
    g_autoptr (GApplication) application = register_new (G_APPLICATION_DEFAULT_FLAGS, error);

    if (application == NULL || has_our_library (application))
      return g_steal_pointer (&application);
    g_application_run (application, 0, NULL); /* This returns at once, and is the only way to unregister. */
  }
  return register_new (G_APPLICATION_NON_UNIQUE, error);
}

int
fd_application_run (const FdRequest *request)
{
  const int error_status = 2;
  g_autoptr (GError) error = NULL;

  g_set_prgname (FD_APP_ID);
  g_set_application_name ("Flamediff");
  if (!gtk_init_check ()) {
    g_printerr (
        "flamediff: %s\n",
        _ ("there is no display for the window; “report”, “top”, “export” and “diff -o FILE” need none"));
    return error_status;
  }

  g_autoptr (GApplication) application = find_instance (request, &error);
  if (application == NULL) {
    g_printerr ("flamediff: %s\n", error->message);
    return error_status;
  }
  g_action_group_activate_action (G_ACTION_GROUP (application), "show", fd_request_to_variant (request));
  return g_application_run (application, 0, NULL);
}
