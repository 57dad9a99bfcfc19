#include "render/fd-captions.h"
#include "render/fd-frame-facts.h"
#include "render/fd-frame-style.h"
#include "support/fd-test-findings.h"

#define BEFORE "main;parse;lex 200\nmain;parse 100\nmain;draw 300\nmain;old 400\n"
#define AFTER "main;parse;lex 400\nmain;parse 100\nmain;draw 300\nmain;fresh 100\n"

static FdGraph *
graph_of (FdTrace *before, FdTrace *after, const char *flags)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, flags);
  g_autoptr (FdViewState) view = fd_view_state_new ();

  return fd_graph_new (analysis, view);
}

static FdGraph *
plain_graph (void)
{
  g_autoptr (FdTrace) before = fd_test_read (BEFORE);
  g_autoptr (FdTrace) after = fd_test_read (AFTER);

  return graph_of (before, after, "--exact-names --scale=none --no-fade");
}

static FdColor
color_of (const FdGraph *graph, const char *path)
{
  g_autoptr (FdFrameStyle) style = fd_frame_style_new (fd_palette_get (FALSE, FALSE), "sans-serif", 12);

  return fd_frame_style_color (style, graph, fd_test_node (graph->analysis, path));
}

static int
redness (FdColor color)
{
  return (int) (color >> 16) - (int) (color & 0xff);
}

static void
test_color_follows_the_largest_change (void)
{
  const FdPalette *palette = fd_palette_get (FALSE, FALSE);
  g_autoptr (FdGraph) graph = plain_graph ();

  g_assert_cmphex (color_of (graph, "main;old"), ==, fd_palette_change (palette, -1));
  g_assert_cmphex (color_of (graph, "main;parse"), ==, fd_palette_change (palette, 0.5));
  g_assert_cmphex (color_of (graph, "main;draw"), ==, palette->unchanged);

  graph->color_by = FD_SELF;
  g_assert_cmphex (color_of (graph, "main;parse"), ==, palette->unchanged);
  g_assert_cmphex (color_of (graph, "main;parse;lex"), ==, fd_palette_change (palette, 0.5));
}

static void
test_red_is_slower_in_every_view (void)
{
  const FdView views[] = { FD_VIEW_DIFF, FD_VIEW_DIFF_BEFORE, FD_VIEW_DIFF_AFTER, FD_VIEW_SIDE_BY_SIDE };
  g_autoptr (FdGraph) graph = plain_graph ();

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++) {
    graph->view = views[i];
    g_assert_cmpint (redness (color_of (graph, "main;parse")), >, 40);
    g_assert_cmpint (redness (color_of (graph, "main;old")), <, -40);
  }
}

static void
test_microbenchmark_pair (void)
{
  g_autofree char *before_path = fd_test_shared (
      "corpus/microbenchmark/before/ListBenchmark_sortAndLayout-stackSampling-2026-01-15-10-00-00.trace");
  g_autofree char *after_path = fd_test_shared (
      "corpus/microbenchmark/after/ListBenchmark_sortAndLayout-stackSampling-2026-01-15-10-05-00.trace");

  if (before_path == NULL)
    return;

  g_autoptr (FdTrace) before = fd_test_load (before_path);
  g_autoptr (FdTrace) after = fd_test_load (after_path);
  g_autoptr (FdGraph) graph = graph_of (before, after, "--focus=^run_iteration$");
  FdId removed = fd_test_node (graph->analysis, "run_iteration;sort_items;insertion_sort");
  FdId added = fd_test_node (graph->analysis, "run_iteration;sort_items;merge_sort");

  g_assert_cmpint (redness (color_of (graph, "run_iteration;layout_items;measure_text;glyph_width")), >, 40);
  g_assert_cmpint (redness (color_of (graph, "run_iteration;sort_items;insertion_sort")), <, -40);
  g_assert_cmpint (fd_frame_texture (graph, removed), ==, FD_TEXTURE_REMOVED);
  g_assert_cmpint (fd_frame_texture (graph, added), ==, FD_TEXTURE_NEW);
}

