/* The files that a trace was read from: where they are, and their way into a saved trace and out again. */

#include "store/fd-original.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "formats/input/fd-wrappers.h"
#include "store/fd-process-memory.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <zstd.h>

static void
free_file (gpointer data)
{
  FdOriginalFile *self = data;

  if (self->is_temporary)
    g_unlink (self->path);
  g_clear_pointer (&self->archive, fd_archive_unref);
  g_free (self->name);
  g_free (self->path);
  g_free (self->member);
  g_free (self->stamp);
  g_free (self->entry);
  g_free (self);
}

static void
free_original (gpointer data)
{
  FdOriginal *self = data;

  if (self) {
    g_ptr_array_unref (self->files);
    g_free (self->run_path);
    g_free (self);
  }
}

GPtrArray *
fd_originals_new (void)
{
  return g_ptr_array_new_with_free_func (free_original);
}

GPtrArray *
fd_original_files_new (void)
{
  return g_ptr_array_new_with_free_func (free_file);
}

FdOriginal *
fd_original_new (GPtrArray *files, const char *run_path)
{
  FdOriginal *self = g_new (FdOriginal, 1);

  *self = (FdOriginal){ g_ptr_array_ref (files), g_strdup (run_path) };
  return self;
}

const FdOriginal *
fd_trace_get_original (const FdTrace *self, guint run)
{
  return self->originals && run < self->originals->len ? g_ptr_array_index (self->originals, run) : NULL;
}

FdOriginalFile *
fd_original_file_new (const char *name, const char *path, const char *member)
{
  FdOriginalFile file = { .name = g_strdup (name),
                          .path = g_strdup (path),
                          .member = g_strdup (member),
                          .stamp = fd_file_stamp (path) };

  return g_memdup2 (&file, sizeof file);
}

gboolean
fd_path_stays_in_folder (const char *path)
{
  g_autofree char *enclosed = g_strconcat ("/", path ? path : "", "/", NULL);

  return !strstr (enclosed, "//") && !strstr (enclosed, "/./") && !strstr (enclosed, "/../");
}

gboolean
fd_original_file_is_current (const FdOriginalFile *self)
{
  g_autofree char *stamp = self->path ? fd_file_stamp (self->path) : NULL;

  return self->path == NULL || (stamp && g_strcmp0 (stamp, self->stamp) == 0);
}

static gboolean
are_unchanged (const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    if (!fd_original_file_is_current (g_ptr_array_index (files, i)))
      return FALSE;
  return TRUE;
}

GPtrArray *
fd_trace_list_originals (const FdTrace *self)
{
  GPtrArray *distinct = g_ptr_array_new ();

  for (guint i = 0; i < self->runs->len; i++) {
    const FdOriginal *original = fd_trace_get_original (self, i);

    if (original && !g_ptr_array_find (distinct, original->files, NULL) && are_unchanged (original->files))
      g_ptr_array_add (distinct, original->files);
  }
  return distinct;
}

static gboolean
is_harmless (FdInput *input, gpointer unused, GError **error)
{
  return !fd_may_hold_process_memory (input);
}

static gboolean
may_be_kept (const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    if (!fd_original_file_read (files->pdata[i], NULL, is_harmless, NULL, NULL))
      return FALSE;
  return TRUE;
}

GPtrArray *
fd_trace_list_originals_to_keep (const FdTrace *self)
{
  GPtrArray *originals = fd_trace_list_originals (self);

  for (guint i = originals->len; i-- > 0;)
    if (!may_be_kept (originals->pdata[i]))
      g_ptr_array_remove_index (originals, i);
  return originals;
}

/* Packing and unpacking */

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ZSTD_CCtx, ZSTD_freeCCtx)

static void
compress_block (ZSTD_CCtx *context, FdSpan block, GString *packed)
{
  ZSTD_inBuffer in = { block.data, block.length, 0 };
  ZSTD_EndDirective mode = block.length > 0 ? ZSTD_e_continue : ZSTD_e_end;
  gsize unflushed = 0;

  do {
    gsize start = packed->len;
    ZSTD_outBuffer out = { g_string_set_size (packed, start + ZSTD_CStreamOutSize ())->str + start,
                           ZSTD_CStreamOutSize (), 0 };

    unflushed = ZSTD_compressStream2 (context, &out, &in, mode);
    if (ZSTD_isError (unflushed))
      g_error ("%s", ZSTD_getErrorName (unflushed));
    g_string_truncate (packed, start + out.pos);
  } while (mode == ZSTD_e_end ? unflushed > 0 : in.pos < in.size);
}

