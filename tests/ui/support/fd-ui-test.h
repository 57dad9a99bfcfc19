#pragma once

#include "support/fd-test-run.h"
#include "ui/window/fd-window.h"

/* A build server can be very slow; at a desk, a test that fails should say so soon. */
#define FD_UI_PATIENCE ((g_getenv ("CI") ? 60 : 10) * G_TIME_SPAN_SECOND)

/* Drives the real window with the display's own pointer and keyboard, through xdotool, and reads the result
 * from its widgets. Run a test program under tests/ui/with-display. */
typedef struct {
  GtkWidget *window;
  FdSession *session;
} FdUi;

void fd_ui_init (int *argc, char ***argv);

/* An empty window, with an empty library and the lower pane folded away. The second takes the page that an
 * earlier window left open, or NULL for a first start. */
FdUi *fd_ui_start (void);
FdUi *fd_ui_start_with_pane (const char *pane);
void fd_ui_stop (FdUi *self);

/* Opens files and waits until they are drawn. `after` may be NULL. The second takes the files' text. */
void fd_ui_open (FdUi *self, const char *before, const char *after);
void fd_ui_open_text (FdUi *self, const char *before, const char *after);
void fd_ui_resize (FdUi *self, int width, int height);

/* Waits until the session has no work left and the window has been drawn. */
void fd_ui_settle (FdUi *self);

/* Runs the main loop for a moment. Fails the test once `deadline` is past. */
void fd_ui_spin (gint64 deadline, const char *waiting_for);

#define fd_ui_wait_until(condition)                                                                          \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    gint64 deadline = g_get_monotonic_time () + FD_UI_PATIENCE;                                              \
                                                                                                             \
    while (!(condition))                                                                                     \
      fd_ui_spin (deadline, G_STRLOC ": " #condition);                                                       \
  }                                                                                                          \
  G_STMT_END

/* Widgets that are on screen, in any window, menu or tooltip. `within` may be NULL. */

GPtrArray *fd_ui_list_widgets (GtkWidget *within);
GtkWidget *fd_ui_find_type (GtkWidget *within, GType type);

/* A label, entry or tooltip with just this text; or NULL. The second waits for one. */
GtkWidget *fd_ui_find_text (GtkWidget *within, const char *text);
GtkWidget *fd_ui_await_text (const char *text);

/* Whether there is a widget of that type on screen, and `part` is in its text. */
gboolean fd_ui_says (GType type, const char *part);

/* All the text in a widget, with "|" between labels. */
char *fd_ui_read (GtkWidget *widget);

char *fd_ui_read_clipboard (FdUi *self);

/* Input: fd-ui-input.c. Each returns once the window has seen it. */

void fd_ui_run (const char *const *argv);
void fd_ui_xdotool (const char *format, ...) G_GNUC_PRINTF (1, 2);
void fd_ui_type (const char *text);

/* Moves the pointer to a place in the widget, in fractions of its size. */
void fd_ui_point_at (GtkWidget *widget, double x, double y);
void fd_ui_click (GtkWidget *widget);
void fd_ui_click_text (const char *text);

/* Opens a row's list by its mnemonic, and clicks a choice. */
void fd_ui_pick (const char *mnemonic, const char *choice);

/* Waits until it gets the keys. */
GtkWidget *fd_ui_await_dialog (GType type);

/* The card that tells of the function under the pointer. */
GtkWidget *fd_ui_await_tooltip (const char *name);

/* `path` is as in "main;parse". */
void fd_ui_point_at_frame (FdUi *self, const char *path);
void fd_ui_point_at_node (FdUi *self, FdId node);

/* Drags files from another process and drops them at that fraction of the widget's width. */
void fd_ui_drop (GtkWidget *widget, double x, const char *const *paths);

/* Answers the file chooser that is open or about to be. */
void fd_ui_choose_file (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdUi, fd_ui_stop)
