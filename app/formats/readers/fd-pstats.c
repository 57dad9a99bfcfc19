/* Python's cProfile: a call graph, as one dictionary in the encoding of the marshal module.
 *
 *   {(file, line, name): (primitive calls, calls, own time, total time, callers)}
 *   callers = {(file, line, name): (calls, primitive calls, own time, total time)}, or only the calls
 */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/readers/callgrind/fd-cost-graph.h"
#include "formats/readers/callgrind/fd-estimated-tree.h"

#include <glib/gi18n.h>
#include <math.h>

#define IS_SHARED 0x80
#define BITS_IN_A_DIGIT 15
#define DEEPEST 6

/* The objects of the file. */

typedef struct {
  char
      type; /* '{', '(', 'u' or 'g' for all dictionaries, sequences, texts and numbers; 0 while unfinished. */
  double number;
  FdSpan text;
  guint first_item, n_items; /* A dictionary's are its keys and values in turn. */
} Object;

typedef struct {
  FdSpan rest;
  GArray *objects;
  GArray *items;    /* Ids of objects, those of one container together. */
  GArray *shared;   /* The ids that 'r' refers to. */
  GArray *interned; /* And those that Python 2's 'R' does. */
  gboolean is_cut_short;
  char refused_type;
} Decoder;

static const Object nothing = { 0 };

static Object *
get_object (const Decoder *self, FdId id)
{
  return &g_array_index (self->objects, Object, id);
}

static const Object *
get_item (const Decoder *self, const Object *container, guint index)
{
  return index < container->n_items
             ? get_object (self, g_array_index (self->items, FdId, container->first_item + index))
             : &nothing;
}

static FdSpan
take (Decoder *self, guint64 size)
{
  FdSpan bytes = fd_bytes_part (self->rest, 0, size);

  self->is_cut_short |= bytes.length < size;
  self->rest = fd_span_skip (self->rest, bytes.length);
  return bytes;
}

static guint64
take_number (Decoder *self, gsize size)
{
  return fd_bytes_number (take (self, size), 0, size);
}

static double
take_long (Decoder *self)
{
  gint64 n_digits = (gint32) take_number (self, 4);
  FdSpan digits = take (self, 2 * (guint64) ABS (n_digits));
  double number = 0;

  for (gsize at = digits.length / 2; at > 0; at--)
    number = ldexp (number, BITS_IN_A_DIGIT) + (double) fd_bytes_number (digits, 2 * (at - 1), 2);
  return n_digits < 0 ? -number : number;
}

/* A dictionary that many entries share would multiply the work. */
static FdId
take_reference (Decoder *self, const GArray *table)
{
  guint64 index = take_number (self, 4);
  const Object *object =
      index < table->len ? get_object (self, g_array_index (table, FdId, index)) : &nothing;

  if (object->type == 0 || (object->type == '{' && object->n_items > 0) || object->n_items > 4)
    return FD_NONE;
  return g_array_index (table, FdId, index);
}

static FdId decode (Decoder *self, guint depth);

/* A dictionary has no count, but an end mark. A file that was cut keeps its whole entries. */
static Object
take_container (Decoder *self, char type, guint64 count, guint depth) /* NOLINT(misc-no-recursion) */
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (FdId));

  while (type == '{' ? !fd_span_has_prefix (self->rest, "0") : items->len < count) {
    FdId item = decode (self, depth + 1);

    if (item == FD_NONE && !(depth == 0 && self->is_cut_short))
      return nothing;
    if (item == FD_NONE)
      break;
    g_array_append_val (items, item);
  }
  take (self, type == '{');
  g_array_append_vals (self->items, items->data, items->len);
  return (Object){ .type = type, .first_item = self->items->len - items->len, .n_items = items->len };
}

