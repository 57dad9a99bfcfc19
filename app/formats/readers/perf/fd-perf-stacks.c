/* Keeps a recording's stacks until their frames have names, and finds the roots of those that were cut.
 *
 * A cut stack has a certain root only if it reaches a function that nothing but the C runtime calls, such as
 * main(). Any other goes under FD_TRUNCATED_NAME. A whole stack with the same frames, at the same addresses
 * and with the same registers, proves nothing: two callers with frames of one size leave no trace below them.
 */

#include "formats/readers/perf/fd-perf-stacks.h"

#include "formats/readers/common/fd-perf-event.h"

#include <glib/gi18n.h>

/* The node under which cut stacks are kept. */
#define CUT 1U

/* In place of the callers of a function: none were seen, or different ones. */
#define NO_CALLERS FD_ROOT
#define SEVERAL_CALLERS (FD_NONE - 1)

/* The kernel can fail to copy any stack, as while it grows. Below this share, a warning would be noise. */
#define NOTABLE_SHARE 0.01

typedef struct {
  guint64 address;
  FdId node;
} Link;

/* Most frames of a thread's sample are those of the one before, and need no looking up. */
typedef struct {
  GArray *links; /* Outermost first. */
  gboolean is_cut;
  guint64 maps_version;
} LastStack;

struct FdPerfStacks {
  FdBuilder *builder;
  FdPerfCode *code;
  FdTrie trie;    /* Its keys are sites. */
  GArray *leaves; /* The node of each stack that was added. */
  GArray *last;   /* LastStack, by thread. */
};

static void
last_stack_clear (gpointer data)
{
  g_clear_pointer (&((LastStack *) data)->links, g_array_unref);
}

FdPerfStacks *
fd_perf_stacks_new (FdBuilder *builder, FdPerfCode *code)
{
  FdPerfStacks *self = g_new0 (FdPerfStacks, 1);

  self->builder = builder;
  self->code = code;
  self->leaves = g_array_new (FALSE, FALSE, sizeof (FdId));
  self->last = g_array_new (FALSE, TRUE, sizeof (LastStack));
  g_array_set_clear_func (self->last, last_stack_clear);
  fd_trie_init (&self->trie);
  fd_trie_add_child (&self->trie, FD_ROOT, FD_NONE);
  return self;
}

void
fd_perf_stacks_free (FdPerfStacks *self)
{
  fd_trie_clear (&self->trie);
  g_array_unref (self->leaves);
  g_array_unref (self->last);
  g_free (self);
}

/* The links of the stack's thread, with room for its frames. The first `n_known` are from the sample before.
 */
static Link *
reuse_links (FdPerfStacks *self, const FdPerfStack *stack, guint *n_known)
{
  if (stack->thread >= self->last->len)
    g_array_set_size (self->last, stack->thread + 1);

  LastStack *last = &g_array_index (self->last, LastStack, stack->thread);
  GArray *links = last->links ? last->links : g_array_new (FALSE, FALSE, sizeof (Link));

  *n_known = last->is_cut == stack->is_cut && last->maps_version == stack->maps_version ? links->len : 0;
  *last = (LastStack){ g_array_set_size (links, stack->n_frames), stack->is_cut, stack->maps_version };
  return (Link *) (gpointer) links->data;
}

FdId
fd_perf_stacks_add (FdPerfStacks *self, const FdPerfStack *stack)
{
  guint n_known = 0;
  Link *links = reuse_links (self, stack, &n_known);
  FdId node = stack->is_cut ? CUT : FD_ROOT;
  const FdMap *map = NULL;
  guint n = stack->n_frames;

  for (; n > 0 && n_known > 0 && links->address == stack->frames[n - 1]; n--, n_known--)
    node = links++->node;
  while (n-- > 0) {
    guint64 address = stack->frames[n];

    if (n >= stack->n_in_kernel && (map == NULL || address < map->start || address >= map->end))
      map = fd_address_space_find (stack->maps, address);
    node = fd_trie_child (&self->trie, node,
                          n < stack->n_in_kernel ? fd_perf_code_kernel_site (self->code, address)
                                                 : fd_perf_code_site (self->code, map, address, stack->time));
    *links++ = (Link){ address, node };
  }
  g_array_append_val (self->leaves, node);
  return self->leaves->len - 1;
}

