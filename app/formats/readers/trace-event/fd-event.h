#pragma once

#include "formats/readers/v8/fd-v8-profile.h"

/* What we use of one trace event. It is filled again for each, so that none costs an allocation. */
typedef struct {
  FdBuilder *builder;

  char phase;
  GString *name;
  gint64 time, duration, thread_duration; /* Nanoseconds, or FD_NO_TIME. */
  gint64 pid, tid, id;
  GString *pid_text, *tid_text; /* Empty where the id is a number. */

  /* From its arguments. */
  GString *given_name;
  GString *file;
  gint64 line;
  FdV8Profile *profile; /* Or NULL. It may be stolen. */
} FdEvent;

FdEvent *fd_event_new (FdBuilder *builder);
void fd_event_free (FdEvent *self);

/* Reads the object at hand. Returns FALSE if it was cut short. */
gboolean fd_event_read (FdEvent *self, FdJson *json);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdEvent, fd_event_free)
