#pragma once

#include "render/calls/fd-graphviz.h"
#include "render/calls/fd-scene.h"

typedef enum {
  FD_SUBJECT_FLAME_GRAPH,
  FD_SUBJECT_CALLERS,
  FD_SUBJECT_CALL_GRAPH,
} FdSubjectKind;

/* What a picture is of. */
typedef struct {
  FdSubjectKind kind;
  FdId function; /* In the center. For a call graph, FD_NONE means the hottest part. */
} FdSubject;

/* Centered on the function that the graph is zoomed to, if any. */
FdSubject fd_subject_of_zoom (const FdGraph *graph, FdSubjectKind kind);

/* Another analysis in the model's view and colors, with its search. */
FdGraph *fd_graph_new_alike (const FdGraph *model, FdAnalysis *analysis, FdId zoom);

/* A function's callers or a call graph, looked at in the same way as the flame graph that it comes from. A
 * worker thread makes it, and any thread reads it. */
typedef struct {
  FdSubject subject;
  char *caption;
  FdGraph *graph;   /* Of the callees, or of the call graph's excerpt. */
  FdGraph *callers; /* Or NULL. */
  FdCallGraph *calls;
  FdPlacement *placement;
} FdDiagram;

/* Fails with FD_ERROR_USAGE if there is nothing to show. */
FdDiagram *fd_diagram_new (const FdGraph *graph, FdSubject subject, GError **error);
void fd_diagram_free (FdDiagram *self);

/* Readies it for drawing in the style's font, which for a call graph needs Graphviz. Blocks. */
gboolean fd_diagram_lay_out (FdDiagram *self, const FdFrameStyle *style, GError **error);

/* A call graph has its own size. Callers and callees take `width`, and their far rows are made thin if all
 * would not fit `height` otherwise. */
FdScene *fd_diagram_to_scene (const FdDiagram *self, const FdFrameStyle *style, double width, double height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdDiagram, fd_diagram_free)
