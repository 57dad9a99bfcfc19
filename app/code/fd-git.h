/* Asks git about the repository that a file lies in. Each call blocks, and finds nothing without git. */

#pragma once

#include "model/fd-provenance.h"

/* Sets the commit that is checked out around `file`, unless a tracked file has been touched since `built`,
 * in which case nobody knows what the program was built from. FALSE if the file is in no repository. */
gboolean fd_git_find_commit (const char *file, gint64 built, FdProvenance *provenance);

/* Sets the commit that a revision such as "HEAD" names, with its subject, date and depth. Outside a
 * repository that has it, a hash is taken as it is. */
gboolean fd_git_describe_commit (const char *file, const char *revision, FdProvenance *provenance,
                                 GError **error);

/* The file as it was in a commit, or in the last one before a date; or NULL. */
GBytes *fd_git_read_at_commit (const char *file, const char *commit);
GBytes *fd_git_read_at_date (const char *file, gint64 date);
