#pragma once

#include "formats/json/fd-json.h"

/* The columns that we use, of whichever table has them. */
typedef enum {
  FD_GECKO_ADDRESS,
  FD_GECKO_CPU_DELTA,
  FD_GECKO_FILE_NAME,
  FD_GECKO_FLAGS,
  FD_GECKO_FRAME,
  FD_GECKO_FUNC,
  FD_GECKO_INLINE_DEPTH,
  FD_GECKO_IS_JS,
  FD_GECKO_LIB,
  FD_GECKO_LINE,
  FD_GECKO_LINE_NUMBER,
  FD_GECKO_LOCATION,
  FD_GECKO_NAME,
  FD_GECKO_PREFIX,
  FD_GECKO_PREFIX_OFFSET,
  FD_GECKO_RESOURCE,
  FD_GECKO_SOURCE,
  FD_GECKO_SOURCE_NAME,
  FD_GECKO_STACK,
  FD_GECKO_TIME,
  FD_GECKO_TIME_DELTA,
  FD_GECKO_WEIGHT,
  FD_GECKO_N_COLUMNS,
} FdGeckoColumn;

typedef enum {
  FD_GECKO_WEIGHT_SAMPLES,
  FD_GECKO_WEIGHT_MILLISECONDS,
  FD_GECKO_WEIGHT_BYTES,
} FdGeckoWeight;

/* A table of numbers, from parallel arrays or from a schema and rows. All zeroes is an empty one. */
typedef struct {
  GArray *columns[FD_GECKO_N_COLUMNS]; /* double, or NULL. */
  guint n_rows;
  FdGeckoWeight weight;
} FdGeckoTable;

void fd_gecko_table_read (FdGeckoTable *self, FdJson *json);
void fd_gecko_table_clear (FdGeckoTable *self);

/* `otherwise` if the cell is null, or the table has no such row or column. */
double fd_gecko_table_get (const FdGeckoTable *self, FdGeckoColumn column, FdId row, double otherwise);

/* The same for an index into another table; FD_NONE also if it is negative. */
FdId fd_gecko_table_get_index (const FdGeckoTable *self, FdGeckoColumn column, FdId row);

/* From version 71, bits in the column "flags" say which cells of a row mean anything. These two put the
 * table back as it was before: other cells become null, and a flag that is a value gets its column. */
void fd_gecko_table_apply_frame_flags (FdGeckoTable *self);
void fd_gecko_table_apply_func_flags (FdGeckoTable *self);
