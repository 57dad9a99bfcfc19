/* Asks which of a folder's traces to open or to save, when they are not the runs of one. */

#include "ui/window/fd-trace-chooser.h"

#include "base/fd-text.h"
#include "formats/folders/fd-folder.h"
#include "ui/fd-panel.h"

#include <glib/gi18n.h>

#define MOST_ROWS 300U

struct _FdTraceChooser {
  AdwWindow parent_instance;

  AdwPreferencesGroup *list;
  GtkButton *accept;
  FdTracesPurpose purpose;
  GPtrArray *chosen; /* Paths, which the check buttons own. */
};

G_DEFINE_FINAL_TYPE (FdTraceChooser, fd_trace_chooser, ADW_TYPE_WINDOW)

static void
toggled_cb (FdTraceChooser *self, GtkCheckButton *check)
{
  char *path = g_object_get_data (G_OBJECT (check), "path");

  if (!g_ptr_array_remove (self->chosen, path))
    g_ptr_array_add (self->chosen, path);
  gtk_widget_set_sensitive (GTK_WIDGET (self->accept), self->chosen->len > 0);
  if (self->purpose == FD_TRACES_TO_OPEN)
    gtk_button_set_label (self->accept, self->chosen->len == 2 ? _ ("C_ompare") : _ ("_Open"));
}

static void
accept_cb (FdTraceChooser *self)
{
  g_signal_emit_by_name (self, "chosen", self->chosen->pdata);
  gtk_window_close (GTK_WINDOW (self));
}

static void
add_row (FdTraceChooser *self, const FdFolderFile *file)
{
  g_autoptr (GDateTime) modified = g_date_time_new_from_unix_local (file->modified / 1000000000);
  g_autofree char *date = modified ? g_date_time_format (modified, "%x %R") : NULL;
  g_autofree char *size = g_format_size (file->size);
  g_autofree char *details = g_strjoin (" · ", file->format_name, size, date, NULL);
  g_autofree char *name = fd_text_printable (file->name);
  GtkWidget *check = gtk_check_button_new ();
  AdwActionRow *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable-widget", check, NULL);

  g_object_set (row, "title", name, "subtitle", details, NULL);
  g_object_set_data_full (G_OBJECT (check), "path", g_strdup (file->path), g_free);
  g_signal_connect_swapped (check, "toggled", G_CALLBACK (toggled_cb), self);
  adw_action_row_add_prefix (row, check);
  adw_preferences_group_add (self->list, GTK_WIDGET (row));
}

FdTraceChooser *
fd_trace_chooser_present (GtkWindow *parent, FdTracesPurpose purpose, const GPtrArray *traces)
{
  FdTraceChooser *self = g_object_new (FD_TYPE_TRACE_CHOOSER, "transient-for", parent, NULL);

  self->purpose = purpose;
  if (purpose == FD_TRACES_TO_SAVE) {
    gtk_button_set_label (self->accept, _ ("_Save"));
    adw_preferences_group_set_description (
        self->list,
        _ ("These are different traces, not runs of one. Each that you choose is saved on its own."));
  }
  for (guint i = 0; i < MIN (traces->len, MOST_ROWS); i++)
    add_row (self, g_ptr_array_index (traces, i));
  gtk_window_present (GTK_WINDOW (self));
  return self;
}

static void
fd_trace_chooser_finalize (GObject *object)
{
  g_ptr_array_unref (FD_TRACE_CHOOSER (object)->chosen);

  G_OBJECT_CLASS (fd_trace_chooser_parent_class)->finalize (object);
}

static void
fd_trace_chooser_class_init (FdTraceChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_trace_chooser_finalize;
  g_signal_new ("chosen", FD_TYPE_TRACE_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_POINTER);

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-trace-chooser.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTraceChooser, list);
  gtk_widget_class_bind_template_child (widget_class, FdTraceChooser, accept);
  gtk_widget_class_bind_template_callback (widget_class, accept_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
fd_trace_chooser_init (FdTraceChooser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->chosen = g_ptr_array_new_null_terminated (2, NULL, TRUE);
}
