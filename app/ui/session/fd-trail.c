/* The places that Back, Forward, Undo and Redo lead to. */

#include "ui/session/fd-trail.h"

#define MOST_PLACES 200
#define GESTURE_PAUSE (700 * G_TIME_SPAN_MILLISECOND)

/* Places keep their traces in memory, and those can be large. */
#define MOST_SETS_OF_TRACES 3

typedef struct {
  FdDocument *place;
  gboolean is_looks;
  gint64 time;
} Step;

struct FdTrail {
  GQueue steps[2]; /* By direction, the nearest first. */
  FdChange last_change;
  gint64 last_time;
};

gboolean
fd_sides_have_same_runs (FdTrace *const first[FD_N_SIDES], FdTrace *const second[FD_N_SIDES])
{
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    const GPtrArray *a = first[side] ? first[side]->runs : NULL;
    const GPtrArray *b = second[side] ? second[side]->runs : NULL;

    if (a && b ? a->len != b->len || memcmp (a->pdata, b->pdata, a->len * sizeof (gpointer)) != 0 : a != b)
      return FALSE;
  }
  return TRUE;
}

static void
step_free (gpointer step)
{
  g_clear_pointer (&((Step *) step)->place, fd_document_free);
  g_free (step);
}

FdTrail *
fd_trail_new (void)
{
  return g_new0 (FdTrail, 1);
}

void
fd_trail_free (FdTrail *self)
{
  fd_trail_clear (self);
  g_free (self);
}

void
fd_trail_clear (FdTrail *self)
{
  g_queue_clear_full (&self->steps[FD_BACK], step_free);
  g_queue_clear_full (&self->steps[FD_FORWARD], step_free);
  self->last_change = FD_CHANGE_STEP;
}

gboolean
fd_trail_continues (FdTrail *self, FdChange change)
{
  gint64 now = g_get_monotonic_time ();
  gboolean continues =
      change == self->last_change &&
      (change == FD_CHANGE_TYPING || (change == FD_CHANGE_GESTURE && now - self->last_time < GESTURE_PAUSE));

  self->last_change = change;
  self->last_time = now;
  return continues;
}

static void
push (GQueue *steps, FdDocument *place, gboolean is_looks)
{
  guint n_kept = 1;

  g_queue_push_head (steps, g_memdup2 (&(Step){ place, is_looks, g_get_monotonic_time () }, sizeof (Step)));
  for (guint n_sets = 1; n_kept < MIN (steps->length, MOST_PLACES); n_kept++) {
    FdDocument *earlier = ((Step *) g_queue_peek_nth (steps, n_kept))->place;

    if ((n_sets += !fd_sides_have_same_runs (place->traces, earlier->traces)) > MOST_SETS_OF_TRACES)
      break;
    place = earlier;
  }
  while (steps->length > n_kept)
    step_free (g_queue_pop_tail (steps));
}

static void
drop_looks (GQueue *steps)
{
  while (steps->head && ((Step *) steps->head->data)->is_looks)
    step_free (g_queue_pop_head (steps));
}

void
fd_trail_leave (FdTrail *self, FdDocument *here, FdChange change)
{
  gboolean is_looks = change >= FD_CHANGE_LOOKS;

  if (is_looks)
    drop_looks (&self->steps[FD_FORWARD]);
  else
    g_queue_clear_full (&self->steps[FD_FORWARD], step_free);
  push (&self->steps[FD_BACK], here, is_looks);
}

FdDocument *
fd_trail_go (FdTrail *self, FdDirection direction, gboolean minds_looks, FdDocument *here)
{
  if (!minds_looks)
    drop_looks (&self->steps[direction]);

  g_autofree Step *step = g_queue_pop_head (&self->steps[direction]);
  self->last_change = FD_CHANGE_STEP;
  push (&self->steps[direction == FD_BACK ? FD_FORWARD : FD_BACK], here, step->is_looks);
  return step->place;
}

gint64
fd_trail_peek (FdTrail *self, FdDirection direction, gboolean minds_looks)
{
  for (const GList *link = self->steps[direction].head; link; link = link->next)
    if (minds_looks || !((Step *) link->data)->is_looks)
      return ((Step *) link->data)->time;
  return 0;
}

static gboolean
is_same_place (const FdDocument *self, const FdDocument *other)
{
  const char *const *zoom = (const char *const *) self->view->zoom;
  const char *const *other_zoom = (const char *const *) other->view->zoom;

  return fd_sides_have_same_runs (self->traces, other->traces) &&
         fd_query_equal (self->query, other->query) && self->view->left == other->view->left &&
         self->view->span == other->view->span &&
         (zoom && other_zoom ? g_strv_equal (zoom, other_zoom) : zoom == other_zoom);
}

void
fd_trail_stay (FdTrail *self, const FdDocument *here)
{
  const Step *last = g_queue_peek_head (&self->steps[FD_BACK]);

  if (last && !last->is_looks && is_same_place (last->place, here)) {
    step_free (g_queue_pop_head (&self->steps[FD_BACK]));
    self->last_change = FD_CHANGE_STEP;
  }
}
