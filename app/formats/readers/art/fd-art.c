/* ART's and Dalvik's method traces. A classic one is a summary and then records; a streaming one has names
 * among its records and the summary last; the newest are packets. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/readers/art/fd-art-packets.h"

#include <glib/gi18n.h>

#define MAGIC "SLOW"
#define STREAMING 0xf0U

/* clang-format off */
enum { VERSION_AT = 4, HEADER_SIZE_AT = 6, RECORD_SIZE_AT = 16, SMALLEST_HEADER = 16, USUAL_HEADER = 32 };
enum { VERSION_1_RECORD = 9, ONE_CLOCK_RECORD = 10, TWO_CLOCK_RECORD = 14 };
enum { FIRST_PACKET_VERSION = 4, TWO_CLOCK_PACKET_VERSION };
enum { NOTE_METHOD = 1, NOTE_THREAD, NOTE_SUMMARY };
/* clang-format on */

typedef struct {
  FdArtCalls *calls;
  gsize record_size;
  gboolean is_streaming;
  guint64 *last_times; /* Two for each thread id, in microseconds. */
} Records;

/* Times have 32 bits, which last for 71 minutes. */
static gint64
take_time (FdSpan *rest, guint64 *last)
{
  guint64 time = (*last & ~(guint64) G_MAXUINT32) | fd_bytes_take_number (rest, 4);

  *last = time + G_MAXINT32 < *last ? time + G_MAXUINT32 + 1 : time;
  return (gint64) (*last * FD_NS_PER_US);
}

static guint32
take_thread (const Records *self, FdSpan *rest)
{
  return (guint32) fd_bytes_take_number (rest, self->record_size == VERSION_1_RECORD ? 1 : 2);
}

static void
read_record (Records *self, FdSpan rest)
{
  FdArtRecord record = { .thread = take_thread (self, &rest) };
  guint64 word = fd_bytes_take_number (&rest, 4);
  guint64 *last_times = &self->last_times[2 * (gsize) record.thread];

  record.is_entry = (word & FD_ART_ACTION_MASK) == 0;
  record.method = word & ~FD_ART_ACTION_MASK;
  if (self->record_size >= TWO_CLOCK_RECORD)
    record.cpu_time = take_time (&rest, &last_times[1]);
  record.time = take_time (&rest, &last_times[0]);
  fd_art_calls_add (self->calls, &record);
}

/* What a streaming trace has in place of a record of thread 0. Returns its kind. */
static guint64
read_note (Records *self, FdInput *input)
{
  fd_bytes_read_number (input, 2);

  guint64 kind = fd_bytes_read_number (input, 1);
  if (kind == NOTE_METHOD) {
    fd_art_calls_read_method_line (self->calls, fd_bytes_read_sized (input, 2));
  } else if (kind == NOTE_THREAD) {
    guint32 thread = (guint32) fd_bytes_read_number (input, 2);

    fd_art_calls_name_thread (self->calls, thread, fd_bytes_read_sized (input, 2));
  } else if (kind == NOTE_SUMMARY) {
    fd_art_calls_read_summary (self->calls, fd_bytes_read_sized (input, 4));
  }
  return kind;
}

static gboolean
read_records (Records *self, FdInput *input, GError **error)
{
  for (FdSpan next; (next = fd_input_peek (input, 3)).length > 0;) {
    guint64 offset = fd_input_get_offset (input);

    if (self->is_streaming && next.length == 3 && fd_bytes_number (next, 0, 2) == 0) {
      guint64 kind = read_note (self, input);

      if (kind == NOTE_SUMMARY)
        return TRUE;
      if (kind != NOTE_METHOD && kind != NOTE_THREAD)
        return fd_fail (error, FD_ERROR_DAMAGED, _ ("the record at byte %lu is damaged"),
                        (unsigned long) offset);
    } else if (!fd_art_calls_expects (self->calls, take_thread (self, &next))) {
      return TRUE;
    } else if (fd_input_take (input, self->record_size, &next)) {
      read_record (self, next);
    }
  }
  if (self->is_streaming || fd_art_calls_lacks_records (self->calls))
    fd_input_mark_cut_short (input);
  return TRUE;
}

static gsize
record_size_of (FdSpan header, guint version)
{
  if (version < 3)
    return version == 1 ? VERSION_1_RECORD : ONE_CLOCK_RECORD;
  return fd_bytes_number (header, RECORD_SIZE_AT, 2) == ONE_CLOCK_RECORD
             ? ONE_CLOCK_RECORD
             : MAX (TWO_CLOCK_RECORD, fd_bytes_number (header, RECORD_SIZE_AT, 2));
}

static gboolean
read_binary_part (FdInput *input, FdArtCalls *calls, gboolean *has_two_clocks, GError **error)
{
  FdSpan header = fd_input_peek (input, USUAL_HEADER);
  guint flagged_version = (guint) fd_bytes_number (header, VERSION_AT, 2);
  guint version = flagged_version & ~STREAMING;
  guint64 header_size =
      version < FIRST_PACKET_VERSION ? fd_bytes_number (header, HEADER_SIZE_AT, 2) : USUAL_HEADER;

  if (!fd_span_has_prefix (header, MAGIC) || header_size < SMALLEST_HEADER ||
      !fd_input_take (input, header_size, &header))
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the header of the records is missing or damaged"));
  if (version == 0 || version > TWO_CLOCK_PACKET_VERSION)
    return fd_fail (error, FD_ERROR_FORMAT, _ ("version %u of this format is not supported"), version);

  *has_two_clocks = version == TWO_CLOCK_PACKET_VERSION;
  if (version >= FIRST_PACKET_VERSION)
    return fd_art_read_packets (input, header, *has_two_clocks, calls, error);

  g_autofree guint64 *last_times = g_new0 (guint64, 2 * ((gsize) G_MAXUINT16 + 1));
  Records records = { calls, record_size_of (header, version), flagged_version != version, last_times };

  *has_two_clocks = records.record_size >= TWO_CLOCK_RECORD;
  return read_records (&records, input, error);
}

static gboolean
read_art (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (FdArtCalls) calls = fd_art_calls_new (builder);
  gboolean has_two_clocks = FALSE;

  if (fd_span_is (fd_input_peek (input, 1), "*"))
    for (FdSpan line; fd_input_next_line (input, &line) && !fd_span_is (line, "*end");)
      fd_art_calls_read_summary (calls, line);

  if (!read_binary_part (input, calls, &has_two_clocks, error))
    return FALSE;
  fd_art_calls_finish (calls, has_two_clocks);
  fd_reader_warn_of_rest (input, builder, TRUE);
  return TRUE;
}

/* Text may begin with "SLOW" too, but never has the version's zero byte. */
static gboolean
probe_art (FdSpan head)
{
  return fd_span_has_prefix (head, "*version\n") ||
         (fd_span_has_prefix (head, MAGIC) && head.length > HEADER_SIZE_AT &&
          head.data[VERSION_AT + 1] == '\0');
}

const FdReader fd_art_reader = {
  .id = "art",
  .name = N_ ("Android method trace"),
  .version = 1,
  .probe = probe_art,
  .read = read_art,
};
