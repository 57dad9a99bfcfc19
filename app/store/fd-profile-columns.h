#pragma once

#include "model/fd-profile.h"
#include "store/fd-column.h"

/* The FdColumn of every field of the tables that have rows, which point into `self`. A table's first
 * column is a required one. */
GArray *fd_profile_list_columns (FdProfile *self);

/* Most stacks directly follow their parents, so the distances between them compress to almost nothing.
 * This turns parents into distances, and distances into parents. */
void fd_flip_parents (FdId *parents, guint n_stacks);
