#pragma once

#include <glib.h>
#include <yajl/yajl_tree.h>

/* Small JSON documents that anyone may have written. The getters accept NULL, and give a fallback for
 * whatever is missing or of another type, so that no caller can trip over a damaged file. */
typedef struct yajl_val_s FdManifest;

FdManifest *fd_manifest_parse (GBytes *text, GError **error);

/* A NULL `key` stands for the value itself. */
FdManifest *fd_manifest_get (FdManifest *self, const char *key);
char *fd_manifest_dup_text (FdManifest *self, const char *key);
GStrv fd_manifest_dup_texts (FdManifest *self, const char *key);
gboolean fd_manifest_get_flag (FdManifest *self, const char *key);
gint64 fd_manifest_get_integer (FdManifest *self, const char *key, gint64 fallback);
double fd_manifest_get_number (FdManifest *self, const char *key, double fallback);

/* In microseconds since 1970, or 0. */
gint64 fd_manifest_get_date (FdManifest *self, const char *key);

/* The index of the member's text among `words`, which ends in NULL; or -1. */
int fd_manifest_get_word (FdManifest *self, const char *key, const char *const *words);

/* The elements of an array, or the members of an object. */
guint fd_manifest_count (FdManifest *self);
FdManifest *fd_manifest_get_nth (FdManifest *self, guint index);
char *fd_manifest_dup_nth_key (FdManifest *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdManifest, yajl_tree_free)
