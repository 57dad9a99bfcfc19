/* Matches the functions of a script whose file has another name on each side. */

#include "analysis/matching/fd-script-matching.h"

#include "base/fd-span.h"

typedef struct {
  const char *file;
  gboolean is_on[FD_N_SIDES];
  GArray *functions; /* Each id once. */
} Script;

static void
clear_script (gpointer script)
{
  g_array_unref (((Script *) script)->functions);
}

static Script *
find_script (GArray *scripts, FdIdMap *places, const char *file)
{
  guint64 hash = fd_span_hash (fd_span (file), 0);

  if (fd_id_map_lookup (places, hash) == FD_NONE) {
    fd_id_map_insert (places, hash, scripts->len);
    g_array_append_vals (scripts, &(Script){ file, .functions = g_array_new (FALSE, FALSE, sizeof (FdId)) },
                         1);
  }
  return &g_array_index (scripts, Script, fd_id_map_lookup (places, hash));
}

static GArray *
list_scripts (const FdTreeDraft *draft)
{
  GArray *scripts = g_array_new (FALSE, FALSE, sizeof (Script));
  g_autofree guint8 *is_listed = g_new0 (guint8, fd_function_index_size (draft->index));
  g_auto (FdIdMap) places = { 0 };

  g_array_set_clear_func (scripts, clear_script);
  for (guint r = 0; r < draft->runs->len; r++) {
    const FdTreeRun *run = fd_tree_draft_get_run (draft, r);

    for (FdId i = 0; i < run->profile->n_functions; i++) {
      FdId id = run->functions[i];
      const char *file = fd_function_index_get_qualifier (draft->index, id);

      if (fd_function_index_get (draft->index, id)->kind != FD_FUNCTION_SCRIPT || *file == '\0')
        continue;

      Script *script = find_script (scripts, &places, file);
      script->is_on[run->side] = TRUE;
      if (!is_listed[id])
        g_array_append_val (script->functions, id);
      is_listed[id] = TRUE;
    }
  }
  return scripts;
}

static const char *
get_name (const FdFunctionIndex *index, const Script *script, guint position)
{
  return fd_function_index_get_name (index, g_array_index (script->functions, FdId, position));
}

/* The files that only Before has, by the names of their functions. Every file has code at its top, so only a
 * name that its author chose can tell. */
static GHashTable *
list_former_files (const FdFunctionIndex *index, const GArray *scripts)
{
  GHashTable *files = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint s = 0; s < scripts->len; s++) {
    const Script *script = &g_array_index (scripts, Script, s);

    for (guint i = 0; !script->is_on[FD_AFTER] && i < script->functions->len; i++)
      if (g_ascii_isalpha (*get_name (index, script, i)))
        g_hash_table_insert (files, (gpointer) get_name (index, script, i), (gpointer) script->file);
  }
  return files;
}

/* One with the same extension and a function of the same name, or NULL. */
static const char *
find_former_file (const FdFunctionIndex *index, const Script *script, GHashTable *former_files)
{
  for (guint i = 0; i < script->functions->len; i++) {
    const char *file = g_hash_table_lookup (former_files, get_name (index, script, i));

    if (file && g_strcmp0 (strrchr (file, '.'), strrchr (script->file, '.')) == 0)
      return file;
  }
  return NULL;
}

/* A function that has no name is called by its place, so its name changes with the file's. */
static void
move_if_alike (FdTreeDraft *draft, const Script *script, const char *former, FdIdMap *renaming)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  guint n_shared = 0;

  for (guint i = 0; i < script->functions->len; i++) {
    GString *name = g_string_new (get_name (draft->index, script, i));

    g_string_replace (name, script->file, former, 0);
    n_shared += fd_function_index_has (draft->index, name->str, former) != FALSE;
    g_ptr_array_add (names, g_string_free (name, FALSE));
  }
  for (guint i = 0; 2 * n_shared >= names->len && i < names->len; i++) {
    FdId id = g_array_index (script->functions, FdId, i);

    if (!fd_tree_draft_is_unmatched (draft, id))
      fd_id_map_insert (renaming, id,
                        fd_function_index_add_variant (draft->index, id, names->pdata[i], former));
  }
}

void
fd_match_scripts (FdTreeDraft *draft)
{
  g_autoptr (GArray) scripts = list_scripts (draft);
  g_autoptr (GHashTable) former_files = list_former_files (draft->index, scripts);
  g_auto (FdIdMap) renaming = { 0 };

  for (guint s = 0; s < scripts->len; s++) {
    const Script *script = &g_array_index (scripts, Script, s);
    const char *former =
        script->is_on[FD_BEFORE] ? NULL : find_former_file (draft->index, script, former_files);

    if (former)
      move_if_alike (draft, script, former, &renaming);
  }
  fd_tree_draft_rename (draft, FD_AFTER, &renaming);
}