guint
fd_perf_stacks_get_n_nodes (const FdPerfStacks *self)
{
  return self->trie.n;
}

/* The builder's stacks */

typedef struct {
  FdId stack;
  gboolean is_cut, is_marked;
} Pushed;

static gboolean
has_one_caller (const FdFunction *function)
{
  static const char *const names[] = { "main", "start_thread", "__libc_start_main", "__libc_start_call_main",
                                       NULL };

  return function->kind == FD_FUNCTION_NATIVE && g_strv_contains (names, function->name);
}

/* Fills `callers`, by function, with the stack in which whole stacks have it. */
static void
push_whole_stacks (FdPerfStacks *self, Pushed *pushed, FdId *callers)
{
  for (FdId node = CUT + 1; node < self->trie.n; node++) {
    const Pushed *parent = &pushed[self->trie.parent[node]];

    pushed[node].is_cut = parent->is_cut;
    if (parent->is_cut)
      continue;

    FdId *known = &callers[fd_perf_code_get_function (self->code, self->trie.key[node])];
    pushed[node].stack = fd_perf_code_push (self->code, parent->stack, self->trie.key[node]);
    if (parent->stack != FD_ROOT)
      *known = *known == NO_CALLERS || *known == parent->stack ? parent->stack : SEVERAL_CALLERS;
  }
}

/* What goes above a cut stack whose outermost frame is at that site. */
static Pushed
find_root (FdPerfStacks *self, FdId site, const FdId *callers)
{
  FdId function = fd_perf_code_get_function (self->code, site);
  FdFunctionInfo mark = { .name = fd_span (FD_TRUNCATED_NAME) };

  if (has_one_caller (&fd_builder_peek (self->builder)->functions[function]) &&
      callers[function] != SEVERAL_CALLERS)
    return (Pushed){ callers[function], TRUE, FALSE };
  return (Pushed){ fd_builder_push (self->builder, FD_ROOT, fd_builder_frame (self->builder, &mark, 0)), TRUE,
                   TRUE };
}

static void
push_cut_stacks (FdPerfStacks *self, Pushed *pushed, const FdId *callers)
{
  for (FdId node = CUT + 1; node < self->trie.n; node++) {
    FdId parent = self->trie.parent[node];

    if (pushed[node].is_cut) {
      pushed[node] = parent == CUT ? find_root (self, self->trie.key[node], callers) : pushed[parent];
      pushed[node].stack = fd_perf_code_push (self->code, pushed[node].stack, self->trie.key[node]);
    }
  }
}

const FdId *
fd_perf_stacks_finish (FdPerfStacks *self)
{
  FdId *leaves = (FdId *) (gpointer) self->leaves->data;
  guint n_marked = 0;

  fd_perf_code_name_sites (self->code);

  g_autofree FdId *callers = g_new0 (FdId, fd_builder_peek (self->builder)->n_functions);
  g_autofree Pushed *pushed = g_new0 (Pushed, self->trie.n);

  pushed[CUT].is_cut = TRUE;
  push_whole_stacks (self, pushed, callers);
  push_cut_stacks (self, pushed, callers);
  for (guint i = 0; i < self->leaves->len; i++) {
    n_marked += pushed[leaves[i]].is_marked != FALSE;
    leaves[i] = pushed[leaves[i]].stack;
  }
  if (n_marked > NOTABLE_SHARE * self->leaves->len)
    fd_builder_warn (self->builder,
                     _ ("%u of %u stacks could not be followed to their roots, and are shown under “%s”."),
                     n_marked, self->leaves->len, FD_TRUNCATED_NAME);
  return leaves;
}
