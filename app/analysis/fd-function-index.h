#pragma once

#include "model/fd-profile.h"

/* The functions of all runs under one set of ids.
 *
 * Functions of one name are one function, whatever their library: paths differ between builds, formats
 * differ in whether they have them, and one Java method can run from three files. Only script functions
 * and bare addresses need their file or library to tell them apart. */
typedef struct {
  GArray *functions; /* FdFunction, whose strings belong to the profiles or to `strings`. */
  FdIdMap ids;
  GStringChunk *strings;
} FdFunctionIndex;

FdFunctionIndex *fd_function_index_new (void);
void fd_function_index_free (FdFunctionIndex *self);

/* The function's profile must outlive the index. */
FdId fd_function_index_add (FdFunctionIndex *self, const FdFunction *function);

/* A frame of our own making, such as a thread's name. */
FdId fd_function_index_add_label (FdFunctionIndex *self, const char *name);

static inline guint
fd_function_index_size (const FdFunctionIndex *self)
{
  return self->functions->len;
}

static inline const FdFunction *
fd_function_index_get (const FdFunctionIndex *self, FdId id)
{
  return &g_array_index (self->functions, FdFunction, id);
}

/* Each function's place in the order of names. */
guint *fd_function_index_rank (const FdFunctionIndex *self);
