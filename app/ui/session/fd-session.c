/* What one tab has open, and how it is being looked at. */

#include "ui/session/fd-session.h"

#include "model/fd-function-traits.h"
#include "ui/session/fd-analyzing.h"

/* Of a pane: a frame that is revealed should be wide enough to notice. */
#define LEAST_REVEALED_WIDTH 0.02

struct _FdSession {
  GObject parent_instance;

  FdGraph *graph;
  FdViewState *view;
  FdTrail *trail;
  GError *error;
  gboolean shows_preview;

  FdJob *job;
  FdQuery *query;          /* The latest that was asked for. */
  gboolean is_behind;      /* `query` changed while the job ran. */
  FdAnalyzing *unanswered; /* The load to try again once the user has said what its files are. */

  FdJob *search_job;
  int steps_owed; /* Through the matches, asked for during the search; negative for backwards. */
};

G_DEFINE_FINAL_TYPE (FdSession, fd_session, G_TYPE_OBJECT)

static void update_search (FdSession *self);
static void return_to (FdSession *self, const FdDocument *place);

FdSession *
fd_session_new (void)
{
  return g_object_new (FD_TYPE_SESSION, NULL);
}

const FdGraph *
fd_session_get_graph (FdSession *self)
{
  return self->graph;
}

FdAnalysis *
fd_session_get_analysis (FdSession *self)
{
  return self->graph ? self->graph->analysis : NULL;
}

FdTrace *
fd_session_get_trace (FdSession *self, FdSide side)
{
  return self->graph ? self->graph->analysis->traces[side] : NULL;
}

const FdViewState *
fd_session_get_view (FdSession *self)
{
  return self->view;
}

FdViewState *
fd_session_dup_view (FdSession *self)
{
  FdViewState *view = fd_view_state_copy (self->view);

  if (self->graph)
    fd_graph_save_position (self->graph, view);
  return view;
}

/* Takes `view`. */
static FdDocument *
document_new (FdTrace *const traces[FD_N_SIDES], const FdQuery *query, FdViewState *view)
{
  FdDocument document = { .query = fd_query_copy (query), .view = view };

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    document.traces[side] = traces[side] ? fd_trace_ref (traces[side]) : NULL;
  return g_memdup2 (&document, sizeof document);
}

FdDocument *
fd_session_dup_document (FdSession *self)
{
  return document_new (self->graph->analysis->traces, self->graph->analysis->query,
                       fd_session_dup_view (self));
}

static const FdChart *
chart_of (const FdGraph *graph)
{
  return graph ? graph->analysis->chart : NULL;
}

/* Takes `view`. */
static void
apply (FdSession *self, FdAnalysis *analysis, FdViewState *view, FdSearch *search)
{
  g_autoptr (FdGraph) old = self->graph;

  fd_view_state_free (self->view);
  self->view = view;
  self->graph = analysis ? fd_graph_new_with_search (analysis, view, search) : NULL;
  if (chart_of (self->graph))
    fd_graph_select (self->graph, self->graph->selection, old ? old->stay : NULL);
  update_search (self);
}

/* What part of a frame is in sight means nothing on another axis. */
static FdViewState *
carry_view_over (FdSession *self, const FdAnalysis *analysis)
{
  FdViewState *view = fd_session_dup_view (self);

  if (!fd_chart_same_axis (chart_of (self->graph), analysis ? analysis->chart : NULL)) {
    view->left = 0;
    view->span = 1;
  }
  return view;
}

static FdId
find_widest_frame (const FdGraph *graph, FdId function)
{
  const FdTreeShape *shape = graph->analysis->tree->shape;
  FdId widest = FD_NONE;

  for (FdId node = 1; node < shape->n_nodes; node++)
    if (shape->function[node] == function &&
        (widest == FD_NONE || fd_graph_extent (graph, node) > fd_graph_extent (graph, widest)))
      widest = node;
  return widest;
}

