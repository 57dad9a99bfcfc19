/* The inspector's cards: what changed in a comparison, or what costs the most in a single trace. */

#include "ui/findings/fd-finding-list.h"

#include "ui/fd-job.h"
#include "ui/fd-widgets.h"
#include "ui/findings/fd-finding-card.h"
#include "ui/findings/fd-verdict-options.h"
#include "verdict/fd-verdict-words.h"

#include <glib/gi18n.h>

#define N_COSTLIEST 5U

struct _FdFindingList {
  FdPanel parent_instance;

  GtkLabel *title;
  GtkWidget *holder;
  GtkLabel *advice;
  GtkListBox *list;
  GtkLabel *remarks;
  GtkWidget *options;

  FdJob *job;
  gboolean is_following; /* The widgets are being set from the session, and not by the user. */
};

G_DEFINE_FINAL_TYPE (FdFindingList, fd_finding_list, FD_TYPE_PANEL)

static FdFindingCard *
get_card (FdFindingList *self, int index)
{
  return FD_FINDING_CARD (gtk_list_box_get_row_at_index (self->list, index));
}

static void
fd_finding_list_selection_changed (FdPanel *panel)
{
  FdFindingList *self = FD_FINDING_LIST (panel);
  FdId function = fd_panel_get_selected_function (self);
  FdFindingCard *chosen = NULL;

  for (int i = 0; function != FD_NONE && get_card (self, i); i++)
    if (fd_finding_card_get_function (get_card (self, i)) == function)
      chosen = get_card (self, i);
  self->is_following = TRUE;
  gtk_list_box_select_row (self->list, GTK_LIST_BOX_ROW (chosen));
  self->is_following = FALSE;
}

static void
add_findings (FdFindingList *self, const FdAnalysis *analysis)
{
  const FdVerdict *verdict = analysis->verdict;
  g_autoptr (GPtrArray) remarks = fd_verdict_list_remarks (verdict);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < verdict->findings->len; i++)
    gtk_list_box_append (
        self->list, fd_finding_card_new (analysis, &g_array_index (verdict->findings, FdFinding, i), FALSE));
  for (guint i = 0; i < verdict->suspects->len; i++)
    gtk_list_box_append (
        self->list, fd_finding_card_new (analysis, &g_array_index (verdict->suspects, FdFinding, i), TRUE));
  if (!analysis->by_share)
    gtk_list_box_append (self->list, fd_finding_card_new_for_whole (analysis));
  for (guint i = 0; i < remarks->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? " " : "", (char *) g_ptr_array_index (remarks, i));
  fd_label_show (self->remarks, text->str);

  /* What would help comes first only where there is nothing to show. */
  gtk_widget_insert_after (GTK_WIDGET (self->advice), gtk_widget_get_parent (GTK_WIDGET (self->list)),
                           verdict->findings->len > 0 ? GTK_WIDGET (self->list) : NULL);
}

static void
list_costliest (FdJob *job)
{
  job->result = fd_function_list_new (job->data, NULL, fd_function_sorting_default (job->data), NULL, NULL);
}

static void
listed_cb (gpointer self, FdJob *job)
{
  const FdFunctionList *list = job->result;

  for (guint i = 0; list && i < MIN (list->order->len, N_COSTLIEST); i++)
    if (fd_function_list_get_row (list, i)->self[FD_BEFORE] > 0)
      gtk_list_box_append (FD_FINDING_LIST (self)->list, fd_finding_card_new_for_cost (list, i));
  fd_finding_list_selection_changed (self);
}

