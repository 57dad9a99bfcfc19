/* Panning and zooming along one axis, for every view that does either. */

#include "render/fd-viewport.h"

#include <math.h>

FdViewport
fd_viewport_confine (FdViewport self)
{
  self.span = MAX (self.span, self.least_span);
  self.start = fd_viewport_shows_all (self) ? (self.low + self.high - self.span) / 2
                                            : CLAMP (self.start, self.low, self.high - self.span);
  return self;
}

FdViewport
fd_viewport_pan (FdViewport self, double distance)
{
  self.start += distance * self.span;
  return fd_viewport_confine (self);
}

FdViewport
fd_viewport_magnify (FdViewport self, double factor, double pivot)
{
  double span = MAX (self.span / factor, self.least_span);

  self.start += pivot * (self.span - span);
  self.span = span;
  return fd_viewport_confine (self);
}

/* The span changes by equal factors, about the one point that both have in the same place. */
FdViewport
fd_viewport_between (FdViewport from, FdViewport to, double progress)
{
  double span = from.span * pow (to.span / from.span, progress);
  gboolean is_pan = fabs (to.span - from.span) < 1e-6 * from.span;

  to.start =
      from.start + (to.start - from.start) * (is_pan ? progress : (span - from.span) / (to.span - from.span));
  to.span = span;
  return to;
}
