/* A flame graph's rectangles, and their pixels. */

#include "render/calls/fd-diagram.h"
#include "render/fd-callouts.h"
#include "render/fd-captions.h"
#include "render/fd-motion.h"
#include "render/fd-painter.h"
#include "support/fd-test-times.h"

#define BEFORE "main;a 30\nmain;b;c 20\nmain;gone 40\nmain 10\n"
#define AFTER "main;a 60\nmain;b;c 20\nmain;new 10\nmain 10\n"
#define N_SEEDS 20
#define WIDTH 400
#define HEIGHT 120

static FdGraph *
look_at (FdTrace *before, FdTrace *after, FdView view)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, "--scale=none --exact-names --no-fade");
  g_autoptr (FdViewState) state = fd_view_state_new ();

  state->view = view;
  return fd_graph_new (analysis, state);
}

static FdGraph *
make_graph (FdView view)
{
  g_autoptr (FdTrace) before = fd_test_read (BEFORE);
  g_autoptr (FdTrace) after = fd_test_read (AFTER);
  FdGraph *graph = look_at (before, after, view);

  graph->by_name = TRUE;
  return graph;
}

/* Below the root and main, as "name row:left-right". */
static void
assert_boxes (const FdGraph *graph, FdLayout *taken, const char *expected)
{
  g_autoptr (FdLayout) layout = taken;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (layout, i);

    if (box->row > 1)
      g_string_append_printf (text, "%s %u:%.0f-%.0f ", fd_frame_name (graph, 0, box->node), box->row,
                              (double) box->left, (double) box->right);
  }
  g_assert_cmpstr (g_strchomp (text->str), ==, expected);
}

static void
assert_lays_out (const FdGraph *graph, double width, const char *expected)
{
  assert_boxes (graph, fd_layout_new (graph, width, 1), expected);
}

static FdGraph *
compare (const char *before_text, const char *after_text, const char *flags)
{
  g_autoptr (FdTrace) before = fd_test_read (before_text);
  g_autoptr (FdTrace) after = fd_test_read (after_text);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, flags);
  g_autoptr (FdViewState) state = fd_view_state_new ();

  return fd_graph_new (analysis, state);
}

static void
test_heaviest_first_in_every_view (void)
{
  g_autoptr (FdGraph) graph =
      compare ("m;a 10\nm;b 60\nm;c 30\n", "m;a 10\nm;b 10\nm;c 80\n", "--scale=none");
  FdId b = fd_test_node (graph->analysis, "m;b");

  assert_lays_out (graph, 200, "c 2:0-110 b 2:110-180 a 2:180-200");
  graph->view = FD_VIEW_BEFORE;
  assert_lays_out (graph, 100, "c 2:0-30 b 2:30-90 a 2:90-100");
  g_assert_cmpuint (fd_graph_step (graph, b, FD_STEP_LEFT), ==, fd_test_node (graph->analysis, "m;c"));
  g_assert_cmpuint (fd_graph_step (graph, b, FD_STEP_RIGHT), ==, fd_test_node (graph->analysis, "m;a"));
}

static void
test_zoom_folds_the_callers (void)
{
  const char *stacks = "a;b;c;d;e;f;g 10\na;b;c;d;e;f 10\na;b;other 80\n";
  g_autoptr (FdGraph) graph = compare (stacks, stacks, NULL);
  FdId b = fd_test_node (graph->analysis, "a;b");

  graph->zoom = FD_ZOOM_TO (fd_test_node (graph->analysis, "a;b;c;d;e;f"));
  assert_lays_out (graph, 100, "e 2:0-100 f 3:0-100 g 4:0-50");

  g_autoptr (FdLayout) layout = fd_layout_new (graph, 100, 1);
  g_autofree char *label = fd_frame_dup_label (fd_layout_get_box (layout, 1), "d");
  g_assert_cmpstr (label, ==, "3 more callers › d");
  g_assert_cmpuint (fd_graph_reveal (graph, b, 0.02).frame, ==, b);

  graph->zoom = fd_graph_pan (graph, -0.5);
  assert_lays_out (graph, 100,
                   "b 2:0-100 other 3:0-50 c 3:50-100 d 4:50-100 e 5:50-100 f 6:50-100 g 7:50-100");
}

