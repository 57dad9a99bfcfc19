/* Writes a run as pprof's profile.proto. */

#include "formats/writers/fd-pprof-writer.h"

#include "formats/readers/fd-pprof-fields.h"

#include <math.h>

/* Bytes are handed to the compressor in pieces of about this size. */
#define FLUSH_SIZE (1U << 16)

/* A little less than the largest value of the format. */
#define LARGEST_VALUE 9e18

typedef struct {
  const FdProfile *profile;
  GOutputStream *out;
  GString *pending;      /* Whole fields of the profile. */
  GString *part, *inner; /* The message that is being made, and one within it. */
  GHashTable *strings;   /* Their indexes. */
  GHashTable *libraries; /* The ids of the mappings made for functions that have a library but no address. */
  double *remainders;    /* For each metric, what rounding has left out so far. */
} Writer;

/* The samples of one stack on one thread, added up. */
typedef struct {
  GArray *first_samples;
  GArray *weights; /* One for each metric, row after row. */
} Rows;

static void
put_varint (GString *bytes, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (bytes, (char) (value | 0x80));
  g_string_append_c (bytes, (char) value);
}

static void
put_number (GString *message, guint field, guint64 value)
{
  if (value == 0)
    return;
  put_varint (message, field << 3);
  put_varint (message, value);
}

static void
put_bytes (GString *message, guint field, const char *bytes, gsize length)
{
  const guint has_length = 2;

  put_varint (message, field << 3 | has_length);
  put_varint (message, length);
  g_string_append_len (message, bytes, (gssize) length);
}

/* Empties `content`. */
static void
move_into (GString *message, guint field, GString *content)
{
  put_bytes (message, field, content->str, content->len);
  g_string_truncate (content, 0);
}

/* `text` must outlive the writer. */
static void
put_text (Writer *self, GString *message, guint field, const char *text)
{
  gpointer index = NULL;

  if (!g_hash_table_lookup_extended (self->strings, text, NULL, &index)) {
    index = GUINT_TO_POINTER (g_hash_table_size (self->strings));
    g_hash_table_insert (self->strings, (gpointer) text, index);
    put_bytes (self->pending, FD_PPROF_STRING, text, strlen (text));
  }
  put_number (message, field, GPOINTER_TO_UINT (index));
}

static void
put_header (Writer *self)
{
  static const char *const units[] = {
    [FD_UNIT_NS] = "nanoseconds", [FD_UNIT_BYTES] = "bytes", [FD_UNIT_COUNT] = "count"
  };
  const FdProfile *profile = self->profile;

  /* The format wants the empty string to be the first. */
  put_text (self, self->pending, FD_PPROF_COMMENT, "");
  for (FdId i = 0; i < profile->n_metrics; i++) {
    put_text (self, self->part, FD_PPROF_TYPE_NAME, profile->metrics[i].name);
    put_text (self, self->part, FD_PPROF_TYPE_UNIT, units[profile->metrics[i].unit]);
    move_into (self->pending, FD_PPROF_SAMPLE_TYPE, self->part);
  }
  put_text (self, self->pending, FD_PPROF_DEFAULT_SAMPLE_TYPE,
            profile->metrics[profile->default_metric].name);
  if (profile->samples.time)
    put_number (self->pending, FD_PPROF_DURATION,
                (guint64) profile->end_time - (guint64) profile->start_time);
}

static void
put_mapping (Writer *self, guint id, const FdMapping *mapping)
{
  put_number (self->part, FD_PPROF_ID, id);
  put_number (self->part, FD_PPROF_MAPPING_START, mapping->start);
  put_number (self->part, FD_PPROF_MAPPING_END, mapping->end);
  put_number (self->part, FD_PPROF_MAPPING_OFFSET, mapping->offset);
  put_text (self, self->part, FD_PPROF_MAPPING_PATH, mapping->path);
  put_text (self, self->part, FD_PPROF_MAPPING_BUILD_ID, mapping->build_id);
  put_number (self->part, FD_PPROF_MAPPING_HAS_FUNCTIONS, TRUE);
  move_into (self->pending, FD_PPROF_MAPPING, self->part);
}

/* pprof knows a function's library only through a mapping. Returns 0 if there is neither. */
static guint
mapping_of (Writer *self, const FdLocation *location)
{
  const char *library = self->profile->functions[location->function].library;
  guint id = GPOINTER_TO_UINT (g_hash_table_lookup (self->libraries, library));

  if (location->mapping != FD_NONE)
    return location->mapping + 1;
  if (id == 0 && *library) {
    id = self->profile->n_mappings + g_hash_table_size (self->libraries) + 1;
    g_hash_table_insert (self->libraries, (gpointer) library, GUINT_TO_POINTER (id));
    put_mapping (self, id, &(FdMapping){ .path = library, .build_id = "" });
  }
  return id;
}

/* pprof would strip the parameters off a name that is the same as its system name. */
static void
put_function (Writer *self, guint id, const FdFunction *function)
{
  put_number (self->part, FD_PPROF_ID, id);
  put_text (self, self->part, FD_PPROF_FUNCTION_NAME, function->name);
  put_text (self, self->part, FD_PPROF_FUNCTION_SYSTEM_NAME, function->mangled);
  put_text (self, self->part, FD_PPROF_FUNCTION_FILE, function->file);
  move_into (self->pending, FD_PPROF_FUNCTION, self->part);
}

