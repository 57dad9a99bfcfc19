#pragma once

#include "base/fd-span.h"
#include "model/fd-trace.h"

#include <gio/gio.h>

typedef void (*FdOutputFunc) (FdSpan bytes, gpointer data);

/* Appends to `kept`, and drops what is older than its last `most` bytes. */
void fd_output_keep_end (GString *kept, FdSpan bytes, gsize most);

#define FD_ANY_CPU (-1)

/* A program to run. Everything is borrowed. */
typedef struct {
  const char *const *argv;
  const char *const *variables; /* Changes to our environment: NAME=VALUE sets, and NAME unsets. */
  const char *folder;
  int cpu;
  gboolean repeats_input; /* It reads our standard input, a file, from its start. Otherwise it gets none. */
  FdOutputFunc output;    /* Gets its standard output and error as they come. */
  gpointer data;
} FdChildSetup;

/* A program in a session of its own. It belongs to the thread's default main context. */
typedef struct FdChild FdChild;

/* The process is there, so that a profiler can attach to it, but the program begins only when it is released.
 */
FdChild *fd_child_new (const FdChildSetup *setup, GError **error);
GPid fd_child_get_pid (const FdChild *self); /* 0 if it could not be run, which waiting will tell. */
void fd_child_release (FdChild *self);

/* Runs the main context until the program ends. `wait_status` is as waitpid() gives it. */
gboolean fd_child_wait (FdChild *self, GCancellable *cancellable, int *wait_status, FdUsage *usage,
                        GError **error);

/* However the program is doing, no process of its session is left afterwards. */
void fd_child_free (FdChild *self);

/* For g_spawn and its kin: the process is out of reach of the terminal's signals, and does not outlive us. */
void fd_detach_from_terminal (gpointer unused);

/* Where our launcher and call recorder are installed, from the folder of the installed program. */
extern const char fd_helper_folder[];

/* The path of one of the two. */
char *fd_find_helper (const char *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdChild, fd_child_free)