static void
test_label_keeps_the_own_name (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("com.example.gallery.widgets.ThumbnailGrid.measure 1\n");
  g_autoptr (FdGraph) graph = graph_of (trace, NULL, NULL);
  g_autoptr (FdFrameStyle) style = fd_frame_style_new (fd_palette_get (FALSE, FALSE), "sans-serif", 12);
  const char *const labels[] = { "com.example.gallery.widgets.ThumbnailGrid.measure", "ThumbnailGrid.measure",
                                 "measure" };
  FdBox box = { .node = 1 };

  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++) {
    double width = fd_font_measure (style->font, labels[i]) + 2 * FD_LABEL_PADDING + 1;

    g_assert_true (fd_frame_style_label (style, graph, &box, width));
    g_assert_cmpstr (style->name->str, ==, labels[i]);
  }
  g_assert_false (fd_frame_style_label (style, graph, &box, 12));
}

static void
test_noise_has_no_tag (void)
{
  g_autoptr (FdTrace) before = fd_trace_new ("before");
  g_autoptr (FdTrace) after = fd_trace_new ("after");

  for (guint r = 0; r < 3; r++) {
    fd_test_add_run (before, FD_STEADY_STACKS "main;wobble 500\n");
    fd_test_add_run (after, FD_STEADY_STACKS "main;wobble 510\n");
  }

  g_autoptr (FdGraph) faded = graph_of (before, after, "--scale=none");
  g_autoptr (FdGraph) plain = graph_of (before, after, "--scale=none --no-fade");
  FdBox box = { .node = fd_test_node (plain->analysis, "main;wobble") };
  g_autofree char *tag = fd_frame_dup_tag (plain, &box);

  g_assert_cmpstr (tag, ==, "total +2.0%");
  g_assert_null (fd_frame_dup_tag (faded, &box));
}

static void
test_bars_lead_to_the_culprit (void)
{
  g_autoptr (FdTrace) before = fd_trace_new ("before");
  g_autoptr (FdTrace) after = fd_trace_new ("after");

  for (guint r = 0; r < 3; r++) {
    fd_test_add_run (before, FD_STEADY_STACKS "main;zone;slow 200\nmain;zone;big 2000\n");
    fd_test_add_run (after, FD_STEADY_STACKS "main;zone;slow 600\nmain;zone;big 2000\n");
  }

  g_autoptr (FdGraph) graph = graph_of (before, after, "--scale=none");
  g_autoptr (FdLayout) layout = fd_layout_new (graph, 1000, 1);
  const FdBox *culprit = fd_layout_find (layout, fd_test_node (graph->analysis, "main;zone;slow"));
  const FdBox *caller = fd_layout_find (layout, fd_test_node (graph->analysis, "main"));
  g_autofree char *tag = fd_frame_dup_short_tag (graph, culprit);

  g_assert_cmpfloat (caller->bar_left, ==, culprit->left);
  g_assert_cmpfloat_with_epsilon (caller->bar_right - caller->bar_left, (culprit->right - culprit->left) / 2,
                                  0.01F);
  g_assert_cmpint (redness (color_of (graph, "main;zone;slow")), >, 150);
  g_assert_cmpint (redness (color_of (graph, "main")), <=, 0);
  g_assert_true (g_str_has_prefix (tag, "self "));
}

static int
saturation (FdColor color)
{
  int channels[] = { (int) (color >> 16), (int) (color >> 8 & 0xff), (int) (color & 0xff) };

  return MAX (channels[0], MAX (channels[1], channels[2])) -
         MIN (channels[0], MIN (channels[1], channels[2]));
}

static void
test_own_code_stands_out (void)
{
  const FdFunction own = { "parse", "", "/home/me/tool", "", FD_FUNCTION_NATIVE };
  const FdFunction others[] = {
    { "malloc", "", "/usr/lib/libc.so.6", "", FD_FUNCTION_NATIVE },
    { "render", "", "", "/app/node_modules/view/index.js", FD_FUNCTION_SCRIPT },
    { "schedule", "", "", "", FD_FUNCTION_KERNEL },
  };

  for (guint style = 0; style < 4; style++) {
    const FdPalette *palette = fd_palette_get (style % 2 == 1, style >= 2);

    for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
      g_assert_cmpint (saturation (fd_palette_function (palette, &own)), >,
                       saturation (fd_palette_function (palette, &others[i])) + 10);
  }
}

