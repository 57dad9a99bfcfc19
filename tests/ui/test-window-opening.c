#include "base/fd-error.h"
#include "ui/fd-settings.h"
#include "ui/session/fd-opening.h"
#include "ui/support/fd-ui-test.h"
#include "ui/window/fd-notices.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <utime.h>

#define STACKS "main;parse 300\nmain;draw 700\n"
#define SCRIPT "app 7 1.5: 1000 cpu-clock:\n\t10 main (/bin/app)\n\n"

static char *
write_aged (const char *name, const char *content, time_t age)
{
  char *path = fd_test_write (name, content, -1);
  time_t then = time (NULL) - age;

  g_assert_no_errno (g_utime (path, &(struct utimbuf){ then, then }));
  return path;
}

static void
await_title (FdUi *ui, const char *title)
{
  fd_ui_wait_until (g_str_equal (gtk_window_get_title (GTK_WINDOW (ui->window)), title));
  fd_ui_settle (ui);
}

static void
test_drop_two_files (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *newer = write_aged ("new one", STACKS, 10);
  g_autofree char *older = write_aged ("öld", STACKS, 1000);

  fd_ui_drop (ui->window, 0.6, (const char *const[]){ newer, older, NULL });
  await_title (ui, "öld → new one");
}

static void
test_drop_two_named_files (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *before = write_aged ("before", STACKS, 10);
  g_autofree char *after = write_aged ("after", STACKS, 1000);

  fd_ui_drop (ui->window, 0.6, (const char *const[]){ after, before, NULL });
  await_title (ui, "before → after");
}

static void
test_a_move_is_refused (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *path = fd_test_write ("precious", STACKS, -1);

  g_setenv ("DRAG_OFFER", "move", TRUE);
  fd_ui_drop (ui->window, 0.6, (const char *const[]){ path, NULL });
  g_unsetenv ("DRAG_OFFER");
  fd_ui_settle (ui);
  g_assert_null (fd_session_get_analysis (ui->session));
}

static void
drop_two_families (FdUi *ui)
{
  g_auto (GStrv) paths = g_new0 (char *, 11);

  for (int i = 0; i < 10; i++) {
    g_autofree char *name = g_strdup_printf ("%s-%d", i < 5 ? "current" : "base", i % 5 + 1);

    paths[i] = fd_test_write (name, STACKS, -1);
  }
  fd_ui_drop (ui->window, 0.5, (const char *const *) paths);
}

/* As when the files are on the command line: the question comes before the window has a size. */
static void
test_families_at_the_start (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_auto (GStrv) paths = g_new0 (char *, 5);

  for (int i = 0; i < 4; i++)
    paths[i] =
        fd_test_write ((const char *[]){ "base-1", "base-2", "current-1", "current-2" }[i], STACKS, -1);
  gtk_widget_set_visible (ui->window, FALSE);
  fd_open_files (ui->session, (const char *const *) paths);
  fd_ui_wait_until (!fd_session_is_busy (ui->session));
  g_assert_null (fd_ui_find_type (NULL, ADW_TYPE_MESSAGE_DIALOG));

  gtk_window_present (GTK_WINDOW (ui->window));

  GtkWidget *button = gtk_widget_get_ancestor (fd_ui_await_text ("Compare"), GTK_TYPE_BUTTON);
  fd_ui_wait_until (gtk_widget_has_focus (button));
  fd_ui_xdotool ("key Return");
  await_title (ui, "base-1 → current-1");
}

static void
test_drop_two_families (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  drop_two_families (ui);
  fd_ui_await_text ("base-* (5 files)");
  fd_ui_click_text ("Compare");
  await_title (ui, "base-1 → current-1");
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_assert_cmpuint (fd_session_get_trace (ui->session, side)->runs->len, ==, 5);

  drop_two_families (ui);
  fd_ui_click_text ("Average as Runs");
  await_title (ui, "current-1");
  g_assert_cmpuint (fd_session_get_trace (ui->session, FD_BEFORE)->runs->len, ==, 10);
}

