#include "library/fd-library-entry.h"
#include "support/fd-test-leaks.h"
#include "support/fd-test-library.h"
#include "ui/library/fd-build-search.h"
#include "ui/library/fd-entry-list.h"
#include "ui/library/fd-entry-words.h"
#include "ui/library/fd-library-changes.h"
#include "ui/library/fd-library-watcher.h"
#include "ui/library/fd-name-dialog.h"
#include "ui/library/fd-sidebar.h"
#include "ui/library/fd-trace-picker.h"
#include "ui/support/fd-ui-test.h"

#include <fcntl.h>
#include <sys/stat.h>

#define OLD "main;parse;lex 200\nmain;draw 300\n"
#define NEW "main;parse;lex 900\nmain;draw 300\n"
#define BENCHMARK(name) name "-stackSampling-2026-01-15-10-00-00.trace"
#define TIMED_TRACE "app/out/List_sort-stackSampling-2026-01-15-10-%02d-00.trace"

/* With room for the library beside the graph and the inspector. */
static FdUi *
start (void)
{
  FdUi *ui = fd_ui_start ();

  fd_ui_resize (ui, 1560, 800);
  return ui;
}

static GtkWidget *
sidebar_of (FdUi *ui)
{
  return fd_ui_find_type (ui->window, FD_TYPE_SIDEBAR);
}

static GtkWidget *
await_row (FdUi *ui, const char *title)
{
  GtkWidget *label = NULL;

  for (gint64 deadline = g_get_monotonic_time () + FD_UI_PATIENCE;
       !(label = fd_ui_find_text (sidebar_of (ui), title));)
    fd_ui_spin (deadline, title);
  return label;
}

/* `names` is those of the open traces, as in "old|new". */
static gboolean
shows (FdUi *ui, const char *names)
{
  const FdTrace *before = fd_session_get_trace (ui->session, FD_BEFORE);
  const FdTrace *after = fd_session_get_trace (ui->session, FD_AFTER);
  g_autofree char *shown = g_strjoin ("|", before ? before->name : NULL, after ? after->name : NULL, NULL);

  g_assert_no_error (fd_session_get_error (ui->session));
  return !fd_session_is_busy (ui->session) && g_str_equal (shown, names);
}

static gboolean
is_saved (FdStoredKind kind, const char *name)
{
  g_autofree char *path = fd_library_find (kind, name);

  return path != NULL;
}

static GtkWidget *
await_dialog (GType type)
{
  GtkWidget *dialog = NULL;

  fd_ui_wait_until ((dialog = fd_ui_find_type (NULL, type)) && gtk_window_is_active (GTK_WINDOW (dialog)));
  return dialog;
}

static void
answer (FdUi *ui, const char *text, const char *keys)
{
  await_dialog (FD_TYPE_NAME_DIALOG);
  fd_ui_type (text);
  fd_ui_xdotool ("key %s", keys);
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_NAME_DIALOG) == NULL &&
                    gtk_window_is_active (GTK_WINDOW (ui->window)));
}

static void
choose_from_menu (FdUi *ui, const char *title, const char *item)
{
  fd_ui_point_at (await_row (ui, title), 0.5, 0.5);
  fd_ui_xdotool ("click 3");
  fd_ui_click_text (item);
}

/* The commands save them while the window is open. */
static FdUi *
start_with_traces (void)
{
  FdUi *ui = start ();

  fd_ui_await_text ("Nothing Saved Yet");
  fd_test_save ("old", OLD);
  fd_test_save ("new", NEW);
  await_row (ui, "new");
  return ui;
}

static void
test_lists_and_filters (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();
  g_autofree char *folder = fd_library_get_kind_folder (FD_STORED_TRACE);
  g_autofree char *damaged = g_build_filename (folder, "<b>&damaged.flametrace", NULL);

  g_assert_true (g_file_set_contents (damaged, "PK", -1, NULL));
  await_row (ui, "<b>&damaged");

  g_autofree char *all = fd_ui_read (fd_ui_find_type (ui->window, FD_TYPE_ENTRY_LIST));
  g_assert_true (g_regex_match_simple ("^Traces\\|.*new\\|1 run · .*old\\|1 run · 500 ", all, 0, 0));
  fd_assert_contains (all, "Cannot be read");

  fd_ui_xdotool ("key ctrl+l");
  fd_ui_type ("FOLDED ne");
  g_assert_null (fd_ui_find_text (sidebar_of (ui), "<b>&damaged"));
  fd_ui_type (" x");
  fd_ui_await_text ("No Matches");
  fd_ui_xdotool ("key Escape");
  await_row (ui, "old");
  fd_ui_type ("new");
  await_row (ui, "Traces");
  fd_ui_xdotool ("key Return");
  fd_ui_wait_until (shows (ui, "new"));
}

