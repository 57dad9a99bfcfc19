/* Ways of replacing what a session has open. */

#include "ui/session/fd-opening.h"

#include "base/fd-file-system.h"
#include "formats/fd-load.h"
#include "formats/folders/fd-executions.h"
#include "ui/fd-panel.h"

#define N_EXAMPLE_RUNS 5

static FdRequest *
request_new (const char *before, const char *after)
{
  FdRequest *request = fd_request_new ();

  fd_request_add_path (request, FD_BEFORE, before);
  if (after)
    fd_request_add_path (request, FD_AFTER, after);
  return request;
}

void
fd_open_traces (FdSession *session, const char *before, const char *after)
{
  g_autoptr (FdRequest) request = request_new (before, after);

  fd_session_open (session, request);
}

void
fd_open_next_traces (FdSession *session, const char *before, const char *after)
{
  g_autoptr (FdRequest) request = request_new (before, after);

  fd_session_open_next (session, request);
}

static FdRequest *
runs_request_new (const char *const *paths)
{
  FdRequest *request = fd_request_new ();

  for (; *paths; paths++)
    fd_request_add_path (request, FD_BEFORE, *paths);
  return request;
}

void
fd_replace_side (FdSession *session, FdSide side, const char *const *paths)
{
  g_autoptr (FdRequest) request = runs_request_new (paths);

  if (side == FD_AFTER || fd_session_get_trace (session, FD_AFTER))
    fd_session_open_side (session, side, paths);
  else
    fd_session_open_next (session, request);
}

void
fd_open_files (FdSession *session, const char *const *paths)
{
  if (g_strv_length ((GStrv) paths) == 2 && !fd_paths_name_one_process (paths[0], paths[1])) {
    int by_word = fd_name_lateness (paths[1]) - fd_name_lateness (paths[0]);
    guint older = by_word != 0 ? by_word < 0 : fd_file_date (paths[1]) < fd_file_date (paths[0]);

    fd_open_traces (session, paths[older], paths[1 - older]);
  } else {
    g_autoptr (FdRequest) request = runs_request_new (paths);

    fd_session_open (session, request);
  }
}

GStrv
fd_dup_paths (const GSList *files)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (; files; files = files->next)
    if (g_file_peek_path (files->data))
      g_strv_builder_add (paths, g_file_peek_path (files->data));
  return g_strv_builder_end (paths);
}

/* A few kilobytes that are compiled in, so this is quick and cannot fail. */
static FdTrace *
read_example (const char *side, const char *name)
{
  FdTrace *trace = fd_trace_new (name);

  for (int run = 1; run <= N_EXAMPLE_RUNS; run++) {
    g_autofree char *path = g_strdup_printf (FD_RESOURCE ("example/%s-%d.perf.zst"), side, run);
    g_autoptr (GBytes) bytes = g_resources_lookup_data (path, 0, NULL);
    g_autoptr (FdInput) input = fd_input_new_for_bytes (bytes);
    g_autoptr (FdProfile) profile = fd_load_profile (input, NULL, &(FdLoadOptions){ 0 }, NULL);

    fd_trace_add_run (trace, profile);
  }
  return trace;
}

void
fd_open_example (FdSession *session)
{
  g_autoptr (FdTrace) before = read_example ("before", "gallery-1.0");
  g_autoptr (FdTrace) after = read_example ("after", "gallery-1.1");

  fd_session_set_traces (session, before, after, NULL);
}
