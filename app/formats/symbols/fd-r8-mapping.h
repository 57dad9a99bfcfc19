#pragma once

#include "formats/input/fd-input.h"

/* The mapping.txt that ProGuard and R8 write when they shorten Java and Kotlin names. */

gboolean fd_r8_mapping_probe (FdSpan head);

/* From the short names of classes, and "CLASS METHOD" for methods, to the real ones. */
GHashTable *fd_r8_mapping_read (FdInput *input);

/* The real spelling of a frame such as "a.b.c" or "void a.b.c(int)", or NULL if it has no other. */
char *fd_r8_mapping_restore (GHashTable *mapping, const char *frame);
