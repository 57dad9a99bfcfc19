/* A row for typing a transform as a regular expression. Giving it the focus shows it. */

#include "ui/transforms/fd-pattern-bar.h"

#include "analysis/tree/fd-transforms.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

struct _FdPatternBar {
  FdPanel parent_instance;

  GtkDropDown *kind;
  GtkEditable *entry;
  GtkLabel *problem;
};

G_DEFINE_FINAL_TYPE (FdPatternBar, fd_pattern_bar, FD_TYPE_PANEL)

/* In the order of the drop-down. */
static const char *const flags[] = { "focus", "hide", "hide-library", "drop" };

static void
show_problem (FdPatternBar *self, const char *problem)
{
  fd_label_show_message (self->problem, problem);
  fd_widget_set_class (self->entry, "error", problem != NULL);
}

static void
edited_cb (FdPatternBar *self)
{
  show_problem (self, NULL);
}

static void
close_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  gtk_widget_activate_action (self, "win.focus-graph", NULL);
  gtk_widget_set_visible (self, FALSE);
  gtk_editable_set_text (FD_PATTERN_BAR (self)->entry, "");
}

static void
apply_cb (FdPatternBar *self)
{
  FdSession *session = fd_panel_get_session (self);
  const FdFunctionIndex *index = fd_session_get_analysis (session)->tree->shape->index;
  const char *pattern = gtk_editable_get_text (self->entry);
  g_autoptr (FdQuery) query = fd_query_copy (fd_session_get_query (session));
  g_autoptr (GError) error = NULL;
  g_autofree char *literal = g_regex_escape_string (pattern, -1);

  if (*pattern == '\0')
    return;

  /* A name such as operator[] is no regular expression. */
  if (!fd_pattern_check_syntax (pattern, NULL) &&
      fd_search_check (fd_session_get_analysis (session), pattern, NULL))
    pattern = literal;
  if (!fd_query_set (query, flags[gtk_drop_down_get_selected (self->kind)], pattern, &error)) {
    show_problem (self, fd_pattern_error_get_cause (error));
  } else if (!fd_transform_matches_any (
                 &g_array_index (query->transforms, FdTransform, query->transforms->len - 1), index)) {
    show_problem (self, _ ("No matches"));
  } else {
    fd_session_set_query (session, query, FD_CHANGE_STEP);
    close_cb (GTK_WIDGET (self), NULL, NULL);
  }
}

static gboolean
fd_pattern_bar_grab_focus (GtkWidget *widget)
{
  gtk_widget_set_visible (widget, TRUE);
  return gtk_widget_grab_focus (GTK_WIDGET (FD_PATTERN_BAR (widget)->entry));
}

static void
fd_pattern_bar_class_init (FdPatternBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = fd_pattern_bar_grab_focus;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("transforms/fd-pattern-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdPatternBar, kind);
  gtk_widget_class_bind_template_child (widget_class, FdPatternBar, entry);
  gtk_widget_class_bind_template_child (widget_class, FdPatternBar, problem);
  gtk_widget_class_bind_template_callback (widget_class, edited_cb);
  gtk_widget_class_bind_template_callback (widget_class, apply_cb);
  gtk_widget_class_install_action (widget_class, "pattern.close", NULL, close_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "pattern.close", NULL);
}

static void
fd_pattern_bar_init (FdPatternBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