/* The cards are made only while they are in sight. */
static void
fd_finding_list_analysis_changed (FdPanel *panel)
{
  static const FdJobKind listing = { .work = list_costliest,
                                     .done = listed_cb,
                                     .free_data = (GDestroyNotify) fd_analysis_unref,
                                     .free_result = (GDestroyNotify) fd_function_list_unref };
  FdFindingList *self = FD_FINDING_LIST (panel);
  FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));

  fd_job_abandon (&self->job);
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->list)))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-graph", NULL);
  self->is_following = TRUE;
  while (get_card (self, 0))
    gtk_list_box_remove (self->list, GTK_WIDGET (get_card (self, 0)));
  self->is_following = FALSE;
  if (analysis == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  gtk_label_set_text (self->title, analysis->verdict ? _ ("What Changed") : _ ("Most Self Cost"));
  gtk_widget_set_visible (self->options, analysis->verdict != NULL);
  fd_label_show (self->advice, analysis->verdict ? fd_verdict_get_advice (analysis->verdict) : NULL);
  fd_label_show (self->remarks, NULL);
  if (analysis->verdict)
    add_findings (self, analysis);
  else
    fd_job_start (&self->job, self, &listing, fd_analysis_ref (analysis));
}

static void
card_chosen_cb (FdFindingList *self, FdFindingCard *card)
{
  if (card == NULL || self->is_following || fd_finding_card_get_function (card) == FD_NONE)
    return;

  FdSession *session = fd_panel_get_session (self);
  const FdAnalysis *analysis = fd_session_get_analysis (session);
  if (fd_finding_card_get_finding (card))
    fd_session_reveal (
        session, fd_locate_finding (analysis->tree, analysis->verdict, fd_finding_card_get_finding (card)));
  else
    fd_session_reveal_function (session, fd_finding_card_get_function (card));
}

static gboolean
show_menu (FdFindingList *self, gpointer card, gpointer widget, double x, double y)
{
  if (card == NULL || fd_finding_card_get_function (card) == FD_NONE)
    return FALSE;
  card_chosen_cb (self, card);
  fd_widget_show_frame_menu (widget, x, y);
  return TRUE;
}

static void
pressed_cb (FdFindingList *self, int n_presses, double x, double y)
{
  show_menu (self, gtk_list_box_get_row_at_y (self->list, (int) y), self->list, x, y);
}

static gboolean
menu_key_cb (GtkWidget *widget, GVariant *unused, gpointer data)
{
  GtkWidget *card = gtk_widget_get_focus_child (GTK_WIDGET (FD_FINDING_LIST (widget)->list));

  return card && show_menu (FD_FINDING_LIST (widget), card, card, 0, gtk_widget_get_height (card));
}

static void
fd_finding_list_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_finding_list_parent_class)->map (widget);

  fd_finding_list_analysis_changed (FD_PANEL (widget));
  fd_finding_list_selection_changed (FD_PANEL (widget));
}

static gboolean
fd_finding_list_grab_focus (GtkWidget *widget)
{
  GtkListBox *list = FD_FINDING_LIST (widget)->list;
  GtkListBoxRow *row = gtk_list_box_get_selected_row (list);

  if (row == NULL)
    row = gtk_list_box_get_row_at_index (list, 0);
  return row && gtk_widget_grab_focus (GTK_WIDGET (row));
}

static void
fd_finding_list_class_init (FdFindingListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = fd_finding_list_map;
  widget_class->grab_focus = fd_finding_list_grab_focus;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_finding_list_analysis_changed;
  FD_PANEL_CLASS (klass)->selection_changed = fd_finding_list_selection_changed;

  g_type_ensure (FD_TYPE_VERDICT_OPTIONS);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("findings/fd-finding-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdFindingList, title);
  gtk_widget_class_bind_template_child (widget_class, FdFindingList, holder);
  gtk_widget_class_bind_template_child (widget_class, FdFindingList, advice);
  gtk_widget_class_bind_template_child (widget_class, FdFindingList, list);
  gtk_widget_class_bind_template_child (widget_class, FdFindingList, remarks);
  gtk_widget_class_bind_template_child (widget_class, FdFindingList, options);
  gtk_widget_class_bind_template_callback (widget_class, card_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, pressed_cb);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, menu_key_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, menu_key_cb, NULL);
}

static void
fd_finding_list_init (FdFindingList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fd_widget_fit_scrolled_text (self->holder);
}
