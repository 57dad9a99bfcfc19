/* Whatever goes wrong during a save, nothing that was saved is lost. */

#include "library/fd-library-entry.h"
#include "support/fd-test-library.h"

#include <glib/gstdio.h>
#include <linux/capability.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#define N_WRITERS 8

static GSubprocess *
start (GSpawnChildSetupFunc setup, gpointer data, const char *const *argv)
{
  g_autoptr (GSubprocessLauncher) launcher =
      fd_test_launcher (G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE);

  g_subprocess_launcher_set_child_setup (launcher, setup, data, NULL);
  return g_subprocess_launcher_spawnv (launcher, argv, NULL);
}

#define start_flamediff(setup, data, ...)                                                                    \
  start (setup, data, (const char *const[]){ fd_test_program (), __VA_ARGS__, NULL })

static void
assert_ends_refused (GSubprocess *process, const char *part)
{
  g_autofree char *message = NULL;

  g_subprocess_communicate_utf8 (process, NULL, NULL, NULL, &message, NULL);
  fd_assert_contains (message, part);
  g_assert_cmpint (g_subprocess_get_exit_status (process), ==, 2);
}

static void
put_large_trace (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  while (text->len < 400000)
    g_string_append_printf (text, "main;f%08x %u\n", g_rand_int (rand), g_rand_int (rand));
  fd_test_put ("large", text->str, 0);
}

/* The system kills a process at the very write that passes this size. */
static void
die_at_size (gpointer size)
{
  prctl (PR_SET_DUMPABLE, 0);
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, 0 });
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ GPOINTER_TO_SIZE (size), GPOINTER_TO_SIZE (size) });
}

static void
test_killed (void)
{
  fd_test_save ("main", "a 1\n");
  put_large_trace ();
  for (gsize size = 10; size <= 100000; size *= 10) {
    g_autoptr (GSubprocess) saving =
        start_flamediff (die_at_size, GSIZE_TO_POINTER (size), "save", "large", "--dst=main", "--force");

    g_subprocess_wait (saving, NULL, NULL);
    g_assert_cmpint (g_subprocess_get_term_sig (saving), ==, SIGXFSZ);
    fd_assert_listed ("traces", "main");
    fd_assert_shows ("main", "a 1\n");
  }
  fd_must_run ("save", "large", "--dst=main", "--force");
}

static void
fail_at_size (gpointer size)
{
  (void) signal (SIGXFSZ, SIG_IGN);
  die_at_size (size);
}

static void
test_failed_write (void)
{
  g_autofree char *folder = fd_library_get_kind_folder (FD_STORED_TRACE);

  fd_test_save ("main", "a 1\n");
  put_large_trace ();

  g_autoptr (GSubprocess) saving =
      start_flamediff (fail_at_size, GSIZE_TO_POINTER (50000), "save", "large", "--dst=main", "--force");
  assert_ends_refused (saving, "cannot save “main”");
  fd_assert_shows ("main", "a 1\n");

  g_autoptr (FdRun) files = fd_run ("ls", "-A", folder);
  g_assert_cmpstr (files->out, ==, "main.flametrace\n");
}

/* The library is a file system of 64 KiB that only the script sees. */
static void
test_full_disk (void)
{
  const char *script = "mkdir disk && mount -t tmpfs -o size=64k none disk || exit\n"
                       "echo mounted; export FLAMEDIFF_LIBRARY=disk\n"
                       "echo 'a 1' | \"$0\" save - --dst main\n"
                       "\"$0\" save large --dst main --force; echo \"status $?\"\n"
                       "\"$0\" export main -o shown.folded; ls -A disk/traces";

  put_large_trace ();

  g_autoptr (FdRun) run =
      fd_run ("env", "unshare", "--map-root-user", "--mount", "sh", "-c", script, fd_test_program ());
  if (!g_str_has_prefix (run->out, "mounted")) {
    g_test_skip ("A private file system cannot be made here");
    return;
  }
  fd_assert_contains (run->err, "No space left on device");
  fd_assert_contains (run->out, "status 2\nmain.flametrace\n");
  fd_assert_file_holds ("shown.folded", "a 1\n");
}

