#pragma once

#include "support/fd-test.h"

/* Trace-event JSON with a call for each line such as "worker-1 11 parse 20 50": the thread's name and id, the
 * function, and its start and end in milliseconds. The tens of the id are the process. */
char *fd_test_write_calls (const char *lines);
FdTrace *fd_test_read_calls (const char *lines);

/* A main thread that loads for 40 ms, is idle for 20 and draws for 40, and two workers in another process. */
#define FD_TEST_PHASES                                                                                       \
  "ui 1 load 0 40\nui 1 parse 10 30\nui 1 draw 60 100\nui 1 paint 70 80\nui 1 paint 80 95\n"                 \
  "worker-1 11 job 0 30\nworker-1 11 job 5 10\nworker-2 12 job 70 90\nworker-2 12 hash 75 80"

typedef struct {
  FdId thread;
  guint depth;
  const char *function;
  gint64 start, end;
} FdTestCall;

/* Nested calls in a few threads, with recursion, pauses and calls of no length. They are appended to `calls`
 * by thread and then in the order in which they begin. The first begins at 0. */
FdTrace *fd_test_random_calls (GRand *random, GArray *calls);

/* Instants in no order, of the same threads and functions. */
FdTrace *fd_test_random_samples (GRand *random);
