/* Lines Before's line numbers up with After's, across an edit. */

#include "analysis/lines/fd-line-shift.h"

#include <stdlib.h>

/* Every pair of lines is looked at, so only the first are. */
#define MOST_LINES 500

/* Samples miss cheap lines, so that one more line fits after a move is often chance. */
#define LEAST_GAIN 2

/* Of lines that are compared to follow an edit: 5,000 by 5,000, which takes 50 MB for a moment. */
#define MOST_PAIRS 25000000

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

static void
move_before (GArray *lines, guint index, guint32 number)
{
  FdLineCost *line = fd_line_costs_get (lines, index);
  FdLineCost moved = { number, { line->self[FD_BEFORE] }, { line->total[FD_BEFORE] } };

  line->self[FD_BEFORE] = line->total[FD_BEFORE] = 0;
  g_array_append_val (lines, moved);
}

gint64
fd_line_up_sides (GArray *lines)
{
  g_autoptr (GArray) before = list_numbers (lines, FD_BEFORE);
  g_autoptr (GArray) after = list_numbers (lines, FD_AFTER);
  gint64 shift = find_shift (before, after);

  if (shift == 0 || fd_line_costs_get (lines, lines->len - 1)->number + shift > G_MAXUINT32)
    return 0;

  for (guint i = 0, n = lines->len; i < n; i++)
    move_before (lines, i, (guint32) (fd_line_costs_get (lines, i)->number + shift));
  fd_line_costs_merge (lines);
  return shift;
}

/* The lines of two texts from `start` up to their `ends`, counted from 0. */
typedef struct {
  const GPtrArray *texts[FD_N_SIDES];
  guint start;
  guint ends[FD_N_SIDES];
} Edit;

static gboolean
are_equal (const Edit *edit, guint before, guint after)
{
  return g_str_equal (edit->texts[FD_BEFORE]->pdata[before], edit->texts[FD_AFTER]->pdata[after]);
}

/* The part between the start and the end that the texts share. */
static Edit
find_edit (const GPtrArray *before, const GPtrArray *after)
{
  Edit edit = { { before, after }, 0, { before->len, after->len } };

  while (edit.start < MIN (before->len, after->len) && are_equal (&edit, edit.start, edit.start))
    edit.start++;
  while (MIN (edit.ends[FD_BEFORE], edit.ends[FD_AFTER]) > edit.start &&
         are_equal (&edit, edit.ends[FD_BEFORE] - 1, edit.ends[FD_AFTER] - 1)) {
    edit.ends[FD_BEFORE]--;
    edit.ends[FD_AFTER]--;
  }
  return edit;
}

/* For each pair of lines in the edit, the length of the longest common subsequence from there on. */
static guint16 *
count_common_lines (const Edit *edit, gsize height, gsize width)
{
  guint16 *common = g_new0 (guint16, height * width);

  for (gsize b = height - 1; b-- > 0;)
    for (gsize a = width - 1; a-- > 0;)
      common[b * width + a] = are_equal (edit, edit->start + (guint) b, edit->start + (guint) a)
                                  ? (guint16) (common[(b + 1) * width + a + 1] + 1)
                                  : MAX (common[(b + 1) * width + a], common[b * width + a + 1]);
  return common;
}

/* For each of Before's lines in the edit, how far into After's part it went. A line that was rewritten goes
 * to the one in its place, which comes first wherever that loses no line that both share. */
static guint *
map_edit (const Edit *edit, gsize height, gsize width)
{
  g_autofree guint16 *common = count_common_lines (edit, height, width);
  guint *places = g_new0 (guint, height);

  for (gsize b = 0, a = 0; b + 1 < height;) {
    const guint16 *here = &common[b * width + a];
    gboolean has_more = a + 1 < width;

    if (has_more &&
        (here[width + 1] == *here || are_equal (edit, edit->start + (guint) b, edit->start + (guint) a)))
      places[b++] = (guint) a++;
    else if (has_more && here[1] == *here)
      a++;
    else
      places[b++] = (guint) (a > 0 ? a - 1 : 0);
  }
  return places;
}

guint *
fd_map_lines (const GPtrArray *before, const GPtrArray *after)
{
  Edit edit = find_edit (before, after);
  gsize height = edit.ends[FD_BEFORE] - edit.start + 1;
  gsize width = edit.ends[FD_AFTER] - edit.start + 1;

  if (height * width > MOST_PAIRS)
    return NULL;

  g_autofree guint *within = map_edit (&edit, height, width);
  guint *places = g_new (guint, before->len + 1);
  for (guint i = 0; i < before->len; i++) {
    if (i >= edit.ends[FD_BEFORE])
      places[i] = i - edit.ends[FD_BEFORE] + edit.ends[FD_AFTER];
    else
      places[i] = i < edit.start ? i : edit.start + within[i - edit.start];
  }
  return places;
}

gboolean
fd_follow_edits (GArray *lines, const GPtrArray *before, const GPtrArray *after)
{
  gboolean are_same = find_edit (before, after).start == MAX (before->len, after->len);
  g_autofree guint *places = are_same ? NULL : fd_map_lines (before, after);

  if (places == NULL)
    return FALSE;

  for (guint i = 0, n = lines->len; i < n; i++) {
    guint32 number = fd_line_costs_get (lines, i)->number;

    if (number <= before->len)
      move_before (lines, i, places[number - 1] + 1);
  }
  fd_line_costs_merge (lines);
  return TRUE;
}
