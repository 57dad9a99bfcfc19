/* Measures how alike two functions are in their callers, callees and cost. */

#include "analysis/matching/fd-likeness.h"

#include <math.h>

/* Stands for any callee that only one side has. */
#define STRANGER (FD_NOBODY - 1)

typedef enum {
  CALLERS,
  CALLEES,
  N_DIRECTIONS,
} Direction;

typedef struct {
  FdId function;
  FdId neighbor;
  double weight;
} Link;

typedef struct {
  GArray *links; /* By function and then neighbor, with each pair once. */
  guint *starts; /* For each function, and one past the last. */
} Links;

struct FdSurroundings {
  const FdSideGraph *graphs;
  Links links[FD_N_SIDES][N_DIRECTIONS];
};

static int
compare_links (gconstpointer a, gconstpointer b)
{
  guint64 first = fd_id_pair (((const Link *) a)->function, ((const Link *) a)->neighbor);
  guint64 second = fd_id_pair (((const Link *) b)->function, ((const Link *) b)->neighbor);

  return (first > second) - (first < second);
}

static void
put_in_order (Links *self, guint n_functions)
{
  guint n_kept = 0;

  g_array_sort (self->links, compare_links);
  self->starts = g_new0 (guint, n_functions + 1);
  for (guint i = 0; i < self->links->len; i++) {
    Link link = g_array_index (self->links, Link, i);

    if (n_kept > 0 && compare_links (&g_array_index (self->links, Link, n_kept - 1), &link) == 0) {
      g_array_index (self->links, Link, n_kept - 1).weight += link.weight;
    } else {
      g_array_index (self->links, Link, n_kept++) = link;
      self->starts[link.function + 1]++;
    }
  }
  for (guint i = 0; i < n_functions; i++)
    self->starts[i + 1] += self->starts[i];
}

static void
collect_links (FdSurroundings *self, FdSide side, Direction direction, const FdIdMap *families)
{
  const FdSideGraph *graph = &self->graphs[side];
  Links *links = &self->links[side][direction];

  links->links = g_array_new (FALSE, FALSE, sizeof (Link));
  for (guint i = 0; i < graph->edges->len; i++) {
    const FdSideEdge *edge = fd_side_graph_get_edge (graph, i);
    FdId neighbor = direction == CALLERS ? edge->caller : edge->callee;
    Link link = { direction == CALLERS ? edge->callee : edge->caller, fd_follow_renaming (families, neighbor),
                  edge->weight };

    if (direction == CALLEES && link.neighbor == neighbor &&
        !fd_side_graph_has (&self->graphs[fd_other_side (side)], neighbor))
      link.neighbor = STRANGER;
    if (link.function != FD_NOBODY && edge->caller != edge->callee)
      g_array_append_val (links->links, link);
  }
  put_in_order (links, graph->n_functions);
}

FdSurroundings *
fd_surroundings_new (const FdSideGraph graphs[FD_N_SIDES], const FdIdMap *families)
{
  FdSurroundings *self = g_new0 (FdSurroundings, 1);

  self->graphs = graphs;
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    for (Direction direction = 0; direction < N_DIRECTIONS; direction++)
      collect_links (self, side, direction, families);
  return self;
}

void
fd_surroundings_free (FdSurroundings *self)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    for (Direction direction = 0; direction < N_DIRECTIONS; direction++) {
      g_array_unref (self->links[side][direction].links);
      g_free (self->links[side][direction].starts);
    }
  }
  g_free (self);
}

typedef struct {
  double all, known;
} Overlap;

static gboolean
is_known (const FdSideGraph *graph, FdId function)
{
  return function < graph->n_functions && !graph->is_nameless[function];
}

static Overlap
overlap (const FdSurroundings *self, Direction direction, FdId before, FdId after)
{
  const Links *first = &self->links[FD_BEFORE][direction];
  const Links *second = &self->links[FD_AFTER][direction];
  Overlap shared = { 0 };

  for (guint i = first->starts[before], j = second->starts[after];
       i < first->starts[before + 1] && j < second->starts[after + 1];) {
    const Link *one = &g_array_index (first->links, Link, i);
    const Link *other = &g_array_index (second->links, Link, j);

    if (one->neighbor == other->neighbor) {
      double share = fmin (one->weight / self->graphs[FD_BEFORE].entered[before],
                           other->weight / self->graphs[FD_AFTER].entered[after]);

      shared.all += share;
      shared.known += is_known (&self->graphs[FD_BEFORE], one->neighbor) ? share : 0;
    }
    i += one->neighbor <= other->neighbor;
    j += other->neighbor <= one->neighbor;
  }
  return shared;
}

FdLikeness
fd_surroundings_compare (const FdSurroundings *self, FdId before, FdId after)
{
  const FdSideGraph *graphs = self->graphs;
  double first = graphs[FD_BEFORE].entered[before];
  double second = graphs[FD_AFTER].entered[after];
  double noise = sqrt (first * graphs[FD_BEFORE].period + second * graphs[FD_AFTER].period);
  Overlap callers = overlap (self, CALLERS, before, after);
  Overlap callees = overlap (self, CALLEES, before, after);

  return (FdLikeness){
    .callers = callers.all,
    .callees = callees.all,
    .cost = (fmin (first, second) + noise) / (fmax (first, second) + noise),
    .known_callers = callers.known,
    .known_callees = callees.known,
  };
}