static void
test_namesakes_are_told_apart (void)
{
  static const char *const cases[][3] = {
    { "/p/old/test", "/p/new/test", "old/test → new/test" },
    { "/p/old/out/test", "/p/bold/out/test", "old/out/test → bold/out/test" },
    { "/p/test", "/p/new/test", "p/test → new/test" },
    { "/p/test", "/q/p/test", "/p/test → q/p/test" },
    { "/p/test", "/p/test", "test → test" },
    { NULL, "/p/test", "test → p/test" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (FdTrace) before = fd_test_read (BEFORE);
    g_autoptr (FdTrace) after = fd_test_read (AFTER);

    before->provenance.origin = g_strdup (cases[i][0]);
    after->provenance.origin = g_strdup (cases[i][1]);

    g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);
    g_autofree char *title = fd_analysis_dup_title (analysis, TRUE);
    g_assert_cmpstr (title, ==, cases[i][2]);
  }
}

static void
test_caption_names_the_transforms (void)
{
  g_autoptr (FdQuery) plain = fd_test_query ("--scale=none");
  g_autoptr (FdQuery) shaped = fd_test_query ("--drop=^idle$ --hide-system --bottom-up");
  g_autofree char *caption = fd_describe_shape (shaped);

  g_assert_null (fd_describe_shape (plain));
  g_assert_cmpstr (caption, ==, "Drop stacks with idle · System frames hidden · Bottom-up");
}

static void
test_bottom_up_figures_are_own_costs (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (BEFORE);
  g_autoptr (FdGraph) graph = graph_of (trace, NULL, "--bottom-up");
  g_autoptr (FdFrameFacts) leaf = fd_frame_facts_new (graph, fd_test_node (graph->analysis, "parse"));
  g_autoptr (FdFrameFacts) caller = fd_frame_facts_new (graph, fd_test_node (graph->analysis, "lex;parse"));
  g_autofree char *of_leaf = fd_frame_facts_to_text (leaf);
  g_autofree char *of_caller = fd_frame_facts_to_text (caller);

  g_assert_cmpstr (of_leaf, ==, "parse\nSelf 100\nSelf share 10.0%");
  g_assert_cmpstr (of_caller, ==, "parse\nThrough it 200\nSelf share 20.0%");
}

static void
test_bar_lies_over_a_change_of_its_color (void)
{
  g_autoptr (FdTrace) before = fd_trace_new ("before");
  g_autoptr (FdTrace) after = fd_trace_new ("after");

  for (guint r = 0; r < 3; r++) {
    fd_test_add_run (before, FD_STEADY_STACKS "main;up 2000\nmain;down 1000\nmain;lower 900\n");
    fd_test_add_run (after, FD_STEADY_STACKS "main;up 3000\nmain;down 200\nmain;lower 200\n");
  }

  g_autoptr (FdGraph) graph = graph_of (before, after, "--scale=none");
  g_autoptr (FdLayout) layout = fd_layout_new (graph, 1000, 1);
  const FdBox *faster = fd_layout_find (layout, fd_test_node (graph->analysis, "main;down"));

  g_assert_cmpfloat (fd_layout_find (layout, fd_test_node (graph->analysis, "main"))->bar_left, ==,
                     faster->left);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/frame-style/color-follows-the-largest-change", test_color_follows_the_largest_change);
  g_test_add_func ("/frame-style/red-is-slower-in-every-view", test_red_is_slower_in_every_view);
  g_test_add_func ("/frame-style/microbenchmark-pair", test_microbenchmark_pair);
  g_test_add_func ("/frame-style/label-keeps-the-own-name", test_label_keeps_the_own_name);
  g_test_add_func ("/frame-style/noise-has-no-tag", test_noise_has_no_tag);
  g_test_add_func ("/frame-style/bars-lead-to-the-culprit", test_bars_lead_to_the_culprit);
  g_test_add_func ("/frame-style/own-code-stands-out", test_own_code_stands_out);
  g_test_add_func ("/frame-style/namesakes-are-told-apart", test_namesakes_are_told_apart);
  g_test_add_func ("/frame-style/caption-names-the-transforms", test_caption_names_the_transforms);
  g_test_add_func ("/frame-style/bottom-up-figures-are-own-costs", test_bottom_up_figures_are_own_costs);
  g_test_add_func ("/frame-style/bar-lies-over-a-change-of-its-color",
                   test_bar_lies_over_a_change_of_its_color);
  return g_test_run ();
}
