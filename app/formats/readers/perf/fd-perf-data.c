/* Linux's perf.data. This file puts its records in time order, and follows its processes through them. */

#include "formats/fd-reader.h"
#include "formats/readers/perf/fd-perf-samples.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

/* Records wait until there are this many bytes of them, so that there is enough to share among threads. */
#define BATCH_SIZE (2 * FD_MIB)

/* A file may have no rounds. Past this, the older half of its records is taken to have nothing before it. */
#define MOST_QUEUED (256 * FD_MIB)

/* Small samples take more room once they are parsed. */
#define MOST_PENDING 4096

/* clang-format off */
enum { FEATURE_BUILD_IDS = 2, FEATURE_FOLDER = 24 };
enum { RECORD_BUILD_ID = 67, RECORD_END_OF_ROUND, RECORD_AUX_TRACE_INFO = 70 };
enum { NAME_TID_AT = 4, NAME_AT = 8, FORK_PARENT_PID_AT = 4, FORK_TID_AT = 8, FORK_PARENT_TID_AT = 12, LOST_COUNT_AT = 8 };
/* clang-format on */

typedef struct {
  guint64 time;
  guint32 offset, size; /* Of its body, in the queue's bytes. */
  guint16 type, flags;
} Queued;

typedef struct {
  FdAddressSpace *maps;
  guint64 version;
  guint64 last_batch; /* The last in which a sample referred to its maps. */
  gboolean has_jit_dump;
} Process;

typedef struct {
  const char *name; /* Or NULL. */
  FdId thread;      /* FD_NONE until a sample needs it, and again after a new name. */
} Task;

typedef struct {
  FdBuilder *builder;
  FdPerfFile *file;
  FdPerfCode *code;
  FdPerfSamples *samples;

  /* perf empties one processor's buffer after another, in rounds. No record is older than the latest of the
   * round before last. One more is allowed for, because compressed records trail the end of their round. */
  GArray *queue;
  GByteArray *bytes, *spare_bytes;
  guint64 latest[3]; /* Up to now, and up to the end of each of the last rounds. */
  gsize size_to_reach;

  GArray *processes, *tasks;
  FdIdMap processes_by_pid, tasks_by_ids;
  GStringChunk *names;
  GPtrArray *old_maps; /* Those that samples of this batch still refer to. */
  guint64 batch, version;
  guint n_pending;
  guint64 n_lost_records, n_lost_samples;
} Recording;

static void
recording_clear (Recording *self)
{
  for (guint i = 0; i < self->processes->len; i++)
    fd_address_space_free (g_array_index (self->processes, Process, i).maps);
  g_array_unref (self->queue);
  g_byte_array_unref (self->bytes);
  g_byte_array_unref (self->spare_bytes);
  g_array_unref (self->processes);
  g_array_unref (self->tasks);
  fd_id_map_clear (&self->processes_by_pid);
  fd_id_map_clear (&self->tasks_by_ids);
  g_string_chunk_free (self->names);
  g_ptr_array_unref (self->old_maps);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Recording, recording_clear)

/* Processes. A pointer to one, or to a task, lasts until the next is asked for. */

static Process *
process_of (Recording *self, guint32 pid)
{
  FdId index = fd_id_map_lookup (&self->processes_by_pid, pid);

  if (index == FD_NONE) {
    fd_id_map_insert (&self->processes_by_pid, pid, index = self->processes->len);
    g_array_append_vals (self->processes, &(Process){ .maps = fd_address_space_new () }, 1);
  }
  return &g_array_index (self->processes, Process, index);
}

static Task *
task_of (Recording *self, guint32 pid, guint32 tid)
{
  FdId index = fd_id_map_lookup (&self->tasks_by_ids, fd_id_pair (pid, tid));

  if (index == FD_NONE) {
    fd_id_map_insert (&self->tasks_by_ids, fd_id_pair (pid, tid), index = self->tasks->len);
    g_array_append_vals (self->tasks, &(Task){ tid == 0 ? "swapper" : NULL, FD_NONE }, 1);
  }
  return &g_array_index (self->tasks, Task, index);
}

/* Takes `maps`. */
static void
replace_maps (Recording *self, Process *process, FdAddressSpace *maps)
{
  if (process->last_batch == self->batch)
    g_ptr_array_add (self->old_maps, process->maps);
  else
    fd_address_space_free (process->maps);
  *process = (Process){ maps, ++self->version, .has_jit_dump = process->has_jit_dump };
}

