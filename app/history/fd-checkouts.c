/* Builds the commits of a repository away from it, so that the user's tree, index and refs stay as they are.
 */

#include "history/fd-checkouts.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "code/fd-git.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

/* In the .git of a checkout: the files that came from the user's tree and not from the commit. */
#define COPIES ".git/flamediff-copies"

/* What ends a path in a shell command. */
#define PATH_ENDS " \t\n'\"`;:,&|<>()"

struct FdCheckouts {
  const FdRecordPlan *plan;
  char *build;
  char *repository;
  char *prefix; /* Of the user's folder within it. */
  char *folder;
  char *trees[FD_N_SIDES];
  char *commits[FD_N_SIDES]; /* NULL for the working tree. */
  int lock;
};

static gboolean
take_lock (FdCheckouts *self, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, "lock", NULL);

  if (g_mkdir_with_parents (self->folder, 0700) != 0 ||
      (self->lock = g_open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) < 0)
    return fd_fail_with_errno (self->folder, error);
  return flock (self->lock, LOCK_EX | LOCK_NB) == 0 ||
         fd_fail (error, FD_ERROR_FAILED, _ ("another Flamediff is building commits of this repository"));
}

FdCheckouts *
fd_checkouts_open (const FdRecordPlan *plan, const char *build, GError **error)
{
  g_autoptr (FdCheckouts) self = g_new (FdCheckouts, 1);
  const char *folder = fd_record_plan_get_folder (plan, FD_BEFORE);

  *self = (FdCheckouts){ .plan = plan, .build = g_strdup (build), .lock = -1 };
  if ((self->repository = fd_git_ask (folder, error, "rev-parse", "--show-toplevel")) == NULL ||
      (self->prefix = fd_git_ask (folder, error, "rev-parse", "--show-prefix")) == NULL)
    return NULL;

  /* The two paths are equally long, since the length of one can move a program's data. */
  g_autofree char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, self->repository, -1);
  g_autofree char *name = g_strdup_printf ("%s-%.12s", fd_path_tail (self->repository), key);
  self->folder = g_build_filename (g_get_user_cache_dir (), "flamediff", "builds", name, NULL);
  self->trees[FD_BEFORE] = g_build_filename (self->folder, "a", NULL);
  self->trees[FD_AFTER] = g_build_filename (self->folder, "b", NULL);
  return take_lock (self, error) ? g_steal_pointer (&self) : NULL;
}

void
fd_checkouts_free (FdCheckouts *self)
{
  if (self->lock >= 0)
    g_close (self->lock, NULL);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_free (self->trees[side]);
    g_free (self->commits[side]);
  }
  g_free (self->build);
  g_free (self->repository);
  g_free (self->prefix);
  g_free (self->folder);
  g_free (self);
}

const char *
fd_checkouts_get_repository (const FdCheckouts *self)
{
  return self->repository;
}

const char *
fd_checkouts_get_folder (const FdCheckouts *self)
{
  return self->folder;
}

const char *
fd_checkouts_get_tree (const FdCheckouts *self, FdSide side)
{
  return self->trees[side];
}

char *
fd_checkouts_resolve (const FdCheckouts *self, const char *revision, GError **error)
{
  g_autofree char *object = g_strconcat (revision, "^{commit}", NULL);
  char *commit = fd_git_ask (self->repository, NULL, "rev-parse", "--verify", "--end-of-options", object);

  if (commit == NULL)
    fd_fail (error, FD_ERROR_USAGE,
             _ ("git knows no commit “%s” here; a shallow clone needs “git fetch --unshallow”"), revision);
  return commit;
}

/* Copies */

/* A commit or its build may have put a link on the way, and that may lead into the user's tree. */
static gboolean
stays_within (const char *tree, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *real_tree = realpath (tree, NULL);
  g_autofree char *real = NULL;

  while ((real = realpath (folder, NULL)) == NULL && strrchr (folder, '/') > folder)
    *strrchr (folder, '/') = '\0';
  return real && real_tree && g_str_has_prefix (real, real_tree) && strchr ("/", real[strlen (real_tree)]);
}

