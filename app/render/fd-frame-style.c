/* Decides a frame's color, texture and label. */

#include "render/fd-frame-style.h"

#include "base/fd-text.h"
#include "model/fd-short-name.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of the largest change. Where no verdict bears on it, a paler frame has no figure. */
#define TAGGED_INTENSITY 0.04

/* How strong each role's color is at the least, and for the largest change. A culprit must draw the eye
 * however small its change is beside the others. */
static const double intensities[][2] = {
  [FD_ROLE_NOISE] = { 0, 0 },  [FD_ROLE_UNPROVEN] = { 0, 0.25 },  [FD_ROLE_WITH_WHOLE] = { 0.15, 0.4 },
  [FD_ROLE_CALLER] = { 0, 0 }, [FD_ROLE_CALLEE] = { 0.28, 0.34 }, [FD_ROLE_CULPRIT] = { 0.8, 1 },
  [FD_ROLE_PLAIN] = { 0, 1 },
};

#define LONGEST_LABEL 1024

FdFrameStyle *
fd_frame_style_new (const FdPalette *palette, const char *family, double font_size)
{
  FdFrameStyle *self = g_new0 (FdFrameStyle, 1);

  self->palette = palette;
  self->font = fd_font_new (family, font_size, FALSE);
  self->bold = fd_font_new (family, font_size, TRUE);
  self->font_size = font_size;
  self->row_height = round (1.7 * font_size);
  self->name = g_string_new (NULL);
  self->tag = g_string_new (NULL);
  return self;
}

void
fd_frame_style_free (FdFrameStyle *self)
{
  fd_font_free (self->font);
  fd_font_free (self->bold);
  g_string_free (self->name, TRUE);
  g_string_free (self->tag, TRUE);
  g_free (self);
}

static double
intensity_of (const FdGraph *graph, FdId node)
{
  const FdAnalysis *analysis = graph->analysis;
  FdRole role = fd_analysis_role (analysis, node);
  double change = fd_analysis_change (analysis, graph->color_by, node);

  if (role == FD_ROLE_WITH_WHOLE)
    change = fd_analysis_raw (analysis, FD_AFTER, graph->color_by, node) -
             fd_analysis_raw (analysis, FD_BEFORE, graph->color_by, node);
  if (change == 0)
    return 0;

  double size = fmin (fabs (change) / analysis->largest_change[graph->color_by], 1);
  return copysign (intensities[role][0] + (intensities[role][1] - intensities[role][0]) * size, change);
}

FdColor
fd_frame_style_color (const FdFrameStyle *self, const FdGraph *graph, FdId node)
{
  if (fd_view_is_differential (graph->view))
    return fd_palette_change (self->palette, intensity_of (graph, node));
  if (node == FD_ROOT)
    return self->palette->unchanged;
  return fd_palette_function (self->palette, fd_tree_shape_function (graph->analysis->tree->shape, node));
}

FdColor
fd_frame_style_shown_color (const FdFrameStyle *self, const FdGraph *graph, FdId node)
{
  FdColor color = fd_frame_style_color (self, graph, node);

  if (graph->search == NULL)
    return color;
  return fd_search_matches (graph->search, node) ? self->palette->match
                                                 : fd_color_mix (color, self->palette->background, 0.55);
}

FdTexture
fd_frame_texture (const FdGraph *graph, FdId node)
{
  if (!fd_analysis_is_comparison (graph->analysis) || graph->view == FD_VIEW_BEFORE ||
      graph->view == FD_VIEW_AFTER)
    return FD_TEXTURE_NONE;
  if (fd_analysis_is_only_on (graph->analysis, FD_AFTER, node))
    return FD_TEXTURE_NEW;
  return fd_analysis_is_only_on (graph->analysis, FD_BEFORE, node) ? FD_TEXTURE_REMOVED : FD_TEXTURE_NONE;
}