static void
test_newest_is_in_sight (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autoptr (FdTrace) trace = fd_test_read (OLD);

  for (int i = 0; i < 20; i++)
    g_free (fd_library_save_trace (trace, "run", FD_SAVE_NUMBER, NULL, NULL));
  await_row (ui, "run_019");
  fd_ui_open_text (ui, OLD, NEW);
  fd_ui_xdotool ("key ctrl+s");
  await_row (ui, "before → after");
  fd_ui_settle (ui);

  GtkScrollable *list = GTK_SCROLLABLE (fd_ui_find_type (sidebar_of (ui), GTK_TYPE_LIST_VIEW));
  g_assert_cmpfloat (gtk_adjustment_get_value (gtk_scrollable_get_vadjustment (list)), ==, 0);
}

static gboolean
holds_just (GListModel *items, const GPtrArray *entries)
{
  for (guint i = 0; i < entries->len; i++) {
    const FdLibraryItem *item = fd_library_item_at (items, i);

    if (item == NULL || !g_str_equal (item->entry->name, ((FdLibraryEntry *) entries->pdata[i])->name))
      return FALSE;
  }
  return g_list_model_get_n_items (items) == entries->len;
}

/* Seeded additions and removals, many at a time, each of which the list has to merge in. */
static void
test_follows_any_change (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autoptr (FdLibraryWatcher) watcher = g_object_new (FD_TYPE_LIBRARY_WATCHER, NULL);
  g_autoptr (FdTrace) trace = fd_test_read (OLD);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int round = 0; round < 4; round++) {
    for (int i = 0; i < 30; i++) {
      g_autofree char *name = g_strdup_printf ("%d", g_rand_int_range (rand, 0, 60));

      trace->provenance.date = g_rand_int_range (rand, 1, 40);
      if (!fd_library_remove (FD_STORED_TRACE, name, NULL))
        g_free (fd_library_save_trace (trace, name, FD_SAVE_KEEP_DATE, NULL, NULL));
    }

    g_autoptr (GPtrArray) entries = fd_library_list (FD_STORED_TRACE, NULL);
    g_assert_cmpuint (entries->len, >, 10);
    fd_ui_wait_until (holds_just (fd_library_watcher_get_items (watcher), entries));
  }
}

static void
test_setup_stays_and_undo_returns (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();

  fd_ui_open_text (ui, OLD, NEW);
  fd_session_set_flag (ui->session, "hide", "draw");
  fd_ui_point_at_frame (ui, "main;parse");
  fd_ui_xdotool ("click 1 key Return ctrl+f l e x Return");
  choose_from_menu (ui, "old", "Use as After");
  fd_ui_wait_until (shows (ui, "before|old"));

  const FdGraph *graph = fd_session_get_graph (ui->session);
  g_assert_cmpuint (graph->analysis->query->transforms->len, ==, 1);
  g_assert_cmpuint (graph->zoom.frame, ==, fd_test_node (graph->analysis, "main;parse"));
  g_assert_cmpstr (graph->search->pattern, ==, "lex");

  fd_ui_xdotool ("key 3 ctrl+z");
  g_assert_cmpint (fd_session_get_graph (ui->session)->view, ==, FD_VIEW_DIFF);
  fd_ui_xdotool ("key ctrl+z");
  fd_ui_wait_until (shows (ui, "before|after"));
  fd_ui_xdotool ("key ctrl+z");
  g_assert_null (fd_session_get_view (ui->session)->search);
  fd_ui_xdotool ("key ctrl+shift+z ctrl+shift+z");
  fd_ui_wait_until (shows (ui, "before|old"));
}

static void
test_undo_passes_over_rounds (void)
{
  g_autoptr (FdUi) ui = start ();

  fd_ui_open_text (ui, OLD, NEW);
  for (int round = 0; round < 5; round++) {
    g_autoptr (FdTrace) so_far = fd_test_read (OLD);

    fd_session_preview (ui->session, so_far, NULL);
    fd_ui_settle (ui);
  }
  fd_ui_open_text (ui, NEW, NULL);
  fd_ui_xdotool ("key ctrl+z");
  fd_ui_wait_until (shows (ui, "before|after"));
}

static void
test_setup_gives_way (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();

  fd_ui_open_text (ui, "app 7 1.5: 1000 cpu-clock:\n\t10 work (/bin/app)\n\t20 main (/bin/app)\n\n", NULL);
  fd_session_set_flag (ui->session, "hide", "main");
  fd_session_set_flag (ui->session, "thread", "app");
  fd_ui_settle (ui);
  fd_ui_click (await_row (ui, "new"));
  fd_ui_wait_until (shows (ui, "new"));
  g_assert_cmpuint (fd_session_get_query (ui->session)->transforms->len, ==, 1);
}

