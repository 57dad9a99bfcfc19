/* A frame's facts as a table, for its tooltip. */

#include "ui/graph/fd-facts-card.h"

#include "ui/fd-panel.h"
#include "ui/fd-widgets.h"

struct _FdFactsCard {
  GtkBox parent_instance;

  GtkWidget *name;
  GtkWidget *verdict;
  GtkWidget *library;
  GtkWidget *when;
  GtkGrid *table; /* The titles are in row 0 and column 0. */
};

G_DEFINE_FINAL_TYPE (FdFactsCard, fd_facts_card, GTK_TYPE_BOX)

void
fd_facts_card_show (FdFactsCard *self, const FdFrameFacts *facts, gboolean is_noise)
{
  fd_label_show (self->name, facts->name);
  fd_label_show (self->verdict, facts->verdict);
  fd_label_show (self->library, facts->library);
  fd_label_show (self->when, facts->when);
  fd_widget_show_change (self->verdict, is_noise ? 0 : facts->changes[FD_ROW_TOTAL]);
  for (int column = 0; column < FD_N_COLUMNS; column++)
    fd_label_show (gtk_grid_get_child_at (self->table, column + 1, 0), facts->column_titles[column]);
  for (int row = 0; row < FD_N_ROWS; row++) {
    fd_label_show (gtk_grid_get_child_at (self->table, 0, row + 1), facts->row_titles[row]);
    for (int column = 0; column < FD_N_COLUMNS; column++)
      fd_label_show (gtk_grid_get_child_at (self->table, column + 1, row + 1), facts->cells[row][column]);
    fd_widget_show_change (gtk_grid_get_child_at (self->table, FD_COLUMN_CHANGE + 1, row + 1),
                           is_noise ? 0 : facts->changes[row]);
  }
}

static void
fd_facts_card_class_init (FdFactsCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("graph/fd-facts-card.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdFactsCard, name);
  gtk_widget_class_bind_template_child (widget_class, FdFactsCard, verdict);
  gtk_widget_class_bind_template_child (widget_class, FdFactsCard, library);
  gtk_widget_class_bind_template_child (widget_class, FdFactsCard, when);
  gtk_widget_class_bind_template_child (widget_class, FdFactsCard, table);
}

static void
fd_facts_card_init (FdFactsCard *self)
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
