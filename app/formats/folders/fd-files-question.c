/* Finds the families in the names of files, such as "base-*" and "current-*". */

#include "formats/folders/fd-files-question.h"

#include "base/fd-text.h"
#include "formats/folders/fd-folder.h"
#include "model/fd-trace.h"

#include <glib/gi18n.h>

/* Names with hashes in them form small families by chance, but not for so many of the files. */
#define LEAST_IN_FAMILIES 0.75

typedef struct {
  GPtrArray *families;
} FdFilesErrorPrivate;

static void
fd_files_error_private_init (FdFilesErrorPrivate *self)
{
}

static void
fd_files_error_private_copy (const FdFilesErrorPrivate *from, FdFilesErrorPrivate *to)
{
  to->families = from->families ? g_ptr_array_ref (from->families) : NULL;
}

static void
fd_files_error_private_clear (FdFilesErrorPrivate *self)
{
  g_clear_pointer (&self->families, g_ptr_array_unref);
}

/* GLib's macro casts from bytes, which it has aligned. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wcast-align"
G_DEFINE_EXTENDED_ERROR (FdFilesError, fd_files_error)
#pragma GCC diagnostic pop

const GPtrArray *
fd_files_error_get_families (const GError *error)
{
  return fd_files_error_get_private (error)->families;
}

/* Its runs of letters, in lower case and with a space after each. */
static char *
dup_words (const char *name)
{
  GString *words = g_string_new (NULL);

  for (; *name; name++) {
    if (!g_ascii_isalpha (*name) && (guchar) *name < 0x80)
      continue;
    g_string_append_c (words, g_ascii_tolower (*name));
    if ((guchar) name[1] < 0x80 && !g_ascii_isalpha (name[1]))
      g_string_append_c (words, ' ');
  }
  return g_string_free (words, FALSE);
}

int
fd_name_lateness (const char *name)
{
  static const char *const early[] = { "before",   "old",       "base",    "baseline", "main",
                                       "master",   "trunk",     "prev",    "previous", "orig",
                                       "original", "reference", "control", NULL };
  static const char *const late[] = { "after",   "new",       "current",   "branch", "head",
                                      "pr",      "patched",   "fix",       "fixed",  "feature",
                                      "changed", "candidate", "optimized", NULL };
  g_autofree char *text = dup_words (name);
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  int lateness = 0;

  for (GStrv word = words; *word; word++)
    lateness += g_strv_contains (late, *word) - g_strv_contains (early, *word);
  return lateness;
}

/* Each of these gives what the names of a family have in common. A name lacks what all names begin with. */
typedef char *(*KeyFunc) (const char *name);

static char *
key_of_words (const char *name)
{
  static const char *const compressions[] = { " gz ", " zst ", " xz ", " bz " };
  char *words = dup_words (name);

  for (gsize i = 0; i < G_N_ELEMENTS (compressions); i++)
    if (g_str_has_suffix (words, compressions[i]))
      words[strlen (words) - strlen (compressions[i]) + 1] = '\0';
  return words;
}

static char *
key_of_first_word (const char *name)
{
  gsize length = strcspn (name, "-_. /0123456789");

  return g_strndup (name, g_ascii_isdigit (name[length]) ? 0 : length);
}

static const char *
find_last_number (const char *name)
{
  const char *end = name + strlen (name) - (g_str_has_suffix (name, ".bz2") ? strlen (".bz2") : 0);

  while (end > name && !g_ascii_isdigit (end[-1]))
    end--;
  while (end > name && g_ascii_isdigit (end[-1]))
    end--;
  return end;
}

/* As in "v1.2-run3", where only a number differs. */
static char *
key_of_stem (const char *name)
{
  return g_strndup (name, (gsize) (find_last_number (name) - name));
}

/* With "before" and "after" in each, the folders are rounds and not sides. */
static char *
key_of_folder (const char *name)
{
  return fd_name_lateness (fd_path_tail (name)) != 0 ? g_strdup ("") : g_path_get_dirname (name);
}

static char *
key_of_lateness (const char *name)
{
  return g_strdup_printf ("%d", fd_name_lateness (name));
}

static const FdFolderFile *
get_file (const GPtrArray *files, guint index)
{
  return g_ptr_array_index (files, index);
}

/* The length of what all the names begin with, up to the last of `stops` in it; or of all that, for NULL. */
static gsize
measure_shared_start (const GPtrArray *files, const char *stops)
{
  FdSpan shared = fd_span (get_file (files, 0)->name);

  for (guint i = 1; i < files->len; i++)
    shared.length = fd_span_count_shared (shared, fd_span (get_file (files, i)->name));
  while (stops && shared.length > 0 && !strchr (stops, shared.data[shared.length - 1]))
    shared.length--;
  return shared.length;
}

