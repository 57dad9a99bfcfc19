/* Source text, with columns of costs beside it and its costly lines tinted. */

#include "ui/tables/fd-source-view.h"

#include "ui/fd-theme.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>
#include <math.h>

#define MOST_COLUMNS 4
#define N_TINTS 8
#define STRONGEST_TINT 0.4

/* Of a trace's costly lines; red and blue mean a change. */
#define HEAT_COLOR 0xf2b418

#define VALUE_CHARACTERS 10
#define PADDING 6

struct _FdSourceView {
  FdPanel parent_instance;

  GtkBox *titles;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkSourceGutterRenderer *gutter;

  FdValueColumn columns[MOST_COLUMNS];
  guint n_columns;
  int number_characters; /* The width of the line numbers. */
  FdAnnotation *annotation;
  gboolean wants_scroll;
  guint scroll_idle;
};

G_DEFINE_FINAL_TYPE (FdSourceView, fd_source_view, FD_TYPE_PANEL)

/* One side has self and total. Two have both totals, if there is room, and the changes in total and self. */
static void
choose_columns (FdSourceView *self)
{
  FdReading reading = self->annotation->reading;

  self->n_columns = 0;
  if (reading != FD_READING_CHANGE) {
    self->columns[self->n_columns++] = (FdValueColumn){ FD_QUANTITY_SELF, reading };
  } else if (!fd_panel_is_narrow (self)) {
    self->columns[self->n_columns++] = (FdValueColumn){ FD_QUANTITY_TOTAL, FD_READING_BEFORE };
    self->columns[self->n_columns++] = (FdValueColumn){ FD_QUANTITY_TOTAL, FD_READING_AFTER };
  }
  self->columns[self->n_columns++] = (FdValueColumn){ FD_QUANTITY_TOTAL, reading };
  if (reading == FD_READING_CHANGE)
    self->columns[self->n_columns++] = (FdValueColumn){ FD_QUANTITY_SELF, reading };
}

static const char *
title_of (const FdAnnotation *annotation, FdValueColumn column)
{
  if (annotation->reading != FD_READING_CHANGE)
    return fd_quantity_title (column.quantity);
  return column.quantity == FD_QUANTITY_SELF ? _ ("Self Change") : fd_reading_title (column.reading);
}

/* Titles are in a smaller font, so one that has a character's room for each of its own leaves a gap too. */
static int
characters_of (const FdAnnotation *annotation, FdValueColumn column)
{
  return MAX (VALUE_CHARACTERS, (int) g_utf8_strlen (title_of (annotation, column), -1));
}

/* The font is monospaced, so spaces make the columns. */
static void
append_cell (GString *markup, const char *text, FdColor color, int n_characters)
{
  g_autofree char *escaped = g_markup_escape_text (text, -1);
  int n_spaces = n_characters - (int) g_utf8_strlen (text, -1);

  g_string_append_printf (markup, "%*s<span color='#%06x'>%s</span>", MAX (n_spaces, 1), "", color, escaped);
}

static void
append_row (FdSourceView *self, GString *markup, const FdLineCost *line)
{
  const FdPalette *palette = fd_theme_get_palette ();
  g_autofree char *number = g_strdup_printf ("%u", line->number);

  for (guint i = 0; i < self->n_columns; i++) {
    FdValueColumn column = self->columns[i];
    const double *values = column.quantity == FD_QUANTITY_SELF ? line->self : line->total;
    double value = fd_value_column_read (column, self->annotation->analysis, values);
    g_autofree char *text =
        value != 0 ? fd_value_column_format (column, self->annotation->analysis, values) : NULL;
    FdColor change_color = value > 0 ? palette->slower_text : palette->faster_text;

    append_cell (markup, text ? text : "", column.reading == FD_READING_CHANGE ? change_color : palette->text,
                 characters_of (self->annotation, column));
  }
  append_cell (markup, number, palette->dim_text, self->number_characters);
}

