#include "formats/readers/trace-event/fd-event.h"

FdEvent *
fd_event_new (FdBuilder *builder)
{
  FdEvent *self = g_new0 (FdEvent, 1);

  self->builder = builder;
  self->name = g_string_new (NULL);
  self->pid_text = g_string_new (NULL);
  self->tid_text = g_string_new (NULL);
  self->given_name = g_string_new (NULL);
  self->file = g_string_new (NULL);
  return self;
}

void
fd_event_free (FdEvent *self)
{
  g_string_free (self->name, TRUE);
  g_string_free (self->pid_text, TRUE);
  g_string_free (self->tid_text, TRUE);
  g_string_free (self->given_name, TRUE);
  g_string_free (self->file, TRUE);
  g_clear_pointer (&self->profile, fd_v8_profile_free);
  g_free (self);
}

static void
reset (FdEvent *self)
{
  self->phase = '\0';
  self->time = self->duration = self->thread_duration = FD_NO_TIME;
  self->pid = self->tid = self->id = self->line = 0;
  self->name->len = self->pid_text->len = self->tid_text->len = self->given_name->len = self->file->len = 0;
  g_clear_pointer (&self->profile, fd_v8_profile_free);
}

/* The arguments may come before the event's name, so they are read on the chance that they are needed. */
static void
read_data (FdEvent *self, FdJson *json)
{
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (!fd_json_key_is (json, "cpuProfile") && !fd_json_key_is (json, "timeDeltas") &&
        !fd_json_key_is (json, "startTime"))
      continue;
    if (self->profile == NULL)
      self->profile = fd_v8_profile_new (self->builder);
    fd_v8_profile_read_member (self->profile, json);
  }
}

static void
read_arguments (FdEvent *self, FdJson *json)
{
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "name"))
      fd_json_copy_text (json, self->given_name);
    else if (fd_json_key_is (json, "filename"))
      fd_json_copy_text (json, self->file);
    else if (fd_json_key_is (json, "line"))
      self->line = fd_json_integer (json, 0);
    else if (fd_json_key_is (json, "data"))
      read_data (self, json);
  }
}

static gint64
read_owner (const FdJson *json, GString *text)
{
  gint64 id = fd_json_id (fd_json_text (json));

  if (id < 0)
    fd_json_copy_text (json, text);
  return id;
}

static void
read_member (FdEvent *self, FdJson *json)
{
  if (fd_json_key_is (json, "name"))
    fd_json_copy_text (json, self->name);
  else if (fd_json_key_is (json, "ph") && fd_json_text (json).length == 1)
    self->phase = fd_json_text (json).data[0];
  else if (fd_json_key_is (json, "ts"))
    self->time = fd_json_time (json, FD_NS_PER_US);
  else if (fd_json_key_is (json, "pid"))
    self->pid = read_owner (json, self->pid_text);
  else if (fd_json_key_is (json, "tid"))
    self->tid = read_owner (json, self->tid_text);
  else if (fd_json_key_is (json, "dur"))
    self->duration = fd_json_time (json, FD_NS_PER_US);
  else if (fd_json_key_is (json, "tdur"))
    self->thread_duration = fd_json_time (json, FD_NS_PER_US);
  else if (fd_json_key_is (json, "id"))
    self->id = fd_json_id (fd_json_text (json));
  else if (fd_json_key_is (json, "id2"))
    for (FdJsonCursor scope = fd_json_members (json); fd_json_next (&scope);)
      self->id = fd_json_id (fd_json_text (json));
  else if (fd_json_key_is (json, "args"))
    read_arguments (self, json);
}

gboolean
fd_event_read (FdEvent *self, FdJson *json)
{
  reset (self);
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);)
    read_member (self, json);
  return !fd_json_is_used_up (json);
}
