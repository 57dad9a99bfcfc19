#pragma once

#include "model/fd-profile.h"

/* The functions of all runs under one set of ids.
 *
 * Functions of one name are one function, whatever their library: paths differ between builds, formats
 * differ in whether they have them, and one Java method can run from three files. Only script functions
 * and bare addresses need their file or library to tell them apart. */
typedef struct {
  GArray *functions;     /* FdFunction, whose strings belong to the profiles or to `strings`. */
  GPtrArray *qualifiers; /* For each function, the file or library that tells it apart, or "". */
  FdIdMap ids;
  GStringChunk *strings;
} FdFunctionIndex;

FdFunctionIndex *fd_function_index_new (void);
void fd_function_index_unref (FdFunctionIndex *self);

/* The function's profile must outlive the index. */
FdId fd_function_index_add (FdFunctionIndex *self, const FdFunction *function);

/* The same, with a qualifier that lasts as long as the profile, in place of its file's name. */
FdId fd_function_index_add_qualified (FdFunctionIndex *self, const FdFunction *function,
                                      const char *qualifier);

/* A frame of our own making, such as a thread's name. */
FdId fd_function_index_add_label (FdFunctionIndex *self, const char *name);

/* The function `id` under another name and qualifier. If that is there already, its id. */
FdId fd_function_index_add_variant (FdFunctionIndex *self, FdId id, const char *name, const char *qualifier);

/* Functions with the same key are one in the index. */
guint64 fd_function_key (const char *name, const char *qualifier);

gboolean fd_function_index_has (const FdFunctionIndex *self, const char *name, const char *qualifier);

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

static inline const char *
fd_function_index_get_name (const FdFunctionIndex *self, FdId id)
{
  return fd_function_index_get (self, id)->name;
}

static inline const char *
fd_function_index_get_qualifier (const FdFunctionIndex *self, FdId id)
{
  return g_ptr_array_index (self->qualifiers, id);
}

/* Each function's place in the order of names. */
guint *fd_function_index_rank (const FdFunctionIndex *self);
