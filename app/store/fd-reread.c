/* Reads a saved run's original again, once its reader has been improved. */

#include "store/fd-reread.h"

#include "base/fd-file-system.h"
#include "formats/fd-load.h"
#include "formats/symbols/fd-symbols.h"

/* The names in a saved run, by where they are in a binary. */
typedef struct {
  const FdProfile *saved;
  FdIdMap locations;
  FdId *inlined_below;  /* For each location, the next inlined frame at its address, or FD_NONE. */
  GHashTable *restored; /* The functions that a mapping file named, by their obfuscated names. */
} SavedNames;

static guint64
hash_address (const FdProfile *profile, FdId id)
{
  const FdLocation *location = &profile->locations[id];
  FdMapping mapping = location->mapping != FD_NONE ? profile->mappings[location->mapping] : (FdMapping){ 0 };

  return fd_span_hash (fd_span (mapping.path), location->address - mapping.start + mapping.offset);
}

static gboolean
is_named (const FdProfile *profile, FdId location)
{
  return profile->functions[profile->locations[location].function].kind != FD_FUNCTION_UNNAMED;
}

static void
index_names (SavedNames *self)
{
  const FdProfile *saved = self->saved;

  for (FdId i = 0; i < saved->n_locations; i++) {
    const FdLocation *location = &saved->locations[i];
    FdFunction *function = &saved->functions[location->function];

    self->inlined_below[i] = FD_NONE;
    if (location->address != 0 && !location->inlined && is_named (saved, i) &&
        fd_id_map_lookup (&self->locations, hash_address (saved, i)) == FD_NONE)
      fd_id_map_insert (&self->locations, hash_address (saved, i), i);
    if (*function->mangled && !location->inlined)
      g_hash_table_insert (self->restored, (gpointer) function->mangled, function);
  }

  /* Asking for a later location keeps the chains from running in circles. */
  for (FdId stack = 1; stack < saved->stacks.n; stack++) {
    FdId inner = saved->stacks.location[stack];
    FdId outer = saved->stacks.location[saved->stacks.parent[stack]];

    if (outer < inner && saved->locations[inner].inlined &&
        hash_address (saved, inner) == hash_address (saved, outer))
      self->inlined_below[outer] = inner;
  }
}

static FdId
copy_function (FdBuilder *builder, const FdFunction *function)
{
  FdFunctionInfo info = fd_function_info (function);

  return fd_builder_function (builder, &info);
}

/* Without a build id, a name may have come from a binary that has been rebuilt since. */
static gboolean
is_name_in_doubt (const FdProfile *fresh, FdId location)
{
  FdId mapping = fresh->locations[location].mapping;

  return !is_named (fresh, location) || (mapping != FD_NONE && *fresh->mappings[mapping].build_id == '\0');
}

static void
restore_name (const SavedNames *self, FdBuilder *builder, const FdProfile *fresh, FdId id)
{
  const FdLocation *location = &fresh->locations[id];
  const FdLocation *known = self->saved->locations;
  const FdFunction *functions = self->saved->functions;
  const FdFunction *restored =
      g_hash_table_lookup (self->restored, fresh->functions[location->function].name);
  FdId match = fd_id_map_lookup (&self->locations, hash_address (fresh, id));

  if (restored)
    fd_builder_name_location (builder, id, copy_function (builder, restored), location->line);
  if (match == FD_NONE || location->inlined || !is_name_in_doubt (fresh, id))
    return;

  fd_builder_name_location (builder, id, copy_function (builder, &functions[known[match].function]),
                            known[match].line);
  while (!is_named (fresh, id) && (match = self->inlined_below[match]) != FD_NONE)
    fd_builder_add_inlined (builder, id, copy_function (builder, &functions[known[match].function]),
                            known[match].line);
}

static FdProfile *
with_saved_names (const FdProfile *fresh, const FdProfile *saved)
{
  g_autoptr (FdBuilder) builder = fd_builder_new_from_profile (fresh);
  g_autofree FdId *inlined_below = g_new (FdId, saved->n_locations);
  g_autoptr (GHashTable) restored = g_hash_table_new (g_str_hash, g_str_equal);
  SavedNames names = { .saved = saved, .inlined_below = inlined_below, .restored = restored };

  index_names (&names);
  for (FdId i = 0; i < fresh->n_locations; i++)
    restore_name (&names, builder, fresh, i);
  fd_id_map_clear (&names.locations);

  FdProfile *named = fd_builder_finish (builder, NULL);
  return named ? fd_symbols_complete (named, NULL, NULL) : NULL;
}

static guint
count_unnamed (const FdProfile *profile)
{
  guint count = 0;

  for (FdId i = 0; i < profile->samples.n; i++) {
    FdId stack = profile->samples.stack[i];

    count += stack != FD_ROOT && !is_named (profile, profile->stacks.location[stack]);
  }
  return count;
}

static gboolean
has_lines (const FdProfile *profile)
{
  for (FdId i = 0; i < profile->n_locations; i++)
    if (profile->locations[i].line > 0)
      return TRUE;
  return FALSE;
}

static FdTrace *
load_original (const FdOriginal *original, FdProgress *progress)
{
  g_autofree char *folder = g_dir_make_tmp ("flamediff-XXXXXX", NULL);

  if (folder == NULL)
    return NULL;

  g_autofree char *top = fd_original_unpack (original->files, folder, progress, NULL);
  g_autofree char *path = g_build_filename (folder, original->run_path, NULL);
  FdLoadOptions options = { .progress = progress, .files_are = FD_FILES_PARTS };
  FdTrace *trace = top ? fd_load_trace (path, &options, NULL) : NULL;

  fd_remove_folder (folder);
  return trace;
}

FdProfile *
fd_reread_run (const FdProfile *saved, const FdOriginal *original, FdProgress *progress)
{
  g_autoptr (FdTrace) trace = load_original (original, progress);

  if (trace == NULL || trace->runs->len != 1)
    return NULL;

  g_autoptr (FdProfile) fresh = with_saved_names (fd_trace_get_run (trace, 0), saved);

  /* Where another program finds the names, as for perf.data, there may be no address to restore them by. */
  if (fresh == NULL || count_unnamed (fresh) > count_unnamed (saved) ||
      (has_lines (saved) && !has_lines (fresh)))
    return NULL;

  fresh->origin = "";
  if (saved->column == FD_NONE)
    return g_steal_pointer (&fresh);
  return fresh->is_pair ? fd_profile_new_column (fresh, saved->column) : NULL;
}