static void
test_selects_and_drags (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();

  fd_ui_click (await_row (ui, "new"));
  fd_ui_wait_until (shows (ui, "new"));
  fd_ui_point_at (await_row (ui, "old"), 0.5, 0.5);
  fd_ui_xdotool ("keydown ctrl click 1 keyup ctrl");
  fd_ui_wait_until (shows (ui, "old|new"));

  fd_test_save ("third", OLD);
  fd_ui_point_at (await_row (ui, "third"), 0.3, 0.5);

  /* Under GTK 4.8, an object of a drag within one process outlives it. We hold none past the drop. */
  fd_test_excuse_leaks (TRUE);
  fd_ui_xdotool ("mousedown 1 sleep 0.2 mousemove_relative 20 0 sleep 0.2 mousemove_relative 20 0");
  fd_ui_point_at (ui->window, 0.9, 0.5);
  fd_ui_xdotool ("sleep 0.2 mousemove_relative 0 1");
  fd_ui_await_text ("Several files are runs of this side");
  fd_ui_xdotool ("mousemove_relative 0 1 sleep 0.3 mouseup 1");
  fd_ui_wait_until (shows (ui, "old|third"));
  fd_test_excuse_leaks (FALSE);

  choose_from_menu (ui, "new", "Use as Before");
  fd_ui_wait_until (shows (ui, "new|third"));
}

static void
test_saves (void)
{
  g_autoptr (FdUi) ui = start ();

  fd_ui_open_text (ui, OLD, NULL);
  fd_ui_xdotool ("key ctrl+s");
  await_dialog (FD_TYPE_NAME_DIALOG);
  fd_ui_xdotool ("key ctrl+a");
  answer (ui, "main", "Return");
  fd_ui_wait_until (shows (ui, "main"));
  fd_assert_shows ("main", "main;draw 300\nmain;parse;lex 200\n");
  await_row (ui, "main");
  fd_ui_xdotool ("key ctrl+s");
  fd_ui_await_text ("“main” is already in the library");

  fd_ui_open_text (ui, NEW, NULL);
  fd_ui_xdotool ("key ctrl+s");
  answer (ui, "main", "alt+a");
  fd_ui_await_text ("Added 1 run to “main”");
  fd_assert_shows ("main", "main;draw 300\nmain;parse;lex 550\n");

  fd_ui_xdotool ("key ctrl+s");
  answer (ui, "main", "alt+r");
  fd_ui_wait_until (shows (ui, "main"));
  fd_assert_shows ("main", "main;draw 300\nmain;parse;lex 900\n");
}

static void
test_saves_what_is_dropped (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *first = fd_test_scratch ("first");
  g_autofree char *second = fd_test_scratch ("second");

  fd_test_put ("first", OLD, 1000);
  fd_test_put ("second", NEW, 2000);
  fd_ui_drop (sidebar_of (ui), 0.5, (const char *const[]){ second, first, NULL });
  await_row (ui, "second");
  fd_assert_listed ("traces", "second|first");

  choose_from_menu (ui, "first", "Add Runs…");
  fd_ui_choose_file (second);
  fd_ui_await_text ("Added 1 run to “first”");
  g_assert_no_errno (unlink (first));
  fd_assert_shows ("first", "main;draw 300\nmain;parse;lex 550\n");
}

/* Returns the folder. */
static char *
put_two_benchmarks (void)
{
  g_free (fd_test_write ("module/out/" BENCHMARK ("Json_parse"), OLD, -1));
  g_free (fd_test_write ("module/out/" BENCHMARK ("List_sort"), NEW, -1));
  return fd_test_scratch ("module");
}

static void
test_asks_which_benchmarks_to_save (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *folder = put_two_benchmarks ();

  fd_ui_drop (sidebar_of (ui), 0.5, (const char *const[]){ folder, NULL });
  g_assert_false (gtk_widget_get_state_flags (sidebar_of (ui)) & GTK_STATE_FLAG_DROP_ACTIVE);
  fd_ui_click_text (BENCHMARK ("List_sort"));
  fd_ui_click_text ("Save");
  await_row (ui, BENCHMARK ("List_sort"));
  fd_assert_listed ("traces", BENCHMARK ("List_sort"));
  g_assert_true (shows (ui, ""));
}

