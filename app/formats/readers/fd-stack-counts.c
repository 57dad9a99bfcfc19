/* What bpftrace, BCC and DTrace print for a count that is keyed by a stack: one frame a line, innermost
 * first, and then a number. */

#include "formats/fd-reader.h"

#include <glib/gi18n.h>
#include <math.h>

/* A word of so many hexadecimal digits before a name is its address. */
#define SHORTEST_ADDRESS 6

typedef struct {
  FdInput *input;
  FdBuilder *builder;
  GArray *frames; /* Of the record at hand. */
  GString *key;   /* Its parts that are no stack, which name its thread. */
  FdIdMap threads;
} Reader;

/* Frames */

static gboolean
is_number (FdSpan text, guint base)
{
  guint64 number = 0;

  return fd_span_to_unsigned (text, base, &number);
}

/* Cuts `text` at its last `mark`, and returns what came after. */
static FdSpan
take_after_last (FdSpan *text, char mark)
{
  const char *at = memrchr (text->data, mark, text->length);
  FdSpan tail = at ? fd_span_between (at + 1, fd_span_end (*text)) : FD_NO_SPAN;

  text->length = at ? (gsize) (at - text->data) : text->length;
  return tail;
}

static gboolean
drop_offset (FdSpan *name)
{
  FdSpan rest = *name;
  FdSpan offset = take_after_last (&rest, '+');

  if (rest.length == 0 || !(fd_span_has_prefix (offset, "0x") ? is_number (fd_span_skip (offset, 2), 16)
                                                              : is_number (offset, 10)))
    return FALSE;
  *name = rest;
  return TRUE;
}

/* "55d0c0a01234 scan+81 (/bin/shop)" */
static void
drop_address (FdFunctionInfo *info)
{
  FdSpan rest = info->name;
  FdSpan address = fd_span_take_word (&rest);

  rest = fd_span_trim (rest);
  if (rest.length == 0 || address.length < SHORTEST_ADDRESS || !is_number (address, 16))
    return;

  info->name = rest;
  FdSpan library = take_after_last (&rest, '(');
  if (fd_span_has_suffix (rest, " ") && fd_span_has_suffix (library, ")") && strchr ("/[", *library.data)) {
    info->name = fd_span_trim (rest);
    info->library = (FdSpan){ library.data, library.length - 1 };
  }
}

/* "scan+81@/src/a.c:12" */
static guint32
take_source (FdFunctionInfo *info)
{
  FdSpan name = info->name;
  guint64 line = 0;

  if (!fd_span_to_unsigned (take_after_last (&name, ':'), 10, &line))
    return 0;

  FdSpan file = take_after_last (&name, '@');
  if (file.length == 0 || !drop_offset (&name))
    return 0;
  info->name = name;
  info->file = file;
  return (guint32) MIN (line, G_MAXINT32);
}

static void
add_frame (Reader *self, FdSpan text)
{
  FdFunctionInfo info = { .name = fd_span_skip (
                              text, fd_span_has_prefix (text, "[inlined] ") ? strlen ("[inlined] ") : 0) };

  drop_address (&info);
  if (fd_span_has_prefix (info.name, "b'")) {
    info.name = fd_span_skip (info.name, 2);
    take_after_last (&info.name, '\'');
  }
  if (fd_span_contains (info.name, "`"))
    info.library = fd_span_take_until (&info.name, '`');

  guint32 line = take_source (&info);
  drop_offset (&info.name);
  if (fd_span_has_prefix (info.name, "0x") || fd_span_has_prefix (info.name, "["))
    info.kind = FD_FUNCTION_UNNAMED;

  FdId location = fd_builder_frame (self->builder, &info, line);
  g_array_append_val (self->frames, location);
}

/* Records */

static void
add_to_key (Reader *self, FdSpan part)
{
  while (part.length > 0 && strchr (", \t", part.data[0]))
    part = fd_span_skip (part, 1);
  while (part.length > 0 && strchr (", \t", part.data[part.length - 1]))
    part.length--;
  if (part.length > 0 && self->key->len > 0)
    g_string_append (self->key, ", ");
  g_string_append_len (self->key, part.data, (gssize) part.length);
}

static void
forget_record (Reader *self)
{
  g_array_set_size (self->frames, 0);
  g_string_truncate (self->key, 0);
}

static FdId
find_thread (Reader *self)
{
  FdSpan name = { self->key->str, self->key->len };
  FdId thread = fd_id_map_lookup (&self->threads, fd_span_hash (name, 0));
  gint64 number = (gint64) self->threads.size + 1;

  if (thread == FD_NONE && name.length > 0) {
    thread = fd_builder_named_thread (self->builder, number, number, name);
    fd_id_map_insert (&self->threads, fd_span_hash (name, 0), thread);
  }
  return thread;
}

