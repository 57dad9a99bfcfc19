/* Stores a profile's tables as columns, each one compressed. */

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

/* The names, widths and meanings of these columns are part of the stored format, and never change. */

G_STATIC_ASSERT (sizeof (FdFunctionKind) == 4 && sizeof (gboolean) == 4);
G_STATIC_ASSERT (FD_FUNCTION_KERNEL == 1 && FD_FUNCTION_MANAGED == 2 && FD_FUNCTION_SCRIPT == 3 &&
                 FD_FUNCTION_UNNAMED == 4 && FD_FUNCTION_LABEL == 5);

enum {
  OPTIONAL,
  REQUIRED,
};

/* These use the function's `self`. */
#define COLUMN(name, rows, count, offset, width, need)                                                       \
  {                                                                                                          \
    name, (gpointer *) &(rows), count, sizeof *(rows), offset, width, need                                   \
  }
#define FIELD(table, field, width, need)                                                                     \
  COLUMN (#table "." #field, self->table, self->n_##table, offsetof (__typeof__ (*self->table), field),      \
          width, need)
#define ARRAY(name, rows, count, need) COLUMN (name, rows, count, 0, sizeof *(rows), need)

static void
add_columns (GArray *list, const FdColumn *columns, gsize n_columns)
{
  for (gsize i = 0; i < n_columns; i++)
    if (columns[i].n_rows > 0)
      g_array_append_vals (list, &columns[i], 1);
}

static void
add_metric (GArray *list, FdProfile *self, FdId metric)
{
  FdColumn columns[] = {
    ARRAY ("", self->metrics[metric].weights, self->samples.n, REQUIRED),
    ARRAY ("", self->metrics[metric].costs, self->n_costs, REQUIRED),
  };

  g_snprintf (columns[0].name, sizeof columns[0].name, "samples.value-%u", metric);
  g_snprintf (columns[1].name, sizeof columns[1].name, "costs.value-%u", metric);
  add_columns (list, columns, G_N_ELEMENTS (columns));
}

GArray *
fd_profile_list_columns (FdProfile *self)
{
  const FdColumn columns[] = {
    ARRAY ("stacks.location", self->stacks.location, self->stacks.n, REQUIRED),
    ARRAY ("stacks.distance", self->stacks.parent, self->stacks.n, REQUIRED),

    FIELD (functions, name, FD_COLUMN_TEXT, REQUIRED),
    FIELD (functions, mangled, FD_COLUMN_TEXT, OPTIONAL),
    FIELD (functions, library, FD_COLUMN_TEXT, OPTIONAL),
    FIELD (functions, file, FD_COLUMN_TEXT, OPTIONAL),
    FIELD (functions, kind, 4, OPTIONAL),

    FIELD (mappings, path, FD_COLUMN_TEXT, REQUIRED),
    FIELD (mappings, build_id, FD_COLUMN_TEXT, OPTIONAL),
    FIELD (mappings, start, 8, OPTIONAL),
    FIELD (mappings, end, 8, OPTIONAL),
    FIELD (mappings, offset, 8, OPTIONAL),

    FIELD (locations, function, 4, REQUIRED),
    FIELD (locations, mapping, 4, REQUIRED),
    FIELD (locations, address, 8, OPTIONAL),
    FIELD (locations, line, 4, OPTIONAL),
    FIELD (locations, inlined, 4, OPTIONAL),

    FIELD (threads, tid, 8, REQUIRED),
    FIELD (threads, pid, 8, OPTIONAL),
    FIELD (threads, name, FD_COLUMN_TEXT, OPTIONAL),
    FIELD (threads, process, FD_COLUMN_TEXT, OPTIONAL),

    FIELD (costs, location, 4, REQUIRED),
    FIELD (costs, callee, 4, REQUIRED),
    FIELD (costs, calls, 8, OPTIONAL),
    FIELD (costs, nested, 4, OPTIONAL),

    ARRAY ("samples.stack", self->samples.stack, self->samples.n, REQUIRED),
    ARRAY ("samples.thread", self->samples.thread, self->samples.n, REQUIRED),
    ARRAY ("samples.time", self->samples.time, self->samples.n, OPTIONAL),
    ARRAY ("samples.duration", self->samples.duration, self->samples.n, OPTIONAL),
  };
  GArray *list = g_array_new (FALSE, FALSE, sizeof (FdColumn));

  add_columns (list, columns, G_N_ELEMENTS (columns));
  for (FdId metric = 0; metric < self->n_metrics; metric++)
    add_metric (list, self, metric);
  return list;
}

void
fd_flip_parents (FdId *parents, guint n_stacks)
{
  for (FdId i = 1; i < n_stacks; i++)
    parents[i] = i - parents[i];
}
