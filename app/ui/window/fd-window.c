/* The window: its header bar, tabs, library and pages, and the actions that reach across them. */

#include "ui/window/fd-window.h"

#include "ui/export/fd-share-button.h"
#include "ui/fd-dialogs.h"
#include "ui/fd-settings.h"
#include "ui/history/fd-history-page.h"
#include "ui/history/fd-open-history.h"
#include "ui/library/fd-sidebar.h"
#include "ui/record/fd-record-button.h"
#include "ui/session/fd-opening.h"
#include "ui/window/fd-drop-zones.h"
#include "ui/window/fd-notices.h"
#include "ui/window/fd-progress-card.h"
#include "ui/window/fd-shortcuts.h"
#include "ui/window/fd-split.h"
#include "ui/window/fd-view-switcher.h"
#include "ui/window/fd-workspace.h"

#include <glib/gi18n.h>

#define LEAST_WIDTH 600

/* Below this many pixels, the header bar takes its narrow layout. */
#define NARROW_WIDTH 1000

/* The library folds away rather than leave the graph and the inspector less than this. */
#define WORKSPACE_WIDTH 1250
#define HISTORY_WIDTH 700

struct _FdWindow {
  AdwApplicationWindow parent_instance;

  FdPanel *frame;
  GtkWidget *search_button;
  FdSplit *split;
  GtkWidget *sidebar;
  FdTabs *tabs;
  GtkStack *pages;
  GtkWidget *welcome;
  GtkWidget *history;
  FdWorkspace *workspace;
  GtkWidget *progress;
  guint resize_idle;
};

G_DEFINE_FINAL_TYPE (FdWindow, fd_window, ADW_TYPE_APPLICATION_WINDOW)

FdWindow *
fd_window_new (GtkApplication *application)
{
  return g_object_new (FD_TYPE_WINDOW, "application", application, NULL);
}

FdTabs *
fd_window_get_tabs (FdWindow *self)
{
  return self->tabs;
}

FdSession *
fd_window_get_session (FdWindow *self)
{
  return fd_panel_get_session (self->frame);
}

static void
show_page (FdWindow *self)
{
  if (self->pages == NULL) /* The template is still being built. */
    return;

  gboolean is_open = gtk_widget_get_visible (GTK_WIDGET (self->workspace));
  gboolean has_history = gtk_widget_get_visible (self->history);
  gtk_stack_set_visible_child (self->pages, has_history ? self->history
                                            : is_open   ? GTK_WIDGET (self->workspace)
                                                        : self->welcome);
  fd_split_set_wanted_width (self->split, has_history ? HISTORY_WIDTH : is_open ? WORKSPACE_WIDTH : 0);
  for (const char *const *action =
           (const char *const[]){ "win.search", "win.show-pane", "win.toggle-inspector", NULL };
       *action; action++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), *action, is_open);
}

/* Search and the panes are the workspace's, so going to one of them leaves a benchmark's page. */
static void
focus_moved_cb (FdWindow *self)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (focus && gtk_widget_get_ancestor (focus, FD_TYPE_WORKSPACE))
    fd_open_history_leave (fd_window_get_session (self));
}

static GtkSizeRequestMode
get_frame_request_mode (GtkWidget *frame)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static int
fit_width (GtkWidget *frame, int width)
{
  int least = 0;

  gtk_widget_measure (gtk_widget_get_first_child (frame), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL,
                      NULL);
  return MAX (width, least);
}

/* The wide layout must not stop the window from shrinking in one step, as it does when it is tiled. */
static void
measure_frame (GtkWidget *frame, GtkOrientation orientation, int for_size, int *least, int *natural,
               int *least_baseline, int *natural_baseline)
{
  gboolean is_width = orientation == GTK_ORIENTATION_HORIZONTAL;

  gtk_widget_measure (gtk_widget_get_first_child (frame), orientation,
                      is_width || for_size < 0 ? -1 : fit_width (frame, for_size), least, natural, NULL,
                      NULL);
  if (is_width && !fd_panel_is_narrow (frame))
    *least = MIN (*least, LEAST_WIDTH);
}

static void
allocate_frame (GtkWidget *frame, int width, int height, int baseline)
{
  gtk_widget_allocate (gtk_widget_get_first_child (frame), fit_width (frame, width), height, baseline, NULL);
}

static void
adapt (gpointer data)
{
  FD_WINDOW (data)->resize_idle = 0;
  g_object_set (FD_WINDOW (data)->frame, "narrow", gtk_widget_get_width (data) < NARROW_WIDTH, NULL);
}

