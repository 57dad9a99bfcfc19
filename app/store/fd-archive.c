#include "store/fd-archive.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "base/fd-span.h"
#include "model/fd-limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define BLOCK_SIZE (16 << 10)

/* We compress an entry before it goes into the zip, so none is larger than the file. This leaves room for
 * a file that another tool has zipped again. */
#define MOST_INFLATION (64 * FD_MIB)

#define ZIP_SIGNATURE "PK\3\4"
#define ZIP_HEADER_SIZE 30
#define ZIP_END_SIGNATURE "PK\5\6"
#define ZIP_END_SIZE 22

struct FdArchive {
  int fd;
  gsize size;
  FdStoredKind kind;
  gboolean skips_contents; /* Entries are found by reading from the start, without the table of contents. */
  GMutex mutex;
  struct archive *zip; /* Stands at the entry last read; NULL before the first. */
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

static gboolean
rewind_zip (FdArchive *self)
{
  g_clear_pointer (&self->zip, archive_read_free);
  self->zip = archive_read_new ();
  if (self->skips_contents)
    archive_read_support_format_zip_streamable (self->zip);
  else
    archive_read_support_format_zip_seekable (self->zip);
  return lseek (self->fd, 0, SEEK_SET) == 0 &&
         archive_read_open_fd (self->zip, self->fd, BLOCK_SIZE) == ARCHIVE_OK;
}

/* NULL at the end, or where the zip is broken. */
static const char *
next_name (FdArchive *self)
{
  struct archive_entry *entry = NULL;

  if (archive_read_next_header (self->zip, &entry) < ARCHIVE_WARN || entry == NULL ||
      archive_entry_pathname (entry) == NULL)
    return NULL;
  return archive_entry_pathname (entry);
}

static gboolean
advance_to (FdArchive *self, const char *wanted)
{
  for (const char *name; self->zip && (name = next_name (self));)
    if (g_str_equal (name, wanted))
      return TRUE;
  g_clear_pointer (&self->zip, archive_read_free);
  return FALSE;
}

static GBytes *
read_content (FdArchive *self, const char *name, GError **error)
{
  g_autoptr (GString) content = g_string_new (NULL);
  const void *block = NULL;
  size_t size = 0;
  la_int64_t offset = 0;
  int status = ARCHIVE_OK;

  while (content->len <= self->size + MOST_INFLATION &&
         (status = archive_read_data_block (self->zip, &block, &size, &offset)) == ARCHIVE_OK)
    g_string_append_len (content, block, (gssize) size);
  if (status == ARCHIVE_EOF)
    return g_string_free_to_bytes (g_steal_pointer (&content));

  fd_fail_damaged (name, error);
  g_clear_pointer (&self->zip, archive_read_free);
  return NULL;
}

GBytes *
fd_archive_read (FdArchive *self, const char *name, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (advance_to (self, name) || (rewind_zip (self) && advance_to (self, name)))
    return read_content (self, name, error);
  fd_fail_damaged (name, error);
  return NULL;
}

gboolean
fd_archive_foreach (FdArchive *self, const char *prefix, FdEntryFunc func, gpointer data, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (!rewind_zip (self))
    return fd_fail_damaged (prefix, error);

  for (const char *name; (name = next_name (self));) {
    if (!g_str_has_prefix (name, prefix) || g_str_has_suffix (name, "/"))
      continue;

    g_autoptr (GBytes) content = read_content (self, name, error);
    if (content == NULL || !func (name + strlen (prefix), content, data, error))
      return FALSE;
  }

  gboolean is_whole = archive_errno (self->zip) == 0;
  g_clear_pointer (&self->zip, archive_read_free);
  return is_whole || fd_fail_damaged (prefix, error);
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

/* A zip's table of contents is at its end, so a file that was cut short is known only by how it begins. */
static gboolean
identify (FdArchive *self, GError **error)
{
  char start[256];
  FdSpan head = { start, (gsize) MAX (0, pread (self->fd, start, sizeof start, 0)) };
  g_autoptr (GBytes) type =
      fd_span_has_prefix (head, ZIP_SIGNATURE) ? fd_archive_read (self, "mimetype", NULL) : NULL;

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

static gboolean
ends_whole (const FdArchive *self)
{
  char end[ZIP_END_SIZE];

  return self->size >= sizeof end &&
         pread (self->fd, end, sizeof end, (off_t) (self->size - sizeof end)) == sizeof end &&
         fd_span_has_prefix ((FdSpan){ end, sizeof end }, ZIP_END_SIGNATURE);
}

static FdArchive *
open_archive (const char *path, gboolean is_for_manifest, GError **error)
{
  g_autoptr (FdArchive) self = g_atomic_rc_box_new0 (FdArchive);
  GStatBuf info;

  g_mutex_init (&self->mutex);
  self->fd = g_open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  if (self->fd < 0 || fstat (self->fd, &info) != 0) {
    fd_fail_with_errno (NULL, error);
    return NULL;
  }
  self->size = (gsize) info.st_size;
  self->skips_contents = is_for_manifest && ends_whole (self);
  return identify (self, error) ? g_steal_pointer (&self) : NULL;
}

FdArchive *
fd_archive_open (const char *path, GError **error)
{
  return open_archive (path, FALSE, error);
}

FdManifest *
fd_archive_load_manifest (const char *path, GError **error)
{
  g_autoptr (FdArchive) self = open_archive (path, TRUE, error);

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

  g_clear_pointer (&self->zip, archive_read_free);
  g_mutex_clear (&self->mutex);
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
