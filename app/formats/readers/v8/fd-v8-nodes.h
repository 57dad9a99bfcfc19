#pragma once

#include "formats/json/fd-json.h"

typedef struct {
  gint64 id;
  FdId location; /* FD_NONE for the root. */
  double hits;
} FdV8Node;

typedef struct {
  gint64 child;
  gint64 parent;
} FdV8Link;

/* Reads the node at hand and any that are nested in it, and appends to `nodes` and `links`. */
void fd_v8_read_node (FdJson *json, FdBuilder *builder, GArray *nodes, GArray *links);

/* The location of a JavaScript function. `line` and `column` count from 1, and are 0 if unknown. */
FdId fd_v8_add_frame (FdBuilder *builder, const char *name, const char *url, gint64 line, gint64 column);
