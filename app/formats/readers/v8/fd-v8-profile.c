/* V8's CPU and heap profiles, from Node, Deno or Chrome's DevTools, in the flat layout or the nested one. */

#include "formats/readers/v8/fd-v8-profile.h"

#include "formats/fd-reader.h"
#include "formats/json/fd-json-probe.h"
#include "formats/json/fd-json.h"
#include "formats/readers/v8/fd-ticks.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

typedef struct {
  gint64 id;
  FdId location; /* FD_NONE for the root. */
  double hits;   /* Or bytes, in a heap profile. */
} Node;

typedef struct {
  gint64 child;
  gint64 parent;
} Link;

#define NO_ID G_MININT64

/* A node whose end has not come yet. */
typedef struct {
  FdJsonCursor members;
  FdJsonCursor children;
  guint first_child; /* In the reader's `children`. */
  gint64 id, parent;
  char *name, *url;
  gint64 line, column;
  double hits;
} OpenNode;

typedef struct {
  FdJson *json;
  FdBuilder *builder;
  GArray *nodes, *links;
  GArray *open;
  GArray *children; /* The ids of the open nodes' children. */
} Reader;

/* Minified code has all its functions on one line, so there the column is needed to tell them apart. */
static char *
name_anonymous (const char *url, gint64 line, gint64 column)
{
  g_autofree char *path = g_strndup (url, strcspn (url, "?#"));
  const char *file = fd_path_tail (path);

  if (line <= 0)
    return *file ? g_strdup_printf ("(anonymous %s)", file) : g_strdup ("(anonymous)");
  if (line > 1 || column <= 1)
    return g_strdup_printf ("(anonymous %s:%" G_GINT64_FORMAT ")", file, line);
  return g_strdup_printf ("(anonymous %s:1:%" G_GINT64_FORMAT ")", file, column);
}

/* The location of a JavaScript function. `line` and `column` count from 1, and are 0 if unknown. */
static FdId
add_frame (FdBuilder *builder, const char *name, const char *url, gint64 line, gint64 column)
{
  g_autofree char *anonymous = *name ? NULL : name_anonymous (url, line, column);
  gboolean is_label = *name == '(' && *url == '\0';
  FdFunctionInfo info = { .name = fd_span (anonymous ? anonymous : name),
                          .file = fd_span (url),
                          .kind = is_label ? FD_FUNCTION_LABEL : FD_FUNCTION_SCRIPT };

  return fd_builder_frame (builder, &info, (guint32) CLAMP (line, 0, G_MAXINT32));
}

static void
open_node (Reader *self)
{
  OpenNode node = {
    .members = fd_json_members (self->json), .first_child = self->children->len, .id = NO_ID, .parent = NO_ID
  };

  g_array_append_val (self->open, node);
}

static void
add_link (Reader *self, gint64 child, gint64 parent)
{
  Link link = { child, parent };

  if (parent != NO_ID)
    g_array_append_val (self->links, link);
}

static void
close_node (Reader *self, OpenNode *open)
{
  g_autofree char *name = open->name;
  g_autofree char *url = open->url;
  Node node = { open->id != NO_ID ? open->id : NO_ID + 1 + self->nodes->len, FD_NONE, open->hits };

  if (g_strcmp0 (name, "(root)") != 0)
    node.location = add_frame (self->builder, name ? name : "", url ? url : "", open->line, open->column);
  g_array_append_val (self->nodes, node);

  add_link (self, node.id, open->parent);
  for (guint i = open->first_child; i < self->children->len; i++)
    add_link (self, g_array_index (self->children, gint64, i), node.id);
  g_array_set_size (self->children, open->first_child);
  g_array_append_val (self->children, node.id);
  g_array_set_size (self->open, self->open->len - 1);
}

static void
replace_text (char **text, const FdJson *json)
{
  g_free (*text);
  *text = fd_span_to_string (fd_json_text (json));
}

/* The file's lines and columns count from 0. */
static void
read_frame_member (const FdJson *json, OpenNode *node)
{
  if (fd_json_key_is (json, "functionName"))
    replace_text (&node->name, json);
  else if (fd_json_key_is (json, "url"))
    replace_text (&node->url, json);
  else if (fd_json_key_is (json, "lineNumber"))
    node->line = fd_json_integer (json, -1) + 1;
  else if (fd_json_key_is (json, "columnNumber"))
    node->column = fd_json_integer (json, -1) + 1;
}

static void
read_member (FdJson *json, OpenNode *node)
{
  if (fd_json_key_is (json, "id"))
    node->id = fd_json_integer (json, NO_ID);
  else if (fd_json_key_is (json, "parent"))
    node->parent = fd_json_integer (json, NO_ID);
  else if (fd_json_key_is (json, "hitCount") || fd_json_key_is (json, "selfSize"))
    node->hits = fd_json_number (json, 0);
  else if (fd_json_key_is (json, "children"))
    node->children = fd_json_elements (json);
  else if (fd_json_key_is (json, "callFrame"))
    for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);)
      read_frame_member (json, node);
  else
    read_frame_member (json, node);
}

