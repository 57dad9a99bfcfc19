#pragma once

#include "analysis/functions/fd-function-table.h"

#include <gtk/gtk.h>

#define FD_TYPE_FINDING_CARD (fd_finding_card_get_type ())
G_DECLARE_FINAL_TYPE (FdFindingCard, fd_finding_card, FD, FINDING_CARD, GtkListBoxRow)

GtkWidget *fd_finding_card_new (const FdAnalysis *analysis, const FdFinding *finding, gboolean is_suspect);
GtkWidget *fd_finding_card_new_for_whole (const FdAnalysis *analysis);

/* For one of a single trace's costliest functions. */
GtkWidget *fd_finding_card_new_for_cost (const FdFunctionList *list, guint position);

/* FD_NONE for the whole. */
FdId fd_finding_card_get_function (FdFindingCard *self);

/* NULL for the other kinds of card. It lasts as long as the analysis. */
const FdFinding *fd_finding_card_get_finding (FdFindingCard *self);
