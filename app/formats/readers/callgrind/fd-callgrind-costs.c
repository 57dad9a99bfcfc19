/* Adds up the costs of a Callgrind file by function, line and callee. */

#include "formats/readers/callgrind/fd-callgrind-costs.h"

#include "model/fd-function-traits.h"

void
fd_callgrind_costs_init (FdCallgrindCosts *self, FdBuilder *builder)
{
  *self = (FdCallgrindCosts){
    .builder = builder,
    .contexts = g_array_new (FALSE, FALSE, sizeof (FdCallgrindContext)),
    .rows = g_array_new (FALSE, FALSE, sizeof (FdCallgrindRow)),
    .values = g_array_new (FALSE, TRUE, sizeof (double)),
  };
}

void
fd_callgrind_costs_clear (FdCallgrindCosts *self)
{
  g_array_unref (self->contexts);
  g_array_unref (self->rows);
  g_array_unref (self->values);
  fd_id_map_clear (&self->contexts_by_key);
  fd_id_map_clear (&self->contexts_by_name);
  fd_id_map_clear (&self->namesakes);
  fd_id_map_clear (&self->rows_by_key);
}

/* The id that `key` has, which is `id` if the key is new. */
static FdId
claim (FdIdMap *map, guint64 key, FdId id)
{
  FdId first = fd_id_map_lookup (map, key);

  if (first != FD_NONE)
    return first;
  fd_id_map_insert (map, key, id);
  return id;
}

static FdSpan
unless_unknown (FdSpan path)
{
  return fd_span_is (path, "???") ? FD_NO_SPAN : path;
}

static FdFunctionKind
kind_of (FdSpan name, FdSpan file)
{
  gboolean is_unnamed = fd_span_has_prefix (name, "0x") || fd_span_is (name, "???");

  return fd_file_kind (file, is_unnamed ? FD_FUNCTION_UNNAMED : FD_FUNCTION_NATIVE);
}

/* Valgrind appends a level and callers, as in "walk'2'parse'main". Rust's lifetimes have apostrophes too,
 * but only where no name can end. */
static FdSpan
take_suffixes (FdSpan *name)
{
  for (gsize i = 1; i + 1 < name->length; i++) {
    if (name->data[i] == '\'' &&
        (g_ascii_isdigit (name->data[i + 1]) || !strchr ("<&( ", name->data[i - 1]))) {
      FdSpan suffixes = fd_span_skip (*name, i + 1);

      name->length = i;
      return suffixes;
    }
  }
  return FD_NO_SPAN;
}

/* Takes a level of recursion off the front, if there is one. */
static gboolean
take_level (FdSpan *suffixes)
{
  FdSpan rest = *suffixes;
  guint64 level = 0;

  if (!fd_span_to_unsigned (fd_span_take_until (&rest, '\''), 10, &level))
    return FALSE;
  *suffixes = rest;
  return TRUE;
}

static gboolean
is_among (FdSpan name, FdSpan callers)
{
  while (callers.length > 0) {
    FdSpan caller = callers;

    callers = take_suffixes (&caller);
    if (caller.length == name.length && memcmp (caller.data, name.data, name.length) == 0)
      return TRUE;
  }
  return FALSE;
}

/* Views tell functions apart by name, and by more only where a name alone says too little. */
static guint64
namesake_key (const FdFunctionInfo *info, gboolean is_deeper)
{
  guint64 key = fd_span_hash (info->name, is_deeper != FALSE);

  if (info->kind == FD_FUNCTION_NATIVE)
    return key;
  return fd_span_hash (info->kind == FD_FUNCTION_SCRIPT ? info->file : info->library, key);
}

FdId
fd_callgrind_costs_context (FdCallgrindCosts *self, FdSpan object, FdSpan file, FdSpan name)
{
  guint64 name_key = fd_span_hash (name, 0);
  FdId id = claim (&self->contexts_by_key, fd_span_hash (object, fd_span_hash (file, name_key)),
                   self->contexts->len);

  if (id < self->contexts->len)
    return id;

  FdFunctionInfo info = { .name = name,
                          .library = unless_unknown (object),
                          .file = unless_unknown (file),
                          .kind = kind_of (name, file) };
  FdSpan suffixes = info.kind == FD_FUNCTION_SCRIPT ? FD_NO_SPAN : take_suffixes (&info.name);
  gboolean is_deeper = take_level (&suffixes) || is_among (info.name, suffixes);
  FdCallgrindContext context = {
    .function = fd_builder_function (self->builder, &info),
    .name = claim (&self->contexts_by_name, name_key, id),
    .namesake = claim (&self->namesakes, namesake_key (&info, is_deeper), id),
    .is_deeper = is_deeper,
  };

  self->names_have_callers |= suffixes.length > 0;
  g_array_append_val (self->contexts, context);
  return id;
}

FdId
fd_callgrind_costs_function_in_file (FdCallgrindCosts *self, FdId context, FdSpan file)
{
  FdId id = fd_callgrind_context (self, context)->function;
  const FdFunction *function = &fd_builder_peek (self->builder)->functions[id];
  FdFunctionInfo info = { .name = fd_span (function->name),
                          .library = fd_span (function->library),
                          .file = unless_unknown (file),
                          .kind = function->kind };

  return function->kind == FD_FUNCTION_SCRIPT ? id : fd_builder_function (self->builder, &info);
}

void
fd_callgrind_costs_add (FdCallgrindCosts *self, const FdCallgrindRow *row, const double *values)
{
  const FdId key[] = { row->context, row->callee, row->location };
  FdId id = claim (&self->rows_by_key, fd_span_hash ((FdSpan){ (const char *) key, sizeof key }, 0),
                   self->rows->len);

  if (id == self->rows->len) {
    g_array_append_vals (self->rows, row, 1);
    g_array_append_vals (self->values, values, self->n_metrics);
    return;
  }
  fd_callgrind_row (self, id)->calls += row->calls;
  for (guint i = 0; i < self->n_metrics; i++)
    fd_callgrind_values (self, id)[i] += values[i];
}

void
fd_callgrind_costs_link_calls (FdCallgrindCosts *self)
{
  g_auto (FdIdMap) blocks = { 0 };

  for (FdId id = 0; id < self->contexts->len; id++)
    if (fd_callgrind_context (self, id)->has_block)
      claim (&blocks, fd_callgrind_context (self, id)->name, id);

  for (guint i = 0; i < self->rows->len; i++) {
    FdId *callee = &fd_callgrind_row (self, i)->callee;

    if (*callee != FD_NONE && !fd_callgrind_context (self, *callee)->has_block)
      *callee = claim (&blocks, fd_callgrind_context (self, *callee)->name, *callee);
  }
}
