#include "support/fd-test-json.h"

static GBytes *
to_bytes (const char *json)
{
  return g_bytes_new_take (g_strdelimit (g_strdup (json), "'", '"'), strlen (json));
}

FdTrace *
fd_test_read_json (const char *format, const char *json)
{
  g_autoptr (GBytes) bytes = to_bytes (json);

  return fd_test_read_bytes (format, bytes);
}

void
fd_assert_json_folds_to (const char *format, const char *json, const char *flags, const char *expected)
{
  g_autoptr (FdTrace) trace = fd_test_read_json (format, json);

  fd_assert_folds_to (trace, flags, expected);
}

void
fd_assert_json_refused (const char *json, const char *part)
{
  g_autoptr (GBytes) bytes = to_bytes (json);

  fd_assert_bytes_refused (bytes, part);
}

void
fd_assert_json_cuts_are_noticed (const char *json)
{
  g_autoptr (GBytes) bytes = to_bytes (json);

  fd_assert_cuts_are_noticed (bytes);
}
