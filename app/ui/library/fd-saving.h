#pragma once

#include "ui/library/fd-chore.h"

/* The window's ways of putting something into the library. */

/* Asks for a name, and saves the trace that is open on that side. */
void fd_save_side (gpointer panel, FdSide side);

/* Asks for a name, saves the file and opens it. */
void fd_save_and_open (gpointer panel, const char *path);

/* Saves each file, folder of runs or exported comparison under its own name. */
void fd_save_files (gpointer panel, const char *const *paths);

void fd_add_runs_to_entry (gpointer panel, FdLibraryEntry *entry, const char *const *paths);

/* Saves the open comparison under the usual name, and calls `done` with it as the chore's `entry`.
 * `saved` is what it was saved as before, or NULL; while that is in the library, no copy is made. */
void fd_save_comparison (gpointer panel, FdLibraryEntry *saved, FdChoreDone done);

/* Shows that an open trace is now this saved one. */
void fd_show_as_saved (FdSession *session, FdSide side, const FdLibraryEntry *entry);
