/* Keeps a list in step with the library's folders, whoever changes them, and emits "listed" each time that
 * the list may have changed. */

#include "ui/library/fd-library-watcher.h"

#include "history/fd-history.h"
#include "ui/fd-job.h"

/* One save makes several events. */
#define GATHERING_MS 50

/* A list view makes widgets for its first 200 items or so, at about a millisecond each. */
#define ITEMS_AT_A_TIME 20U
#define ITEMS_WITH_WIDGETS 240U

typedef struct {
  GPtrArray *entries;     /* One for each item. */
  GHashTable *benchmarks; /* Their points, by name. */
  char *baseline;         /* The name of the pinned trace, or NULL. */
} Listing;

struct _FdLibraryWatcher {
  GObject parent_instance;

  GListStore *items;
  char *problem;
  Listing *listing; /* The latest, or NULL. */
  GPtrArray *monitors;
  guint source;
  gboolean is_listing;
  gboolean is_stale;
};

G_DEFINE_FINAL_TYPE (FdLibraryItem, fd_library_item, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE (FdLibraryWatcher, fd_library_watcher, G_TYPE_OBJECT)

FdLibrarySection
fd_library_section_of (const FdLibraryEntry *entry)
{
  if (entry->kind == FD_STORED_COMPARISON)
    return FD_SECTION_COMPARISONS;
  return fd_history_is_point (entry) ? FD_SECTION_BENCHMARKS : FD_SECTION_TRACES;
}

/* One benchmark at a time, since each reads traces. */
static void
judge_points (FdJob *job)
{
  static GMutex turn;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&turn);
  double growth = fd_history_find_last_growth (job->data, fd_progress_get_cancellable (job->progress));

  job->result = g_memdup2 (&growth, sizeof growth);
}

static void
judged_cb (gpointer self, FdJob *job)
{
  FD_LIBRARY_ITEM (self)->last_growth = *(double *) job->result;
  g_signal_emit_by_name (self, "changed");
}

static void
set_points (FdLibraryItem *self, GPtrArray *points)
{
  static const FdJobKind judging = { .work = judge_points,
                                     .done = judged_cb,
                                     .free_data = (GDestroyNotify) g_ptr_array_unref,
                                     .free_result = g_free };
  g_autoptr (GPtrArray) old = self->points;

  self->points = points ? g_ptr_array_ref (points) : NULL;
  if (points && !(old && fd_history_points_are_same (old, points))) {
    self->last_growth = (double) NAN;
    fd_job_start (&self->judging, self, &judging, g_ptr_array_ref (points));
  }
}

static gboolean
has_name (gconstpointer entry, gconstpointer name)
{
  return ((const FdLibraryEntry *) entry)->kind == FD_STORED_TRACE &&
         g_strcmp0 (((const FdLibraryEntry *) entry)->name, name) == 0;
}

/* Returns `self`. */
static FdLibraryItem *
update_item (FdLibraryItem *self, FdLibraryEntry *entry, const Listing *listing)
{
  g_autoptr (FdLibraryEntry) old = self->entry;

  self->entry = fd_library_entry_ref (entry);
  set_points (self, fd_library_section_of (entry) == FD_SECTION_BENCHMARKS
                        ? g_hash_table_lookup (listing->benchmarks, entry->provenance.benchmark)
                        : NULL);
  self->is_baseline = self->points
                          ? g_ptr_array_find_with_equal_func (self->points, listing->baseline, has_name, NULL)
                          : has_name (entry, listing->baseline);
  g_signal_emit_by_name (self, "changed");
  return self;
}

void
fd_library_item_set_first (FdLibraryItem *self, gboolean is_first)
{
  if (self->is_first != is_first) {
    self->is_first = is_first;
    g_signal_emit_by_name (self, "changed");
  }
}

FdLibraryItem *
fd_library_item_at (gpointer list, guint position)
{
  g_autoptr (FdLibraryItem) item = g_list_model_get_item (list, position);

  return item; /* The list keeps it alive. */
}

