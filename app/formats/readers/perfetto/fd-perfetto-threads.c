/* Which threads and processes there are, and their names. */

#include "formats/readers/perfetto/fd-perfetto-private.h"

/* clang-format off */
enum { TREE_PROCESS = 1, TREE_THREAD };
enum { TREE_PROCESS_PID = 1, TREE_PROCESS_COMMAND = 3 };
enum { TREE_THREAD_TID = 1, TREE_THREAD_NAME, TREE_THREAD_PID };
enum { PROCESS_PID = 1, PROCESS_NAME = 6 };
enum { THREAD_PID = 1, THREAD_TID, THREAD_NAME = 5, THREAD_REFERENCE_TIME };
/* clang-format on */

static guint32
find_id (FdSpan message, guint32 number)
{
  return (guint32) fd_protobuf_find (message, number).value;
}

static FdId
describe_thread (FdPerfetto *self, guint32 pid, guint32 tid, FdSpan name)
{
  FdId thread = fd_builder_thread (self->builder, pid, tid);

  fd_id_map_insert (&self->threads_by_tid, tid, thread);
  if (name.length > 0)
    fd_builder_name_thread (self->builder, thread, name);
  return thread;
}

/* A main thread may be listed only as its process. */
static void
read_tree_process (FdPerfetto *self, FdSpan message)
{
  guint32 pid = find_id (message, TREE_PROCESS_PID);
  FdId thread = describe_thread (self, pid, pid, FD_NO_SPAN);
  FdProtobuf program = fd_protobuf (message);

  if (!fd_protobuf_next_numbered (&program, TREE_PROCESS_COMMAND))
    return;

  const FdThread *known = &fd_builder_peek (self->builder)->threads[thread];
  fd_builder_name_process (self->builder, pid, program.bytes);
  if (*known->name == '\0')
    fd_builder_name_thread (self->builder, thread, program.bytes);
}

void
fd_perfetto_read_process_tree (FdPerfetto *self, FdSpan message)
{
  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    if (field.number == TREE_PROCESS)
      read_tree_process (self, field.bytes);
    else if (field.number == TREE_THREAD)
      describe_thread (self, find_id (field.bytes, TREE_THREAD_PID), find_id (field.bytes, TREE_THREAD_TID),
                       fd_protobuf_find (field.bytes, TREE_THREAD_NAME).bytes);
  }
}

void
fd_perfetto_read_process_descriptor (FdPerfetto *self, FdSpan message)
{
  FdSpan name = fd_protobuf_find (message, PROCESS_NAME).bytes;

  if (name.length > 0)
    fd_builder_name_process (self->builder, find_id (message, PROCESS_PID), name);
}

void
fd_perfetto_read_thread_descriptor (FdPerfetto *self, FdSpan message)
{
  guint64 reference_time = fd_protobuf_find (message, THREAD_REFERENCE_TIME).value;

  self->sequence->thread =
      describe_thread (self, find_id (message, THREAD_PID), find_id (message, THREAD_TID),
                       fd_protobuf_find (message, THREAD_NAME).bytes);
  if (reference_time != 0)
    self->sequence->thread_time = reference_time;
}

gint64
fd_perfetto_microseconds (FdPerfetto *self, guint64 microseconds)
{
  return fd_perfetto_clocks_convert (self->clocks, 0, FD_PERFETTO_MONOTONIC, microseconds * FD_NS_PER_US);
}
