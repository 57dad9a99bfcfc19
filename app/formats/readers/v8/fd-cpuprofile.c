/* A V8 CPU profile, from Node, Deno or Chrome's DevTools. */

#include "formats/fd-reader.h"
#include "formats/json/fd-json-probe.h"
#include "formats/readers/v8/fd-v8-profile.h"

#include <glib/gi18n.h>

static gboolean
read_cpuprofile (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (FdJson) json = fd_json_new (input);
  g_autoptr (FdV8Profile) profile = fd_v8_profile_new (builder);

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);)
    fd_v8_profile_read_member (profile, json);
  if (!fd_json_finish (json, 0, error))
    return FALSE;

  fd_v8_profile_add_samples (profile, FD_NONE, G_MININT64);
  return TRUE;
}

static gboolean
probe_cpuprofile (FdSpan head)
{
  static const char *const clues[] = { ".nodes[].callFrame",
                                       ".head.functionName",
                                       ".head.callUID",
                                       ".head.hitCount",
                                       ".head.children[].functionName",
                                       ".timeDeltas[]#",
                                       ".timestamps[]#",
                                       ".samples[]#",
                                       NULL };

  return fd_json_probe (head, clues);
}

const FdReader fd_cpuprofile_reader = {
  .id = "cpuprofile",
  .name = N_ ("V8 CPU profile"),
  .version = 1,
  .probe = probe_cpuprofile,
  .read = read_cpuprofile,
};
