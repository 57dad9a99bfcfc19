#include "ui/explore/fd-row-count.h"

struct _FdRowCount {
  GObject parent_instance;

  guint n_rows;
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

void
fd_row_count_refill (FdRowCount *self, guint n_rows)
{
  guint n_old = self->n_rows;
  guint n_kept = MIN (n_old, n_rows);

  self->n_rows = n_rows;
  if (n_rows != n_old)
    g_list_model_items_changed (G_LIST_MODEL (self), n_kept, n_old - n_kept, n_rows - n_kept);
  g_signal_emit_by_name (self, "refill");
}

static void
fd_row_count_class_init (FdRowCountClass *klass)
{
  g_signal_new ("refill", FD_TYPE_ROW_COUNT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
fd_row_count_init (FdRowCount *self)
{
}
