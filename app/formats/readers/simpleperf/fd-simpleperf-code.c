/* Names addresses from the symbols that simpleperf stored in a recording. */

#include "formats/readers/simpleperf/fd-simpleperf-code.h"

#include "formats/input/fd-bytes.h"
#include "formats/input/fd-protobuf.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/perf/fd-perf-file.h"
#include "formats/symbols/fd-demangle.h"
#include "formats/symbols/fd-range-table.h"

#define KERNEL_PATH "[kernel.kallsyms]"
#define LINKER_PREFIX "__dl_"
#define NO_BASE G_MAXUINT64

/* clang-format off */
enum { KIND_KERNEL, KIND_MODULE, KIND_ELF, KIND_DEX, KIND_UNKNOWN = 5 };
enum { FILE_PATH = 1, FILE_KIND, FILE_MIN_ADDRESS, FILE_SYMBOL, FILE_ELF = 6, FILE_MODULE };
enum { SYMBOL_ADDRESS = 1, SYMBOL_LENGTH, SYMBOL_NAME };
enum { BINARY_BASE = 1 };
/* clang-format on */

typedef struct {
  FdSpan name;
  FdSimpleperfFrame frame; /* Its location is FD_NONE until a sample needs it. */
} Symbol;

struct FdSimpleperfFile {
  char *path;
  char *build_id;
  guint64 kind, min_address, base;
  GArray *symbols; /* FdRange of Symbol. */
  gboolean is_sorted;
  FdId unnamed; /* The function for its code without a symbol, or FD_NONE. */
};

struct FdSimpleperfCode {
  FdBuilder *builder;
  GHashTable *files; /* By path. */
  GPtrArray *blocks; /* Owns the symbols and the kernel's text. */
  gboolean has_kernel_symbols;
};

static void
file_free (gpointer data)
{
  FdSimpleperfFile *file = data;

  g_array_unref (file->symbols);
  g_free (file->path);
  g_free (file->build_id);
  g_free (file);
}

FdSimpleperfCode *
fd_simpleperf_code_new (FdBuilder *builder)
{
  FdSimpleperfCode *self = g_new0 (FdSimpleperfCode, 1);

  self->builder = builder;
  self->files = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, file_free);
  self->blocks = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
fd_simpleperf_code_free (FdSimpleperfCode *self)
{
  g_hash_table_unref (self->files);
  g_ptr_array_unref (self->blocks);
  g_free (self);
}

FdSimpleperfFile *
fd_simpleperf_code_file (FdSimpleperfCode *self, FdSpan path)
{
  g_autofree char *key =
      fd_span_to_string (fd_span_has_prefix (path, KERNEL_PATH) ? fd_span (KERNEL_PATH) : path);
  FdSimpleperfFile *file = g_hash_table_lookup (self->files, key);

  if (file == NULL) {
    file = g_new (FdSimpleperfFile, 1);
    *file = (FdSimpleperfFile){ .path = g_steal_pointer (&key),
                                .kind = KIND_UNKNOWN,
                                .symbols = fd_range_table_new (),
                                .unnamed = FD_NONE };
    g_hash_table_insert (self->files, file->path, file);
  }
  return file;
}

static void
add_symbol (FdSimpleperfCode *self, FdSimpleperfFile *file, guint64 start, guint64 end, FdSpan name)
{
  Symbol *symbol = g_new (Symbol, 1);

  *symbol = (Symbol){ name, { .location = FD_NONE } };
  g_ptr_array_add (self->blocks, symbol);
  fd_range_table_add (file->symbols, start, end, symbol);
  file->is_sorted = FALSE;
}

void
fd_simpleperf_code_read_files (FdSimpleperfCode *self, FdSpan section)
{
  while (section.length > 0) {
    FdSpan entry = fd_bytes_take_sized (&section, 4);
    FdSimpleperfFile *file = fd_simpleperf_code_file (self, fd_span_take_until (&entry, '\0'));

    file->kind = fd_bytes_take_number (&entry, 4);
    file->min_address = fd_bytes_take_number (&entry, 8);
    for (guint64 n = fd_bytes_take_number (&entry, 4); n > 0 && entry.length > 0; n--) {
      guint64 start = fd_bytes_take_number (&entry, 8);
      guint64 end = start + fd_bytes_take_number (&entry, 4);

      add_symbol (self, file, start, end, fd_span_take_until (&entry, '\0'));
    }
    file->base = entry.length > 0 ? fd_bytes_take_number (&entry, 8) : NO_BASE;
  }
}

