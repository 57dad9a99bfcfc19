#include "support/fd-test-run.h"

const char *
fd_test_program (void)
{
  const char *program = g_getenv ("FLAMEDIFF");

  g_assert_nonnull (program);
  return program;
}

GSubprocessLauncher *
fd_test_launcher (GSubprocessFlags flags)
{
  GSubprocessLauncher *launcher = g_subprocess_launcher_new (flags);
  g_autofree char *folder = fd_test_scratch (".");

  g_subprocess_launcher_set_cwd (launcher, folder);
  g_subprocess_launcher_setenv (launcher, "HOME", g_get_home_dir (), TRUE);
  g_subprocess_launcher_setenv (launcher, "XDG_CACHE_HOME", g_get_user_cache_dir (), TRUE);
  g_subprocess_launcher_setenv (launcher, "XDG_CONFIG_HOME", g_get_user_config_dir (), TRUE);
  g_subprocess_launcher_setenv (launcher, "XDG_DATA_HOME", g_get_user_data_dir (), TRUE);
  g_subprocess_launcher_unsetenv (launcher, "XDG_DATA_DIRS");
  g_subprocess_launcher_unsetenv (launcher, "XDG_CONFIG_DIRS");
  g_subprocess_launcher_unsetenv (launcher, "DBUS_SESSION_BUS_ADDRESS");
  g_subprocess_launcher_unsetenv (launcher, "DISPLAY");
  g_subprocess_launcher_unsetenv (launcher, "WAYLAND_DISPLAY");
  return launcher;
}

/* If the launcher itself went to the folder, GLib would fork after all. */
static GSubprocess *
start_in_scratch_folder (const char *const *argv)
{
  g_autoptr (GSubprocessLauncher) launcher =
      fd_test_launcher (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                        G_SUBPROCESS_FLAGS_STDERR_PIPE | FD_TEST_WITHOUT_FORK);
  g_autofree char *folder = fd_test_scratch (".");
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_subprocess_launcher_set_cwd (launcher, NULL);
  g_strv_builder_add_many (builder, "env", "-C", folder, NULL);
  g_strv_builder_addv (builder, (const char **) argv);

  g_auto (GStrv) words = g_strv_builder_end (builder);
  return g_subprocess_launcher_spawnv (launcher, (const char *const *) words, NULL);
}

static char *
to_text (GBytes *bytes)
{
  gsize size = 0;
  const char *data = g_bytes_get_data (bytes, &size);

  return size > 0 ? g_strndup (data, size) : g_strdup ("");
}

FdRun *
fd_run_argv (const char *input, const char *const *argv)
{
  g_autoptr (GBytes) in = g_bytes_new (input, input ? strlen (input) : 0);
  g_autoptr (GBytes) out = NULL;
  g_autoptr (GBytes) err = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GSubprocess) process = start_in_scratch_folder (argv);
  FdRun *self = g_new0 (FdRun, 1);

  g_subprocess_communicate (process, in, NULL, &out, &err, &error);
  g_assert_no_error (error);

  self->status = g_subprocess_get_if_exited (process) ? g_subprocess_get_exit_status (process)
                                                      : 128 + g_subprocess_get_term_sig (process);
  self->out = to_text (out);
  self->err = to_text (err);
  return self;
}

void
fd_run_free (FdRun *self)
{
  g_free (self->out);
  g_free (self->err);
  g_free (self);
}

void
fd_assert_succeeded (const FdRun *self)
{
  if (self->status != 0)
    g_error ("Exit status %d:\n%s%s", self->status, self->out, self->err);
}

void
fd_assert_refused (const FdRun *self, const char *part)
{
  fd_assert_contains (self->err, part);
  g_assert_cmpint (self->status, ==, 2);
}

JsonObject *
fd_run_parse_json (const FdRun *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) root = json_from_string (self->out, &error);

  g_assert_no_error (error);
  return json_node_dup_object (root);
}
