#pragma once

#include "history/fd-checkout.h"

/* What ends a path in a shell command. */
#define FD_PATH_ENDS " \t\n'\"`;:,&|<>()"

/* Where an absolute path of the user's lies in the checkout; NULL if it does not lead into the repository. */
char *fd_checkout_move_path (const FdCheckout *self, const char *path);

/* The same for each such path in a shell command or an argument. */
char *fd_checkout_move_paths_in (const FdCheckout *self, const char *text);

/* Whether no link takes the way to `path` out of the tree. The path itself may be a link, or be missing. */
gboolean fd_checkout_holds (const FdCheckout *self, const char *path);

/* Makes the links at and beneath a path in the tree lead where the user's do, but never into the repository.
 */
void fd_checkout_mend_links (const FdCheckout *self, const char *path);
