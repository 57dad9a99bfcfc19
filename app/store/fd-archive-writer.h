#pragma once

#include "base/fd-json-writer.h"
#include "store/fd-archive.h"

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
