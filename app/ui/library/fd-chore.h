#pragma once

#include "library/fd-library-entry.h"
#include "ui/fd-panel.h"

/* A change to the library. Chores are done one after another, off the main thread, and the program does not
 * end before they are. One that fails becomes the error of its panel's session. */
typedef struct FdChore FdChore;

typedef gboolean (*FdChoreWork) (FdChore *self, GError **error);

/* Called on the main thread after a success, unless the panel has left its window. */
typedef void (*FdChoreDone) (FdChore *self, FdPanel *panel);

/* Each chore fills in what it has a use for. All is freed with it. */
struct FdChore {
  FdLibraryEntry *entry; /* What is to be changed, or what has been saved. */
  GPtrArray *entries;    /* The same where there are several. */
  char *name;
  char *notes;
  GStrv paths;
  FdDocument *document;
  FdSaveFlags flags;
  gboolean adds_runs;
  FdTally tally;

  char *waiting; /* Shown while the work lasts, if that is long. */
  char *outcome; /* Shown when it has succeeded. */
};

FdChore *fd_chore_new (void);
void fd_chore_free (FdChore *self);

/* Takes `self`. `done` may be NULL. */
void fd_chore_start (FdChore *self, gpointer panel, FdChoreWork work, FdChoreDone done);

/* For the work: reads what has that name now into `entry`. */
gboolean fd_chore_find_entry (FdChore *self, FdStoredKind kind, const char *name, GError **error);

/* What the session has open, and how it is looked at. */
FdDocument *fd_document_new_for_session (FdSession *session);

/* A toast that takes the place of the panel's last one, so that news is never stale. It is borrowed. With 0
 * `seconds` it stays. */
#define FD_ANNOUNCE_SECONDS 5
AdwToast *fd_announce (gpointer panel, const char *text, guint seconds);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdChore, fd_chore_free)
