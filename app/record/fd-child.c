/* Runs a program in a session of its own, and leaves none of its processes behind. */

#include "record/fd-child.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "record/launcher/fd-launcher.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* How long processes get to obey each signal. */
#define GRACE (2 * G_TIME_SPAN_SECOND)
#define CHECK_INTERVAL (10 * G_TIME_SPAN_MILLISECOND)

/* All that a pipe holds. */
#define PIPE_SIZE 65536

/* A thread with this share of a program's CPU time is as good as its only one. */
#define NEARLY_ALL 0.9

struct FdChild {
  FdOutputFunc pass_on;
  gpointer data;
  GPid launcher; /* It leads the session. */
  GPid program;
  int output, reports; /* The pipes' ends, or -1. */
  GSource *output_watch;
  gint64 start; /* In microseconds. */
};

const char fd_helper_folder[] = FD_RECORDER_FOLDER;

/* From the running program's folder: in the build tree, and once installed. The variable is for programs
 * that lie elsewhere, as the window's tests do. */
char *
fd_find_helper (const char *name, GError **error)
{
  const char *chosen = g_getenv ("FLAMEDIFF_RECORDERDIR");
  const char *const folders[] = { chosen ? chosen : "record", fd_helper_folder };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program ? program : "");
  g_autofree char *path = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++) {
    g_autofree char *filename = g_build_filename (folders[i], name, NULL);

    g_free (path);
    path = g_canonicalize_filename (filename, folder);
    if (g_file_test (path, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&path);
  }

  g_autofree char *shown = g_filename_display_name (path);
  fd_fail (error, FD_ERROR_FAILED, _ ("%s is missing from this installation"), shown);
  return NULL;
}

void
fd_output_keep_end (GString *kept, FdSpan bytes, gsize most)
{
  g_string_append_len (kept, bytes.data, (gssize) bytes.length);
  if (kept->len > most)
    g_string_erase (kept, 0, (gssize) (kept->len - most));
}

void
fd_detach_from_terminal (gpointer unused)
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
output_cb (int fd, GIOCondition condition, gpointer data)
{
  const FdChild *self = data;
  char buffer[PIPE_SIZE];
  gssize length = read (fd, buffer, sizeof buffer);

  if (length > 0)
    self->pass_on ((FdSpan){ buffer, (gsize) length }, self->data);
  return length != 0;
}

static GSource *
attach (GSource *source, GSourceFunc callback, gpointer data)
{
  g_source_set_callback (source, callback, data, NULL);
  g_source_attach (source, g_main_context_get_thread_default ());
  return source;
}

static void
detach (GSource *source)
{
  g_source_destroy (source);
  g_source_unref (source);
}

static GStrv
make_command (const FdChildSetup *setup, GError **error)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *launcher = fd_find_helper ("flamediff-launcher", error);
  g_autofree char *cpu = g_strdup_printf ("%d", setup->cpu);
  g_autofree char *folder = g_strconcat ("PWD=", setup->folder, NULL);

  if (launcher == NULL)
    return NULL;
  g_strv_builder_add_many (words, launcher, cpu, folder, NULL);
  g_strv_builder_addv (words, (const char **) setup->variables);
  g_strv_builder_add (words, "--");
  g_strv_builder_addv (words, (const char **) setup->argv);
  return g_strv_builder_end (words);
}

static void
close_all (const int *fds, gsize n_fds)
{
  for (gsize i = 0; i < n_fds; i++)
    if (fds[i] >= 0)
      close (fds[i]);
}

