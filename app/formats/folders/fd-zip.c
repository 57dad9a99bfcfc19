/* Lists the members of a zip, and reads any one of them as a stream. */

#include "formats/folders/fd-zip.h"

#include "base/fd-error.h"
#include "model/fd-limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define BLOCK_SIZE ((gsize) 64 << 10)
#define SMALL_READ 512
#define LONGEST_MIME_TYPE 255

/* Deflate cannot do better than 1,032 to 1, unless members overlap, as they do in a zip bomb. */
#define MAX_RATIO 1100U

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

struct FdZip {
  char *path;
  GArray *members;
  int most_entries; /* 0 for all. Otherwise the directory at the zip's end is not read. */
  gboolean is_cut_short;

  /* libarchive only moves forwards. Keeping its last handle makes reading members in order linear. */
  Archive *idle;
};

typedef struct {
  FdZip *zip;
  const FdZipMember *member;
  FdProgress *progress;
  Archive *archive; /* NULL until the first read. */
  guint64 n_read;
} MemberReader;

gboolean
fd_zip_probe (FdSpan head)
{
  return fd_span_has_prefix (head, "PK\3\4") || fd_span_has_prefix (head, "PK\5\6");
}

static gboolean
damaged (Archive *archive, GError **error)
{
  g_autofree char *cause = fd_span_to_string (fd_span_trim (fd_span (archive_error_string (archive))));

  return fd_fail (error, FD_ERROR_DAMAGED, _ ("the zip cannot be unpacked (%s)"), *cause ? cause : "?");
}

static Archive *
open_archive (const FdZip *self, GError **error)
{
  g_autoptr (Archive) archive = archive_read_new ();

  (self->most_entries > 0 ? archive_read_support_format_zip_streamable
                          : archive_read_support_format_zip) (archive);
  if (archive_read_open_filename (archive, self->path, BLOCK_SIZE) == ARCHIVE_OK)
    return g_steal_pointer (&archive);
  damaged (archive, error);
  return NULL;
}

/* libarchive warns of a name that the locale cannot spell, and the entry is still good. */
static gboolean
is_success (int status)
{
  return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}

static void
add_member (FdZip *self, struct archive_entry *entry, int position)
{
  const char *name = archive_entry_pathname (entry);
  FdZipMember member = {
    .name = name ? g_strdup (name) : g_strdup_printf ("%d", position + 1),
    .size = (guint64) MAX (archive_entry_size (entry), 0),
    .has_size = archive_entry_size_is_set (entry) != 0,
    .modified = archive_entry_mtime (entry),
    .position = position,
  };

  g_array_append_val (self->members, member);
}

static gboolean
list_members (FdZip *self, GError **error)
{
  g_autoptr (Archive) archive = open_archive (self, error);
  struct archive_entry *entry = NULL;
  int status = ARCHIVE_OK;

  if (archive == NULL)
    return FALSE;
  for (int position = 0; is_success (status = archive_read_next_header (archive, &entry)); position++) {
    if (archive_entry_filetype (entry) == AE_IFREG)
      add_member (self, entry, position);
    if (position + 1 == self->most_entries)
      return TRUE;
  }

  self->is_cut_short = status != ARCHIVE_EOF;
  return !self->is_cut_short || self->members->len > 0 || damaged (archive, error);
}

static gboolean
check_ratio (const FdZip *self, GError **error)
{
  GStatBuf info = { 0 };
  double unpacked = 0;

  g_stat (self->path, &info);
  for (guint i = 0; i < self->members->len; i++)
    unpacked += (double) fd_zip_get_member (self, i)->size;
  if (unpacked <= (double) FD_HARMLESS_SIZE || unpacked <= (double) info.st_size * MAX_RATIO)
    return TRUE;
  return fd_fail (error, FD_ERROR_LIMIT, _ ("the zip unpacks to more than the limit of %u times its size"),
                  MAX_RATIO);
}

static void
clear_member (gpointer member)
{
  g_free (((FdZipMember *) member)->name);
}

