#pragma once

#include "ui/fd-job.h"
#include "ui/fd-panel.h"
#include "ui/library/fd-name-dialog.h"

/* Asks for a name, and saves the trace that is open on that side. */
void fd_save_side (gpointer panel, FdSide side);

/* Asks for a name, saves the file and opens it. */
void fd_save_and_open (gpointer panel, const char *path);

/* Saves each file, folder of runs or exported comparison under its own name. Of a folder with different
 * traces it asks which; of one with families of runs it saves each family. */
void fd_save_files (gpointer panel, const char *const *paths);

void fd_add_runs_to_entry (gpointer panel, FdLibraryEntry *entry, const char *const *paths);

/* Saves the open comparison under the usual name, unless the library has it. `slot` is the panel's. */
void fd_save_comparison (gpointer panel, FdJob **slot);

/* Asks for a new name and notes. */
void fd_edit_entry (gpointer panel, FdLibraryEntry *entry, FdNameQuestion question);

/* A NULL `entry` pins nothing. */
void fd_pin_entry (gpointer panel, const FdLibraryEntry *entry);

/* Removes each FdLibraryEntry, and offers the action "library.undo-change". */
void fd_remove_entries (gpointer panel, GPtrArray *entries);

/* Takes back the window's last removal, renaming or pinning, if that was made after the monotonic time. */
gboolean fd_undo_library_change (gpointer panel, gint64 since);
