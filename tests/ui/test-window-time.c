#include "support/fd-test-times.h"
#include "ui/inspector/fd-frame-details.h"
#include "ui/support/fd-ui-test.h"
#include "ui/timeline/fd-timeline-lane.h"
#include "ui/timeline/fd-timeline-side.h"
#include "ui/timeline/fd-timeline-thread.h"
#include "ui/timeline/fd-timeline.h"

#define MILLISECOND 1e6

/* A pixel is less than this many milliseconds of the trace's 100. */
#define LEEWAY 0.6

/* `after` may be NULL. */
static FdUi *
start (const char *after)
{
  g_autofree char *first = fd_test_write_calls (FD_TEST_PHASES);
  g_autofree char *second = after ? fd_test_write_calls (after) : NULL;
  FdUi *ui = fd_ui_start ();

  fd_ui_open_text (ui, first, second);
  g_assert_null (fd_ui_find_type (ui->window, FD_TYPE_TIMELINE));
  fd_ui_click_text ("Timeline");
  fd_ui_await_text ("3 threads");
  fd_ui_settle (ui);
  return ui;
}

static const FdGraph *
graph_of (FdUi *ui)
{
  return fd_session_get_graph (ui->session);
}

static const FdSideQuery *
query_of (FdUi *ui, FdSide side)
{
  return &graph_of (ui)->analysis->query->sides[side];
}

static gboolean
has_total (FdUi *ui, FdSide side, double milliseconds)
{
  return G_APPROX_VALUE (fd_analysis_raw (graph_of (ui)->analysis, side, FD_TOTAL, FD_ROOT) / MILLISECOND,
                         milliseconds, 3 * LEEWAY);
}

static void
assert_range (FdUi *ui, FdSide side, double from, double to)
{
  fd_ui_settle (ui);
  g_assert_cmpfloat_with_epsilon ((double) query_of (ui, side)->from / MILLISECOND, from, LEEWAY);
  g_assert_cmpfloat_with_epsilon (MIN ((double) query_of (ui, side)->to / MILLISECOND, 100), to, LEEWAY);
}

static GtkWidget *
row_of (FdUi *ui, FdSide side)
{
  GtkWidget *before = fd_ui_find_type (ui->window, FD_TYPE_TIMELINE_SIDE);

  return side == FD_BEFORE ? before : gtk_widget_get_next_sibling (before);
}

static void
point_at_time (FdUi *ui, FdSide side, double milliseconds)
{
  fd_ui_point_at (fd_ui_find_type (row_of (ui, side), FD_TYPE_TIMELINE_LANE), milliseconds / 100, 0.5);
}

static void
drag (FdUi *ui, FdSide side, double from, double to)
{
  point_at_time (ui, side, from);
  fd_ui_xdotool ("mousedown 1");
  point_at_time (ui, side, to);
  fd_ui_xdotool ("mouseup 1");
  fd_ui_settle (ui);
}

/* Unfolds the side's threads if need be. `text` is "Only", or the name for its check box. */
static void
click_by_thread (FdUi *ui, FdSide side, const char *name, const char *text)
{
  GtkWidget *label = NULL;

  if (fd_ui_find_type (row_of (ui, side), FD_TYPE_TIMELINE_THREAD) == NULL)
    fd_ui_click (fd_ui_find_text (row_of (ui, side), "Show Threads"));
  fd_ui_wait_until ((label = fd_ui_find_text (row_of (ui, side), name)));
  fd_ui_click (fd_ui_find_text (gtk_widget_get_ancestor (label, FD_TYPE_TIMELINE_THREAD), text));
}

