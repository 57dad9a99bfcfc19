/* Finds the frames and the weight of each of perf's samples. Frames come from the kernel's call chain, from
 * the processor's record of calls, or from unwinding, which is done in batches on all processors. */

#include "formats/readers/perf/fd-perf-samples.h"

#include "base/fd-error.h"
#include "base/fd-parallel.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/perf/fd-perf-stacks.h"
#include "formats/readers/perf/fd-unwinder.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <sys/utsname.h>

#define FEATURE_MACHINE 6
#define FEATURE_EVENT_NAMES 12

/* Enough work to be worth handing to another thread. */
#define SAMPLES_IN_SHARE 64U

#define ADVICE "perf script -i FILE -F +pid --ns | flamediff top -"

/* A sample whose stack is yet to be found. */
typedef struct {
  FdPerfSample sample;
  FdId thread;
  FdAddressSpace *maps;
  guint64 maps_version;
  guint first_frame, n_frames; /* In its share's array, once it is unwound. */
  gboolean needs_unwinding, is_whole;
} Pending;

typedef struct {
  FdId stack, thread, metric;
  gint64 time;
  double weight;
} Weighed;

struct FdPerfSamples {
  FdBuilder *builder;
  const FdPerfFile *file;
  FdPerfStacks *stacks;
  FdUnwinder *unwinder; /* NULL until it is needed, and for other processors. */
  FdIdMap metrics;      /* By event. */
  GArray *pending;
  gboolean needs_unwinding;
  GPtrArray *shares; /* Arrays of addresses, each for SAMPLES_IN_SHARE pending samples. */
  GArray *weighed;
  FdIdMap counters; /* Indexes into `readings`. */
  GArray *readings;
  guint64 frames[3 * FD_MOST_FRAMES]; /* A chain, and after it what else a record has room for. */
};

gboolean
fd_perf_refuse (const char *what, GError **error)
{
  /* Translators: the first is a phrase such as “a hardware trace”, and the second a command. */
  return fd_fail (error, FD_ERROR_FORMAT,
                  _ ("this recording has %s, which only perf can read; open its text, as with “%s”"), what,
                  ADVICE);
}

FdPerfSamples *
fd_perf_samples_new (FdBuilder *builder, const FdPerfFile *file, FdPerfCode *code)
{
  FdPerfSamples *self = g_new0 (FdPerfSamples, 1);

  self->builder = builder;
  self->file = file;
  self->stacks = fd_perf_stacks_new (builder, code);
  self->pending = g_array_new (FALSE, FALSE, sizeof (Pending));
  self->shares = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->weighed = g_array_new (FALSE, FALSE, sizeof (Weighed));
  self->readings = g_array_new (FALSE, TRUE, sizeof (guint64));
  return self;
}

void
fd_perf_samples_free (FdPerfSamples *self)
{
  g_clear_pointer (&self->unwinder, fd_unwinder_free);
  fd_perf_stacks_free (self->stacks);
  fd_id_map_clear (&self->metrics);
  fd_id_map_clear (&self->counters);
  g_array_unref (self->pending);
  g_ptr_array_unref (self->shares);
  g_array_unref (self->weighed);
  g_array_unref (self->readings);
  g_free (self);
}

/* A file that was cut short does not say where it is from, but its binaries must be here to be of any use. */
static FdUnwinder *
new_unwinder (const FdPerfFile *file)
{
  FdSpan machine = fd_bytes_text (fd_perf_file_get_feature (file, FEATURE_MACHINE), 4);
  struct utsname own;

  return fd_unwinder_new (machine.length == 0 && uname (&own) == 0 ? fd_span (own.machine) : machine);
}

