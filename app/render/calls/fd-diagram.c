/* Makes the two pictures of calls: a function's callers and callees, and the call graph. */

#include "render/calls/fd-diagram.h"

#include "analysis/functions/fd-excerpt.h"
#include "base/fd-error.h"
#include "model/fd-short-name.h"
#include "render/calls/fd-call-graph-scene.h"

#include <glib/gi18n.h>

/* Each way, so that a picture stays within the size that cairo allows. */
#define MOST_ROWS 300U

/* Between the function and its callers or callees, in pixels. */
#define GAP 4

/* Rows count from the excerpt's root, which is not drawn. */
#define CENTER_ROW 1U

/* In pixels, for the far rows where room is short. They get thinner still to keep so many near ones. */
#define THIN_ROW 3
#define FEWEST_NEAR_ROWS 3

#define LONGEST_NAME 100

/* How the rows on each side of the function share the height. */
typedef struct {
  guint n_near;
  double far_height;
} Squeeze;

static guint
count_rows (const FdGraph *graph, double width)
{
  g_autoptr (FdLayout) layout = fd_layout_new (graph, width, 1);

  return MIN (MAX (layout->n_rows, CENTER_ROW + 1) - CENTER_ROW - 1, MOST_ROWS);
}

static Squeeze
squeeze (guint n_above, guint n_below, double row_height, double room)
{
  Squeeze self = { MAX (n_above, n_below), THIN_ROW };

  while (self.n_near > 1) {
    guint n_near = MIN (n_above, self.n_near) + MIN (n_below, self.n_near);

    if (n_near * row_height + (n_above + n_below - n_near) * self.far_height <= room)
      break;
    if (self.n_near <= FEWEST_NEAR_ROWS && self.far_height > 1)
      self.far_height--;
    else
      self.n_near--;
  }
  return self;
}

/* The rows from `first` up to `end`, below what is there. */
static void
add_band (FdScene *scene, const FdGraph *graph, guint first, guint end, double direction, double row_height)
{
  FdBand band = { .graph = graph, .layout = fd_layout_new (graph, scene->width, 1) };
  double top = scene->height;

  fd_layout_crop (band.layout, first, end);
  scene->height += band.layout->n_rows * row_height;
  band.rows =
      (FdRows){ direction > 0 ? top : scene->height - row_height, direction, scene->height, row_height };
  g_array_append_val (scene->bands, band);
  for (guint i = 0; i < band.layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (band.layout, i);
    FdSpot spot = { graph, box->node, NULL, fd_box_rectangle (box, &band.rows) };

    g_array_append_val (scene->spots, spot);
  }
}

static void
add_line (FdScene *scene, const FdFrameStyle *style, double y)
{
  FdMark line = { .kind = FD_MARK_SWATCH, .y = y, .width = scene->width - 1, .height = 1 };

  line.color = style->palette->text;
  fd_marks_add_swatch (scene->marks, line);
}

/* The function across the whole width, its callers above it and its callees below. */
static FdScene *
draw_callers (const FdGraph *callers, const FdGraph *callees, const FdFrameStyle *style, double width,
              double height)
{
  FdScene *scene = fd_scene_new ();
  double row = style->row_height;
  Squeeze rows =
      squeeze (count_rows (callers, width), count_rows (callees, width), row, height - row - 2 * GAP);
  guint near = CENTER_ROW + 1;
  guint far = near + rows.n_near;

  scene->width = width;
  add_band (scene, callers, far, near + MOST_ROWS, -1, rows.far_height);
  add_band (scene, callers, near, far, -1, row);
  scene->height += GAP;
  scene->focus = scene->spots->len;
  add_band (scene, callees, CENTER_ROW, near, 1, row);
  add_line (scene, style, scene->height - row - 1);
  add_line (scene, style, scene->height - 1);
  scene->height += GAP;
  add_band (scene, callees, near, far, 1, row);
  add_band (scene, callees, far, near + MOST_ROWS, 1, rows.far_height);
  return scene;
}