FdBar
fd_frame_style_bar (const FdFrameStyle *self, const FdGraph *graph, const FdBox *box)
{
  const FdAnalysis *analysis = graph->analysis;

  if (!fd_view_is_differential (graph->view) || fd_analysis_role (analysis, box->node) != FD_ROLE_CALLER ||
      box->stay)
    return (FdBar){ 0 };

  /* The root's raw change is not all through the findings. */
  double change = fd_analysis_scaled (analysis, FD_AFTER, FD_TOTAL, box->node) -
                  fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, box->node);
  return (FdBar){ fmin (fabs (change) / fd_graph_width (graph, box->pane, box->node), 1),
                  fd_palette_change (self->palette, copysign (1, change)) };
}

cairo_rectangle_t
fd_bar_rectangle (const FdBar *self, cairo_rectangle_t frame)
{
  return (cairo_rectangle_t){ frame.x, frame.y + frame.height - FD_BAR_HEIGHT,
                              ceil (self->part * frame.width), FD_BAR_HEIGHT };
}

const char *
fd_frame_name (const FdGraph *graph, guint pane, FdId node)
{
  const char *name = fd_tree_shape_function (graph->analysis->tree->shape, node)->name;

  if (node == FD_ROOT && graph->view == FD_VIEW_SIDE_BY_SIDE)
    return pane == 0 ? _ ("Before") : _ ("After");
  if (node == FD_ROOT)
    return _ ("All stacks");
  return *name ? name : _ ("(no name)");
}

/* Few frames have one, so that the figures lead the eye. */
static gboolean
has_figure (const FdGraph *graph, FdId node)
{
  const FdAnalysis *analysis = graph->analysis;
  FdRole role = fd_analysis_role (analysis, node);

  if (role == FD_ROLE_PLAIN)
    return fabs (intensity_of (graph, node)) >= TAGGED_INTENSITY;
  if (fd_analysis_change (analysis, graph->color_by, node) == 0)
    return FALSE;
  return role == FD_ROLE_CULPRIT || (node == FD_ROOT && analysis->verdict->whole.answer == FD_CHANGED);
}

char *
fd_frame_dup_tag (const FdGraph *graph, const FdBox *box)
{
  const FdAnalysis *analysis = graph->analysis;
  FdTexture texture = fd_frame_texture (graph, box->node);

  if (texture != FD_TEXTURE_NONE)
    return g_strdup (texture == FD_TEXTURE_NEW ? _ ("new") : _ ("removed"));
  if ((!fd_view_is_differential (graph->view) && box->pane == 0) || !has_figure (graph, box->node))
    return NULL;

  double before = fd_analysis_scaled (analysis, FD_BEFORE, graph->color_by, box->node);
  double change = fd_analysis_change (analysis, graph->color_by, box->node);
  return before != 0 ? fd_format_growth (before, before + change)
                     : fd_format_change (change, analysis->metrics[FD_BEFORE]->unit);
}

/* Leaves the shortest form if none fits. */
static gboolean
fit_name (FdFrameStyle *self, const char *name, double width)
{
  for (FdNameForm form = 0; form < FD_N_NAME_FORMS; form++) {
    fd_short_name (name, form, self->name);
    if (fd_font_measure (self->font, self->name->str) <= width)
      return TRUE;
  }
  return FALSE;
}

gboolean
fd_frame_style_label (FdFrameStyle *self, const FdGraph *graph, const FdBox *box, double width)
{
  double room = width - 2 * FD_LABEL_PADDING;

  if (room < 1.7 * self->font_size || box->n_stays > 1)
    return FALSE;

  g_autofree char *name = fd_text_abridge (fd_frame_name (graph, box->pane, box->node), LONGEST_LABEL);
  g_autofree char *tag = room > 4 * self->font_size ? fd_frame_dup_tag (graph, box) : NULL;
  gboolean has_tag = tag && fit_name (self, name, room - fd_font_measure (self->bold, tag) - self->font_size);

  g_string_assign (self->tag, has_tag ? tag : "");
  return has_tag || fit_name (self, name, room) || fd_font_ellipsize (self->font, self->name, room);
}