/* Turning the graph over gives a frame another path, so the selection goes by its function. */
static FdId
find_turned_function (const FdGraph *old, const FdAnalysis *analysis)
{
  if (old == NULL || analysis == NULL || old->selection == FD_NONE)
    return FD_NONE;

  const FdTreeShape *from = old->analysis->tree->shape;
  const FdTreeShape *to = analysis->tree->shape;
  if (from->is_bottom_up == to->is_bottom_up || !fd_tree_shape_is_frame (from, old->selection))
    return FD_NONE;

  const FdFunction *selected = fd_tree_shape_function (from, old->selection);
  for (FdId id = 0; id < fd_function_index_size (to->index); id++) {
    const FdFunction *function = fd_function_index_get (to->index, id);

    if (g_str_equal (function->name, selected->name) &&
        g_str_equal (fd_function_get_owner (function), fd_function_get_owner (selected)))
      return id;
  }
  return FD_NONE;
}

/* Puts an analysis on screen, or nothing. `view` is NULL to keep the view, the zoom and the selection.
 * `search` is one that was made of the analysis already, or NULL. */
static void
show (FdSession *self, FdAnalysis *analysis, const FdViewState *view, FdSearch *search)
{
  FdId function = view ? FD_NONE : find_turned_function (self->graph, analysis);

  apply (self, analysis, view ? fd_view_state_copy (view) : carry_view_over (self, analysis), search);
  if (function != FD_NONE)
    fd_graph_select (self->graph, find_widest_frame (self->graph, function), NULL);
  g_signal_emit_by_name (self, "analysis-changed");
  g_signal_emit_by_name (self, "view-changed");
  g_signal_emit_by_name (self, "selection-changed");
}

static void
remember (FdSession *self, FdChange change)
{
  if (!fd_trail_continues (self->trail, change))
    fd_trail_leave (self->trail, fd_session_dup_document (self), change);
}

static void
collect_setting (const char *name, const char *value, gpointer text)
{
  if (!g_str_equal (name, "pane"))
    g_string_append_printf (text, "%s=%s\n", name, value);
}

static gboolean
look_alike (const FdViewState *first, const FdViewState *second)
{
  g_autoptr (GString) a = g_string_new (NULL);
  g_autoptr (GString) b = g_string_new (NULL);

  fd_view_state_foreach (first, collect_setting, a);
  fd_view_state_foreach (second, collect_setting, b);
  return g_string_equal (a, b);
}

gboolean
fd_session_set_view (FdSession *self, const char *setting, const char *value, GError **error)
{
  g_autoptr (FdViewState) view = fd_view_state_copy (self->view);

  if (!fd_view_state_set (view, setting, value, error))
    return FALSE;
  if (self->graph && !look_alike (view, self->view))
    remember (self, g_str_equal (setting, "search") ? FD_CHANGE_TYPING : FD_CHANGE_LOOKS);
  fd_view_state_set (self->view, setting, value, NULL);

  if (self->graph)
    fd_graph_set_looks (self->graph, self->view);
  update_search (self);
  g_signal_emit_by_name (self, "view-changed");
  return TRUE;
}

void
fd_session_zoom (FdSession *self, FdZoom zoom, FdChange change)
{
  FdZoom old = self->graph->zoom;

  zoom = fd_graph_settle_zoom (self->graph, zoom);
  if (zoom.frame == old.frame && zoom.left == old.left && zoom.span == old.span)
    return;

  remember (self, change);
  self->graph->zoom = zoom;
  g_signal_emit_by_name (self, "view-changed");
}

void
fd_session_select (FdSession *self, FdId node)
{
  fd_graph_select (self->graph, node, self->graph->stay);
  g_signal_emit_by_name (self, "selection-changed");
}

void
fd_session_select_stay (FdSession *self, const FdStay *stay)
{
  fd_graph_select (self->graph, stay ? stay->node : FD_NONE, stay);
  g_signal_emit_by_name (self, "selection-changed");
}

void
fd_session_reveal (FdSession *self, FdId node)
{
  if (node != FD_NONE)
    fd_session_zoom (self, fd_graph_reveal (self->graph, node, LEAST_REVEALED_WIDTH), FD_CHANGE_GESTURE);
  fd_session_select (self, node);
}

void
fd_session_select_function (FdSession *self, FdId function)
{
  fd_session_select (self, find_widest_frame (self->graph, function));
}

void
fd_session_reveal_function (FdSession *self, FdId function)
{
  fd_session_reveal (self, find_widest_frame (self->graph, function));
}

gboolean
fd_session_can_go (FdSession *self, FdDirection direction)
{
  return fd_trail_peek (self->trail, direction, FALSE) != 0;
}

