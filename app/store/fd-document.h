#pragma once

#include "analysis/fd-view-state.h"

/* One trace or two, and how they are shown. */
typedef struct {
  FdTrace *traces[FD_N_SIDES]; /* NULL for a side that was not asked for. */
  FdQuery *query;
  FdViewState *view;
  char *saved_path; /* The comparison file that it came from, or NULL. */
} FdDocument;

/* Has no traces, and the default query and view. */
FdDocument *fd_document_new (void);

/* Takes `trace`, and gives NULL for NULL. */
FdDocument *fd_document_new_for_trace (FdTrace *trace);
void fd_document_free (FdDocument *self);

/* If the only trace holds both sides, as a two-column folded file does, makes them Before and After. */
void fd_document_split_pair (FdDocument *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdDocument, fd_document_free)
