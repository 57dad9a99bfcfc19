#pragma once

#include "render/detail/fd-detail.h"

#include <adwaita.h>

/* Draws a function's callers or a call graph. Both scroll and pan, and a call graph zooms.
 *
 *   chosen (guint function, gboolean insists)   A function was clicked; it insists on a double click or
 * Enter.
 */
#define FD_TYPE_DETAIL_VIEW (fd_detail_view_get_type ())
G_DECLARE_FINAL_TYPE (FdDetailView, fd_detail_view, FD, DETAIL_VIEW, AdwBin)

/* Takes the detail, which is laid out, or NULL. The view stays where it is while the subject is the same. */
void fd_detail_view_show (FdDetailView *self, FdDetail *detail);

/* Outlines the function wherever a call graph has it. */
void fd_detail_view_mark (FdDetailView *self, FdId function);

void fd_detail_view_magnify (FdDetailView *self, double factor);
void fd_detail_view_fit (FdDetailView *self);

/* Where the function is first drawn, in the view's coordinates. FALSE if it is not. */
gboolean fd_detail_view_locate (FdDetailView *self, FdId function, graphene_rect_t *area);
