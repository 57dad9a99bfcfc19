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
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE (2 << 20)

/* Enough for the tree of two large traces. Only what is touched takes memory. */
#define HEAP_RESERVE (128 << 20)

/* So few threads seldom meet at the heap's lock. */
#define MOST_SHARING_THREADS 4

/* The C library's own number of heaps for each processor. */
#define ARENAS_EACH 8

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
  mallopt (M_TRIM_THRESHOLD, HEAP_RESERVE + 2 * HUGE_PAGE);
}

/* Faults on small pages are a tenth of a large comparison's time. The heap's start keeps them, so that a
 * small job clears no huge page. Returns that start. */
static char *
reserve_huge_pages (void)
{
  char *start = sbrk (0);

  mallopt (M_TOP_PAD, HEAP_RESERVE);
  g_free (g_malloc (HUGE_PAGE));
  mallopt (M_TOP_PAD, HUGE_PAGE / 16);
  if ((char *) sbrk (0) - start >= HEAP_RESERVE)
    madvise (start + 2 * (gsize) HUGE_PAGE, HEAP_RESERVE - 2 * (gsize) HUGE_PAGE, MADV_HUGEPAGE);
  return start;
}

/* Threads that share the main heap get its huge pages, and leave their freed memory to the next step. Many
 * threads would wait for its lock, and a window's main thread must never. */
static void
share_heap (gboolean is_command)
{
  int n_processors = (int) g_get_num_processors ();

  mallopt (M_ARENA_MAX, is_command && n_processors <= MOST_SHARING_THREADS ? 1 : ARENAS_EACH * n_processors);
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
  share_heap (TRUE);

  char *heap = reserve_huge_pages ();
  int status = fd_cli_run (argv, &to_show);
  if (to_show == NULL)
    return status;

  /* The kernel may take long to find a huge page, and a window must not wait. */
  madvise (heap, HEAP_RESERVE, MADV_NOHUGEPAGE);
  share_heap (FALSE);
  return show_window (to_show);
}
