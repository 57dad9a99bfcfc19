/* Asks git about the repository that a file lies in. */

#include "code/fd-git.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "base/fd-span.h"

#include <glib/gi18n.h>

#define SHORTEST_HASH 7

#define run_git(file, ...) run_beside (file, (const char *const[]){ "git", __VA_ARGS__, NULL })

/* What git prints, or NULL if it fails. */
static GBytes *
run_beside (const char *file, const char *const *argv)
{
  g_autofree char *folder = g_path_get_dirname (file);
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GBytes) output = NULL;

  g_subprocess_launcher_set_cwd (launcher, folder);

  g_autoptr (GSubprocess) git = g_subprocess_launcher_spawnv (launcher, argv, NULL);
  return git && g_subprocess_communicate (git, NULL, NULL, &output, NULL, NULL) &&
                 g_subprocess_get_successful (git)
             ? g_steal_pointer (&output)
             : NULL;
}

static FdSpan
span_of (GBytes *output)
{
  return output ? (FdSpan){ g_bytes_get_data (output, NULL), g_bytes_get_size (output) } : FD_NO_SPAN;
}

static gboolean
was_touched_since (const char *file, gint64 date)
{
  g_autofree char *folder = g_path_get_dirname (file);
  g_autoptr (GBytes) tracked = run_git (file, "ls-files", "-z", "--", ":/");

  for (FdSpan rest = span_of (tracked); rest.length > 0;) {
    g_autofree char *name = fd_span_to_string (fd_span_take_until (&rest, '\0'));
    g_autofree char *path = g_build_filename (folder, name, NULL);

    if (fd_file_date (path) > date && g_file_test (path, G_FILE_TEST_IS_REGULAR))
      return TRUE;
  }
  return tracked == NULL;
}

static gboolean
is_hash (const char *text)
{
  return strlen (text) >= SHORTEST_HASH && text[strspn (text, "0123456789abcdef")] == '\0';
}

/* 0 in a shallow clone, which lacks the commits to count. */
static gint64
count_commits (const char *file, const char *commit)
{
  g_autoptr (GBytes) shallow = run_git (file, "rev-parse", "--is-shallow-repository");
  g_autoptr (GBytes) count = run_git (file, "rev-list", "--count", commit, "--");
  guint64 number = 0;

  return fd_span_has_prefix (span_of (shallow), "false") &&
                 fd_span_to_unsigned (fd_span_trim (span_of (count)), 10, &number)
             ? (gint64) number
             : 0;
}

gboolean
fd_git_describe_commit (const char *file, const char *revision, FdProvenance *provenance, GError **error)
{
  g_autofree char *object = g_strconcat (revision, "^{commit}", NULL);
  g_autoptr (GBytes) found = run_git (file, "log", "-1", "--no-show-signature", "--encoding=UTF-8",
                                      "--format=%H %ct %s", "--end-of-options", object, "--");
  FdSpan line = span_of (found);
  guint64 seconds = 0;

  if (line.length == 0 && !is_hash (revision))
    return fd_fail (error, FD_ERROR_USAGE, _ ("git knows no commit “%s” here"), revision);

  fd_provenance_forget_commit (provenance);
  provenance->commit = line.length > 0 ? fd_span_to_string (fd_span_take_word (&line)) : g_strdup (revision);
  if (fd_span_to_unsigned (fd_span_take_word (&line), 10, &seconds)) {
    provenance->commit_date = (gint64) MIN (seconds, G_MAXUINT32) * G_USEC_PER_SEC;
    provenance->subject = fd_span_to_string (fd_span_trim (line));
    provenance->commit_depth = count_commits (file, provenance->commit);
  }
  return TRUE;
}

gboolean
fd_git_find_commit (const char *file, gint64 built, FdProvenance *provenance)
{
  g_autoptr (GBytes) head = run_git (file, "rev-parse", "--verify", "HEAD");

  if (head == NULL || was_touched_since (file, built))
    return head != NULL;

  g_autoptr (GBytes) changes =
      run_git (file, "--no-optional-locks", "status", "--porcelain", "--untracked-files=no");
  fd_git_describe_commit (file, "HEAD", provenance, NULL);
  provenance->has_changes = changes == NULL || g_bytes_get_size (changes) > 0;
  return TRUE;
}

/* The commit may come from someone else's file, so it must be nothing but a hash. */
GBytes *
fd_git_read_at_commit (const char *file, const char *commit)
{
  g_autofree char *name = g_path_get_basename (file);
  g_autofree char *object = g_strconcat (commit, ":./", name, NULL);

  return is_hash (commit) ? run_git (file, "cat-file", "blob", object) : NULL;
}

GBytes *
fd_git_read_at_date (const char *file, gint64 date)
{
  g_autofree char *limit = g_strdup_printf ("--min-age=%" G_GINT64_FORMAT, date / G_USEC_PER_SEC);
  g_autoptr (GBytes) found =
      run_git (file, "rev-list", "--max-count=1", "--first-parent", limit, "HEAD", "--");
  g_autofree char *commit = fd_span_to_string (fd_span_trim (span_of (found)));

  return fd_git_read_at_commit (file, commit);
}
