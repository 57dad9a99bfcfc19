#pragma once

#include "analysis/functions/fd-call-graph.h"
#include "render/fd-frame-style.h"

/* `graph` looks at the call graph's excerpt. Texts are
 * printable, and not escaped. */

/* A function's box or a call's label. */
typedef struct {
  char *first;  /* The function's name, shortened; or the call's cost. */
  char *second; /* The function's cost; or the number of calls, or NULL if they were not counted. */
  char *tag;    /* "+67%", "new"; or NULL. */
} FdCallWords;

FdCallWords fd_call_words_of_function (const FdGraph *graph, FdId node);
FdCallWords fd_call_words_of_link (const FdGraph *graph, const FdCallLink *link);
void fd_call_words_clear (FdCallWords *self);

/* All that there is to say about a call, one thing a line. */
char *fd_call_link_describe (const FdGraph *graph, const FdCallLink *link);

FdColor fd_call_link_color (const FdFrameStyle *style, const FdGraph *graph, const FdCallLink *link);

/* In pixels, by its cost against that of the heaviest. */
double fd_call_link_width (const FdGraph *graph, const FdCallGraph *calls, const FdCallLink *link);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdCallWords, fd_call_words_clear)