/* Someone who steps faster than the work is done has left where the last step led. */
static FdDocument *
dup_place_being_left (FdSession *self)
{
  const FdAnalyzing *work = self->job ? self->job->data : NULL;

  return work && work->is_return ? document_new (work->traces, work->query, fd_view_state_copy (work->view))
                                 : fd_session_dup_document (self);
}

static void
go (FdSession *self, FdDirection direction, gboolean minds_looks)
{
  g_autoptr (FdDocument) place =
      fd_trail_go (self->trail, direction, minds_looks, dup_place_being_left (self));
  FdViewState *view = fd_view_state_copy (minds_looks ? place->view : self->view);

  fd_view_state_take_position (view, place->view);
  fd_view_state_set (view, "pane", self->view->pane, NULL);
  fd_view_state_free (place->view);
  place->view = view;
  if (self->job || !fd_query_equal (place->query, self->query) ||
      !fd_sides_have_same_runs (place->traces, self->graph->analysis->traces)) {
    return_to (self, place);
  } else if (g_strcmp0 (view->search, self->view->search) != 0) {
    show (self, self->graph->analysis, view, NULL);
  } else {
    apply (self, self->graph->analysis, fd_view_state_copy (view), self->graph->search);
    g_signal_emit_by_name (self, "view-changed");
    g_signal_emit_by_name (self, "selection-changed");
  }
}

void
fd_session_go (FdSession *self, FdDirection direction)
{
  go (self, direction, FALSE);
}

gint64
fd_session_peek_undo (FdSession *self, FdDirection direction)
{
  return fd_trail_peek (self->trail, direction, TRUE);
}

void
fd_session_undo (FdSession *self, FdDirection direction)
{
  go (self, direction, TRUE);
}

const GError *
fd_session_get_error (FdSession *self)
{
  return self->error;
}

void
fd_session_set_error (FdSession *self, const GError *error)
{
  g_autoptr (FdDocument) here = error && self->graph ? fd_session_dup_document (self) : NULL;

  if (here)
    fd_trail_stay (self->trail, here);
  g_clear_error (&self->error);
  self->error = error ? g_error_copy (error) : NULL;
  g_signal_emit_by_name (self, "status-changed");
}

/* No one can tell how long a pattern will take. One search runs at a time, so that typing piles up no work.
 */
static void
search (FdJob *job)
{
  const FdAnalyzing *work = job->data;

  job->result = fd_search_attempt (work->previous, work->pattern);
}

static gboolean
is_wanted (FdSession *self, const FdSearch *search)
{
  return search && search->analysis == fd_session_get_analysis (self) &&
         g_strcmp0 (search->pattern, self->view->search) == 0;
}

static void
take_owed_steps (FdSession *self)
{
  int steps = self->steps_owed;

  self->steps_owed = 0;
  for (int i = 0; i < ABS (steps) && self->graph && self->graph->search; i++)
    fd_session_reveal (self, fd_search_step (self->graph->search, self->graph->selection, steps < 0));
}

static void
searched_cb (gpointer owner, FdJob *job)
{
  FdSession *self = owner;

  if (is_wanted (self, job->result))
    fd_graph_set_search (self->graph, job->result);
  update_search (self);
  if (self->search_job)
    return;

  g_signal_emit_by_name (self, "view-changed");
  g_signal_emit_by_name (self, "searched");
  take_owed_steps (self);
}

/* Has the graph's search follow the view's pattern. Until it has, the last one stays. */
static void
update_search (FdSession *self)
{
  static const FdJobKind searching = { .work = search,
                                       .done = searched_cb,
                                       .free_data = fd_analyzing_free,
                                       .free_result = (GDestroyNotify) fd_search_unref };

  if (self->graph && self->view->search == NULL) {
    fd_graph_set_search (self->graph, NULL);
  } else if (self->graph && self->search_job == NULL && !is_wanted (self, self->graph->search)) {
    FdAnalyzing *work = fd_analyzing_new (NULL, NULL);

    work->previous = fd_analysis_ref (self->graph->analysis);
    work->pattern = g_strdup (self->view->search);
    fd_job_start (&self->search_job, self, &searching, work);
  }
}

