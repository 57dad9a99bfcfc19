/* The columns of numbers that tables of functions and lines share. */

#include "analysis/functions/fd-value-column.h"

#include <glib/gi18n.h>
#include <math.h>

/* Sums that were added up in another order differ by about this much of their size. */
#define ROUNDING 1e-12

static const char *const quantities[][2] = {
  [FD_QUANTITY_SELF] = { "self", N_ ("Self") },
  [FD_QUANTITY_TOTAL] = { "total", N_ ("Total") },
  [FD_QUANTITY_CALLS] = { "calls", N_ ("Calls") },
};

static const char *const readings[][2] = {
  [FD_READING_BEFORE] = { "before", N_ ("Before") },
  [FD_READING_AFTER] = { "after", N_ ("After") },
  [FD_READING_CHANGE] = { "change", N_ ("Change") },
};

const char *
fd_quantity_id (FdQuantity quantity)
{
  return quantities[quantity][0];
}

const char *
fd_quantity_title (FdQuantity quantity)
{
  return _ (quantities[quantity][1]);
}

const char *
fd_reading_id (FdReading reading)
{
  return readings[reading][0];
}

const char *
fd_reading_title (FdReading reading)
{
  return _ (readings[reading][1]);
}

double
fd_value_column_read (FdValueColumn column, const FdAnalysis *analysis, const double values[FD_N_SIDES])
{
  if (column.reading != FD_READING_CHANGE)
    return values[column.reading];

  double scale = column.quantity == FD_QUANTITY_CALLS ? 1 : analysis->scale;
  double change = values[FD_AFTER] / scale - values[FD_BEFORE];

  return fabs (change) > ROUNDING * fabs (values[FD_BEFORE]) ? change : 0;
}

FdUnit
fd_value_column_unit (FdValueColumn column, const FdAnalysis *analysis)
{
  if (column.quantity == FD_QUANTITY_CALLS)
    return FD_UNIT_COUNT;
  return analysis->metrics[column.reading == FD_READING_AFTER ? FD_AFTER : FD_BEFORE]->unit;
}

char *
fd_value_column_format (FdValueColumn column, const FdAnalysis *analysis, const double values[FD_N_SIDES])
{
  return (column.reading == FD_READING_CHANGE ? fd_format_change : fd_format_value) (
      fd_value_column_read (column, analysis, values), fd_value_column_unit (column, analysis));
}

static char *
format_growth (const double values[FD_N_SIDES], double change)
{
  if (values[FD_BEFORE] == 0)
    return g_strdup (_ ("new"));
  return fd_format_growth (values[FD_BEFORE], values[FD_BEFORE] + change);
}

char *
fd_value_column_format_ratio (FdValueColumn column, const FdAnalysis *analysis,
                              const double values[FD_N_SIDES])
{
  double value = fd_value_column_read (column, analysis, values);

  if (value != 0 && column.reading == FD_READING_CHANGE)
    return format_growth (values, value);
  if (value == 0 || column.quantity == FD_QUANTITY_CALLS)
    return g_strdup ("");

  double whole = fd_analysis_raw (analysis, (FdSide) column.reading, FD_TOTAL, FD_ROOT);
  return whole != 0 ? fd_format_share (value / whole) : g_strdup ("");
}
