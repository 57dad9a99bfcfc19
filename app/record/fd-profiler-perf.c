/* Samples with Linux's perf. Left to choose, it counts cycles, and falls back on cpu-clock where there are no
 * hardware counters and on user space alone where the kernel's side is forbidden. */

#include "base/fd-error.h"
#include "model/fd-stack-check.h"
#include "record/fd-child.h"
#include "record/fd-profiler.h"

#include <glib/gi18n.h>
#include <math.h>

#define PARANOIA_FILE "/proc/sys/kernel/perf_event_paranoid"

/* The highest setting at which users may profile their own programs. */
#define MOST_PARANOIA 2

#define FEW_SAMPLES 100

/* With more of the stacks cut short than these shares, a better way to unwind is tried; or the user is told.
 */
#define CUT_SHARE_TO_MEND 0.05
#define CUT_SHARE_TO_TELL 0.25

/* The second is the most that perf copies. */
#define SHALLOW_STACK 16384
#define DEEP_STACK 65528

/* Samples a second. Above the highest rate, the interrupts take over a fifth of a virtual machine's time. */
#define USUAL_RATE 3989
#define USUAL_DWARF_RATE 997
#define LOWEST_RATE 97
#define HIGHEST_RATE 15013

/* In one run, so many samples show a function of a tenth to about 2%. */
#define WANTED_SAMPLES 20000

/* Copies of the stack are written out, and must be read back. */
#define MOST_BYTES_A_SECOND (128.0 * 1024 * 1024)
#define MOST_BYTES_A_RUN (256.0 * 1024 * 1024)

/* The kernel's buffers hold so many mebibytes in all, if that is allowed. On a busy machine, perf's own half
 * a mebibyte a processor loses samples. */
#define BUFFERS_FOR_DWARF 64
#define BUFFERS_FOR_FRAME_POINTERS 8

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

/* In bytes. */
static guint
get_stack_size (const FdProfilerSettings *settings)
{
  return settings->copies_deep_stacks ? DEEP_STACK : SHALLOW_STACK;
}

/* Odd rates do not fall in step with a program's timers. */
static guint
choose_rate (const FdProfilerSettings *settings)
{
  gboolean copies_stacks = settings->unwinding == FD_UNWIND_DWARF;
  double seconds = settings->cpu_time / FD_NS_PER_S;

  if (settings->given_rate == 0 && seconds == 0)
    return copies_stacks ? USUAL_DWARF_RATE : USUAL_RATE;

  double rate = settings->given_rate > 0 ? settings->given_rate : WANTED_SAMPLES / seconds;
  if (copies_stacks && settings->given_rate == 0)
    rate = fmin (rate, fmin (MOST_BYTES_A_SECOND, MOST_BYTES_A_RUN / seconds) / get_stack_size (settings));
  return (guint) CLAMP (rate, LOWEST_RATE, HIGHEST_RATE) | 1U;
}

/* Each processor's, in mebibytes; 0 for perf's own. */
static guint
choose_buffer (const FdProfilerSettings *settings)
{
  guint all = settings->unwinding == FD_UNWIND_DWARF ? BUFFERS_FOR_DWARF : BUFFERS_FOR_FRAME_POINTERS;
  guint each = all / (guint) MAX (sysconf (_SC_NPROCESSORS_ONLN), 1) >> settings->n_buffer_refusals;

  return each > 0 ? 1U << (g_bit_storage (each) - 1) : 0;
}

/* perf runs its own command once it is recording, and records until that ends. */
static GStrv
make_command (const FdLaunch *launch, GPid program)
{
  const FdProfilerSettings *settings = launch->settings;
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *pid = g_strdup_printf ("--pid=%d", program);
  g_autofree char *rate = g_strdup_printf ("--freq=%u", settings->rate);
  g_autofree char *dwarf = g_strdup_printf ("--call-graph=dwarf,%u", get_stack_size (settings));
  g_autofree char *buffer = g_strdup_printf ("--mmap-pages=%uM", choose_buffer (settings));

  /* The first flag keeps perf out of ~/.debug, and the second saves a second of waiting at every exit. */
  g_strv_builder_add_many (words, "perf", "record", "--no-buildid-cache", "--no-bpf-event", "-o",
                           launch->file, pid, rate,
                           settings->unwinding == FD_UNWIND_DWARF ? dwarf : "--call-graph=fp", NULL);
  if (choose_buffer (settings) > 0)
    g_strv_builder_add (words, buffer);
  if (settings->leaves_out_kernel)
    g_strv_builder_add (words, "--user-callchains");
  g_strv_builder_add_many (words, "--", "/bin/sh", "-c", "echo; read -r line", NULL);
  return g_strv_builder_end (words);
}