static void
read_map (Recording *self, const FdPerfRecord *record)
{
  FdPerfMap recorded = fd_perf_parse_map (record);
  guint mode = record->flags & PERF_RECORD_MISC_CPUMODE_MASK;
  gboolean has_own_clock =
      fd_perf_file_get_n_events (self->file) > 0 && fd_perf_file_get_event (self->file, 0)->has_own_clock;

  if (mode == PERF_RECORD_MISC_KERNEL)
    fd_perf_code_add_kernel_map (self->code, &recorded);
  if ((mode != PERF_RECORD_MISC_USER && mode != PERF_RECORD_MISC_CPUMODE_UNKNOWN) ||
      (record->flags & PERF_RECORD_MISC_MMAP_DATA))
    return;

  Process *process = process_of (self, recorded.pid);
  FdMap map = fd_perf_code_add_map (self->code, &recorded);

  process->has_jit_dump |= fd_perf_code_add_jit_dump (self->code, &recorded, has_own_clock);
  replace_maps (self, process, fd_address_space_fork (process->maps));
  fd_address_space_add (process->maps, &map);
}

static guint32
id_at (const FdPerfRecord *record, gsize offset)
{
  return (guint32) fd_bytes_number (record->body, offset, 4);
}

static void
read_name (Recording *self, const FdPerfRecord *record)
{
  g_autofree char *name = fd_span_to_string (fd_bytes_text (record->body, NAME_AT));

  *task_of (self, id_at (record, 0), id_at (record, NAME_TID_AT)) =
      (Task){ g_string_chunk_insert_const (self->names, name), FD_NONE };
  if (record->flags & PERF_RECORD_MISC_COMM_EXEC)
    replace_maps (self, process_of (self, id_at (record, 0)), fd_address_space_new ());
}

/* perf makes up a fork for each process that was running already, and lists its maps itself. */
static void
read_fork (Recording *self, const FdPerfRecord *record)
{
  guint32 pid = id_at (record, 0);
  guint32 parent = id_at (record, FORK_PARENT_PID_AT);
  const char *name = task_of (self, parent, id_at (record, FORK_PARENT_TID_AT))->name;

  *task_of (self, pid, id_at (record, FORK_TID_AT)) = (Task){ name, FD_NONE };
  if (pid != parent && !(record->flags & PERF_RECORD_MISC_FORK_EXEC)) {
    FdAddressSpace *maps = fd_address_space_fork (process_of (self, parent)->maps);

    replace_maps (self, process_of (self, pid), maps);
  }
}

static gboolean
end_batch (Recording *self, GError **error)
{
  gboolean succeeded = fd_perf_samples_flush (self->samples, error);

  g_ptr_array_set_size (self->old_maps, 0);
  self->batch++;
  self->n_pending = 0;
  return succeeded;
}

static gboolean
read_sample (Recording *self, const FdPerfRecord *record, GError **error)
{
  FdPerfSample sample;

  if (!fd_perf_file_parse_sample (self->file, record, &sample)) {
    fd_builder_lose_samples (self->builder, 1);
    return TRUE;
  }

  Process *process = process_of (self, sample.pid);
  Task *task = task_of (self, sample.pid, sample.tid);

  if (task->thread == FD_NONE)
    task->thread = fd_builder_named_thread (self->builder, (gint32) sample.pid, (gint32) sample.tid,
                                            fd_span (task->name));
  process->last_batch = self->batch;

  /* A jitdump changes what an address means at any time. */
  return fd_perf_samples_add (self->samples, &sample, task->thread, process->maps,
                              process->has_jit_dump ? ++self->version : process->version, error) &&
         (++self->n_pending < MOST_PENDING || end_batch (self, error));
}

static gboolean
apply_record (Recording *self, const FdPerfRecord *record, GError **error)
{
  if (record->type == PERF_RECORD_SAMPLE)
    return read_sample (self, record, error);
  if (record->type == PERF_RECORD_COMM)
    read_name (self, record);
  else if (record->type == PERF_RECORD_FORK)
    read_fork (self, record);
  else
    read_map (self, record);
  return TRUE;
}

/* Time order */

static int
compare_times (gconstpointer a, gconstpointer b)
{
  const Queued *first = a;
  const Queued *second = b;

  return (first->time > second->time) - (first->time < second->time);
}

static void
forget_first_records (Recording *self, guint count)
{
  GByteArray *old = self->bytes;

  self->bytes = g_byte_array_set_size (self->spare_bytes, 0);
  self->spare_bytes = old;
  g_array_remove_range (self->queue, 0, count);
  for (guint i = 0; i < self->queue->len; i++) {
    Queued *queued = &g_array_index (self->queue, Queued, i);

    g_byte_array_append (self->bytes, old->data + queued->offset, queued->size);
    queued->offset = self->bytes->len - queued->size;
  }
  self->size_to_reach = self->bytes->len + MAX (self->bytes->len, BATCH_SIZE);
}

/* Applies the records up to that time, and at least the first `least_size` bytes of them. */
static gboolean
apply_queue (Recording *self, guint64 time, gsize least_size, GError **error)
{
  guint n = 0;

  g_array_sort (self->queue, compare_times);
  for (gsize size = 0; n < self->queue->len; n++) {
    const Queued *queued = &g_array_index (self->queue, Queued, n);
    FdPerfRecord record = { queued->type,
                            queued->flags,
                            { (const char *) self->bytes->data + queued->offset, queued->size } };

    if (queued->time > time && size >= least_size)
      break;
    if (!apply_record (self, &record, error))
      return FALSE;
    size += queued->size;
  }
  if (!end_batch (self, error))
    return FALSE;
  forget_first_records (self, n);
  return TRUE;
}