static gboolean
read_packed (const FdOriginalFile *self, FdProgress *progress, FdOriginalFunc func, gpointer data,
             GError **error)
{
  g_autoptr (GBytes) packed = fd_archive_read (self->archive, self->entry, error);

  if (packed == NULL)
    return FALSE;

  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (packed);
  g_autoptr (FdInput) input = fd_input_new_for_stream (stream, progress);
  g_autoptr (FdInput) plain = fd_unwrap_zstd (input);
  return func (plain, data, error) && (!fd_input_is_cut_short (plain) || fd_fail_damaged (self->name, error));
}

static gboolean
read_in_place (const FdOriginalFile *self, FdProgress *progress, FdOriginalFunc func, gpointer data,
               GError **error)
{
  g_autoptr (FdFolder) folder = self->member ? fd_folder_open (self->path, NULL, NULL) : NULL;
  const FdZipMember *member = folder && folder->zip ? fd_zip_find (folder->zip, self->member) : NULL;
  g_autoptr (FdInput) input = NULL;

  if (self->member && member == NULL)
    return fd_fail (error, FD_ERROR_FAILED, _ ("the file changed while it was being saved"));

  input = member ? fd_zip_read (folder->zip, member, progress) : fd_input_open (self->path, progress, error);
  return input && func (input, data, error) &&
         (fd_original_file_is_current (self) ||
          fd_fail (error, FD_ERROR_FAILED, _ ("the file changed while it was being saved")));
}

gboolean
fd_original_file_read (const FdOriginalFile *self, FdProgress *progress, FdOriginalFunc func, gpointer data,
                       GError **error)
{
  return (self->archive ? read_packed : read_in_place) (self, progress, func, data, error);
}

static gboolean
compress (FdInput *input, gpointer packed, GError **error)
{
  g_autoptr (ZSTD_CCtx) context = ZSTD_createCCtx ();

  for (FdSpan block; (block = fd_input_peek_block (input)).length > 0; fd_input_consume (input, block.length))
    compress_block (context, block, packed);
  compress_block (context, FD_NO_SPAN, packed);
  return fd_input_check (input, error);
}

GBytes *
fd_original_file_pack (const FdOriginalFile *self, FdProgress *progress, GError **error)
{
  g_autoptr (GString) packed = g_string_new (NULL);

  if (self->archive)
    return fd_archive_read (self->archive, self->entry, error);
  if (read_in_place (self, progress, compress, packed, error))
    return g_string_free_to_bytes (g_steal_pointer (&packed));
  fd_prefix_error_with_path (error, self->path);
  return NULL;
}

static gboolean
fill (FdInput *input, gpointer path, GError **error)
{
  return fd_input_copy_to (input, path, error);
}

static gboolean
unpack_file (const FdOriginalFile *self, const char *path, FdProgress *progress, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  if (g_mkdir_with_parents (folder, 0777) != 0)
    return fd_fail_with_errno (folder, error);

  g_autoptr (FdStagedFile) file = fd_staged_file_new (folder, error);
  return file && fd_original_file_read (self, progress, fill, file->path, error) &&
         fd_staged_file_commit (file, path, error);
}

/* "perf.data" is followed by "perf-2.data". */
static char *
find_free_path (const char *folder, const char *name)
{
  const char *dot = strrchr (name, '.');
  int stem = (int) (dot && dot > name ? dot - name : (gssize) strlen (name));
  char *path = g_build_filename (folder, name, NULL);
  GStatBuf info;

  for (guint n = 2; g_lstat (path, &info) == 0; n++) {
    g_free (path);
    path = g_strdup_printf ("%s/%.*s-%u%s", folder, stem, name, n, name + stem);
  }
  return path;
}

char *
fd_original_unpack (const GPtrArray *files, const char *folder, FdProgress *progress, GError **error)
{
  const char *first = ((FdOriginalFile *) g_ptr_array_index (files, 0))->name;
  g_autofree char *top_name = g_strndup (first, strcspn (first, "/"));
  g_autofree char *top = find_free_path (folder, top_name);

  for (guint i = 0; i < files->len; i++) {
    const FdOriginalFile *file = g_ptr_array_index (files, i);
    g_autofree char *path = g_strconcat (top, strchr (file->name, '/'), NULL);

    if (!unpack_file (file, path, progress, error))
      return NULL;
  }
  return g_steal_pointer (&top);
}

GStrv
fd_trace_unpack_originals (const FdTrace *self, const char *folder, FdProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) originals = fd_trace_list_originals (self);
  g_auto (GStrv) paths = g_new0 (char *, originals->len + 1);

  if (originals->len == 0) {
    fd_fail (
        error, FD_ERROR_FAILED,
        _ ("“%s” was saved without its original files, as is a trace that was made for sending, or whose "
           "originals held a process’s memory or environment"),
        self->name);
    return NULL;
  }
  for (guint i = 0; i < originals->len; i++)
    if ((paths[i] = fd_original_unpack (g_ptr_array_index (originals, i), folder, progress, error)) == NULL)
      return NULL;
  return g_steal_pointer (&paths);
}
