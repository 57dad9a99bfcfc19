/* Benchmarks in the sidebar, their page, Bisect, and commits in the Record dialog. */

#include "support/fd-test-findings.h"
#include "support/fd-test-library.h"
#include "ui/graph/fd-canvas.h"
#include "ui/history/fd-history-page.h"
#include "ui/history/fd-history-plot.h"
#include "ui/library/fd-sidebar.h"
#include "ui/record/fd-record-dialog.h"
#include "ui/support/fd-ui-test.h"
#include "ui/window/fd-workspace.h"

#define N_POINTS 12
#define SLOWER_AT 4
#define FASTER_AT 8

/* The second of four commits makes `work` loop longer. */
#define REPOSITORY                                                                                             \
  "mkdir $1; cd $1; git init -q; echo bench > .gitignore\n"                                                    \
  "commit () { echo \"void work (void) { for (volatile int i = 0; i < $1; i++); }\" > bench.c\n"               \
  "  echo 'int main (void) { work (); for (volatile int i = 0; i < 90000; i++); }' >> bench.c; git add .\n"    \
  "  git -c user.name=A -c user.email=a@example.org commit -q --allow-empty -m \"$2\"; }\n"                    \
  "point () { cc bench.c -o bench; \"$0\" record --with callgrind --benchmark b --commit HEAD -- ./bench; }\n" \
  "commit 50000 First; git tag v1; $2; commit 90000 'Loop <more>'; commit 90000 Notes; commit 90000 Last; $2\n"

static FdUi *
start_with_benchmark (void)
{
  FdUi *ui = fd_ui_start ();

  for (guint i = 0; i < N_POINTS; i++) {
    g_autofree char *name = g_strdup_printf ("p%u", i);
    g_autofree char *stacks =
        g_strdup_printf (FD_STEADY_STACKS "main;lex %u\nmain;emit %u\n",
                         (i >= SLOWER_AT ? 1100 : 500) + i % 3, i >= FASTER_AT ? 300 : 900);

    fd_test_put ("run", stacks, 1700000000 + i);
    fd_must_run ("save", "run", "--benchmark=ledger", "--dst", name);
  }
  fd_ui_wait_until (fd_ui_says (FD_TYPE_SIDEBAR, "12 recordings"));
  return ui;
}

static gboolean
is_side (FdUi *ui, FdSide side, const char *name)
{
  const FdTrace *trace = fd_session_get_trace (ui->session, side);

  return g_strcmp0 (trace ? trace->name : NULL, name) == 0;
}

static void
await_sides (FdUi *ui, const char *before, const char *after)
{
  fd_ui_wait_until (is_side (ui, FD_BEFORE, before) && is_side (ui, FD_AFTER, after));
  fd_ui_settle (ui);
}

static void
point_at (guint point)
{
  GtkWidget *plot = fd_ui_find_type (NULL, FD_TYPE_HISTORY_PLOT);

  fd_ui_point_at (plot, fd_history_plot_get_x (FD_HISTORY_PLOT (plot), point) / gtk_widget_get_width (plot),
                  0.4);
}

static void
test_pointer (void)
{
  g_autoptr (FdUi) ui = start_with_benchmark ();

  fd_ui_await_text ("12 recordings · −9.2%");
  g_assert_false (fd_ui_says (FD_TYPE_SIDEBAR, "p3"));
  fd_ui_click_text ("ledger");
  await_sides (ui, "p7", "p8");
  fd_ui_await_text ("ledger changed 2 times in 12 recordings");
  g_assert_true (fd_ui_says (FD_TYPE_HISTORY_PAGE, "emit is faster"));
  g_assert_null (fd_ui_find_text (NULL, "Bisect…"));

  point_at (SLOWER_AT);
  fd_ui_xdotool ("click 1");
  await_sides (ui, "p3", "p4");
  g_assert_true (fd_ui_says (FD_TYPE_HISTORY_PAGE, "lex is slower"));
  fd_ui_xdotool ("click 1");
  await_sides (ui, "p4", NULL);
  point_at (1);
  fd_ui_xdotool ("keydown shift click 1 keyup shift");
  await_sides (ui, "p1", "p4");

  point_at (2);
  fd_ui_xdotool ("mousedown 1");
  point_at (10);
  fd_ui_xdotool ("mouseup 1");
  await_sides (ui, "p2", "p10");
  fd_ui_click_text ("Open Comparison");
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_WORKSPACE));
  await_sides (ui, "p2", "p10");
  fd_ui_xdotool ("key ctrl+l Return");
  await_sides (ui, "p7", "p8");
}

