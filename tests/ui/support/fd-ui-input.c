#include "ui/support/fd-ui-test.h"

#include "support/fd-test-leaks.h"

#include "ui/graph/fd-canvas.h"
#include "ui/graph/fd-facts-card.h"

#include <gdk/x11/gdkx.h>

/* The server has queued the events by the time that xdotool ends, and GTK holds motion back for a frame. */
static void
receive_events (void)
{
  gint64 end = g_get_monotonic_time () + 60 * G_TIME_SPAN_MILLISECOND;

  gdk_display_sync (gdk_display_get_default ());
  fd_ui_wait_until (g_get_monotonic_time () > end && !g_main_context_pending (NULL));
}

/* The window holds still during a click. After a layout, GTK asks the server which buttons are down, and it
 * gives up a click whose release the server knows of but GTK has not read. xdotool releases at once, just
 * when the layout that follows the press is due. */
void
fd_ui_run (const char *const *argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GSubprocess) process =
      g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_STDOUT_SILENCE | FD_TEST_WITHOUT_FORK, &error);

  g_assert_no_error (error);
  if (g_strv_contains (argv, "click"))
    g_assert_true (g_subprocess_wait (process, NULL, NULL));
  fd_ui_wait_until (g_subprocess_get_identifier (process) == NULL);
  g_assert_true (g_subprocess_get_successful (process));
  receive_events ();
}

void
fd_ui_xdotool (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *commands = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *line = g_strconcat ("xdotool ", commands, NULL);
  g_auto (GStrv) argv = g_strsplit (line, " ", -1);
  fd_ui_run ((const char *const *) argv);
}

void
fd_ui_type (const char *text)
{
  fd_ui_run ((const char *const[]){ "xdotool", "type", "--delay", "4", "--", text, NULL });
}

static void
point_at_pixel (GtkWidget *widget, graphene_point_t point)
{
  GtkNative *native = gtk_widget_get_native (widget);
  int scale = gtk_widget_get_scale_factor (widget);
  double left = 0;
  double top = 0;

  g_assert_true (gtk_widget_compute_point (widget, GTK_WIDGET (native), &point, &point));
  gtk_native_get_surface_transform (native, &left, &top);
  fd_ui_xdotool ("mousemove --window %lu %.0f %.0f",
                 gdk_x11_surface_get_xid (gtk_native_get_surface (native)), scale * (left + (double) point.x),
                 scale * (top + (double) point.y));
}

void
fd_ui_point_at (GtkWidget *widget, double x, double y)
{
  g_assert_nonnull (widget);
  gtk_test_widget_wait_for_draw (widget);
  point_at_pixel (widget, GRAPHENE_POINT_INIT ((float) (x * gtk_widget_get_width (widget)),
                                               (float) (y * gtk_widget_get_height (widget))));
}

void
fd_ui_click (GtkWidget *widget)
{
  fd_ui_point_at (widget, 0.5, 0.5);
  fd_ui_xdotool ("click 1");
}

void
fd_ui_click_text (const char *text)
{
  fd_ui_click (fd_ui_await_text (text));
}

void
fd_ui_pick (const char *mnemonic, const char *choice)
{
  fd_ui_xdotool ("key alt+%s", mnemonic);
  fd_ui_click_text (choice);
  fd_ui_wait_until (fd_ui_find_type (NULL, GTK_TYPE_POPOVER) == NULL);
}

GtkWidget *
fd_ui_await_dialog (GType type)
{
  GtkWidget *dialog = NULL;

  fd_ui_wait_until ((dialog = fd_ui_find_type (NULL, type)) && gtk_window_is_active (GTK_WINDOW (dialog)));
  return dialog;
}

/* GTK shows a tooltip once the pointer rests after a motion, and a jump onto the last tooltip makes none. */
GtkWidget *
fd_ui_await_tooltip (const char *name)
{
  gint64 deadline = g_get_monotonic_time () + FD_UI_PATIENCE;

  for (gint64 next_nudge = 0;; fd_ui_spin (deadline, "a tooltip")) {
    if (g_get_monotonic_time () > next_nudge) {
      fd_ui_xdotool ("mousemove_relative 1 0 mousemove_relative -- -1 0");
      next_nudge = g_get_monotonic_time () + 2 * G_TIME_SPAN_SECOND;
    }

    GtkWidget *card = fd_ui_find_type (NULL, FD_TYPE_FACTS_CARD);
    if (card && fd_ui_find_text (card, name))
      return card;
  }
}

