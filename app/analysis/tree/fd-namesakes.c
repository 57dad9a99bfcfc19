/* Tells apart the functions of one name in scripts of one name, as in two packages' "index.js".
 *
 * Whole paths would not do, since each side may lie in another folder. So a function takes one more folder of
 * its path only while some run has two of its kind, and only if the other side has that folder too. */

#include "analysis/tree/fd-namesakes.h"

#include "base/fd-span.h"

/* Bounds the work. Packages within packages seldom agree on more folders. */
#define MOST_FOLDERS 8

/* Any function of a script, since it may turn out to have a namesake. */
typedef struct {
  guint run;
  FdId function;         /* In that run's profile. */
  const char *qualifier; /* The end of its file's path. */
} Namesake;

typedef struct {
  const GArray *runs;
  GArray *namesakes;
  FdIdMap crowded; /* Holds the keys that some run has in two files. */
  FdIdMap bare;    /* Holds those that some function has with no further folder. */
  FdIdMap sides;   /* The sides, as bits, that have each key with one more folder. */
} Survey;

static const FdTreeRun *
run_of (const Survey *self, const Namesake *one)
{
  return &g_array_index (self->runs, FdTreeRun, one->run);
}

static const FdFunction *
function_of (const Survey *self, const Namesake *one)
{
  return &run_of (self, one)->profile->functions[one->function];
}

static guint64
key_of (const Survey *self, const Namesake *one, const char *qualifier)
{
  return fd_function_key (function_of (self, one)->name, qualifier);
}

/* NULL if the path has no more folders. */
static const char *
add_folder (const Survey *self, const Namesake *one)
{
  const char *path = function_of (self, one)->file;
  const char *start = one->qualifier > path ? one->qualifier - 1 : NULL;

  while (start && start > path && !strchr ("/\\", start[-1]))
    start--;
  return start;
}

static void
find_crowded (Survey *self)
{
  g_auto (FdIdMap) latest = { 0 };

  for (FdId i = 0; i < self->namesakes->len; i++) {
    const Namesake *one = &g_array_index (self->namesakes, Namesake, i);
    guint64 key = key_of (self, one, one->qualifier);
    FdId place = fd_id_map_lookup (&latest, key);
    const Namesake *other = place != FD_NONE ? &g_array_index (self->namesakes, Namesake, place) : one;

    if (other->run == one->run &&
        !g_str_equal (function_of (self, one)->file, function_of (self, other)->file))
      fd_id_map_insert (&self->crowded, key, i);
    fd_id_map_insert (&latest, key, i);
  }
}

static void
note_folder (Survey *self, const Namesake *one)
{
  const char *longer = add_folder (self, one);
  guint64 key = key_of (self, one, longer ? longer : one->qualifier);
  FdId sides = fd_id_map_lookup (&self->sides, key);

  fd_id_map_insert (longer ? &self->sides : &self->bare, key,
                    (sides != FD_NONE ? sides : 0) | 1U << run_of (self, one)->side);
}

/* The folder of an "__init__.py" is its package, and so never just where one side lies. */
static gboolean
take_folder (const Survey *self, Namesake *one)
{
  FdSide last_side = g_array_index (self->runs, FdTreeRun, self->runs->len - 1).side;
  guint64 key = key_of (self, one, one->qualifier);
  const char *longer = add_folder (self, one);

  if (longer == NULL || fd_id_map_lookup (&self->crowded, key) == FD_NONE)
    return FALSE;
  if (fd_id_map_lookup (&self->sides, key_of (self, one, longer)) != (2U << last_side) - 1 &&
      !(g_str_equal (one->qualifier, "__init__.py") && fd_id_map_lookup (&self->bare, key) == FD_NONE))
    return FALSE;
  one->qualifier = longer;
  return TRUE;
}

static gboolean
take_folders (const GArray *runs, GArray *namesakes)
{
  Survey self = { .runs = runs, .namesakes = namesakes };
  gboolean has_taken = FALSE;

  find_crowded (&self);
  for (guint i = 0; self.crowded.size > 0 && i < namesakes->len; i++)
    note_folder (&self, &g_array_index (namesakes, Namesake, i));
  for (guint i = 0; self.crowded.size > 0 && i < namesakes->len; i++)
    has_taken |= take_folder (&self, &g_array_index (namesakes, Namesake, i));
  fd_id_map_clear (&self.crowded);
  fd_id_map_clear (&self.bare);
  fd_id_map_clear (&self.sides);
  return has_taken;
}

/* In the order of the runs and their functions. */
static GArray *
list_namesakes (const GArray *runs)
{
  GArray *namesakes = g_array_new (FALSE, FALSE, sizeof (Namesake));

  for (guint r = 0; r < runs->len; r++) {
    const FdProfile *profile = g_array_index (runs, FdTreeRun, r).profile;

    for (FdId i = 0; i < profile->n_functions; i++)
      if (profile->functions[i].kind == FD_FUNCTION_SCRIPT)
        g_array_append_vals (namesakes, &(Namesake){ r, i, fd_path_tail (profile->functions[i].file) }, 1);
  }
  for (guint n = 0; n < MOST_FOLDERS && take_folders (runs, namesakes);)
    n++;
  return namesakes;
}

void
fd_index_functions (FdTreeDraft *draft)
{
  g_autoptr (GArray) namesakes = list_namesakes (draft->runs);

  for (guint r = 0, next = 0; r < draft->runs->len; r++) {
    const FdTreeRun *run = fd_tree_draft_get_run (draft, r);

    for (FdId i = 0; i < run->profile->n_functions; i++) {
      const FdFunction *function = &run->profile->functions[i];

      run->functions[i] =
          function->kind == FD_FUNCTION_SCRIPT
              ? fd_function_index_add_qualified (draft->index, function,
                                                 g_array_index (namesakes, Namesake, next++).qualifier)
              : fd_function_index_add (draft->index, function);
    }
  }
}