gboolean
fd_session_is_searching (FdSession *self)
{
  return self->search_job != NULL;
}

void
fd_session_go_to_match (FdSession *self, FdDirection direction)
{
  self->steps_owed += direction == FD_FORWARD ? 1 : -1;
  if (self->search_job == NULL)
    take_owed_steps (self);
}

static void
set_wanted_query (FdSession *self, const FdQuery *query)
{
  FdQuery *copy = query ? fd_query_copy (query) : fd_query_new ();

  fd_query_free (self->query);
  self->query = copy;
}

static void
forget_wanted_query (FdSession *self)
{
  set_wanted_query (self, self->graph ? self->graph->analysis->query : NULL);
  self->is_behind = FALSE;
}

static void analyze (FdSession *self, const FdQuery *query);

static void
ask (FdSession *self, FdAnalyzing *work, const GError *question)
{
  self->unanswered = fd_analyzing_new (work->traces[FD_BEFORE], work->traces[FD_AFTER]);
  self->unanswered->request = g_steal_pointer (&work->request);
  self->unanswered->query = g_steal_pointer (&work->query);
  self->unanswered->adds_runs = work->adds_runs;
  self->unanswered->keeps_setup = work->keeps_setup;
  g_signal_emit_by_name (self, "asked", question);
}

static void
analyzed_cb (gpointer owner, FdJob *job)
{
  FdSession *self = owner;
  FdAnalyzing *work = job->data;
  FdAnalysis *analysis = job->result;
  const GError *error = job->error ? job->error : work->unsaved;
  gboolean has_new_traces = work->previous == NULL;
  gboolean is_question = error && error->domain == FD_FILES_ERROR;
  g_autoptr (FdQuery) next = self->is_behind && !has_new_traces ? fd_query_copy (self->query) : NULL;

  self->is_behind = FALSE;
  if (next == NULL && analysis)
    set_wanted_query (self, analysis->query);
  else if (next == NULL)
    forget_wanted_query (self);

  if (analysis && self->graph && !work->is_return && !self->shows_preview &&
      !fd_sides_have_same_runs (analysis->traces, self->graph->analysis->traces))
    remember (self, FD_CHANGE_STEP);
  if (analysis && has_new_traces)
    self->shows_preview = work->is_preview;
  if (has_new_traces && work->view && work->view->pane == NULL)
    work->view->pane = g_strdup (self->view->pane);
  if (analysis)
    show (self, analysis, work->view, work->search);
  if (next)
    analyze (self, next);
  else
    fd_session_set_error (self, work->choices || is_question ? NULL : error);
  if (is_question)
    ask (self, work, error);
  if (work->choices)
    g_signal_emit_by_name (self, "choice-needed", work->choices);
  if (work->has_saved)
    g_signal_emit_by_name (self, "pipe-saved");
  if (analysis && has_new_traces)
    g_signal_emit_by_name (self, "opened");
}

static void
abandon_job (FdSession *self)
{
  fd_job_abandon (&self->job);
  self->is_behind = FALSE;
  g_clear_pointer (&self->unanswered, fd_analyzing_free);
}

static void
start (FdSession *self, FdAnalyzing *work)
{
  static const FdJobKind analyzing = { .work = fd_analyzing_work,
                                       .done = analyzed_cb,
                                       .free_data = fd_analyzing_free,
                                       .free_result = (GDestroyNotify) fd_analysis_unref };

  abandon_job (self);
  work->pattern = g_strdup (self->view->search);
  fd_job_start (&self->job, self, &analyzing, work);
  g_signal_emit_by_name (self, "status-changed");
}

static FdAnalyzing *
opening_new (FdSession *self, const FdRequest *request)
{
  g_autoptr (GVariant) variant = g_variant_ref_sink (fd_request_to_variant (request));
  FdAnalyzing *work = fd_analyzing_new (NULL, NULL);

  work->request = fd_request_new_from_variant (variant);
  work->request->before = request->before ? fd_trace_ref (request->before) : NULL;
  work->request->view->root_at_bottom |= self->view->root_at_bottom;
  g_signal_emit_by_name (self, "opening", work->request);
  return work;
}

void
fd_session_open (FdSession *self, const FdRequest *request)
{
  start (self, opening_new (self, request));
}

