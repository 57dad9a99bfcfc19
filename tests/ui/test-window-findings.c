#include "support/fd-test-findings.h"
#include "ui/findings/fd-findings-page.h"
#include "ui/support/fd-ui-test.h"

#define BEFORE FD_STEADY_STACKS "main;load;<lex> 600\nmain;draw 1200\nmain;<old> 300\n"
#define AFTER FD_STEADY_STACKS "main;load;<lex> 1500\nmain;draw 500\nmain;<new> 300\n"
#define HEADLINE "<lex> is slower, draw is faster"

static FdUi *
open_pane (void)
{
  FdUi *ui = fd_ui_start ();

  fd_ui_open_text (ui, BEFORE, AFTER);
  fd_ui_click_text (HEADLINE);
  fd_ui_await_text ("Total, unscaled");
  fd_ui_settle (ui);
  return ui;
}

static GtkWidget *
page_of (FdUi *ui)
{
  return fd_ui_find_type (ui->window, FD_TYPE_FINDINGS_PAGE);
}

static gboolean
page_says (FdUi *ui, const char *part)
{
  g_autofree char *text = fd_ui_read (page_of (ui));

  return strstr (text, part) != NULL;
}

static gboolean
is_selected (FdUi *ui, const char *path)
{
  const FdGraph *graph = fd_session_get_graph (ui->session);

  return graph->selection == fd_test_node (graph->analysis, path);
}

static void
test_choosing_a_finding_shows_it (void)
{
  g_autoptr (FdUi) ui = open_pane ();

  g_assert_true (page_says (ui, "▲|<lex>|600 → "));
  fd_ui_click (fd_ui_find_text (page_of (ui), "<lex>"));
  fd_ui_wait_until (is_selected (ui, "main;load;<lex>"));
  g_assert_true (page_says (ui, "Samples: 600 before, 1500 after."));

  fd_ui_xdotool ("key Down");
  fd_ui_wait_until (is_selected (ui, "main;draw"));
}

static void
test_choosing_a_frame_shows_its_finding (void)
{
  g_autoptr (FdUi) ui = open_pane ();

  g_assert_false (page_says (ui, "Samples:"));
  fd_ui_point_at_frame (ui, "main;draw");
  fd_ui_xdotool ("click 1");
  fd_ui_wait_until (page_says (ui, "Samples: 1200 before, 500 after."));
}

static float
left_of (FdUi *ui, const char *text)
{
  graphene_rect_t bounds;

  g_assert_true (gtk_widget_compute_bounds (fd_ui_find_text (page_of (ui), text), ui->window, &bounds));
  return bounds.origin.x;
}

static void
test_columns_line_up (void)
{
  g_autoptr (FdUi) ui = open_pane ();

  g_assert_cmpfloat (left_of (ui, "+150%"), ==, left_of (ui, "Change"));
  g_assert_cmpfloat (left_of (ui, "−58%"), ==, left_of (ui, "Change"));
}

static void
test_matches_are_shown_and_can_be_turned_off (void)
{
  g_autoptr (FdUi) ui = open_pane ();

  fd_ui_click_text ("1 match");
  fd_ui_await_text ("Renamed  <old> → <new>");
  fd_ui_xdotool ("key Escape");
  fd_ui_wait_until (!fd_ui_find_text (NULL, "Renamed  <old> → <new>"));

  fd_ui_click_text ("Adjust");
  fd_ui_click_text ("Match across builds");
  fd_ui_wait_until (page_says (ui, "Only After has it"));
  g_assert_null (fd_ui_find_text (NULL, "1 match"));
}

static void
test_one_match_can_be_undone (void)
{
  g_autoptr (FdUi) ui = open_pane ();

  fd_ui_click_text ("1 match");
  fd_ui_click_text ("Undo");
  fd_ui_wait_until (page_says (ui, "Only After has it"));
  fd_ui_settle (ui);
  fd_ui_click_text ("0 matches");
  fd_ui_click_text ("Restore Undone Matches");
  fd_ui_wait_until (!page_says (ui, "Only After has it"));
}

static void
test_least_change_can_be_set (void)
{
  g_autoptr (FdUi) ui = open_pane ();

  fd_ui_click_text ("Adjust");
  fd_ui_click_text ("0.50");
  fd_ui_xdotool ("key ctrl+a");
  fd_ui_type ("12");
  fd_ui_xdotool ("key Return");
  fd_ui_await_text ("<lex> is slower");
}

static void
test_a_run_can_be_left_out (void)
{
  g_autoptr (FdUi) ui = open_pane ();
  g_autofree char *stalled = fd_test_write ("stalled", AFTER "main;stall 9000\n", -1);

  fd_session_add_runs (ui->session, FD_AFTER, (const char *[]){ stalled, NULL });
  fd_ui_await_text ("2 runs");
  fd_ui_settle (ui);
  fd_ui_click_text ("Adjust");
  fd_ui_click_text ("2: 15.8 k");
  fd_ui_await_text ("1 of 2 runs");
  g_assert_cmpfloat (fd_session_get_analysis (ui->session)->verdict->totals[FD_AFTER], ==, 6801);
  fd_ui_click_text ("2: 15.8 k");
  fd_ui_await_text ("2 runs");
}

static void
test_verdict_follows_the_sides (void)
{
  g_autoptr (FdUi) ui = open_pane ();

  fd_session_swap (ui->session);
  fd_ui_await_text ("<lex> is faster, draw is slower");
  fd_ui_open_text (ui, BEFORE, BEFORE);
  fd_ui_await_text ("The sides are the same");
  fd_ui_open_text (ui, BEFORE, NULL);
  g_assert_null (fd_ui_find_text (NULL, "The sides are the same"));
  g_assert_null (page_of (ui));
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/window/findings/choosing-a-finding-shows-it", test_choosing_a_finding_shows_it);
  g_test_add_func ("/window/findings/choosing-a-frame-shows-its-finding",
                   test_choosing_a_frame_shows_its_finding);
  g_test_add_func ("/window/findings/columns-line-up", test_columns_line_up);
  g_test_add_func ("/window/findings/matches-are-shown-and-can-be-turned-off",
                   test_matches_are_shown_and_can_be_turned_off);
  g_test_add_func ("/window/findings/one-match-can-be-undone", test_one_match_can_be_undone);
  g_test_add_func ("/window/findings/least-change-can-be-set", test_least_change_can_be_set);
  g_test_add_func ("/window/findings/a-run-can-be-left-out", test_a_run_can_be_left_out);
  g_test_add_func ("/window/findings/verdict-follows-the-sides", test_verdict_follows_the_sides);
  return g_test_run ();
}
