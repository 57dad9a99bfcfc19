#pragma once

#include "formats/input/fd-input.h"

/* Whether the head of a file is XML whose outermost element has this name. */
gboolean fd_xml_has_root (FdSpan head, const char *name);

/* Streams the input through `parser`. No DTD or entity is ever loaded. A document that ends early is marked
 * as cut short. */
gboolean fd_xml_read (FdInput *input, const GMarkupParser *parser, gpointer data, GError **error);

/* An attribute's value, or "". */
const char *fd_xml_get (const char **names, const char **values, const char *name);
