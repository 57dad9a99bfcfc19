/* The window's own actions, and the keys for those of all its parts. */

#include "ui/window/fd-window-private.h"

#include "ui/fd-dialogs.h"
#include "ui/session/fd-opening.h"
#include "ui/window/fd-shortcuts-dialog.h"

#include <glib/gi18n.h>

/* Bound on the class and not as accelerators, so that an entry gets its digits first. */
static const struct {
  const char *keys;
  const char *action;
  const char *target;
} shortcuts[] = {
  { "<Control>o", "win.open", NULL },
  { "<Control>n", "app.new-window", NULL },
  { "<Control>w", "window.close", NULL },
  { "<Control>q", "app.quit", NULL },
  { "<Control>question", "win.shortcuts", NULL },
  { "<Control>s", "library.save", NULL },
  { "F9", "win.toggle-library", NULL },
  { "<Control>l", "library.filter", NULL },
  { "<Control>b", "library.search-folder", NULL },
  { "<Control>z", "library.undo", NULL },
  { "<Control><Shift>e", "export.saved", NULL },
  { "<Control>r", "record.show", NULL },
  { "<Control>e", "export.file", ".svg" },
  { "<Control><Shift>c", "export.copy-image", NULL },
  { "<Control>f", "win.search", NULL },
  { "<Control>g", "session.next-match", NULL },
  { "<Control><Shift>g", "session.previous-match", NULL },
  { "<Control>plus|<Control>equal|<Control>KP_Add", "session.zoom-in", NULL },
  { "<Control>minus|<Control>KP_Subtract", "session.zoom-out", NULL },
  { "<Control>0", "session.zoom-reset", NULL },
  { "<Alt>Left", "session.back", NULL },
  { "<Alt>Right", "session.forward", NULL },
  { "Escape", "session.cancel", NULL },
  { "x", "session.swap", NULL },
  { "f", "transform.selection", "focus" },
  { "h", "transform.selection", "hide" },
  { "l", "transform.selection", "hide-library" },
  { "d", "transform.selection", "drop" },
  { "r", "transform.collapse-recursion", NULL },
  { "s", "transform.hide-system", NULL },
  { "p", "transform.by-pattern", NULL },
  { "b", "session.bottom-up", NULL },
  { "t", "session.chart", NULL },
  { "1", "session.layout", "before" },
  { "2", "session.layout", "after" },
  { "3", "session.layout", "side-by-side" },
  { "4", "session.layout", "diff" },
  { "<Alt>0", "session.pane", "" },
  { "<Alt>1", "win.show-pane", "changes" },
  { "<Alt>2", "win.show-pane", "functions" },
  { "<Alt>3", "win.show-pane", "callers" },
  { "<Alt>4", "win.show-pane", "call-graph" },
  { "<Alt>5", "win.show-pane", "source" },
};

static void
files_chosen_cb (GtkWidget *self, const char *const *paths)
{
  fd_open_files (fd_window_get_session (FD_WINDOW (self)), paths);
}

static void
open_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_choose (self, FD_CHOOSE_FILES, _ ("Open One Trace, or Two to Compare"), NULL, files_chosen_cb);
}

static void
open_folder_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_choose (self, FD_CHOOSE_FOLDER, _ ("Open a Folder of Traces"), NULL, files_chosen_cb);
}

static void
open_example_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_open_example (fd_window_get_session (FD_WINDOW (self)));
}

static void
search_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  gtk_widget_grab_focus (FD_WINDOW (self)->search_bar);
}

static void
focus_graph_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  if (fd_panel_get_graph (FD_WINDOW (self)->frame))
    gtk_widget_grab_focus (FD_WINDOW (self)->canvas);
  else
    gtk_widget_child_focus (FD_WINDOW (self)->welcome, GTK_DIR_TAB_FORWARD);
}

static void
show_pane_cb (GtkWidget *self, const char *action, GVariant *name)
{
  fd_lower_pane_go_to (FD_WINDOW (self)->lower_pane, g_variant_get_string (name, NULL));
}

static void
toggle_library_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  gtk_widget_set_visible (FD_WINDOW (self)->sidebar, !gtk_widget_get_visible (FD_WINDOW (self)->sidebar));
}

static void
shortcuts_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_shortcuts_dialog_present (GTK_WINDOW (self));
}

static void
about_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_show_about (self);
}

void
fd_window_class_install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.open", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "win.open-folder", NULL, open_folder_cb);
  gtk_widget_class_install_action (widget_class, "win.open-example", NULL, open_example_cb);
  gtk_widget_class_install_action (widget_class, "win.search", NULL, search_cb);
  gtk_widget_class_install_action (widget_class, "win.focus-graph", NULL, focus_graph_cb);
  gtk_widget_class_install_action (widget_class, "win.show-pane", "s", show_pane_cb);
  gtk_widget_class_install_action (widget_class, "win.toggle-library", NULL, toggle_library_cb);
  gtk_widget_class_install_action (widget_class, "win.shortcuts", NULL, shortcuts_cb);
  gtk_widget_class_install_action (widget_class, "win.about", NULL, about_cb);

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++) {
    g_autoptr (GtkShortcut) shortcut = gtk_shortcut_new (
        gtk_shortcut_trigger_parse_string (shortcuts[i].keys), gtk_named_action_new (shortcuts[i].action));

    if (shortcuts[i].target)
      gtk_shortcut_set_arguments (shortcut, g_variant_new_string (shortcuts[i].target));
    gtk_widget_class_add_shortcut (widget_class, shortcut);
  }
}
