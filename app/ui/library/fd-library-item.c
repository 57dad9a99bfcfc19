#include "ui/library/fd-library-item.h"

#include <gio/gio.h>

G_DEFINE_FINAL_TYPE (FdLibraryItem, fd_library_item, G_TYPE_OBJECT)

FdLibraryItem *
fd_library_item_new (FdLibraryEntry *entry, const char *baseline)
{
  FdLibraryItem *self = g_object_new (FD_TYPE_LIBRARY_ITEM, NULL);

  fd_library_item_update (self, entry, baseline);
  return self;
}

void
fd_library_item_update (FdLibraryItem *self, FdLibraryEntry *entry, const char *baseline)
{
  g_autoptr (FdLibraryEntry) old = self->entry;

  self->entry = fd_library_entry_ref (entry);
  self->is_baseline = entry->kind == FD_STORED_TRACE && g_strcmp0 (entry->name, baseline) == 0;
  g_signal_emit_by_name (self, "changed");
}

void
fd_library_item_set_first (FdLibraryItem *self, gboolean is_first)
{
  if (self->is_first != is_first) {
    self->is_first = is_first;
    g_signal_emit_by_name (self, "changed");
  }
}

FdLibraryItem *
fd_library_item_at (gpointer list, guint position)
{
  g_autoptr (FdLibraryItem) item = g_list_model_get_item (list, position);

  return item; /* The list keeps it alive. */
}

static void
fd_library_item_finalize (GObject *object)
{
  fd_library_entry_unref (FD_LIBRARY_ITEM (object)->entry);

  G_OBJECT_CLASS (fd_library_item_parent_class)->finalize (object);
}

static void
fd_library_item_class_init (FdLibraryItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fd_library_item_finalize;
  g_signal_new ("changed", FD_TYPE_LIBRARY_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
fd_library_item_init (FdLibraryItem *self)
{
}
