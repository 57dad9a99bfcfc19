/* The lower pane's list of what changed. */

#include "ui/findings/fd-findings-page.h"

#include "ui/fd-widgets.h"
#include "ui/findings/fd-finding-row.h"
#include "ui/findings/fd-verdict-options.h"
#include "verdict/fd-verdict-words.h"

struct _FdFindingsPage {
  FdPanel parent_instance;

  gboolean is_following; /* The widgets are being set from the session, and not by the user. */

  GtkListBox *list;
  GtkLabel *advice;
  GtkLabel *remarks;
};

G_DEFINE_FINAL_TYPE (FdFindingsPage, fd_findings_page, FD_TYPE_PANEL)

static FdFindingRow *
get_row (FdFindingsPage *self, int index)
{
  return FD_FINDING_ROW (gtk_list_box_get_row_at_index (self->list, index));
}

static void
arrange_rows (FdFindingsPage *self)
{
  for (int i = 0; get_row (self, i); i++)
    fd_finding_row_arrange (get_row (self, i), fd_panel_is_narrow (self));
}

static void
clear_rows (FdFindingsPage *self)
{
  while (get_row (self, 0))
    gtk_list_box_remove (self->list, GTK_WIDGET (get_row (self, 0)));
}

static void
add_rows (FdFindingsPage *self, FdAnalysis *analysis)
{
  const GArray *findings = analysis->verdict->findings;
  const GArray *suspects = analysis->verdict->suspects;

  gtk_list_box_append (self->list, fd_finding_row_new_headings (analysis));
  for (guint i = 0; i < findings->len; i++)
    gtk_list_box_append (self->list,
                         fd_finding_row_new (analysis, &g_array_index (findings, FdFinding, i), FALSE));
  for (guint i = 0; i < suspects->len; i++)
    gtk_list_box_append (self->list,
                         fd_finding_row_new (analysis, &g_array_index (suspects, FdFinding, i), TRUE));
  if (!analysis->by_share)
    gtk_list_box_append (self->list, fd_finding_row_new_totals (analysis));
}

static void
show_remarks (FdFindingsPage *self, const FdVerdict *verdict)
{
  g_autoptr (GPtrArray) remarks = fd_verdict_list_remarks (verdict);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < remarks->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? " " : "", (char *) g_ptr_array_index (remarks, i));
  fd_label_show (self->remarks, text->str);
  fd_label_show (self->advice, fd_verdict_get_advice (verdict));
}

static void
fd_findings_page_selection_changed (FdPanel *panel)
{
  FdFindingsPage *self = FD_FINDINGS_PAGE (panel);
  FdId function = fd_panel_get_selected_function (self);
  FdFindingRow *chosen = NULL;

  for (int i = 0; get_row (self, i); i++) {
    const FdFinding *finding = fd_finding_row_get_finding (get_row (self, i));

    if (finding && finding->function == function)
      chosen = get_row (self, i);
  }
  self->is_following = TRUE;
  gtk_list_box_select_row (self->list, GTK_LIST_BOX_ROW (chosen));
  self->is_following = FALSE;
  arrange_rows (self);
}

static void
fd_findings_page_analysis_changed (FdPanel *panel)
{
  FdFindingsPage *self = FD_FINDINGS_PAGE (panel);
  FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));
  gboolean has_verdict = analysis && analysis->verdict;

  gtk_widget_set_visible (GTK_WIDGET (self), has_verdict);
  self->is_following = TRUE;
  clear_rows (self);
  if (has_verdict && gtk_widget_get_mapped (GTK_WIDGET (self))) {
    add_rows (self, analysis);
    show_remarks (self, analysis->verdict);
  }
  self->is_following = FALSE;
}

static void
row_chosen_cb (FdFindingsPage *self, FdFindingRow *row)
{
  const FdFinding *finding = row && !self->is_following ? fd_finding_row_get_finding (row) : NULL;
  FdSession *session = fd_panel_get_session (self);
  const FdAnalysis *analysis = fd_session_get_analysis (session);

  if (finding)
    fd_session_reveal (session, fd_locate_finding (analysis->tree, analysis->verdict, finding));
}

static void
fd_findings_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_findings_page_parent_class)->map (widget);

  fd_findings_page_analysis_changed (FD_PANEL (widget));
  fd_findings_page_selection_changed (FD_PANEL (widget));
}

/* The first row holds the headings. */
static gboolean
fd_findings_page_grab_focus (GtkWidget *widget)
{
  GtkListBox *list = FD_FINDINGS_PAGE (widget)->list;
  GtkListBoxRow *row = gtk_list_box_get_selected_row (list);

  if (row == NULL)
    row = gtk_list_box_get_row_at_index (list, 1);
  return row && gtk_widget_grab_focus (GTK_WIDGET (row));
}

static void
fd_findings_page_class_init (FdFindingsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = fd_findings_page_map;
  widget_class->grab_focus = fd_findings_page_grab_focus;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_findings_page_analysis_changed;
  FD_PANEL_CLASS (klass)->selection_changed = fd_findings_page_selection_changed;

  g_type_ensure (FD_TYPE_VERDICT_OPTIONS);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("findings/fd-findings-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdFindingsPage, list);
  gtk_widget_class_bind_template_child (widget_class, FdFindingsPage, advice);
  gtk_widget_class_bind_template_child (widget_class, FdFindingsPage, remarks);
  gtk_widget_class_bind_template_callback (widget_class, row_chosen_cb);
}

static void
fd_findings_page_init (FdFindingsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self, "notify::narrow", G_CALLBACK (arrange_rows), NULL);
}
