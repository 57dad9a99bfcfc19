/* Profiles of the Firefox Profiler and samply, raw or processed. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/json/fd-json-probe.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/gecko/fd-gecko-process.h"
#include "formats/symbols/fd-range-table.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <math.h>

/* The function names that samply saves in a file beside its profile. */
typedef struct {
  GPtrArray *strings;
  FdIdMap *names; /* Indexes of strings, by library and address. */
} SamplySymbols;

typedef struct {
  guint64 address;
  guint64 symbol;
} KnownAddress;

static guint64
key_of (FdSpan debug_name, FdSpan code_id, guint64 address)
{
  return fd_span_hash (debug_name, fd_span_hash (code_id, address));
}

static void
read_symbol (FdJson *json, GArray *symbols)
{
  FdId name = FD_NONE;

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);)
    if (fd_json_key_is (json, "symbol"))
      name = (FdId) fd_json_integer (json, FD_NONE);
  g_array_append_val (symbols, name);
}

static guint64
next_number (FdJsonCursor *cell)
{
  return fd_json_next (cell) ? (guint64) fd_json_integer (cell->json, -1) : G_MAXUINT64;
}

static void
read_known_address (FdJson *json, GArray *addresses)
{
  FdJsonCursor cell = fd_json_elements (json);
  KnownAddress known = { .address = next_number (&cell) };

  known.symbol = next_number (&cell);
  g_array_append_val (addresses, known);
}

static void
read_library (SamplySymbols *self, FdJson *json)
{
  g_autoptr (GString) debug_name = g_string_new (NULL);
  g_autoptr (GString) code_id = g_string_new (NULL);
  g_autoptr (GArray) symbols = g_array_new (FALSE, FALSE, sizeof (FdId));
  g_autoptr (GArray) addresses = g_array_new (FALSE, FALSE, sizeof (KnownAddress));

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "debug_name"))
      fd_json_copy_text (json, debug_name);
    else if (fd_json_key_is (json, "code_id"))
      fd_json_copy_text (json, code_id);
    else if (fd_json_key_is (json, "symbol_table"))
      for (FdJsonCursor symbol = fd_json_elements (json); fd_json_next (&symbol);)
        read_symbol (json, symbols);
    else if (fd_json_key_is (json, "known_addresses"))
      for (FdJsonCursor address = fd_json_elements (json); fd_json_next (&address);)
        read_known_address (json, addresses);
  }

  for (guint i = 0; i < addresses->len; i++) {
    KnownAddress known = g_array_index (addresses, KnownAddress, i);
    FdId name = known.symbol < symbols->len ? g_array_index (symbols, FdId, known.symbol) : FD_NONE;

    if (name != FD_NONE)
      fd_id_map_insert (self->names,
                        key_of (fd_span (debug_name->str), fd_span (code_id->str), known.address), name);
  }
}

static gboolean
read_symbols_file (SamplySymbols *self, const char *path, GError **error)
{
  g_autoptr (FdInput) input = fd_input_open (path, NULL, error);

  if (input == NULL)
    return FALSE;

  g_autoptr (FdJson) json = fd_json_new (input);
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "string_table"))
      for (FdJsonCursor string = fd_json_elements (json); fd_json_next (&string);)
        g_ptr_array_add (self->strings, fd_span_to_string (fd_json_text (json)));
    else if (fd_json_key_is (json, "data"))
      for (FdJsonCursor library = fd_json_elements (json); fd_json_next (&library);)
        read_library (self, json);
  }
  return fd_json_finish (json, 0, error) && fd_input_check (input, error);
}

/* samply replaces the last extension. A profile that was unzipped since has lost that already. */
static char *
find_symbols_file (const char *origin)
{
  const char *extension = strrchr (fd_path_tail (origin), '.');
  gsize lengths[] = { extension ? (gsize) (extension - origin) : strlen (origin), strlen (origin) };

  for (gsize i = 0; *origin && i < G_N_ELEMENTS (lengths); i++) {
    g_autofree char *path = g_strdup_printf ("%.*s.syms.json", (int) lengths[i], origin);

    if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer (&path);
  }
  return NULL;
}

