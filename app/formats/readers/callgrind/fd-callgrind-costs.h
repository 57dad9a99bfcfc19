#pragma once

#include "model/fd-builder.h"

/* A function as the file names it. One function of ours may be several of these: one for each level of
 * recursion, each chain of callers, and each namesake. */
typedef struct {
  FdId function;
  FdId name;          /* The first context that has the same text as its name. */
  FdId namesake;      /* The first context that is shown as the same function at the same level. */
  gboolean is_deeper; /* It runs only within another activation of its function. */
  gboolean has_block; /* The file has a block for it, and does not just call it. */
  double inclusive;   /* Its total in the only metric, where a file knows that even on a circle; or 0. */
} FdCallgrindContext;

/* One source line's own cost, or that of its calls to one callee. */
typedef struct {
  FdId context;
  FdId callee; /* A context, or FD_NONE. */
  FdId location;
  double calls;
} FdCallgrindRow;

typedef struct {
  FdBuilder *builder;
  guint n_metrics;
  GArray *contexts; /* FdCallgrindContext */
  GArray *rows;     /* FdCallgrindRow */
  GArray *values;   /* `n_metrics` doubles for each row. */
  gboolean names_have_callers;

  FdIdMap contexts_by_key, contexts_by_name, namesakes, rows_by_key;
} FdCallgrindCosts;

void fd_callgrind_costs_init (FdCallgrindCosts *self, FdBuilder *builder);
void fd_callgrind_costs_clear (FdCallgrindCosts *self);

FdId fd_callgrind_costs_context (FdCallgrindCosts *self, FdSpan object, FdSpan file, FdSpan name);

/* The function that holds a context's lines from `file`, which is another one for inlined code. */
FdId fd_callgrind_costs_function_in_file (FdCallgrindCosts *self, FdId context, FdSpan file);

/* Adds to the row that has the same context, callee and location. */
void fd_callgrind_costs_add (FdCallgrindCosts *self, const FdCallgrindRow *row, const double *values);

/* Some writers do not say which file or object a callee is in. Such calls go to the block of that name. */
void fd_callgrind_costs_link_calls (FdCallgrindCosts *self);

static inline FdCallgrindContext *
fd_callgrind_context (const FdCallgrindCosts *self, FdId context)
{
  return &g_array_index (self->contexts, FdCallgrindContext, context);
}

static inline FdCallgrindRow *
fd_callgrind_row (const FdCallgrindCosts *self, guint row)
{
  return &g_array_index (self->rows, FdCallgrindRow, row);
}

static inline double *
fd_callgrind_values (const FdCallgrindCosts *self, guint row)
{
  return &g_array_index (self->values, double, (gsize) row * self->n_metrics);
}
