/* Samples with Linux's perf. Left to choose, it counts cycles, and falls back on cpu-clock where there are no
 * hardware counters and on user space alone where the kernel's side is forbidden. */

#include "model/fd-error.h"
#include "record/fd-child.h"
#include "record/fd-profiler.h"
#include "record/fd-stack-check.h"

#include <glib/gi18n.h>

#define PARANOIA_FILE "/proc/sys/kernel/perf_event_paranoid"

/* The highest setting at which users may profile their own programs. */
#define MOST_PARANOIA 2

#define FEW_SAMPLES 100

/* The first keeps perf out of ~/.debug, and the second saves a second of waiting at every exit. */
#define COMMON_FLAGS "--no-buildid-cache", "--no-bpf-event"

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

/* A trial, because perf's own failure could not be told from the program's later. */
static gboolean
check_perf (const char *file, GCancellable *cancellable, GError **error)
{
  const char *const argv[] = {
    "perf", "record", COMMON_FLAGS, "--no-buildid", "-o", file, "--", "true", NULL
  };
  g_autoptr (GString) complaint = g_string_new (NULL);
  FdChild trial = { .argv = argv, .output = append_output, .data = complaint };
  int wait_status = 0;

  return fd_profiler_require (
             "perf", _ ("linux-perf (Debian), linux-tools-generic (Ubuntu) or perf (Fedora, Arch)"), error) &&
         fd_child_run (&trial, cancellable, &wait_status, error) &&
         (wait_status == 0 || explain_refusal (complaint->str, error));
}

/* Odd rates do not fall in step with a program's timers. DWARF copies 16 KiB of stack with every sample. */
static gboolean
prepare_perf (FdLaunch *launch, GError **error)
{
  g_strv_builder_add_many (launch->prefix, "perf", "record", COMMON_FLAGS, "--quiet", "-o", launch->file,
                           NULL);
  if (launch->unwinding == FD_UNWIND_DWARF)
    g_strv_builder_add_many (launch->prefix, "--call-graph=dwarf,16384", "--freq=997", "--", NULL);
  else
    g_strv_builder_add_many (launch->prefix, "--call-graph=fp", "--freq=3989", "--", NULL);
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
  return _ ("Many stacks look cut short. Build with -fno-omit-frame-pointer, or record with DWARF unwinding "
            "(--unwind dwarf).");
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
