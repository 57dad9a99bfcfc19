/* Collects what a reader finds: threads, metrics, warnings, code, stacks, samples and calls. */

#include "base/fd-error.h"
#include "model/fd-builder-private.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

#define MAX_WARNINGS 50

/* Makes room for one more element. An array's capacity is its length rounded up to a power of two. */
#define GROW(array, length)                                                                                  \
  ((array) = (length) & ((length) -1)                                                                        \
                 ? (array)                                                                                   \
                 : g_realloc_n ((array), MAX (1, 2 * (gsize) (length)), sizeof *(array)))

FdBuilder *
fd_builder_new (const char *format, const char *origin)
{
  FdBuilder *self = g_new0 (FdBuilder, 1);

  self->profile = fd_profile_new ();
  self->profile->format = g_string_chunk_insert (self->profile->strings, format);
  self->profile->origin = g_string_chunk_insert (self->profile->strings, origin ? origin : "");
  self->strings = g_ptr_array_new ();
  self->inlined = g_array_new (FALSE, FALSE, sizeof (FdInlinedFrame));
  self->open_calls = g_array_new (FALSE, TRUE, sizeof (FdOpenCalls));
  self->depths = g_new0 (guint32, 1);
  self->time_metric = FD_NONE;
  fd_trie_init (&self->stacks);
  return self;
}

void
fd_builder_free (FdBuilder *self)
{
  FdIdMap *maps[] = { &self->functions,       &self->mappings,      &self->locations,    &self->threads,
                      &self->strings_by_hash, &self->process_names, &self->first_inlined };

  for (gsize i = 0; i < G_N_ELEMENTS (maps); i++)
    fd_id_map_clear (maps[i]);
  g_clear_pointer (&self->profile, fd_profile_unref);
  g_clear_error (&self->error);
  fd_trie_clear (&self->stacks);
  g_free (self->depths);
  g_ptr_array_unref (self->strings);
  g_array_unref (self->inlined);
  g_array_unref (self->open_calls);
  g_free (self);
}

const FdProfile *
fd_builder_peek (FdBuilder *self)
{
  return self->profile;
}

gboolean
fd_builder_has_failed (FdBuilder *self)
{
  return self->error != NULL;
}

static void
exceed (FdBuilder *self, const char *what, guint limit)
{
  if (self->error == NULL)
    fd_fail (&self->error, FD_ERROR_LIMIT, _ ("%s is past the limit of %u"), what, limit);
}

static FdId
intern_id (FdBuilder *self, FdSpan text)
{
  guint64 hash = fd_span_hash (text, 0);
  FdId id = fd_id_map_lookup (&self->strings_by_hash, hash);

  if (id == FD_NONE) {
    g_autofree char *valid = fd_span_to_string (text);

    id = self->strings->len;
    g_ptr_array_add (self->strings, g_string_chunk_insert (self->profile->strings, valid));
    fd_id_map_insert (&self->strings_by_hash, hash, id);
  }
  return id;
}

static const char *
intern (FdBuilder *self, FdSpan text)
{
  FdId id = intern_id (self, text);

  return g_ptr_array_index (self->strings, id);
}

FdId
fd_builder_thread (FdBuilder *self, gint64 pid, gint64 tid)
{
  FdProfile *profile = self->profile;
  guint64 key = fd_span_hash ((FdSpan){ (const char *) &tid, sizeof tid }, (guint64) pid);
  FdId id = fd_id_map_lookup (&self->threads, key);

  if (id == FD_NONE) {
    GROW (profile->threads, profile->n_threads);
    id = profile->n_threads++;
    profile->threads[id] = (FdThread){ .pid = pid, .tid = tid, .name = "", .process = "" };
    fd_id_map_insert (&self->threads, key, id);
  }
  return id;
}

void
fd_builder_name_thread (FdBuilder *self, FdId thread, FdSpan name)
{
  self->profile->threads[thread].name = intern (self, name);
}

