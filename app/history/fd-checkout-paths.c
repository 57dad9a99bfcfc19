/* Leads the paths and links that would reach the user's repository into a checkout instead. Otherwise a build
 * would run in the user's tree, whatever the commit. */

#include "history/fd-checkout-paths.h"

#include "base/fd-file-system.h"

#include <glib/gstdio.h>
#include <unistd.h>

/* What may stand before one: that, an assignment, or a flag such as -I. The group is the home folder. */
#define PATH_START "(?<![^" FD_PATH_ENDS "=@])(?:-[A-Za-z]+|//)?\\K(~|\\$HOME)?(?=/[^/])"

/* NULL unless the text up to `end` names a folder. */
static char *
find_real_folder (const char *base, const char *text, const char *end)
{
  g_autofree char *path = g_strdup_printf ("%s%.*s", base, (int) (end - text), text);

  return strchr ("/" FD_PATH_ENDS, *end) && g_file_test (path, G_FILE_TEST_IS_DIR) ? realpath (path, NULL)
                                                                                   : NULL;
}

/* Follows the path at the start of `text` from `base`, through any links, as far as the first folder of the
 * repository. Returns the checkout's folder for that, and sets `rest`. Names may have spaces, so the longest
 * that exists is taken. */
static char *
enter (const FdCheckout *self, const char *base, const char *text, const char **rest)
{
  for (const char *name = text; *name == '/'; name = *rest) {
    g_autofree char *real = NULL;

    *rest = name + 1 + strcspn (name + 1, "/");
    while (*rest > name && (real = find_real_folder (base, text, *rest)) == NULL)
      (*rest)--;
    if (real == NULL)
      break;
    if (fd_path_beneath (self->repository, real))
      return g_strconcat (self->tree, fd_path_beneath (self->repository, real), NULL);
  }
  return NULL;
}

static gboolean
climbs_out (const FdCheckout *self, const char *folder, const char *rest)
{
  g_autofree char *path = g_strdup_printf ("%s%.*s", folder, (int) strcspn (rest, FD_PATH_ENDS), rest);
  g_autofree char *plain = g_canonicalize_filename (path, NULL);

  return fd_path_beneath (self->tree, plain) == NULL;
}

char *
fd_checkout_move_path (const FdCheckout *self, const char *path)
{
  const char *rest = NULL;
  g_autofree char *folder = enter (self, "", path, &rest);

  return folder && strchr ("/", *rest) ? g_strconcat (folder, rest, NULL) : NULL;
}

char *
fd_checkout_move_paths_in (const FdCheckout *self, const char *text)
{
  g_autoptr (GRegex) path_start = g_regex_new (PATH_START, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GString *moved = g_string_new (NULL);
  const char *done = text;

  for (g_regex_match (path_start, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    int start = 0, slash = 0;
    const char *rest = NULL;

    g_match_info_fetch_pos (match, 0, &start, &slash);

    g_autofree char *folder = enter (self, start < slash ? g_get_home_dir () : "", text + slash, &rest);
    if (folder && text + start >= done && !climbs_out (self, folder, rest)) {
      g_string_append (g_string_append_len (moved, done, text + start - done), folder);
      done = rest;
    }
  }
  return g_string_free (g_string_append (moved, done), FALSE);
}

gboolean
fd_checkout_holds (const FdCheckout *self, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *real_tree = realpath (self->tree, NULL);
  g_autofree char *real = NULL;

  while ((real = realpath (folder, NULL)) == NULL && strrchr (folder, '/') > folder)
    *strrchr (folder, '/') = '\0';
  return real && real_tree && fd_path_beneath (real_tree, real);
}

static void
mend_link (const FdCheckout *self, const char *link, const char *target)
{
  g_autofree char *our_folder = g_path_get_dirname (link);
  g_autofree char *their_folder = g_strconcat (self->repository, our_folder + strlen (self->tree), NULL);
  g_autofree char *ours = g_canonicalize_filename (target, our_folder);
  g_autofree char *theirs = g_canonicalize_filename (target, their_folder);
  g_autofree char *moved = fd_checkout_move_path (self, theirs);
  const char *wanted = moved ? moved : theirs;

  if (!fd_path_beneath (self->tree, ours) && !g_str_equal (ours, wanted) && g_unlink (link) == 0 &&
      symlink (wanted, link) != 0)
    g_debug ("%s is left out", link);
}

/* A file named .git is a link too: in a worktree or a submodule, it leads git to the user's index. */
void
fd_checkout_mend_links (const FdCheckout *self, const char *path)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  if (fd_checkout_holds (self, path))
    g_ptr_array_add (pending, g_strdup (path));
  while (pending->len > 0) {
    g_autofree char *next = g_ptr_array_steal_index (pending, pending->len - 1);
    g_autofree char *target = g_file_read_link (next, NULL);
    g_autoptr (GDir) entries = target ? NULL : g_dir_open (next, 0, NULL);

    if (entries == NULL && g_str_has_suffix (next, "/.git"))
      g_unlink (next);
    else if (target)
      mend_link (self, next, target);
    for (const char *name; entries && (name = g_dir_read_name (entries));)
      g_ptr_array_add (pending, g_build_filename (next, name, NULL));
  }
}
