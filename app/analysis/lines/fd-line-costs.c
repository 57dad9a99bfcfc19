/* Adds up the costs of a function by source line. */

#include "analysis/lines/fd-line-costs.h"

#include "model/fd-function-traits.h"

#include <math.h>

/* Collects one function's costs from one run after another. */
typedef struct {
  const FdAnalysis *analysis;
  FdId function;
  GPtrArray *files;
  GHashTable *files_by_name;

  const FdTreeRun *run;
  const FdSampleFilter *filter;
} Collector;

/* A stack that ends in the function. Those of a run form a tree of their own, with parents first. */
typedef struct {
  FdId location;
  FdId parent;
  guint size; /* Of its subtree. */
  double self;
  double total;
} Activation;

gboolean
fd_analysis_has_lines (const FdAnalysis *analysis)
{
  for (guint r = 0; r < analysis->tree->shape->runs->len; r++) {
    const FdProfile *profile = fd_tree_shape_get_run (analysis->tree->shape, r)->profile;

    for (FdId i = 0; i < profile->n_locations; i++)
      if (profile->locations[i].line > 0 && *profile->functions[profile->locations[i].function].file)
        return TRUE;
  }
  return FALSE;
}

gboolean
fd_line_costs_ignore_transforms (const FdAnalysis *analysis)
{
  gboolean has_call_graph = FALSE;

  for (guint r = 0; r < analysis->tree->shape->runs->len; r++)
    has_call_graph |= fd_tree_shape_get_run (analysis->tree->shape, r)->profile->n_costs > 0;
  return has_call_graph && analysis->query->transforms->len > 0;
}

static void
file_costs_free (gpointer data)
{
  g_array_unref (((FdFileCosts *) data)->lines);
  g_free (data);
}

static FdFileCosts *
file_at (Collector *self, const char *path)
{
  const char *name = fd_path_tail (path);
  FdFileCosts *file = g_hash_table_lookup (self->files_by_name, name);

  if (file == NULL) {
    file = g_new (FdFileCosts, 1);
    *file = (FdFileCosts){ .name = name, .lines = g_array_new (FALSE, FALSE, sizeof (FdLineCost)) };
    g_ptr_array_add (self->files, file);
    g_hash_table_insert (self->files_by_name, (gpointer) name, file);
  }
  file->paths[self->run->side] = path;
  return file;
}

static void
add_cost (Collector *self, FdId location_id, double own, double total)
{
  const FdLocation *location = &self->run->profile->locations[location_id];
  const char *path = self->run->profile->functions[location->function].file;
  FdSide side = self->run->side;
  FdLineCost line = { .number = location->line };

  if (location->line == 0 || *path == '\0' || (own == 0 && total == 0))
    return;

  double share = self->analysis->tree->choices[self->filter - self->analysis->tree->filters].share;
  line.self[side] = own * share;
  line.total[side] = total * share;
  g_array_append_val (file_at (self, path)->lines, line);
}

/* A deeper activation's own cost belongs to its line too, but its calls are counted where the recursion
 * began. */
static void
add_exact_costs (Collector *self)
{
  const FdProfile *profile = self->run->profile;

  for (guint i = 0; i < profile->n_costs; i++) {
    const FdCost *cost = &profile->costs[i];
    double value = self->filter->metric->costs[i];
    gboolean is_own = cost->callee == FD_NONE;

    if (self->run->functions[profile->locations[cost->location].function] == self->function)
      add_cost (self, cost->location, is_own ? value : 0, is_own || !cost->nested ? value : 0);
  }
}

enum {
  PASSES_FUNCTION = 1 << 0,
  ENDS_IN_FUNCTION = 1 << 1,
};

/* What the samples of each node are to the function, once the query's transforms have had their way. */
static guint8 *
classify_nodes (const FdTreeShape *shape, FdId function)
{
  guint8 *classes = g_new0 (guint8, shape->n_nodes);

  for (FdId node = 1; node < shape->n_nodes; node++) {
    FdId parent = shape->parent[node];

    classes[node] = shape->is_bottom_up ? classes[parent] : classes[parent] & PASSES_FUNCTION;
    if (shape->function[node] == function)
      classes[node] |= shape->is_bottom_up && fd_tree_shape_is_frame (shape, parent)
                           ? PASSES_FUNCTION
                           : PASSES_FUNCTION | ENDS_IN_FUNCTION;
  }
  return classes;
}

