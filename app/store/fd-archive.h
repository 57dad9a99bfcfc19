#pragma once

#include "base/fd-atomic-file.h"
#include "base/fd-json-writer.h"
#include "store/fd-manifest.h"

/* The version of both stored formats. Additions that an older reader may ignore do not raise it. */
#define FD_STORED_VERSION 1
#define FD_MANIFEST_ENTRY "manifest.json"

typedef enum {
  FD_STORED_TRACE,
  FD_STORED_COMPARISON,
  FD_N_STORED_KINDS,
} FdStoredKind;

const char *fd_stored_kind_suffix (FdStoredKind kind); /* With its dot. */
const char *fd_stored_kind_mime_type (FdStoredKind kind);

/* The zip that a saved trace or comparison is. It keeps the file open, so it stays readable whatever
 * happens to the file's name. Any thread may use it. Errors do not name the file. */
typedef struct FdArchive FdArchive;

/* Fails with FD_ERROR_FORMAT if the file is not one of ours. */
FdArchive *fd_archive_open (const char *path, GError **error);
FdArchive *fd_archive_ref (FdArchive *self);
void fd_archive_unref (FdArchive *self);

FdStoredKind fd_archive_get_kind (FdArchive *self);

/* It is quickest to ask for entries in the order in which they were written. */
GBytes *fd_archive_read (FdArchive *self, const char *name, GError **error);

/* The manifest in `folder`, which is "" or ends in a slash. Fails if it is of a newer version. */
FdManifest *fd_archive_read_manifest (FdArchive *self, const char *folder, GError **error);

/* The same for a file's own manifest, where nothing else is wanted of it. This is much quicker. */
FdManifest *fd_archive_load_manifest (const char *path, GError **error);

/* Calls `func` for each entry whose name begins with `prefix`, with the rest of that name. */
typedef gboolean (*FdEntryFunc) (const char *name, GBytes *content, gpointer data, GError **error);
gboolean fd_archive_foreach (FdArchive *self, const char *prefix, FdEntryFunc func, gpointer data,
                             GError **error);

/* Fails with a message that says which part of a stored file is broken. */
gboolean fd_fail_damaged (const char *part, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdArchive, fd_archive_unref)

/* Writes the zip of a saved trace or comparison. A failure is kept for fd_archive_writer_finish(). */
typedef struct FdArchiveWriter FdArchiveWriter;

FdArchiveWriter *fd_archive_writer_new (GOutputStream *out, FdStoredKind kind);
void fd_archive_writer_free (FdArchiveWriter *self);

/* `folder` is "" or ends in a slash. The content is stored as it is. */
void fd_archive_writer_add (FdArchiveWriter *self, const char *folder, const char *name, GBytes *content);
void fd_archive_writer_add_manifest (FdArchiveWriter *self, const char *folder, JsonBuilder *manifest);
gboolean fd_archive_writer_finish (FdArchiveWriter *self, GError **error);

GBytes *fd_manifest_finish (JsonBuilder *manifest);

/* Rewrites the file at `path` with `changes` in place of the members of its manifest that are named in
 * `keys`. All else stays, including whatever a later version has added. */
gboolean fd_archive_amend (const char *path, JsonBuilder *changes, const char *const *keys, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdArchiveWriter, fd_archive_writer_free)
