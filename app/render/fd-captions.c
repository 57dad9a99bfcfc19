/* Words that say what a graph shows. */

#include "render/fd-captions.h"

#include "base/fd-text.h"
#include "model/fd-short-name.h"
#include "render/time/fd-time-marks.h"

#include <glib/gi18n.h>

#define LONGEST_VALUE 40

char *
fd_analysis_dup_title (const FdAnalysis *analysis, gboolean with_folders)
{
  const FdTrace *before = analysis->traces[FD_BEFORE], *after = analysis->traces[FD_AFTER];
  g_autofree char *title =
      with_folders ? g_strjoin (" → ", analysis->names[FD_BEFORE], analysis->names[FD_AFTER], NULL)
                   : g_strjoin (" → ", before->name, after ? after->name : NULL, NULL);

  return fd_text_printable (title);
}

const char *
fd_name_direction (const FdAnalysis *analysis, gboolean is_more)
{
  if (analysis->is_time)
    return is_more ? _ ("slower") : _ ("faster");
  return is_more ? _ ("more") : _ ("less");
}

char *
fd_format_run_count (guint n_used, guint n_runs)
{
  return n_used < n_runs
             ? g_strdup_printf (ngettext ("%u of %u run", "%u of %u runs", n_runs), n_used, n_runs)
             : g_strdup_printf (ngettext ("%u run", "%u runs", n_runs), n_runs);
}

static const char *
describe_view (FdView view)
{
  static const char *const descriptions[] = {
    [FD_VIEW_DIFF] = N_ ("widths: both"),        [FD_VIEW_DIFF_BEFORE] = N_ ("widths: Before"),
    [FD_VIEW_DIFF_AFTER] = N_ ("widths: After"), [FD_VIEW_BEFORE] = N_ ("showing Before"),
    [FD_VIEW_AFTER] = N_ ("showing After"),      [FD_VIEW_SIDE_BY_SIDE] = N_ ("side by side"),
  };

  return _ (descriptions[view]);
}

/* The number of runs is said once if it is that of both sides. */
static void
append_total (GString *text, const FdAnalysis *analysis, FdSide side)
{
  const guint *n_runs = analysis->tree->n_used;
  g_autofree char *total =
      fd_format_value (fd_analysis_raw (analysis, side, FD_TOTAL, FD_ROOT), analysis->metrics[side]->unit);
  gboolean is_said_later = side == FD_BEFORE && n_runs[FD_BEFORE] == n_runs[FD_AFTER];

  g_string_append_printf (text, side == FD_BEFORE ? ": %s" : " → %s", total);
  if (n_runs[side] > 1 && !is_said_later)
    g_string_append_printf (g_string_append_c (text, ' '),
                            ngettext ("(mean of %u run)", "(mean of %u runs)", n_runs[side]), n_runs[side]);
}

char *
fd_describe_totals (const FdGraph *graph, gboolean has_widths)
{
  const FdAnalysis *analysis = graph->analysis;
  gboolean is_differential = fd_view_is_differential (graph->view);
  GString *text = g_string_new (analysis->metrics[FD_BEFORE]->name);

  for (FdSide side = 0; side < analysis->tree->n_sides; side++)
    append_total (text, analysis, side);
  if (analysis->scale != 1)
    g_string_append_printf (g_string_append (text, " · "), _ ("After divided by %.4g"), analysis->scale);
  if (analysis->chart == NULL && fd_analysis_is_comparison (analysis) && (has_widths || !is_differential))
    g_string_append_printf (text, " · %s", describe_view (graph->view));
  if (graph->color_by == FD_SELF && fd_graph_shows_change (graph))
    g_string_append_printf (text, " · %s", _ ("colors: self"));
  if (graph->zoom.frame != FD_ROOT || graph->zoom.span < 1)
    g_string_append_printf (text, " · %s", _ ("zoomed in"));
  return g_string_free (text, FALSE);
}

char *
fd_describe_part (const FdAnalysis *analysis, FdSide side, gboolean with_run)
{
  const FdSideQuery *query = &analysis->query->sides[side];
  g_autofree char *range = fd_format_range (query);
  gboolean shows_one_run = with_run && analysis->chart && analysis->tree->n_runs[side] > 1;

  if (range == NULL && query->thread == NULL && !shows_one_run)
    return NULL;

  GString *text = g_string_new (side == FD_BEFORE ? _ ("Before") : _ ("After"));
  g_string_append (fd_analysis_is_comparison (analysis) ? g_string_append (text, ": ")
                                                        : g_string_truncate (text, 0),
                   range ? range : _ ("whole run"));
  if (query->thread)
    g_string_append_printf (g_string_append (text, " · "), _ ("threads matching “%s”"), query->thread);
  if (shows_one_run)
    g_string_append_printf (g_string_append (text, " · "), _ ("run %u of %u"), query->run + 1,
                            analysis->tree->n_runs[side]);
  return g_string_free (text, FALSE);
}

