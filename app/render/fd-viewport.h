#pragma once

#include <glib.h>

/* The part of one axis that is in sight. Its unit is the user's: pixels, time or widths of a frame. */
typedef struct {
  double start, span;
  double low, high; /* The ends of all that there is to see. */
  double least_span;
} FdViewport;

static inline gboolean
fd_viewport_shows_all (FdViewport self)
{
  return self.span >= self.high - self.low;
}

/* All of these stay within the ends. What is shorter than the span lies in its middle. */
FdViewport fd_viewport_confine (FdViewport self);

/* `distance` is in spans, and so is `pivot`, the point that stays where it is. */
FdViewport fd_viewport_pan (FdViewport self, double distance);
FdViewport fd_viewport_magnify (FdViewport self, double factor, double pivot);

/* On the way from one to the other, at an even pace to the eye. `progress` runs from 0 to 1. */
FdViewport fd_viewport_between (FdViewport from, FdViewport to, double progress);
