#pragma once

#include <glib.h>

/* A copy that is safe to show on one line, in a terminal, a widget or XML: control characters and invalid
 * bytes become U+FFFD, and tabs and line ends become spaces. It is not escaped. */
char *fd_text_printable (const char *text);

/* The same, cut in the middle with "…" to at most `max_characters`. */
char *fd_text_abridge (const char *text, guint max_characters);