/* Copies get a new date, so that a build notices them. Nothing is linked, since a program may write to it. */
static gboolean
copy_into (const char *tree, const char *from, const char *to, GError **error)
{
  if (!stays_within (tree, to))
    return fd_fail (error, FD_ERROR_FAILED, _ ("%s cannot be copied, since a link leads out of the checkout"),
                    from);

  g_autofree char *link_to_git = g_build_filename (to, ".git", NULL);
  g_autofree char *list_path = g_build_filename (tree, COPIES, NULL);
  g_autoptr (GFile) list = g_file_new_for_path (list_path);
  g_autoptr (GFileOutputStream) out = g_file_append_to (list, G_FILE_CREATE_NONE, NULL, error);
  g_autofree char *folder = g_path_get_dirname (to);
  const char *const argv[] = { "cp", "-R", "--reflink=auto", "--remove-destination", "-T", "--", from,
                               to,   NULL };
  g_autoptr (GSubprocess) cp = NULL;

  g_mkdir_with_parents (folder, 0700);
  if (out == NULL ||
      !g_output_stream_write_all (G_OUTPUT_STREAM (out), to, strlen (to) + 1, NULL, NULL, error) ||
      (cp = g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_NONE, error)) == NULL ||
      !g_subprocess_wait_check (cp, NULL, error))
    return FALSE;

  /* In a worktree, this file would lead git to the user's index. */
  if (stays_within (tree, link_to_git))
    g_unlink (link_to_git);
  return TRUE;
}

static void
remove_copies (const char *tree)
{
  g_autofree char *list = g_build_filename (tree, COPIES, NULL);
  g_autofree char *paths = NULL;
  gsize size = 0;

  g_file_get_contents (list, &paths, &size, NULL);
  for (gsize at = 0; at < size; at += strlen (paths + at) + 1)
    if (stays_within (tree, paths + at))
      fd_remove_folder (paths + at);
  g_unlink (list);
}

/* Makes the tree, which has the repository's HEAD, the same as its working tree but for what git ignores. */
static gboolean
copy_changes (const char *repository, const char *tree, const char *folder, GError **error)
{
  g_auto (GStrv) edited =
      fd_git_list (repository, error, "diff-index", "-z", "--name-only", "--ignore-submodules", "HEAD");
  g_auto (GStrv) added =
      edited ? fd_git_list (repository, error, "ls-files", "-z", "--others", "--exclude-standard") : NULL;

  for (const GStrv *names = (const GStrv[]){ added, edited, NULL }; *names; names++) {
    for (GStrv name = *names; *name; name++) {
      g_autofree char *from = g_build_filename (repository, *name, NULL);
      g_autofree char *to = g_build_filename (tree, *name, NULL);
      GStatBuf info;

      /* A build server may keep its cache, and so our checkouts, within the repository. */
      if (g_str_has_prefix (from, folder))
        continue;
      if (g_lstat (from, &info) == 0) {
        if (!copy_into (tree, from, to, error))
          return FALSE;
      } else if (stays_within (tree, to)) {
        g_unlink (to);
      }
    }
  }
  return added != NULL;
}

/* Checking out */

/* A repository of our own, with no hooks or refs, that reads the objects of the user's. */
static gboolean
borrow_objects (const char *repository, const char *tree, GError **error)
{
  g_autofree char *common =
      fd_git_ask (repository, error, "rev-parse", "--path-format=absolute", "--git-common-dir");
  g_autofree char *format =
      common ? fd_git_ask (repository, error, "rev-parse", "--show-object-format") : NULL;
  g_autofree char *made =
      format ? fd_git_ask (repository, error, "init", "-q", "--template=", "--object-format", format, tree)
             : NULL;

  if (made == NULL)
    return FALSE;

  g_autofree char *objects = g_strconcat (common, "/objects\n", NULL);
  g_autofree char *alternates = g_build_filename (tree, ".git/objects/info/alternates", NULL);
  g_autofree char *their_shallow = g_build_filename (common, "shallow", NULL);
  g_autofree char *our_shallow = g_build_filename (tree, ".git/shallow", NULL);
  g_autofree char *index_lock = g_build_filename (tree, ".git/index.lock", NULL);
  g_autofree char *head_lock = g_build_filename (tree, ".git/HEAD.lock", NULL);

  g_unlink (index_lock); /* A git that was killed leaves these. */
  g_unlink (head_lock);
  remove_copies (tree);
  return g_file_set_contents (alternates, objects, -1, error) &&
         (!g_file_test (their_shallow, G_FILE_TEST_EXISTS) ||
          copy_into (tree, their_shallow, our_shallow, error));
}

/* A tree to check out. Its commit is NULL for the working tree. */
typedef struct {
  char *repository, *tree, *commit;
} Part;

static void
part_free (Part *self)
{
  g_free (self->repository);
  g_free (self->tree);
  g_free (self->commit);
  g_free (self);
}

/* A submodule that the user has not checked out is one that the build does without. */
static gboolean
add_submodules (const Part *part, GPtrArray *parts, GError **error)
{
  g_auto (GStrv) entries = fd_git_list (part->tree, error, "ls-files", "-z", "--stage");

  for (GStrv entry = entries; entry && *entry; entry++) {
    FdSpan name = fd_span (*entry);
    FdSpan fields = fd_span_take_until (&name, '\t');
    g_autofree char *mark = g_build_filename (part->repository, name.data, ".git", NULL);

    if (fd_span_is (fd_span_take_word (&fields), "160000") && g_file_test (mark, G_FILE_TEST_EXISTS)) {
      Part inner = { g_path_get_dirname (mark), g_build_filename (part->tree, name.data, NULL),
                     part->commit ? fd_span_to_string (fd_span_take_word (&fields)) : NULL };

      g_ptr_array_add (parts, g_memdup2 (&inner, sizeof inner));
    }
  }
  return entries != NULL;
}

