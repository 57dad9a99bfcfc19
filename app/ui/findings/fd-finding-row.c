/* A row of the What Changed list. All kinds have the same columns, which is what lines them up. */

#include "ui/findings/fd-finding-row.h"

#include "base/fd-text.h"
#include "model/fd-short-name.h"
#include "ui/fd-panel.h"
#include "ui/findings/fd-run-dots.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONGEST_NAME 48
#define LONGEST_TOOLTIP 2000

struct _FdFindingRow {
  GtkListBoxRow parent_instance;

  FdAnalysis *analysis;
  const FdFinding *finding;

  GtkLabel *mark;
  GtkLabel *name;
  GtkLabel *values;
  GtkLabel *growth;
  GtkLabel *share;
  GtkLabel *runs_heading;
  FdRunDots *dots;
  GtkLabel *why;
  GtkWidget *details;
  GtkLabel *evidence;
  FdRunDots *raw_dots;
};

G_DEFINE_FINAL_TYPE (FdFindingRow, fd_finding_row, GTK_TYPE_LIST_BOX_ROW)

static void
take_text (GtkLabel *label, char *text)
{
  gtk_label_set_text (label, text);
  g_free (text);
}

static FdFindingRow *
new_inert_row (void)
{
  return g_object_new (FD_TYPE_FINDING_ROW, "activatable", FALSE, "selectable", FALSE, NULL);
}

GtkWidget *
fd_finding_row_new_headings (const FdAnalysis *analysis)
{
  FdFindingRow *self = new_inert_row ();

  gtk_label_set_text (self->name, _ ("Function"));
  take_text (self->values, g_strdup_printf (fabs (analysis->scale - 1) >= 0.005 ? _ ("Before → After ÷%.2f")
                                                                                : _ ("Before → After"),
                                            analysis->scale));
  gtk_label_set_text (self->growth, _ ("Change"));
  gtk_label_set_text (self->share, _ ("Of the total"));
  gtk_label_set_text (self->runs_heading, _ ("Runs ○ → ●"));
  gtk_label_set_text (self->why, _ ("Why"));
  gtk_widget_set_visible (GTK_WIDGET (self->runs_heading), TRUE);
  gtk_widget_set_focusable (GTK_WIDGET (self), FALSE);
  gtk_widget_add_css_class (GTK_WIDGET (self), "headings");
  return GTK_WIDGET (self);
}

GtkWidget *
fd_finding_row_new_totals (const FdAnalysis *analysis)
{
  const FdVerdict *verdict = analysis->verdict;
  const char *const answers[] = { _ ("Beyond its noise"), _ ("Within its noise"), _ ("Cannot tell") };
  g_autoptr (GArray) totals = fd_verdict_list_used_totals (verdict);
  FdFinding whole = { .values = { verdict->totals[FD_BEFORE], verdict->totals[FD_AFTER] } };
  FdFindingRow *self = new_inert_row ();

  gtk_label_set_text (self->name, _ ("Total, unscaled"));
  gtk_widget_remove_css_class (GTK_WIDGET (self->name), "heading");
  take_text (self->values, fd_finding_format_values (&whole, analysis->metrics[FD_BEFORE]->unit));
  take_text (self->growth, fd_finding_format_growth (&whole));
  gtk_label_set_text (self->why, answers[verdict->whole.answer]);
  fd_run_dots_set_values (self->dots, verdict, &g_array_index (totals, double, 0));
  return GTK_WIDGET (self);
}

static void
show_direction (FdFindingRow *self)
{
  gpointer widgets[] = { self->mark, self->name, self->dots, self->raw_dots };

  gtk_label_set_text (self->mark, self->finding->is_slower ? "▲" : "▼");
  for (gsize i = 0; i < G_N_ELEMENTS (widgets); i++)
    gtk_widget_add_css_class (widgets[i], self->finding->is_slower ? "slower" : "faster");
}

GtkWidget *
fd_finding_row_new (FdAnalysis *analysis, const FdFinding *finding, gboolean is_suspect)
{
  FdFindingRow *self = g_object_new (FD_TYPE_FINDING_ROW, NULL);
  FdUnit unit = analysis->metrics[FD_BEFORE]->unit;
  g_autofree char *whole_name = fd_text_abridge (finding->name, LONGEST_TOOLTIP);

  self->analysis = fd_analysis_ref (analysis);
  self->finding = finding;
  take_text (self->name, fd_fit_name (finding->name, LONGEST_NAME));
  take_text (self->values, fd_finding_format_values (finding, unit));
  take_text (self->growth, fd_finding_format_growth (finding));
  take_text (self->share, fd_finding_format_share (finding));
  take_text (self->why, g_strdup_printf (is_suspect ? _ ("Unproven suspect. %s") : "%s", finding->why));
  fd_run_dots_set_values (self->dots, analysis->verdict, finding->scaled_runs);
  fd_run_dots_set_values (self->raw_dots, analysis->verdict, finding->raw_runs);
  gtk_widget_set_visible (GTK_WIDGET (self->raw_dots), analysis->scale != 1);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), whole_name);
  if (is_suspect) {
    take_text (self->name, g_strdup_printf (_ ("Perhaps %s"), gtk_label_get_text (self->name)));
    gtk_label_set_text (self->mark, "?");
  } else {
    show_direction (self);
  }
  return GTK_WIDGET (self);
}

const FdFinding *
fd_finding_row_get_finding (FdFindingRow *self)
{
  return self->finding;
}

static void
show_evidence (FdFindingRow *self, gboolean is_narrow)
{
  g_autofree char *evidence =
      fd_finding_format_evidence (self->finding, self->analysis->metrics[FD_BEFORE]->unit);

  if (is_narrow)
    take_text (self->evidence, g_strdup_printf ("%s. %s", gtk_label_get_text (self->why), evidence));
  else
    gtk_label_set_text (self->evidence, evidence);
}

void
fd_finding_row_arrange (FdFindingRow *self, gboolean is_narrow)
{
  gtk_widget_set_visible (GTK_WIDGET (self->why), !is_narrow);
  gtk_widget_set_visible (GTK_WIDGET (self->share), !is_narrow);
  if (self->finding)
    show_evidence (self, is_narrow);
  gtk_widget_set_visible (self->details, gtk_list_box_row_is_selected (GTK_LIST_BOX_ROW (self)));
}

static void
fd_finding_row_finalize (GObject *object)
{
  g_clear_pointer (&FD_FINDING_ROW (object)->analysis, fd_analysis_unref);

  G_OBJECT_CLASS (fd_finding_row_parent_class)->finalize (object);
}

static void
fd_finding_row_class_init (FdFindingRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_finding_row_finalize;

  g_type_ensure (FD_TYPE_RUN_DOTS);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("findings/fd-finding-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, mark);
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, name);
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, values);
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, growth);
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, share);
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, runs_heading);
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, dots);
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, why);
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, details);
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, evidence);
  gtk_widget_class_bind_template_child (widget_class, FdFindingRow, raw_dots);
}

static void
fd_finding_row_init (FdFindingRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
