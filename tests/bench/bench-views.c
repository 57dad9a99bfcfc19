/* Times the work behind the views of one trace or two, and prints a name and a number a line: milliseconds of
 * wall time, or a total that shows the work was done.
 *
 *   bench-views calls TRACE                   in the manner of Trace Compass's call stack benchmark
 *   bench-views graph|chart BEFORE [AFTER]    layout and paint of a frame at every zoom */

#include "formats/fd-load.h"
#include "formats/readers/ctf/fd-ctf-decoder.h"
#include "render/time/fd-time-marks.h"

#include <math.h>
#include <stdlib.h>

#define N_RANGES 50
#define SEED 1
#define WIDTH 1920
#define HEIGHT 1080
#define FONT_SIZE 13
#define N_PLACES 9
#define N_ZOOMS 20

static double
now (void)
{
  return (double) g_get_monotonic_time () / 1000;
}

static void
report (const char *name, double value)
{
  g_print ("%s %.17g\n", name, value);
}

static void
check (const GError *error)
{
  if (error)
    g_error ("%s", error->message);
}

static FdTrace *
load (const char *path)
{
  g_autoptr (GError) error = NULL;
  FdTrace *trace = fd_load_trace (path, &(FdLoadOptions){ 0 }, &error);

  check (error);
  return trace;
}

/* `flag` may be NULL. */
static FdAnalysis *
analyse (FdTrace *before, FdTrace *after, const char *flag, const char *value)
{
  g_autoptr (FdQuery) query = fd_query_new ();
  g_autoptr (GError) error = NULL;

  if (flag)
    fd_query_set (query, flag, value, NULL);

  FdAnalysis *analysis = fd_analysis_new (before, after, query, NULL, NULL, &error);
  check (error);
  return analysis;
}

static double
total_of (const FdAnalysis *analysis)
{
  return fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, FD_ROOT);
}

static void
time_calls (const FdAnalysis *analysis)
{
  g_autoptr (GError) error = NULL;
  double start = now ();
  g_autoptr (FdTracks) tracks = fd_tracks_new (analysis->tree, FD_BEFORE, NULL, &error);
  guint n_calls = 0;
  double length = 0;

  check (error);
  report ("stack", now () - start);
  start = now ();
  for (FdId thread = 0; thread < tracks->profile->n_threads; thread++) {
    const FdTrack *track = &tracks->threads[thread];

    for (guint depth = 0; track->rows && depth < track->rows->len; depth++) {
      FdStays row = fd_track_find (track, depth, 0, tracks->length);

      for (const FdStay *stay = row.first; stay != row.end; stay++, n_calls++)
        length += (double) (stay->end - stay->start);
    }
  }
  report ("iterate", now () - start);
  report ("n-calls", n_calls);
  report ("length-of-calls", length);
}

/* A range may be empty, which is an error and takes as long. */
static void
time_ranges (FdAnalysis *whole)
{
  const FdProfile *profile = fd_trace_get_run (whole->traces[FD_BEFORE], 0);
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  g_autoptr (FdQuery) query = fd_query_new ();
  double length = (double) (profile->end_time - profile->start_time);
  double start = now ();
  double total = 0;

  for (guint i = 0; i < N_RANGES; i++) {
    double one = g_rand_double_range (random, 0, length);
    double other = g_rand_double_range (random, 0, length);

    query->sides[FD_BEFORE].from = (gint64) MIN (one, other);
    query->sides[FD_BEFORE].to = (gint64) MAX (one, other);

    g_autoptr (FdAnalysis) part = fd_analysis_new (whole->traces[FD_BEFORE], NULL, query, whole, NULL, NULL);
    total += part ? total_of (part) : 0;
  }
  report ("range", (now () - start) / N_RANGES);
  report ("total-of-ranges", total);
}