/* Looks beside the builder's origin. Without such a file, no address has a name. */
static void
load_samply_symbols (SamplySymbols *self, FdBuilder *builder)
{
  g_autofree char *path = find_symbols_file (fd_builder_peek (builder)->origin);
  g_autoptr (GError) error = NULL;

  if (path && !read_symbols_file (self, path, &error))
    fd_builder_warn (builder, _ ("The function names in %s could not be read: %s."), fd_path_tail (path),
                     error->message);
}

/* Empty if it is not known. The address counts from the start of the library. */
static FdSpan
find_samply_symbol (const SamplySymbols *self, const FdGeckoLib *lib, guint64 address)
{
  FdId name = fd_id_map_lookup (self->names, key_of (lib->debug_name, lib->code_id, address));

  return fd_span (name < self->strings->len ? g_ptr_array_index (self->strings, name) : NULL);
}

/* The tables that one thread's indexes refer to, each its own or else the shared one. */
typedef struct {
  FdBuilder *builder;
  const SamplySymbols *symbols;
  const FdGeckoTable *tables[FD_GECKO_N_TABLES];
  const GArray *strings, *libs, *lib_ranges; /* Each may be NULL. */
} Scope;

/* Frames of the processed layout, which has a table of functions, and of the raw one, which has only text. */

static gboolean
has_string (const Scope *scope, FdId index)
{
  return scope->strings && index < scope->strings->len;
}

static FdSpan
string_at (const Scope *scope, FdId index)
{
  return has_string (scope, index) ? g_array_index (scope->strings, FdSpan, index) : FD_NO_SPAN;
}

static const FdGeckoLib *
lib_at (const Scope *scope, FdId index)
{
  return scope->libs && index < scope->libs->len ? &g_array_index (scope->libs, FdGeckoLib, index) : NULL;
}

static FdId
cell (const Scope *scope, FdGeckoTableId table, FdGeckoColumn column, FdId row)
{
  return fd_gecko_table_get_index (scope->tables[table], column, row);
}

static guint32
to_line (FdId index)
{
  return index == FD_NONE ? 0 : index;
}

static FdId
add_mapping (const Scope *scope, const FdGeckoLib *lib, gboolean is_absolute)
{
  if (lib == NULL)
    return FD_NONE;
  if (is_absolute)
    return fd_builder_mapping (scope->builder, lib->path, lib->code_id, lib->start, lib->end, lib->offset);
  return fd_builder_mapping (scope->builder, lib->path, lib->code_id, 0, 0, 0);
}

static gboolean
parse_address (FdSpan name, guint64 *address)
{
  return fd_span_has_prefix (name, "0x") && fd_span_to_unsigned (fd_span_skip (name, 2), 16, address);
}

static const FdGeckoLib *
lib_of_frame (const Scope *scope, FdId frame, FdId func)
{
  FdId lib = cell (scope, FD_GECKO_FRAMES, FD_GECKO_LIB, frame);

  if (lib == FD_NONE)
    lib =
        cell (scope, FD_GECKO_RESOURCES, FD_GECKO_LIB, cell (scope, FD_GECKO_FUNCS, FD_GECKO_RESOURCE, func));
  return lib_at (scope, lib);
}

static FdSpan
file_of_func (const Scope *scope, FdId func)
{
  FdId file = cell (scope, FD_GECKO_FUNCS, FD_GECKO_FILE_NAME, func);

  if (file == FD_NONE)
    file = cell (scope, FD_GECKO_SOURCES, FD_GECKO_SOURCE_NAME,
                 cell (scope, FD_GECKO_FUNCS, FD_GECKO_SOURCE, func));
  return string_at (scope, file);
}

