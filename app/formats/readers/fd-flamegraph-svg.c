/* A picture from FlameGraph, inferno or Flamediff, read back into stacks. Each box gives a name and a total,
 * and its parent is the box that lies over its middle in the row before. */

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/readers/common/fd-xml.h"
#include "model/fd-trace.h"

#include <glib/gi18n.h>
#include <math.h>

#define TITLE "^(.*) \\(([0-9][0-9,]*(?:\\.[0-9]+)?) ([^()]*), ([0-9.]+)%(; [-+]?[0-9.]+%)?\\)$"

/* flamegraph.pl rounds the edges of boxes to a tenth of a pixel. */
#define ROUNDING 0.11

typedef struct {
  const char *name;
  double y, left, right;
  double values[FD_N_SIDES]; /* Totals at first, and what is left for itself once its children are known. */
  gboolean is_root;
  FdId stack; /* FD_NONE if it hangs from nothing. */
} Box;

typedef struct {
  FdBuilder *builder;
  GRegex *title_pattern;
  GStringChunk *strings;
  GArray *boxes;
  GString *title;
  gboolean is_in_title;
  Box box; /* Whose `rect` is awaited, if it has a name. */
  gboolean is_ours;
  gboolean is_pair;
  const char *metric, *unit;
  guint n_untitled;
} Reader;

static double
get_number (const char **names, const char **values, const char *name)
{
  return g_ascii_strtod (fd_xml_get (names, values, name), NULL);
}

static const char *
keep (Reader *self, const char *text)
{
  return g_string_chunk_insert_const (self->strings, text);
}

static void
parse_title (Reader *self)
{
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (self->title_pattern, g_strchomp (self->title->str), 0, &match)) {
    self->n_untitled += self->boxes->len > 0;
    return;
  }

  g_auto (GStrv) parts = g_match_info_fetch_all (match);
  g_autoptr (GString) number = g_string_new (parts[2]);

  g_string_replace (number, ",", "", 0);
  self->box = (Box){ .name = keep (self, parts[1]),
                     .values = { g_ascii_strtod (number->str, NULL) },
                     .is_root = g_str_equal (parts[4], "100") };
  self->unit = keep (self, parts[3]);
  if (parts[5])
    fd_builder_warn (
        self->builder, "%s",
        _ ("This is a differential picture, which holds the values of its second profile only."));
}

/* Our own frames have exact totals, and the range of their subtree's ids in place of edges. */
static void
read_own_frame (Reader *self, const char **names, const char **values)
{
  char *end = NULL;

  self->box = (Box){ .name = keep (self, fd_xml_get (names, values, "data-name")) };
  self->box.left = g_ascii_strtod (fd_xml_get (names, values, "data-box"), &end);
  self->box.right = g_ascii_strtod (end, NULL);
  self->box.is_root = self->box.left == FD_ROOT;
  self->box.values[FD_BEFORE] = g_ascii_strtod (fd_xml_get (names, values, "data-totals"), &end);
  self->box.values[FD_AFTER] = g_ascii_strtod (end, NULL);
  self->is_pair |= *end != '\0';
}

static void
place_box (Reader *self, const char **names, const char **values)
{
  gboolean is_exact = *fd_xml_get (names, values, "fg:w") != '\0';

  self->box.y = get_number (names, values, "y");
  if (!self->is_ours) {
    self->box.left = get_number (names, values, is_exact ? "fg:x" : "x");
    self->box.right = self->box.left + get_number (names, values, is_exact ? "fg:w" : "width");
  }
  if (isfinite (self->box.y + self->box.left + self->box.right))
    g_array_append_val (self->boxes, self->box);
  self->box.name = NULL;
}

