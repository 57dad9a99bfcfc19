/* A row above the library that holds what a click there displaced and no file has, until it is open again. */

#include "ui/library/fd-unsaved-row.h"

#include "analysis/fd-side-names.h"
#include "base/fd-text.h"

struct _FdUnsavedRow {
  FdPanel parent_instance;

  GtkLabel *title;
  FdDocument *document;
};

G_DEFINE_FINAL_TYPE (FdUnsavedRow, fd_unsaved_row, FD_TYPE_PANEL)

static void
discard (FdUnsavedRow *self)
{
  gtk_box_remove (GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self))), GTK_WIDGET (self));
}

static void
clicked_cb (FdUnsavedRow *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "library.set-aside", NULL);
  fd_session_restore (fd_panel_get_session (self), self->document->traces, self->document->query,
                      self->document->view);
}

static void
fd_unsaved_row_analysis_changed (FdPanel *panel)
{
  g_autoptr (FdUnsavedRow) self = g_object_ref (FD_UNSAVED_ROW (panel));
  FdSession *session = fd_panel_get_session (self);

  if (gtk_widget_get_parent (GTK_WIDGET (self)) &&
      fd_session_get_trace (session, FD_BEFORE) == self->document->traces[FD_BEFORE] &&
      fd_session_get_trace (session, FD_AFTER) == self->document->traces[FD_AFTER])
    discard (self);
}

GtkWidget *
fd_unsaved_row_new (FdDocument *document)
{
  FdUnsavedRow *self = g_object_new (FD_TYPE_UNSAVED_ROW, NULL);
  g_autofree char *before = fd_dup_side_name (document->traces, FD_BEFORE);
  g_autofree char *after = document->traces[FD_AFTER] ? fd_dup_side_name (document->traces, FD_AFTER) : NULL;
  g_autofree char *sides = g_strjoin (" → ", before, after, NULL);
  g_autofree char *title = fd_text_printable (sides);

  self->document = document;
  gtk_label_set_text (self->title, title);
  return GTK_WIDGET (self);
}

static void
fd_unsaved_row_finalize (GObject *object)
{
  fd_document_free (FD_UNSAVED_ROW (object)->document);

  G_OBJECT_CLASS (fd_unsaved_row_parent_class)->finalize (object);
}

static void
fd_unsaved_row_class_init (FdUnsavedRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_unsaved_row_finalize;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_unsaved_row_analysis_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("library/fd-unsaved-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdUnsavedRow, title);
  gtk_widget_class_bind_template_callback (widget_class, clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, discard);
}

static void
fd_unsaved_row_init (FdUnsavedRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
