#include "support/fd-test-findings.h"
#include "ui/findings/fd-finding-list.h"
#include "ui/findings/fd-verdict-line.h"
#include "ui/graph/fd-canvas.h"
#include "ui/graph/fd-graph-bar.h"
#include "ui/inspector/fd-frame-details.h"
#include "ui/inspector/fd-inspector.h"
#include "ui/library/fd-sidebar.h"
#include "ui/support/fd-ui-test.h"
#include "ui/tables/fd-call-tree-page.h"
#include "verdict/fd-verdict-words.h"

#define BEFORE FD_STEADY_STACKS "main;load;<lex> 600\nmain;draw 1200\nmain;<old> 300\n"
#define AFTER FD_STEADY_STACKS "main;load;<lex> 1500\nmain;draw 500\nmain;<new> 300\n"
#define HEADLINE "<lex> is slower, draw is faster"

static FdUi *
open_pair (void)
{
  FdUi *ui = fd_ui_start ();

  fd_ui_open_text (ui, BEFORE, AFTER);
  fd_ui_await_text (HEADLINE);
  fd_ui_await_text ("In all");
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_SIDEBAR) == NULL);
  fd_ui_settle (ui);
  return ui;
}

static GtkWidget *
page_of (FdUi *ui)
{
  return fd_ui_find_type (ui->window, FD_TYPE_FINDING_LIST);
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
  g_autoptr (FdUi) ui = open_pair ();

  g_assert_true (fd_ui_says (FD_TYPE_FINDING_LIST, "▲ <lex>|+150%|Self 600 → "));
  fd_ui_click (fd_ui_find_text (page_of (ui), "▲ <lex>"));
  fd_ui_wait_until (is_selected (ui, "main;load;<lex>"));
  g_assert_true (fd_ui_says (FD_TYPE_FINDING_LIST, "Samples: 600 before, 1500 after."));

  fd_ui_xdotool ("key Down");
  fd_ui_wait_until (is_selected (ui, "main;draw"));
}

static void
test_choosing_a_frame_shows_its_finding (void)
{
  g_autoptr (FdUi) ui = open_pair ();

  g_assert_false (fd_ui_says (FD_TYPE_FINDING_LIST, "Samples:"));
  fd_ui_point_at_frame (ui, "main;draw");
  fd_ui_xdotool ("click 1");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_FINDING_LIST, "Samples: 1200 before, 500 after."));
}

/* It would pass for a part of the name. */
static void
test_wrapped_name_gets_no_hyphen (void)
{
  const char *name = "aVeryLongNameThatCannotFitOnOneLineOfTheInspector";
  g_autofree char *stacks = g_strconcat (name, " 100\n", NULL);
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, stacks, NULL);
  fd_ui_point_at_frame (ui, name);
  fd_ui_xdotool ("click 1");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_FRAME_DETAILS, name));
  fd_ui_settle (ui);

  PangoLayout *layout = gtk_label_get_layout (
      GTK_LABEL (fd_ui_find_text (fd_ui_find_type (NULL, FD_TYPE_FRAME_DETAILS), name)));
  const PangoGlyphItem *first = pango_layout_get_line_readonly (layout, 0)->runs->data;
  g_assert_cmpint (pango_layout_get_line_count (layout), >, 1);
  g_assert_false (first->item->analysis.flags & PANGO_ANALYSIS_FLAG_NEED_HYPHEN);
}

static void
test_matches_are_shown_and_can_be_turned_off (void)
{
  g_autoptr (FdUi) ui = open_pair ();

  fd_ui_click_text ("1 name matched");
  fd_ui_await_text ("Renamed  <old> → <new>");
  fd_ui_xdotool ("key Escape");
  fd_ui_wait_until (!fd_ui_find_text (NULL, "Renamed  <old> → <new>"));

  fd_ui_click_text ("Adjust");
  fd_ui_click_text ("Match across builds");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_FINDING_LIST, "Only After has it"));
  g_assert_null (fd_ui_find_text (NULL, "1 name matched"));
}

static void
test_one_match_can_be_undone (void)
{
  g_autoptr (FdUi) ui = open_pair ();

  fd_ui_click_text ("1 name matched");
  fd_ui_click_text ("Undo");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_FINDING_LIST, "Only After has it"));
  fd_ui_settle (ui);
  fd_ui_click_text ("0 names matched");
  fd_ui_click_text ("Restore Undone Matches");
  fd_ui_wait_until (!fd_ui_says (FD_TYPE_FINDING_LIST, "Only After has it"));
}

