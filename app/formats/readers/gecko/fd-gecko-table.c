#include "formats/readers/gecko/fd-gecko-table.h"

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

void
fd_gecko_table_read (FdGeckoTable *self, FdJson *json)
{
  Rows rows = { 0 };

  fd_gecko_table_clear (self);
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

void
fd_gecko_table_clear (FdGeckoTable *self)
{
  for (FdGeckoColumn column = 0; column < FD_GECKO_N_COLUMNS; column++)
    g_clear_pointer (&self->columns[column], g_array_unref);
  *self = (FdGeckoTable){ 0 };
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

void
fd_gecko_table_apply_frame_flags (FdGeckoTable *self)
{
  make_column_of_flag (self, FD_GECKO_INLINE_DEPTH, FRAME_IS_INLINED);
  keep_where_flagged (self, FD_GECKO_ADDRESS, FRAME_HAS_ADDRESS);
  keep_where_flagged (self, FD_GECKO_LIB, FRAME_HAS_ADDRESS);
  keep_where_flagged (self, FD_GECKO_LINE, FRAME_HAS_LINE);
}

void
fd_gecko_table_apply_func_flags (FdGeckoTable *self)
{
  make_column_of_flag (self, FD_GECKO_IS_JS, FUNC_IS_JS);
  keep_where_flagged (self, FD_GECKO_RESOURCE, FUNC_HAS_RESOURCE);
  keep_where_flagged (self, FD_GECKO_SOURCE, FUNC_HAS_SOURCE);
  keep_where_flagged (self, FD_GECKO_LINE_NUMBER, FUNC_HAS_LINE);
}
