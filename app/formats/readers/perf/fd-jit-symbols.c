/* The names that a runtime gives the code that it makes: a perf map, which is text, or a jitdump. */

#include "formats/readers/perf/fd-jit-symbols.h"

#include "formats/input/fd-bytes.h"
#include "formats/readers/common/fd-address-space.h"

/* Offsets in a dump's header and in its records. */
/* clang-format off */
enum { HEADER_SIZE_AT = 8, HEADER_FLAGS_AT = 32, SMALLEST_HEADER = 40, FLAG_COUNTS_CYCLES = 1 };
enum { RECORD_SIZE_AT = 4, RECORD_TIME_AT = 8, SMALLEST_RECORD = 16, RECORD_LOAD = 0, RECORD_MOVE };
enum { LOAD_ADDRESS_AT = 32, LOAD_SIZE_AT = 40, LOAD_INDEX_AT = 48, LOAD_NAME_AT = 56 };
enum { MOVE_ADDRESS_AT = 40, MOVE_SIZE_AT = 48, MOVE_INDEX_AT = 56 };
/* clang-format on */

typedef struct {
  guint64 time, start, size;
  char *name;
} Code;

struct FdJitSymbols {
  GStringChunk *names;
  GArray *code;            /* In the order in which it was made. */
  FdAddressSpace *current; /* The first `n_placed` of that. Each map's file is a name. */
  guint n_placed;
};

static FdJitSymbols *
symbols_new (void)
{
  FdJitSymbols self = { g_string_chunk_new (1 << 16), g_array_new (FALSE, FALSE, sizeof (Code)),
                        fd_address_space_new (), 0 };

  return g_memdup2 (&self, sizeof self);
}

void
fd_jit_symbols_free (FdJitSymbols *self)
{
  g_string_chunk_free (self->names);
  g_array_unref (self->code);
  fd_address_space_free (self->current);
  g_free (self);
}

/* Merely opening a device can have effects, and a recording may name any path. */
static FdInput *
open_regular_file (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_REGULAR) ? fd_input_open (path, NULL, NULL) : NULL;
}

static void
add_code (FdJitSymbols *self, Code code, FdSpan name)
{
  code.name = g_string_chunk_insert_len (self->names, name.data, (gssize) name.length);
  g_array_append_val (self->code, code);
}

static gboolean
take_hexadecimal (FdSpan *line, guint64 *number)
{
  FdSpan word = fd_span_take_word (line);

  return fd_span_to_unsigned (fd_span_skip (word, fd_span_has_prefix (word, "0x") ? 2 : 0), 16, number);
}

FdJitSymbols *
fd_jit_symbols_read_map (const char *path)
{
  g_autoptr (FdInput) input = open_regular_file (path);
  FdJitSymbols *self = input ? symbols_new () : NULL;
  Code code = { 0 };

  for (FdSpan line; self && fd_input_next_line (input, &line);)
    if (take_hexadecimal (&line, &code.start) && take_hexadecimal (&line, &code.size) && line.length > 0)
      add_code (self, code, fd_span_trim (line));
  return self;
}

static void
read_dump_record (FdJitSymbols *self, FdSpan record, guint64 time, FdIdMap *by_index)
{
  guint64 type = fd_bytes_number (record, 0, 4);
  FdId moved =
      type == RECORD_MOVE ? fd_id_map_lookup (by_index, fd_bytes_number (record, MOVE_INDEX_AT, 8)) : FD_NONE;

  if (type == RECORD_LOAD) {
    fd_id_map_insert (by_index, fd_bytes_number (record, LOAD_INDEX_AT, 8), self->code->len);
    add_code (self,
              (Code){ time, fd_bytes_number (record, LOAD_ADDRESS_AT, 8),
                      fd_bytes_number (record, LOAD_SIZE_AT, 8), NULL },
              fd_bytes_text (record, LOAD_NAME_AT));
  } else if (moved != FD_NONE) {
    Code code = { time, fd_bytes_number (record, MOVE_ADDRESS_AT, 8),
                  fd_bytes_number (record, MOVE_SIZE_AT, 8), g_array_index (self->code, Code, moved).name };

    g_array_append_val (self->code, code);
  }
}

FdJitSymbols *
fd_jit_symbols_read_dump (const char *path, gboolean has_same_clock)
{
  g_autoptr (FdInput) input = open_regular_file (path);
  g_auto (FdIdMap) by_index = { 0 };
  FdSpan bytes = input ? fd_input_peek (input, SMALLEST_HEADER) : FD_NO_SPAN;
  gboolean has_times = has_same_clock && !(fd_bytes_number (bytes, HEADER_FLAGS_AT, 8) & FLAG_COUNTS_CYCLES);

  if (!fd_span_has_prefix (bytes, "DTiJ") ||
      !fd_input_take (input, fd_bytes_number (bytes, HEADER_SIZE_AT, 4), &bytes))
    return NULL;

  FdJitSymbols *self = symbols_new ();
  for (guint64 size; (size = fd_bytes_number (fd_input_peek (input, SMALLEST_RECORD), RECORD_SIZE_AT, 4)) >=
                         SMALLEST_RECORD &&
                     fd_input_take (input, size, &bytes);)
    read_dump_record (self, bytes, has_times ? fd_bytes_number (bytes, RECORD_TIME_AT, 8) : 0, &by_index);
  return self;
}

const char *
fd_jit_symbols_find (FdJitSymbols *self, guint64 address, guint64 time)
{
  for (; self->n_placed < self->code->len; self->n_placed++) {
    const Code *code = &g_array_index (self->code, Code, self->n_placed);

    if (code->time > time)
      break;
    fd_address_space_add (self->current,
                          &(FdMap){ code->start, code->start + code->size, .file = code->name });
  }

  const FdMap *map = fd_address_space_find (self->current, address);
  return map ? map->file : NULL;
}

gboolean
fd_jit_symbols_are_python (const FdJitSymbols *self)
{
  return self->code->len > 0 && g_str_has_prefix (g_array_index (self->code, Code, 0).name, "py::");
}
