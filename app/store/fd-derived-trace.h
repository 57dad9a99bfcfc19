#pragma once

#include "model/fd-trace.h"

/* A trace is immutable, so each change to one makes another. */

/* Replaces a saved trace with one that has the names in the file `symbols`, unless that is NULL. */
gboolean fd_trace_take_symbols (FdTrace **trace, const char *symbols, GError **error);

/* Replaces a trace with one that has only that run, which counts from 0. */
gboolean fd_trace_take_run (FdTrace **trace, guint run, GError **error);

/* One trace with the runs of all, described as the first is. */
FdTrace *fd_trace_join (FdTrace *const *traces, guint n_traces);

/* The same runs under another name, as a trace that has not been saved. */
FdTrace *fd_trace_new_renamed (const FdTrace *other, const char *name);

/* The same with other notes, which may be NULL. */
FdTrace *fd_trace_new_described (const FdTrace *other, const char *name, const char *notes);

/* Fails if the runs cannot be of the same thing. */
gboolean fd_trace_check_runs (const FdTrace *self, GError **error);

/* Whether each of its runs is a recording that `earlier` has too. A copy shows nothing of the noise. */
gboolean fd_trace_repeats (const FdTrace *self, const FdTrace *earlier);