static void
time_groupings (FdTrace *trace)
{
  static const char *const groupings[] = { "none", "process", "thread" };

  for (gsize i = 0; i < G_N_ELEMENTS (groupings); i++) {
    double start = now ();
    g_autoptr (FdAnalysis) analysis = analyse (trace, NULL, "group", groupings[i]);
    double time = now () - start;
    g_autofree char *name = g_strconcat ("total-by-", groupings[i], NULL);

    report (groupings[i], time);
    report (name, total_of (analysis));
  }
}

static void
time_queries (const char *path)
{
  double start = now ();
  g_autoptr (FdTrace) trace = load (path);

  report ("load", now () - start);
  start = now ();

  g_autoptr (FdAnalysis) analysis = analyse (trace, NULL, NULL, NULL);
  report ("graph", now () - start);
  report ("total", total_of (analysis));
  time_calls (analysis);
  time_ranges (analysis);
  time_groupings (trace);
}

/* What the canvas does after each step of a zoom. */
static double
time_frame (cairo_t *cr, FdFrameStyle *style, const FdGraph *graph)
{
  double start = now ();
  g_autoptr (FdLayout) layout =
      fd_layout_new_for_rows (graph, WIDTH, 1, 0, (guint) ceil (HEIGHT / style->row_height));
  g_autoptr (GArray) marks = fd_marks_new ();
  FdRows rows = fd_rows_new (style, graph, HEIGHT, 0);

  fd_cairo_set_color (cr, style->palette->background);
  cairo_paint (cr);
  if (layout->bands) {
    fd_chart_add_rulers (marks, style, graph, layout, 0, 0);
    fd_chart_add_titles (marks, style, graph, layout, &rows, 0);
  }
  fd_paint_marks (cr, style, marks);
  fd_paint_frames (cr, style, graph, layout, &rows);
  cairo_surface_flush (cairo_get_target (cr));
  return now () - start;
}

static int
compare_times (const void *first, const void *second)
{
  return (*(const double *) first > *(const double *) second) -
         (*(const double *) first < *(const double *) second);
}

/* Each zoom is twice as close as the last, and its time is the median over some seeded places. */
static void
time_frames (FdAnalysis *analysis)
{
  g_autoptr (FdViewState) state = fd_view_state_new ();
  g_autoptr (FdGraph) graph = fd_graph_new (analysis, state);
  g_autoptr (FdFrameStyle) style =
      fd_frame_style_new (fd_palette_get (FALSE, FALSE), "sans-serif", FONT_SIZE);
  g_autoptr (cairo_surface_t) image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  g_autoptr (cairo_t) cr = cairo_create (image);
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (int zoom = 0; zoom < N_ZOOMS; zoom++) {
    g_autofree char *name = g_strdup_printf ("%d", 1 << zoom);
    double span = ldexp (1, -zoom);
    double times[N_PLACES];

    for (guint i = 0; i < N_PLACES; i++) {
      graph->zoom = (FdZoom){ FD_ROOT, g_rand_double (random) * (1 - span), span };
      times[i] = time_frame (cr, style, graph);
    }
    qsort (times, N_PLACES, sizeof *times, compare_times);
    report (name, times[N_PLACES / 2]);
  }
}

int
main (int argc, char **argv)
{
  fd_ctf_decoder_run_if_asked (argc, argv);
  if (argc < 3 || argc > 4) {
    g_printerr ("Usage: %s calls|graph|chart TRACE [AFTER]\n", argv[0]);
    return 2;
  }
  if (g_str_equal (argv[1], "calls")) {
    time_queries (argv[2]);
    return 0;
  }

  g_autoptr (FdTrace) before = load (argv[2]);
  g_autoptr (FdTrace) after = argv[3] ? load (argv[3]) : NULL;
  g_autoptr (FdAnalysis) analysis =
      analyse (before, after, g_str_equal (argv[1], "chart") ? "chart" : NULL, NULL);
  time_frames (analysis);
  return 0;
}
