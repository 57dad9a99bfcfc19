/* Draws smaller trees from an analysis, such as the callers and the callees of one function. */

#include "analysis/functions/fd-excerpt.h"

/* Paths upwards share nothing, so in deep stacks the tree would grow with the square of the depth. */
#define MAX_CALLERS 256

void
fd_values_add (FdValues *self, const FdAnalysis *analysis, FdValueKind kind, FdId node)
{
  for (FdSide side = 0; side < analysis->tree->n_sides; side++)
    self->of[kind][side] += fd_analysis_raw (analysis, side, kind, node);
  self->role = MAX (self->role, fd_analysis_role (analysis, node));
}

void
fd_excerpt_init (FdExcerpt *self, FdAnalysis *whole)
{
  self->whole = whole;
  self->values = g_array_new (FALSE, TRUE, sizeof (FdValues));
  fd_trie_init (&self->trie);
  fd_values_add (fd_excerpt_get_values (self, FD_ROOT), whole, FD_TOTAL, FD_ROOT);
}

void
fd_excerpt_clear (FdExcerpt *self)
{
  fd_trie_clear (&self->trie);
  g_clear_pointer (&self->values, g_array_unref);
}

FdValues *
fd_excerpt_get_values (FdExcerpt *self, FdId node)
{
  if (node >= self->values->len)
    g_array_set_size (self->values, node + 1);
  return &g_array_index (self->values, FdValues, node);
}

FdAnalysis *
fd_excerpt_finish (FdExcerpt *self)
{
  FdCallTree *tree = g_new0 (FdCallTree, 1);
  guint8 *roles = self->whole->roles ? g_new0 (guint8, self->trie.n) : NULL;
  g_autofree FdId *ids = NULL;

  tree->shape = fd_tree_shape_new_excerpt (self->whole->tree->shape, &self->trie, &ids);
  tree->n_sides = self->whole->tree->n_sides;
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    tree->n_runs[side] = self->whole->tree->n_runs[side];
    tree->n_used[side] = self->whole->tree->n_used[side];
    tree->self[side] = g_new0 (double, self->trie.n);
    tree->total[side] = g_new0 (double, self->trie.n);
    for (FdId node = 0; node < self->trie.n; node++) {
      tree->self[side][ids[node]] = fd_excerpt_get_values (self, node)->of[FD_SELF][side];
      tree->total[side][ids[node]] = fd_excerpt_get_values (self, node)->of[FD_TOTAL][side];
    }
  }
  for (FdId node = 0; roles && node < self->trie.n; node++)
    roles[ids[node]] = (guint8) fd_excerpt_get_values (self, node)->role;
  return fd_analysis_new_excerpt (self->whole, tree, roles);
}

/* Adds what belongs to one outermost frame of the function. */
typedef void (*AddFunc) (FdExcerpt *excerpt, FdId frame);

static void
add_callers (FdExcerpt *excerpt, FdId frame)
{
  const FdAnalysis *analysis = excerpt->whole;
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
  const FdTreeShape *shape = excerpt->whole->tree->shape;
  g_autofree FdId *copies = g_new (FdId, shape->end[frame] - frame);

  for (FdId inner = frame; inner < shape->end[frame]; inner++) {
    FdId parent = inner == frame ? FD_ROOT : copies[shape->parent[inner] - frame];
    FdId node = copies[inner - frame] = fd_trie_child (&excerpt->trie, parent, shape->function[inner]);

    for (FdValueKind kind = 0; kind < FD_N_VALUE_KINDS; kind++)
      fd_values_add (fd_excerpt_get_values (excerpt, node), excerpt->whole, kind, inner);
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
