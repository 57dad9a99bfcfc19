/* The Record dialog's choices, which make a plan. */

#include "ui/record/fd-record-form.h"

#include "base/fd-error.h"
#include "history/fd-bisect.h"
#include "record/fd-command-line.h"
#include "ui/fd-dialogs.h"
#include "ui/fd-panel.h"
#include "ui/fd-widgets.h"
#include "ui/record/fd-compare-row.h"

#include <glib/gi18n.h>

enum {
  UNTIL_CERTAIN,
  FIXED_RUNS,
};

struct _FdRecordForm {
  AdwBin parent_instance;

  GtkLabel *problem;
  GtkEditable *command;
  GtkEditable *folder;
  FdCompareRow *compare;
  GtkEditable *other_command;
  GtkEditable *since, *until, *build;
  AdwComboRow *profiler;
  AdwComboRow *unwinding;
  GtkWidget *together_row;
  GtkSwitch *together;
  AdwComboRow *length;
  GtkWidget *runs_row, *budget_row;
  GtkSpinButton *runs, *budget;
  GtkWidget *naming;
  GtkEditable *name;
  GtkCheckButton *replace;
  GtkEditable *benchmark;

  gboolean is_for_bisect;
  const FdProfiler *suited; /* To the command as it was last typed. */
};

G_DEFINE_FINAL_TYPE (FdRecordForm, fd_record_form, ADW_TYPE_BIN)

static const FdProfiler *
get_profiler (FdRecordForm *self)
{
  return fd_profilers[adw_combo_row_get_selected (self->profiler)];
}

static void
select_profiler (FdRecordForm *self, const FdProfiler *profiler)
{
  for (guint i = 0; fd_profilers[i]; i++)
    if (fd_profilers[i] == profiler)
      adw_combo_row_set_selected (self->profiler, i);
}

static void
choose_profiler_for (FdRecordForm *self, const FdProvenance *provenance, const char *format)
{
  FdUnwinding unwinding = FD_UNWIND_AUTO;

  if (fd_unwinding_parse (provenance->unwinding, &unwinding))
    adw_combo_row_set_selected (self->unwinding, unwinding);
  select_profiler (self, fd_profiler_for_trace (provenance, format));
}

/* The user's own choice stands until the command is in another language. */
static void
command_changed_cb (FdRecordForm *self)
{
  g_auto (GStrv) words = fd_command_line_split (gtk_editable_get_text (self->command), NULL);
  const FdProfiler *suited = fd_profiler_for_commands ((GStrv[]){ words, NULL }, NULL);

  if (words == NULL || suited == self->suited)
    return;
  self->suited = suited;
  if (fd_compare_row_get_baseline (self->compare) == NULL)
    select_profiler (self, suited);
}

/* Only a comparison has a verdict to be certain of, and exact counts are certain at once. */
static void
show_rows_that_apply (FdRecordForm *self)
{
  FdProfilerMeasure measure = get_profiler (self)->measure;
  gboolean builds = self->is_for_bisect || fd_compare_row_wants_commit (self->compare);
  gboolean has_two = builds || fd_compare_row_wants_command (self->compare);
  gboolean may_go_on =
      (has_two || fd_compare_row_get_baseline (self->compare)) && measure != FD_PROFILES_COUNTS;
  gboolean goes_on = may_go_on && adw_combo_row_get_selected (self->length) == UNTIL_CERTAIN;

  gtk_widget_set_visible (GTK_WIDGET (self->other_command), has_two && !builds);
  gtk_widget_set_visible (GTK_WIDGET (self->compare), !self->is_for_bisect);
  gtk_widget_set_visible (GTK_WIDGET (self->since), builds);
  gtk_widget_set_visible (GTK_WIDGET (self->until), self->is_for_bisect);
  gtk_widget_set_visible (GTK_WIDGET (self->build), builds);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->build), get_profiler (self)->needs_no_build
                                                                        ? _ ("Build Command (Optional)")
                                                                        : _ ("Build Command, as in make"));
  gtk_widget_set_visible (self->naming, !self->is_for_bisect);
  gtk_widget_set_visible (GTK_WIDGET (self->benchmark), !has_two);
  gtk_widget_set_visible (self->together_row, has_two && measure == FD_PROFILES_CPU_TIME);
  gtk_widget_set_visible (GTK_WIDGET (self->unwinding), get_profiler (self)->unwinds);
  gtk_widget_set_visible (GTK_WIDGET (self->length), may_go_on && !self->is_for_bisect);
  gtk_widget_set_visible (self->budget_row, goes_on);
  gtk_widget_set_visible (self->runs_row, !goes_on);
}

