#include "cli/fd-progress-line.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define PROGRESS_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)
#define ERASE_LINE "\r\033[K"

struct FdProgressLine {
  FdProgress *progress;
  GAsyncQueue *stop;
  GThread *thread;
};

static gpointer
show_progress (gpointer data)
{
  FdProgressLine *self = data;
  gboolean is_shown = FALSE;

  for (; !g_async_queue_timeout_pop (self->stop, PROGRESS_INTERVAL); is_shown = TRUE) {
    double fraction = fd_progress_get_fraction (self->progress);

    g_printerr (ERASE_LINE "%s", _ ("Reading…"));
    if (fraction >= 0)
      g_printerr (" %.0f%%", 100 * fraction);
  }
  if (is_shown)
    g_printerr (ERASE_LINE);
  return NULL;
}

FdProgressLine *
fd_progress_line_show (FdProgress *progress)
{
  if (!isatty (STDERR_FILENO))
    return NULL;

  FdProgressLine *self = g_new (FdProgressLine, 1);
  self->progress = progress;
  self->stop = g_async_queue_new ();
  self->thread = g_thread_new ("fd-progress", show_progress, self);
  return self;
}

void
fd_progress_line_hide (FdProgressLine *self)
{
  g_async_queue_push (self->stop, self);
  g_thread_join (self->thread);
  g_async_queue_unref (self->stop);
  g_free (self);
}
