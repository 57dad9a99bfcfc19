#pragma once

#include "render/calls/fd-diagram.h"

#define FD_PAGE_MARGIN 16
#define FD_PAGE_DEFAULT_WIDTH 1200
#define FD_PAGE_LEAST_WIDTH 400
#define FD_PAGE_MOST_WIDTH 8000

typedef struct {
  const char *title; /* NULL for the names of the traces. */
  int width;         /* Pixels at 1x. */
  int density;       /* Pixels of a PNG for each of those: 1 or 2. */
  gboolean dark;
  const FdDiagram *diagram; /* Drawn in place of the frames, and laid out in the page's style; or NULL. */
} FdPageOptions;

/* A paragraph or a drawing above or below the frames. A browser moves and wraps each to fit its width. */
typedef struct {
  guint first_mark, end_mark;
  double y, height;
  char *text; /* All of a paragraph; NULL for a drawing. */
  FdId frame; /* The one that it tells of, or FD_NONE. */
} FdBlock;

/* A graph with its verdict, findings, totals, legend and notes, as every kind of picture shows it. */
typedef struct {
  const FdGraph *graph;
  FdFrameStyle *style;
  FdLayout *layout; /* It begins at FD_PAGE_MARGIN. NULL if there is a scene. */
  FdRows rows;
  guint n_rows_left_out;
  FdScene *scene; /* The diagram's, with its corner at `scene_origin`; or NULL. */
  FdPoint scene_origin;
  GArray *marks;
  GArray *blocks; /* FdBlock, which share out those marks. */
  guint first_footing_block;
  double controls_y;
  GArray *titles; /* A chart's titles and rulers are marks too, but change with the width and the zoom. */
  GArray *rulers;
  double rulers_y;
  GArray *callouts; /* So do these, which lie over the frames. */
  char *title;
  double width, height;
} FdPage;

FdFrameStyle *fd_page_style_new (const FdPageOptions *options);

/* A picture that can be zoomed holds frames narrower than a pixel too, and has a row for its controls.
 * The graph must outlive the page. */
FdPage *fd_page_new (const FdGraph *graph, const FdPageOptions *options, gboolean is_interactive);
void fd_page_free (FdPage *self);

/* Whether the frame is drawn before any zoom. */
static inline gboolean
fd_page_shows_box (const FdBox *box)
{
  return box->right - box->left >= 1 || box->stay;
}

cairo_surface_t *fd_page_to_image (const FdGraph *graph, const FdPageOptions *options);
gboolean fd_page_write_png (const FdGraph *graph, const FdPageOptions *options, GOutputStream *out,
                            GError **error);
gboolean fd_page_write_pdf (const FdGraph *graph, const FdPageOptions *options, GOutputStream *out,
                            GError **error);

/* With real text and a tooltip for each frame. It is a finished picture as it stands; in a browser, the
 * script in it adds zooming and searching. Call it under FdPlainNumbers. */
gboolean fd_page_write_svg (const FdGraph *graph, const FdPageOptions *options, GOutputStream *out,
                            GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPage, fd_page_free)
