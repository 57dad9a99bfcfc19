/* Knows which version of the code a trace is of: its commit, and the text of its source files. */

#include "code/fd-traced-code.h"

#include "base/fd-file-system.h"
#include "code/fd-code-file.h"
#include "code/fd-git.h"
#include "model/fd-function-traits.h"
#include "store/fd-original.h"

#include <math.h>

/* More than anyone opens, and few enough that looking for them does not slow a save. */
#define MOST_FILES 100
#define MOST_BINARIES 8

static int
costliest_first (gconstpointer a, gconstpointer b, gpointer costs)
{
  double first = ((double *) costs)[*(const FdId *) a];
  double second = ((double *) costs)[*(const FdId *) b];

  return (first < second) - (first > second);
}

/* The ids of the functions that are not the system's, by their cost with all that they call. */
static GArray *
list_own_functions (const FdProfile *run)
{
  g_autofree double *totals = g_new0 (double, run->stacks.n);
  g_autofree double *costs = g_new0 (double, run->n_functions);
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (FdId));

  for (guint i = 0; i < run->samples.n; i++)
    totals[run->samples.stack[i]] += fabs (run->metrics[run->default_metric].weights[i]);
  for (FdId stack = run->stacks.n - 1; stack > FD_ROOT; stack--) {
    totals[run->stacks.parent[stack]] += totals[stack];
    costs[fd_profile_function_of_stack (run, stack)] += totals[stack];
  }
  for (FdId id = 0; id < run->n_functions; id++)
    if (*fd_function_get_owner (&run->functions[id]) && !fd_function_is_system (&run->functions[id]))
      g_array_append_val (ids, id);
  g_array_sort_with_data (ids, costliest_first, costs);
  return ids;
}

static gint64
date_of_binary (const FdFunction *function)
{
  return function->kind == FD_FUNCTION_NATIVE && g_path_is_absolute (function->library)
             ? fd_file_date (function->library)
             : 0;
}

/* A script runs as it stands, and `go test` builds a binary that is gone again. */
static gint64
date_of_build (const FdTrace *self, const FdFunction *function)
{
  gint64 built = date_of_binary (function);
  gboolean is_fresh = function->kind == FD_FUNCTION_SCRIPT || g_str_has_suffix (function->file, "_test.go");

  return built == 0 && is_fresh ? self->provenance.recorded : built;
}

/* A binary that was built outside its repository is known by its source files. */
void
fd_trace_find_commit (FdTrace *self)
{
  const FdProfile *run = fd_trace_get_run (self, 0);
  g_autoptr (GArray) ids = list_own_functions (run);
  g_autoptr (GHashTable) tried = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < ids->len && g_hash_table_size (tried) < 2 * MOST_BINARIES; i++) {
    const FdFunction *function = &run->functions[g_array_index (ids, FdId, i)];
    g_autofree char *script = g_filename_from_uri (function->file, NULL, NULL);
    const char *const paths[] = { function->library, script ? script : function->file };
    gint64 built = date_of_build (self, function);

    for (gsize p = 0; built > 0 && p < G_N_ELEMENTS (paths); p++)
      if (g_path_is_absolute (paths[p]) && g_hash_table_add (tried, g_strdup (paths[p])) &&
          fd_git_find_commit (paths[p], built, &self->provenance))
        return;
  }
}

/* When the file was compiled, if its binary is still the one that ran; or else when that ran. */
static gint64
find_date_of_code (const FdTrace *self, const char *name)
{
  const FdProfile *run = fd_trace_get_run (self, 0);
  gint64 recorded = self->provenance.recorded > 0 ? self->provenance.recorded : g_get_real_time ();

  for (guint i = 0; i < run->n_functions; i++) {
    if (*run->functions[i].library && g_str_equal (run->functions[i].file, name)) {
      gint64 built = date_of_binary (&run->functions[i]);

      return built > 0 ? MIN (built, recorded) : recorded;
    }
  }
  return recorded;
}

/* A trace can name any file, and a key or a configuration is no source. */
static gboolean
looks_like_source (const char *path)
{
  const char *name = fd_path_tail (path);
  g_autofree char *type = g_content_type_guess (name, NULL, 0, NULL);

  return *name != '.' && strchr (name, '.') &&
         (g_content_type_is_unknown (type) || g_content_type_is_a (type, "text/plain"));
}

