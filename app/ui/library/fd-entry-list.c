/* The sidebar's rows. A click or Enter opens one, and selecting two traces compares them. */

#include "ui/library/fd-entry-list.h"

#include "ui/history/fd-open-history.h"
#include "ui/library/fd-library-changes.h"
#include "ui/library/fd-library-row.h"
#include "ui/library/fd-open-entry.h"
#include "ui/session/fd-opening.h"

struct _FdEntryList {
  FdPanel parent_instance;

  GtkWidget *view;
  GtkMultiSelection *selection;

  gboolean is_marking;
};

G_DEFINE_FINAL_TYPE (FdEntryList, fd_entry_list, FD_TYPE_PANEL)

static guint
count_rows (FdEntryList *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->selection));
}

static FdLibraryEntry *
entry_at (FdEntryList *self, guint position)
{
  return fd_library_item_at (self->selection, position)->entry;
}

static GPtrArray *
list_selected (FdEntryList *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (GTK_SELECTION_MODEL (self->selection));
  GPtrArray *entries = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_library_entry_unref);

  for (guint i = 0; i < gtk_bitset_get_size (selected); i++)
    g_ptr_array_add (entries, fd_library_entry_ref (entry_at (self, gtk_bitset_get_nth (selected, i))));
  return entries;
}

static FdLibraryRow *
row_in (GtkWidget *slot)
{
  return slot ? FD_LIBRARY_ROW (gtk_widget_get_first_child (slot)) : NULL;
}

static FdLibraryRow *
focused_row (FdEntryList *self)
{
  return row_in (gtk_widget_get_focus_child (self->view));
}

static void
place_headings (FdEntryList *self)
{
  for (guint i = 0; i < count_rows (self); i++)
    fd_library_item_set_first (fd_library_item_at (self->selection, i),
                               i == 0 || fd_library_section_of (entry_at (self, i)) !=
                                             fd_library_section_of (entry_at (self, i - 1)));
}

/* GTK holds on to the row that was first, which would leave what has just been saved out of sight above it.
 */
static void
keep_to_top (FdEntryList *self)
{
  if (count_rows (self) > 0 &&
      gtk_adjustment_get_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view))) == 0)
    gtk_widget_activate_action (self->view, "list.scroll-to-item", "u", 0);
}

void
fd_entry_list_set_items (FdEntryList *self, GListModel *items)
{
  gtk_multi_selection_set_model (self->selection, items);
}

static gboolean
is_open_benchmark (FdEntryList *self, const FdLibraryItem *item)
{
  const FdOpenHistory *open = fd_open_history_get (fd_panel_get_session (self));

  return open && item->points && g_str_equal (open->name, item->entry->provenance.benchmark);
}

void
fd_entry_list_mark_open (FdEntryList *self)
{
  FdSession *session = fd_panel_get_session (self);
  const FdLibraryEntry *comparison = fd_open_entry_get_comparison (session);
  g_autoptr (GtkBitset) open = gtk_bitset_new_empty ();
  g_autoptr (GtkBitset) all = gtk_bitset_new_range (0, count_rows (self));

  for (guint i = 0; i < count_rows (self); i++) {
    const FdLibraryItem *item = fd_library_item_at (self->selection, i);
    const FdLibraryEntry *entry = item->entry;

    if (item->points ? is_open_benchmark (self, item)
        : comparison ? fd_library_entry_is_same (entry, comparison)
                     : fd_open_entry_is_side (session, entry, FD_BEFORE) ||
                           fd_open_entry_is_side (session, entry, FD_AFTER))
      gtk_bitset_add (open, i);
  }
  self->is_marking = TRUE;
  gtk_selection_model_set_selection (GTK_SELECTION_MODEL (self->selection), open, all);
  self->is_marking = FALSE;
}

static gboolean
is_pair_of_traces (const GPtrArray *entries)
{
  return entries->len == 2 && fd_library_section_of (entries->pdata[0]) == FD_SECTION_TRACES;
}

/* The lower row is the older, and so is Before, unless the upper one is the baseline. */
static void
selection_changed_cb (FdEntryList *self)
{
  g_autoptr (GPtrArray) selected = self->is_marking ? NULL : list_selected (self);

  if (selected == NULL || !is_pair_of_traces (selected))
    return;

  FdLibraryEntry **pair = (FdLibraryEntry **) selected->pdata;
  g_autofree char *baseline = fd_library_get_baseline ();
  guint before = g_strcmp0 (pair[0]->name, baseline) != 0;

  gtk_widget_activate_action (GTK_WIDGET (self), "win.make-room", NULL);
  fd_open_next_traces (fd_panel_get_session (self), pair[before]->path, pair[1 - before]->path);
}

static void
open_item (FdEntryList *self, const FdLibraryItem *item)
{
  if (item->points ? is_open_benchmark (self, item)
                   : fd_open_entry_is_all (fd_panel_get_session (self), item->entry))
    return;
  gtk_widget_activate_action (GTK_WIDGET (self), "win.make-room", NULL);
  if (item->points)
    fd_open_history (fd_panel_get_session (self), item->entry->provenance.benchmark, item->points);
  else
    (item->entry->kind == FD_STORED_TRACE ? fd_open_next_traces : fd_open_traces) (
        fd_panel_get_session (self), item->entry->path, NULL);
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  FdEntryList *self = FD_ENTRY_LIST (widget);

  open_item (self, fd_library_row_get_item (focused_row (self)));
}

