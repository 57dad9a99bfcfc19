#include "ui/window/fd-window-private.h"

#include "render/fd-captions.h"
#include "ui/export/fd-export-button.h"
#include "ui/fd-settings.h"
#include "ui/findings/fd-verdict-line.h"
#include "ui/graph/fd-canvas.h"
#include "ui/graph/fd-graph-bar.h"
#include "ui/graph/fd-search-bar.h"
#include "ui/graph/fd-selection-bar.h"
#include "ui/library/fd-open-entry.h"
#include "ui/library/fd-origin-bar.h"
#include "ui/library/fd-sidebar.h"
#include "ui/record/fd-record-button.h"
#include "ui/timeline/fd-timeline.h"
#include "ui/transforms/fd-transform-bar.h"
#include "ui/window/fd-drop-zones.h"
#include "ui/window/fd-files-dialog.h"
#include "ui/window/fd-notices.h"
#include "ui/window/fd-progress-card.h"
#include "ui/window/fd-slot.h"
#include "ui/window/fd-trace-chooser.h"
#include "ui/window/fd-view-switcher.h"
#include "ui/window/fd-welcome.h"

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
  fd_split_set_wanted_width (self->split, analysis ? FD_NARROW_WIDTH : 0);
  gtk_widget_set_visible (self->search_button, analysis != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.search", analysis != NULL);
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

static void
fd_window_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GTK_WIDGET_CLASS (fd_window_parent_class)->size_allocate (widget, width, height, baseline);
  fd_window_adapt_to_size (FD_WINDOW (widget));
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
    FD_TYPE_CANVAS,        FD_TYPE_DROP_ZONES, FD_TYPE_EXPORT_BUTTON, FD_TYPE_GRAPH_BAR,
    FD_TYPE_LOWER_PANE,    FD_TYPE_NOTICES,    FD_TYPE_ORIGIN_BAR,    FD_TYPE_PROGRESS_CARD,
    FD_TYPE_RECORD_BUTTON, FD_TYPE_SEARCH_BAR, FD_TYPE_SELECTION_BAR, FD_TYPE_SIDEBAR,
    FD_TYPE_SLOT,          FD_TYPE_TIMELINE,   FD_TYPE_TRANSFORM_BAR, FD_TYPE_VERDICT_LINE,
    FD_TYPE_VIEW_SWITCHER, FD_TYPE_SPLIT,      FD_TYPE_WELCOME,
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
  gtk_widget_class_bind_template_child (widget_class, FdWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, workspace);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, sides);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, timeline_holder);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, lower_pane);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, search_bar);
  gtk_widget_class_bind_template_child (widget_class, FdWindow, canvas);
  gtk_widget_class_bind_template_callback (widget_class, search_clicked_cb);
  fd_window_class_install_actions (widget_class);
}

/* The screen may not allow the height that was asked for, so this waits for the real one. */
static gboolean
restore_pane_cb (GtkWidget *self, GdkFrameClock *clock, gpointer unused)
{
  FdSession *session = fd_window_get_session (FD_WINDOW (self));
  g_autofree char *pane = g_settings_get_string (fd_settings (), "lower-pane");

  if (gtk_widget_get_height (self) >= FD_SHORT_HEIGHT && fd_session_get_view (session)->pane == NULL)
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
  gtk_widget_init_template (GTK_WIDGET (self));
  fd_window_init_layout (self);

  FdSession *session = fd_window_get_session (self);
  g_autoptr (GSimpleActionGroup) actions = fd_session_create_actions (session);

  fd_open_entry_follow (session);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "session", G_ACTION_GROUP (actions));
  g_signal_connect_object (session, "analysis-changed", G_CALLBACK (analysis_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "opened", G_CALLBACK (opened_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "choice-needed", G_CALLBACK (choice_needed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "asked", G_CALLBACK (asked_cb), self, G_CONNECT_SWAPPED);
  analysis_changed_cb (self);
  restore_settings (self);
}
