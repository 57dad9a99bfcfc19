/* Visits every view, pane, menu, dialog, empty state and error, with the window as large as the screen. Each
 * must fit. If $FLAMEDIFF_SCREENSHOTS names a folder, a picture of each is put there. */

#include "support/fd-test-findings.h"
#include "support/fd-test-library.h"
#include "support/fd-test-record.h"
#include "ui/fd-settings.h"
#include "ui/graph/fd-canvas.h"
#include "ui/library/fd-library-changes.h"
#include "ui/library/fd-sidebar.h"
#include "ui/session/fd-opening.h"
#include "ui/support/fd-ui-test.h"
#include "verdict/fd-verdict.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <libintl.h>

#define STACKS "main;parse 300\nmain;draw 700\n"
#define SOURCE(term)                                                                                         \
  "int\nmain (void)\n{\n  return sum (1000);\n}\n\nint\nsum (int n)\n{\n  int total = 0;\n\n"                \
  "  for (int i = 0; i < n; i++)\n    total += " term ";\n  return total;\n}\n"
#define CALL_GRAPH                                                                                           \
  "# callgrind format\nevents: Ir\nfl=%s\nfn=main\n4 5\ncfn=sum\ncalls=1 8\n4 %d\nfn=sum\n12 3000\n13 %d\n"

static GdkRectangle screen;

static void
assert_fits (GtkWidget *widget, const char *scene)
{
  GtkRequisition least;

  gtk_widget_get_preferred_size (widget, &least, NULL);

  int width = MAX (least.width, gtk_widget_get_width (widget));
  int height = gtk_widget_get_height (widget);
  if (width > screen.width || height > screen.height)
    g_test_fail_printf ("In “%s”, %s takes %d × %d", scene, G_OBJECT_TYPE_NAME (widget), width, height);
}

/* A menu that lacks room scrolls, which hides its last items. */
static void
assert_menu_is_whole (GtkWidget *menu, const char *scene)
{
  GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW (fd_ui_find_type (menu, GTK_TYPE_SCROLLED_WINDOW));
  GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment (scroller);

  if (gtk_adjustment_get_upper (scroll) > gtk_adjustment_get_page_size (scroll))
    g_test_fail_printf ("In “%s”, the menu is cut off", scene);
}

static void
take_picture (const char *folder, const char *scene)
{
  static guint count;
  g_autofree char *path = g_strdup_printf ("%s/%02u-%s.png", folder, ++count, scene);

  fd_ui_xdotool ("sleep 0.3");
  fd_ui_run ((const char *const[]){ "import", "-window", "root", path, NULL });
}

static void
see (FdUi *ui, const char *scene)
{
  const char *folder = g_getenv ("FLAMEDIFF_SCREENSHOTS");

  gtk_test_widget_wait_for_draw (ui->window);
  if (folder)
    take_picture (folder, scene);

  g_autoptr (GPtrArray) widgets = fd_ui_list_widgets (NULL);
  for (guint i = 0; i < widgets->len; i++)
    if (GTK_IS_NATIVE (g_ptr_array_index (widgets, i)))
      assert_fits (g_ptr_array_index (widgets, i), scene);
}

/* `text` is as it is in the sources. */
static GtkWidget *
await (const char *text)
{
  g_autoptr (GString) shown = g_string_new (dgettext (GETTEXT_PACKAGE, text));

  g_string_replace (shown, "_", "", 0);
  return fd_ui_await_text (shown->str);
}

static gboolean
is_shown_anywhere (const char *part)
{
  g_autofree char *all = fd_ui_read (NULL);

  return strstr (all, dgettext (GETTEXT_PACKAGE, part)) != NULL;
}

static void
see_after (FdUi *ui, const char *keys, const char *scene)
{
  fd_ui_xdotool ("key %s", keys);
  fd_ui_settle (ui);
  see (ui, scene);
}

static void
see_menu (FdUi *ui, const char *scene)
{
  fd_ui_wait_until (fd_ui_find_type (NULL, GTK_TYPE_POPOVER));
  see (ui, scene);
  assert_menu_is_whole (fd_ui_find_type (NULL, GTK_TYPE_POPOVER), scene);
  fd_ui_xdotool ("key Escape mousemove 0 0");
  fd_ui_wait_until (fd_ui_find_type (NULL, GTK_TYPE_POPOVER) == NULL);
  gtk_widget_activate_action (ui->window, "win.focus-graph", NULL);
}

static void
see_menu_of (FdUi *ui, const char *button, const char *scene)
{
  fd_ui_click (await (button));
  see_menu (ui, scene);
}

static void
await_dialog (FdUi *ui)
{
  fd_ui_wait_until (!gtk_window_is_active (GTK_WINDOW (ui->window)));
  fd_ui_xdotool ("sleep 0.2");
}

