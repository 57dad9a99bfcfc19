/* Puts traces and comparisons into the library, and reads them back. The slow part of a save goes to a hidden
 * file, and the lock is held only to give that its name. */

#include "library/fd-library-private.h"

#include "analysis/fd-side-names.h"
#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "code/fd-traced-code.h"
#include "library/fd-library-entry.h"
#include "store/fd-derived-trace.h"
#include "store/fd-trace-file.h"

#include <glib/gi18n.h>

static FdStagedFile *
stage (FdStoredKind kind, GError **error)
{
  g_autofree char *folder = fd_library_get_kind_folder (kind);

  return fd_library_prepare (error) ? fd_staged_file_new (folder, error) : NULL;
}

/* Needs the lock. */
static char *
put_in_place (FdStagedFile *file, FdStoredKind kind, const char *name, FdSaveFlags flags, GError **error)
{
  g_autofree char *given = fd_library_claim_name (kind, name, flags, error);
  g_autofree char *path = given ? fd_library_path (NULL, kind, given) : NULL;

  if (path == NULL || !fd_staged_file_commit (file, path, error))
    return NULL;
  fd_library_tidy ();
  return g_steal_pointer (&given);
}

static FdStagedFile *
stage_trace (const FdTrace *trace, FdSaveFlags flags, FdProgress *progress, GError **error)
{
  g_autoptr (FdStagedFile) file = stage (FD_STORED_TRACE, error);
  g_autoptr (FdTrace) stamped = fd_trace_new_renamed (trace, trace->name);

  if (!(flags & FD_SAVE_KEEP_DATE))
    stamped->provenance.date = g_get_real_time ();
  if (stamped->code_files == NULL)
    fd_trace_find_code_files (stamped);
  if (file == NULL)
    return NULL;
  if (fd_trace_file_write (stamped, file->stream, progress, error))
    return g_steal_pointer (&file);
  g_prefix_error (error, _ ("cannot save “%s”: "), trace->name);
  return NULL;
}

static gboolean
check_name (FdStoredKind kind, const char *name, FdSaveFlags flags, GError **error)
{
  return flags & (FD_SAVE_REPLACE | FD_SAVE_NUMBER) ? fd_library_check_name (name, error)
                                                    : fd_library_check_free (kind, name, error);
}

char *
fd_library_save_trace (const FdTrace *trace, const char *name, FdSaveFlags flags, FdProgress *progress,
                       GError **error)
{
  g_autoptr (FdStagedFile) file =
      check_name (FD_STORED_TRACE, name, flags, error) ? stage_trace (trace, flags, progress, error) : NULL;
  g_autoptr (FdLibraryLock) lock = file ? fd_library_lock (error) : NULL;

  return lock ? put_in_place (file, FD_STORED_TRACE, name, flags, error) : NULL;
}

static gboolean
has_hash (const char *path, const char *hash)
{
  g_autoptr (FdLibraryEntry) entry = fd_library_entry_read (FD_STORED_TRACE, path);

  return g_strcmp0 (entry->hash, hash) == 0;
}

static char *
find_named_by_hash (const char *hash)
{
  g_autoptr (GPtrArray) traces = fd_library_list (FD_STORED_TRACE, NULL);

  for (guint i = 0; traces && i < traces->len; i++) {
    const FdLibraryEntry *entry = g_ptr_array_index (traces, i);

    if (g_strcmp0 (entry->hash, hash) == 0)
      return g_strdup (entry->path);
  }
  return NULL;
}

static char *
find_by_hash (const char *hash)
{
  g_autofree char *kept = fd_library_path (FD_KEPT_FOLDER, FD_STORED_TRACE, hash);

  return has_hash (kept, hash) ? g_steal_pointer (&kept) : find_named_by_hash (hash);
}

static FdTrace *
read_trace (FdArchive *archive, const char *path, const char *name, FdProgress *progress, GError **error)
{
  FdTrace *trace = fd_trace_read (archive, "", name, progress, error);

  if (trace) {
    trace->saved_path = g_canonicalize_filename (path, NULL);
    g_ptr_array_add (trace->inputs, g_strdup (trace->saved_path));
  }
  return trace;
}

static FdTrace *
load_trace (const char *path, const char *name, FdProgress *progress, GError **error)
{
  g_autoptr (FdArchive) archive = fd_archive_open (path, error);
  FdTrace *trace = archive ? read_trace (archive, path, name, progress, error) : NULL;

  if (trace == NULL)
    fd_prefix_error_with_path (error, path);
  return trace;
}

static FdTrace *
load_by_hash (const char *hash, const char *name, FdProgress *progress, GError **error)
{
  g_autofree char *path = find_by_hash (hash);

  if (path == NULL)
    fd_fail (error, FD_ERROR_FAILED,
             _ ("its trace “%s” is not in this library; to share a comparison, export it with its traces"),
             name);
  return path ? load_trace (path, name, progress, error) : NULL;
}

FdDocument *
fd_library_read (FdArchive *archive, const char *path, FdProgress *progress, GError **error)
{
  g_autofree char *name = fd_library_name_of_path (path);

  if (fd_archive_get_kind (archive) == FD_STORED_TRACE)
    return fd_document_new_for_trace (read_trace (archive, path, name, progress, error));

  FdDocument *document = fd_comparison_read (archive, load_by_hash, progress, error);

  if (document)
    document->saved_path = g_canonicalize_filename (path, NULL);
  return document;
}