static void
test_callers_are_squeezed_to_fit (void)
{
  const char *stacks = "a;b;c;d;e;f;g;h;i;j;k;l;m;n;o;p;q;r;s;t;u 10\n";
  g_autoptr (FdGraph) graph = compare (stacks, stacks, NULL);
  g_autoptr (FdFrameStyle) style = fd_frame_style_new (fd_palette_get (FALSE, FALSE), "sans-serif", 12);

  graph->zoom = FD_ZOOM_TO (fd_test_node (graph->analysis, "a;b;c;d;e;f;g;h;i;j"));

  g_autoptr (FdDiagram) diagram =
      fd_diagram_new (graph, fd_subject_of_zoom (graph, FD_SUBJECT_CALLERS), NULL);
  g_autoptr (FdScene) whole = fd_diagram_to_scene (diagram, style, WIDTH, G_MAXDOUBLE);
  g_autoptr (FdScene) fitted = fd_diagram_to_scene (diagram, style, WIDTH, 200);
  g_assert_cmpfloat (whole->height, >, 21 * style->row_height);
  g_assert_cmpfloat (fitted->height, <=, 200);
  g_assert_cmpuint (fitted->spots->len, ==, 21);
  g_assert_cmpfloat (fd_scene_get_spot (fitted, fitted->focus + 1)->area.height, ==, style->row_height - 1);
}