static Object
take_body (Decoder *self, char type, guint depth) /* NOLINT(misc-no-recursion) */
{
  Object number = { .type = 'g' };
  guint64 bits = 0;

  switch (type) {
  case '{':
    return take_container (self, '{', 0, depth);
  case '(':
  case '[':
  case ')':
    return take_container (self, '(', take_number (self, type == ')' ? 1 : 4), depth);
  case 'u':
  case 't':
  case 'a':
  case 'A':
  case 's':
  case 'z':
  case 'Z':
    return (Object){ .type = 'u',
                     .text = take (self, take_number (self, g_ascii_tolower (type) == 'z' ? 1 : 4)) };
  case 'i':
    return (Object){ .type = 'g', .number = (gint32) take_number (self, 4) };
  case 'I':
    return (Object){ .type = 'g', .number = (double) (gint64) take_number (self, 8) };
  case 'l':
    return (Object){ .type = 'g', .number = take_long (self) };
  case 'g':
    bits = take_number (self, 8);
    memcpy (&number.number, &bits, sizeof bits);
    return number;
  case 'f':
    return fd_span_to_double (take (self, take_number (self, 1)), &number.number) ? number : nothing;
  case 'N':
  case 'T':
  case 'F':
    return number;
  default:
    self->refused_type = type;
    return nothing;
  }
}

/* FD_NONE if it is damaged. A container takes its place among the shared objects before its items do. */
static FdId
decode (Decoder *self, guint depth) /* NOLINT(misc-no-recursion): no deeper than DEEPEST. */
{
  guint64 tag = take_number (self, 1);
  char type = (char) (tag & ~(guint64) IS_SHARED);
  FdId id = self->objects->len;

  if (type == 'r' || type == 'R')
    return take_reference (self, type == 'r' ? self->shared : self->interned);

  g_array_append_val (self->objects, nothing);
  if (tag & IS_SHARED)
    g_array_append_val (self->shared, id);
  if (type == 't')
    g_array_append_val (self->interned, id);

  Object object = depth < DEEPEST ? take_body (self, type, depth) : nothing;
  *get_object (self, id) = object;
  return object.type != 0 && (depth == 0 || !self->is_cut_short) ? id : FD_NONE;
}

/* The call graph. */

typedef struct {
  Decoder decoder;
  FdCallgrindCosts costs;
  FdIdMap context_of_function;
  FdIdMap location_of_key;
  gboolean has_bare_counts;
} Reader;

static double
get_number (const Reader *self, const Object *tuple, guint index)
{
  double number = get_item (&self->decoder, tuple, index)->number;

  return isfinite (number) ? fmax (number, 0) : 0;
}

static double
get_time (const Reader *self, const Object *tuple, guint index)
{
  return round (get_number (self, tuple, index) * FD_NS_PER_S);
}

static gboolean
is_key (const Reader *self, const Object *key)
{
  return key->n_items == 3 && get_item (&self->decoder, key, 2)->type == 'u';
}

/* Built-in functions have "~" or nothing for a file. */
static FdId
find_location (Reader *self, const Object *key)
{
  FdId location = fd_id_map_lookup (&self->location_of_key, key->first_item);
  FdSpan file = get_item (&self->decoder, key, 0)->text;
  FdFunctionInfo info = { .name = get_item (&self->decoder, key, 2)->text,
                          .file = file.length > 1 ? file : fd_span ("<built-in>"),
                          .kind = FD_FUNCTION_SCRIPT };

  if (location == FD_NONE) {
    location =
        fd_builder_frame (self->costs.builder, &info, (guint32) fmin (get_number (self, key, 1), G_MAXINT32));
    fd_id_map_insert (&self->location_of_key, key->first_item, location);
  }
  return location;
}

/* The row of the function's own cost. */
static FdCallgrindRow
find_row (Reader *self, const Object *key)
{
  FdId location = find_location (self, key);
  FdId function = fd_builder_peek (self->costs.builder)->locations[location].function;
  FdId id = fd_id_map_lookup (&self->context_of_function, function);

  if (id == FD_NONE) {
    id = self->costs.contexts->len;
    fd_id_map_insert (&self->context_of_function, function, id);
    g_array_append_vals (self->costs.contexts,
                         &(FdCallgrindContext){ .function = function, .name = id, .namesake = id }, 1);
  }
  return (FdCallgrindRow){ .context = id, .callee = FD_NONE, .location = location };
}

static void
add_entry (Reader *self, const Object *key, const Object *figures)
{
  const Object *callers = get_item (&self->decoder, figures, 4);
  FdCallgrindRow own = find_row (self, key);

  fd_callgrind_context (&self->costs, own.context)->inclusive += get_time (self, figures, 3);
  fd_callgrind_costs_add (&self->costs, &own, (double[]){ get_time (self, figures, 2) });
  for (guint i = 0; callers->type == '{' && i < callers->n_items; i += 2) {
    const Object *edge = get_item (&self->decoder, callers, i + 1);

    if (!is_key (self, get_item (&self->decoder, callers, i)))
      continue;

    FdCallgrindRow call = find_row (self, get_item (&self->decoder, callers, i));
    call.callee = own.context;
    call.calls = edge->type == 'g' ? (isfinite (edge->number) ? fmax (edge->number, 0) : 0)
                                   : get_number (self, edge, 0);
    self->has_bare_counts |= edge->type == 'g';
    fd_callgrind_costs_add (&self->costs, &call, (double[]){ get_time (self, edge, 3) });
  }
}

