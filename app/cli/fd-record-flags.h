#pragma once

#include "cli/fd-report-flags.h"
#include "record/fd-record-plan.h"

extern const GOptionEntry fd_record_entries[];

/* What the command line of `record` asks for. */
typedef struct {
  FdRecordPlan *plan;
  FdTrace *baseline; /* What --against names, loaded; or NULL. */
  gboolean is_quiet;
} FdRecordFlags;

/* The baseline is loaded first, so that a mistake in its name or metric does not cost all the runs. */
gboolean fd_record_flags_parse (FdRecordFlags *self, FdInvocation *invocation, GError **error);
void fd_record_flags_clear (FdRecordFlags *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdRecordFlags, fd_record_flags_clear)
