/* The graph's title: the verdict on a comparison, or what a single trace holds. */

#include "ui/findings/fd-verdict-line.h"

#include "base/fd-text.h"
#include "render/fd-captions.h"
#include "verdict/fd-verdict-words.h"

#include <glib/gi18n.h>

struct _FdVerdictLine {
  FdPanel parent_instance;

  GtkLabel *badge;
  GtkLabel *headline;
  GtkLabel *detail;
};

G_DEFINE_FINAL_TYPE (FdVerdictLine, fd_verdict_line, FD_TYPE_PANEL)

void
fd_label_show_outcome (GtkLabel *label, FdOutcome outcome)
{
  static const char *const signs[] = { "", "▲", "▼", "±", "=", "?" };

  gtk_label_set_text (label, signs[outcome]);
  gtk_widget_set_css_classes (GTK_WIDGET (label),
                              (const char *[]){ "outcome", fd_outcome_ids[outcome], NULL });
  gtk_widget_set_visible (GTK_WIDGET (label), outcome != FD_OUTCOME_UNKNOWN);
}

static char *
describe_trace (const FdAnalysis *analysis)
{
  const FdMetric *metric = analysis->metrics[FD_BEFORE];
  g_autofree char *total =
      fd_format_value (fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, FD_ROOT), metric->unit);
  g_autofree char *name = fd_text_printable (metric->name);
  guint n_runs = analysis->tree->n_used[FD_BEFORE];

  /* Translators: a metric and its total, as in "cpu-clock: 499 ms, the mean of 5 runs". */
  return n_runs > 1 ? g_strdup_printf (
                          ngettext ("%s: %s, the mean of %u run", "%s: %s, the mean of %u runs", n_runs),
                          name, total, n_runs)
                    : g_strdup_printf ("%s: %s", name, total);
}

static void
fd_verdict_line_analysis_changed (FdPanel *panel)
{
  FdVerdictLine *self = FD_VERDICT_LINE (panel);
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));

  if (analysis == NULL)
    return;

  const FdVerdict *verdict = analysis->verdict;
  g_autofree char *headline =
      verdict ? fd_verdict_dup_headline (verdict) : fd_analysis_dup_title (analysis, TRUE);
  g_autofree char *detail = verdict ? fd_verdict_dup_detail (verdict) : describe_trace (analysis);
  g_autofree char *whole = g_strjoin ("\n", headline, detail, NULL);

  fd_label_show_outcome (self->badge, verdict ? fd_count_findings (verdict).outcome : FD_OUTCOME_UNKNOWN);
  /* A trace's name may be narrower than an ellipsis, which GTK cannot measure in a label that wraps. */
  g_object_set (self->headline, "label", headline, "wrap", verdict != NULL, "lines", verdict ? 2 : -1, NULL);
  gtk_label_set_text (self->detail, detail);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), whole);
}

static void
fd_verdict_line_class_init (FdVerdictLineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  FD_PANEL_CLASS (klass)->analysis_changed = fd_verdict_line_analysis_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("findings/fd-verdict-line.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdVerdictLine, badge);
  gtk_widget_class_bind_template_child (widget_class, FdVerdictLine, headline);
  gtk_widget_class_bind_template_child (widget_class, FdVerdictLine, detail);
}

static void
fd_verdict_line_init (FdVerdictLine *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
