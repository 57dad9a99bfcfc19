#include "base/fd-error.h"
#include "export/order/fd-order-file.h"
#include "support/fd-test.h"

static char *
try_write (const char *trace_text, const char *flags, FdFunctionOrder order, GError **error)
{
  g_autoptr (FdTrace) trace = fd_test_read (trace_text);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, flags);
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM (out);

  if (!fd_order_file_write (analysis, order, out, error))
    return NULL;
  return g_strndup (g_memory_output_stream_get_data (memory), g_memory_output_stream_get_data_size (memory));
}

static void
check (const char *trace_text, const char *flags, FdFunctionOrder order, const char *expected)
{
  g_autofree char *text = try_write (trace_text, flags, order, NULL);

  g_assert_cmpstr (text, ==, expected);
}

static const char samples[] = "app 7 2.0: 1 cpu-clock:\n\t10 late+0x1 (/bin/app)\n\n"
                              "app 7 1.0: 1 cpu-clock:\n\t20 early+0x1 (/bin/app)\n\n"
                              "app 7 1.5: 1 cpu-clock:\n\tffffffff81000000 schedule+0x1 ([kernel.kallsyms])\n"
                              "\t30 middle+0x1 (/bin/app)\n\n";

static void
test_follows_time (void)
{
  check (samples, NULL, FD_ORDER_FIRST_CALL, "early\nmiddle\nlate\n");
}

static void
test_follows_query (void)
{
  check (samples, "--drop=middle", FD_ORDER_FIRST_CALL, "early\nlate\n");
}

static void
test_clusters (void)
{
  const char *stacks = "idle;poll 5\nmain;init 1\nmain;cold;rare 2\nmain;loop;step 90\nmain;loop;log 3\n";

  check (stacks, NULL, FD_ORDER_FIRST_CALL, "idle\npoll\nmain\ninit\ncold\nrare\nloop\nstep\nlog\n");
  check (stacks, NULL, FD_ORDER_CLUSTERED, "main\nloop\nstep\nlog\ncold\nrare\ninit\nidle\npoll\n");
}

static void
test_clusters_recursion (void)
{
  check ("a;b;a;b;c 4\na;a 1\n", NULL, FD_ORDER_CLUSTERED, "a\nb\nc\n");
}

static void
test_refuses_nothing (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (
      try_write ("app 7 1.0: 1 cpu-clock:\n\tffffffff81000000 schedule+0x1 ([kernel.kallsyms])\n\n", NULL,
                 FD_ORDER_FIRST_CALL, &error));
  g_assert_error (error, FD_ERROR, FD_ERROR_USAGE);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/order-file/follows-time", test_follows_time);
  g_test_add_func ("/order-file/follows-query", test_follows_query);
  g_test_add_func ("/order-file/clusters", test_clusters);
  g_test_add_func ("/order-file/clusters-recursion", test_clusters_recursion);
  g_test_add_func ("/order-file/refuses-nothing", test_refuses_nothing);
  return g_test_run ();
}
