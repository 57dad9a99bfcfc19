/* The Share menu. It gives its window the actions "export.*". */

#include "ui/export/fd-share-button.h"

#include "export/fd-redactor.h"
#include "export/fd-report.h"
#include "ui/export/fd-exporting.h"
#include "ui/fd-settings.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

struct _FdShareButton {
  FdPanel parent_instance;

  GMenu *usual_kinds;
  GMenu *other_kinds;
  GSimpleActionGroup *actions;
};

G_DEFINE_FINAL_TYPE (FdShareButton, fd_share_button, FD_TYPE_PANEL)

static void
file_cb (GSimpleAction *action, GVariant *extension, gpointer self)
{
  fd_export_to_file (self, fd_export_options_from_settings (), g_variant_get_string (extension, NULL));
}

static void
export_saved (gpointer self, gboolean with_originals)
{
  const FdGraph *graph = fd_panel_get_graph (self);
  FdExportOptions options = fd_export_options_from_settings ();

  options.with_originals = with_originals;
  if (graph)
    fd_export_to_file (self, options,
                       fd_analysis_is_comparison (graph->analysis) ? ".flamediff" : ".flametrace");
}

static void
saved_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  export_saved (self, FALSE);
}

static void
originals_confirmed_cb (FdShareButton *self)
{
  export_saved (self, TRUE);
}

static void
originals_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (self)),
                                              _ ("Export with Original Files?"), fd_describe_originals ());

  adw_message_dialog_add_responses (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Cancel"), "export",
                                    _ ("_Export…"), NULL);
  g_signal_connect_object (dialog, "response::export", G_CALLBACK (originals_confirmed_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
clustered_order_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  FdExportOptions options = fd_export_options_from_settings ();

  options.clusters = TRUE;
  fd_export_to_file (self, options, ".order");
}

static void
copy_image_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  fd_export_to_clipboard (self, fd_export_options_from_settings ());
}

/* The report leaves folders out by itself. */
static char *
make_markdown (gconstpointer analysis, FdRedactor *redactor)
{
  return fd_report_markdown (analysis, NULL);
}

static void
copy_markdown_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  fd_export_text (self,
                  (FdExportText){ fd_analysis_ref (fd_panel_get_graph (self)->analysis),
                                  (GDestroyNotify) fd_analysis_unref, make_markdown,
                                  _ ("Copied as Markdown") },
                  NULL);
}

static const GActionEntry entries[] = {
  { .name = "copy-markdown", .activate = copy_markdown_cb },
  { .name = "file", .activate = file_cb, .parameter_type = "s" },
  { .name = "saved", .activate = saved_cb },
  { .name = "originals", .activate = originals_cb },
  { .name = "clustered-order", .activate = clustered_order_cb },
  { .name = "copy-image", .activate = copy_image_cb },
};

static void
fd_share_button_analysis_changed (FdPanel *panel)
{
  FdShareButton *self = FD_SHARE_BUTTON (panel);
  const FdGraph *graph = fd_panel_get_graph (self);

  gtk_widget_set_visible (GTK_WIDGET (self), graph != NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    fd_action_enable (self->actions, entries[i].name, graph != NULL);

  fd_action_enable (self->actions, "copy-markdown", graph && graph->analysis->verdict);
  fd_list_export_kinds (self->usual_kinds, self->other_kinds, "export.file", graph, FD_SUBJECT_FLAME_GRAPH);
  if (graph && !fd_analysis_is_comparison (graph->analysis))
    g_menu_append (self->other_kinds, _ ("Linker Order by Hottest Calls…"), "export.clustered-order");
}

static void
fd_share_button_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_share_button_parent_class)->root (widget);

  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (widget)), "export",
                                  G_ACTION_GROUP (FD_SHARE_BUTTON (widget)->actions));
}

static void
fd_share_button_finalize (GObject *object)
{
  g_object_unref (FD_SHARE_BUTTON (object)->actions);

  G_OBJECT_CLASS (fd_share_button_parent_class)->finalize (object);
}

static void
fd_share_button_class_init (FdShareButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_share_button_finalize;
  widget_class->root = fd_share_button_root;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_share_button_analysis_changed;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("export/fd-share-button.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdShareButton, usual_kinds);
  gtk_widget_class_bind_template_child (widget_class, FdShareButton, other_kinds);
}

static void
fd_share_button_init (FdShareButton *self)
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
