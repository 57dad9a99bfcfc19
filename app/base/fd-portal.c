/* Sees through the paths that the document portal gives to a sandbox. */

#include "base/fd-portal.h"

#include <glib/gstdio.h>
#include <limits.h>
#include <sys/xattr.h>

/* The portal has this since version 1.19. */
#define HOST_PATH "user.document-portal.host-path"

/* The "ID/NAME…" at the end of a portal's path, or NULL. */
static const char *
find_document (const char *path)
{
  g_autofree char *usual = g_build_filename (g_get_user_runtime_dir (), "doc/", NULL);
  const char *const mounts[] = { usual, "/run/flatpak/doc/" };

  for (gsize i = 0; i < G_N_ELEMENTS (mounts); i++)
    if (g_str_has_prefix (path, mounts[i]))
      return path + strlen (mounts[i]);
  return NULL;
}

/* The sandbox has a /tmp and a /usr of its own, where the same path is another file. */
static gboolean
look_alike (const char *first, const char *second)
{
  GStatBuf one;
  GStatBuf other;

  return g_stat (first, &one) == 0 && g_stat (second, &other) == 0 && one.st_size == other.st_size &&
         one.st_mtim.tv_sec == other.st_mtim.tv_sec && one.st_mtim.tv_nsec == other.st_mtim.tv_nsec;
}

char *
fd_portal_find_real_path (const char *path)
{
  char real[PATH_MAX + 1] = "";
  gboolean is_told = find_document (path) && getxattr (path, HOST_PATH, real, PATH_MAX) > 0;

  return g_strdup (is_told && look_alike (path, real) ? real : path);
}

char *
fd_portal_dup_shared_name (const char *path)
{
  const char *document = find_document (path);
  const char *slash = document ? strchr (document, '/') : NULL;

  if (slash == NULL || strchr (slash + 1, '/') || g_file_test (path, G_FILE_TEST_IS_DIR))
    return NULL;
  return g_strdup_printf ("%.*s%s", (int) (document - path), path, slash + 1);
}
