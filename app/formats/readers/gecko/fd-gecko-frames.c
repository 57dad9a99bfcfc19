/* Frames of the processed layout, which has a table of functions, and of the raw one, which has only text. */

#include "formats/readers/gecko/fd-gecko-frames.h"

#include "formats/readers/common/fd-perf-event.h"
#include "formats/symbols/fd-range-table.h"

static gboolean
has_string (const FdGeckoScope *scope, FdId index)
{
  return scope->strings && index < scope->strings->len;
}

static FdSpan
string_at (const FdGeckoScope *scope, FdId index)
{
  return has_string (scope, index) ? g_array_index (scope->strings, FdSpan, index) : FD_NO_SPAN;
}

static const FdGeckoLib *
lib_at (const FdGeckoScope *scope, FdId index)
{
  return scope->libs && index < scope->libs->len ? &g_array_index (scope->libs, FdGeckoLib, index) : NULL;
}

static FdId
cell (const FdGeckoScope *scope, FdGeckoTableId table, FdGeckoColumn column, FdId row)
{
  return fd_gecko_table_get_index (scope->tables[table], column, row);
}

static guint32
to_line (FdId index)
{
  return index == FD_NONE ? 0 : index;
}

static FdId
add_mapping (const FdGeckoScope *scope, const FdGeckoLib *lib, gboolean is_absolute)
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
lib_of_frame (const FdGeckoScope *scope, FdId frame, FdId func)
{
  FdId lib = cell (scope, FD_GECKO_FRAMES, FD_GECKO_LIB, frame);

  if (lib == FD_NONE)
    lib =
        cell (scope, FD_GECKO_RESOURCES, FD_GECKO_LIB, cell (scope, FD_GECKO_FUNCS, FD_GECKO_RESOURCE, func));
  return lib_at (scope, lib);
}

static FdSpan
file_of_func (const FdGeckoScope *scope, FdId func)
{
  FdId file = cell (scope, FD_GECKO_FUNCS, FD_GECKO_FILE_NAME, func);

  if (file == FD_NONE)
    file = cell (scope, FD_GECKO_SOURCES, FD_GECKO_SOURCE_NAME,
                 cell (scope, FD_GECKO_FUNCS, FD_GECKO_SOURCE, func));
  return string_at (scope, file);
}

static FdId
add_processed_frame (const FdGeckoScope *scope, FdId frame)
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
    info.name = lib ? fd_samply_symbols_find (scope->symbols, lib, location.address) : FD_NO_SPAN;

  if (cell (scope, FD_GECKO_FUNCS, FD_GECKO_IS_JS, func) == 1)
    info.kind = FD_FUNCTION_SCRIPT;
  else if (lib)
    info.kind = fd_perf_library_kind (lib->name);
  if (info.name.length > 0)
    location.function = fd_builder_function (scope->builder, &info);
  return fd_builder_location (scope->builder, &location);
}

static FdId
add_address (const FdGeckoScope *scope, guint64 address)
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
parse_source (FdSpan text, FdFunctionInfo *info, guint64 *line)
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
      (tail.length == 0 || tail.data[0] == '[') && parse_source (source, info, line))
    info->name = name;
  else if (!memchr (text.data, ' ', text.length))
    parse_source (text, info, line);
}

static FdId
add_raw_frame (const FdGeckoScope *scope, FdId frame)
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

FdId
fd_gecko_add_frame (const FdGeckoScope *scope, FdId frame)
{
  gboolean is_processed = scope->tables[FD_GECKO_FRAMES]->columns[FD_GECKO_FUNC] != NULL;

  return is_processed ? add_processed_frame (scope, frame) : add_raw_frame (scope, frame);
}