static void
activate_cb (FdEntryList *self, guint position)
{
  g_autoptr (GPtrArray) selected = list_selected (self);

  if (!is_pair_of_traces (selected) || !g_ptr_array_find (selected, entry_at (self, position), NULL))
    open_item (self, fd_library_item_at (self->selection, position));
  gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-graph", NULL);
}

void
fd_entry_list_open_first (FdEntryList *self)
{
  if (count_rows (self) > 0) {
    open_item (self, fd_library_item_at (self->selection, 0));
    gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-graph", NULL);
  }
}

static gboolean
focus_survivor (FdEntryList *self, GPtrArray *removed, GtkWidget *(*step) (GtkWidget *) )
{
  for (GtkWidget *slot = gtk_widget_get_focus_child (self->view); slot; slot = step (slot))
    if (!g_ptr_array_find (removed, fd_library_row_get_item (row_in (slot))->entry, NULL))
      return gtk_widget_grab_focus (slot);
  return FALSE;
}

/* A benchmark's row stands for all of its points. */
static void
add_points (FdEntryList *self, GPtrArray *entries)
{
  for (guint i = 0; i < count_rows (self); i++) {
    FdLibraryItem *item = fd_library_item_at (self->selection, i);

    if (item->points && g_ptr_array_remove (entries, item->entry))
      for (guint p = 0; p < item->points->len; p++)
        g_ptr_array_add (entries, fd_library_entry_ref (item->points->pdata[p]));
  }
}

/* A row that is part of the selection stands for all of it. */
static void
remove_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  FdEntryList *self = FD_ENTRY_LIST (widget);
  g_autoptr (GPtrArray) entries = list_selected (self);
  FdLibraryEntry *entry = fd_library_row_get_item (focused_row (self))->entry;

  if (!g_ptr_array_find (entries, entry, NULL)) {
    g_ptr_array_set_size (entries, 0);
    g_ptr_array_add (entries, fd_library_entry_ref (entry));
  }
  if (!focus_survivor (self, entries, gtk_widget_get_next_sibling))
    focus_survivor (self, entries, gtk_widget_get_prev_sibling);
  add_points (self, entries);
  fd_remove_entries (self, entries);
}

/* The focus is on what holds a row, from where the row's own actions cannot be reached. */
static gboolean
row_key_cb (GtkWidget *self, GVariant *action, gpointer unused)
{
  FdLibraryRow *row = focused_row (FD_ENTRY_LIST (self));

  return row && gtk_widget_activate_action (GTK_WIDGET (row), g_variant_get_string (action, NULL), NULL);
}

/* Tab would otherwise stop at every row. */
static gboolean
tab_key_cb (GtkWidget *self, GVariant *direction, gpointer unused)
{
  gtk_widget_set_can_focus (self, FALSE);
  g_signal_emit_by_name (gtk_widget_get_root (self), "move-focus", g_variant_get_int32 (direction));
  gtk_widget_set_can_focus (self, TRUE);
  return TRUE;
}

static gboolean
fd_entry_list_grab_focus (GtkWidget *widget)
{
  FdEntryList *self = FD_ENTRY_LIST (widget);

  if (count_rows (self) == 0)
    return FALSE;

  gtk_widget_activate_action (self->view, "list.scroll-to-item", "u", 0);
  gtk_widget_activate_action (self->view, "list.select-item", "(ubb)", 0, FALSE, FALSE);
  return gtk_widget_grab_focus (gtk_widget_get_first_child (self->view));
}

static void
setup_cb (GtkListItemFactory *factory, GtkListItem *slot)
{
  gtk_list_item_set_child (slot, g_object_new (FD_TYPE_LIBRARY_ROW, NULL));
}

static void
bind_cb (GtkListItemFactory *factory, GtkListItem *slot)
{
  fd_library_row_set_item (FD_LIBRARY_ROW (gtk_list_item_get_child (slot)), gtk_list_item_get_item (slot));
}

static void
unbind_cb (GtkListItemFactory *factory, GtkListItem *slot)
{
  fd_library_row_set_item (FD_LIBRARY_ROW (gtk_list_item_get_child (slot)), NULL);
}

static void
add_keys (GtkWidgetClass *widget_class)
{
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F2, 0, row_key_cb, "s", "row.rename");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_p, 0, row_key_cb, "s", "row.toggle-pin");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Delete, 0, row_key_cb, "s", "entries.remove");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, row_key_cb, "s", "row.menu");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, row_key_cb, "s", "row.menu");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Tab, 0, tab_key_cb, "i", GTK_DIR_TAB_FORWARD);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Tab, GDK_SHIFT_MASK, tab_key_cb, "i",
                                GTK_DIR_TAB_BACKWARD);
}

static void
fd_entry_list_class_init (FdEntryListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = fd_entry_list_grab_focus;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("library/fd-entry-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdEntryList, view);
  gtk_widget_class_bind_template_child (widget_class, FdEntryList, selection);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, selection_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, place_headings);
  gtk_widget_class_bind_template_callback (widget_class, keep_to_top);
  gtk_widget_class_bind_template_callback (widget_class, setup_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
  gtk_widget_class_bind_template_callback (widget_class, unbind_cb);
  gtk_widget_class_install_action (widget_class, "entries.open", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "entries.remove", NULL, remove_cb);
  add_keys (widget_class);
}

static void
fd_entry_list_init (FdEntryList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
