#pragma once

#include "formats/input/fd-input.h"

/* The mapping.txt that ProGuard and R8 write when they shorten Java and Kotlin names. */

gboolean fd_r8_mapping_probe (FdSpan head);

/* From the short names of classes, and "CLASS METHOD" for methods, to the real ones. */
GHashTable *fd_r8_mapping_new (void);
GHashTable *fd_r8_mapping_read (FdInput *input);

void fd_r8_mapping_add_class (GHashTable *mapping, FdSpan short_class, FdSpan real_class);

/* Of a class that was added before. `real_name` has a class of its own if the method was moved. */
void fd_r8_mapping_add_method (GHashTable *mapping, FdSpan short_class, FdSpan short_name, FdSpan real_name);

/* The real spelling of a frame such as "a.b.c" or "void a.b.c(int)", or NULL if it has no other. */
char *fd_r8_mapping_restore (GHashTable *mapping, const char *frame);