static FdId
add_processed_frame (const Scope *scope, FdId frame)
{
  FdId func = cell (scope, FD_GECKO_FRAMES, FD_GECKO_FUNC, frame);
  FdId name = cell (scope, FD_GECKO_FUNCS, FD_GECKO_NAME, func);
  FdId line = cell (scope, FD_GECKO_FRAMES, FD_GECKO_LINE, frame);
  const FdGeckoLib *lib = lib_of_frame (scope, frame, func);
  FdFunctionInfo info = { .name = string_at (scope, name),
                          .library = lib ? lib->path : FD_NO_SPAN,
                          .file = file_of_func (scope, func),
                          .kind = FD_FUNCTION_LABEL };
  FdLocation location = {
    .address = (guint64) CLAMP (
        fd_gecko_table_get (scope->tables[FD_GECKO_FRAMES], FD_GECKO_ADDRESS, frame, 0), 0, 0x1p63),
    .function = FD_NONE,
    .mapping = add_mapping (scope, lib, FALSE),
    .line = to_line (line != FD_NONE ? line : cell (scope, FD_GECKO_FUNCS, FD_GECKO_LINE_NUMBER, func)),
    .inlined = fd_gecko_table_get (scope->tables[FD_GECKO_FRAMES], FD_GECKO_INLINE_DEPTH, frame, 0) > 0,
  };

  if (!has_string (scope, name))
    return FD_NONE;
  if (parse_address (info.name, &location.address))
    info.name = lib ? find_samply_symbol (scope->symbols, lib, location.address) : FD_NO_SPAN;

  if (cell (scope, FD_GECKO_FUNCS, FD_GECKO_IS_JS, func) == 1)
    info.kind = FD_FUNCTION_SCRIPT;
  else if (lib)
    info.kind = fd_perf_library_kind (lib->name);
  if (info.name.length > 0)
    location.function = fd_builder_function (scope->builder, &info);
  return fd_builder_location (scope->builder, &location);
}

static FdId
add_address (const Scope *scope, guint64 address)
{
  const FdGeckoLib *lib = scope->lib_ranges ? fd_range_table_find (scope->lib_ranges, address) : NULL;

  return fd_builder_location (scope->builder,
                              &(FdLocation){ address, FD_NONE, add_mapping (scope, lib, TRUE), 0, FALSE });
}

