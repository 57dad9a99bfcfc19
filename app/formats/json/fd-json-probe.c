/* Tells the JSON formats apart by the keys at the head of a file. */

#include "formats/json/fd-json-probe.h"

#include "base/fd-error.h"
#include "formats/fd-reader.h"
#include "formats/json/fd-json.h"

#include <glib/gi18n.h>

/* No clue lies deeper. */
#define DEEPEST 6

static const char *
inside (const char *path, const char *member)
{
  return g_str_has_prefix (path, member) && path[strlen (member)] == '.' ? path + strlen (member) : path;
}

/* A reply of the inspector protocol and an old Firefox recording hold the profile in a member. */
static gboolean
is_clue (const char *path, const char *const *clues)
{
  path = inside (inside (path, ".result"), ".profile");
  while (*clues && !g_str_has_prefix (path, *clues))
    clues++;
  return *clues != NULL;
}

/* `lengths` holds that of the path at each depth. */
static void
follow (GString *path, gsize *lengths, const FdJsonToken *token)
{
  g_string_truncate (path, lengths[token->depth - 1]);
  g_string_append (path, token->key.length > 0 ? "." : "[]");
  g_string_append_len (path, token->key.data, (gssize) token->key.length);
  lengths[token->depth] = path->len;
  if (token->type == FD_JSON_NUMBER)
    g_string_append_c (path, '#');
}

static gboolean
is_at_container (const FdJson *json)
{
  return json->at->type == FD_JSON_OBJECT || json->at->type == FD_JSON_ARRAY;
}

gboolean
fd_json_probe (FdSpan head, const char *const *clues)
{
  g_autoptr (FdJson) json = fd_json_new_for_text (head);
  g_autoptr (GString) path = g_string_new (NULL);
  gsize lengths[DEEPEST + 1] = { 0 };

  if (!is_at_container (json))
    return FALSE;
  for (fd_json_step (json); json->at->depth > 0; fd_json_step (json)) {
    if (json->at->depth <= DEEPEST && json->at->type != FD_JSON_END) {
      follow (path, lengths, json->at);
      if (is_clue (path->str, clues))
        return TRUE;
    }
  }
  return FALSE;
}

gboolean
fd_json_probe_goes_on (FdSpan head)
{
  g_autoptr (FdJson) json = fd_json_new_for_text (head);

  return head.length == FD_PROBE_SIZE && is_at_container (json) && fd_json_finish (json, 0, NULL);
}

gboolean
fd_json_check_unknown (FdSpan head, GError **error)
{
  g_autoptr (FdJson) json = fd_json_new_for_text (head);
  g_autoptr (GError) fault = NULL;

  if (json->at->type == FD_JSON_ARRAY)
    fd_json_step (json);
  if (json->at->type != FD_JSON_OBJECT)
    return TRUE;
  if (!fd_json_finish (json, 0, &fault))
    return fd_fail (error, FD_ERROR_FORMAT, "%s", fault->message);
  return fd_fail (error, FD_ERROR_FORMAT,
                  _ ("this is JSON, but not a trace in any format that Flamediff reads"));
}
