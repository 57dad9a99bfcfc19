#pragma once

#include "model/fd-trace.h"

#include <gio/gio.h>

/* How perf finds a sample's callers. */
typedef enum {
  FD_UNWIND_AUTO,
  FD_UNWIND_FRAME_POINTERS,
  FD_UNWIND_DWARF,
} FdUnwinding;

/* "auto", "fp" and "dwarf". The second returns FALSE, and leaves `unwinding` alone, for NULL and any other
 * text. */
const char *fd_unwinding_id (FdUnwinding unwinding);
gboolean fd_unwinding_parse (const char *id, FdUnwinding *unwinding);

/* What is the same for both sides. Whatever is not yet known is 0. */
typedef struct {
  gboolean is_settled; /* A round has shown that these suit the programs. */
  FdUnwinding unwinding;

  /* Sampling slows a program, so traces that are recorded apart must share a rate. It suits the run only
   * where both sides are recorded now, after a round to warm up; that round then gives `cpu_time`, in
   * nanoseconds. */
  guint given_rate;
  double cpu_time;

  /* The profiler's own. */
  guint rate;
  gboolean copies_deep_stacks;
  double cut_share; /* Of the stacks that frame pointers gave. */
  guint n_buffer_refusals;
  gboolean leaves_out_kernel;
  guint n_iterations; /* Of each of Go's benchmarks. */
} FdProfilerSettings;

/* How one run is to be started. */
typedef struct {
  FdProfilerSettings *settings;
  const char *file; /* Where the profile must end up. Its folder is ours, and is removed afterwards. */
  const char *const *command; /* The user's. To put flags after its first word, move that word to `words`. */
  GStrvBuilder *words;        /* What goes before `command`. */
  GStrvBuilder *variables;
} FdLaunch;

void fd_launch_set_variable (FdLaunch *self, const char *name, const char *value);

typedef enum {
  FD_PROFILES_CPU_TIME, /* Only such runs can share a processor. */
  FD_PROFILES_ELAPSED_TIME,
  FD_PROFILES_COUNTS, /* They are exact, so one run will do; and the run's own times mean nothing. */
} FdProfilerMeasure;

/* One way to record. To add one, write fd-profiler-NAME.c, give it a row in fd-profiler.c, and name it in the
 * help of --with. Every function may be NULL. */
typedef struct {
  const char *id;
  const char *format;  /* The id of the reader of its files. */
  const char *name;    /* For people; marked with N_(). */
  const char *summary; /* The same. */
  FdProfilerMeasure measure;
  gboolean unwinds;        /* Whether it heeds FdUnwinding. */
  gboolean needs_no_build; /* Its programs run from their source. */
  const char *program;     /* One that must be installed, or NULL; */
  const char *packages;    /* and where it comes from, marked with N_(). */

  /* For the profiler of one language: whether the command is a program in it. */
  gboolean (*suits) (const char *const *command);

  gboolean (*prepare) (FdLaunch *launch, GError **error);

  /* Starts a process that watches the program from outside, and that ends when its input does. */
  GSubprocess *(*attach) (FdLaunch *launch, GPid program, GError **error);

  /* After a run that succeeded: makes `file` out of what the profiler left. */
  gboolean (*collect) (const char *file, GError **error);

  /* Reads the run, where `file` is not simply one profile. */
  FdProfile *(*load) (const char *file, const FdProfilerSettings *settings, GError **error);

  /* Fits the settings to a first round. Where that round cannot be compared with those that follow, returns a
   * sentence that says why, and sees the next round too. Otherwise NULL. */
  const char *(*tune) (FdProfilerSettings *settings, FdProfile *const *runs, guint n_runs);

  /* A sentence on how to get a better profile, or NULL if this one is fine. */
  const char *(*advise) (const FdProfile *profile, const FdProfilerSettings *settings);
} FdProfiler;

/* Ends with NULL. The first is the default. */
extern const FdProfiler *const fd_profilers[];

/* The runs that are always made. */
guint fd_profiler_count_least_runs (const FdProfiler *self);

/* Their ids, as in "perf, callgrind, calls". */
char *fd_list_profiler_ids (void);

/* NULL if there is none. */
const FdProfiler *fd_profiler_for_id (const char *id);

/* The one that recorded a trace of that format, or NULL if that is not known. */
const FdProfiler *fd_profiler_for_trace (const FdProvenance *provenance, const char *format);

/* The default for one command or two. `format` is that of the trace to compare with, or NULL. */
const FdProfiler *fd_profiler_for_commands (GStrv const commands[FD_N_SIDES], const char *format);

/* Fails if another profiler recorded the trace, since the two would differ in every function. */
gboolean fd_profiler_check_comparable (const FdProfiler *self, const FdProvenance *provenance,
                                       const char *format, GError **error);

/* The error names the package. */
gboolean fd_profiler_check_installed (const FdProfiler *self, GError **error);