/* Splits `text` at the last `separator`, if there is one. */
static gboolean
split_last (FdSpan text, const char *separator, FdSpan *before, FdSpan *after)
{
  for (gsize i = text.length; i-- > 0;) {
    if (fd_span_has_prefix (fd_span_skip (text, i), separator)) {
      *before = (FdSpan){ text.data, i };
      *after = fd_span_skip (text, i + strlen (separator));
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean
take_last_number (FdSpan *text, guint64 *number)
{
  FdSpan before = *text;
  FdSpan digits = *text;

  if (!split_last (*text, ":", &before, &digits) || !fd_span_to_unsigned (digits, 10, number))
    return FALSE;
  *text = before;
  return TRUE;
}

/* "URL:LINE" or "URL:LINE:COLUMN". */
static gboolean
parse_url (FdSpan text, FdFunctionInfo *info, guint64 *line)
{
  if (!take_last_number (&text, line))
    return FALSE;
  take_last_number (&text, line);
  info->file = text;
  info->kind = FD_FUNCTION_SCRIPT;
  return TRUE;
}

/* "NAME (in LIBRARY)", perhaps with more after it. */
static gboolean
parse_native (FdSpan text, FdFunctionInfo *info)
{
  FdSpan rest = text;

  if (!split_last (text, " (in ", &info->name, &rest))
    return FALSE;
  info->library = fd_span_take_until (&rest, ')');
  info->kind = fd_perf_library_kind (info->library);
  return TRUE;
}

/* "NAME (SOURCE)", perhaps followed by "[NUMBER]", or only the source for a script's top level. */
static void
parse_script (FdSpan text, FdFunctionInfo *info, guint64 *line)
{
  FdSpan name = text;
  FdSpan source = text;
  FdSpan tail = text;

  if (split_last (text, " (", &name, &source) && split_last (source, ")", &source, &tail) &&
      (tail.length == 0 || tail.data[0] == '[') && parse_url (source, info, line))
    info->name = name;
  else if (!memchr (text.data, ' ', text.length))
    parse_url (text, info, line);
}

static FdId
add_raw_frame (const Scope *scope, FdId frame)
{
  FdId index = cell (scope, FD_GECKO_FRAMES, FD_GECKO_LOCATION, frame);
  FdSpan text = string_at (scope, index);
  FdFunctionInfo info = { .name = text, .kind = FD_FUNCTION_LABEL };
  guint64 address = 0;
  guint64 line = 0;

  if (!has_string (scope, index))
    return FD_NONE;
  if (parse_address (text, &address))
    return add_address (scope, address);
  if (!parse_native (text, &info))
    parse_script (text, &info, &line);
  return fd_builder_frame (scope->builder, &info, (guint32) MIN (line, G_MAXINT32));
}

/* The location of a row of the frame table, or FD_NONE if it refers to something that is not there. */
static FdId
add_frame (const Scope *scope, FdId frame)
{
  gboolean is_processed = scope->tables[FD_GECKO_FRAMES]->columns[FD_GECKO_FUNC] != NULL;

  return is_processed ? add_processed_frame (scope, frame) : add_raw_frame (scope, frame);
}

typedef struct {
  Scope scope;
  const FdGeckoProcess *process;
  double start_time;     /* Of the first process, in milliseconds. */
  GArray *shared_stacks; /* Those of the process's shared table, once a thread has used it. */
  GArray *stacks;        /* The builder's, by row of the thread's table. */
  double n_samples;
} Gecko;

/* What one unit of each of a thread's columns adds to. A metric that the thread lacks is FD_NONE. */
typedef struct {
  FdId thread;
  FdId weight, time, cpu;
  double weight_scale;
} Target;

static void
enter_scope (Scope *scope, const FdGeckoTables *own, const FdGeckoTables *shared)
{
  for (FdGeckoTableId id = 0; id < FD_GECKO_N_TABLES; id++)
    scope->tables[id] = own->tables[id].n_rows > 0 ? &own->tables[id] : &shared->tables[id];
  scope->strings = own->strings ? own->strings : shared->strings;
  scope->libs = own->libs ? own->libs : shared->libs;
  scope->lib_ranges = own->libs ? own->lib_ranges : shared->lib_ranges;
}

static FdId
parent_row (const FdGeckoTable *table, FdId row)
{
  FdId offset = fd_gecko_table_get_index (table, FD_GECKO_PREFIX_OFFSET, row);

  if (offset == FD_NONE)
    return fd_gecko_table_get_index (table, FD_GECKO_PREFIX, row);
  if (offset == 0)
    return FD_NONE;
  return offset <= row ? row - offset : row;
}

static FdId
location_of (Gecko *self, FdIdMap *known, FdId frame)
{
  FdId location = fd_id_map_lookup (known, frame);

  if (location == FD_NONE && (location = add_frame (&self->scope, frame)) != FD_NONE)
    fd_id_map_insert (known, frame, location);
  return location;
}

static gboolean
add_stacks (Gecko *self, GError **error)
{
  const FdGeckoTable *table = self->scope.tables[FD_GECKO_STACKS];
  g_auto (FdIdMap) locations = { 0 };

  for (FdId row = self->stacks->len; row < table->n_rows; row++) {
    FdId parent = parent_row (table, row);
    FdId location = location_of (self, &locations, fd_gecko_table_get_index (table, FD_GECKO_FRAME, row));

    if (parent != FD_NONE && parent >= row)
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("stack %u does not come after its caller"), row);
    if (location == FD_NONE)
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("the frame of stack %u is not in the file"), row);

    FdId stack =
        fd_builder_push (self->scope.builder,
                         parent == FD_NONE ? FD_ROOT : g_array_index (self->stacks, FdId, parent), location);
    g_array_append_val (self->stacks, stack);
  }
  return TRUE;
}

/* Sleeping threads are sampled too, so "time" is wall time, and "cpu" is what a user means by cost. */
static Target
add_metrics (Gecko *self, const FdGeckoTable *samples)
{
  FdBuilder *builder = self->scope.builder;
  Target target = { .time = FD_NONE, .cpu = FD_NONE, .weight_scale = 1 };

  if (samples->weight == FD_GECKO_WEIGHT_BYTES) {
    target.weight = fd_builder_metric (builder, fd_span ("bytes"), FD_UNIT_BYTES, FD_MEASURE_SAMPLED);
  } else if (samples->weight == FD_GECKO_WEIGHT_MILLISECONDS) {
    target.weight = fd_builder_metric (builder, fd_span ("duration"), FD_UNIT_NS, FD_MEASURE_TIMED);
    target.weight_scale = FD_NS_PER_MS;
  } else {
    target.weight = fd_builder_metric (builder, fd_span ("samples"), FD_UNIT_COUNT, FD_MEASURE_SUMMED);
    if (self->process->interval > 0)
      target.time = fd_builder_metric (builder, fd_span ("time"), FD_UNIT_NS, FD_MEASURE_SUMMED);
  }
  if (samples->columns[FD_GECKO_CPU_DELTA] && self->process->cpu_unit > 0) {
    target.cpu = fd_builder_metric (builder, fd_span ("cpu"), FD_UNIT_NS, FD_MEASURE_SAMPLED);
    fd_builder_set_default_metric (builder, target.cpu);
  }
  return target;
}

static void
add_sample (Gecko *self, const Target *target, FdId row, FdId stack, double milliseconds)
{
  FdBuilder *builder = self->scope.builder;
  const FdGeckoTable *samples = self->scope.tables[FD_GECKO_SAMPLES];
  double weight = fd_gecko_table_get (samples, FD_GECKO_WEIGHT, row, 1);
  double time = (milliseconds + (self->process->start_time - self->start_time)) * FD_NS_PER_MS;
  FdId sample = fd_builder_add_sample (builder, stack, target->thread,
                                       fabs (time) < (double) FD_LATEST_TIME ? llround (time) : FD_NO_TIME);

  fd_builder_add_weight (builder, sample, target->weight, weight * target->weight_scale);
  if (target->time != FD_NONE) {
    fd_builder_add_weight (builder, sample, target->time, weight * self->process->interval * FD_NS_PER_MS);
    fd_builder_set_sample_count (builder, target->time, self->n_samples += fabs (weight));
  }
  if (target->cpu != FD_NONE)
    fd_builder_add_weight (builder, sample, target->cpu,
                           fd_gecko_table_get (samples, FD_GECKO_CPU_DELTA, row, 0) *
                               self->process->cpu_unit);
}

/* Samples without a stack are left out, as in the Firefox Profiler. */
static gboolean
add_samples (Gecko *self, FdId thread, GError **error)
{
  const FdGeckoTable *samples = self->scope.tables[FD_GECKO_SAMPLES];
  Target target = add_metrics (self, samples);
  double time = 0;

  target.thread = thread;
  for (FdId row = 0; row < samples->n_rows; row++) {
    FdId stack = fd_gecko_table_get_index (samples, FD_GECKO_STACK, row);

    time = fd_gecko_table_get (samples, FD_GECKO_TIME, row,
                               time + fd_gecko_table_get (samples, FD_GECKO_TIME_DELTA, row, 0));
    if (stack < self->stacks->len)
      add_sample (self, &target, row, g_array_index (self->stacks, FdId, stack), time);
    else if (stack != FD_NONE)
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("the stack of sample %u is not in the file"), row);
  }
  return TRUE;
}

