/* Learns from inotify what a benchmark reads, so that a commit that changes none of it needs no recording. */

#include "history/fd-opened-files.h"

#include "base/fd-span.h"

#include <glib/gstdio.h>
#include <sys/inotify.h>
#include <unistd.h>

struct FdOpenedFiles {
  int watcher;
  GPtrArray *folders; /* By watch descriptor, which counts from 1. */
  GHashTable *paths;
  gboolean is_complete;
  guint64 content;
};

static void
watch_folder (FdOpenedFiles *self, const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *name; entries && (name = g_dir_read_name (entries));) {
    g_autofree char *path = g_build_filename (folder, name, NULL);
    GStatBuf info;

    if (!g_str_equal (name, ".git") && g_lstat (path, &info) == 0 && S_ISDIR (info.st_mode))
      g_ptr_array_add (self->folders, g_steal_pointer (&path));
  }
}

FdOpenedFiles *
fd_opened_files_watch (const char *folder)
{
  FdOpenedFiles *self = g_new (FdOpenedFiles, 1);

  *self = (FdOpenedFiles){ inotify_init1 (IN_NONBLOCK | IN_CLOEXEC), g_ptr_array_new_with_free_func (g_free),
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL), TRUE, 0 };
  g_ptr_array_add (self->folders, g_strdup (folder));
  for (guint i = 0; i < self->folders->len; i++)
    watch_folder (self, self->folders->pdata[i]);
  for (guint i = 0; i < self->folders->len && self->is_complete; i++)
    self->is_complete = inotify_add_watch (self->watcher, self->folders->pdata[i], IN_OPEN) == (int) i + 1;
  return self;
}

/* A folder's content is the names in it. Sums do not depend on any order. */
static guint64
hash_content (const char *path)
{
  g_autoptr (GDir) entries = g_dir_open (path, 0, NULL);
  g_autoptr (GMappedFile) file =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new (path, FALSE, NULL) : NULL;
  guint64 seed = g_str_hash (path);
  guint64 sum =
      file ? fd_span_hash ((FdSpan){ g_mapped_file_get_contents (file), g_mapped_file_get_length (file) },
                           seed)
           : 0;

  for (const char *name; entries && (name = g_dir_read_name (entries));)
    sum += fd_span_hash (fd_span (name), seed);
  return sum;
}

static guint64
hash_all (const FdOpenedFiles *self)
{
  GHashTableIter iter;
  guint64 sum = 0;

  g_hash_table_iter_init (&iter, self->paths);
  for (gpointer path; g_hash_table_iter_next (&iter, &path, NULL);)
    sum += hash_content (path);
  return sum;
}

void
fd_opened_files_stop (FdOpenedFiles *self)
{
  struct inotify_event events[256];

  for (gssize size; self->is_complete && (size = read (self->watcher, events, sizeof events)) > 0;) {
    /* The kernel pads each name to the size of an event. */
    for (gsize i = 0; i < (gsize) size / sizeof *events; i += 1 + events[i].len / sizeof *events) {
      self->is_complete &= events[i].wd > 0;
      if (self->is_complete)
        g_hash_table_add (self->paths,
                          g_build_filename (self->folders->pdata[events[i].wd - 1],
                                            events[i].len > 0 ? (const char *) &events[i + 1] : NULL, NULL));
    }
  }
  g_close (self->watcher, NULL);
  self->watcher = -1;
  self->content = hash_all (self);
}

gboolean
fd_opened_files_are_unchanged (const FdOpenedFiles *self)
{
  return self->is_complete && g_hash_table_size (self->paths) > 0 && hash_all (self) == self->content;
}

gboolean
fd_opened_files_are_none (const FdOpenedFiles *self)
{
  return self->is_complete && g_hash_table_size (self->paths) == 0;
}

void
fd_opened_files_free (FdOpenedFiles *self)
{
  if (self->watcher >= 0)
    g_close (self->watcher, NULL);
  g_ptr_array_unref (self->folders);
  g_hash_table_unref (self->paths);
  g_free (self);
}
