/* `flamediff export`: writes a trace or a comparison to a file. */

#include "cli/fd-export-flags.h"
#include "cli/fd-loading.h"
#include "cli/fd-terminal.h"

#include <glib/gi18n.h>

static gboolean
has_sides (const FdInvocation *invocation)
{
  return g_strv_contains ((const char *const *) invocation->arguments, FD_VERSUS);
}

static gboolean
take_paths (FdInvocation *invocation, GError **error)
{
  if (has_sides (invocation))
    return fd_invocation_take_sides (invocation, error);
  if (g_strv_length (invocation->arguments) == FD_N_SIDES)
    fd_terminal_tell (
        _ ("The two files are taken as runs of one trace; to compare them, put --vs between them."));
  return fd_invocation_take_trace (invocation, error);
}

static gboolean
run_export (FdInvocation *invocation, GError **error)
{

  if (fd_get_output () == NULL)
    return fd_invocation_fail_usage (invocation, _ ("say with -o which file to write"), error);
  if (!fd_check_export_flags (has_sides (invocation), error) || !take_paths (invocation, error))
    return FALSE;

  invocation->request->keeps_pipes = fd_wants_originals ();

  g_autoptr (FdDocument) document = fd_invocation_open (invocation, error);
  if (document == NULL)
    return FALSE;

  /* Two columns are a comparison, unless one of them is asked for or the file cannot hold both. */
  if (document->query->metric == NULL && fd_export_kind_for_path (fd_get_output ())->takes_comparisons)
    fd_document_split_pair (document);
  return fd_export_document (document, invocation->request, error);
}

const FdCommand fd_export_command = {
  "export",
  "TRACE -o FILE",
  N_ ("Write a trace as a picture or in another format"),
  run_export,
  "perf.data -o profile.svg",
  .shared_flags = { &fd_export_flags, FD_VIEW_FLAGS },
};
