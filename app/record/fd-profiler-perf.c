/* Samples with Linux's perf. Left to choose, it counts cycles, and falls back on cpu-clock where there are no
 * hardware counters and on user space alone where the kernel's side is forbidden. */

#include "base/fd-error.h"
#include "record/fd-child.h"
#include "record/fd-profiler.h"
#include "record/fd-stack-check.h"

#include <glib/gi18n.h>

#define PARANOIA_FILE "/proc/sys/kernel/perf_event_paranoid"

/* The highest setting at which users may profile their own programs. */
#define MOST_PARANOIA 2

#define FEW_SAMPLES 100

static void
append_output (FdSpan bytes, gpointer text)
{
  g_string_append_len (text, bytes.data, (gssize) bytes.length);
}

static gint64
read_paranoia (void)
{
  g_autofree char *text = NULL;

  return g_file_get_contents (PARANOIA_FILE, &text, NULL, NULL) ? g_ascii_strtoll (text, NULL, 10) : 0;
}

static gboolean
explain_refusal (const char *complaint, GError **error)
{
  g_autofree char *quoted = g_strstrip (g_utf8_make_valid (complaint, -1));
  gint64 paranoia = read_paranoia ();

  if (strstr (quoted, "perf_event_paranoid") == NULL && strstr (quoted, "not permitted") == NULL)
    return fd_fail (error, FD_ERROR_FAILED, _ ("perf cannot record here; it says:\n%s"), quoted);
  if (paranoia > MOST_PARANOIA)
    return fd_fail (error, FD_ERROR_FAILED,
                    _ ("the kernel forbids perf, because kernel.perf_event_paranoid is %d; to allow it until "
                       "the next boot, run “sudo sysctl kernel.perf_event_paranoid=2”"),
                    (int) paranoia);
  return fd_fail (
      error, FD_ERROR_FAILED,
      _ ("the kernel forbids perf, although kernel.perf_event_paranoid allows it; start a container "
         "with “--cap-add PERFMON”, or record with callgrind, which needs no permission"));
}

/* Odd rates do not fall in step with a program's timers. DWARF copies 16 KiB of stack with every sample. */
static void
add_command (GStrvBuilder *words, const FdProfilerSettings *settings, const char *file)
{
  /* The first flag keeps perf out of ~/.debug, and the second saves a second of waiting at every exit. */
  g_strv_builder_add_many (words, "perf", "record", "--no-buildid-cache", "--no-bpf-event", "-o", file, NULL);
  if (settings->unwinding == FD_UNWIND_DWARF)
    g_strv_builder_add_many (words, "--call-graph=dwarf,16384", "--freq=997", NULL);
  else
    g_strv_builder_add_many (words, "--call-graph=fp", "--freq=3989", NULL);
  if (settings->leaves_out_kernel)
    g_strv_builder_add (words, "--user-callchains");
}

static gboolean
passes_trial (const FdProfilerSettings *settings, const char *file, GString *complaint,
              GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  add_command (words, settings, file);
  g_strv_builder_add_many (words, "--no-buildid", "--", "true", NULL);

  g_auto (GStrv) argv = g_strv_builder_end (words);
  FdChild trial = { .argv = (const char *const *) argv, .output = append_output, .data = complaint };
  int wait_status = 0;

  g_string_truncate (complaint, 0);
  if (!fd_child_run (&trial, cancellable, &wait_status, &error))
    g_string_assign (complaint, error->message);
  return error == NULL && wait_status == 0;
}

/* Trials, because perf's own failure could not be told from the program's later. Some kernels refuse an
 * ordinary user's stacks unless they are asked for without the kernel's part, which perf does not try. */
static gboolean
check_perf (FdProfilerSettings *settings, const char *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) complaint = g_string_new (NULL);

  if (!fd_profiler_require (
          "perf", _ ("linux-perf (Debian), linux-tools-generic (Ubuntu) or perf (Fedora, Arch)"), error))
    return FALSE;
  if (passes_trial (settings, file, complaint, cancellable))
    return TRUE;

  settings->leaves_out_kernel = TRUE;
  return passes_trial (settings, file, complaint, cancellable) ||
         (!g_cancellable_set_error_if_cancelled (cancellable, error) &&
          explain_refusal (complaint->str, error));
}

static gboolean
prepare_perf (FdLaunch *launch, GError **error)
{
  add_command (launch->prefix, &launch->settings, launch->file);
  g_strv_builder_add_many (launch->prefix, "--quiet", "--", NULL);
  return TRUE;
}

static const char *
advise (const FdProfile *profile, FdUnwinding unwinding)
{
  if (profile->samples.n < FEW_SAMPLES)
    return _ ("The run is too short to sample well. Give the program more work, or record with Callgrind.");
  if (!fd_stacks_look_cut_short (profile))
    return NULL;
  if (unwinding == FD_UNWIND_DWARF)
    return _ ("Many stacks look cut short. Build with -fasynchronous-unwind-tables; if they are very deep, "
              "build with -fno-omit-frame-pointer and record with frame pointers.");
  return _ ("Many stacks look cut short, so the wrong function may be blamed. Record with DWARF unwinding "
            "(--unwind dwarf), or build the program and its libraries with -fno-omit-frame-pointer.");
}

const FdProfiler fd_perf_profiler = {
  .id = "perf",
  .format = "perf-data",
  .name = N_ ("perf"),
  .summary = N_ ("Samples any program at nearly full speed"),
  .default_runs = 5,
  .unwinds = TRUE,
  .check = check_perf,
  .prepare = prepare_perf,
  .advise = advise,
};