static void
test_drop_processes_on_a_side (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *first = fd_test_write ("out.7", "pid: 7\ncmd: sh\nevents: Ir\nfn=main\n1 10\n", -1);
  g_autofree char *second = fd_test_write ("out.8", "pid: 8\ncmd: cc\nevents: Ir\nfn=main\n1 30\n", -1);

  fd_ui_open (ui, first, NULL);
  fd_ui_drop (ui->window, 0.9, (const char *const[]){ first, second, NULL });
  fd_ui_click_text ("Add Up as One Run");
  await_title (ui, "out.7 → out.7");
  g_assert_cmpfloat (fd_trace_get_run (fd_session_get_trace (ui->session, FD_AFTER), 0)->metrics[0].total, ==,
                     40);
}

static void
test_drop_runs_on_a_side (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *first = fd_test_write ("run-1", STACKS, -1);
  g_autofree char *second = fd_test_write ("run-2", STACKS, -1);

  fd_ui_open_text (ui, STACKS, NULL);
  fd_ui_drop (ui->window, 0.9, (const char *const[]){ first, second, NULL });
  fd_ui_wait_until (fd_session_get_trace (ui->session, FD_AFTER) != NULL);
  g_assert_cmpstr (fd_session_get_trace (ui->session, FD_BEFORE)->name, ==, "before");
  g_assert_cmpuint (fd_session_get_trace (ui->session, FD_AFTER)->runs->len, ==, 2);
}

static void
test_drop_through_a_portal (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *handed = fd_test_write ("handed", STACKS, -1);
  g_autofree char *refused = fd_test_write ("refused", STACKS, -1);

  g_setenv ("DRAG_OFFER", "portal", TRUE);
  fd_ui_drop (ui->window, 0.6, (const char *const[]){ handed, NULL });
  await_title (ui, "handed");
  g_setenv ("DRAG_OFFER", "broken-portal", TRUE);
  fd_ui_drop (ui->window, 0.5, (const char *const[]){ refused, NULL });
  await_title (ui, "refused");
  g_unsetenv ("DRAG_OFFER");
}

static void
test_open_with_the_keyboard (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *path = fd_test_write ("pair", "main;parse 300 500\nmain;draw 700 700\n", -1);

  fd_ui_xdotool ("key ctrl+o");
  fd_ui_choose_file (path);
  fd_ui_wait_until (fd_session_get_analysis (ui->session) != NULL);
  g_assert_true (fd_analysis_is_comparison (fd_session_get_analysis (ui->session)));
}

static void
test_example (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_click_text ("Open Example");
  await_title (ui, "gallery-1.0 → gallery-1.1");
  g_assert_cmpuint (fd_session_get_trace (ui->session, FD_AFTER)->runs->len, ==, 5);
}

static void
test_close_traces (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, STACKS, STACKS);
  fd_ui_click_text ("Main Menu");
  fd_ui_click_text ("Close Tab");
  fd_ui_await_text ("What Got Slower?");
  g_assert_true (fd_window_get_session (FD_WINDOW (ui->window)) != ui->session);
  ui->session = fd_window_get_session (FD_WINDOW (ui->window));
}

static void
test_failed_load_keeps_what_was_open (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *letter = fd_test_write ("<b>letter", "Dear reader,\nthis is no trace.\n", -1);

  fd_ui_open_text (ui, STACKS, STACKS);

  const FdAnalysis *shown = fd_session_get_analysis (ui->session);
  fd_ui_open (ui, letter, NULL);
  g_assert_true (fd_session_get_analysis (ui->session) == shown);

  g_autofree char *notice = fd_ui_read (fd_ui_find_type (ui->window, FD_TYPE_NOTICES));
  fd_assert_contains (notice, "<b>letter: ");
  fd_ui_click_text ("Dismiss Error");
  g_assert_no_error (fd_session_get_error (ui->session));
}

static void
test_warnings_stay_in_view (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, STACKS "a line with no count\n", NULL);

  g_autofree char *notice = fd_ui_read (fd_ui_find_type (ui->window, FD_TYPE_NOTICES));
  fd_assert_contains (notice, "line 3");
}

