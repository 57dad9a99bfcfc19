/* Runs another program, and reads its output as an input. */

#include "formats/input/fd-converter.h"

#include "base/fd-file-system.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_MESSAGES 4096

struct FdConverter {
  GSubprocess *process;
  FdProgress *progress;
  FdInput *output;
  int messages; /* A file and not a pipe, so that the program never waits for us to read it. */
};

/* The output's size is not known, so the fraction done creeps towards 1. */
static gssize
read_output (gpointer state, char *buffer, gsize size, GError **error)
{
  FdConverter *self = state;
  gssize count = g_input_stream_read (g_subprocess_get_stdout_pipe (self->process), buffer, size,
                                      fd_progress_get_cancellable (self->progress), error);

  fd_progress_expect (self->progress, (gsize) MAX (count, 0));
  fd_progress_advance (self->progress, (gsize) MAX (count, 0));
  return count;
}

FdConverter *
fd_converter_start (FdInput *trace, const char *const *argv, GError **error)
{
  static const FdInputFuncs funcs = { read_output, NULL };
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autoptr (FdConverter) self = g_new0 (FdConverter, 1);

  self->progress = fd_input_get_progress (trace);
  self->output = fd_input_new (&funcs, self, self->progress);
  self->messages = memfd_create ("messages", MFD_CLOEXEC);
  if (self->messages < 0) {
    fd_fail_with_errno (NULL, error);
    return NULL;
  }

  /* Otherwise the program would fetch symbols over the network. */
  g_subprocess_launcher_setenv (launcher, "DEBUGINFOD_URLS", "", TRUE);
  g_subprocess_launcher_take_stderr_fd (launcher, fcntl (self->messages, F_DUPFD_CLOEXEC, 0));
  self->process = g_subprocess_launcher_spawnv (launcher, argv, error);
  return self->process ? g_steal_pointer (&self) : NULL;
}

void
fd_converter_free (FdConverter *self)
{
  if (self->process) {
    g_subprocess_force_exit (self->process);
    g_subprocess_wait (self->process, NULL, NULL);
    g_object_unref (self->process);
  }
  if (self->messages >= 0)
    close (self->messages);
  fd_input_free (self->output);
  g_free (self);
}

FdInput *
fd_converter_get_output (FdConverter *self)
{
  return self->output;
}

gboolean
fd_converter_finish (FdConverter *self)
{
  return g_subprocess_wait_check (self->process, fd_progress_get_cancellable (self->progress), NULL);
}

char *
fd_converter_dup_messages (FdConverter *self)
{
  char text[MAX_MESSAGES];
  off_t size = lseek (self->messages, 0, SEEK_END);
  gssize length = pread (self->messages, text, sizeof text, MAX (size - MAX_MESSAGES, 0));

  return fd_span_to_string ((FdSpan){ text, (gsize) MAX (length, 0) });
}
