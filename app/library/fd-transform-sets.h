#pragma once

#include "analysis/fd-query.h"

/* In alphabetical order. A file that cannot be read has none. */
GStrv fd_transform_sets_list (void);

/* The set's flags and values in turn, for fd_query_set(). A value is "" for a flag that takes none. */
GStrv fd_transform_set_load (const char *name, GError **error);

/* The query's transforms in the same form. */
GStrv fd_transform_set_from_query (const FdQuery *query);

/* Replaces any set of that name. NULL for `set` removes it. */
gboolean fd_transform_set_save (const char *name, const char *const *set, GError **error);
