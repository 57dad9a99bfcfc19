/* The window: it puts the parts together, fits them to its size, and has the actions that reach across them.
 */

#include "ui/window/fd-window.h"

#include "render/fd-captions.h"
#include "ui/export/fd-export-button.h"
#include "ui/fd-dialogs.h"
#include "ui/fd-settings.h"
#include "ui/findings/fd-verdict-line.h"
#include "ui/graph/fd-canvas.h"
#include "ui/graph/fd-graph-bar.h"
#include "ui/graph/fd-minimap.h"
#include "ui/graph/fd-search-bar.h"
#include "ui/graph/fd-selection-bar.h"
#include "ui/library/fd-open-entry.h"
#include "ui/library/fd-origin-bar.h"
#include "ui/library/fd-sidebar.h"
#include "ui/record/fd-record-button.h"
#include "ui/session/fd-opening.h"
#include "ui/timeline/fd-timeline.h"
#include "ui/window/fd-drop-zones.h"
#include "ui/window/fd-files-dialog.h"
#include "ui/window/fd-lower-pane.h"
#include "ui/window/fd-notices.h"
#include "ui/window/fd-progress-card.h"
#include "ui/window/fd-shortcuts.h"
#include "ui/window/fd-slot.h"
#include "ui/window/fd-split.h"
#include "ui/window/fd-trace-chooser.h"
#include "ui/window/fd-view-switcher.h"

#include <glib/gi18n.h>

#define LEAST_WIDTH 600

/* Below this many pixels, panels take their narrow layout. */
#define NARROW_WIDTH 1000
/* Below this many, there is no room for the timeline, the graph and the lower pane. */
#define SHORT_HEIGHT 720

struct _FdWindow {
  AdwApplicationWindow parent_instance;

  FdPanel *frame;
  FdSplit *split;
  GtkWidget *sidebar;
  GtkWidget *pages;
  GtkWidget *welcome;
  GtkWidget *workspace;
  GtkBox *sides;
  GtkWidget *timeline_holder;
  FdLowerPane *lower_pane;
  GtkWidget *search_button;
  GtkWidget *search_bar;
  GtkWidget *canvas;
  guint resize_idle;
};

G_DEFINE_FINAL_TYPE (FdWindow, fd_window, ADW_TYPE_APPLICATION_WINDOW)

FdWindow *
fd_window_new (GtkApplication *application)
{
  return g_object_new (FD_TYPE_WINDOW, "application", application, NULL);
}

FdSession *
fd_window_get_session (FdWindow *self)
{
  return fd_panel_get_session (self->frame);
}

static void
analysis_changed_cb (FdWindow *self)
{
  const FdAnalysis *analysis = fd_session_get_analysis (fd_window_get_session (self));
  g_autofree char *title = analysis ? fd_analysis_dup_title (analysis) : g_strdup ("Flamediff");

  gtk_window_set_title (GTK_WINDOW (self), title);
  gtk_stack_set_visible_child (GTK_STACK (self->pages), analysis ? self->workspace : self->welcome);
  fd_split_set_wanted_width (self->split, analysis ? NARROW_WIDTH : 0);
  gtk_widget_set_visible (self->search_button, analysis != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.search", analysis != NULL);
}

/* The first traces' progress has the page to itself. */
static void
status_changed_cb (FdWindow *self, FdSession *session)
{
  gtk_widget_set_opacity (self->welcome, !fd_session_is_busy (session));
  gtk_widget_set_can_target (self->welcome, !fd_session_is_busy (session));
}

/* Someone who is going through the library with the arrow keys keeps their place. */
static void
opened_cb (FdWindow *self)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (focus == NULL || gtk_widget_get_ancestor (focus, FD_TYPE_SIDEBAR) == NULL)
    gtk_widget_grab_focus (self->canvas);
}

static void
choice_needed_cb (GtkWindow *self, const GPtrArray *traces, FdSession *session)
{
  fd_trace_chooser_present (self, session, traces);
}

static void
asked_cb (GtkWindow *self, const GError *question, FdSession *session)
{
  fd_files_dialog_present (self, session, question);
}

