#pragma once

#include "ui/session/fd-history.h"
#include "ui/session/fd-session.h"

typedef struct FdJob FdJob;

struct _FdSession {
  GObject parent_instance;

  FdGraph *graph;
  FdViewState *view;
  FdHistory *history;
  GError *error;

  FdJob *job;         /* The one whose result is wanted. Its task owns it. */
  FdQuery *query;     /* The latest that was asked for. */
  gboolean is_behind; /* `query` changed while the job ran. */
  FdJob *unanswered;  /* The load to try again once the user has said what its files are. */

  gboolean is_searching;
  int steps_owed; /* Through the matches, asked for during the search; negative for backwards. */
};

void fd_job_free (gpointer job);
void fd_session_emit (FdSession *self, const char *signal);

/* Puts an analysis on screen, or nothing. `view` is NULL to keep the view, the zoom and the selection.
 * `search` is one that was made of the analysis already, or NULL. */
void fd_session_show (FdSession *self, FdAnalysis *analysis, const FdViewState *view, FdSearch *search);

/* Has the graph's search follow the view's pattern. Until it has, the last one stays. */
void fd_session_update_search (FdSession *self);

/* Analyzes again, and then shows the zoom and selection of `view`, unless that is NULL. */
void fd_session_analyze (FdSession *self, const FdQuery *query, const FdViewState *view);
void fd_session_remember (FdSession *self, FdChange change);
FdPlace *fd_session_dup_place (FdSession *self);
