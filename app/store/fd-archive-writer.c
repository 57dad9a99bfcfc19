#include "store/fd-archive-writer.h"

#include "base/fd-error.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

struct FdArchiveWriter {
  struct archive *zip;
  GOutputStream *out;
  GError *error; /* The first. */
};

static la_ssize_t
write_block (struct archive *zip, void *data, const void *block, size_t size)
{
  FdArchiveWriter *self = data;

  if (self->error || !g_output_stream_write_all (self->out, block, size, NULL, NULL, &self->error))
    return -1;
  return (la_ssize_t) size;
}

static void
check (FdArchiveWriter *self, gboolean succeeded)
{
  if (!succeeded && self->error == NULL)
    fd_fail (&self->error, FD_ERROR_FAILED, "%s", archive_error_string (self->zip));
}

FdArchiveWriter *
fd_archive_writer_new (GOutputStream *out, FdStoredKind kind)
{
  FdArchiveWriter *self = g_new0 (FdArchiveWriter, 1);
  const char *type = fd_stored_kind_mime_type (kind);
  g_autoptr (GBytes) content = g_bytes_new_static (type, strlen (type));

  self->out = out;
  self->zip = archive_write_new ();
  archive_write_set_format_zip (self->zip);
  archive_write_zip_set_compression_store (self->zip);
  archive_write_set_bytes_per_block (self->zip, 0);
  check (self, archive_write_open (self->zip, self, NULL, write_block, NULL) == ARCHIVE_OK);
  fd_archive_writer_add (self, "", "mimetype", content);
  return self;
}

void
fd_archive_writer_free (FdArchiveWriter *self)
{
  archive_write_free (self->zip);
  g_clear_error (&self->error);
  g_free (self);
}

void
fd_archive_writer_add (FdArchiveWriter *self, const char *folder, const char *name, GBytes *content)
{
  g_autofree char *path = g_strconcat (folder, name, NULL);
  struct archive_entry *entry = archive_entry_new ();
  gsize size = 0;
  const char *data = g_bytes_get_data (content, &size);

  archive_entry_set_pathname (entry, path);
  archive_entry_set_mode (entry, AE_IFREG | 0644);
  archive_entry_set_size (entry, (la_int64_t) size);
  check (self, self->error == NULL && archive_write_header (self->zip, entry) >= ARCHIVE_WARN);
  archive_entry_free (entry);

  for (gsize done = 0; self->error == NULL && done < size;) {
    la_ssize_t count = archive_write_data (self->zip, data + done, size - done);

    check (self, count > 0);
    done += (gsize) count;
  }
}

GBytes *
fd_manifest_finish (JsonBuilder *manifest)
{
  char *text = fd_json_writer_finish (manifest);

  return g_bytes_new_take (text, strlen (text));
}

void
fd_archive_writer_add_manifest (FdArchiveWriter *self, const char *folder, JsonBuilder *manifest)
{
  g_autoptr (GBytes) text = fd_manifest_finish (manifest);

  fd_archive_writer_add (self, folder, FD_MANIFEST_ENTRY, text);
}

gboolean
fd_archive_writer_finish (FdArchiveWriter *self, GError **error)
{
  check (self, archive_write_close (self->zip) == ARCHIVE_OK);
  if (self->error)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

static gboolean
copy_entry (const char *name, GBytes *content, gpointer writer, GError **error)
{
  if (!g_str_equal (name, "mimetype") && !g_str_equal (name, FD_MANIFEST_ENTRY))
    fd_archive_writer_add (writer, "", name, content);
  return TRUE;
}

/* The manifest is first read as any other is, which refuses one that is too deep or too new. */
static gboolean
add_other_members (JsonBuilder *changes, FdArchive *archive, const char *const *keys, GError **error)
{
  g_autoptr (FdManifest) checked = fd_archive_read_manifest (archive, "", error);
  g_autoptr (GBytes) text = checked ? fd_archive_read (archive, FD_MANIFEST_ENTRY, error) : NULL;
  g_autoptr (JsonParser) parser = json_parser_new ();

  if (text == NULL || !json_parser_load_from_data (parser, g_bytes_get_data (text, NULL),
                                                   (gssize) g_bytes_get_size (text), error))
    return FALSE;

  JsonObject *old = json_node_get_object (json_parser_get_root (parser));
  g_autoptr (GList) members = json_object_get_members (old);

  for (GList *key = members; key; key = key->next)
    if (!g_strv_contains (keys, key->data))
      json_builder_add_value (json_builder_set_member_name (changes, key->data),
                              json_object_dup_member (old, key->data));
  return TRUE;
}

gboolean
fd_archive_amend (const char *path, JsonBuilder *changes, const char *const *keys, GError **error)
{
  g_autoptr (FdArchive) archive = fd_archive_open (path, error);
  g_autoptr (FdStagedFile) file = archive && add_other_members (changes, archive, keys, error)
                                      ? fd_staged_file_new_beside (path, error)
                                      : NULL;

  if (file == NULL)
    return FALSE;

  g_autoptr (FdArchiveWriter) writer = fd_archive_writer_new (file->stream, fd_archive_get_kind (archive));
  fd_archive_writer_add_manifest (writer, "", changes);
  return fd_archive_foreach (archive, "", copy_entry, writer, error) &&
         fd_archive_writer_finish (writer, error) && fd_staged_file_commit (file, path, error);
}
