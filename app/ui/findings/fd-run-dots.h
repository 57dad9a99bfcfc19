#pragma once

#include "verdict/fd-verdict.h"

#include <gtk/gtk.h>

#define FD_TYPE_RUN_DOTS (fd_run_dots_get_type ())
G_DECLARE_FINAL_TYPE (FdRunDots, fd_run_dots, FD, RUN_DOTS, GtkWidget)

/* Copies `values`, which has one for each of the analysis's runs. */
void fd_run_dots_set_values (FdRunDots *self, const FdVerdict *verdict, const double *values);
