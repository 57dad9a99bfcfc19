#include "ui/graph/fd-figures-card.h"

#include "ui/fd-panel.h"
#include "ui/fd-widgets.h"

struct _FdFiguresCard {
  GtkBox parent_instance;

  GtkWidget *name;
  GtkWidget *verdict;
  GtkWidget *place;
  GtkWidget *when;
  GtkGrid *table; /* The titles are in row 0 and column 0. */
};

G_DEFINE_FINAL_TYPE (FdFiguresCard, fd_figures_card, GTK_TYPE_BOX)

void
fd_figures_card_show (FdFiguresCard *self, const FdFigures *figures)
{
  fd_label_show (self->name, figures->name);
  fd_label_show (self->verdict, figures->verdict);
  fd_label_show (self->place, figures->place);
  fd_label_show (self->when, figures->when);
  fd_widget_show_change (self->verdict, figures->changes[FD_ROW_TOTAL]);
  for (int column = 0; column < FD_N_COLUMNS; column++)
    fd_label_show (gtk_grid_get_child_at (self->table, column + 1, 0), figures->column_titles[column]);
  for (int row = 0; row < FD_N_ROWS; row++) {
    fd_label_show (gtk_grid_get_child_at (self->table, 0, row + 1), figures->row_titles[row]);
    for (int column = 0; column < FD_N_COLUMNS; column++)
      fd_label_show (gtk_grid_get_child_at (self->table, column + 1, row + 1), figures->cells[row][column]);
    fd_widget_show_change (gtk_grid_get_child_at (self->table, FD_COLUMN_CHANGE + 1, row + 1),
                           figures->changes[row]);
  }
}

static void
fd_figures_card_class_init (FdFiguresCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("graph/fd-figures-card.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdFiguresCard, name);
  gtk_widget_class_bind_template_child (widget_class, FdFiguresCard, verdict);
  gtk_widget_class_bind_template_child (widget_class, FdFiguresCard, place);
  gtk_widget_class_bind_template_child (widget_class, FdFiguresCard, when);
  gtk_widget_class_bind_template_child (widget_class, FdFiguresCard, table);
}

static void
fd_figures_card_init (FdFiguresCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  for (int row = 0; row <= FD_N_ROWS; row++) {
    for (int column = row == 0; column <= FD_N_COLUMNS; column++) {
      GtkWidget *cell =
          g_object_new (GTK_TYPE_LABEL, "xalign", column == 0 ? 0.0 : 1.0, "hexpand", column == 0, NULL);

      gtk_widget_add_css_class (cell, row == 0 || column == 0 ? "dim-label" : "numeric");
      gtk_grid_attach (self->table, cell, column, row, 1, 1);
    }
  }
}
