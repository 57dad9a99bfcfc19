/* Gives the functions of all runs one set of ids. */

#include "analysis/tree/fd-function-index.h"

#include "base/fd-span.h"

FdFunctionIndex *
fd_function_index_new (void)
{
  FdFunctionIndex *self = g_atomic_rc_box_new0 (FdFunctionIndex);

  self->functions = g_array_new (FALSE, FALSE, sizeof (FdFunction));
  self->qualifiers = g_ptr_array_new ();
  self->strings = g_string_chunk_new (1024);
  return self;
}

static void
clear (gpointer data)
{
  FdFunctionIndex *self = data;

  g_array_unref (self->functions);
  g_ptr_array_unref (self->qualifiers);
  fd_id_map_clear (&self->ids);
  g_string_chunk_free (self->strings);
}

void
fd_function_index_unref (FdFunctionIndex *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static const char *
qualifier_of (const FdFunction *function)
{
  if (function->kind == FD_FUNCTION_SCRIPT)
    return fd_path_tail (function->file);
  if (function->kind == FD_FUNCTION_UNNAMED && function->name[0] != '[')
    return fd_path_tail (function->library);
  return "";
}

/* An inlined copy, for one, may not say which library it is in. */
static void
fill_gaps (FdFunction *known, const FdFunction *other)
{
  if (*known->library == '\0' && *other->library != '\0') {
    known->library = other->library;
    known->kind = other->kind;
  }
  if (*known->file == '\0')
    known->file = other->file;
  if (*known->mangled == '\0')
    known->mangled = other->mangled;
}

guint64
fd_function_key (const char *name, const char *qualifier)
{
  return fd_span_hash (fd_span (name), fd_span_hash (fd_span (qualifier), 0));
}

gboolean
fd_function_index_has (const FdFunctionIndex *self, const char *name, const char *qualifier)
{
  return fd_id_map_lookup (&self->ids, fd_function_key (name, qualifier)) != FD_NONE;
}

FdId
fd_function_index_add_qualified (FdFunctionIndex *self, const FdFunction *function, const char *qualifier)
{
  guint64 key = fd_function_key (function->name, qualifier);
  FdId id = fd_id_map_lookup (&self->ids, key);

  if (id != FD_NONE) {
    fill_gaps (&g_array_index (self->functions, FdFunction, id), function);
    return id;
  }
  fd_id_map_insert (&self->ids, key, self->functions->len);
  g_array_append_vals (self->functions, function, 1);
  g_ptr_array_add (self->qualifiers, (gpointer) qualifier);
  return self->functions->len - 1;
}

FdId
fd_function_index_add (FdFunctionIndex *self, const FdFunction *function)
{
  return fd_function_index_add_qualified (self, function, qualifier_of (function));
}

FdId
fd_function_index_add_variant (FdFunctionIndex *self, FdId id, const char *name, const char *qualifier)
{
  FdFunction variant = *fd_function_index_get (self, id);

  variant.name = g_string_chunk_insert_const (self->strings, name);
  return fd_function_index_add_qualified (self, &variant,
                                          g_string_chunk_insert_const (self->strings, qualifier));
}

FdId
fd_function_index_add_label (FdFunctionIndex *self, const char *name)
{
  FdFunction label = { g_string_chunk_insert_const (self->strings, name), "", "", "", FD_FUNCTION_LABEL };

  return fd_function_index_add (self, &label);
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer index)
{
  const FdFunction *first = fd_function_index_get (index, *(const FdId *) a);
  const FdFunction *second = fd_function_index_get (index, *(const FdId *) b);
  int order = strcmp (first->name, second->name);

  return order != 0 ? order : strcmp (qualifier_of (first), qualifier_of (second));
}

guint *
fd_function_index_rank (const FdFunctionIndex *self)
{
  guint n = fd_function_index_size (self);
  g_autoptr (GArray) order = g_array_sized_new (FALSE, FALSE, sizeof (FdId), n);
  guint *rank = g_new (guint, n);

  for (FdId id = 0; id < n; id++)
    g_array_append_val (order, id);
  g_array_sort_with_data (order, compare_names, (gpointer) self);
  for (guint i = 0; i < n; i++)
    rank[g_array_index (order, FdId, i)] = i;
  return rank;
}
