/* The saved comparisons and traces. It gives its window the actions "library.*". */

#include "ui/library/fd-sidebar.h"

#include "ui/fd-dialogs.h"
#include "ui/fd-file-drop.h"
#include "ui/fd-toast.h"
#include "ui/fd-widgets.h"
#include "ui/history/fd-open-history.h"
#include "ui/library/fd-build-search.h"
#include "ui/library/fd-entry-list.h"
#include "ui/library/fd-entry-words.h"
#include "ui/library/fd-library-changes.h"
#include "ui/library/fd-library-watcher.h"
#include "ui/library/fd-open-entry.h"

#include <glib/gi18n.h>

struct _FdSidebar {
  FdPanel parent_instance;

  GtkEditable *filter_entry;
  GtkStack *pages;
  FdEntryList *list;
  AdwStatusPage *status;

  FdLibraryWatcher *watcher;
  GtkFilterListModel *shown;
  GSimpleActionGroup *actions;
  FdJob *saving;      /* The open comparison, so that a second Ctrl+S makes no copy. */
  gboolean must_mark; /* What is open may be in the next listing for the first time. */
};

G_DEFINE_FINAL_TYPE (FdSidebar, fd_sidebar, FD_TYPE_PANEL)

/* The library's entry for the open comparison, or for the only open trace. */
static const FdLibraryEntry *
find_open_entry (FdSidebar *self)
{
  GListModel *items = fd_library_watcher_get_items (self->watcher);

  for (guint i = 0; i < g_list_model_get_n_items (items); i++)
    if (fd_open_entry_is_all (fd_panel_get_session (self), fd_library_item_at (items, i)->entry))
      return fd_library_item_at (items, i)->entry;
  return NULL;
}

static void
fd_sidebar_opened (FdPanel *panel)
{
  FdSidebar *self = FD_SIDEBAR (panel);

  fd_entry_list_mark_open (self->list);
  self->must_mark = find_open_entry (self) == NULL;
}

static gboolean
passes_filter (gpointer item, gpointer self)
{
  const char *text = gtk_editable_get_text (FD_SIDEBAR (self)->filter_entry);

  return *text == '\0' || fd_entry_matches (FD_LIBRARY_ITEM (item)->entry, text);
}

static void
show_status (FdSidebar *self, const char *title, const char *description)
{
  g_autofree char *valid = g_utf8_make_valid (description, -1);
  g_autofree char *markup = g_markup_escape_text (valid, -1);

  adw_status_page_set_title (self->status, title);
  adw_status_page_set_description (self->status, markup);
  gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->status));
}

static void
refilter (FdSidebar *self)
{
  const char *problem = fd_library_watcher_get_problem (self->watcher);

  gtk_filter_changed (gtk_filter_list_model_get_filter (self->shown), GTK_FILTER_CHANGE_DIFFERENT);
  if (problem)
    show_status (self, _ ("Cannot Read the Library"), problem);
  else if (g_list_model_get_n_items (G_LIST_MODEL (self->shown)) > 0)
    gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->list));
  else if (g_list_model_get_n_items (fd_library_watcher_get_items (self->watcher)) > 0)
    show_status (self, _ ("No Matches"), _ ("Names, notes, formats and commits are searched"));
  else
    show_status (self, _ ("Nothing Saved Yet"), _ ("Press Ctrl+S to save what is open, or drop files here"));
}

static void
update_open_history (FdSidebar *self)
{
  const FdOpenHistory *open = fd_open_history_get (fd_panel_get_session (self));

  if (open)
    fd_open_history_update (fd_panel_get_session (self),
                            fd_library_watcher_get_points (self->watcher, open->name));
}

static void
listed_cb (FdSidebar *self)
{
  refilter (self);
  update_open_history (self);
  if (self->must_mark && (find_open_entry (self) || gtk_widget_get_focus_child (GTK_WIDGET (self)) == NULL))
    fd_sidebar_opened (FD_PANEL (self));
}

static void
filter_activated_cb (FdSidebar *self)
{
  fd_entry_list_open_first (self->list);
}

/* The focus comes here when the last row is removed, and an entry would keep Ctrl+Z for itself. */
static gboolean
filter_key_cb (FdSidebar *self, guint key, guint code, GdkModifierType modifiers)
{
  if (key == GDK_KEY_z && (modifiers & GDK_CONTROL_MASK) &&
      *gtk_editable_get_text (self->filter_entry) == '\0')
    return gtk_widget_activate_action (GTK_WIDGET (self), "library.undo", NULL);
  return key == GDK_KEY_Down && gtk_widget_grab_focus (GTK_WIDGET (self->list));
}

/* Escape cancels loading first, then clears the filter, then leaves. */
static void
stop_search_cb (FdSidebar *self)
{
  if (fd_session_is_busy (fd_panel_get_session (self)))
    fd_session_cancel (fd_panel_get_session (self));
  else if (*gtk_editable_get_text (self->filter_entry))
    gtk_editable_set_text (self->filter_entry, "");
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-graph", NULL);
}

static gboolean
escape_key_cb (GtkWidget *self, GVariant *unused, gpointer data)
{
  stop_search_cb (FD_SIDEBAR (self));
  return TRUE;
}

/* What is dragged within this program is in the library already. */
static GdkDragAction
drag_motion_cb (GtkDropTargetAsync *target, GdkDrop *drop)
{
  if (gdk_drop_get_drag (drop))
    gtk_drop_target_async_reject_drop (target, drop);
  return gdk_drop_get_drag (drop) ? 0 : fd_drop_choose_action (drop);
}