/* A side keeps its range and its threads, which a second trace takes from the first. The choice of runs and
 * symbols stays only with a trace that does. */
static FdAnalyzing *
keep_setup (FdSession *self, FdAnalyzing *work)
{
  if (self->graph == NULL)
    return work;

  work->keeps_setup = TRUE;
  work->query = fd_query_copy (self->query);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    const FdSideQuery *old = &self->query->sides[fd_session_get_trace (self, side) ? side : FD_BEFORE];
    FdSideQuery *new = &work->query->sides[side];

    if (work->traces[side] == NULL || work->traces[side] != fd_session_get_trace (self, side)) {
      g_free (new->thread);
      g_free (new->symbols);
      g_clear_pointer (&new->skipped_runs, g_array_unref);
      *new = (FdSideQuery){ .from = old->from, .to = old->to, .thread = g_strdup (old->thread) };
    }
  }
  return work;
}

void
fd_session_open_next (FdSession *self, const FdRequest *request)
{
  start (self, keep_setup (self, opening_new (self, request)));
}

void
fd_session_reopen (FdSession *self, const FdRequest *request)
{
  FdAnalyzing *work = opening_new (self, request);

  work->keeps_setup = TRUE;
  work->query = fd_query_copy (request->query);
  work->view = fd_view_state_copy (request->view);
  start (self, work);
}

void
fd_session_answer (FdSession *self, FdFilesAre files_are)
{
  if (self->unanswered) {
    self->unanswered->request->files_are = files_are;
    start (self, g_steal_pointer (&self->unanswered));
  }
}

void
fd_session_answer_with_sides (FdSession *self, const FdFamily *before, const FdFamily *after)
{
  g_autoptr (FdRequest) request = self->unanswered ? g_steal_pointer (&self->unanswered->request) : NULL;

  if (request == NULL)
    return;
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    const GPtrArray *paths = (side == FD_BEFORE ? before : after)->paths;

    g_ptr_array_set_size (request->paths[side], 0);
    for (guint i = 0; i < paths->len; i++)
      fd_request_add_path (request, side, g_ptr_array_index (paths, i));
  }
  fd_session_open (self, request);
}

void
fd_session_open_side (FdSession *self, FdSide side, const char *const *sources)
{
  FdTrace *before = fd_session_get_trace (self, FD_BEFORE);
  FdTrace *after = fd_session_get_trace (self, FD_AFTER);
  FdAnalyzing *work =
      side == FD_BEFORE ? fd_analyzing_new (NULL, after ? after : before) : fd_analyzing_new (before, NULL);

  work->request = fd_request_new ();
  for (; *sources; sources++)
    fd_request_add_path (work->request, before ? side : FD_BEFORE, *sources);
  start (self, keep_setup (self, work));
}

/* A job that changes one of the open traces, and keeps the query. */
static FdAnalyzing *
amendment_new (FdSession *self)
{
  FdAnalyzing *work =
      fd_analyzing_new (fd_session_get_trace (self, FD_BEFORE), fd_session_get_trace (self, FD_AFTER));

  work->request = fd_request_new ();
  work->query = fd_query_copy (self->query);
  return work;
}

void
fd_session_add_runs (FdSession *self, FdSide side, const char *const *sources)
{
  FdAnalyzing *work = amendment_new (self);

  work->adds_runs = TRUE;
  for (; *sources; sources++)
    fd_request_add_path (work->request, side, *sources);
  start (self, work);
}

void
fd_session_load_symbols (FdSession *self, FdSide side, const char *path)
{
  FdAnalyzing *work = amendment_new (self);

  work->request->query->sides[side].symbols = g_strdup (path);
  g_free (work->query->sides[side].symbols);
  work->query->sides[side].symbols = g_strdup (path);
  start (self, work);
}

void
fd_session_set_traces (FdSession *self, FdTrace *before, FdTrace *after, const FdQuery *query)
{
  FdAnalyzing *work = fd_analyzing_new (before, after);

  work->query = query ? fd_query_copy (query) : fd_query_new ();
  start (self, work);
}

void
fd_session_preview (FdSession *self, FdTrace *before, FdTrace *after)
{
  FdAnalyzing *work = keep_setup (self, fd_analyzing_new (before, after));

  work->query = work->query ? work->query : fd_query_new ();
  work->is_preview = TRUE;
  start (self, work);
}

