#include "support/fd-test-record.h"
#include "ui/calls/fd-diagram-view.h"
#include "ui/support/fd-ui-test.h"

#include <unistd.h>

#define BEFORE "main;parse;lex;alloc 200\nmain;parse 100\nmain;draw;alloc 300\nmain;old 400\n"
#define AFTER "main;parse;lex;alloc 500\nmain;parse 100\nmain;draw;alloc 300\nmain;fresh 100\n"

static FdUi *
start_on (const char *page, const char *after)
{
  FdUi *ui = fd_ui_start ();

  fd_ui_open_text (ui, BEFORE, after);
  fd_session_set_flag (ui->session, "exact-names", NULL);
  fd_session_set_flag (ui->session, "scale", "none");
  fd_ui_settle (ui);
  fd_ui_click_text (page);
  return ui;
}

static GtkWidget *
view_of (FdUi *ui)
{
  return fd_ui_find_type (ui->window, FD_TYPE_DIAGRAM_VIEW);
}

static FdId
function_of (FdUi *ui, const char *name)
{
  return fd_test_row (fd_session_get_analysis (ui->session), name).function;
}

/* Empty if the function is not drawn. */
static graphene_rect_t
area_of (FdUi *ui, const char *name)
{
  graphene_rect_t area = { 0 };

  if (view_of (ui))
    fd_diagram_view_locate (FD_DIAGRAM_VIEW (view_of (ui)), function_of (ui, name), &area);
  return area;
}

static gboolean
is_drawn (FdUi *ui, const char *name)
{
  return area_of (ui, name).size.width > 0;
}

static void
point_at (FdUi *ui, const char *name)
{
  graphene_point_t middle;

  fd_ui_wait_until (is_drawn (ui, name));
  fd_ui_settle (ui);

  graphene_rect_t area = area_of (ui, name);
  graphene_rect_get_center (&area, &middle);
  fd_ui_point_at (view_of (ui), (double) middle.x / gtk_widget_get_width (view_of (ui)),
                  (double) middle.y / gtk_widget_get_height (view_of (ui)));
}

static void
assert_selected (FdUi *ui, const char *path)
{
  const FdGraph *graph = fd_session_get_graph (ui->session);

  g_assert_cmpuint (graph->selection, ==, fd_test_node (graph->analysis, path));
}

static void
select_frame (FdUi *ui, const char *path)
{
  fd_ui_point_at_frame (ui, path);
  fd_ui_xdotool ("click 1");
}

static void
assert_tooltip (FdUi *ui, const char *name, const char *part)
{
  point_at (ui, name);

  g_autofree char *text = fd_ui_read (fd_ui_await_tooltip (name));
  fd_assert_contains (text, part);
}

static void
test_click_in_call_graph (void)
{
  if (!fd_test_needs_program ("dot"))
    return;

  g_autoptr (FdUi) ui = start_on ("Call Graph", AFTER);
  assert_tooltip (ui, "alloc", "|Total|500|800|+300 (+60%)|");
  point_at (ui, "lex");
  fd_ui_xdotool ("click 1");
  assert_selected (ui, "main;parse;lex");
  fd_ui_await_text ("7 of 7 functions");

  fd_ui_click_text ("Around Selection");
  fd_ui_await_text ("The heaviest calls around lex");
  g_assert_false (is_drawn (ui, "old"));
  g_assert_cmpfloat (area_of (ui, "parse").origin.x, <, area_of (ui, "alloc").origin.x);

  point_at (ui, "alloc");
  fd_ui_xdotool ("click 1");
  fd_ui_await_text ("The heaviest calls around alloc");
  g_assert_true (is_drawn (ui, "draw"));

  select_frame (ui, "main;old");
  fd_ui_await_text ("The heaviest calls around old");
  fd_ui_xdotool ("key 2");
  fd_ui_await_text ("“old” has no cost in this view");
}

static void
test_double_click_and_call_tooltip (void)
{
  if (!fd_test_needs_program ("dot"))
    return;

  g_autoptr (FdUi) ui = start_on ("Call Graph", NULL);
  point_at (ui, "old");
  fd_ui_xdotool ("click --repeat 2 --delay 40 1");
  fd_ui_await_text ("The heaviest calls around old");
  fd_ui_settle (ui);

  /* The one call's label lies between the two boxes, just above the arrow. */
  graphene_rect_t caller = area_of (ui, "main");
  graphene_rect_t callee = area_of (ui, "old");
  double x = (double) (caller.origin.x + caller.size.width + callee.origin.x) / 2;
  double y = (double) (callee.origin.y + callee.size.height / 4);
  fd_ui_point_at (view_of (ui), x / gtk_widget_get_width (view_of (ui)),
                  y / gtk_widget_get_height (view_of (ui)));
  fd_ui_xdotool ("mousemove_relative 1 0");
  fd_ui_await_text ("main calls old\nTotal 400");
}