static void
dropped_cb (gpointer self, const char *const *paths, double x)
{
  fd_save_files (self, paths);
}

static void
save_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  const FdLibraryEntry *entry = find_open_entry (self);
  g_autofree char *title = entry ? fd_entry_format_title (entry) : NULL;

  if (FD_SIDEBAR (self)->saving)
    return;

  FD_SIDEBAR (self)->must_mark = TRUE;
  if (fd_session_get_trace (fd_panel_get_session (self), FD_AFTER))
    fd_save_comparison (self, &FD_SIDEBAR (self)->saving);
  else if (entry)
    fd_toast (self, _ ("“%s” is already in the library"), title);
  else
    fd_save_side (self, FD_BEFORE);
}

static void
save_side_cb (GSimpleAction *action, GVariant *number, gpointer self)
{
  FdSide side = g_variant_get_uint32 (number) ? FD_AFTER : FD_BEFORE;

  if (fd_session_get_trace (fd_panel_get_session (self), side))
    fd_save_side (self, side);
}

static void
search_folder_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  fd_build_search_present (self);
}

/* Whichever came last is undone: a change to the library, or one to what is open. */
static void
undo_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  gint64 since = fd_session_peek_undo (fd_panel_get_session (self), FD_BACK);

  if (!fd_undo_library_change (self, since) && since != 0)
    fd_session_undo (fd_panel_get_session (self), FD_BACK);
}

static void
undo_change_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  fd_undo_library_change (self, 0);
}

static void
filter_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  gtk_widget_set_visible (self, TRUE);
  gtk_widget_grab_focus (self);
}

static gboolean
fd_sidebar_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (FD_SIDEBAR (widget)->filter_entry));
}

static void
fd_sidebar_analysis_changed (FdPanel *panel)
{
  FdSidebar *self = FD_SIDEBAR (panel);
  FdSession *session = fd_panel_get_session (self);

  fd_action_enable (self->actions, "save", fd_session_get_trace (session, FD_BEFORE) != NULL);
  if (fd_panel_get_graph (self) == NULL && fd_panel_get_session (self->list))
    fd_entry_list_mark_open (self->list);
}

/* Network file systems tell of no changes, and yesterday's times must become dates. */
static void
window_activated_cb (FdSidebar *self, GParamSpec *spec, GtkWindow *window)
{
  if (gtk_window_is_active (window))
    fd_library_watcher_refresh (self->watcher);
}

static void
fd_sidebar_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_sidebar_parent_class)->root (widget);

  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (widget));
  gtk_widget_insert_action_group (window, "library", G_ACTION_GROUP (FD_SIDEBAR (widget)->actions));
  g_signal_connect_object (window, "notify::is-active", G_CALLBACK (window_activated_cb), widget,
                           G_CONNECT_SWAPPED);
}

static void
fd_sidebar_dispose (GObject *object)
{
  FdSidebar *self = FD_SIDEBAR (object);

  /* A listing that is under way outlives this, and would call the filter. */
  if (self->shown)
    gtk_filter_list_model_set_model (self->shown, NULL);
  g_clear_object (&self->shown);
  g_clear_object (&self->watcher);
  g_clear_object (&self->actions);

  G_OBJECT_CLASS (fd_sidebar_parent_class)->dispose (object);
}

static void
fd_sidebar_class_init (FdSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_sidebar_dispose;
  widget_class->root = fd_sidebar_root;
  widget_class->grab_focus = fd_sidebar_grab_focus;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_sidebar_analysis_changed;
  FD_PANEL_CLASS (klass)->opened = fd_sidebar_opened;

  g_type_ensure (FD_TYPE_ENTRY_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("library/fd-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdSidebar, filter_entry);
  gtk_widget_class_bind_template_child (widget_class, FdSidebar, pages);
  gtk_widget_class_bind_template_child (widget_class, FdSidebar, list);
  gtk_widget_class_bind_template_child (widget_class, FdSidebar, status);
  gtk_widget_class_bind_template_callback (widget_class, refilter);
  gtk_widget_class_bind_template_callback (widget_class, filter_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, filter_key_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_search_cb);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_key_cb, NULL);
}

static void
create_actions (FdSidebar *self)
{
  static const GActionEntry entries[] = {
    { .name = "save", .activate = save_cb },
    { .name = "save-side", .activate = save_side_cb, .parameter_type = "u" },
    { .name = "search-folder", .activate = search_folder_cb },
    { .name = "undo", .activate = undo_cb },
    { .name = "undo-change", .activate = undo_change_cb },
    { .name = "filter", .activate = filter_cb },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
}

static void
fd_sidebar_init (FdSidebar *self)
{
  GtkDropTargetAsync *target = fd_accept_files (GTK_WIDGET (self), self, dropped_cb);

  g_signal_connect (target, "drag-motion", G_CALLBACK (drag_motion_cb), NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  create_actions (self);

  self->watcher = g_object_new (FD_TYPE_LIBRARY_WATCHER, NULL);
  self->shown = gtk_filter_list_model_new (g_object_ref (fd_library_watcher_get_items (self->watcher)),
                                           GTK_FILTER (gtk_custom_filter_new (passes_filter, self, NULL)));
  fd_entry_list_set_items (self->list, G_LIST_MODEL (self->shown));
  g_signal_connect_object (self->watcher, "listed", G_CALLBACK (listed_cb), self, G_CONNECT_SWAPPED);
}
