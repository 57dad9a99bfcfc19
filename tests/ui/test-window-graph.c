#include "ui/graph/fd-canvas.h"
#include "ui/graph/fd-minimap.h"
#include "ui/graph/fd-search-bar.h"
#include "ui/graph/fd-selection-bar.h"
#include "ui/support/fd-ui-test.h"

#define BEFORE "main;parse;lex 200\nmain;parse 100\nmain;draw 300\nmain;old 400\n"
#define AFTER "main;parse;lex 500\nmain;parse 100\nmain;draw 300\nmain;fresh 100\n"

static FdUi *
start_comparing (void)
{
  FdUi *ui = fd_ui_start ();

  fd_ui_open_text (ui, BEFORE, AFTER);
  fd_session_set_flag (ui->session, "exact-names", NULL);
  fd_session_set_flag (ui->session, "scale", "none");
  fd_ui_settle (ui);
  return ui;
}

static const FdGraph *
graph_of (FdUi *ui)
{
  return fd_session_get_graph (ui->session);
}

static FdId
node_of (FdUi *ui, const char *path)
{
  return fd_test_node (graph_of (ui)->analysis, path);
}

static float
width_of (FdUi *ui, const char *path)
{
  graphene_rect_t area = { 0 };

  fd_canvas_locate (FD_CANVAS (fd_ui_find_type (ui->window, FD_TYPE_CANVAS)), node_of (ui, path), &area);
  return area.size.width;
}

static char *
read_tooltip (FdUi *ui, const char *path, const char *name)
{
  fd_ui_point_at_frame (ui, path);
  return fd_ui_read (fd_ui_await_tooltip (name));
}

static void
test_tooltip (void)
{
  g_autoptr (FdUi) ui = start_comparing ();
  g_autofree char *parse = read_tooltip (ui, "main;parse", "parse");
  g_autofree char *old = read_tooltip (ui, "main;old", "old");

  fd_assert_contains (
      parse, "|Before|After|Change|Total|300|600|+300 (+100%)|Self|100|100|0|Total share|30.0%|60.0%");
  fd_assert_contains (old, "old|removed|");
}

static void
test_tooltips_of_microbenchmark (void)
{
  g_autofree char *before = fd_test_shared (
      "corpus/microbenchmark/before/ListBenchmark_sortAndLayout-stackSampling-2026-01-15-10-00-00.trace");
  g_autofree char *after = fd_test_shared (
      "corpus/microbenchmark/after/ListBenchmark_sortAndLayout-stackSampling-2026-01-15-10-05-00.trace");
  const char *const expected[][3] = {
    { "layout_items", "layout_items", "|Total|395 ms|647 ms|" },
    { "sort_items", "sort_items", "|Total|1.06 s|163 ms|" },
    { "sort_items;insertion_sort", "insertion_sort", "insertion_sort|removed|" },
    { "sort_items;merge_sort", "merge_sort", "merge_sort|new|" },
    { "layout_items;measure_text;glyph_width", "glyph_width", "glyph_width|slower" },
  };

  if (before == NULL)
    return;

  g_autoptr (FdUi) ui = fd_ui_start ();
  fd_ui_open (ui, before, after);
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++) {
    g_autofree char *path = g_strconcat ("__do_global_dtors_aux;__libc_start_call_main;main;run_iteration;",
                                         expected[i][0], NULL);
    g_autofree char *tooltip = read_tooltip (ui, path, expected[i][1]);

    fd_assert_contains (tooltip, expected[i][2]);
  }
}

static gboolean
lay_out_again (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  gtk_widget_queue_allocate (widget);
  return G_SOURCE_CONTINUE;
}

static void
test_clicks_while_laying_out (void)
{
  g_autoptr (FdUi) ui = start_comparing ();

  gtk_widget_add_tick_callback (ui->window, lay_out_again, NULL, NULL);
  for (int i = 0; i < 20; i++) {
    const char *path = i % 2 ? "main;parse" : "main;draw";

    fd_ui_point_at_frame (ui, path);
    fd_ui_xdotool ("click 1");
    g_assert_cmpuint (graph_of (ui)->selection, ==, node_of (ui, path));
  }
}