static void
test_long_warnings_can_be_read (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  GtkWidget *popover = NULL;

  fd_ui_open_text (
      ui, "# callgrind format\nevents: Ir\nfn=main\n1 5\ncfn=work\ncalls=1 4\n2 9\nfn=work\n5 9\n", NULL);
  g_assert_null (fd_ui_find_text (ui->window, "Read All"));
  fd_ui_resize (ui, 650, 600);
  fd_ui_click_text ("Read All");
  fd_ui_wait_until ((popover = fd_ui_find_type (ui->window, GTK_TYPE_POPOVER)));

  GtkLabel *notes = GTK_LABEL (fd_ui_find_type (popover, GTK_TYPE_LABEL));
  fd_assert_contains (gtk_label_get_text (notes), "but no stacks.");
  g_assert_false (pango_layout_is_ellipsized (gtk_label_get_layout (notes)));
  fd_ui_xdotool ("key Escape");
}

/* Starts a load that lasts until the returned end of its pipe is closed. */
static int
start_endless_load (FdUi *ui)
{
  g_autofree char *name = g_path_get_basename (g_test_get_path ());
  g_autofree char *path = fd_test_scratch (name);
  g_autoptr (FdRequest) request = fd_request_new ();

  g_assert_no_errno (mkfifo (path, 0600));

  int pipe = g_open (path, O_RDWR | O_CLOEXEC, 0);
  g_assert_cmpint (write (pipe, STACKS, strlen (STACKS)), ==, strlen (STACKS));
  fd_request_add_path (request, FD_BEFORE, path);
  fd_session_open (ui->session, request);
  fd_ui_await_text ("Reading…");
  return pipe;
}

static void
test_cancel (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();

  fd_ui_open_text (ui, STACKS, STACKS);

  int pipe = start_endless_load (ui);
  fd_ui_click_text ("Cancel");
  g_assert_false (fd_session_is_busy (ui->session));
  g_assert_no_error (fd_session_get_error (ui->session));
  g_close (pipe, NULL);
  await_title (ui, "before → after");
}

static void
test_open_during_a_load (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  int pipe = start_endless_load (ui);

  fd_ui_open_text (ui, STACKS, NULL);
  g_close (pipe, NULL);
  await_title (ui, "before");
}

/* Stopping waits for the session to go, which it does only once its load has given up. */
static void
test_close_during_a_load (void)
{
  FdUi *ui = fd_ui_start ();
  int pipe = start_endless_load (ui);

  fd_ui_stop (ui);
  g_close (pipe, NULL);
}

static void
test_folder_of_different_traces (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *folder = fd_test_scratch ("mixed");

  g_assert_no_errno (g_mkdir (folder, 0700));

  g_autofree char *folded = fd_test_write ("mixed/stacks", STACKS, -1);
  g_autofree char *script = fd_test_write ("mixed/script", SCRIPT, -1);
  fd_ui_open (ui, folder, NULL);
  fd_ui_click_text ("script");
  fd_ui_xdotool ("key alt+o");
  await_title (ui, "script");
}

static void
test_two_folders_of_different_traces (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *old = fd_test_scratch ("old");
  g_autofree char *new = fd_test_scratch ("new");

  g_free (write_aged ("old/first", STACKS, 1000));
  g_free (fd_test_write ("old/script", SCRIPT, -1));
  g_free (write_aged ("new/second", STACKS, 10));
  fd_ui_open (ui, old, new);
  fd_ui_click_text ("new/second");
  fd_ui_click_text ("old/first");
  fd_ui_click_text ("Compare");
  await_title (ui, "first → second");
}

/* The choice would replace what is open, which a folder that was meant for one side must not do. */
static void
test_folder_of_different_traces_as_a_side (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *folder = fd_test_scratch ("side");

  g_free (fd_test_write ("side/stacks", STACKS, -1));
  g_free (fd_test_write ("side/script", SCRIPT, -1));
  fd_ui_open_text (ui, STACKS, NULL);
  fd_session_open_side (ui->session, FD_AFTER, (const char *const[]){ folder, NULL });
  fd_ui_settle (ui);
  g_assert_error (fd_session_get_error (ui->session), FD_ERROR, FD_ERROR_SEVERAL);
}

static void
test_lower_pane_stays (void)
{
  FdUi *ui = fd_ui_start_with_pane ("callers");

  fd_ui_open_text (ui, STACKS, NULL);
  fd_ui_click_text ("Functions");
  fd_ui_open_text (ui, STACKS, STACKS);
  fd_ui_await_text ("Copy as CSV");
  fd_ui_stop (ui);

  g_autofree char *kept = g_settings_get_string (fd_settings (), "lower-pane");
  g_assert_cmpstr (kept, ==, "functions");
}

