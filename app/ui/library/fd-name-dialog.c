/* Asks for the name and notes of something that is in the library, or about to be. */

#include "ui/library/fd-name-dialog.h"

#include "ui/fd-panel.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

struct _FdNameDialog {
  AdwWindow parent_instance;

  GtkEditable *name;
  GtkTextView *notes;
  GtkLabel *remark;
  GtkButton *accept;
  GtkWidget *add_runs;

  gpointer parent; /* The dialog is modal, and goes with the parent's window. */
  FdNaming *naming;
  void (*accepted) (gpointer parent, FdNaming *naming);
  GDestroyNotify discard;
};

G_DEFINE_FINAL_TYPE (FdNameDialog, fd_name_dialog, ADW_TYPE_WINDOW)

static void
name_changed_cb (FdNameDialog *self)
{
  const FdLibraryEntry *entry = self->naming->entry;
  const char *name = gtk_editable_get_text (self->name);
  g_autoptr (GError) error = NULL;

  if (entry == NULL || !g_str_equal (name, entry->name))
    fd_library_check_free (entry ? entry->kind : FD_STORED_TRACE, name, &error);

  gboolean replaces = entry == NULL && g_error_matches (error, G_IO_ERROR, G_IO_ERROR_EXISTS);

  self->naming->flags = replaces ? FD_SAVE_REPLACE : FD_SAVE_REFUSE;
  fd_label_show_message (self->remark, error && *name ? error->message : NULL);
  gtk_widget_set_visible (self->add_runs, replaces);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->name), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  gtk_label_get_text (self->remark), -1);
  gtk_button_set_label (self->accept, replaces ? _ ("_Replace") : _ ("_Save"));
  gtk_widget_set_sensitive (GTK_WIDGET (self->accept), error == NULL || replaces);
  fd_widget_set_class (self->accept, "suggested-action", !replaces);
  fd_widget_set_class (self->accept, "destructive-action", replaces);
}

static void
accept_cb (FdNameDialog *self, GtkWidget *button)
{
  FdNaming *naming = g_steal_pointer (&self->naming);

  if (naming == NULL)
    return;

  g_free (naming->name);
  g_free (naming->notes);
  naming->name = g_strdup (gtk_editable_get_text (self->name));
  g_object_get (gtk_text_view_get_buffer (self->notes), "text", &naming->notes, NULL);
  g_strstrip (naming->notes);
  naming->adds_runs = button == self->add_runs;
  self->accepted (self->parent, naming);
  gtk_window_close (GTK_WINDOW (self));
}

void
fd_name_dialog_present (gpointer parent, FdNameQuestion question, FdNaming *naming,
                        void (*accepted) (gpointer parent, FdNaming *naming), GDestroyNotify discard)
{
  const char *const titles[] = { _ ("Save to Library"), _ ("Rename"), _ ("Notes") };
  FdNameDialog *self = g_object_new (FD_TYPE_NAME_DIALOG, "transient-for", gtk_widget_get_root (parent),
                                     "title", titles[question], NULL);

  self->parent = parent;
  self->naming = naming;
  self->accepted = accepted;
  self->discard = discard;
  gtk_editable_set_text (self->name, naming->name);
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->notes), naming->notes ? naming->notes : "", -1);
  gtk_widget_grab_focus (question == FD_ASK_FOR_NOTES ? GTK_WIDGET (self->notes) : GTK_WIDGET (self->name));

  /* Backwards, so that a long name shows its start. */
  if (question != FD_ASK_FOR_NOTES)
    gtk_editable_select_region (self->name, -1, 0);
  gtk_window_present (GTK_WINDOW (self));
}

static void
fd_name_dialog_finalize (GObject *object)
{
  g_clear_pointer (&FD_NAME_DIALOG (object)->naming, FD_NAME_DIALOG (object)->discard);

  G_OBJECT_CLASS (fd_name_dialog_parent_class)->finalize (object);
}

static void
fd_name_dialog_class_init (FdNameDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_name_dialog_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("library/fd-name-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdNameDialog, name);
  gtk_widget_class_bind_template_child (widget_class, FdNameDialog, notes);
  gtk_widget_class_bind_template_child (widget_class, FdNameDialog, remark);
  gtk_widget_class_bind_template_child (widget_class, FdNameDialog, accept);
  gtk_widget_class_bind_template_child (widget_class, FdNameDialog, add_runs);
  gtk_widget_class_bind_template_callback (widget_class, name_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, accept_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
fd_name_dialog_init (FdNameDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
