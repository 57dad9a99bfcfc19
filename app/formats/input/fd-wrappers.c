/* Undoes compression and byte order marks. */

#include "formats/input/fd-wrappers.h"

#include "base/fd-error.h"
#include "formats/input/fd-bytes.h"

#define ZLIB_CONST
#include <archive.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <zlib.h>
#include <zstd.h>

typedef struct {
  FdInput *inner;
  gboolean is_complete; /* The compressed data could end here. */
  union {
    z_stream zlib;
    ZSTD_DStream *zstd;
    struct archive *archive;
    GIConv iconv;
  };
} Decoder;

static Decoder *
decoder_new (FdInput *inner)
{
  Decoder *self = g_new0 (Decoder, 1);

  self->inner = inner;
  return self;
}

static gssize
end_of_data (gboolean is_complete, GError **error)
{
  if (is_complete)
    return 0;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, "cut short");
  return -1;
}

static gssize
damaged (const char *cause, GError **error)
{
  fd_fail (error, FD_ERROR_DAMAGED, _ ("the compressed data is damaged (%s)"), cause ? cause : "?");
  return -1;
}

/* gzip and zlib. Files joined with `cat` are several members, and whatever else follows is padding. */

static gssize
zlib_read (gpointer state, char *buffer, gsize size, GError **error)
{
  Decoder *self = state;

  self->zlib.next_out = (Bytef *) buffer;
  self->zlib.avail_out = (uInt) size;
  while (self->zlib.avail_out == size) {
    if (self->is_complete && !fd_span_is (fd_input_peek (self->inner, 2), "\x1f\x8b"))
      return 0;
    if (self->is_complete)
      inflateReset (&self->zlib);

    FdSpan block = fd_input_peek_block (self->inner);
    self->zlib.next_in = (const Bytef *) block.data;
    self->zlib.avail_in = (uInt) block.length;

    int status = inflate (&self->zlib, Z_NO_FLUSH);
    fd_input_consume (self->inner, block.length - self->zlib.avail_in);
    self->is_complete = status == Z_STREAM_END;
    if (status == Z_BUF_ERROR)
      return end_of_data (FALSE, error);
    if (status != Z_OK && status != Z_STREAM_END)
      return damaged (self->zlib.msg, error);
  }
  return (gssize) (size - self->zlib.avail_out);
}

static void
zlib_free (gpointer state)
{
  inflateEnd (&((Decoder *) state)->zlib);
  g_free (state);
}

FdInput *
fd_unwrap_zlib (FdInput *input)
{
  static const FdInputFuncs funcs = { zlib_read, zlib_free };
  const int either_header = 32;
  Decoder *self = decoder_new (input);

  inflateInit2 (&self->zlib, MAX_WBITS + either_header);
  return fd_input_new_decoded (input, &funcs, self);
}

/* zstd */

static gssize
zstd_read (gpointer state, char *buffer, gsize size, GError **error)
{
  Decoder *self = state;
  ZSTD_outBuffer out = { .size = size };

  out.dst = buffer;
  while (out.pos == 0) {
    FdSpan block = fd_input_peek_block (self->inner);
    ZSTD_inBuffer in = { block.data, block.length, 0 };
    size_t status = ZSTD_decompressStream (self->zstd, &out, &in);

    if (ZSTD_isError (status))
      return damaged (ZSTD_getErrorName (status), error);
    if (block.length == 0 && out.pos == 0)
      return end_of_data (self->is_complete, error);
    fd_input_consume (self->inner, in.pos);
    self->is_complete = status == 0;
  }
  return (gssize) out.pos;
}

static void
zstd_free (gpointer state)
{
  ZSTD_freeDStream (((Decoder *) state)->zstd);
  g_free (state);
}

FdInput *
fd_unwrap_zstd (FdInput *input)
{
  static const FdInputFuncs funcs = { zstd_read, zstd_free };
  Decoder *self = decoder_new (input);

  self->zstd = ZSTD_createDStream ();
  return fd_input_new_decoded (input, &funcs, self);
}

/* xz and bzip2 */

static la_ssize_t
feed_archive (struct archive *archive, void *state, const void **data)
{
  Decoder *self = state;
  FdSpan block = fd_input_peek_block (self->inner);

  fd_input_consume (self->inner, block.length);
  self->is_complete = block.length > 0;
  *data = block.data;
  return (la_ssize_t) block.length;
}

