#include "ui/support/fd-ui-test.h"

#include "formats/readers/ctf/fd-ctf-decoder.h"
#include "support/fd-test-leaks.h"
#include "ui/fd-application.h"
#include "ui/fd-settings.h"
#include "ui/session/fd-opening.h"

#include <locale.h>

static void
windows_changed_cb (GListModel *windows)
{
  gboolean has_chooser = FALSE;

  for (guint i = 0; i < g_list_model_get_n_items (windows); i++) {
    g_autoptr (GObject) window = g_list_model_get_item (windows, i);

    has_chooser |= GTK_IS_FILE_CHOOSER (window);
  }
  fd_test_excuse_leaks (has_chooser);
}

static GObject *
construct_chooser (GType type, guint n_properties, GObjectConstructParam *properties)
{
  GObjectClass *parent = g_type_class_peek (g_type_parent (GTK_TYPE_FILE_CHOOSER_DIALOG));

  fd_test_excuse_leaks (TRUE);
  return parent->constructor (type, n_properties, properties);
}

/* The file chooser of GTK 4.8 leaks in many places, and begins before it is listed among the windows. */
static void
excuse_file_choosers (void)
{
  GObjectClass *chooser = g_type_class_ref (GTK_TYPE_FILE_CHOOSER_DIALOG);

  chooser->constructor = construct_chooser;
  g_signal_connect (gtk_window_get_toplevels (), "items-changed", G_CALLBACK (windows_changed_cb), NULL);
}

void
fd_ui_init (int *argc, char ***argv)
{
  g_autofree char *program_folder = g_path_get_dirname (fd_test_program ());
  g_autofree char *schemas = g_build_filename (program_folder, "ui", NULL);

  fd_ctf_decoder_run_if_asked (*argc, *argv);
  g_setenv ("GSETTINGS_SCHEMA_DIR", schemas, TRUE);
  g_test_init (argc, argv, NULL);
  (void) setlocale (LC_ALL, "C.UTF-8");
  g_assert_true (g_application_register (fd_application_new (G_APPLICATION_NON_UNIQUE), NULL, NULL));
  excuse_file_choosers ();
}

static void
reset_settings (void)
{
  g_autoptr (GSettingsSchema) schema = NULL;

  g_object_get (fd_settings (), "settings-schema", &schema, NULL);

  g_auto (GStrv) keys = g_settings_schema_list_keys (schema);
  for (GStrv key = keys; *key; key++)
    g_settings_reset (fd_settings (), *key);
}

FdUi *
fd_ui_start_with_pane (const char *pane)
{
  g_autofree char *library = g_build_filename (g_get_user_data_dir (), g_test_get_path (), NULL);
  g_autofree char *helpers = g_canonicalize_filename ("../record", fd_test_program ());
  FdUi *self = g_new0 (FdUi, 1);

  g_setenv ("FLAMEDIFF_LIBRARY", library, TRUE);
  g_setenv ("FLAMEDIFF_RECORDERDIR", helpers, TRUE);
  reset_settings ();
  if (pane)
    g_settings_set_string (fd_settings (), "lower-pane", pane);
  self->window = GTK_WIDGET (fd_window_new (GTK_APPLICATION (g_application_get_default ())));
  self->session = fd_window_get_session (FD_WINDOW (self->window));
  gtk_window_present (GTK_WINDOW (self->window));
  fd_ui_wait_until (gtk_window_is_active (GTK_WINDOW (self->window)));
  fd_ui_settle (self);
  return self;
}

FdUi *
fd_ui_start (void)
{
  return fd_ui_start_with_pane ("");
}

/* The session must go with its window, or every trace that was ever open would stay in memory. */
void
fd_ui_stop (FdUi *self)
{
  /* The pointer would stay grabbed, and the next test lose its first click. */
  if (fd_ui_find_type (NULL, GTK_TYPE_POPOVER))
    fd_ui_xdotool ("key Escape");
  fd_ui_xdotool ("mousemove 0 0");
  g_object_add_weak_pointer (G_OBJECT (self->session), (gpointer *) &self->session);
  gtk_window_close (GTK_WINDOW (self->window));
  fd_ui_wait_until (self->session == NULL);
  g_free (self);
}

void
fd_ui_open (FdUi *self, const char *before, const char *after)
{
  fd_open_traces (self->session, before, after);
  fd_ui_settle (self);
}

void
fd_ui_open_text (FdUi *self, const char *before, const char *after)
{
  g_autofree char *before_path = fd_test_write ("before", before, -1);
  g_autofree char *after_path = after ? fd_test_write ("after", after, -1) : NULL;

  fd_ui_open (self, before_path, after_path);
  g_assert_no_error (fd_session_get_error (self->session));
}