/* Root would otherwise write anyway. */
static void
obey_permissions (gpointer data)
{
  prctl (PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
}

static void
test_read_only (void)
{
  g_autofree char *library = fd_library_get_folder ();

  fd_test_save ("main", "a 1\n");
  fd_test_put ("new", "a 2\n", 0);

  g_autoptr (FdRun) protect = fd_run ("chmod", "-R", "a-w", library);
  g_autoptr (GSubprocess) saving =
      start_flamediff (obey_permissions, NULL, "save", "new", "--dst=main", "--force");
  g_autoptr (GSubprocess) removing = start_flamediff (obey_permissions, NULL, "remove", "main");
  g_autoptr (GSubprocess) reading =
      start_flamediff (obey_permissions, NULL, "diff", "main", "new", "-o", "d.folded");

  assert_ends_refused (saving, "cannot write to the library");
  assert_ends_refused (removing, "Permission denied");
  g_assert_true (g_subprocess_wait_check (reading, NULL, NULL));
  fd_assert_file_holds ("d.folded", "a 1 2\n");

  g_autoptr (FdRun) unprotect = fd_run ("chmod", "-R", "u+w", library);
}

/* Returns how many succeeded. Writer i saves the file named i, which weighs i. */
static guint
save_at_once (const char *flag, const char *other_flag)
{
  g_autoptr (GPtrArray) writers = g_ptr_array_new_with_free_func (g_object_unref);
  guint n_saved = 0;

  for (guint i = 1; i <= N_WRITERS; i++) {
    g_autofree char *name = g_strdup_printf ("%u", i);
    g_autofree char *content = g_strdup_printf ("a %u\n", i);

    fd_test_put (name, content, 0);
    g_ptr_array_add (writers, start_flamediff (NULL, NULL, "save", name, flag, other_flag));
  }
  for (guint i = 0; i < writers->len; i++)
    n_saved += g_subprocess_wait_check (writers->pdata[i], NULL, NULL) ? 1 : 0;
  return n_saved;
}

static void
test_at_once (void)
{
  g_assert_cmpuint (save_at_once (NULL, NULL), ==, N_WRITERS);

  g_autoptr (GPtrArray) traces = fd_library_list (FD_STORED_TRACE, NULL);
  g_assert_cmpuint (traces->len, ==, N_WRITERS);
  for (guint i = 0; i < traces->len; i++) {
    const FdLibraryEntry *entry = traces->pdata[i];

    g_assert_cmpfloat (entry->total, ==, g_ascii_strtod (entry->name, NULL));
  }

  g_assert_cmpuint (save_at_once ("--dst=same", NULL), ==, 1);
  g_assert_cmpuint (save_at_once ("--dst=same", "--force"), ==, N_WRITERS);
  g_assert_cmpuint (save_at_once ("--dst=runs", "--add"), ==, N_WRITERS);
  fd_assert_shows ("runs", "a 4.5\n");
}

static void
test_names (void)
{
  const char *const kept[] = { "v1.2.", "it's \"x\"",   "日本語 العربية", " a ",           "-n",     "a\\b",
                               "$(x)*", "x.flametrace", "%s%n",           "feature/cache", "\u2215a" };
  g_autofree char *too_long = g_strnfill (300, 'x');
  const char *const refused[] = { "",        ".",    "..",      "../out", "/tmp/out", "a/../b", "a/",
                                  ".hidden", "a\nb", "\033[2J", "\xff",   "-",        too_long };

  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++) {
    fd_test_save (kept[i], "a 1\n");
    fd_assert_listed ("traces", kept[i]);
    fd_assert_shows (kept[i], "a 1\n");
    fd_must_run ("remove", "--", kept[i]);
  }

  fd_test_save ("main", "a 1\n");
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++) {
    fd_must_refuse ("cannot be a name", "save", "main", "--force", "--dst", refused[i]);
    fd_must_refuse ("cannot be a name", "rename", "main", refused[i]);
  }
  fd_must_refuse ("no saved trace named", "remove", "../traces/main");
  fd_must_refuse ("was removed lately", "remove", "--undo", "../traces/main");
  fd_assert_listed ("traces", "main");
}

static void
test_damaged_file (void)
{
  fd_test_save ("good", "a 1\n");
  fd_test_save ("bad", "a 2\n");

  g_autofree char *bad = fd_library_find (FD_STORED_TRACE, "bad");
  g_assert_no_errno (truncate (bad, 500));

  g_autoptr (FdRun) run = fd_run_flamediff ("list");
  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "Cannot be read: the file is damaged");
  fd_assert_contains (run->out, "good");
  fd_must_refuse ("bad.flametrace: the file is damaged", "top", "bad");
  fd_must_run ("remove", "bad");
  fd_assert_listed ("traces", "good");
}

/* Listing reads only the start of each file. */
static void
test_lost_end (void)
{
  GStatBuf info;

  fd_test_save ("main", "a 1\n");

  g_autofree char *path = fd_library_find (FD_STORED_TRACE, "main");
  g_assert_no_errno (g_stat (path, &info));
  g_assert_no_errno (truncate (path, info.st_size - 30));

  g_autoptr (FdLibraryEntry) entry = fd_library_entry_read (FD_STORED_TRACE, path);
  g_assert_cmpstr (entry->problem, ==, "the file is damaged, or was cut short");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/library/killed", test_killed);
  g_test_add_func ("/library/failed-write", test_failed_write);
  g_test_add_func ("/library/full-disk", test_full_disk);
  g_test_add_func ("/library/read-only", test_read_only);
  g_test_add_func ("/library/at-once", test_at_once);
  g_test_add_func ("/library/names", test_names);
  g_test_add_func ("/library/damaged-file", test_damaged_file);
  g_test_add_func ("/library/lost-end", test_lost_end);
  return g_test_run ();
}
