/* Finds the commit that made a change. The verdict on the two ends says what to follow. Each commit between
 * them is recorded beside the older end, until it is clear which end it is nearer to. */

#include "history/fd-bisect.h"

#include "analysis/fd-judging.h"
#include "analysis/matching/fd-matching.h"
#include "base/fd-error.h"
#include "code/fd-git.h"
#include "history/fd-builds.h"
#include "history/fd-opened-files.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>

/* Further up, an edit is unlikely to be the cause. */
#define MOST_CALLERS 4

/* A caller shows a new callee's cost if it changed by this part of that, and of its own. */
#define TELLING_CHANGE 0.2

typedef struct {
  FdOpenedFiles *files;
  FdCommitResult result;
} KnownBuild;

typedef struct {
  const FdBisectPlan *plan;
  const FdRecordWatcher *watcher;
  GCancellable *cancellable;
  FdBuilds *builds;
  FdRecordPlan *record_plan;
  FdBisection *result;
  char *good, *bad;
  GArray *known; /* KnownBuild */

  /* What a search needs in order to go on: these, and its steps. */
  char *state_path;
  char *pattern; /* Of the function that is followed; "" for the total. */
  FdValueKind kind;
  double effect; /* How far that moved between the ends. */
} Search;

const char *
fd_commit_result_id (FdCommitResult result)
{
  return (const char *const[]){ "good", "bad", "skipped" }[result];
}

/* Measuring */

static FdMovement
measure (const Search *self, const FdRecording *recording)
{
  g_autoptr (FdAnalysis) plain = fd_analysis_ref_top_down (recording->analysis, NULL);

  return fd_judge_movement (plain->tree, plain->traces, plain->query, *self->pattern ? self->pattern : NULL,
                            self->kind);
}

typedef gboolean (*EnoughFunc) (const Search *self, const FdRecording *recording);

/* Before the ends are compared, there may be nothing to follow yet. */
static gboolean
is_certain (const Search *self, const FdRecording *recording)
{
  return !fd_recording_wants_more (recording) &&
         (self->pattern == NULL || fd_movement_excludes (measure (self, recording), 0));
}

/* A commit is as the end that it is nearer to, once the other end is ruled out. */
static FdCommitResult
place (const Search *self, const FdRecording *recording)
{
  FdMovement movement = measure (self, recording);

  if (movement.effect / self->effect > 0.5)
    return fd_movement_excludes (movement, 0) ? FD_COMMIT_BAD : FD_COMMIT_SKIPPED;
  return fd_movement_excludes (movement, self->effect) ? FD_COMMIT_GOOD : FD_COMMIT_SKIPPED;
}

static gboolean
is_placed (const Search *self, const FdRecording *recording)
{
  return place (self, recording) != FD_COMMIT_SKIPPED;
}

/* Records the two checkouts until there are rounds enough, or the budget is spent. */
static FdRecording *
record (const Search *self, EnoughFunc is_enough, GError **error)
{
  g_autoptr (FdRecording) recording = fd_recording_new (self->record_plan, self->watcher);

  while (fd_recording_may_go_on (recording) && fd_recording_add_round (recording, self->cancellable))
    if (recording->n_rounds > 0 && recording->analysis && is_enough (self, recording))
      break;

  if (recording->failure) {
    g_propagate_error (error, g_steal_pointer (&recording->failure));
    return NULL;
  }
  if (recording->analysis == NULL) {
    fd_fail (error, FD_ERROR_USAGE, _ ("the query does not fit the recordings"));
    return NULL;
  }
  self->record_plan->settings = recording->settings;
  return g_steal_pointer (&recording);
}

static gboolean
build (const Search *self, FdSide side, const char *commit, GError **error)
{
  return fd_builds_make (self->builds, side, commit, self->watcher, self->cancellable, error);
}

/* Steps, which are saved as they are made */

static void
add_step (Search *self, const char *commit, FdCommitResult result)
{
  g_array_append_vals (self->result->steps, &(FdBisectStep){ g_strdup (commit), result }, 1);
  if (result == FD_COMMIT_BAD) {
    g_free (self->bad);
    self->bad = g_strdup (commit);
  }
}