static void
read_child (Reader *self)
{
  gint64 id = fd_json_integer (self->json, NO_ID);

  if (self->json->at->type == FD_JSON_OBJECT)
    open_node (self);
  else
    g_array_append_val (self->children, id);
}

/* Reads the node at hand and any that are nested in it, and appends to `nodes` and `links`. */
static void
read_node (FdJson *json, FdBuilder *builder, GArray *nodes, GArray *links)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenNode));
  g_autoptr (GArray) children = g_array_new (FALSE, FALSE, sizeof (gint64));
  Reader self = { json, builder, nodes, links, open, children };

  open_node (&self);
  while (open->len > 0) {
    OpenNode *node = &g_array_index (open, OpenNode, open->len - 1);

    if (fd_json_next (&node->children))
      read_child (&self);
    else if (fd_json_next (&node->members))
      read_member (json, node);
    else
      close_node (&self, node);
  }
}

/* As in {"result": {"profile": {…}}}. */
#define MAX_WRAPPING 2

struct FdV8Profile {
  FdBuilder *builder;
  GArray *nodes, *links;
  GArray *samples;    /* Node ids. */
  GArray *deltas;     /* Nanoseconds since the previous sample. */
  GArray *timestamps; /* In place of the deltas, in the old layout. */
  double start, end;  /* Microseconds, or seconds in the old layout. */
  gboolean is_old;
};

FdV8Profile *
fd_v8_profile_new (FdBuilder *builder)
{
  FdV8Profile *self = g_new0 (FdV8Profile, 1);

  self->builder = builder;
  self->nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  self->links = g_array_new (FALSE, FALSE, sizeof (Link));
  self->samples = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->deltas = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->timestamps = g_array_new (FALSE, FALSE, sizeof (gint64));
  return self;
}

void
fd_v8_profile_free (FdV8Profile *self)
{
  g_array_unref (self->nodes);
  g_array_unref (self->links);
  g_array_unref (self->samples);
  g_array_unref (self->deltas);
  g_array_unref (self->timestamps);
  g_free (self);
}

/* Each is multiplied by `unit`. What is no number counts as 0, to keep the lists in step. */
static void
read_numbers (FdJson *json, GArray *numbers, gint64 unit)
{
  for (FdJsonCursor element = fd_json_elements (json); fd_json_next (&element);) {
    gint64 number = fd_json_time (json, unit);

    number = number == FD_NO_TIME ? 0 : number;
    g_array_append_val (numbers, number);
  }
}

static void
read_own_member (FdV8Profile *self, FdJson *json)
{
  self->is_old |= fd_json_key_is (json, "head");
  if (fd_json_key_is (json, "nodes"))
    for (FdJsonCursor node = fd_json_elements (json); fd_json_next (&node);)
      read_node (json, self->builder, self->nodes, self->links);
  else if (fd_json_key_is (json, "head"))
    read_node (json, self->builder, self->nodes, self->links);
  else if (fd_json_key_is (json, "samples"))
    read_numbers (json, self->samples, 1);
  else if (fd_json_key_is (json, "timeDeltas"))
    read_numbers (json, self->deltas, FD_NS_PER_US);
  else if (fd_json_key_is (json, "timestamps"))
    read_numbers (json, self->timestamps, FD_NS_PER_US);
  else if (fd_json_key_is (json, "startTime"))
    self->start = fd_json_number (json, 0);
  else if (fd_json_key_is (json, "endTime"))
    self->end = fd_json_number (json, 0);
}

void
fd_v8_profile_read_member (FdV8Profile *self, FdJson *json)
{
  FdJsonCursor wrappers[MAX_WRAPPING];
  guint n_open = 0;

  do {
    if (n_open < MAX_WRAPPING && (fd_json_key_is (json, "cpuProfile") || fd_json_key_is (json, "profile") ||
                                  fd_json_key_is (json, "result")))
      wrappers[n_open++] = fd_json_members (json);
    else
      read_own_member (self, json);

    while (n_open > 0 && !fd_json_next (&wrappers[n_open - 1]))
      n_open--;
  } while (n_open > 0);
}

static void
append_all (GArray *array, const GArray *more)
{
  g_array_append_vals (array, more->data, more->len);
}

void
fd_v8_profile_append (FdV8Profile *self, const FdV8Profile *piece)
{
  append_all (self->nodes, piece->nodes);
  append_all (self->links, piece->links);
  append_all (self->samples, piece->samples);
  append_all (self->deltas, piece->deltas);
}

static double
to_nanoseconds (const FdV8Profile *self, double time)
{
  return CLAMP (time * (self->is_old ? FD_NS_PER_S : FD_NS_PER_US), 0, (double) FD_LATEST_TIME);
}

gint64
fd_v8_profile_get_start (const FdV8Profile *self)
{
  return (gint64) to_nanoseconds (self, self->start);
}

