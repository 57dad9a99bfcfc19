/* A searchable list of the library's traces and of recent files. It emits "picked" with the paths of one. */

#include "ui/library/fd-trace-picker.h"

#include "base/fd-text.h"
#include "ui/fd-job.h"
#include "ui/fd-settings.h"
#include "ui/fd-widgets.h"
#include "ui/library/fd-entry-words.h"
#include "ui/session/fd-opening.h"

#include <glib/gi18n.h>

#define MOST_RECENT 20

/* Of each kind. Searching finds the others. */
#define MOST_ROWS 30

struct _FdTracePicker {
  GtkBox parent_instance;

  GtkEditable *entry;
  GtkListBox *list;

  GPtrArray *entries; /* FdLibraryEntry, or NULL. */
  FdJob *job;
};

G_DEFINE_FINAL_TYPE (FdTracePicker, fd_trace_picker, GTK_TYPE_BOX)

static void
note_recent (const GPtrArray *paths)
{
  g_autoptr (GVariant) earlier = g_settings_get_value (fd_settings (), "recent-files");
  g_autoptr (GVariant) latest =
      g_variant_ref_sink (g_variant_new_bytestring_array ((const char *const *) paths->pdata, paths->len));
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aaay"));

  g_variant_builder_add_value (&all, latest);
  for (gsize i = 0; i < MIN (g_variant_n_children (earlier), MOST_RECENT - 1); i++) {
    g_autoptr (GVariant) files = g_variant_get_child_value (earlier, i);

    if (!g_variant_equal (files, latest))
      g_variant_builder_add_value (&all, files);
  }
  g_settings_set_value (fd_settings (), "recent-files", g_variant_builder_end (&all));
}

/* A file that holds both sides cannot stand for one. */
void
fd_note_recent_files (FdSession *session)
{
  g_autoptr (FdRequest) request = fd_request_new_for_session (session);
  g_autofree char *folder = fd_library_get_folder ();
  g_autofree char *library = g_strconcat (folder, "/", NULL);

  if (request == NULL || (fd_session_get_trace (session, FD_AFTER) && request->paths[FD_AFTER]->len == 0))
    return;
  for (FdSide side = 0; side < FD_N_SIDES && request->paths[side]->len > 0; side++)
    if (!g_str_has_prefix (request->paths[side]->pdata[0], library))
      note_recent (request->paths[side]);
}

/* Takes `paths`. Only the first row of a kind has its heading. */
static void
add_row (FdTracePicker *self, const char *heading, const char *title, const char *summary, GStrv paths)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkListBoxRow *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  GtkWidget *labels[] = { fd_label_new (title, "body"), fd_label_new (summary, "caption") };

  gtk_widget_add_css_class (labels[1], "dim-label");
  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++) {
    g_object_set (labels[i], "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, NULL);
    gtk_box_append (GTK_BOX (box), labels[i]);
  }
  g_object_set_data_full (G_OBJECT (row), "paths", paths, (GDestroyNotify) g_strfreev);
  g_object_set_data (G_OBJECT (row), "heading", (gpointer) heading);
  gtk_list_box_append (self->list, GTK_WIDGET (row));
}

static void
place_heading (GtkListBoxRow *row, GtkListBoxRow *before, gpointer unused)
{
  const char *heading = g_object_get_data (G_OBJECT (row), "heading");

  gtk_list_box_row_set_header (row, heading ? fd_label_new (heading, "kind") : NULL);
}

static void
add_saved (FdTracePicker *self, const char *filter)
{
  for (guint i = 0, n_rows = 0; self->entries && i < self->entries->len && n_rows < MOST_ROWS; i++) {
    const FdLibraryEntry *entry = g_ptr_array_index (self->entries, i);

    if (entry->problem == NULL && fd_entry_matches (entry, filter)) {
      g_autofree char *title = fd_entry_format_title (entry);
      g_autofree char *summary = fd_entry_format_summary (entry);

      add_row (self, n_rows++ == 0 ? _ ("Library") : NULL, title, summary,
               g_strdupv ((char *[]){ entry->path, NULL }));
    }
  }
}