const char *
fd_describe_emptiness (const FdGraph *graph)
{
  static const char *const reasons[] = {
    [FD_SHOW_GROWN] = N_ ("Nothing grew by more than noise."),
    [FD_SHOW_SHRUNK] = N_ ("Nothing shrank by more than noise."),
    [FD_SHOW_NEW] = N_ ("Nothing is surely new."),
    [FD_SHOW_GONE] = N_ ("Nothing is surely gone."),
  };
  const double *const *widths = graph->analysis->widths;

  if (widths[FD_BEFORE] == NULL || fd_graph_extent (graph, FD_ROOT) > 0)
    return NULL;
  return widths[FD_BEFORE][FD_ROOT] > 0 || widths[FD_AFTER][FD_ROOT] > 0
             ? _ ("Only the other side has such frames.")
             : _ (reasons[graph->analysis->query->show]);
}

static const char *
wording_of (const char *flag, const char *value)
{
  static const char *const wordings[][2] = {
    { "focus", N_ ("Focus on %s") },
    { "hide", N_ ("Hide %s") },
    { "hide-library", N_ ("Hide library %s") },
    { "drop", N_ ("Drop stacks with %s") },
    { "collapse-recursion", N_ ("Recursion collapsed") },
    { "hide-system", N_ ("System frames hidden") },
    { "by-library", N_ ("By library") },
    { "by-file", N_ ("By file") },
    { "bottom-up", N_ ("Bottom-up") },
    { "chart", N_ ("In time order") },
    { "rename", N_ ("Rename %s") },
    { "unmatch", N_ ("Do not match %s") },
    { "exact-names", N_ ("Exact names") },
  };
  static const char *const shows[][2] = {
    { "grown", N_ ("Only what grew") },
    { "shrunk", N_ ("Only what shrank") },
    { "new", N_ ("Only what is new") },
    { "gone", N_ ("Only what is gone") },
  };

  for (gsize i = 0; g_str_equal (flag, "show") && i < G_N_ELEMENTS (shows); i++)
    if (g_str_equal (value, shows[i][0]))
      return _ (shows[i][1]);
  if (g_str_equal (flag, "group"))
    return g_str_equal (value, "thread") ? _ ("Grouped by thread") : _ ("Grouped by process");
  for (gsize i = 0; i < G_N_ELEMENTS (wordings); i++)
    if (g_str_equal (flag, wordings[i][0]))
      return _ (wordings[i][1]);
  return NULL;
}

/* A pattern that was made from one name is shown as that name. */
static char *
describe_pattern (const char *pattern)
{
  g_autoptr (GRegex) punctuation = g_regex_new ("^(\\^|\\(\\^\\|/\\))|\\\\(.)|\\$$", 0, 0, NULL);
  g_autofree char *valid = fd_text_printable (pattern ? pattern : "");
  g_autofree char *name = g_regex_replace (punctuation, valid, -1, 0, "\\2", 0, NULL);
  g_autoptr (GString) shortened = g_string_new (NULL);

  if (!g_str_has_suffix (valid, "$"))
    return fd_text_abridge (valid, LONGEST_VALUE);
  fd_short_name (name, valid[0] == '^' ? FD_NAME_MEMBER : FD_NAME_WHOLE, shortened);
  return fd_text_abridge (shortened->str, LONGEST_VALUE);
}

char *
fd_describe_setting (const char *flag, const char *value)
{
  const char *wording = wording_of (flag, value);
  g_autofree char *name = wording ? describe_pattern (value) : NULL;

  return wording ? g_strdup_printf (wording, name) : NULL;
}

static void
append_setting (const char *flag, const char *value, gpointer data)
{
  GString *text = data;
  g_autofree char *words = fd_describe_setting (flag, value);

  if (words)
    g_string_append_printf (text, text->len > 0 ? " · %s" : "%s", words);
}

char *
fd_describe_shape (const FdQuery *query)
{
  GString *text = g_string_new (NULL);

  fd_query_foreach (query, append_setting, text);
  return g_string_free (text, text->len == 0);
}