FdZip *
fd_zip_open_start (const char *path, int n_entries, GError **error)
{
  g_autoptr (FdZip) self = g_new0 (FdZip, 1);

  self->path = g_strdup (path);
  self->most_entries = n_entries;
  self->members = g_array_new (FALSE, FALSE, sizeof (FdZipMember));
  g_array_set_clear_func (self->members, clear_member);
  return list_members (self, error) && check_ratio (self, error) ? g_steal_pointer (&self) : NULL;
}

FdZip *
fd_zip_open (const char *path, GError **error)
{
  return fd_zip_open_start (path, 0, error);
}

void
fd_zip_free (FdZip *self)
{
  archive_read_free (self->idle);
  g_array_unref (self->members);
  g_free (self->path);
  g_free (self);
}

guint
fd_zip_get_n_members (const FdZip *self)
{
  return self->members->len;
}

const FdZipMember *
fd_zip_get_member (const FdZip *self, guint index)
{
  return &g_array_index (self->members, FdZipMember, index);
}

const FdZipMember *
fd_zip_find (const FdZip *self, const char *name)
{
  for (guint i = 0; i < self->members->len; i++)
    if (g_str_equal (fd_zip_get_member (self, i)->name, name))
      return fd_zip_get_member (self, i);
  return NULL;
}

gboolean
fd_zip_is_cut_short (const FdZip *self)
{
  return self->is_cut_short;
}

gboolean
fd_zip_is_ours (FdZip *self)
{
  const FdZipMember *member = fd_zip_find (self, "mimetype");
  g_autoptr (FdInput) input = member ? fd_zip_read (self, member, NULL) : NULL;
  FdSpan type = input ? fd_input_peek (input, LONGEST_MIME_TYPE) : FD_NO_SPAN;

  return fd_span_contains (type, "flamediff") || fd_span_contains (type, "flametrace");
}

static Archive *
seek_member (FdZip *self, const FdZipMember *member, GError **error)
{
  g_autoptr (Archive) archive = g_atomic_pointer_exchange (&self->idle, NULL);
  struct archive_entry *entry = NULL;

  if (archive == NULL || archive_file_count (archive) > member->position) {
    archive_read_free (archive);
    archive = open_archive (self, error);
  }
  while (archive && archive_file_count (archive) <= member->position) {
    if (!is_success (archive_read_next_header (archive, &entry))) {
      damaged (archive, error);
      return NULL;
    }
  }
  return g_steal_pointer (&archive);
}

static void
explain_failure (MemberReader *self, GError **error)
{
  if (self->zip->is_cut_short && self->member == fd_zip_get_member (self->zip, self->zip->members->len - 1))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, "cut short");
  else
    damaged (self->archive, error);
  g_clear_pointer (&self->archive, archive_read_free);
}

static gssize
member_read (gpointer state, char *buffer, gsize size, GError **error)
{
  MemberReader *self = state;

  if (self->archive == NULL && (self->archive = seek_member (self->zip, self->member, error)) == NULL)
    return -1;

  /* A read that fails gives nothing, so small reads save more of a zip that was cut. */
  gssize count =
      archive_read_data (self->archive, buffer, self->zip->is_cut_short ? MIN (size, SMALL_READ) : size);
  if (count < 0) {
    explain_failure (self, error);
    return -1;
  }

  self->n_read += (guint64) count;
  fd_progress_advance (self->progress, (gsize) count);
  if (self->n_read <= self->member->size || !self->member->has_size)
    return count;
  fd_fail (error, FD_ERROR_DAMAGED, _ ("it unpacks to more than the zip says"));
  return -1;
}

static void
member_free (gpointer state)
{
  MemberReader *self = state;

  archive_read_free (g_atomic_pointer_exchange (&self->zip->idle, self->archive));
  g_free (self);
}

FdInput *
fd_zip_read (FdZip *self, const FdZipMember *member, FdProgress *progress)
{
  static const FdInputFuncs source = { member_read, member_free };
  MemberReader reader = { .zip = self, .member = member, .progress = progress };

  fd_progress_expect (progress, member->size);
  return fd_input_new (&source, g_memdup2 (&reader, sizeof reader), progress);
}