void
fd_builder_name_process (FdBuilder *self, gint64 pid, FdSpan name)
{
  fd_id_map_insert (&self->process_names, (guint64) pid, intern_id (self, name));
}

FdId
fd_builder_named_thread (FdBuilder *self, gint64 pid, gint64 tid, FdSpan name)
{
  FdId thread = fd_builder_thread (self, pid, tid);

  fd_builder_name_thread (self, thread, name);
  if (pid == tid)
    fd_builder_name_process (self, pid, name);
  return thread;
}

FdId
fd_builder_metric (FdBuilder *self, FdSpan name, FdUnit unit, FdMeasure measure)
{
  FdProfile *profile = self->profile;
  const char *interned = intern (self, name);
  FdId id = fd_profile_find_metric_exactly (profile, interned);

  if (id != FD_NONE)
    return id;
  if (profile->n_metrics == FD_MAX_METRICS) {
    exceed (self, _ ("the number of metrics"), FD_MAX_METRICS);
    return 0;
  }

  GROW (profile->metrics, profile->n_metrics);
  profile->metrics[profile->n_metrics] = (FdMetric){
    .name = interned,
    .unit = unit,
    .measure = measure,
    .weights = g_new0 (double, self->sample_capacity),
    .costs = g_new0 (double, 2 * (gsize) profile->n_costs),
  };
  return profile->n_metrics++;
}

void
fd_builder_set_default_metric (FdBuilder *self, FdId metric)
{
  self->profile->default_metric = metric;
}

void
fd_builder_set_sample_count (FdBuilder *self, FdId metric, double n_samples)
{
  self->profile->metrics[metric].n_samples = n_samples;
}

FdId
fd_builder_calls_metric (FdBuilder *self)
{
  if (self->profile->calls_metric == FD_NONE)
    self->profile->calls_metric =
        fd_builder_metric (self, fd_span ("calls"), FD_UNIT_COUNT, FD_MEASURE_EXACT);
  return self->profile->calls_metric;
}

void
fd_builder_mark_estimated (FdBuilder *self)
{
  self->profile->is_estimated = TRUE;
}

void
fd_builder_mark_pair (FdBuilder *self)
{
  self->profile->is_pair = TRUE;
}

void
fd_builder_warn (FdBuilder *self, const char *format, ...)
{
  GPtrArray *warnings = self->profile->warnings;
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *valid = g_utf8_make_valid (text, -1);
  if (warnings->len < MAX_WARNINGS && !g_ptr_array_find_with_equal_func (warnings, valid, g_str_equal, NULL))
    g_ptr_array_add (warnings, g_steal_pointer (&valid));
}

void
fd_builder_mark_cut_short (FdBuilder *self, const char *warning)
{
  self->profile->is_cut_short = TRUE;
  fd_builder_warn (self, "%s", warning);
}

void
fd_builder_skip_line (FdBuilder *self, guint64 line_number)
{
  if (self->n_skipped_lines++ == 0)
    self->first_skipped_line = line_number;
}

void
fd_builder_lose_samples (FdBuilder *self, guint64 count)
{
  self->n_lost_samples += count;
  self->profile->n_lost_samples += (double) count;
}

/* Functions, mappings and locations, and naming them late. */

FdId
fd_builder_function (FdBuilder *self, const FdFunctionInfo *info)
{
  FdProfile *profile = self->profile;
  guint64 key = fd_span_hash (info->name, info->kind);

  key = fd_span_hash (info->file, fd_span_hash (info->library, fd_span_hash (info->mangled, key)));

  FdId id = fd_id_map_lookup (&self->functions, key);
  if (id != FD_NONE)
    return id;

  GROW (profile->functions, profile->n_functions);
  profile->functions[profile->n_functions] = (FdFunction){
    .name = intern (self, info->name),
    .mangled = intern (self, info->mangled),
    .library = intern (self, info->library),
    .file = intern (self, info->file),
    .kind = info->kind,
  };
  fd_id_map_insert (&self->functions, key, profile->n_functions);
  return profile->n_functions++;
}

