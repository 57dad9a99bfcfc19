/* The comparison in one line. */

#include "ui/findings/fd-verdict-line.h"

#include "verdict/fd-verdict-words.h"

struct _FdVerdictLine {
  FdPanel parent_instance;

  GtkWidget *button;
  GtkLabel *headline;
  GtkLabel *detail;
};

G_DEFINE_FINAL_TYPE (FdVerdictLine, fd_verdict_line, FD_TYPE_PANEL)

static void
fd_verdict_line_analysis_changed (FdPanel *panel)
{
  FdVerdictLine *self = FD_VERDICT_LINE (panel);
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));
  const FdVerdict *verdict = analysis ? analysis->verdict : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), verdict != NULL);
  if (verdict == NULL)
    return;

  g_autofree char *headline = fd_verdict_dup_headline (verdict);
  g_autofree char *detail = fd_verdict_dup_detail (verdict);
  g_autofree char *whole = g_strjoin ("\n", headline, detail, fd_verdict_get_advice (verdict), NULL);
  gtk_label_set_text (self->headline, headline);
  gtk_label_set_text (self->detail, detail);
  gtk_widget_set_tooltip_text (self->button, whole);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_PROPERTY_LABEL, whole, -1);
}

static void
open_page_cb (FdVerdictLine *self)
{
  fd_session_set_view (fd_panel_get_session (self), "pane", "changes", NULL);
}

static void
fd_verdict_line_class_init (FdVerdictLineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  FD_PANEL_CLASS (klass)->analysis_changed = fd_verdict_line_analysis_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("findings/fd-verdict-line.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdVerdictLine, button);
  gtk_widget_class_bind_template_child (widget_class, FdVerdictLine, headline);
  gtk_widget_class_bind_template_child (widget_class, FdVerdictLine, detail);
  gtk_widget_class_bind_template_callback (widget_class, open_page_cb);
}

static void
fd_verdict_line_init (FdVerdictLine *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
