#pragma once

#include "base/fd-span.h"
#include "open/fd-open.h"
#include "render/fd-graph.h"

/* How many queries there are to choose from. A prime, so that files of fixed-size records meet them all. */
#define FD_FUZZ_N_VARIANTS 7

/* Reads `input` as the target says, and shows whatever can be read. It returns unless it meets a fault.
 * A target is the id of a reader, or one in the table of fd-fuzz-targets.c. */
void fd_fuzz (const char *target, FdSpan input, gsize variant);

/* Takes a document through analysis, layout, reports and exports, and perhaps to pictures. */
void fd_fuzz_show (FdDocument *document, gsize variant, gboolean draws);
void fd_fuzz_draw (const FdGraph *graph);

/* What each program that a reader would start is to print. It must outlive the reading. */
void fd_fuzz_set_converter_output (FdSpan output);
