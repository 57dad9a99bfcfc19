#include "ui/record/fd-record-button.h"

struct _FdRecordButton {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdRecordButton, fd_record_button, FD_TYPE_PANEL)

static void
fd_record_button_class_init (FdRecordButtonClass *klass)
{
}

static void
fd_record_button_init (FdRecordButton *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