static void
search_clicked_cb (FdWindow *self)
{
  gtk_widget_grab_focus (gtk_widget_get_visible (self->search_bar) ? self->search_bar : self->canvas);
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

/* Of the header bar, which spans the window. */
static gboolean
lacks_width (FdWindow *self)
{
  return gtk_widget_get_width (GTK_WIDGET (self)) < NARROW_WIDTH;
}

static gboolean
workspace_lacks_width (FdWindow *self)
{
  return lacks_width (self) || gtk_widget_get_width (self->pages) < NARROW_WIDTH;
}

/* In a short window the timeline gives way, unless it has been used to choose what the others show. */
static gboolean
has_room_for_timeline (FdWindow *self)
{
  const FdAnalysis *analysis = fd_session_get_analysis (fd_window_get_session (self));

  for (FdSide side = 0; analysis && side < FD_N_SIDES; side++)
    if (fd_side_query_has_range (&analysis->query->sides[side]) || analysis->query->sides[side].thread)
      return TRUE;
  return gtk_widget_get_height (GTK_WIDGET (self)) >= SHORT_HEIGHT ||
         !fd_lower_pane_is_unfolded (self->lower_pane);
}

static void
adapt (gpointer data)
{
  FdWindow *self = data;
  gboolean is_narrow = workspace_lacks_width (self);

  self->resize_idle = 0;
  g_object_set (self->frame, "narrow", lacks_width (self), NULL);
  g_object_set (self->workspace, "narrow", is_narrow, NULL);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->sides),
                                  is_narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
  gtk_box_set_spacing (self->sides, is_narrow ? 4 : 10);
  gtk_widget_set_visible (self->timeline_holder, has_room_for_timeline (self));
}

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
  fd_session_close (session);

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
    FD_TYPE_CANVAS,        FD_TYPE_MINIMAP,       FD_TYPE_DROP_ZONES, FD_TYPE_EXPORT_BUTTON,
    FD_TYPE_GRAPH_BAR,     FD_TYPE_LOWER_PANE,    FD_TYPE_NOTICES,    FD_TYPE_ORIGIN_BAR,
    FD_TYPE_PROGRESS_CARD, FD_TYPE_RECORD_BUTTON, FD_TYPE_SEARCH_BAR, FD_TYPE_SELECTION_BAR,
    FD_TYPE_SIDEBAR,       FD_TYPE_SLOT,          FD_TYPE_TIMELINE,   FD_TYPE_VERDICT_LINE,
    FD_TYPE_VIEW_SWITCHER, FD_TYPE_SPLIT,
  };

  G_OBJECT_CLASS (klass)->dispose = fd_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = fd_window_close_request;
  widget_class->size_allocate = fd_window_size_allocate;

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    g_type_ensure (parts[i]);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdWindow, frame);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, split);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, workspace);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, sides);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, timeline_holder);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, lower_pane);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, search_bar);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, canvas);
  gtk_widget_class_bind_template_callback (widget_class, search_clicked_cb);
  gtk_widget_class_install_action (widget_class, "win.open", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "win.open-folder", NULL, open_folder_cb);
  gtk_widget_class_install_action (widget_class, "win.open-example", NULL, open_example_cb);
  gtk_widget_class_install_action (widget_class, "win.search", NULL, search_cb);
  gtk_widget_class_install_action (widget_class, "win.focus-graph", NULL, focus_graph_cb);
  gtk_widget_class_install_action (widget_class, "win.show-pane", "s", show_pane_cb);
  gtk_widget_class_install_action (widget_class, "win.toggle-library", NULL, toggle_library_cb);
  gtk_widget_class_install_action (widget_class, "win.shortcuts", NULL, shortcuts_cb);
  gtk_widget_class_install_action (widget_class, "win.about", NULL, about_cb);
  fd_shortcuts_bind (widget_class);
}

/* The screen may not allow the height that was asked for, so this waits for the real one. */
static gboolean
restore_pane_cb (GtkWidget *self, GdkFrameClock *clock, gpointer unused)
{
  FdSession *session = fd_window_get_session (FD_WINDOW (self));
  g_autofree char *pane = g_settings_get_string (fd_settings (), "lower-pane");

  if (gtk_widget_get_height (self) >= SHORT_HEIGHT && fd_session_get_view (session)->pane == NULL)
    fd_session_set_view (session, "pane", pane, NULL);
  return gtk_widget_get_height (self) == 0 ? G_SOURCE_CONTINUE : G_SOURCE_REMOVE;
}

static void
restore_settings (FdWindow *self)
{
  GSettings *settings = fd_settings ();

  gtk_window_set_default_size (GTK_WINDOW (self), g_settings_get_int (settings, "window-width"),
                               g_settings_get_int (settings, "window-height"));
  if (g_settings_get_boolean (settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
  if (g_settings_get_boolean (settings, "root-at-bottom"))
    fd_session_set_view (fd_window_get_session (self), "root", "bottom", NULL);
  gtk_widget_add_tick_callback (GTK_WIDGET (self), restore_pane_cb, NULL, NULL);
}

static void
fd_window_init (FdWindow *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (FD_RESOURCE ("window/fd-welcome.ui"));

  gtk_widget_init_template (GTK_WIDGET (self));
  self->welcome = GTK_WIDGET (gtk_builder_get_object (builder, "welcome"));
  gtk_stack_add_child (GTK_STACK (self->pages), self->welcome);
  gtk_widget_set_layout_manager (
      GTK_WIDGET (self->frame),
      gtk_custom_layout_new (get_frame_request_mode, measure_frame, allocate_frame));

  FdSession *session = fd_window_get_session (self);
  g_autoptr (GSimpleActionGroup) actions = fd_session_create_actions (session);

  fd_open_entry_follow (session);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "session", G_ACTION_GROUP (actions));
  g_signal_connect_object (session, "analysis-changed", G_CALLBACK (analysis_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "status-changed", G_CALLBACK (status_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "opened", G_CALLBACK (opened_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "choice-needed", G_CALLBACK (choice_needed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "asked", G_CALLBACK (asked_cb), self, G_CONNECT_SWAPPED);
  analysis_changed_cb (self);
  restore_settings (self);
}
