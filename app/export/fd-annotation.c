/* Puts a function's costs beside the lines of its source file. */

#include "export/fd-annotation.h"

#include "analysis/fd-side-names.h"
#include "analysis/lines/fd-line-shift.h"
#include "base/fd-text.h"
#include "code/fd-code-file.h"
#include "code/fd-traced-code.h"
#include "export/fd-csv.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>

/* Lines without a cost are shown up to this far from the hottest. */
#define CONTEXT 1000
#define LONGEST_NAME 80

static void G_GNUC_PRINTF (2, 3) remark (FdAnnotation *self, const char *format, ...)
{
  va_list arguments;

  if (self->remarks->len > 0)
    g_string_append_c (self->remarks, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (self->remarks, format, arguments);
  va_end (arguments);
}

static FdReading
reading_of (const FdAnalysis *analysis, FdView view)
{
  if (!fd_analysis_is_comparison (analysis) || view == FD_VIEW_BEFORE)
    return FD_READING_BEFORE;
  return view == FD_VIEW_AFTER ? FD_READING_AFTER : FD_READING_CHANGE;
}

static double
total_of (const FdAnnotation *self, guint row)
{
  return fd_value_column_read ((FdValueColumn){ FD_QUANTITY_TOTAL, self->reading }, self->analysis,
                               fd_line_costs_get (self->rows, row)->total);
}

static void
find_landmarks (FdAnnotation *self)
{
  gboolean is_first = TRUE;

  for (guint row = 0; row < self->rows->len; row++) {
    if (!fd_line_has_cost (fd_line_costs_get (self->rows, row)))
      continue;
    if (is_first)
      self->first_cost = row;
    if (is_first || fabs (total_of (self, row)) > fabs (total_of (self, self->hottest)))
      self->hottest = row;
    self->last_cost = row;
    is_first = FALSE;
  }
}

/* The texts of both sides tell exactly where each line went. */
static gboolean
follow_edits (FdAnnotation *self, const FdFileCosts *file, const char *const *folders)
{
  const FdTrace *before = self->analysis->traces[FD_BEFORE];
  const char *name = file->paths[FD_BEFORE];
  g_autofree char *path = name && self->texts ? fd_code_file_find (name, folders, before) : NULL;
  FdCodeState state = FD_CODE_CURRENT;
  g_autoptr (GPtrArray) old =
      name && self->texts ? fd_trace_read_code (before, name, path, &state, NULL) : NULL;

  if (old == NULL || !fd_follow_edits (self->rows, old, self->texts))
    return FALSE;
  remark (self, "%s", _ ("Before’s costs are moved to where its lines are in After."));
  return TRUE;
}

/* One side alone keeps its own line numbers, which the other's would not fit. */
static void
take_costs (FdAnnotation *self, const FdFileCosts *file, FdSide side, const char *const *folders)
{
  FdSide other = fd_other_side (side);
  gboolean shows_both = self->reading == FD_READING_CHANGE;

  g_array_append_vals (self->rows, file->lines->data, file->lines->len);
  for (guint row = 0; !shows_both && row < self->rows->len; row++)
    fd_line_costs_get (self->rows, row)->self[other] = fd_line_costs_get (self->rows, row)->total[other] = 0;
  fd_line_costs_merge (self->rows);

  gint64 shift = shows_both && !follow_edits (self, file, folders) ? fd_line_up_sides (self->rows) : 0;
  gulong distance = (gulong) llabs (shift);
  if (shift > 0)
    remark (self,
            ngettext ("Before’s costs are moved down %lu line to fit After’s.",
                      "Before’s costs are moved down %lu lines to fit After’s.", distance),
            distance);
  if (shift < 0)
    remark (self,
            ngettext ("Before’s costs are moved up %lu line to fit After’s.",
                      "Before’s costs are moved up %lu lines to fit After’s.", distance),
            distance);
}

static void
read_file (FdAnnotation *self, FdSide side, const char *const *folders)
{
  g_autofree char *path = fd_code_file_find (self->name, folders, self->analysis->traces[side]);
  g_autofree char *name = fd_text_abridge (self->name, LONGEST_NAME);
  g_autoptr (GError) error = NULL;
  FdCodeState state = FD_CODE_CURRENT;

  self->texts = fd_trace_read_code (self->analysis->traces[side], self->name, path, &state, &error);
  if (error)
    remark (self, "%s", error->message);
  else if (state == FD_CODE_CHANGED)
    remark (self, _ ("“%s” has changed since it was traced, so its text is not shown."), name);
  else if (self->texts == NULL)
    remark (self, _ ("“%s” was not found."), name);
  else if (state == FD_CODE_RECOVERED)
    remark (self, "%s", _ ("The file has changed since; this is the text that was traced."));
  else if (state == FD_CODE_COPIED)
    remark (self, "%s", _ ("This copy of the file was made after the trace, and may be of another version."));
  self->path = path && error == NULL ? fd_code_file_find_editable (path, self->analysis->traces[side]) : NULL;
}

static void
add_context (FdAnnotation *self)
{
  g_autoptr (GArray) costs = self->rows;
  guint32 middle = MIN (fd_line_costs_get (costs, self->hottest)->number, self->texts->len);
  guint32 number = middle > CONTEXT ? middle - CONTEXT : 1;
  guint32 last = MIN (middle + CONTEXT, self->texts->len);

  self->rows = g_array_new (FALSE, FALSE, sizeof (FdLineCost));
  for (guint i = 0; i < costs->len || number <= last;) {
    gboolean has_cost = i < costs->len && (number > last || fd_line_costs_get (costs, i)->number <= number);
    FdLineCost row = has_cost ? *fd_line_costs_get (costs, i++) : (FdLineCost){ .number = number };

    g_array_append_val (self->rows, row);
    number += row.number == number;
  }
  if (fd_line_costs_get (costs, costs->len - 1)->number > self->texts->len)
    remark (self, "%s", _ ("The file is shorter than the one that was traced."));
}

static void
annotate (FdAnnotation *self, const FdFileCosts *file, const char *const *folders)
{
  FdSide side = self->reading != FD_READING_BEFORE && file->paths[FD_AFTER] ? FD_AFTER : FD_BEFORE;

  self->name = file->paths[side];
  read_file (self, side, folders);
  take_costs (self, file, side, folders);
  find_landmarks (self);
  if (self->texts && self->rows->len > 0)
    add_context (self);
  find_landmarks (self);
  if (fd_line_costs_ignore_transforms (self->analysis))
    remark (self, "%s", _ ("Transforms do not apply to the lines of a call graph."));
}

static void
drop_files_of_other_side (FdAnnotation *self)
{
  for (guint i = self->files->len; self->reading != FD_READING_CHANGE && i-- > 0;)
    if (((FdFileCosts *) g_ptr_array_index (self->files, i))->paths[self->reading] == NULL)
      g_ptr_array_remove_index (self->files, i);
}

FdAnnotation *
fd_annotation_new (FdAnalysis *analysis, FdId function, FdView view, const char *file_name,
                   const char *const *folders)
{
  FdAnnotation *self = g_atomic_rc_box_new0 (FdAnnotation);

  self->analysis = fd_analysis_ref (analysis);
  self->function = function;
  self->reading = reading_of (analysis, view);
  self->rows = g_array_new (FALSE, FALSE, sizeof (FdLineCost));
  self->remarks = g_string_new (NULL);
  self->files = fd_list_line_costs (analysis, function);
  drop_files_of_other_side (self);

  for (guint i = 0; i < self->files->len; i++)
    if (g_strcmp0 (((FdFileCosts *) g_ptr_array_index (self->files, i))->name, file_name) == 0)
      self->file = i;
  if (self->files->len > 0)
    annotate (self, g_ptr_array_index (self->files, self->file), folders);
  return self;
}

FdAnnotation *
fd_annotation_ref (FdAnnotation *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FdAnnotation *self = data;

  g_ptr_array_unref (self->files);
  g_array_unref (self->rows);
  g_clear_pointer (&self->texts, g_ptr_array_unref);
  g_string_free (self->remarks, TRUE);
  g_free (self->path);
  fd_analysis_unref (self->analysis);
}

void
fd_annotation_unref (FdAnnotation *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

const char *
fd_annotation_get_text (const FdAnnotation *self, guint row)
{
  guint32 number = fd_line_costs_get (self->rows, row)->number;

  return self->texts && number <= self->texts->len ? g_ptr_array_index (self->texts, number - 1) : "";
}

double
fd_annotation_get_heat (const FdAnnotation *self, guint row)
{
  double most = fabs (total_of (self, self->hottest));

  return most != 0 ? total_of (self, row) / most : 0;
}

char *
fd_annotation_to_csv (const FdAnnotation *self, FdRedactor *redactor)
{
  GString *csv = g_string_new ("file,line,");

  fd_csv_add_headings (csv, self->analysis, FD_QUANTITY_SELF, self->reading);
  fd_csv_add_headings (csv, self->analysis, FD_QUANTITY_TOTAL, self->reading);
  g_string_append (csv, "source\n");
  for (guint row = self->first_cost; row <= self->last_cost && row < self->rows->len; row++) {
    const FdLineCost *line = fd_line_costs_get (self->rows, row);

    fd_csv_add_text (csv, fd_redact_path (redactor, self->name));
    fd_csv_add_number (csv, line->number);
    fd_csv_add_values (csv, self->analysis, FD_QUANTITY_SELF, self->reading, line->self);
    fd_csv_add_values (csv, self->analysis, FD_QUANTITY_TOTAL, self->reading, line->total);
    fd_csv_add_text (csv, fd_annotation_get_text (self, row));
    fd_csv_end_record (csv);
  }
  return g_string_free (csv, FALSE);
}
