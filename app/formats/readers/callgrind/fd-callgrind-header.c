#include "formats/readers/callgrind/fd-callgrind-header.h"

typedef struct {
  const char *spelling;
  FdUnit unit;
  double factor;
} EventUnit;

/* The format has no units, so writers name an event after its unit or end its name in one: "Time_(10ns)". */
static EventUnit
unit_of (const FdCallgrindHeader *self, FdSpan event)
{
  static const EventUnit units[] = {
    { "ns", FD_UNIT_NS, 1 },         { "nanoseconds", FD_UNIT_NS, 1 },    { "10ns", FD_UNIT_NS, 10 },
    { "us", FD_UNIT_NS, 1e3 },       { "microseconds", FD_UNIT_NS, 1e3 }, { "µs", FD_UNIT_NS, 1e3 },
    { "ms", FD_UNIT_NS, 1e6 },       { "milliseconds", FD_UNIT_NS, 1e6 }, { "s", FD_UNIT_NS, 1e9 },
    { "b", FD_UNIT_BYTES, 1 },       { "bytes", FD_UNIT_BYTES, 1 },       { "kb", FD_UNIT_BYTES, 1024 },
    { "mb", FD_UNIT_BYTES, FD_MIB },
  };

  if (self->is_xdebug && fd_span_is (event, "Time"))
    event = fd_span ("us");
  if (self->is_xdebug && fd_span_is (event, "Memory"))
    event = fd_span ("bytes");
  if (fd_span_is (event, "sysTime") || fd_span_is (event, "sysCpuTime"))
    event = fd_span (self->system_time_unit);
  if (fd_span_has_suffix (event, ")")) {
    event.length--;
    fd_span_take_until (&event, '(');
  } else if (event.length < 2) {
    event = FD_NO_SPAN;
  }

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (event.length == strlen (units[i].spelling) &&
        g_ascii_strncasecmp (event.data, units[i].spelling, event.length) == 0)
      return units[i];
  return (EventUnit){ "", FD_UNIT_COUNT, 1 };
}

static void
read_events (FdCallgrindHeader *self, FdBuilder *builder, FdSpan names)
{
  self->n_events = 0;
  for (FdSpan name; (name = fd_span_take_word (&names)).length > 0;) {
    EventUnit unit = unit_of (self, name);
    FdId metric = fd_builder_metric (builder, name, unit.unit,
                                     unit.unit == FD_UNIT_NS ? FD_MEASURE_TIMED : FD_MEASURE_EXACT);

    if (self->n_events < FD_MAX_METRICS) {
      self->metrics[self->n_events] = metric;
      self->factors[self->n_events++] = unit.factor;
    }
  }
}

static void
read_positions (FdCallgrindHeader *self, FdSpan names)
{
  self->n_positions = 0;
  self->line_column = FD_NONE;
  for (FdSpan name; (name = fd_span_take_word (&names)).length > 0; self->n_positions++)
    if (fd_span_is (name, "line"))
      self->line_column = self->n_positions;
}

void
fd_callgrind_header_read (FdCallgrindHeader *self, FdBuilder *builder, FdSpan key, FdSpan value)
{
  guint64 pid = 0;

  if (fd_span_is (key, "events")) {
    read_events (self, builder, value);
  } else if (fd_span_is (key, "event") && fd_span_has_prefix (value, "sysTime") &&
             fd_span_has_suffix (value, "s)")) {
    memcpy (self->system_time_unit, fd_span_end (value) - strlen ("ms)"), strlen ("ms"));
  } else if (fd_span_is (key, "positions")) {
    read_positions (self, value);
  } else if (fd_span_is (key, "pid") && fd_span_to_unsigned (value, 10, &pid)) {
    self->pid = (gint64) pid;
  } else if (fd_span_is (key, "cmd")) {
    g_free (self->program);
    self->program = fd_span_to_string (fd_span_take_word (&value));
  } else if (fd_span_is (key, "creator")) {
    self->is_xdebug = fd_span_has_prefix (value, "xdebug");
    self->ends_in_sum = self->is_xdebug || fd_span_has_prefix (value, "callgrind-");
  } else if (fd_span_is (key, "desc") && fd_span_has_prefix (value, "I1 cache:")) {
    self->ends_in_sum = TRUE; /* Cachegrind names no creator. */
  }
}

void
fd_callgrind_header_clear (FdCallgrindHeader *self)
{
  g_free (self->program);
}