static void
test_shows_only_one_kind_of_change (void)
{
  const char *const cases[][2] = {
    { "grown", "a 2:0-90 new 2:90-100" },
    { "shrunk", "gone 2:0-100" },
    { "new", "new 2:0-100" },
    { "gone", "gone 2:0-100" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *flags = g_strconcat ("--scale=none --exact-names --no-fade --show=", cases[i][0], NULL);
    g_autoptr (FdGraph) graph = compare (BEFORE, AFTER, flags);
    g_autoptr (FdGraph) same = compare (BEFORE, BEFORE, flags);

    assert_lays_out (graph, 100, cases[i][1]);
    g_assert_cmpfloat (fd_analysis_raw (graph->analysis, FD_BEFORE, FD_TOTAL, FD_ROOT), ==, 100);
    g_assert_null (fd_describe_emptiness (graph));
    g_assert_nonnull (fd_describe_emptiness (same));
  }
}

static void
test_towers_fold_to_one_frame (void)
{
  g_autoptr (FdGraph) graph = compare ("[unknown];f;f 50\n[unknown];[unknown];[unknown];f;f 50\n",
                                       "[unknown];[unknown];f;f 100\n", NULL);

  assert_lays_out (graph, 100, "f 2:0-100 f 3:0-100");
}

static void
test_motion_goes_from_one_look_to_the_other (void)
{
  g_autoptr (FdGraph) first = compare ("m;a 20\nm;b 80\n", "m;a 20\nm;b 80\n", NULL);
  g_autoptr (FdGraph) last = fd_graph_copy (first);

  g_assert_false (fd_motion_is_needed (first, last));
  last->by_name = TRUE;

  g_autoptr (FdLayout) start = fd_layout_new (first, 100, 1);
  g_autoptr (FdLayout) end = fd_layout_new (last, 100, 1);
  FdStill from = { first, start };
  FdStill to = { last, end };
  assert_boxes (last, fd_motion_lay_out (from, to, 100, 0.5), "a 2:40-60 b 2:10-90");

  last->by_name = FALSE;
  last->zoom = FD_ZOOM_TO (fd_test_node (last->analysis, "m;a"));
  g_assert_true (fd_motion_is_needed (first, last));
  assert_boxes (last, fd_motion_lay_out (from, to, 100, 0), "b 2:0-80 a 2:80-100");
  assert_boxes (last, fd_motion_lay_out (from, to, 100, 0.5), "b 2:0-55 a 2:55-100");
  assert_boxes (last, fd_motion_lay_out (from, to, 100, 1), "a 2:0-100");
}

static void
test_widths_of_each_view (void)
{
  g_autoptr (FdGraph) graph = make_graph (FD_VIEW_DIFF);

  assert_lays_out (graph, 200, "a 2:0-90 b 2:90-130 c 3:90-130 gone 2:130-170 new 2:170-180");
  graph->view = FD_VIEW_DIFF_BEFORE;
  assert_lays_out (graph, 100, "a 2:0-30 b 2:30-50 c 3:30-50 gone 2:50-90");
  graph->view = FD_VIEW_AFTER;
  assert_lays_out (graph, 100, "a 2:0-60 b 2:60-80 c 3:60-80 new 2:80-90");
  graph->view = FD_VIEW_SIDE_BY_SIDE;
  graph->zoom = FD_ZOOM_TO (fd_test_node (graph->analysis, "main;b"));
  assert_lays_out (graph, 216, "b 2:0-100 c 3:0-100 b 2:116-216 c 3:116-216");
}

static void
test_zoom_stays_within_the_graph (void)
{
  g_autoptr (FdGraph) graph = make_graph (FD_VIEW_BEFORE);

  graph->zoom = fd_graph_magnify (graph, 2, 0.4);
  assert_lays_out (graph, 100, "a 2:0-20 b 2:20-60 c 3:20-60 gone 2:60-100");
  graph->zoom = fd_graph_pan (graph, 10);
  assert_lays_out (graph, 100, "gone 2:0-80");
  graph->zoom = fd_graph_magnify (graph, 0.1, 0.5);
  g_assert_cmpfloat (graph->zoom.span, ==, 1);

  /* This view does not have the frame, so it shows the caller. */
  graph->zoom = FD_ZOOM_TO (fd_test_node (graph->analysis, "main;new"));
  g_assert_cmpuint (fd_graph_get_visible_zoom (graph).frame, ==, fd_test_node (graph->analysis, "main"));
}

static void
test_narrow_frames_are_skipped (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("main;tiny;tinier 1\nmain;wide 999\n");
  g_autoptr (FdGraph) graph = look_at (trace, NULL, FD_VIEW_DIFF);
  g_autoptr (FdLayout) layout = fd_layout_new (graph, 100, 1);

  assert_lays_out (graph, 100, "wide 2:0-100");
  g_assert_false (layout->is_complete);
  graph->zoom = fd_graph_reveal (graph, fd_test_node (graph->analysis, "main;tiny;tinier"), 0.02);
  assert_lays_out (graph, 100, "tiny 2:0-100 tinier 3:0-100");
}

static void
assert_boxes_nest (const FdGraph *graph)
{
  g_autoptr (FdLayout) layout = fd_layout_new (graph, WIDTH, 1);
  const FdBox *latest[16] = { 0 };

  g_assert_cmpuint (layout->boxes->len, >, 0);
  for (guint i = 0; i < layout->boxes->len; i++) {
    const FdBox *box = fd_layout_get_box (layout, i);
    const FdBox *caller = box->row > 0 ? latest[box->row - 1] : NULL;

    g_assert_cmpfloat (box->left, >=, latest[box->row] ? latest[box->row]->right : 0);
    g_assert_cmpfloat (box->left, >=, caller ? caller->left : 0);
    g_assert_cmpfloat (box->right, <=, caller ? caller->right : WIDTH);
    g_assert_cmpuint (graph->analysis->tree->shape->parent[box->node], ==, caller ? caller->node : FD_NONE);
    g_assert_true (box->right - box->left < 2 ||
                   fd_layout_box_at (layout, (double) (box->left + box->right) / 2, box->row) == box);
    latest[box->row] = box;
  }
}

static void
test_boxes_nest_at_any_zoom (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (FdTrace) before = fd_test_random_samples (random);
    g_autoptr (FdTrace) after = fd_test_random_samples (random);
    g_autoptr (FdGraph) graph = look_at (before, after, seed % FD_N_VIEWS);

    for (int i = 0; i < 30; i++) {
      assert_boxes_nest (graph);
      graph->zoom = fd_graph_magnify (graph, g_rand_double_range (random, 0.5, 8), g_rand_double (random));
      graph->zoom = fd_graph_pan (graph, g_rand_double_range (random, -2, 2));
    }
  }
}