/* If perf gives up, sets `complaint` to what it says. */
static GSubprocess *
start_perf (const FdLaunch *launch, GPid program, char **complaint, GError **error)
{
  g_auto (GStrv) argv = make_command (launch, program);
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);
  g_autoptr (GBytes) said = NULL;
  char echo = 0;

  g_subprocess_launcher_set_child_setup (launcher, fd_detach_from_terminal, NULL, NULL);

  g_autoptr (GSubprocess) perf = g_subprocess_launcher_spawnv (launcher, (const char *const *) argv, error);
  if (perf == NULL || g_input_stream_read (g_subprocess_get_stdout_pipe (perf), &echo, 1, NULL, NULL) == 1)
    return g_steal_pointer (&perf);

  if (g_subprocess_communicate (perf, nothing, NULL, NULL, &said, error))
    *complaint = fd_span_to_string ((FdSpan){ g_bytes_get_data (said, NULL), g_bytes_get_size (said) });
  return NULL;
}

/* Some kernels refuse an ordinary user's stacks unless they are asked for without the kernel's part, which
 * perf does not try. */
static GSubprocess *
attach_perf (FdLaunch *launch, GPid program, GError **error)
{
  FdProfilerSettings *settings = launch->settings;

  settings->rate = choose_rate (settings);
  for (;;) {
    g_autofree char *complaint = NULL;
    GSubprocess *perf = start_perf (launch, program, &complaint, error);

    if (complaint == NULL)
      return perf;
    if (strstr (complaint, "map") && choose_buffer (settings) > 0) {
      settings->n_buffer_refusals++;
    } else if (!settings->leaves_out_kernel) {
      settings->leaves_out_kernel = TRUE;
    } else {
      explain_refusal (complaint, error);
      return NULL;
    }
  }
}

/* `cut` is NAN for a run that is too short to tell, in which DWARF costs nothing. */
static const char *
choose_unwinding (FdProfilerSettings *settings, double cut)
{
  if (settings->unwinding == FD_UNWIND_AUTO && !(cut <= CUT_SHARE_TO_MEND)) {
    settings->unwinding = FD_UNWIND_DWARF;
    settings->cut_share = cut;
    return _ ("Frame pointers may not give whole stacks here, so callers are found by DWARF.");
  }
  if (settings->unwinding == FD_UNWIND_DWARF && settings->cut_share > 0 &&
      cut > settings->cut_share + CUT_SHARE_TO_MEND) {
    settings->unwinding = FD_UNWIND_FRAME_POINTERS;
    return _ ("DWARF gives fewer whole stacks still, so callers are found by frame pointers after all.");
  }
  if (settings->unwinding == FD_UNWIND_DWARF && cut > CUT_SHARE_TO_MEND && !settings->copies_deep_stacks) {
    settings->copies_deep_stacks = TRUE;
    return _ ("The stacks are deep, so more of each is copied.");
  }
  return NULL;
}

static const char *
tune (FdProfilerSettings *settings, FdProfile *const *runs, guint n_runs)
{
  double cut = (double) NAN;

  for (guint i = 0; i < n_runs; i++)
    cut = fmax (cut, fd_share_of_cut_stacks (runs[i]));

  return choose_unwinding (settings, cut);
}

static const char *
advise (const FdProfile *profile, const FdProfilerSettings *settings)
{
  if (profile->samples.n < FEW_SAMPLES)
    return _ ("The run is too short to sample well. Give the program more work, or record with Callgrind.");
  if (!(fd_share_of_cut_stacks (profile) > CUT_SHARE_TO_TELL))
    return NULL;
  if (settings->unwinding == FD_UNWIND_DWARF)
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
  .unwinds = TRUE,
  .program = "perf",
  .packages = N_ ("linux-perf (Debian), linux-tools-generic (Ubuntu) or perf (Fedora, Arch)"),
  .attach = attach_perf,
  .tune = tune,
  .advise = advise,
};
