/* Several files may be runs of one thing, parts of one run, or different things. Where nothing tells, the
 * user is asked. */

#pragma once

#include <glib.h>

/* The user's answer. */
typedef enum {
  FD_FILES_UNSAID,
  FD_FILES_RUNS,
  FD_FILES_PARTS, /* The files of each folder are one run. */
} FdFilesAre;

/* The question is an error, whose message names the ways on for a command. */
#define FD_FILES_ERROR (fd_files_error_quark ())
GQuark fd_files_error_quark (void);

typedef enum {
  FD_FILES_ERROR_SIDES, /* The names fall into families, such as Before's and After's. */
  FD_FILES_ERROR_PARTS,
} FdFilesError;

typedef struct {
  char *label; /* Printable, as in "base-*". */
  GPtrArray *paths;
} FdFamily;

/* Fails with FD_FILES_ERROR_SIDES if the names of these FdFolderFiles say that they are not of one thing. */
gboolean fd_check_one_family (const GPtrArray *files, GError **error);

/* The FdFamilies of that error, from the likeliest Before to the likeliest After. */
const GPtrArray *fd_files_error_get_families (const GError *error);

/* Below 0 for words such as "old" and "base", and above for "new" and "current". Compare two names by it. */
int fd_name_lateness (const char *name);
