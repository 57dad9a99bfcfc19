/* Reads the JSON of a Gecko profile into tables, for each of its processes and threads. */

#include "formats/readers/gecko/fd-gecko-process.h"

#include "formats/symbols/fd-range-table.h"

#include <math.h>

/* Cells further along a row are ignored. */
#define WIDEST_ROW 16

/* clang-format off */
enum { FRAME_IS_INLINED = 1 << 0, FRAME_HAS_ADDRESS = 1 << 1, FRAME_HAS_LINE = 1 << 4 };
enum { FUNC_IS_JS = 1 << 0, FUNC_HAS_RESOURCE = 1 << 2, FUNC_HAS_SOURCE = 1 << 3, FUNC_HAS_LINE = 1 << 4 };
/* clang-format on */

static const char *const column_names[FD_GECKO_N_COLUMNS] = {
  [FD_GECKO_ADDRESS] = "address",
  [FD_GECKO_CPU_DELTA] = "threadCPUDelta",
  [FD_GECKO_FILE_NAME] = "fileName",
  [FD_GECKO_FLAGS] = "flags",
  [FD_GECKO_FRAME] = "frame",
  [FD_GECKO_FUNC] = "func",
  [FD_GECKO_INLINE_DEPTH] = "inlineDepth",
  [FD_GECKO_IS_JS] = "isJS",
  [FD_GECKO_LIB] = "lib",
  [FD_GECKO_LINE] = "line",
  [FD_GECKO_LINE_NUMBER] = "lineNumber",
  [FD_GECKO_LOCATION] = "location",
  [FD_GECKO_NAME] = "name",
  [FD_GECKO_PREFIX] = "prefix",
  [FD_GECKO_PREFIX_OFFSET] = "prefixOffset",
  [FD_GECKO_RESOURCE] = "resource",
  [FD_GECKO_SOURCE] = "source",
  [FD_GECKO_SOURCE_NAME] = "filename",
  [FD_GECKO_STACK] = "stack",
  [FD_GECKO_TIME] = "time",
  [FD_GECKO_TIME_DELTA] = "timeDeltas",
  [FD_GECKO_WEIGHT] = "weight",
};

/* Rows may come before the schema that names their cells. */
typedef struct {
  GArray *cells[WIDEST_ROW];
  FdGeckoColumn columns[WIDEST_ROW];
} Rows;

/* FD_GECKO_N_COLUMNS if the member at hand is not one that we use. */
static FdGeckoColumn
column_of_key (const FdJson *json)
{
  FdGeckoColumn column = 0;

  while (column < FD_GECKO_N_COLUMNS && !fd_json_key_is (json, column_names[column]))
    column++;
  return column;
}

/* Rows that were left out before this one are null. */
static void
put_cell (GArray **cells, guint row, const FdJson *json)
{
  const double null = (double) NAN;
  double value = json->at->type == FD_JSON_TRUE ? 1 : fd_json_number (json, null);

  if (*cells == NULL)
    *cells = g_array_new (FALSE, FALSE, sizeof (double));
  while ((*cells)->len < row)
    g_array_append_val (*cells, null);
  g_array_append_val (*cells, value);
}

static void
read_column (GArray **cells, FdJson *json)
{
  guint row = 0;

  for (FdJsonCursor cell = fd_json_elements (json); fd_json_next (&cell); row++)
    put_cell (cells, row, json);
}

static void
read_rows (Rows *rows, FdJson *json)
{
  guint row = 0;

  for (FdJsonCursor element = fd_json_elements (json); fd_json_next (&element); row++) {
    FdJsonCursor cell = fd_json_elements (json);

    for (guint position = 0; position < WIDEST_ROW && fd_json_next (&cell); position++)
      put_cell (&rows->cells[position], row, json);
  }
}

static void
read_schema (Rows *rows, FdJson *json)
{
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    gint64 position = fd_json_integer (json, -1);

    if (position >= 0 && position < WIDEST_ROW)
      rows->columns[position] = column_of_key (json);
  }
}

static void
adopt_rows (FdGeckoTable *self, Rows *rows)
{
  for (guint position = 0; position < WIDEST_ROW; position++) {
    g_autoptr (GArray) cells = rows->cells[position];
    FdGeckoColumn column = rows->columns[position];

    if (column < FD_GECKO_N_COLUMNS && self->columns[column] == NULL)
      self->columns[column] = g_steal_pointer (&cells);
  }
}