typedef struct {
  FdGraph *graph;
  FdFrameStyle *style;
  FdLayout *layout;
  FdRows rows;
  int density;
  cairo_surface_t *image;
} Picture;

static void
picture_clear (Picture *self)
{
  fd_frame_style_free (self->style);
  fd_layout_free (self->layout);
  cairo_surface_destroy (self->image);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Picture, picture_clear)

/* On black. */
static Picture
paint (FdGraph *graph, int density, double scroll)
{
  Picture self = { graph, fd_frame_style_new (fd_palette_get (FALSE, FALSE), "sans-serif", 12),
                   fd_layout_new (graph, WIDTH, 1), .density = density,
                   .image =
                       cairo_image_surface_create (CAIRO_FORMAT_RGB24, density * WIDTH, density * HEIGHT) };

  cairo_surface_set_device_scale (self.image, density, density);
  self.rows = fd_rows_new (self.style, graph, HEIGHT, scroll);

  g_autoptr (cairo_t) cr = cairo_create (self.image);
  fd_paint_frames (cr, self.style, graph, self.layout, &self.rows);
  cairo_surface_flush (self.image);
  return self;
}

static FdColor
pixel_at (const Picture *self, double x, double y)
{
  const guint32 *pixels = (void *) cairo_image_surface_get_data (self->image);

  return pixels[(int) (y * self->density) * self->density * WIDTH + (int) (x * self->density)] & 0xffffff;
}

static cairo_rectangle_t
area_of (const Picture *self, const char *path)
{
  return fd_box_rectangle (fd_layout_find (self->layout, fd_test_node (self->graph->analysis, path)),
                           &self->rows);
}

/* Of a line of pixels across the frame, so many down from its top. */
static guint
count_changes (const Picture *self, const char *path, double down)
{
  cairo_rectangle_t area = area_of (self, path);
  guint count = 0;

  for (int x = 1; x < area.width; x++)
    count += pixel_at (self, area.x + x, area.y + down) != pixel_at (self, area.x + x - 1, area.y + down);
  return count;
}

static void
test_frames_are_painted_to_the_pixel (void)
{
  g_autoptr (FdGraph) graph = make_graph (FD_VIEW_DIFF);

  for (int density = 1; density <= 2; density++) {
    graph->root_at_bottom = density == 2;

    g_auto (Picture) picture = paint (graph, density, 7);
    cairo_rectangle_t a = area_of (&picture, "main;a");
    cairo_rectangle_t b = area_of (&picture, "main;b");
    FdColor slower = fd_palette_change (picture.style->palette, 0.75);

    g_assert_cmpfloat (a.y, ==, graph->root_at_bottom ? HEIGHT - 60 + 7 : 40 - 7);
    g_assert_cmphex (pixel_at (&picture, a.x, a.y), ==, slower);
    g_assert_cmphex (pixel_at (&picture, a.x + a.width - 0.1, a.y + a.height - 0.1), ==, slower);
    g_assert_cmphex (pixel_at (&picture, a.x + a.width, a.y), ==, 0);
    g_assert_cmphex (pixel_at (&picture, a.x, a.y + a.height), ==, 0);
    g_assert_cmphex (pixel_at (&picture, b.x, b.y), ==, picture.style->palette->unchanged);
  }
}

static void
test_labels_and_textures (void)
{
  g_autoptr (FdGraph) graph = make_graph (FD_VIEW_DIFF);
  g_auto (Picture) picture = paint (graph, 1, 0);

  g_assert_cmpuint (count_changes (&picture, "main;a", 2), ==, 0);
  g_assert_cmpuint (count_changes (&picture, "main;a", 10), >, 0);
  g_assert_cmpuint (count_changes (&picture, "main;gone", 2), >, 10);
  g_assert_cmpuint (count_changes (&picture, "main;new", 2), >, 2);
}

