/* The table of samples that Instruments exports as XML. Each value is written once with an id, and then
 * referred to, so every element becomes a Value that is kept by its id and handed to its parent. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/fd-unreadable.h"
#include "formats/readers/common/fd-xml.h"

#include <glib/gi18n.h>

typedef enum {
  KIND_OTHER,
  KIND_ROW,
  KIND_TIME,
  KIND_THREAD,
  KIND_TID,
  KIND_PROCESS,
  KIND_PID,
  KIND_STATE,
  KIND_WEIGHT,
  KIND_CYCLES,
  KIND_BACKTRACE,
  KIND_TAGGED_BACKTRACE,
  KIND_FRAME,
  KIND_BINARY,
  KIND_SOURCE,
  KIND_PATH,
  N_KINDS,
} Kind;

static const char *const element_names[N_KINDS] = {
  "",       "row",          "sample-time", "thread",           "tid",   "process", "pid",    "thread-state",
  "weight", "cycle-weight", "backtrace",   "tagged-backtrace", "frame", "binary",  "source", "path",
};

typedef struct {
  Kind kind;
  FdId id;          /* The builder's thread, stack, location or mapping. */
  guint64 number;   /* Its text as a number; or an address, a line or a process id. */
  const char *text; /* A name or a path. */
} Value;

/* An element whose end has not come yet. */
typedef struct {
  Value value;
  guint64 id; /* In the file; 0 for none. */
  gboolean is_reference;
  Value children[N_KINDS]; /* The last of each kind. */
} Element;

/* Rows lie deepest, and nothing of use lies below this. */
#define DEEPEST 12

typedef struct {
  FdBuilder *builder;
  GStringChunk *strings;
  GArray *values;
  FdIdMap value_of_id;
  GArray *frames; /* The locations of the backtrace at hand, innermost first. */
  GString *text;
  Element open[DEEPEST];
  guint depth;
} Reader;

static Kind
kind_of (const char *name)
{
  for (Kind kind = KIND_ROW; kind < N_KINDS; kind++)
    if (g_str_equal (name, element_names[kind]))
      return kind;
  return KIND_OTHER;
}

static gboolean
check_element (const char *name, const char *title, GError **error)
{
  if (g_str_equal (name, "text-addresses"))
    return fd_fail (error, FD_ERROR_FORMAT,
                    _ ("its stacks have no names; export the trace again with Xcode 14.3 or later"));
  if (g_str_equal (name, "schema") && !g_str_equal (title, "time-profile") &&
      !g_str_equal (title, "cpu-profile"))
    return fd_unreadable_refuse_instruments (error);
  return TRUE;
}

static gboolean
look_up (Reader *self, Element *element, const char *reference, GError **error)
{
  FdId index = fd_id_map_lookup (&self->value_of_id, g_ascii_strtoull (reference, NULL, 10));

  if (index == FD_NONE || g_array_index (self->values, Value, index).kind != element->value.kind)
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("it refers to a %s that it never defined"),
                    element_names[element->value.kind]);
  element->value = g_array_index (self->values, Value, index);
  element->is_reference = TRUE;
  return TRUE;
}

static FdId
add_mapping (Reader *self, const char **names, const char **values)
{
  const char *path = fd_xml_get (names, values, "path");
  g_autoptr (GString) build_id = g_string_new (fd_xml_get (names, values, "UUID"));

  g_string_replace (g_string_ascii_down (build_id), "-", "", 0);
  if (strspn (build_id->str, "0123456789abcdef") < build_id->len)
    g_string_truncate (build_id, 0);
  return fd_builder_mapping (self->builder, fd_span (*path ? path : fd_xml_get (names, values, "name")),
                             fd_span (build_id->str), 0, 0, 0);
}