static void
test_zoom_and_pan (void)
{
  if (!fd_test_needs_program ("dot"))
    return;

  g_autoptr (FdUi) ui = start_on ("Call Graph", AFTER);
  point_at (ui, "parse");

  float width = area_of (ui, "parse").size.width;
  fd_ui_xdotool ("keydown ctrl click --repeat 6 --delay 30 4 keyup ctrl");
  g_assert_cmpfloat (area_of (ui, "parse").size.width, >, 2 * width);

  float x = area_of (ui, "parse").origin.x;
  fd_ui_xdotool (
      "mousedown 1 mousemove_relative -- -20 0 sleep 0.1 mousemove_relative -- -30 0 sleep 0.1 mouseup 1");
  g_assert_cmpfloat_with_epsilon (area_of (ui, "parse").origin.x, x - 50, 1.5F);
  g_assert_cmpuint (fd_session_get_graph (ui->session)->selection, ==, FD_NONE);

  fd_ui_xdotool ("key ctrl+0");
  g_assert_cmpfloat (area_of (ui, "parse").size.width, <=, width);
}

static void
test_without_dot (void)
{
  g_autofree char *path = g_strdup (g_getenv ("PATH"));
  g_autofree char *xdotool = g_find_program_in_path ("xdotool");
  g_autofree char *link = fd_test_scratch ("xdotool");
  g_autofree char *folder = g_path_get_dirname (link);

  g_assert_no_errno (symlink (xdotool, link));
  g_setenv ("PATH", folder, TRUE);

  g_autoptr (FdUi) ui = start_on ("Call Graph", NULL);
  fd_ui_await_text ("Drawing a call graph needs the program “dot”; install Graphviz, or export a .dot file");
  g_assert_null (fd_session_get_error (ui->session));
  g_setenv ("PATH", path, TRUE);
}

static void
test_callers (void)
{
  g_autoptr (FdUi) ui = start_on ("Callers", AFTER);

  fd_ui_await_text ("Select a frame to see what calls its function, and what that calls");
  select_frame (ui, "main;draw;alloc");
  assert_tooltip (ui, "lex", "|Total|200|500|+300 (+150%)|");
  g_assert_cmpfloat (area_of (ui, "lex").origin.y, <, area_of (ui, "alloc").origin.y);
  g_assert_cmpfloat_with_epsilon (area_of (ui, "lex").size.width / area_of (ui, "alloc").size.width,
                                  7.0F / 13, 0.01F);

  fd_ui_xdotool ("click 1");
  assert_selected (ui, "main;parse;lex");
  fd_ui_await_text ("lex, with its callers above and its callees below");
  g_assert_cmpfloat (area_of (ui, "lex").origin.y, <, area_of (ui, "alloc").origin.y);

  fd_ui_xdotool ("key Up Return");
  assert_selected (ui, "main;parse");
}

static void
test_callers_follow_the_query (void)
{
  g_autoptr (FdUi) ui = start_on ("Callers", NULL);

  select_frame (ui, "main;draw;alloc");
  assert_tooltip (ui, "alloc", "|Total|500|");
  fd_ui_point_at_frame (ui, "main");
  fd_session_set_flag (ui->session, "drop", "lex");
  fd_ui_settle (ui);
  fd_ui_wait_until (area_of (ui, "draw").size.width == area_of (ui, "alloc").size.width);
  assert_tooltip (ui, "alloc", "|Total|300|");
}

static void
test_bottom_up (void)
{
  g_autoptr (FdUi) ui = start_on ("Callers", NULL);

  gtk_widget_activate_action (ui->window, "session.bottom-up", NULL);
  select_frame (ui, "alloc;lex");
  assert_selected (ui, "alloc;lex");
  fd_ui_await_text ("lex, with its callers above and its callees below");
  fd_ui_settle (ui);
  g_assert_cmpfloat (area_of (ui, "parse").origin.y, <, area_of (ui, "alloc").origin.y);
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/window/call-graph/click", test_click_in_call_graph);
  g_test_add_func ("/window/call-graph/double-click", test_double_click_and_call_tooltip);
  g_test_add_func ("/window/call-graph/zoom-and-pan", test_zoom_and_pan);
  g_test_add_func ("/window/call-graph/without-dot", test_without_dot);
  g_test_add_func ("/window/callers/click-and-keys", test_callers);
  g_test_add_func ("/window/callers/query", test_callers_follow_the_query);
  g_test_add_func ("/window/callers/bottom-up", test_bottom_up);
  return g_test_run ();
}