static void
see_dialog (FdUi *ui, const char *scene)
{
  await_dialog (ui);
  see (ui, scene);
  fd_ui_xdotool ("key Escape");
  fd_ui_wait_until (gtk_window_is_active (GTK_WINDOW (ui->window)));
}

static FdUi *
start (void)
{
  FdUi *ui = fd_ui_start_with_pane (NULL);

  g_settings_set_boolean (fd_settings (), "show-timeline", TRUE);
  gtk_window_maximize (GTK_WINDOW (ui->window));
  fd_ui_wait_until (gtk_window_is_maximized (GTK_WINDOW (ui->window)));
  fd_ui_xdotool ("sleep 0.2 mousemove 0 0");
  return ui;
}

static FdUi *
start_with_example (void)
{
  FdUi *ui = start ();

  fd_open_example (ui->session);
  fd_ui_settle (ui);

  /* The library may fold away only now, which moves the rest. */
  fd_ui_xdotool ("sleep 0.2");
  fd_ui_settle (ui);
  return ui;
}

static FdId
select_culprit (FdUi *ui)
{
  const FdAnalysis *analysis = fd_session_get_analysis (ui->session);
  FdId node = fd_locate_finding (analysis->tree, analysis->verdict,
                                 &g_array_index (analysis->verdict->findings, FdFinding, 0));

  fd_session_select (ui->session, node);
  return node;
}

static void
test_empty (void)
{
  g_autoptr (FdUi) ui = start ();

  see (ui, "welcome");
  see_menu_of (ui, "Main Menu", "main-menu");
  gtk_widget_activate_action (ui->window, "win.about", NULL);
  see_dialog (ui, "about");
  gtk_widget_activate_action (ui->window, "win.shortcuts", NULL);
  see_dialog (ui, "shortcuts");
}

static void
test_views (void)
{
  g_autoptr (FdUi) ui = start_with_example ();

  see (ui, "difference");
  fd_ui_xdotool ("key alt+0");
  fd_ui_point_at_node (ui, select_culprit (ui));
  fd_ui_xdotool ("sleep 0.9");
  see (ui, "tooltip");
  fd_ui_xdotool ("mousemove 0 0");
  see_after (ui, "1", "before");
  see_after (ui, "3", "side-by-side");
  see_after (ui, "4 t", "chart");
  see_after (ui, "t b r s", "transforms");
  see_after (ui, "p parenleft Return", "bad-pattern");
  see_after (ui, "Escape ctrl+f r e Return", "search");
  see_after (ui, "parenleft Return", "bad-search");
  fd_ui_click (await ("Show Threads"));
  fd_ui_xdotool ("mousemove 0 0");
  see (ui, "threads");
  fd_session_set_flag (ui->session, "from", "150ms");
  see_after (ui, "alt+2", "range");
}

static void
test_menus (void)
{
  g_autoptr (FdUi) ui = start_with_example ();

  see_menu_of (ui, "gallery-1.1", "side-menu");
  see_menu_of (ui, "Time range and threads", "range-menu");
  see_menu_of (ui, "Add a Transform", "transform-menu");
  see_menu_of (ui, "Display", "display-menu");
  fd_ui_click_text (g_dpgettext2 (GETTEXT_PACKAGE, "verb", "Share"));
  see_menu (ui, "share-menu");
  select_culprit (ui);
  fd_ui_xdotool ("key shift+F10");
  see_menu (ui, "frame-menu");
}

static void
test_panes (void)
{
  g_autoptr (FdUi) ui = start_with_example ();

  see_after (ui, "alt+3", "callers-empty");
  select_culprit (ui);
  see_after (ui, "alt+1", "changes");
  see_after (ui, "alt+2", "functions");
  see_after (ui, "alt+6", "call-tree");
  see_after (ui, "alt+3", "callers");
  see_after (ui, "alt+4", "call-graph");
}

static void
test_source (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *source = fd_test_write ("sum.c", SOURCE ("i % 7"), -1);
  g_autofree char *old = fd_test_write ("old/sum.c", SOURCE ("i"), -1);
  g_autofree char *before = g_strdup_printf (CALL_GRAPH, old, 7000, 4000);
  g_autofree char *after = g_strdup_printf (CALL_GRAPH, source, 12000, 9000);

  fd_ui_open_text (ui, before, after);
  fd_ui_xdotool ("key alt+1");
  await ("What Was Edited");
  see (ui, "edits");
  see_after (ui, "alt+5", "source-empty");
  select_culprit (ui);
  await ("Line");
  see (ui, "source");
  g_assert_no_errno (g_unlink (old));
  see_after (ui, "1", "source-missing");
}