/* The input is opened anew, so that programs which run at once each have their own position in it. */
static gboolean
spawn (FdChild *self, const FdChildSetup *setup, GError **error)
{
  g_auto (GStrv) argv = make_command (setup, error);
  int input = open (setup->repeats_input ? "/proc/self/fd/0" : "/dev/null", O_RDONLY | O_CLOEXEC);
  int output[] = { -1, -1 }, reports[] = { -1, -1 };
  gboolean has_started =
      argv && (input >= 0 || fd_fail_with_errno (_ ("standard input"), error)) &&
      g_unix_open_pipe (output, FD_CLOEXEC, error) && g_unix_open_pipe (reports, FD_CLOEXEC, error) &&
      g_spawn_async_with_pipes_and_fds (setup->folder, (const char *const *) argv, NULL,
                                        G_SPAWN_DO_NOT_REAP_CHILD, fd_detach_from_terminal, NULL, input,
                                        output[1], output[1], &reports[1], &(int){ FD_LAUNCHER_PIPE }, 1,
                                        &self->launcher, NULL, NULL, NULL, error);

  close_all ((int[]){ input, output[1], reports[1] }, 3);
  self->output = output[0];
  self->reports = reports[0];
  return has_started;
}

static gboolean
receive (const FdChild *self, gpointer message, gsize size, GError **error)
{
  return TEMP_FAILURE_RETRY (read (self->reports, message, size)) == (gssize) size ||
         fd_fail (error, FD_ERROR_FAILED, _ ("the process that watches over the program was killed"));
}

FdChild *
fd_child_new (const FdChildSetup *setup, GError **error)
{
  g_autoptr (FdChild) self = g_new (FdChild, 1);

  *self = (FdChild){ .pass_on = setup->output, .data = setup->data };
  if (!spawn (self, setup, error) || !receive (self, &self->program, sizeof self->program, error))
    return NULL;

  g_unix_set_fd_nonblocking (self->output, TRUE, NULL);
  self->output_watch =
      attach (g_unix_fd_source_new (self->output, G_IO_IN | G_IO_HUP), G_SOURCE_FUNC (output_cb), self);
  return g_steal_pointer (&self);
}

GPid
fd_child_get_pid (const FdChild *self)
{
  return self->program;
}

void
fd_child_release (FdChild *self)
{
  self->start = g_get_monotonic_time ();
  if (self->program > 0)
    kill (self->program, SIGCONT);
}

static gboolean
ended_cb (int fd, GIOCondition condition, gpointer has_ended)
{
  *(gboolean *) has_ended = TRUE;
  return G_SOURCE_REMOVE;
}

/* The source that GLib 2.74 has for this leaks when another thread cancels. */
static void
wake_up_cb (GCancellable *cancellable, gpointer context)
{
  g_main_context_wakeup (context);
}

gboolean
fd_child_wait (FdChild *self, GCancellable *cancellable, int *wait_status, FdUsage *usage, GError **error)
{
  gboolean has_ended = FALSE;
  GSource *end =
      attach (g_unix_fd_source_new (self->reports, G_IO_IN | G_IO_HUP), G_SOURCE_FUNC (ended_cb), &has_ended);
  GMainContext *context = g_main_context_get_thread_default ();
  gulong alarm =
      cancellable ? g_cancellable_connect (cancellable, G_CALLBACK (wake_up_cb), context, NULL) : 0;
  FdLauncherReport report;

  while (!has_ended && !g_cancellable_is_cancelled (cancellable))
    g_main_context_iteration (context, TRUE);
  detach (end);
  g_cancellable_disconnect (cancellable, alarm);
  if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
      !receive (self, &report, sizeof report, error))
    return FALSE;

  *wait_status = (int) report.wait_status;
  *usage = (FdUsage){ .elapsed = (double) (report.end - self->start * FD_NS_PER_US),
                      .cpu = (double) report.cpu,
                      .queued = (double) report.first_thread_queued,
                      .is_queue_whole = (double) report.first_thread_cpu >= NEARLY_ALL * (double) report.cpu,
                      .peak = (double) report.peak };
  return TRUE;
}

void
fd_child_free (FdChild *self)
{
  if (self->program > 0 && self->start == 0)
    kill (self->program, SIGKILL);
  if (self->launcher > 0) {
    end_session (self->launcher);
    waitpid (self->launcher, NULL, 0);
  }
  if (self->output_watch) {
    output_cb (self->output, G_IO_IN, self);
    detach (self->output_watch);
  }
  close_all ((int[]){ self->output, self->reports }, 2);
  g_free (self);
}
