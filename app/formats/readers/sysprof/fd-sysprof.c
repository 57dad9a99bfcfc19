/* Sysprof's captures: a header, then frames that each begin with their length. The names of addresses come
 * last, so stacks are kept as addresses until the end. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/readers/sysprof/fd-sysprof-names.h"

#include <glib/gi18n.h>

/* Byte offsets in the file's header, in every frame, and in frames of each type. */
enum {
  HEADER_FLAGS = 5,
  HEADER_SIZE = 256,

  FRAME_PID = 4,
  FRAME_TIME = 8,
  FRAME_TYPE = 16,
  FRAME_BODY = 24,

  SAMPLE_TID = 28,
  SAMPLE_ADDRESSES = 32,
  MAP_END = 32,
  MAP_OFFSET = 40,
  MAP_PATH = 56,
  JITMAP_ENTRIES = 28,
  CHUNK_LENGTH = 26,
  CHUNK_PATH = 28,
  CHUNK_DATA = 284,
  ALLOCATION_SIZE = 32,
  ALLOCATION_TID = 40,
  ALLOCATION_COUNT = 44,
  ALLOCATION_ADDRESSES = 48,
};

typedef enum {
  TYPE_SAMPLE = 2,
  TYPE_MAP = 3,
  TYPE_PROCESS = 4,
  TYPE_FORK = 5,
  TYPE_JITMAP = 7,
  TYPE_FILE_CHUNK = 13,
  TYPE_ALLOCATION = 14,
} FrameType;

/* From here up a value is no address, but says whose addresses follow it. */
#define FIRST_MARKER ((guint64) -4095)
#define KERNEL_MARKER ((guint64) -128)

#define MAX_ADDRESSES (G_MAXUINT16 / sizeof (guint64))

typedef struct {
  guint64 address;
  guint32 pid;
  gboolean is_kernel;
} Address;

typedef struct {
  FdId stack, thread;
  gint64 time;
  gint64 bytes; /* 0 for a sample of the processor. */
} Sample;

typedef struct {
  FdBuilder *builder;
  gboolean is_big_endian;
  FdSysprofNames *names;

  GArray *addresses;
  FdIdMap addresses_by_hash;
  FdTrie stacks; /* Its keys are indexes into `addresses`. */
  GArray *samples;
} Sysprof;

static void
sysprof_clear (Sysprof *self)
{
  fd_sysprof_names_free (self->names);
  g_array_unref (self->addresses);
  fd_id_map_clear (&self->addresses_by_hash);
  fd_trie_clear (&self->stacks);
  g_array_unref (self->samples);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sysprof, sysprof_clear)

static guint64
number_at (const Sysprof *self, FdSpan frame, gsize offset, gsize size)
{
  return fd_sysprof_number (frame, offset, size, self->is_big_endian);
}

static guint32
pid_of (const Sysprof *self, FdSpan frame)
{
  return (guint32) number_at (self, frame, FRAME_PID, 4);
}

static FdId
intern_address (Sysprof *self, Address address)
{
  guint64 hash = fd_span_hash ((FdSpan){ (const char *) &address, sizeof address }, 0);
  FdId id = fd_id_map_lookup (&self->addresses_by_hash, hash);

  if (id == FD_NONE) {
    id = self->addresses->len;
    g_array_append_val (self->addresses, address);
    fd_id_map_insert (&self->addresses_by_hash, hash, id);
  }
  return id;
}

static FdId
read_stack (Sysprof *self, guint32 pid, FdSpan innermost_first, guint64 count)
{
  FdId frames[MAX_ADDRESSES];
  guint n_frames = 0;
  gboolean is_kernel = FALSE;
  FdId stack = FD_ROOT;

  for (guint64 i = 0; i < count; i++) {
    guint64 address = number_at (self, innermost_first, i * sizeof address, sizeof address);

    if (address >= FIRST_MARKER)
      is_kernel = address == KERNEL_MARKER;
    else
      frames[n_frames++] = intern_address (self, (Address){ address, pid, is_kernel });
  }
  while (n_frames > 0)
    stack = fd_trie_child (&self->stacks, stack, frames[--n_frames]);
  return stack;
}

