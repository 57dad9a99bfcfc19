/* Runs each of a plan's commands once under the profiler, in turns or together, and reads the profiles. */

#include "record/fd-round.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "base/fd-parallel.h"
#include "formats/fd-load.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sched.h>
#include <sys/wait.h>

/* The kernel drops a few samples of most runs. The verdict allows for them, so below this share nobody is
 * told. */
#define NOTABLE_LOSS 0.01

typedef struct {
  FdRound *round;
  FdSide side;
  char *file;
  FdChild *child;
  GSubprocess *observer; /* Of a profiler that attaches. */
} Run;

/* A processor may be slower than another, or busier. Each takes two rounds, so that it sees both orders. */
static int
choose_cpu (guint round)
{
  cpu_set_t allowed;

  if (sched_getaffinity (0, sizeof allowed, &allowed) != 0)
    return sched_getcpu ();

  guint n_skipped = round / 2 % (guint) CPU_COUNT (&allowed);
  for (gsize cpu = 0;; cpu++)
    if (CPU_ISSET (cpu, &allowed) && n_skipped-- == 0)
      return (int) cpu;
}

/* Before each folder of the user's repository comes the checkout's, which may lack a virtual environment. */
static void
move_search_path (FdLaunch *launch, const char *name, const char *repository, const char *checkout)
{
  g_auto (GStrv) folders = g_strsplit (g_getenv (name) ? g_getenv (name) : "", ":", -1);

  for (GStrv folder = folders; *folder; folder++) {
    g_autofree char *own = *folder;
    const char *rest = fd_path_beneath (repository, own);

    *folder = rest ? g_strconcat (checkout, rest, ":", own, NULL) : g_strdup (own);
  }

  g_autofree char *moved = g_strjoinv (":", folders);
  if (*moved)
    fd_launch_set_variable (launch, name, moved);
}

static void
enter_checkout (FdLaunch *launch, const char *repository, const char *checkout)
{
  fd_launch_set_variable (launch, "FLAMEDIFF_REPOSITORY", repository);
  fd_launch_set_variable (launch, "FLAMEDIFF_CHECKOUT", checkout);
  move_search_path (launch, "PATH", repository, checkout);
  move_search_path (launch, "LD_LIBRARY_PATH", repository, checkout);
}

/* Leaves the program waiting to begin, with the profiler ready. */
static gboolean
set_up (Run *self, GError **error)
{
  const FdRound *round = self->round;
  const FdRecordPlan *plan = round->plan;
  const FdProfiler *profiler = plan->profiler;
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) variables = g_strv_builder_new ();

  self->file = g_strdup_printf ("%s/%s-%u.%s", round->folder,
                                plan->commands[FD_AFTER] ? fd_side_id (self->side) : "run", round->number + 1,
                                profiler->format);

  FdLaunch launch = { round->settings, self->file, (const char *const *) plan->commands[self->side], words,
                      variables };
  if (plan->repository)
    enter_checkout (&launch, plan->repository, plan->checkouts[self->side]);
  if (profiler->prepare && !profiler->prepare (&launch, error))
    return FALSE;
  g_strv_builder_addv (words, (const char **) launch.command);
  if (plan->variables)
    g_strv_builder_addv (variables, (const char **) plan->variables);

  g_auto (GStrv) argv = g_strv_builder_end (words);
  g_auto (GStrv) environment = g_strv_builder_end (variables);
  FdChildSetup setup = {
    .argv = (const char *const *) argv,
    .variables = (const char *const *) environment,
    .folder = fd_record_plan_get_folder (plan, self->side),
    .cpu = round->together ? choose_cpu (round->number) : FD_ANY_CPU,
    .repeats_input = plan->repeats_input,
    .output = round->output,
    .data = round->data,
  };

  self->child = fd_child_new (&setup, error);
  if (self->child == NULL || profiler->attach == NULL || fd_child_get_pid (self->child) == 0)
    return self->child != NULL;
  self->observer = profiler->attach (&launch, fd_child_get_pid (self->child), error);
  return self->observer != NULL;
}

static gboolean
check_ending (const char *program, int wait_status, GError **error)
{
  g_autofree char *shown = g_filename_display_name (program);

  if (WIFSIGNALED (wait_status))
    return fd_fail (error, FD_ERROR_FAILED, _ ("%s crashed or was killed, by signal %d (%s)"), shown,
                    WTERMSIG (wait_status), g_strsignal (WTERMSIG (wait_status)));
  return WEXITSTATUS (wait_status) == 0 ||
         fd_fail (error, FD_ERROR_FAILED, _ ("%s failed with exit status %d"), shown,
                  WEXITSTATUS (wait_status));
}

