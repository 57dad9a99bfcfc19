#pragma once

#include "render/fd-graph.h"

typedef enum {
  FD_ROW_TOTAL,
  FD_ROW_SELF,
  FD_ROW_SHARE,
  FD_N_ROWS,
} FdFactRow;

typedef enum {
  FD_COLUMN_BEFORE,
  FD_COLUMN_AFTER,
  FD_COLUMN_SCALED, /* After's, divided by the scale. */
  FD_COLUMN_CHANGE,
  FD_N_COLUMNS,
} FdFactColumn;

/* What there is to say about one frame, in words and units that people read. The window's tooltip, the
 * screen reader and the SVG all say this. Texts are printable, and not escaped. */
typedef struct {
  char *name;
  char *library;                     /* The name of its library or source file, without folders; or NULL. */
  char *when;                        /* In a chart, the stay that is meant; or NULL. */
  const char *verdict;               /* "slower", "new" and so on; or NULL. */
  const char *row_titles[FD_N_ROWS]; /* NULL for a row that does not apply; so is its text. */
  const char *column_titles[FD_N_COLUMNS]; /* NULL for a column that does not apply. */
  char *cells[FD_N_ROWS][FD_N_COLUMNS];    /* NULL where there is nothing to say. */
  double changes[FD_N_ROWS];               /* Their signs say which way each row went. */
} FdFrameFacts;

FdFrameFacts *fd_frame_facts_new (const FdGraph *graph, FdId node);
void fd_frame_facts_free (FdFrameFacts *self);

/* Adds when the frame ran, in a chart. `stay` may be NULL, and is the first of a crowd if there are several.
 */
void fd_frame_facts_add_stay (FdFrameFacts *self, const FdGraph *graph, const FdStay *stay, guint n_stays);

/* "Total 29.2 ms → 48.7 ms, +19.5 ms (+67%)" */
char *fd_frame_facts_dup_row (const FdFrameFacts *self, FdFactRow row);

/* All of it, one thing a line. */
char *fd_frame_facts_to_text (const FdFrameFacts *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdFrameFacts, fd_frame_facts_free)