static void
add_record (Reader *self, FdSpan metric, FdUnit unit, double value)
{
  FdId stack =
      fd_builder_stack_from_leaf (self->builder, (FdId *) (gpointer) self->frames->data, self->frames->len);

  fd_builder_add_weight (self->builder,
                         fd_builder_add_sample (self->builder, stack, find_thread (self), FD_NO_TIME),
                         fd_builder_metric (self->builder, metric, unit, FD_MEASURE_SUMMED), value);
  forget_record (self);
}

/* bpftrace */

/* Takes "@NAME[" off a line, and gives the name of the map's metric. */
static gboolean
take_opening (FdSpan *line, FdSpan *map)
{
  gsize end = 1;

  while (end < line->length && (g_ascii_isalnum (line->data[end]) || line->data[end] == '_'))
    end++;
  if (!fd_span_has_prefix (*line, "@") || !fd_span_has_prefix (fd_span_skip (*line, end), "["))
    return FALSE;
  *map = end > 1 ? (FdSpan){ line->data + 1, end - 1 } : fd_span ("samples");
  *line = fd_span_skip (*line, end + 1);
  return TRUE;
}

/* Takes "]: VALUE" off a line. The value is NAN where it is a histogram or the like. */
static gboolean
take_closing (FdSpan *line, double *value)
{
  FdSpan rest = *line;
  FdSpan tail = take_after_last (&rest, ']');

  if (!fd_span_has_prefix (tail, ":"))
    return FALSE;
  *line = rest;
  if (!fd_span_to_double (fd_span_trim (fd_span_skip (tail, 1)), value))
    *value = (double) NAN;
  return TRUE;
}

/* Reads the lines after an opening one, up to the record's value. */
static double
read_stacks_of_key (Reader *self)
{
  double value = (double) NAN;

  for (FdSpan line; fd_input_next_line (self->input, &line);) {
    gboolean is_separator = fd_span_has_prefix (line, ",") || fd_span_has_prefix (line, "]");
    gboolean is_last = is_separator && take_closing (&line, &value);

    if (is_separator)
      add_to_key (self, line);
    else if (line.length > 0)
      add_frame (self, fd_span_trim (line));
    if (is_last)
      return value;
  }
  fd_input_mark_cut_short (self->input);
  return value;
}

/* A record of one line has empty stacks, or is of a map that has none. Only the end tells which. */
static void
add_stackless_records (Reader *self, FdSpan lines, const FdIdMap *maps)
{
  while (lines.length > 0) {
    FdSpan line = fd_span_take_until (&lines, '\n');
    FdSpan map;
    double value = 0;

    if (take_opening (&line, &map) && take_closing (&line, &value) && !isnan (value) &&
        fd_id_map_lookup (maps, fd_span_hash (map, 0)) != FD_NONE) {
      add_to_key (self, line);
      add_record (self, map, FD_UNIT_COUNT, value);
    }
  }
}

static void
read_bpftrace (Reader *self)
{
  g_autoptr (GString) stackless = g_string_new (NULL);
  g_autoptr (GString) name = g_string_new (NULL);
  g_auto (FdIdMap) maps_with_stacks = { 0 };

  for (FdSpan line, map; fd_input_next_line (self->input, &line);) {
    FdSpan key = line;
    double value = 0;

    if (!take_opening (&key, &map))
      continue;
    if (take_closing (&key, &value)) {
      g_string_append_c (g_string_append_len (stackless, line.data, (gssize) line.length), '\n');
      continue;
    }

    g_string_append_len (g_string_truncate (name, 0), map.data, (gssize) map.length);
    add_to_key (self, key);
    if (!isnan (value = read_stacks_of_key (self))) {
      fd_id_map_insert (&maps_with_stacks, fd_span_hash (fd_span (name->str), 0), 0);
      add_record (self, fd_span (name->str), FD_UNIT_COUNT, value);
    }
    forget_record (self);
  }
  add_stackless_records (self, (FdSpan){ stackless->str, stackless->len }, &maps_with_stacks);
}

static gboolean
is_bpftrace (FdSpan head)
{
  gboolean is_open = FALSE;
  double value = 0;

  for (FdSpan map; head.length > 0;) {
    FdSpan line = fd_span_trim_end (fd_span_take_until (&head, '\n'));

    if (take_opening (&line, &map))
      is_open = !take_closing (&line, &value);
    else if (is_open && take_closing (&line, &value) && !isnan (value))
      return TRUE;
  }
  return FALSE;
}