static void
put_location (Writer *self, guint id, const FdLocation *location)
{
  guint mapping = mapping_of (self, location);

  put_number (self->part, FD_PPROF_ID, id);
  put_number (self->part, FD_PPROF_LOCATION_MAPPING, mapping);
  put_number (self->part, FD_PPROF_LOCATION_ADDRESS, location->address);
  put_number (self->inner, FD_PPROF_LINE_FUNCTION, location->function + 1);
  put_number (self->inner, FD_PPROF_LINE_NUMBER, location->line);
  move_into (self->part, FD_PPROF_LOCATION_LINE, self->inner);
  move_into (self->pending, FD_PPROF_LOCATION, self->part);
}

/* The file's ids count from 1. */
static void
put_code (Writer *self)
{
  const FdProfile *profile = self->profile;

  for (FdId i = 0; i < profile->n_mappings; i++)
    put_mapping (self, i + 1, &profile->mappings[i]);
  for (FdId i = 0; i < profile->n_functions; i++)
    put_function (self, i + 1, &profile->functions[i]);
  for (FdId i = 0; i < profile->n_locations; i++)
    put_location (self, i + 1, &profile->locations[i]);
}

static void
put_label (Writer *self, const char *key, const char *text, gint64 number)
{
  if (*text == '\0' && number == 0)
    return;
  put_text (self, self->inner, FD_PPROF_LABEL_KEY, key);
  put_text (self, self->inner, FD_PPROF_LABEL_TEXT, text);
  put_number (self->inner, FD_PPROF_LABEL_NUMBER, (guint64) number);
  move_into (self->part, FD_PPROF_SAMPLE_LABEL, self->inner);
}

static gint64
round_weight (double weight, double *remainder)
{
  double exact = CLAMP (weight + *remainder, -LARGEST_VALUE, LARGEST_VALUE);
  double whole = weight == 0 ? 0 : rint (exact);

  *remainder = exact - whole;
  return (gint64) whole;
}

static void
put_sample (Writer *self, FdId sample, const double *weights)
{
  const FdProfile *profile = self->profile;
  const FdThread *thread = &profile->threads[profile->samples.thread[sample]];

  for (FdId stack = profile->samples.stack[sample]; stack != FD_ROOT; stack = profile->stacks.parent[stack])
    put_varint (self->inner, profile->stacks.location[stack] + 1);
  move_into (self->part, FD_PPROF_SAMPLE_LOCATIONS, self->inner);

  for (FdId i = 0; i < profile->n_metrics; i++)
    put_varint (self->inner, (guint64) round_weight (weights[i], &self->remainders[i]));
  move_into (self->part, FD_PPROF_SAMPLE_VALUES, self->inner);

  put_label (self, "thread", thread->name, 0);
  put_label (self, "process", thread->process, 0);
  put_label (self, "tid", "", thread->tid);
  put_label (self, "pid", "", thread->pid);
  move_into (self->pending, FD_PPROF_SAMPLE, self->part);
}

static void
add_up_samples (const FdProfile *profile, const Rows *rows)
{
  g_auto (FdIdMap) known = { 0 };

  for (FdId sample = 0; sample < profile->samples.n; sample++) {
    guint64 key = fd_id_pair (profile->samples.stack[sample], profile->samples.thread[sample]);
    FdId row = fd_id_map_lookup (&known, key);

    if (row == FD_NONE) {
      row = rows->first_samples->len;
      fd_id_map_insert (&known, key, row);
      g_array_append_val (rows->first_samples, sample);
      g_array_set_size (rows->weights, rows->weights->len + profile->n_metrics);
    }
    for (FdId i = 0; i < profile->n_metrics; i++)
      g_array_index (rows->weights, double, (gsize) row * profile->n_metrics + i) +=
          profile->metrics[i].weights[sample];
  }
}

static gboolean
flush (Writer *self, GError **error)
{
  gboolean succeeded =
      g_output_stream_write_all (self->out, self->pending->str, self->pending->len, NULL, NULL, error);

  g_string_truncate (self->pending, 0);
  return succeeded;
}

static gboolean
write_samples (Writer *self, GError **error)
{
  g_autoptr (GArray) first_samples = g_array_new (FALSE, FALSE, sizeof (FdId));
  g_autoptr (GArray) weights = g_array_new (FALSE, TRUE, sizeof (double));

  add_up_samples (self->profile, &(Rows){ first_samples, weights });
  for (gsize row = 0; row < first_samples->len; row++) {
    if (self->pending->len >= FLUSH_SIZE && !flush (self, error))
      return FALSE;
    put_sample (self, g_array_index (first_samples, FdId, row),
                &g_array_index (weights, double, row * self->profile->n_metrics));
  }
  return flush (self, error);
}

gboolean
fd_pprof_write (const FdProfile *profile, GOutputStream *out, GError **error)
{
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) zipped = g_converter_output_stream_new (out, G_CONVERTER (gzip));
  g_autoptr (GString) pending = g_string_new (NULL);
  g_autoptr (GString) part = g_string_new (NULL);
  g_autoptr (GString) inner = g_string_new (NULL);
  g_autoptr (GHashTable) strings = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) libraries = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree double *remainders = g_new0 (double, profile->n_metrics);
  Writer self = { profile, zipped, pending, part, inner, strings, libraries, remainders };

  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (zipped), FALSE);
  put_header (&self);
  put_code (&self);
  return write_samples (&self, error) && g_output_stream_close (zipped, NULL, error);
}