static void
fd_library_item_finalize (GObject *object)
{
  fd_library_entry_unref (FD_LIBRARY_ITEM (object)->entry);
  g_clear_pointer (&FD_LIBRARY_ITEM (object)->points, g_ptr_array_unref);

  G_OBJECT_CLASS (fd_library_item_parent_class)->finalize (object);
}

static void
fd_library_item_class_init (FdLibraryItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fd_library_item_finalize;
  g_signal_new ("changed", FD_TYPE_LIBRARY_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
fd_library_item_init (FdLibraryItem *self)
{
}

GListModel *
fd_library_watcher_get_items (FdLibraryWatcher *self)
{
  return G_LIST_MODEL (self->items);
}

const char *
fd_library_watcher_get_problem (FdLibraryWatcher *self)
{
  return self->problem;
}

GPtrArray *
fd_library_watcher_get_points (FdLibraryWatcher *self, const char *benchmark)
{
  return self->listing ? g_hash_table_lookup (self->listing->benchmarks, benchmark) : NULL;
}

static void
listing_free (gpointer data)
{
  Listing *self = data;

  g_ptr_array_unref (self->entries);
  g_hash_table_unref (self->benchmarks);
  g_free (self->baseline);
  g_free (self);
}

static void
list_library (FdJob *job)
{
  g_autoptr (GPtrArray) comparisons = fd_library_list (FD_STORED_COMPARISON, &job->error);
  g_autoptr (GPtrArray) traces = comparisons ? fd_library_list (FD_STORED_TRACE, &job->error) : NULL;
  Listing *self = job->result = g_new (Listing, 1);

  *self =
      (Listing){ g_ptr_array_new_with_free_func ((GDestroyNotify) fd_library_entry_unref),
                 g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref),
                 fd_library_get_baseline () };
  if (traces == NULL)
    return;

  g_ptr_array_extend_and_steal (self->entries, g_steal_pointer (&comparisons));
  for (guint i = 0; i < traces->len; i++) {
    FdLibraryEntry *entry = traces->pdata[i];
    char *name = entry->provenance.benchmark;

    if (!fd_history_is_point (entry)) {
      g_ptr_array_add (self->entries, fd_library_entry_ref (entry));
    } else if (!g_hash_table_contains (self->benchmarks, name)) {
      g_ptr_array_insert (self->entries, (int) g_hash_table_size (self->benchmarks),
                          fd_library_entry_ref (entry));
      g_hash_table_insert (self->benchmarks, name, fd_history_list_points (traces, name));
    }
  }
}

static gboolean
comes_before (const FdLibraryEntry *first, const FdLibraryEntry *second)
{
  FdLibrarySection one = fd_library_section_of (first);
  FdLibrarySection other = fd_library_section_of (second);

  return one != other ? one < other : first->date > second->date;
}

/* Both lists are in the same order, and an entry keeps its date whatever is done to it. */
static void
merge (FdLibraryWatcher *self, guint n_entries)
{
  g_autoptr (GPtrArray) fresh = g_ptr_array_new_with_free_func (g_object_unref);
  guint position = 0;
  guint n_gone = 0;

  for (guint i = 0; i < n_entries;) {
    FdLibraryItem *item = fd_library_item_at (self->items, position + n_gone);
    FdLibraryEntry *entry = g_ptr_array_index (self->listing->entries, i);

    if (item && comes_before (item->entry, entry)) {
      n_gone++;
    } else if (item == NULL || comes_before (entry, item->entry)) {
      g_ptr_array_add (fresh, update_item (g_object_new (FD_TYPE_LIBRARY_ITEM, NULL), entry, self->listing));
      i++;
    } else {
      if (n_gone + fresh->len > 0)
        g_list_store_splice (self->items, position, n_gone, fresh->pdata, fresh->len);
      if (item->entry != entry)
        update_item (item, entry, self->listing);
      g_ptr_array_set_size (fresh, 0);
      n_gone = 0;
      position = ++i;
    }
  }
  n_gone = g_list_model_get_n_items (G_LIST_MODEL (self->items)) - position;
  if (n_gone + fresh->len > 0)
    g_list_store_splice (self->items, position, n_gone, fresh->pdata, fresh->len);
}

static void
forget_listing (FdLibraryWatcher *self)
{
  g_clear_pointer (&self->listing, listing_free);
  g_clear_pointer (&self->problem, g_free);
}

static gboolean
catch_up (gpointer data)
{
  FdLibraryWatcher *self = data;
  guint n_items = g_list_model_get_n_items (G_LIST_MODEL (self->items));
  guint n_wanted =
      MIN (self->listing->entries->len, n_items < ITEMS_WITH_WIDGETS ? n_items + ITEMS_AT_A_TIME : G_MAXUINT);

  merge (self, n_wanted);
  g_signal_emit_by_name (self, "listed");
  if (n_wanted < self->listing->entries->len)
    return G_SOURCE_CONTINUE;

  self->source = 0;
  self->is_listing = FALSE;
  if (self->is_stale)
    fd_library_watcher_refresh (self);
  return G_SOURCE_REMOVE;
}

static void
listed_cb (gpointer owner, FdJob *job)
{
  FdLibraryWatcher *self = owner;

  forget_listing (self);
  self->listing = g_steal_pointer (&job->result);
  self->problem = job->error ? g_strdup (job->error->message) : NULL;
  self->source = g_idle_add (catch_up, self);
}

static void
start_listing (gpointer data)
{
  static const FdJobKind listing = { .work = list_library, .done = listed_cb, .free_result = listing_free };
  FdLibraryWatcher *self = data;

  self->source = 0;
  self->is_listing = TRUE;
  self->is_stale = FALSE;
  fd_job_start (NULL, self, &listing, NULL);
}

void
fd_library_watcher_refresh (FdLibraryWatcher *self)
{
  self->is_stale = TRUE;
  if (!self->is_listing && self->source == 0)
    self->source = g_timeout_add_once (GATHERING_MS, start_listing, self);
}

/* Hidden files are the lock, and saves that are still being written. */
static void
file_changed_cb (FdLibraryWatcher *self, GFile *file)
{
  if (*fd_path_tail (g_file_peek_path (file)) != '.')
    fd_library_watcher_refresh (self);
}

/* Takes `path`. */
static void
watch (FdLibraryWatcher *self, char *path)
{
  g_autoptr (GFile) folder = g_file_new_for_path (path);
  GFileMonitor *monitor = g_file_monitor_directory (folder, G_FILE_MONITOR_NONE, NULL, NULL);

  if (monitor) {
    g_signal_connect_object (monitor, "changed", G_CALLBACK (file_changed_cb), self, G_CONNECT_SWAPPED);
    g_ptr_array_add (self->monitors, monitor);
  }
  g_free (path);
}

static void
fd_library_watcher_finalize (GObject *object)
{
  FdLibraryWatcher *self = FD_LIBRARY_WATCHER (object);

  g_clear_handle_id (&self->source, g_source_remove);
  g_ptr_array_unref (self->monitors);
  g_object_unref (self->items);
  forget_listing (self);

  G_OBJECT_CLASS (fd_library_watcher_parent_class)->finalize (object);
}

static void
fd_library_watcher_class_init (FdLibraryWatcherClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fd_library_watcher_finalize;
  g_signal_new ("listed", FD_TYPE_LIBRARY_WATCHER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
fd_library_watcher_init (FdLibraryWatcher *self)
{
  self->items = g_list_store_new (FD_TYPE_LIBRARY_ITEM);
  self->monitors = g_ptr_array_new_with_free_func (g_object_unref);

  /* GIO takes seconds to notice a folder that did not exist. A read-only library is still listed. */
  fd_library_prepare (NULL);
  watch (self, fd_library_get_folder ());
  for (FdStoredKind kind = 0; kind < FD_N_STORED_KINDS; kind++)
    watch (self, fd_library_get_kind_folder (kind));
  start_listing (self);
}
