#pragma once

#include "analysis/fd-analysis.h"

/* What a table says about a function or a line. */
typedef enum {
  FD_QUANTITY_SELF,
  FD_QUANTITY_TOTAL,
  FD_QUANTITY_CALLS, /* It stays the last, since tables leave it off where a trace does not count calls. */
  FD_N_QUANTITIES,
} FdQuantity;

/* One side's raw value, or scaled After less Before. A single trace has only the first. */
typedef enum {
  FD_READING_BEFORE = FD_BEFORE,
  FD_READING_AFTER = FD_AFTER,
  FD_READING_CHANGE,
  FD_N_READINGS,
} FdReading;

static inline FdReading
fd_main_reading (const FdAnalysis *analysis)
{
  return fd_analysis_is_comparison (analysis) ? FD_READING_CHANGE : FD_READING_BEFORE;
}

/* A column of numbers. */
typedef struct {
  FdQuantity quantity;
  FdReading reading;
} FdValueColumn;

/* As commands and files spell it, such as "self". */
const char *fd_quantity_id (FdQuantity quantity);
const char *fd_quantity_title (FdQuantity quantity);
const char *fd_reading_id (FdReading reading);
const char *fd_reading_title (FdReading reading);

/* `values` are the raw ones of both sides. Calls are counted, so they are never scaled. */
double fd_value_column_read (FdValueColumn column, const FdAnalysis *analysis,
                             const double values[FD_N_SIDES]);
FdUnit fd_value_column_unit (FdValueColumn column, const FdAnalysis *analysis);

/* For people: "48.7 ms" or "+19.5 ms". */
char *fd_value_column_format (FdValueColumn column, const FdAnalysis *analysis,
                              const double values[FD_N_SIDES]);

/* What puts that in proportion: "5.8%" of the side's total, or "+67%" or "new" for a change. May be "". */
char *fd_value_column_format_ratio (FdValueColumn column, const FdAnalysis *analysis,
                                    const double values[FD_N_SIDES]);
