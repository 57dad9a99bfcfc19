#include "ui/findings/fd-verdict.h"

struct _FdVerdict {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdVerdict, fd_verdict, FD_TYPE_PANEL)

static void
fd_verdict_class_init (FdVerdictClass *klass)
{
}

static void
fd_verdict_init (FdVerdict *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
