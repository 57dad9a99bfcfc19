#pragma once

#include "render/calls/fd-diagram.h"

#include <adwaita.h>

/* Draws a function's callers or a call graph. Both scroll and pan, and a call graph zooms.
 *
 *   chosen (guint function, gboolean insists)   A function was clicked; it insists on a double click or
 * Enter.
 */
#define FD_TYPE_DIAGRAM_VIEW (fd_diagram_view_get_type ())
G_DECLARE_FINAL_TYPE (FdDiagramView, fd_diagram_view, FD, DIAGRAM_VIEW, AdwBin)

/* Takes the diagram, which is laid out, or NULL. The view stays where it is while the subject is the same. */
void fd_diagram_view_show (FdDiagramView *self, FdDiagram *diagram);

/* Outlines the function wherever a call graph has it. */
void fd_diagram_view_mark (FdDiagramView *self, FdId function);

void fd_diagram_view_magnify (FdDiagramView *self, double factor);
void fd_diagram_view_fit (FdDiagramView *self);

/* Where the function is first drawn, in the view's coordinates. FALSE if it is not. */
gboolean fd_diagram_view_locate (FdDiagramView *self, FdId function, graphene_rect_t *area);
