/* Where the library's files are, what they may be called, and the lock on them. */

#include "library/fd-library-private.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "base/fd-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

/* In bytes. With a suffix, this still fits in a file name. */
#define LONGEST_NAME 240
#define ROOM_FOR_NUMBER 10

/* U+2215 stands for a slash in a file's name, and looks like one in a file manager. */
#define STORED_SLASH "\u2215"

static const char *const kind_folders[] = { "traces", "comparisons" };

struct FdLibraryLock {
  int fd;
};

char *
fd_library_get_folder (void)
{
  const char *chosen = g_getenv ("FLAMEDIFF_LIBRARY");
  g_autofree char *usual = g_build_filename (g_get_user_data_dir (), "flamediff", NULL);

  return g_canonicalize_filename (chosen && *chosen ? chosen : usual, NULL);
}

char *
fd_library_get_kind_folder (FdStoredKind kind)
{
  g_autofree char *library = fd_library_get_folder ();

  return g_build_filename (library, kind_folders[kind], NULL);
}

static char *
replace (const char *text, const char *old, const char *new)
{
  GString *result = g_string_new (text);

  g_string_replace (result, old, new, 0);
  return g_string_free (result, FALSE);
}

char *
fd_library_path (const char *subfolder, FdStoredKind kind, const char *name)
{
  g_autofree char *library = fd_library_get_folder ();
  g_autofree char *stem = replace (name, "/", STORED_SLASH);

  return g_strconcat (library, "/", subfolder ? subfolder : kind_folders[kind], "/", stem,
                      fd_stored_kind_suffix (kind), NULL);
}

/* The library's own folder may be one that the user has other things in, so only those within it are closed.
 */
static gboolean
make_private_folder (const char *folder)
{
  GStatBuf info;

  if (g_mkdir_with_parents (folder, 0700) != 0 || g_stat (folder, &info) != 0)
    return FALSE;
  if (info.st_mode & 0077)
    g_chmod (folder, info.st_mode & 0700);
  return g_access (folder, W_OK) == 0;
}

gboolean
fd_library_prepare (GError **error)
{
  const char *const subfolders[] = { kind_folders[0], kind_folders[1], FD_REMOVED_FOLDER, FD_KEPT_FOLDER };
  g_autofree char *library = fd_library_get_folder ();

  for (gsize i = 0; i < G_N_ELEMENTS (subfolders); i++) {
    g_autofree char *folder = g_build_filename (library, subfolders[i], NULL);

    if (!make_private_folder (folder)) {
      fd_fail_with_errno (folder, error);
      g_prefix_error_literal (error, _ ("cannot write to the library: "));
      return FALSE;
    }
  }
  return TRUE;
}

FdLibraryLock *
fd_library_lock (GError **error)
{
  g_autofree char *library = fd_library_get_folder ();
  g_autofree char *path = g_build_filename (library, ".lock", NULL);

  if (!fd_library_prepare (error))
    return NULL;

  g_autoptr (FdLibraryLock) self = g_new (FdLibraryLock, 1);
  self->fd = g_open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (self->fd >= 0 && TEMP_FAILURE_RETRY (flock (self->fd, LOCK_EX)) == 0)
    return g_steal_pointer (&self);
  fd_fail_with_errno (path, error);
  return NULL;
}

void
fd_library_unlock (FdLibraryLock *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}

static const char *
find_fault (const char *name)
{
  g_autofree char *printable = fd_text_printable (name);
  g_autofree char *stem = replace (name, "/", STORED_SLASH);

  if (*name == '\0')
    return _ ("it is empty");
  if (*name == '/' || g_str_has_suffix (name, "/") || strstr (name, "//") || strstr (name, "/."))
    return _ ("it looks like a path");
  if (*name == '.')
    return _ ("it begins with a dot");
  if (g_str_equal (name, "-"))
    return _ ("that stands for standard input");
  if (!g_str_equal (name, printable))
    return _ ("it has control characters in it, or is not UTF-8");
  return strlen (stem) > LONGEST_NAME ? _ ("it is too long") : NULL;
}

