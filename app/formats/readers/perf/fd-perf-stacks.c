/* Keeps a recording's stacks until their frames have names, and finds the roots of those that were cut.
 *
 * A cut stack is joined to a root only if its outermost frame is a call that was seen both before and after
 * it, with the same callers. "The same call" means the same return address, stack pointer and preserved
 * registers. Any other cut stack goes under FD_TRUNCATED_NAME, since a guess would blame the wrong caller. */

#include "formats/readers/perf/fd-perf-stacks.h"

#include "formats/readers/common/fd-perf-event.h"

#include <glib/gi18n.h>

/* The key of the frame that stands for missing ones. No site has it. */
#define TRUNCATED (FD_NONE - 1)

/* For one thread, so that one that never comes back to a whole stack does not fill the memory. */
#define MOST_WAITING_LINKS (1U << 20)

/* The kernel can fail to copy any stack, as while it grows. Below this share, a warning would be noise. */
#define NOTABLE_SHARE 0.01

typedef struct {
  guint64 call;
  FdId node;
} Link;

/* A cut stack that has a root from the stacks before it, which those after it have yet to confirm. */
typedef struct {
  FdId index;
  guint n_links;
} Waiting;

typedef struct {
  GArray *chain; /* Link, outermost first: the last stack that had a root. */
  guint64 maps_version;
  GArray *waiting, *waiting_links;
} Thread;

struct FdPerfStacks {
  FdBuilder *builder;
  FdPerfCode *code;
  FdTrie trie;    /* Its keys are sites. */
  GArray *leaves; /* The node of each stack that was added. */
  GArray *threads;
  GArray *later; /* A chain, while waiting stacks are settled. */
  guint64 n_cut;
};

static void
thread_clear (gpointer data)
{
  Thread *thread = data;

  g_clear_pointer (&thread->chain, g_array_unref);
  g_clear_pointer (&thread->waiting, g_array_unref);
  g_clear_pointer (&thread->waiting_links, g_array_unref);
}

FdPerfStacks *
fd_perf_stacks_new (FdBuilder *builder, FdPerfCode *code)
{
  FdPerfStacks *self = g_new0 (FdPerfStacks, 1);

  self->builder = builder;
  self->code = code;
  self->leaves = g_array_new (FALSE, FALSE, sizeof (FdId));
  self->threads = g_array_new (FALSE, TRUE, sizeof (Thread));
  self->later = g_array_new (FALSE, FALSE, sizeof (Link));
  g_array_set_clear_func (self->threads, thread_clear);
  fd_trie_init (&self->trie);
  return self;
}

void
fd_perf_stacks_free (FdPerfStacks *self)
{
  fd_trie_clear (&self->trie);
  g_array_unref (self->leaves);
  g_array_unref (self->threads);
  g_array_unref (self->later);
  g_free (self);
}

static Thread *
thread_at (FdPerfStacks *self, FdId id)
{
  if (id >= self->threads->len)
    g_array_set_size (self->threads, id + 1);

  Thread *thread = &g_array_index (self->threads, Thread, id);
  if (thread->chain == NULL)
    *thread =
        (Thread){ g_array_new (FALSE, FALSE, sizeof (Link)), 0, g_array_new (FALSE, FALSE, sizeof (Waiting)),
                  g_array_new (FALSE, FALSE, sizeof (Link)) };
  return thread;
}

/* Pushes the `n` innermost frames onto `node`, and writes their links unless that is NULL. */
static FdId
push_frames (FdPerfStacks *self, FdId node, const FdPerfStack *stack, guint n, Link *links)
{
  const FdMap *map = NULL;

  while (n-- > 0) {
    guint64 address = stack->frames[n].address;

    if (n >= stack->n_in_kernel && (map == NULL || address < map->start || address >= map->end))
      map = fd_address_space_find (stack->maps, address);
    node = fd_trie_child (&self->trie, node,
                          n < stack->n_in_kernel ? fd_perf_code_kernel_site (self->code, address)
                                                 : fd_perf_code_site (self->code, map, address, stack->time));
    if (links)
      *links++ = (Link){ stack->frames[n].call, node };
  }
  return node;
}

/* Makes the chain its first `depth` links and then the stack. Most frames are those of the sample before, and
 * need no looking up. */
static FdId
extend_chain (FdPerfStacks *self, Thread *thread, guint depth, const FdPerfStack *stack)
{
  guint n_known = thread->maps_version == stack->maps_version ? thread->chain->len : 0;
  guint n = stack->n_frames;

  thread->maps_version = stack->maps_version;
  g_array_set_size (thread->chain, depth + n);

  Link *links = &g_array_index (thread->chain, Link, 0);
  for (; n > 0 && depth < n_known && links[depth].call == stack->frames[n - 1].call; n--)
    depth++;
  return push_frames (self, depth > 0 ? links[depth - 1].node : FD_ROOT, stack, n, links + depth);
}

/* The depth of a call in a chain, or FD_NONE. */
static guint
find_call (const GArray *chain, guint64 call)
{
  for (guint depth = chain->len; depth-- > 0 && chain->len - depth <= FD_MOST_FRAMES;)
    if (g_array_index (chain, Link, depth).call == call)
      return depth;
  return FD_NONE;
}