static void
start_cb (GMarkupParseContext *context, const char *name, const char **names, const char **values,
          gpointer data, GError **error)
{
  Reader *self = data;

  self->is_in_title = g_str_equal (name, "title") && !self->is_ours;
  g_string_truncate (self->title, 0);
  if (*fd_xml_get (names, values, "data-metric")) {
    self->is_ours = TRUE;
    self->metric = keep (self, fd_xml_get (names, values, "data-metric"));
    self->unit = keep (self, fd_xml_get (names, values, "data-unit"));
  } else if (*fd_xml_get (names, values, "data-totals")) {
    read_own_frame (self, names, values);
  } else if (self->box.name && g_str_equal (name, "rect")) {
    place_box (self, names, values);
  }
}

static void
text_cb (GMarkupParseContext *context, const char *text, gsize length, gpointer data, GError **error)
{
  Reader *self = data;

  if (self->is_in_title)
    g_string_append_len (self->title, text, (gssize) length);
}

static void
end_cb (GMarkupParseContext *context, const char *name, gpointer data, GError **error)
{
  Reader *self = data;

  if (self->is_in_title)
    parse_title (self);
  self->is_in_title = FALSE;
}

static int
compare_places (gconstpointer a, gconstpointer b, gpointer root_y)
{
  const Box *first = a;
  const Box *second = b;
  double order = fabs (first->y - *(double *) root_y) - fabs (second->y - *(double *) root_y);

  if (order == 0)
    order = first->left + first->right - second->left - second->right;
  return (order > 0) - (order < 0);
}

/* Among `row` up to `end`, which is in order, as its children are. At an edge, rounding leaves a choice, and
 * then it is the one that has enough value left. */
static Box *
find_parent (const Box *child, Box **row, const Box *end)
{
  double middle = (child->left + child->right) / 2;

  while (*row + 1 < end && ((*row)->right <= middle - ROUNDING ||
                            ((*row)[1].left <= middle + ROUNDING && (*row)->values[0] < child->values[0])))
    (*row)++;

  Box *parent = *row + 1 < end && (*row)->right <= middle && (*row)[1].left <= middle &&
                        (*row)[1].values[0] >= child->values[0]
                    ? *row + 1
                    : *row;
  return parent->left <= middle + ROUNDING && middle - ROUNDING <= parent->right ? parent : NULL;
}

/* Returns how many boxes hang from nothing. Side by side, a picture of ours shows a frame twice. */
static guint
link_row (Reader *self, Box *parents, Box *row, const Box *end)
{
  guint n_loose = 0;

  for (Box *box = row; box < end; box++) {
    Box *parent = find_parent (box, &parents, row);

    if (self->is_ours && box + 1 < end && box->left == box[1].left) {
      box->values[FD_BEFORE] = box->values[FD_AFTER] = 0;
      box->right = box->left;
    } else if (parent && parent->stack != FD_NONE) {
      FdId frame = fd_builder_frame (self->builder, &(FdFunctionInfo){ .name = fd_span (box->name) }, 0);

      box->stack = fd_builder_push (self->builder, parent->stack, frame);
      for (FdSide side = 0; side < FD_N_SIDES; side++)
        parent->values[side] -= box->values[side];
    } else {
      n_loose++;
    }
  }
  return n_loose;
}

static gboolean
link_boxes (Reader *self, GError **error)
{
  Box *boxes = (Box *) (gpointer) self->boxes->data;
  Box *end = boxes + self->boxes->len;
  Box root = { 0 };
  guint n_loose = self->n_untitled;

  for (Box *box = boxes; box < end; box++) {
    box->stack = FD_NONE;
    root = box->is_root ? *box : root;
  }
  if (!root.is_root)
    return fd_fail (
        error, FD_ERROR_FORMAT,
        _ ("this picture does not hold a whole flame graph with its values; open the trace or the "
           "folded stacks that it was drawn from"));

  g_array_sort_with_data (self->boxes, compare_places, &root.y);

  Box *parents = boxes;
  while (parents + 1 < end && parents[1].y == root.y)
    parents++;
  *parents = root;
  parents->stack = FD_ROOT;
  for (Box *row = parents + 1, *next = row; row < end; parents = row, row = next) {
    while (next < end && next->y == row->y)
      next++;
    n_loose += link_row (self, parents, row, next);
  }
  if (n_loose > 0)
    fd_builder_warn (self->builder,
                     ngettext ("%u frame has no value or no caller, and was left out.",
                               "%u frames have no value or no caller, and were left out.", n_loose),
                     n_loose);
  return TRUE;
}

