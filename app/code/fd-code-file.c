/* Finds a source file that a trace names, and reads it as lines that are safe to show. */

#include "code/fd-code-file.h"

#include "base/fd-error.h"
#include "base/fd-text.h"
#include "code/fd-git.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define LONGEST_LINE 400
#define LONGEST_PATH 4096
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A search of a home folder by mistake should end soon. */
#define MOST_ENTRIES 100000

/* Files in /proc claim to be empty, and reading one can block for ever. */
static gboolean
is_plain_file (const char *path, GStatBuf *status)
{
  return g_stat (path, status) == 0 && S_ISREG (status->st_mode) && status->st_size > 0;
}

static gboolean
exists (const char *path)
{
  GStatBuf status;

  return is_plain_file (path, &status);
}

static char *
path_of_name (const char *name)
{
  g_autoptr (GUri) uri = strstr (name, "://") ? g_uri_parse (name, G_URI_FLAGS_PARSE_RELAXED, NULL) : NULL;

  return g_strdelimit (g_strdup (uri ? g_uri_get_path (uri) : name), "\\", '/');
}

/* Tries "a/b/c.c", then "b/c.c", then "c.c". */
static char *
find_by_end (const char *folder, const char *path)
{
  for (const char *end = path; end && folder; end = strchr (end + 1, '/')) {
    g_autofree char *candidate = g_build_filename (folder, end, NULL);

    if (exists (candidate))
      return g_steal_pointer (&candidate);
  }
  return NULL;
}

static guint
count_common_end (const char *first, const char *second)
{
  guint n_parts = 0;

  for (gsize i = strlen (first), j = strlen (second); i > 0 && j > 0 && first[i - 1] == second[j - 1];
       i--, j--)
    n_parts += first[i - 1] == '/';
  return n_parts;
}

/* For traces that give less of the path than lies below the folder, as perf's and Java's do. Of equally
 * good files, the one nearest the top wins. Hidden folders and links to folders are passed over. */
static char *
search_below (const char *top, const char *path)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *rooted = g_strconcat ("/", path, NULL);
  char *best = NULL;
  guint n_entries = 0;

  g_ptr_array_add (folders, g_strdup (top));
  for (guint i = 0; i < folders->len && n_entries < MOST_ENTRIES; i++) {
    g_autoptr (GDir) folder = g_dir_open (g_ptr_array_index (folders, i), 0, NULL);

    for (const char *name; folder && (name = g_dir_read_name (folder)); n_entries++) {
      g_autofree char *entry = g_build_filename (g_ptr_array_index (folders, i), name, NULL);
      GStatBuf status;

      if (name[0] != '.' && g_lstat (entry, &status) == 0 && S_ISDIR (status.st_mode)) {
        g_ptr_array_add (folders, g_steal_pointer (&entry));
      } else if (count_common_end (entry, rooted) > (best ? count_common_end (best, rooted) : 0) &&
                 exists (entry)) {
        g_free (best);
        best = g_steal_pointer (&entry);
      }
    }
  }
  return best;
}

/* Java gives only a class's package. Its source is where Maven and Gradle keep it, in the project or a
 * module. */
static char *
find_in_source_roots (const char *project, const char *path)
{
  static const char *const roots[] = { "src/main/java", "src/test/java", "src/jmh/java", "src" };
  g_autoptr (GDir) modules =
      project && g_str_has_suffix (path, ".java") ? g_dir_open (project, 0, NULL) : NULL;

  for (const char *module = "."; modules && module; module = g_dir_read_name (modules)) {
    for (gsize i = 0; i < G_N_ELEMENTS (roots); i++) {
      g_autofree char *candidate = g_build_filename (project, module, roots[i], path, NULL);

      if (exists (candidate))
        return g_steal_pointer (&candidate);
    }
  }
  return NULL;
}