static void
test_saves_each_family (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *folder = fd_test_scratch ("runs");

  fd_test_put ("runs/base-1.folded", OLD, 0);
  fd_test_put ("runs/base-2.folded", NEW, 0);
  fd_test_put ("runs/current-1.folded", NEW, 0);
  fd_test_put ("runs/current-2.folded", "main 1\n", 0);
  fd_ui_drop (sidebar_of (ui), 0.5, (const char *const[]){ folder, NULL });
  fd_ui_await_text ("Saved 2 traces to the library");
  fd_assert_listed ("traces", "current|base");
  fd_assert_shows ("base", "main;draw 300\nmain;parse;lex 550\n");
}

static void
test_side_takes_the_open_benchmark (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *folder = put_two_benchmarks ();
  g_autofree char *earlier = fd_test_write (BENCHMARK ("List_sort"), OLD, -1);

  fd_ui_open (ui, earlier, NULL);
  fd_ui_drop (ui->window, 0.9, (const char *const[]){ folder, NULL });
  fd_ui_wait_until (shows (ui, BENCHMARK ("List_sort") "|" BENCHMARK ("List_sort")));
}

static void
test_edits_by_keyboard (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();

  fd_ui_xdotool ("key ctrl+l Down Down F2");
  answer (ui, "fix/1.0", "Return");
  await_row (ui, "fix/1.0");
  fd_ui_xdotool ("key Menu");
  fd_ui_await_text ("Show in Files");
  fd_ui_xdotool ("key n");
  answer (ui, "On battery", "ctrl+Return");
  await_row (ui, "On battery");

  fd_ui_xdotool ("key shift+Up");
  fd_ui_wait_until (shows (ui, "fix/1.0|new"));
  fd_ui_xdotool ("key Delete");
  fd_ui_await_text ("Removed 2 items");
  fd_ui_await_text ("Nothing Saved Yet");
  fd_ui_xdotool ("key ctrl+z");
  await_row (ui, "On battery");
  await_row (ui, "new");

  choose_from_menu (ui, "new", "Remove");
  fd_ui_wait_until (!is_saved (FD_STORED_TRACE, "new"));
  fd_ui_click_text ("Undo");
  fd_ui_await_text ("Restored “new”");
  fd_assert_listed ("traces", "new|fix/1.0");

  await_row (ui, "new");
  fd_ui_xdotool ("key ctrl+l Down Delete");
  fd_ui_wait_until (fd_ui_find_text (sidebar_of (ui), "new") == NULL);
  fd_ui_xdotool ("key p");
  fd_ui_await_text ("Traces that you open are now compared with “fix/1.0”");
  fd_ui_xdotool ("key ctrl+z");
  fd_ui_await_text ("Traces now open on their own");

  fd_ui_xdotool ("key Tab");
  g_assert_false (gtk_widget_is_ancestor (gtk_root_get_focus (GTK_ROOT (ui->window)), sidebar_of (ui)));
}

static void
test_baseline (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();

  choose_from_menu (ui, "new", "Pin as Baseline");
  await_row (ui, "Baseline: traces that you open are compared with this one");
  fd_ui_open_text (ui, OLD, NULL);
  g_assert_true (shows (ui, "new|before"));
  fd_ui_open_text (ui, OLD, NEW);
  g_assert_true (shows (ui, "before|after"));
  fd_ui_click (await_row (ui, "new"));
  fd_ui_wait_until (shows (ui, "new"));

  g_autofree char *pinned = fd_library_find (FD_STORED_TRACE, "new");
  g_assert_no_errno (truncate (pinned, 10));
  fd_ui_open (ui, "old", NULL);
  fd_assert_contains (fd_session_get_error (ui->session)->message, "pinned baseline");
  fd_ui_xdotool ("key ctrl+l");
  fd_ui_type ("new");
  fd_ui_xdotool ("key Down p");
  fd_ui_await_text ("Traces now open on their own");
  fd_ui_open_text (ui, OLD, NULL);
  g_assert_true (shows (ui, "before"));
}

static gboolean
is_left_in (const char *name, FdView view)
{
  g_autoptr (FdRequest) request = fd_request_new ();

  fd_request_add_path (request, FD_BEFORE, name);

  g_autoptr (FdDocument) document = fd_document_open (request, NULL, NULL);
  return document->view->view == view;
}

