#pragma once

#include "model/fd-profile.h"

/* The parts of a name that differ between builds or runs. */
typedef enum {
  FD_NAME_LINE,       /* The line that was running. */
  FD_NAME_GENERATED,  /* The number, address or hash of a class that the JVM or a framework made. */
  FD_NAME_NOISE,      /* Tells nothing apart: a clone's suffix, a hash, a JIT tier, a library's version. */
  FD_NAME_PARAMETERS, /* Tell overloads apart, but some symbolizers leave them out. */
  FD_NAME_SCOPE,      /* With the parameters. GCC leaves both out where it inlines a static C++ function. */
  FD_NAME_PLACE,    /* A script's folder or a namespace's version, which may also tell two functions apart. */
  FD_NAME_ORDINALS, /* Tells the lambdas of one function apart, but shifts when the source is edited. */
  FD_NAME_COUNTERS, /* May count frames or requests in a slice's title. */
} FdNamePart;

/* The name without those parts; NULL if it has none. */
char *fd_name_without (const char *name, FdFunctionKind kind, FdNamePart part);

/* Of the name without its namespace, class, parameters and file; 0 if nothing is left. */
guint64 fd_hash_own_name (const char *name);
