/* Builds commits in two checkouts, and makes the plan that records them there. */

#include "history/fd-builds.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "code/fd-code-file.h"
#include "code/fd-git.h"
#include "code/fd-traced-code.h"
#include "history/fd-checkout-paths.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

struct FdBuilds {
  const FdRecordPlan *plan; /* The user's, */
  FdRecordPlan *moved;      /* and the same in the checkouts. */
  char *build;
  char *repository;
  char *prefix; /* Of the user's folder within it. */
  char *folder;
  FdCheckout checkouts[FD_N_SIDES];
  int lock;
};

/* The plan */

static char *
dup_folder (const FdBuilds *self, FdSide side)
{
  return g_canonicalize_filename (self->prefix, self->checkouts[side].tree);
}

/* The part of an argument that may be a path. */
static const char *
find_path (const char *word)
{
  return *word == '-' && strchr (word, '=') ? strchr (word, '=') + 1 : word;
}

/* As the user's program would find it. */
static char *
make_absolute (const FdBuilds *self, const char *path)
{
  g_autofree char *folder = g_build_filename (self->repository, self->prefix, NULL);

  return g_canonicalize_filename (path, folder);
}

/* An absolute path into the repository must lead into the checkout, and a relative one out of it must not. */
static char *
move_word (const FdBuilds *self, FdSide side, const char *word)
{
  const FdCheckout *checkout = &self->checkouts[side];
  const char *path = find_path (word);
  g_autofree char *folder = dup_folder (self, side);
  g_autofree char *ours = g_canonicalize_filename (path, folder);
  g_autofree char *theirs = make_absolute (self, path);
  g_autofree char *moved = fd_checkout_move_path (checkout, theirs);

  if (!g_str_has_prefix (path, "../") || fd_path_beneath (checkout->tree, ours))
    return fd_checkout_move_paths_in (checkout, word);
  return g_strdup_printf ("%.*s%s", (int) (path - word), word, moved ? moved : theirs);
}

/* The Python of a virtual environment within the repository is in no commit. */
static void
keep_interpreter (const FdBuilds *self, const char *folder, GStrv command)
{
  g_autofree char *built = g_canonicalize_filename (command[0], folder);
  g_autofree char *own = g_canonicalize_filename (self->plan->commands[FD_BEFORE][0],
                                                  fd_record_plan_get_folder (self->plan, FD_BEFORE));
  g_autofree char *mark = g_canonicalize_filename ("../../pyvenv.cfg", own);

  if (command[0] && strchr (command[0], '/') && !g_file_test (built, G_FILE_TEST_EXISTS) &&
      g_file_test (mark, G_FILE_TEST_EXISTS)) {
    g_free (command[0]);
    command[0] = g_steal_pointer (&own);
  }
}

static void
move_command (FdBuilds *self, FdSide side)
{
  GStrv command = g_new0 (char *, g_strv_length (self->plan->commands[FD_BEFORE]) + 1);

  for (guint i = 0; self->plan->commands[FD_BEFORE][i]; i++)
    command[i] = move_word (self, side, self->plan->commands[FD_BEFORE][i]);
  keep_interpreter (self, self->moved->folders[side], command);
  g_strfreev (self->moved->commands[side]);
  self->moved->commands[side] = command;
}

static void
move_plan (FdBuilds *self, guint n_sides)
{
  FdRecordPlan *plan = self->moved = fd_record_plan_copy (self->plan);

  plan->variables = fd_git_variables;
  plan->together = plan->together && n_sides == FD_N_SIDES;
  plan->repository = self->repository;
  for (FdSide side = 0; side < n_sides; side++) {
    plan->checkouts[side] = self->checkouts[side].tree;
    g_free (plan->folders[side]);
    plan->folders[side] = dup_folder (self, side);
    move_command (self, side);
  }
}

FdRecordPlan *
fd_builds_get_plan (const FdBuilds *self)
{
  return self->moved;
}

/* The checkouts */

static gboolean
take_lock (FdBuilds *self, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, "lock", NULL);

  if (g_mkdir_with_parents (self->folder, 0700) != 0 ||
      (self->lock = g_open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) < 0)
    return fd_fail_with_errno (self->folder, error);
  return flock (self->lock, LOCK_EX | LOCK_NB) == 0 ||
         fd_fail (error, FD_ERROR_FAILED, _ ("another Flamediff is building commits of this repository"));
}