/* Threads that have no id, or one that is in use again as after exec, must still be kept apart. */
static FdId
new_thread (FdBuilder *builder, const FdGeckoThread *thread)
{
  FdId next = fd_builder_peek (builder)->n_threads;
  FdId id = fd_builder_thread (builder, thread->pid, thread->tid);

  return id == next ? id : fd_builder_thread (builder, thread->pid, -(gint64) next);
}

static gboolean
add_thread (Gecko *self, const FdGeckoThread *thread, GError **error)
{
  FdBuilder *builder = self->scope.builder;

  if (thread->own.tables[FD_GECKO_SAMPLES].n_rows == 0)
    return TRUE;

  g_autoptr (GArray) own_stacks = g_array_new (FALSE, FALSE, sizeof (FdId));
  FdId id = new_thread (builder, thread);

  self->stacks = thread->own.tables[FD_GECKO_STACKS].n_rows > 0 ? own_stacks : self->shared_stacks;
  fd_builder_name_thread (builder, id, thread->name);
  if (thread->process.length > 0)
    fd_builder_name_process (builder, thread->pid, thread->process);
  enter_scope (&self->scope, &thread->own, &self->process->shared);
  if (add_stacks (self, error) && add_samples (self, id, error))
    return TRUE;

  g_prefix_error (error, _ ("thread “%s”: "), fd_builder_peek (builder)->threads[id].name);
  return FALSE;
}