/* BCC and DTrace */

static gsize
measure_indent (FdSpan line)
{
  return line.length - fd_span_trim (line).length;
}

/* The probe that printed, under DTrace's heading: "  0  64091   :tick-60s". */
static gboolean
is_probe_line (FdSpan text)
{
  FdSpan processor = fd_span_take_word (&text);
  FdSpan probe = fd_span_take_word (&text);

  return is_number (processor, 10) && is_number (probe, 10);
}

/* BCC ends a record with "-   COMM (PID)" or "COMM [PID]". */
static gboolean
take_process (Reader *self, FdSpan text)
{
  gboolean has_dash = fd_span_has_prefix (text, "- ");
  FdSpan pid = take_after_last (&text, has_dash ? '(' : '[');

  if (pid.length < 2 || !fd_span_has_suffix (text, " ") ||
      !is_number ((FdSpan){ pid.data, pid.length - 1 }, 10))
    return FALSE;
  add_to_key (self, fd_span_skip (text, has_dash ? 1 : 0));
  return TRUE;
}

/* DTrace prints the other parts of a key less indented than its frames. */
static void
read_lines_of_record (Reader *self, FdSpan lines)
{
  FdSpan rest = lines;
  gsize indent = 0;

  if (take_process (self, fd_span_trim (rest.length > 0 && fd_span_contains (rest, "\n")
                                            ? take_after_last (&rest, '\n')
                                            : rest)))
    lines.length = rest.length < lines.length ? rest.length : 0;
  for (rest = lines; rest.length > 0;) {
    gsize own = measure_indent (fd_span_take_until (&rest, '\n'));

    indent = MAX (indent, own);
  }
  while (lines.length > 0) {
    FdSpan line = fd_span_take_until (&lines, '\n');

    if (measure_indent (line) < indent)
      add_to_key (self, line);
    else if (line.length > 0 && !fd_span_is (fd_span_trim (line), "--"))
      add_frame (self, fd_span_trim (line));
  }
}

static void
read_indented (Reader *self)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  gboolean is_off_cpu = FALSE;
  guint64 count = 0;

  for (FdSpan line; fd_input_next_line (self->input, &line);) {
    if (line.length == 0)
      continue;
    if (measure_indent (line) == 0 || is_probe_line (line)) {
      is_off_cpu |= fd_span_has_prefix (line, "Tracing off-CPU time (us)");
      g_string_truncate (lines, 0);
    } else if (fd_span_to_unsigned (fd_span_trim (line), 10, &count)) {
      read_lines_of_record (self, (FdSpan){ lines->str, lines->len });
      add_record (self, fd_span (is_off_cpu ? "off-cpu" : "samples"), is_off_cpu ? FD_UNIT_NS : FD_UNIT_COUNT,
                  (double) count * (is_off_cpu ? FD_NS_PER_US : 1));
      g_string_truncate (lines, 0);
    } else {
      g_string_append_len (g_string_append_c (lines, '\n'), line.data, (gssize) line.length);
    }
  }
  if (lines->len > 0)
    fd_input_mark_cut_short (self->input);
}

static gboolean
is_indented (FdSpan head)
{
  for (gboolean follows_frame = FALSE; head.length > 0;) {
    FdSpan line = fd_span_trim_end (fd_span_take_until (&head, '\n'));

    if (follows_frame && measure_indent (line) > 0 && is_number (fd_span_trim (line), 10))
      return TRUE;
    if (line.length > 0)
      follows_frame = measure_indent (line) > 0 && !is_number (fd_span_take_last_word (&line), 10);
  }
  return FALSE;
}

static gboolean
read_stack_counts (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FdId));
  g_autoptr (GString) key = g_string_new (NULL);
  Reader self = { .input = input, .builder = builder, .frames = frames, .key = key };

  (is_bpftrace (fd_input_peek (input, FD_PROBE_SIZE)) ? read_bpftrace : read_indented) (&self);
  fd_id_map_clear (&self.threads);
  return TRUE;
}

static gboolean
probe_stack_counts (FdSpan head)
{
  return !memchr (head.data, '\0', head.length) && !fd_span_has_prefix (fd_span_trim (head), "{") &&
         !fd_span_has_prefix (fd_span_trim (head), "[\n") && (is_bpftrace (head) || is_indented (head));
}

const FdReader fd_stack_counts_reader = {
  .id = "stack-counts",
  .name = N_ ("bpftrace, BCC or DTrace stacks"),
  .version = 1,
  .probe = probe_stack_counts,
  .read = read_stack_counts,
};