void
fd_simpleperf_code_read_protobuf_files (FdSimpleperfCode *self, FdSpan section)
{
  while (section.length > 0) {
    FdSpan entry = fd_bytes_take_sized (&section, 4);
    FdSimpleperfFile *file = fd_simpleperf_code_file (self, fd_protobuf_find (entry, FILE_PATH).bytes);

    file->kind = fd_protobuf_find (entry, FILE_KIND).value;
    file->min_address = fd_protobuf_find (entry, FILE_MIN_ADDRESS).value;
    file->base = NO_BASE;
    for (FdProtobuf field = fd_protobuf (entry); fd_protobuf_next (&field);) {
      if (field.number == FILE_ELF || field.number == FILE_MODULE) {
        file->base = fd_protobuf_find (field.bytes, BINARY_BASE).value;
      } else if (field.number == FILE_SYMBOL) {
        guint64 start = fd_protobuf_find (field.bytes, SYMBOL_ADDRESS).value;

        add_symbol (self, file, start, start + fd_protobuf_find (field.bytes, SYMBOL_LENGTH).value,
                    fd_protobuf_find (field.bytes, SYMBOL_NAME).bytes);
      }
    }
  }
}

void
fd_simpleperf_code_read_build_ids (FdSimpleperfCode *self, FdSpan section)
{
  for (FdPerfRecord record; (record = fd_perf_take_build_id (&section)).body.length > 0;) {
    FdSpan path;
    char *build_id = fd_perf_parse_build_id (&record, &path);
    FdSimpleperfFile *file = fd_simpleperf_code_file (self, path);

    g_free (file->build_id);
    file->build_id = build_id;
  }
}

void
fd_simpleperf_code_read_kernel_symbols (FdSimpleperfCode *self, FdSpan text)
{
  FdSimpleperfFile *kernel = fd_simpleperf_code_file (self, fd_span (KERNEL_PATH));

  /* Merged recordings repeat the list, and sorting it again after each would take quadratic time. */
  if (self->has_kernel_symbols)
    return;

  char *copy = fd_span_to_string (text);

  g_ptr_array_add (self->blocks, copy);
  for (FdSpan rest = fd_span (copy); rest.length > 0;) {
    FdSpan line = fd_span_take_until (&rest, '\n');
    guint64 address = 0;
    gboolean has_address = fd_span_to_unsigned (fd_span_take_word (&line), 16, &address) && address != 0;
    FdSpan letter = fd_span_take_word (&line);

    if (has_address && letter.length == 1 && strchr ("TtWw", letter.data[0])) {
      add_symbol (self, kernel, address, 0, fd_span_take_word (&line));
      self->has_kernel_symbols = TRUE;
    }
  }
}

static Symbol *
find_symbol (FdSimpleperfFile *file, guint64 address)
{
  if (!file->is_sorted)
    fd_range_table_sort (file->symbols);
  file->is_sorted = TRUE;
  return (Symbol *) fd_range_table_find (file->symbols, address);
}

/* An address in memory, as the file's symbols would give it. */
static guint64
address_in_file (const FdMap *map, guint64 address)
{
  const FdSimpleperfFile *file = map->file;
  guint64 distance = address - map->start;

  if (map->is_jit || file->kind == KIND_KERNEL || file->kind > KIND_DEX)
    return address;
  if (file->kind == KIND_DEX)
    return distance + map->offset;
  if (file->base == NO_BASE)
    return distance + file->min_address;
  return distance + (file->kind == KIND_ELF ? map->offset : 0) - file->base + file->min_address;
}