static void
test_zoom_and_history (void)
{
  g_autoptr (FdUi) ui = start_comparing ();
  float whole = width_of (ui, "main");

  fd_ui_point_at_frame (ui, "main;parse");
  fd_ui_xdotool ("click --repeat 2 --delay 40 1");
  g_assert_cmpuint (graph_of (ui)->selection, ==, node_of (ui, "main;parse"));
  g_assert_cmpfloat (width_of (ui, "main;parse"), ==, whole);
  g_assert_cmpfloat (width_of (ui, "main;draw"), ==, 0);

  fd_ui_xdotool ("key Escape");
  g_assert_cmpuint (graph_of (ui)->zoom.frame, ==, FD_ROOT);
  fd_ui_xdotool ("key alt+Left");
  g_assert_cmpuint (graph_of (ui)->zoom.frame, ==, node_of (ui, "main;parse"));
  fd_ui_xdotool ("key alt+Right");
  g_assert_cmpuint (graph_of (ui)->zoom.frame, ==, FD_ROOT);
}

static void
test_wheel_and_drag (void)
{
  g_autoptr (FdUi) ui = start_comparing ();
  float before = width_of (ui, "main;old");

  fd_ui_click_text ("Heaviest first");
  fd_ui_click_text ("By Name");
  fd_ui_wait_until (graph_of (ui)->by_name);
  fd_ui_settle (ui);
  fd_ui_point_at_frame (ui, "main;old");
  fd_ui_xdotool ("keydown ctrl click --repeat 3 --delay 40 4 keyup ctrl click 1");
  g_assert_cmpfloat_with_epsilon (width_of (ui, "main;old"), 1.25F * 1.25F * 1.25F * before, 4);
  g_assert_cmpuint (graph_of (ui)->selection, ==, node_of (ui, "main;old"));

  double left = graph_of (ui)->zoom.left;
  fd_ui_point_at_frame (ui, "main");
  fd_ui_xdotool ("mousedown 1 mousemove_relative 40 0 sleep 0.1 mousemove_relative 40 0 sleep 0.1 mouseup 1");
  g_assert_cmpfloat_with_epsilon (
      (left - graph_of (ui)->zoom.left) / graph_of (ui)->zoom.span * (double) width_of (ui, "main"), 80, 2);
  g_assert_cmpuint (graph_of (ui)->selection, ==, node_of (ui, "main;old"));
}

static void
drag_on_minimap (FdUi *ui, double from, double to)
{
  GtkWidget *minimap = fd_ui_find_type (ui->window, FD_TYPE_MINIMAP);

  fd_ui_point_at (minimap, from, 0.5);
  fd_ui_xdotool ("mousedown 1");
  fd_ui_point_at (minimap, to, 0.5);
  fd_ui_xdotool ("mouseup 1");
  fd_ui_settle (ui);
}

static void
test_minimap (void)
{
  g_autoptr (FdUi) ui = start_comparing ();
  const double drags[][3] = { { 0.2, 0.4, 0.2 }, { 0.3, 0.6, 0.5 }, { 0.15, 0.15, 0.05 } };

  for (gsize i = 0; i < G_N_ELEMENTS (drags); i++) {
    drag_on_minimap (ui, drags[i][0], drags[i][1]);
    g_assert_cmpfloat_with_epsilon (graph_of (ui)->zoom.left, drags[i][2], 0.02);
    g_assert_cmpfloat_with_epsilon (graph_of (ui)->zoom.span, 0.2, 0.02);
  }
}

static void
test_shows_only_what_is_gone (void)
{
  g_autoptr (FdUi) ui = start_comparing ();

  fd_ui_click_text ("Display");
  fd_ui_click_text ("Show");
  fd_ui_click_text ("Only What Is Gone");
  fd_ui_wait_until (width_of (ui, "main;old") == width_of (ui, "main"));
  fd_ui_click_text ("Only what is gone");
  fd_ui_wait_until (width_of (ui, "main;draw") > 0);
}

/* One animation after another, with the traces going away under the last. */
static void
test_keys_work_while_it_moves (void)
{
  g_autoptr (FdUi) ui = start_comparing ();

  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", TRUE, NULL);
  fd_ui_xdotool ("key Down Down Down Return 3 Escape 4 Return");
  g_assert_cmpfloat (width_of (ui, "main;parse"), ==, width_of (ui, "main"));
  fd_ui_xdotool ("key Escape");
  fd_session_close (ui->session);
  fd_ui_settle (ui);
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
}