gboolean
fd_library_check_name (const char *name, GError **error)
{
  const char *fault = find_fault (name);
  g_autofree char *printable = fault ? fd_text_printable (name) : NULL;

  return fault == NULL || fd_fail (error, FD_ERROR_USAGE, _ ("“%s” cannot be a name: %s"), printable, fault);
}

static void
shorten (char *name, gsize most_bytes)
{
  if (strlen (name) > most_bytes)
    *g_utf8_find_prev_char (name, name + most_bytes + 1) = '\0';
}

char *
fd_library_make_name (const char *text)
{
  g_autofree char *name = g_strdelimit (fd_text_printable (text + strspn (text, ".")), "/", '_');

  shorten (name, LONGEST_NAME);
  return find_fault (name) ? g_strdup ("trace") : g_steal_pointer (&name);
}

char *
fd_library_name_comparison (const char *before, const char *after)
{
  g_autofree char *name = g_strjoin ("_", "diff", before, after, NULL);

  return fd_library_make_name (name);
}

char *
fd_library_name_of_path (const char *path)
{
  g_autofree char *stem = g_utf8_make_valid (fd_path_tail (path), -1);

  for (FdStoredKind kind = 0; kind < FD_N_STORED_KINDS; kind++) {
    if (g_str_has_suffix (stem, fd_stored_kind_suffix (kind))) {
      *strrchr (stem, '.') = '\0';
      break;
    }
  }

  g_autofree char *name = replace (stem, STORED_SLASH, "/");
  return find_fault (name) ? g_steal_pointer (&stem) : g_steal_pointer (&name);
}

char *
fd_library_find (FdStoredKind kind, const char *name)
{
  g_autofree char *path = find_fault (name) ? NULL : fd_library_path (NULL, kind, name);

  return path && g_file_test (path, G_FILE_TEST_EXISTS) ? g_steal_pointer (&path) : NULL;
}

char *
fd_library_find_or_fail (FdStoredKind kind, const char *name, GError **error)
{
  char *path = fd_library_find (kind, name);

  if (path == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 kind == FD_STORED_TRACE ? _ ("there is no saved trace named “%s”")
                                         : _ ("there is no saved comparison named “%s”"),
                 name);
  return path;
}

gboolean
fd_library_holds (FdStoredKind kind, const char *path)
{
  g_autofree char *name = path ? fd_library_name_of_path (path) : NULL;
  g_autofree char *found = name ? fd_library_find (kind, name) : NULL;

  return found && g_str_equal (found, path);
}

gboolean
fd_library_check_free (FdStoredKind kind, const char *name, GError **error)
{
  g_autofree char *taken = fd_library_find (kind, name);

  if (taken)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                 kind == FD_STORED_TRACE ? _ ("a saved trace named “%s” already exists")
                                         : _ ("a saved comparison named “%s” already exists"),
                 name);
  return taken == NULL && fd_library_check_name (name, error);
}

char *
fd_library_number_name (FdStoredKind kind, const char *name)
{
  g_autofree char *stored = replace (name, "/", STORED_SLASH);

  shorten (stored, LONGEST_NAME - ROOM_FOR_NUMBER);

  g_autofree char *stem = replace (stored, STORED_SLASH, "/");
  for (guint number = 1;; number++) {
    g_autofree char *numbered = g_strdup_printf ("%s_%03u", stem, number);

    if (fd_library_check_free (kind, numbered, NULL))
      return g_steal_pointer (&numbered);
  }
}

char *
fd_library_suggest_name (FdStoredKind kind, const char *text)
{
  g_autofree char *name = fd_library_make_name (text);

  return fd_library_check_free (kind, name, NULL) ? g_steal_pointer (&name)
                                                  : fd_library_number_name (kind, name);
}
