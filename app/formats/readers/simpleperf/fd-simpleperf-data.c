/* Simpleperf's perf.data: Linux perf's container, with sections at its end that hold the symbols. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/readers/simpleperf/fd-simpleperf-stream.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>
#include <linux/perf_event.h>

/* clang-format off */
enum { ATTRIBUTE_SIZE_AT = 16, ATTRIBUTES_AT = 24, DATA_AT = 40, FEATURES_AT = 72, SECTION_SIZE = 16 };
enum { CONFIG_AT = 8, SAMPLE_TYPE_AT = 24, READ_FORMAT_AT = 32, FLAGS_AT = 40, SMALLEST_ATTRIBUTE = 64 };
enum { EXCLUDES_USER = 1 << 4, EXCLUDES_KERNEL = 1 << 5 };
enum { FEATURE_BUILD_IDS = 2, FEATURE_COMMAND = 11, FEATURE_FILES = 128, FEATURE_META = 129, FEATURE_PROTOBUF_FILES = 132 };
/* clang-format on */

/* The part of the file whose offset and size are at `at` in `table`. */
static FdSpan
section (FdSpan file, FdSpan table, gsize at)
{
  return fd_bytes_part (file, fd_bytes_number (table, at, 8), fd_bytes_number (table, at + 8, 8));
}

static gboolean
has_feature (FdSpan file, guint feature)
{
  return (fd_bytes_number (file, FEATURES_AT + feature / 8, 1) & (1U << feature % 8)) != 0;
}

/* Empty if the file does not have it. */
static FdSpan
find_feature (FdInput *input, FdSpan file, guint feature)
{
  FdSpan table = fd_span_between (fd_span_end (section (file, file, DATA_AT)), fd_span_end (file));

  if (!has_feature (file, feature))
    return FD_NO_SPAN;
  for (guint earlier = 0; earlier < feature; earlier++)
    table = fd_span_skip (table, has_feature (file, earlier) ? SECTION_SIZE : 0);

  FdSpan found = section (file, table, 0);
  if (table.length < SECTION_SIZE || found.length < fd_bytes_number (table, 8, 8))
    fd_input_mark_cut_short (input);
  return found;
}

static FdSpan
find_meta_value (FdSpan meta, const char *key)
{
  while (meta.length > 0) {
    gboolean matches = fd_span_is (fd_span_take_until (&meta, '\0'), key);
    FdSpan value = fd_span_take_until (&meta, '\0');

    if (matches)
      return value;
  }
  return FD_NO_SPAN;
}

/* `known` is lines of "name,type,config". Old files have none. */
static char *
dup_event_name (FdSpan attribute, FdSpan known)
{
  guint type = (guint) fd_bytes_number (attribute, 0, 4);
  guint64 config = fd_bytes_number (attribute, CONFIG_AT, 8);
  g_autofree char *ending = g_strdup_printf (",%u,%" G_GUINT64_FORMAT, type, config);

  while (known.length > 0) {
    FdSpan line = fd_span_take_until (&known, '\n');

    if (fd_span_has_suffix (line, ending))
      return fd_span_to_string ((FdSpan){ line.data, line.length - strlen (ending) });
  }
  if (type == PERF_TYPE_SOFTWARE && config <= PERF_COUNT_SW_TASK_CLOCK)
    return g_strdup (config == PERF_COUNT_SW_CPU_CLOCK ? "cpu-clock" : "task-clock");
  if (type == PERF_TYPE_HARDWARE && config <= PERF_COUNT_HW_INSTRUCTIONS)
    return g_strdup (config == PERF_COUNT_HW_CPU_CYCLES ? "cpu-cycles" : "instructions");
  return g_strdup_printf ("event-%u-%" G_GUINT64_FORMAT, type, config);
}

static FdSimpleperfEvents *
read_events (FdBuilder *builder, FdSpan attributes, gsize size, FdSpan meta)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (; attributes.length >= size; attributes = fd_span_skip (attributes, size)) {
    g_autofree char *name = dup_event_name (attributes, find_meta_value (meta, "event_type_info"));
    guint64 excluded = fd_bytes_number (attributes, FLAGS_AT, 8) & (EXCLUDES_USER | EXCLUDES_KERNEL);

    g_ptr_array_add (names, g_strconcat (name,
                                         excluded == EXCLUDES_KERNEL ? ":u"
                                         : excluded == EXCLUDES_USER ? ":k"
                                                                     : "",
                                         NULL));
  }
  return fd_simpleperf_events_new (builder, names,
                                   fd_span_is (find_meta_value (meta, "trace_offcpu"), "true"));
}

