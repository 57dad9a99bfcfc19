#pragma once

#include <glib.h>

/* A copy that is safe to show on one line, in a terminal, a widget or XML: control characters and invalid
 * bytes become U+FFFD, and tabs and line ends become spaces. It is not escaped. */
char *fd_text_printable (const char *text);

/* The same, cut in the middle with "…" to at most `max_characters`. */
char *fd_text_abridge (const char *text, guint max_characters);

/* Adds a line to a report: `opening` as it is, and then the printable `text`. */
void fd_text_add_line (GString *out, const char *opening, const char *text);
