/* Panning and zooming along one axis, for every view that does either. */

#include "render/fd-viewport.h"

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
