/* Checks out a commit or the working tree away from the user's repository, whose tree, index and refs stay as
 * they are. */

#include "history/fd-checkout.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "base/fd-span.h"
#include "code/fd-git.h"
#include "history/fd-checkout-paths.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* In the tree: a list of the files that came from the user's tree and not from the commit. */
#define COPIES ".git/flamediff-copies"

/* In seconds since 1970: before any checkout, but not too early for a zip. */
#define LONG_AGO 1000000000

/* As git lists them. */
#define LINK_MODE "120000"
#define SUBMODULE_MODE "160000"

/* The repository itself, or one of its submodules. */
typedef struct {
  char *theirs, *ours; /* Its top folders. */
  char *commit;        /* NULL for the working tree. */
  GStrv entries;       /* As in "MODE … HASH\tNAME". For the working tree, those of the user's index. */
  GStrv edited, added; /* How the working tree differs from HEAD, but for what git ignores; or NULL. */
} Part;

/* Copies */

static gboolean
check_holds (const FdCheckout *self, const char *from, const char *to, GError **error)
{
  return fd_checkout_holds (self, to) ||
         fd_fail (error, FD_ERROR_FAILED, _ ("%s cannot be copied, since a link leads out of the checkout"),
                  from);
}

static gboolean
note_copy (const FdCheckout *self, const char *path, GError **error)
{
  g_autoptr (GFile) list = g_file_new_build_filename (self->tree, COPIES, NULL);
  g_autoptr (GFileOutputStream) out = g_file_append_to (list, G_FILE_CREATE_NONE, NULL, error);

  return out && g_output_stream_write_all (G_OUTPUT_STREAM (out), path, strlen (path) + 1, NULL, NULL, error);
}

/* Copies get a new date, so that a build notices them. Nothing is linked, since a program may write to it. */
static gboolean
copy (const FdCheckout *self, const char *from, const char *to, GError **error)
{
  if (!check_holds (self, from, to, error) || !note_copy (self, to, error))
    return FALSE;

  g_autofree char *folder = g_path_get_dirname (to);
  g_mkdir_with_parents (folder, 0700);

  g_autoptr (GSubprocess) cp = g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, error, "cp", "-R", "--reflink=auto",
                                                 "--remove-destination", "-T", "--", from, to, NULL);
  if (cp == NULL || !g_subprocess_wait_check (cp, NULL, error))
    return FALSE;
  fd_checkout_mend_links (self, to);
  return TRUE;
}

static void
remove_copies (const FdCheckout *self)
{
  g_autofree char *list = g_build_filename (self->tree, COPIES, NULL);
  g_autofree char *paths = NULL;
  gsize size = 0;

  g_file_get_contents (list, &paths, &size, NULL);
  for (gsize at = 0; at < size; at += strlen (paths + at) + 1)
    if (fd_checkout_holds (self, paths + at))
      fd_remove_folder (paths + at);
  g_unlink (list);
}

static gboolean
copy_if_missing (const FdCheckout *self, const char *from, GError **error)
{
  g_autofree char *to = fd_checkout_move_path (self, from);

  return to == NULL || g_file_test (to, G_FILE_TEST_EXISTS) || copy (self, from, to, error);
}

/* The path may go through a link to another place that the tree lacks. */
gboolean
fd_checkout_copy_input (const FdCheckout *self, const char *path, GError **error)
{
  g_autofree char *real = realpath (path, NULL);

  return real == NULL || (copy_if_missing (self, real, error) && copy_if_missing (self, path, error));
}

/* NULL unless it is a regular file. */
static GMappedFile *
map_file (const char *path, FdSpan *content)
{
  GMappedFile *file =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new (path, FALSE, NULL) : NULL;

  *content =
      file ? (FdSpan){ g_mapped_file_get_contents (file), g_mapped_file_get_length (file) } : FD_NO_SPAN;
  return file;
}

static void
backdate (const char *path)
{
  utimensat (AT_FDCWD, path, (struct timespec[]){ { LONG_AGO, 0 }, { LONG_AGO, 0 } }, AT_SYMLINK_NOFOLLOW);
}

