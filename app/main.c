/* Starts a command, or the window. */

#include "cli/fd-cli.h"
#include "cli/fd-command.h"
#include "cli/fd-terminal.h"
#include "formats/readers/ctf/fd-ctf-decoder.h"

#if FD_HAS_GUI
#include "ui/fd-application.h"
#endif

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>
#include <stdio.h>

/* Output is UTF-8 in every locale: GLib's own printing would turn "µs" into "?s" on a build server. */
static void
print_output (const char *text)
{
  (void) fputs (text, stdout);
}

static void
print_message (const char *text)
{
  (void) fputs (text, stderr);
}

static void
set_up_text (void)
{
  const char *translations = g_getenv ("FLAMEDIFF_LOCALEDIR");

  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, translations ? translations : FD_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_print_handler (print_output);
  g_set_printerr_handler (print_message);
}

/* Each step from a file to a picture frees arrays of some megabytes, and the next would have to fault new
 * pages in. Larger arrays stay mapped by themselves, so that they grow without being copied. */
static void
keep_freed_memory (void)
{
  mallopt (M_MMAP_THRESHOLD, 16 << 20);
  mallopt (M_TRIM_THRESHOLD, 64 << 20);
}

static int
show_window (const FdRequest *request)
{
#if FD_HAS_GUI
  return fd_application_run (request);
#else
  fd_terminal_tell (_ ("this build has no window; see “flamediff --help” for its commands"));
  return FD_EXIT_ERROR;
#endif
}

int
main (int argc, char **argv)
{
  g_autoptr (FdRequest) to_show = NULL;

  fd_ctf_decoder_run_if_asked (argc, argv);
  set_up_text ();
  keep_freed_memory ();

  int status = fd_cli_run (argv, &to_show);
  return to_show ? show_window (to_show) : status;
}