static FdGeckoWeight
weight_of (FdSpan name)
{
  if (fd_span_is (name, "tracing-ms"))
    return FD_GECKO_WEIGHT_MILLISECONDS;
  return fd_span_is (name, "bytes") ? FD_GECKO_WEIGHT_BYTES : FD_GECKO_WEIGHT_SAMPLES;
}

static void
clear_table (FdGeckoTable *self)
{
  for (FdGeckoColumn column = 0; column < FD_GECKO_N_COLUMNS; column++)
    g_clear_pointer (&self->columns[column], g_array_unref);
  *self = (FdGeckoTable){ 0 };
}

static void
read_table (FdGeckoTable *self, FdJson *json)
{
  Rows rows = { 0 };

  clear_table (self);
  for (guint position = 0; position < WIDEST_ROW; position++)
    rows.columns[position] = FD_GECKO_N_COLUMNS;

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    FdGeckoColumn column = column_of_key (json);

    if (column < FD_GECKO_N_COLUMNS)
      read_column (&self->columns[column], json);
    else if (fd_json_key_is (json, "data"))
      read_rows (&rows, json);
    else if (fd_json_key_is (json, "schema"))
      read_schema (&rows, json);
    else if (fd_json_key_is (json, "weightType"))
      self->weight = weight_of (fd_json_text (json));
  }

  adopt_rows (self, &rows);
  for (FdGeckoColumn column = 0; column < FD_GECKO_N_COLUMNS; column++)
    if (self->columns[column])
      self->n_rows = MAX (self->n_rows, self->columns[column]->len);
}

double
fd_gecko_table_get (const FdGeckoTable *self, FdGeckoColumn column, FdId row, double otherwise)
{
  const GArray *cells = self->columns[column];

  if (cells == NULL || row >= cells->len || isnan (g_array_index (cells, double, row)))
    return otherwise;
  return g_array_index (cells, double, row);
}

FdId
fd_gecko_table_get_index (const FdGeckoTable *self, FdGeckoColumn column, FdId row)
{
  double index = fd_gecko_table_get (self, column, row, -1);

  return index < 0 ? FD_NONE : (FdId) MIN (index, FD_NONE - 1);
}

/* A row without flags gives FD_NONE, which has every bit. */
static void
keep_where_flagged (FdGeckoTable *self, FdGeckoColumn column, guint flag)
{
  for (FdId row = 0; self->columns[column] && row < self->columns[column]->len; row++)
    if ((fd_gecko_table_get_index (self, FD_GECKO_FLAGS, row) & flag) == 0)
      g_array_index (self->columns[column], double, row) = (double) NAN;
}

static void
make_column_of_flag (FdGeckoTable *self, FdGeckoColumn column, guint flag)
{
  const double yes = 1;

  if (self->columns[FD_GECKO_FLAGS] == NULL || self->columns[column] != NULL)
    return;
  self->columns[column] = g_array_new (FALSE, FALSE, sizeof (double));
  for (FdId row = 0; row < self->n_rows; row++)
    g_array_append_val (self->columns[column], yes);
  keep_where_flagged (self, column, flag);
}

/* From version 71, bits in the column "flags" say which cells of a row mean anything. These two put the
 * table back as it was before: other cells become null, and a flag that is a value gets its column. */
static void
apply_frame_flags (FdGeckoTable *self)
{
  make_column_of_flag (self, FD_GECKO_INLINE_DEPTH, FRAME_IS_INLINED);
  keep_where_flagged (self, FD_GECKO_ADDRESS, FRAME_HAS_ADDRESS);
  keep_where_flagged (self, FD_GECKO_LIB, FRAME_HAS_ADDRESS);
  keep_where_flagged (self, FD_GECKO_LINE, FRAME_HAS_LINE);
}

static void
apply_func_flags (FdGeckoTable *self)
{
  make_column_of_flag (self, FD_GECKO_IS_JS, FUNC_IS_JS);
  keep_where_flagged (self, FD_GECKO_RESOURCE, FUNC_HAS_RESOURCE);
  keep_where_flagged (self, FD_GECKO_SOURCE, FUNC_HAS_SOURCE);
  keep_where_flagged (self, FD_GECKO_LINE_NUMBER, FUNC_HAS_LINE);
}

#define TEXT_BLOCK_SIZE 1024

/* A profile whose end has not come yet. */
typedef struct {
  FdGeckoProcess *process;
  FdJsonCursor members;
  FdJsonCursor children;
} OpenProcess;

static void
clear_tables (FdGeckoTables *self)
{
  for (FdGeckoTableId id = 0; id < FD_GECKO_N_TABLES; id++)
    clear_table (&self->tables[id]);
  g_clear_pointer (&self->strings, g_array_unref);
  g_clear_pointer (&self->libs, g_array_unref);
  g_clear_pointer (&self->lib_ranges, g_array_unref);
}

