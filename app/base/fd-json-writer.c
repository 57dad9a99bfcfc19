/* Writes JSON with json-glib, for reports and for the manifests of saved files. */

#include "base/fd-json-writer.h"

#include <math.h>

JsonBuilder *
fd_json_writer_new (void)
{
  return json_builder_begin_object (json_builder_new ());
}

char *
fd_json_writer_finish (JsonBuilder *json)
{
  g_autoptr (JsonNode) root = json_builder_get_root (json_builder_end_object (json));
  g_autofree char *text = json_to_string (root, TRUE);
  GString *escaped = g_string_append_c (g_string_new (text), '\n');

  /* json-glib 1.6 escapes every control character but this one. */
  g_string_replace (escaped, "\x1f", "\\u001f", 0);
  return g_string_free (escaped, FALSE);
}

static JsonBuilder *
at (JsonBuilder *json, const char *key)
{
  return key ? json_builder_set_member_name (json, key) : json;
}

void
fd_json_add_text (JsonBuilder *json, const char *key, const char *text)
{
  g_autofree char *valid = text ? g_utf8_make_valid (text, -1) : NULL;

  json_builder_add_string_value (at (json, key), valid);
}

void
fd_json_add_known_text (JsonBuilder *json, const char *key, const char *text)
{
  if (text)
    fd_json_add_text (json, key, text);
}

void
fd_json_add_texts (JsonBuilder *json, const char *key, const char *const *texts, guint n_texts)
{
  fd_json_begin_array (json, key);
  for (guint i = 0; i < n_texts; i++)
    fd_json_add_text (json, NULL, texts[i]);
  json_builder_end_array (json);
}

void
fd_json_add_flag (JsonBuilder *json, const char *key, gboolean flag)
{
  json_builder_add_boolean_value (at (json, key), flag);
}

void
fd_json_add_integer (JsonBuilder *json, const char *key, gint64 integer)
{
  json_builder_add_int_value (at (json, key), integer);
}

/* json-glib 1.6 puts ".0" after a number without a point, even after 1e+20. Its neighbor has a point. */
static double
with_a_point (double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  return strchr (g_ascii_dtostr (text, sizeof text, number), '.') ? number : nextafter (number, 0);
}

void
fd_json_add_number (JsonBuilder *json, const char *key, double number)
{
  if (!isfinite (number))
    json_builder_add_null_value (at (json, key));
  else if (number == floor (number) && fabs (number) < 0x1p63)
    fd_json_add_integer (json, key, (gint64) number);
  else
    json_builder_add_double_value (at (json, key), with_a_point (number));
}

void
fd_json_add_date (JsonBuilder *json, const char *key, gint64 date)
{
  g_autoptr (GDateTime) second = g_date_time_new_from_unix_utc (date / G_USEC_PER_SEC);
  g_autoptr (GDateTime) exact = second ? g_date_time_add (second, date % G_USEC_PER_SEC) : NULL;
  g_autofree char *text = exact ? g_date_time_format_iso8601 (exact) : NULL;

  fd_json_add_known_text (json, key, text);
}

void
fd_json_begin_object (JsonBuilder *json, const char *key)
{
  json_builder_begin_object (at (json, key));
}

void
fd_json_begin_array (JsonBuilder *json, const char *key)
{
  json_builder_begin_array (at (json, key));
}