static void
read_attributes (Reader *self, Value *value, const char **names, const char **values)
{
  static const char *const numbers[N_KINDS] = {
    [KIND_FRAME] = "addr", [KIND_BINARY] = "load-addr", [KIND_SOURCE] = "line"
  };
  static const char *const texts[N_KINDS] = {
    [KIND_FRAME] = "name", [KIND_THREAD] = "fmt", [KIND_PROCESS] = "fmt"
  };

  if (numbers[value->kind])
    value->number = g_ascii_strtoull (fd_xml_get (names, values, numbers[value->kind]), NULL, 0);
  if (texts[value->kind])
    value->text = g_string_chunk_insert_const (self->strings, fd_xml_get (names, values, texts[value->kind]));
  if (value->kind == KIND_BINARY)
    value->id = add_mapping (self, names, values);
}

static void
start_cb (GMarkupParseContext *context, const char *name, const char **names, const char **values,
          gpointer data, GError **error)
{
  Reader *self = data;
  Kind kind = kind_of (name);
  const char *reference = fd_xml_get (names, values, "ref");

  if ((kind == KIND_OTHER && !check_element (name, fd_xml_get (names, values, "name"), error)) ||
      ++self->depth >= DEEPEST)
    return;

  Element *element = &self->open[self->depth];
  *element = (Element){ .value = { kind, FD_NONE, 0, "" },
                        .id = g_ascii_strtoull (fd_xml_get (names, values, "id"), NULL, 10) };
  g_string_truncate (self->text, 0);
  if (kind != KIND_OTHER && *reference)
    look_up (self, element, reference, error);
  else
    read_attributes (self, &element->value, names, values);
}

static void
text_cb (GMarkupParseContext *context, const char *text, gsize length, gpointer data, GError **error)
{
  g_string_append_len (((Reader *) data)->text, text, (gssize) length);
}

/* NULL if the element has none of that kind. */
static const Value *
get_child (const Element *element, Kind kind)
{
  return element->children[kind].kind == kind ? &element->children[kind] : NULL;
}

/* What stands before the ids in "main 0x8480c1 (shop, pid: 501)" or "shop (501)". */
static FdSpan
name_before (const char *text, const char *mark)
{
  const char *end = g_strrstr (text, mark);

  return fd_span_trim (end ? fd_span_between (text, end) : fd_span (text));
}

static FdId
add_thread (Reader *self, const Element *element)
{
  const Value *process = get_child (element, KIND_PROCESS);
  gint64 pid = (gint64) element->children[KIND_PROCESS].number;
  FdId thread = fd_builder_thread (self->builder, pid, (gint64) element->children[KIND_TID].number);

  fd_builder_name_thread (self->builder, thread, name_before (element->value.text, " 0x"));
  if (process)
    fd_builder_name_process (self->builder, pid, name_before (process->text, " ("));
  return thread;
}

/* Without a symbol, a frame goes by its place in its binary, which is the same in every run. */
static FdId
add_frame (Reader *self, const Element *element)
{
  const Value *binary = get_child (element, KIND_BINARY);
  const Value *source = get_child (element, KIND_SOURCE);
  FdFunctionInfo info = { .name = fd_span (element->value.text),
                          .file = fd_span (source ? source->text : NULL) };

  if (info.name.length == 0 || fd_span_has_prefix (info.name, "0x"))
    return fd_builder_location (
        self->builder, &(FdLocation){ .address = element->value.number - (binary ? binary->number : 0),
                                      .function = FD_NONE,
                                      .mapping = binary ? binary->id : FD_NONE });
  if (binary && !fd_builder_has_failed (self->builder))
    info.library = fd_span (fd_builder_peek (self->builder)->mappings[binary->id].path);
  return fd_builder_frame (self->builder, &info, source ? (guint32) source->number : 0);
}

static FdId
add_stack (Reader *self, const Element *element)
{
  const Value *inner = get_child (element, KIND_BACKTRACE);
  FdId stack = inner ? inner->id
                     : fd_builder_stack_from_leaf (self->builder, (FdId *) (gpointer) self->frames->data,
                                                   self->frames->len);

  g_array_set_size (self->frames, 0);
  return stack;
}

