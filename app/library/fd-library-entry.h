#pragma once

#include "library/fd-library.h"

/* What the manifest of a saved trace or comparison says. A text that it lacks is NULL. */
typedef struct {
  FdStoredKind kind;
  char *name;
  char *path;
  gint64 date; /* Microseconds since 1970. */
  char *notes;
  char *problem; /* Why the file cannot be read, in which case only the above are known. */

  /* Of a trace. */
  char *hash;
  char *format;
  FdProvenance provenance;
  guint n_runs;
  guint n_odd_runs; /* Those among them that the total leaves out. */
  char *metric;
  FdUnit unit;
  double total; /* Of the mean run; for a point in a Microbenchmark's history, of one iteration. */
  double scale; /* What that is of the profile's own total. */

  /* Of a comparison. */
  struct {
    char *name;
    char *hash;
  } sides[FD_N_SIDES];
  gboolean has_counts;
  FdFindingCounts counts;
} FdLibraryEntry;

FdLibraryEntry *fd_library_entry_read (FdStoredKind kind, const char *path);
FdLibraryEntry *fd_library_entry_ref (FdLibraryEntry *self);
void fd_library_entry_unref (FdLibraryEntry *self);

/* Whether both are of one saved thing, which may have been renamed or amended in between. */
gboolean fd_library_entry_is_same (const FdLibraryEntry *self, const FdLibraryEntry *other);

/* The name that it has now; NULL if it has been removed or replaced. */
char *fd_library_entry_find_name (const FdLibraryEntry *self);

/* Every FdLibraryEntry of that kind, newest first. An entry's id is its place here, from 1. */
GPtrArray *fd_library_list (FdStoredKind kind, GError **error);
GPtrArray *fd_library_list_folder (const char *folder, FdStoredKind kind, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdLibraryEntry, fd_library_entry_unref)