/* A commit that was skipped gets another chance. */
static void
save_state (const Search *self)
{
  g_autoptr (GKeyFile) state = g_key_file_new ();

  g_key_file_set_string (state, "search", "pattern", self->pattern);
  g_key_file_set_boolean (state, "search", "is own cost", self->kind == FD_SELF);
  g_key_file_set_double (state, "search", "effect", self->effect);
  for (guint i = 0; i < self->result->steps->len; i++) {
    const FdBisectStep *step = &g_array_index (self->result->steps, FdBisectStep, i);

    if (step->result != FD_COMMIT_SKIPPED)
      g_key_file_set_boolean (state, "is bad", step->commit, step->result == FD_COMMIT_BAD);
  }
  g_key_file_save_to_file (state, self->state_path, NULL);
}

static void
append_flag (const char *flag, const char *value, gpointer text)
{
  g_string_append_printf (text, "\n--%s=%s", flag, value ? value : "");
}

/* Steps that were judged by another metric or query say nothing about this search. */
static gboolean
resume (Search *self)
{
  g_autofree char *words = g_strjoinv ("\n", self->plan->plan->commands[FD_BEFORE]);
  g_autoptr (GString) command = g_string_new (words);

  fd_query_foreach (self->plan->plan->query, append_flag, command);

  g_autofree char *question =
      g_strjoin ("\n", self->good, self->bad, fd_builds_get_command (self->builds), command->str,
                 self->plan->plan->profiler->id, fd_record_plan_get_folder (self->plan->plan, FD_BEFORE),
                 self->plan->function, NULL);
  g_autofree char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, question, -1);
  g_autoptr (GKeyFile) state = g_key_file_new ();

  self->state_path = g_strdup_printf ("%s/search-%.16s", fd_builds_get_folder (self->builds), key);
  if (!g_key_file_load_from_file (state, self->state_path, G_KEY_FILE_NONE, NULL) ||
      (self->pattern = g_key_file_get_string (state, "search", "pattern", NULL)) == NULL)
    return FALSE;

  g_auto (GStrv) commits = g_key_file_get_keys (state, "is bad", NULL, NULL);
  self->kind = g_key_file_get_boolean (state, "search", "is own cost", NULL) ? FD_SELF : FD_TOTAL;
  self->effect = g_key_file_get_double (state, "search", "effect", NULL);
  for (GStrv commit = commits; commit && *commit; commit++)
    add_step (self, *commit,
              g_key_file_get_boolean (state, "is bad", *commit, NULL) ? FD_COMMIT_BAD : FD_COMMIT_GOOD);
  fd_record_watcher_remark (self->watcher, "%s", _ ("Going on with the search that was interrupted."));
  return TRUE;
}

/* The ends */

/* For a function that only one side has: its nearest caller that both have, and `part`, how much of the
 * function's cost shows as a change in that caller. Otherwise FD_NONE. */
static FdId
find_lasting_caller (const FdAnalysis *plain, const FdFinding *finding, double *part)
{
  FdId own =
      finding && finding->is_one_sided ? fd_locate_finding (plain->tree, plain->verdict, finding) : FD_NONE;
  FdId node = own;

  if (own == FD_NONE)
    return FD_NONE;
  while (node != FD_ROOT && (fd_analysis_raw (plain, FD_BEFORE, FD_TOTAL, node) == 0 ||
                             fd_analysis_raw (plain, FD_AFTER, FD_TOTAL, node) == 0))
    node = plain->tree->shape->parent[node];
  *part = fd_analysis_change (plain, FD_TOTAL, node) / fd_analysis_change (plain, FD_TOTAL, own);
  return node;
}

typedef struct {
  FdId function; /* FD_NONE for the total. */
  FdValueKind kind;
} Lead;

/* A name may come or go in a commit that only moves code, so its caller is followed if that shows the change
 * well. */
static Lead
find_lead (const FdAnalysis *plain)
{
  const FdTreeShape *shape = plain->tree->shape;
  const FdFinding *finding =
      plain->verdict->findings->len > 0 ? &g_array_index (plain->verdict->findings, FdFinding, 0) : NULL;
  double part = 0;
  FdId caller = find_lasting_caller (plain, finding, &part);

  if (part >= TELLING_CHANGE && caller != FD_ROOT &&
      !fd_function_is_entry (fd_tree_shape_function (shape, caller)) &&
      fabs (fd_analysis_change (plain, FD_TOTAL, caller)) >=
          TELLING_CHANGE * fd_analysis_raw (plain, FD_BEFORE, FD_TOTAL, caller))
    return (Lead){ shape->function[caller], FD_TOTAL };
  return finding ? (Lead){ finding->function, finding->kind } : (Lead){ FD_NONE, FD_TOTAL };
}

