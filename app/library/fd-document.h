#pragma once

#include "formats/fd-progress.h"
#include "library/fd-request.h"

/* A request with its traces loaded. Commands and the window open everything through this. */
typedef struct {
  FdTrace *traces[FD_N_SIDES]; /* NULL for a side that was not asked for. */
  FdQuery *query;
  FdViewState *view;
} FdDocument;

/* Blocks, and reads all sources at once. `progress` may be NULL. */
FdDocument *fd_document_open (const FdRequest *request, FdProgress *progress, GError **error);
void fd_document_free (FdDocument *self);

/* If the only trace holds both sides, as a two-column folded file does, makes them Before and After. */
void fd_document_split_pair (FdDocument *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdDocument, fd_document_free)
