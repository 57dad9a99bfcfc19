#include "ui/support/fd-ui-test.h"
#include "ui/window/fd-notices.h"

#define ADDRESSES "0x401010;0x401110 300\n0x401010 100\n"
#define LISTING "0000000000401000 T main\n0000000000401100 T parse\n0000000000401200 T _fini\n"

static gboolean
side_folds_to (FdUi *ui, FdSide side, const char *expected)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (fd_session_get_trace (ui->session, side), NULL, NULL);
  g_autofree char *folded = fd_test_fold (analysis, FD_BEFORE);

  return g_str_equal (folded, expected);
}

static gboolean
notices_say (FdUi *ui, const char *part)
{
  GtkWidget *notices = fd_ui_find_type (ui->window, FD_TYPE_NOTICES);
  g_autofree char *text = notices ? fd_ui_read (notices) : g_strdup ("");

  return strstr (text, part) != NULL;
}

static void
load_symbols (FdUi *ui, FdSide side, const char *path)
{
  fd_ui_click_text (fd_session_get_trace (ui->session, side)->name);
  fd_ui_click_text ("Load Symbols…");
  fd_ui_choose_file (path);
  fd_ui_wait_until (side_folds_to (ui, side, "main 100\nmain;parse 300\n"));
  fd_ui_settle (ui);
}

static void
test_each_side_on_its_own (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *listing = fd_test_write ("app.nm", LISTING, -1);

  fd_ui_open_text (ui, ADDRESSES, ADDRESSES);
  load_symbols (ui, FD_AFTER, listing);
  g_assert_true (side_folds_to (ui, FD_BEFORE, "0x401010 100\n0x401010;0x401110 300\n"));
  g_assert_true (notices_say (ui, "no function names"));

  load_symbols (ui, FD_BEFORE, listing);
  fd_ui_wait_until (!notices_say (ui, "no function names"));
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/window/symbols/each-side-on-its-own", test_each_side_on_its_own);
  return g_test_run ();
}
