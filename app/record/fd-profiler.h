#pragma once

#include "model/fd-profile.h"

#include <gio/gio.h>

/* How perf finds a sample's callers. */
typedef enum {
  FD_UNWIND_FRAME_POINTERS,
  FD_UNWIND_DWARF,
} FdUnwinding;

/* "fp" and "dwarf". The second returns FALSE, and leaves `unwinding` alone, for NULL and any other text. */
const char *fd_unwinding_id (FdUnwinding unwinding);
gboolean fd_unwinding_parse (const char *id, FdUnwinding *unwinding);

/* What is the same for all runs. */
typedef struct {
  FdUnwinding unwinding;
  gboolean leaves_out_kernel;
} FdProfilerSettings;

/* How one run is to be started. */
typedef struct {
  FdProfilerSettings settings;
  const char *file;     /* Where the profile must end up. Its folder is ours, and is removed afterwards. */
  GStrvBuilder *prefix; /* What goes before the program on the command line. */
  GStrv environment;
} FdLaunch;

/* One way to record. To add one, write fd-profiler-NAME.c and give it a row in fd-profiler.c.
 * Only `prepare` is required. */
typedef struct {
  const char *id;
  const char *format;  /* The id of the reader of its files. */
  const char *name;    /* For people; marked with N_(). */
  const char *summary; /* The same. */
  guint default_runs;
  gboolean unwinds; /* Whether it heeds FdUnwinding. */

  /* Before the first run: fails with what to install or set, or settles for what is allowed. `file` is free
   * for a trial. */
  gboolean (*check) (FdProfilerSettings *settings, const char *file, GCancellable *cancellable,
                     GError **error);
  gboolean (*prepare) (FdLaunch *launch, GError **error);

  /* After a run that succeeded: makes `file` out of what the profiler left. */
  gboolean (*collect) (const char *file, GError **error);

  /* A sentence on how to get a better profile, or NULL if this one is fine. */
  const char *(*advise) (const FdProfile *profile, FdUnwinding unwinding);
} FdProfiler;

extern const FdProfiler fd_perf_profiler;
extern const FdProfiler fd_callgrind_profiler;
extern const FdProfiler fd_calls_profiler;

/* Where the call recorder is installed, from the folder of the installed program. */
extern const char fd_calls_recorder_folder[];

/* Ends with NULL. The first is the default. */
extern const FdProfiler *const fd_profilers[];

/* NULL if there is none. */
const FdProfiler *fd_profiler_for_id (const char *id);

/* The one that makes traces of that format, or NULL. */
const FdProfiler *fd_profiler_for_format (const char *format);

/* Fails if another profiler makes that format, since the two would differ in every function. */
gboolean fd_profiler_check_comparable (const FdProfiler *self, const char *format, GError **error);

/* For a profiler's `check`. The error names the package. */
gboolean fd_profiler_require (const char *program, const char *packages, GError **error);