/* An untracked file that is not text may be what the user built before an edit, so it must not look up to
 * date. */
static void
backdate_product (const char *path)
{
  FdSpan content;
  g_autoptr (GMappedFile) file = map_file (path, &content);

  if (content.length > 0 && memchr (content.data, '\0', content.length))
    backdate (path);
}

/* It may have been generated from newer code, and the commit's build must then make it again. */
gboolean
fd_checkout_copy_source (const FdCheckout *self, const char *path, GError **error)
{
  g_autofree char *to = fd_checkout_move_path (self, path);

  if (to == NULL || g_file_test (to, G_FILE_TEST_EXISTS))
    return TRUE;
  if (!fd_checkout_copy_input (self, path, error))
    return FALSE;
  backdate (to);
  return TRUE;
}

/* A build server may keep its cache, and so our checkouts, within the repository. */
static gboolean
is_in_cache (const FdCheckout *self, const char *path)
{
  g_autofree char *cache = g_path_get_dirname (self->tree);

  return fd_path_beneath (cache, path) != NULL;
}

/* Each name may be gone, or be of another kind than in HEAD. */
static gboolean
copy_changes (const FdCheckout *self, const Part *part, GStrv names, GError **error)
{
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *from = g_build_filename (part->theirs, *name, NULL);
    g_autofree char *to = g_build_filename (part->ours, *name, NULL);
    GStatBuf info;

    if (is_in_cache (self, from))
      continue;
    if (fd_checkout_holds (self, to))
      fd_remove_folder (to);
    if (g_lstat (from, &info) == 0 && !copy (self, from, to, error))
      return FALSE;
    if (names == part->added)
      backdate_product (to);
  }
  return TRUE;
}

/* What the tree must hold. Only the user's repository is asked, so that a stale tree costs no checkout. */

static void
part_free (Part *self)
{
  g_free (self->theirs);
  g_free (self->ours);
  g_free (self->commit);
  g_strfreev (self->entries);
  g_strfreev (self->edited);
  g_strfreev (self->added);
  g_free (self);
}

static gboolean
list_files (Part *part, GError **error)
{
  if (part->commit)
    return (part->entries = fd_git_list (part->theirs, error, "ls-tree", "-z", "-r", part->commit)) != NULL;
  return (part->edited = fd_git_list (part->theirs, error, "diff-index", "-z", "--name-only",
                                      "--ignore-submodules", "HEAD")) &&
         (part->added =
              fd_git_list (part->theirs, error, "ls-files", "-z", "--others", "--exclude-standard")) &&
         (part->entries = fd_git_list (part->theirs, error, "ls-files", "-z", "--stage"));
}

static void
stamp_changes (const FdCheckout *self, const Part *part, GStrv names, FdBuildStamp *stamp)
{
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *path = g_build_filename (part->theirs, *name, NULL);
    FdSpan content;
    g_autoptr (GMappedFile) file = map_file (path, &content);

    if (!is_in_cache (self, path))
      fd_build_stamp_add (stamp, path, content, names == part->edited && file);
  }
}

/* Stamps the part's files, and adds its submodules to `parts`. One that the user has not checked out is one
 * that the build does without. */
static void
look_through (const FdCheckout *self, const Part *part, FdBuildStamp *stamp, GPtrArray *parts)
{
  for (GStrv entry = part->entries; *entry; entry++) {
    FdSpan name = fd_span (*entry);
    FdSpan fields = fd_span_take_until (&name, '\t');
    g_autofree char *path = g_build_filename (part->theirs, name.data, NULL);
    g_autofree char *mark = g_build_filename (path, ".git", NULL);

    fd_build_stamp_add (stamp, path, fields, TRUE);
    if (g_str_has_prefix (*entry, SUBMODULE_MODE) && g_file_test (mark, G_FILE_TEST_EXISTS)) {
      Part inner = { .theirs = g_steal_pointer (&path),
                     .ours = g_build_filename (part->ours, name.data, NULL),
                     .commit = part->commit ? fd_span_to_string (fd_span_take_last_word (&fields)) : NULL };

      g_ptr_array_add (parts, g_memdup2 (&inner, sizeof inner));
    }
  }
  stamp_changes (self, part, part->edited, stamp);
  stamp_changes (self, part, part->added, stamp);
}

