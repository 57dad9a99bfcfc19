#pragma once

#include "formats/readers/gecko/fd-gecko-table.h"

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