static void
read_sample (Sysprof *self, FdSpan frame, gboolean is_allocation)
{
  FdSpan addresses = fd_span_skip (frame, is_allocation ? ALLOCATION_ADDRESSES : SAMPLE_ADDRESSES);
  guint64 count = number_at (self, frame, is_allocation ? ALLOCATION_COUNT : FRAME_BODY, 2);
  gint32 tid = (gint32) number_at (self, frame, is_allocation ? ALLOCATION_TID : SAMPLE_TID, 4);
  Sample sample = {
    .time = (gint64) number_at (self, frame, FRAME_TIME, 8),
    .bytes = is_allocation ? (gint64) number_at (self, frame, ALLOCATION_SIZE, 8) : 0,
  };

  if (count > addresses.length / sizeof (guint64)) {
    fd_builder_lose_samples (self->builder, 1);
  } else if (!is_allocation || sample.bytes > 0) {
    sample.stack = read_stack (self, pid_of (self, frame), addresses, count);
    sample.thread = fd_builder_thread (self->builder, (gint32) pid_of (self, frame), tid);
    g_array_append_val (self->samples, sample);
  }
}

/* After the path's NUL there may be "@" and a build id. */
static void
read_map (Sysprof *self, FdSpan frame)
{
  FdSpan stored_path = fd_bytes_text (frame, MAP_PATH);
  FdSpan after = fd_bytes_text (frame, MAP_PATH + stored_path.length + 1);
  g_autofree char *path = fd_span_to_string (stored_path);
  g_autofree char *build_id =
      fd_span_to_string (fd_span_has_prefix (after, "@") ? fd_span_skip (after, 1) : FD_NO_SPAN);
  FdMapping mapping = { path, build_id, number_at (self, frame, FRAME_BODY, 8),
                        number_at (self, frame, MAP_END, 8), number_at (self, frame, MAP_OFFSET, 8) };

  fd_sysprof_names_add_map (self->names, pid_of (self, frame), &mapping);
}

static void
read_process (Sysprof *self, FdSpan frame)
{
  FdSpan command = fd_bytes_text (frame, FRAME_BODY);
  g_autofree char *program = fd_span_to_string (fd_span_take_word (&command));

  fd_builder_name_process (self->builder, (gint32) pid_of (self, frame), fd_span (fd_path_tail (program)));
}

static void
read_jitmap (Sysprof *self, FdSpan frame)
{
  FdSpan rest = fd_span_skip (frame, JITMAP_ENTRIES);

  for (guint64 left = number_at (self, frame, FRAME_BODY, 4); left > 0 && rest.length > sizeof (guint64);
       left--) {
    guint64 token = number_at (self, rest, 0, sizeof token);

    rest = fd_span_skip (rest, sizeof token);
    fd_sysprof_names_add_token (self->names, token, fd_span_take_until (&rest, '\0'));
  }
}

static void
read_chunk (Sysprof *self, FdSpan frame)
{
  FdSpan data = fd_span_skip (frame, CHUNK_DATA);
  /* The flag is the first bit of a bit field, which big-endian compilers fill from the top. */
  gboolean is_last = (number_at (self, frame, FRAME_BODY, 1) & (self->is_big_endian ? 0x81 : 1)) != 0;

  data.length = MIN (data.length, number_at (self, frame, CHUNK_LENGTH, 2));
  fd_sysprof_names_add_chunk (self->names, fd_bytes_text (frame, CHUNK_PATH), data, is_last);
}

