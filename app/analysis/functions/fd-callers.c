#include "analysis/functions/fd-callers.h"

/* Paths upwards share nothing, so in deep stacks the tree would grow with the square of the depth. */
#define MAX_CALLERS 256

/* Adds what belongs to one outermost frame of the function. */
typedef void (*AddFunc) (FdExcerpt *excerpt, FdId frame);

static void
add_callers (FdExcerpt *excerpt, FdId frame)
{
  const FdAnalysis *analysis = excerpt->source;
  const FdTreeShape *shape = analysis->tree->shape;
  FdValues own = { 0 };
  FdId node = FD_ROOT;

  fd_values_add (&own, analysis, FD_TOTAL, frame);
  for (FdId inner = frame; inner < shape->end[frame]; inner++)
    if (shape->function[inner] == shape->function[frame])
      fd_values_add (&own, analysis, FD_SELF, inner);

  for (guint depth = 0; depth <= MAX_CALLERS && frame != FD_ROOT; depth++, frame = shape->parent[frame]) {
    node = fd_trie_child (&excerpt->trie, node, shape->function[frame]);

    FdValues *values = fd_excerpt_get_values (excerpt, node);
    for (FdSide side = 0; side < FD_N_SIDES; side++) {
      values->of[FD_TOTAL][side] += own.of[FD_TOTAL][side];
      values->of[FD_SELF][side] += own.of[FD_SELF][side];
    }
    values->role = MAX (values->role, own.role);
  }
}

static void
add_callees (FdExcerpt *excerpt, FdId frame)
{
  const FdTreeShape *shape = excerpt->source->tree->shape;
  g_autofree FdId *copies = g_new (FdId, shape->end[frame] - frame);

  for (FdId inner = frame; inner < shape->end[frame]; inner++) {
    FdId parent = inner == frame ? FD_ROOT : copies[shape->parent[inner] - frame];
    FdId node = copies[inner - frame] = fd_trie_child (&excerpt->trie, parent, shape->function[inner]);

    for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++)
      fd_values_add (fd_excerpt_get_values (excerpt, node), excerpt->source, kind, inner);
  }
}

static FdAnalysis *
collect (FdAnalysis *analysis, FdId function, AddFunc add)
{
  const FdTreeShape *shape = analysis->tree->shape;
  g_auto (FdExcerpt) excerpt = { 0 };

  fd_excerpt_init (&excerpt, analysis);
  for (FdId node = 1; node < shape->n_nodes;) {
    if (shape->function[node] == function)
      add (&excerpt, node);
    node = shape->function[node] == function ? shape->end[node] : node + 1;
  }
  return excerpt.trie.n > 1 ? fd_excerpt_finish (&excerpt) : NULL;
}

FdAnalysis *
fd_find_callers (FdAnalysis *analysis, FdId function)
{
  return collect (analysis, function, add_callers);
}

FdAnalysis *
fd_find_callees (FdAnalysis *analysis, FdId function)
{
  return collect (analysis, function, add_callees);
}
