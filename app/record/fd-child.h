#pragma once

#include "base/fd-span.h"

#include <gio/gio.h>

typedef void (*FdOutputFunc) (FdSpan bytes, gpointer data);

/* Appends to `kept`, and drops what is older than its last `most` bytes. */
void fd_output_keep_end (GString *kept, FdSpan bytes, gsize most);

/* A program to run. Everything is borrowed. */
typedef struct {
  const char *const *argv;
  const char *const *environment;
  const char *folder;
  gboolean inherits_input; /* Otherwise its standard input is empty. */
  FdOutputFunc output;     /* Gets its standard output and error as they come. */
  gpointer data;
} FdChild;

/* Runs the program to its end in a session of its own, while running the thread's default main context.
 * However it ends, no process of that session is left. `wait_status` is as waitpid() gives it. */
gboolean fd_child_run (const FdChild *self, GCancellable *cancellable, int *wait_status, GError **error);