/* What is in no file could not be opened again, so it keeps its tab. */
static void
make_room_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  FdSession *session = fd_window_get_session (FD_WINDOW (self));
  g_autoptr (FdRequest) request = fd_request_new_for_session (session);

  if (fd_session_get_graph (session) && request == NULL && fd_open_history_get (session) == NULL)
    fd_tabs_add (FD_WINDOW (self)->tabs);
}

static void
files_chosen_cb (GtkWidget *self, const char *const *paths)
{
  make_room_cb (self, NULL, NULL);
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
  make_room_cb (self, NULL, NULL);
  fd_open_example (fd_window_get_session (FD_WINDOW (self)));
}

static void
new_tab_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_tabs_add (FD_WINDOW (self)->tabs);
}

/* The last tab leaves an empty one, and with that the window closes. */
static void
close_tab_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  AdwTabView *view = fd_tabs_get_view (FD_WINDOW (self)->tabs);
  AdwTabPage *page = adw_tab_view_get_selected_page (view);

  if (adw_tab_view_get_n_pages (view) == 1)
    fd_tabs_find_empty (FD_WINDOW (self)->tabs);
  if (adw_tab_view_get_n_pages (view) > 1)
    adw_tab_view_close_page (view, page);
  else
    gtk_window_close (GTK_WINDOW (self));
}

/* For a tab that is dropped outside the window. */
static AdwTabView *
create_window_cb (GtkWindow *self)
{
  FdWindow *other = fd_window_new (gtk_window_get_application (self));

  gtk_window_present (GTK_WINDOW (other));
  return fd_tabs_get_view (other->tabs);
}

static void
search_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  gtk_widget_grab_focus (fd_workspace_get_search_bar (FD_WINDOW (self)->workspace));
}

static void
search_clicked_cb (FdWindow *self)
{
  GtkWidget *bar = fd_workspace_get_search_bar (self->workspace);

  gtk_widget_grab_focus (gtk_widget_get_visible (bar) ? bar : GTK_WIDGET (self->workspace));
}

static void
focus_graph_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  if (gtk_widget_get_visible (FD_WINDOW (self)->history))
    gtk_widget_grab_focus (FD_WINDOW (self)->history);
  else if (fd_panel_get_graph (FD_WINDOW (self)->frame))
    gtk_widget_grab_focus (GTK_WIDGET (FD_WINDOW (self)->workspace));
  else
    gtk_widget_child_focus (FD_WINDOW (self)->welcome, GTK_DIR_TAB_FORWARD);
}

static void
show_pane_cb (GtkWidget *self, const char *action, GVariant *name)
{
  fd_workspace_go_to (FD_WINDOW (self)->workspace, g_variant_get_string (name, NULL));
}

static void
frame_menu_cb (GtkWidget *self, const char *action, GVariant *point)
{
  double x = 0;
  double y = 0;

  g_variant_get (point, "(dd)", &x, &y);
  fd_workspace_show_frame_menu (FD_WINDOW (self)->workspace, x, y);
}

static void
toggle_inspector_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_workspace_toggle_inspector (FD_WINDOW (self)->workspace);
}

static void
toggle_library_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  gtk_widget_set_visible (FD_WINDOW (self)->sidebar, !gtk_widget_get_visible (FD_WINDOW (self)->sidebar));
}

static void
shortcuts_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_shortcuts_present (GTK_WINDOW (self));
}

static void
about_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_show_about (self);
}

static void
fd_window_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FdWindow *self = FD_WINDOW (widget);

  GTK_WIDGET_CLASS (fd_window_parent_class)->size_allocate (widget, width, height, baseline);

  /* Widgets cannot come and go in the middle of a layout. */
  if (self->resize_idle == 0)
    self->resize_idle = g_idle_add_once (adapt, self);
}

static gboolean
fd_window_close_request (GtkWindow *window)
{
  FdSession *session = fd_window_get_session (FD_WINDOW (window));
  const FdViewState *view = fd_session_get_view (session);
  int width = 0;
  int height = 0;

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set_int (fd_settings (), "window-width", width);
  g_settings_set_int (fd_settings (), "window-height", height);
  g_settings_set_boolean (fd_settings (), "window-maximized", gtk_window_is_maximized (window));
  g_settings_set_boolean (fd_settings (), "root-at-bottom", view->root_at_bottom);
  g_settings_set_string (fd_settings (), "lower-pane",
                         view->pane && g_utf8_validate (view->pane, -1, NULL) ? view->pane : "");
  fd_tabs_put_away (FD_WINDOW (window)->tabs);

  return GTK_WINDOW_CLASS (fd_window_parent_class)->close_request (window);
}