static gboolean
check_out (const FdCheckouts *self, FdSide side, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) part_free);
  Part whole = { g_strdup (self->repository), g_strdup (self->trees[side]), g_strdup (self->commits[side]) };

  g_ptr_array_add (parts, g_memdup2 (&whole, sizeof whole));
  for (guint i = 0; i < parts->len; i++) {
    const Part *part = parts->pdata[i];
    g_autofree char *commit =
        part->commit ? g_strdup (part->commit) : fd_git_ask (part->repository, error, "rev-parse", "HEAD");
    g_autofree char *done = commit && borrow_objects (part->repository, part->tree, error)
                                ? fd_git_ask (part->tree, error, "-c", "core.hooksPath=/dev/null", "checkout",
                                              "-q", "--force", "--no-recurse-submodules", "--detach", commit)
                                : NULL;

    if (done == NULL ||
        (part->commit == NULL && !copy_changes (part->repository, part->tree, self->folder, error)) ||
        !add_submodules (part, parts, error))
      return FALSE;
  }
  return TRUE;
}

/* Building */

static char *
dup_folder (const FdCheckouts *self, FdSide side)
{
  return g_canonicalize_filename (self->prefix, self->trees[side]);
}

/* Where a path of the user's lies in a checkout; NULL if it leads out of the repository. */
static char *
move_path (const FdCheckouts *self, FdSide side, const char *path)
{
  g_autofree char *folder = g_build_filename (self->repository, self->prefix, NULL);
  g_autofree char *whole = g_canonicalize_filename (path, folder);
  const char *rest = g_str_has_prefix (whole, self->repository) ? whole + strlen (self->repository) : NULL;

  return rest && (*rest == '/' || *rest == '\0') ? g_strconcat (self->trees[side], rest, NULL) : NULL;
}

/* For a shell command. A build that named the user's folder in full would run there, whatever the commit. */
static char *
move_paths_in (const FdCheckouts *self, FdSide side, const char *command)
{
  GString *moved = g_string_new (NULL);
  gsize length = strlen (self->repository);

  for (const char *at = NULL; (at = strstr (command, self->repository)); command = at + length) {
    g_autofree char *path = g_strndup (at, length + strcspn (at + length, PATH_ENDS));
    g_autofree char *within = move_path (self, side, path);

    g_string_append_len (moved, command, at - command);
    g_string_append (moved, within ? self->trees[side] : self->repository);
  }
  return g_string_free (g_string_append (moved, command), FALSE);
}

static gboolean
is_script (const char *path)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);

  return file && g_mapped_file_get_length (file) > 2 &&
         memcmp (g_mapped_file_get_contents (file), "#!", 2) == 0;
}

/* What the command names, and neither the commit nor its build has, is input. A program is not: every commit
 * would be measured with the same one. */
static gboolean
copy_inputs (const FdCheckouts *self, FdSide side, GError **error)
{
  for (GStrv word = self->plan->commands[FD_BEFORE]; *word; word++) {
    const char *path = **word == '-' && strchr (*word, '=') ? strchr (*word, '=') + 1 : *word;
    g_autofree char *from = g_canonicalize_filename (path, fd_record_plan_get_folder (self->plan, FD_BEFORE));
    g_autofree char *to = move_path (self, side, path);
    gboolean is_program = g_file_test (from, G_FILE_TEST_IS_REGULAR) &&
                          g_file_test (from, G_FILE_TEST_IS_EXECUTABLE) && !is_script (from);

    if (to && !is_program && g_file_test (from, G_FILE_TEST_EXISTS) &&
        !g_file_test (to, G_FILE_TEST_EXISTS) && !copy_into (self->trees[side], from, to, error))
      return FALSE;
  }
  return TRUE;
}

static void
log_cb (FdSpan bytes, gpointer log)
{
  g_output_stream_write_all (log, bytes.data, bytes.length, NULL, NULL, NULL);
}

