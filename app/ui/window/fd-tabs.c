/* The window's tabs. Each has a session, and the window's one set of panels follows that of the selected tab.
 * So a tab's own widget shows nothing. */

#include "ui/window/fd-tabs.h"

#include "base/fd-text.h"
#include "render/fd-captions.h"
#include "ui/fd-settings.h"
#include "ui/fd-toast.h"
#include "ui/history/fd-open-history.h"
#include "ui/library/fd-open-entry.h"
#include "ui/library/fd-trace-picker.h"
#include "ui/session/fd-opening.h"
#include "ui/window/fd-files-dialog.h"
#include "ui/window/fd-trace-chooser.h"

#include <glib/gi18n.h>

/* The data of a tab's widget: its session, and for one that has not been read yet, a variant with a request
 * or a benchmark's name. */
#define SESSION "fd-session"
#define UNREAD "fd-unread"

struct _FdTabs {
  FdPanel parent_instance;

  AdwTabView *view;
};

G_DEFINE_FINAL_TYPE (FdTabs, fd_tabs, FD_TYPE_PANEL)

AdwTabView *
fd_tabs_get_view (FdTabs *self)
{
  return self->view;
}

static gpointer
data_of (AdwTabPage *page, const char *key)
{
  return g_object_get_data (G_OBJECT (adw_tab_page_get_child (page)), key);
}

static gboolean
is_empty (AdwTabPage *page)
{
  FdSession *session = data_of (page, SESSION);

  return fd_session_get_graph (session) == NULL && !fd_session_is_busy (session) && !data_of (page, UNREAD);
}

/* NULL if nothing is open. */
static char *
dup_title (FdSession *session)
{
  const FdAnalysis *analysis = fd_session_get_analysis (session);

  if (fd_open_history_get (session))
    return fd_text_printable (fd_open_history_get (session)->name);
  return analysis ? fd_analysis_dup_title (analysis, TRUE) : NULL;
}

static void
describe (AdwTabPage *page, FdSession *session)
{
  g_autofree char *title = dup_title (session);

  adw_tab_page_set_loading (page, fd_session_get_progress (session) != NULL);
  if (title)
    adw_tab_page_set_title (page, title);
}

static GtkWindow *
window_of (AdwTabPage *page)
{
  return GTK_WINDOW (gtk_widget_get_root (adw_tab_page_get_child (page)));
}

static void
choice_needed_cb (AdwTabPage *page, const GPtrArray *traces, FdSession *session)
{
  g_signal_connect_object (fd_trace_chooser_present (window_of (page), FD_TRACES_TO_OPEN, traces), "chosen",
                           G_CALLBACK (fd_open_files), session, G_CONNECT_SWAPPED);
}

static void
asked_cb (AdwTabPage *page, const GError *question, FdSession *session)
{
  fd_files_dialog_present (window_of (page), session, question);
}

static void
pipe_saved_cb (AdwTabPage *page)
{
  fd_toast (window_of (page), "%s", _ ("Saved to the library, since a pipe cannot be read again"));
}

static AdwTabPage *
append (FdTabs *self, FdSession *session)
{
  GtkWidget *holder = adw_bin_new ();

  fd_open_entry_follow (session);
  g_signal_connect (session, "opened", G_CALLBACK (fd_note_recent_files), NULL);
  g_object_set_data_full (G_OBJECT (holder), SESSION, g_object_ref (session), g_object_unref);

  AdwTabPage *page = adw_tab_view_append (self->view, holder);
  adw_tab_page_set_title (page, _ ("New Tab"));
  g_signal_connect_object (session, "status-changed", G_CALLBACK (describe), page, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "choice-needed", G_CALLBACK (choice_needed_cb), page, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "asked", G_CALLBACK (asked_cb), page, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "pipe-saved", G_CALLBACK (pipe_saved_cb), page, G_CONNECT_SWAPPED);
  return page;
}

/* It looks as the present one does. */
static AdwTabPage *
append_new (FdTabs *self)
{
  const FdViewState *view = fd_session_get_view (fd_panel_get_session (self));
  g_autoptr (FdSession) session = fd_session_new ();

  fd_session_set_view (session, "pane", view->pane, NULL);
  fd_session_set_view (session, "root", view->root_at_bottom ? "bottom" : "top", NULL);
  return append (self, session);
}

void
fd_tabs_add (FdTabs *self)
{
  adw_tab_view_set_selected_page (self->view, append_new (self));
}

void
fd_tabs_find_empty (FdTabs *self)
{
  if (!is_empty (adw_tab_view_get_selected_page (self->view)))
    fd_tabs_add (self);
}

