#include "store/fd-manifest.h"

#include <string.h>

FdManifestWriter *
fd_manifest_writer_new (void)
{
  FdManifestWriter *self = yajl_gen_alloc (NULL);

  yajl_gen_config (self, yajl_gen_beautify, TRUE);
  yajl_gen_config (self, yajl_gen_indent_string, " ");
  yajl_gen_map_open (self);
  return self;
}

GBytes *
fd_manifest_writer_finish (FdManifestWriter *self)
{
  const guchar *text = NULL;
  size_t length = 0;

  yajl_gen_map_close (self);
  yajl_gen_get_buf (self, &text, &length);
  return g_bytes_new (text, length);
}

/* Does nothing for NULL, which is the key of an array's element. */
static void
put_text (FdManifestWriter *self, const char *text)
{
  g_autofree char *valid = text ? g_utf8_make_valid (text, -1) : NULL;

  if (valid)
    yajl_gen_string (self, (const guchar *) valid, strlen (valid));
}

void
fd_manifest_add_text (FdManifestWriter *self, const char *key, const char *text)
{
  put_text (self, text ? key : NULL);
  put_text (self, text);
}

void
fd_manifest_add_texts (FdManifestWriter *self, const char *key, const char *const *texts)
{
  if (texts == NULL)
    return;

  fd_manifest_begin_array (self, key);
  for (; *texts; texts++)
    put_text (self, *texts);
  fd_manifest_end_array (self);
}

void
fd_manifest_add_flag (FdManifestWriter *self, const char *key, gboolean flag)
{
  put_text (self, key);
  yajl_gen_bool (self, flag);
}

void
fd_manifest_add_integer (FdManifestWriter *self, const char *key, gint64 integer)
{
  put_text (self, key);
  yajl_gen_integer (self, integer);
}

void
fd_manifest_add_number (FdManifestWriter *self, const char *key, double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_dtostr (text, sizeof text, number);
  put_text (self, key);
  yajl_gen_number (self, text, strlen (text));
}

void
fd_manifest_add_date (FdManifestWriter *self, const char *key, gint64 date)
{
  g_autoptr (GDateTime) second = g_date_time_new_from_unix_utc (date / G_USEC_PER_SEC);
  g_autoptr (GDateTime) exact = second ? g_date_time_add (second, date % G_USEC_PER_SEC) : NULL;
  g_autofree char *text = exact ? g_date_time_format_iso8601 (exact) : NULL;

  fd_manifest_add_text (self, key, text);
}

void
fd_manifest_begin_object (FdManifestWriter *self, const char *key)
{
  put_text (self, key);
  yajl_gen_map_open (self);
}

void
fd_manifest_end_object (FdManifestWriter *self)
{
  yajl_gen_map_close (self);
}

void
fd_manifest_begin_array (FdManifestWriter *self, const char *key)
{
  put_text (self, key);
  yajl_gen_array_open (self);
}

void
fd_manifest_end_array (FdManifestWriter *self)
{
  yajl_gen_array_close (self);
}

static void
copy_value (FdManifestWriter *self, const char *key, FdManifest *value) /* NOLINT(misc-no-recursion) */
{
  gboolean is_object = value->type == yajl_t_object;

  put_text (self, key);
  if (value->type == yajl_t_string) {
    put_text (self, value->u.string);
  } else if (value->type == yajl_t_number) {
    yajl_gen_number (self, value->u.number.r, strlen (value->u.number.r));
  } else if (is_object || value->type == yajl_t_array) {
    (is_object ? yajl_gen_map_open : yajl_gen_array_open) (self);
    for (guint i = 0; i < fd_manifest_count (value); i++)
      copy_value (self, is_object ? value->u.object.keys[i] : NULL, fd_manifest_get_nth (value, i));
    (is_object ? yajl_gen_map_close : yajl_gen_array_close) (self);
  } else if (value->type == yajl_t_null) {
    yajl_gen_null (self);
  } else {
    yajl_gen_bool (self, value->type == yajl_t_true);
  }
}

void
fd_manifest_add_members (FdManifestWriter *self, FdManifest *object, const char *const *except)
{
  for (guint i = 0; i < fd_manifest_count (object); i++)
    if (!g_strv_contains (except, object->u.object.keys[i]))
      copy_value (self, object->u.object.keys[i], fd_manifest_get_nth (object, i));
}