static void
profiler_changed_cb (FdRecordForm *self)
{
  const FdProfiler *profiler = get_profiler (self);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->profiler), _ (profiler->summary));
  gtk_spin_button_set_value (self->runs, fd_profiler_count_least_runs (profiler));
  show_rows_that_apply (self);
}

static void
compare_changed_cb (FdRecordForm *self)
{
  const FdLibraryEntry *baseline = fd_compare_row_get_baseline (self->compare);

  show_rows_that_apply (self);
  if (baseline)
    choose_profiler_for (self, &baseline->provenance, baseline->format);
}

static void
set_text (GtkEditable *field, const char *bytes)
{
  g_autofree char *text = g_utf8_make_valid (bytes, -1);

  gtk_editable_set_text (field, text);
}

static void
folder_chosen_cb (GtkWidget *self, const char *const *paths)
{
  set_text (FD_RECORD_FORM (self)->folder, paths[0]);
}

static void
choose_folder_cb (FdRecordForm *self)
{
  fd_choose (self, FD_CHOOSE_FOLDER, _ ("Folder to Run In"), NULL, folder_chosen_cb);
}

static void
suggest_command (FdRecordForm *self, const FdProvenance *provenance, const char *format)
{
  g_autofree char *command = fd_command_line_join ((const char *const *) provenance->command);

  set_text (self->command, command);
  if (provenance->folder)
    set_text (self->folder, provenance->folder);
  choose_profiler_for (self, provenance, format);
}

void
fd_record_form_suggest_bisect (FdRecordForm *self, const FdLibraryEntry *point, const char *older,
                               const char *newer)
{
  if (point->provenance.command)
    suggest_command (self, &point->provenance, point->format);
  set_text (self->since, older);
  set_text (self->until, newer);
  if (!self->is_for_bisect) {
    gtk_spin_button_set_value (self->budget, (double) FD_BISECT_BUDGET / G_TIME_SPAN_SECOND);
    adw_action_row_set_subtitle (ADW_ACTION_ROW (self->budget_row), _ ("For each commit that is tried"));
  }
  self->is_for_bisect = TRUE;
  show_rows_that_apply (self);
}

void
fd_record_form_suggest (FdRecordForm *self, const FdTrace *trace)
{
  if (trace->provenance.command == NULL || *gtk_editable_get_text (self->command) != '\0')
    return;

  suggest_command (self, &trace->provenance, fd_trace_get_run (trace, 0)->format);
  gtk_spin_button_set_value (self->runs, trace->runs->len);
  if (trace->saved_path && fd_library_holds (FD_STORED_TRACE, trace->saved_path))
    fd_record_form_offer_baseline (self, trace->saved_path);
}

static gboolean
parse_command (GtkEditable *field, GStrv *words, GError **error)
{
  *words = fd_command_line_split (gtk_editable_get_text (field), error);
  if (*words == NULL)
    gtk_widget_grab_focus (GTK_WIDGET (field));
  return *words != NULL;
}

/* The trace that is compared with has to outlast the recording. */
static FdSaveFlags
choose_if_taken (FdRecordForm *self, const char *name, const FdLibraryEntry *baseline)
{
  gboolean is_baseline = baseline && g_str_equal (baseline->name, name);

  return gtk_check_button_get_active (self->replace) && !is_baseline ? FD_SAVE_REPLACE : FD_SAVE_NUMBER;
}

static gboolean
fill_plan (FdRecordForm *self, FdRecordPlan *plan, GError **error)
{
  const char *name = gtk_editable_get_text (self->name);
  const FdLibraryEntry *baseline = fd_compare_row_get_baseline (self->compare);

  gtk_spin_button_update (self->runs);
  gtk_spin_button_update (self->budget);
  g_free (plan->folders[FD_BEFORE]);
  plan->folders[FD_BEFORE] = fd_command_line_resolve_path (gtk_editable_get_text (self->folder));
  plan->profiler = get_profiler (self);
  plan->unwinding = adw_combo_row_get_selected (self->unwinding);
  plan->together = gtk_widget_get_visible (self->together_row) && gtk_switch_get_active (self->together);
  if (gtk_widget_get_visible (self->runs_row))
    plan->n_runs = (guint) gtk_spin_button_get_value_as_int (self->runs);
  else
    plan->budget = gtk_spin_button_get_value_as_int (self->budget) * G_TIME_SPAN_SECOND;
  plan->name = *name ? g_strdup (name) : NULL;
  plan->if_taken = choose_if_taken (self, name, baseline);

  return parse_command (self->command, &plan->commands[FD_BEFORE], error) &&
         (!fd_compare_row_wants_command (self->compare) ||
          parse_command (self->other_command, &plan->commands[FD_AFTER], error)) &&
         (baseline == NULL ||
          fd_profiler_check_comparable (plan->profiler, &baseline->provenance, baseline->format, error));
}

