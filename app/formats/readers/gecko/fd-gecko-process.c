#include "formats/readers/gecko/fd-gecko-process.h"

#include "formats/symbols/fd-range-table.h"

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
    fd_gecko_table_clear (&self->tables[id]);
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
    fd_gecko_table_read (&tables->tables[id], json);
    if (id == FD_GECKO_FRAMES)
      fd_gecko_table_apply_frame_flags (&tables->tables[id]);
    else if (id == FD_GECKO_FUNCS)
      fd_gecko_table_apply_func_flags (&tables->tables[id]);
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