static guint64
hash_numbers (guint64 first, guint64 second, guint64 third)
{
  const guint64 numbers[] = { first, second, third };

  return fd_span_hash ((FdSpan){ (const char *) numbers, sizeof numbers }, 0);
}

/* Other kinds of id, such as Go's with its slashes, match no binary, and must not become part of a path. */
static const char *
intern_build_id (FdBuilder *self, FdSpan spelling)
{
  g_autofree char *id = g_ascii_strdown (spelling.data, (gssize) spelling.length);

  return intern (self, strspn (id, "0123456789abcdef") == spelling.length ? fd_span (id) : FD_NO_SPAN);
}

FdId
fd_builder_mapping (FdBuilder *self, FdSpan path, FdSpan build_id, guint64 start, guint64 end, guint64 offset)
{
  FdProfile *profile = self->profile;
  guint64 key = fd_span_hash (path, fd_span_hash (build_id, hash_numbers (start, end, offset)));
  FdId id = fd_id_map_lookup (&self->mappings, key);

  if (id != FD_NONE)
    return id;

  GROW (profile->mappings, profile->n_mappings);
  profile->mappings[profile->n_mappings] =
      (FdMapping){ intern (self, path), intern_build_id (self, build_id), start, end, offset };
  fd_id_map_insert (&self->mappings, key, profile->n_mappings);
  return profile->n_mappings++;
}

static FdId
append_location (FdBuilder *self, FdLocation location)
{
  FdProfile *profile = self->profile;

  GROW (profile->locations, profile->n_locations);
  profile->locations[profile->n_locations] = location;
  return profile->n_locations++;
}

FdId
fd_builder_location (FdBuilder *self, const FdLocation *location)
{
  guint64 key = hash_numbers (location->address, fd_id_pair (location->function, location->mapping),
                              fd_id_pair (location->line, location->inlined != FALSE));
  FdId id = fd_id_map_lookup (&self->locations, key);

  if (id == FD_NONE) {
    id = append_location (self, *location);
    fd_id_map_insert (&self->locations, key, id);
  }
  return id;
}

FdId
fd_builder_frame (FdBuilder *self, const FdFunctionInfo *info, guint32 line)
{
  FdLocation location = { .function = fd_builder_function (self, info), .mapping = FD_NONE, .line = line };

  return fd_builder_location (self, &location);
}

FdId
fd_builder_reserve_location (FdBuilder *self)
{
  return append_location (self, (FdLocation){ .function = FD_NONE, .mapping = FD_NONE });
}

void
fd_builder_name_location (FdBuilder *self, FdId location, FdId function, guint32 line)
{
  self->profile->locations[location].function = function;
  self->profile->locations[location].line = line;
}

static FdInlinedFrame *
inlined_frame (FdBuilder *self, FdId index)
{
  return &g_array_index (self->inlined, FdInlinedFrame, index);
}

void
fd_builder_add_inlined (FdBuilder *self, FdId location, FdId function, guint32 line)
{
  FdLocation inlined = self->profile->locations[location];
  FdId first = fd_id_map_lookup (&self->first_inlined, location);
  FdId index = self->inlined->len;

  inlined.function = function;
  inlined.line = line;
  inlined.inlined = TRUE;
  g_array_append_vals (self->inlined, &(FdInlinedFrame){ append_location (self, inlined), FD_NONE, index },
                       1);

  if (first == FD_NONE) {
    fd_id_map_insert (&self->first_inlined, location, index);
  } else {
    inlined_frame (self, inlined_frame (self, first)->last)->next = index;
    inlined_frame (self, first)->last = index;
  }
}

gboolean
fd_builder_has_inlined (FdBuilder *self, FdId location)
{
  return fd_id_map_lookup (&self->first_inlined, location) != FD_NONE;
}

