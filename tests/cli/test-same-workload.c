/* One recording in several formats is one profile. */

#include "support/fd-test-run.h"

static const char *const formats[] = { "folded", "perf-script", "trace-event", "pprof" };

/* Each is in a file that is named after its format. */
static gboolean
write_workloads (void)
{
  g_autofree char *workload = fd_test_shared ("tools/workload");

  for (gsize i = 0; workload && i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (FdRun) run =
        fd_run ("sh", "-c", "\"$0\" --samples 1000 \"$1\" > \"$1\"", workload, formats[i]);

    g_assert_cmpint (run->status, ==, 0);
  }
  return workload != NULL;
}

/* Each function's share of the total, since folded stacks have no unit. */
static char *
function_table (const char *format)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("top", "--json", format);
  g_autoptr (JsonObject) top = fd_run_parse_json (run);
  JsonArray *functions = json_object_get_array_member (top, "functions");
  double total = json_object_get_double_member (top, "total");
  GString *table = g_string_new (NULL);

  g_assert_cmpstr (json_object_get_string_member (top, "format"), ==, format);
  g_assert_cmpuint (json_array_get_length (functions), >, 100);
  for (guint i = 0; i < json_array_get_length (functions); i++) {
    JsonObject *row = json_array_get_object_element (functions, i);

    g_string_append_printf (table, "%s %.9f %.9f\n", json_object_get_string_member (row, "name"),
                            json_object_get_double_member (row, "self") / total,
                            json_object_get_double_member (row, "inclusive") / total);
  }
  return g_string_free (table, FALSE);
}

static void
assert_no_findings (const char *before, const char *after)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("report", "--json", before, after);
  g_autoptr (JsonObject) report = fd_run_parse_json (run);

  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (report, "findings")), ==, 0);
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (report, "suspects")), ==, 0);
}

static void
test_formats_agree (void)
{
  if (!write_workloads ())
    return;

  g_autofree char *expected = function_table (formats[0]);
  for (gsize i = 1; i < G_N_ELEMENTS (formats); i++) {
    g_autofree char *table = function_table (formats[i]);

    g_assert_cmpstr (table, ==, expected);
    for (gsize j = 0; j < i; j++) {
      assert_no_findings (formats[i], formats[j]);
      assert_no_findings (formats[j], formats[i]);
    }
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/same-workload/formats-agree", test_formats_agree);
  return g_test_run ();
}