/* A function that was renamed on the way goes by both names. */
static char *
make_pattern (const FdAnalysis *analysis, FdId function)
{
  const GArray *matches = analysis->tree->shape->matches;
  const char *name = fd_function_index_get_name (analysis->tree->shape->index, function);
  const char *old_name = name;

  for (guint i = 0; i < matches->len; i++)
    if (g_array_index (matches, FdMatch, i).function == function &&
        g_array_index (matches, FdMatch, i).names[FD_BEFORE])
      old_name = g_array_index (matches, FdMatch, i).names[FD_BEFORE];

  g_autofree char *old = g_regex_escape_string (old_name, -1);
  g_autofree char *new = g_regex_escape_string (name, -1);
  return g_strdup_printf ("^(%s|%s)$", old, new);
}

static gboolean
compare_ends (Search *self, GError **error)
{
  const char *function = self->plan->function;

  self->pattern = g_strdup (function);
  if (!build (self, FD_AFTER, self->bad, error))
    return FALSE;

  g_autoptr (FdOpenedFiles) files = fd_opened_files_watch (fd_builds_get_tree (self->builds, FD_AFTER));
  g_autoptr (FdRecording) recording = record (self, is_certain, error);
  if (recording == NULL)
    return FALSE;

  g_autoptr (FdAnalysis) plain = fd_analysis_ref_top_down (recording->analysis, NULL);
  const FdVerdict *verdict = plain->verdict;
  Lead lead = find_lead (plain);
  const char *name = lead.function != FD_NONE
                         ? fd_function_index_get_name (plain->tree->shape->index, lead.function)
                         : _ ("the whole run");
  if (function == NULL) {
    self->pattern = lead.function != FD_NONE ? make_pattern (plain, lead.function) : g_strdup ("");
    self->kind = lead.kind;
  }

  FdMovement movement = measure (self, recording);
  self->effect = movement.effect;
  self->result->analysis = fd_analysis_ref (recording->analysis);
  if (function ? !fd_movement_excludes (movement, 0) : verdict->answer != FD_CHANGED) {
    self->result->doubt = g_strdup (_ ("The two ends do not differ by more than their noise."));
    return TRUE;
  }

  fd_opened_files_stop (files);
  g_array_append_vals (self->known, &(KnownBuild){ g_steal_pointer (&files), FD_COMMIT_BAD }, 1);
  fd_record_watcher_remark (self->watcher,
                            self->effect > 0 ? _ ("Looking for the commit that made %s slower.")
                                             : _ ("Looking for the commit that made %s faster."),
                            function ? function : name);
  save_state (self);
  return TRUE;
}

/* The commits between them */

static FdCommitResult
judge_build (Search *self, GError **error)
{
  for (guint i = 0; i < self->known->len; i++)
    if (fd_opened_files_are_unchanged (g_array_index (self->known, KnownBuild, i).files))
      return g_array_index (self->known, KnownBuild, i).result;

  g_autoptr (FdOpenedFiles) files = fd_opened_files_watch (fd_builds_get_tree (self->builds, FD_AFTER));
  g_autoptr (FdRecording) recording = record (self, is_placed, error);

  if (recording == NULL)
    return FD_COMMIT_SKIPPED;

  FdCommitResult result = place (self, recording);
  if (result == FD_COMMIT_SKIPPED) {
    fd_fail (error, FD_ERROR_FAILED,
             _ ("the budget was spent before it was clear; try --together or a larger --budget"));
    return FD_COMMIT_SKIPPED;
  }

  fd_opened_files_stop (files);
  g_array_append_vals (self->known, &(KnownBuild){ g_steal_pointer (&files), result }, 1);
  return result;
}

static gboolean
try_commit (Search *self, const char *commit, guint n_left, GError **error)
{
  g_autoptr (GError) cause = NULL;
  FdCommitResult result =
      build (self, FD_AFTER, commit, &cause) ? judge_build (self, &cause) : FD_COMMIT_SKIPPED;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (cause)
    fd_record_watcher_remark (self->watcher, _ ("%.7s is skipped: %s"), commit, cause->message);
  else
    fd_record_watcher_remark (self->watcher,
                              result == FD_COMMIT_BAD
                                  ? _ ("%.7s has the change (%u commits were left).")
                                  : _ ("%.7s does not have the change (%u commits were left)."),
                              commit, n_left);
  add_step (self, commit, result);
  save_state (self);
  return TRUE;
}

