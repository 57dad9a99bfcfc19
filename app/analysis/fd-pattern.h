#pragma once

#include <glib.h>

/* Compiles a user's regular expression; the error quotes it and says what is wrong. */
GRegex *fd_regex_new (const char *text, GRegexCompileFlags flags, GError **error);
gboolean fd_pattern_check_syntax (const char *text, GError **error);

/* A user's regular expression during one pass over many names, on one thread. Some backtrack for hours, and
 * a saved comparison can bring one along, so it gives up when it has had its time. */
typedef struct FdPattern FdPattern;

/* The one flag that counts is G_REGEX_CASELESS. */
FdPattern *fd_pattern_new (const char *text, GRegexCompileFlags flags, GError **error);

/* From REGEX=TEXT, which is split at its last "=". TEXT may hold \1 and the like. */
FdPattern *fd_pattern_new_replacing (const char *rule, GError **error);
void fd_pattern_free (FdPattern *self);

/* FALSE for every name once it has given up. */
gboolean fd_pattern_matches (FdPattern *self, const char *name);

/* The name with TEXT in place of every match; NULL if there is none. */
char *fd_pattern_replace (FdPattern *self, const char *name);

/* Fails if it gave up, which makes its answers worthless. */
gboolean fd_pattern_check (const FdPattern *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPattern, fd_pattern_free)