static GArray *
make_ticks (const FdV8Profile *self)
{
  GArray *ticks = g_array_new (FALSE, FALSE, sizeof (FdTick));
  const GArray *times = self->deltas->len > 0 ? self->deltas : self->timestamps;
  FdTick tick = { .time = fd_v8_profile_get_start (self) };

  for (guint i = 0; i < MIN (self->samples->len, times->len); i++) {
    gint64 time = g_array_index (times, gint64, i) + (times == self->deltas ? tick.time : 0);

    tick =
        (FdTick){ CLAMP (time, -FD_LATEST_TIME, FD_LATEST_TIME), g_array_index (self->samples, gint64, i) };
    g_array_append_val (ticks, tick);
  }
  return ticks;
}

/* Without times, the profile's length is shared out evenly: among the nodes' hits, or else the samples. */
static void
add_hits (const FdV8Profile *self, FdFrameTree *tree, FdId thread)
{
  double length = MAX (to_nanoseconds (self, self->end) - to_nanoseconds (self, self->start), 0);
  double total = 0;

  for (guint i = 0; i < self->nodes->len; i++)
    total += MAX (g_array_index (self->nodes, Node, i).hits, 0);
  for (guint i = 0; i < self->nodes->len; i++) {
    const Node *node = &g_array_index (self->nodes, Node, i);

    if (node->hits > 0)
      fd_ticks_add_hits (node->id, node->hits, length / total, tree, self->builder, thread);
  }
  for (guint i = 0; total == 0 && i < self->samples->len; i++)
    fd_ticks_add_hits (g_array_index (self->samples, gint64, i), 1, length / self->samples->len, tree,
                       self->builder, thread);
}

static FdFrameTree *
make_tree (const FdV8Profile *self)
{
  FdFrameTree *tree = fd_frame_tree_new (self->builder);

  for (guint i = 0; i < self->nodes->len; i++) {
    const Node *node = &g_array_index (self->nodes, Node, i);

    fd_frame_tree_add (tree, node->id, node->location);
  }
  for (guint i = 0; i < self->links->len; i++) {
    const Link *link = &g_array_index (self->links, Link, i);

    fd_frame_tree_link (tree, link->child, link->parent);
  }
  return tree;
}

gint64
fd_v8_profile_add_samples (const FdV8Profile *self, FdId thread, gint64 from)
{
  g_autoptr (FdFrameTree) tree = make_tree (self);
  g_autoptr (GArray) ticks = make_ticks (self);

  if (ticks->len == 0)
    add_hits (self, tree, thread);
  else
    fd_builder_lose_samples (self->builder, self->samples->len - ticks->len);
  return fd_ticks_add (ticks, from, tree, self->builder, thread);
}

/* The sizes are the tree's. Those of the samples are rounded otherwise, so only their number is used. */
static void
add_allocations (const FdV8Profile *self)
{
  g_autoptr (FdFrameTree) tree = make_tree (self);
  FdId metric = fd_builder_metric (self->builder, fd_span ("heap"), FD_UNIT_BYTES, FD_MEASURE_SUMMED);

  for (guint i = 0; i < self->nodes->len; i++) {
    const Node *node = &g_array_index (self->nodes, Node, i);
    FdId stack = fd_frame_tree_get_stack (tree, node->id);

    if (node->hits > 0 && stack != FD_NONE)
      fd_builder_add_weight (self->builder, fd_builder_add_sample (self->builder, stack, FD_NONE, FD_NO_TIME),
                             metric, node->hits);
  }
  if (self->samples->len > 0)
    fd_builder_set_sample_count (self->builder, metric, self->samples->len);
}

static FdV8Profile *
read_file (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (FdJson) json = fd_json_new (input);
  g_autoptr (FdV8Profile) profile = fd_v8_profile_new (builder);

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);)
    fd_v8_profile_read_member (profile, json);
  return fd_json_finish (json, 0, error) ? g_steal_pointer (&profile) : NULL;
}

static gboolean
read_cpuprofile (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (FdV8Profile) profile = read_file (input, builder, error);

  if (profile)
    fd_v8_profile_add_samples (profile, FD_NONE, G_MININT64);
  return profile != NULL;
}

static gboolean
read_heapprofile (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (FdV8Profile) profile = read_file (input, builder, error);

  if (profile)
    add_allocations (profile);
  return profile != NULL;
}

static gboolean
probe_heapprofile (FdSpan head)
{
  static const char *const clues[] = { ".head.selfSize", ".head.children[].selfSize", ".samples[].ordinal",
                                       NULL };

  return fd_json_probe (head, clues);
}

static gboolean
probe_cpuprofile (FdSpan head)
{
  static const char *const clues[] = { ".nodes[].callFrame",
                                       ".head.functionName",
                                       ".head.callUID",
                                       ".head.hitCount",
                                       ".head.children[].functionName",
                                       ".timeDeltas[]#",
                                       ".timestamps[]#",
                                       ".samples[]#",
                                       NULL };

  return fd_json_probe (head, clues);
}

const FdReader fd_cpuprofile_reader = {
  .id = "cpuprofile",
  .name = N_ ("V8 CPU profile"),
  .version = 1,
  .probe = probe_cpuprofile,
  .read = read_cpuprofile,
};

const FdReader fd_heapprofile_reader = {
  .id = "heapprofile",
  .name = N_ ("V8 heap profile"),
  .version = 1,
  .probe = probe_heapprofile,
  .read = read_heapprofile,
};
