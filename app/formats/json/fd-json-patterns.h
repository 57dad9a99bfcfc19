#pragma once

#include "formats/json/fd-json.h"

/* Remembers how the objects of arrays were tokenized. Most of a trace is millions of them that differ only in
 * their strings and numbers, and comparing the text between those is several times as quick as parsing it.
 *
 * An element's text is all from the end of the element before it to its own closing brace. */
typedef struct FdJsonPatterns FdJsonPatterns;

/* Longer elements seldom recur. */
#define FD_JSON_LONGEST_PATTERN 128

FdJsonPatterns *fd_json_patterns_new (void);
void fd_json_patterns_free (FdJsonPatterns *self);

/* Does nothing unless the tokens are those of one object. */
void fd_json_patterns_learn (FdJsonPatterns *self, FdSpan text, const FdJsonToken *tokens, gsize n_tokens);

/* If `text` begins with a known kind of element, takes that off it, writes at most FD_JSON_LONGEST_PATTERN
 * tokens, and returns their number. Otherwise returns 0. */
gsize fd_json_patterns_take (const FdJsonPatterns *self, FdSpan *text, guint depth, FdJsonToken *tokens);