void
fd_ui_point_at_node (FdUi *self, FdId node)
{
  GtkWidget *canvas = fd_ui_find_type (self->window, FD_TYPE_CANVAS);
  graphene_rect_t area;
  graphene_point_t middle;

  g_assert_true (fd_canvas_locate (FD_CANVAS (canvas), node, &area));
  graphene_rect_get_center (&area, &middle);
  point_at_pixel (canvas, middle);
}

void
fd_ui_point_at_frame (FdUi *self, const char *path)
{
  fd_ui_settle (self);
  fd_ui_point_at_node (self, fd_test_node (fd_session_get_analysis (self->session), path));
}

static gboolean
wiggle_until_accepted (GtkRoot *window)
{
  g_autoptr (GPtrArray) widgets = fd_ui_list_widgets (GTK_WIDGET (window));

  for (guint i = 0; i < widgets->len; i++)
    if (gtk_widget_get_state_flags (g_ptr_array_index (widgets, i)) & GTK_STATE_FLAG_DROP_ACTIVE)
      return TRUE;
  fd_ui_xdotool ("mousemove_relative 0 1 sleep 0.1 mousemove_relative -- 0 -1");
  return FALSE;
}

static char *
await_window (const char *pattern)
{
  g_autofree char *script = g_test_build_filename (G_TEST_DIST, "ui", "await-window", NULL);
  char *id = NULL;
  int status = 0;

  g_assert_true (g_spawn_sync (NULL, (char *[]){ script, (char *) pattern, NULL }, NULL, G_SPAWN_DEFAULT,
                               NULL, NULL, &id, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  return g_strchomp (id);
}

/* A drop may bring up a dialog. */
static gboolean
has_active_window (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *window = windows; window; window = window->next)
    if (gtk_window_is_active (window->data))
      return TRUE;
  return FALSE;
}

/* A drag needs pauses, for the two processes to talk to each other. */
void
fd_ui_drop (GtkWidget *widget, double x, const char *const *paths)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *program = g_test_build_filename (G_TEST_BUILT, "ui", "drag-source", NULL);

  g_strv_builder_add (builder, program);
  g_strv_builder_addv (builder, (const char **) paths);

  g_auto (GStrv) argv = g_strv_builder_end (builder);
  g_autoptr (GSubprocess) source =
      g_subprocess_newv ((const char *const *) argv, G_SUBPROCESS_FLAGS_NONE, NULL);
  g_autofree char *window = await_window ("^DragSource$");

  fd_ui_xdotool ("windowmove --sync %s 1700 860 sleep 0.5 mousemove --window %s 100 100", window, window);
  fd_ui_xdotool ("sleep 0.3 mousedown 1 sleep 0.3 mousemove_relative -- -20 0 sleep 0.3 "
                 "mousemove_relative -- -20 0 sleep 0.3");

  /* GTK 4.8 leaks the stream through which it reads what is dropped. */
  fd_test_excuse_leaks (TRUE);
  fd_ui_point_at (widget, x, 0.5);
  if (g_strcmp0 (g_getenv ("DRAG_OFFER"), "move") == 0)
    fd_ui_xdotool ("sleep 0.3 mousemove_relative 0 1 sleep 0.3");
  else
    fd_ui_wait_until (wiggle_until_accepted (gtk_widget_get_root (widget)));
  fd_ui_xdotool ("mousemove_relative 0 1 sleep 0.3 mouseup 1");
  fd_ui_wait_until (g_subprocess_get_identifier (source) == NULL);
  g_assert_true (g_subprocess_wait_check (source, NULL, NULL));
  fd_test_excuse_leaks (FALSE);
  fd_ui_wait_until (has_active_window ());
}

void
fd_ui_choose_file (const char *path)
{
  GtkWidget *dialog = NULL;

  fd_ui_wait_until ((dialog = fd_ui_find_type (NULL, GTK_TYPE_FILE_CHOOSER_DIALOG)) &&
                    gtk_window_is_active (GTK_WINDOW (dialog)));
  fd_ui_xdotool ("sleep 0.3 key ctrl+l");

  /* GTK completes what is typed, and newer versions leave pieces of their guesses behind. */
  gtk_editable_set_text (GTK_EDITABLE (gtk_window_get_focus (GTK_WINDOW (dialog))), path);
  fd_ui_xdotool ("sleep 0.5 key Return");
  fd_ui_wait_until (fd_ui_find_type (NULL, GTK_TYPE_FILE_CHOOSER_DIALOG) == NULL);
}