static void
test_comparison_reopens_as_left (void)
{
  g_autoptr (FdUi) ui = start ();

  fd_ui_open_text (ui, OLD, NEW);
  fd_ui_xdotool ("key --delay 0 ctrl+s ctrl+s");
  await_row (ui, "before → after");
  fd_assert_listed ("comparisons", "diff_before_after");
  fd_must_run ("rename", "diff_before_after", "lexer");
  fd_ui_point_at_frame (ui, "main;parse");
  fd_ui_xdotool ("click 1 key Return 3");
  fd_session_set_flag (ui->session, "hide", "draw");
  fd_ui_settle (ui);
  fd_ui_click (await_row (ui, "after"));
  fd_ui_wait_until (shows (ui, "after") && is_left_in ("lexer", FD_VIEW_SIDE_BY_SIDE));

  fd_ui_click (await_row (ui, "lexer"));
  fd_ui_wait_until (shows (ui, "before|after"));

  const FdGraph *graph = fd_session_get_graph (ui->session);
  g_autofree char *folded = fd_test_fold (graph->analysis, FD_AFTER);
  g_assert_cmpuint (graph->zoom.frame, ==, fd_test_node (graph->analysis, "main;parse"));
  g_assert_cmpstr (folded, ==, "main 300\nmain;parse;lex 900\n");

  fd_ui_xdotool ("key 1");
  g_clear_pointer (&ui, fd_ui_stop);
  fd_ui_wait_until (is_left_in ("lexer", FD_VIEW_BEFORE));
}

/* The second save comes before the sidebar has listed the first. */
static void
test_saves_comparison_once (void)
{
  g_autoptr (FdUi) ui = start ();

  fd_ui_open_text (ui, OLD, NEW);
  gtk_widget_activate_action (ui->window, "library.save", NULL);
  fd_ui_await_text ("Saved “before → after” to the library");
  gtk_widget_activate_action (ui->window, "library.save", NULL);
  fd_ui_await_text ("“before → after” is already in the library");
  fd_assert_listed ("comparisons", "diff_before_after");

  fd_must_run ("remove", "diff_before_after");
  gtk_widget_activate_action (ui->window, "library.save", NULL);
  fd_ui_await_text ("Saved “before → after” to the library");
  fd_assert_listed ("comparisons", "diff_before_after");
}

static void
test_exports_comparison (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *path = fd_test_scratch ("shared");

  fd_ui_open_text (ui, OLD, NEW);
  fd_ui_xdotool ("key ctrl+shift+e");
  fd_ui_choose_file (path);
  fd_ui_await_text ("Exported “shared.flamediff”");
  fd_assert_listed ("traces", "");
  fd_must_run ("diff", "shared.flamediff", "-o", "both.folded");
  fd_assert_file_holds ("both.folded", "main;draw 300 300\nmain;parse;lex 200 900\n");
}

static char *
put_benchmark (int minute, const char *content, int median)
{
  g_autofree char *name = g_strdup_printf (TIMED_TRACE, minute);
  g_autofree char *results = g_strdup_printf (
      "{\"benchmarks\": [{\"metrics\": {\"timeNs\": {\"minimum\": 100, \"median\": %d, \"maximum\": 900}},"
      " \"profilerOutputs\": [{\"filename\": \"%s\"}]}]}",
      median, fd_path_tail (name));

  fd_test_put ("app/out/results.json", results, 0);
  return fd_test_write (name, content, -1);
}

static void
test_searches_build_folder (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *folder = fd_test_scratch ("app");
  g_autofree char *older = put_benchmark (0, OLD, 200);

  fd_ui_xdotool ("key ctrl+b");
  fd_ui_choose_file (folder);
  await_dialog (FD_TYPE_BUILD_SEARCH);
  fd_ui_await_text (fd_path_tail (older));
  fd_ui_xdotool ("key Return");
  answer (ui, "old", "Return");
  fd_ui_wait_until (shows (ui, "old"));

  g_autofree char *newer = put_benchmark (5, NEW, 300);
  fd_ui_xdotool ("key ctrl+b");
  await_dialog (FD_TYPE_BUILD_SEARCH);
  fd_ui_await_text (fd_path_tail (newer));
  fd_ui_xdotool ("key Return");
  answer (ui, "new", "Return");
  await_row (ui, "new");
  fd_ui_xdotool ("key ctrl+l Down shift+Down");
  fd_ui_wait_until (shows (ui, "old|new"));
  fd_ui_await_text ("Time per iteration: 200 ns (100 ns to 900 ns) → 300 ns (100 ns to 900 ns), +50%");
}

static double
total_of (FdUi *ui, FdSide side)
{
  g_assert_no_error (fd_session_get_error (ui->session));
  return fd_analysis_raw (fd_session_get_analysis (ui->session), side, FD_TOTAL, FD_ROOT);
}

