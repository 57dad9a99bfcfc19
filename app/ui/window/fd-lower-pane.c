/* The row of tabs below the graph and, unless it is folded away, one of their pages. Its parent is a
 * GtkPaned. It emits "toggled" as it folds or unfolds. */

#include "ui/window/fd-lower-pane.h"

#include "ui/calls/fd-diagram-page.h"
#include "ui/fd-toast.h"
#include "ui/fd-widgets.h"
#include "ui/graph/fd-legend-bar.h"
#include "ui/inspector/fd-inspector.h"
#include "ui/tables/fd-call-tree-page.h"
#include "ui/tables/fd-functions-page.h"
#include "ui/tables/fd-source-page.h"

#include <glib/gi18n.h>

/* What the pane takes of the height when it first unfolds, but at least that many pixels. In a narrow window
 * it has the inspector's work too. */
#define SHARE_OF_HEIGHT 0.33
#define NARROW_SHARE_OF_HEIGHT 0.5
#define LEAST_HEIGHT 220

/* The data of a page that hides itself for some traces: what those lack, as a sentence. */
#define LACK "fd-lack"

struct _FdLowerPane {
  FdPanel parent_instance;

  GtkBox *tabs;
  GtkWidget *legend;
  GtkStack *pages;
  GSimpleActionGroup *actions;
  int position; /* The divider's, when the pane was last unfolded; or 0. */
};

G_DEFINE_FINAL_TYPE (FdLowerPane, fd_lower_pane, FD_TYPE_PANEL)

gboolean
fd_lower_pane_is_unfolded (FdLowerPane *self)
{
  return gtk_widget_get_visible (GTK_WIDGET (self->pages));
}

void
fd_lower_pane_go_to (FdLowerPane *self, const char *name)
{
  GtkWidget *page = gtk_stack_get_child_by_name (self->pages, name);
  const char *lack = g_object_get_data (G_OBJECT (page), LACK);

  if (lack && !gtk_widget_get_visible (page))
    fd_toast (self, "%s", lack);
  else if (!gtk_widget_get_mapped (page))
    fd_session_set_view (fd_panel_get_session (self), "pane", name, NULL);
  else if (gtk_widget_get_focus_child (page) == NULL && !gtk_widget_grab_focus (page))
    gtk_widget_child_focus (page, GTK_DIR_TAB_FORWARD);
}

/* While something loads, Escape is for canceling it. */
static gboolean
escape_key_cb (GtkWidget *self, GVariant *unused, gpointer data)
{
  return !fd_session_is_busy (fd_panel_get_session (self)) &&
         gtk_widget_activate_action (self, "win.focus-graph", NULL);
}

/* A saved comparison can unfold the pane before it, or even the window, has been shown. */
static int
expected_height (GtkWidget *widget)
{
  int width = 0;
  int height = 0;

  gtk_window_get_default_size (GTK_WINDOW (gtk_widget_get_root (widget)), &width, &height);
  while (widget && gtk_widget_get_height (widget) == 0)
    widget = gtk_widget_get_parent (widget);
  return widget ? gtk_widget_get_height (widget) : height;
}

static int
first_position (FdLowerPane *self)
{
  int height = expected_height (gtk_widget_get_parent (GTK_WIDGET (self)));
  double share = fd_panel_is_narrow (self) ? NARROW_SHARE_OF_HEIGHT : SHARE_OF_HEIGHT;

  return height - MAX ((int) (share * height), LEAST_HEIGHT);
}

static void
set_unfolded (FdLowerPane *self, gboolean is_unfolded)
{
  GtkWidget *paned = gtk_widget_get_parent (GTK_WIDGET (self));
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  if (!is_unfolded && focus && gtk_widget_is_ancestor (focus, GTK_WIDGET (self)))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-graph", NULL);
  if (!is_unfolded && gtk_widget_get_mapped (GTK_WIDGET (self)))
    self->position = gtk_paned_get_position (GTK_PANED (paned));
  else if (is_unfolded && self->position == 0)
    self->position = first_position (self);

  gtk_widget_set_visible (GTK_WIDGET (self->pages), is_unfolded);
  gtk_paned_set_position (GTK_PANED (paned), is_unfolded ? self->position : -1);
  g_signal_emit_by_name (self, "toggled");
}

/* With the inspector among the pages, a folded pane leaves the legend to the selection's bar, and a narrow
 * one has no room for it. */
