/* The selected function's source, with the cost of each line. */

#include "ui/tables/fd-source-page.h"

#include "analysis/lines/fd-line-shift.h"
#include "base/fd-text.h"
#include "code/fd-code-file.h"
#include "model/fd-short-name.h"
#include "ui/fd-dialogs.h"
#include "ui/fd-settings.h"
#include "ui/tables/fd-editor.h"
#include "ui/tables/fd-source-view.h"

#include <glib/gi18n.h>

#define FOLDERS_KEY "source-folders"
#define MOST_FOLDERS 8
#define LONGEST_NAME 60
#define LONGEST_FILE_NAME 30
#define LONGEST_PATH 500

struct _FdSourcePage {
  FdTablePage parent_instance;

  GtkStack *states;
  GtkLabel *explanation;
  GtkWidget *code;
  GtkLabel *function;
  GtkDropDown *files;
  GtkLabel *path;
  GtkLabel *remarks;
  GtkWidget *locate;
  FdSourceView *view;

  FdView shown_view;
  char *file_name; /* The file that was chosen among those of the selected function, or NULL. */
  gboolean is_filling;
};

typedef struct {
  FdAnalysis *analysis;
  FdId function;
  FdView view;
  char *file_name;
  GStrv folders;
} Request;

typedef struct {
  FdAnnotation *annotation;
  guint line;
} Place;

G_DEFINE_FINAL_TYPE (FdSourcePage, fd_source_page, FD_TYPE_TABLE_PAGE)

static GStrv
dup_folders (void)
{
  g_autoptr (GVariant) folders = g_settings_get_value (fd_settings (), FOLDERS_KEY);

  return g_variant_dup_bytestring_array (folders, NULL);
}

static gpointer
new_request (FdTablePage *page)
{
  const FdGraph *graph = fd_panel_get_graph (page);
  Request request = { fd_analysis_ref (graph->analysis), fd_panel_get_selected_function (page), graph->view,
                      g_strdup (FD_SOURCE_PAGE (page)->file_name), dup_folders () };

  return g_memdup2 (&request, sizeof request);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  fd_analysis_unref (request->analysis);
  g_free (request->file_name);
  g_strfreev (request->folders);
  g_free (request);
}

static void
annotate (FdJob *job)
{
  const Request *request = job->data;

  if (request->function != FD_NONE)
    job->result = fd_annotation_new (request->analysis, request->function, request->view, request->file_name,
                                     (const char *const *) request->folders);
}

static char *
to_csv (gconstpointer annotation, FdRedactor *redactor)
{
  return fd_annotation_to_csv (annotation, redactor);
}

static char *
dup_function_name (const FdAnnotation *annotation)
{
  g_autoptr (GString) name = g_string_new (NULL);

  fd_short_name (fd_function_index_get_name (annotation->analysis->tree->shape->index, annotation->function),
                 FD_NAME_MEMBER, name);
  return fd_text_abridge (name->str, LONGEST_NAME);
}

static void
explain (FdSourcePage *self, const FdAnnotation *annotation)
{
  g_autofree char *name = annotation ? dup_function_name (annotation) : NULL;
  g_autofree char *text = annotation ? g_strdup_printf (_ ("The trace has no lines for %s"), name)
                                     : g_strdup (_ ("Select a frame to see the cost of its lines"));

  gtk_label_set_text (self->explanation, text);
  gtk_stack_set_visible_child (self->states, GTK_WIDGET (self->explanation));
}

static void
show_files (FdSourcePage *self, const FdAnnotation *annotation)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  for (guint i = 0; i < annotation->files->len; i++)
    gtk_string_list_take (names,
                          fd_text_abridge (((FdFileCosts *) g_ptr_array_index (annotation->files, i))->name,
                                           LONGEST_FILE_NAME));

  self->is_filling = TRUE;
  gtk_drop_down_set_model (self->files, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (self->files, annotation->file);
  self->is_filling = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->files), annotation->files->len > 1);
}

static void
content_changed (FdTablePage *page)
{
  FdSourcePage *self = FD_SOURCE_PAGE (page);
  FdAnnotation *annotation = fd_table_page_get_content (self);
  gboolean has_rows = annotation && annotation->rows->len > 0;

  fd_source_view_show (self->view, has_rows ? annotation : NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "source.edit", has_rows && annotation->path);
  if (!has_rows) {
    explain (self, annotation);
    return;
  }

  g_autofree char *name = dup_function_name (annotation);
  g_autofree char *path =
      fd_text_abridge (annotation->path ? annotation->path : annotation->name, LONGEST_PATH);
  g_autofree char *remarks = fd_text_printable (annotation->remarks->str);

  gtk_label_set_text (self->function, name);
  gtk_label_set_text (self->path, path);
  gtk_label_set_text (self->remarks, remarks);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->remarks)), *remarks != '\0');
  gtk_widget_set_visible (self->locate, annotation->texts == NULL);
  show_files (self, annotation);
  gtk_stack_set_visible_child (self->states, self->code);
}

static void
fd_source_page_analysis_changed (FdPanel *panel)
{
  const FdGraph *graph = fd_panel_get_graph (panel);

  gtk_widget_set_visible (GTK_WIDGET (panel), graph && fd_analysis_has_lines (graph->analysis));
}

static void
fd_source_page_view_changed (FdPanel *panel)
{
  FdSourcePage *self = FD_SOURCE_PAGE (panel);
  const FdGraph *graph = fd_panel_get_graph (self);

  if (graph && graph->view != self->shown_view) {
    self->shown_view = graph->view;
    fd_table_page_refresh (self);
  }
}