static FdId
start_cut_stack (FdPerfStacks *self)
{
  self->n_cut++;
  return fd_trie_child (&self->trie, FD_ROOT, TRUNCATED);
}

/* Goes back in time from `later`, which is the whole stack that came next, or empty if none did. Two frames
 * have the same callers if they have the same node. */
static void
settle_waiting (FdPerfStacks *self, Thread *thread, GArray *later)
{
  guint end = thread->waiting_links->len;

  for (guint i = thread->waiting->len; i-- > 0;) {
    Waiting waiting = g_array_index (thread->waiting, Waiting, i);
    const Link *links = &g_array_index (thread->waiting_links, Link, end -= waiting.n_links);
    guint depth = find_call (later, links->call);

    if (depth != FD_NONE && g_array_index (later, Link, depth).node == links->node) {
      g_array_append_vals (g_array_set_size (later, depth), links, waiting.n_links);
      continue;
    }

    FdId node = start_cut_stack (self);
    for (guint j = 0; j < waiting.n_links; j++)
      node = fd_trie_child (&self->trie, node, self->trie.key[links[j].node]);
    g_array_index (self->leaves, FdId, waiting.index) = node;
  }
  g_array_set_size (thread->waiting, 0);
  g_array_set_size (thread->waiting_links, 0);
}

static FdId
add_whole_stack (FdPerfStacks *self, Thread *thread, const FdPerfStack *stack)
{
  FdId leaf = extend_chain (self, thread, 0, stack);

  if (thread->waiting->len > 0)
    settle_waiting (
        self, thread,
        g_array_append_vals (g_array_set_size (self->later, 0), thread->chain->data, thread->chain->len));
  return leaf;
}

static FdId
add_cut_stack (FdPerfStacks *self, Thread *thread, const FdPerfStack *stack)
{
  gboolean may_join = stack->end == FD_STACK_JOINABLE && stack->n_frames > 0 &&
                      thread->waiting_links->len < MOST_WAITING_LINKS;
  guint depth = may_join ? find_call (thread->chain, stack->frames[stack->n_frames - 1].call) : FD_NONE;

  if (depth == FD_NONE)
    return push_frames (self, start_cut_stack (self), stack, stack->n_frames, NULL);

  FdId leaf = extend_chain (self, thread, depth, stack);
  g_array_append_vals (thread->waiting, &(Waiting){ self->leaves->len, stack->n_frames }, 1);
  g_array_append_vals (thread->waiting_links, &g_array_index (thread->chain, Link, depth), stack->n_frames);
  return leaf;
}

FdId
fd_perf_stacks_add (FdPerfStacks *self, const FdPerfStack *stack)
{
  Thread *thread = thread_at (self, stack->thread);
  FdId leaf = FD_ROOT;

  if (stack->end != FD_STACK_WHOLE)
    leaf = add_cut_stack (self, thread, stack);
  else if (stack->n_frames > 0)
    leaf = add_whole_stack (self, thread, stack);
  g_array_append_val (self->leaves, leaf);
  return self->leaves->len - 1;
}

guint
fd_perf_stacks_get_n_nodes (const FdPerfStacks *self)
{
  return self->trie.n;
}

/* The builder's stack for each node. Those of joins that were not confirmed lead to no sample, and get none.
 */
static FdId *
push_nodes (FdPerfStacks *self)
{
  FdId *stacks = g_new0 (FdId, self->trie.n);

  for (guint i = 0; i < self->leaves->len; i++)
    for (FdId node = g_array_index (self->leaves, FdId, i); node != FD_ROOT && stacks[node] == FD_ROOT;
         node = self->trie.parent[node])
      stacks[node] = FD_NONE;
  for (FdId node = 1; node < self->trie.n; node++) {
    if (stacks[node] == FD_NONE && self->trie.key[node] == TRUNCATED)
      stacks[node] = fd_builder_push (
          self->builder, FD_ROOT,
          fd_builder_frame (self->builder, &(FdFunctionInfo){ .name = fd_span (FD_TRUNCATED_NAME) }, 0));
    else if (stacks[node] == FD_NONE)
      stacks[node] = fd_perf_code_push (self->code, stacks[self->trie.parent[node]], self->trie.key[node]);
  }
  return stacks;
}

const FdId *
fd_perf_stacks_finish (FdPerfStacks *self)
{
  FdId *leaves = &g_array_index (self->leaves, FdId, 0);

  for (FdId id = 0; id < self->threads->len; id++)
    settle_waiting (self, thread_at (self, id), g_array_set_size (self->later, 0));
  fd_perf_code_name_sites (self->code);

  g_autofree FdId *stacks = push_nodes (self);
  for (guint i = 0; i < self->leaves->len; i++)
    leaves[i] = stacks[leaves[i]];

  if ((double) self->n_cut > NOTABLE_SHARE * self->leaves->len)
    fd_builder_warn (self->builder,
                     _ ("%lu of %u stacks could not be followed to their roots, and are shown under “%s”."),
                     (unsigned long) self->n_cut, self->leaves->len, FD_TRUNCATED_NAME);
  return leaves;
}
