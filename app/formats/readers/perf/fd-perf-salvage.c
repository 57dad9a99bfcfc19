/* Copies the whole records of a perf.data file that was cut short. */

#include "formats/readers/perf/fd-perf-salvage.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>

/* These are in the byte order of the machine that recorded; a file of the other order is left to perf. */

typedef struct {
  guint64 offset, size;
} Section;

typedef struct {
  char magic[8];
  guint64 size; /* Smaller in a file that was written to a pipe. */
  guint64 attribute_size;
  Section attributes, records, event_types;
  guint64 features[4]; /* A bit for each section that follows the records. */
} FileHeader;

typedef struct {
  guint32 type;
  guint16 flags;
  guint16 size;
} RecordHeader;

static gboolean
peek_struct (FdInput *input, gpointer value, gsize size)
{
  FdSpan bytes = fd_input_peek (input, size);

  memcpy (value, bytes.data, bytes.length);
  return bytes.length == size;
}

static gboolean
lies_within (Section section, FdSpan file)
{
  return section.offset <= file.length && section.size <= file.length - section.offset;
}

/* A table after the records says where the section of each feature is. */
static gboolean
has_its_features (const FileHeader *header, FdSpan file)
{
  Section entry = { header->records.offset + header->records.size, sizeof (Section) };
  Section feature;

  for (gsize i = 0; i < G_N_ELEMENTS (header->features); i++) {
    for (guint64 bits = header->features[i]; bits != 0; bits &= bits - 1, entry.offset += entry.size) {
      if (!lies_within (entry, file))
        return FALSE;
      memcpy (&feature, file.data + entry.offset, sizeof feature);
      if (!lies_within (feature, file))
        return FALSE;
    }
  }
  return TRUE;
}

gboolean
fd_perf_needs_salvage (const char *path)
{
  g_autoptr (GMappedFile) mapped = g_mapped_file_new (path, FALSE, NULL);
  FileHeader header;

  if (mapped == NULL || g_mapped_file_get_length (mapped) < sizeof header)
    return FALSE;

  FdSpan file = { g_mapped_file_get_contents (mapped), g_mapped_file_get_length (mapped) };
  memcpy (&header, file.data, sizeof header);
  return header.size == sizeof header && (header.records.size == 0 || !lies_within (header.records, file) ||
                                          !has_its_features (&header, file));
}

static gboolean
copy_records (FdInput *input, GOutputStream *output, guint64 *size, GError **error)
{
  g_autoptr (GOutputStream) buffered = g_buffered_output_stream_new (output);
  RecordHeader header;
  FdSpan record;

  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (buffered), FALSE);
  for (*size = 0; peek_struct (input, &header, sizeof header) && header.size >= sizeof header &&
                  fd_input_take (input, header.size, &record);
       *size += record.length)
    if (!g_output_stream_write_all (buffered, record.data, record.length, NULL, NULL, error))
      return FALSE;
  return fd_input_check (input, error) && g_output_stream_close (buffered, NULL, error);
}

gboolean
fd_perf_salvage (const char *path, FdProgress *progress, GFileIOStream *copy, GError **error)
{
  g_autoptr (FdInput) input = fd_input_open (path, progress, error);
  GOutputStream *output = g_io_stream_get_output_stream (G_IO_STREAM (copy));
  FileHeader header;
  FdSpan start;

  if (input == NULL)
    return FALSE;
  if (!peek_struct (input, &header, sizeof header) || !fd_input_take (input, header.records.offset, &start))
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the file was cut short before anything that can be read"));

  memset (header.features, 0, sizeof header.features);
  return g_output_stream_write_all (output, start.data, start.length, NULL, NULL, error) &&
         copy_records (input, output, &header.records.size, error) &&
         g_seekable_seek (G_SEEKABLE (copy), 0, G_SEEK_SET, NULL, error) &&
         g_output_stream_write_all (output, &header, sizeof header, NULL, NULL, error);
}
