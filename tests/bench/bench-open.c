/* Opens a trace and does nothing with it, so that its load is timed apart from any analysis. Prints the
 * seconds that it took. */

#include "formats/readers/ctf/fd-ctf-decoder.h"
#include "open/fd-open.h"

int
main (int argc, char **argv)
{
  fd_ctf_decoder_run_if_asked (argc, argv);

  g_autoptr (GError) error = NULL;
  gint64 start = g_get_monotonic_time ();
  g_autoptr (FdTrace) trace = fd_trace_open_path (argv[argc - 1], &(FdOpenOptions){ 0 }, &error);

  if (trace == NULL) {
    g_printerr ("%s\n", error->message);
    return 1;
  }
  g_print ("%f\n", (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC);
  return 0;
}
