/* The graph as a table: each frame is a row, which opens to show its callees. */

#include "ui/tables/fd-call-tree-page.h"

#include "ui/tables/fd-table.h"

#include <glib/gi18n.h>

/* A new tree opens along its first rows for as long as each has this much of its caller's value, */
#define LEAST_OPENED_SHARE 0.5
#define MOST_OPENED_LEVELS 40 /* but no further than this. */

typedef struct {
  FdId node;
  guint depth;
} Row;

struct _FdCallTreePage {
  FdPanel parent_instance;

  FdTable *table;
  FdAnalysis *analysis; /* That of the rows; NULL while the page is out of sight. */
  FdFunctionSorting sorting;
  GHashTable *open; /* Nodes. */
  GArray *rows;
  gboolean is_in_step; /* Set while the graph is made to follow the table. */
};

G_DEFINE_FINAL_TYPE (FdCallTreePage, fd_call_tree_page, FD_TYPE_PANEL)

static FdId
node_at (FdCallTreePage *self, guint position)
{
  return position < self->rows->len ? g_array_index (self->rows, Row, position).node : FD_NONE;
}

static gboolean
is_open (FdCallTreePage *self, FdId node)
{
  return g_hash_table_contains (self->open, GUINT_TO_POINTER (node));
}

static FdFunctionRow
read_node (const FdCallTree *tree, FdId node)
{
  FdFunctionRow values = { .function = tree->shape->function[node] };

  for (FdSide side = 0; side < tree->n_sides; side++) {
    values.self[side] = tree->self[side][node];
    values.total[side] = tree->total[side][node];
  }
  return values;
}

/* A range or a choice of threads can leave frames with nothing. */
static FdId
skip_empty (const FdCallTree *tree, FdId child, FdId parent)
{
  while (child < tree->shape->end[parent] && tree->total[FD_BEFORE][child] == 0 &&
         tree->total[tree->n_sides - 1][child] == 0)
    child = tree->shape->end[child];
  return child < tree->shape->end[parent] ? child : FD_NONE;
}

static gboolean
get_row (gpointer page, guint position, FdTableRow *row)
{
  FdCallTreePage *self = page;
  FdId node = node_at (self, position);

  if (node == FD_NONE)
    return FALSE;

  FdFold fold = is_open (self, node) ? FD_FOLD_OPEN : FD_FOLD_CLOSED;
  *row = (FdTableRow){ self->analysis, read_node (self->analysis->tree, node),
                       g_array_index (self->rows, Row, position).depth,
                       skip_empty (self->analysis->tree, node + 1, node) != FD_NONE ? fold : FD_FOLD_LEAF,
                       fd_analysis_role (self->analysis, node) <= FD_ROLE_UNPROVEN };
  return TRUE;
}

/* Changes go by their size, so that the path to what got faster is near the top too. */
static double
sorted_value (FdCallTreePage *self, FdId node)
{
  FdFunctionRow values = read_node (self->analysis->tree, node);

  return fabs (fd_value_column_read (self->sorting.column, self->analysis,
                                     fd_function_row_get_values (&values, self->sorting.column.quantity)));
}

/* The shape has siblings in the order of their names. */
static int
compare_backwards (gconstpointer a, gconstpointer b, gpointer page)
{
  FdCallTreePage *self = page;
  FdId first = ((const Row *) a)->node;
  FdId second = ((const Row *) b)->node;
  gboolean by_value = self->sorting.key == FD_SORT_BY_VALUE;
  double difference =
      by_value ? sorted_value (self, first) - sorted_value (self, second) : (double) first - second;

  return (self->sorting.ascending ? -1 : 1) * ((difference > 0) - (difference < 0));
}

/* The first of them comes last, since `pending` is a stack. */
static void
push_callees (FdCallTreePage *self, GArray *pending, FdId node, guint depth)
{
  const FdCallTree *tree = self->analysis->tree;
  g_autoptr (GArray) callees = g_array_new (FALSE, FALSE, sizeof (Row));

  for (FdId child = node + 1; (child = skip_empty (tree, child, node)) != FD_NONE;
       child = tree->shape->end[child])
    g_array_append_vals (callees, &(Row){ child, depth }, 1);
  g_array_sort_with_data (callees, compare_backwards, self);
  g_array_append_vals (pending, callees->data, callees->len);
}

static void
list_rows (FdCallTreePage *self)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Row));

  g_array_set_size (self->rows, 0);
  if (self->analysis == NULL)
    return;

  self->sorting = fd_table_get_sorting (self->table);
  for (push_callees (self, pending, FD_ROOT, 0); pending->len > 0;) {
    Row row = g_array_index (pending, Row, pending->len - 1);

    g_array_set_size (pending, pending->len - 1);
    g_array_append_val (self->rows, row);
    if (is_open (self, row.node))
      push_callees (self, pending, row.node, row.depth + 1);
  }
  fd_table_refill (self->table, self->rows->len);
}

static guint
find_row (FdCallTreePage *self, FdId node)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (node_at (self, i) == node)
      return i;
  return FD_NONE;
}

static void
filled_cb (FdCallTreePage *self)
{
  guint position = self->analysis ? find_row (self, fd_panel_get_graph (self)->selection) : FD_NONE;

  fd_table_select (self->table, position, self->is_in_step ? FD_NONE : position);
}

