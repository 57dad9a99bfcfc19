/* The ways in. A reader's target is given that reader's bytes. The others are given a bundle: files one after
 * another, each below a line "==> NAME". So a mutation is never lost to a checksum or to compression. */

#include "fd-fuzz.h"

#include "formats/fd-content.h"
#include "formats/symbols/fd-symbols.h"
#include "open/fd-open.h"
#include "store/fd-archive.h"
#include "store/fd-column.h"

#include <glib/gstdio.h>
#include <sanitizer/asan_interface.h>

#define FILE_MARK "\n==> "

static gboolean
take_file (FdSpan *bundle, char **name, GBytes **content)
{
  if (!fd_span_has_prefix (*bundle, FILE_MARK))
    return FALSE;

  *bundle = fd_span_skip (*bundle, strlen (FILE_MARK));
  *name = fd_span_to_string (fd_span_take_until (bundle, '\n'));

  const char *next = memmem (bundle->data, bundle->length, FILE_MARK, strlen (FILE_MARK));
  gsize length = next ? (gsize) (next - bundle->data) : bundle->length;

  *content = g_bytes_new_static (bundle->data, length);
  *bundle = fd_span_skip (*bundle, length);
  return TRUE;
}

/* An input's buffer is far larger than what it holds, which would hide reading past the end from ASan. */
static gssize
read_and_poison (gpointer state, char *buffer, gsize size, GError **error)
{
  FdSpan *rest = state;
  gsize count = MIN (size, rest->length);

  ASAN_UNPOISON_MEMORY_REGION (buffer, count);
  memcpy (buffer, rest->data, count);
  ASAN_POISON_MEMORY_REGION (buffer + count, size - count);
  *rest = fd_span_skip (*rest, count);
  return (gssize) count;
}

static FdDocument *
read_with (const FdReader *reader, FdSpan bytes)
{
  static const FdInputFuncs source = { read_and_poison, NULL };
  g_autoptr (FdInput) input = fd_input_new (&source, &bytes, NULL);
  g_autoptr (FdBuilder) builder = fd_builder_new (reader->id, NULL);

  if (!reader->probe (fd_input_peek (input, FD_PROBE_SIZE)) ||
      !fd_content_read (&(FdContent){ .plain = input, .reader = reader }, builder, NULL))
    return NULL;

  FdProfile *built = fd_builder_finish (builder, NULL);
  g_autoptr (FdProfile) run = built ? fd_symbols_complete (built, NULL, NULL) : NULL;
  if (run == NULL)
    return NULL;

  FdDocument *document = fd_document_new ();
  document->traces[FD_BEFORE] = fd_trace_new (reader->id);
  fd_trace_add_run (document->traces[FD_BEFORE], run);
  return document;
}

/* Writes the bundle's files into the folder and opens the first, with the one named "symbols" as that. */
static FdDocument *
open_files (FdSpan bundle, const char *folder)
{
  g_autofree char *first = NULL;
  g_autofree char *symbols = g_build_filename (folder, "symbols", NULL);
  GBytes *content = NULL;

  for (char *name; take_file (&bundle, &name, &content); g_free (name), g_bytes_unref (content)) {
    g_autofree char *path = g_build_filename (folder, g_strdelimit (name, "/", '_'), NULL);

    if (g_file_set_contents_full (path, g_bytes_get_data (content, NULL), (gssize) g_bytes_get_size (content),
                                  G_FILE_SET_CONTENTS_NONE, 0600, NULL) &&
        first == NULL)
      first = g_steal_pointer (&path);
  }

  FdOpenOptions options = { .symbols = g_file_test (symbols, G_FILE_TEST_EXISTS) ? symbols : NULL };
  return first ? fd_document_open_path (first, &options, NULL) : NULL;
}

/* The bundle holds the entries of the zip, none of them compressed. */
static FdDocument *
open_saved (FdSpan bundle, const char *folder, FdStoredKind kind)
{
  g_autofree char *path = g_build_filename (folder, "saved", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) out = g_file_create (file, G_FILE_CREATE_PRIVATE, NULL, NULL);
  g_autoptr (FdArchiveWriter) writer = fd_archive_writer_new (G_OUTPUT_STREAM (out), kind);
  GBytes *content = NULL;

  for (char *name; take_file (&bundle, &name, &content); g_free (name), g_bytes_unref (content)) {
    g_autoptr (GBytes) stored =
        g_str_has_suffix (name, ".zst") ? fd_column_compress (content) : g_bytes_ref (content);

    fd_archive_writer_add (writer, "", name, stored);
  }
  return fd_archive_writer_finish (writer, NULL) ? fd_document_open_path (path, &(FdOpenOptions){ 0 }, NULL)
                                                 : NULL;
}

static FdDocument *
open_trace (FdSpan bundle, const char *folder)
{
  return open_saved (bundle, folder, FD_STORED_TRACE);
}

static FdDocument *
open_comparison (FdSpan bundle, const char *folder)
{
  return open_saved (bundle, folder, FD_STORED_COMPARISON);
}

/* Those that open files differ in their seeds. */
static const struct {
  const char *name;
  FdDocument *(*open) (FdSpan bundle, const char *folder);
} bundle_targets[] = {
  { "files", open_files },      { "symbols", open_files },        { "pictures", open_files },
  { "flametrace", open_trace }, { "flamediff", open_comparison },
};

static void
remove_folder (const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name; (name = g_dir_read_name (listing));) {
    g_autofree char *path = g_build_filename (folder, name, NULL);

    g_assert_no_errno (g_unlink (path));
  }
  g_assert_no_errno (g_rmdir (folder));
}

static FdDocument *
open_input (const char *target, FdSpan input, const char *folder)
{
  /* Babeltrace parses CTF, in another process. What is ours to read is the records that it sends. */
  fd_fuzz_set_converter_output (input);
  if (g_str_equal (target, "ctf"))
    return open_files (fd_span (FILE_MARK "metadata\n/* CTF 1.8 */"), folder);

  for (gsize i = 0; i < G_N_ELEMENTS (bundle_targets); i++)
    if (g_str_equal (target, bundle_targets[i].name))
      return bundle_targets[i].open (input, folder);

  const FdReader *reader = fd_reader_for_id (target);
  if (reader == NULL)
    g_error ("There is no target “%s”", target);
  return read_with (reader, input);
}

void
fd_fuzz (const char *target, FdSpan input, gsize variant)
{
  g_autofree char *folder = g_dir_make_tmp ("flamediff-fuzz-XXXXXX", NULL);
  g_autoptr (FdDocument) document = open_input (target, input, folder);

  if (document)
    fd_fuzz_show (document, variant, g_str_equal (target, "pictures"));
  remove_folder (folder);
}
