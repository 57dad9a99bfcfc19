/* The files of Callgrind, Cachegrind and Xdebug: the self cost of each source line, and the inclusive cost of
 * its calls. They hold no stacks. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/readers/callgrind/fd-cost-graph.h"
#include "formats/readers/callgrind/fd-estimated-tree.h"
#include "model/fd-builder.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

/* What the "key: value" lines of a Callgrind file have said so far. */
typedef struct {
  guint n_positions; /* The columns of a cost line that come before its costs. */
  guint line_column; /* The one of them that is the source line, or FD_NONE. */

  guint n_events;
  FdId metrics[FD_MAX_METRICS];   /* Of each cost column. */
  double factors[FD_MAX_METRICS]; /* From each column's unit to its metric's. */

  char system_time_unit[3]; /* That of --collect-systime, as in "ms". */

  gint64 pid;
  char *program;
  gboolean is_xdebug;
  gboolean ends_in_sum; /* Its writer always ends a file with "totals:" or "summary:". */
} Header;

typedef struct {
  const char *spelling;
  FdUnit unit;
  double factor;
} EventUnit;

/* The format has no units, so writers name an event after its unit or end its name in one: "Time_(10ns)". */
static EventUnit
unit_of (const Header *self, FdSpan event)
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
read_events (Header *self, FdBuilder *builder, FdSpan names)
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
read_positions (Header *self, FdSpan names)
{
  self->n_positions = 0;
  self->line_column = FD_NONE;
  for (FdSpan name; (name = fd_span_take_word (&names)).length > 0; self->n_positions++)
    if (fd_span_is (name, "line"))
      self->line_column = self->n_positions;
}

static void
read_header_value (Header *self, FdBuilder *builder, FdSpan key, FdSpan value)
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

/* Each kind of name has ids of its own. */
typedef enum {
  OBJECT,
  SOURCE_FILE,
  FUNCTION,
  N_NAME_KINDS,
} NameKind;

typedef struct {
  FdBuilder *builder;
  Header header;
  FdCallgrindCosts costs;

  GStringChunk *strings;
  GPtrArray *names;
  FdIdMap names_by_id[N_NAME_KINDS];

  const char *object, *function_file, *source_file;
  const char *callee_object, *callee_file, *callee_name; /* The first two are NULL for those of the caller. */
  FdId context;
  FdId function; /* The context's function in `source_file`, or FD_NONE until it is needed. */
  gint64 line;

  FdCallgrindRow call; /* What the next cost line is for. Its callee is FD_NONE for self cost. */
  gboolean skips_cost; /* The next cost line belongs to a call that could not be read. */
  double part_total;   /* Of the first column's self costs since the last "totals:". */
  gboolean has_sum;
} Callgrind;

static gboolean
parse_number (FdSpan word, gint64 *number)
{
  gboolean is_negative = fd_span_has_prefix (word, "-");
  FdSpan digits = fd_span_skip (word, is_negative || fd_span_has_prefix (word, "+"));
  gboolean is_hexadecimal = fd_span_has_prefix (digits, "0x");
  guint64 size = 0;

  if (!fd_span_to_unsigned (fd_span_skip (digits, is_hexadecimal ? 2 : 0), is_hexadecimal ? 16 : 10, &size))
    return FALSE;
  *number = (gint64) (is_negative ? -size : size);
  return TRUE;
}

/* "(12) name" defines an id and "(12)" uses it. An id that was never defined stands for itself. */
static const char *
read_name (Callgrind *self, NameKind kind, FdSpan value)
{
  FdSpan rest = fd_span_skip (value, 1);
  guint64 id = 0;
  gboolean has_id =
      fd_span_has_prefix (value, "(") && fd_span_to_unsigned (fd_span_take_until (&rest, ')'), 10, &id);
  FdId known = has_id && rest.length == 0 ? fd_id_map_lookup (&self->names_by_id[kind], id) : FD_NONE;

  if (known != FD_NONE)
    return self->names->pdata[known];
  if (has_id && rest.length == 0)
    fd_builder_warn (self->builder, _ ("Some names are missing from the file, and are shown as numbers."));

  g_autofree char *text = fd_span_to_string (has_id && rest.length > 0 ? fd_span_trim (rest) : value);
  char *name = g_string_chunk_insert_const (self->strings, text);

  if (has_id) {
    fd_id_map_insert (&self->names_by_id[kind], id, self->names->len);
    g_ptr_array_add (self->names, name);
  }
  return name;
}

