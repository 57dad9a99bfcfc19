#include "support/fd-test-library.h"
#include "ui/graph/fd-legend-bar.h"
#include "ui/graph/fd-minimap.h"
#include "ui/support/fd-ui-test.h"
#include "ui/tables/fd-functions-page.h"
#include "ui/tables/fd-source-page.h"

#include <glib/gstdio.h>
#include <gtksourceview/gtksource.h>

#define BEFORE "main;parse;lex 200\nmain;parse 100\nmain;draw 300\nmain;old 400\n"
#define AFTER "main;parse;lex 500\nmain;parse 100\nmain;draw 300\nmain;fresh 100\n"

/* Nothing may take this for a command. */
#define SOURCE_NAME "a $(b) 'c'; d.c"
#define SOURCE "int main () {\n  work ();\n}\nvoid work () {\n  cheap;\n  costly;\n}\n"
#define CALL_GRAPH(costly)                                                                                   \
  "# callgrind format\nevents: Ir\nfl=/elsewhere/" SOURCE_NAME                                               \
  "\nfn=main\n1 5\ncfn=work\ncalls=7 4\n2 1" costly "\nfn=work\n5 100\n6 " costly "\n"

static GtkWidget *
open_page (FdUi *ui, const char *title, GType type)
{
  GtkWidget *page = NULL;

  fd_ui_click_text (title);
  fd_ui_wait_until ((page = fd_ui_find_type (ui->window, type)));
  return page;
}

static gboolean
shows (GtkWidget *page, const char *part)
{
  g_autofree char *text = fd_ui_read (page);

  return strstr (text, part) != NULL;
}

static void
click_in (GtkWidget *page, const char *text)
{
  fd_ui_wait_until (fd_ui_find_text (page, text));
  fd_ui_click (fd_ui_find_text (page, text));
}

static char *
read_copied_csv (FdUi *ui)
{
  fd_ui_await_text ("Copied as CSV");
  return fd_ui_read_clipboard (ui);
}

static char *
await_file (const char *path)
{
  char *text = NULL;

  fd_ui_wait_until (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static gboolean
is_row_selected (GtkWidget *page, const char *name)
{
  GtkWidget *cell = fd_ui_find_text (page, name);

  return cell && gtk_widget_get_state_flags (gtk_widget_get_parent (gtk_widget_get_parent (cell))) &
                     GTK_STATE_FLAG_SELECTED;
}

static void
test_sort_and_filter (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, BEFORE, NULL);

  GtkWidget *page = open_page (ui, "Functions", FD_TYPE_FUNCTIONS_PAGE);
  fd_ui_wait_until (shows (page, "5 functions|Function|Self|Total|old|400|40.0%|400|40.0%|draw|"));
  click_in (page, "Total");
  fd_ui_wait_until (shows (page, "Total|main|0|1000|100.0%|old|"));
  /* A little to the side, or it would be a double click. */
  fd_ui_xdotool ("mousemove_relative -- -20 0 click 1");
  fd_ui_wait_until (shows (page, "Total|lex|"));
  click_in (page, "Function");
  fd_ui_wait_until (shows (page, "Total|draw|"));

  fd_ui_click (fd_ui_find_type (page, GTK_TYPE_SEARCH_ENTRY));
  fd_ui_type ("l");
  fd_ui_wait_until (shows (page, "2 of 5 functions|Function|Self|Total|lex|"));
  fd_ui_type ("(");
  fd_ui_wait_until (gtk_widget_has_css_class (fd_ui_find_type (page, GTK_TYPE_SEARCH_ENTRY), "error"));

  click_in (page, "Copy as CSV");

  g_autofree char *csv = read_copied_csv (ui);
  g_assert_cmpstr (
      csv, ==, "function,library,file,self,total\n\"lex\",\"\",\"\",200,200\n\"old\",\"\",\"\",400,400\n");
}

static void
test_long_name (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (
      ui,
      "main;json::Writer<std::basic_string<char, std::char_traits<char>, std::allocator<char> > >::escape 1\n",
      NULL);

  GtkWidget *page = open_page (ui, "Functions", FD_TYPE_FUNCTIONS_PAGE);
  fd_ui_wait_until (shows (page, "|json::Writer::escape|"));
}

static void
test_endless_filter (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, "main;aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa! 1\n", NULL);

  GtkWidget *page = open_page (ui, "Functions", FD_TYPE_FUNCTIONS_PAGE);
  gtk_editable_set_text (GTK_EDITABLE (fd_ui_find_type (page, GTK_TYPE_SEARCH_ENTRY)), "^(a+)+$");
  fd_ui_wait_until (shows (page, "The regular expression “^(a+)+$” takes too long"));
}