void
fd_session_swap (FdSession *self)
{
  g_autoptr (FdQuery) query = fd_query_copy (self->query);

  fd_query_swap_sides (query);
  fd_session_set_traces (self, fd_session_get_trace (self, FD_AFTER), fd_session_get_trace (self, FD_BEFORE),
                         query);
}

void
fd_session_cancel (FdSession *self)
{
  abandon_job (self);
  forget_wanted_query (self);
  g_signal_emit_by_name (self, "status-changed");
}

void
fd_session_close (FdSession *self)
{
  fd_trail_clear (self->trail);
  show (self, NULL, NULL, NULL);
  fd_session_cancel (self);
}

static void
analyze (FdSession *self, const FdQuery *query)
{
  FdAnalysis *shown = self->graph->analysis;
  FdAnalyzing *work = fd_analyzing_new (shown->traces[FD_BEFORE], shown->traces[FD_AFTER]);

  work->query = fd_query_copy (query);
  work->previous = fd_analysis_ref (shown);
  set_wanted_query (self, query);
  start (self, work);
}

static void
return_to (FdSession *self, const FdDocument *place)
{
  FdAnalysis *shown = self->graph->analysis;
  gboolean has_same_runs = fd_sides_have_same_runs (place->traces, shown->traces);
  FdTrace *const *traces = has_same_runs ? shown->traces : place->traces;
  FdAnalyzing *work = fd_analyzing_new (traces[FD_BEFORE], traces[FD_AFTER]);

  work->query = fd_query_copy (place->query);
  work->view = fd_view_state_copy (place->view);
  work->previous = has_same_runs ? fd_analysis_ref (shown) : NULL;
  work->is_return = TRUE;
  set_wanted_query (self, place->query);
  start (self, work);
}

const FdQuery *
fd_session_get_query (FdSession *self)
{
  return self->query;
}

void
fd_session_set_query (FdSession *self, const FdQuery *query, FdChange change)
{
  if (self->graph == NULL || fd_query_equal (query, self->query))
    return;

  remember (self, change);
  /* Canceling at each step of a drag would show nothing until it ends, so the running job may finish. */
  if (self->job) {
    set_wanted_query (self, query);
    self->is_behind = TRUE;
  } else {
    analyze (self, query);
  }
}

void
fd_session_set_flag (FdSession *self, const char *flag, const char *value)
{
  g_autoptr (FdQuery) query = fd_query_copy (self->query);
  g_autoptr (GError) error = NULL;

  if (fd_query_set (query, flag, value, &error))
    fd_session_set_query (self, query, FD_CHANGE_STEP);
  else
    fd_session_set_error (self, error);
}

gboolean
fd_session_is_busy (FdSession *self)
{
  return self->job != NULL;
}

FdProgress *
fd_session_get_progress (FdSession *self)
{
  return self->job && ((FdAnalyzing *) self->job->data)->request ? self->job->progress : NULL;
}

static void
fd_session_finalize (GObject *object)
{
  FdSession *self = FD_SESSION (object);

  g_clear_pointer (&self->graph, fd_graph_free);
  g_clear_error (&self->error);
  g_clear_pointer (&self->unanswered, fd_analyzing_free);
  fd_view_state_free (self->view);
  fd_query_free (self->query);
  fd_trail_free (self->trail);

  G_OBJECT_CLASS (fd_session_parent_class)->finalize (object);
}

static void
fd_session_class_init (FdSessionClass *klass)
{
  static const char *const plain_signals[] = {
    "analysis-changed", "view-changed", "selection-changed", "searched", "status-changed",
    "pipe-saved",       "opened"
  };
  static const char *const signals_with_data[] = { "opening", "choice-needed", "asked" };

  G_OBJECT_CLASS (klass)->finalize = fd_session_finalize;

  for (gsize i = 0; i < G_N_ELEMENTS (plain_signals); i++)
    g_signal_new (plain_signals[i], FD_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (signals_with_data); i++)
    g_signal_new (signals_with_data[i], FD_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                  1, G_TYPE_POINTER);
}

static void
fd_session_init (FdSession *self)
{
  self->view = fd_view_state_new ();
  self->query = fd_query_new ();
  self->trail = fd_trail_new ();
}
