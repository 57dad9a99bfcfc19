/* Runs a program in a session of its own, and leaves none of its processes behind. */

#include "record/fd-child.h"

#include <glib-unix.h>
#include <sys/prctl.h>

/* How long processes get to obey each signal. */
#define GRACE (2 * G_TIME_SPAN_SECOND)
#define CHECK_INTERVAL (10 * G_TIME_SPAN_MILLISECOND)

/* All that a pipe holds. */
#define PIPE_SIZE 65536

typedef struct {
  const FdChild *child;
  GPid pid;
  int output;
  gboolean has_ended;
  int wait_status;
} Process;

void
fd_output_keep_end (GString *kept, FdSpan bytes, gsize most)
{
  g_string_append_len (kept, bytes.data, (gssize) bytes.length);
  if (kept->len > most)
    g_string_erase (kept, 0, (gssize) (kept->len - most));
}

static void
set_up_child (gpointer unused)
{
  setsid ();
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

static gboolean
is_alive_in_session (const char *process, GPid session)
{
  g_autofree char *path = g_build_filename ("/proc", process, "stat", NULL);
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL) || strrchr (text, ')') == NULL)
    return FALSE;

  /* A zombie has ended, unless it is only the first of its threads that has. */
  enum {
    STATE = 1,
    SESSION = 4,
    N_THREADS = 18
  };
  g_auto (GStrv) fields = g_strsplit (strrchr (text, ')'), " ", -1);

  return g_strv_length (fields) > N_THREADS && g_ascii_strtoll (fields[SESSION], NULL, 10) == session &&
         !(g_str_equal (fields[STATE], "Z") && g_str_equal (fields[N_THREADS], "1"));
}

/* Returns how many processes there were. Shells and `timeout` start process groups of their own, which a
 * signal to one group would miss. */
static guint
signal_session (GPid session, int signal_number)
{
  g_autoptr (GDir) processes = g_dir_open ("/proc", 0, NULL);
  guint count = 0;

  for (const char *name; processes && (name = g_dir_read_name (processes));) {
    pid_t pid = (pid_t) g_ascii_strtoll (name, NULL, 10);

    if (pid > 0 && getsid (pid) == session && is_alive_in_session (name, session) &&
        kill (pid, signal_number) == 0)
      count++;
  }
  return count;
}

static void
end_session (GPid session)
{
  gint64 start = g_get_monotonic_time ();
  int signal_number = SIGTERM;

  for (gint64 waited = 0; waited < 2 * GRACE && signal_session (session, signal_number) > 0;) {
    g_usleep (CHECK_INTERVAL);
    waited = g_get_monotonic_time () - start;
    signal_number = waited < GRACE ? 0 : SIGKILL;
  }
}

/* FALSE at the end of the output. */
static gboolean
pass_on_output (const Process *self)
{
  char buffer[PIPE_SIZE];
  gssize length = read (self->output, buffer, sizeof buffer);

  if (length > 0)
    self->child->output ((FdSpan){ buffer, (gsize) length }, self->child->data);
  return length != 0;
}

static gboolean
output_cb (int fd, GIOCondition condition, gpointer self)
{
  return pass_on_output (self);
}

static void
ended_cb (GPid pid, int wait_status, gpointer data)
{
  Process *self = data;

  self->has_ended = TRUE;
  self->wait_status = wait_status;
}

static gboolean
cancelled_cb (GCancellable *cancellable, gpointer data)
{
  const Process *self = data;

  end_session (self->pid);
  return G_SOURCE_REMOVE;
}

static void
wait_for_end (Process *self, GCancellable *cancellable)
{
  GMainContext *context = g_main_context_get_thread_default ();
  const struct {
    GSource *source;
    GSourceFunc callback;
  } watches[] = {
    { g_unix_fd_source_new (self->output, G_IO_IN | G_IO_HUP), G_SOURCE_FUNC (output_cb) },
    { g_child_watch_source_new (self->pid), G_SOURCE_FUNC (ended_cb) },
    { g_cancellable_source_new (cancellable), G_SOURCE_FUNC (cancelled_cb) },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (watches); i++) {
    g_source_set_callback (watches[i].source, watches[i].callback, self, NULL);
    g_source_attach (watches[i].source, context);
  }
  while (!self->has_ended)
    g_main_context_iteration (context, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (watches); i++) {
    g_source_destroy (watches[i].source);
    g_source_unref (watches[i].source);
  }
}

static gboolean
start (Process *self, GError **error)
{
  const FdChild *child = self->child;
  GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH |
                      (child->inherits_input ? G_SPAWN_CHILD_INHERITS_STDIN : G_SPAWN_DEFAULT);
  int ends[2];

  if (!g_unix_open_pipe (ends, FD_CLOEXEC, error))
    return FALSE;

  gboolean has_started = g_spawn_async_with_pipes_and_fds (
      child->folder, child->argv, child->environment, flags, set_up_child, NULL, -1, ends[1], ends[1], NULL,
      NULL, 0, &self->pid, NULL, NULL, NULL, error);

  close (ends[1]);
  if (!has_started) {
    close (ends[0]);
    return FALSE;
  }
  self->output = ends[0];
  g_unix_set_fd_nonblocking (self->output, TRUE, NULL);
  return TRUE;
}

gboolean
fd_child_run (const FdChild *self, GCancellable *cancellable, int *wait_status, GError **error)
{
  Process process = { .child = self };

  if (g_cancellable_set_error_if_cancelled (cancellable, error) || !start (&process, error))
    return FALSE;

  wait_for_end (&process, cancellable);
  end_session (process.pid);
  pass_on_output (&process);
  close (process.output);

  *wait_status = process.wait_status;
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