/* Those that may still have made the change, the one that halves them best first. Git sees to merges. */
static GStrv
list_candidates (const Search *self, GError **error)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  g_strv_builder_add_many (words, "git", "rev-list", "--bisect-all", self->bad, "--not", self->good, NULL);
  for (guint i = 0; i < self->result->steps->len; i++)
    if (g_array_index (self->result->steps, FdBisectStep, i).result == FD_COMMIT_GOOD)
      g_strv_builder_add (words, g_array_index (self->result->steps, FdBisectStep, i).commit);

  g_auto (GStrv) argv = g_strv_builder_end (words);
  GStrv commits =
      fd_git_split (fd_builds_get_tree (self->builds, FD_BEFORE), (const char *const *) argv, '\n', error);
  for (GStrv commit = commits; commit && *commit; commit++)
    (*commit)[strcspn (*commit, " ")] = '\0';
  return commits;
}

static gboolean
was_tried (const Search *self, const char *commit)
{
  for (guint i = 0; i < self->result->steps->len; i++)
    if (g_str_equal (g_array_index (self->result->steps, FdBisectStep, i).commit, commit))
      return TRUE;
  return g_str_equal (commit, self->bad);
}

static gboolean
narrow_down (Search *self, GError **error)
{
  for (;;) {
    g_strfreev (self->result->candidates);
    self->result->candidates = list_candidates (self, error);

    GStrv next = self->result->candidates;
    while (next && *next && was_tried (self, *next))
      next++;
    if (next == NULL || *next == NULL)
      return next != NULL;
    if (!try_commit (self, *next, g_strv_length (self->result->candidates), error))
      return FALSE;
  }
}

/* The answer */

/* Or else the largest; or NULL. */
static const FdFinding *
find_followed (const Search *self, const GArray *findings)
{
  for (guint i = 0; *self->pattern && i < findings->len; i++)
    if (g_regex_match_simple (self->pattern, g_array_index (findings, FdFinding, i).name, 0, 0))
      return &g_array_index (findings, FdFinding, i);
  return findings->len > 0 ? &g_array_index (findings, FdFinding, 0) : NULL;
}

/* A function that was not edited may be called more, or be given more to do. */
static void
find_edit (const Search *self, FdBisection *result)
{
  g_autoptr (FdAnalysis) plain = fd_analysis_ref_top_down (result->analysis, NULL);
  const FdTreeShape *shape = plain->tree->shape;
  const FdFinding *finding = find_followed (self, plain->verdict->findings);
  FdId node = finding ? fd_locate_finding (plain->tree, plain->verdict, finding) : FD_NONE;

  for (guint i = 0; i <= MOST_CALLERS && node != FD_NONE && node != FD_ROOT;
       i++, node = shape->parent[node]) {
    g_autoptr (FdFunctionDiff) diff = fd_function_diff_new (plain, shape->function[node], NULL);

    if (diff == NULL || (i > 0 && diff->lines->len == 0))
      continue;
    g_clear_pointer (&result->diff, fd_function_diff_free);
    g_free (result->diff_name);
    result->diff = g_steal_pointer (&diff);
    result->diff_name = fd_name_in_sentence (fd_function_index_get (shape->index, shape->function[node]));
    if (result->diff->lines->len > 0)
      return;
  }
}

static gboolean
has_only_moved_code (const Search *self)
{
  g_autoptr (FdAnalysis) plain = fd_analysis_ref_top_down (self->result->analysis, NULL);
  double part = 1;

  find_lasting_caller (plain, find_followed (self, plain->verdict->findings), &part);
  return part < TELLING_CHANGE && plain->verdict->whole.answer != FD_CHANGED;
}

