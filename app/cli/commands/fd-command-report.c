/* `flamediff report`: says what changed between two traces. */

#include "cli/fd-loading.h"
#include "cli/fd-report-flags.h"

#include <glib/gi18n.h>

static FdAnalysis *
compare (FdInvocation *invocation, GError **error)
{
  g_autoptr (FdDocument) document = fd_invocation_open (invocation, error);

  if (document == NULL)
    return NULL;

  fd_document_split_pair (document);
  if (document->traces[FD_BEFORE] && document->traces[FD_AFTER])
    return fd_analyze_aloud (document, error);

  fd_invocation_fail_usage (invocation, _ ("give two traces to compare"), error);
  return NULL;
}

static gboolean
run_report (FdInvocation *invocation, GError **error)
{

  if (!fd_check_report_flags (error) || !fd_invocation_take_sides (invocation, error))
    return FALSE;

  g_autoptr (FdAnalysis) analysis = compare (invocation, error);
  if (analysis)
    invocation->status = fd_report_print (analysis);
  return analysis != NULL;
}

const FdCommand fd_report_command = {
  "report",
  "SIDES",
  N_ ("Say what changed between two traces"),
  run_report,
  "old-*.pb.gz --vs new-*.pb.gz --fail-over 5",
  .shared_flags = { &fd_report_flags, FD_COMPARISON_FLAGS },
};
