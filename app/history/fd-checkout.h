#pragma once

#include "history/fd-build-stamp.h"

#include <gio/gio.h>

/* A copy of the user's repository at one commit. It borrows the repository's objects, and writes nothing to
 * it. The first two paths are absolute, and `repository` goes through no link. */
typedef struct {
  const char *repository;
  char *tree;
  char *commit; /* NULL for the working tree as it is. */
} FdCheckout;

/* Makes the tree that of the commit, with its submodules, and adds its files to `stamp`. What the last build
 * left there stays only if it had that stamp, and `is_reused` says so. Blocks. */
gboolean fd_checkout_update (const FdCheckout *self, FdBuildStamp *stamp, gboolean *is_reused,
                             GError **error);

/* Copies a file or folder of the user's, if the tree lacks it. */
gboolean fd_checkout_copy_input (const FdCheckout *self, const char *path, GError **error);

/* The same for a file that the build reads. The copy looks older than any file of the commit. */
gboolean fd_checkout_copy_source (const FdCheckout *self, const char *path, GError **error);