static void
test_keys (void)
{
  g_autoptr (FdUi) ui = start_with_benchmark ();

  fd_ui_xdotool ("key ctrl+l l e d Return");
  await_sides (ui, "p7", "p8");
  fd_ui_xdotool ("key Page_Up");
  await_sides (ui, "p3", "p4");
  g_assert_true (gtk_test_accessible_has_property (
      GTK_ACCESSIBLE (gtk_window_get_focus (GTK_WINDOW (ui->window))), GTK_ACCESSIBLE_PROPERTY_LABEL));
  fd_ui_xdotool ("key Home Left Right shift+End");
  await_sides (ui, "p1", "p11");

  fd_ui_xdotool ("key Delete Left Delete");
  fd_ui_await_text ("ledger changed 2 times in 11 recordings");
  await_sides (ui, "p11", NULL);
  fd_ui_xdotool ("key ctrl+z");
  fd_ui_await_text ("ledger changed 2 times in 12 recordings");

  fd_ui_xdotool ("key ctrl+t");
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_HISTORY_PAGE) == NULL);
  fd_ui_xdotool ("key ctrl+w");
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_HISTORY_PAGE));
  fd_ui_xdotool ("key ctrl+f");
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_WORKSPACE));
}

static void
test_export_and_remove (void)
{
  g_autoptr (FdUi) ui = start_with_benchmark ();
  g_autoptr (FdRun) command = fd_run_flamediff ("history", "ledger", "--markdown");
  g_autofree char *path = fd_test_scratch ("report");

  fd_ui_click_text ("ledger");
  await_sides (ui, "p7", "p8");
  fd_ui_click_text ("Export");
  fd_ui_click_text ("Markdown…");
  fd_ui_choose_file (path);
  fd_ui_await_text ("Exported “report.md”");
  fd_assert_file_holds ("report.md", command->out);

  fd_ui_click_text ("ledger");
  fd_ui_xdotool ("key Delete");
  fd_ui_await_text ("Nothing Saved Yet");
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_CANVAS) == NULL);
  fd_ui_click_text ("Undo");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_SIDEBAR, "12 recordings"));
}

static void
test_comes_back (void)
{
  g_autoptr (FdUi) ui = start_with_benchmark ();

  fd_ui_click_text ("ledger");
  await_sides (ui, "p7", "p8");

  FdTabs *tabs = fd_window_get_tabs (FD_WINDOW (ui->window));
  fd_tabs_put_away (tabs);
  fd_tabs_add (tabs);
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_HISTORY_PAGE) == NULL);
  fd_tabs_restore (tabs);
  fd_ui_await_text ("ledger changed 2 times in 12 recordings");
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (ui->window)), ==, "ledger");
}

static gboolean
is_pinned (void)
{
  g_autofree char *baseline = fd_library_get_baseline ();

  return baseline != NULL;
}

static void
test_pinned_point (void)
{
  g_autoptr (FdUi) ui = start_with_benchmark ();

  g_assert_true (fd_library_set_baseline ("p3", NULL));
  fd_ui_await_text ("Baseline: traces that you open are compared with this one");
  fd_ui_xdotool ("key ctrl+l Down Menu");
  fd_ui_click_text ("Unpin Baseline");
  fd_ui_wait_until (!is_pinned ());
}

static void
await_work (void)
{
  gint64 deadline = g_get_monotonic_time () + 6 * FD_UI_PATIENCE;

  fd_ui_await_text ("Stop");
  while (fd_ui_find_text (NULL, "Stop"))
    fd_ui_spin (deadline, "the builds and their recordings");
}

