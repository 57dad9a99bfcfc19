/* The names, widths and meanings of these columns are part of the stored format, and never change. */

#include "store/fd-profile-columns.h"

G_STATIC_ASSERT (sizeof (FdFunctionKind) == 4 && sizeof (gboolean) == 4);
G_STATIC_ASSERT (FD_FUNCTION_KERNEL == 1 && FD_FUNCTION_MANAGED == 2 && FD_FUNCTION_SCRIPT == 3 &&
                 FD_FUNCTION_UNNAMED == 4 && FD_FUNCTION_LABEL == 5);

enum {
  OPTIONAL,
  REQUIRED,
};

/* These use the function's `self`. */
#define COLUMN(name, rows, count, offset, width, need)                                                       \
  {                                                                                                          \
    name, (gpointer *) &(rows), count, sizeof *(rows), offset, width, need                                   \
  }
#define FIELD(table, field, width, need)                                                                     \
  COLUMN (#table "." #field, self->table, self->n_##table, offsetof (__typeof__ (*self->table), field),      \
          width, need)
#define ARRAY(name, rows, count, need) COLUMN (name, rows, count, 0, sizeof *(rows), need)

static void
add_columns (GArray *list, const FdColumn *columns, gsize n_columns)
{
  for (gsize i = 0; i < n_columns; i++)
    if (columns[i].n_rows > 0)
      g_array_append_vals (list, &columns[i], 1);
}

static void
add_metric (GArray *list, FdProfile *self, FdId metric)
{
  FdColumn columns[] = {
    ARRAY ("", self->metrics[metric].weights, self->samples.n, REQUIRED),
    ARRAY ("", self->metrics[metric].costs, self->n_costs, REQUIRED),
  };

  g_snprintf (columns[0].name, sizeof columns[0].name, "samples.value-%u", metric);
  g_snprintf (columns[1].name, sizeof columns[1].name, "costs.value-%u", metric);
  add_columns (list, columns, G_N_ELEMENTS (columns));
}

GArray *
fd_profile_list_columns (FdProfile *self)
{
  const FdColumn columns[] = {
    ARRAY ("stacks.location", self->stacks.location, self->stacks.n, REQUIRED),
    ARRAY ("stacks.distance", self->stacks.parent, self->stacks.n, REQUIRED),

    FIELD (functions, name, FD_COLUMN_TEXT, REQUIRED),
    FIELD (functions, mangled, FD_COLUMN_TEXT, OPTIONAL),
    FIELD (functions, library, FD_COLUMN_TEXT, OPTIONAL),
    FIELD (functions, file, FD_COLUMN_TEXT, OPTIONAL),
    FIELD (functions, kind, 4, OPTIONAL),

    FIELD (mappings, path, FD_COLUMN_TEXT, REQUIRED),
    FIELD (mappings, build_id, FD_COLUMN_TEXT, OPTIONAL),
    FIELD (mappings, start, 8, OPTIONAL),
    FIELD (mappings, end, 8, OPTIONAL),
    FIELD (mappings, offset, 8, OPTIONAL),

    FIELD (locations, function, 4, REQUIRED),
    FIELD (locations, mapping, 4, REQUIRED),
    FIELD (locations, address, 8, OPTIONAL),
    FIELD (locations, line, 4, OPTIONAL),
    FIELD (locations, inlined, 4, OPTIONAL),

    FIELD (threads, tid, 8, REQUIRED),
    FIELD (threads, pid, 8, OPTIONAL),
    FIELD (threads, name, FD_COLUMN_TEXT, OPTIONAL),
    FIELD (threads, process, FD_COLUMN_TEXT, OPTIONAL),

    FIELD (costs, location, 4, REQUIRED),
    FIELD (costs, callee, 4, REQUIRED),
    FIELD (costs, calls, 8, OPTIONAL),
    FIELD (costs, nested, 4, OPTIONAL),

    ARRAY ("samples.stack", self->samples.stack, self->samples.n, REQUIRED),
    ARRAY ("samples.thread", self->samples.thread, self->samples.n, REQUIRED),
    ARRAY ("samples.time", self->samples.time, self->samples.n, OPTIONAL),
    ARRAY ("samples.duration", self->samples.duration, self->samples.n, OPTIONAL),
  };
  GArray *list = g_array_new (FALSE, FALSE, sizeof (FdColumn));

  add_columns (list, columns, G_N_ELEMENTS (columns));
  for (FdId metric = 0; metric < self->n_metrics; metric++)
    add_metric (list, self, metric);
  return list;
}

void
fd_flip_parents (FdId *parents, guint n_stacks)
{
  for (FdId i = 1; i < n_stacks; i++)
    parents[i] = i - parents[i];
}
