/* Reads and writes the zip that a saved trace or comparison is. */

#include "store/fd-archive.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "formats/folders/fd-zip.h"
#include "model/fd-limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>

/* We compress an entry before it goes into the zip, so none is larger than the file. This leaves room for
 * a file that another tool has zipped again. */
#define MOST_INFLATION (64 * FD_MIB)

/* We write the type and the manifest before all else. */
#define N_LEADING_ENTRIES 2

#define ZIP_HEADER_SIZE 30
#define ZIP_END_SIGNATURE "PK\5\6"
#define ZIP_END_SIZE 22

struct FdArchive {
  int fd;
  gsize size;
  FdStoredKind kind;
  FdZip *zip;
};

const char *
fd_stored_kind_suffix (FdStoredKind kind)
{
  return kind == FD_STORED_TRACE ? ".flametrace" : ".flamediff";
}

const char *
fd_stored_kind_mime_type (FdStoredKind kind)
{
  return kind == FD_STORED_TRACE ? "application/x-flametrace" : "application/x-flamediff";
}

gboolean
fd_fail_damaged (const char *part, GError **error)
{
  return fd_fail (error, FD_ERROR_DAMAGED, _ ("the file is damaged: “%s” is missing or not valid"), part);
}

static GBytes *
read_member (const FdArchive *self, const FdZipMember *member, const char *name, GError **error)
{
  g_autoptr (FdInput) input = member ? fd_zip_read (self->zip, member, NULL) : NULL;
  g_autoptr (GString) content = g_string_new (NULL);

  for (FdSpan block; input && content->len <= self->size + MOST_INFLATION;
       fd_input_consume (input, block.length)) {
    if ((block = fd_input_peek_block (input)).length == 0 && fd_input_check (input, NULL))
      return g_string_free_to_bytes (g_steal_pointer (&content));
    if (block.length == 0)
      break;
    g_string_append_len (content, block.data, (gssize) block.length);
  }
  fd_fail_damaged (name, error);
  return NULL;
}

GBytes *
fd_archive_read (FdArchive *self, const char *name, GError **error)
{
  return read_member (self, fd_zip_find (self->zip, name), name, error);
}

gboolean
fd_archive_foreach (FdArchive *self, const char *prefix, FdEntryFunc func, gpointer data, GError **error)
{
  for (guint i = 0; i < fd_zip_get_n_members (self->zip); i++) {
    const FdZipMember *member = fd_zip_get_member (self->zip, i);

    if (!g_str_has_prefix (member->name, prefix))
      continue;

    g_autoptr (GBytes) content = read_member (self, member, member->name, error);
    if (content == NULL || !func (member->name + strlen (prefix), content, data, error))
      return FALSE;
  }
  return TRUE;
}

FdManifest *
fd_archive_read_manifest (FdArchive *self, const char *folder, GError **error)
{
  g_autofree char *name = g_strconcat (folder, FD_MANIFEST_ENTRY, NULL);
  g_autoptr (GBytes) text = fd_archive_read (self, name, error);
  g_autoptr (FdManifest) manifest = text ? fd_manifest_parse (text, error) : NULL;
  long version = fd_manifest_get_integer (manifest, "version", 0);

  if (version > FD_STORED_VERSION)
    fd_fail (error, FD_ERROR_FAILED,
             _ ("it was saved by a newer Flamediff, in format version %ld; this one reads version %d"),
             version, FD_STORED_VERSION);
  else if (version > 0)
    return g_steal_pointer (&manifest);
  else if (manifest)
    fd_fail_damaged ("version", error);
  return NULL;
}

static FdSpan
read_at (const FdArchive *self, char *buffer, gsize size, gsize offset)
{
  return (FdSpan){ buffer, (gsize) MAX (0, pread (self->fd, buffer, size, (off_t) offset)) };
}

/* Another tool may have put a short comment after the last record. */
static gboolean
ends_whole (const FdArchive *self)
{
  char buffer[512];
  FdSpan tail = read_at (self, buffer, sizeof buffer, self->size - MIN (self->size, sizeof buffer));

  tail.length -= MIN (tail.length, ZIP_END_SIZE - strlen (ZIP_END_SIGNATURE));
  return fd_span_contains (tail, ZIP_END_SIGNATURE);
}

/* A zip's table of contents is at its end, so a file that was cut short is known only by how it begins. */
static gboolean
identify (FdArchive *self, int n_entries, GError **error)
{
  char buffer[256];
  FdSpan head = read_at (self, buffer, sizeof buffer, 0);

  /* This path leads to the open file, whatever becomes of its name. */
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", self->fd);
  self->zip = fd_zip_probe (head) && ends_whole (self) ? fd_zip_open_start (path, n_entries, NULL) : NULL;

  g_autoptr (GBytes) type =
      self->zip && !fd_zip_is_cut_short (self->zip) ? fd_archive_read (self, "mimetype", NULL) : NULL;

  for (self->kind = 0; self->kind < FD_N_STORED_KINDS; self->kind++) {
    const char *wanted = fd_stored_kind_mime_type (self->kind);

    if (type && fd_span_is ((FdSpan){ g_bytes_get_data (type, NULL), g_bytes_get_size (type) }, wanted))
      return TRUE;
    if (fd_span_has_prefix (fd_span_skip (head, ZIP_HEADER_SIZE), "mimetype") &&
        fd_span_contains (head, wanted))
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("the file is damaged, or was cut short"));
  }
  return fd_fail (error, FD_ERROR_FORMAT, _ ("this is neither a saved trace nor a saved comparison"));
}

static FdArchive *
open_archive (const char *path, int n_entries, GError **error)
{
  g_autoptr (FdArchive) self = g_atomic_rc_box_new0 (FdArchive);
  GStatBuf info;

  self->fd = g_open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  if (self->fd < 0 || fstat (self->fd, &info) != 0) {
    fd_fail_with_errno (NULL, error);
    return NULL;
  }
  self->size = (gsize) info.st_size;
  return identify (self, n_entries, error) ? g_steal_pointer (&self) : NULL;
}

FdArchive *
fd_archive_open (const char *path, GError **error)
{
  return open_archive (path, 0, error);
}

FdManifest *
fd_archive_load_manifest (const char *path, GError **error)
{
  g_autoptr (FdArchive) start = open_archive (path, N_LEADING_ENTRIES, NULL);
  g_autoptr (FdArchive) self = start && fd_zip_find (start->zip, FD_MANIFEST_ENTRY)
                                   ? g_steal_pointer (&start)
                                   : fd_archive_open (path, error);

  return self ? fd_archive_read_manifest (self, "", error) : NULL;
}

FdArchive *
fd_archive_ref (FdArchive *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdArchive *self = data;

  g_clear_pointer (&self->zip, fd_zip_free);
  if (self->fd >= 0)
    close (self->fd);
}

void
fd_archive_unref (FdArchive *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

FdStoredKind
fd_archive_get_kind (FdArchive *self)
{
  return self->kind;
}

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