static void
test_comparison (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *path = fd_test_scratch ("saved.csv");

  fd_ui_open_text (ui, BEFORE, AFTER);
  fd_session_set_flag (ui->session, "exact-names", NULL);
  fd_session_set_flag (ui->session, "scale", "none");
  fd_ui_settle (ui);

  GtkWidget *page = open_page (ui, "Functions", FD_TYPE_FUNCTIONS_PAGE);
  fd_ui_wait_until (
      shows (page, "Function|Before|After|Change|lex|200|500|+300|+150%|fresh|0|100|+100|new|"));
  click_in (page, "Total");
  fd_ui_wait_until (shows (page, "|parse|300|600|+300|+100%|"));

  click_in (page, "Save as CSV…");
  fd_ui_choose_file (path);

  g_autofree char *csv = await_file (path);
  fd_assert_contains (csv, "\n\"old\",\"\",\"\",400,0,-400,400,0,-400\n");
}

static void
test_selection_goes_both_ways (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autoptr (GString) stacks = g_string_new (BEFORE "main;last 1\n");

  for (guint i = 0; i < 1000; i++)
    g_string_append_printf (stacks, "main;last;f%u 2\n", i);
  fd_ui_open_text (ui, stacks->str, NULL);

  GtkWidget *page = open_page (ui, "Functions", FD_TYPE_FUNCTIONS_PAGE);
  click_in (page, "lex");
  g_assert_cmpuint (fd_session_get_graph (ui->session)->selection, ==,
                    fd_test_node (fd_session_get_analysis (ui->session), "main;parse;lex"));

  fd_ui_xdotool ("key h");
  fd_ui_wait_until (shows (page, "|parse|300|"));

  fd_ui_point_at_frame (ui, "main;last");
  fd_ui_xdotool ("click 1");
  fd_ui_wait_until (is_row_selected (page, "last"));
}

static gboolean
is_row_in_sight (GtkWidget *page, const char *name)
{
  graphene_rect_t row;

  return is_row_selected (page, name) &&
         gtk_widget_compute_bounds (fd_ui_find_text (page, name), page, &row) && row.origin.y > 0 &&
         row.origin.y + row.size.height <= (float) gtk_widget_get_height (page);
}

/* More than a page can show at once. */
static GString *
write_many_functions (void)
{
  GString *stacks = g_string_new (NULL);

  for (guint i = 1; i <= 60; i++)
    g_string_append_printf (stacks, "main;f%u %u\n", i, i);
  return stacks;
}

static void
test_opens_at_the_selection (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autoptr (GString) many = write_many_functions ();

  fd_ui_open_text (ui, many->str, NULL);
  fd_ui_point_at_frame (ui, "main");
  fd_ui_xdotool ("click 1");

  GtkWidget *page = open_page (ui, "Functions", FD_TYPE_FUNCTIONS_PAGE);
  fd_ui_wait_until (is_row_in_sight (page, "main"));
}

static void
test_pane_folds_and_is_saved (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *path = fd_test_scratch ("kept.flamediff");

  fd_ui_open_text (ui, BEFORE, AFTER);
  g_assert_null (fd_ui_find_text (ui->window, "Source"));
  open_page (ui, "Functions", FD_TYPE_FUNCTIONS_PAGE);

  /* A user's click or key would take a tooltip down. GTK 4.8 would carry it over to the dialog, off the
   * screen. */
  fd_ui_xdotool ("mousemove 0 0");
  gtk_widget_activate_action (ui->window, "export.file", "s", ".flamediff");
  fd_ui_choose_file (path);
  g_free (await_file (path));

  fd_ui_click_text ("Functions");
  fd_ui_wait_until (fd_ui_find_type (ui->window, FD_TYPE_FUNCTIONS_PAGE) == NULL);
  fd_ui_open (ui, path, NULL);
  g_assert_nonnull (fd_ui_find_type (ui->window, FD_TYPE_FUNCTIONS_PAGE));

  /* As the first thing that a window opens, it still leaves most of the height to the graph. */
  fd_ui_stop (ui);
  ui = fd_ui_start ();
  fd_ui_open (ui, path, NULL);

  GtkWidget *paned = fd_ui_find_type (ui->window, GTK_TYPE_PANED);
  g_assert_cmpfloat (gtk_paned_get_position (GTK_PANED (paned)), >, 0.55 * gtk_widget_get_height (paned));
}

