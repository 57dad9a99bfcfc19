/* What the user can tell the verdict: the least change to name, the runs to use, and the matches to undo. */

#include "ui/findings/fd-verdict-options.h"

#include "analysis/matching/fd-matching.h"
#include "base/fd-text.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

#define MOST_ROWS 100
#define LONGEST_MATCH 300

struct _FdVerdictOptions {
  FdPanel parent_instance;

  gboolean is_following; /* The widgets are being set from the session, and not by the user. */

  GtkCheckButton *match;
  GtkSpinButton *least_change;
  GtkWidget *runs;
  GtkBox *columns;
  GtkBox *checks[FD_N_SIDES];
  GtkMenuButton *matches_button;
  GtkBox *matches;
  GtkWidget *restore;
};

G_DEFINE_FINAL_TYPE (FdVerdictOptions, fd_verdict_options, FD_TYPE_PANEL)

static void
run_toggled_cb (FdVerdictOptions *self)
{
  const char *const flags[] = { "before-skip-run", "after-skip-run" };
  FdSession *session = fd_panel_get_session (self);
  g_autoptr (FdQuery) query = self->is_following ? NULL : fd_query_copy (fd_session_get_query (session));

  for (FdSide side = 0; query && side < FD_N_SIDES; side++) {
    GtkWidget *check = gtk_widget_get_first_child (GTK_WIDGET (self->checks[side]));

    fd_query_set (query, flags[side], "off", NULL);
    for (guint number = 1; check; check = gtk_widget_get_next_sibling (check), number++) {
      g_autofree char *text = g_strdup_printf ("%u", number);

      if (!gtk_check_button_get_active (GTK_CHECK_BUTTON (check)))
        fd_query_set (query, flags[side], text, NULL);
    }
  }
  if (query)
    fd_session_set_query (session, query, FD_CHANGE_STEP);
}

/* The buttons stay from one verdict to the next, since one of them may have the focus. */
static GtkWidget *
get_next_check (FdVerdictOptions *self, GtkBox *box, GtkWidget *previous)
{
  GtkWidget *check =
      previous ? gtk_widget_get_next_sibling (previous) : gtk_widget_get_first_child (GTK_WIDGET (box));

  if (check == NULL) {
    check = gtk_check_button_new ();
    g_signal_connect_swapped (check, "toggled", G_CALLBACK (run_toggled_cb), self);
    gtk_box_append (box, check);
  }
  return check;
}

static void
show_runs (FdVerdictOptions *self, const FdVerdict *verdict, FdSide side)
{
  GtkWidget *check = NULL;

  for (guint r = 0; r < verdict->runs->len; r++) {
    const FdVerdictRun *run = &g_array_index (verdict->runs, FdVerdictRun, r);

    if (run->side != side || run->number > MOST_ROWS)
      continue;

    g_autofree char *total = fd_format_value (run->total, verdict->units[side]);
    g_autofree char *label =
        g_strdup_printf (run->use == FD_RUN_ODD ? _ ("%u: %s, odd") : "%u: %s", run->number, total);
    check = get_next_check (self, self->checks[side], check);
    g_object_set (check, "label", label, "active", run->use != FD_RUN_SKIPPED, "inconsistent",
                  run->use == FD_RUN_ODD, "sensitive", run->use != FD_RUN_USED || verdict->n_used[side] > 1,
                  "tooltip-text",
                  run->use == FD_RUN_ODD ? _ ("It is far from the other runs, and is left out") : NULL, NULL);
  }
  while (check && gtk_widget_get_next_sibling (check))
    gtk_box_remove (self->checks[side], gtk_widget_get_next_sibling (check));
}

static void
unmatch_cb (GtkWidget *widget, const char *action, GVariant *name)
{
  gtk_menu_button_popdown (FD_VERDICT_OPTIONS (widget)->matches_button);
  fd_session_set_flag (fd_panel_get_session (widget), "unmatch", g_variant_get_string (name, NULL));
}