static gssize
archive_read (gpointer state, char *buffer, gsize size, GError **error)
{
  Decoder *self = state;
  struct archive_entry *entry = NULL;
  gssize count = -1;

  if (archive_file_count (self->archive) > 0 ||
      (archive_read_open (self->archive, self, NULL, feed_archive, NULL) == ARCHIVE_OK &&
       archive_read_next_header (self->archive, &entry) == ARCHIVE_OK))
    count = archive_read_data (self->archive, buffer, size);
  if (count >= 0)
    return count;
  return self->is_complete ? damaged (archive_error_string (self->archive), error)
                           : end_of_data (FALSE, error);
}

static void
archive_free_decoder (gpointer state)
{
  archive_read_free (((Decoder *) state)->archive);
  g_free (state);
}

static FdInput *
unwrap_with_libarchive (FdInput *input)
{
  static const FdInputFuncs funcs = { archive_read, archive_free_decoder };
  Decoder *self = decoder_new (input);

  self->archive = archive_read_new ();
  archive_read_support_filter_xz (self->archive);
  archive_read_support_filter_bzip2 (self->archive);
  archive_read_support_format_raw (self->archive);
  return fd_input_new_decoded (input, &funcs, self);
}

/* Byte order marks */

static gssize
utf16_read (gpointer state, char *buffer, gsize size, GError **error)
{
  Decoder *self = state;
  FdSpan block = fd_input_peek (self->inner, size / 2);
  char *in = (char *) block.data;
  gsize in_left = block.length;
  gsize out_left = size;
  gboolean failed = g_iconv (self->iconv, &in, &in_left, &buffer, &out_left) == (gsize) -1;

  fd_input_consume (self->inner, block.length - in_left);
  if (out_left < size)
    return (gssize) (size - out_left);
  if (!failed || errno != EILSEQ)
    return end_of_data (!failed, error);

  fd_fail (error, FD_ERROR_DAMAGED, _ ("the text is not valid UTF-16 at byte %lu"),
           (unsigned long) fd_input_get_offset (self->inner));
  return -1;
}

static void
utf16_free (gpointer state)
{
  g_iconv_close (((Decoder *) state)->iconv);
  g_free (state);
}

static FdInput *
unwrap_utf16 (FdInput *input)
{
  static const FdInputFuncs funcs = { utf16_read, utf16_free };
  Decoder *self = decoder_new (input);

  self->iconv = g_iconv_open ("UTF-8", "UTF-16");
  return fd_input_new_decoded (input, &funcs, self);
}

static gssize
copy_read (gpointer inner, char *buffer, gsize size, GError **error)
{
  FdSpan block = fd_input_peek (inner, size);

  memcpy (buffer, block.data, block.length);
  fd_input_consume (inner, block.length);
  return (gssize) block.length;
}

static FdInput *
unwrap_utf8_mark (FdInput *input)
{
  static const FdInputFuncs funcs = { copy_read, NULL };

  fd_input_consume (input, 3);
  return fd_input_new_decoded (input, &funcs, input);
}

static const struct {
  FdSpan magic;
  FdInput *(*unwrap) (FdInput *input);
} wrappers[] = {
  { FD_MAGIC ("\x1f\x8b"), fd_unwrap_zlib },
  { FD_MAGIC ("\x28\xb5\x2f\xfd"), fd_unwrap_zstd },
  { FD_MAGIC ("\x50\x2a\x4d\x18"), fd_unwrap_zstd }, /* pzstd begins with a skippable frame. */
  { FD_MAGIC ("\3757zXZ\0"), unwrap_with_libarchive },
  { FD_MAGIC ("BZh"), unwrap_with_libarchive },
  { FD_MAGIC ("\xff\xfe"), unwrap_utf16 },
  { FD_MAGIC ("\xfe\xff"), unwrap_utf16 },
  { FD_MAGIC ("\xef\xbb\xbf"), unwrap_utf8_mark },
};

FdInput *
fd_unwrap_once (FdInput *input)
{
  for (gsize i = 0; i < G_N_ELEMENTS (wrappers); i++) {
    FdSpan magic = wrappers[i].magic;

    if (fd_magic_matches (magic, fd_input_peek (input, magic.length)))
      return wrappers[i].unwrap (input);
  }
  return NULL;
}