static void
expand_inlined_frames (FdBuilder *self)
{
  FdProfile *profile = self->profile;
  g_auto (FdTrie) old = self->stacks;
  g_autofree FdId *expanded = g_new0 (FdId, old.n);

  fd_trie_init (&self->stacks);
  for (FdId stack = 1; stack < old.n; stack++) {
    FdId first = fd_id_map_lookup (&self->first_inlined, old.key[stack]);

    expanded[stack] = fd_builder_push (self, expanded[old.parent[stack]], old.key[stack]);
    for (FdId i = first; i != FD_NONE; i = inlined_frame (self, i)->next)
      expanded[stack] = fd_builder_push (self, expanded[stack], inlined_frame (self, i)->location);
  }
  for (guint i = 0; i < profile->samples.n; i++)
    profile->samples.stack[i] = expanded[profile->samples.stack[i]];
}

/* An offset into the binary is the same in every run, where the address in memory is not. */
static FdId
function_for_address (FdBuilder *self, const FdLocation *location)
{
  FdMapping mapping = { .path = "" };
  char name[32] = "[unknown]";

  if (location->mapping != FD_NONE)
    mapping = self->profile->mappings[location->mapping];
  if (location->address != 0)
    g_snprintf (name, sizeof name, "0x%" G_GINT64_MODIFIER "x",
                location->address - mapping.start + mapping.offset);

  FdFunctionInfo info = { .name = fd_span (name),
                          .library = fd_span (mapping.path),
                          .kind = FD_FUNCTION_UNNAMED };
  return fd_builder_function (self, &info);
}

void
fd_builder_complete_code (FdBuilder *self)
{
  FdProfile *profile = self->profile;

  if (self->inlined->len > 0)
    expand_inlined_frames (self);
  for (FdId i = 0; i < profile->n_locations; i++)
    if (profile->locations[i].function == FD_NONE)
      profile->locations[i].function = function_for_address (self, &profile->locations[i]);
}

/* Stacks and what they weigh. */

/* A file describes the functions that are inlined at an address once, but they are nodes again under each of
 * its callers. So a small file can stand for a tree of quadratic size. */
static void
check_inlining (FdBuilder *self)
{
  guint n_inlined = 0;

  for (FdId stack = 1; stack < self->stacks.n; stack++)
    n_inlined += self->profile->locations[self->stacks.key[stack]].inlined != FALSE;
  if (n_inlined / FD_MAX_INLINING > self->stacks.n - n_inlined)
    exceed (self, _ ("the number of inlined frames for each real one"), FD_MAX_INLINING);
}

FdId
fd_builder_push (FdBuilder *self, FdId stack, FdId location)
{
  guint n_known = self->stacks.n;

  if (G_UNLIKELY (self->error))
    return stack;

  FdId pushed = fd_trie_child (&self->stacks, stack, location);
  if (pushed < n_known)
    return pushed;

  GROW (self->depths, n_known);
  self->depths[pushed] = self->depths[stack] + 1;
  if (G_UNLIKELY (self->depths[pushed] > FD_MAX_DEPTH))
    exceed (self, _ ("the depth of a stack"), FD_MAX_DEPTH);
  if (G_UNLIKELY (pushed > FD_MAX_STACKS))
    exceed (self, _ ("the number of distinct stack nodes"), FD_MAX_STACKS);
  if (G_UNLIKELY (pushed % FD_HARMLESS_STACKS == 0))
    check_inlining (self);
  return pushed;
}

FdId
fd_builder_stack_from_leaf (FdBuilder *self, const FdId *innermost_first, guint n_locations)
{
  FdId stack = FD_ROOT;

  while (n_locations-- > 0) {
    fd_trie_prefetch (&self->stacks, stack, innermost_first[n_locations]);
    stack = fd_builder_push (self, stack, innermost_first[n_locations]);
  }
  return stack;
}

