#include "store/fd-column.h"

#include "model/fd-limits.h"

#include <string.h>
#include <zstd.h>

#define COMPRESSION_LEVEL 3

/* zstd needs four bytes for each 128 KiB, so a frame that claims more than this is lying. */
#define BEST_RATIO (32 << 10)

static char *
field_of (const FdColumn *self, gsize row)
{
  return (char *) *self->table + row * self->stride + self->offset;
}

/* Converts either way between this machine's byte order and the stored one. */
static void
swap_if_big_endian (const FdColumn *self, char *values)
{
#if G_BYTE_ORDER == G_BIG_ENDIAN
  for (gsize row = 0; row < self->n_rows; row++) {
    if (self->width == sizeof (guint32))
      ((guint32 *) values)[row] = GUINT32_SWAP_LE_BE (((guint32 *) values)[row]);
    else
      ((guint64 *) values)[row] = GUINT64_SWAP_LE_BE (((guint64 *) values)[row]);
  }
#endif
}

static GBytes *
encode_texts (const FdColumn *self)
{
  GString *texts = g_string_new (NULL);

  for (gsize row = 0; row < self->n_rows; row++) {
    const char *text = NULL;

    memcpy (&text, field_of (self, row), sizeof text);
    g_string_append_len (texts, text, (gssize) strlen (text) + 1);
  }
  return g_string_free_to_bytes (texts);
}

GBytes *
fd_column_encode (const FdColumn *self)
{
  if (self->width == FD_COLUMN_TEXT)
    return encode_texts (self);

  char *values = g_malloc_n (self->n_rows, self->width);
  for (gsize row = 0; row < self->n_rows; row++)
    memcpy (values + row * self->width, field_of (self, row), self->width);
  swap_if_big_endian (self, values);
  return g_bytes_new_take (values, self->n_rows * self->width);
}

GBytes *
fd_column_compress (GBytes *plain)
{
  gsize capacity = ZSTD_compressBound (g_bytes_get_size (plain));
  char *packed = g_malloc (capacity);
  gsize size = ZSTD_compress (packed, capacity, g_bytes_get_data (plain, NULL), g_bytes_get_size (plain),
                              COMPRESSION_LEVEL);

  if (ZSTD_isError (size))
    g_error ("%s", ZSTD_getErrorName (size));
  return g_bytes_new_take (g_realloc (packed, size), size);
}

static gboolean
holds_a_text_for_each_row (const FdColumn *self, const char *texts, gsize size)
{
  const char *end = texts + size;

  for (gsize row = 0; row < self->n_rows; row++)
    if (texts == end || g_utf8_validate_len (texts, (gsize) (end - texts), &texts) || *texts++ != '\0')
      return FALSE;
  return texts == end;
}

char *
fd_column_decompress (const FdColumn *self, GBytes *packed)
{
  gsize packed_size = 0;
  const char *frame = g_bytes_get_data (packed, &packed_size);
  guint64 claimed = ZSTD_getFrameContentSize (frame, packed_size);
  gboolean is_text = self->width == FD_COLUMN_TEXT;

  if (claimed / BEST_RATIO > packed_size ||
      (is_text ? claimed > FD_MAX_MESSAGE : claimed != (guint64) self->n_rows * self->width))
    return NULL;

  g_autofree char *plain = g_try_malloc (claimed);
  if (plain == NULL || ZSTD_decompress (plain, claimed, frame, packed_size) != claimed ||
      (is_text && !holds_a_text_for_each_row (self, plain, claimed)))
    return NULL;
  return g_steal_pointer (&plain);
}

static void
fill_texts (const FdColumn *self, const char *texts, GStringChunk *strings)
{
  const char *text = "";

  for (gsize row = 0; row < self->n_rows; row++) {
    if (texts && !g_str_equal (texts, text))
      text = g_string_chunk_insert (strings, texts);
    if (texts)
      texts += strlen (texts) + 1;
    *(const char **) (gpointer) field_of (self, row) = text;
  }
}

void
fd_column_fill (const FdColumn *self, char *plain, GStringChunk *strings)
{
  g_autofree char *values = plain;

  if (values && self->width != FD_COLUMN_TEXT)
    swap_if_big_endian (self, values);
  if (self->stride == self->width) {
    *self->table = g_steal_pointer (&values);
    return;
  }

  if (*self->table == NULL)
    *self->table = g_malloc0_n (self->n_rows, self->stride);
  if (self->width == FD_COLUMN_TEXT)
    fill_texts (self, values, strings);
  else
    for (gsize row = 0; values && row < self->n_rows; row++)
      memcpy (field_of (self, row), values + row * self->width, self->width);
}
