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
  [FD_ROLE_NOISE] = { 0, 0 },  [FD_ROLE_UNPROVEN] = { 0, 0.2 },   [FD_ROLE_WITH_WHOLE] = { 0.1, 0.3 },
  [FD_ROLE_CALLER] = { 0, 0 }, [FD_ROLE_CALLEE] = { 0.17, 0.24 }, [FD_ROLE_CULPRIT] = { 0.92, 1 },
  [FD_ROLE_PLAIN] = { 0, 1 },
};

#define LONGEST_LABEL 1024

/* In font sizes: the least of its name that a culprit keeps beside its tag. */
#define SHORTEST_CULPRIT_NAME 5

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
  if (fd_graph_shows_change (graph))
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
  if (!fd_graph_shows_change (graph))
    return FD_TEXTURE_NONE;
  if (fd_analysis_is_only_on (graph->analysis, FD_AFTER, node))
    return FD_TEXTURE_NEW;
  return fd_analysis_is_only_on (graph->analysis, FD_BEFORE, node) ? FD_TEXTURE_REMOVED : FD_TEXTURE_NONE;
}

/* The root's raw change is not all through the findings. */
FdColor
fd_frame_style_bar_color (const FdFrameStyle *self, const FdGraph *graph, FdId node)
{
  return fd_analysis_scaled (graph->analysis, FD_AFTER, FD_TOTAL, node) >
                 fd_analysis_raw (graph->analysis, FD_BEFORE, FD_TOTAL, node)
             ? self->palette->slower
             : self->palette->faster;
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
fd_frame_dup_label (const FdBox *box, const char *name)
{
  guint n = box->n_folded;

  return n > 0 ? g_strdup_printf (ngettext ("%u more caller › %s", "%u more callers › %s", n), n, name)
               : g_strdup (name);
}

/* A culprit shows the kind of value that its finding is about. */
static FdValueKind
kind_of_tag (const FdGraph *graph, FdId node)
{
  const FdAnalysis *analysis = graph->analysis;
  const FdTreeShape *shape = analysis->tree->shape;

  if (fd_analysis_role (analysis, node) != FD_ROLE_CULPRIT || shape->is_bottom_up)
    return graph->color_by;
  for (guint i = 0; i < analysis->verdict->findings->len; i++) {
    const FdFinding *finding = &g_array_index (analysis->verdict->findings, FdFinding, i);

    if (finding->function == shape->function[node] && finding->kind == FD_SELF &&
        fd_analysis_change (analysis, FD_SELF, node) != 0)
      return FD_SELF;
  }
  return graph->color_by;
}

/* Few frames have one, so that those lead the eye. */
static gboolean
has_percentage (const FdGraph *graph, FdId node)
{
  const FdAnalysis *analysis = graph->analysis;
  FdRole role = fd_analysis_role (analysis, node);

  if (role == FD_ROLE_PLAIN)
    return fabs (intensity_of (graph, node)) >= TAGGED_INTENSITY;
  if (fd_analysis_change (analysis, graph->color_by, node) == 0)
    return FALSE;
  return role == FD_ROLE_CULPRIT || (node == FD_ROOT && analysis->verdict->whole.answer == FD_CHANGED);
}

static char *
dup_tag (const FdGraph *graph, const FdBox *box, gboolean is_short)
{
  const FdAnalysis *analysis = graph->analysis;
  FdTexture texture = fd_frame_texture (graph, box->node);

  if (texture != FD_TEXTURE_NONE)
    return g_strdup (texture == FD_TEXTURE_NEW ? _ ("new") : _ ("removed"));
  if ((!fd_view_is_differential (graph->view) && box->pane == 0) || !has_percentage (graph, box->node))
    return NULL;

  FdValueKind kind = kind_of_tag (graph, box->node);
  double before = fd_analysis_scaled (analysis, FD_BEFORE, kind, box->node);
  double change = fd_analysis_change (analysis, kind, box->node);
  g_autofree char *growth = before != 0 ? fd_format_growth (before, before + change)
                                        : fd_format_change (change, analysis->metrics[FD_BEFORE]->unit);
  if (is_short && kind == graph->color_by)
    return g_steal_pointer (&growth);

  gboolean is_own = kind == FD_SELF || (analysis->tree->shape->is_bottom_up && box->node != FD_ROOT);
  return g_strdup_printf (is_own ? _ ("self %s") : _ ("total %s"), growth);
}

char *
fd_frame_dup_tag (const FdGraph *graph, const FdBox *box)
{
  return dup_tag (graph, box, FALSE);
}

char *
fd_frame_dup_short_tag (const FdGraph *graph, const FdBox *box)
{
  return dup_tag (graph, box, TRUE);
}

/* Leaves the shortest form if none fits. */
static gboolean
fit_name (FdFrameStyle *self, const char *name, double width)
{
  for (FdNameForm form = 0; form < FD_N_NAME_FORMS; form++) {
    fd_short_name (name, form, self->name);
    if (fd_font_measure (self->name_font, self->name->str) <= width)
      return TRUE;
  }
  return FALSE;
}

/* Takes `tag`, and returns the room that it leaves for the name. */
static double
set_tag (FdFrameStyle *self, char *tag, double room)
{
  g_string_assign (self->tag, tag ? tag : "");
  g_free (tag);
  return room - fd_font_measure (self->bold, self->tag->str) - self->font_size / 2;
}

/* A culprit gives up part of its name for its tag. Any other frame gives up its tag. */
static gboolean
fit_with_tag (FdFrameStyle *self, const FdGraph *graph, const FdBox *box, const char *name, double room)
{
  double left = set_tag (self, dup_tag (graph, box, FALSE), room);

  if (self->tag->len == 0)
    return FALSE;
  if (fit_name (self, name, left))
    return TRUE;

  left = set_tag (self, dup_tag (graph, box, TRUE), room);
  return fit_name (self, name, left) ||
         (self->name_font == self->bold && left >= SHORTEST_CULPRIT_NAME * self->font_size &&
          fd_font_ellipsize (self->bold, self->name, left));
}

gboolean
fd_frame_style_label (FdFrameStyle *self, const FdGraph *graph, const FdBox *box, double width)
{
  double room = width - 2 * FD_LABEL_PADDING;

  if (room < 1.7 * self->font_size || box->n_stays > 1)
    return FALSE;

  g_autofree char *name = fd_text_abridge (fd_frame_name (graph, box->pane, box->node), LONGEST_LABEL);
  gboolean is_culprit =
      fd_graph_shows_change (graph) && fd_analysis_role (graph->analysis, box->node) == FD_ROLE_CULPRIT;

  self->name_font = is_culprit ? self->bold : self->font;
  if (!(room > 4 * self->font_size && fit_with_tag (self, graph, box, name, room))) {
    g_string_truncate (self->tag, 0);
    if (!fit_name (self, name, room))
      return fd_font_ellipsize (self->name_font, self->name, room);
  }

  g_autofree char *label = box->n_folded > 0 ? fd_frame_dup_label (box, self->name->str) : NULL;
  if (label &&
      fd_font_measure (self->name_font, label) + fd_font_measure (self->bold, self->tag->str) <= room)
    g_string_assign (self->name, label);
  return TRUE;
}
