#include "render/time/fd-chart-layout.h"

#include "render/time/fd-chart-view.h"

#include <math.h>

#define CROWDS_AHEAD 3
#define PREFETCHES 8
#define STAYS_APART 3 /* About a cache line. */

typedef struct {
  FdLayout *layout;
  double pixels_per_ns;
  gint64 grain; /* Nanoseconds. */

  /* Of the band that is being placed. Times are those of its side. */
  const FdChartBand *band;
  gint64 from, to; /* What is in sight. */
  double from_x;
} Placer;

static inline float
x_of (const Placer *self, gint64 time)
{
  double left = fd_layout_pane_left (self->layout, self->band->pane);
  double x = self->from_x + (double) (MIN (time, self->to) - self->from) * self->pixels_per_ns;

  return (float) (left + CLAMP (x, 0, self->layout->pane_width));
}

/* Skipping a crowd is mostly waiting for memory, so this asks for the stays where a later one should end.
 * GCC drops the call unless it is inlined, since it has no visible effect. */
G_ALWAYS_INLINE static inline void
prefetch_ahead (FdStays stays, gsize crowd)
{
  gsize ahead = CROWDS_AHEAD * (crowd + 1);

  for (gsize i = 0; i < PREFETCHES && ahead + i * STAYS_APART < (gsize) (stays.end - stays.first); i++)
    __builtin_prefetch (stays.first + ahead + i * STAYS_APART);
}

/* A crowd ends on a grid that is fixed in time, so that panning does not make it shimmer. */
static void
place_row (const Placer *self, guint depth)
{
  FdStays stays = fd_track_find (self->band->track, depth, self->from, self->to);
  guint row = self->band->title_row + 1 + depth;
  gsize last_crowd = 0;

  while (stays.first != stays.end) {
    const FdStay *stay = stays.first++;

    if (stay->end - stay->start < self->grain) {
      stays.first = fd_stays_skip (stays, (stay->end / self->grain + 1) * self->grain, last_crowd);
      last_crowd = (gsize) (stays.first - stay - 1);
      prefetch_ahead (stays, last_crowd);
      self->layout->is_complete &= last_crowd == 0;
    }

    FdBox box = { x_of (self, stay->start),
                  x_of (self, stays.first[-1].end),
                  stay->node,
                  row & G_MAXINT32,
                  self->band->pane & 1,
                  stay,
                  (guint32) (stays.first - stay) };
    g_array_append_val (self->layout->boxes, box);
  }
}

void
fd_chart_lay_out (FdLayout *layout, const FdGraph *graph, double grain, guint first_row, guint end_row)
{
  const FdChart *chart = graph->analysis->chart;
  FdZoom zoom = fd_graph_get_pane_zoom (graph);

  layout->bands = fd_chart_list_bands (graph);
  layout->time = zoom.left * (double) chart->length;
  layout->duration = zoom.span * (double) chart->length;

  Placer placer = { .layout = layout, .pixels_per_ns = layout->pane_width / layout->duration };
  placer.grain = (gint64) CLAMP (grain / placer.pixels_per_ns, 1, (double) chart->length);
  placer.from_x = (floor (layout->time) - layout->time) * placer.pixels_per_ns;

  for (guint i = 0; i < layout->bands->len; i++) {
    const FdChartBand *band = placer.band = &g_array_index (layout->bands, FdChartBand, i);
    guint top = band->title_row + 1;

    placer.from = chart->from[band->side] + (gint64) layout->time;
    placer.to = MIN (chart->from[band->side] + (gint64) ceil (layout->time + layout->duration),
                     chart->to[band->side]);
    layout->n_rows = MAX (layout->n_rows, top + band->n_rows);
    for (guint row = MAX (top, first_row); row < MIN (top + band->n_rows, end_row) && placer.from < placer.to;
         row++)
      place_row (&placer, row - top);
  }
}
