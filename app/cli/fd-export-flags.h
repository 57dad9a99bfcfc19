#pragma once

#include "cli/fd-command.h"
#include "export/fd-export.h"

/* The flags of the commands that write a graph to a file. */
typedef struct {
  char *output;
  char *title;
  char *zoom;
  char *callers;
  gboolean call_graph;
  FdExportOptions export;
} FdExportFlags;

#define FD_ORIGINALS_FLAG(is_set)                                                                            \
  {                                                                                                          \
    "originals", 0, 0, G_OPTION_ARG_NONE, is_set,                                                            \
        N_ ("Include the original files and the source, which can show commands and folders"), NULL          \
  }

/* If that flag is set, checks that `output` can hold them, and says what they hold. */
gboolean fd_check_originals_flag (gboolean is_set, const char *output, GError **error);

/* Parsing the call then fills in the rest, so `self` must not move. */
void fd_export_flags_init (FdExportFlags *self, FdCall *call);
void fd_export_flags_clear (FdExportFlags *self);

/* Call it before loading, so that a mistake does not cost a long wait. */
gboolean fd_export_flags_check (const FdExportFlags *self, gboolean is_surely_comparison, GError **error);

/* Leaves each side only the run that --run chose for it, if it chose one. */
gboolean fd_document_take_chosen_runs (FdDocument *document, const FdRequest *request, GError **error);

/* Analyzes the document and writes it to `output`. */
gboolean fd_export_document (FdDocument *document, const FdRequest *request, const FdExportFlags *flags,
                             GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdExportFlags, fd_export_flags_clear)
