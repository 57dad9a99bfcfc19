#include "formats/readers/sysprof/fd-sysprof-names.h"

#include "formats/input/fd-wrappers.h"
#include "formats/readers/common/fd-perf-event.h"
#include "model/fd-limits.h"

/* A record of the embedded file "__symbols__". */
enum {
  SYMBOL_BEGIN = 0,
  SYMBOL_END = 8,
  SYMBOL_PID = 16,
  SYMBOL_NAME = 20,
  SYMBOL_SIZE = 32,
};

/* The kernel's symbols are kept under this, which no process has. */
#define KERNEL_PID G_MAXUINT32

/* Process ids are used again, so a damaged or long capture can make a process its own ancestor. */
#define MAX_ANCESTORS 16

/* A symbol, or a mapped file. */
typedef struct {
  guint32 pid;
  guint64 begin, last;
  const char *name;
  const char *build_id;
  guint64 offset;
} Range;

struct FdSysprofNames {
  FdInput *capture;
  gboolean is_big_endian;
  GArray *symbols, *maps; /* Range */
  GPtrArray *tokens;
  FdIdMap tokens_by_address, parents;
  GString *symbols_file, *kallsyms_file; /* The chunks so far. */
  GStringChunk *strings;
};

FdSysprofNames *
fd_sysprof_names_new (FdInput *capture, gboolean is_big_endian)
{
  FdSysprofNames *self = g_new0 (FdSysprofNames, 1);

  self->capture = capture;
  self->is_big_endian = is_big_endian;
  self->symbols = g_array_new (FALSE, FALSE, sizeof (Range));
  self->maps = g_array_new (FALSE, FALSE, sizeof (Range));
  self->tokens = g_ptr_array_new ();
  self->symbols_file = g_string_new (NULL);
  self->kallsyms_file = g_string_new (NULL);
  self->strings = g_string_chunk_new (4096);
  return self;
}

void
fd_sysprof_names_free (FdSysprofNames *self)
{
  g_array_unref (self->symbols);
  g_array_unref (self->maps);
  g_ptr_array_unref (self->tokens);
  fd_id_map_clear (&self->tokens_by_address);
  fd_id_map_clear (&self->parents);
  g_string_free (self->symbols_file, TRUE);
  g_string_free (self->kallsyms_file, TRUE);
  g_string_chunk_free (self->strings);
  g_free (self);
}

static char *
keep (FdSysprofNames *self, FdSpan text)
{
  return g_string_chunk_insert_len (self->strings, text.data, (gssize) text.length);
}

void
fd_sysprof_names_add_map (FdSysprofNames *self, guint32 pid, const FdMapping *mapping)
{
  Range map = { pid,
                mapping->start,
                mapping->end - 1,
                g_string_chunk_insert_const (self->strings, mapping->path),
                g_string_chunk_insert_const (self->strings, mapping->build_id),
                mapping->offset };

  g_array_append_val (self->maps, map);
}

void
fd_sysprof_names_add_fork (FdSysprofNames *self, guint32 parent, guint32 child)
{
  if (parent != FD_NONE && parent != child)
    fd_id_map_insert (&self->parents, child, parent);
}

void
fd_sysprof_names_add_token (FdSysprofNames *self, guint64 token, FdSpan name)
{
  fd_id_map_insert (&self->tokens_by_address, token, self->tokens->len);
  g_ptr_array_add (self->tokens, keep (self, name));
}

/* Older versions count a range's end as part of it and newer ones do not; taking it in serves both. */
static void
read_symbols (FdSysprofNames *self, FdInput *input)
{
  FdSpan file = fd_input_peek (input, FD_MAX_RECORD);
  const char *strings = keep (self, file);

  for (gsize at = 0; at + SYMBOL_SIZE <= file.length; at += SYMBOL_SIZE) {
    guint64 name = fd_sysprof_number (file, at + SYMBOL_NAME, 4, self->is_big_endian);
    Range symbol = {
      .pid = (guint32) fd_sysprof_number (file, at + SYMBOL_PID, 4, self->is_big_endian),
      .begin = fd_sysprof_number (file, at + SYMBOL_BEGIN, 8, self->is_big_endian),
      .last = fd_sysprof_number (file, at + SYMBOL_END, 8, self->is_big_endian),
      .name = strings + MIN (name, file.length),
    };

    if (symbol.begin == 0 && symbol.last == 0 && name == 0)
      break;
    /* "In file …" is what Sysprof calls code that it has no name for. */
    if (name != 0 && *symbol.name != '\0' &&
        g_ascii_strncasecmp (symbol.name, "In file ", strlen ("In file ")) != 0)
      g_array_append_val (self->symbols, symbol);
  }
}