static void
test_no_tooltip_over_a_menu (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  GtkWidget *button = fd_ui_await_text ("Main Menu");

  fd_ui_click (button);
  fd_ui_await_text ("Open Folder…");
  g_assert_false (gtk_widget_get_has_tooltip (button));
  fd_ui_xdotool ("key Escape");
  fd_ui_wait_until (gtk_widget_get_has_tooltip (button));
}

static void
retrieve_files_cb (GDBusConnection *bus, const char *sender, const char *path, const char *interface,
                   const char *method, GVariant *arguments, GDBusMethodInvocation *invocation,
                   gpointer unused)
{
  const char *key = NULL;

  g_variant_get_child (arguments, 0, "&s", &key);
  if (g_str_has_suffix (key, "refused"))
    g_dbus_method_invocation_return_dbus_error (invocation, "org.freedesktop.portal.Error.NotAllowed", "No");
  else
    g_dbus_method_invocation_return_value (invocation, g_variant_new_parsed ("([%s],)", key));
}

/* On the test's own bus. GTK looks for it once, as it starts. */
static void
stand_in_for_portal (void)
{
  GDBusConnection *bus = g_bus_get_sync (G_BUS_TYPE_SESSION, NULL, NULL);
  g_autoptr (GDBusNodeInfo) node = g_dbus_node_info_new_for_xml (
      "<node><interface name='org.freedesktop.portal.FileTransfer'><method name='RetrieveFiles'>"
      "<arg type='s'/><arg type='a{sv}'/><arg type='as' direction='out'/></method></interface></node>",
      NULL);

  g_dbus_connection_register_object (bus, "/org/freedesktop/portal/documents", node->interfaces[0],
                                     &(GDBusInterfaceVTable){ .method_call = retrieve_files_cb }, NULL, NULL,
                                     NULL);
  g_bus_own_name_on_connection (bus, "org.freedesktop.portal.Documents", 0, NULL, NULL, NULL, NULL);
}

int
main (int argc, char **argv)
{
  stand_in_for_portal ();
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/window/opening/drop-two-files", test_drop_two_files);
  g_test_add_func ("/window/opening/drop-two-named-files", test_drop_two_named_files);
  g_test_add_func ("/window/opening/families-at-the-start", test_families_at_the_start);
  g_test_add_func ("/window/opening/a-move-is-refused", test_a_move_is_refused);
  g_test_add_func ("/window/opening/drop-two-families", test_drop_two_families);
  g_test_add_func ("/window/opening/drop-processes-on-a-side", test_drop_processes_on_a_side);
  g_test_add_func ("/window/opening/drop-runs-on-a-side", test_drop_runs_on_a_side);
  g_test_add_func ("/window/opening/drop-through-a-portal", test_drop_through_a_portal);
  g_test_add_func ("/window/opening/with-the-keyboard", test_open_with_the_keyboard);
  g_test_add_func ("/window/opening/example", test_example);
  g_test_add_func ("/window/opening/close-traces", test_close_traces);
  g_test_add_func ("/window/opening/failed-load-keeps-what-was-open", test_failed_load_keeps_what_was_open);
  g_test_add_func ("/window/opening/warnings-stay-in-view", test_warnings_stay_in_view);
  g_test_add_func ("/window/opening/long-warnings-can-be-read", test_long_warnings_can_be_read);
  g_test_add_func ("/window/opening/cancel", test_cancel);
  g_test_add_func ("/window/opening/during-a-load", test_open_during_a_load);
  g_test_add_func ("/window/opening/close-during-a-load", test_close_during_a_load);
  g_test_add_func ("/window/opening/folder-of-different-traces", test_folder_of_different_traces);
  g_test_add_func ("/window/opening/two-folders-of-different-traces", test_two_folders_of_different_traces);
  g_test_add_func ("/window/opening/folder-of-different-traces-as-a-side",
                   test_folder_of_different_traces_as_a_side);
  g_test_add_func ("/window/opening/lower-pane-stays", test_lower_pane_stays);
  g_test_add_func ("/window/opening/no-tooltip-over-a-menu", test_no_tooltip_over_a_menu);
  return g_test_run ();
}
