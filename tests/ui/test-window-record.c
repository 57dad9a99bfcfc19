#include "support/fd-test-record.h"
#include "ui/record/fd-interval-chart.h"
#include "ui/record/fd-record-dialog.h"
#include "ui/support/fd-ui-test.h"

#include <glib/gstdio.h>
#include <unistd.h>

/* Makes ./bench in the scratch folder stand for one of the planted programs. */
static void
build_bench (const char *name)
{
  g_autofree char *program = fd_test_recorded_program (name);
  g_autofree char *bench = fd_test_scratch ("bench");

  g_unlink (bench);
  g_assert_no_errno (symlink (program, bench));
}

static GtkWidget *
fill_in (const char *command)
{
  g_autofree char *folder = fd_test_scratch (".");
  g_autofree char *mark = fd_test_scratch ("ran");

  /* The window's tests share one scratch folder. */
  g_unlink (mark);
  build_bench ("planted-before");
  fd_ui_xdotool ("key ctrl+r");

  GtkWidget *dialog = fd_ui_await_dialog (FD_TYPE_RECORD_DIALOG);
  fd_ui_type (command);
  fd_ui_xdotool ("key Tab ctrl+a");
  fd_ui_type (folder);
  fd_ui_pick ("p", "Call Recorder");
  return dialog;
}

static gboolean
output_has (GtkWidget *dialog, const char *part)
{
  GtkWidget *view = fd_ui_find_type (dialog, GTK_TYPE_TEXT_VIEW);
  g_autofree char *text = NULL;

  if (view)
    g_object_get (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)), "text", &text, NULL);
  return text && strstr (text, part);
}

static void
await_traces (FdUi *ui, FdSide last_side)
{
  fd_ui_wait_until (fd_session_get_trace (ui->session, last_side) != NULL);
  fd_ui_settle (ui);
}

/* The rounds are shown before they are saved. On a busy machine, they may use up their budget. */
static void
await_saved (FdUi *ui, FdSide side)
{
  gint64 deadline = g_get_monotonic_time () + 6 * FD_UI_PATIENCE;

  while (!fd_session_get_trace (ui->session, side) || !fd_session_get_trace (ui->session, side)->saved_path)
    fd_ui_spin (deadline, "the recording");
  fd_ui_settle (ui);
}

/* Returns the dialog. */
static GtkWidget *
record_to_end (FdUi *ui, const char *command)
{
  GtkWidget *dialog = fill_in (command);

  fd_ui_click (fd_ui_find_text (dialog, "Record"));
  fd_ui_await_text ("Recording Finished");
  await_saved (ui, FD_BEFORE);
  return dialog;
}

static void
test_profiler_follows_program (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_xdotool ("key ctrl+r");

  GtkWidget *dialog = fd_ui_await_dialog (FD_TYPE_RECORD_DIALOG);
  fd_ui_type ("python3 bench.py");
  fd_ui_await_text ("Samples Python code at nearly full speed");
  fd_ui_xdotool ("key Escape");
  fd_ui_wait_until (!gtk_widget_get_visible (dialog));
}

static void
test_record_again_compares (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  GtkWidget *dialog = record_to_end (ui, "./bench 400000");

  g_assert_true (output_has (dialog, "pipeline done\n"));
  g_assert_cmpuint (fd_session_get_trace (ui->session, FD_BEFORE)->runs->len, ==, 5);

  build_bench ("planted-after");
  fd_ui_click_text ("Record Again");
  await_saved (ui, FD_AFTER);
  g_assert_cmpstr (fd_session_get_trace (ui->session, FD_BEFORE)->name, ==, "bench");
  g_assert_cmpstr (fd_session_get_trace (ui->session, FD_AFTER)->name, ==, "bench_001");

  FdFunctionRow row = fd_test_row (fd_session_get_analysis (ui->session), "checksum");
  g_assert_cmpfloat (row.self[FD_AFTER], >, row.self[FD_BEFORE]);

  fd_ui_click_text ("Show the Result");
  fd_ui_wait_until (!gtk_widget_get_visible (dialog));
}

static void
test_output_ends_in_sight (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  GtkWidget *dialog = record_to_end (ui, "sh -c 'seq 50; exec ./bench 1000'");
  GtkAdjustment *scroll =
      gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (fd_ui_find_type (dialog, GTK_TYPE_TEXT_VIEW)));
  const double line_height = 15;
  fd_ui_wait_until (gtk_adjustment_get_value (scroll) + gtk_adjustment_get_page_size (scroll) + line_height >
                    gtk_adjustment_get_upper (scroll));
}

static void
test_record_for_a_side (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, "main;checksum 10\n", "main;checksum 20\n");
  fill_in ("./bench 1000");
  fd_ui_xdotool ("key Escape");
  fd_ui_click_text ("Before · 1 run");
  fd_ui_click_text ("Record…");
  fd_ui_click (fd_ui_find_text (fd_ui_await_dialog (FD_TYPE_RECORD_DIALOG), "Record"));
  await_saved (ui, FD_BEFORE);
  g_assert_cmpstr (fd_session_get_trace (ui->session, FD_AFTER)->name, ==, "after");
}

static void
test_second_command (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fill_in ("./bench 200000");
  fd_ui_pick ("c", "A Second Command");
  fd_ui_await_text ("Second Command, Shown as After");
  fd_ui_xdotool ("key Tab");
  fd_ui_type ("./bench '200001'");
  fd_ui_xdotool ("key Return");
  await_traces (ui, FD_AFTER);
  fd_ui_wait_until (fd_ui_find_type (NULL, FD_TYPE_INTERVAL_CHART) != NULL);
  fd_ui_click_text ("Stop");
  await_saved (ui, FD_AFTER);
  g_assert_cmpuint (fd_session_get_trace (ui->session, FD_AFTER)->runs->len, >=, 3);
  g_assert_cmpstr (fd_session_get_trace (ui->session, FD_AFTER)->provenance.command[1], ==, "200001");
}

