/* Finds traces beneath a build folder, newest first, as `flamediff save --src-dir` does, and saves or opens
 * the one that is chosen. */

#include "ui/library/fd-build-search.h"

#include "base/fd-text.h"
#include "formats/folders/fd-benchmark-folder.h"
#include "open/fd-trace-search.h"
#include "ui/fd-dialogs.h"
#include "ui/fd-job.h"
#include "ui/fd-settings.h"
#include "ui/library/fd-entry-words.h"
#include "ui/library/fd-library-changes.h"
#include "ui/session/fd-opening.h"

#include <glib/gi18n.h>

#define MOST_ROWS 100U

struct _FdBuildSearch {
  AdwWindow parent_instance;

  AdwActionRow *folder_row;
  GtkEditable *pattern;
  GtkLabel *status;
  GtkListBox *results;

  FdPanel *panel; /* The dialog is modal, and goes with the panel's window. */
  char *folder;
  GArray *found; /* FdFoundFile */
  FdJob *job;
  gboolean wants_focus; /* The newest file is to get it, so that Enter takes that one. */
};

G_DEFINE_FINAL_TYPE (FdBuildSearch, fd_build_search, ADW_TYPE_WINDOW)

static char *
close_with_path (FdBuildSearch *self, GtkWidget *within_row)
{
  GtkListBoxRow *row = GTK_LIST_BOX_ROW (gtk_widget_get_ancestor (within_row, GTK_TYPE_LIST_BOX_ROW));
  char *path = g_strdup (g_array_index (self->found, FdFoundFile, gtk_list_box_row_get_index (row)).path);

  g_settings_set_string (fd_settings (), "search-pattern", gtk_editable_get_text (self->pattern));
  gtk_window_close (GTK_WINDOW (self));
  return path;
}

static void
save_cb (FdBuildSearch *self, GtkWidget *row)
{
  FdPanel *panel = self->panel;
  g_autofree char *path = close_with_path (self, row);

  fd_save_and_open (panel, path);
}

static void
open_cb (FdBuildSearch *self, GtkWidget *button)
{
  FdPanel *panel = self->panel;
  g_autofree char *path = close_with_path (self, button);

  fd_open_traces (fd_panel_get_session (panel), path, NULL);
}

static void
add_row (FdBuildSearch *self, const FdFoundFile *file)
{
  const char *name = fd_path_tail (file->path);
  const char *beneath = file->path + MIN (strlen (self->folder) + 1, (gsize) (name - file->path));
  g_autofree char *place = g_strndup (beneath, (gsize) MAX (name - beneath - 1, 0));
  g_autofree char *date = fd_format_recent_date (file->date);
  g_autofree char *details = g_strjoin (" · ", date, *place ? place : NULL, NULL);
  g_autofree char *title = fd_text_printable (name);
  g_autofree char *subtitle = fd_text_printable (details);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Just Open"), "valign", GTK_ALIGN_CENTER,
                                    "has-frame", FALSE, "tooltip-text", _ ("Open without saving"), NULL);

  g_object_set (row, "title", title, "subtitle", subtitle, NULL);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (open_cb), self);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
  gtk_list_box_append (self->results, row);
}

static char *
describe_count (guint count, const char *pattern)
{
  if (count == 0 && g_str_equal (pattern, FD_DEFAULT_TRACE_PATTERN))
    return g_strdup_printf (
        _ ("No file beneath this folder has such a name. Microbenchmark writes one if you run Gradle with %s"),
        FD_GRADLE_FLAG);
  if (count == 0)
    return g_strdup (_ ("No file beneath this folder has such a name."));
  if (count > MOST_ROWS)
    return g_strdup_printf (_ ("These are the newest %u of %u. Choose one to save it."), MOST_ROWS, count);
  return g_strdup_printf (ngettext ("Found %u file. Choose it to save it.",
                                    "Found %u files, newest first. Choose one to save it.", count),
                          count);
}

static void
searched_cb (gpointer owner, FdJob *job)
{
  FdBuildSearch *self = owner;
  GArray *found = g_steal_pointer (&job->result);
  g_autofree char *status =
      found ? describe_count (found->len, ((GStrv) job->data)[1]) : fd_text_printable (job->error->message);

  self->found = found;
  gtk_label_set_text (self->status, status);
  for (guint i = 0; found && i < MIN (found->len, MOST_ROWS); i++)
    add_row (self, &g_array_index (found, FdFoundFile, i));
  gtk_widget_set_visible (GTK_WIDGET (self->results), found && found->len > 0);
  gtk_list_box_select_row (self->results, gtk_list_box_get_row_at_index (self->results, 0));
  gtk_window_set_focus_visible (GTK_WINDOW (self), TRUE);
  if (self->wants_focus && !gtk_widget_child_focus (GTK_WIDGET (self->results), GTK_DIR_TAB_FORWARD))
    gtk_widget_grab_focus (GTK_WIDGET (self->pattern));
}