gboolean
fd_perf_samples_add (FdPerfSamples *self, const FdPerfSample *sample, FdId thread, FdAddressSpace *maps,
                     guint64 maps_version, GError **error)
{
  const FdPerfEvent *event = fd_perf_file_get_event (self->file, sample->event);
  gboolean has_registers = sample->registers.length > 0;
  Pending pending = { *sample, thread, maps, maps_version,
                      .needs_unwinding = has_registers && (event->sample_type & PERF_SAMPLE_STACK_USER) };

  if (has_registers && self->unwinder == NULL)
    self->unwinder = new_unwinder (self->file);
  if (pending.needs_unwinding && self->unwinder == NULL)
    return fd_perf_refuse (_ ("DWARF stacks of a processor other than x86-64 or AArch64"), error);
  if (event->defers_chains)
    return fd_perf_refuse (_ ("deferred call chains"), error);
  if (event->type == PERF_TYPE_SOFTWARE && event->config == PERF_COUNT_SW_BPF_OUTPUT &&
      (event->sample_type & PERF_SAMPLE_RAW))
    return fd_perf_refuse (_ ("samples from a BPF program"), error);

  self->needs_unwinding |= pending.needs_unwinding;
  g_array_append_val (self->pending, pending);
  return TRUE;
}

/* Frames */

static gboolean
unwind_share (guint index, gpointer data, GError **error)
{
  FdPerfSamples *self = data;
  GArray *frames = g_array_set_size (self->shares->pdata[index], 0);
  g_autofree guint64 *found = g_new (guint64, FD_MOST_FRAMES);

  for (guint i = index * SAMPLES_IN_SHARE; i < MIN ((index + 1) * SAMPLES_IN_SHARE, self->pending->len);
       i++) {
    Pending *pending = &g_array_index (self->pending, Pending, i);
    guint64 recorded = fd_perf_file_get_event (self->file, pending->sample.event)->user_registers;

    if (!pending->needs_unwinding)
      continue;
    pending->first_frame = frames->len;
    pending->n_frames = fd_unwinder_unwind (self->unwinder, &pending->sample, recorded, pending->maps, found,
                                            &pending->is_whole);
    g_array_append_vals (frames, found, pending->n_frames);
  }
  return TRUE;
}

static void
add_frame (FdPerfSamples *self, FdPerfStack *stack, guint64 address)
{
  self->frames[stack->n_frames++] = address;
}

/* A marker says whose addresses follow it. Those of a guest or a hypervisor are in no map of ours. In the
 * kernel an address may be one that was interrupted, so only the program's are moved back into their calls.
 */
static void
add_chain (FdPerfSamples *self, FdPerfStack *stack, FdSpan chain, guint cpu_mode)
{
  guint64 context = cpu_mode == PERF_RECORD_MISC_KERNEL ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;
  gboolean is_caller = FALSE;

  for (gsize at = 0; at < chain.length && stack->n_frames < FD_MOST_FRAMES; at += 8) {
    guint64 address = fd_bytes_number (chain, at, 8);

    if (address >= PERF_CONTEXT_MAX) {
      context = address;
    } else if (context == PERF_CONTEXT_KERNEL && stack->n_in_kernel == stack->n_frames) {
      add_frame (self, stack, address);
      stack->n_in_kernel++;
    } else {
      add_frame (self, stack, context == PERF_CONTEXT_USER ? address - (guint) is_caller : 0);
    }
    is_caller = address < PERF_CONTEXT_MAX;
  }
}

/* While the kernel replaces a program, the registers are still those of the old one, whose maps are gone. */
static void
use_unwound_frames (FdPerfSamples *self, FdPerfStack *stack, const Pending *pending, const GArray *share)
{
  stack->n_frames = stack->n_in_kernel;
  for (guint i = 0; i < pending->n_frames; i++)
    self->frames[stack->n_frames++] = g_array_index (share, guint64, pending->first_frame + i);
  if (pending->n_frames > 0 || stack->n_in_kernel == 0)
    stack->is_cut = !pending->is_whole;
  if (pending->sample.abi == PERF_SAMPLE_REGS_ABI_32 && pending->n_frames > 0)
    fd_builder_warn (self->builder,
                     _ ("Only perf can unwind a 32-bit program. To see its callers, use “%s”."), ADVICE);
}