/* The first stands for the stacks without the function. Samples are given to their innermost one only. */
static GArray *
list_activations (const Collector *self, const guint8 *classes)
{
  const FdProfile *profile = self->run->profile;
  GArray *activations = g_array_new (FALSE, TRUE, sizeof (Activation));
  g_autofree FdId *innermost = g_new0 (FdId, profile->stacks.n);

  g_array_set_size (activations, 1);
  for (FdId stack = 1; stack < profile->stacks.n; stack++) {
    innermost[stack] = innermost[profile->stacks.parent[stack]];
    if (fd_tree_run_function_of_stack (self->run, stack) == self->function) {
      Activation activation = { .location = profile->stacks.location[stack],
                                .parent = innermost[stack],
                                .size = 1 };

      innermost[stack] = activations->len;
      g_array_append_val (activations, activation);
    }
  }

  for (FdId i = 0; i < profile->samples.n; i++) {
    guint8 class = self->run->nodes[i] != FD_NONE ? classes[self->run->nodes[i]] : 0;
    double weight = class != 0 ? fd_sample_filter_weigh (self->filter, i) : 0;
    Activation *activation = &g_array_index (activations, Activation, innermost[profile->samples.stack[i]]);

    activation->total += weight;
    activation->self += class & ENDS_IN_FUNCTION ? weight : 0;
  }
  return activations;
}

/* Adds each total to its callers', and returns the activations in depth-first order. */
static FdId *
add_up (Activation *all, guint n)
{
  g_autofree guint *next_place = g_new0 (guint, n);
  FdId *order = g_new0 (FdId, n);

  for (FdId id = n - 1; id > 0; id--) {
    all[all[id].parent].total += all[id].total;
    all[all[id].parent].size += all[id].size;
  }
  next_place[0] = 1;
  for (FdId id = 1; id < n; id++) {
    guint place = next_place[all[id].parent];

    next_place[all[id].parent] += all[id].size;
    next_place[id] = place + 1;
    order[place] = id;
  }
  return order;
}

static void
add_samples (Collector *self, const guint8 *classes)
{
  g_autoptr (GArray) activations = list_activations (self, classes);
  g_autofree FdId *order = add_up (&g_array_index (activations, Activation, 0), activations->len);
  g_auto (FdIdMap) counted_until = { 0 };

  for (guint place = 1; place < activations->len; place++) {
    const Activation *activation = &g_array_index (activations, Activation, order[place]);
    const FdLocation *location = &self->run->profile->locations[activation->location];
    guint64 line = fd_id_pair (location->function, location->line);
    FdId end = fd_id_map_lookup (&counted_until, line);
    gboolean is_outermost = end == FD_NONE || place >= end;

    if (is_outermost)
      fd_id_map_insert (&counted_until, line, place + activation->size);
    add_cost (self, activation->location, activation->self, is_outermost ? activation->total : 0);
  }
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  guint32 first = ((const FdLineCost *) a)->number;
  guint32 second = ((const FdLineCost *) b)->number;

  return (first > second) - (first < second);
}

void
fd_line_costs_merge (GArray *lines)
{
  guint n_kept = 0;

  g_array_sort (lines, compare_numbers);
  for (guint i = 0; i < lines->len; i++) {
    const FdLineCost *line = fd_line_costs_get (lines, i);
    FdLineCost *last = n_kept > 0 ? fd_line_costs_get (lines, n_kept - 1) : NULL;

    if (!fd_line_has_cost (line))
      continue;
    if (last == NULL || last->number != line->number) {
      *fd_line_costs_get (lines, n_kept++) = *line;
      continue;
    }
    for (FdSide side = 0; side < FD_N_SIDES; side++) {
      last->self[side] += line->self[side];
      last->total[side] += line->total[side];
    }
  }
  g_array_set_size (lines, n_kept);
}

static double
size_of (const FdFileCosts *file)
{
  double size = 0;

  for (guint i = 0; i < file->lines->len; i++)
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      size += fabs (fd_line_costs_get (file->lines, i)->total[side]);
  return size;
}

static gboolean
is_system (const FdFileCosts *file)
{
  return fd_file_is_system (file->paths[file->paths[FD_AFTER] ? FD_AFTER : FD_BEFORE]);
}

/* The file that a trace gives for the function is no guide: it is that of whichever line was seen first. */
static int
compare_files (gconstpointer a, gconstpointer b)
{
  const FdFileCosts *first = *(FdFileCosts *const *) a;
  const FdFileCosts *second = *(FdFileCosts *const *) b;
  double order = size_of (second) - size_of (first);

  if (is_system (first) != is_system (second))
    return is_system (first) ? 1 : -1;
  return (order > 0) - (order < 0);
}

GPtrArray *
fd_list_line_costs (const FdAnalysis *analysis, FdId function)
{
  const FdTreeShape *shape = analysis->tree->shape;
  g_autoptr (GHashTable) files_by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree guint8 *classes = classify_nodes (shape, function);
  Collector self = { analysis,      function, g_ptr_array_new_with_free_func (file_costs_free),
                     files_by_name, NULL,     NULL };

  for (guint r = 0; r < shape->runs->len; r++) {
    self.run = fd_tree_shape_get_run (shape, r);
    self.filter = &analysis->tree->filters[r];
    if (self.run->profile->n_costs > 0)
      add_exact_costs (&self);
    else
      add_samples (&self, classes);
  }
  for (guint i = 0; i < self.files->len; i++)
    fd_line_costs_merge (((FdFileCosts *) g_ptr_array_index (self.files, i))->lines);
  g_ptr_array_sort (self.files, compare_files);
  return self.files;
}
