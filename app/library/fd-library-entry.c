/* Lists the library, from the manifests of its files. */

#include "library/fd-library-entry.h"

#include "base/fd-parallel.h"
#include "store/fd-trace-file.h"

#include <glib/gstdio.h>

/* Microbenchmark profiles for a fixed time, so a history of its traces' totals would always be flat. */
static void
count_per_iteration (FdLibraryEntry *self, FdManifest *figures)
{
  double sum = 0;
  guint n = 0;

  for (guint i = 0; i < fd_manifest_count (figures); i++) {
    g_autofree char *metric = fd_manifest_dup_text (fd_manifest_get_nth (figures, i), "metric");

    if (g_strcmp0 (metric, FD_ITERATION_TIME) == 0) {
      sum += fd_manifest_get_number (fd_manifest_get_nth (figures, i), "median", 0);
      n++;
    }
  }
  if (sum > 0 && self->total > 0) {
    self->scale = sum / n / self->total;
    self->total = sum / n;
    self->unit = FD_UNIT_NS;
  }
}

static gboolean
describe_trace (FdLibraryEntry *self, FdManifest *manifest, GError **error)
{
  g_autofree char *unit = fd_manifest_dup_text (manifest, "unit");

  self->hash = fd_manifest_dup_hash (manifest);
  self->format = fd_manifest_dup_text (manifest, "format");
  self->provenance = fd_manifest_get_provenance (manifest);
  self->n_runs = fd_manifest_count (fd_manifest_get (manifest, "runs"));
  self->n_odd_runs = (guint) CLAMP (fd_manifest_get_integer (manifest, "odd_runs", 0), 0, self->n_runs);
  self->metric = fd_manifest_dup_text (manifest, "metric");
  self->total = fd_manifest_get_number (manifest, "total", 0);
  while (self->unit < FD_UNIT_COUNT && g_strcmp0 (unit, fd_unit_id (self->unit)) != 0)
    self->unit++;
  self->scale = 1;
  if (self->provenance.benchmark)
    count_per_iteration (self, fd_manifest_get (manifest, "figures"));
  return (self->hash && self->format && self->metric && self->n_runs > 0) ||
         fd_fail_damaged (FD_MANIFEST_ENTRY, error);
}

static gboolean
describe_comparison (FdLibraryEntry *self, FdManifest *manifest, GError **error)
{
  self->has_counts = fd_manifest_get (manifest, "slower") != NULL;
  self->counts.slower = (guint) fd_manifest_get_integer (manifest, "slower", 0);
  self->counts.faster = (guint) fd_manifest_get_integer (manifest, "faster", 0);
  self->counts.is_cost = fd_manifest_get_flag (manifest, "is_cost");
  int outcome = fd_manifest_get_word (manifest, "outcome", fd_outcome_ids);
  self->counts.outcome = (FdOutcome) MAX (outcome, 0);
  self->counts.growth = fd_manifest_get_number (manifest, "growth", 0);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    FdManifest *reference = fd_manifest_get (manifest, fd_side_id (side));

    self->sides[side].name = fd_manifest_dup_text (reference, "name");
    self->sides[side].hash = fd_manifest_dup_hash (reference);
    if (self->sides[side].name == NULL || self->sides[side].hash == NULL)
      return fd_fail_damaged (fd_side_id (side), error);
  }
  return TRUE;
}

FdLibraryEntry *
fd_library_entry_read (FdStoredKind kind, const char *path)
{
  FdLibraryEntry *self = g_atomic_rc_box_new0 (FdLibraryEntry);
  g_autoptr (GError) error = NULL;
  g_autoptr (FdManifest) manifest = fd_archive_load_manifest (path, &error);
  GStatBuf info;

  self->kind = kind;
  self->name = fd_library_name_of_path (path);
  self->path = g_strdup (path);
  self->date = fd_manifest_get_date (manifest, "date");
  self->notes = fd_manifest_dup_text (manifest, "notes");
  if (self->date == 0 && g_stat (path, &info) == 0)
    self->date = info.st_mtime * G_USEC_PER_SEC;
  if (manifest == NULL ||
      !(kind == FD_STORED_TRACE ? describe_trace : describe_comparison) (self, manifest, &error))
    self->problem = g_strdup (error->message);
  return self;
}

FdLibraryEntry *
fd_library_entry_ref (FdLibraryEntry *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdLibraryEntry *self = data;

  g_free (self->name);
  g_free (self->path);
  g_free (self->notes);
  g_free (self->problem);
  g_free (self->hash);
  g_free (self->format);
  fd_provenance_clear (&self->provenance);
  g_free (self->metric);
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_free (self->sides[side].name);
    g_free (self->sides[side].hash);
  }
}

void
fd_library_entry_unref (FdLibraryEntry *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

typedef struct {
  FdStoredKind kind;
  GPtrArray *paths;
  GPtrArray *entries;
} Listing;

static gboolean
read_entry (guint index, gpointer data, GError **error)
{
  const Listing *listing = data;

  listing->entries->pdata[index] = fd_library_entry_read (listing->kind, listing->paths->pdata[index]);
  return TRUE;
}

static int
newest_first (gconstpointer a, gconstpointer b)
{
  const FdLibraryEntry *first = *(FdLibraryEntry *const *) a;
  const FdLibraryEntry *second = *(FdLibraryEntry *const *) b;

  if (first->date != second->date)
    return first->date > second->date ? -1 : 1;
  return strcmp (first->name, second->name);
}

GPtrArray *
fd_library_list_folder (const char *folder, FdStoredKind kind, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GDir) files = g_dir_open (folder, 0, &cause);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  if (files == NULL && !g_error_matches (cause, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return NULL;
  }
  for (const char *name; files && (name = g_dir_read_name (files));)
    if (*name != '.' && g_str_has_suffix (name, fd_stored_kind_suffix (kind)))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));

  GPtrArray *entries = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_library_entry_unref);
  g_ptr_array_set_size (entries, (int) paths->len);
  fd_parallel_for (paths->len, read_entry, &(Listing){ kind, paths, entries }, NULL);
  g_ptr_array_sort (entries, newest_first);
  return entries;
}

GPtrArray *
fd_library_list (FdStoredKind kind, GError **error)
{
  g_autofree char *folder = fd_library_get_kind_folder (kind);

  return fd_library_list_folder (folder, kind, error);
}

gboolean
fd_library_entry_is_same (const FdLibraryEntry *self, const FdLibraryEntry *other)
{
  return self->kind == other->kind && self->date == other->date && g_strcmp0 (self->hash, other->hash) == 0 &&
         g_strcmp0 (self->sides[FD_BEFORE].hash, other->sides[FD_BEFORE].hash) == 0 &&
         g_strcmp0 (self->sides[FD_AFTER].hash, other->sides[FD_AFTER].hash) == 0;
}

char *
fd_library_entry_find_name (const FdLibraryEntry *self)
{
  g_autoptr (FdLibraryEntry) in_place = fd_library_entry_read (self->kind, self->path);

  if (fd_library_entry_is_same (self, in_place))
    return g_strdup (self->name);

  g_autoptr (GPtrArray) entries = fd_library_list (self->kind, NULL);
  for (guint i = 0; entries && i < entries->len; i++)
    if (fd_library_entry_is_same (self, entries->pdata[i]))
      return g_strdup (((FdLibraryEntry *) entries->pdata[i])->name);
  return NULL;
}
