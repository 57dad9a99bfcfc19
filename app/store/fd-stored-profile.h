#pragma once

#include "model/fd-profile.h"
#include "store/fd-archive.h"

/* A profile is stored as a folder of entries: profile.json, and a file for each column. */

/* Calls `func` with each entry, not yet compressed. */
typedef void (*FdPlainEntryFunc) (const char *name, GBytes *content, gpointer data);
void fd_profile_encode (FdProfile *self, FdPlainEntryFunc func, gpointer data);

void fd_profile_write (FdProfile *self, FdArchiveWriter *writer, const char *folder);

/* `entries` has the GBytes of each entry by its name, and those in `folder` are the profile's. Nothing in
 * them is trusted: the result is as sound as a builder's. */
FdProfile *fd_profile_decode (GHashTable *entries, const char *folder, GError **error);