#define WAIT_IN_SECOND_RUN                                                                                   \
  "sh -c './bench; test -e ran && echo $$ > pid && echo \"<b>waiting\" && exec sleep 100; :> ran'"

static gboolean
is_program_gone (void)
{
  g_autofree char *pid = fd_test_read_scratch ("pid");

  return kill ((pid_t) g_ascii_strtoll (pid, NULL, 10), 0) != 0;
}

static void
test_stop_keeps_runs (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  GtkWidget *dialog = fill_in (WAIT_IN_SECOND_RUN);

  fd_ui_xdotool ("key alt+r");
  fd_ui_wait_until (output_has (dialog, "<b>waiting"));
  g_assert_cmpfloat (
      gtk_progress_bar_get_fraction (GTK_PROGRESS_BAR (fd_ui_find_type (dialog, GTK_TYPE_PROGRESS_BAR))), ==,
      0.2);

  await_traces (ui, FD_BEFORE);
  fd_ui_click_text ("Stop");
  fd_ui_await_text ("Recording Stopped");
  fd_ui_await_text ("Saved 1 run as “sh”.");
  await_traces (ui, FD_BEFORE);
  g_assert_true (is_program_gone ());
}

static void
test_escape_stops (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  GtkWidget *dialog = fill_in (WAIT_IN_SECOND_RUN);

  fd_ui_xdotool ("key alt+r");
  fd_ui_wait_until (output_has (dialog, "waiting"));
  fd_ui_xdotool ("key Escape");
  await_saved (ui, FD_BEFORE);
  g_assert_false (gtk_widget_get_visible (dialog));
  g_assert_true (is_program_gone ());
}

static gboolean
note_request_cb (guint *n_requests)
{
  ++*n_requests;
  return GDK_EVENT_STOP;
}

static void
test_signal_saves_and_quits (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  GtkWidget *dialog = fill_in (WAIT_IN_SECOND_RUN);
  guint n_requests = 0;
  gulong keep_open =
      g_signal_connect_swapped (ui->window, "close-request", G_CALLBACK (note_request_cb), &n_requests);

  fd_ui_xdotool ("key alt+r");
  fd_ui_wait_until (output_has (dialog, "waiting"));
  g_assert_no_errno (raise (SIGTERM));
  fd_ui_await_text ("Saved 1 run as “sh”.");
  await_traces (ui, FD_BEFORE);
  g_assert_cmpuint (n_requests, ==, 1);
  g_assert_true (is_program_gone ());
  g_signal_handler_disconnect (ui->window, keep_open);
}

static void
test_says_what_is_wrong (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fill_in ("false");
  fd_ui_xdotool ("key alt+r");
  fd_ui_await_text ("Run 1 of 5: false failed with exit status 1");
  fd_ui_await_text ("Nothing was saved.");

  fd_ui_click_text ("Change the Choices");
  fd_ui_xdotool ("key ctrl+a");
  fd_ui_type ("./absent");
  fd_ui_xdotool ("key Return");
  fd_ui_await_text ("Cannot record: there is no program “./absent”");
  g_assert_null (fd_session_get_analysis (ui->session));
}

static void
test_opening_runs_nothing (void)
{
  g_autofree char *mark = fd_test_scratch ("ran");
  g_autoptr (FdUi) ui = fd_ui_start ();

  build_bench ("planted-before");

  g_autoptr (FdRun) run =
      fd_run_flamediff ("record", "--with=calls", "--dst=kept", "--", "sh", "-c", "./bench > ran");
  g_assert_no_errno (g_unlink (mark));

  fd_ui_open (ui, "kept", NULL);
  fd_ui_xdotool ("key ctrl+r");
  fd_ui_await_dialog (FD_TYPE_RECORD_DIALOG);
  fd_ui_await_text ("sh -c './bench > ran'");
  fd_ui_await_text ("Call Recorder");
  g_assert_false (g_file_test (mark, G_FILE_TEST_EXISTS));
}

static void
test_flatpak (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  g_setenv ("FLATPAK_ID", FD_APP_ID, TRUE);
  fd_ui_xdotool ("key ctrl+r");
  fd_ui_await_text ("Cannot Record Inside Flatpak");
  g_assert_null (fd_ui_find_text (fd_ui_await_dialog (FD_TYPE_RECORD_DIALOG), "Record"));
  g_unsetenv ("FLATPAK_ID");
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);

  g_test_add_func ("/record-dialog/record-again-compares", test_record_again_compares);
  g_test_add_func ("/record-dialog/output-ends-in-sight", test_output_ends_in_sight);
  g_test_add_func ("/record-dialog/for-a-side", test_record_for_a_side);
  g_test_add_func ("/record-dialog/second-command", test_second_command);
  g_test_add_func ("/record-dialog/profiler-follows-program", test_profiler_follows_program);
  g_test_add_func ("/record-dialog/stop-keeps-runs", test_stop_keeps_runs);
  g_test_add_func ("/record-dialog/escape-stops", test_escape_stops);
  g_test_add_func ("/record-dialog/signal-saves-and-quits", test_signal_saves_and_quits);
  g_test_add_func ("/record-dialog/says-what-is-wrong", test_says_what_is_wrong);
  g_test_add_func ("/record-dialog/opening-runs-nothing", test_opening_runs_nothing);
  g_test_add_func ("/record-dialog/flatpak", test_flatpak);
  return g_test_run ();
}
