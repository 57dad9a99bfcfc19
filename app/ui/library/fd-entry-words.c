/* What the window says about a saved trace or comparison. */

#include "ui/library/fd-entry-words.h"

#include "base/fd-text.h"
#include "render/fd-captions.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONGEST_DETAIL 400
#define LONGEST_METRIC 12
#define SHORT_COMMIT 12

char *
fd_format_recent_date (gint64 date)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autoptr (GDateTime) then = g_date_time_new_from_unix_local (date / G_USEC_PER_SEC);

  if (then == NULL)
    return g_strdup ("");
  if (g_date_time_get_year (then) != g_date_time_get_year (now))
    return g_date_time_format (then, "%x");
  if (g_date_time_get_day_of_year (then) == g_date_time_get_day_of_year (now))
    return g_date_time_format (then, "%R");
  /* Translators: a day of this year, as in "Dec 21". */
  return g_date_time_format (then, _ ("%b %-d"));
}

/* A comparison that nobody has named is known by its sides. */
char *
fd_entry_format_title (const FdLibraryEntry *entry)
{
  if (entry->kind == FD_STORED_TRACE || entry->problem)
    return fd_text_printable (entry->name);

  g_autofree char *usual =
      fd_library_name_comparison (entry->sides[FD_BEFORE].name, entry->sides[FD_AFTER].name);
  g_autofree char *sides = g_strjoin (" → ", entry->sides[FD_BEFORE].name, entry->sides[FD_AFTER].name, NULL);
  gboolean is_unnamed = g_str_has_prefix (entry->name, usual) &&
                        g_regex_match_simple ("^(_\\d+)?$", entry->name + strlen (usual), 0, 0);

  return fd_text_printable (is_unnamed ? sides : entry->name);
}

static char *
format_counts (const FdFindingCounts *counts)
{
  g_autofree char *slower =
      g_strdup_printf (counts->is_cost ? ngettext ("%u costlier", "%u costlier", counts->slower)
                                       : ngettext ("%u slower", "%u slower", counts->slower),
                       counts->slower);
  g_autofree char *faster =
      g_strdup_printf (counts->is_cost ? ngettext ("%u cheaper", "%u cheaper", counts->faster)
                                       : ngettext ("%u faster", "%u faster", counts->faster),
                       counts->faster);

  if (counts->slower > 0 && counts->faster > 0)
    return g_strjoin (", ", slower, faster, NULL);
  if (counts->slower + counts->faster == 0)
    return g_strdup (_ ("No function stands out"));
  return g_strdup (counts->slower > 0 ? slower : faster);
}

static char *
format_answer (const FdFindingCounts *counts)
{
  if (counts->outcome == FD_OUTCOME_UNCHANGED || counts->outcome == FD_OUTCOME_UNCERTAIN)
    return g_strdup (counts->outcome == FD_OUTCOME_UNCHANGED ? _ ("No change") : _ ("Cannot tell"));

  g_autofree char *growth = fd_format_growth (1, 1 + counts->growth);
  return counts->growth != 0 ? g_strdup_printf (_ ("Total %s"), growth) : format_counts (counts);
}

static char *
format_gist (const FdLibraryEntry *entry)
{
  if (entry->problem)
    return g_strdup (_ ("Cannot be read"));
  if (entry->kind == FD_STORED_COMPARISON)
    return entry->has_counts ? format_answer (&entry->counts) : g_strdup (_ ("Not opened yet"));

  g_autofree char *runs = fd_format_run_count (entry->n_runs - entry->n_odd_runs, entry->n_runs);
  g_autofree char *value = fd_format_value (entry->total, entry->unit);
  g_autofree char *metric =
      entry->unit == FD_UNIT_COUNT ? fd_text_abridge (entry->metric, LONGEST_METRIC) : NULL;
  g_autofree char *total = g_strjoin (" ", value, metric, NULL);
  return g_strjoin (" · ", runs, total, NULL);
}

char *
fd_entry_format_summary (const FdLibraryEntry *entry)
{
  g_autofree char *gist = format_gist (entry);
  g_autofree char *date = fd_format_recent_date (entry->date);

  return g_strjoin (" · ", gist, date, NULL);
}

char *
fd_points_format_summary (const GPtrArray *points, double last_growth)
{
  const FdLibraryEntry *newest = points->pdata[points->len - 1];
  g_autofree char *count =
      g_strdup_printf (ngettext ("%u recording", "%u recordings", points->len), points->len);
  g_autofree char *gist = isnan (last_growth) ? fd_format_value (newest->total, newest->unit)
                          : last_growth == 0  ? g_strdup (_ ("steady"))
                                              : fd_format_growth (1, 1 + last_growth);

  return g_strjoin (" · ", count, gist, NULL);
}

static void
add_line (GString *lines, const char *format, const char *text)
{
  g_autofree char *abridged = text ? fd_text_abridge (text, LONGEST_DETAIL) : NULL;

  if (abridged) {
    g_string_append (lines, lines->len > 0 ? "\n" : "");
    g_string_append_printf (lines, format, abridged);
  }
}

char *
fd_entry_format_details (const FdLibraryEntry *entry)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (entry->date / G_USEC_PER_SEC);
  g_autofree char *date = time ? g_date_time_format (time, "%x %R") : NULL;
  g_autofree char *commit =
      entry->provenance.commit ? g_strndup (entry->provenance.commit, SHORT_COMMIT) : NULL;
  GString *lines = g_string_new (NULL);

  add_line (lines, "%s", entry->name);
  add_line (lines, "%s", entry->notes);
  add_line (lines, _ ("Cannot be read: %s"), entry->problem);
  add_line (lines, _ ("Before: %s"), entry->sides[FD_BEFORE].name);
  add_line (lines, _ ("After: %s"), entry->sides[FD_AFTER].name);
  add_line (lines, _ ("Saved: %s"), date);
  add_line (lines, _ ("Format: %s"), entry->format);
  add_line (lines,
            entry->provenance.has_changes ? _ ("Commit: %s, with uncommitted changes") : _ ("Commit: %s"),
            commit);
  add_line (lines, _ ("From: %s"), entry->provenance.origin);
  return g_string_free (lines, FALSE);
}

gboolean
fd_text_has_words (const char *text, const char *filter)
{
  g_autofree char *folded_text = g_utf8_casefold (text, -1);
  g_autofree char *folded_filter = g_utf8_casefold (filter, -1);
  g_auto (GStrv) words = g_strsplit (folded_filter, " ", -1);
  for (GStrv word = words; *word; word++)
    if (strstr (folded_text, *word) == NULL)
      return FALSE;
  return TRUE;
}

gboolean
fd_entry_matches (const FdLibraryEntry *entry, const char *filter)
{
  const char *const fields[] = { entry->name,
                                 entry->notes,
                                 entry->format,
                                 entry->provenance.commit,
                                 entry->provenance.benchmark,
                                 entry->sides[FD_BEFORE].name,
                                 entry->sides[FD_AFTER].name };
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    add_line (text, "%s", fields[i]);
  return fd_text_has_words (text->str, filter);
}