static void
set_source_file (Callgrind *self, const char *file)
{
  self->source_file = file;
  self->function = FD_NONE;
}

static void
begin_function (Callgrind *self, const char *name)
{
  self->context = fd_callgrind_costs_context (&self->costs, fd_span (self->object),
                                              fd_span (self->function_file), fd_span (name));
  fd_callgrind_context (&self->costs, self->context)->has_block = TRUE;
  self->function = FD_NONE;
}

static gboolean
begin_call (Callgrind *self, FdSpan value)
{
  const char *object = self->callee_object ? self->callee_object : self->object;
  const char *file = self->callee_file ? self->callee_file : self->source_file;
  gint64 count = 0;

  self->callee_object = self->callee_file = NULL;
  self->skips_cost = self->callee_name == NULL || !parse_number (fd_span_take_word (&value), &count);
  if (self->skips_cost)
    return FALSE;

  self->call.callee = fd_callgrind_costs_context (&self->costs, fd_span (object), fd_span (file),
                                                  fd_span (self->callee_name));
  self->call.calls = (double) count;
  return TRUE;
}

/* Jumps cost nothing, but their targets can define ids. */
static gboolean
read_body_line (Callgrind *self, FdSpan key, FdSpan value)
{
  if (fd_span_is (key, "calls"))
    return begin_call (self, value);

  if (fd_span_is (key, "fn"))
    begin_function (self, read_name (self, FUNCTION, value));
  else if (fd_span_is (key, "cfn"))
    self->callee_name = read_name (self, FUNCTION, value);
  else if (fd_span_is (key, "fl"))
    set_source_file (self, self->function_file = read_name (self, SOURCE_FILE, value));
  else if (fd_span_is (key, "fi") || fd_span_is (key, "fe"))
    set_source_file (self, read_name (self, SOURCE_FILE, value));
  else if (fd_span_is (key, "cfi") || fd_span_is (key, "cfl"))
    self->callee_file = read_name (self, SOURCE_FILE, value);
  else if (fd_span_is (key, "ob"))
    self->object = read_name (self, OBJECT, value);
  else if (fd_span_is (key, "cob"))
    self->callee_object = read_name (self, OBJECT, value);
  else if (fd_span_is (key, "jfi"))
    read_name (self, SOURCE_FILE, value);
  else if (fd_span_is (key, "jfn"))
    read_name (self, FUNCTION, value);
  return TRUE;
}

/* A position is a number, a step such as "+3" from the one before, or "*" for the same. */
static gboolean
take_positions (Callgrind *self, FdSpan *line)
{
  for (guint i = 0; i < self->header.n_positions; i++) {
    FdSpan word = fd_span_take_word (line);
    gint64 number = 0;

    if (!fd_span_is (word, "*") && !parse_number (word, &number))
      return FALSE;
    if (i == self->header.line_column)
      self->line =
          g_ascii_isdigit (word.data[0]) ? number : (gint64) ((guint64) self->line + (guint64) number);
  }
  return TRUE;
}

/* Costs that are left out at the end are 0, and so is Cachegrind's ".". */
static gboolean
parse_costs (const Callgrind *self, FdSpan text, double *values)
{
  memset (values, 0, self->costs.n_metrics * sizeof *values);
  for (guint i = 0; text.length > 0; i++) {
    FdSpan word = fd_span_take_word (&text);
    gint64 cost = 0;

    if (i == self->header.n_events || (!fd_span_is (word, ".") && !parse_number (word, &cost)))
      return FALSE;
    values[self->header.metrics[i]] += (double) cost * self->header.factors[i];
  }
  return TRUE;
}

