#include "render/fd-frame-style.h"

#include "model/fd-short-name.h"
#include "model/fd-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of the largest change. A paler frame has no figure on it, so that the figures lead the eye. */
#define TAGGED_INTENSITY 0.04

/* Nor has one that the verdict took for noise, unless that is provisional. */
#define TAGGED_EMPHASIS 0.5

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
  double largest = graph->analysis->largest_change[graph->color_by];
  double change = fd_analysis_change (graph->analysis, graph->color_by, node);

  return change != 0 && largest > 0 ? change / largest * fd_analysis_emphasis (graph->analysis, node) : 0;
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
  if (fd_analysis_raw (graph->analysis, FD_BEFORE, FD_TOTAL, node) == 0)
    return FD_TEXTURE_NEW;
  return fd_analysis_raw (graph->analysis, FD_AFTER, FD_TOTAL, node) == 0 ? FD_TEXTURE_REMOVED
                                                                          : FD_TEXTURE_NONE;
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

char *
fd_frame_dup_tag (const FdGraph *graph, const FdBox *box)
{
  const FdAnalysis *analysis = graph->analysis;
  FdTexture texture = fd_frame_texture (graph, box->node);

  if (texture != FD_TEXTURE_NONE)
    return g_strdup (texture == FD_TEXTURE_NEW ? _ ("new") : _ ("removed"));
  if ((!fd_view_is_differential (graph->view) && box->pane == 0) ||
      fabs (intensity_of (graph, box->node)) < TAGGED_INTENSITY ||
      fd_analysis_emphasis (analysis, box->node) < TAGGED_EMPHASIS)
    return NULL;

  double before = fd_analysis_scaled (analysis, FD_BEFORE, graph->color_by, box->node);
  double after = fd_analysis_scaled (analysis, FD_AFTER, graph->color_by, box->node);
  return before != 0 ? fd_format_growth (before, after)
                     : fd_format_change (after, analysis->metrics[FD_BEFORE]->unit);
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
