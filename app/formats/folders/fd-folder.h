#pragma once

#include "formats/fd-content.h"
#include "formats/folders/fd-zip.h"

typedef struct {
  char *name; /* From the top of the folder. */
  char *path; /* For fd_load_trace(), which reads "ZIP/MEMBER" too. NULL in a zip that came from a pipe. */
  guint64 size;
  gint64 modified; /* Nanoseconds since 1970. */
  const FdZipMember *member;

  /* Once the file is known to be a trace: the format's id, and its translated name. */
  const char *format;
  const char *format_name;
  const FdReader *reader; /* NULL for a zip. */
  gboolean may_be_notes;
  FdPart part;
} FdFolderFile;

/* The files beneath a folder, or in a zip that stands for one. Hidden and empty files are left out. */
typedef struct {
  char *path;
  GPtrArray *files; /* FdFolderFile, in name order. */
  FdZip *zip;       /* Or NULL. */
  guint depth;      /* The number of wrappers around each file. */

  FdInput *input; /* What the zip came from, if the folder has to keep that alive. */
  FdContent *content;
} FdFolder;

/* `path` is a folder or a zip. */
FdFolder *fd_folder_open (const char *path, FdProgress *progress, GError **error);

/* `content` is a zip, and must outlive the result. `path` may be NULL. */
FdFolder *fd_folder_new_for_zip (FdContent *content, const char *path, GError **error);
void fd_folder_free (FdFolder *self);

/* The folder must outlive the result. */
FdInput *fd_folder_read (const FdFolder *self, const FdFolderFile *file, FdProgress *progress,
                         GError **error);

FdFolderFile *fd_folder_file_copy (const FdFolderFile *self);
void fd_folder_file_free (FdFolderFile *self);

/* Whether the two are in the same subfolder. */
gboolean fd_folder_file_is_beside (const FdFolderFile *self, const FdFolderFile *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdFolder, fd_folder_free)
