#include "ui/support/fd-ui-test.h"
#include "ui/transforms/fd-pattern-bar.h"
#include "ui/transforms/fd-transform-bar.h"

#define STACKS "main;draw(<b>) 3\nmain;parse;expr;parse;lex 2\nmain;std::sort;less 4\n"

static FdUi *
start_with (const char *text)
{
  FdUi *ui = fd_ui_start ();

  fd_ui_open_text (ui, text, NULL);
  return ui;
}

static void
assert_shows (FdUi *ui, const char *stacks, const char *chips)
{
  fd_ui_settle (ui);

  g_autofree char *folded = fd_test_fold (fd_session_get_analysis (ui->session), FD_BEFORE);
  g_autofree char *labels = fd_ui_read (fd_ui_find_type (ui->window, FD_TYPE_TRANSFORM_BAR));
  g_assert_cmpstr (folded, ==, stacks);
  g_assert_cmpstr (labels, ==, chips);
}

static void
press_on_frame (FdUi *ui, const char *path, const char *key)
{
  fd_ui_point_at_frame (ui, path);
  fd_ui_xdotool ("click 1 key %s", key);
}

static void
test_menu_chips_and_back (void)
{
  g_autoptr (FdUi) ui = start_with (STACKS);

  fd_ui_point_at_frame (ui, "main;parse");
  fd_ui_xdotool ("click 3");
  fd_ui_click_text ("Focus on Function");
  fd_ui_await_text ("Focus on parse");
  assert_shows (ui, "parse;expr;parse;lex 2\n", "Focus on parse");
  g_assert_cmpuint (fd_session_get_graph (ui->session)->selection, ==,
                    fd_test_node (fd_session_get_analysis (ui->session), "parse"));

  fd_ui_xdotool ("key f r");
  assert_shows (ui, "parse;lex 2\n", "Focus on parse|Recursion collapsed");
  fd_ui_click_text ("Focus on parse");
  assert_shows (ui, "main;draw(<b>) 3\nmain;parse;lex 2\nmain;std::sort;less 4\n", "Recursion collapsed");

  fd_ui_xdotool ("key alt+Left");
  assert_shows (ui, "parse;lex 2\n", "Focus on parse|Recursion collapsed");
  fd_ui_xdotool ("key alt+Left");
  assert_shows (ui, "parse;expr;parse;lex 2\n", "Focus on parse");
  fd_ui_xdotool ("key alt+Left");
  assert_shows (ui, STACKS, "");
}

static void
test_sets_are_named_and_reused (void)
{
  g_autoptr (FdUi) ui = start_with (STACKS);
  const char *tidy = "main;expr;lex 2\nmain;less 4\n";

  press_on_frame (ui, "main;draw(<b>)", "d");
  fd_ui_settle (ui);
  press_on_frame (ui, "main;parse", "h s");
  fd_ui_settle (ui);
  fd_ui_click_text ("Add a Transform");
  fd_ui_click_text ("Save these transforms as…");
  fd_ui_type ("my_set");
  fd_ui_xdotool ("key Return");
  assert_shows (ui, tidy, "my_set");
  fd_ui_click_text ("my_set");
  assert_shows (ui, STACKS, "");

  fd_ui_click_text ("Add a Transform");
  fd_ui_click_text ("my_set");
  fd_ui_wait_until (fd_session_get_query (ui->session)->transforms->len == 3);
  assert_shows (ui, tidy, "my_set");
  gtk_widget_activate_action (fd_ui_find_type (ui->window, FD_TYPE_TRANSFORM_BAR), "transform.forget-set",
                              "s", "my_set");
  assert_shows (ui, tidy, "Drop stacks with draw|Hide parse|System frames hidden");
}

static void
test_keys (void)
{
  g_autoptr (FdUi) ui = start_with (STACKS);

  press_on_frame (ui, "main;draw(<b>)", "d");
  assert_shows (ui, "main;parse;expr;parse;lex 2\nmain;std::sort;less 4\n", "Drop stacks with draw");
  press_on_frame (ui, "main;parse", "h s");
  assert_shows (ui, "main;expr;lex 2\nmain;less 4\n",
                "Drop stacks with draw|Hide parse|System frames hidden");
  fd_ui_xdotool ("key s");
  assert_shows (ui, "main;expr;lex 2\nmain;std::sort;less 4\n", "Drop stacks with draw|Hide parse");
  press_on_frame (ui, "main;expr", "l");
  fd_ui_await_text ("The trace does not say which library this function is in");
}

static void
test_hide_library (void)
{
  g_autoptr (FdUi) ui = start_with (
      "app 1/1 1.0: 1 cycles:\n\t3 inflate (/opt/libz++.so)\n\t2 unzip (/opt/libz++.so)\n\t1 main (/opt/app)\n\n");

  press_on_frame (ui, "main;unzip", "l");
  assert_shows (ui, "main 1\n", "Hide library libz++.so");
}

static void
test_dropping_everything_changes_nothing (void)
{
  g_autoptr (FdUi) ui = start_with (STACKS);

  press_on_frame (ui, "main", "d");
  assert_shows (ui, STACKS, "");
  fd_ui_await_text ("No stack is left after dropping those with “^main$”");
}

static void
test_pattern (void)
{
  g_autoptr (FdUi) ui = start_with (STACKS);

  fd_ui_xdotool ("key p");
  fd_ui_type ("le(x");
  fd_ui_xdotool ("key Return");
  fd_ui_wait_until (gtk_widget_has_css_class (
      fd_ui_find_type (fd_ui_find_type (ui->window, FD_TYPE_PATTERN_BAR), GTK_TYPE_ENTRY), "error"));
  fd_ui_type ("y)");
  fd_ui_xdotool ("key Return");
  fd_ui_await_text ("No matches");
  g_assert_cmpuint (fd_session_get_query (ui->session)->transforms->len, ==, 0);
  g_assert_false (fd_session_can_go (ui->session, FD_BACK));

  fd_ui_xdotool ("key BackSpace BackSpace");
  fd_ui_type ("|ss)");
  fd_ui_xdotool ("key Return");
  assert_shows (ui, "less 4\nlex 2\n", "Focus on le(x|ss)");
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/window/transforms/menu-chips-and-back", test_menu_chips_and_back);
  g_test_add_func ("/window/transforms/keys", test_keys);
  g_test_add_func ("/window/transforms/sets-are-named-and-reused", test_sets_are_named_and_reused);
  g_test_add_func ("/window/transforms/hide-library", test_hide_library);
  g_test_add_func ("/window/transforms/dropping-everything-changes-nothing",
                   test_dropping_everything_changes_nothing);
  g_test_add_func ("/window/transforms/pattern", test_pattern);
  return g_test_run ();
}
