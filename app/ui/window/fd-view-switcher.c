/* The header bar's middle: a comparison's four views, or else the window's title. */

#include "ui/window/fd-view-switcher.h"

#include "render/fd-captions.h"

#include <glib/gi18n.h>

struct _FdViewSwitcher {
  FdPanel parent_instance;

  GtkStack *stack;
  GtkWidget *title;
  GtkWidget *buttons;
  GtkWidget *menu;
};

G_DEFINE_FINAL_TYPE (FdViewSwitcher, fd_view_switcher, FD_TYPE_PANEL)

static const char *
name_of (FdView view)
{
  if (fd_view_is_differential (view))
    return _ ("Difference");
  if (view == FD_VIEW_SIDE_BY_SIDE)
    return _ ("Side by Side");
  return view == FD_VIEW_BEFORE ? _ ("Before") : _ ("After");
}

static void
update (FdPanel *panel)
{
  FdViewSwitcher *self = FD_VIEW_SWITCHER (panel);
  const FdGraph *graph = fd_panel_get_graph (self);

  if (graph && fd_analysis_is_comparison (graph->analysis)) {
    gtk_menu_button_set_label (GTK_MENU_BUTTON (self->menu), name_of (graph->view));
    gtk_stack_set_visible_child (self->stack, fd_panel_is_narrow (self) ? self->menu : self->buttons);
  } else {
    g_autofree char *title = graph ? fd_analysis_dup_title (graph->analysis, TRUE) : g_strdup ("Flamediff");

    gtk_label_set_text (GTK_LABEL (self->title), title);
    gtk_stack_set_visible_child (self->stack, self->title);
  }
}

static void
fd_view_switcher_class_init (FdViewSwitcherClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  FD_PANEL_CLASS (klass)->view_changed = update;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-view-switcher.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdViewSwitcher, stack);
  gtk_widget_class_bind_template_child (widget_class, FdViewSwitcher, title);
  gtk_widget_class_bind_template_child (widget_class, FdViewSwitcher, buttons);
  gtk_widget_class_bind_template_child (widget_class, FdViewSwitcher, menu);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

static void
fd_view_switcher_init (FdViewSwitcher *self)
{
  static const FdView views[] = { FD_VIEW_BEFORE, FD_VIEW_AFTER, FD_VIEW_SIDE_BY_SIDE, FD_VIEW_DIFF };
  g_autoptr (GMenu) menu = g_menu_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  for (gsize i = 0; i < G_N_ELEMENTS (views); i++) {
    g_autofree char *action = g_strconcat ("session.layout::", fd_view_id (views[i]), NULL);
    GtkWidget *button =
        g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", name_of (views[i]), "has-frame", FALSE, NULL);

    gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
    gtk_box_append (GTK_BOX (self->buttons), button);
    g_menu_append (menu, name_of (views[i]), action);
  }
  gtk_menu_button_set_menu_model (GTK_MENU_BUTTON (self->menu), G_MENU_MODEL (menu));
}