/* Addresses are all 0 where the kernel hid them. */
static void
read_kallsyms (FdSysprofNames *self, FdInput *input)
{
  for (FdSpan line; fd_input_next_line (input, &line);) {
    Range symbol = { .pid = KERNEL_PID, .last = G_MAXUINT64 };

    if (fd_span_to_unsigned (fd_span_take_word (&line), 16, &symbol.begin) && symbol.begin != 0) {
      fd_span_take_word (&line);
      symbol.name = keep (self, fd_span_take_word (&line));
      g_array_append_val (self->symbols, symbol);
    }
  }
}

void
fd_sysprof_names_add_chunk (FdSysprofNames *self, FdSpan path, FdSpan data, gboolean is_last)
{
  gboolean is_kallsyms = fd_span_has_prefix (path, "/proc/kallsyms");
  GString *file = is_kallsyms ? self->kallsyms_file : self->symbols_file;

  if (!is_kallsyms && !fd_span_has_prefix (path, "__symbols__"))
    return;
  g_string_append_len (file, data.data, (gssize) data.length);
  if (!is_last)
    return;

  g_autoptr (FdInput) stored = fd_input_new_for_part (self->capture, (FdSpan){ file->str, file->len });
  g_autoptr (FdInput) inflated = fd_span_has_suffix (path, ".gz") ? fd_unwrap_zlib (stored) : NULL;

  (is_kallsyms ? read_kallsyms : read_symbols) (self, inflated ? inflated : stored);
  g_string_truncate (file, 0);
}

static int
compare_ranges (gconstpointer a, gconstpointer b)
{
  const Range *first = a;
  const Range *second = b;

  if (first->pid != second->pid)
    return first->pid < second->pid ? -1 : 1;
  return (first->begin > second->begin) - (first->begin < second->begin);
}

void
fd_sysprof_names_complete (FdSysprofNames *self)
{
  g_array_sort (self->symbols, compare_ranges);
  g_array_sort (self->maps, compare_ranges);
}

/* The last range of the process that begins at or below the address, if it reaches that far. */
static const Range *
find_range (const GArray *ranges, guint32 pid, guint64 address)
{
  const Range wanted = { .pid = pid, .begin = address };
  guint low = 0;

  for (guint high = ranges->len; low < high;) {
    guint middle = low + (high - low) / 2;

    if (compare_ranges (&g_array_index (ranges, Range, middle), &wanted) <= 0)
      low = middle + 1;
    else
      high = middle;
  }

  const Range *range = low > 0 ? &g_array_index (ranges, Range, low - 1) : NULL;
  return range && range->pid == pid && address <= range->last ? range : NULL;
}

/* A child has its parent's maps. */
static const Range *
find_map (const FdSysprofNames *self, guint32 pid, guint64 address)
{
  const Range *map = NULL;

  for (guint i = 0; map == NULL && pid != FD_NONE && i < MAX_ANCESTORS; i++) {
    map = find_range (self->maps, pid, address);
    pid = fd_id_map_lookup (&self->parents, pid);
  }
  return map;
}

static const char *
find_name (const FdSysprofNames *self, guint32 pid, guint64 address, gboolean is_kernel)
{
  FdId token = fd_id_map_lookup (&self->tokens_by_address, address);
  const Range *symbol = find_range (self->symbols, pid, address);

  if (token != FD_NONE)
    return self->tokens->pdata[token];
  if (symbol == NULL && is_kernel)
    symbol = find_range (self->symbols, KERNEL_PID, address);
  return symbol ? symbol->name : NULL;
}

FdId
fd_sysprof_names_locate (FdSysprofNames *self, FdBuilder *builder, guint32 pid, guint64 address,
                         gboolean is_kernel)
{
  const char *name = find_name (self, pid, address, is_kernel);
  const Range *map = is_kernel ? NULL : find_map (self, pid, address);
  FdSpan library = fd_span (is_kernel ? "[kernel]" : map ? map->name : NULL);
  FdLocation location = { .address = address, .function = FD_NONE, .mapping = FD_NONE };

  if (name) {
    FdFunctionInfo info = { .name = fd_span (name),
                            .library = library,
                            .kind = is_kernel ? FD_FUNCTION_KERNEL : FD_FUNCTION_NATIVE };

    return fd_builder_frame (builder, &info, 0);
  }

  location.function = fd_perf_unnamed_function (builder, library);
  if (map)
    location.mapping = fd_builder_mapping (builder, library, fd_span (map->build_id), map->begin,
                                           map->last + 1, map->offset);
  return fd_builder_location (builder, &location);
}