/* The pure Python profiler gives calls no times, so a function's total is shared by the calls from outside
 * its circle. */
static void
share_totals (const FdCallgrindCosts *costs)
{
  g_autoptr (FdCostGraph) graph = fd_cost_graph_new (costs, FD_VERTEX_PER_CONTEXT);
  g_autofree double *calls = g_new0 (double, costs->contexts->len);

  for (guint pass = 0; pass < 2; pass++) {
    for (guint i = 0; i < costs->rows->len; i++) {
      const FdCallgrindRow *row = fd_callgrind_row (costs, i);

      if (row->callee == FD_NONE || row->calls == 0)
        continue;
      if (pass == 0 && graph->unit[row->callee] != graph->unit[row->context])
        calls[row->callee] += row->calls;
      else if (pass == 1)
        *fd_callgrind_values (costs, i) =
            fd_callgrind_context (costs, row->callee)->inclusive *
            (graph->unit[row->callee] != graph->unit[row->context] ? row->calls / calls[row->callee] : 1);
    }
  }
}

static gboolean
read_graph (Reader *self, FdInput *input, GError **error)
{
  Decoder *decoder = &self->decoder;
  FdId top = decode (decoder, 0);

  if (decoder->refused_type == 'c')
    return fd_fail (error, FD_ERROR_FORMAT,
                    _ ("“python -m profile” wrote code into it; use “python -m cProfile”"));
  if (top == FD_NONE)
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the profile is damaged"));
  if (decoder->is_cut_short)
    fd_input_mark_cut_short (input);

  for (guint i = 0;
       i + 1 < get_object (decoder, top)->n_items && !fd_builder_has_failed (self->costs.builder); i += 2)
    if (is_key (self, get_item (decoder, get_object (decoder, top), i)))
      add_entry (self, get_item (decoder, get_object (decoder, top), i),
                 get_item (decoder, get_object (decoder, top), i + 1));
  if (self->has_bare_counts)
    share_totals (&self->costs);
  fd_add_exact_costs (&self->costs);
  fd_add_estimated_tree (&self->costs, FD_NONE);
  return TRUE;
}

static gboolean
read_pstats (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (GArray) objects = g_array_new (FALSE, FALSE, sizeof (Object));
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (FdId));
  g_autoptr (GArray) shared = g_array_new (FALSE, FALSE, sizeof (FdId));
  g_autoptr (GArray) interned = g_array_new (FALSE, FALSE, sizeof (FdId));
  Reader self = { .decoder = { fd_input_take_rest (input), objects, items, shared, interned, FALSE, 0 } };

  fd_builder_metric (builder, fd_span ("time"), FD_UNIT_NS, FD_MEASURE_TIMED);
  fd_callgrind_costs_init (&self.costs, builder);
  self.costs.n_metrics = 1;

  gboolean succeeded = read_graph (&self, input, error);
  fd_callgrind_costs_clear (&self.costs);
  fd_id_map_clear (&self.context_of_function);
  fd_id_map_clear (&self.location_of_key);
  return succeeded;
}

/* A dictionary whose first key is a tuple of three that begins with a text. */
static gboolean
probe_pstats (FdSpan head)
{
  static const char TEXT_TYPES[] = { 'u', 't', 'a', 'A', 's', 'z', 'Z' };
  guint64 types = fd_bytes_take_number (&head, 2) & 0x7f7f;
  gboolean is_short = types == ('{' | ')' << 8);

  return (is_short || types == ('{' | '(' << 8)) && fd_bytes_take_number (&head, is_short ? 1 : 4) == 3 &&
         memchr (TEXT_TYPES, (int) (fd_bytes_number (head, 0, 1) & 0x7f), sizeof TEXT_TYPES);
}

const FdReader fd_pstats_reader = {
  .id = "pstats",
  .name = N_ ("Python cProfile"),
  .version = 1,
  .probe = probe_pstats,
  .read = read_pstats,
};