static gboolean
choose_build (FdBuilds *self, const char *build, GError **error)
{
  self->build = g_strdup (build == NULL && self->plan->profiler->needs_no_build ? "true" : build);
  return self->build ||
         fd_fail (
             error, FD_ERROR_USAGE,
             _ ("say how to build a commit, as in --build make; if it needs no building, write --build true"));
}

FdBuilds *
fd_builds_open (const FdRecordPlan *plan, const char *build, guint n_sides, GError **error)
{
  g_autoptr (FdBuilds) self = g_new (FdBuilds, 1);
  const char *folder = fd_record_plan_get_folder (plan, FD_BEFORE);

  *self = (FdBuilds){ .plan = plan, .lock = -1 };
  if (!choose_build (self, build, error) ||
      (self->repository = fd_git_ask (folder, error, "rev-parse", "--show-toplevel")) == NULL ||
      (self->prefix = fd_git_ask (folder, error, "rev-parse", "--show-prefix")) == NULL)
    return NULL;

  /* The two paths are equally long, since the length of one can move a program's data. */
  g_autofree char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, self->repository, -1);
  g_autofree char *name = g_strdup_printf ("%s-%.12s", fd_path_tail (self->repository), key);
  g_autofree char *cache = g_canonicalize_filename (g_get_user_cache_dir (), NULL);
  self->folder = g_build_filename (cache, FD_BUILDS_FOLDER, name, NULL);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->checkouts[side] =
        (FdCheckout){ self->repository, g_canonicalize_filename (side == FD_BEFORE ? "a" : "b", self->folder),
                      NULL };
  move_plan (self, n_sides);
  return fd_record_plan_check_unbuilt (self->moved, error) && take_lock (self, error)
             ? g_steal_pointer (&self)
             : NULL;
}

void
fd_builds_free (FdBuilds *self)
{
  if (self->lock >= 0)
    g_close (self->lock, NULL);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_free (self->checkouts[side].tree);
    g_free (self->checkouts[side].commit);
  }
  g_clear_pointer (&self->moved, fd_record_plan_free);
  g_free (self->build);
  g_free (self->repository);
  g_free (self->prefix);
  g_free (self->folder);
  g_free (self);
}

const char *
fd_builds_get_repository (const FdBuilds *self)
{
  return self->repository;
}

const char *
fd_builds_get_folder (const FdBuilds *self)
{
  return self->folder;
}

const char *
fd_builds_get_command (const FdBuilds *self)
{
  return self->build;
}

const char *
fd_builds_get_tree (const FdBuilds *self, FdSide side)
{
  return self->checkouts[side].tree;
}

char *
fd_builds_resolve (const FdBuilds *self, const char *revision, GError **error)
{
  g_autofree char *object = g_strconcat (revision, "^{commit}", NULL);
  char *commit = fd_git_ask (self->repository, NULL, "rev-parse", "--verify", "--end-of-options", object);

  if (commit == NULL)
    fd_fail (error, FD_ERROR_USAGE,
             _ ("git knows no commit “%s” here; a shallow clone needs “git fetch --unshallow”"), revision);
  return commit;
}

/* Building */

static gboolean
is_compiled_program (const char *path)
{
  g_autoptr (GMappedFile) file =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) && g_file_test (path, G_FILE_TEST_IS_EXECUTABLE)
          ? g_mapped_file_new (path, FALSE, NULL)
          : NULL;

  return file && g_mapped_file_get_length (file) > 2 &&
         memcmp (g_mapped_file_get_contents (file), "#!", 2) != 0;
}

/* What the command names, and neither the commit nor its build has, is input. A program is not: every commit
 * would be measured with the same one. */
