/* The button that opens the Record dialog. */

#include "ui/record/fd-record-button.h"

#include "ui/record/fd-record-dialog.h"

#include <glib/gi18n.h>

struct _FdRecordButton {
  FdPanel parent_instance;

  FdRecordDialog *dialog; /* Made when it is first asked for. */
};

G_DEFINE_FINAL_TYPE (FdRecordButton, fd_record_button, FD_TYPE_PANEL)

static void
show_cb (GSimpleAction *action, GVariant *side, gpointer data)
{
  FdRecordButton *self = data;

  if (self->dialog == NULL)
    g_set_weak_pointer (&self->dialog, fd_record_dialog_new (GTK_WINDOW (gtk_widget_get_root (data))));
  fd_record_dialog_present (self->dialog, fd_panel_get_session (self),
                            side ? MIN (g_variant_get_uint32 (side), FD_N_SIDES) : FD_N_SIDES);
}

static void
adapt_to_width (AdwBin *self)
{
  GtkButton *button = GTK_BUTTON (adw_bin_get_child (self));

  if (fd_panel_is_narrow (self))
    gtk_button_set_icon_name (button, "media-record-symbolic");
  else
    gtk_button_set_label (button, _ ("_Record"));
}

static void
fd_record_button_root (GtkWidget *widget)
{
  static const GActionEntry entries[] = { { .name = "show", .activate = show_cb },
                                          { .name = "side", .activate = show_cb, .parameter_type = "u" } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  GTK_WIDGET_CLASS (fd_record_button_parent_class)->root (widget);

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), widget);
  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (widget)), "record",
                                  G_ACTION_GROUP (actions));
}

static void
fd_record_button_dispose (GObject *object)
{
  FdRecordButton *self = FD_RECORD_BUTTON (object);
  GtkWindow *dialog = GTK_WINDOW (self->dialog);

  g_clear_weak_pointer (&self->dialog);
  if (dialog)
    gtk_window_destroy (dialog);

  G_OBJECT_CLASS (fd_record_button_parent_class)->dispose (object);
}

static void
fd_record_button_class_init (FdRecordButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_record_button_dispose;
  widget_class->root = fd_record_button_root;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("record/fd-record-button.ui"));
  gtk_widget_class_bind_template_callback (widget_class, adapt_to_width);
}

static void
fd_record_button_init (FdRecordButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  adapt_to_width (ADW_BIN (self));
}