static void
query_data_cb (FdSourceView *self, GObject *lines, guint row)
{
  g_autoptr (GString) markup = g_string_new (NULL);

  if (self->annotation && row < self->annotation->rows->len)
    append_row (self, markup, fd_line_costs_get (self->annotation->rows, row));
  gtk_source_gutter_renderer_text_set_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (self->gutter), markup->str,
                                              -1);
}

/* Returns its width. */
static int
add_title (FdSourceView *self, const char *title, int n_characters)
{
  g_autofree char *digits = g_strnfill ((gsize) n_characters, '0');
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self->view), digits);
  int width = 0;

  pango_layout_get_pixel_size (layout, &width, NULL);
  gtk_box_append (self->titles,
                  g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 1.0, "width-request", width,
                                "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL));
  return width;
}

static void
set_up_columns (FdSourceView *self)
{
  const GArray *rows = self->annotation ? self->annotation->rows : NULL;
  int width = 0;

  if (rows == NULL)
    return;

  choose_columns (self);
  self->number_characters = (int) log10 (MAX (fd_line_costs_get (rows, rows->len - 1)->number, 1000)) + 3;
  fd_box_clear (self->titles);
  for (guint i = 0; i < self->n_columns; i++)
    width += add_title (self, title_of (self->annotation, self->columns[i]),
                        characters_of (self->annotation, self->columns[i]));
  width += add_title (self, _ ("Line"), self->number_characters);

  /* The gutter would stay as wide as the row that it drew last. */
  gtk_source_gutter_renderer_text_set_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (self->gutter), "", -1);
  gtk_widget_set_size_request (GTK_WIDGET (self->gutter), width + PADDING, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self->gutter));
}

static GtkTextTag *
find_tint (FdSourceView *self, double heat)
{
  const FdPalette *palette = fd_theme_get_palette ();
  FdColor change_color = heat > 0 ? palette->slower : palette->faster;
  FdColor color = fd_color_mix (palette->background,
                                self->annotation->reading == FD_READING_CHANGE ? change_color : HEAT_COLOR,
                                STRONGEST_TINT * ceil (fabs (heat) * N_TINTS) / N_TINTS);
  g_autofree char *name = g_strdup_printf ("#%06x", color);
  GtkTextTag *tag = gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (self->buffer), name);

  return tag ? tag : gtk_text_buffer_create_tag (self->buffer, name, "paragraph-background", name, NULL);
}

/* The highlighter's tags have no names. */
static void
remove_tint_cb (GtkTextTag *tag, gpointer buffer)
{
  g_autofree char *name = NULL;
  GtkTextIter start;
  GtkTextIter end;

  g_object_get (tag, "name", &name, NULL);
  gtk_text_buffer_get_bounds (buffer, &start, &end);
  if (name && name[0] == '#')
    gtk_text_buffer_remove_tag (buffer, tag, &start, &end);
}

static void
apply_colors (FdSourceView *self)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  gtk_source_buffer_set_style_scheme (
      GTK_SOURCE_BUFFER (self->buffer),
      gtk_source_style_scheme_manager_get_scheme (gtk_source_style_scheme_manager_get_default (),
                                                  is_dark ? "Adwaita-dark" : "Adwaita"));
  gtk_text_tag_table_foreach (gtk_text_buffer_get_tag_table (self->buffer), remove_tint_cb, self->buffer);
  for (guint row = 0; self->annotation && row < self->annotation->rows->len; row++) {
    double heat = fd_annotation_get_heat (self->annotation, row);
    GtkTextIter start;
    GtkTextIter end;

    if (heat == 0)
      continue;
    gtk_text_buffer_get_iter_at_line (self->buffer, &start, (int) row);
    gtk_text_buffer_get_iter_at_line (self->buffer, &end, (int) row + 1);
    gtk_text_buffer_apply_tag (self->buffer, find_tint (self, heat), &start, &end);
  }
}

