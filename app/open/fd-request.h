#pragma once

#include "analysis/fd-view-state.h"
#include "formats/folders/fd-files-question.h"

/* What someone asked to open, from a command line, a drop or a dialog. Nothing has been read yet. */
typedef struct {
  /* The runs of each side: files, folders, saved names, or "-". A side that is not asked for is empty. */
  GPtrArray *paths[FD_N_SIDES];
  FdTrace *before; /* Or NULL. It is loaded already, and stands in for Before's paths. */
  FdQuery *query;
  FdViewState *view;
  GPtrArray *flags; /* Names and values in turn, which tell a default that was asked for from no wish. */
  FdFilesAre files_are;

  /* What comes through a pipe is copied to a temporary file first, so that saving can keep the original. */
  gboolean keeps_pipes;
} FdRequest;

FdRequest *fd_request_new (void);
void fd_request_free (FdRequest *self);

/* Forgets the paths, the query and the view. */
void fd_request_reset (FdRequest *self);

/* As fd_query_set() and fd_view_state_set(), for a command's flags. */
gboolean fd_request_set_query (FdRequest *self, const char *flag, const char *value, GError **error);
gboolean fd_request_set_view (FdRequest *self, const char *flag, const char *value, GError **error);

/* Puts what was asked for on top of the query and the view that a saved comparison brought. */
void fd_request_apply (const FdRequest *self, FdQuery *query, FdViewState *view);

void fd_request_add_path (FdRequest *self, FdSide side, const char *given);
gboolean fd_request_reads_stdin (const FdRequest *self);

/* For handing a request to the process that has the windows. Paths become absolute, and `before` is left out.
 */
#define FD_REQUEST_VARIANT_TYPE "(aayaaya(ayay)a(ayay)aayu)"
GVariant *fd_request_to_variant (const FdRequest *self);
FdRequest *fd_request_new_from_variant (GVariant *variant);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdRequest, fd_request_free)