/* The word after a title's number is free text. */
static FdId
add_metric (const Reader *self, FdSide side, double *factor)
{
  static const struct {
    const char *word, *name;
    FdUnit unit;
    double factor;
  } units[] = {
    { "ns", "time", FD_UNIT_NS, 1 },
    { "us", "time", FD_UNIT_NS, FD_NS_PER_US },
    { "ms", "time", FD_UNIT_NS, FD_NS_PER_MS },
    { "s", "time", FD_UNIT_NS, FD_NS_PER_S },
    { "bytes", "bytes", FD_UNIT_BYTES, 1 },
  };
  const char *name = self->unit;
  FdUnit unit = FD_UNIT_COUNT;

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++) {
    if (g_str_equal (self->unit, units[i].word)) {
      name = units[i].name;
      unit = units[i].unit;
      *factor = units[i].factor;
    }
  }
  name = self->metric ? self->metric : name;
  name = self->is_pair ? (side == FD_BEFORE ? "before" : "after") : name;
  return fd_builder_metric (self->builder, fd_span (*name ? name : "samples"), unit, FD_MEASURE_SUMMED);
}

static void
add_samples (const Reader *self)
{
  double factor = 1;
  FdId metrics[] = { add_metric (self, FD_BEFORE, &factor), add_metric (self, FD_AFTER, &factor) };

  for (guint i = 0; i < self->boxes->len; i++) {
    const Box *box = &g_array_index (self->boxes, Box, i);
    FdId sample = box->stack != FD_NONE
                      ? fd_builder_add_sample (self->builder, box->stack, FD_NONE, FD_NO_TIME)
                      : FD_NONE;

    /* Rounded counts can leave a little less than nothing, and fractions a trace of something. */
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      if (box->values[side] > 1e-3)
        fd_builder_add_weight (self->builder, sample, metrics[side], box->values[side] * factor);
  }
  if (self->is_pair)
    fd_builder_mark_pair (self->builder);
  fd_builder_warn (
      self->builder, "%s",
      _ ("A picture leaves out frames that are too thin to draw. Their cost counts as their callers’ own."));
}

static gboolean
read_picture (FdInput *input, FdBuilder *builder, GError **error)
{
  static const GMarkupParser parser = { .start_element = start_cb, .end_element = end_cb, .text = text_cb };
  g_autoptr (GRegex) pattern = g_regex_new (TITLE, G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GStringChunk) strings = g_string_chunk_new (1 << 16);
  g_autoptr (GArray) boxes = g_array_sized_new (FALSE, FALSE, sizeof (Box), 1);
  g_autoptr (GString) title = g_string_new (NULL);
  Reader self = { builder, pattern, strings, boxes, title, .unit = "" };

  if (!fd_xml_read (input, &parser, &self, error) || !link_boxes (&self, error))
    return FALSE;
  add_samples (&self);
  return TRUE;
}

static gboolean
probe_picture (FdSpan head)
{
  return fd_xml_has_root (head, "svg");
}

/* A folder of traces often holds pictures of them. */
static gboolean
is_no_trace_of_its_own (FdSpan head)
{
  return TRUE;
}

const FdReader fd_flamegraph_svg_reader = {
  .id = "flamegraph-svg",
  .name = N_ ("Flame graph picture"),
  .version = 1,
  .probe = probe_picture,
  .read = read_picture,
  .may_be_notes = is_no_trace_of_its_own,
};