/* Returns whether it is another text than before. */
static gboolean
set_text (FdSourceView *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *old = NULL;

  /* A tag needs a character to hold on to, even in an empty last line. */
  for (guint row = 0; row < self->annotation->rows->len; row++)
    g_string_append (g_string_append (text, row > 0 ? "\n" : ""),
                     fd_annotation_get_text (self->annotation, row));
  g_string_append_c (text, ' ');

  g_object_get (self->buffer, "text", &old, NULL);
  if (g_str_equal (old, text->str))
    return FALSE;

  const char *path = self->annotation->texts ? self->annotation->name : NULL;
  gtk_text_buffer_set_text (self->buffer, text->str, (int) text->len);
  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (self->buffer),
                                  path ? gtk_source_language_manager_guess_language (
                                             gtk_source_language_manager_get_default (), path, NULL)
                                       : NULL);
  return TRUE;
}

static void
scroll_to_cursor_cb (gpointer data)
{
  FdSourceView *self = data;

  self->scroll_idle = 0;
  if (self->wants_scroll && gtk_widget_get_height (GTK_WIDGET (self->view)) > 0) {
    self->wants_scroll = FALSE;
    /* Until it is first shown, the view does not have the font by which the titles are placed. */
    set_up_columns (self);
    gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (self->buffer), 0, TRUE, 1, 0.5);
  }
}

/* The view scrolls to the wrong place until it has a size and has measured its lines, which it does in an
 * idle of higher priority than this. */
static void
scroll_when_measured (FdSourceView *self)
{
  if (self->wants_scroll && self->scroll_idle == 0)
    self->scroll_idle = g_idle_add_once (scroll_to_cursor_cb, self);
}

static void
go_to_hottest (FdSourceView *self)
{
  GtkTextIter place;

  gtk_text_buffer_get_iter_at_line (self->buffer, &place, (int) self->annotation->hottest);
  gtk_text_buffer_place_cursor (self->buffer, &place);
  self->wants_scroll = TRUE;
  scroll_when_measured (self);
}

void
fd_source_view_show (FdSourceView *self, FdAnnotation *annotation)
{
  g_autoptr (FdAnnotation) old = self->annotation;

  self->annotation = annotation ? fd_annotation_ref (annotation) : NULL;
  if (annotation == NULL)
    return;

  gboolean is_new_text = set_text (self);
  set_up_columns (self);
  apply_colors (self);
  if (is_new_text || old == NULL || old->function != annotation->function)
    go_to_hottest (self);
}

guint
fd_source_view_get_line (FdSourceView *self)
{
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &cursor, gtk_text_buffer_get_insert (self->buffer));
  return fd_line_costs_get (self->annotation->rows, (guint) gtk_text_iter_get_line (&cursor))->number;
}

static void
fd_source_view_dispose (GObject *object)
{
  g_clear_handle_id (&FD_SOURCE_VIEW (object)->scroll_idle, g_source_remove);
  g_clear_pointer (&FD_SOURCE_VIEW (object)->annotation, fd_annotation_unref);

  G_OBJECT_CLASS (fd_source_view_parent_class)->dispose (object);
}

static void
fd_source_view_class_init (FdSourceViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fd_source_view_dispose;

  gtk_source_init ();
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("tables/fd-source-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdSourceView, titles);
  gtk_widget_class_bind_template_child (widget_class, FdSourceView, view);
  gtk_widget_class_bind_template_child (widget_class, FdSourceView, buffer);
  gtk_widget_class_bind_template_callback (widget_class, set_up_columns);
}

static void
fd_source_view_init (FdSourceView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->gutter = g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "xalign", 0.0, "yalign", 0.5, NULL);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT),
                            self->gutter, 0);
  g_signal_connect_object (self->gutter, "query-data", G_CALLBACK (query_data_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), "changed",
                           G_CALLBACK (scroll_when_measured), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (apply_colors), self,
                           G_CONNECT_SWAPPED);
}