static GtkWidget *
new_match_row (const FdMatch *match)
{
  g_autofree char *description = fd_match_describe (match);
  g_autofree char *abridged = fd_text_abridge (description, LONGEST_MATCH);
  g_autofree char *markup =
      g_markup_printf_escaped ("<b>%s</b>  %s", fd_match_kind_title (match->kind), abridged);
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (FD_RESOURCE ("findings/fd-match-row.ui"));

  gtk_label_set_markup (GTK_LABEL (gtk_builder_get_object (builder, "label")), markup);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (gtk_builder_get_object (builder, "undo")), "s",
                                    fd_match_get_name (match));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (gtk_builder_get_object (builder, "undo")),
                                  "verdict.unmatch");
  return g_object_ref (GTK_WIDGET (gtk_builder_get_object (builder, "row")));
}

/* There can be many, so they are listed only when they are looked at. */
static void
matches_shown_cb (FdVerdictOptions *self)
{
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));
  const GArray *matches = analysis->tree->shape->matches;

  fd_box_clear (self->matches);
  for (guint i = 0; i < MIN (matches->len, MOST_ROWS); i++) {
    g_autoptr (GtkWidget) row = new_match_row (&g_array_index (matches, FdMatch, i));

    gtk_box_append (self->matches, row);
  }
  gtk_widget_set_visible (self->restore, analysis->query->unmatched->len > 0);
}

static void
fd_verdict_options_analysis_changed (FdPanel *panel)
{
  FdVerdictOptions *self = FD_VERDICT_OPTIONS (panel);
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));

  if (analysis == NULL || analysis->verdict == NULL)
    return;

  guint n_matches = analysis->tree->shape->matches->len;
  g_autofree char *count =
      g_strdup_printf (ngettext ("%u name matched", "%u names matched", n_matches), n_matches);

  self->is_following = TRUE;
  gtk_check_button_set_active (self->match, !analysis->query->exact_names);
  gtk_spin_button_set_value (self->least_change, 100 * analysis->verdict->least_change);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    show_runs (self, analysis->verdict, side);
  gtk_widget_set_visible (self->runs, analysis->verdict->runs->len > FD_N_SIDES);
  gtk_menu_button_set_label (self->matches_button, count);
  gtk_widget_set_visible (GTK_WIDGET (self->matches_button), n_matches + analysis->query->unmatched->len > 0);
  self->is_following = FALSE;
}

/* The button says what is on, and the flag what is off. */
static void
switch_toggled_cb (FdVerdictOptions *self, GtkCheckButton *button)
{
  if (!self->is_following)
    fd_session_set_flag (fd_panel_get_session (self), "exact-names",
                         gtk_check_button_get_active (button) ? "off" : NULL);
}

static void
least_change_changed_cb (FdVerdictOptions *self)
{
  char percent[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (percent, sizeof percent, "%g", gtk_spin_button_get_value (self->least_change));
  if (!self->is_following)
    fd_session_set_flag (fd_panel_get_session (self), "min-change", percent);
}

static void
fd_verdict_options_class_init (FdVerdictOptionsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  FD_PANEL_CLASS (klass)->analysis_changed = fd_verdict_options_analysis_changed;

  gtk_widget_class_install_action (widget_class, "verdict.unmatch", "s", unmatch_cb);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("findings/fd-verdict-options.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdVerdictOptions, match);
  gtk_widget_class_bind_template_child (widget_class, FdVerdictOptions, least_change);
  gtk_widget_class_bind_template_child (widget_class, FdVerdictOptions, runs);
  gtk_widget_class_bind_template_child (widget_class, FdVerdictOptions, columns);
  gtk_widget_class_bind_template_child (widget_class, FdVerdictOptions, matches_button);
  gtk_widget_class_bind_template_child (widget_class, FdVerdictOptions, matches);
  gtk_widget_class_bind_template_child (widget_class, FdVerdictOptions, restore);
  gtk_widget_class_bind_template_callback (widget_class, switch_toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, least_change_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, matches_shown_cb);
}

static void
fd_verdict_options_init (FdVerdictOptions *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    GtkWidget *column = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

    self->checks[side] = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
    gtk_box_append (GTK_BOX (column),
                    fd_label_new (side == FD_BEFORE ? _ ("Runs of Before") : _ ("Runs of After"), "heading"));
    gtk_box_append (GTK_BOX (column), GTK_WIDGET (self->checks[side]));
    gtk_box_append (self->columns, column);
  }
}