/* Each branch is a call that has not returned, and begins with the address that it came from. */
static void
use_recorded_calls (FdPerfSamples *self, FdPerfStack *stack, FdSpan branches)
{
  stack->n_frames = MIN (stack->n_frames, stack->n_in_kernel + 1);
  if (stack->n_frames == stack->n_in_kernel)
    add_frame (self, stack, fd_bytes_number (branches, 8, 8));
  for (gsize at = 0; at < branches.length && at / sizeof (struct perf_branch_entry) < FD_MOST_FRAMES;
       at += sizeof (struct perf_branch_entry))
    add_frame (self, stack, fd_bytes_number (branches, at, 8));
}

static void
add_skipped_caller (FdPerfSamples *self, FdPerfStack *stack, const Pending *pending, guint64 recorded)
{
  guint64 *innermost = &self->frames[stack->n_in_kernel];
  guint n_callers = stack->n_frames - stack->n_in_kernel - 1;
  guint64 caller =
      fd_unwinder_find_skipped_caller (self->unwinder, &pending->sample, recorded, pending->maps, *innermost);

  if (caller == 0 || (n_callers > 0 && innermost[1] == caller))
    return;
  memmove (innermost + 2, innermost + 1, n_callers * sizeof *innermost);
  innermost[1] = caller;
  stack->n_frames++;
}

static FdId
add_stack (FdPerfSamples *self, guint index)
{
  const Pending *pending = &g_array_index (self->pending, Pending, index);
  const FdPerfSample *sample = &pending->sample;
  const FdPerfEvent *event = fd_perf_file_get_event (self->file, sample->event);
  FdPerfStack stack = { self->frames, .thread = pending->thread, .time = sample->time, .maps = pending->maps,
                        .maps_version = pending->maps_version };

  add_chain (self, &stack, sample->chain, sample->cpu_mode);
  stack.is_cut =
      stack.n_frames > 1 && stack.n_frames == (event->max_stack ? event->max_stack : PERF_MAX_STACK_DEPTH);
  if (pending->needs_unwinding)
    use_unwound_frames (self, &stack, pending, self->shares->pdata[index / SAMPLES_IN_SHARE]);
  if (stack.n_frames == 0 && (event->sample_type & PERF_SAMPLE_IP)) {
    stack.n_in_kernel = sample->cpu_mode == PERF_RECORD_MISC_KERNEL;
    add_frame (self, &stack, sample->address);
  }
  if (sample->branches.length > 0 && (event->branch_type & PERF_SAMPLE_BRANCH_CALL_STACK))
    use_recorded_calls (self, &stack, sample->branches);
  else if (self->unwinder && !pending->needs_unwinding && sample->chain.length > 0 &&
           stack.n_frames > stack.n_in_kernel)
    add_skipped_caller (self, &stack, pending, event->user_registers);
  return fd_perf_stacks_add (self->stacks, &stack);
}

/* Weights */

/* The feature has, for each event, its attribute, the number of its ids, its name and its ids. */
static FdSpan
find_event_name (const FdPerfFile *file, FdId event)
{
  FdSpan rest = fd_span_skip (fd_perf_file_get_feature (file, FEATURE_EVENT_NAMES), 4);
  guint64 attribute_size = fd_bytes_take_number (&rest, 4);
  FdSpan name = FD_NO_SPAN;

  for (FdId i = 0; i <= event; i++) {
    rest = fd_span_skip (rest, attribute_size);

    guint64 n_ids = fd_bytes_take_number (&rest, 4);
    name = fd_bytes_take_sized (&rest, 4);
    rest = fd_span_skip (rest, 8 * n_ids);
  }
  return fd_bytes_text (name, 0);
}

/* An event without samples, such as the one that perf adds to follow processes, is no metric. */
static FdId
metric_of (FdPerfSamples *self, FdId event)
{
  FdId metric = fd_id_map_lookup (&self->metrics, event);

  if (metric == FD_NONE) {
    g_autofree char *usual = fd_perf_event_dup_name (fd_perf_file_get_event (self->file, event), FD_NO_SPAN);
    FdSpan name = find_event_name (self->file, event);

    name = name.length > 0 ? name : fd_span (usual);
    metric = fd_perf_add_metric (self->builder, name, fd_perf_event_unit (name));
    fd_id_map_insert (&self->metrics, event, metric);
  }
  return metric;
}

