#pragma once

#include "ui/library/fd-name-dialog.h"

/* The window's ways of changing what is in the library. */

/* Asks for a new name and notes. */
void fd_edit_entry (gpointer panel, FdLibraryEntry *entry, FdNameQuestion question);

/* A NULL `entry` pins nothing. */
void fd_pin_entry (gpointer panel, const FdLibraryEntry *entry);

/* Removes each FdLibraryEntry, and offers the action "library.undo". */
void fd_remove_entries (gpointer panel, GPtrArray *entries);
void fd_restore_entries (gpointer panel, GPtrArray *entries);
