/* The two sources of slices: track events, and atrace's marks among ftrace's events. */

#include "formats/readers/perfetto/fd-perfetto-private.h"

#include <glib/gi18n.h>

/* clang-format off */
enum { EVENT_STEP = 1, EVENT_LEGACY = 6, EVENT_TYPE = 9, EVENT_NAME_ID, EVENT_TRACK, EVENT_TIME = 16, EVENT_NAME = 23 };
enum { TYPE_BEGIN = 1, TYPE_END };
enum { LEGACY_NAME_ID = 1, LEGACY_PHASE, LEGACY_DURATION };
enum { BUNDLE_EVENT = 2, BUNDLE_HAS_LOST_EVENTS };
enum { FTRACE_TIME = 1, FTRACE_TID, FTRACE_PRINT };
enum { PRINT_TEXT = 2 };
/* clang-format on */

typedef struct {
  guint64 type, name_id, track;
  FdSpan name;
  gint64 time;
  guint64 legacy[LEGACY_DURATION + 1];
} TrackEvent;

static FdId
label (FdPerfetto *self, FdSpan name)
{
  return fd_builder_frame (self->builder, &(FdFunctionInfo){ .name = name, .kind = FD_FUNCTION_LABEL }, 0);
}

static FdId
label_of_event (FdPerfetto *self, const TrackEvent *event)
{
  guint64 id = event->name_id != 0 ? event->name_id : event->legacy[LEGACY_NAME_ID];
  FdPerfettoEntry *entry = fd_perfetto_sequence_find (self->sequence, FD_PERFETTO_EVENT_NAMES, id);

  if (event->name.length > 0)
    return label (self, event->name);
  if (entry == NULL)
    return label (self, fd_span ("[unknown]"));

  if (entry->resolved == FD_NONE)
    entry->resolved = label (self, fd_perfetto_sequence_text (self->sequence, FD_PERFETTO_EVENT_NAMES, id));
  return entry->resolved;
}

static TrackEvent
parse_track_event (FdPerfetto *self, FdSpan message)
{
  TrackEvent event = { .track = self->sequence->track, .time = self->time };

  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    if (field.number == EVENT_TYPE)
      event.type = field.value;
    else if (field.number == EVENT_NAME_ID)
      event.name_id = field.value;
    else if (field.number == EVENT_TRACK)
      event.track = field.value;
    else if (field.number == EVENT_NAME)
      event.name = field.bytes;
    else if (field.number == EVENT_LEGACY)
      fd_protobuf_unpack (field.bytes, event.legacy, G_N_ELEMENTS (event.legacy));
    else if (field.number == EVENT_TIME)
      event.time = fd_perfetto_microseconds (self, field.value);
    else if (field.number == EVENT_STEP)
      event.time = fd_perfetto_microseconds (self, self->sequence->thread_time += field.value);
  }
  return event;
}

void
fd_perfetto_read_track_event (FdPerfetto *self, FdSpan message)
{
  TrackEvent event = parse_track_event (self, message);
  guint64 phase = event.type == 0 ? event.legacy[LEGACY_PHASE] : 0;

  if (event.time == FD_NO_TIME)
    return;

  if (event.type == TYPE_BEGIN || phase == 'B')
    fd_slices_begin (self->slices, fd_perfetto_track (self, event.track), event.time,
                     label_of_event (self, &event));
  else if (event.type == TYPE_END || phase == 'E')
    fd_slices_end (self->slices, fd_perfetto_track (self, event.track), event.time);
  else if (phase == 'X')
    fd_slices_add (self->slices, fd_perfetto_track (self, event.track), event.time,
                   (gint64) (event.legacy[LEGACY_DURATION] * FD_NS_PER_US), label_of_event (self, &event));
}

/* "B|pid|name" begins a slice, and "E", with or without more, ends one. */
static void
read_mark (FdPerfetto *self, FdSpan text, guint32 tid, guint64 timestamp)
{
  while (text.length > 0 && (text.data[text.length - 1] == '\n' || text.data[text.length - 1] == '\0'))
    text.length--;

  FdSpan kind = fd_span_take_until (&text, '|');
  guint64 pid = 0;
  gboolean has_pid = fd_span_to_unsigned (fd_span_take_until (&text, '|'), 10, &pid);
  gint64 time = fd_perfetto_clocks_convert (self->clocks, 0, FD_PERFETTO_BOOT_TIME, timestamp);

  if (fd_span_is (kind, "B") && has_pid)
    fd_slices_begin (self->slices, fd_perfetto_atrace_track (self, (guint32) pid, tid), time,
                     label (self, text));
  else if (fd_span_is (kind, "E"))
    fd_slices_end (self->slices, fd_perfetto_atrace_track (self, 0, tid), time);
}

static void
read_ftrace_event (FdPerfetto *self, FdSpan message)
{
  guint64 values[FTRACE_PRINT] = { 0 };
  FdSpan print = FD_NO_SPAN;

  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    if (field.number < FTRACE_PRINT)
      values[field.number] = field.value;
    else if (field.number == FTRACE_PRINT)
      print = field.bytes;
  }
  if (print.length > 0)
    read_mark (self, fd_protobuf_find (print, PRINT_TEXT).bytes, (guint32) values[FTRACE_TID],
               values[FTRACE_TIME]);
}

void
fd_perfetto_read_ftrace_bundle (FdPerfetto *self, FdSpan message)
{
  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next (&field);) {
    if (field.number == BUNDLE_EVENT)
      read_ftrace_event (self, field.bytes);
    else if (field.number == BUNDLE_HAS_LOST_EVENTS && field.value != 0)
      fd_builder_warn (self->builder,
                       _ ("The kernel’s buffer overflowed, so some slices are missing or too long."));
  }
}