/* One side of a comparison that is being saved. */
typedef struct {
  char *name;
  char *hash;
  char *path;         /* Of the library's file with that hash; or else */
  FdStagedFile *file; /* the file that is about to be. */
} Side;

static void
clear_side (Side *self)
{
  g_free (self->name);
  g_free (self->hash);
  g_free (self->path);
  g_clear_pointer (&self->file, fd_staged_file_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Side, clear_side)

/* Only the library's own files are believed about their hashes. */
static gboolean
prepare_side (Side *self, const FdTrace *trace, FdProgress *progress, GError **error)
{
  g_autofree char *library = fd_library_get_folder ();
  g_autofree char *inside = g_strconcat (library, "/", NULL);

  if (trace->hash && trace->saved_path && g_str_has_prefix (trace->saved_path, inside) &&
      has_hash (trace->saved_path, trace->hash)) {
    self->hash = g_strdup (trace->hash);
    self->path = g_strdup (trace->saved_path);
    return TRUE;
  }
  self->hash = fd_trace_compute_hash (trace);
  self->path = find_named_by_hash (self->hash);
  self->file = self->path ? NULL : stage_trace (trace, 0, progress, error);
  return self->path || self->file;
}

/* Needs the lock. */
static gboolean
keep_side (Side *self, GError **error)
{
  g_autofree char *kept = fd_library_path (FD_KEPT_FOLDER, FD_STORED_TRACE, self->hash);

  if (self->file) {
    g_autofree char *name = fd_library_suggest_name (FD_STORED_TRACE, self->name);

    self->path = fd_library_path (NULL, FD_STORED_TRACE, name);
    if (!fd_staged_file_commit (self->file, self->path, error))
      return FALSE;
  }
  if (has_hash (kept, self->hash))
    return TRUE;
  return has_hash (self->path, self->hash)
             ? fd_link_or_copy (self->path, kept, error)
             : fd_fail (error, FD_ERROR_FAILED, _ ("“%s” changed while the comparison was being saved"),
                        self->name);
}

char *
fd_library_save_comparison (const FdDocument *document, const char *name, FdSaveFlags flags,
                            FdProgress *progress, GError **error)
{
  FdTrace *const *traces = document->traces;
  g_auto (Side) before = { .name = fd_dup_side_name (traces, FD_BEFORE) };
  g_auto (Side) after = { .name = fd_dup_side_name (traces, FD_AFTER) };
  g_autofree char *wanted = name ? g_strdup (name) : fd_library_name_comparison (before.name, after.name);

  if (!check_name (FD_STORED_COMPARISON, wanted, flags, error) ||
      !prepare_side (&before, traces[FD_BEFORE], progress, error) ||
      !prepare_side (&after, traces[FD_AFTER], progress, error))
    return NULL;

  g_autoptr (FdStagedFile) file = stage (FD_STORED_COMPARISON, error);
  if (file == NULL ||
      !fd_comparison_file_write_linked (document, (char *[]){ before.hash, after.hash }, file->stream, error))
    return NULL;

  g_autoptr (FdLibraryLock) lock = fd_library_lock (error);
  if (lock && keep_side (&before, error) &&
      (g_str_equal (before.hash, after.hash) || keep_side (&after, error)))
    return put_in_place (file, FD_STORED_COMPARISON, wanted, flags, error);
  return NULL;
}

char *
fd_library_save (const FdDocument *document, const char *name, FdSaveFlags flags, char **path, GError **error)
{
  const FdTrace *before = document->traces[FD_BEFORE];
  gboolean is_comparison = document->traces[FD_AFTER] != NULL;
  char *given = is_comparison
                    ? fd_library_save_comparison (document, name, flags, NULL, error)
                    : fd_library_save_trace (before, name ? name : before->name, flags, NULL, error);

  if (given && path)
    *path = fd_library_path (NULL, is_comparison ? FD_STORED_COMPARISON : FD_STORED_TRACE, given);
  return given;
}

/* The lock is held throughout, so that runs which are added at the same time are all kept. */
gboolean
fd_library_add_runs (const char *name, FdTrace *more, FdProgress *progress, GError **error)
{
  g_autoptr (FdLibraryLock) lock = fd_library_lock (error);
  g_autofree char *path = lock ? fd_library_find_or_fail (FD_STORED_TRACE, name, error) : NULL;
  g_autoptr (FdTrace) saved = path ? load_trace (path, name, progress, error) : NULL;

  if (saved == NULL)
    return FALSE;
  if (fd_trace_repeats (more, saved)) {
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS, _ ("“%s” has this recording already"), name);
    return FALSE;
  }

  g_autoptr (FdTrace) joined = fd_trace_join ((FdTrace *[]){ saved, more }, 2);
  if (!fd_trace_check_runs (joined, error))
    return FALSE;

  g_autoptr (FdStagedFile) file = stage_trace (joined, FD_SAVE_KEEP_DATE, progress, error);
  g_autofree char *given = file ? put_in_place (file, FD_STORED_TRACE, name, FD_SAVE_REPLACE, error) : NULL;
  return given != NULL;
}