static void
weigh (FdPerfSamples *self, const Pending *pending, FdId stack, FdId event, guint64 weight)
{
  guint64 time = pending->sample.time;
  Weighed weighed = { stack, pending->thread, metric_of (self, event),
                      time > 0 && time < FD_LATEST_TIME ? (gint64) time : FD_NO_TIME, (double) weight };

  g_array_append_val (self->weighed, weighed);
}

/* How far a counter has moved. One that threads inherit counts for each by itself. */
static guint64
advance_counter (FdPerfSamples *self, guint64 id, guint32 tid, guint64 reading)
{
  guint64 key = fd_span_hash ((FdSpan){ (const char *) &id, sizeof id }, tid);
  FdId index = fd_id_map_lookup (&self->counters, key);

  if (index == FD_NONE) {
    fd_id_map_insert (&self->counters, key, index = self->readings->len);
    g_array_set_size (self->readings, index + 1);
  }

  guint64 before = g_array_index (self->readings, guint64, index);
  g_array_index (self->readings, guint64, index) = reading;
  return reading > before ? reading - before : 0;
}

/* With "{a,b}:S", a sample of the first event has the readings of all. */
static void
weigh_counters (FdPerfSamples *self, const Pending *pending, FdId stack, const FdPerfEvent *leader)
{
  const FdPerfSample *sample = &pending->sample;

  for (FdSpan rest = sample->counters; rest.length > 0; rest = fd_span_skip (rest, sample->counter_size)) {
    guint64 id = fd_bytes_number (rest, sample->counter_id_at, 8);
    FdId event = fd_perf_file_find_event (self->file, id);
    guint64 step =
        advance_counter (self, id, leader->is_inherited ? sample->tid : 0, fd_bytes_number (rest, 0, 8));

    if (event != FD_NONE && step > 0)
      weigh (self, pending, stack, event, step);
  }
}

static void
add_pending (FdPerfSamples *self, guint index)
{
  const Pending *pending = &g_array_index (self->pending, Pending, index);
  const FdPerfEvent *event = fd_perf_file_get_event (self->file, pending->sample.event);
  FdId stack = add_stack (self, index);

  if (pending->sample.counters.length > 0 && (event->read_format & PERF_FORMAT_ID))
    weigh_counters (self, pending, stack, event);
  else
    weigh (self, pending, stack, pending->sample.event, pending->sample.period);
}

static gboolean
check_limit (guint count, const char *what, guint limit, GError **error)
{
  return count <= limit || fd_fail (error, FD_ERROR_LIMIT, _ ("%s is past the limit of %u"), what, limit);
}

gboolean
fd_perf_samples_flush (FdPerfSamples *self, GError **error)
{
  guint n_shares = self->needs_unwinding ? (self->pending->len + SAMPLES_IN_SHARE - 1) / SAMPLES_IN_SHARE : 0;

  while (self->shares->len < n_shares)
    g_ptr_array_add (self->shares, g_array_new (FALSE, FALSE, sizeof (guint64)));
  fd_parallel_for (n_shares, unwind_share, self, NULL);
  for (guint i = 0; i < self->pending->len; i++)
    add_pending (self, i);
  g_array_set_size (self->pending, 0);
  self->needs_unwinding = FALSE;
  return check_limit (self->weighed->len, _ ("the number of samples"), FD_MAX_SAMPLES, error) &&
         check_limit (fd_perf_stacks_get_n_nodes (self->stacks), _ ("the number of distinct stack nodes"),
                      FD_MAX_STACKS, error);
}

void
fd_perf_samples_finish (FdPerfSamples *self)
{
  const FdId *stacks = fd_perf_stacks_finish (self->stacks);

  for (guint i = 0; i < self->weighed->len; i++) {
    const Weighed *weighed = &g_array_index (self->weighed, Weighed, i);
    FdId sample =
        fd_builder_add_sample (self->builder, stacks[weighed->stack], weighed->thread, weighed->time);

    fd_builder_add_weight (self->builder, sample, weighed->metric, weighed->weight);
  }
}
