/* A card in the inspector's list: a function, how it changed, its runs, and why. */

#include "ui/findings/fd-finding-card.h"

#include "base/fd-text.h"
#include "model/fd-short-name.h"
#include "ui/fd-panel.h"
#include "ui/fd-widgets.h"
#include "ui/findings/fd-run-dots.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 24 /* About what a card has room for. */
#define LONGEST_TOOLTIP 2000

struct _FdFindingCard {
  GtkListBoxRow parent_instance;

  GtkLabel *name;
  GtkLabel *figure;
  GtkLabel *values;
  FdRunDots *dots;
  GtkLabel *why;
  GtkLabel *evidence;

  FdId function;
  const FdFinding *finding;
};

G_DEFINE_FINAL_TYPE (FdFindingCard, fd_finding_card, GTK_TYPE_LIST_BOX_ROW)

static void
take_text (GtkLabel *label, char *text)
{
  fd_label_show (label, text);
  g_free (text);
}

/* `format` has a place for the name. */
static FdFindingCard *
card_new (FdId function, const char *format, const FdFunction *code)
{
  FdFindingCard *self = g_object_new (FD_TYPE_FINDING_CARD, NULL);
  g_autofree char *fitted = fd_name_in_heading (code, LONGEST_NAME);
  g_autofree char *whole = fd_text_abridge (code->name, LONGEST_TOOLTIP);

  self->function = function;
  take_text (self->name, g_strdup_printf (format, fitted));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), whole);
  return self;
}

static void
show_runs (FdFindingCard *self, const FdVerdict *verdict, const double *values, double change)
{
  fd_run_dots_set_values (self->dots, verdict, values);
  gtk_widget_set_visible (GTK_WIDGET (self->dots), TRUE);
  fd_widget_show_change (self->dots, change);
  fd_widget_show_change (self->name, change);
  fd_widget_show_change (self->figure, change);
}

static char *
describe_evidence (const FdAnalysis *analysis, const FdFinding *finding)
{
  g_autofree char *evidence = fd_finding_format_evidence (finding, analysis->metrics[FD_BEFORE]->unit);
  g_autofree char *scale = g_strdup_printf (_ ("After is divided by %.2f."), analysis->scale);

  return g_strjoin (" ", evidence, fabs (analysis->scale - 1) >= 0.005 ? scale : NULL, NULL);
}

GtkWidget *
fd_finding_card_new (const FdAnalysis *analysis, const FdFinding *finding, gboolean is_suspect)
{
  const char *mark = finding->is_slower ? "▲ %s" : "▼ %s";
  FdFindingCard *self = card_new (finding->function, is_suspect ? _ ("Perhaps %s") : mark,
                                  &analysis->verdict->code[finding->function]);
  g_autofree char *values = fd_finding_format_values (finding, analysis->metrics[FD_BEFORE]->unit);
  g_autofree char *share = fd_finding_format_share (finding);
  g_autofree char *evidence = describe_evidence (analysis, finding);

  self->finding = finding;
  take_text (self->figure, fd_finding_format_growth (finding));
  /* Translators: as in "Total 51 ms → 102 ms, +9.5% of the run". */
  take_text (self->values, g_strdup_printf (finding->kind == FD_SELF ? _ ("Self %s, %s of the run")
                                                                     : _ ("Total %s, %s of the run"),
                                            values, share));
  take_text (self->why, g_strdup_printf (is_suspect ? _ ("Unproven. %s.") : "%s.", finding->why));
  gtk_label_set_text (self->evidence, evidence);
  show_runs (self, analysis->verdict, finding->scaled_runs, is_suspect ? 0 : fd_finding_change (finding));
  return GTK_WIDGET (self);
}

GtkWidget *
fd_finding_card_new_for_whole (const FdAnalysis *analysis)
{
  const FdVerdict *verdict = analysis->verdict;
  const char *const answers[] = { _ ("%s, beyond its noise"), _ ("%s, within its noise"),
                                  _ ("%s, which may be noise") };
  g_autoptr (GArray) totals = fd_verdict_list_used_totals (verdict);
  FdFinding whole = { .values = { verdict->totals[FD_BEFORE], verdict->totals[FD_AFTER] } };
  g_autofree char *values = fd_finding_format_values (&whole, analysis->metrics[FD_BEFORE]->unit);
  FdFindingCard *self = g_object_new (FD_TYPE_FINDING_CARD, "activatable", FALSE, "selectable", FALSE, NULL);

  gtk_label_set_text (self->name, _ ("In all"));
  take_text (self->figure, fd_finding_format_growth (&whole));
  take_text (self->values,
             g_strdup_printf (verdict->is_exact ? "%s" : answers[verdict->whole.answer], values));
  show_runs (self, verdict, &g_array_index (totals, double, 0),
             verdict->whole.answer == FD_CHANGED ? verdict->whole.growth : 0);
  return GTK_WIDGET (self);
}

GtkWidget *
fd_finding_card_new_for_cost (const FdFunctionList *list, guint position)
{
  const FdFunctionRow *row = fd_function_list_get_row (list, position);
  const FdValueColumn own = { FD_QUANTITY_SELF, FD_READING_BEFORE };
  FdFindingCard *self = card_new (row->function, "%s", fd_function_list_get_function (list, position));
  g_autofree char *own_value = fd_value_column_format (own, list->analysis, row->self);
  g_autofree char *total = fd_value_column_format ((FdValueColumn){ FD_QUANTITY_TOTAL, FD_READING_BEFORE },
                                                   list->analysis, row->total);

  take_text (self->figure, fd_value_column_format_ratio (own, list->analysis, row->self));
  take_text (self->values, g_strdup_printf (_ ("Self %s, total %s"), own_value, total));
  return GTK_WIDGET (self);
}

FdId
fd_finding_card_get_function (FdFindingCard *self)
{
  return self->function;
}

const FdFinding *
fd_finding_card_get_finding (FdFindingCard *self)
{
  return self->finding;
}

static void
show_evidence (FdFindingCard *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->evidence),
                          self->finding &&
                              (gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_SELECTED));
}

static void
fd_finding_card_class_init (FdFindingCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (FD_TYPE_RUN_DOTS);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("findings/fd-finding-card.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdFindingCard, name);
  gtk_widget_class_bind_template_child (widget_class, FdFindingCard, figure);
  gtk_widget_class_bind_template_child (widget_class, FdFindingCard, values);
  gtk_widget_class_bind_template_child (widget_class, FdFindingCard, dots);
  gtk_widget_class_bind_template_child (widget_class, FdFindingCard, why);
  gtk_widget_class_bind_template_child (widget_class, FdFindingCard, evidence);
  gtk_widget_class_bind_template_callback (widget_class, show_evidence);
}

static void
fd_finding_card_init (FdFindingCard *self)
{
  self->function = FD_NONE;
  gtk_widget_init_template (GTK_WIDGET (self));
}