/* Arrays of the files that have one key. */
static GPtrArray *
group_by (const GPtrArray *files, KeyFunc key_of)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gsize shared = measure_shared_start (files, "-_. /");

  for (guint i = 0; i < files->len; i++) {
    g_autofree char *key = key_of (get_file (files, i)->name + shared);
    GPtrArray *group = g_hash_table_lookup (by_key, key);

    if (group == NULL) {
      g_ptr_array_add (groups, group = g_ptr_array_new ());
      g_hash_table_insert (by_key, g_steal_pointer (&key), group);
    }
    g_ptr_array_add (group, files->pdata[i]);
  }
  return groups;
}

/* Runs are counted from 0 or 1 in each family. Seconds are not, and the parts of a process are no runs. */
static gboolean
counts_its_runs (const GPtrArray *group)
{
  for (guint i = 0; i < group->len && get_file (group, i)->part.pid == 0; i++)
    if (g_ascii_strtoull (find_last_number (get_file (group, i)->name), NULL, 10) <= 1)
      return TRUE;
  return FALSE;
}

static int
lateness_of (const GPtrArray *group)
{
  return fd_name_lateness (get_file (group, 0)->name);
}

static gboolean
are_families (const GPtrArray *groups, guint n_files, KeyFunc key_of)
{
  guint n_families = 0;
  guint n_members = 0;

  /* Where each side has a word of its own, one file makes a family. */
  if (key_of == key_of_lateness && groups->len == FD_N_SIDES &&
      ABS (lateness_of (groups->pdata[0]) - lateness_of (groups->pdata[1])) > 1)
    return TRUE;
  if (key_of == key_of_folder && groups->len != FD_N_SIDES)
    return FALSE;

  for (guint i = 0; i < groups->len; i++) {
    const GPtrArray *group = g_ptr_array_index (groups, i);

    if (group->len > 1 && (key_of != key_of_stem || counts_its_runs (group))) {
      n_families++;
      n_members += group->len;
    }
  }
  return n_families > 1 && n_members >= LEAST_IN_FAMILIES * n_files;
}

static int
earliest_first (gconstpointer a, gconstpointer b)
{
  const GPtrArray *groups[] = { *(GPtrArray *const *) a, *(GPtrArray *const *) b };
  int by_word = lateness_of (groups[0]) - lateness_of (groups[1]);
  const FdFolderFile *first = get_file (groups[0], 0);
  const FdFolderFile *second = get_file (groups[1], 0);

  if (by_word != 0)
    return by_word;
  if (first->modified / FD_NS_PER_S != second->modified / FD_NS_PER_S)
    return first->modified < second->modified ? -1 : 1;
  return strverscmp (first->name, second->name);
}

static void
family_free (FdFamily *self)
{
  g_free (self->label);
  g_ptr_array_unref (self->paths);
  g_free (self);
}

/* A pattern for a shell, without the folders that all families share. */
static char *
dup_label (const GPtrArray *group, gsize n_skipped)
{
  const char *name = get_file (group, 0)->name;
  gsize start = measure_shared_start (group, NULL);
  const char *end = name + start;

  for (guint i = 1; i < group->len; i++)
    while (!g_str_has_suffix (get_file (group, i)->name + start, end))
      end++;

  g_autofree char *label = g_strdup_printf ("%.*s%s%s", (int) (start - n_skipped), name + n_skipped,
                                            group->len > 1 ? "*" : "", end);
  return fd_text_printable (label);
}

static gboolean
ask_for_sides (GPtrArray *groups, gsize n_skipped, GError **error)
{
  g_autoptr (GPtrArray) families = g_ptr_array_new_with_free_func ((GDestroyNotify) family_free);

  g_ptr_array_sort (groups, earliest_first);
  for (guint i = 0; i < groups->len; i++) {
    const GPtrArray *group = g_ptr_array_index (groups, i);
    FdFamily family = { dup_label (group, n_skipped), g_ptr_array_new_with_free_func (g_free) };

    for (guint j = 0; j < group->len && get_file (group, j)->path; j++)
      g_ptr_array_add (family.paths, g_strdup (get_file (group, j)->path));
    g_ptr_array_add (families, g_memdup2 (&family, sizeof family));
  }

  g_set_error (error, FD_FILES_ERROR, FD_FILES_ERROR_SIDES,
               _ ("the names of the files suggest different things, and not runs of one; compare them as "
                  "“%s --vs %s”, or pass --files=runs to average them all"),
               ((FdFamily *) families->pdata[0])->label,
               ((FdFamily *) families->pdata[families->len - 1])->label);
  if (error)
    fd_files_error_get_private (*error)->families = g_steal_pointer (&families);
  return FALSE;
}

gboolean
fd_check_one_family (const GPtrArray *files, GError **error)
{
  static const KeyFunc keys[] = { key_of_folder, key_of_words, key_of_first_word, key_of_stem,
                                  key_of_lateness };

  for (gsize i = 0; i < G_N_ELEMENTS (keys) && files->len > 1; i++) {
    g_autoptr (GPtrArray) groups = group_by (files, keys[i]);

    if (are_families (groups, files->len, keys[i]))
      return ask_for_sides (groups, measure_shared_start (files, "/"), error);
  }
  return TRUE;
}
