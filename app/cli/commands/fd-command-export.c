#include "cli/fd-export-flags.h"
#include "cli/fd-loading.h"
#include "cli/fd-terminal.h"

#include <glib/gi18n.h>

static gboolean
has_sides (const FdCall *call)
{
  return g_strv_contains ((const char *const *) call->arguments, FD_VERSUS);
}

static gboolean
take_sources (FdCall *call, GError **error)
{
  if (has_sides (call))
    return fd_call_take_sides (call, error);
  if (g_strv_length (call->arguments) == FD_N_SIDES)
    fd_terminal_tell (
        _ ("The two files are taken as runs of one trace; to compare them, put --vs between them."));
  return fd_call_take_trace (call, error);
}

static gboolean
run_export (FdCall *call, GError **error)
{
  g_auto (FdExportFlags) flags = { 0 };

  fd_export_flags_init (&flags, call);
  if (!fd_call_parse (call, NULL, FD_FLAGS_VIEW, error))
    return FALSE;
  if (flags.output == NULL)
    return fd_call_fail_usage (call, _ ("say with -o which file to write"), error);
  if (!fd_export_flags_check (&flags, has_sides (call), error) || !take_sources (call, error))
    return FALSE;

  call->request->keeps_pipes = flags.export.with_originals;

  g_autoptr (FdDocument) document = fd_call_open (call, error);
  if (document == NULL)
    return FALSE;

  /* Two columns are a comparison, unless one of them is asked for or the file cannot hold both. */
  if (document->query->metric == NULL && fd_export_kind_for_path (flags.output)->takes_comparisons)
    fd_document_split_pair (document);
  return fd_export_document (document, call->request, &flags, error);
}

const FdCommand fd_export_command = { "export", "TRACE -o FILE",
                                      N_ ("Write a trace as a picture or in another format"), run_export,
                                      "perf.data -o profile.svg" };
