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
  FdBuildStamp *stamp;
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

/* An untracked file that is not text may be what the user built before an edit, so it must not look up to
 * date. */
static void
note_change (const Part *part, const char *path, gboolean is_tracked)
{
  g_autoptr (GMappedFile) file =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new (path, FALSE, NULL) : NULL;
  FdSpan content =
      file ? (FdSpan){ g_mapped_file_get_contents (file), g_mapped_file_get_length (file) } : FD_NO_SPAN;

  fd_build_stamp_add (part->stamp, path, content, is_tracked && file);
  if (!is_tracked && content.length > 0 && memchr (content.data, '\0', content.length))
    utimensat (AT_FDCWD, path, (struct timespec[]){ { LONG_AGO, 0 }, { LONG_AGO, 0 } }, AT_SYMLINK_NOFOLLOW);
}

/* `name` may be gone, or be of another kind than in HEAD. */
static gboolean
copy_change (const FdCheckout *self, const Part *part, const char *name, gboolean is_tracked, GError **error)
{
  g_autofree char *cache = g_path_get_dirname (self->tree);
  g_autofree char *from = g_build_filename (part->theirs, name, NULL);
  g_autofree char *to = g_build_filename (part->ours, name, NULL);
  GStatBuf info;

  /* A build server may keep its cache, and so our checkouts, within the repository. */
  if (fd_path_beneath (cache, from))
    return TRUE;
  if (fd_checkout_holds (self, to))
    fd_remove_folder (to);
  if (g_lstat (from, &info) == 0 && !copy (self, from, to, error))
    return FALSE;
  note_change (part, to, is_tracked);
  return TRUE;
}

/* Makes a part that has HEAD the same as the working tree, but for what git ignores. */
static gboolean
copy_changes (const FdCheckout *self, const Part *part, GError **error)
{
  g_auto (GStrv) edited =
      fd_git_list (part->theirs, error, "diff-index", "-z", "--name-only", "--ignore-submodules", "HEAD");
  g_auto (GStrv) added =
      edited ? fd_git_list (part->theirs, error, "ls-files", "-z", "--others", "--exclude-standard") : NULL;

  for (const GStrv *names = (const GStrv[]){ edited, added, NULL }; *names; names++)
    for (GStrv name = *names; *name; name++)
      if (!copy_change (self, part, *name, *names == edited, error))
        return FALSE;
  return added != NULL;
}

/* Checking out */

static void
part_free (Part *self)
{
  g_free (self->theirs);
  g_free (self->ours);
  g_free (self->commit);
  g_free (self);
}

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
  g_autofree char *index_lock = g_build_filename (part->ours, ".git/index.lock", NULL);
  g_autofree char *head_lock = g_build_filename (part->ours, ".git/HEAD.lock", NULL);

  g_unlink (index_lock); /* A git that was killed leaves these. */
  g_unlink (head_lock);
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

  return done && (part->commit || copy_changes (self, part, error));
}

/* Stamps the part's files, mends its links, and adds its submodules to `parts`. For the working tree, the
 * user's index knows them. A submodule that the user has not checked out is one that the build does without.
 */
static gboolean
look_through (const FdCheckout *self, const Part *part, GPtrArray *parts, GError **error)
{
  g_auto (GStrv) entries =
      fd_git_list (part->commit ? part->ours : part->theirs, error, "ls-files", "-z", "--stage");

  for (GStrv entry = entries; entry && *entry; entry++) {
    FdSpan name = fd_span (*entry);
    FdSpan fields = fd_span_take_until (&name, '\t');
    FdSpan mode = fd_span_take_word (&fields);
    g_autofree char *mark = g_build_filename (part->theirs, name.data, ".git", NULL);
    g_autofree char *ours = g_build_filename (part->ours, name.data, NULL);

    fd_build_stamp_add (part->stamp, ours, fields, TRUE);
    if (fd_span_is (mode, LINK_MODE))
      fd_checkout_mend_links (self, ours);
    if (!fd_span_is (mode, SUBMODULE_MODE) || !g_file_test (mark, G_FILE_TEST_EXISTS))
      continue;
    if (!check_holds (self, name.data, ours, error))
      return FALSE;

    /* HEAD may have a file or a link where a new submodule is. */
    g_unlink (ours);

    Part inner = { g_path_get_dirname (mark), g_steal_pointer (&ours),
                   part->commit ? fd_span_to_string (fd_span_take_word (&fields)) : NULL, part->stamp };
    g_ptr_array_add (parts, g_memdup2 (&inner, sizeof inner));
  }
  return entries != NULL;
}

gboolean
fd_checkout_update (const FdCheckout *self, FdBuildStamp *stamp, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) part_free);
  Part whole = { g_strdup (self->repository), g_strdup (self->tree), g_strdup (self->commit), stamp };

  remove_copies (self);
  g_ptr_array_add (parts, g_memdup2 (&whole, sizeof whole));
  for (guint i = 0; i < parts->len; i++)
    if (!check_out (self, parts->pdata[i], error) || !look_through (self, parts->pdata[i], parts, error))
      return FALSE;
  return TRUE;
}
