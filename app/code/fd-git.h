/* Asks git about a repository. Each call blocks, and finds nothing without git. */

#pragma once

#include "model/fd-provenance.h"

/* The digits of a hash that people are shown. */
#define FD_SHORT_HASH 7

/* The variables that would lead git to the user's repository from any folder, as they do within a hook. */
extern const char *const fd_git_variables[];

/* Runs git in a folder, and gives what it prints in pieces. The error has git's own message. */
GStrv fd_git_split (const char *folder, const char *const *argv, char separator, GError **error);
#define fd_git_list(folder, error, ...)                                                                      \
  fd_git_split (folder, (const char *const[]){ "git", __VA_ARGS__, NULL }, '\0', error)

/* The same for an answer of one line. */
char *fd_git_ask_argv (const char *folder, const char *const *argv, GError **error);
#define fd_git_ask(folder, error, ...)                                                                       \
  fd_git_ask_argv (folder, (const char *const[]){ "git", __VA_ARGS__, NULL }, error)

/* Whether a tracked file differs from the commit that is checked out. */
gboolean fd_git_has_changes (const char *folder);

/* Sets the commit that is checked out around `file`, unless a tracked file has been touched since `built`,
 * in which case nobody knows what the program was built from. FALSE if the file is in no repository. */
gboolean fd_git_find_commit (const char *file, gint64 built, FdProvenance *provenance);

/* Sets the commit that a revision such as "HEAD" names, with its subject, date and depth. Outside a
 * repository that has it, a hash is taken as it is. */
gboolean fd_git_describe_commit (const char *folder, const char *revision, FdProvenance *provenance,
                                 GError **error);

/* The file as it was in a commit, or in the last one before a date; or NULL. */
GBytes *fd_git_read_at_commit (const char *file, const char *commit);
GBytes *fd_git_read_at_date (const char *file, gint64 date);
