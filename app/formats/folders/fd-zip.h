#pragma once

#include "formats/input/fd-input.h"

typedef struct {
  char *name;   /* With its folders. It comes from the file, so it is never used as a path to write to. */
  guint64 size; /* Once unpacked. */
  gboolean has_size; /* A zip that has lost its directory may not say. */
  gint64 modified;   /* Seconds since 1970. */
  int position;      /* Among all of the zip's entries. */
} FdZipMember;

/* The regular files in a zip. Several threads may read members at once. */
typedef struct FdZip FdZip;

gboolean fd_zip_probe (FdSpan head);

/* `path` is a regular file. Refuses a zip that unpacks to more than honest compression can reach. */
FdZip *fd_zip_open (const char *path, GError **error);

/* Knows only the first `n_entries`, which is much quicker for a zip that has many. */
FdZip *fd_zip_open_start (const char *path, int n_entries, GError **error);
void fd_zip_free (FdZip *self);

guint fd_zip_get_n_members (const FdZip *self);
const FdZipMember *fd_zip_get_member (const FdZip *self, guint index);

/* NULL if there is none of that name. */
const FdZipMember *fd_zip_find (const FdZip *self, const char *name);

/* Whether members may be missing, because the zip ends early. */
gboolean fd_zip_is_cut_short (const FdZip *self);

/* Whether its `mimetype` member says that Flamediff wrote it. */
gboolean fd_zip_is_ours (FdZip *self);

/* The zip must outlive the result. `progress` may be NULL. */
FdInput *fd_zip_read (FdZip *self, const FdZipMember *member, FdProgress *progress);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdZip, fd_zip_free)
