/* How Flamediff talks to its launcher: flamediff-launcher CPU [NAME=VALUE]… -- PROGRAM [ARGS]
 *
 * The launcher writes the program's pid_t to FD_LAUNCHER_PIPE, and the program then waits for SIGCONT before
 * it begins; or 0 if it could not be run. An FdLauncherReport follows once it has ended. A CPU of -1 means
 * any. */

#pragma once

#include <stdint.h>

#define FD_LAUNCHER_PIPE 3

/* Times are nanoseconds. */
typedef struct {
  int64_t wait_status;
  int64_t end; /* On CLOCK_MONOTONIC. */
  int64_t cpu;
  int64_t peak; /* In bytes. */
  int64_t first_thread_cpu, first_thread_queued;
} FdLauncherReport;
