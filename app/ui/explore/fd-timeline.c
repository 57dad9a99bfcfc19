#include "ui/explore/fd-timeline.h"

struct _FdTimeline {
  FdPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (FdTimeline, fd_timeline, FD_TYPE_PANEL)

static void
fd_timeline_class_init (FdTimelineClass *klass)
{
}

static void
fd_timeline_init (FdTimeline *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