static gboolean
await (Run *self, GCancellable *cancellable, GError **error)
{
  int wait_status = 0;

  return fd_child_wait (self->child, cancellable, &wait_status, &self->round->usage[self->side], error) &&
         check_ending (self->round->plan->commands[self->side][0], wait_status, error);
}

static void
tear_down (Run *self)
{
  g_autoptr (GSubprocess) observer = g_steal_pointer (&self->observer);
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);

  g_clear_pointer (&self->child, fd_child_free);
  if (observer)
    g_subprocess_communicate (observer, nothing, NULL, NULL, NULL, NULL);
}

static gboolean
run_at_once (Run *runs, guint n_runs, GCancellable *cancellable, GError **error)
{
  gboolean succeeded = !g_cancellable_set_error_if_cancelled (cancellable, error);

  for (guint i = 0; succeeded && i < n_runs; i++)
    succeeded = set_up (&runs[i], error);
  for (guint i = 0; succeeded && i < n_runs; i++)
    fd_child_release (runs[i].child);
  for (guint i = 0; succeeded && i < n_runs; i++)
    succeeded = await (&runs[i], cancellable, error);
  for (guint i = 0; i < n_runs; i++)
    tear_down (&runs[i]);
  return succeeded;
}

static FdProfile *
load_file (const char *file, const FdProfilerSettings *settings, GError **error)
{
  g_autoptr (FdInput) input = fd_input_open (file, NULL, error);

  return input ? fd_load_profile (input, file, &(FdLoadOptions){ 0 }, error) : NULL;
}

static void
pass_over_small_loss (FdProfile *profile)
{
  g_autofree char *warning = fd_describe_lost_samples ((guint64) profile->n_lost_samples);
  guint index = 0;

  if (profile->n_lost_samples < NOTABLE_LOSS * profile->samples.n &&
      g_ptr_array_find_with_equal_func (profile->warnings, warning, g_str_equal, &index))
    g_ptr_array_remove_index (profile->warnings, index);
}

/* Each run is read at once: its symbols are right only until the program is rebuilt, and a mistake in how it
 * was built should not cost all the runs. */
static gboolean
read_run (guint index, gpointer runs, GError **error)
{
  const Run *self = (const Run *) runs + index;
  const FdProfiler *profiler = self->round->plan->profiler;

  if (profiler->collect && !profiler->collect (self->file, error))
    return FALSE;

  FdProfile *profile =
      (profiler->load ? profiler->load : load_file) (self->file, self->round->settings, error);
  g_autofree char *name = self->round->plan->repository
                              ? g_strdup (self->side == FD_BEFORE ? _ ("Before") : _ ("After"))
                              : fd_record_plan_name_side (self->round->plan, self->side);
  const char *advice = profile && profiler->advise ? profiler->advise (profile, self->round->settings) : NULL;

  if (profile == NULL)
    g_prefix_error (error, _ ("the profile of %s cannot be used: "), name);
  else
    pass_over_small_loss (profile);
  if (advice)
    g_ptr_array_add (profile->warnings, g_strdup (advice));

  /* Such a file is large, and holds the program's memory, so it is never saved. */
  if (self->round->settings->unwinding == FD_UNWIND_DWARF)
    g_unlink (self->file);
  self->round->runs[self->side] = profile;
  return profile != NULL;
}

/* Where the kernel does not tell, each has still stood in line for the other, and equally long. */
static void
allow_for_sharing (FdUsage usage[FD_N_SIDES])
{
  double shared = fmin (usage[FD_BEFORE].cpu, usage[FD_AFTER].cpu);

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    shared = fmin (shared, usage[side].elapsed - usage[side].cpu);
  if (!usage[FD_BEFORE].is_queue_whole || !usage[FD_AFTER].is_queue_whole)
    usage[FD_BEFORE].queued = usage[FD_AFTER].queued = shared;
}

/* Whoever goes first is measured a little differently, so the order alternates. */
gboolean
fd_round_run (FdRound *self, GCancellable *cancellable, GError **error)
{
  guint n_sides = fd_record_plan_count_sides (self->plan);
  guint n_at_once = self->together ? n_sides : 1;
  Run runs[] = { { .round = self, .side = self->number % n_sides },
                 { .round = self, .side = (self->number + 1) % n_sides } };
  gboolean succeeded = TRUE;

  for (guint first = 0; succeeded && first < n_sides; first += n_at_once) {
    self->run_started (runs[first].side, self->data);
    succeeded = run_at_once (runs + first, n_at_once, cancellable, error);
  }
  if (self->together)
    allow_for_sharing (self->usage);
  succeeded = succeeded && fd_parallel_for (n_sides, read_run, runs, error);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_free (runs[side].file);
  return succeeded;
}

void
fd_round_clear (FdRound *self)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_clear_pointer (&self->runs[side], fd_profile_unref);
}
