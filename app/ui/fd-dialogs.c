/* File choosers, About and links: the calls that later versions of GTK and libadwaita replace, and that have
 * no successor in the oldest that we support. */

#include "ui/fd-dialogs.h"

#include "base/fd-portal.h"

#include <glib/gi18n.h>

typedef struct {
  GtkWidget *parent;
  FdChosenFunc chosen;
} Question;

static GtkWindow *
window_of (gpointer widget)
{
  return GTK_WINDOW (gtk_widget_get_root (widget));
}

static void
response_cb (GtkNativeDialog *dialog, int response, Question *question)
{
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (dialog));
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gboolean writes = gtk_file_chooser_get_action (GTK_FILE_CHOOSER (dialog)) == GTK_FILE_CHOOSER_ACTION_SAVE;

  for (guint i = 0; i < g_list_model_get_n_items (files); i++) {
    g_autoptr (GFile) file = g_list_model_get_item (files, i);
    const char *path = g_file_peek_path (file);

    /* A sandbox can write only through the portal. */
    g_autofree char *real = path && !writes ? fd_portal_find_real_path (path) : NULL;
    if (path)
      g_strv_builder_add (builder, real ? real : path);
  }

  g_auto (GStrv) paths = g_strv_builder_end (builder);
  if (response == GTK_RESPONSE_ACCEPT && question->parent && paths[0])
    question->chosen (question->parent, (const char *const *) paths);

  g_clear_weak_pointer (&question->parent);
  g_free (question);
  g_object_unref (dialog);
}

void
fd_choose (gpointer parent, FdChoice choice, const char *title, const char *name, FdChosenFunc chosen)
{
  static const GtkFileChooserAction actions[] = {
    [FD_CHOOSE_FILES] = GTK_FILE_CHOOSER_ACTION_OPEN,
    [FD_CHOOSE_FILE] = GTK_FILE_CHOOSER_ACTION_OPEN,
    [FD_CHOOSE_FOLDER] = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
    [FD_CHOOSE_NEW_FILE] = GTK_FILE_CHOOSER_ACTION_SAVE,
  };
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new (title, window_of (parent), actions[choice], NULL, NULL);
  Question *question = g_new0 (Question, 1);

  question->chosen = chosen;
  g_set_weak_pointer (&question->parent, parent);
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (dialog), choice == FD_CHOOSE_FILES);
  if (name) {
    g_autofree char *plain_name = g_strdelimit (g_strdup (name), "/", '_');

    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), plain_name);
  }
  g_signal_connect (dialog, "response", G_CALLBACK (response_cb), question);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

void
fd_show_about (gpointer parent)
{
  GtkWidget *about = adw_about_window_new ();

  adw_about_window_set_application_name (ADW_ABOUT_WINDOW (about), "Flamediff");
  adw_about_window_set_application_icon (ADW_ABOUT_WINDOW (about), FD_APP_ID);
  adw_about_window_set_version (ADW_ABOUT_WINDOW (about), FD_VERSION);
  adw_about_window_set_comments (ADW_ABOUT_WINDOW (about), _ ("Compare CPU traces and see what got slower"));
  adw_about_window_set_developer_name (ADW_ABOUT_WINDOW (about), _ ("The Flamediff authors"));
  adw_about_window_set_translator_credits (ADW_ABOUT_WINDOW (about), _ ("translator-credits"));
  adw_about_window_set_license_type (ADW_ABOUT_WINDOW (about), GTK_LICENSE_MIT_X11);
  gtk_window_set_transient_for (GTK_WINDOW (about), window_of (parent));
  gtk_window_present (GTK_WINDOW (about));
}

void
fd_show_uri (gpointer parent, const char *uri)
{
  gtk_show_uri (window_of (parent), uri, GDK_CURRENT_TIME);
}

static void
shown_in_files_cb (GObject *bus, GAsyncResult *result, gpointer data)
{
  g_autoptr (GFile) folder = data;
  g_autoptr (GVariant) reply = g_dbus_connection_call_finish (G_DBUS_CONNECTION (bus), result, NULL);
  g_autofree char *uri = g_file_get_uri (folder);
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ()));

  if (reply == NULL && window)
    fd_show_uri (window, uri);
}

void
fd_show_in_files (gpointer parent, const char *path)
{
  GDBusConnection *bus = g_application_get_dbus_connection (g_application_get_default ());
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *uri = g_file_get_uri (bus ? file : folder);

  if (bus)
    g_dbus_connection_call (bus, "org.freedesktop.FileManager1", "/org/freedesktop/FileManager1",
                            "org.freedesktop.FileManager1", "ShowItems",
                            g_variant_new_parsed ("([%s], '')", uri), NULL, G_DBUS_CALL_FLAGS_NONE, -1, NULL,
                            shown_in_files_cb, g_steal_pointer (&folder));
  else
    fd_show_uri (parent, uri);
}
