#pragma once

#include "model/fd-profile.h"

/* The parts of a name that differ between builds or runs. */
typedef enum {
  FD_NAME_NOISE,    /* Tells nothing apart: a clone's suffix, a hash, a JIT tier, a library's version. */
  FD_NAME_ORDINALS, /* Tells the lambdas of one function apart, but shifts when the source is edited. */
  FD_NAME_COUNTERS, /* May count frames or requests in a slice's title. */
} FdNamePart;

/* The name without those parts; NULL if it has none. */
char *fd_name_without (const char *name, FdFunctionKind kind, FdNamePart part);