/* The data is the folder and the pattern. */
static void
search_folder (FdJob *job)
{
  GStrv words = job->data;

  job->result =
      fd_search_folder (words[0], words[1], fd_progress_get_cancellable (job->progress), &job->error);
}

static const FdJobKind searching = { .work = search_folder,
                                     .done = searched_cb,
                                     .free_data = (GDestroyNotify) g_strfreev,
                                     .free_result = (GDestroyNotify) g_array_unref };

static void
cancel_search (FdBuildSearch *self)
{
  fd_job_abandon (&self->job);
  g_clear_pointer (&self->found, g_array_unref);
}

static void
search (FdBuildSearch *self, gboolean wants_focus)
{
  const char *pattern = gtk_editable_get_text (self->pattern);
  const char *words[] = { self->folder, *pattern ? pattern : FD_DEFAULT_TRACE_PATTERN, NULL };

  cancel_search (self);
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->results, 0));)
    gtk_list_box_remove (self->results, GTK_WIDGET (row));
  gtk_widget_set_visible (GTK_WIDGET (self->results), FALSE);
  gtk_label_set_text (self->status, _ ("Searching…"));
  self->wants_focus = wants_focus;
  fd_job_start (&self->job, self, &searching, g_strdupv ((GStrv) words));
}

static void
pattern_changed_cb (FdBuildSearch *self)
{
  if (self->folder)
    search (self, FALSE);
}

static void
pattern_activated_cb (FdBuildSearch *self)
{
  self->wants_focus = TRUE;
  gtk_widget_child_focus (GTK_WIDGET (self->results), GTK_DIR_TAB_FORWARD);
}

static void
folder_chosen_cb (GtkWidget *widget, const char *const *paths)
{
  FdBuildSearch *self = FD_BUILD_SEARCH (widget);
  g_autofree char *shown = fd_text_printable (paths[0]);

  g_free (self->folder);
  self->folder = g_strdup (paths[0]);
  g_settings_set_value (fd_settings (), "search-folder", g_variant_new_bytestring (paths[0]));
  adw_action_row_set_subtitle (self->folder_row, shown);
  search (self, TRUE);
}

static void
choose_folder (gpointer parent, FdChosenFunc chosen)
{
  fd_choose (parent, FD_CHOOSE_FOLDER, _ ("Choose a Build Folder"), NULL, chosen);
}

static void
change_folder_cb (FdBuildSearch *self)
{
  choose_folder (self, folder_chosen_cb);
}

static void
present_for_folder (GtkWidget *panel, const char *const *paths)
{
  FdBuildSearch *self =
      g_object_new (FD_TYPE_BUILD_SEARCH, "transient-for", gtk_widget_get_root (panel), NULL);
  g_autofree char *pattern = g_settings_get_string (fd_settings (), "search-pattern");

  self->panel = FD_PANEL (panel);
  gtk_editable_set_text (self->pattern, *pattern ? pattern : FD_DEFAULT_TRACE_PATTERN);
  folder_chosen_cb (GTK_WIDGET (self), paths);
  gtk_window_present (GTK_WINDOW (self));
}

void
fd_build_search_present (gpointer panel)
{
  g_autoptr (GVariant) last = g_settings_get_value (fd_settings (), "search-folder");
  const char *const paths[] = { g_variant_get_bytestring (last), NULL };

  if (g_file_test (paths[0], G_FILE_TEST_IS_DIR))
    present_for_folder (panel, paths);
  else
    choose_folder (panel, present_for_folder);
}

static void
fd_build_search_unrealize (GtkWidget *widget)
{
  cancel_search (FD_BUILD_SEARCH (widget));
  g_clear_pointer (&FD_BUILD_SEARCH (widget)->folder, g_free);

  GTK_WIDGET_CLASS (fd_build_search_parent_class)->unrealize (widget);
}

static void
fd_build_search_class_init (FdBuildSearchClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->unrealize = fd_build_search_unrealize;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("library/fd-build-search.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdBuildSearch, folder_row);
  gtk_widget_class_bind_template_child (widget_class, FdBuildSearch, pattern);
  gtk_widget_class_bind_template_child (widget_class, FdBuildSearch, status);
  gtk_widget_class_bind_template_child (widget_class, FdBuildSearch, results);
  gtk_widget_class_bind_template_callback (widget_class, change_folder_cb);
  gtk_widget_class_bind_template_callback (widget_class, pattern_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, pattern_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, save_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
fd_build_search_init (FdBuildSearch *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
