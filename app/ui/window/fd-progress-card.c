/* How far the session's work has got, with Cancel. It stays away while the wait is short. */

#include "ui/window/fd-progress-card.h"

#include <glib/gi18n.h>

#define TICK_MS 50
#define TICKS_BEFORE_SHOWING 5

struct _FdProgressCard {
  FdPanel parent_instance;

  GtkLabel *title;
  GtkProgressBar *bar;
  guint timer;
  guint n_ticks;
};

G_DEFINE_FINAL_TYPE (FdProgressCard, fd_progress_card, FD_TYPE_PANEL)

static gboolean
tick_cb (gpointer data)
{
  FdProgressCard *self = data;
  FdProgress *progress = fd_session_get_progress (fd_panel_get_session (self));
  double fraction = progress ? fd_progress_get_fraction (progress) : 1;

  gtk_label_set_text (self->title, fraction < 1 ? _ ("Reading…") : _ ("Analyzing…"));
  if (fraction >= 0 && fraction < 1)
    gtk_progress_bar_set_fraction (self->bar, fraction);
  else
    gtk_progress_bar_pulse (self->bar);
  gtk_widget_set_visible (GTK_WIDGET (self), ++self->n_ticks >= TICKS_BEFORE_SHOWING);
  return G_SOURCE_CONTINUE;
}

static void
fd_progress_card_status_changed (FdPanel *panel)
{
  FdProgressCard *self = FD_PROGRESS_CARD (panel);

  g_clear_handle_id (&self->timer, g_source_remove);
  self->n_ticks = 0;
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  if (fd_session_is_busy (fd_panel_get_session (self)))
    self->timer = g_timeout_add (TICK_MS, tick_cb, self);
}

static void
fd_progress_card_dispose (GObject *object)
{
  g_clear_handle_id (&FD_PROGRESS_CARD (object)->timer, g_source_remove);

  G_OBJECT_CLASS (fd_progress_card_parent_class)->dispose (object);
}

static void
fd_progress_card_class_init (FdProgressCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_progress_card_dispose;
  FD_PANEL_CLASS (klass)->status_changed = fd_progress_card_status_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-progress-card.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdProgressCard, title);
  gtk_widget_class_bind_template_child (widget_class, FdProgressCard, bar);
}

static void
fd_progress_card_init (FdProgressCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
