#pragma once

#include <glib.h>

/* In a sandbox, the desktop's document portal hands over a chosen file as "…/doc/ID/NAME", in a folder of its
 * own and without the files that lie beside it. */

/* Where the file or folder really is, if the portal says so and we can read it there; or else `path`. */
char *fd_portal_find_real_path (const char *path);

/* For such a file, "…/doc/NAME", so that those chosen together seem to share a folder; or else NULL. */
char *fd_portal_dup_shared_name (const char *path);
