/* Searches the graph. It is visible while a search is on, and taking the focus starts one. */

#include "ui/graph/fd-search-bar.h"

#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

struct _FdSearchBar {
  FdPanel parent_instance;

  GtkEditable *entry;
  GtkLabel *summary;
};

G_DEFINE_FINAL_TYPE (FdSearchBar, fd_search_bar, FD_TYPE_PANEL)

static char *
summarize (const FdGraph *graph)
{
  const FdSearch *search = graph->search;
  guint position = fd_search_position (search, graph->selection);
  g_autofree char *before = fd_format_share (search->share[FD_BEFORE]);
  g_autofree char *after = fd_format_share (search->share[FD_AFTER]);

  if (search->n_frames == 0)
    return search->error ? fd_message_capitalize (search->error->message) : g_strdup (_ ("No matches"));

  g_autofree char *count =
      position > 0 ? g_strdup_printf (_ ("%u of %u"), position, search->n_frames)
                   : g_strdup_printf (ngettext ("%u frame", "%u frames", search->n_frames), search->n_frames);
  if (fd_analysis_is_comparison (graph->analysis))
    return g_strdup_printf (_ ("%s · %s of Before, %s of After"), count, before, after);
  return g_strdup_printf (_ ("%s · %s of the total"), count, before);
}

/* What is wrong with the pattern stays until it is mended. */
static void
show_summary (FdPanel *panel)
{
  FdSearchBar *self = FD_SEARCH_BAR (panel);
  const FdGraph *graph = fd_panel_get_graph (self);
  g_autofree char *summary = graph && graph->search ? summarize (graph) : g_strdup ("");

  if (!gtk_widget_has_css_class (GTK_WIDGET (self->entry), "error"))
    gtk_label_set_text (self->summary, summary);
}

/* A search can also come with what is opened, as from a saved comparison. */
static void
fd_search_bar_analysis_changed (FdPanel *panel)
{
  FdSearchBar *self = FD_SEARCH_BAR (panel);
  const char *pattern = fd_session_get_view (fd_panel_get_session (self))->search;
  g_autofree char *text = g_utf8_make_valid (pattern ? pattern : "", -1);

  if (!g_str_equal (text, gtk_editable_get_text (self->entry)))
    gtk_editable_set_text (self->entry, text);
  if (pattern)
    gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

static void
search_changed_cb (FdSearchBar *self)
{
  const char *pattern =
      gtk_widget_get_visible (GTK_WIDGET (self)) ? gtk_editable_get_text (self->entry) : NULL;
  g_autoptr (GError) error = NULL;

  if (pattern == NULL ||
      fd_search_check (fd_session_get_analysis (fd_panel_get_session (self)), pattern, &error)) {
    fd_session_set_view (fd_panel_get_session (self), "search", pattern, NULL);
    gtk_widget_remove_css_class (GTK_WIDGET (self->entry), "error");
    show_summary (FD_PANEL (self));
  } else {
    gtk_widget_add_css_class (GTK_WIDGET (self->entry), "error");
    fd_label_show_message (self->summary, fd_pattern_error_get_cause (error));
  }
}

/* The entry reports typing only after a pause, which Enter may come before. */
static void
next_cb (FdSearchBar *self)
{
  search_changed_cb (self);
  gtk_widget_activate_action (GTK_WIDGET (self), "session.next-match", NULL);
}

static void
previous_cb (FdSearchBar *self)
{
  search_changed_cb (self);
  gtk_widget_activate_action (GTK_WIDGET (self), "session.previous-match", NULL);
}

static void
stop_cb (FdSearchBar *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-graph", NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
visible_changed_cb (FdSearchBar *self)
{
  if (fd_panel_get_session (self))
    search_changed_cb (self);
}

static gboolean
fd_search_bar_grab_focus (GtkWidget *widget)
{
  FdSearchBar *self = FD_SEARCH_BAR (widget);

  gtk_widget_set_visible (widget, TRUE);
  gtk_editable_select_region (self->entry, 0, -1);
  return gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
fd_search_bar_class_init (FdSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = fd_search_bar_grab_focus;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_search_bar_analysis_changed;
  FD_PANEL_CLASS (klass)->selection_changed = show_summary;
  FD_PANEL_CLASS (klass)->searched = show_summary;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("graph/fd-search-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, FdSearchBar, summary);
  gtk_widget_class_bind_template_callback (widget_class, search_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, next_cb);
  gtk_widget_class_bind_template_callback (widget_class, previous_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_cb);
  gtk_widget_class_bind_template_callback (widget_class, visible_changed_cb);
}

static void
fd_search_bar_init (FdSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
