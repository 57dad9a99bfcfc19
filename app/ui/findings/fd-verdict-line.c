#include "ui/findings/fd-verdict-line.h"

struct _FdVerdictLine {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdVerdictLine, fd_verdict_line, FD_TYPE_PANEL)

static void
fd_verdict_line_class_init (FdVerdictLineClass *klass)
{
}

static void
fd_verdict_line_init (FdVerdictLine *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