static void
test_keyboard (void)
{
  g_autoptr (FdUi) ui = start_comparing ();

  fd_ui_xdotool ("key Down Down Down");
  g_assert_cmpuint (graph_of (ui)->selection, ==, node_of (ui, "main;parse"));
  fd_ui_xdotool ("key Right Right Right Left Return ctrl+i");
  fd_ui_settle (ui);
  g_assert_cmpuint (graph_of (ui)->zoom.frame, ==, node_of (ui, "main;old"));

  g_autofree char *shown = fd_ui_read (fd_ui_find_type (ui->window, FD_TYPE_SELECTION_BAR));
  fd_assert_contains (shown, "main › old|old   Total 400 → 0, −400 (−100%)");
}

static void
test_views_keep_the_place (void)
{
  g_autoptr (FdUi) ui = start_comparing ();
  const FdView by_key[] = { FD_VIEW_BEFORE, FD_VIEW_AFTER, FD_VIEW_SIDE_BY_SIDE, FD_VIEW_DIFF };

  fd_ui_xdotool ("key Down Down Down Return");
  for (guint i = 0; i < G_N_ELEMENTS (by_key); i++) {
    fd_ui_xdotool ("key %u", i + 1);
    g_assert_cmpint (graph_of (ui)->view, ==, by_key[i]);
    g_assert_cmpuint (graph_of (ui)->zoom.frame, ==, node_of (ui, "main;parse"));
    g_assert_cmpuint (graph_of (ui)->selection, ==, node_of (ui, "main;parse"));
  }

  fd_ui_click_text ("Display");
  fd_ui_click_text ("Widths");
  fd_ui_click (
      fd_ui_find_text (gtk_widget_get_ancestor (fd_ui_await_text ("Both Sides"), GTK_TYPE_POPOVER), "After"));
  fd_ui_wait_until (graph_of (ui)->view == FD_VIEW_DIFF_AFTER);
  fd_ui_click_text ("Side by Side");
  g_assert_cmpint (graph_of (ui)->view, ==, FD_VIEW_SIDE_BY_SIDE);
}

static void
test_swap_and_scale (void)
{
  g_autoptr (FdUi) ui = start_comparing ();

  fd_ui_click_text ("Swap Before and After");
  fd_ui_settle (ui);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (ui->window)), ==, "after → before");

  fd_ui_await_text ("Scale: none");
  fd_ui_click_text ("Display");
  fd_ui_click_text ("Scale");
  fd_ui_click_text ("Divide After by…");
  fd_ui_xdotool ("key 2 Return");
  fd_ui_await_text ("Scale: ÷2");

  g_autofree char *tooltip = read_tooltip (ui, "main;draw", "draw");
  fd_assert_contains (tooltip, "|Before|After|Scaled|Change|Total|300|300|150|−150 (−50%)|");
}

static void
test_single_trace_has_nothing_needless (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, BEFORE, NULL);
  fd_ui_await_text ("Whole Graph");
  g_assert_null (fd_ui_find_text (NULL, "Total share"));
  fd_ui_click_text ("Display");
  fd_ui_await_text ("Appearance");
  g_assert_null (fd_ui_find_text (NULL, "Widths"));
  fd_ui_xdotool ("key Escape");

  fd_ui_open_text (ui, BEFORE, AFTER);
  fd_ui_click_text ("Display");
  fd_ui_click_text ("Scale");
  fd_ui_click_text ("None: Raw Values");
  fd_ui_await_text ("Scale: none");
}

static void
test_selection_survives_turning (void)
{
  g_autoptr (FdUi) ui = start_comparing ();

  fd_ui_point_at_frame (ui, "main;parse;lex");
  fd_ui_xdotool ("click 1 key b");
  fd_ui_settle (ui);
  g_assert_cmpuint (graph_of (ui)->selection, ==, node_of (ui, "lex"));
  fd_ui_xdotool ("key b");
  fd_ui_settle (ui);
  g_assert_cmpuint (graph_of (ui)->selection, ==, node_of (ui, "main;parse;lex"));
}