static void
test_offers_rewritten_file (void)
{
  g_autoptr (FdUi) ui = start ();

  fd_ui_open_text (ui, OLD, NULL);
  fd_test_put ("before", NEW, 0);
  fd_ui_click_text ("Compare Versions");
  fd_ui_wait_until (shows (ui, "before (earlier)|before"));
  g_assert_cmpfloat (total_of (ui, FD_AFTER), ==, 1200);
  g_assert_null (fd_ui_find_text (NULL, "Compare Versions"));

  fd_test_put ("before", "main 7\n", 0);
  fd_ui_await_text ("Update After");
  fd_ui_xdotool ("key alt+u");
  fd_ui_wait_until (total_of (ui, FD_AFTER) == 7);
  g_assert_cmpfloat (total_of (ui, FD_BEFORE), ==, 500);
}

/* Gradle deletes the folder, and the next trace has another time in its name. */
static void
test_offers_next_benchmark_run (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *older = put_benchmark (0, OLD, 200);

  fd_ui_open (ui, older, NULL);

  g_autoptr (FdRun) clean = fd_run ("rm", "-r", "app");
  g_autofree char *newer = put_benchmark (5, NEW, 300);
  fd_ui_click_text ("Compare Versions");
  fd_ui_wait_until (fd_session_get_trace (ui->session, FD_AFTER));
  g_assert_cmpstr (fd_session_get_trace (ui->session, FD_AFTER)->provenance.origin, ==, newer);
}

static void
test_folds_away (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();

  fd_ui_xdotool ("key F9");
  fd_ui_wait_until (sidebar_of (ui) == NULL);
  fd_ui_xdotool ("key F9");
  fd_ui_wait_until (sidebar_of (ui));

  fd_ui_open_text (ui, OLD, NEW);
  fd_ui_resize (ui, 650, 600);
  fd_ui_wait_until (sidebar_of (ui) == NULL);
  fd_ui_xdotool ("key F9");
  await_row (ui, "new");
  fd_ui_xdotool ("key Down Return");
  fd_ui_wait_until (shows (ui, "new") && sidebar_of (ui) == NULL);
  fd_ui_resize (ui, 1560, 700);
  fd_ui_wait_until (sidebar_of (ui));
}

static void
test_windows_share_library (void)
{
  g_autoptr (FdUi) first = start_with_traces ();
  g_autoptr (FdUi) second = start ();

  await_row (second, "old");
  fd_ui_xdotool ("key ctrl+l Down F2");
  answer (second, "renamed", "Return");
  await_row (first, "renamed");
  await_row (second, "renamed");
}

static void
show_items_cb (GDBusConnection *bus, const char *sender, const char *path, const char *interface,
               const char *method, GVariant *arguments, GDBusMethodInvocation *invocation, gpointer uris)
{
  g_variant_get (arguments, "(^ass)", uris, NULL);
  g_dbus_method_invocation_return_value (invocation, NULL);
}

static void
test_shows_in_files (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();
  g_autoptr (GDBusConnection) bus = g_bus_get_sync (G_BUS_TYPE_SESSION, NULL, NULL);
  g_autoptr (GDBusNodeInfo) node = g_dbus_node_info_new_for_xml (
      "<node><interface name='org.freedesktop.FileManager1'><method name='ShowItems'>"
      "<arg type='as'/><arg type='s'/></method></interface></node>",
      NULL);
  g_auto (GStrv) uris = NULL;
  guint object = g_dbus_connection_register_object (bus, "/org/freedesktop/FileManager1", node->interfaces[0],
                                                    &(GDBusInterfaceVTable){ .method_call = show_items_cb },
                                                    &uris, NULL, NULL);
  guint owner = g_bus_own_name_on_connection (bus, "org.freedesktop.FileManager1", 0, NULL, NULL, NULL, NULL);

  choose_from_menu (ui, "old", "Show in Files");
  fd_ui_wait_until (uris);
  g_assert_true (g_str_has_suffix (uris[0], "/traces/old.flametrace"));
  g_bus_unown_name (owner);
  g_dbus_connection_unregister_object (bus, object);
}

#define INSTRUCTIONS(lex) "# callgrind format\nevents: Ir\nfn=main\n1 5000\nfn=lex\n1 " lex "\n"

static gboolean
is_summarized_as (const char *name, const char *prefix)
{
  g_autofree char *path = fd_library_find (FD_STORED_COMPARISON, name);
  g_autoptr (FdLibraryEntry) entry = fd_library_entry_read (FD_STORED_COMPARISON, path);
  g_autofree char *summary = fd_entry_format_summary (entry);

  return g_str_has_prefix (summary, prefix);
}

static gboolean
has_transforms (const char *name)
{
  g_autoptr (FdDocument) document = fd_document_open_path (name, &(FdOpenOptions){ 0 }, NULL);

  return document && document->query->transforms->len > 0;
}