/* FALSE once the rest of the stack is new, or there is none. */
static inline gboolean
follow_known_frame (const FdTrie *trie, FdPendingStack *one)
{
  FdId child = fd_trie_find_child (trie, one->stack, one->innermost_first[one->n_left - 1]);

  if (child == FD_NONE)
    return FALSE;
  one->stack = child;
  if (--one->n_left > 0)
    fd_trie_prefetch (trie, child, one->innermost_first[one->n_left - 1]);
  return one->n_left > 0;
}

/* Each step of a walk waits for memory, so the walks take their steps in turns. What is new is then added
 * stack by stack, which keeps it in one piece. */
void
fd_builder_push_pending (FdBuilder *self, FdPendingStack *stacks, guint count)
{
  guint32 walking = 0;

  for (guint i = 0; i < count; i++)
    walking |= (guint32) (stacks[i].n_left > 0) << i;
  while (walking != 0)
    for (guint32 rest = walking; rest != 0; rest &= rest - 1)
      if (!follow_known_frame (&self->stacks, &stacks[__builtin_ctz (rest)]))
        walking &= ~(rest & -rest);

  for (FdPendingStack *one = stacks; one < stacks + count; one++)
    while (one->n_left > 0)
      one->stack = fd_builder_push (self, one->stack, one->innermost_first[--one->n_left]);
}

FdId *
fd_builder_push_trie (FdBuilder *self, const FdTrie *trie, const FdId *locations)
{
  FdId *stacks = g_new0 (FdId, trie->n);

  for (FdId i = 1; i < trie->n; i++)
    stacks[i] = fd_builder_push (self, stacks[trie->parent[i]], locations[trie->key[i]]);
  return stacks;
}

static void
grow_samples (FdBuilder *self)
{
  FdProfile *profile = self->profile;
  guint capacity = self->sample_capacity = MAX (1024, 2 * self->sample_capacity);

  profile->samples.stack = g_renew (FdId, profile->samples.stack, capacity);
  profile->samples.thread = g_renew (FdId, profile->samples.thread, capacity);
  if (profile->samples.time)
    profile->samples.time = g_renew (gint64, profile->samples.time, capacity);
  if (profile->samples.duration)
    profile->samples.duration = g_renew (gint64, profile->samples.duration, capacity);
  for (guint i = 0; i < profile->n_metrics; i++)
    profile->metrics[i].weights = g_renew (double, profile->metrics[i].weights, capacity);
}

static void
set_time (FdBuilder *self, FdId sample, gint64 time)
{
  FdProfile *profile = self->profile;

  if (profile->samples.time == NULL && time != FD_NO_TIME) {
    profile->samples.time = g_new (gint64, self->sample_capacity);
    for (FdId earlier = 0; earlier < sample; earlier++)
      profile->samples.time[earlier] = FD_NO_TIME;
  }
  if (profile->samples.time)
    profile->samples.time[sample] = time == FD_NO_TIME ? time : CLAMP (time, -FD_LATEST_TIME, FD_LATEST_TIME);
}

FdId
fd_builder_add_sample (FdBuilder *self, FdId stack, FdId thread, gint64 time)
{
  FdProfile *profile = self->profile;
  FdId sample = profile->samples.n;

  if (G_UNLIKELY (sample == FD_MAX_SAMPLES)) {
    exceed (self, _ ("the number of samples"), FD_MAX_SAMPLES);
    return FD_NONE;
  }
  if (G_UNLIKELY ((guint64) sample * profile->n_metrics >= FD_MAX_WEIGHTS)) {
    exceed (self, _ ("the number of samples times that of metrics"), FD_MAX_WEIGHTS);
    return FD_NONE;
  }
  if (sample == self->sample_capacity)
    grow_samples (self);

  profile->samples.stack[sample] = stack;
  profile->samples.thread[sample] = thread != FD_NONE ? thread : fd_builder_thread (self, 0, 0);
  set_time (self, sample, time);
  if (profile->samples.duration)
    profile->samples.duration[sample] = 0;
  for (guint i = 0; i < profile->n_metrics; i++)
    profile->metrics[i].weights[sample] = 0;
  return profile->samples.n++;
}

