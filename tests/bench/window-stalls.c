/* Opens two traces in the real window, does what users do, and prints how long the main loop was blocked:
 * a line of "NAME<tab>MILLISECONDS" for each action. Run it under tests/ui/with-display. */

#include "base/fd-error.h"
#include "ui/graph/fd-canvas.h"
#include "ui/support/fd-ui-test.h"

/* Panes work on their own threads, unseen by the session. Their results come within this time. */
#define AFTERMATH (1500 * G_TIME_SPAN_MILLISECOND)

static const char *const actions[][3] = {
  { "side by side", "session.layout", "side-by-side" },
  { "difference", "session.layout", "diff" },
  { "zoom", "session.zoom-in" },
  { "back", "session.back" },
  { "Call Tree", "session.pane", "call-tree" },
  { "Functions", "session.pane", "functions" },
  { "Callers", "session.pane", "callers" },
  { "Call Graph", "session.pane", "call-graph" },
  { "scale", "session.scale", "total" },
  { "group by thread", "session.group", "thread" },
  { "no groups", "session.group", "none" },
  { "bottom-up", "session.bottom-up" },
  { "top-down", "session.bottom-up" },
  { "flame chart", "session.chart" },
  { "flame graph", "session.chart" },
  { "collapse recursion", "transform.collapse-recursion" },
  { "swap", "session.swap" },
  { "undo", "library.undo" },
  { "copy image", "export.copy-image" },
  { "save", "library.save" },
};

static gint64 awake_since;
static gint64 longest_stall;

static int
timed_poll (GPollFD *fds, guint n_fds, int timeout)
{
  gint64 stall = g_get_monotonic_time () - awake_since;
  int n_ready = g_poll (fds, n_fds, timeout);

  longest_stall = MAX (longest_stall, stall);
  awake_since = g_get_monotonic_time ();
  return n_ready;
}

static void
report (FdUi *ui, const char *name)
{
  fd_ui_wait_until (!fd_session_is_busy (ui->session) && !fd_session_is_searching (ui->session));
  g_assert_no_error (fd_session_get_error (ui->session));

  gint64 end = g_get_monotonic_time () + AFTERMATH;
  fd_ui_wait_until (g_get_monotonic_time () > end);
  g_print ("%s\t%.1f\n", name, (double) longest_stall / G_TIME_SPAN_MILLISECOND);
  longest_stall = 0;
}

static void
measure_search (FdUi *ui)
{
  fd_ui_xdotool ("key ctrl+f e");
  report (ui, "search");
  fd_ui_xdotool ("key Return");
  report (ui, "next match");
  fd_ui_xdotool ("key Escape Down Down Down");
  report (ui, "select");
  g_assert_true (fd_session_set_view (ui->session, "search", "(.*)*(.*)*\\d{20}", NULL));
  report (ui, "search that gives up");
  g_assert_error (fd_session_get_graph (ui->session)->search->error, FD_ERROR, FD_ERROR_LIMIT);
  g_assert_true (fd_session_set_view (ui->session, "search", NULL, NULL));
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);

  g_autoptr (FdUi) ui = fd_ui_start ();
  awake_since = g_get_monotonic_time ();
  g_main_context_set_poll_func (NULL, timed_poll);

  fd_ui_open (ui, argv[1], argv[2]);
  report (ui, "open");
  measure_search (ui);
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++) {
    GtkWidget *canvas = fd_ui_find_type (ui->window, FD_TYPE_CANVAS);

    g_assert_true (gtk_widget_activate_action (canvas ? canvas : ui->window, actions[i][1],
                                               actions[i][2] ? "s" : NULL, actions[i][2]));
    report (ui, actions[i][0]);
  }
  fd_session_close (ui->session);
  report (ui, "close");
  return 0;
}
