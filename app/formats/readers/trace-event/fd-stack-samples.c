#include "formats/readers/trace-event/fd-stack-samples.h"

#include "formats/readers/v8/fd-ticks.h"

struct FdStackSamples {
  FdBuilder *builder;
  FdFrameTree *tree;
  GPtrArray *ticks; /* An array of FdTick for each of the builder's threads. */
};

FdStackSamples *
fd_stack_samples_new (FdBuilder *builder)
{
  FdStackSamples self = { builder, fd_frame_tree_new (builder),
                          g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref) };

  return g_memdup2 (&self, sizeof self);
}

void
fd_stack_samples_free (FdStackSamples *self)
{
  fd_frame_tree_free (self->tree);
  g_ptr_array_unref (self->ticks);
  g_free (self);
}

static void
read_frame (FdStackSamples *self, FdJson *json, GString *name)
{
  gint64 id = fd_json_id (json->at->key);
  FdFunctionInfo info = { .kind = FD_FUNCTION_NATIVE };

  g_string_truncate (name, 0);
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "name"))
      fd_json_copy_text (json, name);
    else if (fd_json_key_is (json, "parent") && fd_json_text (json).length > 0)
      fd_frame_tree_link (self->tree, id, fd_json_id (fd_json_text (json)));
    else if (fd_json_key_is (json, "category") && fd_span_is (fd_json_text (json), "JavaScript"))
      info.kind = FD_FUNCTION_SCRIPT;
  }
  info.name = fd_span (name->str);
  fd_frame_tree_add (self->tree, id, fd_builder_frame (self->builder, &info, 0));
}

void
fd_stack_samples_read_frames (FdStackSamples *self, FdJson *json)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (FdJsonCursor frame = fd_json_members (json); fd_json_next (&frame);)
    read_frame (self, json, name);
}

static void
read_sample (FdStackSamples *self, FdJson *json)
{
  FdTick tick = { FD_NO_TIME, 0 };
  gint64 pid = 0;
  gint64 tid = 0;

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "ts"))
      tick.time = fd_json_time (json, FD_NS_PER_US);
    else if (fd_json_key_is (json, "sf"))
      tick.node = fd_json_id (fd_json_text (json));
    else if (fd_json_key_is (json, "pid"))
      pid = fd_json_id (fd_json_text (json));
    else if (fd_json_key_is (json, "tid"))
      tid = fd_json_id (fd_json_text (json));
  }
  if (tick.time == FD_NO_TIME || fd_json_is_used_up (json))
    return;

  FdId thread = fd_builder_thread (self->builder, pid, tid);
  while (self->ticks->len <= thread)
    g_ptr_array_add (self->ticks, g_array_new (FALSE, FALSE, sizeof (FdTick)));
  g_array_append_val (g_ptr_array_index (self->ticks, thread), tick);
}

void
fd_stack_samples_read_samples (FdStackSamples *self, FdJson *json)
{
  for (FdJsonCursor sample = fd_json_elements (json); fd_json_next (&sample);)
    read_sample (self, json);
}

void
fd_stack_samples_add (FdStackSamples *self)
{
  for (FdId thread = 0; thread < self->ticks->len; thread++)
    fd_ticks_add (g_ptr_array_index (self->ticks, thread), G_MININT64, self->tree, self->builder, thread);
}
