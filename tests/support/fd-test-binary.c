#include "support/fd-test-binary.h"

#include <zlib.h>
#include <zstd.h>

#define PROTOBUF_BYTES 2

static void
append_leb128 (GString *out, guint64 number, gboolean is_signed)
{
  for (gboolean has_more = TRUE; has_more;) {
    guint8 low = number & 0x7f;

    number = is_signed ? (guint64) ((gint64) number >> 7) : number >> 7;
    has_more = number != (is_signed && (low & 0x40) ? G_MAXUINT64 : 0);
    g_string_append_c (out, (char) (has_more ? low | 0x80 : low));
  }
}

/* `kind` is as in "u16" or "u16+8". */
static void
append_fixed (GString *out, const char *kind, guint64 number)
{
  char *rest = NULL;
  guint64 n_bits = g_ascii_strtoull (kind + 1, &rest, 10);
  guint64 bytes = GUINT64_TO_LE (number + g_ascii_strtoull (rest, NULL, 10));

  g_assert_true (kind[0] == 'u' && n_bits <= 64);
  g_string_append_len (out, (const char *) &bytes, (gssize) n_bits / 8);
}

static void
append_number (GString *out, const char *kind, guint64 number)
{
  if (g_ascii_isdigit (kind[0])) {
    append_leb128 (out, g_ascii_strtoull (kind, NULL, 10) << 3, FALSE);
    append_leb128 (out, number, FALSE);
  } else if (g_str_equal (kind, "varint") || g_str_equal (kind, "signed")) {
    append_leb128 (out, number, g_str_equal (kind, "signed"));
  } else if (g_str_equal (kind, "zeros")) {
    while (number-- > 0)
      g_string_append_c (out, '\0');
  } else {
    append_fixed (out, kind, number);
  }
}

static void
compress_in_place (GString *bytes, gboolean is_zlib)
{
  gsize size = MAX (compressBound (bytes->len), ZSTD_compressBound (bytes->len));
  g_autofree guint8 *packed = g_malloc (size);

  if (is_zlib)
    g_assert_cmpint (compress (packed, &size, (const guint8 *) bytes->str, bytes->len), ==, Z_OK);
  else
    size = ZSTD_compress (packed, size, bytes->str, bytes->len, 1);
  g_string_append_len (g_string_truncate (bytes, 0), (const char *) packed, (gssize) size);
}

static void
append_bytes (GString *out, const char *kind, GString *bytes)
{
  if (g_ascii_isdigit (kind[0])) {
    append_leb128 (out, g_ascii_strtoull (kind, NULL, 10) << 3 | PROTOBUF_BYTES, FALSE);
    append_leb128 (out, bytes->len, FALSE);
  } else if (g_str_equal (kind, "zlib") || g_str_equal (kind, "zstd")) {
    compress_in_place (bytes, g_str_equal (kind, "zlib"));
  } else if (kind[0] != '\0') {
    append_fixed (out, kind, bytes->len);
  }
  g_string_append_len (out, bytes->str, (gssize) bytes->len);
}

static const char *append_items (GString *out, const char *source);

/* Returns what follows the item. */
static const char *
append_item (GString *out, const char *source)
{
  const char *mark = source + strcspn (source, ":'{");
  g_autofree char *kind = g_strndup (source, (gsize) (mark - source));
  g_autoptr (GString) bytes = g_string_new (NULL);

  g_assert_cmpint (*mark, !=, '\0');
  if (*mark == ':') {
    char *rest = NULL;

    append_number (out, kind, g_ascii_strtoull (mark + 1, &rest, 0));
    return rest;
  }

  const char *end = *mark == '{' ? append_items (bytes, mark + 1) : strchr (mark + 1, '\'');
  g_assert_true (end && *end);
  if (*mark != '{')
    g_string_append_len (bytes, mark + 1, end - mark - 1);
  append_bytes (out, kind, bytes);
  return end + 1;
}

/* Returns the closing brace, or the end of the text. */
static const char *
append_items (GString *out, const char *source)
{
  while (*source != '\0' && *source != '}')
    source = *source == ' ' ? source + 1 : append_item (out, source);
  return source;
}

GBytes *
fd_test_assemble (const char *source)
{
  GString *out = g_string_new (NULL);

  g_assert_cmpstr (append_items (out, source), ==, "");
  return g_string_free_to_bytes (out);
}

FdTrace *
fd_test_read_binary (const char *format, const char *source)
{
  g_autoptr (GBytes) bytes = fd_test_assemble (source);

  return fd_test_read_bytes (format, bytes);
}

void
fd_assert_binary_refused (const char *source, const char *part)
{
  g_autoptr (GBytes) bytes = fd_test_assemble (source);

  fd_assert_bytes_refused (bytes, part);
}

void
fd_assert_binary_cuts_are_noticed (const char *source)
{
  g_autoptr (GBytes) bytes = fd_test_assemble (source);

  fd_assert_cuts_are_noticed (bytes);
}
