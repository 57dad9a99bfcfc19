#pragma once

#include "formats/readers/simpleperf/fd-simpleperf-code.h"

/* An address space is a GArray of FdSimpleperfMap, in order and without overlaps. */

/* The new map cuts away what it overlaps. */
void fd_simpleperf_maps_add (GArray *maps, const FdSimpleperfMap *map);

/* NULL if no map holds the address. */
const FdSimpleperfMap *fd_simpleperf_maps_find (GArray *maps, guint64 address);
