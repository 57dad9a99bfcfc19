/* Sysprof's captures: a header, then frames that each begin with their length. The names of addresses come
 * last, so stacks are kept as addresses until the end. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/input/fd-wrappers.h"
#include "formats/readers/common/fd-address-space.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/symbols/fd-range-table.h"
#include "model/fd-limits.h"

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

  /* In a record of the embedded file "__symbols__". */
  SYMBOL_END = 8,
  SYMBOL_PID = 16,
  SYMBOL_NAME = 20,
  SYMBOL_SIZE = 32,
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

/* Process ids are used again, so a damaged or long capture can make a process its own ancestor. */
#define MAX_ANCESTORS 16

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
  FdInput *input;
  gboolean is_big_endian;

  GHashTable *maps;       /* By pid. Each map's file is an FdMapping. */
  GHashTable *symbols;    /* The same, but each map's file is a name. */
  GArray *kernel_symbols; /* A range table of names. */
  GPtrArray *blocks;      /* Owns all of those, and the names of tokens. */
  FdIdMap tokens, parents;
  GString *symbols_file, *kallsyms_file; /* The chunks so far. */

  GArray *addresses;
  FdIdMap addresses_by_hash;
  FdTrie stacks; /* Its keys are indexes into `addresses`. */
  GArray *samples;
} Sysprof;

static void
sysprof_clear (Sysprof *self)
{
  g_hash_table_unref (self->maps);
  g_hash_table_unref (self->symbols);
  g_array_unref (self->kernel_symbols);
  g_ptr_array_unref (self->blocks);
  fd_id_map_clear (&self->tokens);
  fd_id_map_clear (&self->parents);
  g_string_free (self->symbols_file, TRUE);
  g_string_free (self->kallsyms_file, TRUE);
  g_array_unref (self->addresses);
  fd_id_map_clear (&self->addresses_by_hash);
  fd_trie_clear (&self->stacks);
  g_array_unref (self->samples);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sysprof, sysprof_clear)

static guint64
number_at (const Sysprof *self, FdSpan frame, gsize offset, gsize size)
{
  guint64 number = fd_bytes_number (frame, offset, size);

  return self->is_big_endian ? GUINT64_SWAP_LE_BE (number) >> (8 * (sizeof number - size)) : number;
}

/* A copy, with a NUL after it. */
static char *
keep (Sysprof *self, FdSpan bytes)
{
  g_ptr_array_add (self->blocks, g_string_free (g_string_new_len (bytes.data, (gssize) bytes.length), FALSE));
  return self->blocks->pdata[self->blocks->len - 1];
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
  FdSpan path = fd_bytes_text (frame, MAP_PATH);
  FdSpan after = fd_bytes_text (frame, MAP_PATH + path.length + 1);
  FdMapping mapping = { keep (self, path),
                        fd_span_has_prefix (after, "@") ? keep (self, fd_span_skip (after, 1)) : "",
                        number_at (self, frame, FRAME_BODY, 8), number_at (self, frame, MAP_END, 8),
                        number_at (self, frame, MAP_OFFSET, 8) };
  FdMap map = { mapping.start, mapping.end, .file = g_memdup2 (&mapping, sizeof mapping) };

  g_ptr_array_add (self->blocks, map.file);
  fd_address_space_add (fd_address_space_of (self->maps, pid_of (self, frame)), &map);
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
    fd_id_map_insert (&self->tokens, token, self->blocks->len);
    keep (self, fd_span_take_until (&rest, '\0'));
  }
}

/* Older versions count a range's end as part of it and newer ones do not; taking it in serves both. */
static void
read_symbols (Sysprof *self, FdInput *input)
{
  FdSpan file = fd_input_peek (input, FD_MAX_RECORD);
  char *strings = keep (self, file);
  g_autoptr (GArray) symbols = fd_range_table_new ();

  for (gsize at = 0; at + SYMBOL_SIZE <= file.length; at += SYMBOL_SIZE) {
    guint64 start = number_at (self, file, at, 8);
    guint64 last = number_at (self, file, at + SYMBOL_END, 8);

    if (start == 0 && last == 0 && number_at (self, file, at + SYMBOL_NAME, 4) == 0)
      break;
    fd_range_table_add (symbols, start, MAX (last, last + 1), strings + at);
  }

  /* In this order, a symbol takes its first address from one that ends there. */
  fd_range_table_sort (symbols);
  for (guint i = 0; i < symbols->len; i++) {
    const FdRange *symbol = &g_array_index (symbols, FdRange, i);
    FdSpan record = { symbol->data, SYMBOL_SIZE };
    char *name = strings + MIN (number_at (self, record, SYMBOL_NAME, 4), file.length);

    /* "In file …" is what Sysprof calls code that it has no name for. */
    if (name != strings && *name && g_ascii_strncasecmp (name, "In file ", strlen ("In file ")) != 0)
      fd_address_space_add (
          fd_address_space_of (self->symbols, (guint32) number_at (self, record, SYMBOL_PID, 4)),
          &(FdMap){ symbol->start, symbol->end, .file = name });
  }
}

