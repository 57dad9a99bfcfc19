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

/* Parsing the call then fills in the rest, so `self` must not move. */
void fd_export_flags_init (FdExportFlags *self, FdCall *call);
void fd_export_flags_clear (FdExportFlags *self);

/* Call it before loading, so that a mistake does not cost a long wait. */
gboolean fd_export_flags_check (const FdExportFlags *self, gboolean is_surely_comparison, GError **error);

/* Analyzes the document and writes it to `output`. */
gboolean fd_export_document (const FdDocument *document, const FdExportFlags *flags, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FdExportFlags, fd_export_flags_clear)
