/* Reads small JSON documents that anyone may have written. */

#include "store/fd-manifest.h"

#include "base/fd-error.h"
#include "base/fd-span.h"

#include <glib/gi18n.h>
#include <math.h>
#include <yajl/yajl_parse.h>

/* Freeing and copying a tree recurse, so its depth is checked before it is built. */
#define DEEPEST 32

static int
open_level (void *depth)
{
  return ++*(int *) depth <= DEEPEST;
}

static int
close_level (void *depth)
{
  --*(int *) depth;
  return TRUE;
}

static gboolean
is_shallow_json (const char *text)
{
  static const yajl_callbacks callbacks = { .yajl_start_map = open_level,
                                            .yajl_end_map = close_level,
                                            .yajl_start_array = open_level,
                                            .yajl_end_array = close_level };
  int depth = 0;
  yajl_handle parser = yajl_alloc (&callbacks, NULL, &depth);
  gboolean is_valid = yajl_parse (parser, (const guchar *) text, strlen (text)) == yajl_status_ok &&
                      yajl_complete_parse (parser) == yajl_status_ok;

  yajl_free (parser);
  return is_valid;
}

FdManifest *
fd_manifest_parse (GBytes *text, GError **error)
{
  g_autofree char *terminated = g_strndup (g_bytes_get_data (text, NULL), g_bytes_get_size (text));
  g_autoptr (FdManifest) self =
      terminated && is_shallow_json (terminated) ? yajl_tree_parse (terminated, NULL, 0) : NULL;

  if (YAJL_IS_OBJECT (self))
    return g_steal_pointer (&self);
  fd_fail (error, FD_ERROR_DAMAGED, _ ("the file is damaged: its manifest is not valid JSON"));
  return NULL;
}

FdManifest *
fd_manifest_get (FdManifest *self, const char *key)
{
  return yajl_tree_get (self, (const char *[]){ key, NULL }, yajl_t_any);
}

char *
fd_manifest_dup_text (FdManifest *self, const char *key)
{
  FdManifest *value = fd_manifest_get (self, key);

  return YAJL_IS_STRING (value) ? g_utf8_make_valid (value->u.string, -1) : NULL;
}

GStrv
fd_manifest_dup_texts (FdManifest *self, const char *key)
{
  FdManifest *array = fd_manifest_get (self, key);
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();

  for (guint i = 0; i < fd_manifest_count (array); i++) {
    g_autofree char *text = fd_manifest_dup_text (fd_manifest_get_nth (array, i), NULL);

    g_strv_builder_add (texts, text ? text : "");
  }
  return fd_manifest_count (array) > 0 ? g_strv_builder_end (texts) : NULL;
}

gboolean
fd_manifest_get_flag (FdManifest *self, const char *key)
{
  FdManifest *value = fd_manifest_get (self, key);

  return YAJL_IS_TRUE (value);
}

gint64
fd_manifest_get_integer (FdManifest *self, const char *key, gint64 fallback)
{
  FdManifest *value = fd_manifest_get (self, key);

  return YAJL_IS_INTEGER (value) ? YAJL_GET_INTEGER (value) : fallback;
}

/* yajl's own conversion follows the locale. */
double
fd_manifest_get_number (FdManifest *self, const char *key, double fallback)
{
  FdManifest *value = fd_manifest_get (self, key);
  double number = 0;

  return YAJL_IS_NUMBER (value) && fd_span_to_double (fd_span (value->u.number.r), &number) &&
                 isfinite (number)
             ? number
             : fallback;
}

gint64
fd_manifest_get_date (FdManifest *self, const char *key)
{
  g_autofree char *text = fd_manifest_dup_text (self, key);
  g_autoptr (GDateTime) date = text ? g_date_time_new_from_iso8601 (text, NULL) : NULL;

  return date ? MAX (0, g_date_time_to_unix (date) * G_USEC_PER_SEC + g_date_time_get_microsecond (date)) : 0;
}

int
fd_manifest_get_word (FdManifest *self, const char *key, const char *const *words)
{
  g_autofree char *text = fd_manifest_dup_text (self, key);

  for (int i = 0; words[i]; i++)
    if (g_strcmp0 (text, words[i]) == 0)
      return i;
  return -1;
}

guint
fd_manifest_count (FdManifest *self)
{
  if (YAJL_IS_OBJECT (self))
    return (guint) self->u.object.len;
  return YAJL_IS_ARRAY (self) ? (guint) self->u.array.len : 0;
}

FdManifest *
fd_manifest_get_nth (FdManifest *self, guint index)
{
  if (index >= fd_manifest_count (self))
    return NULL;
  return YAJL_IS_OBJECT (self) ? self->u.object.values[index] : self->u.array.values[index];
}

char *
fd_manifest_dup_nth_key (FdManifest *self, guint index)
{
  gboolean has_key = YAJL_IS_OBJECT (self) && index < self->u.object.len;

  return g_utf8_make_valid (has_key ? self->u.object.keys[index] : "", -1);
}