static FdId
current_location (Callgrind *self)
{
  guint32 line = self->line > 0 && self->line <= G_MAXUINT32 ? (guint32) self->line : 0;

  if (self->function == FD_NONE)
    self->function =
        fd_callgrind_costs_function_in_file (&self->costs, self->context, fd_span (self->source_file));
  return fd_builder_location (self->builder,
                              &(FdLocation){ .function = self->function, .mapping = FD_NONE, .line = line });
}

static gboolean
read_cost_line (Callgrind *self, FdSpan line)
{
  FdCallgrindRow row = self->call;
  gboolean is_skipped = self->skips_cost;
  double values[FD_MAX_METRICS];

  self->call = (FdCallgrindRow){ .callee = FD_NONE };
  self->skips_cost = FALSE;
  if (!take_positions (self, &line) || is_skipped || self->context == FD_NONE || self->header.n_events == 0 ||
      !parse_costs (self, line, values))
    return FALSE;
  if (line.length == 0 && row.callee == FD_NONE)
    return TRUE;

  row.context = self->context;
  row.location = current_location (self);
  fd_callgrind_costs_add (&self->costs, &row, values);
  self->part_total += row.callee == FD_NONE ? values[0] : 0;
  return TRUE;
}

static void
check_totals (Callgrind *self, FdSpan text)
{
  double totals[FD_MAX_METRICS] = { 0 };

  if (self->part_total != 0 && parse_costs (self, text, totals) && totals[0] != self->part_total)
    fd_builder_warn (self->builder,
                     _ ("The costs do not add up to the file’s own total, so it may be damaged."));
  self->part_total = 0;
}

static void
read_header_line (Callgrind *self, FdSpan key, FdSpan value)
{
  read_header_value (&self->header, self->builder, key, value);
  if (self->costs.rows->len == 0)
    self->costs.n_metrics = fd_builder_peek (self->builder)->n_metrics;

  if (fd_span_is (key, "totals"))
    check_totals (self, value);
  /* Callgrind's "summary:" is at the start of a part, and that of the others at the end. */
  if (fd_span_is (key, "totals") || fd_span_is (key, "summary"))
    self->has_sum = fd_span_is (key, "totals") || self->part_total != 0;
}

/* Xdebug begins each run that it appends to a file with a line of "=". */
static gboolean
is_remark (FdSpan line)
{
  return line.length == 0 || line.data[0] == '#' || fd_span_has_prefix (line, "====");
}

/* Splits "key=value" or "key: value", and returns the separator, or 0 for any other line. */
static char
split_line (FdSpan line, FdSpan *key, FdSpan *value)
{
  *key = (FdSpan){ line.data, 0 };
  while (key->length < line.length && g_ascii_isalpha (line.data[key->length]))
    key->length++;
  *value = fd_span_trim (fd_span_skip (line, key->length + 1));
  if (key->length == 0 || key->length == line.length)
    return '\0';
  return line.data[key->length];
}

static gboolean
read_line (Callgrind *self, FdSpan line)
{
  FdSpan key;
  FdSpan value;

  if (is_remark (line))
    return TRUE;

  switch (split_line (line, &key, &value)) {
  case '=':
    return read_body_line (self, key, value);
  case ':':
    read_header_line (self, key, value);
    return TRUE;
  default:
    return read_cost_line (self, line);
  }
}

static gboolean
lacks_its_end (const Callgrind *self)
{
  return self->header.ends_in_sum && !self->has_sum;
}