static gboolean
add_processes (Gecko *self, const GPtrArray *processes, GError **error)
{
  self->start_time = ((const FdGeckoProcess *) g_ptr_array_index (processes, 0))->start_time;
  for (guint i = 0; i < processes->len; i++) {
    self->process = g_ptr_array_index (processes, i);
    g_array_set_size (self->shared_stacks, 0);
    for (guint j = 0; j < self->process->threads->len; j++)
      if (!add_thread (self, &g_array_index (self->process->threads, FdGeckoThread, j), error))
        return FALSE;
  }
  return TRUE;
}

static gboolean
read_gecko (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (FdJson) json = fd_json_new (input);
  g_autoptr (GPtrArray) processes = fd_gecko_read_processes (json);
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);
  g_auto (FdIdMap) names = { 0 };
  SamplySymbols symbols = { strings, &names };
  g_autoptr (GArray) stacks = g_array_new (FALSE, FALSE, sizeof (FdId));
  Gecko self = { .scope = { .builder = builder, .symbols = &symbols }, .shared_stacks = stacks };

  if (!fd_json_finish (json, 0, error))
    return FALSE;
  load_samply_symbols (&symbols, builder);
  if (!fd_input_is_cut_short (input))
    return add_processes (&self, processes, error);

  /* The thread in which the file ends lacks some of its tables, but those before it are good. */
  add_processes (&self, processes, NULL);
  return fd_builder_peek (builder)->samples.n > 0 ||
         fd_fail (error, FD_ERROR_DAMAGED, _ ("the file was cut short before anything that can be read"));
}

static gboolean
probe_gecko (FdSpan head)
{
  static const char *const clues[] = { ".meta.interval",
                                       ".meta.preprocessedProfileVersion",
                                       ".meta.markerSchema",
                                       ".libs[].breakpadId",
                                       ".libs[].debugName",
                                       ".threads[].frameTable",
                                       ".threads[].funcTable",
                                       ".threads[].markers",
                                       ".threads[].samples",
                                       ".threads[].stackTable",
                                       ".threads[].stringArray",
                                       ".threads[].stringTable",
                                       ".shared.frameTable",
                                       ".shared.funcTable",
                                       ".shared.stackTable",
                                       ".shared.stringArray",
                                       ".processes[].libs",
                                       ".processes[].meta",
                                       ".processes[].threads",
                                       ".counters[].sample",
                                       ".pages[].innerWindowID",
                                       ".profilerOverhead",
                                       NULL };

  return fd_json_probe (head, clues);
}

const FdReader fd_gecko_reader = {
  .id = "gecko",
  .name = N_ ("Firefox Profiler profile"),
  .version = 2,
  .probe = probe_gecko,
  .read = read_gecko,
};
