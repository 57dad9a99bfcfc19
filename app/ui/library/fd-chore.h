#pragma once

#include "library/fd-library-entry.h"
#include "ui/fd-panel.h"

/* A change to the library, which is done as an FdErrand. */
typedef struct FdChore FdChore;

typedef gboolean (*FdChoreWork) (FdChore *self, GError **error);

typedef void (*FdChoreDone) (FdChore *self, FdPanel *panel);

/* Each chore fills in what it has a use for. All is freed with it. */
struct FdChore {
  FdChoreWork work;
  FdChoreDone done;      /* Or NULL. */
  FdLibraryEntry *entry; /* What is to be changed, or what has been saved. */
  GPtrArray *entries;    /* The same where there are several. */
  char *name;
  char *notes;
  GStrv paths;
  FdDocument *document;
  FdSaveFlags flags;
  gboolean adds_runs;
  FdTally tally;

  const char *waiting; /* Shown while the work lasts, if that is long. */
  char *outcome;       /* Shown when it has succeeded. */
};

FdChore *fd_chore_new (FdChoreWork work, FdChoreDone done);
void fd_chore_free (FdChore *self);

/* Takes `self`. */
void fd_chore_start (FdChore *self, gpointer panel);

/* For the work: reads what has that name now into `entry`. */
gboolean fd_chore_find_entry (FdChore *self, FdStoredKind kind, const char *name, GError **error);

/* What the session has open, and how it is looked at. */
FdDocument *fd_document_new_for_session (FdSession *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdChore, fd_chore_free)