static char *
find_beside_trace (const FdTrace *trace, const char *path)
{
  const char *origin =
      trace->provenance.origin ? trace->provenance.origin : fd_trace_get_run (trace, 0)->origin;
  g_autofree char *folder = *origin ? g_path_get_dirname (origin) : NULL;
  char *found = find_in_source_roots (trace->provenance.folder, path);

  if (found == NULL)
    found = find_by_end (trace->provenance.folder, path);
  return found ? found : find_by_end (folder, path);
}

char *
fd_code_file_find (const char *name, const char *const *folders, const FdTrace *trace)
{
  g_autofree char *path = path_of_name (name);
  g_autofree char *found = NULL;

  if (*path == '\0' || strlen (path) > LONGEST_PATH)
    return NULL;

  for (gsize i = 0; folders && folders[i] && found == NULL; i++)
    found = find_by_end (folders[i], path);
  if (found == NULL && g_path_is_absolute (path) && exists (path))
    found = g_strdup (path);
  if (found == NULL)
    found = find_beside_trace (trace, path);
  for (gsize i = 0; folders && folders[i] && found == NULL; i++)
    found = search_below (folders[i], path);
  return found ? g_canonicalize_filename (found, NULL) : NULL;
}

char *
fd_code_file_find_editable (const char *path, const FdTrace *trace)
{
  g_auto (GStrv) parts = g_regex_split_simple ("/" FD_BUILDS_FOLDER "/[^/]+/[ab]/", path, G_REGEX_RAW, 0);
  const char *folder = trace->provenance.folder;

  if (g_strv_length (parts) < 2)
    return g_strdup (path);

  g_autofree char *top = folder ? fd_git_ask (folder, NULL, "rev-parse", "--show-toplevel") : NULL;
  g_autofree char *own = top ? g_build_filename (top, parts[1], NULL) : NULL;
  return own && exists (own) ? g_steal_pointer (&own) : NULL;
}

/* Keeps tabs, and nothing else that could break a line or command a terminal. */
static char *
dup_printable_line (const char *start, gsize length)
{
  const char *end =
      length > LONGEST_LINE ? g_utf8_find_prev_char (start, start + LONGEST_LINE + 1) : start + length;
  g_autofree char *line = g_strndup (start, end ? (gsize) (end - start) : 0);
  g_auto (GStrv) parts = g_strsplit (g_strchomp (line), "\t", -1);

  for (GStrv part = parts; *part; part++) {
    g_autofree char *raw = *part;

    *part = fd_text_printable (raw);
  }

  g_autofree char *printable = g_strjoinv ("\t", parts);
  return g_strconcat (printable, length > LONGEST_LINE ? "…" : "", NULL);
}

GBytes *
fd_code_file_read (const char *path, GError **error)
{
  g_autofree char *shown = g_filename_display_basename (path);
  g_autofree char *content = NULL;
  gsize length = 0;
  GStatBuf status;

  if (!is_plain_file (path, &status) || status.st_size > FD_LARGEST_CODE_FILE) {
    fd_fail (error, FD_ERROR_LIMIT, _ ("“%s” is too large to show, or not a regular file."), shown);
    return NULL;
  }
  if (!g_file_get_contents (path, &content, &length, error))
    return NULL;
  if (strlen (content) != length) {
    fd_fail (error, FD_ERROR_FORMAT, _ ("“%s” is not text."), shown);
    return NULL;
  }
  return g_bytes_new_take (g_steal_pointer (&content), length);
}

GPtrArray *
fd_code_split_lines (GBytes *text)
{
  gsize length = g_bytes_get_size (text);
  g_autofree char *content = g_strndup (length > 0 ? g_bytes_get_data (text, NULL) : "", length);
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  length = strlen (content);
  for (gsize start = g_str_has_prefix (content, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0, size = 0;
       start < length; start += size + 1) {
    size = strcspn (content + start, "\n");
    g_ptr_array_add (lines, dup_printable_line (content + start, size));
  }
  return lines;
}