static void
show_legend (FdLowerPane *self)
{
  gboolean has_inspector = gtk_widget_get_visible (gtk_stack_get_child_by_name (self->pages, "changes"));

  gtk_widget_set_visible (self->legend,
                          !has_inspector || (fd_lower_pane_is_unfolded (self) && !fd_panel_is_narrow (self)));
}

/* A page hides itself when the trace cannot support it. */
static void
fd_lower_pane_view_changed (FdPanel *panel)
{
  FdLowerPane *self = FD_LOWER_PANE (panel);
  const char *name = fd_session_get_view (fd_panel_get_session (self))->pane;
  GtkWidget *page = name ? gtk_stack_get_child_by_name (self->pages, name) : NULL;
  gboolean is_unfolded = page && gtk_widget_get_visible (page);

  if (is_unfolded)
    gtk_stack_set_visible_child (self->pages, page);
  if (is_unfolded != fd_lower_pane_is_unfolded (self))
    set_unfolded (self, is_unfolded);

  show_legend (self);
  g_simple_action_set_state (fd_action_find (self->actions, "tab"),
                             g_variant_new_string (is_unfolded ? name : ""));
}

void
fd_lower_pane_offer_inspector (FdLowerPane *self, gboolean is_offered)
{
  GtkWidget *page = gtk_stack_get_child_by_name (self->pages, "changes");

  if (gtk_widget_get_visible (page) != is_offered) {
    gtk_widget_set_visible (page, is_offered);
    fd_lower_pane_view_changed (FD_PANEL (self));
  }
}

/* The tab of the page that is in sight folds it away. */
static void
tab_cb (GSimpleAction *action, GVariant *name, gpointer self)
{
  g_autoptr (GVariant) shown = g_action_get_state (G_ACTION (action));

  fd_session_set_view (fd_panel_get_session (self), "pane",
                       g_variant_equal (name, shown) ? NULL : g_variant_get_string (name, NULL), NULL);
}

static void
fd_lower_pane_finalize (GObject *object)
{
  g_object_unref (FD_LOWER_PANE (object)->actions);

  G_OBJECT_CLASS (fd_lower_pane_parent_class)->finalize (object);
}

static void
fd_lower_pane_class_init (FdLowerPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_lower_pane_finalize;
  FD_PANEL_CLASS (klass)->view_changed = fd_lower_pane_view_changed;
  g_signal_new ("toggled", FD_TYPE_LOWER_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (FD_TYPE_LEGEND_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-lower-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdLowerPane, tabs);
  gtk_widget_class_bind_template_child (widget_class, FdLowerPane, legend);
  gtk_widget_class_bind_template_child (widget_class, FdLowerPane, pages);
  gtk_widget_class_bind_template_callback (widget_class, show_legend);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_key_cb, NULL);
}

static gpointer
add_page (FdLowerPane *self, const char *name, const char *title, GType type)
{
  GtkWidget *page = g_object_new (type, NULL);
  GtkWidget *tab = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", title, "has-frame", FALSE, "action-target",
                                 g_variant_new_string (name), "action-name", "pane.tab", NULL);

  gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (tab))), PANGO_ELLIPSIZE_END);
  g_object_bind_property (page, "visible", tab, "visible", G_BINDING_SYNC_CREATE);
  gtk_stack_add_named (self->pages, page, name);
  gtk_box_append (self->tabs, tab);
  return page;
}

static void
fd_lower_pane_init (FdLowerPane *self)
{
  static const GActionEntry entry = {
    .name = "tab", .activate = tab_cb, .parameter_type = "s", .state = "''"
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_visible (add_page (self, "changes", _ ("Inspector"), FD_TYPE_INSPECTOR), FALSE);
  add_page (self, "functions", _ ("Functions"), FD_TYPE_FUNCTIONS_PAGE);
  add_page (self, "call-tree", _ ("Call Tree"), FD_TYPE_CALL_TREE_PAGE);
  add_page (self, "callers", _ ("Callers"), FD_TYPE_CALLERS_PAGE);
  add_page (self, "call-graph", _ ("Call Graph"), FD_TYPE_CALL_GRAPH_PAGE);
  g_object_set_data (add_page (self, "source", _ ("Source"), FD_TYPE_SOURCE_PAGE), LACK,
                     _ ("This trace has no source lines"));
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), &entry, 1, self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "pane", G_ACTION_GROUP (self->actions));
}