static void
read_frame (Sysprof *self, FdSpan frame)
{
  switch (number_at (self, frame, FRAME_TYPE, 1)) {
  case TYPE_SAMPLE:
    read_sample (self, frame, FALSE);
    break;
  case TYPE_ALLOCATION:
    read_sample (self, frame, TRUE);
    break;
  case TYPE_MAP:
    read_map (self, frame);
    break;
  case TYPE_PROCESS:
    read_process (self, frame);
    break;
  case TYPE_FORK:
    fd_sysprof_names_add_fork (self->names, pid_of (self, frame),
                               (guint32) number_at (self, frame, FRAME_BODY, 4));
    break;
  case TYPE_JITMAP:
    read_jitmap (self, frame);
    break;
  case TYPE_FILE_CHUNK:
    read_chunk (self, frame);
    break;
  default:
    break;
  }
}

static void
read_frames (Sysprof *self, FdInput *input)
{
  for (FdSpan frame; (frame = fd_input_peek (input, 2)).length > 0;) {
    guint64 length = number_at (self, frame, 0, 2);

    if (length < FRAME_BODY || !fd_input_take (input, length, &frame)) {
      fd_input_mark_cut_short (input);
      return;
    }
    read_frame (self, frame);
  }
}

/* The builder's stack for each of ours. */
static FdId *
add_stacks (Sysprof *self)
{
  g_autofree FdId *locations = g_new0 (FdId, self->addresses->len);

  fd_sysprof_names_complete (self->names);
  for (guint i = 0; i < self->addresses->len; i++) {
    const Address *at = &g_array_index (self->addresses, Address, i);

    locations[i] = fd_sysprof_names_locate (self->names, self->builder, at->pid, at->address, at->is_kernel);
  }
  return fd_builder_push_trie (self->builder, &self->stacks, locations);
}

static void
add_samples (Sysprof *self)
{
  FdBuilder *builder = self->builder;
  g_autofree FdId *stacks = add_stacks (self);
  FdId samples = FD_NONE;
  FdId allocated = FD_NONE;

  for (guint i = 0; i < self->samples->len; i++) {
    const Sample *sample = &g_array_index (self->samples, Sample, i);

    if (sample->bytes == 0 && samples == FD_NONE)
      samples = fd_builder_metric (builder, fd_span ("samples"), FD_UNIT_COUNT, FD_MEASURE_SAMPLED);
    if (sample->bytes > 0 && allocated == FD_NONE)
      allocated = fd_builder_metric (builder, fd_span ("allocated"), FD_UNIT_BYTES, FD_MEASURE_EXACT);
    fd_builder_add_weight (
        builder, fd_builder_add_sample (builder, stacks[sample->stack], sample->thread, sample->time),
        sample->bytes > 0 ? allocated : samples, (double) MAX (sample->bytes, 1));
  }
  if (samples != FD_NONE)
    fd_builder_set_default_metric (builder, samples);
}

static gboolean
read_sysprof (FdInput *input, FdBuilder *builder, GError **error)
{
  FdSpan header;

  if (!fd_input_take (input, HEADER_SIZE, &header))
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the file was cut short before anything that can be read"));

  gboolean is_big_endian = (header.data[HEADER_FLAGS] & 1) == 0;
  g_auto (Sysprof) self = {
    .builder = builder,
    .is_big_endian = is_big_endian,
    .names = fd_sysprof_names_new (input, is_big_endian),
    .addresses = g_array_new (FALSE, FALSE, sizeof (Address)),
    .samples = g_array_new (FALSE, FALSE, sizeof (Sample)),
  };

  fd_trie_init (&self.stacks);
  read_frames (&self, input);
  add_samples (&self);
  return TRUE;
}

static gboolean
probe_sysprof (FdSpan head)
{
  return fd_span_has_prefix (head, "\x5e\x97\xca\xfd") || fd_span_has_prefix (head, "\xfd\xca\x97\x5e");
}

const FdReader fd_sysprof_reader = {
  .id = "sysprof",
  .name = N_ ("Sysprof capture"),
  .version = 1,
  .probe = probe_sysprof,
  .read = read_sysprof,
};