static void
test_least_change_can_be_set (void)
{
  g_autoptr (FdUi) ui = open_pair ();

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
  g_autoptr (FdUi) ui = open_pair ();
  g_autofree char *stalled = fd_test_write ("stalled", AFTER "main;stall 9000\n", -1);

  fd_session_add_runs (ui->session, FD_AFTER, (const char *[]){ stalled, NULL });
  fd_ui_await_text ("After · 2 runs");
  fd_ui_settle (ui);
  fd_ui_click_text ("Adjust");
  fd_ui_click_text ("2: 15.8 k");
  fd_ui_await_text ("After · 1 of 2 runs");
  g_assert_cmpfloat (fd_session_get_analysis (ui->session)->verdict->totals[FD_AFTER], ==, 6801);
  fd_ui_click_text ("2: 15.8 k");
  fd_ui_await_text ("After · 2 runs");
}

static void
test_verdict_follows_the_sides (void)
{
  g_autoptr (FdUi) ui = open_pair ();

  fd_session_swap (ui->session);
  fd_ui_await_text ("<lex> is faster, draw is slower");
  fd_ui_open_text (ui, BEFORE, BEFORE);
  fd_ui_wait_until (fd_ui_says (FD_TYPE_VERDICT_LINE, "=|The sides are the same"));
  fd_ui_open_text (ui, "main;a 2\nmain;b 3\n", "main;a 3\nmain;b 3\n");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_VERDICT_LINE, "?|Cannot tell"));
  fd_ui_open_text (ui, BEFORE, NULL);
  g_assert_null (fd_ui_find_text (NULL, "The sides are the same"));
  fd_ui_click (fd_ui_await_text ("Self 1200, total 1200"));
  fd_ui_wait_until (is_selected (ui, "main;draw"));
}

static float
share_of_window (FdUi *ui, GType first)
{
  graphene_rect_t top;
  graphene_rect_t canvas;

  g_assert_true (gtk_widget_compute_bounds (fd_ui_find_type (ui->window, first), ui->window, &top));
  g_assert_true (
      gtk_widget_compute_bounds (fd_ui_find_type (ui->window, FD_TYPE_CANVAS), ui->window, &canvas));
  graphene_rect_union (&top, &canvas, &canvas);
  return graphene_rect_get_area (&canvas) /
         (float) (gtk_widget_get_width (ui->window) * gtk_widget_get_height (ui->window));
}

/* The graph is its toolbar, its minimap and its frames. The example has times, and so could have a timeline.
 */
static void
test_graph_has_two_thirds (void)
{
  g_autoptr (FdUi) ui = fd_ui_start_with_pane (NULL);

  /* The window's size includes a border of five pixels, which it has where nothing draws shadows. */
  fd_ui_resize (ui, 1410, 870);
  g_assert_cmpint (gtk_widget_get_width (ui->window), ==, 1400);
  g_assert_cmpint (gtk_widget_get_height (ui->window), ==, 860);
  fd_ui_click_text ("Open Example");
  fd_ui_await_text ("Largest Change");
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_SIDEBAR) == NULL);
  fd_ui_settle (ui);
  g_test_message ("The graph has %.1f%%, and its frames alone %.1f%%",
                  100.0 * (double) share_of_window (ui, FD_TYPE_GRAPH_BAR),
                  100.0 * (double) share_of_window (ui, FD_TYPE_CANVAS));
  g_assert_cmpfloat (share_of_window (ui, FD_TYPE_GRAPH_BAR), >=, 2.0F / 3);
}

static void
test_frame_details (void)
{
  g_autoptr (FdUi) ui = open_pair ();

  g_assert_true (fd_ui_says (FD_TYPE_FRAME_DETAILS, "Largest Change|<lex>|called by load|"));
  fd_ui_click_text ("Zoom");
  g_assert_cmpuint (fd_session_get_graph (ui->session)->zoom.frame, ==,
                    fd_test_node (fd_session_get_analysis (ui->session), "main;load;<lex>"));
  fd_ui_xdotool ("key ctrl+z alt+1 Down");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_FRAME_DETAILS, "Selected Frame|draw|"));
  g_assert_true (fd_ui_says (FD_TYPE_FRAME_DETAILS, "Total|1200|500|−58%"));
  fd_ui_xdotool ("key Escape");
  g_assert_nonnull (gtk_widget_get_ancestor (gtk_root_get_focus (GTK_ROOT (ui->window)), FD_TYPE_CANVAS));
  fd_ui_click_text ("Hide");
  fd_ui_await_text ("Hide draw");
}

static void
assert_lines_are_whole (GtkWidget *lines)
{
  graphene_rect_t last;

  fd_ui_wait_until (gtk_widget_get_height (lines) > 0);
  g_assert_true (gtk_widget_compute_bounds (gtk_widget_get_last_child (lines), lines, &last));
  g_assert_cmpfloat (last.origin.y + last.size.height, <=, (float) gtk_widget_get_height (lines));
  g_assert_cmpint (gtk_widget_get_width (lines), <,
                   gtk_widget_get_width (fd_ui_find_type (NULL, FD_TYPE_FRAME_DETAILS)));
}

