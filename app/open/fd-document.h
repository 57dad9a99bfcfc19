#pragma once

#include "formats/fd-progress.h"
#include "open/fd-request.h"

/* A request with its traces loaded. Commands and the window open everything through this. */
typedef struct {
  FdTrace *traces[FD_N_SIDES]; /* NULL for a side that was not asked for. */
  FdQuery *query;
  FdViewState *view;
  char *saved_path; /* The comparison file that it came from, or NULL. */
} FdDocument;

/* Has no traces, and the default query and view. */
FdDocument *fd_document_new (void);

/* Blocks, and reads all sources at once. `progress` may be NULL. A saved comparison brings its own query
 * and view, on top of which come the request's. */
FdDocument *fd_document_open (const FdRequest *request, FdProgress *progress, GError **error);
void fd_document_free (FdDocument *self);

/* If the only trace holds both sides, as a two-column folded file does, makes them Before and After. */
void fd_document_split_pair (FdDocument *self);

/* If there is one trace and another is pinned in the library, makes that Before and this After. Blocks. */
gboolean fd_document_add_baseline (FdDocument *self, FdProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdDocument, fd_document_free)
