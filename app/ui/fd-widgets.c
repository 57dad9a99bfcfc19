/* Small things that many parts of the window do to their widgets and actions. */

#include "ui/fd-widgets.h"

void
fd_widget_set_class (gpointer widget, const char *name, gboolean has_it)
{
  (has_it ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, name);
}

void
fd_widget_show_change (gpointer widget, double change)
{
  fd_widget_set_class (widget, "slower", change > 0);
  fd_widget_set_class (widget, "faster", change < 0);
}

GtkWidget *
fd_label_new (const char *text, const char *style_class)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "css-classes",
                       (const char *[]){ style_class, NULL }, NULL);
}

void
fd_label_show (gpointer label, const char *text)
{
  gtk_label_set_text (label, text ? text : "");
  gtk_widget_set_visible (label, text && *text);
}

char *
fd_message_capitalize (const char *message)
{
  g_autofree char *text = g_utf8_make_valid (message, -1);
  const char *rest = *text ? g_utf8_next_char (text) : text;
  g_autofree char *capital = g_utf8_strup (text, rest - text);

  return g_strconcat (capital, rest, NULL);
}

void
fd_label_show_message (gpointer label, const char *message)
{
  g_autofree char *sentence = fd_message_capitalize (message ? message : "");

  fd_label_show (label, sentence);
}

const char *
fd_pattern_error_get_cause (const GError *error)
{
  const char *colon = g_strrstr (error->message, ": ");

  return colon ? colon + 2 : error->message;
}

char *
fd_entry_dup_number (GtkEditable *entry)
{
  return g_strstrip (g_strdelimit (g_strdup (gtk_editable_get_text (entry)), ",", '.'));
}

void
fd_widget_show_frame_menu (gpointer widget, double x, double y)
{
  graphene_point_t point = GRAPHENE_POINT_INIT ((float) x, (float) y);

  if (gtk_widget_compute_point (widget, GTK_WIDGET (gtk_widget_get_root (widget)), &point, &point))
    gtk_widget_activate_action (widget, "win.frame-menu", "(dd)", (double) point.x, (double) point.y);
}

static GtkSizeRequestMode
get_height_for_width (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
measure_scrolled (GtkWidget *widget, GtkOrientation orientation, int for_size, int *least, int *natural,
                  int *least_baseline, int *natural_baseline)
{
  GtkWidget *scroller = gtk_widget_get_first_child (widget);
  int needed = 0;

  gtk_widget_measure (scroller, orientation, -1, least, natural, NULL, NULL);
  if (orientation == GTK_ORIENTATION_VERTICAL)
    gtk_widget_measure (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (scroller)), orientation, for_size,
                        NULL, &needed, NULL, NULL);
  *natural = MAX (*least, needed);
}

static void
allocate_scrolled (GtkWidget *widget, int width, int height, int baseline)
{
  gtk_widget_allocate (gtk_widget_get_first_child (widget), width, height, baseline, NULL);
}

void
fd_widget_fit_scrolled_text (gpointer widget)
{
  gtk_widget_set_layout_manager (
      widget, gtk_custom_layout_new (get_height_for_width, measure_scrolled, allocate_scrolled));
}

void
fd_box_clear (GtkBox *box)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (box)));)
    gtk_box_remove (box, child);
}

GSimpleAction *
fd_action_find (gpointer actions, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (actions, name));
}

void
fd_action_enable (gpointer actions, const char *name, gboolean is_enabled)
{
  g_simple_action_set_enabled (fd_action_find (actions, name), is_enabled);
}