static FdSimpleperfRole
role_of (const FdSimpleperfFile *file, FdSpan name)
{
  const char *tail = fd_path_tail (file->path);

  if (file->kind == KIND_DEX)
    return FD_SIMPLEPERF_INTERPRETED;
  if (strstr (file->path, "_jit_app_cache:") || strstr (file->path, "_jit_zygote_cache:") ||
      g_str_has_prefix (tail, "TemporaryFile"))
    return FD_SIMPLEPERF_JIT;
  if (fd_span_has_suffix (name, "jni_trampoline"))
    return FD_SIMPLEPERF_TRAMPOLINE;
  return g_str_equal (tail, "libart.so") || g_str_equal (tail, "libartd.so") ? FD_SIMPLEPERF_RUNTIME
                                                                             : FD_SIMPLEPERF_NATIVE;
}

/* The dynamic linker has its own copy of the C library, under a prefix that no demangler knows. */
static FdId
linker_frame (FdBuilder *builder, FdFunctionInfo info)
{
  g_autofree char *plain = fd_span_to_string (fd_span_skip (info.name, strlen (LINKER_PREFIX)));
  g_autofree char *demangled = fd_demangle (plain);
  g_autofree char *name = g_strconcat ("[linker]", demangled ? demangled : plain, NULL);

  info.mangled = info.name;
  info.name = fd_span (name);
  return fd_builder_frame (builder, &info, 0);
}

static FdSimpleperfFrame
named_frame (FdBuilder *builder, const FdSimpleperfFile *file, FdSpan name)
{
  FdSimpleperfRole role = role_of (file, name);
  FdFunctionInfo info = fd_perf_android_function (name, FD_NO_SPAN, fd_span (file->path));

  /* A compiled method may be spelled "type package.Class.method(parameters)". */
  if (role == FD_SIMPLEPERF_JIT && fd_span_contains (name, "(")) {
    FdSpan start = fd_span_take_until (&name, '(');

    name = fd_span_take_last_word (&start);
  }
  if (role == FD_SIMPLEPERF_JIT || role == FD_SIMPLEPERF_INTERPRETED)
    info = (FdFunctionInfo){ .name = name, .kind = FD_FUNCTION_MANAGED };
  if (fd_span_has_prefix (name, LINKER_PREFIX))
    return (FdSimpleperfFrame){ linker_frame (builder, info), role };
  return (FdSimpleperfFrame){ fd_builder_frame (builder, &info, 0), role };
}

static FdSimpleperfFrame
unnamed_frame (FdBuilder *builder, const FdMap *map, guint64 address)
{
  FdSimpleperfFile *file = map->file;
  FdSpan path = fd_span (file->path);
  FdSpan build_id = fd_span (file->build_id);

  if (file->unnamed == FD_NONE)
    file->unnamed = fd_perf_unnamed_function (builder, path);

  FdLocation location = {
    .address = address_in_file (map, address),
    .function = file->unnamed,
    .mapping = file->kind == KIND_UNKNOWN
                   ? fd_builder_mapping (builder, path, build_id, map->start, map->end, map->offset)
                   : fd_builder_mapping (builder, path, build_id, 0, 0, 0),
  };
  return (FdSimpleperfFrame){ fd_builder_location (builder, &location), role_of (file, FD_NO_SPAN) };
}

FdSimpleperfFrame
fd_simpleperf_code_frame (FdSimpleperfCode *self, const FdMap *map, guint64 address)
{
  if (map == NULL)
    return unnamed_frame (self->builder, &(FdMap){ .file = fd_simpleperf_code_file (self, FD_NO_SPAN) },
                          address);

  FdSimpleperfFile *file = map->file;
  Symbol *symbol = find_symbol (file, address_in_file (map, address));

  if (symbol == NULL && fd_perf_library_kind (fd_span (file->path)) == FD_FUNCTION_KERNEL)
    symbol = find_symbol (fd_simpleperf_code_file (self, fd_span (KERNEL_PATH)), address);
  if (symbol == NULL)
    return unnamed_frame (self->builder, map, address);

  if (symbol->frame.location == FD_NONE)
    symbol->frame = named_frame (self->builder, file, symbol->name);
  return symbol->frame;
}