static void
test_what_was_edited (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *old = fd_test_write ("old/sum.c", "int\nsum (int n)\n{\n  return add (n);\n}\n", -1);
  g_autofree char *new = fd_test_write (
      "new/sum.c", "/* Twice. */\nint\nsum (int n)\n{\n  return 2 * add (n) + 1000000 * (n - 1000000);\n}\n",
      -1);
  g_autofree char *before = g_strdup_printf (
      "# callgrind format\nevents: Ir\nfl=%s\nfn=main\n9 5000\nfn=sum\n4 10\ncfn=add\ncalls=1 1\n4 1000\nfn=add\n20 1000\n",
      old);
  g_autofree char *after = g_strdup_printf (
      "# callgrind format\nevents: Ir\nfl=%s\nfn=main\n9 5000\nfn=sum\n5 10\ncfn=add\ncalls=1 1\n5 2000\nfn=add\n20 2000\n",
      new);

  fd_ui_open_text (ui, before, after);
  assert_lines_are_whole (gtk_widget_get_parent (fd_ui_await_text ("-   return add (n);")));
  fd_ui_point_at_frame (ui, "sum;add");
  fd_ui_xdotool ("click 1");
  fd_ui_await_text ("Its caller sum (sum.c:3)");
  fd_ui_xdotool ("key Up");
  fd_ui_wait_until (fd_ui_says (
      FD_TYPE_FRAME_DETAILS,
      "What Was Edited|sum.c:3|  sum (int n)|  {|-   return add (n);|+   return 2 * add (n) + 1000000 * (n - 1000000);|  }"));
}

static void
hide_through_menu (FdUi *ui, GType within, const char *text, const char *chip)
{
  fd_ui_wait_until (fd_ui_says (within, text));
  fd_ui_point_at (fd_ui_find_text (fd_ui_find_type (NULL, within), text), 0.3, 0.5);
  fd_ui_xdotool ("click 3");
  fd_ui_click_text ("Hide Function");
  fd_ui_await_text (chip);
  fd_ui_settle (ui);
}

static void
test_cards_and_rows_have_the_frame_menu (void)
{
  g_autoptr (FdUi) ui = open_pair ();

  hide_through_menu (ui, FD_TYPE_FINDING_LIST, "▼ draw", "Hide draw");
  fd_ui_click_text ("Call Tree");
  hide_through_menu (ui, FD_TYPE_CALL_TREE_PAGE, "load", "Hide load");
  fd_ui_xdotool ("key alt+1 shift+F10");
  fd_ui_await_text ("Copy Name");
}

static void
test_call_tree (void)
{
  g_autoptr (FdUi) ui = open_pair ();

  fd_ui_click_text ("Call Tree");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_CALL_TREE_PAGE, "|load|600|1500|+900|+150%|<lex>|600|"));
  fd_ui_click (fd_ui_find_text (fd_ui_find_type (NULL, FD_TYPE_CALL_TREE_PAGE), "load"));
  fd_ui_wait_until (is_selected (ui, "main;load"));
  fd_ui_xdotool ("key Left");
  g_assert_false (fd_ui_says (FD_TYPE_CALL_TREE_PAGE, "<lex>"));
  fd_ui_xdotool ("key Right Down");
  fd_ui_wait_until (is_selected (ui, "main;load;<lex>"));

  GtkWidget *top = fd_ui_find_text (fd_ui_find_type (NULL, FD_TYPE_CALL_TREE_PAGE), "main");
  fd_ui_click (gtk_widget_get_prev_sibling (top));
  g_assert_false (fd_ui_says (FD_TYPE_CALL_TREE_PAGE, "load"));
  fd_ui_point_at_frame (ui, "main;draw");
  fd_ui_xdotool ("click 1");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_CALL_TREE_PAGE, "|draw|1200|500|"));
}

static void
test_inspector_adapts (void)
{
  g_autoptr (FdUi) ui = open_pair ();
  GtkWidget *inspector = fd_ui_find_type (ui->window, FD_TYPE_INSPECTOR);
  int width = gtk_widget_get_width (inspector);

  fd_ui_point_at (inspector, 0.005, 0.9);
  fd_ui_xdotool (
      "mousedown 1 sleep 0.1 mousemove_relative -- -50 0 sleep 0.1 mousemove_relative -- -50 0 sleep 0.1 mouseup 1");
  fd_ui_wait_until (gtk_widget_get_width (inspector) == width + 100);

  fd_ui_resize (ui, 650, 700);
  fd_ui_wait_until (page_of (ui) == NULL);
  fd_ui_click_text ("Inspector");
  fd_ui_click_text ("▲ <lex>");
  fd_ui_wait_until (is_selected (ui, "main;load;<lex>"));
  fd_ui_xdotool ("key ctrl+i");
  fd_ui_wait_until (page_of (ui) == NULL);
}

