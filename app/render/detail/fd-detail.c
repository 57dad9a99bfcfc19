#include "render/detail/fd-detail.h"

#include "analysis/functions/fd-callers.h"
#include "base/fd-error.h"
#include "model/fd-short-name.h"
#include "render/detail/fd-call-graph-scene.h"
#include "render/detail/fd-callers-scene.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 100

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
find_callers (FdDetail *self, const FdGraph *model, FdAnalysis *analysis, const char *name)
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
find_calls (FdDetail *self, const FdGraph *model, FdAnalysis *analysis, const char *name)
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

FdDetail *
fd_detail_new (const FdGraph *graph, FdSubject subject, GError **error)
{
  const FdFunctionIndex *index = graph->analysis->tree->shape->index;
  g_autoptr (FdAnalysis) analysis = fd_analysis_ref_top_down (graph->analysis, error);
  g_autoptr (FdDetail) self = g_new0 (FdDetail, 1);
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
fd_detail_free (FdDetail *self)
{
  g_free (self->caption);
  g_clear_pointer (&self->graph, fd_graph_free);
  g_clear_pointer (&self->callers, fd_graph_free);
  g_clear_pointer (&self->calls, fd_call_graph_free);
  g_clear_pointer (&self->placement, fd_placement_free);
  g_free (self);
}

gboolean
fd_detail_lay_out (FdDetail *self, const FdFrameStyle *style, GError **error)
{
  if (self->calls)
    self->placement = fd_call_graph_place (self->calls, self->graph, style, error);
  return self->calls == NULL || self->placement != NULL;
}

FdScene *
fd_detail_to_scene (const FdDetail *self, const FdFrameStyle *style, double width)
{
  return self->calls ? fd_call_graph_scene_new (self->calls, self->graph, self->placement, style)
                     : fd_callers_scene_new (self->callers, self->graph, style, width);
}