/* Each comes after the one that holds it. */
static GPtrArray *
list_parts (const FdCheckout *self, FdBuildStamp *stamp, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) part_free);
  Part whole = { .theirs = g_strdup (self->repository),
                 .ours = g_strdup (self->tree),
                 .commit = g_strdup (self->commit) };

  g_ptr_array_add (parts, g_memdup2 (&whole, sizeof whole));
  for (guint i = 0; i < parts->len; i++) {
    if (!list_files (parts->pdata[i], error))
      return NULL;
    look_through (self, parts->pdata[i], stamp, parts);
  }
  return g_steal_pointer (&parts);
}

/* Checking out */

/* A repository of our own, with no hooks or refs, that reads the objects of the user's. */
static gboolean
borrow_objects (const FdCheckout *self, const Part *part, GError **error)
{
  g_autofree char *common =
      fd_git_ask (part->theirs, error, "rev-parse", "--path-format=absolute", "--git-common-dir");
  g_autofree char *format =
      common ? fd_git_ask (part->theirs, error, "rev-parse", "--show-object-format") : NULL;
  g_autofree char *made = format ? fd_git_ask (part->theirs, error, "init", "-q",
                                               "--template=", "--object-format", format, part->ours)
                                 : NULL;

  if (made == NULL)
    return FALSE;

  g_autofree char *objects = g_strconcat (common, "/objects\n", NULL);
  g_autofree char *alternates = g_build_filename (part->ours, ".git/objects/info/alternates", NULL);
  g_autofree char *their_shallow = g_build_filename (common, "shallow", NULL);
  g_autofree char *our_shallow = g_build_filename (part->ours, ".git/shallow", NULL);

  return g_file_set_contents (alternates, objects, -1, error) &&
         (!g_file_test (their_shallow, G_FILE_TEST_EXISTS) || copy (self, their_shallow, our_shallow, error));
}

static gboolean
check_out (const FdCheckout *self, const Part *part, GError **error)
{
  g_autofree char *commit =
      part->commit ? g_strdup (part->commit) : fd_git_ask (part->theirs, error, "rev-parse", "HEAD");
  g_autofree char *done = commit && borrow_objects (self, part, error)
                              ? fd_git_ask (part->ours, error, "-c", "core.hooksPath=/dev/null", "checkout",
                                            "-q", "--force", "--no-recurse-submodules", "--detach", commit)
                              : NULL;

  return done && copy_changes (self, part, part->edited, error) &&
         copy_changes (self, part, part->added, error);
}

static void
mend_links (const FdCheckout *self, const Part *part)
{
  for (GStrv entry = part->entries; *entry; entry++) {
    g_autofree char *path = g_build_filename (part->ours, strchr (*entry, '\t') + 1, NULL);

    if (g_str_has_prefix (*entry, LINK_MODE))
      fd_checkout_mend_links (self, path);
  }
}

/* HEAD may have a file or a link where a new submodule is. */
static gboolean
make_room (const FdCheckout *self, const Part *submodule, GError **error)
{
  if (!check_holds (self, submodule->theirs, submodule->ours, error))
    return FALSE;
  g_unlink (submodule->ours);
  return TRUE;
}

gboolean
fd_checkout_update (const FdCheckout *self, FdBuildStamp *stamp, gboolean *is_reused, GError **error)
{
  g_autoptr (GPtrArray) parts = list_parts (self, stamp, error);

  if (parts == NULL)
    return FALSE;
  *is_reused = fd_build_stamp_take (stamp, self->tree);
  if (*is_reused)
    remove_copies (self);
  else
    fd_remove_folder (self->tree);

  for (guint i = 0; i < parts->len; i++) {
    if ((i > 0 && !make_room (self, parts->pdata[i], error)) || !check_out (self, parts->pdata[i], error))
      return FALSE;
    mend_links (self, parts->pdata[i]);
  }
  return TRUE;
}