static void
add_recent (FdTracePicker *self, const char *filter)
{
  g_autoptr (GVariant) recent = g_settings_get_value (fd_settings (), "recent-files");

  for (gsize i = 0, n_rows = 0; i < g_variant_n_children (recent); i++) {
    g_auto (GStrv) paths = NULL;

    g_variant_get_child (recent, i, "^aay", &paths);
    if (paths[0] == NULL)
      continue;

    guint n_more = g_strv_length (paths) - 1;
    g_autofree char *path = fd_text_printable (paths[0]);
    g_autofree char *folder = g_path_get_dirname (path);
    g_autofree char *title = n_more > 0
                                 ? g_strdup_printf (ngettext ("%s and %u more", "%s and %u more", n_more),
                                                    fd_path_tail (path), n_more)
                                 : g_strdup (fd_path_tail (path));
    if (fd_text_has_words (path, filter))
      add_row (self, n_rows++ == 0 ? _ ("Recent Files") : NULL, title, folder, g_steal_pointer (&paths));
  }
}

static void
refill (FdTracePicker *self)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->list, 0));)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  add_saved (self, gtk_editable_get_text (self->entry));
  add_recent (self, gtk_editable_get_text (self->entry));
}

static void
pick_cb (FdTracePicker *self, GtkListBoxRow *row)
{
  g_auto (GStrv) paths = row ? g_strdupv (g_object_get_data (G_OBJECT (row), "paths")) : NULL;

  if (paths)
    g_signal_emit_by_name (self, "picked", paths);
}

static void
pick_first_cb (FdTracePicker *self)
{
  pick_cb (self, gtk_list_box_get_row_at_index (self->list, 0));
}

static gboolean
key_pressed_cb (FdTracePicker *self, guint key)
{
  GtkListBoxRow *first = gtk_list_box_get_row_at_index (self->list, 0);

  return key == GDK_KEY_Down && first && gtk_widget_grab_focus (GTK_WIDGET (first));
}

static void
stop_cb (GtkWidget *self)
{
  gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_native (self)));
}

static void
list_traces (FdJob *job)
{
  job->result = fd_library_list (FD_STORED_TRACE, NULL);
}

static void
listed_cb (gpointer owner, FdJob *job)
{
  FdTracePicker *self = owner;

  g_clear_pointer (&self->entries, g_ptr_array_unref);
  self->entries = g_steal_pointer (&job->result);
  refill (self);
}

static void
fd_trace_picker_map (GtkWidget *widget)
{
  static const FdJobKind listing = { .work = list_traces,
                                     .done = listed_cb,
                                     .free_result = (GDestroyNotify) g_ptr_array_unref };
  FdTracePicker *self = FD_TRACE_PICKER (widget);

  GTK_WIDGET_CLASS (fd_trace_picker_parent_class)->map (widget);

  gtk_editable_set_text (self->entry, "");
  fd_job_start (&self->job, self, &listing, NULL);
}

static void
fd_trace_picker_finalize (GObject *object)
{
  g_clear_pointer (&FD_TRACE_PICKER (object)->entries, g_ptr_array_unref);

  G_OBJECT_CLASS (fd_trace_picker_parent_class)->finalize (object);
}

static void
fd_trace_picker_class_init (FdTracePickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_trace_picker_finalize;
  widget_class->map = fd_trace_picker_map;
  g_signal_new ("picked", FD_TYPE_TRACE_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_POINTER);

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("library/fd-trace-picker.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTracePicker, entry);
  gtk_widget_class_bind_template_child (widget_class, FdTracePicker, list);
  gtk_widget_class_bind_template_callback (widget_class, refill);
  gtk_widget_class_bind_template_callback (widget_class, pick_cb);
  gtk_widget_class_bind_template_callback (widget_class, pick_first_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_cb);
}

static void
fd_trace_picker_init (FdTracePicker *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_box_set_header_func (self->list, place_heading, NULL, NULL);
}