static void
free_process (gpointer data)
{
  FdGeckoProcess *self = data;

  for (guint i = 0; i < self->threads->len; i++)
    clear_tables (&g_array_index (self->threads, FdGeckoThread, i).own);
  clear_tables (&self->shared);
  g_array_unref (self->threads);
  g_array_unref (self->quoted_children);
  g_string_chunk_free (self->texts);
  g_free (self);
}

static FdGeckoProcess *
add_process (GPtrArray *processes)
{
  FdGeckoProcess *self = g_new0 (FdGeckoProcess, 1);

  self->threads = g_array_new (FALSE, FALSE, sizeof (FdGeckoThread));
  self->quoted_children = g_array_new (FALSE, FALSE, sizeof (FdSpan));
  self->texts = g_string_chunk_new (TEXT_BLOCK_SIZE);
  g_ptr_array_add (processes, self);
  return self;
}

static FdSpan
keep_text (FdGeckoProcess *self, const FdJson *json)
{
  FdSpan text = fd_json_text (json);

  return (FdSpan){ g_string_chunk_insert_len (self->texts, text.data, (gssize) text.length), text.length };
}

static guint64
read_address (const FdJson *json)
{
  guint64 address = 0;

  fd_span_to_unsigned (fd_json_text (json), 10, &address);
  return address;
}

static FdGeckoLib
read_lib (FdGeckoProcess *self, FdJson *json)
{
  FdGeckoLib lib = {
    .name = FD_NO_SPAN, .path = FD_NO_SPAN, .debug_name = FD_NO_SPAN, .code_id = FD_NO_SPAN
  };

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "name"))
      lib.name = keep_text (self, json);
    else if (fd_json_key_is (json, "path"))
      lib.path = keep_text (self, json);
    else if (fd_json_key_is (json, "debugName"))
      lib.debug_name = keep_text (self, json);
    else if (fd_json_key_is (json, "codeId"))
      lib.code_id = keep_text (self, json);
    else if (fd_json_key_is (json, "start"))
      lib.start = read_address (json);
    else if (fd_json_key_is (json, "end"))
      lib.end = read_address (json);
    else if (fd_json_key_is (json, "offset"))
      lib.offset = read_address (json);
  }
  lib.path = lib.path.length > 0 ? lib.path : lib.name;
  return lib;
}

static GArray *
index_by_address (const GArray *libs)
{
  GArray *ranges = fd_range_table_new ();

  for (guint i = 0; i < libs->len; i++) {
    const FdGeckoLib *lib = &g_array_index (libs, FdGeckoLib, i);

    if (lib->start < lib->end)
      fd_range_table_add (ranges, lib->start, lib->end, lib);
  }
  fd_range_table_sort (ranges);
  return ranges;
}

/* Before version 4, the list is JSON in a string. */
static void
read_libs (FdGeckoProcess *self, FdJson *value, FdGeckoTables *tables)
{
  g_autoptr (FdJson) quoted =
      value->at->type == FD_JSON_STRING ? fd_json_new_for_text (fd_json_text (value)) : NULL;
  FdJson *json = quoted ? quoted : value;

  tables->libs = g_array_new (FALSE, FALSE, sizeof (FdGeckoLib));
  for (FdJsonCursor element = fd_json_elements (json); fd_json_next (&element);) {
    FdGeckoLib lib = read_lib (self, json);

    g_array_append_val (tables->libs, lib);
  }
  tables->lib_ranges = index_by_address (tables->libs);
}

static void
read_strings (FdGeckoProcess *self, FdJson *json, FdGeckoTables *tables)
{
  tables->strings = g_array_new (FALSE, FALSE, sizeof (FdSpan));
  for (FdJsonCursor element = fd_json_elements (json); fd_json_next (&element);) {
    FdSpan text = keep_text (self, json);

    g_array_append_val (tables->strings, text);
  }
}

