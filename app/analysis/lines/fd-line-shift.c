#include "analysis/lines/fd-line-shift.h"

#include <stdlib.h>

/* Every pair of lines is looked at, so only the first are. */
#define MOST_LINES 500

/* Samples miss cheap lines, so that one more line fits after a move is often chance. */
#define LEAST_GAIN 2

static GArray *
list_numbers (const GArray *lines, FdSide side)
{
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint i = 0; i < lines->len && numbers->len < MOST_LINES; i++) {
    const FdLineCost *line = fd_line_costs_get (lines, i);
    gint64 number = line->number;

    if (line->total[side] != 0 || line->self[side] != 0)
      g_array_append_val (numbers, number);
  }
  return numbers;
}

/* Each pair of lines votes for the distance between them. */
static gint64
find_shift (const GArray *before, const GArray *after)
{
  g_auto (FdIdMap) votes = { 0 };
  gint64 best = 0;
  guint most = 0;
  guint in_place = 0;

  for (guint b = 0; b < before->len; b++) {
    for (guint a = 0; a < after->len; a++) {
      gint64 shift = g_array_index (after, gint64, a) - g_array_index (before, gint64, b);
      guint count = fd_id_map_lookup (&votes, (guint64) shift);

      count = count == FD_NONE ? 1 : count + 1;
      fd_id_map_insert (&votes, (guint64) shift, count);
      in_place += shift == 0;
      if (g_array_index (before, gint64, 0) + shift > 0 &&
          (count > most || (count == most && llabs (shift) < llabs (best)))) {
        best = shift;
        most = count;
      }
    }
  }

  gboolean all_fit = most == before->len && most == after->len;
  return all_fit || most >= in_place + LEAST_GAIN ? best : 0;
}

gint64
fd_line_up_sides (GArray *lines)
{
  g_autoptr (GArray) before = list_numbers (lines, FD_BEFORE);
  g_autoptr (GArray) after = list_numbers (lines, FD_AFTER);
  gint64 shift = find_shift (before, after);

  if (shift == 0 || fd_line_costs_get (lines, lines->len - 1)->number + shift > G_MAXUINT32)
    return 0;

  for (guint i = 0, n = lines->len; i < n; i++) {
    FdLineCost *line = fd_line_costs_get (lines, i);
    FdLineCost moved = { (guint32) (line->number + shift),
                         { line->self[FD_BEFORE] },
                         { line->total[FD_BEFORE] } };

    line->self[FD_BEFORE] = line->total[FD_BEFORE] = 0;
    g_array_append_val (lines, moved);
  }
  fd_line_costs_merge (lines);

  return shift;
}
