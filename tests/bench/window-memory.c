/* Opens and closes a trace in the real window, and prints the bytes of heap in use after each round. Run it
 * under tests/ui/with-display, with the trace and the number of rounds. */

#include "ui/support/fd-ui-test.h"

#include <malloc.h>

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);

  g_autoptr (FdUi) ui = fd_ui_start ();
  fd_session_set_view (ui->session, "pane", "functions", NULL);
  for (guint64 rounds = g_ascii_strtoull (argv[2], NULL, 10); rounds > 0; rounds--) {
    fd_ui_open (ui, argv[1], argv[1]);
    g_assert_nonnull (fd_session_get_analysis (ui->session));
    fd_session_close (ui->session);
    fd_ui_settle (ui);

    struct mallinfo2 heap = mallinfo2 ();
    g_print ("%zu\n", heap.uordblks + heap.hblkhd);
  }
  return 0;
}
