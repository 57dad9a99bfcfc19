/* The session's error and the analysis's notes. They stay in the view until they are dismissed. */

#include "ui/window/fd-notices.h"

#include "base/fd-text.h"
#include "ui/fd-widgets.h"

/* Characters that always fit the bar. */
#define NARROW_ROOM 60
#define WIDE_ROOM 100

struct _FdNotices {
  FdPanel parent_instance;

  GtkWidget *error_bar;
  GtkLabel *error;
  GtkWidget *notes_bar;
  GtkLabel *notes;
  GtkWidget *more;
  GtkLabel *all_notes;
};

G_DEFINE_FINAL_TYPE (FdNotices, fd_notices, FD_TYPE_PANEL)

static char *
join_notes (const FdAnalysis *analysis, const char *separator)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; analysis && i < analysis->notes->len; i++) {
    g_autofree char *note = fd_text_printable (g_ptr_array_index (analysis->notes, i));

    g_string_append (g_string_append (text, i > 0 ? separator : ""), note);
  }
  return g_string_free (text, FALSE);
}

static void
offer_more (FdNotices *self)
{
  gtk_widget_set_visible (self->more, g_utf8_strlen (gtk_label_get_text (self->notes), -1) >
                                          (fd_panel_is_narrow (self) ? NARROW_ROOM : WIDE_ROOM));
}

/* Notes that were dismissed stay away for as long as they are the same. */
static void
fd_notices_analysis_changed (FdPanel *panel)
{
  FdNotices *self = FD_NOTICES (panel);
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));
  g_autofree char *line = join_notes (analysis, "  ");
  g_autofree char *list = join_notes (analysis, "\n\n");

  if (*line == '\0' || !g_str_equal (line, gtk_label_get_text (self->notes)))
    gtk_widget_set_visible (self->notes_bar, *line != '\0');
  gtk_label_set_text (self->notes, line);
  gtk_label_set_text (self->all_notes, list);
  offer_more (self);
}

static void
fd_notices_status_changed (FdPanel *panel)
{
  FdNotices *self = FD_NOTICES (panel);
  const GError *error = fd_session_get_error (fd_panel_get_session (self));
  g_autofree char *text = fd_text_printable (error ? error->message : "");

  /* What comes before a colon is a file's name, which keeps its case. */
  (strstr (text, ": ") ? fd_label_show : fd_label_show_message) (self->error, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->error), gtk_label_get_text (self->error));
  gtk_widget_set_visible (self->error_bar, error != NULL);
}

static void
dismiss_error_cb (FdNotices *self)
{
  fd_session_set_error (fd_panel_get_session (self), NULL);
}

static void
dismiss_notes_cb (FdNotices *self)
{
  gtk_widget_set_visible (self->notes_bar, FALSE);
}

static void
fd_notices_class_init (FdNoticesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  FD_PANEL_CLASS (klass)->analysis_changed = fd_notices_analysis_changed;
  FD_PANEL_CLASS (klass)->status_changed = fd_notices_status_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-notices.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdNotices, error_bar);
  gtk_widget_class_bind_template_child (widget_class, FdNotices, error);
  gtk_widget_class_bind_template_child (widget_class, FdNotices, notes_bar);
  gtk_widget_class_bind_template_child (widget_class, FdNotices, notes);
  gtk_widget_class_bind_template_child (widget_class, FdNotices, more);
  gtk_widget_class_bind_template_child (widget_class, FdNotices, all_notes);
  gtk_widget_class_bind_template_callback (widget_class, offer_more);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_error_cb);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_notes_cb);
}

static void
fd_notices_init (FdNotices *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
