/* A benchmark's history in words, for people and for programs. */

#include "history/fd-history-report.h"

#include "base/fd-text.h"
#include "code/fd-git.h"
#include "export/fd-report-json.h"
#include "export/fd-report.h"
#include "verdict/fd-verdict-words.h"

#include <glib/gi18n.h>

char *
fd_history_dup_headline (const FdHistory *self)
{
  guint n = self->points->len;
  g_autofree char *points = g_strdup_printf (ngettext ("%u recording", "%u recordings", n), n);
  g_autofree char *name = fd_text_printable (self->name);

  if (n < FD_FEWEST_POINTS_FOR_A_STEP)
    return g_strdup_printf (_ ("%s has only %s, which is too few to show a change"), name, points);
  if (self->changes->len == 0)
    return g_strdup_printf (_ ("%s shows no lasting change in %s"), name, points);
  if (self->changes->len == 1)
    return g_strdup_printf (_ ("%s changed once in %s"), name, points);
  return g_strdup_printf (
      ngettext ("%s changed %u time in %s", "%s changed %u times in %s", self->changes->len), name,
      self->changes->len, points);
}

static char *
format_day (gint64 time)
{
  g_autoptr (GDateTime) date = g_date_time_new_from_unix_local (time / G_USEC_PER_SEC);

  return date ? g_date_time_format (date, "%F") : g_strdup ("?");
}

char *
fd_history_label_point (const FdHistory *self, guint point)
{
  const FdProvenance *provenance = &fd_history_get_point (self, point)->provenance;
  g_autofree char *hash = g_strndup (provenance->commit, FD_SHORT_HASH);

  return hash ? fd_text_printable (hash) : format_day (provenance->recorded);
}

char *
fd_history_label_point_with_day (const FdHistory *self, guint point)
{
  const FdProvenance *provenance = &fd_history_get_point (self, point)->provenance;
  g_autofree char *label = fd_history_label_point (self, point);
  g_autofree char *day =
      provenance->commit && provenance->commit_date ? format_day (provenance->commit_date) : NULL;

  return g_strjoin (" · ", label, day, NULL);
}

guint
fd_history_count_commits (const FdHistory *self, const FdHistoryChange *change)
{
  gint64 old = fd_history_get_point (self, change->at.last)->provenance.commit_depth;
  gint64 new = fd_history_get_point (self, change->at.first)->provenance.commit_depth;

  return old > 0 && new > old ? (guint) MIN (new - old, G_MAXINT32) : 0;
}

/* A commit is blamed only if no other lies between the points. */
char *
fd_history_describe_place (const FdHistory *self, const FdHistoryChange *change)
{
  const FdLibraryEntry *point = fd_history_get_point (self, change->at.first);
  g_autofree char *old = fd_history_label_point (self, change->at.last);
  g_autofree char *new = fd_history_label_point (self, change->at.first);
  g_autofree char *title =
      fd_text_printable (point->provenance.subject ? point->provenance.subject : point->name);
  guint n = fd_history_count_commits (self, change);

  if (fd_history_change_is_creep (change))
    return g_strdup_printf (_ ("Slowly, from %s to %s"), old, new);
  if (n > 1)
    return g_strdup_printf (ngettext ("In the %u commit %s..%s", "In the %u commits %s..%s", n), n, old, new);
  if (n == 0 && point->provenance.commit)
    return g_strdup_printf (_ ("Between %s and %s"), old, new);
  return g_strdup_printf ("%s %s", new, title);
}

static char *
describe_span (const FdHistory *self)
{
  const FdLibraryEntry *last = fd_history_get_point (self, self->points->len - 1);
  g_autofree char *old = fd_format_value (fd_history_get_point (self, 0)->total, last->unit);
  g_autofree char *new = fd_format_value (last->total, last->unit);
  g_autofree char *first_label = fd_history_label_point (self, 0);
  g_autofree char *last_label = fd_history_label_point (self, self->points->len - 1);
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("The total was %s at %s, and is %s at %s."), old, first_label, new, last_label);
  if (self->n_left_out > 0)
    g_string_append_printf (g_string_append_c (text, ' '),
                            ngettext ("%u recording of another metric is left out.",
                                      "%u recordings of other metrics are left out.", self->n_left_out),
                            self->n_left_out);
  return g_string_free (text, FALSE);
}