static void
test_library (void)
{
  g_autoptr (FdUi) ui = start_with_example ();
  g_autofree char *trace = fd_test_write ("build/outputs/Startup-stackSampling.trace", STACKS, -1);
  g_autofree char *build = fd_test_scratch ("build");

  fd_ui_xdotool ("key ctrl+s ctrl+l");
  await ("Comparisons");
  see (ui, "library");
  fd_ui_xdotool ("key Down Down Menu");
  see_menu (ui, "library-menu");
  fd_ui_xdotool ("key ctrl+l Down Delete");
  await ("_Undo");
  see (ui, "undo");
  fd_ui_xdotool ("key ctrl+l q q");
  await ("No Matches");
  see (ui, "library-no-matches");
  fd_ui_xdotool ("key Escape Escape");

  gtk_widget_activate_action (ui->window, "library.save-side", "u", FD_AFTER);
  await_dialog (ui);
  fd_ui_type ("gallery-1.0");
  see_dialog (ui, "name-taken");
  g_settings_set_value (fd_settings (), "search-folder", g_variant_new_bytestring (build));
  fd_ui_xdotool ("key ctrl+b");
  await ("Startup-stackSampling.trace");
  see_dialog (ui, "build-folder");
}

/* On this small screen, the first click after the list of profilers has closed is lost. */
static void
press (const char *label)
{
  gtk_widget_activate (gtk_widget_get_ancestor (await (label), GTK_TYPE_BUTTON));
}

static void
test_recording (void)
{
  g_autoptr (FdUi) ui = start ();

  fd_ui_xdotool ("key ctrl+r");
  await_dialog (ui);
  see (ui, "record");
  fd_ui_xdotool ("key Return");
  fd_ui_wait_until (is_shown_anywhere ("no command has been typed"));
  see (ui, "record-refused");
  fd_ui_type ("sh -c 'echo Working; sleep 60'");
  fd_ui_click (await ("_Profiler"));
  fd_ui_click (await ("Call Recorder"));
  fd_ui_wait_until (fd_ui_find_type (NULL, GTK_TYPE_POPOVER) == NULL);
  gtk_widget_activate_default (await ("_Profiler"));
  await ("_Stop");
  see (ui, "record-running");
  press ("_Stop");
  await ("Recording Stopped");
  see (ui, "record-stopped");
  g_setenv ("FLAMEDIFF_RECORDERDIR", "/nowhere", TRUE);
  press ("_Record Again");
  await ("Recording Failed");
  see_dialog (ui, "record-failed");
}

static void
test_rounds (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *program = fd_test_recorded_program ("planted-before");
  g_autofree char *command = g_strconcat (program, " 100000", NULL);

  fd_ui_xdotool ("key ctrl+r");
  await_dialog (ui);
  fd_ui_type (command);
  fd_ui_click (await ("_Compare With"));
  fd_ui_click (await ("A Second Command"));
  fd_ui_wait_until (fd_ui_find_type (NULL, GTK_TYPE_POPOVER) == NULL);
  fd_ui_xdotool ("key Tab");
  fd_ui_type (command);
  see (ui, "record-two");
  fd_ui_click (await ("_Profiler"));
  fd_ui_click (await ("Call Recorder"));
  fd_ui_wait_until (fd_ui_find_type (NULL, GTK_TYPE_POPOVER) == NULL);
  gtk_widget_activate_default (await ("_Profiler"));
  fd_ui_wait_until (fd_session_get_trace (ui->session, FD_AFTER) &&
                    fd_session_get_trace (ui->session, FD_AFTER)->runs->len >= 8);
  press ("_Stop");
  await ("Recording Stopped");
  see_dialog (ui, "record-rounds");
}

static void
test_history (void)
{
  g_autoptr (FdUi) ui = start ();

  for (guint i = 0; i < 8; i++) {
    g_autofree char *commit = g_strdup_printf ("%07u", 1234567 + 1000003 * i);
    g_autofree char *stacks =
        g_strdup_printf (FD_STEADY_STACKS "main;lex %u\n", (i < 4 ? 500 : 1100) + i % 3);

    fd_test_put ("run", stacks, 1700000000 + i);
    fd_must_run ("save", "run", "--benchmark=ledger", "--commit", commit);
  }
  fd_ui_xdotool ("key ctrl+l");
  fd_ui_wait_until (is_shown_anywhere ("|8 "));
  see (ui, "benchmarks");
  fd_ui_xdotool ("key Return");
  await ("_Bisect…");
  fd_ui_settle (ui);
  see (ui, "history");
  g_assert_true (screen.width > 800 || fd_ui_find_type (NULL, FD_TYPE_SIDEBAR) == NULL);
  see_menu_of (ui, "Export", "history-menu");
  fd_ui_click (await ("_Bisect…"));
  see_dialog (ui, "bisect");
  gtk_widget_activate_action (ui->window, "win.focus-graph", NULL);
  see_after (ui, "Home", "history-point");
}

