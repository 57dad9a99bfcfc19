#include "cli/fd-loading.h"
#include "cli/fd-report-flags.h"

#include <glib/gi18n.h>

static FdAnalysis *
compare (FdCall *call, GError **error)
{
  g_autoptr (FdDocument) document = fd_call_open (call, error);

  if (document == NULL)
    return NULL;

  fd_document_split_pair (document);
  if (document->traces[FD_BEFORE] && document->traces[FD_AFTER])
    return fd_analyze_aloud (document, error);

  fd_call_fail_usage (call, _ ("give two traces to compare"), error);
  return NULL;
}

static gboolean
run_report (FdCall *call, GError **error)
{
  g_auto (FdReportFlags) flags = { 0 };

  fd_report_flags_init (&flags, call);
  if (!fd_call_parse (call, NULL, FD_FLAGS_COMPARISON, error) || !fd_report_flags_check (&flags, error) ||
      !fd_call_take_sides (call, error))
    return FALSE;

  g_autoptr (FdAnalysis) analysis = compare (call, error);
  if (analysis)
    call->status = fd_report_print (analysis, &flags);
  return analysis != NULL;
}

const FdCommand fd_report_command = { "report", "SIDES", N_ ("Say what changed between two traces"),
                                      run_report, "old-*.pb.gz --vs new-*.pb.gz --fail-over 5" };