static void
keep_if_current (FdTrace *self, const char *name)
{
  g_autofree char *path = fd_code_file_find (name, NULL, self);
  g_autoptr (GBytes) text = path && looks_like_source (path) ? fd_code_file_read (path, NULL) : NULL;

  if (text && fd_file_date (path) <= find_date_of_code (self, name))
    g_ptr_array_add (self->code_files, fd_original_file_new (name, path, NULL));
}

void
fd_trace_find_code_files (FdTrace *self)
{
  const FdProfile *run = fd_trace_get_run (self, 0);
  g_autoptr (GArray) ids = list_own_functions (run);
  g_autoptr (GHashTable) tried = g_hash_table_new (g_str_hash, g_str_equal);

  self->code_files = fd_original_files_new ();
  for (guint i = 0; i < ids->len && g_hash_table_size (tried) < MOST_FILES; i++) {
    const char *name = run->functions[g_array_index (ids, FdId, i)].file;

    if (*name && !fd_file_is_system (name) && g_hash_table_add (tried, (gpointer) name))
      keep_if_current (self, name);
  }
}

static gboolean
take_text (FdInput *input, gpointer text, GError **error)
{
  FdSpan whole = fd_input_peek (input, FD_LARGEST_CODE_FILE);

  *(GBytes **) text = g_bytes_new (whole.data, whole.length);
  return fd_input_check (input, error);
}

/* The text that is known to have been traced, or NULL. */
static GBytes *
recover (const FdTrace *self, const char *name, const char *path)
{
  const FdProvenance *provenance = &self->provenance;

  for (guint i = 0; self->code_files && i < self->code_files->len; i++) {
    const FdOriginalFile *file = g_ptr_array_index (self->code_files, i);
    g_autoptr (GBytes) text = NULL;

    if (g_str_equal (file->name, name) && fd_original_file_read (file, NULL, take_text, &text, NULL))
      return g_steal_pointer (&text);
  }
  return path && provenance->commit && !provenance->has_changes
             ? fd_git_read_at_commit (path, provenance->commit)
             : NULL;
}

/* In a folder that was cloned or copied after the trace, every file is new, edited or not. */
static gboolean
is_in_later_folder (const char *path, gint64 date)
{
  g_autofree char *name = g_path_get_dirname (path);
  g_autoptr (GFile) folder = g_file_new_for_path (name);
  g_autoptr (GFileInfo) info = g_file_query_info (folder, "time::*", G_FILE_QUERY_INFO_NONE, NULL, NULL);
  g_autoptr (GDateTime) made = info ? g_file_info_get_creation_date_time (info) : NULL;

  return made && g_date_time_to_unix (made) * G_USEC_PER_SEC + g_date_time_get_microsecond (made) > date;
}

static FdCodeState
judge_by_dates (const char *path, GBytes *text, gint64 date)
{
  if (fd_file_date (path) <= date)
    return FD_CODE_CURRENT;
  if (!is_in_later_folder (path, date))
    return FD_CODE_CHANGED;

  g_autoptr (GBytes) then = fd_git_read_at_date (path, date);
  if (then == NULL)
    return FD_CODE_COPIED;
  return g_bytes_equal (then, text) ? FD_CODE_CURRENT : FD_CODE_CHANGED;
}

GPtrArray *
fd_trace_read_code (const FdTrace *self, const char *name, const char *path, FdCodeState *state,
                    GError **error)
{
  g_autoptr (GBytes) traced = recover (self, name, path);
  g_autoptr (GBytes) present = path ? fd_code_file_read (path, traced ? NULL : error) : NULL;

  *state = FD_CODE_CURRENT;
  if (traced && present && !g_bytes_equal (traced, present))
    *state = FD_CODE_RECOVERED;
  if (traced == NULL && present)
    *state = judge_by_dates (path, present, find_date_of_code (self, name));
  if (traced == NULL && (present == NULL || *state == FD_CODE_CHANGED))
    return NULL;
  return fd_code_split_lines (traced ? traced : present);
}