static void
test_matches_stand_out (void)
{
  g_autoptr (FdGraph) graph = make_graph (FD_VIEW_BEFORE);

  graph->search = fd_search_new (graph->analysis, "^b$", NULL);

  g_auto (Picture) picture = paint (graph, 1, 0);
  cairo_rectangle_t a = area_of (&picture, "main;a");
  cairo_rectangle_t b = area_of (&picture, "main;b");
  g_assert_cmphex (pixel_at (&picture, b.x, b.y), ==, picture.style->palette->match);
  g_assert_cmphex (pixel_at (&picture, a.x, a.y), !=, picture.style->palette->match);
}

static void
test_a_narrow_culprit_is_named_beside_its_frame (void)
{
  g_autoptr (FdGraph) graph = compare ("m;a 40000\nm;b 30000\nm;c 20000\nm;checksum 1000\n",
                                       "m;a 40000\nm;b 30000\nm;c 20000\nm;checksum 5000\n", "");
  g_auto (Picture) picture = paint (graph, 1, 0);
  g_autoptr (FdLayout) wide = fd_layout_new (graph, 10 * WIDTH, 1);
  g_autoptr (GArray) marks = fd_marks_new ();
  cairo_rectangle_t frame = area_of (&picture, "m;checksum");

  fd_callouts_add (marks, picture.style, graph, wide, &picture.rows, 3, 0);
  g_assert_cmpuint (marks->len, ==, 0);

  fd_callouts_add (marks, picture.style, graph, picture.layout, &picture.rows, 3, 0);
  g_assert_cmpuint (marks->len, >, 0);
  g_assert_cmpstr (fd_marks_get (marks, marks->len - 1)->text, ==, "checksum");
  g_assert_cmpfloat (fd_marks_get (marks, 1)->y, ==, frame.y);
  g_assert_cmpfloat (fd_marks_get (marks, 1)->x + fd_marks_get (marks, 1)->width + 1, ==, frame.x);

  /* With room below, it hides no frame. */
  g_array_set_size (marks, 0);
  fd_callouts_add (marks, picture.style, graph, picture.layout, &picture.rows, 5, 0);
  g_assert_cmpfloat (fd_marks_get (marks, 1)->y, ==, frame.y + 2 * picture.rows.row_height);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/layout/widths-of-each-view", test_widths_of_each_view);
  g_test_add_func ("/layout/heaviest-first-in-every-view", test_heaviest_first_in_every_view);
  g_test_add_func ("/layout/zoom-folds-the-callers", test_zoom_folds_the_callers);
  g_test_add_func ("/layout/callers-are-squeezed-to-fit", test_callers_are_squeezed_to_fit);
  g_test_add_func ("/layout/shows-only-one-kind-of-change", test_shows_only_one_kind_of_change);
  g_test_add_func ("/layout/towers-fold-to-one-frame", test_towers_fold_to_one_frame);
  g_test_add_func ("/layout/motion-goes-from-one-look-to-the-other",
                   test_motion_goes_from_one_look_to_the_other);
  g_test_add_func ("/layout/zoom-stays-within-the-graph", test_zoom_stays_within_the_graph);
  g_test_add_func ("/layout/narrow-frames-are-skipped", test_narrow_frames_are_skipped);
  g_test_add_func ("/layout/boxes-nest-at-any-zoom", test_boxes_nest_at_any_zoom);
  g_test_add_func ("/painter/frames-are-painted-to-the-pixel", test_frames_are_painted_to_the_pixel);
  g_test_add_func ("/painter/labels-and-textures", test_labels_and_textures);
  g_test_add_func ("/painter/matches-stand-out", test_matches_stand_out);
  g_test_add_func ("/painter/a-narrow-culprit-is-named-beside-its-frame",
                   test_a_narrow_culprit_is_named_beside_its_frame);
  return g_test_run ();
}