static void
test_search (void)
{
  g_autoptr (FdUi) ui = start_comparing ();

  fd_ui_xdotool ("key ctrl+f");
  fd_ui_type ("parse|lex|fresh");
  fd_ui_await_text ("3 frames · 30.0% of Before, 70.0% of After");
  fd_ui_xdotool ("key Return Return");
  g_assert_cmpuint (graph_of (ui)->selection, ==, node_of (ui, "main;parse;lex"));
  fd_ui_xdotool ("key ctrl+shift+g ctrl+shift+g");
  fd_ui_await_text ("3 of 3 · 30.0% of Before, 70.0% of After");

  fd_ui_type ("(1");
  fd_ui_wait_until (gtk_widget_has_css_class (
      fd_ui_find_type (fd_ui_find_type (ui->window, FD_TYPE_SEARCH_BAR), GTK_TYPE_SEARCH_ENTRY), "error"));
  g_assert_cmpstr (graph_of (ui)->search->pattern, ==, "parse|lex|fresh");
  g_assert_cmpint (graph_of (ui)->view, ==, FD_VIEW_DIFF);

  fd_ui_xdotool ("key Escape");
  g_assert_null (graph_of (ui)->search);
}

static void
search_for (FdUi *ui, const char *pattern)
{
  g_assert_true (fd_session_set_view (ui->session, "search", pattern, NULL));
}

static void
test_search_in_the_background (void)
{
  g_autoptr (FdUi) ui = start_comparing ();

  search_for (ui, "draw");
  search_for (ui, "parse|lex");
  gtk_widget_activate_action (fd_ui_find_type (ui->window, FD_TYPE_CANVAS), "session.next-match", NULL);
  g_assert_null (graph_of (ui)->search);

  fd_ui_settle (ui);
  g_assert_cmpstr (graph_of (ui)->search->pattern, ==, "parse|lex");
  g_assert_cmpuint (graph_of (ui)->selection, ==, node_of (ui, "main;parse"));

  /* A new analysis comes with its matches. */
  fd_session_swap (ui->session);
  fd_ui_wait_until (!fd_session_is_busy (ui->session));
  g_assert_false (fd_session_is_searching (ui->session));
  g_assert_cmpfloat (graph_of (ui)->search->share[FD_BEFORE], ==, 0.6);
}

static void
test_close_during_a_search (void)
{
  g_autoptr (FdUi) ui = start_comparing ();

  search_for (ui, "draw");
  fd_session_go_to_match (ui->session, FD_FORWARD);
  fd_session_close (ui->session);
  fd_ui_settle (ui);
  g_assert_null (graph_of (ui));

  fd_ui_open_text (ui, BEFORE, AFTER);
  g_assert_null (graph_of (ui)->search);
  g_assert_cmpuint (graph_of (ui)->selection, ==, FD_NONE);
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/window/tooltip", test_tooltip);
  g_test_add_func ("/window/tooltips-of-microbenchmark", test_tooltips_of_microbenchmark);
  g_test_add_func ("/window/clicks-while-laying-out", test_clicks_while_laying_out);
  g_test_add_func ("/window/zoom-and-history", test_zoom_and_history);
  g_test_add_func ("/window/wheel-and-drag", test_wheel_and_drag);
  g_test_add_func ("/window/minimap", test_minimap);
  g_test_add_func ("/window/shows-only-what-is-gone", test_shows_only_what_is_gone);
  g_test_add_func ("/window/keys-work-while-it-moves", test_keys_work_while_it_moves);
  g_test_add_func ("/window/keyboard", test_keyboard);
  g_test_add_func ("/window/views-keep-the-place", test_views_keep_the_place);
  g_test_add_func ("/window/swap-and-scale", test_swap_and_scale);
  g_test_add_func ("/window/search", test_search);
  g_test_add_func ("/window/search/in-the-background", test_search_in_the_background);
  g_test_add_func ("/window/search/close-during-one", test_close_during_a_search);
  g_test_add_func ("/window/graph/single-trace-has-nothing-needless", test_single_trace_has_nothing_needless);
  g_test_add_func ("/window/graph/selection-survives-turning", test_selection_survives_turning);
  return g_test_run ();
}