static void
add_weight (Reader *self, FdId sample, const char *name, FdUnit unit, double weight)
{
  fd_builder_add_weight (self->builder, sample,
                         fd_builder_metric (self->builder, fd_span (name), unit, FD_MEASURE_SAMPLED), weight);
}

static void
add_sample (Reader *self, const Element *row)
{
  const Value *tagged = get_child (row, KIND_TAGGED_BACKTRACE);
  const Value *stack = tagged ? tagged : get_child (row, KIND_BACKTRACE);
  const Value *thread = get_child (row, KIND_THREAD);
  const Value *state = get_child (row, KIND_STATE);
  const Value *cycles = get_child (row, KIND_CYCLES);
  double weight = (double) (cycles ? cycles : &row->children[KIND_WEIGHT])->number;
  FdId sample =
      fd_builder_add_sample (self->builder, stack ? stack->id : FD_ROOT, thread ? thread->id : FD_NONE,
                             (gint64) row->children[KIND_TIME].number);

  /* The metric of running threads comes first, and so is the default. */
  gboolean is_running = state == NULL || g_str_equal (state->text, "Running");
  add_weight (self, sample, cycles ? "cycles" : "time", cycles ? FD_UNIT_COUNT : FD_UNIT_NS,
              is_running ? weight : 0);
  add_weight (self, sample, "samples", FD_UNIT_COUNT, is_running);
  if (!is_running && !cycles)
    add_weight (self, sample, "waiting", FD_UNIT_NS, weight);
}

static void
complete (Reader *self, Element *element)
{
  Value *value = &element->value;

  switch (value->kind) {
  case KIND_ROW:
    add_sample (self, element);
    break;
  case KIND_THREAD:
    value->id = add_thread (self, element);
    break;
  case KIND_PROCESS:
    value->number = element->children[KIND_PID].number;
    break;
  case KIND_BACKTRACE:
  case KIND_TAGGED_BACKTRACE:
    value->id = add_stack (self, element);
    break;
  case KIND_FRAME:
    value->id = add_frame (self, element);
    break;
  case KIND_SOURCE:
    value->text = element->children[KIND_PATH].text;
    break;
  case KIND_STATE:
  case KIND_PATH:
    value->text = g_string_chunk_insert_const (self->strings, g_strstrip (self->text->str));
    break;
  case KIND_BINARY:
    break;
  default:
    value->number = g_ascii_strtoull (self->text->str, NULL, 10);
  }
}

static void
end_cb (GMarkupParseContext *context, const char *name, gpointer data, GError **error)
{
  Reader *self = data;
  guint depth = self->depth--;

  if (depth >= DEEPEST || self->open[depth].value.kind == KIND_OTHER)
    return;

  Element *element = &self->open[depth];
  if (!element->is_reference)
    complete (self, element);
  if (!element->is_reference && element->id != 0) {
    fd_id_map_insert (&self->value_of_id, element->id, self->values->len);
    g_array_append_val (self->values, element->value);
  }
  if (element->value.kind == KIND_FRAME)
    g_array_append_val (self->frames, element->value.id);
  self->open[depth - 1].children[element->value.kind] = element->value;
}

static gboolean
read_xctrace (FdInput *input, FdBuilder *builder, GError **error)
{
  static const GMarkupParser parser = { .start_element = start_cb, .end_element = end_cb, .text = text_cb };
  g_autoptr (GStringChunk) strings = g_string_chunk_new (1 << 16);
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (Value));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FdId));
  g_autoptr (GString) text = g_string_new (NULL);
  Reader self = { .builder = builder, .strings = strings, .values = values, .frames = frames, .text = text };
  gboolean succeeded = fd_xml_read (input, &parser, &self, error);

  fd_id_map_clear (&self.value_of_id);
  return succeeded;
}

static gboolean
probe_xctrace (FdSpan head)
{
  return fd_xml_has_root (head, "trace-query-result");
}

const FdReader fd_xctrace_reader = {
  .id = "xctrace",
  .name = N_ ("Instruments export"),
  .version = 1,
  .probe = probe_xctrace,
  .read = read_xctrace,
};