/* A field that is hidden or empty gives NULL. One that is shown must be filled in, if there is a `complaint`.
 */
static gboolean
read_field (GtkEditable *field, char **text, const char *complaint, GError **error)
{
  g_autofree char *typed = g_strstrip (g_strdup (gtk_editable_get_text (field)));

  if (!gtk_widget_get_visible (GTK_WIDGET (field)))
    return TRUE;
  *text = *typed ? g_steal_pointer (&typed) : NULL;
  if (*text || complaint == NULL)
    return TRUE;
  gtk_widget_grab_focus (GTK_WIDGET (field));
  return fd_fail (error, FD_ERROR_USAGE, "%s", complaint);
}

static gboolean
fill_commits (FdRecordForm *self, const FdProfiler *profiler, FdCommitPlan *commits, GError **error)
{
  const char *lacks_build = profiler->needs_no_build ? NULL : _ ("no build command has been typed");

  return read_field (self->since, &commits->since, _ ("no commit has been typed"), error) &&
         read_field (self->until, &commits->until, _ ("no commit has been typed"), error) &&
         read_field (self->build, &commits->build, lacks_build, error) &&
         read_field (self->benchmark, &commits->benchmark, NULL, error) &&
         (commits->benchmark == NULL || fd_library_check_name (commits->benchmark, error));
}

/* A program that has yet to be built cannot be checked. */
FdRecordPlan *
fd_record_form_make_plan (FdRecordForm *self, FdCommitPlan *commits)
{
  g_autoptr (FdRecordPlan) plan = fd_record_plan_new ();
  g_autoptr (GError) error = NULL;
  gboolean is_sound = fill_plan (self, plan, &error) &&
                      fill_commits (self, plan->profiler, commits, &error) &&
                      (commits->since || fd_record_plan_check (plan, &error));
  g_autofree char *problem = is_sound ? NULL : g_strdup_printf (_ ("Cannot record: %s"), error->message);

  fd_label_show (self->problem, problem);
  return is_sound ? g_steal_pointer (&plan) : NULL;
}

const char *
fd_record_form_get_baseline (FdRecordForm *self)
{
  const FdLibraryEntry *baseline = fd_compare_row_get_baseline (self->compare);

  return baseline ? baseline->path : NULL;
}

gboolean
fd_record_form_offer_baseline (FdRecordForm *self, const char *path)
{
  return fd_compare_row_offer (self->compare, path);
}

static gboolean
fd_record_form_grab_focus (GtkWidget *widget)
{
  FdRecordForm *self = FD_RECORD_FORM (widget);
  gboolean lacks_only_build = self->is_for_bisect && *gtk_editable_get_text (self->command);

  return gtk_widget_grab_focus (GTK_WIDGET (lacks_only_build ? self->build : self->command));
}

static void
fd_record_form_class_init (FdRecordFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = fd_record_form_grab_focus;

  g_type_ensure (FD_TYPE_COMPARE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("record/fd-record-form.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, problem);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, command);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, folder);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, compare);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, other_command);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, since);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, until);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, build);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, naming);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, benchmark);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, profiler);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, unwinding);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, runs);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, runs_row);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, budget);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, budget_row);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, length);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, together);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, together_row);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, name);
  gtk_widget_class_bind_template_child (widget_class, FdRecordForm, replace);
  gtk_widget_class_bind_template_callback (widget_class, choose_folder_cb);
  gtk_widget_class_bind_template_callback (widget_class, compare_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, profiler_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_rows_that_apply);
}

static void
fd_record_form_init (FdRecordForm *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  g_autofree char *folder = g_get_current_dir ();

  gtk_widget_init_template (GTK_WIDGET (self));
  set_text (self->folder, folder);
  gtk_spin_button_set_range (self->runs, 1, FD_MAX_RUNS);
  gtk_spin_button_set_value (self->budget, (double) FD_USUAL_BUDGET / G_TIME_SPAN_SECOND);
  for (const FdProfiler *const *profiler = fd_profilers; *profiler; profiler++)
    gtk_string_list_append (names, _ ((*profiler)->name));
  adw_combo_row_set_model (self->profiler, G_LIST_MODEL (names));
  profiler_changed_cb (self);
  self->suited = get_profiler (self);
  g_signal_connect_swapped (self->command, "changed", G_CALLBACK (command_changed_cb), self);
}
