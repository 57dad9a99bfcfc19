/* Asks git about a repository, and never writes to it. */

#include "code/fd-git.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "base/fd-span.h"

#include <glib/gi18n.h>

const char *const fd_git_variables[] = {
  "GIT_DIR",
  "GIT_COMMON_DIR",
  "GIT_WORK_TREE",
  "GIT_IMPLICIT_WORK_TREE",
  "GIT_PREFIX",
  "GIT_INDEX_FILE",
  "GIT_OBJECT_DIRECTORY",
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_QUARANTINE_PATH",
  "GIT_SHALLOW_FILE",
  "GIT_GRAFT_FILE",
  "GIT_CONFIG",
  NULL,
};

static FdSpan
span_of (GBytes *output)
{
  return output && g_bytes_get_size (output) > 0
             ? (FdSpan){ g_bytes_get_data (output, NULL), g_bytes_get_size (output) }
             : FD_NO_SPAN;
}

static GBytes *
run_git (const char *folder, const char *const *argv, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GBytes) complaint = NULL;

  g_subprocess_launcher_set_cwd (launcher, folder);
  g_subprocess_launcher_setenv (launcher, "GIT_OPTIONAL_LOCKS", "0", TRUE);
  for (const char *const *name = fd_git_variables; *name; name++)
    g_subprocess_launcher_unsetenv (launcher, *name);

  g_autoptr (GSubprocess) git = g_subprocess_launcher_spawnv (launcher, argv, error);
  if (git == NULL || !g_subprocess_communicate (git, NULL, NULL, &output, &complaint, error))
    return NULL;
  if (g_subprocess_get_successful (git))
    return g_steal_pointer (&output);

  g_autofree char *message = fd_span_to_string (fd_span_trim (span_of (complaint)));
  fd_fail (error, FD_ERROR_FAILED, "git: %s", message);
  return NULL;
}

GStrv
fd_git_split (const char *folder, const char *const *argv, char separator, GError **error)
{
  g_autoptr (GBytes) output = run_git (folder, argv, error);
  g_autoptr (GStrvBuilder) pieces = g_strv_builder_new ();

  for (FdSpan rest = span_of (output); rest.length > 0;) {
    FdSpan piece = fd_span_take_until (&rest, separator);
    g_autofree char *text = g_strndup (piece.data, piece.length);

    g_strv_builder_add (pieces, text);
  }
  return output ? g_strv_builder_end (pieces) : NULL;
}

char *
fd_git_ask_argv (const char *folder, const char *const *argv, GError **error)
{
  g_auto (GStrv) lines = fd_git_split (folder, argv, '\n', error);

  return lines ? g_strdup (lines[0] ? lines[0] : "") : NULL;
}

gboolean
fd_git_has_changes (const char *folder)
{
  g_autofree char *change = fd_git_ask (folder, NULL, "status", "--porcelain", "--untracked-files=no");

  return g_strcmp0 (change, "") != 0;
}

static gboolean
was_touched_since (const char *folder, gint64 date)
{
  g_auto (GStrv) tracked = fd_git_list (folder, NULL, "ls-files", "-z", "--", ":/");

  for (GStrv name = tracked; name && *name; name++) {
    g_autofree char *path = g_build_filename (folder, *name, NULL);

    if (fd_file_date (path) > date && g_file_test (path, G_FILE_TEST_IS_REGULAR))
      return TRUE;
  }
  return tracked == NULL;
}

static gboolean
is_hash (const char *text)
{
  return strlen (text) >= FD_SHORT_HASH && text[strspn (text, "0123456789abcdef")] == '\0';
}

/* 0 in a shallow clone, which lacks the commits to count. */
static gint64
count_commits (const char *folder, const char *commit)
{
  g_autofree char *is_shallow = fd_git_ask (folder, NULL, "rev-parse", "--is-shallow-repository");
  g_autofree char *count = fd_git_ask (folder, NULL, "rev-list", "--count", commit, "--");

  return count && g_strcmp0 (is_shallow, "false") == 0 ? g_ascii_strtoll (count, NULL, 10) : 0;
}

gboolean
fd_git_describe_commit (const char *folder, const char *revision, FdProvenance *provenance, GError **error)
{
  g_autofree char *object = g_strconcat (revision, "^{commit}", NULL);
  g_autofree char *found = fd_git_ask (folder, NULL, "log", "-1", "--no-show-signature", "--encoding=UTF-8",
                                       "--format=%H %ct %s", "--end-of-options", object, "--");
  FdSpan line = fd_span (found);
  guint64 seconds = 0;

  if (line.length == 0 && !is_hash (revision))
    return fd_fail (error, FD_ERROR_USAGE, _ ("git knows no commit “%s” here"), revision);

  fd_provenance_forget_commit (provenance);
  provenance->commit = line.length > 0 ? fd_span_to_string (fd_span_take_word (&line)) : g_strdup (revision);
  if (fd_span_to_unsigned (fd_span_take_word (&line), 10, &seconds)) {
    provenance->commit_date = (gint64) MIN (seconds, G_MAXUINT32) * G_USEC_PER_SEC;
    provenance->subject = fd_span_to_string (fd_span_trim (line));
    provenance->commit_depth = count_commits (folder, provenance->commit);
  }
  return TRUE;
}

gboolean
fd_git_find_commit (const char *file, gint64 built, FdProvenance *provenance)
{
  g_autofree char *folder = g_path_get_dirname (file);
  g_autofree char *head = fd_git_ask (folder, NULL, "rev-parse", "--verify", "HEAD");

  if (head && !was_touched_since (folder, built) && fd_git_describe_commit (folder, head, provenance, NULL))
    provenance->has_changes = fd_git_has_changes (folder);
  return head != NULL;
}

/* The commit may come from someone else's file, so it must be nothing but a hash. */
GBytes *
fd_git_read_at_commit (const char *file, const char *commit)
{
  g_autofree char *folder = g_path_get_dirname (file);
  g_autofree char *name = g_path_get_basename (file);
  g_autofree char *object = g_strconcat (commit, ":./", name, NULL);

  return is_hash (commit)
             ? run_git (folder, (const char *const[]){ "git", "cat-file", "blob", object, NULL }, NULL)
             : NULL;
}

GBytes *
fd_git_read_at_date (const char *file, gint64 date)
{
  g_autofree char *folder = g_path_get_dirname (file);
  g_autofree char *limit = g_strdup_printf ("--min-age=%" G_GINT64_FORMAT, date / G_USEC_PER_SEC);
  g_autofree char *commit =
      fd_git_ask (folder, NULL, "rev-list", "--max-count=1", "--first-parent", limit, "HEAD", "--");

  return commit ? fd_git_read_at_commit (file, commit) : NULL;
}
