/* Below the graph: the selected frame's callers and figures, and the legend. */

#include "ui/graph/fd-selection-bar.h"

#include "base/fd-text.h"
#include "model/fd-short-name.h"
#include "render/fd-frame-facts.h"
#include "render/fd-frame-style.h"
#include "ui/graph/fd-legend-bar.h"

#include <glib/gi18n.h>

#define MOST_CALLERS 24
#define LONGEST_NAME 60

struct _FdSelectionBar {
  FdPanel parent_instance;

  GtkLabel *path;
  GtkLabel *figures;
};

G_DEFINE_FINAL_TYPE (FdSelectionBar, fd_selection_bar, FD_TYPE_PANEL)

static char *
dup_short_name (const FdGraph *graph, FdId node, FdNameForm form)
{
  g_autoptr (GString) name = g_string_new (NULL);

  fd_short_name (fd_frame_name (graph, 0, node), form, name);
  return fd_text_abridge (name->str, LONGEST_NAME);
}

static char *
dup_path (const FdGraph *graph)
{
  GString *path = g_string_new (NULL);
  FdId node = graph->selection;

  for (guint i = 0; i < MOST_CALLERS && node != FD_ROOT;
       i++, node = graph->analysis->tree->shape->parent[node]) {
    g_autofree char *name = dup_short_name (graph, node, FD_NAME_OWN);

    g_string_prepend (g_string_prepend (path, i > 0 ? " › " : ""), name);
  }
  return g_string_free (g_string_prepend (path, node != FD_ROOT ? "… › " : ""), FALSE);
}

/* Without a selection, those of the whole graph, which show what the scale has done to it. */
static char *
dup_figures_markup (const FdGraph *graph)
{
  if (graph->selection == FD_NONE) {
    g_autoptr (FdFrameFacts) whole = fd_frame_facts_new (graph, FD_ROOT);
    g_autofree char *total = fd_frame_facts_dup_row (whole, FD_ROW_TOTAL);

    return g_markup_printf_escaped ("<b>%s</b>   %s", whole->name, total);
  }

  g_autoptr (FdFrameFacts) figures = fd_frame_facts_new (graph, graph->selection);
  g_autofree char *name = graph->selection != FD_ROOT
                              ? dup_short_name (graph, graph->selection, FD_NAME_MEMBER)
                              : g_strdup (figures->name);
  g_autofree char *total = fd_frame_facts_dup_row (figures, FD_ROW_TOTAL);
  g_autofree char *own = fd_frame_facts_dup_row (figures, FD_ROW_SELF);
  g_autofree char *share = fd_frame_facts_dup_row (figures, FD_ROW_SHARE);
  g_autofree char *values = g_strjoin ("  ·  ", total, own, NULL);

  fd_frame_facts_add_stay (figures, graph, graph->stay, 1);
  return g_markup_printf_escaped ("<b>%s</b>   %s%s%s  ·  %s", name, figures->when ? figures->when : "",
                                  figures->when ? "  ·  " : "", values, share);
}

static void
fd_selection_bar_selection_changed (FdPanel *panel)
{
  FdSelectionBar *self = FD_SELECTION_BAR (panel);
  const FdGraph *graph = fd_panel_get_graph (self);
  gboolean has_selection = graph && graph->selection != FD_NONE;
  g_autofree char *path =
      has_selection ? dup_path (graph) : g_strdup (_ ("Click a frame to select it, double-click to zoom"));
  g_autofree char *figures = graph ? dup_figures_markup (graph) : g_strdup ("");

  gtk_label_set_text (self->path, path);
  gtk_label_set_ellipsize (self->path, has_selection ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_END);
  gtk_label_set_markup (self->figures, figures);
  gtk_widget_set_tooltip_markup (GTK_WIDGET (self->figures), figures);
}

static void
fd_selection_bar_class_init (FdSelectionBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  FD_PANEL_CLASS (klass)->selection_changed = fd_selection_bar_selection_changed;

  g_type_ensure (FD_TYPE_LEGEND_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("graph/fd-selection-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdSelectionBar, path);
  gtk_widget_class_bind_template_child (widget_class, FdSelectionBar, figures);
}

static void
fd_selection_bar_init (FdSelectionBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
