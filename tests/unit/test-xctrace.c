/* Instruments' exported table of samples. */

#include "support/fd-test-reader.h"

#define TABLE(schema, rows)                                                                                  \
  "<?xml version='1.0'?>\n<trace-query-result><node><schema name='" schema "'/>" rows                        \
  "</node></trace-query-result>"
#define FIRST_ROW                                                                                                     \
  "<row><sample-time id='1'>100</sample-time><thread id='2' fmt='main 0x3 (shop, pid: 5)'><tid id='3'>3</tid>"        \
  "<process id='4' fmt='shop (5)'><pid id='5'>5</pid></process></thread><process ref='4'/>"                           \
  "<thread-state id='6'>Running</thread-state><weight id='7'>1000</weight><backtrace id='8'>"                         \
  "<frame id='9' name='a&lt;int&gt;' addr='0x1010'><binary id='10' name='shop' load-addr='0x1000' path='/bin/shop'/>" \
  "<source line='7'><path id='11'>/src/a.c</path></source></frame>"                                                   \
  "<frame id='12' name='main' addr='0x1020'><binary ref='10'/></frame></backtrace></row>"
#define ROW(rest) "<row><sample-time ref='1'/><thread ref='2'/><weight ref='7'/>" rest "</row>"
#define ROWS                                                                                                 \
  FIRST_ROW ROW ("<tagged-backtrace id='13'><backtrace ref='8'/><uint64>0</uint64></tagged-backtrace>")      \
      ROW ("<tagged-backtrace ref='13'/>") ROW ("<tagged-backtrace><frame ref='12'/></tagged-backtrace>")    \
          ROW ("<sentinel/>") ROW ("<thread-state>Blocked</thread-state><backtrace ref='8'/>")

static GBytes *
to_bytes (const char *text)
{
  return g_bytes_new (text, strlen (text));
}

static void
test_references_and_shapes (void)
{
  g_autoptr (GBytes) bytes = to_bytes (TABLE ("time-profile", ROWS));
  g_autoptr (FdTrace) trace = fd_test_read_bytes ("xctrace", bytes);

  fd_assert_metrics (trace, "*time samples waiting");
  fd_assert_folds_to (trace, "--thread=main", "[no stack] 1000\nmain 1000\nmain;a<int> 3000\n");
  fd_assert_folds_to (trace, "--metric=waiting", "main;a<int> 1000\n");
  g_assert_cmpstr (fd_test_find_function (trace, "a<int>")->library, ==, "/bin/shop");
  g_assert_cmpstr (fd_test_find_function (trace, "a<int>")->file, ==, "/src/a.c");
  fd_assert_cuts_are_noticed (bytes);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { TABLE ("time-sample", ""), "xctrace export" },
    { "<?xml version='1.0'?><trace-toc></trace-toc>", "xctrace export" },
    { TABLE ("time-profile", "<row><backtrace><text-addresses/></backtrace></row>"), "Xcode 14.3" },
    { TABLE ("time-profile", FIRST_ROW ROW ("<backtrace ref='7'/>")), "never defined" },
    { TABLE ("time-profile", "<row><backtrace id='1'><backtrace ref='1'/></backtrace></row>"),
      "never defined" },
    { TABLE ("time-profile", "<row></frame>"), "XML is damaged" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GBytes) bytes = to_bytes (cases[i][0]);

    fd_assert_bytes_refused (bytes, cases[i][1]);
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/xctrace/references-and-shapes", test_references_and_shapes);
  g_test_add_func ("/xctrace/refusals", test_refusals);
  return g_test_run ();
}
