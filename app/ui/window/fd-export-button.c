#include "ui/window/fd-export-button.h"

#include "export/fd-export.h"
#include "ui/fd-dialogs.h"
#include "ui/fd-settings.h"

#include <glib/gi18n.h>

struct _FdExportButton {
  FdPanel parent_instance;

  GMenu *kinds;
  GSimpleActionGroup *actions;
};

G_DEFINE_FINAL_TYPE (FdExportButton, fd_export_button, FD_TYPE_PANEL)

/* What a worker thread needs, so that the user can go on meanwhile. */
typedef struct {
  FdGraph *graph;
  FdExportOptions options;
  char *path; /* NULL for the clipboard. */
} Export;

static void
export_free (gpointer data)
{
  Export *export = data;

  fd_graph_free (export->graph);
  g_free (export->path);
  g_free (export);
}

static GdkTexture *
paint_texture (const Export *export)
{
  cairo_surface_t *image = fd_page_to_image (export->graph, &export->options.page);
  int height = cairo_image_surface_get_height (image);
  gsize stride = (gsize) cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) pixels =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (image), stride * (gsize) height,
                                  (GDestroyNotify) cairo_surface_destroy, image);

  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT, pixels,
                                 stride);
}

static void
export_in_thread (GTask *task, gpointer self, gpointer data, GCancellable *cancellable)
{
  const Export *export = data;
  GError *error = NULL;

  if (export->path == NULL)
    g_task_return_pointer (task, paint_texture (export), g_object_unref);
  else if (fd_export (export->graph, &export->options, export->path, &error))
    g_task_return_pointer (task, NULL, NULL);
  else
    g_task_return_error (task, error);
}

static void
exported_cb (GObject *self, GAsyncResult *result, gpointer data)
{
  const Export *export = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkTexture) texture = g_task_propagate_pointer (G_TASK (result), &error);

  g_application_release (g_application_get_default ());
  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;

  if (error) {
    fd_session_set_error (fd_panel_get_session (self), error);
  } else if (texture) {
    gdk_clipboard_set_texture (gtk_widget_get_clipboard (GTK_WIDGET (self)), texture);
    fd_toast (self, _ ("Image copied"));
  } else {
    fd_toast (self, _ ("Exported “%s”"), fd_path_tail (export->path));
  }
}

static void
start_export (FdExportButton *self, const char *path)
{
  Export *export = g_new0 (Export, 1);
  g_autoptr (GTask) task = g_task_new (self, NULL, exported_cb, export);

  export->graph = fd_graph_copy (fd_panel_get_graph (self));
  export->path = g_strdup (path);
  export->options = FD_EXPORT_DEFAULTS;
  export->options.page.dark = g_settings_get_boolean (fd_settings (), "export-dark");
  export->options.page.density = g_settings_get_boolean (fd_settings (), "export-dense") ? 2 : 1;
  if (!g_settings_get_boolean (fd_settings (), "export-zoomed"))
    export->graph->zoom = FD_ZOOM_TO (FD_ROOT);

  /* Closing the last window must not cut the file short. */
  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, export, export_free);
  g_task_run_in_thread (task, export_in_thread);
}

static void
chosen_cb (GtkWidget *self, const char *const *paths)
{
  if (fd_panel_get_graph (self))
    start_export (FD_EXPORT_BUTTON (self), paths[0]);
}

static void
file_cb (GSimpleAction *action, GVariant *extension, gpointer self)
{
  const FdAnalysis *analysis = fd_panel_get_graph (self)->analysis;
  const char *stem =
      fd_analysis_is_comparison (analysis) ? _ ("comparison") : analysis->traces[FD_BEFORE]->name;
  g_autofree char *name = g_strconcat (stem, g_variant_get_string (extension, NULL), NULL);

  fd_choose (self, FD_CHOOSE_NEW_FILE, _ ("Export"), name, chosen_cb);
}

static void
copy_image_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  start_export (self, NULL);
}

static const GActionEntry entries[] = {
  { .name = "file", .activate = file_cb, .parameter_type = "s" },
  { .name = "copy-image", .activate = copy_image_cb },
};

static void
fd_export_button_analysis_changed (FdPanel *panel)
{
  FdExportButton *self = FD_EXPORT_BUTTON (panel);
  const FdGraph *graph = fd_panel_get_graph (self);

  gtk_widget_set_visible (GTK_WIDGET (self), graph != NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), entries[i].name)),
        graph != NULL);

  g_menu_remove_all (self->kinds);
  for (const FdExportKind *kind = fd_export_kinds; graph && kind->extension; kind++) {
    g_autofree char *label = g_strconcat (_ (kind->name), "…", NULL);
    g_autofree char *action = g_strconcat ("export.file::", kind->extension, NULL);

    if (kind->takes_comparisons || !fd_analysis_is_comparison (graph->analysis))
      g_menu_append (self->kinds, label, action);
  }
}

static void
fd_export_button_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_export_button_parent_class)->root (widget);

  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (widget)), "export",
                                  G_ACTION_GROUP (FD_EXPORT_BUTTON (widget)->actions));
}

static void
fd_export_button_finalize (GObject *object)
{
  g_object_unref (FD_EXPORT_BUTTON (object)->actions);

  G_OBJECT_CLASS (fd_export_button_parent_class)->finalize (object);
}

static void
fd_export_button_class_init (FdExportButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_export_button_finalize;
  widget_class->root = fd_export_button_root;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_export_button_analysis_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-export-button.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdExportButton, kinds);
}

static void
fd_export_button_init (FdExportButton *self)
{
  static const char *const settings[] = { "export-zoomed", "export-dense", "export-dark" };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++) {
    g_autoptr (GAction) action = g_settings_create_action (fd_settings (), settings[i]);

    g_action_map_add_action (G_ACTION_MAP (self->actions), action);
  }
}
