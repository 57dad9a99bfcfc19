#pragma once

#include "cli/fd-command.h"
#include "export/fd-export.h"

/* The flags of the commands that write a graph to a file. */
extern const FdFlagGroup fd_export_flags;

/* What -o and --originals say. */
const char *fd_get_output (void);
gboolean fd_wants_originals (void);

#define FD_ORIGINALS_FLAG(is_set)                                                                            \
  {                                                                                                          \
    "originals", 0, 0, G_OPTION_ARG_NONE, is_set,                                                            \
        N_ ("Include the original files and the source, which can show commands and folders"), NULL          \
  }

/* If that flag is set, checks that `output` can hold them, and says what they hold. */
gboolean fd_check_originals_flag (gboolean is_set, const char *output, GError **error);

/* Call it before loading, so that a mistake does not cost a long wait. */
gboolean fd_check_export_flags (gboolean is_surely_comparison, GError **error);

/* Leaves each side only the run that --run chose for it, if it chose one. */
gboolean fd_document_take_chosen_runs (FdDocument *document, const FdRequest *request, GError **error);

/* Analyzes the document and writes it to the output. */
gboolean fd_export_document (FdDocument *document, const FdRequest *request, GError **error);
