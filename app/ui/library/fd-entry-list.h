#pragma once

#include "ui/fd-panel.h"
#include "ui/library/fd-library-watcher.h"

#define FD_TYPE_ENTRY_LIST (fd_entry_list_get_type ())
G_DECLARE_FINAL_TYPE (FdEntryList, fd_entry_list, FD, ENTRY_LIST, FdPanel)

/* `items` is FdLibraryItem. */
void fd_entry_list_set_items (FdEntryList *self, GListModel *items);

/* Selects the rows of what is open. */
void fd_entry_list_mark_open (FdEntryList *self);

/* Opens the first row, and moves to the graph. */
void fd_entry_list_open_first (FdEntryList *self);