static void
read_ids (FdSimpleperfRecords *records, FdSpan file, FdSpan attributes, gsize size)
{
  for (guint32 event = 0; event < attributes.length / size; event++)
    for (FdSpan ids = section (file, attributes, (event + 1) * size - SECTION_SIZE); ids.length > 0;)
      fd_simpleperf_records_add_id (records, fd_bytes_take_number (&ids, 8), event);
}

static gboolean
read_data (FdInput *input, FdSpan data, FdSimpleperfRecords *records, GError **error)
{
  g_autoptr (GInputStream) stream =
      g_memory_input_stream_new_from_data (data.data, (gssize) data.length, NULL);
  g_autoptr (FdInput) data_input = fd_input_new_for_stream (stream, fd_input_get_progress (input));
  gboolean succeeded = fd_simpleperf_read_stream (data_input, records, error);

  if (fd_input_is_cut_short (data_input))
    fd_input_mark_cut_short (input);
  return succeeded;
}

static gboolean
read_file (FdInput *input, FdSpan file, FdBuilder *builder, GError **error)
{
  FdSpan attributes = section (file, file, ATTRIBUTES_AT);
  guint64 size = fd_bytes_number (file, ATTRIBUTE_SIZE_AT, 8);

  if (size < SMALLEST_ATTRIBUTE || attributes.length < size || attributes.length / size > FD_MAX_METRICS)
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the list of events is damaged"));

  g_autoptr (FdSimpleperfCode) code = fd_simpleperf_code_new (builder);
  g_autoptr (FdSimpleperfEvents) events =
      read_events (builder, attributes, size, find_feature (input, file, FEATURE_META));
  g_autoptr (FdSimpleperfRecords) records =
      fd_simpleperf_records_new (builder, code, events, fd_bytes_number (attributes, SAMPLE_TYPE_AT, 8),
                                 fd_bytes_number (attributes, READ_FORMAT_AT, 8));

  if (fd_span_contains (find_feature (input, file, FEATURE_COMMAND), "--no-unwind"))
    fd_builder_warn (builder,
                     _ ("The stacks were not unwound, so callers are missing. Record without --no-unwind."));
  read_ids (records, file, attributes, size);
  fd_simpleperf_code_read_build_ids (code, find_feature (input, file, FEATURE_BUILD_IDS));
  fd_simpleperf_code_read_files (code, find_feature (input, file, FEATURE_FILES));
  fd_simpleperf_code_read_protobuf_files (code, find_feature (input, file, FEATURE_PROTOBUF_FILES));
  return read_data (input, section (file, file, DATA_AT), records, error);
}

static gboolean
read_simpleperf_data (FdInput *input, FdBuilder *builder, GError **error)
{
  const char *path = fd_input_get_seekable_path (input, error);
  g_autoptr (GMappedFile) file = path ? g_mapped_file_new (path, FALSE, error) : NULL;

  return file &&
         read_file (input, (FdSpan){ g_mapped_file_get_contents (file), g_mapped_file_get_length (file) },
                    builder, error);
}

/* Linux perf's files have none of these features, and one that it wrote to a pipe has a shorter header. */
static gboolean
probe_simpleperf_data (FdSpan head)
{
  return fd_span_has_prefix (head, "PERFILE2") &&
         fd_bytes_number (head, strlen ("PERFILE2"), 8) > FEATURES_AT &&
         (has_feature (head, FEATURE_FILES) || has_feature (head, FEATURE_META) ||
          has_feature (head, FEATURE_PROTOBUF_FILES));
}

const FdReader fd_simpleperf_data_reader = {
  .id = "simpleperf-data",
  .name = N_ ("Simpleperf recording"),
  .version = 2,
  .probe = probe_simpleperf_data,
  .read = read_simpleperf_data,
};