static void
test_bisect (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autoptr (FdRun) made = fd_run ("sh", "-ec", REPOSITORY, fd_test_program (), "bisected", "point");

  fd_assert_succeeded (made);
  fd_ui_wait_until (fd_ui_says (FD_TYPE_SIDEBAR, "2 recordings"));
  fd_ui_xdotool ("key ctrl+l Return");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_HISTORY_PAGE, " Last"));
  fd_ui_xdotool ("key shift+Left");
  fd_ui_click_text ("Bisect…");
  fd_ui_await_dialog (FD_TYPE_RECORD_DIALOG);
  fd_ui_await_text ("./bench");
  fd_ui_xdotool ("key Return");
  fd_ui_await_text ("Cannot record: no build command has been typed");

  fd_ui_type ("sleep 60");
  fd_ui_xdotool ("key Return");
  fd_ui_wait_until (fd_ui_says (FD_TYPE_RECORD_DIALOG, "Building "));
  fd_ui_click_text ("Stop");
  fd_ui_await_text ("Bisecting Stopped");
  fd_ui_await_text ("Bisect again to go on from the last finished step.");
  g_assert_null (fd_ui_find_text (NULL, "Nothing was saved."));

  fd_ui_click_text ("Change the Choices");
  fd_ui_xdotool ("key ctrl+a");
  fd_ui_type ("cc bench.c -o bench");
  fd_ui_xdotool ("key Return");
  await_work ();
  g_assert_true (fd_ui_says (FD_TYPE_RECORD_DIALOG, " Loop <more>"));
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_WORKSPACE));
  g_assert_cmpstr (fd_session_get_trace (ui->session, FD_AFTER)->provenance.subject, ==, "Loop <more>");
}

static void
fill_in (const char *command, const char *folder)
{
  g_autofree char *path = fd_test_scratch (folder);

  fd_ui_xdotool ("key ctrl+r");
  fd_ui_await_dialog (FD_TYPE_RECORD_DIALOG);
  fd_ui_type (command);
  fd_ui_xdotool ("key Tab ctrl+a");
  fd_ui_type (path);
  fd_ui_pick ("p", "Callgrind");
}

static void
test_record_since (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autoptr (FdRun) made = fd_run ("sh", "-ec", REPOSITORY, fd_test_program (), "compared", "true");

  fd_assert_succeeded (made);
  fill_in ("./bench", "compared");
  fd_ui_pick ("c", "A Git Commit");
  fd_ui_await_text ("Older Commit, as in main");
  fd_ui_xdotool ("key Tab v 1 Tab");
  fd_ui_type ("cc bench.c -o bench");
  fd_ui_xdotool ("key Return");
  await_work ();
  fd_ui_await_text ("Recording Finished");
  fd_ui_wait_until (is_side (ui, FD_AFTER, "working-tree"));
  g_assert_cmpstr (fd_session_get_trace (ui->session, FD_BEFORE)->provenance.subject, ==, "First");
}

static void
test_record_a_point (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fill_in ("true", ".");
  fd_ui_xdotool ("key alt+u Tab Tab Tab");
  fd_ui_type ("nightly");
  fd_ui_xdotool ("key Return");
  fd_ui_await_text ("Recording Finished");
  fd_ui_wait_until (is_side (ui, FD_BEFORE, "nightly"));
  g_assert_cmpstr (fd_session_get_trace (ui->session, FD_BEFORE)->provenance.benchmark, ==, "nightly");
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);

  g_test_add_func ("/window/history/pointer", test_pointer);
  g_test_add_func ("/window/history/keys", test_keys);
  g_test_add_func ("/window/history/export-and-remove", test_export_and_remove);
  g_test_add_func ("/window/history/comes-back", test_comes_back);
  g_test_add_func ("/window/history/pinned-point", test_pinned_point);
  g_test_add_func ("/window/history/bisect", test_bisect);
  g_test_add_func ("/window/history/record-since", test_record_since);
  g_test_add_func ("/window/history/record-a-point", test_record_a_point);
  return g_test_run ();
}
