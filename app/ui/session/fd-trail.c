/* The places that Back and Forward lead to. */

#include "ui/session/fd-trail.h"

#define MOST_PLACES 200
#define GESTURE_PAUSE (700 * G_TIME_SPAN_MILLISECOND)

struct FdTrail {
  GQueue places[2]; /* By direction, the nearest first. */
  gint64 last_gesture;
};

FdPlace *
fd_place_new (const FdQuery *query, const FdViewState *view)
{
  FdPlace *self = g_new (FdPlace, 1);

  *self = (FdPlace){ fd_query_copy (query), fd_view_state_copy (view) };
  return self;
}

void
fd_place_free (FdPlace *self)
{
  fd_query_free (self->query);
  fd_view_state_free (self->view);
  g_free (self);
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
  g_queue_clear_full (&self->places[FD_BACK], (GDestroyNotify) fd_place_free);
  g_queue_clear_full (&self->places[FD_FORWARD], (GDestroyNotify) fd_place_free);
  self->last_gesture = 0;
}

gboolean
fd_trail_continues (FdTrail *self, FdChange change)
{
  gint64 now = g_get_monotonic_time ();
  gboolean continues =
      change == FD_CHANGE_GESTURE && self->last_gesture != 0 && now - self->last_gesture < GESTURE_PAUSE;

  self->last_gesture = change == FD_CHANGE_GESTURE ? now : 0;
  return continues;
}

void
fd_trail_leave (FdTrail *self, FdPlace *here)
{
  g_queue_clear_full (&self->places[FD_FORWARD], (GDestroyNotify) fd_place_free);
  g_queue_push_head (&self->places[FD_BACK], here);
  if (self->places[FD_BACK].length > MOST_PLACES)
    fd_place_free (g_queue_pop_tail (&self->places[FD_BACK]));
}

FdPlace *
fd_trail_go (FdTrail *self, FdDirection direction, FdPlace *here)
{
  self->last_gesture = 0;
  g_queue_push_head (&self->places[direction == FD_BACK ? FD_FORWARD : FD_BACK], here);
  return g_queue_pop_head (&self->places[direction]);
}

gboolean
fd_trail_can_go (FdTrail *self, FdDirection direction)
{
  return self->places[direction].length > 0;
}

static gboolean
is_same_place (const FdPlace *self, const FdPlace *other)
{
  const char *const *zoom = (const char *const *) self->view->zoom;
  const char *const *other_zoom = (const char *const *) other->view->zoom;

  return fd_query_equal (self->query, other->query) && self->view->left == other->view->left &&
         self->view->span == other->view->span &&
         (zoom && other_zoom ? g_strv_equal (zoom, other_zoom) : zoom == other_zoom);
}

void
fd_trail_stay (FdTrail *self, const FdPlace *here)
{
  const FdPlace *last = g_queue_peek_head (&self->places[FD_BACK]);

  if (last && is_same_place (last, here)) {
    fd_place_free (g_queue_pop_head (&self->places[FD_BACK]));
    self->last_gesture = 0;
  }
}
