/* Clicks a benchmark's row in the real window, and prints the seconds until its chart and the graph of its
 * latest change are drawn. It takes a folder of traces for the library, the benchmark's name, and what its
 * row says once all of them are listed. Run it under tests/ui/with-display. */

#include "library/fd-library.h"
#include "ui/history/fd-open-history.h"
#include "ui/support/fd-ui-test.h"

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);

  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *traces = fd_library_get_kind_folder (FD_STORED_TRACE);

  fd_ui_run ((const char *const[]){ "cp", "-RT", argv[1], traces, NULL });
  fd_ui_wait_until (fd_ui_says (FD_TYPE_WINDOW, argv[3]));
  fd_ui_point_at (fd_ui_await_text (argv[2]), 0.5, 0.5);

  gint64 start = g_get_monotonic_time ();
  fd_ui_xdotool ("click 1");
  fd_ui_wait_until (fd_open_history_get (ui->session) && fd_open_history_is_shown (ui->session));
  fd_ui_settle (ui);
  g_print ("%f\n", (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC);
  return 0;
}
