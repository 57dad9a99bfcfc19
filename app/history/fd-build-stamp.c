/* Tells when a checkout must be built from nothing. Many a Makefile notices no change in a header or in its
 * own flags, and the program would then be that of another commit. */

#include "history/fd-build-stamp.h"

#include <glib/gstdio.h>

#define STAMP_FILE ".git/flamediff-built"

/* Even these keep old settings, so they are trusted only with edits to code. */
#define CAREFUL_BUILDS "\\b(ninja|meson|cmake|cargo|go|gradlew?|bazel)(\\s|$)|^true$"

/* Any other variable may reach the compiler. These differ between terminals, and tell a build nothing. */
#define IDLE_VARIABLES                                                                                       \
  "^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|\\w*(TERM|DISPLAY|WINDOW|SESSION|STARTUP)\\w*|(GIT|GIO|SSH|TMUX|VTE|XDG)\\w*)="

gboolean
fd_is_code_name (const char *name)
{
  static const char *const suffixes[] = { ".c",  ".cc", ".cpp",  ".cxx", ".h",  ".hh", ".hpp", ".hxx",
                                          ".rs", ".go", ".java", ".kt",  ".py", ".js", NULL };

  return strchr (name, '.') && g_strv_contains (suffixes, strrchr (name, '.'));
}

FdBuildStamp
fd_build_stamp_begin (const char *build)
{
  g_auto (GStrv) variables = g_get_environ ();
  g_autoptr (GRegex) idle = g_regex_new (IDLE_VARIABLES, G_REGEX_RAW, 0, NULL);
  FdBuildStamp self = { fd_span_hash (fd_span (build), 0),
                        g_regex_match_simple (CAREFUL_BUILDS, build, G_REGEX_RAW, 0) };

  for (GStrv variable = variables; *variable; variable++)
    self.hash += g_regex_match (idle, *variable, 0, NULL) ? 0 : fd_span_hash (fd_span (*variable), 0);
  return self;
}

void
fd_build_stamp_add (FdBuildStamp *self, const char *name, FdSpan version, gboolean is_tracked)
{
  if (!self->trusts_build || !is_tracked || !fd_is_code_name (name))
    self->hash += fd_span_hash (version, fd_span_hash (fd_span (name), 0));
}

gboolean
fd_build_stamp_take (const FdBuildStamp *self, const char *tree)
{
  g_autofree char *path = g_build_filename (tree, STAMP_FILE, NULL);
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) && g_unlink (path) == 0 &&
         g_ascii_strtoull (text, NULL, 10) == self->hash;
}

/* Without the file, the next build only takes longer. */
void
fd_build_stamp_put (const FdBuildStamp *self, const char *tree)
{
  g_autofree char *path = g_build_filename (tree, STAMP_FILE, NULL);
  g_autofree char *text = g_strdup_printf ("%" G_GUINT64_FORMAT, self->hash);

  g_file_set_contents (path, text, -1, NULL);
}