static void
read_table_member (FdGeckoProcess *self, FdJson *json, FdGeckoTables *tables)
{
  static const char *const keys[FD_GECKO_N_TABLES] = {
    [FD_GECKO_SAMPLES] = "samples", [FD_GECKO_STACKS] = "stackTable",       [FD_GECKO_FRAMES] = "frameTable",
    [FD_GECKO_FUNCS] = "funcTable", [FD_GECKO_RESOURCES] = "resourceTable", [FD_GECKO_SOURCES] = "sources",
  };

  for (FdGeckoTableId id = 0; id < FD_GECKO_N_TABLES; id++) {
    if (!fd_json_key_is (json, keys[id]))
      continue;
    read_table (&tables->tables[id], json);
    if (id == FD_GECKO_FRAMES)
      apply_frame_flags (&tables->tables[id]);
    else if (id == FD_GECKO_FUNCS)
      apply_func_flags (&tables->tables[id]);
  }

  if (fd_json_key_is (json, "libs") && tables->libs == NULL)
    read_libs (self, json, tables);
  else if ((fd_json_key_is (json, "stringArray") || fd_json_key_is (json, "stringTable")) &&
           tables->strings == NULL)
    read_strings (self, json, tables);
}

/* samply adds ".1" to an id that is in use again, as after exec. */
static gint64
read_id (const FdJson *json)
{
  FdSpan text = fd_json_text (json);

  return fd_json_id (fd_span_take_until (&text, '.'));
}

static void
read_thread (FdGeckoProcess *self, FdJson *json)
{
  FdGeckoThread thread = { .name = FD_NO_SPAN, .process = FD_NO_SPAN };

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "name"))
      thread.name = keep_text (self, json);
    else if (fd_json_key_is (json, "processName"))
      thread.process = keep_text (self, json);
    else if (fd_json_key_is (json, "pid"))
      thread.pid = read_id (json);
    else if (fd_json_key_is (json, "tid"))
      thread.tid = read_id (json);
    else
      read_table_member (self, json, &thread.own);
  }
  g_array_append_val (self->threads, thread);
}

static void
read_threads (FdGeckoProcess *self, FdJson *json)
{
  for (FdJsonCursor element = fd_json_elements (json); fd_json_next (&element);) {
    if (json->at->type == FD_JSON_STRING) {
      FdSpan child = keep_text (self, json);

      g_array_append_val (self->quoted_children, child);
    } else {
      read_thread (self, json);
    }
  }
}

static void
read_sample_units (FdGeckoProcess *self, FdJson *json)
{
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    FdSpan unit = fd_json_key_is (json, "threadCPUDelta") ? fd_json_text (json) : FD_NO_SPAN;

    if (fd_span_is (unit, "ns"))
      self->cpu_unit = 1;
    else if (fd_span_is (unit, "µs") || fd_span_is (unit, "us"))
      self->cpu_unit = FD_NS_PER_US;
  }
}

static void
read_meta (FdGeckoProcess *self, FdJson *json)
{
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "interval"))
      self->interval = fd_json_number (json, 0);
    else if (fd_json_key_is (json, "startTime"))
      self->start_time = fd_json_number (json, 0);
    else if (fd_json_key_is (json, "sampleUnits"))
      read_sample_units (self, json);
  }
}

static void
read_member (OpenProcess *open, FdJson *json)
{
  FdGeckoProcess *self = open->process;

  if (fd_json_key_is (json, "meta"))
    read_meta (self, json);
  else if (fd_json_key_is (json, "threads"))
    read_threads (self, json);
  else if (fd_json_key_is (json, "shared"))
    for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);)
      read_table_member (self, json, &self->shared);
  else if (fd_json_key_is (json, "processes"))
    open->children = fd_json_elements (json);
  else
    read_table_member (self, json, &self->shared);
}

static void
open_process (GArray *open, FdGeckoProcess *process, FdJson *json)
{
  OpenProcess entry = { .process = process, .members = fd_json_members (json) };

  g_array_append_val (open, entry);
}

static void
read_document (GPtrArray *processes, FdJson *json)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenProcess));

  open_process (open, add_process (processes), json);
  while (open->len > 0) {
    OpenProcess *innermost = &g_array_index (open, OpenProcess, open->len - 1);

    if (fd_json_next (&innermost->children))
      open_process (open, add_process (processes), json);
    else if (!fd_json_next (&innermost->members))
      g_array_set_size (open, open->len - 1);
    else if (fd_json_key_is (json, "profile")) /* Old recordings of Firefox's DevTools wrap it so. */
      open_process (open, innermost->process, json);
    else
      read_member (innermost, json);
  }
}

GPtrArray *
fd_gecko_read_processes (FdJson *json)
{
  GPtrArray *processes = g_ptr_array_new_with_free_func (free_process);

  read_document (processes, json);

  const GArray *children = ((FdGeckoProcess *) processes->pdata[0])->quoted_children;
  for (guint i = 0; i < children->len; i++) {
    g_autoptr (FdJson) child = fd_json_new_for_text (g_array_index (children, FdSpan, i));

    read_document (processes, child);
  }
  return processes;
}