FdSubject
fd_subject_of_zoom (const FdGraph *graph, FdSubjectKind kind)
{
  const FdTreeShape *shape = graph->analysis->tree->shape;

  return (FdSubject){ kind, fd_tree_shape_is_frame (shape, graph->zoom.frame)
                                ? shape->function[graph->zoom.frame]
                                : FD_NONE };
}

FdGraph *
fd_graph_new_alike (const FdGraph *model, FdAnalysis *analysis, FdId zoom)
{
  g_autoptr (FdViewState) state = fd_graph_dup_looks (model);
  FdGraph *graph = fd_graph_new (analysis, state);

  graph->zoom = FD_ZOOM_TO (zoom);
  return graph;
}

static gboolean
find_callers (FdDiagram *self, const FdGraph *model, FdAnalysis *analysis, const char *name)
{
  g_autoptr (FdAnalysis) callers = fd_find_callers (analysis, self->subject.function);
  g_autoptr (FdAnalysis) callees = fd_find_callees (analysis, self->subject.function);

  if (callers == NULL)
    return FALSE;

  self->callers = fd_graph_new_alike (model, callers, FD_CALLERS_CENTER);
  self->graph = fd_graph_new_alike (model, callees, FD_CALLERS_CENTER);
  self->caption = g_strdup_printf (_ ("%s, with its callers above and its callees below"), name);
  return fd_graph_extent (self->graph, FD_CALLERS_CENTER) > 0;
}

static gboolean
find_calls (FdDiagram *self, const FdGraph *model, FdAnalysis *analysis, const char *name)
{
  self->calls = fd_call_graph_new (analysis, self->subject.function, model->view);
  if (self->calls == NULL)
    return FALSE;

  guint n_all = self->calls->n_functions;
  self->graph = fd_graph_new_alike (model, self->calls->excerpt, FD_ROOT);
  self->caption = name ? g_strdup_printf (_ ("The heaviest calls around %s"), name)
                       : g_strdup_printf (ngettext ("%u of %u function", "%u of %u functions", n_all),
                                          self->calls->functions->len, n_all);
  return TRUE;
}

FdDiagram *
fd_diagram_new (const FdGraph *graph, FdSubject subject, GError **error)
{
  const FdFunctionIndex *index = graph->analysis->tree->shape->index;
  g_autoptr (FdAnalysis) analysis = fd_analysis_ref_top_down (graph->analysis, error);
  g_autoptr (FdDiagram) self = g_new0 (FdDiagram, 1);
  g_autofree char *name =
      subject.function != FD_NONE
          ? fd_fit_name (fd_function_index_get_name (index, subject.function), LONGEST_NAME)
          : NULL;

  if (analysis == NULL)
    return NULL;

  self->subject = subject;
  if ((subject.kind == FD_SUBJECT_CALLERS ? find_callers : find_calls) (self, graph, analysis, name))
    return g_steal_pointer (&self);

  if (name)
    fd_fail (error, FD_ERROR_USAGE, _ ("“%s” has no cost in this view"), name);
  else
    fd_fail (error, FD_ERROR_USAGE, _ ("no function has a cost in this view"));
  return NULL;
}

void
fd_diagram_free (FdDiagram *self)
{
  g_free (self->caption);
  g_clear_pointer (&self->graph, fd_graph_free);
  g_clear_pointer (&self->callers, fd_graph_free);
  g_clear_pointer (&self->calls, fd_call_graph_free);
  g_clear_pointer (&self->placement, fd_placement_free);
  g_free (self);
}

gboolean
fd_diagram_lay_out (FdDiagram *self, const FdFrameStyle *style, GError **error)
{
  if (self->calls)
    self->placement = fd_call_graph_place (self->calls, self->graph, style, error);
  return self->calls == NULL || self->placement != NULL;
}

FdScene *
fd_diagram_to_scene (const FdDiagram *self, const FdFrameStyle *style, double width, double height)
{
  return self->calls ? fd_call_graph_scene_new (self->calls, self->graph, self->placement, style)
                     : draw_callers (self->callers, self->graph, style, width, height);
}