static void
test_tally_fits_the_metric (void)
{
  g_autoptr (FdUi) ui = start ();

  fd_ui_open_text (ui, INSTRUCTIONS ("1000"), INSTRUCTIONS ("2000"));
  fd_ui_xdotool ("key ctrl+s");
  await_row (ui, "before → after");
  fd_ui_wait_until (is_summarized_as ("diff_before_after", "Total +17%"));

  /* A look at a part is saved with the comparison, but is not its verdict. */
  fd_session_set_flag (ui->session, "drop", "^lex$");
  fd_ui_wait_until (has_transforms ("diff_before_after"));
  g_assert_true (is_summarized_as ("diff_before_after", "Total +17%"));
}

static void
test_row_tells_of_the_whole (void)
{
  g_autoptr (FdUi) ui = start ();

  fd_ui_open_text (ui, INSTRUCTIONS ("1000"), INSTRUCTIONS ("2000"));
  fd_ui_point_at_frame (ui, "lex");
  fd_ui_xdotool ("click 1 key f");
  fd_ui_await_text ("Focus on lex");
  fd_ui_settle (ui);
  fd_ui_xdotool ("key ctrl+s");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_SIDEBAR, "|Total +17%"));
}

static void
test_side_chooser (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();
  g_autofree char *recent = fd_test_write ("yesterday.folded", NEW, -1);

  fd_ui_open (ui, recent, NULL);
  fd_ui_open_text (ui, OLD, NULL);
  fd_ui_click_text ("Compare With…");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_TRACE_PICKER, "Library|"));
  fd_ui_type ("NEW");
  fd_ui_xdotool ("key Return");
  fd_ui_wait_until (shows (ui, "before|new"));

  fd_ui_click_text ("Before · 1 run");
  fd_ui_click_text ("yesterday.folded");
  fd_ui_wait_until (shows (ui, "yesterday.folded|new"));
}

static gboolean
is_titled (FdUi *ui, const char *title)
{
  return g_str_equal (gtk_window_get_title (GTK_WINDOW (ui->window)), title);
}

static void
test_tabs (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (ui->window));
  g_autoptr (FdRequest) nothing = fd_request_new ();

  fd_ui_open_text (ui, OLD, NEW);
  fd_session_set_flag (ui->session, "hide", "draw");
  fd_ui_await_text ("Hide draw");
  fd_ui_point_at (await_row (ui, "old"), 0.5, 0.5);
  fd_ui_xdotool ("click 2");
  fd_ui_wait_until (is_titled (ui, "old"));
  g_assert_null (fd_ui_find_text (NULL, "Hide draw"));
  fd_ui_xdotool ("key ctrl+t");
  fd_ui_click_text ("Open Example");
  fd_ui_wait_until (is_titled (ui, "gallery-1.0 → gallery-1.1"));

  /* The example is in no file, so it keeps its tab. */
  fd_ui_click (await_row (ui, "new"));
  fd_ui_wait_until (is_titled (ui, "new"));
  fd_ui_xdotool ("key ctrl+w");
  fd_ui_wait_until (is_titled (ui, "gallery-1.0 → gallery-1.1"));
  fd_ui_xdotool ("key ctrl+Tab");
  fd_ui_await_text ("Hide draw");
  fd_ui_xdotool ("key 3");
  g_clear_pointer (&ui, fd_ui_stop);

  g_action_group_activate_action (G_ACTION_GROUP (application), "show", fd_request_to_variant (nothing));
  ui = g_new0 (FdUi, 1);
  ui->window = GTK_WIDGET (gtk_application_get_active_window (application));
  ui->session = fd_window_get_session (FD_WINDOW (ui->window));
  fd_ui_await_text ("Hide draw");
  g_assert_true (shows (ui, "before|after"));
  g_assert_cmpint (fd_session_get_graph (ui->session)->view, ==, FD_VIEW_SIDE_BY_SIDE);
  g_assert_cmpint (adw_tab_view_get_n_pages (fd_tabs_get_view (fd_window_get_tabs (FD_WINDOW (ui->window)))),
                   ==, 2);
  fd_ui_wait_until (gtk_window_is_active (GTK_WINDOW (ui->window)));
  fd_ui_xdotool ("key ctrl+Tab");
  fd_ui_wait_until (is_titled (ui, "old"));
}

/* As a shell's <(command) gives it. */
static void
open_piped (FdUi *ui, FdSide side, const char *stacks)
{
  int ends[2];

  g_assert_no_errno (pipe2 (ends, O_CLOEXEC));
  g_assert_cmpint (dprintf (ends[1], "%s", stacks), >, 0);
  close (ends[1]);

  g_autofree char *path = g_strdup_printf ("/dev/fd/%d", ends[0]);
  fd_session_open_side (ui->session, side, (const char *const[]){ path, NULL });
  fd_ui_settle (ui);
  close (ends[0]);
}

