#include "support/fd-test-library.h"

#include <glib/gstdio.h>
#include <utime.h>

void
fd_test_put (const char *name, const char *content, gint64 modified)
{
  g_autofree char *path = fd_test_write (name, content, -1);

  if (modified != 0)
    g_assert_no_errno (g_utime (path, &(struct utimbuf){ modified, modified }));
}

void
fd_assert_file_holds (const char *name, const char *content)
{
  g_autofree char *found = fd_test_read_scratch (name);

  g_assert_cmpstr (found, ==, content);
}

void
fd_test_save (const char *name, const char *folded)
{
  g_autoptr (FdRun) run = fd_run_argv (
      folded, (const char *const[]){ fd_test_program (), "save", "-", "--force", "--dst", name, NULL });

  fd_assert_succeeded (run);
}

void
fd_assert_listed (const char *key, const char *names)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("list", "--json");
  g_autoptr (JsonObject) listing = fd_run_parse_json (run);
  JsonArray *entries = json_object_get_array_member (listing, key);
  g_autoptr (GString) found = g_string_new (NULL);

  fd_assert_succeeded (run);
  for (guint i = 0; i < json_array_get_length (entries); i++) {
    JsonObject *entry = json_array_get_object_element (entries, i);

    g_assert_cmpint (json_object_get_int_member (entry, "id"), ==, i + 1);
    g_string_append_printf (found, "%s%s", i > 0 ? "|" : "", json_object_get_string_member (entry, "name"));
  }
  g_assert_cmpstr (found->str, ==, names);
}

void
fd_assert_shows (const char *source, const char *folded)
{
  fd_must_run ("export", "-o", "shown.folded", "--", source);
  fd_assert_file_holds ("shown.folded", folded);
}
