/* Names the two sides so that people can tell them apart. */

#include "analysis/fd-side-names.h"

/* NULL if the trace came from no file. */
static char *
dup_folder (const FdTrace *trace)
{
  const char *path = trace->saved_path ? trace->saved_path : trace->provenance.origin;
  g_autofree char *folder = path ? g_path_get_dirname (path) : NULL;

  return folder ? g_filename_display_name (folder) : NULL;
}

/* The shortest run of whole names at the end of `folder` that `other` does not end in. */
static const char *
find_telling_end (const char *folder, const char *other)
{
  for (const char *slash = folder + strlen (folder); slash-- > folder;)
    if (*slash == '/' && !g_str_has_suffix (other, slash))
      return slash + 1;
  return folder;
}

char *
fd_dup_side_name (FdTrace *const traces[FD_N_SIDES], FdSide side)
{
  const char *name = traces[side]->name;
  const FdTrace *other = traces[fd_other_side (side)];

  if (other == NULL || !g_str_equal (name, other->name))
    return g_strdup (name);

  g_autofree char *folder = dup_folder (traces[side]);
  g_autofree char *other_folder = dup_folder (other);
  if (folder == NULL || g_strcmp0 (folder, other_folder) == 0)
    return g_strdup (name);
  return g_build_filename (find_telling_end (folder, other_folder ? other_folder : ""), name, NULL);
}

void
fd_prefix_error_with_side (GError **error, FdTrace *const traces[FD_N_SIDES], FdSide side)
{
  g_autofree char *name = fd_dup_side_name (traces, side);

  g_prefix_error (error, "%s: ", name);
}