static void
test_pipes_are_not_lost (void)
{
  g_autoptr (FdUi) ui = start ();

  open_piped (ui, FD_BEFORE, OLD);
  fd_ui_await_text ("Saved to the library, since a pipe cannot be read again");
  open_piped (ui, FD_AFTER, NEW);
  g_assert_true (shows (ui, "piped|piped_001"));

  fd_ui_xdotool ("key ctrl+w");
  fd_ui_await_text ("What Got Slower?");
  ui->session = fd_window_get_session (FD_WINDOW (ui->window));
  fd_ui_click (await_row (ui, "piped"));
  fd_ui_wait_until (shows (ui, "piped"));
  fd_assert_listed ("traces", "piped_001|piped");
  fd_assert_shows ("piped_001", "main;draw 300\nmain;parse;lex 900\n");
}

static void
test_pipe_that_cannot_be_saved (void)
{
  g_autoptr (FdUi) ui = start ();
  g_autofree char *file = fd_test_write ("no-folder", "", -1);

  g_setenv ("FLAMEDIFF_LIBRARY", file, TRUE);
  open_piped (ui, FD_BEFORE, OLD);
  fd_assert_contains (fd_session_get_error (ui->session)->message, "Export this trace, or it is lost");
  fd_ui_point_at_frame (ui, "main;parse");
}

/* The runs come through a pipe that never ends. */
static void
test_long_save_can_be_canceled (void)
{
  g_autoptr (FdUi) ui = start_with_traces ();
  g_autofree char *path = fd_test_scratch ("endless");

  g_assert_no_errno (mkfifo (path, 0600));

  int pipe = open (path, O_RDWR | O_CLOEXEC);
  fd_save_files (sidebar_of (ui), (const char *const[]){ path, NULL });
  fd_ui_await_text ("Saving…");
  fd_ui_click_text ("Cancel");
  fd_ui_await_text ("Saving was canceled");
  fd_assert_listed ("traces", "new|old");
  close (pipe);
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/library/lists-and-filters", test_lists_and_filters);
  g_test_add_func ("/library/newest-is-in-sight", test_newest_is_in_sight);
  g_test_add_func ("/library/follows-any-change", test_follows_any_change);
  g_test_add_func ("/library/selects-and-drags", test_selects_and_drags);
  g_test_add_func ("/library/saves", test_saves);
  g_test_add_func ("/library/saves-what-is-dropped", test_saves_what_is_dropped);
  g_test_add_func ("/library/folders/asks-which-to-save", test_asks_which_benchmarks_to_save);
  g_test_add_func ("/library/folders/saves-each-family", test_saves_each_family);
  g_test_add_func ("/library/folders/side-takes-the-open-benchmark", test_side_takes_the_open_benchmark);
  g_test_add_func ("/library/edits-by-keyboard", test_edits_by_keyboard);
  g_test_add_func ("/library/baseline", test_baseline);
  g_test_add_func ("/library/comparison-reopens-as-left", test_comparison_reopens_as_left);
  g_test_add_func ("/library/saves-comparison-once", test_saves_comparison_once);
  g_test_add_func ("/library/exports-comparison", test_exports_comparison);
  g_test_add_func ("/library/searches-build-folder", test_searches_build_folder);
  g_test_add_func ("/library/offers-rewritten-file", test_offers_rewritten_file);
  g_test_add_func ("/library/offers-next-benchmark-run", test_offers_next_benchmark_run);
  g_test_add_func ("/library/folds-away", test_folds_away);
  g_test_add_func ("/library/windows-share-library", test_windows_share_library);
  g_test_add_func ("/library/shows-in-files", test_shows_in_files);
  g_test_add_func ("/library/tally-fits-the-metric", test_tally_fits_the_metric);
  g_test_add_func ("/library/row-tells-of-the-whole", test_row_tells_of_the_whole);
  g_test_add_func ("/library/setup-stays-and-undo-returns", test_setup_stays_and_undo_returns);
  g_test_add_func ("/library/undo-passes-over-rounds", test_undo_passes_over_rounds);
  g_test_add_func ("/library/setup-gives-way", test_setup_gives_way);
  g_test_add_func ("/library/side-chooser", test_side_chooser);
  g_test_add_func ("/library/tabs", test_tabs);
  g_test_add_func ("/library/pipes-are-not-lost", test_pipes_are_not_lost);
  g_test_add_func ("/library/pipe-that-cannot-be-saved", test_pipe_that_cannot_be_saved);
  g_test_add_func ("/library/long-save-can-be-canceled", test_long_save_can_be_canceled);
  return g_test_run ();
}
