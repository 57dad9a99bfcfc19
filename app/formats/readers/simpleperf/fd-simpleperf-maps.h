#pragma once

#include "formats/readers/simpleperf/fd-simpleperf-code.h"

/* An address space. */
typedef struct FdSimpleperfMaps FdSimpleperfMaps;

FdSimpleperfMaps *fd_simpleperf_maps_new (void);

/* A copy, which shares most of its memory with the parent. */
FdSimpleperfMaps *fd_simpleperf_maps_fork (FdSimpleperfMaps *parent);
void fd_simpleperf_maps_free (FdSimpleperfMaps *self);

/* The new map cuts away what it overlaps. */
void fd_simpleperf_maps_add (FdSimpleperfMaps *self, const FdSimpleperfMap *map);

/* NULL if no map holds the address. The result lasts until the next call. */
const FdSimpleperfMap *fd_simpleperf_maps_find (FdSimpleperfMaps *self, guint64 address);
