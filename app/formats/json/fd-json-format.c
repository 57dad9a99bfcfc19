#include "formats/json/fd-json-format.h"

#include "formats/fd-reader.h"
#include "formats/json/fd-json.h"
#include "model/fd-error.h"

#include <glib/gi18n.h>

/* No clue lies deeper. */
#define DEEPEST 6

/* How the path to some value begins: ".key" is a member, "[]" an element and "#" a number. There is a clue
 * for every member that can be long enough to fill the head. */
static const char *const *const clues[] = {
  [FD_JSON_FORMAT_TRACE_EVENT] =
      (const char *const[]){ ".traceEvents", ".stackFrames", ".samples[].sf", "[].ph", NULL },
  [FD_JSON_FORMAT_CPUPROFILE] =
      (const char *const[]){ ".nodes[].callFrame", ".head.functionName", ".head.callUID", ".head.hitCount",
                             ".head.children[].functionName", ".timeDeltas[]#", ".timestamps[]#",
                             ".samples[]#", NULL },
  [FD_JSON_FORMAT_SPEEDSCOPE] =
      (const char *const[]){ ".shared.frames[]", ".profiles[].events", ".profiles[].samples[][]",
                             ".profiles[].weights", ".profiles[].startValue", NULL },
  [FD_JSON_FORMAT_GECKO] = (const char *const[]){ ".meta.interval",
                                                  ".meta.preprocessedProfileVersion",
                                                  ".meta.markerSchema",
                                                  ".libs[].breakpadId",
                                                  ".libs[].debugName",
                                                  ".threads[].frameTable",
                                                  ".threads[].funcTable",
                                                  ".threads[].markers",
                                                  ".threads[].samples",
                                                  ".threads[].stackTable",
                                                  ".threads[].stringArray",
                                                  ".threads[].stringTable",
                                                  ".shared.frameTable",
                                                  ".shared.funcTable",
                                                  ".shared.stackTable",
                                                  ".shared.stringArray",
                                                  ".processes[].libs",
                                                  ".processes[].meta",
                                                  ".processes[].threads",
                                                  ".counters[].sample",
                                                  ".pages[].innerWindowID",
                                                  ".profilerOverhead",
                                                  NULL },
};

static const char *
inside (const char *path, const char *member)
{
  return g_str_has_prefix (path, member) && path[strlen (member)] == '.' ? path + strlen (member) : path;
}

/* A reply of the inspector protocol and an old Firefox recording hold the profile in a member. */
static FdJsonFormat
format_with_path (const char *path)
{
  path = inside (inside (path, ".result"), ".profile");
  for (FdJsonFormat format = FD_JSON_FORMAT_TRACE_EVENT; format < G_N_ELEMENTS (clues); format++)
    for (const char *const *clue = clues[format]; *clue; clue++)
      if (g_str_has_prefix (path, *clue))
        return format;
  return FD_JSON_FORMAT_NONE;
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

static FdJsonFormat
find_clue (FdJson *json)
{
  g_autoptr (GString) path = g_string_new (NULL);
  gsize lengths[DEEPEST + 1] = { 0 };
  FdJsonFormat format = FD_JSON_FORMAT_NONE;

  for (fd_json_step (json); json->at->depth > 0 && format == FD_JSON_FORMAT_NONE; fd_json_step (json)) {
    if (json->at->depth <= DEEPEST && json->at->type != FD_JSON_END) {
      follow (path, lengths, json->at);
      format = format_with_path (path->str);
    }
  }
  return format;
}

FdJsonFormat
fd_json_format_of (FdSpan head)
{
  g_autoptr (FdJson) json = fd_json_new_for_text (head);

  if (json->at->type != FD_JSON_OBJECT && json->at->type != FD_JSON_ARRAY)
    return FD_JSON_FORMAT_NONE;

  FdJsonFormat format = find_clue (json);

  /* Only trace events may come after any amount of anything else. */
  if (format == FD_JSON_FORMAT_NONE && head.length == FD_PROBE_SIZE && !fd_json_has_failed (json))
    return FD_JSON_FORMAT_TRACE_EVENT;
  return format;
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