/* Addresses are all 0 where the kernel hid them. */
static void
read_kallsyms (Sysprof *self, FdInput *input)
{
  guint64 address = 0;

  for (FdSpan line; fd_input_next_line (input, &line);) {
    if (fd_span_to_unsigned (fd_span_take_word (&line), 16, &address) && address != 0) {
      fd_span_take_word (&line);
      fd_range_table_add (self->kernel_symbols, address, G_MAXUINT64, keep (self, fd_span_take_word (&line)));
    }
  }
}

/* A piece of an embedded file. Files that hold no symbols are ignored. */
static void
read_chunk (Sysprof *self, FdSpan frame)
{
  FdSpan path = fd_bytes_text (frame, CHUNK_PATH);
  FdSpan data = fd_bytes_part (frame, CHUNK_DATA, number_at (self, frame, CHUNK_LENGTH, 2));
  /* The flag is the first bit of a bit field, which big-endian compilers fill from the top. */
  gboolean is_last = (number_at (self, frame, FRAME_BODY, 1) & (self->is_big_endian ? 0x81 : 1)) != 0;
  gboolean is_kallsyms = fd_span_has_prefix (path, "/proc/kallsyms");
  GString *file = is_kallsyms ? self->kallsyms_file : self->symbols_file;

  if (!is_kallsyms && !fd_span_has_prefix (path, "__symbols__"))
    return;
  g_string_append_len (file, data.data, (gssize) data.length);
  if (!is_last)
    return;

  g_autoptr (FdInput) stored = fd_input_new_for_part (self->input, (FdSpan){ file->str, file->len });
  g_autoptr (FdInput) inflated = fd_span_has_suffix (path, ".gz") ? fd_unwrap_zlib (stored) : NULL;

  (is_kallsyms ? read_kallsyms : read_symbols) (self, inflated ? inflated : stored);
  g_string_truncate (file, 0);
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
    if (pid_of (self, frame) != FD_NONE)
      fd_id_map_insert (&self->parents, number_at (self, frame, FRAME_BODY, 4), pid_of (self, frame));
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

/* A child has its parent's maps. */
static const FdMapping *
find_mapping (const Sysprof *self, guint32 pid, guint64 address)
{
  const FdMap *map = NULL;

  for (guint i = 0; map == NULL && pid != FD_NONE && i < MAX_ANCESTORS; i++) {
    map = fd_address_space_find (fd_address_space_of (self->maps, pid), address);
    pid = fd_id_map_lookup (&self->parents, pid);
  }
  return map ? map->file : NULL;
}

static const char *
find_name (const Sysprof *self, const Address *at)
{
  FdId token = fd_id_map_lookup (&self->tokens, at->address);
  const FdMap *symbol = fd_address_space_find (fd_address_space_of (self->symbols, at->pid), at->address);

  if (token != FD_NONE || symbol)
    return token != FD_NONE ? self->blocks->pdata[token] : symbol->file;
  return at->is_kernel ? fd_range_table_find (self->kernel_symbols, at->address) : NULL;
}

static FdId
add_location (Sysprof *self, const Address *at)
{
  const char *name = find_name (self, at);
  const FdMapping *map = at->is_kernel ? NULL : find_mapping (self, at->pid, at->address);
  FdFunctionInfo info = { .name = fd_span (name),
                          .library = fd_span (at->is_kernel ? "[kernel]"
                                              : map         ? map->path
                                                            : NULL),
                          .kind = at->is_kernel ? FD_FUNCTION_KERNEL : FD_FUNCTION_NATIVE };

  if (name)
    return fd_builder_frame (self->builder, &info, 0);

  FdLocation location = { at->address, fd_perf_unnamed_function (self->builder, info.library),
                          .mapping = FD_NONE };
  if (map)
    location.mapping = fd_builder_mapping (self->builder, info.library, fd_span (map->build_id), map->start,
                                           map->end, map->offset);
  return fd_builder_location (self->builder, &location);
}

/* The builder's stack for each of ours. */
static FdId *
add_stacks (Sysprof *self)
{
  g_autofree FdId *locations = g_new0 (FdId, self->addresses->len);

  fd_range_table_sort (self->kernel_symbols);
  for (guint i = 0; i < self->addresses->len; i++)
    locations[i] = add_location (self, &g_array_index (self->addresses, Address, i));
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

  g_auto (Sysprof) self = {
    .builder = builder,
    .input = input,
    .is_big_endian = (header.data[HEADER_FLAGS] & 1) == 0,
    .maps = fd_address_spaces_new (),
    .symbols = fd_address_spaces_new (),
    .kernel_symbols = fd_range_table_new (),
    .blocks = g_ptr_array_new_with_free_func (g_free),
    .symbols_file = g_string_new (NULL),
    .kallsyms_file = g_string_new (NULL),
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