void
fd_builder_add_weight (FdBuilder *self, FdId sample, FdId metric, double weight)
{
  if (sample != FD_NONE)
    self->profile->metrics[metric].weights[sample] += weight;
}

void
fd_builder_set_duration (FdBuilder *self, FdId sample, gint64 duration)
{
  FdProfile *profile = self->profile;

  if (sample == FD_NONE)
    return;
  if (profile->samples.duration == NULL)
    profile->samples.duration = g_new0 (gint64, self->sample_capacity);
  profile->samples.duration[sample] = CLAMP (duration, 0, FD_LATEST_TIME);
}

void
fd_builder_add_cost (FdBuilder *self, const FdCost *cost, const double *values)
{
  FdProfile *profile = self->profile;

  for (guint i = 0; i < profile->n_metrics; i++) {
    GROW (profile->metrics[i].costs, profile->n_costs);
    profile->metrics[i].costs[profile->n_costs] = values[i];
  }
  GROW (profile->costs, profile->n_costs);
  profile->costs[profile->n_costs++] = *cost;
}

/* Turns enter and leave events into samples with durations. */

/* How far up fd_builder_unwind() looks, so that stray exits on a very deep stack stay cheap. */
#define MAX_UNWIND 4096

void
fd_builder_time_calls (FdBuilder *self, FdId metric)
{
  self->time_metric = metric;
  fd_builder_calls_metric (self);
}

static FdOpenCalls *
open_calls_of (FdBuilder *self, FdId thread)
{
  if (thread >= self->open_calls->len)
    g_array_set_size (self->open_calls, thread + 1);
  return &g_array_index (self->open_calls, FdOpenCalls, thread);
}

/* Ends the sample that began at the thread's previous event. A call of no length is still a call. */
static FdId
advance (FdBuilder *self, FdId thread, FdOpenCalls *open, gint64 time)
{
  FdId sample = FD_NONE;
  gint64 duration = 0;

  if (open->stack != FD_ROOT) {
    time = MAX (time, open->since);
    duration = (gint64) MIN ((guint64) time - (guint64) open->since, G_MAXINT64);
  }
  if (duration > 0 || open->call_begins) {
    sample = fd_builder_add_sample (self, open->stack, thread, open->since);
    fd_builder_set_duration (self, sample, duration);
    fd_builder_add_weight (self, sample, self->time_metric, (double) duration);
    fd_builder_add_weight (self, sample, self->profile->calls_metric, open->call_begins);
  }
  open->since = time;
  open->call_begins = FALSE;
  return sample;
}

FdId
fd_builder_enter (FdBuilder *self, FdId thread, gint64 time, FdId location)
{
  FdOpenCalls *open = open_calls_of (self, thread);
  FdId sample = advance (self, thread, open, time);

  open->stack = fd_builder_push (self, open->stack, location);
  open->call_begins = TRUE;
  return sample;
}

FdId
fd_builder_leave (FdBuilder *self, FdId thread, gint64 time)
{
  FdOpenCalls *open = open_calls_of (self, thread);
  FdId sample = advance (self, thread, open, time);

  if (open->stack != FD_ROOT)
    open->stack = self->stacks.parent[open->stack];
  return sample;
}

FdId
fd_builder_unwind (FdBuilder *self, FdId thread, gint64 time, FdId location)
{
  FdOpenCalls *open = open_calls_of (self, thread);
  FdId sample = advance (self, thread, open, time);
  FdId stack = open->stack;

  for (guint i = 0; i < MAX_UNWIND && stack != FD_ROOT; i++, stack = self->stacks.parent[stack]) {
    if (self->stacks.key[stack] == location) {
      open->stack = self->stacks.parent[stack];
      break;
    }
  }
  return sample;
}

void
fd_builder_close_calls (FdBuilder *self)
{
  for (FdId thread = 0; thread < self->open_calls->len; thread++) {
    FdOpenCalls *open = open_calls_of (self, thread);

    advance (self, thread, open, open->since);
  }
}
