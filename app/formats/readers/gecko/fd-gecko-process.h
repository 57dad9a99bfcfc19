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

/* `otherwise` if the cell is null, or the table has no such row or column. */
double fd_gecko_table_get (const FdGeckoTable *self, FdGeckoColumn column, FdId row, double otherwise);

/* The same for an index into another table; FD_NONE also if it is negative. */
FdId fd_gecko_table_get_index (const FdGeckoTable *self, FdGeckoColumn column, FdId row);

/* What we use of a Gecko profile. Its parts refer to each other and come in any order, so all are read
 * before any is looked into. */

typedef enum {
  FD_GECKO_SAMPLES,
  FD_GECKO_STACKS,
  FD_GECKO_FRAMES,
  FD_GECKO_FUNCS,
  FD_GECKO_RESOURCES,
  FD_GECKO_SOURCES,
  FD_GECKO_N_TABLES,
} FdGeckoTableId;

/* Those of a thread, or those that all threads share. */
typedef struct {
  FdGeckoTable tables[FD_GECKO_N_TABLES];
  GArray *strings;    /* FdSpan, or NULL. */
  GArray *libs;       /* FdGeckoLib, or NULL. */
  GArray *lib_ranges; /* A range table of the same. */
} FdGeckoTables;

typedef struct {
  FdSpan name, path, debug_name, code_id;
  guint64 start, end, offset;
} FdGeckoLib;

typedef struct {
  FdSpan name, process;
  gint64 pid, tid;
  FdGeckoTables own;
} FdGeckoThread;

typedef struct {
  double interval, start_time; /* Milliseconds. */
  double cpu_unit;             /* Nanoseconds for one threadCPUDelta; 0 if that is not a time. */
  FdGeckoTables shared;
  GArray *threads;
  GArray *quoted_children; /* FdSpan. Before version 5, a child process is JSON in a string. */
  GStringChunk *texts;
} FdGeckoProcess;

/* Reads the profile at hand. The result holds its FdGeckoProcess, and then those of its children. */
GPtrArray *fd_gecko_read_processes (FdJson *json);