static gboolean
read_lines (Callgrind *self, FdInput *input, GError **error)
{
  for (FdSpan line; fd_input_next_line (input, &line);) {
    line = fd_span_trim (line);
    if (fd_input_line_is_unterminated (input) && lacks_its_end (self) && !fd_span_contains (line, ": "))
      break;
    if (!read_line (self, line))
      fd_builder_skip_line (self->builder, fd_input_get_line_number (input));
    if (fd_builder_peek (self->builder)->n_metrics != self->costs.n_metrics)
      return fd_fail (error, FD_ERROR_DAMAGED, _ ("line %lu: this part has events that the first one lacks"),
                      (unsigned long) fd_input_get_line_number (input));
  }
  if (lacks_its_end (self) || self->call.callee != FD_NONE)
    fd_input_mark_cut_short (input);
  return self->costs.rows->len > 0 || fd_fail (error, FD_ERROR_DAMAGED, _ ("there are no costs in it"));
}

static FdId
add_thread (const Callgrind *self)
{
  FdSpan name = fd_span (self->header.program ? fd_path_tail (self->header.program) : NULL);

  return fd_builder_named_thread (self->builder, self->header.pid, self->header.pid, name);
}

static void
callgrind_clear (Callgrind *self)
{
  g_free (self->header.program);
  fd_callgrind_costs_clear (&self->costs);
  g_string_chunk_free (self->strings);
  g_ptr_array_unref (self->names);
  for (NameKind kind = 0; kind < N_NAME_KINDS; kind++)
    fd_id_map_clear (&self->names_by_id[kind]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Callgrind, callgrind_clear)

static gboolean
read_callgrind (FdInput *input, FdBuilder *builder, GError **error)
{
  g_auto (Callgrind) self = {
    .builder = builder,
    .header.n_positions = 1,
    .strings = g_string_chunk_new (4096),
    .names = g_ptr_array_new (),
    .context = FD_NONE,
    .call.callee = FD_NONE,
  };

  fd_callgrind_costs_init (&self.costs, builder);
  self.costs.n_metrics = fd_builder_peek (builder)->n_metrics; /* Those of the process's earlier files. */
  if (!read_lines (&self, input, error) || !fd_input_check (input, error))
    return FALSE;

  fd_callgrind_costs_link_calls (&self.costs);
  fd_add_exact_costs (&self.costs);
  fd_add_estimated_tree (&self.costs, add_thread (&self));
  return TRUE;
}

/* A title or a shell's prompt may stand above the header. */
static gboolean
probe_callgrind (FdSpan head)
{
  const guint most_other_lines = 10;

  for (guint n_other = 0; head.length > 0 && n_other <= most_other_lines;) {
    FdSpan line = fd_span_trim (fd_span_take_until (&head, '\n'));
    FdSpan key;
    FdSpan value;

    if (fd_span_is (line, "# callgrind format") || fd_span_has_prefix (line, "events: ") ||
        fd_span_has_prefix (line, "events:\t"))
      return n_other == 0 || fd_span_contains (head, "fn=");
    n_other += !is_remark (line) && split_line (line, &key, &value) != ':';
  }
  return FALSE;
}

/* That of the first line such as "pid: 12", or 0. */
static guint64
find_header_number (FdSpan head, const char *wanted)
{
  guint64 number = 0;

  for (FdSpan key, value; head.length > 0;)
    if (split_line (fd_span_take_until (&head, '\n'), &key, &value) == ':' && fd_span_is (key, wanted) &&
        fd_span_to_unsigned (value, 10, &number))
      break;
  return number;
}

/* Callgrind can write a file for each thread of a process, and for each dump of its counters. */
static FdPart
identify_part (FdSpan head)
{
  return (FdPart){ find_header_number (head, "pid"), find_header_number (head, "part"),
                   find_header_number (head, "thread") };
}

const FdReader fd_callgrind_reader = {
  .id = "callgrind",
  .name = N_ ("Callgrind profile"),
  .version = 3,
  .probe = probe_callgrind,
  .read = read_callgrind,
  .has_entry_addresses = TRUE,
  .identify_part = identify_part,
};