static gboolean
copy_inputs (const FdBuilds *self, FdSide side, GError **error)
{
  for (GStrv word = self->plan->commands[FD_BEFORE]; *word; word++) {
    g_autofree char *path = make_absolute (self, find_path (*word));

    if (!is_compiled_program (path) && !fd_checkout_copy_input (&self->checkouts[side], path, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
is_missing_source (const FdBuilds *self, const char *commit, const char *path)
{
  if (!(fd_is_code_name (path) || g_str_has_suffix (path, ".sh") || g_str_has_suffix (path, ".mk")) ||
      !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;

  g_autofree char *now = fd_git_ask (self->repository, NULL, "ls-files", "--cached", "--others",
                                     "--exclude-standard", "--", path);
  g_autofree char *then = fd_git_ask (self->repository, NULL, "ls-tree", commit, "--", path);
  return now && *now && then && *then == '\0';
}

/* A benchmark, or the script that builds it, is often newer than the commits that it measures. Any other file
 * that the build command names, and any that git ignores, may be what an earlier build left. */
static GPtrArray *
list_missing_sources (const FdBuilds *self, const char *commit)
{
  g_auto (GStrv) words = g_strsplit_set (self->build, FD_PATH_ENDS "=", -1);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (GStrv word = words; commit && *word; word++) {
    g_autofree char *path = make_absolute (self, *word);

    if (is_missing_source (self, commit, path))
      g_ptr_array_add (paths, g_steal_pointer (&path));
  }
  return paths;
}

static gboolean
update_checkout (const FdBuilds *self, FdSide side, FdBuildStamp *stamp, gboolean *is_reused, GError **error)
{
  g_autoptr (GPtrArray) sources = list_missing_sources (self, self->checkouts[side].commit);

  for (guint i = 0; i < sources->len; i++) {
    g_autofree char *version = fd_file_stamp (sources->pdata[i]);

    fd_build_stamp_add (stamp, sources->pdata[i], fd_span (version ? version : ""), FALSE);
  }
  if (!fd_checkout_update (&self->checkouts[side], stamp, is_reused, error))
    return FALSE;
  for (guint i = 0; i < sources->len; i++)
    if (!fd_checkout_copy_source (&self->checkouts[side], sources->pdata[i], error))
      return FALSE;
  return TRUE;
}

typedef struct {
  GFileOutputStream *file;
  const FdRecordWatcher *watcher;
} Log;

/* On a build server, nobody can open the file. */
static void
log_cb (FdSpan bytes, gpointer data)
{
  const Log *log = data;

  g_output_stream_write_all (G_OUTPUT_STREAM (log->file), bytes.data, bytes.length, NULL, NULL, NULL);
  if (log->watcher->output)
    log->watcher->output (bytes, log->watcher->data);
}

/* In another commit, the user's subfolder may be missing, or be a link. */
static gboolean
prepare_folder (const FdBuilds *self, FdSide side, const char *name, GError **error)
{
  g_autofree char *folder = dup_folder (self, side);
  g_autofree char *inside = g_strconcat (folder, "/.", NULL);

  if (!fd_checkout_holds (&self->checkouts[side], inside))
    return fd_fail (error, FD_ERROR_FAILED, _ ("in %s, a link leads %s out of the checkout"), name,
                    self->prefix);
  return g_mkdir_with_parents (folder, 0700) == 0 || fd_fail_with_errno (folder, error);
}

static gboolean
run_build (const FdBuilds *self, FdSide side, const char *name, const FdRecordWatcher *watcher,
           GCancellable *cancellable, GError **error)
{
  g_autofree char *path = g_strdup_printf ("%s/%s.log", self->folder, name);
  g_autofree char *folder = dup_folder (self, side);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) log = g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, error);
  g_autofree char *build = fd_checkout_move_paths_in (&self->checkouts[side], self->build);
  FdChildSetup setup = { .argv = (const char *const[]){ "sh", "-c", build, NULL },
                         .variables = fd_git_variables,
                         .folder = folder,
                         .cpu = FD_ANY_CPU,
                         .output = log_cb,
                         .data = &(Log){ log, watcher } };
  g_autoptr (FdChild) child = log ? fd_child_new (&setup, error) : NULL;
  FdUsage usage;
  int status = 0;

  if (child == NULL)
    return FALSE;
  fd_child_release (child);
  if (!fd_child_wait (child, cancellable, &status, &usage, error))
    return FALSE;
  if (status != 0)
    g_set_error (error, G_SPAWN_EXIT_ERROR, status, _ ("the build of %s failed; the log is %s"), name, path);
  return status == 0;
}

static char *
name_side (const FdBuilds *self, FdSide side)
{
  return self->checkouts[side].commit ? g_strndup (self->checkouts[side].commit, FD_SHORT_HASH)
                                      : g_strdup ("working-tree");
}

/* A failure leaves no stamp, so the next try starts from nothing. */
static gboolean
try_build (const FdBuilds *self, FdSide side, gboolean *is_reused, const FdRecordWatcher *watcher,
           GCancellable *cancellable, GError **error)
{
  g_autofree char *name = name_side (self, side);
  FdBuildStamp stamp = fd_build_stamp_begin (self->build);

  if (!update_checkout (self, side, &stamp, is_reused, error) || !prepare_folder (self, side, name, error) ||
      !run_build (self, side, name, watcher, cancellable, error))
    return FALSE;
  fd_build_stamp_put (&stamp, self->checkouts[side].tree);
  return TRUE;
}

/* A command such as "mkdir build" works only once, so only a failure from nothing is the commit's. */
static gboolean
build_side (const FdBuilds *self, FdSide side, const FdRecordWatcher *watcher, GCancellable *cancellable,
            GError **error)
{
  gboolean is_reused = FALSE;

  if (try_build (self, side, &is_reused, watcher, cancellable, error))
    return TRUE;
  if (!is_reused || g_cancellable_is_cancelled (cancellable))
    return FALSE;
  g_clear_error (error);
  return try_build (self, side, &is_reused, watcher, cancellable, error);
}

/* When the program was written, if both sides would run that one file; or else 0. */
static gint64
date_of_shared_program (const FdBuilds *self)
{
  const GStrv *commands = self->moved->commands;

  return commands[FD_AFTER] && g_path_is_absolute (commands[FD_BEFORE][0]) &&
                 g_str_equal (commands[FD_BEFORE][0], commands[FD_AFTER][0])
             ? fd_file_date (commands[FD_BEFORE][0])
             : 0;
}

gboolean
fd_builds_make (FdBuilds *self, FdSide side, const char *commit, const FdRecordWatcher *watcher,
                GCancellable *cancellable, GError **error)
{
  g_free (self->checkouts[side].commit);
  self->checkouts[side].commit = g_strdup (commit);

  g_autofree char *name = name_side (self, side);
  g_autofree char *status = g_strdup_printf (_ ("Building %s"), name);
  gint64 program_date = date_of_shared_program (self);

  if (watcher->run_started)
    watcher->run_started (status, 0, watcher->data);
  else
    fd_record_watcher_remark (watcher, "%s", status);

  if (!build_side (self, side, watcher, cancellable, error))
    return FALSE;
  if (date_of_shared_program (self) != program_date)
    return fd_fail (
        error, FD_ERROR_USAGE,
        _ ("the build writes %s outside the repository, so both sides would run the same program; build it within the repository"),
        self->moved->commands[side][0]);

  move_command (self, side); /* The build may have made an interpreter. */
  return copy_inputs (self, side, error);
}

/* A trace remembers the user's own command, so that recording it again does not depend on the cache. */
void
fd_builds_describe (const FdBuilds *self, FdRecording *recording)
{
  for (FdSide side = 0; side < FD_N_SIDES && recording->traces[side]; side++) {
    FdTrace *trace = recording->traces[side];

    g_free (trace->name);
    trace->name = name_side (self, side);
    fd_git_describe_commit (self->repository,
                            self->checkouts[side].commit ? self->checkouts[side].commit : "HEAD",
                            &trace->provenance, NULL);
    trace->provenance.has_changes =
        self->checkouts[side].commit == NULL && fd_git_has_changes (self->repository);
    /* Relative names, such as Java's, must be looked up while the folder is still the checkout. */
    if (trace->code_files == NULL)
      fd_trace_find_code_files (trace);
    fd_provenance_forget_machine (&trace->provenance);
    trace->provenance.command = g_strdupv (self->plan->commands[FD_BEFORE]);
    trace->provenance.folder = g_strdup (fd_record_plan_get_folder (self->plan, FD_BEFORE));
  }
}