static void
test_pane_has_room_in_a_small_window (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, BEFORE, AFTER);
  fd_ui_resize (ui, 640, 600);
  fd_ui_await_text ("Inspector");

  GtkWidget *page = open_page (ui, "Functions", FD_TYPE_FUNCTIONS_PAGE);
  fd_ui_wait_until (fd_ui_find_type (ui->window, FD_TYPE_MINIMAP) == NULL);
  fd_ui_settle (ui);
  g_assert_cmpint (gtk_widget_get_height (page), >, 230);
  g_assert_null (fd_ui_find_type (ui->window, FD_TYPE_LEGEND_BAR));

  fd_ui_xdotool ("key alt+0");
  fd_ui_wait_until (fd_ui_find_type (ui->window, FD_TYPE_MINIMAP) &&
                    fd_ui_find_type (ui->window, FD_TYPE_LEGEND_BAR));
}

/* Makes the default editor one that writes its arguments, one a line, to the file that is returned. */
static char *
install_editor (void)
{
  g_autofree char *program = fd_test_write (
      "gedit", "#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$0.new\" && mv \"$0.new\" \"$0.log\"\n", -1);
  g_autoptr (GAppInfo) editor =
      g_app_info_create_from_commandline (program, "Editor", G_APP_INFO_CREATE_NONE, NULL);

  g_assert_no_errno (g_chmod (program, 0700));
  g_assert_true (g_app_info_set_as_default_for_type (editor, "text/plain", NULL));

  char *log = g_strconcat (program, ".log", NULL);
  g_unlink (log);
  return log;
}

static char *
write_moved_source (void)
{
  g_autofree char *folder = fd_test_scratch ("moved");

  g_assert_no_errno (g_mkdir (folder, 0700));
  return fd_test_write ("moved/" SOURCE_NAME, SOURCE, -1);
}

static void
test_source (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *log = install_editor ();
  g_autofree char *source = write_moved_source ();
  g_autofree char *folder = g_path_get_dirname (source);
  g_autofree char *text = NULL;

  fd_ui_open_text (ui, CALL_GRAPH ("000"), CALL_GRAPH ("900"));

  GtkWidget *page = open_page (ui, "Source", FD_TYPE_SOURCE_PAGE);
  fd_ui_await_text ("Select a frame to see the cost of its lines");
  fd_ui_point_at_frame (ui, "main;work");
  fd_ui_xdotool ("click 1");
  fd_ui_await_text ("“/elsewhere/" SOURCE_NAME "” was not found.");

  click_in (page, "Choose Source Folder…");
  fd_ui_choose_file (folder);
  fd_ui_await_text (source);
  fd_ui_settle (ui);
  g_object_get (gtk_text_view_get_buffer (GTK_TEXT_VIEW (fd_ui_find_type (page, GTK_TYPE_TEXT_VIEW))), "text",
                &text, NULL);
  fd_assert_contains (text, "  cheap;\n  costly;\n");

  GtkWidget *gutter = fd_ui_find_type (page, GTK_SOURCE_TYPE_GUTTER);
  int width_for_both = gtk_widget_get_width (gutter);

  fd_ui_click_text ("After");
  fd_ui_wait_until (shows (page, "|Self|Total|Line") &&
                    gtk_widget_get_width (gutter) < width_for_both * 2 / 3);
  fd_ui_click_text ("Difference");
  fd_ui_wait_until (shows (page, "|Before|After|Change|Self Change|Line"));
  click_in (page, "Open in Editor");

  g_autofree char *arguments = await_file (log);
  g_autofree char *expected = g_strdup_printf ("+6\n%s\n", source);
  g_assert_cmpstr (arguments, ==, expected);

  click_in (page, "Source Menu");
  fd_ui_click_text ("Copy as CSV");

  g_autofree char *csv = read_copied_csv (ui);
  fd_assert_contains (csv, ",6,0,900,900,0,900,900,\"  costly;\"\n");
}

