/* What an empty window says. */

#include "ui/window/fd-welcome.h"

struct _FdWelcome {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdWelcome, fd_welcome, FD_TYPE_PANEL)

/* The first traces' progress has the page to itself. */
static void
fd_welcome_status_changed (FdPanel *self)
{
  gboolean is_idle = !fd_session_is_busy (fd_panel_get_session (self));

  gtk_widget_set_opacity (GTK_WIDGET (self), is_idle);
  gtk_widget_set_can_target (GTK_WIDGET (self), is_idle);
}

static void
fd_welcome_class_init (FdWelcomeClass *klass)
{
  FD_PANEL_CLASS (klass)->status_changed = fd_welcome_status_changed;
  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (klass),
                                               FD_RESOURCE ("window/fd-welcome.ui"));
}

static void
fd_welcome_init (FdWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