/* This follows every new analysis too. */
static void
fd_source_page_selection_changed (FdPanel *panel)
{
  FdSourcePage *self = FD_SOURCE_PAGE (panel);
  const FdAnnotation *annotation = fd_table_page_get_content (self);

  if (annotation == NULL || annotation->function != fd_panel_get_selected_function (self))
    g_clear_pointer (&self->file_name, g_free);
  fd_table_page_refresh (self);
}

static void
file_chosen_cb (FdSourcePage *self)
{
  const FdAnnotation *annotation = fd_table_page_get_content (self);
  guint index = gtk_drop_down_get_selected (self->files);

  if (self->is_filling || annotation == NULL || index >= annotation->files->len)
    return;

  g_free (self->file_name);
  self->file_name = g_strdup (((FdFileCosts *) g_ptr_array_index (annotation->files, index))->name);
  fd_table_page_refresh (self);
}

static void
folder_chosen_cb (GtkWidget *self, const char *const *paths)
{
  g_auto (GStrv) earlier = dup_folders ();
  const char *folders[MOST_FOLDERS] = { paths[0] };
  gssize n_folders = 1;

  for (GStrv folder = earlier; *folder && n_folders < MOST_FOLDERS; folder++)
    if (!g_str_equal (*folder, paths[0]))
      folders[n_folders++] = *folder;
  g_settings_set_value (fd_settings (), FOLDERS_KEY, g_variant_new_bytestring_array (folders, n_folders));
  fd_table_page_refresh (self);
}

static void
choose_folder_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  fd_choose (self, FD_CHOOSE_FOLDER, _ ("Choose the Source Folder"), NULL, folder_chosen_cb);
}

static void
forget_folders_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  g_settings_reset (fd_settings (), FOLDERS_KEY);
  fd_table_page_refresh (self);
}

static void
free_place (gpointer place)
{
  fd_annotation_unref (((Place *) place)->annotation);
  g_free (place);
}

/* The page shows the text that was traced, and the editor gets the file as it is now. */
static void
follow_line (FdJob *job)
{
  Place *place = job->data;
  const GPtrArray *traced = place->annotation->texts;
  g_autoptr (GBytes) text = traced ? fd_code_file_read (place->annotation->path, NULL) : NULL;
  g_autoptr (GPtrArray) present = text ? fd_code_split_lines (text) : NULL;
  g_autofree guint *indexes = present ? fd_map_lines (traced, present) : NULL;

  if (indexes && place->line - 1 < traced->len)
    place->line = indexes[place->line - 1] + 1;
}

static void
line_followed_cb (gpointer self, FdJob *job)
{
  const Place *place = job->data;
  g_autoptr (GError) error = NULL;

  if (!fd_open_in_editor (self, place->annotation->path, place->line, &error))
    fd_session_set_error (fd_panel_get_session (self), error);
}

static void
edit_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  static const FdJobKind following = { .work = follow_line,
                                       .done = line_followed_cb,
                                       .free_data = free_place };
  Place place = { fd_annotation_ref (fd_table_page_get_content (self)),
                  fd_source_view_get_line (FD_SOURCE_PAGE (self)->view) };

  fd_job_start (NULL, self, &following, g_memdup2 (&place, sizeof place));
}

static void
fd_source_page_finalize (GObject *object)
{
  g_free (FD_SOURCE_PAGE (object)->file_name);

  G_OBJECT_CLASS (fd_source_page_parent_class)->finalize (object);
}

static void
fd_source_page_class_init (FdSourcePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  FdTablePageClass *page_class = FD_TABLE_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_source_page_finalize;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_source_page_analysis_changed;
  FD_PANEL_CLASS (klass)->view_changed = fd_source_page_view_changed;
  FD_PANEL_CLASS (klass)->selection_changed = fd_source_page_selection_changed;
  page_class->new_request = new_request;
  page_class->free_request = free_request;
  page_class->work = annotate;
  page_class->to_csv = to_csv;
  page_class->unref_content = (GDestroyNotify) fd_annotation_unref;
  page_class->content_changed = content_changed;
  page_class->file_name = "lines.csv";

  g_type_ensure (FD_TYPE_SOURCE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("tables/fd-source-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdSourcePage, states);
  gtk_widget_class_bind_template_child (widget_class, FdSourcePage, explanation);
  gtk_widget_class_bind_template_child (widget_class, FdSourcePage, code);
  gtk_widget_class_bind_template_child (widget_class, FdSourcePage, function);
  gtk_widget_class_bind_template_child (widget_class, FdSourcePage, files);
  gtk_widget_class_bind_template_child (widget_class, FdSourcePage, path);
  gtk_widget_class_bind_template_child (widget_class, FdSourcePage, remarks);
  gtk_widget_class_bind_template_child (widget_class, FdSourcePage, locate);
  gtk_widget_class_bind_template_child (widget_class, FdSourcePage, view);
  gtk_widget_class_bind_template_callback (widget_class, file_chosen_cb);
  gtk_widget_class_install_action (widget_class, "source.edit", NULL, edit_cb);
  gtk_widget_class_install_action (widget_class, "source.choose-folder", NULL, choose_folder_cb);
  gtk_widget_class_install_action (widget_class, "source.forget-folders", NULL, forget_folders_cb);
}

static void
fd_source_page_init (FdSourcePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