static void
test_editor_follows_edits (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *log = install_editor ();
  g_autofree char *source = fd_test_write ("edited.c", SOURCE, -1);

  fd_test_put ("calls", "# callgrind format\nevents: Ir\nfl=edited.c\nfn=work\n6 900\n", 0);
  fd_must_run ("save", "calls", "--dst", "traced");
  fd_test_put ("edited.c", "/* Two more\n * lines. */\n" SOURCE, 0);
  fd_ui_open (ui, "traced", NULL);
  fd_ui_point_at_frame (ui, "work");
  fd_ui_xdotool ("click 1 key alt+5");
  fd_ui_await_text ("The file has changed since; this is the text that was traced.");
  fd_ui_settle (ui);
  fd_ui_click_text ("Open in Editor");

  g_autofree char *arguments = await_file (log);
  g_autofree char *expected = g_strdup_printf ("+8\n%s\n", source);
  g_assert_cmpstr (arguments, ==, expected);
}

static void
test_source_scrolls_to_hottest_line (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *lines = g_strnfill (3000, '\n');
  g_autofree char *source = fd_test_write ("long.c", lines, -1);
  GtkWidget *view = NULL;
  GdkRectangle cursor = { 0 };
  GdkRectangle visible = { 0 };

  fd_ui_open_text (ui, "# callgrind format\nevents: Ir\nfl=long.c\nfn=f\n2400 1\n2500 9\n", NULL);
  fd_ui_point_at_frame (ui, "f");
  fd_ui_xdotool ("click 1");

  GtkWidget *page = open_page (ui, "Source", FD_TYPE_SOURCE_PAGE);
  fd_ui_wait_until ((view = fd_ui_find_type (page, GTK_TYPE_TEXT_VIEW)));
  fd_ui_wait_until ((gtk_text_view_get_cursor_locations (GTK_TEXT_VIEW (view), NULL, &cursor, NULL),
                     gtk_text_view_get_visible_rect (GTK_TEXT_VIEW (view), &visible),
                     visible.y > 0 && cursor.y > visible.y && cursor.y < visible.y + visible.height));
}

static void
test_calls_ignore_transforms (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, CALL_GRAPH ("000"), NULL);
  open_page (ui, "Functions", FD_TYPE_FUNCTIONS_PAGE);
  fd_ui_await_text ("2 functions");
  fd_session_set_flag (ui->session, "focus", "work");
  fd_ui_await_text ("1 function · Call counts ignore transforms");
}

static void
test_other_traces_start_at_the_top (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autoptr (GString) many = write_many_functions ();

  fd_ui_open_text (ui, many->str, NULL);

  GtkWidget *page = open_page (ui, "Functions", FD_TYPE_FUNCTIONS_PAGE);
  GtkAdjustment *scroll =
      gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (fd_ui_find_type (page, GTK_TYPE_COLUMN_VIEW)));
  fd_ui_wait_until (gtk_adjustment_get_upper (scroll) > 1000);
  gtk_adjustment_set_value (scroll, 600);
  fd_ui_open_text (ui, g_string_append (many, "main;fresh 99\n")->str, NULL);
  fd_ui_wait_until (shows (page, "62 functions"));
  fd_ui_wait_until (gtk_adjustment_get_value (scroll) == 0);

  /* Nor does the key of a page that these traces lack close the one that is open. */
  fd_ui_xdotool ("key alt+5");
  fd_ui_await_text ("This trace has no source lines");
  g_assert_true (gtk_widget_get_mapped (page));
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/window/functions/sort-and-filter", test_sort_and_filter);
  g_test_add_func ("/window/functions/endless-filter", test_endless_filter);
  g_test_add_func ("/window/functions/long-name", test_long_name);
  g_test_add_func ("/window/functions/comparison", test_comparison);
  g_test_add_func ("/window/functions/selection-goes-both-ways", test_selection_goes_both_ways);
  g_test_add_func ("/window/functions/opens-at-the-selection", test_opens_at_the_selection);
  g_test_add_func ("/window/functions/calls-ignore-transforms", test_calls_ignore_transforms);
  g_test_add_func ("/window/pane/folds-and-is-saved", test_pane_folds_and_is_saved);
  g_test_add_func ("/window/pane/has-room-in-a-small-window", test_pane_has_room_in_a_small_window);
  g_test_add_func ("/window/source/find-edit-and-copy", test_source);
  g_test_add_func ("/window/source/editor-follows-edits", test_editor_follows_edits);
  g_test_add_func ("/window/source/scrolls-to-hottest-line", test_source_scrolls_to_hottest_line);
  g_test_add_func ("/window/other-traces-start-at-the-top", test_other_traces_start_at_the_top);
  return g_test_run ();
}