static void
test_everything_follows_a_drag (void)
{
  g_autoptr (FdUi) ui = start (NULL);

  point_at_time (ui, FD_BEFORE, 10);
  fd_ui_xdotool ("mousedown 1");
  point_at_time (ui, FD_BEFORE, 20);
  fd_ui_wait_until (has_total (ui, FD_BEFORE, 20));
  point_at_time (ui, FD_BEFORE, 65);
  fd_ui_wait_until (has_total (ui, FD_BEFORE, 55));
  fd_ui_xdotool ("mouseup 1");
  assert_range (ui, FD_BEFORE, 10, 65);

  drag (ui, FD_BEFORE, 65, 30);
  assert_range (ui, FD_BEFORE, 10, 30);
  drag (ui, FD_BEFORE, 20, 75);
  assert_range (ui, FD_BEFORE, 65, 85);
  fd_ui_xdotool ("key Right shift+Right");
  assert_range (ui, FD_BEFORE, 67, 89);

  point_at_time (ui, FD_BEFORE, 30);
  fd_ui_xdotool ("click 1");
  fd_ui_await_text ("Whole run");
  fd_ui_xdotool ("key alt+Left");
  assert_range (ui, FD_BEFORE, 67, 89);
}

static void
test_escape_gives_up_a_drag (void)
{
  g_autoptr (FdUi) ui = start (NULL);

  point_at_time (ui, FD_BEFORE, 10);
  fd_ui_xdotool ("mousedown 1");
  point_at_time (ui, FD_BEFORE, 20);
  assert_range (ui, FD_BEFORE, 10, 20);
  fd_ui_xdotool ("key Escape mousemove_relative 30 0 mouseup 1");
  assert_range (ui, FD_BEFORE, 0, 100);
}

static void
test_empty_range (void)
{
  g_autoptr (FdUi) ui = start (NULL);

  drag (ui, FD_BEFORE, 10, 30);

  g_autoptr (FdAnalysis) shown = fd_analysis_ref (graph_of (ui)->analysis);
  drag (ui, FD_BEFORE, 44, 56);
  fd_assert_contains (fd_session_get_error (ui->session)->message, "no samples in the chosen time range");
  g_assert_true (graph_of (ui)->analysis == shown);
  g_assert_true (fd_query_equal (fd_session_get_query (ui->session), shown->query));

  /* Nor is it a step to undo. */
  fd_ui_xdotool ("key alt+Left");
  assert_range (ui, FD_BEFORE, 0, 100);
}

static void
test_parts_of_one_trace (void)
{
  g_autoptr (FdUi) ui = start (NULL);

  fd_ui_click_text ("Whole run");
  fd_ui_click_text ("The end, or as in 1.5s");
  fd_ui_xdotool ("key 4 0 m s Return");
  fd_ui_click_text ("0 – 40 ms");
  fd_ui_click_text ("Compare Parts of This Trace");
  fd_ui_wait_until (fd_analysis_is_comparison (graph_of (ui)->analysis) &&
                    fd_ui_find_text (row_of (ui, FD_AFTER), "3 threads"));
  drag (ui, FD_AFTER, 60, 90);
  assert_range (ui, FD_BEFORE, 0, 40);
  assert_range (ui, FD_AFTER, 60, 90);

  click_by_thread (ui, FD_AFTER, "worker-2 (12)", "Only");
  fd_ui_await_text ("1 of 3 threads");
  g_assert_true (has_total (ui, FD_BEFORE, 70));
  g_assert_true (has_total (ui, FD_AFTER, 20));
}

static void
test_threads_match_across_sides (void)
{
  g_autoptr (FdUi) ui = start ("ui 5 load 0 50\nworker-7 6 job 0 10");

  click_by_thread (ui, FD_BEFORE, "worker-1 (11)", "worker-1 (11)");
  fd_ui_await_text ("1 of 2 threads");
  g_assert_true (has_total (ui, FD_BEFORE, 80));
  g_assert_true (has_total (ui, FD_AFTER, 50));
}

static void
test_absent_without_times (void)
{
  g_autoptr (FdUi) ui = start (NULL);

  fd_ui_open_text (ui, "main;a 1\n", NULL);
  g_assert_null (fd_ui_find_type (ui->window, FD_TYPE_TIMELINE));
  fd_ui_xdotool ("key t");
  fd_ui_settle (ui);
  g_assert_null (graph_of (ui)->analysis->chart);
  g_assert_null (fd_session_get_error (ui->session));
}

