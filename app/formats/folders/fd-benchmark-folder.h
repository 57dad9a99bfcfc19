#pragma once

#include "formats/folders/fd-folder.h"

/* For each benchmark, Android's Microbenchmark writes a Perfetto trace of its own phases and, as Gradle tells
 * it, a sampled trace, a method trace or neither. One result file has the timings of all. */

#define FD_GRADLE_FLAG                                                                                       \
  "-Pandroid.testInstrumentationRunnerArguments.androidx.benchmark.profiling.mode=StackSampling"

typedef enum {
  FD_BENCHMARK_NONE,
  FD_BENCHMARK_METHODS,
  FD_BENCHMARK_SAMPLES,
} FdBenchmarkTrace;

/* What the file's name says that it is. `benchmark` may be NULL, and gets "Class_method" or NULL. */
FdBenchmarkTrace fd_benchmark_parse_name (const char *path, char **benchmark);

/* Whether it is where Gradle puts what it fetched from a device. */
gboolean fd_benchmark_is_gradle_output (const FdFolderFile *file);

/* Of these FdFolderFiles, removes those that only accompany a benchmark's best trace. */
void fd_benchmark_drop_companions (GPtrArray *traces);

/* Fails, naming the flag, if the folder has Microbenchmark's results and no trace of the code. */
gboolean fd_benchmark_check_traced (const FdFolder *folder, const GPtrArray *traces, GError **error);