/* Returns whether any of them was closed. */
static gboolean
open_callers (FdCallTreePage *self, FdId node)
{
  gboolean was_closed = FALSE;

  while (node != FD_NONE && node != FD_ROOT && (node = self->analysis->tree->shape->parent[node]) != FD_ROOT)
    was_closed |= g_hash_table_add (self->open, GUINT_TO_POINTER (node));
  return was_closed;
}

/* To the first finding, or else along the path that has most of the cost. */
static void
open_new_tree (FdCallTreePage *self)
{
  const FdVerdict *verdict = self->analysis->verdict;
  const FdCallTree *tree = self->analysis->tree;
  const double *totals = tree->total[tree->n_sides - 1];
  FdId node = FD_ROOT;

  for (guint level = 0, child = 1; level < MOST_OPENED_LEVELS && child < tree->shape->end[node];) {
    if (totals[child] > LEAST_OPENED_SHARE * totals[node]) {
      node = child++;
      level++;
    } else {
      child = tree->shape->end[child];
    }
  }
  if (verdict && verdict->findings->len > 0)
    node = fd_locate_finding (tree, verdict, &g_array_index (verdict->findings, FdFinding, 0));
  g_hash_table_remove_all (self->open);
  g_hash_table_add (self->open, GUINT_TO_POINTER (node));
  open_callers (self, node);
}

static void
fd_call_tree_page_selection_changed (FdPanel *panel)
{
  FdCallTreePage *self = FD_CALL_TREE_PAGE (panel);

  if (self->analysis && open_callers (self, fd_panel_get_graph (self)->selection))
    list_rows (self);
  else
    filled_cb (self);
}

static void
fd_call_tree_page_analysis_changed (FdPanel *panel)
{
  FdCallTreePage *self = FD_CALL_TREE_PAGE (panel);
  FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));
  g_autoptr (FdAnalysis) old = g_steal_pointer (&self->analysis);

  g_array_set_size (self->rows, 0);
  if (analysis == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  fd_table_set_source (self->table,
                       analysis->tree->shape->is_bottom_up ? _ ("Own Cost, by Caller")
                                                           : _ ("Frame, With All That It Calls"),
                       self, get_row);
  fd_table_set_columns (self->table, fd_analysis_is_comparison (analysis), FD_QUANTITY_TOTAL);
  fd_table_show_columns (self->table, FALSE, FALSE);
  self->analysis = fd_analysis_ref (analysis);
  if (old == NULL || old->tree->shape != analysis->tree->shape)
    open_new_tree (self);
  open_callers (self, fd_panel_get_graph (self)->selection);
  list_rows (self);
}

static void
chosen_cb (FdCallTreePage *self, guint position)
{
  self->is_in_step = TRUE;
  fd_session_reveal (fd_panel_get_session (self), node_at (self, position));
  self->is_in_step = FALSE;
}

static void
toggled_cb (FdCallTreePage *self, guint position)
{
  gpointer node = GUINT_TO_POINTER (node_at (self, position));

  if (!g_hash_table_remove (self->open, node))
    g_hash_table_add (self->open, node);
  self->is_in_step = TRUE;
  list_rows (self);
  self->is_in_step = FALSE;
}

/* The arrow that points into the tree opens the selected row, and the other closes it. */
static gboolean
key_pressed_cb (FdCallTreePage *self, guint key, guint code, GdkModifierType modifiers)
{
  guint position = fd_table_get_selected (self->table);
  gboolean opens =
      (key == GDK_KEY_Right) != (gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL);

  if ((key != GDK_KEY_Left && key != GDK_KEY_Right) ||
      (modifiers & gtk_accelerator_get_default_mod_mask ()) || node_at (self, position) == FD_NONE)
    return FALSE;
  if (opens != is_open (self, node_at (self, position)))
    toggled_cb (self, position);
  return TRUE;
}

static void
fd_call_tree_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_call_tree_page_parent_class)->map (widget);

  fd_call_tree_page_analysis_changed (FD_PANEL (widget));
}

static void
fd_call_tree_page_finalize (GObject *object)
{
  FdCallTreePage *self = FD_CALL_TREE_PAGE (object);

  g_clear_pointer (&self->analysis, fd_analysis_unref);
  g_hash_table_unref (self->open);
  g_array_unref (self->rows);

  G_OBJECT_CLASS (fd_call_tree_page_parent_class)->finalize (object);
}

static void
fd_call_tree_page_class_init (FdCallTreePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_call_tree_page_finalize;
  widget_class->map = fd_call_tree_page_map;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_call_tree_page_analysis_changed;
  FD_PANEL_CLASS (klass)->selection_changed = fd_call_tree_page_selection_changed;

  g_type_ensure (FD_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("tables/fd-call-tree-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdCallTreePage, table);
  gtk_widget_class_bind_template_callback (widget_class, list_rows);
  gtk_widget_class_bind_template_callback (widget_class, filled_cb);
  gtk_widget_class_bind_template_callback (widget_class, chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
}

static void
fd_call_tree_page_init (FdCallTreePage *self)
{
  self->open = g_hash_table_new (NULL, NULL);
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  gtk_widget_init_template (GTK_WIDGET (self));
}
