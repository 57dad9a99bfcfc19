#pragma once

#include <gtk/gtk.h>

void fd_widget_set_class (gpointer widget, const char *name, gboolean has_it);

/* Gives it the style class "slower" or "faster" by the sign of `change`, or neither. */
void fd_widget_show_change (gpointer widget, double change);

/* Its text starts at the margin. */
GtkWidget *fd_label_new (const char *text, const char *style_class);

/* Hides the label if `text` is NULL or empty. */
void fd_label_show (gpointer label, const char *text);

/* An error's message is written to follow other words, so it lacks the capital to stand alone. */
char *fd_message_capitalize (const char *message);
void fd_label_show_message (gpointer label, const char *message);

/* GLib's message for a bad regular expression, without the pattern, which its entry shows already. */
const char *fd_pattern_error_get_cause (const GError *error);

/* What was typed, with a decimal comma as the point that flags take. */
char *fd_entry_dup_number (GtkEditable *entry);

/* Has the window show the selected frame's menu at a point of the widget. */
void fd_widget_show_frame_menu (gpointer widget, double x, double y);

/* Has a widget whose only child is a scrolled window ask for the height that all of the content needs at its
 * width. A scrolled window's own wish ignores that text wraps. */
void fd_widget_fit_scrolled_text (gpointer widget);

void fd_box_clear (GtkBox *box);

/* `actions` is a GActionMap. The result is borrowed, or NULL. */
GSimpleAction *fd_action_find (gpointer actions, const char *name);
void fd_action_enable (gpointer actions, const char *name, gboolean is_enabled);