static gboolean
confirm (Search *self, GError **error)
{
  FdBisection *result = self->result;
  g_autofree char *revision = g_strconcat (self->bad, "^", NULL);
  g_autofree char *parent = fd_builds_resolve (self->builds, revision, error);
  g_autoptr (FdRecording) recording =
      parent && build (self, FD_BEFORE, parent, error) && build (self, FD_AFTER, self->bad, error)
          ? record (self, is_certain, error)
          : NULL;

  if (recording == NULL)
    return FALSE;

  FdMovement movement = measure (self, recording);
  fd_builds_describe (self->builds, recording);
  g_clear_pointer (&result->analysis, fd_analysis_unref);
  result->analysis = fd_analysis_new (recording->traces[FD_BEFORE], recording->traces[FD_AFTER],
                                      self->record_plan->query, NULL, NULL, error);
  if (result->analysis == NULL)
    return FALSE;
  if (result->analysis->verdict->answer != FD_CHANGED || !fd_movement_excludes (movement, 0) ||
      movement.effect * self->effect < 0) {
    result->doubt = g_strdup (_ (
        "The search ended at a commit that does not differ from its parent. The change may have come in small parts."));
    return TRUE;
  }
  if (self->plan->function == NULL && has_only_moved_code (self)) {
    result->doubt = g_strdup (_ (
        "The search ended at a commit that only moves work between functions. Follow their caller with --function."));
    return TRUE;
  }

  result->commit = g_strdup (self->bad);
  result->subject = g_strdup (recording->traces[FD_AFTER]->provenance.subject);
  find_edit (self, result);
  g_clear_pointer (result->candidates, g_free);
  return (result->saved = fd_recording_save (recording, self->record_plan, error)) != NULL;
}

static gboolean
check_ends (Search *self, GError **error)
{
  if ((self->good = fd_builds_resolve (self->builds, self->plan->good, error)) == NULL ||
      (self->bad = fd_builds_resolve (self->builds, self->plan->bad, error)) == NULL)
    return FALSE;

  g_autofree char *base =
      fd_git_ask (fd_builds_get_repository (self->builds), NULL, "merge-base", self->good, self->bad);
  return (g_strcmp0 (base, self->good) == 0 && !g_str_equal (self->good, self->bad)) ||
         fd_fail (error, FD_ERROR_USAGE,
                  _ ("“%s” must be an ancestor of “%s”; a shallow clone needs “git fetch --unshallow”"),
                  self->plan->good, self->plan->bad);
}

static gboolean
search (Search *self, GError **error)
{
  if (!check_ends (self, error) || !build (self, FD_BEFORE, self->good, error) ||
      !(resume (self) || compare_ends (self, error)))
    return FALSE;
  if (self->result->doubt)
    return TRUE;
  if (!narrow_down (self, error))
    return FALSE;
  if (g_strv_length (self->result->candidates) > 1)
    self->result->doubt =
        g_strdup (_ ("Some commits were skipped, so any of these may have made the change."));
  else if (!confirm (self, error))
    return FALSE;
  g_unlink (self->state_path);
  return TRUE;
}

static void
clear_step (gpointer step)
{
  g_free (((FdBisectStep *) step)->commit);
}

static void
clear_known_build (gpointer known)
{
  fd_opened_files_free (((KnownBuild *) known)->files);
}

FdBisection *
fd_bisect (const FdBisectPlan *plan, const FdRecordWatcher *watcher, GCancellable *cancellable,
           GError **error)
{
  g_autoptr (FdBuilds) builds = fd_builds_open (plan->plan, plan->build, FD_N_SIDES, error);

  if (builds == NULL)
    return NULL;

  FdRecordPlan *record_plan = fd_builds_get_plan (builds);
  g_autoptr (FdBisection) result = g_new0 (FdBisection, 1);
  g_autoptr (GArray) known = g_array_new (FALSE, FALSE, sizeof (KnownBuild));
  Search self = { plan, watcher, cancellable, builds, record_plan, result, .known = known };

  record_plan->budget = record_plan->budget > 0 ? record_plan->budget : FD_BISECT_BUDGET;
  result->steps = g_array_new (FALSE, FALSE, sizeof (FdBisectStep));
  result->candidates = g_new0 (char *, 1);
  g_array_set_clear_func (result->steps, clear_step);
  g_array_set_clear_func (known, clear_known_build);

  gboolean succeeded = search (&self, error);
  g_free (self.good);
  g_free (self.bad);
  g_free (self.state_path);
  g_free (self.pattern);
  return succeeded ? g_steal_pointer (&result) : NULL;
}

void
fd_bisection_free (FdBisection *self)
{
  g_free (self->commit);
  g_free (self->doubt);
  g_free (self->subject);
  g_free (self->diff_name);
  g_strfreev (self->candidates);
  g_array_unref (self->steps);
  g_clear_pointer (&self->analysis, fd_analysis_unref);
  g_clear_pointer (&self->diff, fd_function_diff_free);
  g_clear_pointer (&self->saved, fd_saved_recording_free);
  g_free (self);
}
