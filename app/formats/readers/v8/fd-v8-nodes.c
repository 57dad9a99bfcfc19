/* The nodes of a V8 profile, in the flat layout and the old nested one. */

#include "formats/readers/v8/fd-v8-nodes.h"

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

FdId
fd_v8_add_frame (FdBuilder *builder, const char *name, const char *url, gint64 line, gint64 column)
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
  FdV8Link link = { child, parent };

  if (parent != NO_ID)
    g_array_append_val (self->links, link);
}

static void
close_node (Reader *self, OpenNode *open)
{
  g_autofree char *name = open->name;
  g_autofree char *url = open->url;
  FdV8Node node = { open->id != NO_ID ? open->id : NO_ID + 1 + self->nodes->len, FD_NONE, open->hits };

  if (g_strcmp0 (name, "(root)") != 0)
    node.location =
        fd_v8_add_frame (self->builder, name ? name : "", url ? url : "", open->line, open->column);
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
  else if (fd_json_key_is (json, "hitCount"))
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

void
fd_v8_read_node (FdJson *json, FdBuilder *builder, GArray *nodes, GArray *links)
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
