/* A list model whose items say nothing: cells go by their position. So a table of any length gets new
 * content without an object for each row, and without making its widgets again. The signal "refill" says
 * that there is new content, and "filled", which may come a little later, that all its rows are there. */

#include "ui/tables/fd-row-count.h"

/* GTK makes widgets for about this many rows, however few are in sight, which takes several frames' time. */
#define ROWS_WITH_WIDGETS 210
#define ROWS_AT_A_TIME 15

struct _FdRowCount {
  GObject parent_instance;

  guint n_rows;
  guint n_wanted;
  guint growth; /* An idle, or 0. */
};

static GType
fd_row_count_get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
fd_row_count_get_n_items (GListModel *model)
{
  return FD_ROW_COUNT (model)->n_rows;
}

static gpointer
fd_row_count_get_item (GListModel *model, guint position)
{
  return position < FD_ROW_COUNT (model)->n_rows ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *interface)
{
  interface->get_item_type = fd_row_count_get_item_type;
  interface->get_n_items = fd_row_count_get_n_items;
  interface->get_item = fd_row_count_get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (FdRowCount, fd_row_count, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static gboolean
approach_wanted (gpointer data)
{
  FdRowCount *self = data;
  guint n_old = self->n_rows;

  self->n_rows = n_old < ROWS_WITH_WIDGETS ? MIN (self->n_wanted, n_old + ROWS_AT_A_TIME) : self->n_wanted;

  guint n_kept = MIN (n_old, self->n_rows);
  if (self->n_rows != n_old)
    g_list_model_items_changed (G_LIST_MODEL (self), n_kept, n_old - n_kept, self->n_rows - n_kept);
  if (self->n_rows != self->n_wanted)
    return G_SOURCE_CONTINUE;

  self->growth = 0;
  g_signal_emit_by_name (self, "filled");
  return G_SOURCE_REMOVE;
}

void
fd_row_count_refill (FdRowCount *self, guint n_rows)
{
  g_clear_handle_id (&self->growth, g_source_remove);
  self->n_wanted = n_rows;
  g_signal_emit_by_name (self, "refill");
  if (approach_wanted (self) == G_SOURCE_CONTINUE)
    self->growth = g_idle_add (approach_wanted, self);
}

static void
fd_row_count_dispose (GObject *object)
{
  g_clear_handle_id (&FD_ROW_COUNT (object)->growth, g_source_remove);

  G_OBJECT_CLASS (fd_row_count_parent_class)->dispose (object);
}

static void
fd_row_count_class_init (FdRowCountClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fd_row_count_dispose;

  g_signal_new ("filled", FD_TYPE_ROW_COUNT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("refill", FD_TYPE_ROW_COUNT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
fd_row_count_init (FdRowCount *self)
{
}
