#pragma once

#include "render/fd-figures.h"

#include <gtk/gtk.h>

/* A frame's figures as a table, for its tooltip. */
#define FD_TYPE_FIGURES_CARD (fd_figures_card_get_type ())
G_DECLARE_FINAL_TYPE (FdFiguresCard, fd_figures_card, FD, FIGURES_CARD, GtkBox)

void fd_figures_card_show (FdFiguresCard *self, const FdFigures *figures);