static void
selected_cb (FdTabs *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page (self->view);

  if (page == NULL || gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;

  FdSession *session = data_of (page, SESSION);
  g_autoptr (GVariant) unread = g_object_steal_data (G_OBJECT (adw_tab_page_get_child (page)), UNREAD);
  gboolean is_history = unread && g_variant_is_of_type (unread, G_VARIANT_TYPE_BYTESTRING);
  g_autoptr (FdRequest) request = unread && !is_history ? fd_request_new_from_variant (unread) : NULL;
  g_autoptr (GSimpleActionGroup) actions = fd_session_create_actions (session);

  gtk_widget_insert_action_group (GTK_WIDGET (window_of (page)), "session", G_ACTION_GROUP (actions));
  if (session != fd_panel_get_session (self))
    fd_panel_switch_session (fd_panel_find_outermost (self), session);
  if (request)
    fd_session_reopen (session, request);
  else if (is_history)
    fd_open_history (session, g_variant_get_bytestring (unread), NULL);
}

/* A tab that is dragged into an empty window takes the place of the empty one. */
static void
attached_cb (FdTabs *self, AdwTabPage *page, int position)
{
  AdwTabPage *other =
      adw_tab_view_get_n_pages (self->view) == 2 ? adw_tab_view_get_nth_page (self->view, !position) : NULL;

  if (other && is_empty (other) && !is_empty (page))
    adw_tab_view_close_page (self->view, other);
}

static void
detached_cb (FdTabs *self, AdwTabPage *page)
{
  if (!adw_tab_view_get_is_transferring_page (self->view))
    fd_session_cancel (data_of (page, SESSION));
}

static GVariant *
dup_request (AdwTabPage *page)
{
  FdSession *session = data_of (page, SESSION);
  const FdLibraryEntry *saved = fd_open_entry_get_comparison (session);
  g_autoptr (FdRequest) request = fd_request_new_for_session (session);

  if (data_of (page, UNREAD))
    return g_variant_ref (data_of (page, UNREAD));
  if (fd_open_history_get (session))
    return g_variant_ref_sink (g_variant_new_bytestring (fd_open_history_get (session)->name));
  if (request && saved && g_file_test (saved->path, G_FILE_TEST_EXISTS)) {
    g_ptr_array_set_size (request->paths[FD_BEFORE], 0);
    g_ptr_array_set_size (request->paths[FD_AFTER], 0);
    fd_request_add_path (request, FD_BEFORE, saved->path);
  }
  return request ? g_variant_ref_sink (fd_request_to_variant (request)) : NULL;
}

void
fd_tabs_put_away (FdTabs *self)
{
  GVariantBuilder tabs = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(sbv)"));

  for (int i = 0; i < adw_tab_view_get_n_pages (self->view); i++) {
    AdwTabPage *page = adw_tab_view_get_nth_page (self->view, i);
    g_autoptr (GVariant) request = dup_request (page);

    if (request)
      g_variant_builder_add (&tabs, "(sbv)", adw_tab_page_get_title (page), adw_tab_page_get_selected (page),
                             request);
    fd_session_close (data_of (page, SESSION));
  }
  g_settings_set_value (fd_settings (), "tabs", g_variant_builder_end (&tabs));
}

void
fd_tabs_restore (FdTabs *self)
{
  g_autoptr (GVariantIter) tabs = NULL;
  AdwTabPage *empty = adw_tab_view_get_selected_page (self->view);
  AdwTabPage *chosen = NULL;
  const char *title = NULL;
  gboolean was_selected = FALSE;
  GVariant *request = NULL;

  g_settings_get (fd_settings (), "tabs", "a(sbv)", &tabs);
  while (g_variant_iter_loop (tabs, "(&sbv)", &title, &was_selected, &request)) {
    if (!g_variant_is_of_type (request, G_VARIANT_TYPE (FD_REQUEST_VARIANT_TYPE)) &&
        !g_variant_is_of_type (request, G_VARIANT_TYPE_BYTESTRING))
      continue;

    AdwTabPage *page = append_new (self);
    adw_tab_page_set_title (page, title);
    g_object_set_data_full (G_OBJECT (adw_tab_page_get_child (page)), UNREAD, g_variant_ref (request),
                            (GDestroyNotify) g_variant_unref);
    chosen = was_selected || chosen == NULL ? page : chosen;
  }
  if (chosen) {
    adw_tab_view_set_selected_page (self->view, chosen);
    adw_tab_view_close_page (self->view, empty);
  }
}

static void
name_window (FdPanel *self)
{
  g_autofree char *title = dup_title (fd_panel_get_session (self));

  gtk_window_set_title (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), title ? title : "Flamediff");
}

static void
fd_tabs_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_tabs_parent_class)->root (widget);

  append (FD_TABS (widget), fd_panel_get_session (widget));
}

static void
fd_tabs_class_init (FdTabsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->root = fd_tabs_root;
  FD_PANEL_CLASS (klass)->analysis_changed = name_window;
  FD_PANEL_CLASS (klass)->status_changed = name_window;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-tabs.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTabs, view);
  gtk_widget_class_bind_template_callback (widget_class, attached_cb);
  gtk_widget_class_bind_template_callback (widget_class, detached_cb);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
}

static void
fd_tabs_init (FdTabs *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* Those keys are for the lower pane, and for text. */
  adw_tab_view_remove_shortcuts (
      self->view, ADW_TAB_VIEW_SHORTCUT_ALT_DIGITS | ADW_TAB_VIEW_SHORTCUT_ALT_ZERO |
                      ADW_TAB_VIEW_SHORTCUT_CONTROL_HOME | ADW_TAB_VIEW_SHORTCUT_CONTROL_END |
                      ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_HOME | ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_END);
}