static gboolean
run_build (const FdCheckouts *self, FdSide side, const char *name, GCancellable *cancellable, GError **error)
{
  g_autofree char *path = g_strdup_printf ("%s/%s.log", self->folder, name);
  g_autofree char *folder = dup_folder (self, side);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) log = g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, error);
  g_autofree char *build = move_paths_in (self, side, self->build);
  const char *const argv[] = {
    "env", "-uGIT_DIR", "-uGIT_WORK_TREE", "-uGIT_INDEX_FILE", "-uGIT_COMMON_DIR", "sh", "-c", build, NULL
  };
  FdChildSetup setup = { argv, (const char *const[]){ NULL }, folder, FD_ANY_CPU, FALSE, log_cb, log };

  g_mkdir_with_parents (folder, 0700);

  g_autoptr (FdChild) child = log ? fd_child_new (&setup, error) : NULL;
  FdUsage usage;
  int status = 0;

  if (child == NULL)
    return FALSE;
  fd_child_release (child);
  if (!fd_child_wait (child, cancellable, &status, &usage, error))
    return FALSE;
  if (status != 0)
    g_set_error (error, G_SPAWN_EXIT_ERROR, status, _ ("%s does not build; the log is %s"), name, path);
  return status == 0;
}

static char *
name_side (const FdCheckouts *self, FdSide side)
{
  return self->commits[side] ? g_strndup (self->commits[side], FD_SHORT_HASH) : g_strdup ("working-tree");
}

gboolean
fd_checkouts_build (FdCheckouts *self, FdSide side, const char *commit, const FdRecordWatcher *watcher,
                    GCancellable *cancellable, GError **error)
{
  g_free (self->commits[side]);
  self->commits[side] = g_strdup (commit);

  g_autofree char *name = name_side (self, side);
  g_autofree char *status = g_strdup_printf (_ ("Building %s"), name);

  if (watcher->run_started)
    watcher->run_started (status, 0, watcher->data);
  return !g_cancellable_set_error_if_cancelled (cancellable, error) && check_out (self, side, error) &&
         run_build (self, side, name, cancellable, error) && copy_inputs (self, side, error);
}

FdCheckouts *
fd_checkouts_open_since (const FdRecordPlan *plan, const char *build, const char *revision,
                         const FdRecordWatcher *watcher, GCancellable *cancellable, GError **error)
{
  g_autoptr (FdCheckouts) self = fd_checkouts_open (plan, build, error);
  g_autofree char *commit = self ? fd_checkouts_resolve (self, revision, error) : NULL;

  return commit && fd_checkouts_build (self, FD_BEFORE, commit, watcher, cancellable, error) &&
                 fd_checkouts_build (self, FD_AFTER, NULL, watcher, cancellable, error)
             ? g_steal_pointer (&self)
             : NULL;
}

/* Recording */

/* An absolute path into the repository must lead into the checkout, and a relative one out of it must not. */
static char *
move_word (const FdCheckouts *self, FdSide side, const char *word)
{
  const char *path = *word == '-' && strchr (word, '=') ? strchr (word, '=') + 1 : word;
  g_autofree char *moved = move_path (self, side, path);
  g_autofree char *outside =
      g_canonicalize_filename (path, fd_record_plan_get_folder (self->plan, FD_BEFORE));

  if (moved ? *path != '/' : !g_str_has_prefix (path, "../"))
    return move_paths_in (self, side, word);
  return g_strdup_printf ("%.*s%s", (int) (path - word), word, moved ? moved : outside);
}

FdRecordPlan *
fd_checkouts_new_plan (const FdCheckouts *self, guint n_sides)
{
  FdRecordPlan *plan = fd_record_plan_copy (self->plan);

  plan->together = plan->together && n_sides == FD_N_SIDES;
  for (FdSide side = 0; side < n_sides; side++) {
    g_strfreev (plan->commands[side]);
    g_free (plan->folders[side]);
    plan->commands[side] = g_new0 (char *, g_strv_length (self->plan->commands[FD_BEFORE]) + 1);
    plan->folders[side] = dup_folder (self, side);
    for (guint i = 0; self->plan->commands[FD_BEFORE][i]; i++)
      plan->commands[side][i] = move_word (self, side, self->plan->commands[FD_BEFORE][i]);
  }
  return plan;
}

/* A trace remembers the user's own command, so that recording it again does not depend on the cache. */
void
fd_checkouts_describe (const FdCheckouts *self, FdRecording *recording)
{
  for (FdSide side = 0; side < FD_N_SIDES && recording->traces[side]; side++) {
    FdTrace *trace = recording->traces[side];

    g_free (trace->name);
    trace->name = name_side (self, side);
    fd_git_describe_commit (self->repository, self->commits[side] ? self->commits[side] : "HEAD",
                            &trace->provenance, NULL);
    trace->provenance.has_changes = self->commits[side] == NULL && fd_git_has_changes (self->repository);
    fd_provenance_forget_machine (&trace->provenance);
    trace->provenance.command = g_strdupv (self->plan->commands[FD_BEFORE]);
    trace->provenance.folder = g_strdup (fd_record_plan_get_folder (self->plan, FD_BEFORE));
  }
}