static void
test_chart (void)
{
  g_autoptr (FdUi) ui = start (NULL);

  fd_ui_xdotool ("key t");
  fd_ui_point_at_frame (ui, "draw;paint");
  fd_ui_xdotool ("click --repeat 2 --delay 40 1");
  fd_ui_await_text ("10.0 ms of 100 ms");

  g_assert_true (fd_ui_says (FD_TYPE_FRAME_DETAILS, "10.0 ms from 70 ms in ui (1)"));

  fd_ui_xdotool ("key Right Return");
  fd_ui_await_text ("15.0 ms of 100 ms");
  fd_ui_xdotool ("key Up Escape");
  g_assert_cmpuint (graph_of (ui)->selection, ==, fd_test_node (graph_of (ui)->analysis, "draw"));
  g_assert_cmpfloat (graph_of (ui)->zoom.span, ==, 1);

  fd_ui_xdotool ("key ctrl+plus");
  drag (ui, FD_BEFORE, 60, 80);
  g_assert_cmpfloat_with_epsilon ((double) graph_of (ui)->analysis->chart->length / MILLISECOND, 20,
                                  2 * LEEWAY);
  g_assert_cmpfloat (graph_of (ui)->zoom.span, ==, 1);
}

static void
test_gives_way_in_a_short_window (void)
{
  g_autoptr (FdUi) ui = start (NULL);

  fd_ui_resize (ui, 1024, 600);
  fd_ui_click_text ("Functions");
  fd_ui_wait_until (fd_ui_find_type (ui->window, FD_TYPE_TIMELINE) == NULL);

  fd_session_set_flag (ui->session, "from", "10ms");
  fd_ui_wait_until (fd_ui_find_type (ui->window, FD_TYPE_TIMELINE) != NULL);
}

static void
test_range_is_for_both_sides (void)
{
  g_autoptr (FdUi) ui = start ("ui 5 load 0 100");

  drag (ui, FD_BEFORE, 10, 30);
  assert_range (ui, FD_AFTER, 10, 30);

  fd_ui_xdotool ("keydown shift");
  drag (ui, FD_AFTER, 60, 90);
  fd_ui_xdotool ("keyup shift");
  assert_range (ui, FD_BEFORE, 10, 30);
  assert_range (ui, FD_AFTER, 60, 90);

  fd_ui_click_text ("Timeline");
  fd_ui_await_text ("Timeline: a part");
}

static void
test_threads_of_one_name (void)
{
  g_autoptr (FdUi) ui = start ("app 5 load 0 50\napp 6 job 0 10");

  click_by_thread (ui, FD_AFTER, "app (6)", "Only");
  fd_ui_await_text ("To pick among threads of one name, turn off Choose on Both Sides");
  g_assert_null (query_of (ui, FD_BEFORE)->thread);

  fd_ui_click_text ("Whole run");
  fd_ui_click_text ("Choose on Both Sides");
  fd_ui_xdotool ("key Escape");
  click_by_thread (ui, FD_AFTER, "app (6)", "Only");
  fd_ui_wait_until (has_total (ui, FD_AFTER, 10));
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/time/everything-follows-a-drag", test_everything_follows_a_drag);
  g_test_add_func ("/time/escape-gives-up-a-drag", test_escape_gives_up_a_drag);
  g_test_add_func ("/time/empty-range", test_empty_range);
  g_test_add_func ("/time/parts-of-one-trace", test_parts_of_one_trace);
  g_test_add_func ("/time/threads-match-across-sides", test_threads_match_across_sides);
  g_test_add_func ("/time/absent-without-times", test_absent_without_times);
  g_test_add_func ("/time/gives-way-in-a-short-window", test_gives_way_in_a_short_window);
  g_test_add_func ("/time/chart", test_chart);
  g_test_add_func ("/time/range-is-for-both-sides", test_range_is_for_both_sides);
  g_test_add_func ("/time/threads-of-one-name", test_threads_of_one_name);
  return g_test_run ();
}