static void
see_drop_zones (FdUi *ui)
{
  GtkWidget *overlay =
      gtk_widget_get_ancestor (fd_ui_find_type (ui->window, FD_TYPE_CANVAS), GTK_TYPE_OVERLAY);
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (overlay);
  g_autoptr (GObject) target = g_list_model_get_item (controllers, 0);
  GdkDragAction action = 0;

  g_signal_emit_by_name (target, "drag-enter", NULL, 10.0, 10.0, &action);
  see (ui, "drop-zones");
  g_signal_emit_by_name (target, "drag-leave", NULL);
}

static void
see_progress (FdUi *ui)
{
  g_autofree char *path = fd_test_scratch ("pipe");

  g_assert_no_errno (mkfifo (path, 0600));

  int pipe = g_open (path, O_RDWR | O_CLOEXEC, 0);
  fd_open_traces (ui->session, path, NULL);
  await ("Reading…");
  see (ui, "progress");
  g_assert_cmpint (dprintf (pipe, STACKS), >, 0);
  g_close (pipe, NULL);
  await ("Saved to the library, since a pipe cannot be read again");
  see (ui, "pipe-saved");
}

static void
test_opening (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *letter = fd_test_write ("letter.txt", "Dear reader,\nthis is no trace.\n", -1);
  g_autofree char *folded = fd_test_write ("mixed/stacks.folded", STACKS "a line with no count\n", -1);
  g_autofree char *script =
      fd_test_write ("mixed/perf.txt", "app 7 1.5: 1000 cpu-clock:\n\t10 main (/bin/app)\n\n", -1);
  g_autofree char *folder = g_path_get_dirname (script);

  fd_ui_open (ui, letter, NULL);
  see (ui, "error");
  fd_ui_open (ui, folder, NULL);
  see_dialog (ui, "choose-traces");
  fd_save_files (fd_ui_find_type (ui->window, FD_TYPE_SIDEBAR), (const char *const[]){ folder, NULL });
  see_dialog (ui, "choose-traces-to-save");
  fd_ui_open (ui, folded, NULL);
  g_free (fd_test_write ("mixed/stacks.folded", STACKS, -1));
  await ("Compare _Versions");
  see (ui, "warning-and-new-version");
  see_menu_of (ui, "Display", "display-menu-of-a-trace");
  see_drop_zones (ui);
  see_progress (ui);
  fd_ui_xdotool ("key ctrl+t");
  fd_ui_click (await ("Open _Example"));
  fd_ui_xdotool ("sleep 0.3 mousemove 0 0");
  see (ui, "tabs");
}

static void
test_real_traces (void)
{
  static const char *const pairs[][3] = {
    { "android",
      "corpus/microbenchmark/before/ListBenchmark_sortAndLayout-stackSampling-2026-01-15-10-00-00.trace",
      "corpus/microbenchmark/after/ListBenchmark_sortAndLayout-stackSampling-2026-01-15-10-05-00.trace" },
    { "callgrind", "corpus/callgrind/callgrind.out.dot-before", "corpus/callgrind/callgrind.out.dot-after" },
    { "go", "corpus/pprof/go-before.cpu.pb.gz", "corpus/pprof/go-after.cpu.pb.gz" },
  };
  g_autoptr (FdUi) ui = start ();

  for (gsize i = 0; i < G_N_ELEMENTS (pairs) && !g_test_failed (); i++) {
    g_autofree char *before = fd_test_shared (pairs[i][1]);
    g_autofree char *after = fd_test_shared (pairs[i][2]);

    if (before && after) {
      fd_ui_open (ui, before, after);
      see_after (ui, "alt+0 alt+1", pairs[i][0]);
    }
  }
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);

  g_autofree char *translations = g_test_build_filename (G_TEST_BUILT, "..", "po", NULL);
  bindtextdomain (GETTEXT_PACKAGE, translations);
  textdomain (GETTEXT_PACKAGE);

  g_autoptr (GdkMonitor) monitor =
      g_list_model_get_item (gdk_display_get_monitors (gdk_display_get_default ()), 0);
  gdk_monitor_get_geometry (monitor, &screen);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/window/scenes/empty", test_empty);
  g_test_add_func ("/window/scenes/views", test_views);
  g_test_add_func ("/window/scenes/menus", test_menus);
  g_test_add_func ("/window/scenes/panes", test_panes);
  g_test_add_func ("/window/scenes/source", test_source);
  g_test_add_func ("/window/scenes/library", test_library);
  g_test_add_func ("/window/scenes/recording", test_recording);
  g_test_add_func ("/window/scenes/rounds", test_rounds);
  g_test_add_func ("/window/scenes/history", test_history);
  g_test_add_func ("/window/scenes/opening", test_opening);
  g_test_add_func ("/window/scenes/real-traces", test_real_traces);
  return g_test_run ();
}