static const char *
describe_shift (void)
{
  return _ ("Everything moved alike. That may be more work, another machine, or a change in everything.");
}

static void
append_change (GString *out, const FdHistory *self, const FdHistoryChange *change)
{
  const FdVerdict *verdict = change->analysis->verdict;
  g_autofree char *place = fd_history_describe_place (self, change);
  g_autofree char *headline = fd_verdict_dup_headline (verdict);

  fd_text_add_line (out, "\n", place);
  fd_text_add_line (out, "  ", headline);
  if (fd_history_change_is_shift (change))
    fd_text_add_line (out, "  ", describe_shift ());
  for (guint i = 0; i < verdict->findings->len; i++) {
    const FdFinding *finding = &g_array_index (verdict->findings, FdFinding, i);
    g_autofree char *values = fd_finding_format_values (finding, verdict->units[FD_BEFORE]);
    g_autofree char *growth = fd_finding_format_growth (finding);
    g_autofree char *name = fd_name_in_sentence (&verdict->code[finding->function]);
    g_autofree char *line =
        g_strdup_printf ("%s %s: %s (%s)", finding->is_slower ? "▲" : "▼", name, values, growth);

    fd_text_add_line (out, "  ", line);
  }
}

char *
fd_history_report_text (const FdHistory *self)
{
  g_autofree char *headline = fd_history_dup_headline (self);
  g_autofree char *span = describe_span (self);
  GString *out = g_string_new (NULL);

  g_string_printf (out, "%s\n%s\n", headline, span);
  for (guint i = 0; i < self->changes->len; i++)
    append_change (out, self, fd_history_get_change (self, i));
  return g_string_free (out, FALSE);
}

static void
append_paragraph (GString *out, const char *opening, const char *text)
{
  fd_markdown_append_text (g_string_append (out, opening), text);
  g_string_append (out, "\n\n");
}

char *
fd_history_report_markdown (const FdHistory *self)
{
  g_autofree char *headline = fd_history_dup_headline (self);
  g_autofree char *span = describe_span (self);
  GString *out = g_string_new (NULL);

  append_paragraph (out, "# ", headline);
  append_paragraph (out, "", span);
  for (guint i = 0; i < self->changes->len; i++) {
    const FdHistoryChange *change = fd_history_get_change (self, i);
    g_autofree char *place = fd_history_describe_place (self, change);
    g_autofree char *report =
        fd_report_markdown (change->analysis, fd_history_change_is_shift (change) ? describe_shift () : NULL);

    append_paragraph (out, "## ", place);
    g_string_append_printf (out, "%s\n", report);
  }
  return g_string_free (out, FALSE);
}

static void
add_point (JsonBuilder *json, const FdLibraryEntry *point)
{
  fd_json_add_text (json, "trace", point->name);
  fd_json_add_text (json, "commit", point->provenance.commit);
  fd_json_add_text (json, "subject", point->provenance.subject);
  fd_json_add_date (json, "date", point->provenance.recorded);
  fd_json_add_number (json, "total", point->total);
}

static void
add_changes (JsonBuilder *json, const char *key, const FdHistory *self, gboolean are_shifts)
{
  fd_json_begin_array (json, key);
  for (guint i = 0; i < self->changes->len; i++) {
    const FdHistoryChange *change = fd_history_get_change (self, i);

    if (fd_history_change_is_shift (change) != are_shifts)
      continue;
    fd_json_begin_object (json, NULL);
    add_point (json, fd_history_get_point (self, change->at.first));
    fd_json_add_text (json, "since", fd_history_get_point (self, change->at.last)->name);
    fd_json_add_flag (json, "creep", fd_history_change_is_creep (change));
    fd_json_add_report (json, change->analysis, FALSE);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

void
fd_json_add_history (JsonBuilder *json, const FdHistory *self)
{
  g_autofree char *headline = fd_history_dup_headline (self);

  fd_json_add_text (json, "headline", headline);
  fd_json_add_text (json, "metric", fd_history_get_point (self, 0)->metric);
  fd_json_add_text (json, "unit", fd_unit_id (fd_history_get_point (self, 0)->unit));
  fd_json_begin_array (json, "points");
  for (guint i = 0; i < self->points->len; i++) {
    fd_json_begin_object (json, NULL);
    add_point (json, fd_history_get_point (self, i));
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
  add_changes (json, "changes", self, FALSE);
  add_changes (json, "shifts", self, TRUE);
}
