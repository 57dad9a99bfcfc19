/* Pictures of flame graphs, read back into stacks. */

#include "export/fd-export.h"
#include "support/fd-test-reader.h"

#define BOX(title, x, y, width)                                                                              \
  "<g><title>" title "</title><rect x='" #x "' y='" #y "' width='" #width "'/></g>\n"
#define PICTURE(boxes)                                                                                           \
  "<?xml version='1.0'?>\n<!DOCTYPE svg PUBLIC 'a' 'b'>\n<svg><script><![CDATA[ a < '<title>' && b ]]></script>" \
  "<text>\xc3</text>" boxes "</svg>"

static FdTrace *
read_picture (const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return fd_test_read_bytes ("flamegraph-svg", bytes);
}

static void
test_boxes_in_any_order (void)
{
  g_autoptr (FdTrace) trace = read_picture (PICTURE (
      BOX ("f (3 ms, 1.00%) (300 ms, 15.00%)", 70, 10, 15) BOX ("all (2,000 ms, 100%)", 10, 50, 100)
          BOX ("a&lt;b&gt; (1,200 ms, 60.00%)", 10, 30, 60) BOX ("all (700 ms, 35.00%)", 70, 30, 35)));

  fd_assert_metrics (trace, "*time");
  fd_assert_folds_to (
      trace, NULL, "[no stack] 100000000\na<b> 1200000000\nall 400000000\nall;f (3 ms, 1.00%) 300000000\n");
  fd_assert_only_warning (trace, "too thin");
}

static void
test_rounded_edges (void)
{
  g_autoptr (FdTrace) trace = read_picture (
      PICTURE (BOX ("all (9 samples, 100%)", 10, 0, 0.3) BOX ("a (3 samples, 1.0%; +0.1%)", 10, 16, 0.1)
                   BOX ("b (6 samples, 1.0%)", 10.1, 16, 0.2) BOX ("x (3 samples, 1.0%)", 10, 32, 0.1)
                       BOX ("y (3 samples, 1.0%)", 10, 32, 0.2)));

  fd_assert_folds_to (trace, NULL, "a;x 3\nb 3\nb;y 3\n");
  fd_assert_warns (trace, "second profile");
}

static void
test_other_pictures (void)
{
  static const char logo[] = "<svg><title>Logo</title><rect/></svg>";
  g_autoptr (GBytes) bytes = g_bytes_new_static (logo, strlen (logo));

  fd_assert_bytes_refused (bytes, "does not hold a whole flame graph");
}

static FdTrace *
draw_and_read (FdTrace *before, FdTrace *after, const char *view)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, NULL);
  g_autoptr (FdViewState) state = fd_view_state_new ();
  g_autofree char *path = fd_test_scratch ("picture.svg");
  g_autofree char *text = NULL;

  g_assert_true (view == NULL || fd_view_state_set (state, "view", view, NULL));

  g_autoptr (FdGraph) graph = fd_graph_new (analysis, state);
  g_assert_true (fd_export (graph, &(FdExportOptions){ .page = { .width = 1200 } }, path, NULL));
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return read_picture (text);
}

static void
test_our_own (void)
{
  static const char before_stacks[] = "main 7\nmain;a<\"b\"> 123456\nmain;old;leaf 30001\n";
  static const char after_stacks[] = "main 9\nmain;a<\"b\"> 223457\nmain;new 50000\n";
  g_autoptr (FdTrace) before = fd_test_read (before_stacks);
  g_autoptr (FdTrace) after = fd_test_read (after_stacks);
  g_autoptr (FdTrace) single = draw_and_read (before, NULL, NULL);

  fd_assert_folds_to (single, NULL, before_stacks);
  for (const char *const *view = (const char *const[]){ "diff", "side-by-side", NULL }; *view; view++) {
    g_autoptr (FdTrace) pair = draw_and_read (before, after, *view);

    fd_assert_folds_to (pair, "--metric=before", before_stacks);
    fd_assert_folds_to (pair, "--metric=after", after_stacks);
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/flamegraph-svg/boxes-in-any-order", test_boxes_in_any_order);
  g_test_add_func ("/flamegraph-svg/rounded-edges", test_rounded_edges);
  g_test_add_func ("/flamegraph-svg/other-pictures", test_other_pictures);
  g_test_add_func ("/flamegraph-svg/our-own", test_our_own);
  return g_test_run ();
}