static void
fd_window_dispose (GObject *object)
{
  g_clear_handle_id (&FD_WINDOW (object)->resize_idle, g_source_remove);

  G_OBJECT_CLASS (fd_window_parent_class)->dispose (object);
}

static void
fd_window_class_init (FdWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  const GType parts[] = {
    FD_TYPE_DROP_ZONES,    FD_TYPE_HISTORY_PAGE,  FD_TYPE_NOTICES,   FD_TYPE_PROGRESS_CARD,
    FD_TYPE_RECORD_BUTTON, FD_TYPE_SHARE_BUTTON,  FD_TYPE_SIDEBAR,   FD_TYPE_SPLIT,
    FD_TYPE_TABS,          FD_TYPE_VIEW_SWITCHER, FD_TYPE_WORKSPACE,
  };

  G_OBJECT_CLASS (klass)->dispose = fd_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = fd_window_close_request;
  widget_class->size_allocate = fd_window_size_allocate;

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    g_type_ensure (parts[i]);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdWindow, frame);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, split);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, tabs);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, history);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, workspace);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, progress);
  gtk_widget_class_bind_template_callback (widget_class, search_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_page);
  gtk_widget_class_bind_template_callback (widget_class, focus_moved_cb);
  gtk_widget_class_install_action (widget_class, "win.open", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "win.open-folder", NULL, open_folder_cb);
  gtk_widget_class_install_action (widget_class, "win.open-example", NULL, open_example_cb);
  gtk_widget_class_install_action (widget_class, "win.make-room", NULL, make_room_cb);
  gtk_widget_class_install_action (widget_class, "win.new-tab", NULL, new_tab_cb);
  gtk_widget_class_install_action (widget_class, "win.close-tab", NULL, close_tab_cb);
  gtk_widget_class_install_action (widget_class, "win.search", NULL, search_cb);
  gtk_widget_class_install_action (widget_class, "win.focus-graph", NULL, focus_graph_cb);
  gtk_widget_class_install_action (widget_class, "win.show-pane", "s", show_pane_cb);
  gtk_widget_class_install_action (widget_class, "win.frame-menu", "(dd)", frame_menu_cb);
  gtk_widget_class_install_action (widget_class, "win.toggle-inspector", NULL, toggle_inspector_cb);
  gtk_widget_class_install_action (widget_class, "win.toggle-library", NULL, toggle_library_cb);
  gtk_widget_class_install_action (widget_class, "win.shortcuts", NULL, shortcuts_cb);
  gtk_widget_class_install_action (widget_class, "win.about", NULL, about_cb);
  fd_shortcuts_bind (widget_class);
}

static void
restore_settings (FdWindow *self)
{
  GSettings *settings = fd_settings ();
  g_autofree char *pane = g_settings_get_string (settings, "lower-pane");

  gtk_window_set_default_size (GTK_WINDOW (self), g_settings_get_int (settings, "window-width"),
                               g_settings_get_int (settings, "window-height"));
  if (g_settings_get_boolean (settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
  if (g_settings_get_boolean (settings, "root-at-bottom"))
    fd_session_set_view (fd_window_get_session (self), "root", "bottom", NULL);
  fd_session_set_view (fd_window_get_session (self), "pane", pane, NULL);
}

static void
fd_window_init (FdWindow *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (FD_RESOURCE ("window/fd-welcome.ui"));
  GtkWidget *welcome = GTK_WIDGET (gtk_builder_get_object (builder, "welcome"));

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_layout_manager (
      GTK_WIDGET (self->frame),
      gtk_custom_layout_new (get_frame_request_mode, measure_frame, allocate_frame));
  adw_bin_set_child (ADW_BIN (self->welcome), welcome);

  /* The first traces' progress has the page to itself. */
  g_object_bind_property (self->progress, "visible", welcome, "visible", G_BINDING_INVERT_BOOLEAN);
  g_object_bind_property (fd_workspace_get_search_bar (self->workspace), "visible", self->search_button,
                          "active", G_BINDING_BIDIRECTIONAL);
  g_signal_connect_swapped (fd_tabs_get_view (self->tabs), "create-window", G_CALLBACK (create_window_cb),
                            self);
  show_page (self);
  restore_settings (self);
}