static void
test_copy_as_markdown (void)
{
  g_autoptr (FdUi) ui = open_pair ();

  fd_ui_click_text ("Share");
  fd_ui_click_text ("Copy as Markdown");
  fd_ui_await_text ("Copied as Markdown");

  g_autofree char *copied = fd_ui_read_clipboard (ui);
  g_autoptr (FdRun) report = fd_run_flamediff ("report", "before", "after", "--markdown");
  g_assert_cmpstr (copied, ==, report->out);
}

static gboolean
has_colored_tooltip (FdUi *ui, const char *path, const char *name)
{
  fd_ui_point_at_frame (ui, path);

  g_autoptr (GPtrArray) widgets = fd_ui_list_widgets (fd_ui_await_tooltip (name));
  for (guint i = 0; i < widgets->len; i++)
    if (gtk_widget_has_css_class (widgets->pdata[i], "slower"))
      return TRUE;
  return FALSE;
}

static void
test_noise_has_no_color_in_a_tooltip (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, BEFORE "main;save 800\n", AFTER "main;save 805\n");
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_SIDEBAR) == NULL);
  fd_ui_settle (ui);
  g_assert_true (has_colored_tooltip (ui, "main;load;<lex>", "<lex>"));
  g_assert_false (has_colored_tooltip (ui, "main;save", "save"));
}

static gboolean
is_cut_short (const char *text)
{
  return pango_layout_is_ellipsized (gtk_label_get_layout (GTK_LABEL (fd_ui_await_text (text))));
}

static void
test_heading_is_whole_in_a_narrow_window (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *before = fd_test_write (
      "callgrind.out.before",
      FD_STEADY_STACKS "main;parse_the_whole_manifest 600\nmain;draw_every_glyph_on_the_page 1500\n", -1);
  g_autofree char *after = fd_test_write (
      "callgrind.out.after",
      FD_STEADY_STACKS "main;parse_the_whole_manifest 1500\nmain;draw_every_glyph_on_the_page 600\n", -1);

  fd_ui_open (ui, before, after);
  fd_ui_resize (ui, 640, 600);
  fd_ui_await_text ("Inspector");
  fd_ui_settle (ui);

  g_autofree char *headline = fd_verdict_dup_headline (fd_session_get_analysis (ui->session)->verdict);
  g_assert_false (is_cut_short (headline));
  g_assert_false (is_cut_short ("callgrind.out.before"));
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/window/findings/choosing-a-finding-shows-it", test_choosing_a_finding_shows_it);
  g_test_add_func ("/window/findings/choosing-a-frame-shows-its-finding",
                   test_choosing_a_frame_shows_its_finding);
  g_test_add_func ("/window/findings/graph-has-two-thirds", test_graph_has_two_thirds);
  g_test_add_func ("/window/findings/frame-details", test_frame_details);
  g_test_add_func ("/window/findings/what-was-edited", test_what_was_edited);
  g_test_add_func ("/window/findings/cards-and-rows-have-the-frame-menu",
                   test_cards_and_rows_have_the_frame_menu);
  g_test_add_func ("/window/findings/call-tree", test_call_tree);
  g_test_add_func ("/window/findings/inspector-adapts", test_inspector_adapts);
  g_test_add_func ("/window/findings/copy-as-markdown", test_copy_as_markdown);
  g_test_add_func ("/window/wrapped-name", test_wrapped_name_gets_no_hyphen);
  g_test_add_func ("/window/findings/matches-are-shown-and-can-be-turned-off",
                   test_matches_are_shown_and_can_be_turned_off);
  g_test_add_func ("/window/findings/one-match-can-be-undone", test_one_match_can_be_undone);
  g_test_add_func ("/window/findings/least-change-can-be-set", test_least_change_can_be_set);
  g_test_add_func ("/window/findings/a-run-can-be-left-out", test_a_run_can_be_left_out);
  g_test_add_func ("/window/findings/verdict-follows-the-sides", test_verdict_follows_the_sides);
  g_test_add_func ("/window/findings/noise-has-no-color-in-a-tooltip", test_noise_has_no_color_in_a_tooltip);
  g_test_add_func ("/window/findings/heading-is-whole-in-a-narrow-window",
                   test_heading_is_whole_in_a_narrow_window);
  return g_test_run ();
}
