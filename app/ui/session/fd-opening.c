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

/* A trace's inputs are the files and folders of its runs, and the file of its symbols. */
static gboolean
add_side (FdRequest *request, FdSide side, const FdTrace *trace)
{
  const char *given = request->query->sides[side].symbols;
  g_autofree char *symbols = given ? g_canonicalize_filename (given, NULL) : NULL;
  GPtrArray *paths = request->paths[side];

  if (trace->saved_path && g_file_test (trace->saved_path, G_FILE_TEST_EXISTS)) {
    fd_request_add_path (request, side, trace->saved_path);
    return TRUE;
  }
  for (guint i = 0; i < trace->inputs->len; i++) {
    const char *path = g_ptr_array_index (trace->inputs, i);

    if (g_str_has_prefix (path, "/dev/") || !g_file_test (path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
      return FALSE;
    if (g_strcmp0 (path, symbols) != 0)
      fd_request_add_path (request, side, path);
  }
  if (paths->len > 1 && (trace->runs->len == 1 || trace->runs->len == paths->len))
    request->files_are = trace->runs->len == 1 ? FD_FILES_PARTS : FD_FILES_RUNS;
  return paths->len > 0;
}

FdRequest *
fd_request_new_for_session (FdSession *session)
{
  const FdAnalysis *analysis = fd_session_get_analysis (session);
  g_autoptr (FdRequest) request = fd_request_new ();
  GPtrArray *const *paths = request->paths;

  if (analysis == NULL)
    return NULL;

  fd_query_free (request->query);
  fd_view_state_free (request->view);
  request->query = fd_query_copy (analysis->query);
  request->view = fd_session_dup_view (session);
  for (FdSide side = 0; side < analysis->tree->n_sides; side++)
    if (!add_side (request, side, analysis->traces[side]))
      return NULL;

  /* Two traces from one file are a comparison that it holds. */
  if (paths[FD_BEFORE]->len == 1 && paths[FD_AFTER]->len == 1 &&
      g_str_equal (paths[FD_BEFORE]->pdata[0], paths[FD_AFTER]->pdata[0]) &&
      analysis->traces[FD_BEFORE] != analysis->traces[FD_AFTER] &&
      analysis->traces[FD_BEFORE]->saved_path == NULL)
    g_ptr_array_set_size (paths[FD_AFTER], 0);
  return g_steal_pointer (&request);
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
