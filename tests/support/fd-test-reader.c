#include "support/fd-test-reader.h"

static FdTrace *
try_read_beginning (GBytes *bytes, gsize length, GError **error)
{
  return fd_test_try_read (g_bytes_get_data (bytes, NULL), (gssize) length, error);
}

FdTrace *
fd_test_read_bytes (const char *format, GBytes *bytes)
{
  g_autoptr (GError) error = NULL;
  FdTrace *trace = try_read_beginning (bytes, g_bytes_get_size (bytes), &error);

  g_assert_no_error (error);
  g_assert_cmpstr (fd_trace_get_run (trace, 0)->format, ==, format);
  return trace;
}

void
fd_assert_bytes_refused (GBytes *bytes, const char *part)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FdTrace) trace = try_read_beginning (bytes, g_bytes_get_size (bytes), &error);

  g_assert_null (trace);
  fd_assert_contains (error->message, part);
}

void
fd_assert_cuts_are_noticed (GBytes *bytes)
{
  for (gsize length = 0; length < g_bytes_get_size (bytes); length++) {
    g_autoptr (FdTrace) trace = try_read_beginning (bytes, length, NULL);

    if (trace && !fd_trace_get_run (trace, 0)->is_cut_short)
      g_error ("A cut after %" G_GSIZE_FORMAT " bytes went unnoticed", length);
  }
}

static char *
join_warnings (const FdTrace *trace)
{
  const GPtrArray *warnings = fd_trace_get_run (trace, 0)->warnings;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < warnings->len; i++)
    g_string_append_printf (text, "%s\n", (const char *) warnings->pdata[i]);
  return g_string_free (text, FALSE);
}

void
fd_assert_warns (const FdTrace *trace, const char *part)
{
  g_autofree char *warnings = join_warnings (trace);

  fd_assert_contains (warnings, part);
}

void
fd_assert_only_warning (const FdTrace *trace, const char *part)
{
  g_autofree char *warnings = join_warnings (trace);

  if (fd_trace_get_run (trace, 0)->warnings->len != (part ? 1 : 0))
    g_error ("Expected %s, but the warnings are:\n%s", part ? part : "none", warnings);
  if (part)
    fd_assert_contains (warnings, part);
}

void
fd_assert_metrics (const FdTrace *trace, const char *expected)
{
  const FdProfile *profile = fd_trace_get_run (trace, 0);
  g_autoptr (GString) names = g_string_new (NULL);

  for (FdId i = 0; i < profile->n_metrics; i++)
    g_string_append_printf (names, "%s%s%s", i > 0 ? " " : "", i == profile->default_metric ? "*" : "",
                            profile->metrics[i].name);
  g_assert_cmpstr (names->str, ==, expected);
}

const FdLocation *
fd_test_find_location (const FdTrace *trace, const char *function)
{
  const FdProfile *profile = fd_trace_get_run (trace, 0);

  for (FdId i = 0; i < profile->n_locations; i++)
    if (g_str_equal (profile->functions[profile->locations[i].function].name, function))
      return &profile->locations[i];
  g_error ("There is no function %s", function);
}

const FdFunction *
fd_test_find_function (const FdTrace *trace, const char *function)
{
  return &fd_trace_get_run (trace, 0)->functions[fd_test_find_location (trace, function)->function];
}
