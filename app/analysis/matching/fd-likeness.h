#pragma once

#include "analysis/matching/fd-side-graph.h"

/* Where the functions of each side stand among their neighbors, so that two can be told to be one. */
typedef struct FdSurroundings FdSurroundings;

/* Each is from 0 to 1. */
typedef struct {
  double callers;                      /* The share of their weight that comes from the same callers. */
  double callees;                      /* The share that goes to the same callees, or to their own code. */
  double cost;                         /* The lesser over the greater, allowing for sampling. */
  double known_callers, known_callees; /* The parts of those shares that are named functions of both sides. */
} FdLikeness;

/* Neighbors of one family count as the same. So do callees that only one side has, which may turn out to
 * be renamed too; such callers do not, so that a likeness is always rooted in code that is known. */
FdSurroundings *fd_surroundings_new (const FdSideGraph graphs[FD_N_SIDES], const FdIdMap *families);
void fd_surroundings_free (FdSurroundings *self);

FdLikeness fd_surroundings_compare (const FdSurroundings *self, FdId before, FdId after);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSurroundings, fd_surroundings_free)