static gboolean
queue_record (Recording *self, const FdPerfRecord *record, GError **error)
{
  Queued queued = { fd_perf_file_get_time (self->file, record), self->bytes->len,
                    (guint32) record->body.length, (guint16) record->type, record->flags };

  self->latest[0] = MAX (self->latest[0], queued.time);
  g_array_append_val (self->queue, queued);
  g_byte_array_append (self->bytes, (const guint8 *) record->body.data, queued.size);
  return self->bytes->len < MOST_QUEUED || apply_queue (self, 0, MOST_QUEUED / 2, error);
}

static gboolean
end_round (Recording *self, GError **error)
{
  guint64 settled = self->latest[2];

  self->latest[2] = self->latest[1];
  self->latest[1] = self->latest[0];
  return self->bytes->len < self->size_to_reach || apply_queue (self, settled, 0, error);
}

static gboolean
read_record (const FdPerfRecord *record, gpointer data, GError **error)
{
  Recording *self = data;

  switch (record->type) {
  case PERF_RECORD_SAMPLE:
  case PERF_RECORD_MMAP:
  case PERF_RECORD_MMAP2:
  case PERF_RECORD_COMM:
  case PERF_RECORD_FORK:
    if (record->body.length >= 8)
      return queue_record (self, record, error);
    fd_builder_lose_samples (self->builder, 1);
    return TRUE;
  case RECORD_END_OF_ROUND:
    return end_round (self, error);
  case RECORD_AUX_TRACE_INFO:
    return fd_perf_refuse (_ ("a hardware trace"), error);
  case RECORD_BUILD_ID:
    fd_perf_code_add_build_id (self->code, record);
    return TRUE;
  case PERF_RECORD_LOST:
    self->n_lost_records += fd_bytes_number (record->body, LOST_COUNT_AT, 8);
    return TRUE;
  case PERF_RECORD_LOST_SAMPLES:
    self->n_lost_samples += fd_bytes_number (record->body, 0, 8);
    return TRUE;
  default:
    return TRUE;
  }
}

static gboolean
read_records (FdPerfFile *file, FdBuilder *builder, GError **error)
{
  g_autoptr (FdPerfCode) code = fd_perf_code_new (builder);
  g_autoptr (FdPerfSamples) samples = fd_perf_samples_new (builder, file, code);
  g_auto (Recording) self = {
    builder,
    file,
    code,
    samples,
    .queue = g_array_new (FALSE, FALSE, sizeof (Queued)),
    .bytes = g_byte_array_new (),
    .spare_bytes = g_byte_array_new (),
    .size_to_reach = BATCH_SIZE,
    .processes = g_array_new (FALSE, FALSE, sizeof (Process)),
    .tasks = g_array_new (FALSE, FALSE, sizeof (Task)),
    .names = g_string_chunk_new (1024),
    .old_maps = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_address_space_free),
    .batch = 1,
  };
  FdSpan build_ids = fd_perf_file_get_feature (file, FEATURE_BUILD_IDS);

  for (FdPerfRecord record; (record = fd_perf_take_build_id (&build_ids)).body.length > 0;)
    fd_perf_code_add_build_id (code, &record);
  if (!fd_perf_file_read (file, read_record, &self, error) || !apply_queue (&self, G_MAXUINT64, 0, error))
    return FALSE;

  /* A newer perf tells of the same losses again at the end. */
  fd_builder_lose_samples (builder, MAX (self.n_lost_records, self.n_lost_samples));
  fd_perf_samples_finish (samples);
  return TRUE;
}

static gboolean
read_perf_data (FdInput *input, FdBuilder *builder, GError **error)
{
  FdSpan head = fd_input_peek (input, FD_PROBE_SIZE);

  if (!fd_span_has_prefix (head, "PERFILE2"))
    return fd_perf_refuse (_ ("big-endian numbers"), error);
  if (fd_perf_head_has_feature (head, FEATURE_FOLDER))
    return fd_perf_refuse (_ ("its samples in other files (--threads)"), error);

  g_autoptr (FdPerfFile) file = fd_perf_file_open (input, error);
  return file && read_records (file, builder, error);
}

static gboolean
probe_perf_data (FdSpan head)
{
  return fd_span_has_prefix (head, "PERFILE2") || fd_span_has_prefix (head, "2ELIFREP");
}

const FdReader fd_perf_data_reader = {
  .id = "perf-data",
  .name = N_ ("perf recording"),
  .version = 4,
  .probe = probe_perf_data,
  .read = read_perf_data,
  .reads_binaries = TRUE,
};
