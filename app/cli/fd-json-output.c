#include "cli/fd-json-output.h"

#include <math.h>

void
fd_json_add_string (JsonBuilder *json, const char *name, const char *value)
{
  json_builder_add_string_value (json_builder_set_member_name (json, name), value);
}

void
fd_json_add_number (JsonBuilder *json, const char *name, double value)
{
  json_builder_set_member_name (json, name);
  if (!isfinite (value))
    json_builder_add_null_value (json);
  else if (value == floor (value) && fabs (value) < 0x1p63)
    json_builder_add_int_value (json, (gint64) value);
  else
    json_builder_add_double_value (json, value);
}

void
fd_json_add_strings (JsonBuilder *json, const char *name, const GPtrArray *values)
{
  fd_json_begin_array (json, name);
  for (guint i = 0; i < values->len; i++)
    json_builder_add_string_value (json, g_ptr_array_index (values, i));
  json_builder_end_array (json);
}

void
fd_json_begin_array (JsonBuilder *json, const char *name)
{
  json_builder_begin_array (json_builder_set_member_name (json, name));
}

void
fd_json_print (JsonBuilder *json)
{
  g_autoptr (JsonNode) root = json_builder_get_root (json);
  g_autofree char *text = json_to_string (root, TRUE);

  /* json-glib 1.6 writes 1e+20 as "1e+20.0", which is not JSON. Only a number can end a line so. */
  g_autoptr (GRegex) fraction =
      g_regex_new ("(?<=e[+-]\\d\\d|e[+-]\\d{3})\\.0(?=,?$)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autofree char *mended = g_regex_replace_literal (fraction, text, -1, 0, "", 0, NULL);
  g_autoptr (GString) escaped = g_string_new (mended);

  /* json-glib escapes every control character but this one, which makes its output invalid. */
  g_string_replace (escaped, "\x1f", "\\u001f", 0);
  g_print ("%s\n", escaped->str);
}