void
fd_ui_resize (FdUi *self, int width, int height)
{
  gtk_window_set_default_size (GTK_WINDOW (self->window), width, height);
  fd_ui_wait_until (gtk_widget_get_width (self->window) <= width &&
                    gtk_widget_get_width (self->window) > width - 20);
  fd_ui_settle (self);
}

void
fd_ui_spin (gint64 deadline, const char *waiting_for)
{
  if (g_get_monotonic_time () > deadline)
    g_error ("Gave up waiting for %s", waiting_for);
  if (!g_main_context_iteration (NULL, FALSE))
    g_usleep (2 * G_TIME_SPAN_MILLISECOND);
}

void
fd_ui_settle (FdUi *self)
{
  fd_ui_wait_until (!fd_session_is_busy (self->session) && !fd_session_is_searching (self->session));
  gtk_test_widget_wait_for_draw (self->window);
  gtk_test_widget_wait_for_draw (self->window);
}

static void
collect (GtkWidget *top, GPtrArray *widgets)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  for (g_ptr_array_add (pending, top); pending->len > 0;) {
    GtkWidget *widget = g_ptr_array_steal_index (pending, pending->len - 1);

    if (!gtk_widget_get_mapped (widget))
      continue;
    g_ptr_array_add (widgets, widget);
    for (GtkWidget *child = gtk_widget_get_last_child (widget); child;
         child = gtk_widget_get_prev_sibling (child))
      g_ptr_array_add (pending, child);
  }
}

GPtrArray *
fd_ui_list_widgets (GtkWidget *within)
{
  g_autoptr (GList) tops = within ? g_list_append (NULL, within) : gtk_window_list_toplevels ();
  GPtrArray *widgets = g_ptr_array_new ();

  for (GList *top = tops; top; top = top->next)
    collect (top->data, widgets);
  return widgets;
}

static const char *
text_of (GtkWidget *widget)
{
  if (GTK_IS_LABEL (widget))
    return gtk_label_get_text (GTK_LABEL (widget));
  if (GTK_IS_INSCRIPTION (widget))
    return gtk_inscription_get_text (GTK_INSCRIPTION (widget));
  return GTK_IS_TEXT (widget) ? gtk_editable_get_text (GTK_EDITABLE (widget)) : NULL;
}

GtkWidget *
fd_ui_find_type (GtkWidget *within, GType type)
{
  g_autoptr (GPtrArray) widgets = fd_ui_list_widgets (within);

  for (guint i = 0; i < widgets->len; i++)
    if (G_TYPE_CHECK_INSTANCE_TYPE (g_ptr_array_index (widgets, i), type))
      return g_ptr_array_index (widgets, i);
  return NULL;
}

/* One in a menu wins, since it lies on top. */
GtkWidget *
fd_ui_find_text (GtkWidget *within, const char *text)
{
  g_autoptr (GPtrArray) widgets = fd_ui_list_widgets (within);
  GtkWidget *found = NULL;

  for (guint i = 0; i < widgets->len; i++) {
    GtkWidget *widget = g_ptr_array_index (widgets, i);
    gboolean matches = g_strcmp0 (text_of (widget), text) == 0 ||
                       g_strcmp0 (gtk_widget_get_tooltip_text (widget), text) == 0;

    if (matches && gtk_widget_get_width (widget) > 0 && !GTK_IS_ROOT (widget) &&
        (found == NULL || GTK_IS_POPOVER (gtk_widget_get_native (widget))))
      found = widget;
  }
  return found;
}

GtkWidget *
fd_ui_await_text (const char *text)
{
  GtkWidget *widget = NULL;

  for (gint64 deadline = g_get_monotonic_time () + FD_UI_PATIENCE; !(widget = fd_ui_find_text (NULL, text));)
    fd_ui_spin (deadline, text);
  return widget;
}

char *
fd_ui_read (GtkWidget *widget)
{
  g_autoptr (GPtrArray) widgets = fd_ui_list_widgets (widget);
  GString *all = g_string_new (NULL);

  for (guint i = 0; i < widgets->len; i++) {
    const char *text = text_of (g_ptr_array_index (widgets, i));

    if (text && *text)
      g_string_append_printf (all, "%s%s", all->len > 0 ? "|" : "", text);
  }
  return g_string_free (all, FALSE);
}

gboolean
fd_ui_says (GType type, const char *part)
{
  GtkWidget *widget = fd_ui_find_type (NULL, type);
  g_autofree char *text = widget ? fd_ui_read (widget) : NULL;

  return text && strstr (text, part);
}

static void
clipboard_read_cb (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

char *
fd_ui_read_clipboard (FdUi *self)
{
  char *text = NULL;

  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (self->window), NULL, clipboard_read_cb, &text);
  fd_ui_wait_until (text);
  return text;
}
